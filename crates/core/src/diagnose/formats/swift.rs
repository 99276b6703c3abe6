//! Swift's traps and tests, and the notices of SwiftPM, Xcode and CocoaPods. The compiler's errors need no reader here.

use super::following;
use crate::base::lines::{Line, text_at};
use crate::base::scan::{Scan, located};
use crate::diagnose::Stack;
use crate::diagnose::cause::{Cause, Rank};

const NOTICES: &[&str] = &[
    "** BUILD FAILED **",
    "** TEST FAILED **",
    "** TEST BUILD FAILED **",
    "** ARCHIVE FAILED **",
    "error: fatalError",
    "error: emit-module command failed",
    "error: compile command failed",
    "error: link command failed",
    "error: Exited with unexpected signal code",
];
/// The runtime's own messages, which name nothing of the program.
const NAMELESS: &[&str] = &["Unexpectedly found nil", "Index out of range", "Division by zero"];

pub fn read(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let text = lines[at].text;
    let cause = if text.starts_with_any(NOTICES) {
        Cause::line(Rank::Wrapper, lines, at)
    } else if text == "The following build commands failed:" {
        let tally = following(lines, at, 20).find(|(_, line)| line.text.ends_with_any(&[" failure)", " failures)"]));
        Cause::line(Rank::Wrapper, lines, at).through(tally.map_or(at, |(end, _)| end))
    } else if let Some(message) = text.strip_prefix("[!] ") {
        cocoapods(lines, at, message)?
    } else if text.starts_with("xcodebuild: error: Could not resolve package dependencies:") {
        unresolved_packages(lines, at)?
    } else if text.contains(".swift:") {
        recorded_issue(lines, at).or_else(|| trap(lines, at))?
    } else {
        return None;
    };
    Some(cause.of(Stack::Swift))
}

/// Rollup, fastlane and `flutter doctor` use the same mark.
fn cocoapods(lines: &[Line<'_>], at: usize, message: &str) -> Option<Cause> {
    let is_fatal = message.starts_with_any(&[
        "CocoaPods could not find ",
        "Unable to find a specification ",
        "No `Podfile' found",
        "Invalid `Podfile' file",
        "No podspec found ",
    ]);
    is_fatal.then(|| Cause::new(Rank::Message, lines, at, message))
}

fn unresolved_packages(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let reason = lines.get(at + 1)?.text;
    let cause = Cause::new(Rank::Message, lines, at, &lines[at].text["xcodebuild: error: ".len()..]);
    let cause = cause.continued(at + 1, reason);
    let next = text_at(lines, at + 2);
    Some(if reason.ends_with(':') && !next.is_empty() { cause.continued(at + 2, next) } else { cause })
}

/// `✘ Test addsUp() recorded an issue at CartTests.swift:8:5: Expectation failed: (total → 25) == 30`
fn recorded_issue(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let (test, rest) = lines[at].text.after("Test ")?.split_once(" recorded an issue ")?;
    let message = rest.after(".swift:")?.after(": ")?;
    // The values in an expectation change with each try at the same fault.
    let kind = if message.starts_with("Expectation failed") { message.before(":") } else { message };
    Some(Cause::new(Rank::Diagnostic, lines, at, kind).detailed(at, test))
}

/// `Shop/Cart.swift:12: Fatal error: Index out of range`
fn trap(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let (file, rest) = located(lines[at].text)?;
    let message = rest.strip_any(&["Fatal error: ", "Precondition failed: ", "Assertion failed: "])?;
    let cause = Cause::new(Rank::Crash, lines, at, message);
    Some(match message.starts_with_any(NAMELESS) {
        // A file of the standard library says nothing of which code was at fault.
        true if file.starts_with("Swift/") => Cause { vague: true, ..cause },
        true => cause.detailed(at, file.base_name()),
        false => cause,
    })
}

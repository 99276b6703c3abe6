//! Dart and Flutter: the analyzer, uncaught exceptions, failed tests and pub.

use super::{compilers, following, preceding};
use crate::base::lines::{Line, text_at};
use crate::base::scan::Scan;
use crate::diagnose::Stack;
use crate::diagnose::cause::{Cause, Rank};
use crate::steps::reports::{AnalyzerLevel, AnalyzerLine};

/// The runtime's own messages, which name nothing of the program.
const NAMELESS: &[&str] =
    &["Null check operator used", "Bad state: No element", "type '", "RangeError", "Stack Overflow"];

pub fn read(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let own =
        [finding, unimplemented, uncaught, caught_by_flutter, failed_test].iter().find_map(|reader| reader(lines, at));
    own.map(|cause| cause.of(Stack::Dart)).or_else(|| unsolvable(lines, at))
}

fn finding(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let finding = AnalyzerLine::read(lines[at].text)?;
    let rank = match finding.level {
        AnalyzerLevel::Error => Rank::Diagnostic,
        AnalyzerLevel::Warning => Rank::Message,
        AnalyzerLevel::Info => Rank::Phrase,
    };
    Some(Cause::new(rank, lines, at, finding.message))
}

/// The members that a class lacks are listed below the compiler's message.
fn unimplemented(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    if !lines[at].text.ends_with(" is missing implementations for these members:") {
        return None;
    }
    let mut cause = compilers::read(lines, at)?;
    cause.key_line = format!("{} {}", cause.key_line, text_at(lines, at + 1));
    Some(cause)
}

fn uncaught(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let cause = if lines[at].text == "Unhandled exception:" {
        Cause::new(Rank::Crash, lines, at + 1, lines.get(at + 1)?.text).citing(at).through(at + 1)
    } else if lines[at].text.starts_with_any(&["E/flutter ", "[ERROR:flutter/"]) {
        Cause::new(Rank::Crash, lines, at, lines[at].text.after("Unhandled Exception: ")?)
    } else {
        return None;
    };
    Some(with_function(cause, lines))
}

/// Adds the program's own function that ran, where the message names nothing.
fn with_function(cause: Cause, lines: &[Line<'_>]) -> Cause {
    if !cause.message.starts_with_any(NAMELESS) {
        return cause;
    }
    let function = following(lines, cause.at, 12).find_map(|(index, line)| Some((index, own_function(line.text)?)));
    match function {
        Some((index, name)) => cause.detailed(index, name),
        None => cause,
    }
}

/// The function in `#0  total (package:shop/cart.dart:3:5)` or `package:shop/cart.dart 3:5  total`.
fn own_function(frame: &str) -> Option<&str> {
    if !frame.contains(".dart") || frame.has_any(&["(dart:", "package:flutter/"]) || frame.starts_with("dart:") {
        return None;
    }
    match frame.after("#").and_then(Scan::after_number) {
        Some(numbered) => Some(numbered.trim_start().before(" (")),
        None => frame.rsplit_once("  ").map(|(_, function)| function),
    }
}

/// `The following assertion was thrown during layout:`, which may be wrapped, and then the exception.
fn caught_by_flutter(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    if !lines[at].text.starts_with('═') || !text_at(lines, at + 1).starts_with("The following ") {
        return None;
    }
    let (lead, _) = following(lines, at, 6).find(|(_, line)| line.text.ends_with(':'))?;
    let cause = Cause::new(Rank::Diagnostic, lines, lead + 1, lines.get(lead + 1)?.text);
    let cause = with_function(cause.citing(at).citing(at + 1).citing(lead), lines);
    let label = following(lines, lead, 200).find(|(_, line)| line.text == "The test description was:");
    Some(match label.filter(|_| cause.message.starts_with("Expected: ")) {
        Some((index, _)) => with_actual(cause, lines).citing(index).detailed(index + 1, text_at(lines, index + 1)),
        None => cause,
    })
}

/// `00:01 +2 -1: test/cart_test.dart: adds up [E]`, and then the reason.
fn failed_test(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let (counts, test) = lines[at].text.strip_suffix(" [E]")?.split_once(": ")?;
    let reason = lines.get(at + 1).filter(|_| counts.contains(" +"))?.text;
    // The file is named only when there are several.
    let test = test.after(".dart: ").unwrap_or(test);
    if reason.starts_with("Failed to load ") {
        return following(lines, at, 3).find_map(|(index, _)| compilers::read(lines, index));
    }
    let cause = Cause::line(Rank::Diagnostic, lines, at + 1).citing(at);
    Some(if reason.starts_with_any(&["Expected: ", "Test failed. ", "TimeoutException"]) {
        with_actual(cause, lines).detailed(at, test)
    } else {
        with_function(cause, lines)
    })
}

/// The actual value is shown, but changes with each try at the same fault.
fn with_actual(mut cause: Cause, lines: &[Line<'_>]) -> Cause {
    let next = text_at(lines, cause.at + 1);
    if next.starts_with("Actual: ") {
        cause.key_line = format!("{} {next}", cause.key_line);
    }
    cause
}

/// The last step of pub's reasoning, which may be wrapped. Poetry words it alike, so it shows no stack.
fn unsolvable(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    if !lines[at].text.ends_with(" version solving failed.") {
        return None;
    }
    let (start, _) =
        preceding(lines, at + 1, 4).find(|(_, line)| line.text.starts_with_any(&["Because ", "So, because "]))?;
    let cause = Cause::line(Rank::Message, lines, start);
    Some((start + 1..=at).fold(cause, |cause, index| cause.continued(index, lines[index].text)))
}

//! MSBuild and `dotnet build`, with the classic logger, whose summary repeats each error, and the terminal logger.

use super::clue::{Clue, Finding, Reading, Severity};
use super::position::{Position, at_margin};
use super::runs::{Repeats, gather};
use super::shapes::end_of_details;
use super::tally::counted;
use crate::base::lines::Line;
use crate::base::scan::{Scan, is_code};
use crate::steps::reports::{Reader, Report};

pub const MSBUILD: Reader = Reader {
    format: "msbuild",
    marks: &[": error ", ": fatal error ", ": warning ", " Error(s)", "Build FAILED.", "Build succeeded", " error(s)"],
    read,
};

fn read(lines: &[Line<'_>]) -> Vec<Report> {
    let mut has_failed = false;
    gather(MSBUILD.format, Repeats::SameRun, lines, |at| {
        if at_margin(&lines[at]) == Some("Build FAILED.") {
            has_failed = true;
            return Some((Clue::Failing(None), at + 1));
        }
        if let Some(errors) = count_of_errors(&lines[at]) {
            // A build can fail with no error of its own, as when a test does.
            let has_failed = std::mem::take(&mut has_failed);
            return Some((if has_failed && errors == 0 { Clue::Failed } else { Clue::Total(errors) }, at + 1));
        }
        diagnostic(&lines[at]).and_then(|finding| finding.until(at + 1)).or_else(|| verdict(lines, at))
    })
}

/// `a.cs(4,17): error CS0029: message [a.csproj]`, or `a.csproj : error NU1101: message`.
fn diagnostic<'a>(line: &Line<'a>) -> Option<Finding<'a>> {
    // A parallel build numbers its projects, as in `2>`.
    let numbered = line.text.after_number().and_then(|rest| rest.strip_prefix('>'));
    let text = numbered.or((line.indent != 1).then_some(line.text))?;
    let (place, rest) = match Position::leading(text).filter(|(_, rest)| rest.starts_with(": ")) {
        Some((place, rest)) => (place, &rest[": ".len()..]),
        None => text.split_once(" : ").and_then(|(origin, rest)| Some((Position::whole(origin)?, rest)))?,
    };
    let (severity, rest) = match rest.strip_any(&["error ", "fatal error "]) {
        Some(rest) => (Severity::Error, rest),
        None => (Severity::Warning, rest.strip_prefix("warning ")?),
    };
    let (code, message) = rest.split_once(": ").filter(|(code, _)| is_code(code) && !code.starts_with("TS"))?;
    let project = message.rsplit_once(" [").filter(|(_, project)| project.has_any(&["proj]", "proj::", ".sln"]));
    Some(Finding::new(severity, place, Some(code), project.map_or(message, |(message, _)| message)))
}

fn count_of_errors(line: &Line<'_>) -> Option<u32> {
    let (errors, "") = counted(line.text, "Error(s)")? else { return None };
    Some(errors)
}

fn verdict<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    let text = at_margin(&lines[at])?;
    if let Some(rest) = text.strip_prefix("Build failed with ") {
        return Some((Clue::Total(counted(rest, "error(s)")?.0), at + 1));
    }
    let is_timed = text.starts_with_any(&["Build succeeded in ", "Build succeeded with "]) && text.ends_with('s');
    let is_of_summary = |line: &Line<'_>| {
        diagnostic(line).is_some_and(|finding| finding.severity == Severity::Warning)
            || line.text.ends_with(" Warning(s)")
            || count_of_errors(line) == Some(0)
    };
    (is_timed || text == "Build succeeded.").then(|| (Clue::Total(0), end_of_details(lines, at, is_of_summary)))
}

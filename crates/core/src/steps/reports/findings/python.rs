//! Pylint and Pyright.

use super::clue::{Clue, Finding, Reading, Severity};
use super::position::{Position, at_margin};
use super::runs::{Repeats, gather};
use super::shapes::end_of_details;
use super::tally::counted;
use crate::base::lines::{Line, text_at};
use crate::base::scan::is_code;
use crate::steps::reports::Reader;

pub const PYLINT: Reader = Reader {
    format: "pylint",
    marks: &[".py:", ".pyi:", "Your code has been rated"],
    read: |lines| gather(PYLINT.format, Repeats::SameRun, lines, |at| message(lines, at).or_else(|| rating(lines, at))),
};

pub const PYRIGHT: Reader = Reader {
    format: "pyright",
    marks: &[" - error: ", " - warning: ", " information", " note"],
    read: |lines| {
        gather(PYRIGHT.format, Repeats::AnotherRun, lines, |at| diagnostic(lines, at).or_else(|| total(lines, at)))
    },
};

pub const PYTHON: &[&str] = &["py", "pyi", "ipynb"];

/// `a.py:1:0: C0114: message (symbol)`. Every kind but `I` fails the run.
fn message<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    if at_margin(&lines[at])?.starts_with("************* Module ") {
        return Some((Clue::Aside, at + 1));
    }
    let (place, text) = Position::and_message(&lines[at], PYTHON).filter(|(place, _)| place.has_column())?;
    let (code, message) = text.split_once(": ").filter(|(code, _)| code.len() == 5 && is_code(code))?;
    let severity = if code.starts_with('I') { Severity::Warning } else { Severity::Error };
    Finding::new(severity, place, Some(code), message).until(at + 1)
}

fn rating<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    let rated = at + usize::from(at_margin(&lines[at])?.bytes().all(|byte| byte == b'-'));
    let score = text_at(lines, rated).strip_prefix("Your code has been rated at ")?;
    // In a large project, a few messages round up to full marks.
    let follows_a_fault =
        at > 0 && matches!(message(lines, at - 1), Some((Clue::Finding(Finding { severity: Severity::Error, .. }), _)));
    Some((if score.starts_with("10.00/10") && !follows_a_fault { Clue::Total(0) } else { Clue::Failed }, rated + 1))
}

/// `  a.py:6:19 - error: message`, with the rule at the end of its last line.
fn diagnostic<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    fn ruled(text: &str) -> Option<(&str, &str)> {
        text.strip_suffix(')')?.rsplit_once(" (").filter(|(_, rule)| rule.starts_with("report") && !rule.contains(' '))
    }
    let line = Some(&lines[at]).filter(|line| matches!(line.indent, 0 | 2))?;
    let (place, rest) = Position::leading(line.text).filter(|(place, _)| place.is_in(PYTHON))?;
    let (severity, message) = match rest.strip_prefix(" - error: ") {
        Some(message) => (Severity::Error, message),
        None => (Severity::Warning, rest.strip_prefix(" - warning: ")?),
    };
    let end = end_of_details(lines, at, |line| line.indent > 2 && Position::leading(line.text).is_none());
    let rule = ruled(lines[end - 1].text).map(|(_, rule)| rule);
    Finding::new(severity, place, rule, ruled(message).map_or(message, |(message, _)| message)).until(end)
}

/// `2 errors, 0 warnings, 0 informations`
fn total<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    let (errors, rest) = counted(at_margin(&lines[at])?, "error")?;
    let (_, rest) = counted(rest.strip_prefix(", ")?, "warning")?;
    let rest = rest.strip_prefix(", ")?;
    let (_, rest) = counted(rest, "information").or_else(|| counted(rest, "note"))?;
    rest.is_empty().then_some((Clue::Total(errors), at + 1))
}

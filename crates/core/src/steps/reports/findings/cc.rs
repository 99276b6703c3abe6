//! gcc and clang, with the linker that they run. A pass is silent.

use super::clue::{Clue, Finding, Reading, Severity};
use super::position::{Position, at_margin};
use super::runs::{Repeats, gather};
use super::shapes::{end_of_details, end_of_excerpt};
use super::tally::counted;
use crate::base::lines::Line;
use crate::base::scan::Scan;
use crate::steps::reports::Reader;

pub const CC: Reader = Reader {
    format: "cc",
    marks: &["error: ", ": warning: ", " generated.", "undefined reference", "compilation terminated", "as errors"],
    read: |lines| {
        let read = |at| diagnostic(lines, at).or_else(|| unresolved(lines, at)).or_else(|| ending(lines, at));
        gather(CC.format, Repeats::SameRun, lines, read)
    },
};

const SOURCES: &[&str] = &["c", "h", "cc", "hh", "cpp", "hpp", "cxx", "hxx", "tcc", "inl", "inc", "m", "mm", "cu"];

fn diagnostic<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    let (place, text) = Position::and_message(&lines[at], SOURCES)?;
    let (severity, message) = match text.strip_any(&["error: ", "fatal error: "]) {
        Some(message) => (Severity::Error, message),
        None => (Severity::Warning, text.strip_prefix("warning: ")?),
    };
    let is_note =
        |line: &Line<'_>| Position::and_message(line, SOURCES).is_some_and(|(_, text)| text.starts_with("note:"));
    let mut end = end_of_source(lines, at);
    while lines.get(end).is_some_and(is_note) {
        end = end_of_source(lines, end);
    }
    // gcc writes `[-Werror=unused]`, and clang `[-Werror,-Wunused]`.
    let flagged = message.strip_suffix(']').and_then(|message| message.rsplit_once(" [-W"));
    let rule = flagged.map(|(_, flag)| format!("-W{}", flag.strip_any(&["error=", "error,-W"]).unwrap_or(flag)));
    // gcc's quotes follow the locale.
    let message = flagged.map_or(message, |(message, _)| message).replace(['‘', '’'], "'");
    Finding::new(severity, place, rule.as_deref(), &message).until(end)
}

/// Newer compilers quote source behind a gutter, and older ones bare.
fn end_of_source(lines: &[Line<'_>], at: usize) -> usize {
    end_of_details(lines, at, Line::is_source).max(end_of_excerpt(lines, at))
}

/// ``a.c:(.text+0x5): undefined reference to `total'``
fn unresolved<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    let text = at_margin(&lines[at])?;
    let (before, symbol) = text.split_once(": undefined reference to `")?;
    let place = Position::whole(before.after("ld: ").unwrap_or(before).before(":"))?;
    Finding::error(place, None, &format!("undefined reference to '{symbol}")).until(at + 1)
}

fn ending<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    const FAILURES: &[&str] = &[
        "collect2: error: ld returned ",
        "clang: error: linker command failed",
        "clang++: error: linker command failed",
        "compilation terminated.",
    ];
    let text = at_margin(&lines[at])?;
    if text.starts_with_any(FAILURES) || text.starts_with("cc1") && text.ends_with(" being treated as errors") {
        return Some((Clue::Failed, at + 1));
    }
    let after_warnings = counted(text, "warning").and_then(|(_, rest)| rest.strip_prefix(" and "));
    let (errors @ 1.., " generated.") = counted(after_warnings.unwrap_or(text), "error")? else { return None };
    Some((Clue::Total(errors), at + 1))
}

//! TypeScript's compiler, plain and with `--pretty`. It prints nothing when it passes.

use super::clue::{Clue, Finding, Reading};
use super::position::{Position, at_margin};
use super::runs::{Repeats, gather};
use super::shapes::end_of_details;
use super::tally::{Finder, found, found_by};
use crate::base::lines::Line;
use crate::base::scan::{Scan, is_code};
use crate::steps::reports::Reader;

pub const TSC: Reader = Reader {
    format: "tsc",
    marks: &["error TS", "Found "],
    read: |lines| gather(TSC.format, Repeats::AnotherRun, lines, |at| error(lines, at).or_else(|| total(lines, at))),
};

fn error<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    let text = at_margin(&lines[at])?;
    let (place, rest) = match text.strip_prefix("error ") {
        Some(rest) => (Position::default(), rest),
        None => Position::leading(text)
            .and_then(|(place, rest)| Some((place, rest.strip_any(&[": error ", " - error "])?)))?,
    };
    let (code, message) = rest.split_once(": ").filter(|(code, _)| code.starts_with("TS") && is_code(code))?;
    let is_pretty = text.contains(" - error TS");
    let is_quoted_source = |line: &Line<'_>| line.text.after_number().is_some_and(|source| source.starts_with(' '));
    let end = end_of_details(lines, at, |line| line.whole.starts_with("  ") || is_pretty && is_quoted_source(line));
    Finding::error(place, Some(code), message).until(end)
}

fn total<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    let is_row = |line: &Line<'_>| line.indent > 0 && line.text.after_number().is_some_and(|row| row.starts_with("  "));
    let end_of_table = || end_of_details(lines, at, |line| line.text == "Errors  Files" || is_row(line));
    if at_margin(&lines[at])? == "Errors  Files" {
        return Some((Clue::Failed, end_of_table()));
    }
    let (errors, rest) = found(&lines[at], "error")?;
    let is_own = match rest.strip_prefix(" in ") {
        Some(scope) => {
            scope.after_number() == Some(" files.")
                || scope.starts_with("the same file, starting at: ")
                || Position::leading(scope).is_some_and(|(_, rest)| rest.is_empty())
        }
        None => rest == ". Watching for file changes." || found_by(Finder::Tsc, lines, at).is_some(),
    };
    is_own.then(|| (Clue::Total(errors), end_of_table()))
}

//! Ruff's linter and formatter, and flake8, whose lines Ruff's concise style copies.

use super::clue::{Clue, Finding, Reading};
use super::position::{Position, at_margin};
use super::python::PYTHON;
use super::runs::{Repeats, gather};
use super::shapes::{end_of_details, end_of_excerpt};
use super::tally::{Finder, counted, found, found_by};
use crate::base::lines::{Line, text_at};
use crate::base::scan::{Scan, is_code};
use crate::steps::reports::Reader;

pub const RUFF: Reader = Reader {
    format: "ruff",
    marks: &[".py", ".ipynb", "Found ", "All checks passed!", "formatted", " left unchanged", " fix", "ruff failed"],
    read: |lines| {
        let is_own = shows_ruff(lines);
        gather(RUFF.format, Repeats::AnotherRun, lines, |at| {
            let concise = || if is_own { concise(lines, at) } else { None };
            full(lines, at).or_else(concise).or_else(|| linted(lines, at)).or_else(|| formatted(lines, at))
        })
    },
};

pub const FLAKE8: Reader = Reader {
    format: "flake8",
    marks: &[".py:", ".pyi:"],
    read: |lines| {
        if shows_ruff(lines) {
            return Vec::new();
        }
        gather(FLAKE8.format, Repeats::AnotherRun, lines, |at| concise(lines, at))
    },
};

/// Whether the concise lines in this output are Ruff's. It marks fixes, quotes with backticks and has a summary.
fn shows_ruff(lines: &[Line<'_>]) -> bool {
    (0..lines.len()).any(|at| match Position::and_message(&lines[at], PYTHON).and_then(|(_, text)| coded(text)) {
        Some((code, message)) => !is_code(code) || message.starts_with("[*] ") || message.contains('`'),
        None => matches!(linted(lines, at), Some((Clue::Total(1..) | Clue::Failed, _))),
    })
}

/// The rule and the message in `F401 message` or `invalid-syntax: message`.
fn coded(text: &str) -> Option<(&str, &str)> {
    let (first, message) = text.split_once(' ')?;
    match first.strip_suffix(':') {
        Some("SyntaxError") => Some(("invalid-syntax", message)),
        Some(name) => {
            let is_name = name.contains('-') && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
            (is_name || name == "unformatted").then_some((name, message))
        }
        None => is_code(first).then_some((first, message)),
    }
}

fn finding<'a>(place: Position<'a>, text: &str) -> Option<Finding<'a>> {
    Some(match coded(text)? {
        ("unformatted", _) => Finding::unformatted(place),
        (rule, message) => Finding::error(place, Some(rule), message.trim_start_matches("[*] ")),
    })
}

/// The message, with the place on the next line.
fn full<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    let (place, _) = Position::leading(text_at(lines, at + 1).strip_prefix("--> ")?)?;
    let finding = finding(place, at_margin(&lines[at])?).filter(|_| place.is_in(PYTHON))?;
    finding.until(end_of_details(lines, at + 1, is_detail))
}

fn concise<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    let (place, text) = Position::and_message(&lines[at], PYTHON).filter(|(place, _)| place.has_column())?;
    finding(place, text)?.until(end_of_details(lines, at, is_detail).max(end_of_excerpt(lines, at)))
}

fn is_detail(line: &Line<'_>) -> bool {
    let is_suggested = line.text.after_number().is_some_and(|rest| rest.trim_start().starts_with('+'));
    line.indent > 0 || line.is_source() || is_suggested || line.text.starts_with_any(&["help: ", "note: ", "..."])
}

fn linted<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    let is_offer_to_fix = |line: &Line<'_>| {
        line.text.starts_with("No fixes available (")
            || line.text.starts_with("[*] ") && line.text.contains(" fixable with ")
    };
    let clue = match at_margin(&lines[at])? {
        "All checks passed!" => Clue::Total(0),
        "ruff failed" => Clue::Failed,
        _ if is_offer_to_fix(&lines[at]) => Clue::Failed,
        _ => match found(&lines[at], "error")?.1.after(" fixed, ") {
            Some(rest) => Clue::Total(counted(rest, "remaining")?.0),
            None => Clue::Total(found_by(Finder::Ruff, lines, at)?),
        },
    };
    Some((clue, end_of_details(lines, at, is_offer_to_fix)))
}

fn formatted<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    let text = at_margin(&lines[at])?;
    if let Some(file) = text.strip_prefix("Would reformat: ") {
        return Finding::unformatted(Position::whole(file)?).until(at + 1);
    }
    if let Some(rest) = text.strip_prefix("error: Failed to parse ") {
        let (place, message) = Position::leading(rest).filter(|(place, _)| place.is_in(PYTHON))?;
        return Finding::error(place, Some("invalid-syntax"), message.strip_prefix(": ")?).until(at + 1);
    }
    // Black's summary has the same words, and a full stop.
    let (files, fate) = counted(text, "file").filter(|_| !text.ends_with('.'))?;
    let errors = match fate.before(",") {
        " would be reformatted" => files,
        " already formatted" | " reformatted" | " left unchanged" => 0,
        _ => return None,
    };
    let follows_an_error = at > 0 && lines[at - 1].text.starts_with("error: Failed to ");
    Some((if follows_an_error { Clue::Failed } else { Clue::Total(errors) }, at + 1))
}

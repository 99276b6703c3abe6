//! mypy, plain and with `--pretty`.

use super::clue::{Clue, Finding, Reading};
use super::position::{Position, at_margin};
use super::python::PYTHON;
use super::runs::{Repeats, gather};
use super::shapes::end_of_details;
use super::tally::found;
use crate::base::lines::Line;
use crate::base::scan::Scan;
use crate::steps::reports::Reader;

pub const MYPY: Reader = Reader {
    format: "mypy",
    marks: &[": error: ", "Found ", "Success: no issues"],
    read: |lines| gather(MYPY.format, Repeats::SameRun, lines, |at| error(lines, at).or_else(|| total(lines, at))),
};

fn error<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    let (place, text) = Position::and_message(&lines[at], PYTHON).or_else(|| about_whole_file(&lines[at]))?;
    let mut message = text.strip_prefix("error: ")?.to_owned();
    let last = last_wrapped_line(lines, at);
    for line in &lines[at + 1..=last] {
        message.push(' ');
        message.push_str(line.text);
    }
    let is_note =
        |line: &Line<'_>| Position::and_message(line, PYTHON).is_some_and(|(_, text)| text.starts_with("note:"));
    let end = end_of_details(lines, last, |line| line.indent > 1 || is_note(line));
    match coded(&message) {
        Some((message, code)) => Finding::error(place, Some(code), message).until(end),
        None => Finding::error(place, None, &message).until(end),
    }
}

/// `a.py: error: Duplicate module …`. A script complains of its arguments in the same form, so the words decide.
fn about_whole_file<'a>(line: &Line<'a>) -> Option<(Position<'a>, &'a str)> {
    let (file, text) = at_margin(line)?.split_once(": ")?;
    let place = Position::whole(file).filter(|place| place.is_in(PYTHON))?;
    text.starts_with_any(&["error: Duplicate module ", "error: Source file found twice"]).then_some((place, text))
}

/// The message and the code in `message  [code]`.
fn coded(text: &str) -> Option<(&str, &str)> {
    let (message, code) = text.strip_suffix(']')?.rsplit_once('[')?;
    let is_code = !code.is_empty() && code.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
    (is_code && (message.is_empty() || message.ends_with(' '))).then_some((message, code))
}

/// `--pretty` wraps a message, which ends in its code.
fn last_wrapped_line(lines: &[Line<'_>], at: usize) -> usize {
    let goes_on =
        |index: &usize| *index == at || lines[*index].indent == 0 && Position::leading(lines[*index].text).is_none();
    (at..lines.len()).take(6).take_while(goes_on).find(|index| coded(lines[*index].text).is_some()).unwrap_or(at)
}

fn total<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    if at_margin(&lines[at])?.starts_with("Success: no issues found in ") {
        return Some((Clue::Total(0), at + 1));
    }
    let (errors, scope) = found(&lines[at], "error")?;
    scope.has_any(&[" (checked ", " (errors prevented further checking)"]).then_some((Clue::Total(errors), at + 1))
}

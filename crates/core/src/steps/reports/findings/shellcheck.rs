//! ShellCheck, in its default style and in gcc's. Whatever it reports fails the run, and a pass is silent.

use super::clue::{Clue, Finding, Reading};
use super::position::{Position, at_margin};
use super::runs::{Repeats, gather};
use super::shapes::end_of_details;
use crate::base::lines::Line;
use crate::base::scan::{Scan, is_code};
use crate::steps::reports::{Reader, Report};

pub const SHELLCHECK: Reader = Reader { format: "shellcheck", marks: &[" SC", "[SC", "/wiki/SC"], read };

fn read(lines: &[Line<'_>]) -> Vec<Report> {
    let mut place = Position::default();
    gather(SHELLCHECK.format, Repeats::AnotherFinding, lines, |at| {
        if let Some(headed) = heading(lines, at) {
            place = headed;
            return Some((Clue::Aside, at + 2));
        }
        match comment(&lines[at]) {
            Some((code, message)) => Finding::error(place, Some(code), message).until(at + 1),
            None => one_line(lines, at).or_else(|| links(lines, at).inspect(|_| place = Position::default())),
        }
    })
}

/// `In a.sh line 3:`, above that line of source and the comments on it.
fn heading<'a>(lines: &[Line<'a>], at: usize) -> Option<Position<'a>> {
    let (file, position) = at_margin(&lines[at])?.strip_prefix("In ")?.strip_suffix(':')?.rsplit_once(" line ")?;
    comment(lines.get(at + 2)?).map(|_| Position { file, position })
}

/// The code and the message in `^--^ SC2086 (info): message`.
fn comment<'a>(line: &Line<'a>) -> Option<(&'a str, &'a str)> {
    let (label, message) = line.text.strip_prefix('^')?.trim_start_matches(['-', '^', ' ']).split_once(": ")?;
    Some(label.before(" (")).filter(|code| is_own_code(code)).map(|code| (code, message))
}

/// `a.sh:3:4: note: message [SC2086]`
fn one_line<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    let (place, rest) = Position::leading(at_margin(&lines[at])?)?;
    let text = rest.strip_any(&[": error: ", ": warning: ", ": note: "])?;
    let (message, code) = text.strip_suffix(']')?.rsplit_once(" [").filter(|(_, code)| is_own_code(code))?;
    Finding::error(place, Some(code), message).until(at + 1)
}

/// The list of wiki pages that ends a report.
fn links<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    let is_link =
        |line: &Line<'_>| line.text.starts_with("https://www.shellcheck.net/wiki/SC") && line.text.contains(" -- ");
    is_link(&lines[at]).then(|| (Clue::Failed, end_of_details(lines, at, is_link)))
}

fn is_own_code(code: &str) -> bool {
    code.starts_with("SC") && is_code(code)
}

//! rustc and Clippy, in the long and the short style, with Cargo's last word.

use std::collections::HashMap;

use super::clue::{Clue, Finding, Reading, Severity};
use super::position::{Position, at_margin};
use super::runs::{Repeats, gather};
use super::shapes::end_of_details;
use super::tally::counted;
use crate::base::lines::{Line, text_at};
use crate::base::scan::Scan;
use crate::steps::reports::{Reader, Report};

pub const RUSTC: Reader = Reader {
    format: "rustc",
    marks: &[".rs:", "error[E", "ould not compile", "aborting due to", " target(s) in "],
    read,
};

const FAILURES: &[&str] = &["error: could not compile `", "error: Could not compile `", "error: aborting due to "];

fn read(lines: &[Line<'_>]) -> Vec<Report> {
    // rustc names a lint only the first time that it fires, so later findings get it by their wording.
    let mut lints: HashMap<String, String> = HashMap::new();
    gather(RUSTC.format, Repeats::SameRun, lines, |at| {
        let Some((mut finding, end)) = long(lines, at).or_else(|| short(lines, at)) else { return ending(lines, at) };
        if finding.rule.is_none() {
            let wording: String = finding.reason.split('`').step_by(2).collect();
            finding.rule = lines[at..end].iter().find_map(|line| lint(line.text));
            match &finding.rule {
                Some(lint) => drop(lints.insert(wording, lint.clone())),
                None => finding.rule = lints.get(&wording).cloned(),
            }
        }
        finding.until(end)
    })
}

/// `error[E0308]: message`, `error: message` or `warning: message`.
fn labelled<'a>(text: &str, place: Position<'a>) -> Option<Finding<'a>> {
    let (severity, rest) = match text.strip_prefix("error") {
        Some(rest) => (Severity::Error, rest),
        None => (Severity::Warning, text.strip_prefix("warning")?),
    };
    let (label, message) = rest.split_once(": ")?;
    let code = label.strip_prefix('[').and_then(|label| label.strip_suffix(']'));
    let has_own_code = code.and_then(|code| code.strip_prefix('E')).is_some_and(Scan::is_number);
    (label.is_empty() || has_own_code).then(|| Finding::new(severity, place, code, message))
}

fn long<'a>(lines: &[Line<'a>], at: usize) -> Option<(Finding<'a>, usize)> {
    let text = at_margin(&lines[at]).filter(|text| !text.starts_with_any(FAILURES))?;
    let place = text_at(lines, at + 1).strip_prefix("--> ").and_then(Position::leading).map(|(place, _)| place);
    let finding = labelled(text, place.unwrap_or_default())?;
    let is_own = match place {
        Some(place) => place.is_in(&["rs"]),
        None => finding.rule.is_some() || finding.severity == Severity::Error && leads_to_failure(lines, at),
    };
    is_own.then(|| (finding, end_of_details(lines, at, is_detail)))
}

/// Any program says `error: `. Without a place it is rustc's if only more of rustc's lines lead to Cargo's verdict.
fn leads_to_failure(lines: &[Line<'_>], at: usize) -> bool {
    let is_rustcs = |line: &&Line<'_>| line.text.starts_with_any(&["error", "warning"]) || is_detail(line);
    lines[at..].iter().take(60).take_while(is_rustcs).any(|line| line.text.starts_with_any(FAILURES))
}

fn is_detail(line: &Line<'_>) -> bool {
    let is_suggested = line.text.after_number().is_some_and(|rest| rest.trim_start().starts_with(['+', '-', '~']));
    line.is_source() || is_suggested || line.text.starts_with_any(&["--> ", "::: ", "= ", "help: ", "note: ", "..."])
}

fn short<'a>(lines: &[Line<'a>], at: usize) -> Option<(Finding<'a>, usize)> {
    let (place, text) = Position::and_message(&lines[at], &["rs"])?;
    let mut finding = labelled(text, place)?;
    finding.reason.truncate(length_without_label(&finding.reason));
    Some((finding, at + 1))
}

/// The short style appends, after a colon, the label that the long one puts under the source.
fn length_without_label(message: &str) -> usize {
    let mut in_quotes = false;
    let starts_label = |&(at, character): &(usize, char)| {
        in_quotes ^= character == '`';
        !in_quotes && message[at..].strip_prefix(": ").is_some_and(|rest| !rest.starts_with('`'))
    };
    message.char_indices().find(starts_label).map_or(message.len(), |(at, _)| at)
}

/// The lint that a note names, as it is written in an attribute.
fn lint(note: &str) -> Option<String> {
    let note = note.strip_prefix("= ")?;
    if let Some(name) = note.after("/rust-clippy/").and_then(|address| address.after("#")) {
        return Some(format!("clippy::{name}"));
    }
    let name = note.strip_any(&["note: `-D ", "note: `#[deny(", "note: requested on the command line with `-D "])?;
    Some(name.before("`").before(")").replace('-', "_"))
}

fn ending<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    let text = lines[at].text;
    if text.starts_with("Finished ") && text.contains("] target(s) in ") {
        // Under `cargo test` and `cargo run`, what matters is still to come.
        let goes_on = text.starts_with_any(&["Finished `test`", "Finished test", "Finished `bench`"])
            || text_at(lines, at + 1).starts_with("Running ");
        return (!goes_on).then_some((Clue::Total(0), at + 1));
    }
    at_margin(&lines[at])?.strip_any(FAILURES)?;
    // Cargo says it again for each target that shares the source.
    let is_echo =
        |line: &Line<'_>| line.text.starts_with_any(FAILURES) || line.text.starts_with("warning: build failed");
    let clue = match text.after(" due to ").and_then(|rest| counted(rest, "previous error")) {
        Some((errors @ 1.., _)) => Clue::Total(errors),
        _ => Clue::Failed,
    };
    Some((clue, end_of_details(lines, at, is_echo)))
}

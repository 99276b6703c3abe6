//! Oxlint, in its drawn style and in the one-line style that it uses for agents.

use super::clue::{Clue, Finding, Reading, Severity};
use super::position::{Position, at_margin};
use super::runs::{Repeats, gather};
use super::shapes::end_of_details;
use super::tally::{counted, found};
use crate::base::lines::{Line, text_at};
use crate::base::scan::Scan;
use crate::steps::reports::Reader;

pub const OXLINT: Reader = Reader {
    format: "oxlint",
    marks: &[",-[", "╭─[", "): ", ": error: ", "Found "],
    read: |lines| {
        let read = |at| drawn(lines, at).or_else(|| one_line(lines, at)).or_else(|| ending(lines, at));
        gather(OXLINT.format, Repeats::SameRun, lines, read)
    },
};

const SCRIPTS: &[&str] = &["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte", "astro"];

/// `  × eslint(no-debugger): message`, above a frame that starts with the place.
fn drawn<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    let line = Some(&lines[at]).filter(|line| line.indent == 2 || at == 0)?;
    let (severity, text) = match line.text.strip_any(&["x ", "× "]) {
        Some(text) => (Severity::Error, text),
        None => (Severity::Warning, line.text.strip_any(&["! ", "⚠ "])?),
    };
    let framed = text_at(lines, at + 1).strip_any(&[",-[", "╭─["]).and_then(|rest| rest.strip_suffix(']'));
    let place = framed.and_then(Position::alone).filter(|place| place.is_in(SCRIPTS));
    let finding = match ruled(text) {
        Some((rule, message)) => Finding::new(severity, place.unwrap_or_default(), Some(rule), message),
        None => Finding::new(severity, place?, None, text),
    };
    let is_heading = |line: &Line<'_>| line.text.starts_with_any(&["x ", "× ", "! ", "⚠ "]);
    finding.until(end_of_details(lines, at, |line| (line.indent > 0 || line.is_source()) && !is_heading(line)))
}

/// `a.js:2:3: error eslint(no-debugger): message help: advice`
fn one_line<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    let (place, text) = Position::and_message(&lines[at], SCRIPTS).filter(|(place, _)| place.has_column())?;
    let text = text.before(" help: ");
    if let Some(message) = text.strip_prefix("error: ") {
        return Finding::error(place, None, message).until(at + 1);
    }
    let (severity, text) = match text.strip_prefix("error ") {
        Some(text) => (Severity::Error, text),
        None => (Severity::Warning, text.strip_prefix("warning ")?),
    };
    let (rule, message) = ruled(text)?;
    Finding::new(severity, place, Some(rule), message).until(at + 1)
}

/// The rule and the message in `plugin(rule): message`.
fn ruled(text: &str) -> Option<(&str, &str)> {
    let is_word =
        |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    let (rule, message) = text.split_once(": ")?;
    let (plugin, name) = rule.strip_suffix(')')?.split_once('(')?;
    (is_word(plugin) && is_word(name) && name.contains('-') || plugin == "eslint").then_some((rule, message))
}

fn ending<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    let clue = if at_margin(&lines[at])?.starts_with("Exceeded maximum number of warnings. Found ") {
        Clue::FailedByWarnings
    } else {
        let (_, rest) = found(&lines[at], "warning")?;
        let (errors, ".") = counted(rest.strip_prefix(" and ")?, "error")? else { return None };
        Clue::Total(errors)
    };
    Some((clue, end_of_details(lines, at, |line| line.text.starts_with("Finished in "))))
}

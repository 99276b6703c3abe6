//! javac, alone and as Maven and Gradle pass it on. Both of them print each error twice.

use super::clue::{Clue, Finding, Reading};
use super::position::{Position, at_margin};
use super::runs::{Repeats, gather};
use super::shapes::{end_of_details, end_of_excerpt};
use super::tally::counted;
use crate::base::lines::{Line, Tag};
use crate::base::scan::Scan;
use crate::steps::reports::Reader;

pub const JAVAC: Reader = Reader {
    format: "javac",
    marks: &[".java:", " error", "COMPILATION ERROR"],
    read: |lines| {
        let is_under_gradle = lines.iter().any(|line| line.text.starts_with("> Compilation failed; "));
        gather(JAVAC.format, Repeats::SameRun, lines, |at| {
            error(lines, at).or_else(|| frame(lines, at, is_under_gradle))
        })
    },
};

fn error<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    let line = &lines[at];
    let (place, rest) = Position::leading(line.text).filter(|(place, _)| place.is_in(&["java"]))?;
    let message = match line.tag {
        // Checkstyle's lines have the same tag, but not Maven's brackets around the position.
        Tag::Error if place.position.contains(',') => rest.trim_start().trim_start_matches("error: "),
        Tag::None if line.indent == 0 || line.indent == 2 => rest.strip_prefix(": error: ")?,
        _ => return None,
    };
    let end = end_of_details(lines, end_of_excerpt(lines, at) - 1, is_field);
    let (rule, message) = match message.strip_prefix('[').and_then(|rest| rest.split_once("] ")) {
        Some((rule, message)) => (Some(rule), message),
        None => (None, message),
    };
    match lines[at..end].iter().find_map(|line| line.text.strip_prefix("symbol:")) {
        Some(symbol) => Finding::error(place, rule, &format!("{message}: {}", symbol.trim())).until(end),
        None => Finding::error(place, rule, message).until(end),
    }
}

fn is_field(line: &Line<'_>) -> bool {
    line.text.starts_with_any(&["symbol:", "location:", "required:", "found:", "reason:"])
}

/// The lines around the errors.
fn frame<'a>(lines: &[Line<'a>], at: usize, is_under_gradle: bool) -> Reading<'a> {
    let line = &lines[at];
    if line.tag == Tag::Error && line.text.starts_with("COMPILATION ERROR") {
        return Some((Clue::Start, at + 1));
    }
    let (errors @ 1.., "") = counted(line.text, "error")? else { return None };
    // Anything may say `2 errors`. It is javac's below the end of one of its messages.
    let above = lines[..at].last()?;
    if !above.is_pointer() && !is_field(above) && !above.text.has_any(&[".java:", " -Xlint:", " -Xdiags:"]) {
        return None;
    }
    let is_last_word = at_margin(line).is_some() && !is_under_gradle;
    Some((if is_last_word { Clue::Total(errors) } else { Clue::Failing(Some(errors)) }, at + 1))
}

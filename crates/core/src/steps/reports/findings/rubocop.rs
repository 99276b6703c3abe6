//! RuboCop. By default, an offense of any severity fails the run unless it was corrected.

use super::clue::{Clue, Finding, Reading};
use super::position::{Position, at_margin};
use super::runs::{Repeats, gather};
use super::shapes::end_of_excerpt;
use super::tally::counted;
use crate::base::lines::Line;
use crate::base::scan::Scan;
use crate::steps::reports::Reader;

pub const RUBOCOP: Reader = Reader {
    format: "rubocop",
    marks: &[": C: ", ": W: ", ": E: ", ": F: ", ": R: ", " inspected, "],
    read: |lines| gather(RUBOCOP.format, Repeats::SameRun, lines, |at| offense(lines, at).or_else(|| total(lines, at))),
};

/// `a.rb:2:3: W: [Correctable] Lint/Name: message`
fn offense<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    let (place, rest) = Position::leading(at_margin(&lines[at])?).filter(|(place, _)| place.has_column())?;
    let text = rest.strip_any(&[": C: ", ": W: ", ": E: ", ": F: ", ": R: "])?;
    let end = end_of_excerpt(lines, at);
    if text.starts_with_any(&["[Corrected] ", "[Todo] "]) {
        return Some((Clue::Aside, end));
    }
    let text = text.trim_start_matches("[Correctable] ");
    match text.split_once(": ").filter(|(cop, _)| cop.contains('/') && !cop.contains(' ')) {
        Some((cop, message)) => Finding::error(place, Some(cop), message).until(end),
        None => Finding::error(place, None, text).until(end),
    }
}

/// `3 files inspected, 4 offenses detected, 1 offense corrected`
fn total<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    let (files, rest) = counted(at_margin(&lines[at])?, "file")?;
    let parts = rest.strip_prefix(" inspected, ")?;
    let offenses = |fate| {
        let mut counts = parts.split(", ").filter_map(|part| counted(part, "offense"));
        counts.find(|(_, rest)| *rest == fate).map(|(count, _)| count)
    };
    let detected = offenses(" detected").or((parts == "no offenses detected" && files > 0).then_some(0))?;
    Some((Clue::Total(detected.saturating_sub(offenses(" corrected").unwrap_or(0))), at + 1))
}

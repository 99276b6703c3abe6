//! Biome: each diagnostic has a heading that ends in a heavy rule, and its severity is the mark on the next line.

use super::clue::{Clue, Finding, Reading, Severity};
use super::position::{Position, at_margin};
use super::runs::{Repeats, gather};
use super::shapes::end_of_details;
use super::tally::{Finder, counted, found, found_by};
use crate::base::lines::{Line, text_at};
use crate::base::scan::Scan;
use crate::steps::reports::Reader;

pub const BIOME: Reader = Reader {
    format: "biome",
    marks: &["━━━", "Checked ", "Formatted ", "Found ", " were emitted while "],
    read: |lines| {
        let read = |at| closing(lines, at).or_else(|| diagnostic(lines, at)).or_else(|| summary(lines, at));
        gather(BIOME.format, Repeats::AnotherRun, lines, read)
    },
};

const ERROR_MARKS: &[&str] = &["× ", "✖ "];

fn diagnostic<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    let (place, category) = heading(&lines[at])?;
    let end = end_of_details(lines, at, |line| line.indent > 1);
    let marked = if end > at + 1 { lines[at + 1].text } else { "" };
    let finding = if marked.starts_with_any(&["i ", "ℹ "]) {
        return Some((Clue::Aside, end));
    } else if let Some(message) = marked.strip_any(&["! ", "⚠ "]) {
        Finding::new(Severity::Warning, place, Some(category), message)
    } else if category == "format" && !marked.contains("aborted") {
        Finding::unformatted(place)
    } else if let Some(message) = marked.strip_any(ERROR_MARKS) {
        Finding::error(place, Some(category), message)
    } else {
        Finding::new(Severity::Unshown, place, Some(category), "")
    };
    finding.until(end)
}

/// The place and the category in `src/a.ts:3:9 lint/style/useConst  FIXABLE  ━━━`.
fn heading<'a>(line: &Line<'a>) -> Option<(Position<'a>, &'a str)> {
    const CATEGORIES: &[&str] =
        &["lint", "assist", "format", "parse", "organizeImports", "suppressions", "deserialize", "syntax", "plugin"];
    let title = line.text.strip_suffix("━━━")?.trim_end_matches(['━', ' ']);
    // In some editors' terminals Biome writes ` at ` first, so that the path becomes a link.
    let title = title.strip_prefix("at ").or((line.indent == 0).then_some(title))?;
    let (place, category) = title.before("  ").rsplit_once(' ')?;
    CATEGORIES.contains(&category.before("/")).then_some((Position::alone(place)?, category))
}

/// `check ━━━`, and below it why the run failed.
fn closing<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    const SUBJECTS: &[&str] = &["check ━", "lint ━", "format ━", "ci ━", "configuration ━", "internalError/io ━"];
    let is_headed = at_margin(&lines[at]).is_some_and(|text| text.starts_with_any(SUBJECTS));
    let why = at + usize::from(is_headed);
    let message = text_at(lines, why).strip_any(ERROR_MARKS)?;
    if message.starts_with("Some warnings were emitted while ") {
        return Some((Clue::FailedByWarnings, why + 1));
    }
    (is_headed || message.starts_with("Some errors were emitted while ")).then_some((Clue::Failed, why + 1))
}

fn summary<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    let is_count =
        |line: &Line<'_>| ["error", "warning", "info"].iter().any(|noun| matches!(found(line, noun), Some((_, "."))));
    let end_of_counts = || end_of_details(lines, at, is_count);
    if let Some(errors) = found_by(Finder::Biome, lines, at) {
        return Some((Clue::Total(errors), end_of_counts()));
    }
    let (files, rest) = counted(at_margin(&lines[at])?.strip_any(&["Checked ", "Formatted "])?, "file")?;
    if !rest.starts_with(" in ") || !rest.has_any(&["s. No fixes applied.", "s. Fixed "]) {
        return None;
    }
    let end = end_of_counts();
    let errors = lines[at + 1..end].iter().find_map(|line| found(line, "error")).map_or(0, |(errors, _)| errors);
    Some((if files == 0 && errors == 0 { Clue::Aside } else { Clue::Total(errors) }, end))
}

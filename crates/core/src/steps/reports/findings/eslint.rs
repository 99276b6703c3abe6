//! ESLint's default style, and that of `next lint`: a file's name, then a row for each problem in it.

use super::clue::{Clue, Finding, Reading, Severity};
use super::position::{Position, at_margin};
use super::runs::{Repeats, gather};
use super::shapes::end_of_details;
use super::tally::counted;
use crate::base::lines::Line;
use crate::base::scan::Scan;
use crate::steps::reports::{Reader, Report};

pub const ESLINT: Reader = Reader {
    format: "eslint",
    marks: &[
        "  error  ",
        "  warning  ",
        "  Error: ",
        "  Warning: ",
        " problem",
        "ESLint",
        "Oops!",
        "potentially fixable",
    ],
    read,
};

fn read(lines: &[Line<'_>]) -> Vec<Report> {
    let mut file = "";
    gather(ESLINT.format, Repeats::AnotherRun, lines, |at| {
        if let Some(mut finding) = row(&lines[at]) {
            finding.place.file = file;
            return finding.until(at + 1);
        }
        if let Some(place) = heading(lines, at) {
            file = place.file;
            return Some((Clue::Aside, at + 1));
        }
        ending(lines, at).inspect(|_| file = "")
    })
}

fn heading<'a>(lines: &[Line<'a>], at: usize) -> Option<Position<'a>> {
    row(lines.get(at + 1)?)?;
    Position::whole(at_margin(&lines[at])?).filter(|place| place.file.extension().is_some())
}

/// `3:7  error  message  rule`
fn row<'a>(line: &Line<'a>) -> Option<Finding<'a>> {
    let after_position = line.text.after_number()?.strip_prefix(':')?.after_number()?;
    let place = Position { file: "", position: &line.text[..line.text.len() - after_position.len()] };
    let rest = after_position.strip_prefix("  ")?.trim_start();
    let (severity, rest) = match rest.strip_any(&["error  ", "Error: "]) {
        Some(rest) => (Severity::Error, rest),
        None => (Severity::Warning, rest.strip_any(&["warning  ", "Warning: "])?),
    };
    Some(match rest.trim_start().rsplit_once("  ").filter(|(_, rule)| !rule.contains(' ')) {
        Some((message, rule)) => Finding::new(severity, place, Some(rule), message.trim_end().trim_end_matches('.')),
        None => Finding::new(severity, place, None, rest),
    })
}

fn ending<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    let is_offer_to_fix = |line: &Line<'_>| line.text.ends_with(" potentially fixable with the `--fix` option.");
    if is_offer_to_fix(&lines[at]) {
        let (fixable, _) = counted(lines[at].text, "error")?;
        return (fixable > 0).then_some((Clue::Failed, at + 1));
    }
    let text = at_margin(&lines[at])?;
    let clue = if text.starts_with("ESLint found too many warnings") {
        Clue::FailedByWarnings
    } else if text == "Oops! Something went wrong! :(" {
        Clue::Failed
    } else if text == "✔ No ESLint warnings or errors" {
        Clue::Total(0)
    } else {
        let (_, kinds) = counted(text.strip_prefix("✖ ")?, "problem")?;
        Clue::Total(counted(kinds.strip_prefix(" (")?, "error")?.0)
    };
    Some((clue, end_of_details(lines, at, is_offer_to_fix)))
}

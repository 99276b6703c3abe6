//! `dart analyze` and `flutter analyze`. Whether a warning or a note fails the run depends on the tool and its flags.

use super::clue::{Clue, Finding, Reading, Severity};
use super::position::Position;
use super::runs::{Repeats, gather};
use crate::base::lines::Line;
use crate::base::scan::Scan;
use crate::steps::reports::Reader;

pub const DART_ANALYZE: Reader = Reader {
    format: "dart-analyze",
    marks: &[".dart:", "No issues found!"],
    read: |lines| {
        gather(DART_ANALYZE.format, Repeats::AnotherRun, lines, |at| finding(lines, at).or_else(|| pass(lines, at)))
    },
};

/// `error - lib/a.dart:3:5 - Message. Advice. - code`, or Flutter's `error • Message • lib/a.dart:3:5 • code`.
pub struct AnalyzerLine<'a> {
    pub level: AnalyzerLevel,
    /// Without the advice and the full stop, which only one of the two forms has.
    pub message: &'a str,
    place: &'a str,
    rule: &'a str,
}

#[derive(Clone, Copy, PartialEq)]
pub enum AnalyzerLevel {
    Error,
    Warning,
    Info,
}

impl<'a> AnalyzerLine<'a> {
    pub fn read(text: &'a str) -> Option<Self> {
        let (level, rest) =
            [("error ", AnalyzerLevel::Error), ("warning ", AnalyzerLevel::Warning), ("info ", AnalyzerLevel::Info)]
                .into_iter()
                .find_map(|(label, level)| Some((level, text.strip_prefix(label)?)))?;
        let (place, message, rule) = if let Some(fields) = rest.strip_prefix("• ") {
            let (message, rest) = fields.split_once(" • ")?;
            let (place, rule) = rest.split_once(" • ")?;
            (place, message, rule)
        } else {
            let (place, rest) = rest.strip_prefix("- ")?.split_once(" - ")?;
            let (message, rule) = rest.rsplit_once(" - ")?;
            (place, message, rule)
        };
        let message = message.before(". Try ").trim_end_matches('.');
        place.contains(".dart:").then_some(Self { level, message, place, rule })
    }
}

fn finding<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    let AnalyzerLine { level, message, place, rule } = AnalyzerLine::read(lines[at].text)?;
    let severity = if level == AnalyzerLevel::Error { Severity::Error } else { Severity::Warning };
    Finding::new(severity, Position::alone(place)?, Some(rule), message).until(at + 1)
}

fn pass<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    (lines[at].whole.before(" (ran in ") == "No issues found!").then_some((Clue::Total(0), at + 1))
}

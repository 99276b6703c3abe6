//! What a format makes of the lines at one index.

use super::position::Position;
use crate::steps::reports::UNFORMATTED;

#[derive(Clone, Copy, PartialEq)]
pub enum Severity {
    Error,
    /// Fails the run only if the tool then says so.
    Warning,
    /// The line that would tell was cut off. The tool's count of errors may settle it.
    Unshown,
}

pub struct Finding<'a> {
    pub severity: Severity,
    pub place: Position<'a>,
    pub rule: Option<String>,
    pub reason: String,
}

impl<'a> Finding<'a> {
    pub fn new(severity: Severity, place: Position<'a>, rule: Option<&str>, reason: &str) -> Self {
        Self { severity, place, rule: rule.map(str::to_owned), reason: reason.trim().to_owned() }
    }

    pub fn error(place: Position<'a>, rule: Option<&str>, reason: &str) -> Self {
        Self::new(Severity::Error, place, rule, reason)
    }

    /// A formatter's complaint. It is about the whole file, and worded alike in every style and version.
    pub fn unformatted(place: Position<'a>) -> Self {
        Self::error(Position { position: "", ..place }, Some(UNFORMATTED), "File would be reformatted")
    }

    /// It is told by the line at `at` and the lines after it, up to `end`.
    pub fn until(self, end: usize) -> Reading<'a> {
        Some((Clue::Finding(self), end))
    }
}

pub enum Clue<'a> {
    /// The first words of a run.
    Start,
    /// Lines of the report that settle nothing.
    Aside,
    Finding(Finding<'a>),
    /// The run fails, perhaps with a count of errors, and has more to say.
    Failing(Option<u32>),
    /// The last word, with the number of findings that fail the run. With none, it passed.
    Total(u32),
    /// The last word of a run that failed, without a count. It may follow the total.
    Failed,
    /// Likewise, when the tool was told to fail on warnings.
    FailedByWarnings,
}

/// What the lines from some index on say, and the index after the last of them.
pub type Reading<'a> = Option<(Clue<'a>, usize)>;

//! Swift's compiler, alone and under SwiftPM or Xcode, which print an error once for each job that meets it.

use super::clue::{Finding, Reading};
use super::position::Position;
use super::runs::{Repeats, gather};
use super::shapes::{end_of_details, end_of_excerpt};
use crate::base::lines::Line;
use crate::steps::reports::Reader;

pub const SWIFTC: Reader = Reader {
    format: "swiftc",
    marks: &[".swift:"],
    read: |lines| gather(SWIFTC.format, Repeats::SameRun, lines, |at| error(lines, at)),
};

/// XCTest words a failed assertion alike, but gives no column.
fn error<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    let (place, text) = Position::and_message(&lines[at], &["swift"]).filter(|(place, _)| place.has_column())?;
    let end = end_of_details(lines, at, Line::is_source).max(end_of_excerpt(lines, at));
    Finding::error(place, None, text.strip_prefix("error: ")?).until(end)
}

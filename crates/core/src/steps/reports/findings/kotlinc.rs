//! Kotlin's compiler, alone and as Gradle passes it on. A pass is silent.

use super::clue::{Finding, Reading};
use super::position::{Position, at_margin};
use super::runs::{Repeats, gather};
use super::shapes::end_of_excerpt;
use crate::base::lines::Line;
use crate::steps::reports::Reader;

pub const KOTLINC: Reader = Reader {
    format: "kotlinc",
    marks: &[".kt:"],
    read: |lines| gather(KOTLINC.format, Repeats::SameRun, lines, |at| error(lines, at)),
};

/// `Cart.kt:3:5: error: message`, or Gradle's `e: file:///srv/shop/Cart.kt:3:5 Message`.
fn error<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    let text = at_margin(&lines[at])?;
    let (placed, lead) = text.strip_prefix("e: file://").map_or((text, ": error: "), |placed| (placed, " "));
    let (place, rest) = Position::leading(placed).filter(|(place, _)| place.is_in(&["kt"]))?;
    Finding::error(place, None, rest.strip_prefix(lead)?).until(end_of_excerpt(lines, at))
}

//! Shapes of text that several linters and compilers print.

use super::position::Position;
use crate::base::lines::Line;

/// The index after the line at `at` and the details below it.
pub fn end_of_details<'a>(lines: &[Line<'a>], at: usize, is_detail: impl Fn(&Line<'a>) -> bool) -> usize {
    let details = lines[at + 1..].iter().take_while(|line| is_detail(line));
    at + 1 + details.count()
}

/// The index after the line at `at`, and after the line of source below it if that is underlined.
pub fn end_of_excerpt(lines: &[Line<'_>], at: usize) -> usize {
    let is_underlined =
        lines.get(at + 2).is_some_and(Line::is_pointer) && Position::leading(lines[at + 1].text).is_none();
    if is_underlined { at + 3 } else { at + 1 }
}

pub fn is_of_diff(line: &Line<'_>) -> bool {
    line.whole.starts_with([' ', '+', '-']) && !line.whole.starts_with("--- ")
}

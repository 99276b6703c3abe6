//! The counts in summaries.

use super::position::at_margin;
use crate::base::lines::Line;
use crate::base::scan::Scan;

/// The number in `3 errors…` or `1 error…`, and what follows the noun.
pub fn counted<'a>(text: &'a str, noun: &str) -> Option<(u32, &'a str)> {
    let after_number = text.after_number()?;
    let count = text[..text.len() - after_number.len()].parse().ok()?;
    let rest = after_number.strip_prefix(' ')?.strip_prefix(noun)?;
    Some((count, rest.strip_prefix('s').unwrap_or(rest)))
}

/// The same for `Found 3 errors…`, at the margin.
pub fn found<'a>(line: &Line<'a>, noun: &str) -> Option<(u32, &'a str)> {
    counted(at_margin(line)?.strip_prefix("Found ")?, noun)
}

/// The tools that end with a bare `Found 3 errors.`
#[derive(Clone, Copy, PartialEq)]
pub enum Finder {
    Biome,
    Tsc,
    Ruff,
}

/// The count in such a line, if the lines around it show that `finder` printed it. With no sign at all, it is Ruff's,
/// the only one of them whose output often ends there.
pub fn found_by(finder: Finder, lines: &[Line<'_>], at: usize) -> Option<u32> {
    let (errors, ".") = found(&lines[at], "error")? else { return None };
    let sign = |line: &Line<'_>| {
        let text = line.text;
        if text.ends_with('━') || text.has_any(&["ms. No fixes applied", "ms. Fixed ", " were emitted while "]) {
            Some(Finder::Biome)
        } else if text.contains("error TS") {
            Some(Finder::Tsc)
        } else {
            text.has_any(&[".py:", ".pyi:", " fixable with ", "No fixes available"]).then_some(Finder::Ruff)
        }
    };
    let next = lines.get(at + 1);
    let only_biome_goes_on = next.is_some_and(|next| {
        matches!(found(next, "warning"), Some((_, "."))) || next.text.contains(" were emitted while ")
    });
    let before = || lines[..at].iter().rev().take(40).find_map(sign);
    let shown = only_biome_goes_on.then_some(Finder::Biome).or_else(before).or_else(|| sign(next?));
    (shown.unwrap_or(Finder::Ruff) == finder).then_some(errors)
}

//! Reads the counts in a summary line.

use crate::base::scan::Scan;
use crate::steps::reports::Counts;

/// What each word in a runner's summary counts.
pub(super) struct Words {
    pub passed: &'static [&'static str],
    pub failed: &'static [&'static str],
    pub skipped: &'static [&'static str],
    /// All tests, for a runner that does not say how many passed.
    pub total: &'static [&'static str],
    pub ignored: &'static [&'static str],
}

impl Words {
    pub const NONE: Self = Self { passed: &[], failed: &[], skipped: &[], total: &[], ignored: &[] };

    /// Reads a list such as `2 failed, 1 passed`. One part that is no known count makes it some other text.
    pub fn read(&self, list: &str) -> Option<Counts> {
        self.add_up(list.split([',', ';', '|']))
    }

    pub fn add_up<'a>(&self, parts: impl IntoIterator<Item = &'a str>) -> Option<Counts> {
        let (mut counts, mut total) = (Counts::default(), 0);
        for part in parts {
            let (number, word) = count(part)?;
            let sum = match word {
                _ if self.passed.contains(&word) => &mut counts.passed,
                _ if self.failed.contains(&word) => &mut counts.failed,
                _ if self.skipped.contains(&word) => &mut counts.skipped,
                _ if self.total.contains(&word) => &mut total,
                _ if self.ignored.contains(&word) => continue,
                _ => return None,
            };
            *sum = sum.saturating_add(number);
        }
        Some(if counts.passed == 0 { out_of(total, counts) } else { counts })
    }
}

pub(super) fn sum(one: Counts, other: Counts) -> Counts {
    Counts {
        passed: one.passed.saturating_add(other.passed),
        failed: one.failed.saturating_add(other.failed),
        skipped: one.skipped.saturating_add(other.skipped),
    }
}

/// With every test of `total` that neither failed nor was skipped as passed.
pub(super) fn out_of(total: u32, counts: Counts) -> Counts {
    Counts { passed: total.saturating_sub(counts.failed).saturating_sub(counts.skipped), ..counts }
}

/// Splits `2 failed`, `failed 2`, `Failed: 2` or `failed=2`.
pub(super) fn count(part: &str) -> Option<(u32, &str)> {
    let part = part.trim();
    let (number, word) = match part.split_once(' ') {
        Some((number, word)) if number.is_number() => (number, word),
        _ => part.rsplit_once([' ', '=']).map(|(word, number)| (number, word.trim_end_matches([' ', ':'])))?,
    };
    Some((number.parse().ok().filter(|_| number.is_number())?, word))
}

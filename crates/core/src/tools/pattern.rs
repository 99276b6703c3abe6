//! The patterns of tool files: plain text in which `*` stands for anything.

/// Whether `pattern` matches the whole of `text`.
pub fn matches(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let Some(between) = text.strip_prefix(start).and_then(|text| text.strip_suffix(end)) else { return false };
    middle.split('*').try_fold(between, |rest, piece| rest.split_once(piece).map(|(_, after)| after)).is_some()
}

/// How one tool's arguments are written.
#[derive(Clone, Copy, Default)]
pub struct Spelling {
    pub any_case: bool,
    pub clusters: bool,
}

impl Spelling {
    /// `--flag` also matches `--flag=value`. A pattern that starts with `*` searches text, in any letter case.
    pub fn matches(self, pattern: &str, argument: &str) -> bool {
        if self.any_case || pattern.starts_with('*') && pattern.len() > 1 {
            return Self::matches_as_written(&pattern.to_ascii_lowercase(), &argument.to_ascii_lowercase());
        }
        match pattern.as_bytes() {
            [b'-', letter] if self.clusters && letter.is_ascii_alphanumeric() => cluster_holds(argument, *letter),
            _ => Self::matches_as_written(pattern, argument),
        }
    }

    pub fn matches_any(self, patterns: &[String], argument: &str) -> bool {
        patterns.iter().any(|pattern| self.matches(pattern, argument))
    }

    fn matches_as_written(pattern: &str, argument: &str) -> bool {
        let may_match = pattern.starts_with('*') || pattern.as_bytes().first() == argument.as_bytes().first();
        let has_value = || argument.strip_prefix(pattern).is_some_and(|rest| rest.starts_with('='));
        may_match && (matches(pattern, argument) || pattern.starts_with('-') && has_value())
    }
}

/// Longer runs of letters are a flag's value.
const LONGEST_CLUSTER: usize = 6;

fn cluster_holds(argument: &str, letter: u8) -> bool {
    let letters = argument.strip_prefix('-').unwrap_or_default().bytes().take_while(u8::is_ascii_alphanumeric);
    letters.take(LONGEST_CLUSTER).any(|found| found == letter)
}

//! The patterns of tool files: plain text in which `*` stands for anything.

use std::borrow::Cow;

/// Whether `pattern` matches the whole of `text`.
pub fn matches<'t>(pattern: &str, text: &'t str) -> bool {
    let (pattern_bytes, is_star) = (pattern.as_bytes(), |byte: &u8| *byte == b'*');
    // Most texts differ within a few bytes of the start, or in the last, which is cheaper to see than anything else.
    if pattern_bytes.iter().take_while(|byte| !is_star(byte)).zip(text.bytes()).any(|(own, other)| *own != other) {
        return false;
    }
    let Some((first, last)) = pattern_bytes.iter().position(is_star).zip(pattern_bytes.iter().rposition(is_star))
    else {
        return pattern == text;
    };
    if last + 1 < pattern.len() && pattern_bytes.last() != text.as_bytes().last() {
        return false;
    }
    let between = text.strip_prefix(&pattern[..first]).and_then(|text| text.strip_suffix(&pattern[last + 1..]));
    let mut pieces = pattern[first..last].split('*').filter(|piece| !piece.is_empty());
    // `contains` has a fast way for short texts, which `split_once` lacks.
    let after = |rest: &'t str, piece: &str| Some(rest.contains(piece).then(|| rest.split_once(piece))??.1);
    between.is_some_and(|between| pieces.try_fold(between, after).is_some())
}

/// Some text that is in everything that the pattern matches.
pub fn longest_piece(pattern: &str) -> &str {
    pattern.split('*').max_by_key(|piece| piece.len()).unwrap_or_default()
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
            return Self::matches_as_written(&in_lower_case(pattern), &in_lower_case(argument));
        }
        match pattern.as_bytes() {
            [b'-', letter] if self.clusters && letter.is_ascii_alphanumeric() => cluster_holds(argument, *letter),
            _ => Self::matches_as_written(pattern, argument),
        }
    }

    pub fn matches_any(self, patterns: &[String], argument: &str) -> bool {
        patterns.iter().any(|pattern| self.may_start_alike(pattern, argument) && self.matches(pattern, argument))
    }

    /// A command meets hundreds of patterns, and the first byte rules out most of them.
    fn may_start_alike(self, pattern: &str, argument: &str) -> bool {
        self.any_case || pattern.starts_with('*') || pattern.bytes().next() == argument.bytes().next()
    }

    fn matches_as_written(pattern: &str, argument: &str) -> bool {
        let has_value = || argument.strip_prefix(pattern).is_some_and(|rest| rest.starts_with('='));
        matches(pattern, argument) || pattern.starts_with('-') && has_value()
    }
}

fn in_lower_case(text: &str) -> Cow<'_, str> {
    if text.bytes().any(|byte| byte.is_ascii_uppercase()) { text.to_ascii_lowercase().into() } else { text.into() }
}

/// Longer runs of letters are a flag's value.
const LONGEST_CLUSTER: usize = 6;

fn cluster_holds(argument: &str, letter: u8) -> bool {
    let letters = argument.strip_prefix('-').unwrap_or_default().bytes().take_while(u8::is_ascii_alphanumeric);
    letters.take(LONGEST_CLUSTER).any(|found| found == letter)
}

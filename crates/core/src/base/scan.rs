//! Small scanners that the readers of every format share.

use super::paths;

pub trait Scan {
    fn has_any(&self, needles: &[&str]) -> bool;
    fn starts_with_any(&self, prefixes: &[&str]) -> bool;
    fn ends_with_any(&self, suffixes: &[&str]) -> bool;
    fn strip_any(&self, prefixes: &[&str]) -> Option<&str>;
    /// What precedes the first `mark`, or all of the text.
    fn before(&self, mark: &str) -> &str;
    fn after(&self, mark: &str) -> Option<&str>;
    /// What follows one or more leading digits.
    fn after_number(&self) -> Option<&str>;
    fn is_number(&self) -> bool;
    /// Whether `word` occurs with no letter, digit or underscore joined to it.
    fn has_word(&self, word: &str) -> bool;
    /// [`paths::base_name`], for a chain of calls.
    fn base_name(&self) -> &str;
    /// [`paths::plausible_extension`], likewise.
    fn extension(&self) -> Option<&str>;
    fn first_bytes(&self, limit: usize) -> &str;
}

impl Scan for str {
    fn has_any(&self, needles: &[&str]) -> bool {
        needles.iter().any(|needle| self.contains(needle))
    }

    fn starts_with_any(&self, prefixes: &[&str]) -> bool {
        self.strip_any(prefixes).is_some()
    }

    fn ends_with_any(&self, suffixes: &[&str]) -> bool {
        suffixes.iter().any(|suffix| self.ends_with(suffix))
    }

    fn strip_any(&self, prefixes: &[&str]) -> Option<&str> {
        let first = *self.as_bytes().first()?;
        for prefix in prefixes {
            if prefix.as_bytes()[0] == first && self.starts_with(prefix) {
                return Some(&self[prefix.len()..]);
            }
        }
        None
    }

    fn before(&self, mark: &str) -> &str {
        position(self, mark).map_or(self, |at| &self[..at])
    }

    fn after(&self, mark: &str) -> Option<&str> {
        position(self, mark).map(|at| &self[at + mark.len()..])
    }

    fn after_number(&self) -> Option<&str> {
        let digits = self.bytes().take_while(u8::is_ascii_digit).count();
        (digits > 0).then(|| &self[digits..])
    }

    fn is_number(&self) -> bool {
        self.after_number() == Some("")
    }

    fn has_word(&self, word: &str) -> bool {
        self.contains(word)
            && self
                .match_indices(word)
                .any(|(at, _)| !self[..at].ends_with(is_word) && !self[at + word.len()..].starts_with(is_word))
    }

    fn base_name(&self) -> &str {
        paths::base_name(self)
    }

    fn extension(&self) -> Option<&str> {
        paths::plausible_extension(self)
    }

    fn first_bytes(&self, limit: usize) -> &str {
        &self[..self.floor_char_boundary(limit)]
    }
}

/// `contains` is vectorised and needs no set-up, unlike `find`, and most marks are absent.
fn position(text: &str, mark: &str) -> Option<usize> {
    text.contains(mark).then(|| text.find(mark))?
}

pub fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// A diagnostic's code, such as `TS2339`, `CS0246` or `F401`.
pub fn is_code(word: &str) -> bool {
    let letters = word.bytes().take_while(u8::is_ascii_uppercase).count();
    (1..=6).contains(&letters) && word.len() >= letters + 3 && word[letters..].is_number()
}

/// Splits `path:12:5: rest`, `path(12,5): rest`, `path:[12,5] rest` or `path:12:5 - rest` into the path and the rest.
pub fn located(text: &str) -> Option<(&str, &str)> {
    let bytes = text.as_bytes();
    let start = memchr::memchr2_iter(b':', b'(', bytes).take(4).find(|&at| match bytes[at + 1..] {
        [b'[' | b' ', digit, ..] if bytes[at] == b':' => digit.is_ascii_digit(),
        [digit, ..] => digit.is_ascii_digit(),
        [] => false,
    })?;
    let path = &text[..start];
    let rest = text[start + 1..].trim_start_matches(['[', ' ']);
    let rest = rest.trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, ':' | ',' | '.' | '-' | ')' | ']'));
    let spaced_name = path.contains(' ') && (!paths::is_printed_in_full(path) || path.contains(": "));
    let named = path.extension().is_some() || path.ends_with_any(&["akefile", "Dockerfile", "Gemfile", ">"]);
    let ends_position = rest.is_empty() || rest.starts_with([' ', '\t']) || rest.starts_with("in ");
    let is_position = bytes[start + 1] != b' ' || text[..text.len() - rest.len()].ends_with(':');
    (named && ends_position && is_position && !spaced_name && !path.starts_with("http"))
        .then(|| (path, rest.trim_start().trim_start_matches("- ")))
}

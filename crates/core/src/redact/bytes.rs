//! Small steps over bytes that never go out of bounds.

/// The byte at `at`, or a line end beyond the text.
pub fn byte(text: &[u8], at: usize) -> u8 {
    text.get(at).copied().unwrap_or(b'\n')
}

/// The byte before `at`, or a line end at the start.
pub fn before(text: &[u8], at: usize) -> u8 {
    byte(text, at.wrapping_sub(1))
}

pub fn rest(text: &[u8], at: usize) -> &[u8] {
    text.get(at..).unwrap_or_default()
}

/// At most `length` bytes from `at`.
pub fn ahead(text: &[u8], at: usize, length: usize) -> &[u8] {
    let rest = rest(text, at);
    &rest[..rest.len().min(length)]
}

/// At most `length` bytes up to `at`.
pub fn behind(text: &[u8], at: usize, length: usize) -> &[u8] {
    &text[at.saturating_sub(length)..at]
}

/// The end of the run that starts at `at`.
pub fn skip(text: &[u8], at: usize, belongs: impl Fn(u8) -> bool) -> usize {
    at + rest(text, at).iter().take_while(|&&byte| belongs(byte)).count()
}

/// The start of the run that ends at `at`.
pub fn skip_back(text: &[u8], at: usize, belongs: impl Fn(u8) -> bool) -> usize {
    at - text[..at].iter().rev().take_while(|&&byte| belongs(byte)).count()
}

pub fn starts_with(text: &[u8], word: &str) -> bool {
    text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
}

pub fn ends_with(text: &[u8], word: &str) -> bool {
    text.len() >= word.len() && starts_with(&text[text.len() - word.len()..], word)
}

pub fn contains(text: &[u8], word: &str) -> bool {
    let word = word.as_bytes();
    text.windows(word.len()).any(|window| window[0] | 0x20 == word[0] | 0x20 && window.eq_ignore_ascii_case(word))
}

/// `words` are parted by spaces.
pub fn is_one_of(text: &[u8], words: &str) -> bool {
    let (words, Some(first)) = (words.as_bytes(), text.first()) else { return false };
    memchr::memchr2_iter(first.to_ascii_lowercase(), first.to_ascii_uppercase(), words).any(|at| {
        before(words, at) <= b' '
            && byte(words, at + text.len()) <= b' '
            && ahead(words, at, text.len()).eq_ignore_ascii_case(text)
            && !text.contains(&b' ')
    })
}

/// `words` are in lower case, and parted by spaces.
pub fn ends_with_one_of(text: &[u8], words: &str) -> bool {
    let Some(last) = text.last() else { return false };
    memchr::memchr_iter(last.to_ascii_lowercase(), words.as_bytes()).any(|at| {
        let word = || &words[skip_back(words.as_bytes(), at, |byte| byte != b' ')..=at];
        byte(words.as_bytes(), at + 1) <= b' ' && ends_with(text, word())
    })
}

pub fn has_any(text: &[u8], signs: &[u8]) -> bool {
    text.iter().any(|byte| signs.contains(byte))
}

pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

pub fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

pub fn is_quote(byte: u8) -> bool {
    matches!(byte, b'"' | b'\'' | b'`')
}

pub fn is_alphanumeric(byte: u8) -> bool {
    byte.is_ascii_alphanumeric()
}

pub fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

/// Whether an escape ends just before `at`: `\n`, `%3D` or `\u003d`.
pub fn follows_escape(text: &[u8], at: usize) -> bool {
    matches!(
        &text[..at],
        [.., b'\\', b'n' | b'r' | b't'] | [.., b'%', b'0'..=b'7', _] | [.., b'\\', b'u', b'0', b'0', _, _]
    )
}

pub fn starts_word(text: &[u8], at: usize) -> bool {
    !is_alphanumeric(before(text, at)) || follows_escape(text, at)
}

/// The word that blanks part from `at`, if there is one.
pub fn previous_word(text: &[u8], at: usize) -> &[u8] {
    let end = skip_back(text, at, is_blank);
    &text[skip_back(text, end, is_word)..end]
}

//! Values with a syntax of their own: `Bearer …` and cookies.

use super::Span;
use super::bytes::{ahead, byte, is_alphanumeric, is_blank, is_one_of, is_quote, is_word, skip};
use super::judge::{has_digit, is_expression, is_generated, is_placeholder, is_random, is_technical};
use super::links::Link;
use super::names::NameKind;
use super::values::{Assigned, Quote};

const SCHEMES: &str =
    "bearer basic token apikey api-key key negotiate ntlm bot ssws oauth jwt dpop splunk sharedkey hmac";
const COOKIE_ATTRIBUTES: &str = "path domain expires max-age samesite priority version";

/// Where the credentials start, if the value at `at` starts with a scheme.
pub fn after_scheme(text: &[u8], at: usize, kind: NameKind, link: Link) -> Option<usize> {
    let word = ahead(text, at, 24);
    let word = &word[..skip(word, 0, is_word)];
    if word.is_empty() || byte(text, at + word.len()) != b' ' {
        return None;
    }
    let is_scheme = match kind {
        NameKind::Authorization => is_one_of(word, SCHEMES) || word[0].is_ascii_uppercase() && !is_generated(word),
        NameKind::Token => link != Link::Mention && is_one_of(word, SCHEMES),
        _ => false,
    };
    is_scheme.then(|| skip(text, at + word.len(), is_blank))
}

pub fn credentials(text: &[u8], at: usize) -> Option<Span> {
    let value = Assigned::at(text, at);
    let probe = value.probe(text);
    // Parameters, as in `Signature=…`, are judged by their own names.
    let (head, padding) = probe.split_at(skip(probe, 0, |byte| byte != b'='));
    let is_parameter = padding.iter().any(|&byte| byte != b'=') || padding.len() == 1 && head.len() % 4 != 3;
    if probe.len() < 4 || is_parameter || is_placeholder(probe) || is_expression(probe) || is_technical(probe) {
        return None;
    }
    let is_long = probe.len() >= 20 && probe.iter().copied().all(is_alphanumeric);
    (has_digit(probe) || is_random(probe) || !padding.is_empty() || is_long).then(|| value.whole(text))
}

/// Reports each cookie's value, unless it is too short to be a session. Returns the end of the list, if there is one.
pub fn cookies(text: &[u8], mut at: usize, found: &mut Vec<Span>) -> Option<usize> {
    let mut read = None;
    loop {
        let window = ahead(text, at, 96);
        let name = &window[..skip(window, 0, |byte| is_word(byte) || byte == b'.')];
        if name.is_empty() || byte(window, name.len()) != b'=' || byte(window, name.len() + 1) == b'=' {
            return read;
        }
        let quote = Quote::at(text, at + name.len() + 1);
        let start = quote.as_ref().map_or(at + name.len() + 1, |quote| quote.inside);
        let end = skip(text, start, |byte| byte > b' ' && !is_quote(byte) && !b";,\\()".contains(&byte));
        let value = &text[start..end];
        let shortest = if has_digit(value) { 6 } else { 8 };
        if value.len() >= shortest && !is_one_of(name, COOKIE_ATTRIBUTES) && !is_placeholder(value) {
            found.push(start..end);
        }
        read = Some(end);
        let end = if quote.is_some() { skip(text, end, |byte| byte == b'\\' || is_quote(byte)) } else { end };
        if byte(text, end) != b';' {
            return read;
        }
        at = skip(text, end + 1, is_blank);
    }
}

//! Credentials before the `@` of an address.

use super::Span;
use super::bytes::{ahead, before, behind, is_one_of, is_quote, is_word, rest, skip, skip_back};
use super::judge::{is_generated, is_placeholder, is_random};

/// Plain, escaped in JSON, percent-encoded, and the connection strings of Go's MySQL driver and Oracle's.
pub const LITERALS: &[&str] = &["://", ":\\/\\/", "%3A%2F%2F", "@tcp(", ":thin:"];

/// Cloud registries take tokens of a few kilobytes as passwords.
const LONGEST: usize = 4096;

pub fn user_info(text: &[u8], at: usize) -> Option<Span> {
    let literal = *LITERALS.iter().find(|literal| rest(text, at).starts_with(literal.as_bytes()))?;
    let start = at + literal.len();
    let secret = match literal {
        "@tcp(" => {
            let window = behind(text, at, 128);
            let info = &window[skip_back(window, window.len(), |byte| is_in_address(byte) && byte != b'(')..];
            at - info.len() + memchr::memchr(b':', info)? + 1..at
        }
        ":thin:" => between(text, start, b"/", b"@")?,
        "%3A%2F%2F" => between(text, start, b"%3A", b"%40")?,
        _ => password_or_token(text, start)?,
    };
    (!is_placeholder(&text[secret.clone()])).then_some(secret)
}

/// What lies between the two signs that follow a user name.
fn between(text: &[u8], start: usize, opener: &[u8], closer: &[u8]) -> Option<Span> {
    let window = ahead(text, start, 160);
    let user = skip(window, 0, is_word);
    let tail = window[user..].strip_prefix(opener)?;
    let length = memchr::memmem::find(&tail[..skip(tail, 0, is_in_address)], closer)?;
    let start = start + user + opener.len();
    Some(start..start + length)
}

fn password_or_token(text: &[u8], start: usize) -> Option<Span> {
    let window = ahead(text, start, LONGEST);
    let user = &window[..skip(window, 0, |byte| is_in_address(byte) && !b":/?#,\\".contains(&byte))];
    let is_ipv6 = user.starts_with(b"[") && !user.ends_with(b"]");
    let Some(password) = window[user.len()..].strip_prefix(b":").filter(|_| !is_ipv6).and_then(password) else {
        let name = &user[..memchr::memrchr(b'@', user)?];
        return is_token(name).then(|| start..start + name.len());
    };
    if password.len() <= 1 || is_one_of(password, "x-oauth-basic api_token") {
        return is_token(user).then(|| start..start + user.len());
    }
    let start = start + user.len() + 1;
    Some(start..start + password.len())
}

/// People leave `/`, `#` and `@` unescaped in passwords, so this reads up to the last `@` before a host.
fn password(tail: &[u8]) -> Option<&[u8]> {
    let digits = skip(tail, 0, |byte| byte.is_ascii_digit());
    let is_port = (1..=5).contains(&digits) && tail.get(digits).is_none_or(|byte| b"/?,;:)\\".contains(byte));
    let (mut end, mut host_so_far) = (None, false);
    for (offset, &byte) in tail.iter().enumerate() {
        let here = &tail[offset..];
        let next_address = here.starts_with(b"://") || here.starts_with(b":\\/");
        if is_port || !is_in_address(byte) || next_address || host_so_far && b"/?,;\\".contains(&byte) {
            break;
        }
        host_so_far &= is_word(byte) || b".:[]".contains(&byte);
        // `/@` starts a package's scope.
        if byte == b'@' && before(tail, offset) != b'/' && !here.starts_with(b"@sha256:") {
            (end, host_so_far) = (Some(offset), true);
        }
    }
    Some(&tail[..end?])
}

/// Tells a token from the name of a user.
fn is_token(name: &[u8]) -> bool {
    name.len() >= 16 && is_random(name) || name.len() >= 12 && is_generated(name) && !name.contains(&b'.')
}

fn is_in_address(byte: u8) -> bool {
    byte > b' ' && !is_quote(byte)
}

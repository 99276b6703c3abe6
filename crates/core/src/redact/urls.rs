//! Credentials before the `@` of an address.

use super::Span;
use super::bytes::{ahead, behind, is_one_of, is_quote, is_word, rest, skip, skip_back};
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
    let is_token = |name: &[u8]| {
        name.len() >= 16 && is_generated(name) && !name.contains(&b'.') || name.len() >= 16 && is_random(name)
    };
    let as_token = || {
        let name = &user[..memchr::memrchr(b'@', user)?];
        (is_token(name)
            || name.len() >= 10
                && name.iter().filter(|byte| byte.is_ascii_digit()).count() >= 3
                && name.iter().all(u8::is_ascii_alphanumeric)
                && is_generated(name))
        .then(|| start..start + name.len())
    };
    let Some(tail) =
        window[user.len()..].strip_prefix(b":").filter(|_| !user.starts_with(b"[") || user.ends_with(b"]"))
    else {
        return as_token();
    };

    // People leave `/`, `#` and `@` unescaped in passwords, so only a port number shows that this is the host.
    let port = skip(tail, 0, |byte| byte.is_ascii_digit());
    if (1..=5).contains(&port) && tail.get(port).is_none_or(|byte| b"/?,;:)\\".contains(byte))
        || tail.starts_with(b"/") && user.len() == 1
    {
        return as_token();
    }
    let mut end = None;
    for (offset, &byte) in tail.iter().enumerate() {
        let past_host = end.is_some() && b"/?,;\\".contains(&byte);
        if !is_in_address(byte)
            || past_host
            || tail[offset..].starts_with(b"://")
            || tail[offset..].starts_with(b":\\/")
        {
            break;
        }
        if byte == b'@' && !tail[offset..].starts_with(b"@sha256:") {
            end = Some(offset);
        }
    }
    let Some(end) = end else { return as_token() };
    let password = start + user.len() + 1;
    if is_token(user) && (end <= 1 || is_one_of(&tail[..end], &["x-oauth-basic", "api_token"])) {
        return Some(start..start + user.len());
    }
    Some(password..password + end)
}

fn is_in_address(byte: u8) -> bool {
    byte > b' ' && !is_quote(byte)
}

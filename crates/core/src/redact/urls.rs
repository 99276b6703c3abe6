//! Credentials in an address: before its `@`, or in its path.

use super::Span;
use super::bytes::{
    ahead, before, behind, byte, ends_with, has_any, is_one_of, is_quote, is_word, rest, skip, skip_back,
};
use super::judge::{has_digit, is_generated, is_identifier, is_placeholder, is_random, is_uuid};

/// Plain, escaped in JSON, percent-encoded, the connection strings of Go's MySQL driver and Oracle's, and `.pgpass`.
pub const LITERALS: &[&str] = &["://", ":\\/\\/", "%3A%2F%2F", "@tcp(", ":thin:", ":5432:"];

/// Cloud registries take tokens of a few kilobytes as passwords.
pub const LONGEST: usize = 4096;
const LONGEST_PATH: usize = 400;

pub fn user_info(text: &[u8], at: usize) -> Option<Span> {
    let literal = *LITERALS.iter().find(|literal| rest(text, at).starts_with(literal.as_bytes()))?;
    let start = at + literal.len();
    let secret = match literal {
        "@tcp(" => {
            let window = behind(text, at, 128);
            let info = &window[skip_back(window, window.len(), |byte| is_in_address(byte) && byte != b'(')..];
            at - info.len() + memchr::memchr(b':', info)? + 1..at
        }
        ":5432:" => third_field(text, start)?,
        ":thin:" => between(text, start, b"/", b"@")?,
        "%3A%2F%2F" => between(text, start, b"%3A", b"%40")?,
        _ => password_or_token(text, start)?,
    };
    (!is_placeholder(&text[secret.clone()])).then_some(secret)
}

/// The last of `database:user:password`.
fn third_field(text: &[u8], start: usize) -> Option<Span> {
    let window = ahead(text, start, 200);
    let past_name = |at: usize| {
        let end = skip(window, at, |byte| is_word(byte) || byte == b'*');
        (end > at && byte(window, end) == b':').then_some(end + 1)
    };
    let password = past_name(past_name(0)?)?;
    Some(start + password..start + skip(window, password, is_in_address))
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
        let ends_host = host_so_far
            && b"/?,;\\".contains(&byte)
            && !(end.is_some_and(|end| is_bare_name(&tail[end + 1..offset])) && has_a_later_host(here));
        if is_port || !is_in_address(byte) || next_address || ends_host {
            break;
        }
        host_so_far &= is_word(byte) || b".:[]".contains(&byte);
        // `/@` starts a package's scope.
        if byte == b'@' && before(tail, offset) != b'/' && !here.starts_with(b"@sha256:") {
            (end, host_so_far) = (Some(offset), true);
        }
    }
    // In `jdbc://db://me:word@host` the login belongs to the inner address.
    Some(&tail[..end?]).filter(|password| !(password.starts_with(b"//") && password.contains(&b':')))
}

fn is_bare_name(host: &[u8]) -> bool {
    !has_any(host, b".:")
}

/// The `@db:5432` or `@db/` in the rest of a password such as `p@ss/word`.
fn has_a_later_host(tail: &[u8]) -> bool {
    let tail = ahead(tail, 0, 128);
    let tail = &tail[..skip(tail, 0, |byte| is_in_address(byte) && byte != b'=')];
    let Some(at) = memchr::memchr(b'@', tail).filter(|&at| before(tail, at) != b'/') else { return false };
    let host_end = skip(tail, at + 1, |byte| is_word(byte) || byte == b'.');
    let is_version = matches!(tail[at + 1..], [b'v', b'0'..=b'9', ..] | [b's', b'h', b'a', b'0'..=b'9', ..]);
    matches!(byte(tail, host_end), b':' | b'/') && host_end > at + 1 && !is_version
}

/// Services for blockchains, monitoring and notifications take their key as a part of the path.
pub fn keys_in_path(text: &[u8], at: usize, found: &mut Vec<Span>) {
    let is_web = || ["https", "http", "ws", "wss"].iter().any(|scheme| ends_with(&text[..at], scheme));
    if !rest(text, at).starts_with(b"://") || !is_web() {
        return;
    }
    let mut start = at + "://".len();
    let address = ahead(text, start, LONGEST_PATH);
    let address = &address[..skip(address, 0, |byte| is_word(byte) || b"/.:@".contains(&byte))];
    let mut previous: &[u8] = b"";
    for (depth, part) in address.split(|&byte| byte == b'/').enumerate() {
        let word = part.strip_suffix(b".").unwrap_or(part);
        if depth > 0 && is_key(word, previous) {
            found.push(start..start + word.len());
        }
        (start, previous) = (start + part.len() + 1, part);
    }
}

/// Hex is most often a commit or a checksum, so the part before it must announce a key.
fn is_key(part: &[u8], previous: &[u8]) -> bool {
    if part.len() < 20 || !part.iter().copied().all(is_word) {
        return false;
    }
    let follows_label = is_one_of(previous, "key apikey token hook hooks webhook webhooks ping")
        || ends_with(previous, ".quiknode.pro");
    let follows_version = matches!(previous, [b'v', b'0'..=b'9']);
    if is_random(part) {
        follows_label || follows_version || part.len() >= 28 && has_digit(part)
    } else {
        is_identifier(part) && (follows_label || follows_version && part.len() >= 32 && !is_uuid(part))
    }
}

/// Tells a token from the name of a user.
fn is_token(name: &[u8]) -> bool {
    name.len() >= 16 && is_random(name) || name.len() >= 12 && is_generated(name) && !name.contains(&b'.')
}

fn is_in_address(byte: u8) -> bool {
    byte > b' ' && !is_quote(byte)
}

//! The body of a private key: whole or cut off, on one line or many, quoted, escaped or behind a log prefix.
//!
//! Each line of the body is a secret of its own, so quotes, prefixes and line numbers stay as they are.

use super::Span;
use super::bytes::{
    before, behind, byte, contains, is_alphanumeric, is_line_end, rest, skip, skip_back, starts_with, starts_word,
};
use super::judge::is_random;

/// Parts of fences, then the way that RSA, elliptic-curve and Ed25519 keys start in base64.
pub const LITERALS: &[&str] = &[
    "E KEY",
    "c key V1-----",
    "e-Lines: ",
    "IBADANBgkq",
    "IBAAKC",
    "IBAAKBgQ",
    "CAQEEI",
    "AgEAMBMGByq",
    "CAQAwBQYDK2V",
];

/// More than this between two lines of a body, and the key has ended. It leaves room for headers and log prefixes.
const GAP: usize = 240;

/// Reads the key whose fence is at `at`, looking back no further than `floor`. Returns where it ends.
pub fn find(text: &[u8], floor: usize, at: usize, found: &mut Vec<Span>) -> Option<usize> {
    let here = rest(text, at);
    let literal = LITERALS.iter().find(|literal| here.starts_with(literal.as_bytes()))?;
    if !literal.contains(' ') {
        let start =
            (at.saturating_sub(8).max(floor)..at).find(|&start| text[start] == b'M' && starts_word(text, start))?;
        return Some(read_body(text, start, text.len(), found));
    }
    let lead = behind(text, at, 36);
    if !(lead.ends_with(b"PRIVAT") || lead.ends_with(b"Privat") || lead.ends_with(b"OpenVPN Stati")) {
        return None;
    }
    let mut end = at + literal.len();
    if starts_with(rest(text, end), " BLOCK") {
        end += " BLOCK".len();
    }
    let label = &lead[skip_back(lead, lead.len(), |byte| is_alphanumeric(byte) || byte == b' ')..];
    if contains(label, "END ") {
        read_body(text, first_line(text, floor, at), at, found);
        return Some(end);
    }
    (contains(label, "BEGIN ") || lead.ends_with(b"Privat")).then(|| read_body(text, end, text.len(), found))
}

/// Returns the end of the last line of the body.
fn read_body(text: &[u8], from: usize, limit: usize, found: &mut Vec<Span>) -> usize {
    let (mut read, mut at, mut breaks) = (from, from, 0);
    // The short last line looks like any word, so only the fence after it proves it.
    let mut last_line = None;
    while at < limit && at - read <= GAP {
        if text[at] == b'-' && (text[at..].starts_with(b"--END ") || text[at..].starts_with(b"-- END ")) {
            found.extend(last_line);
            break;
        }
        if text[at] == b'\\' && byte(text, at + 1) != b'/' {
            breaks += usize::from(byte(text, at + 1) == b'n');
            at += if matches!(byte(text, at + 1), b'n' | b'r' | b't') { 2 } else { 1 };
        } else if is_base64(text[at]) && (text[at] != b'+' || is_base64(byte(text, at + 1))) {
            let run = at..run_end(text, at);
            let line = &text[run.clone()];
            let adjoins = text[read..at].iter().all(|byte| b" \t\r\n\\nr-+\"'".contains(byte));
            let alone = adjoins && !matches!(byte(text, run.end), b':' | b'_' | b'(' | b'-');
            at = run.end;
            if is_body(line) || alone && is_part_of_body(line) {
                found.push(run);
                (read, breaks, last_line) = (at, 0, None);
            } else if line == b"REDACTED" {
                (read, breaks, last_line) = (at, 2, None);
            } else if adjoins || breaks == 1 && read > from {
                let ends_line = is_line_end(byte(text, at)) || b"\\\"'".contains(&byte(text, at));
                let meets_fence = text[at..].trim_ascii_start().starts_with(b"----");
                last_line = (ends_line || meets_fence).then_some(run);
            }
        } else {
            breaks += usize::from(text[at] == b'\n');
            at += 1;
        }
    }
    read
}

/// Where the body starts, for a key that has lost its opening fence.
fn first_line(text: &[u8], floor: usize, fence: usize) -> usize {
    let (mut first, mut at) = (fence, fence);
    while at > floor && first - at <= GAP {
        let start = floor + skip_back(&text[floor..], at - floor, is_base64);
        let line = &text[start..at];
        let cut_line = (first == fence || first - at <= 2) && line.len() >= 12 && is_random(line);
        if is_body(line) || cut_line {
            first = start + usize::from(before(text, start) == b'\\');
        }
        at = start.min(at - 1);
    }
    first
}

/// JSON may escape the slashes in a line.
fn run_end(text: &[u8], mut at: usize) -> usize {
    loop {
        at = skip(text, at, is_base64);
        if !rest(text, at).starts_with(b"\\/") {
            return at;
        }
        at += 1;
    }
}

fn is_body(line: &[u8]) -> bool {
    line.len() >= 40 && line.iter().filter(|byte| byte.is_ascii_uppercase()).count() * 7 >= line.len()
}

/// A line that is cut short or padded, or a line of an OpenVPN key.
fn is_part_of_body(line: &[u8]) -> bool {
    line.len() >= 12 && is_random(line)
        || line.len() >= 4 && line.ends_with(b"=")
        || line.len() >= 32 && line.iter().all(u8::is_ascii_hexdigit)
}

fn is_base64(byte: u8) -> bool {
    is_alphanumeric(byte) || matches!(byte, b'+' | b'/' | b'=')
}

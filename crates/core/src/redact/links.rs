//! What joins a name to its value.

use memchr::memmem;

use super::Span;
use super::bytes::{
    ahead, before, behind, byte, contains, ends_with, is_blank, is_line_end, is_one_of, is_quote, is_word,
    previous_word, rest, skip, skip_back, starts_with,
};
use super::values::Quote;

#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    /// `?name=value`
    Query,
    /// `name=value`
    Tight,
    /// `name: value`, `name = value`, `name => value`
    Spaced,
    /// A format with no variables: XML, SQL, `.netrc`, a flag's argument.
    Literal,
    /// The value only stands near the name, as in prose or a call.
    Mention,
}

/// Words between a name and its value in a message.
const FILLERS: &str = "\
    is was to of as provided supplied given used received found value set generated changed here invalid expired \
    rejected -String -AsPlainText -Force";

const AFTER_FLAG_IN_PROSE: &str =
    "is or and to for flag flags option options argument arguments requires via must was with in if can cannot instead";

/// In bytes. It leaves room for a type and a description.
const LONGEST_BLOCK: usize = 400;

/// The link after `name`, and where the value starts.
pub fn after(text: &[u8], name: &Span) -> Option<(Link, usize)> {
    let closed = past_closers(text, name.end);
    let quoted = closed > name.end;
    let at = skip(text, closed, is_blank);
    let spaced = |length: usize| skip(text, at + length, is_blank);
    let is_flag = text[name.start] == b'-' && name.len() > 3;
    if let Some(value) = value_field(text, name, closed).or_else(|| variables_default(text, name, closed)) {
        return Some((Link::Literal, value));
    }
    Some(match rest(text, at) {
        [b':', b':', ..] if &text[name.clone()] == b"add-mask" => (Link::Literal, at + 2),
        [b':', b':', ..] | [b':', b'/', b'/', ..] => return None,
        [b'=' | b'!', b'=', b'=', ..] => (Link::Mention, spaced(3)),
        [b'=' | b'!', b'=', ..] | [b'-', b'>', b' ', ..] => (Link::Mention, spaced(2)),
        [b'=', b'>', ..] | [b':' | b'?', b'=', ..] => (Link::Spaced, spaced(2)),
        [b':', b'-', ..] if before(text, name.start) == b'{' => (Link::Tight, at + 2),
        [b'%', b'3', b'D' | b'd', ..] if at == name.end => (Link::Query, at + 3),
        [b'=', ..] if at == name.end && in_query(text, name.start) => (Link::Query, at + 1),
        // In a shell, `TOKEN= command` sets nothing.
        [b'=', next, ..] if at == closed && is_blank(*next) && Quote::at(text, spaced(1)).is_none() => {
            (Link::Mention, spaced(1))
        }
        [b'=', ..] if at == closed => (Link::Tight, spaced(1)),
        [b'=', ..] => (Link::Spaced, spaced(1)),
        [b':', ..] => after_colon(text, name, spaced(1)),
        [b'>', ..] if at == name.end && is_tag(text, name) => {
            let value = skip(text, at + 1, |byte| byte.is_ascii_whitespace());
            if rest(text, value).starts_with(b"<![CDATA[") {
                (Link::Literal, value + "<![CDATA[".len())
            } else {
                // `<password>` is also how usage messages name an argument.
                contains(ahead(text, value, 256), "</")
                    .then_some((if value == at + 1 { Link::Literal } else { Link::Mention }, value))?
            }
        }
        [b'<', b'<', b'<', ..] => (Link::Mention, spaced(3)),
        [b'&', b'q', ..] if rest(text, at).starts_with(b"&quot;:") => {
            let value = spaced("&quot;:".len());
            if rest(text, value).starts_with(b"&quot;") {
                (Link::Literal, value + "&quot;".len())
            } else {
                (Link::Spaced, value)
            }
        }
        [b',', ..] if quoted => {
            Quote::at(text, spaced(1)).map(|_| (if is_flag { Link::Literal } else { Link::Mention }, spaced(1)))?
        }
        [b'(', ..] if ends_with(&text[name.clone()], "BasicAuth") => (Link::Mention, at),
        [b'(', ..] => Quote::at(text, at + 1).map(|_| (Link::Mention, at + 1))?,
        [b'|', b'|', ..] | [b'?', b'?', ..] => (Link::Mention, spaced(2)),
        [b'|', ..] => (Link::Mention, spaced(1)),
        [0xe2, 0x94, 0x82, ..] => (Link::Mention, spaced(3)),
        _ if at > closed && is_tag(text, name) && !rest(text, at).starts_with(b"value") => {
            let tag = ahead(text, at, 200);
            let end = memchr::memchr(b'>', tag)?;
            (before(tag, end) == b'"').then_some((Link::Literal, at + end + 1))?
        }
        // `Unseal Key 1: …`
        [b'0'..=b'9', b':', b' ', ..] if at > closed => (Link::Spaced, spaced(2)),
        _ if at > closed && is_flag => (after_flag(text, name, at), at),
        _ if at > closed => after_blank(text, name, at),
        _ => return None,
    })
}

/// Past the end of `"name"`, `\"name\"`, `['name']` or `**name**`.
fn past_closers(text: &[u8], at: usize) -> usize {
    at + skip(ahead(text, at, 6), 0, |byte| is_quote(byte) || b"\\]*".contains(&byte))
}

/// `<name` or `<space:name`.
fn is_tag(text: &[u8], name: &Span) -> bool {
    let lead = behind(text, name.start, 12);
    let space = lead.strip_suffix(b":").map_or(lead.len(), |space| skip_back(space, space.len(), is_word));
    before(lead, space) == b'<'
}

fn in_query(text: &[u8], name: usize) -> bool {
    matches!(before(text, name), b'?' | b'&') || text[..name].ends_with(b"&amp;") || text[..name].ends_with(b"\\u0026")
}

/// The value in `name: DB_PASSWORD` `value: …`, as Kubernetes, XML settings and many APIs pair them.
fn value_field(text: &[u8], name: &Span, closed: usize) -> Option<usize> {
    let window = ahead(text, closed, 64);
    if let Some(tail) = window.strip_prefix(b"</name>").or(window.strip_prefix(b"</key>")) {
        let tail = tail.trim_ascii_start();
        let value = tail.strip_prefix(b"<value>").or(tail.strip_prefix(b"<string>"))?;
        return Some(closed + window.len() - value.len());
    }
    let field = skip(window, 0, |byte| byte.is_ascii_whitespace() || is_quote(byte) || b",\\".contains(&byte));
    let label = ["value", "ParameterValue"].into_iter().find(|label| starts_with(&window[field..], label))?;
    let lead = behind(text, name.start, 12);
    let sign = skip(text, past_closers(text, closed + field + label.len()), is_blank);
    ((contains(lead, "name") || contains(lead, "key")) && matches!(byte(text, sign), b':' | b'='))
        .then(|| skip(text, sign + 1, is_blank))
}

/// The value in Terraform's `variable "name" { … default = "…" }`, which its errors quote as `in variable "name":`.
fn variables_default(text: &[u8], name: &Span, closed: usize) -> Option<usize> {
    const FIELD: &str = " default ";
    if !text[..name.start].ends_with(b"variable \"") {
        return None;
    }
    let block = ahead(text, closed, LONGEST_BLOCK);
    let end = [&b"\n}"[..], b"variable \""].iter().filter_map(|end| memmem::find(block, end)).min();
    memmem::find_iter(&block[..end.unwrap_or(block.len())], FIELD).find_map(|field| {
        let sign = skip(text, closed + field + FIELD.len(), is_blank);
        let value = skip(text, sign + 1, is_blank);
        (byte(text, sign) == b'=' && Quote::at(text, value).is_some()).then_some(value)
    })
}

fn after_colon(text: &[u8], name: &Span, at: usize) -> (Link, usize) {
    let block = at + skip(ahead(text, at, 2), 0, |byte| b"|>-+".contains(&byte));
    if is_line_end(byte(text, block)) {
        let next_line = skip(text, block, |byte| byte.is_ascii_whitespace());
        let item = if rest(text, next_line).starts_with(b"- ") { next_line + 2 } else { next_line };
        let is_key = byte(text, item + skip(ahead(text, item, 96), 0, is_word)) == b':';
        return (if block > at { Link::Literal } else { Link::Mention }, if is_key { block } else { item });
    }
    if let Some(value) = after_type(text, at) {
        return (Link::Spaced, value);
    }
    // `src/token:12` and `auth:v1.2` are places and tags.
    if text[..name.start].ends_with(b"/etc/") {
        return (Link::Mention, name.end);
    }
    let glued = at == name.end + 1 && Quote::at(text, at).is_none();
    (if glued || before(text, name.start) == b'/' { Link::Mention } else { Link::Spaced }, at)
}

/// The literal in `name: &str = "…"` or `name string = "…"`.
fn after_type(text: &[u8], at: usize) -> Option<usize> {
    let window = ahead(text, at, 40);
    let sign = skip(window, 0, |byte| byte.is_ascii_alphabetic() || b" &'[]<>|?.".contains(&byte));
    let value = skip(text, at + sign + 1, is_blank);
    (byte(window, sign) == b'=' && before(window, sign) == b' ' && Quote::at(text, value).is_some()).then_some(value)
}

fn after_blank(text: &[u8], name: &Span, at: usize) -> (Link, usize) {
    let (word, previous, lead) = (&text[name.clone()], previous_word(text, name.start), behind(text, name.start, 80));
    if is_one_of(word, "identified") {
        return identified_by(text, word, at).map_or((Link::Mention, name.end), |value| (Link::Literal, value));
    }
    let is_literal = if Quote::at(text, at).is_some() {
        let is_sql = word == b"PASSWORD" || contains(lead, "create ") || contains(lead, "alter ");
        ends_with(word, "securestring") || is_one_of(word, "password") && (is_sql || is_one_of(previous, "with login"))
    } else {
        let is_netrc = || contains(lead, "login ") && (contains(lead, "machine ") || contains(lead, "default "));
        word == b"password" && is_netrc()
    };
    if is_literal
        || is_one_of(word, "requirepass masterauth rootpw bindpw")
        || previous == b"ENV"
        || previous == b"setx"
    {
        return (Link::Literal, at);
    }
    (Link::Mention, after_type(text, at).unwrap_or_else(|| past_fillers(text, at)))
}

/// Help and error messages put words after a flag too: `--password PASSWORD`, `--token is required`.
fn after_flag(text: &[u8], flag: &Span, at: usize) -> Link {
    let next = ahead(text, at, 32);
    let next = &next[..skip(next, 0, is_word)];
    let is_help = !next.is_empty() && next.iter().all(|byte| byte.is_ascii_uppercase() || *byte == b'_');
    let takes_nothing = ["--no-", "--ask-", "--with-"].iter().any(|verb| starts_with(&text[flag.clone()], verb));
    let is_argument = at == flag.end + 1 && !is_help && !takes_nothing && !is_one_of(next, AFTER_FLAG_IN_PROSE);
    if is_argument { Link::Literal } else { Link::Mention }
}

/// The password in `IDENTIFIED [WITH plugin] BY …`.
fn identified_by(text: &[u8], word: &[u8], at: usize) -> Option<usize> {
    let by = ahead(text, at - 1, 48).windows(4).position(|window| starts_with(window, " by "))?;
    let value = skip(text, at + by + 3, is_blank);
    (word == b"IDENTIFIED" || Quote::at(text, value).is_some()).then_some(value)
}

fn past_fillers(text: &[u8], mut at: usize) -> usize {
    for _ in 0..3 {
        let window = ahead(text, at, 64);
        let mut length = skip(window, 0, is_word);
        if is_one_of(&window[..length], "for") {
            // `password for user app: …`
            let Some(sign) = window
                .windows(2)
                .take_while(|pair| !is_line_end(pair[0]))
                .position(|pair| pair == b": " || pair == b"= ")
            else {
                break;
            };
            length = sign;
        } else if !is_one_of(&window[..length], FILLERS) {
            break;
        }
        at = skip(text, at + length, |byte| is_blank(byte) || b":=".contains(&byte));
    }
    at
}

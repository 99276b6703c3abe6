//! Secrets that follow their name: in settings, code, headers, queries, flags, SQL and prose.

use super::bytes::{
    ahead, before, behind, byte, contains, ends_with, follows_escape, is_alphanumeric, is_blank, is_line_end,
    is_one_of, is_quote, is_word, previous_word, rest, skip, skip_back, starts_with,
};
use super::judge::{
    has_digit, is_expression, is_generated, is_identifier, is_location, is_ordinary, is_placeholder, is_random,
    is_sentence, is_technical,
};
use super::links::{self, Link};
use super::names::{self, Kind, STEMS};
use super::values::{Quote, Value};
use super::{MARK, Span};

const SCHEMES: &[&str] = &[
    "bearer",
    "basic",
    "token",
    "apikey",
    "api-key",
    "key",
    "negotiate",
    "ntlm",
    "bot",
    "ssws",
    "oauth",
    "jwt",
    "dpop",
    "splunk",
    "sharedkey",
    "hmac",
];
const COOKIE_ATTRIBUTES: &[&str] = &["path", "domain", "expires", "max-age", "samesite", "priority", "version"];

/// Reads the name around `at` and its value. Returns how far there is no other name to find.
pub fn find(text: &[u8], at: usize, found: &mut Vec<Span>) -> usize {
    let first = text[at].to_ascii_lowercase();
    if !STEMS.iter().any(|stem| stem.as_bytes()[0] == first && starts_with(&text[at..], stem)) {
        return at;
    }
    let lead = behind(text, at, 64);
    let start = at - (lead.len() - skip_back(lead, lead.len(), is_word));
    let start = (start..=at.min(start + 5)).rev().find(|&start| follows_escape(text, start)).unwrap_or(start);
    let name = start..skip(text, at, is_word);
    let secret = || {
        let (link, value_at) = links::after(text, &name)?;
        let kind = names::kind(&text[name.clone()], previous_word(text, name.start))?;
        Some((Named { text, name: name.clone(), kind, link }, value_at))
    };
    let known = found.len();
    match secret() {
        Some((named, at)) if named.kind == Kind::Cookie => named.cookies(at, found),
        Some((named, at)) => found.extend(named.secret(at)),
        None => {}
    }
    found[known..].last().map_or(name.end, |secret| secret.end)
}

struct Named<'a> {
    text: &'a [u8],
    name: Span,
    kind: Kind,
    link: Link,
}

impl Named<'_> {
    fn secret(mut self, at: usize) -> Option<Span> {
        let text = self.text;
        let mut value = Value::at(text, at);
        if let Some(inner) = wrapped_literal(text, at) {
            (value, self.link) = (Value::at(text, inner), Link::Mention);
        }
        if let Some(credentials) = self.after_scheme(value.span.start) {
            let quoted = value.quoted && credentials < value.span.end && self.kind != Kind::Authorization;
            value =
                if quoted { Value { span: credentials..value.span.end, quoted } } else { Value::at(text, credentials) };
            let probe = value.probe(text);
            let is_secret = has_digit(probe) && !is_technical(probe)
                || is_random(probe)
                || probe.ends_with(b"=")
                || probe.len() >= 20 && probe.iter().copied().all(is_alphanumeric);
            let is_parameter = probe.windows(2).any(|pair| pair[0] == b'=' && pair[1] != b'=')
                || is_quote(byte(text, value.span.end))
                    && probe.ends_with(b"=")
                    && probe.iter().all(|byte| !byte.is_ascii_uppercase());
            return (is_secret && probe.len() >= 4 && !is_parameter && !is_placeholder(probe) && !is_expression(probe))
                .then(|| value.whole(text));
        }
        self.is_secret(&value).then(|| value.whole(text))
    }

    /// Where the credentials start in `Bearer …`.
    fn after_scheme(&self, at: usize) -> Option<usize> {
        let word = ahead(self.text, at, 24);
        let word = &word[..skip(word, 0, is_word)];
        let is_scheme = is_one_of(word, SCHEMES)
            || self.kind == Kind::Authorization
                && !word.is_empty()
                && !is_generated(word)
                && word[0].is_ascii_uppercase();
        let applies = self.link != Link::Mention && matches!(self.kind, Kind::Authorization | Kind::Token)
            || self.kind == Kind::Authorization && is_one_of(word, SCHEMES);
        (applies && is_scheme && byte(self.text, at + word.len()) == b' ')
            .then(|| skip(self.text, at + word.len(), is_blank))
    }

    fn is_secret(&self, value: &Value) -> bool {
        let (text, name) = (self.text, &self.text[self.name.clone()]);
        let probe = value.probe(text);
        if is_placeholder(probe)
            || probe.starts_with(b"-----")
            || is_location(probe)
            || is_ordinary(probe)
            || probe.eq_ignore_ascii_case(name)
        {
            return false;
        }
        if value.quoted {
            // The quote may be the end of a string, as in `"password=" + x + "…"`.
            let closes_string = b" ,);+".contains(&probe[0]) && !is_generated(probe)
                || probe[0] == b' '
                || probe.starts_with(b"\\n")
                || is_alphanumeric(byte(text, value.span.end + 1)) && !is_generated(probe);
            let is_command = before(text, value.span.start) == b'`' && !is_generated(probe);
            if closes_string
                || is_command
                || is_sentence(probe)
                || contains(probe, "${")
                || contains(probe, "$(")
                || probe.contains(&b' ') && self.kind != Kind::Password
            {
                return false;
            }
        } else if is_expression(probe)
            || probe.starts_with(b"-") && !is_generated(probe)
            || probe.starts_with(MARK.as_bytes()) && !is_generated(probe)
        {
            return false;
        }

        let generated = is_generated(probe);
        match (self.kind, self.link) {
            (Kind::Remote, Link::Query) => generated && probe.len() >= 12,
            (Kind::Remote, _) if is_one_of(name, &["signature"]) && self.link == Link::Tight => {
                generated && probe.len() >= 20
            }
            (Kind::Remote, Link::Mention) => false,
            (Kind::Remote, _) => {
                probe.len() >= 20 && is_random(probe) && !ends_with(name, "code") && !probe.starts_with(b"_")
            }
            (Kind::Doubtful, Link::Mention) => probe.len() >= 20 && is_random(probe),
            (Kind::Doubtful, _) => {
                generated
                    && (is_random(probe)
                        || is_identifier(probe) && probe.len() >= 16
                        || probe.len() >= 12 && probe.iter().copied().all(is_alphanumeric))
            }
            (Kind::Password, Link::Mention) => {
                generated
                    || is_varied(probe)
                        && probe.len() >= 6
                        && !is_technical(probe)
                        && !probe.iter().any(|byte| b"-_/= ".contains(byte))
            }
            (_, Link::Mention) => {
                generated
                    && (probe.len() >= 12 || is_random(probe))
                    && (is_random(probe) || is_identifier(probe) || !probe.iter().any(|byte| b"/=:.-".contains(byte)))
            }
            _ if generated => true,
            (Kind::Password, _) => self.is_password(value),
            _ => {
                let literal = value.quoted || self.is_setting();
                let qualified =
                    !is_one_of(name, &["token", "tokens", "auth", "authentication", "credentials", "secrets", "pass"]);
                let is_name = probe.iter().all(|&byte| byte.is_ascii_uppercase() || byte == b'_');
                let is_count =
                    probe.len() < 12 && probe.iter().all(|&byte| byte.is_ascii_digit() || b".,_".contains(&byte));
                let names_secret = ["secret", "key"].iter().any(|word| ends_with(name, word))
                    || self.link == Link::Query
                    || self.is_setting() && ends_with(name, "token");
                probe.len() >= 6
                    && !is_name
                    && !is_count
                    && !is_technical(probe)
                    && (literal && qualified && (names_secret || has_digit(probe))
                        || is_varied(probe) && probe.len() >= 8 && !probe.iter().any(|byte| b"_-.:/=".contains(byte)))
            }
        }
    }

    /// A password can be one plain word, which in code would be a variable and in a message just a word.
    fn is_password(&self, value: &Value) -> bool {
        let (text, probe) = (self.text, value.probe(self.text));
        if value.quoted || self.is_setting() {
            return true;
        }
        let is_variable = probe.iter().all(|&byte| is_alphanumeric(byte) || byte == b'_')
            && (probe.contains(&b'_') && !has_digit(probe)
                || is_technical(probe)
                || contains(probe, "password") && probe.iter().filter(|byte| byte.is_ascii_digit()).count() == 1);
        if is_variable || probe.len() < 4 {
            return false;
        }
        if is_varied(probe) || probe.iter().all(u8::is_ascii_digit) || is_random(probe) {
            return true;
        }
        let camel_case = probe[1..].iter().any(u8::is_ascii_uppercase);
        let after = byte(text, value.span.end);
        let indent = skip_back(text, self.name.start, |byte| is_word(byte) || b" \t.+>".contains(&byte));
        let own_line =
            is_line_end(before(text, indent)) && is_line_end(after) && previous_word(text, self.name.start).len() <= 1;
        match self.link {
            Link::Tight => !matches!(after, b',' | b')') && (!camel_case || before(text, self.name.start) == b';'),
            _ => {
                own_line
                    && !camel_case
                    && !text[self.name.clone()].contains(&b'.')
                    && (before(text, self.name.start) != b'.' || !contains(&text[indent..self.name.start], "self"))
            }
        }
    }

    /// Here a bare word is a value, never a variable: the environment, a flag, a query, XML.
    fn is_setting(&self) -> bool {
        let shouted = !self.text[self.name.clone()].iter().any(u8::is_ascii_lowercase);
        matches!(self.link, Link::Query | Link::Literal)
            || self.link == Link::Tight && (shouted || self.text[self.name.start] == b'-')
    }

    /// Each cookie's value, unless it is too short to be a session.
    fn cookies(mut self, at: usize, found: &mut Vec<Span>) {
        let text = self.text;
        let start = wrapped_literal(text, at).unwrap_or(at);
        let mut pair = Quote::at(text, start).map_or(start, |quote| quote.inside);
        loop {
            let window = ahead(text, pair, 96);
            let name = &window[..skip(window, 0, |byte| is_word(byte) || byte == b'.')];
            if name.is_empty()
                || byte(window, name.len()) != b'='
                || matches!(byte(window, name.len() + 1), b'=' | b'\n')
            {
                break;
            }
            let value_at = pair + name.len() + 1;
            let inside = Quote::at(text, value_at).map_or(value_at, |quote| quote.inside);
            let end = skip(text, inside, |byte| byte > b' ' && !is_quote(byte) && !b";,\\()".contains(&byte));
            let value = &text[inside..end];
            if !is_one_of(name, COOKIE_ATTRIBUTES)
                && !is_placeholder(value)
                && (value.len() >= 8 || has_digit(value) && value.len() >= 6)
            {
                found.push(inside..end);
            } else if value.len() > 96 {
                return;
            }
            let end = if inside > value_at { skip(text, end, |byte| byte == b'\\' || is_quote(byte)) } else { end };
            if byte(text, end) != b';' {
                return;
            }
            pair = skip(text, end + 1, is_blank);
        }
        if pair <= start + 2 {
            self.kind = Kind::Doubtful;
            found.extend(self.secret(at));
        }
    }
}

/// The literal in `Some("…")`, `SecretStr('…')` or `["…"]`.
fn wrapped_literal(text: &[u8], at: usize) -> Option<usize> {
    let window = ahead(text, at, 40);
    let callee = skip(window, 0, |byte| is_alphanumeric(byte) || b"_.:[]".contains(&byte));
    let inner = match byte(window, callee) {
        b'(' => at + callee + 1,
        _ if byte(window, 0) == b'[' => at + 1,
        _ => return None,
    };
    (Quote::at(text, inner).is_some() || starts_with(rest(text, inner), "Basic ")).then_some(inner)
}

/// Letters with digits or signs, as password rules demand.
fn is_varied(value: &[u8]) -> bool {
    value.iter().any(u8::is_ascii_alphabetic)
        && (has_digit(value) || value[..value.len() - 1].iter().any(|byte| b"!@#$%^&*+~".contains(byte)))
}

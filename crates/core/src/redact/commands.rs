//! Secrets that only the program's name gives away. The tool catalogue says where each program takes them.

use std::sync::OnceLock;

use super::Span;
use super::bytes::{ahead, byte, has_any, is_blank, is_line_end, is_one_of, is_quote, rest, skip};
use super::judge::{is_generated, is_location, is_placeholder};
use super::names::{self, NameKind};
use super::values::Assigned;
use super::words::Words;
use crate::tools::{Secret, SecretPlace, pattern};

include!(concat!(env!("OUT_DIR"), "/secrets.rs"));

/// So much of the command after a pipe is read.
const LONGEST_READER: usize = 200;

/// The first three bytes of each of [`STARTING_WORDS`], which numbers compare much faster than texts do.
static STARTS: [u32; STARTING_WORDS.len()] = {
    let (mut starts, mut index) = ([0; STARTING_WORDS.len()], 0);
    while index < starts.len() {
        starts[index] = start_code(*STARTING_WORDS[index].as_bytes().first_chunk().expect("build.rs pads them"));
        index += 1;
    }
    starts
};

const fn start_code([first, second, third]: [u8; 3]) -> u32 {
    u32::from_be_bytes([0, first, second, third])
}

/// Those of the command that starts with this one of [`STARTING_WORDS`].
fn secrets_of(index: usize) -> &'static [Secret] {
    static UNPACKED: [OnceLock<Vec<Secret>>; SECRETS.len()] = [const { OnceLock::new() }; SECRETS.len()];
    UNPACKED[index].get_or_init(|| serde_json::from_str(SECRETS[index]).expect("build.rs wrote it from the same type"))
}

/// How far the commands with each starting word have been read.
pub struct Finder([usize; STARTING_WORDS.len()]);

impl Finder {
    pub fn new() -> Self {
        Self([0; STARTING_WORDS.len()])
    }

    /// Reads the command that starts at `at`.
    pub fn find(&mut self, text: &[u8], at: usize, found: &mut Vec<Span>) {
        let Some(&start) = text[at..].first_chunk::<3>() else { return };
        let first = STARTS.partition_point(|known| *known < start_code(start));
        for (index, word) in STARTING_WORDS.iter().enumerate().skip(first) {
            if STARTS[index] != start_code(start) {
                break;
            } else if at >= self.0[index]
                && text[at..].starts_with(word.as_bytes())
                && let Some(call) = Call::after(text, at + word.trim_end().len())
            {
                let secrets = secrets_of(index).iter().flat_map(|secret| call.spans_of(secret));
                found.extend(secrets.filter(|secret| may_be_secret(&text[secret.clone()])));
                self.0[index] = call.end;
            }
        }
    }
}

/// One command in a text.
struct Call<'a> {
    text: &'a [u8],
    arguments: Vec<Span>,
    end: usize,
}

impl<'a> Call<'a> {
    /// `None` unless arguments follow the name that ends at `at`.
    fn after(text: &'a [u8], at: usize) -> Option<Self> {
        let at = if rest(text, at).starts_with(b".exe") { at + ".exe".len() } else { at };
        let listed = is_quote(byte(text, at)) && byte(text, at + 1) == b',';
        let mut words = Words { text, at: at + usize::from(listed), listed };
        let arguments = (listed || is_blank(byte(text, at))).then(|| words.by_ref().collect())?;
        Some(Self { text, arguments, end: words.at })
    }

    fn spelled(&self, word: &Span) -> &'a [u8] {
        &self.text[word.clone()]
    }

    fn matches(&self, wanted: &str, word: &Span) -> bool {
        str::from_utf8(self.spelled(word)).is_ok_and(|word| pattern::matches(wanted, word))
    }

    fn has_all(&self, patterns: &[String]) -> bool {
        patterns.iter().all(|wanted| self.arguments.iter().any(|word| self.matches(wanted, word)))
    }

    fn spans_of(&self, secret: &Secret) -> Vec<Span> {
        if !self.has_all(&secret.with) {
            return Vec::new();
        }
        let mut spans = self.words_at(secret);
        if let Some(sign) = secret.after {
            spans = spans.into_iter().filter_map(|pair| password(self.text, pair, sign as u8)).collect();
        }
        spans.retain(|span| !secret.opaque || is_opaque(self.spelled(span)));
        spans
    }

    fn words_at(&self, secret: &Secret) -> Vec<Span> {
        let Self { text, arguments, end } = self;
        let value = |index: usize| argument(text, &secret.flags, arguments.get(index)?, arguments.get(index + 1));
        let is_operand = |word: &&Span| {
            !self.spelled(word).starts_with(b"-") && !secret.with.iter().any(|verb| self.matches(verb, word))
        };
        match secret.at {
            SecretPlace::Value => (0..arguments.len()).filter_map(value).collect(),
            SecretPlace::Joined => {
                arguments.iter().filter_map(|word| argument(text, &secret.flags, word, None)).collect()
            }
            SecretPlace::Leading => Vec::from_iter(value(0)),
            SecretPlace::Last => Vec::from_iter(arguments.last().filter(is_operand).cloned()),
            SecretPlace::Operands => arguments.iter().filter(is_operand).skip(secret.skip).cloned().collect(),
            SecretPlace::Setting => {
                let sets_one =
                    |words: &&[Span]| self.spelled(&words[0]) == b"set" && names_one(self.spelled(&words[1]));
                arguments.windows(3).filter(sets_one).map(|words| words[2].clone()).collect()
            }
            SecretPlace::Connection => Vec::from_iter(arguments.iter().find(is_operand).and_then(|word| {
                let login = &self.spelled(word)[..memchr::memrchr(b'@', self.spelled(word)).unwrap_or(word.len())];
                Some(word.start + memchr::memchr(b'/', login)? + 1..word.start + login.len())
            })),
            SecretPlace::Input => Vec::from_iter(here_string(text, *end)),
            SecretPlace::Printed => {
                let line =
                    |word: &Span| word.start..word.end - if self.spelled(word).ends_with(b"\\n") { 2 } else { 0 };
                Vec::from_iter(arguments.last().filter(|_| feeds_reader(text, *end)).map(line))
            }
        }
    }
}

fn may_be_secret(value: &[u8]) -> bool {
    !is_placeholder(value) && !value.starts_with(b"-") && !is_location(value) && !is_port(value)
}

fn is_opaque(word: &[u8]) -> bool {
    is_generated(word) && !has_any(word, b"/:@") && !is_host(word)
}

fn names_one(name: &[u8]) -> bool {
    !name.contains(&b'=') && matches!(names::kind(name, b""), Some(NameKind::Password | NameKind::Token))
}

/// The argument of `word`, if that is one of `flags`: the rest of it, or else the `next` word.
fn argument(text: &[u8], flags: &[String], word: &Span, next: Option<&Span>) -> Option<Span> {
    flags.iter().find_map(|flag| {
        let start = match text[word.clone()].strip_prefix(flag.as_bytes())? {
            [] => return next.cloned(),
            [b'=', ..] => word.start + flag.len() + 1,
            _ if flag.len() == 2 => word.start + 2,
            _ => return None,
        };
        Some(unquoted(text, start..word.end))
    })
}

fn password(text: &[u8], pair: Span, sign: u8) -> Option<Span> {
    let split = pair.start + memchr::memchr(sign, &text[pair.clone()])?;
    let (user, password) = (pair.start..split, split + 1..pair.end);
    if password.len() <= 1 {
        return is_generated(&text[user.clone()]).then_some(user);
    }
    (!is_one_of(&text[user], "env file fd http https")).then(|| unquoted(text, password))
}

fn unquoted(text: &[u8], word: Span) -> Span {
    if !word.is_empty() && is_quote(text[word.start]) { Assigned::at(text, word.start).span } else { word }
}

fn here_string(text: &[u8], at: usize) -> Option<Span> {
    rest(text, at).starts_with(b"<<<").then(|| Assigned::at(text, skip(text, at + 3, is_blank)).whole(text))
}

/// Unlike a Vault token, `s.…`, a host has more than one letter before its dot.
fn is_host(word: &[u8]) -> bool {
    memchr::memchr(b'.', word).is_some_and(|dot| dot > 1)
}

/// As in `docker run --name mongo -p 27017:27017`.
fn is_port(value: &[u8]) -> bool {
    value.contains(&b':') && value.iter().all(|byte| byte.is_ascii_digit() || b":.".contains(byte))
}

/// Whether a pipe at `at` leads to a command whose input is a secret.
fn feeds_reader(text: &[u8], at: usize) -> bool {
    let Some(command) = ahead(text, at, LONGEST_READER).strip_prefix(b"|") else { return false };
    let command = [b" ", &command[..skip(command, 0, |byte| !is_line_end(byte) && !b"|;&".contains(&byte))]].concat();
    let Some(reader) = Call::after(&command, 0) else { return false };
    let is_in_it =
        |start: &str| reader.arguments.iter().any(|word| reader.spelled(word) == start.trim_end().as_bytes());
    let starts = STARTING_WORDS.iter().enumerate().filter(|(_, start)| is_in_it(start));
    let mut secrets = starts.flat_map(|(index, _)| secrets_of(index));
    secrets.any(|secret| secret.at == SecretPlace::Input && reader.has_all(&secret.with))
}

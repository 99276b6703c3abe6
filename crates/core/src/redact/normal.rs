//! The text as the finders read it, and the way back to the original bytes.
//!
//! Invariant: whatever a later stage takes out or levels is taken out or levelled here first. So no later stage can put
//! a secret together.

use super::bytes::{byte, skip, starts_with};
use super::{MARK, Span};
use crate::base::text::is_invisible;

/// How programs, JSON and `cat -v` write the escape character.
const ESCAPES: &[&str] = &["\x1b", "\\u001b", "\\x1b", "\\033", "\\e", "\\u{1b}", "^["];

pub struct Normalised<'a> {
    bytes: &'a [u8],
    cuts: Vec<Cut>,
}

/// A place where bytes were taken out.
struct Cut {
    at: usize,
    /// Bytes taken out here and before.
    removed: usize,
}

impl<'a> Normalised<'a> {
    /// `bytes` is room to work in. Used again, it spares a large text as many fresh pages.
    pub fn new(text: &'a str, bytes: &'a mut Vec<u8>) -> Self {
        let (whole, text) = (text, text.as_bytes());
        let (mut cuts, mut copied) = (Vec::<Cut>::new(), 0);
        bytes.clear();
        at_odd_places(text, |start| {
            let code = || Some((code_length(&text[start..])?, ""));
            let found = (start >= copied).then(|| code().or_else(|| levelled(&whole[start..])));
            let Some((length, stand_in)) = found.flatten() else { return };
            bytes.extend_from_slice(&text[copied..start]);
            bytes.extend_from_slice(stand_in.as_bytes());
            copied = start + length;
            cuts.pop_if(|cut| cut.at == bytes.len());
            cuts.push(Cut { at: bytes.len(), removed: copied - bytes.len() });
        });
        if cuts.is_empty() {
            return Self { bytes: text, cuts };
        }
        bytes.extend_from_slice(&text[copied..]);
        Self { bytes, cuts }
    }

    pub fn bytes(&self) -> &[u8] {
        self.bytes
    }

    /// Where a code was all that parted two words.
    pub fn seams(&self) -> impl Iterator<Item = usize> {
        self.cuts.iter().map(|cut| cut.at).filter(|&at| !super::bytes::starts_word(self.bytes, at))
    }

    /// The ranges of the original text that `span` covers, leaving out the codes inside it.
    pub fn pieces(&self, span: Span) -> impl Iterator<Item = Span> {
        let mut passed = self.cuts.partition_point(|cut| cut.at <= span.start);
        let mut start = span.start;
        std::iter::from_fn(move || {
            let removed = passed.checked_sub(1).and_then(|last| self.cuts.get(last)).map_or(0, |cut| cut.removed);
            let end = self.cuts.get(passed).map_or(span.end, |cut| cut.at.min(span.end));
            let piece = (start < end).then_some(start + removed..end + removed);
            (start, passed) = (end, passed + 1);
            piece
        })
    }
}

/// Whether a code or a character to level may start with it. With no branch, the compiler tests many bytes at once.
fn is_odd(byte: u8) -> bool {
    let is_control = (byte < b' ') & (byte != b'\n') & (byte != b'\r') & (byte != b'\t') | (byte == 0x7f);
    is_control | (byte >= 0xc2) | (byte == b'\\') | (byte == b'^')
}

/// Visits each place where a code or a character to level may start.
fn at_odd_places(text: &[u8], mut visit: impl FnMut(usize)) {
    const BLOCK: usize = 1024;
    let mut flags = [0; BLOCK];
    for (number, block) in text.chunks(BLOCK).enumerate() {
        for (flag, &byte) in flags.iter_mut().zip(block) {
            *flag = u8::from(is_odd(byte));
        }
        memchr::memchr_iter(1, &flags[..block.len()]).for_each(|at| visit(number * BLOCK + at));
    }
}

/// The length of the first character, and the shorter text that stands in for it.
fn levelled(text: &str) -> Option<(usize, &'static str)> {
    let character = text.chars().next()?;
    let stand_in = match character {
        '：' => ": ",
        '，' | '、' => ", ",
        '。' => ". ",
        '＝' => "=",
        // It parts the variables of an environment, and an escape that is no colour code still parts words.
        '\0' | '\x1b' => return None,
        // They choose a glyph, join marks or fill a syllable, and show nothing themselves.
        '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}' | '\u{180b}'..='\u{180f}' | '\u{206a}'..='\u{206f}' => "",
        '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{3164}' | '\u{ffa0}' => "",
        _ if character.is_whitespace() => (!character.is_ascii()).then_some(" ")?,
        _ => is_invisible(character).then_some("")?,
    };
    Some((character.len_utf8(), stand_in))
}

fn code_length(text: &[u8]) -> Option<usize> {
    let escape = ESCAPES.iter().find(|escape| starts_with(text, escape))?.len();
    let last = skip(text, escape + 1, |byte| byte.is_ascii_digit() || b";:?".contains(&byte));
    match (byte(text, escape), byte(text, last)) {
        (b'[', b'm' | b'K') | (b'(', b'B') => Some(last + 1),
        // A secret stood right after an escape.
        _ if starts_with(&text[escape..], MARK) => None,
        (b'[', letter) if escape == 1 && letter.is_ascii_alphabetic() => Some(last + 1),
        _ => None,
    }
}

//! The text without its colour codes, and the way back to the original bytes.

use super::Span;
use super::bytes::{byte, skip, starts_with};

/// How programs, JSON and `cat -v` write the escape character.
const ESCAPES: &[&str] = &["\x1b", "\\u001b", "\\x1b", "\\033", "\\e", "\\u{1b}", "^["];

pub struct Uncoloured<'a> {
    bytes: &'a [u8],
    cuts: Vec<Cut>,
}

/// A place where codes were taken out.
struct Cut {
    at: usize,
    /// Bytes taken out here and before.
    removed: usize,
}

impl<'a> Uncoloured<'a> {
    /// `bytes` is room to work in. Used again, it spares a large text as many fresh pages.
    pub fn new(text: &'a str, bytes: &'a mut Vec<u8>) -> Self {
        let text = text.as_bytes();
        let (mut cuts, mut copied) = (Vec::<Cut>::new(), 0);
        bytes.clear();
        for start in memchr::memchr3_iter(0x1b, b'\\', b'^', text) {
            let Some(length) = code_length(&text[start..]).filter(|_| start >= copied) else { continue };
            bytes.extend_from_slice(&text[copied..start]);
            copied = start + length;
            cuts.pop_if(|cut| cut.at == bytes.len());
            cuts.push(Cut { at: bytes.len(), removed: copied - bytes.len() });
        }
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

fn code_length(text: &[u8]) -> Option<usize> {
    let escape = ESCAPES.iter().find(|escape| starts_with(text, escape))?.len();
    let last = skip(text, escape + 1, |byte| byte.is_ascii_digit() || b";:?".contains(&byte));
    match (byte(text, escape), byte(text, last)) {
        (b'[', b'm' | b'K') | (b'(', b'B') => Some(last + 1),
        (b'[', letter) if escape == 1 && letter.is_ascii_alphabetic() => Some(last + 1),
        _ => None,
    }
}

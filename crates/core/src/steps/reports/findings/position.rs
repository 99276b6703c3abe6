//! The file and position that a finding starts with.
//!
//! Stricter than [`crate::base::scan::located`]: a search hit, a line of a diff and a quoted string have no place.

use crate::base::lines::{Line, Tag};
use crate::base::paths;
use crate::base::scan::Scan;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Position<'a> {
    pub file: &'a str,
    /// `12`, `12:5` or `12,5`. Empty for a whole file.
    pub position: &'a str,
}

impl<'a> Position<'a> {
    pub fn whole(file: &'a str) -> Option<Self> {
        is_file(file).then_some(Self { file, position: "" })
    }

    /// Splits `a.c:12:5`, `a.ts(12,5)` or `A.java:[12,5]` from what follows it.
    pub fn leading(text: &'a str) -> Option<(Self, &'a str)> {
        let bytes = text.as_bytes();
        let (end, start, closer) =
            memchr::memchr2_iter(b':', b'(', bytes).take(6).find_map(|at| match bytes[at..] {
                [b':', b'0'..=b'9', ..] => Some((at, at + 1, "")),
                [b':', b'[', b'0'..=b'9', ..] => Some((at, at + 2, "]")),
                [b'(', b'0'..=b'9', ..] => Some((at, at + 1, ")")),
                _ => None,
            })?;
        let mut rest = text[start..].after_number()?;
        while let Some(shorter) = rest.strip_prefix([':', ',']).and_then(Scan::after_number) {
            rest = shorter;
        }
        let place = Self { position: &text[start..text.len() - rest.len()], ..Self::whole(&text[..end])? };
        Some((place, rest.strip_prefix(closer)?))
    }

    /// A text that is a place and no more.
    pub fn alone(text: &'a str) -> Option<Self> {
        match Self::leading(text) {
            Some((place, rest)) => rest.is_empty().then_some(place),
            None => Self::whole(text),
        }
    }

    /// The place and the message of `a.c:12:5: message`, at the margin, in a file with one of these extensions.
    pub fn and_message(line: &Line<'a>, extensions: &[&str]) -> Option<(Self, &'a str)> {
        let (place, rest) = Self::leading(at_margin(line)?)?;
        let message = rest.strip_prefix(": ").filter(|message| !message.starts_with([' ', '\t']))?;
        place.is_in(extensions).then_some((place, message))
    }

    pub fn has_column(&self) -> bool {
        self.position.contains([':', ','])
    }

    pub fn is_in(&self, extensions: &[&str]) -> bool {
        self.file.extension().is_some_and(|extension| extensions.contains(&extension))
    }
}

/// The text of a line that is not indented, as it would be in a diff, in source or in a test's log.
pub fn at_margin<'a>(line: &Line<'a>) -> Option<&'a str> {
    (line.indent == 0 && line.tag == Tag::None).then_some(line.text)
}

fn is_file(text: &str) -> bool {
    let after_drive = if paths::drive(text).is_some() { &text[2..] } else { text };
    let may_have_spaces = paths::is_printed_in_full(text) && !text.starts_with_any(&["// ", "/* ", "/// "]);
    !text.is_empty()
        && !is_search_context(text)
        && !text.starts_with(['+', '-', '#', '*'])
        && !after_drive.contains([':', '"', '\'', '`', '\t', '=', '|', '<', '>'])
        && (may_have_spaces || !text.contains(' '))
}

/// `notes.txt-12-a.c`, which is how a search shows the lines around a hit.
fn is_search_context(text: &str) -> bool {
    let follows_a_file =
        |at: usize| text[..at].rsplit_once('.').is_some_and(|(_, end)| end.chars().all(char::is_alphabetic));
    let starts_line_number = |at: usize| text[at + 1..].after_number().is_some_and(|rest| rest.starts_with('-'));
    text.match_indices('-').take(12).any(|(at, _)| starts_line_number(at) && follows_a_file(at))
}

//! Replaces secrets in text, once, at the entrance.
//!
//! `scan` walks the text once and wakes a finder where one of its literals occurs. Finders report byte ranges,
//! and only this file changes text. Every table is built by the compiler, so a process pays nothing to start.

mod assignments;
mod bytes;
mod commands;
mod headers;
mod judge;
mod links;
mod names;
mod normal;
pub mod personal;
mod private_keys;
mod scan;
mod shapes;
mod urls;
mod values;
mod vendors;
mod verdict;
mod words;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::base::text;
use normal::Normalised;
use scan::Reading;

/// What every replacement starts with.
pub const MARK: &str = "[REDACTED";

/// A replacement can bring a second secret into view, so changed text is read again, a bounded number of times.
const ROUNDS: usize = 4;

/// The bytes of one secret.
type Span = Range<usize>;

/// Text that has been through [`redact`], which alone makes it. The store and the replies take nothing else.
///
/// It deserialises as it is, so only Moth's own database may be read into it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Redacted(String);

impl Redacted {
    /// One line of at most `limit` characters. Taking out what is invisible can join the halves of a secret, so the
    /// line is redacted again.
    pub fn one_line(&self, limit: usize) -> Self {
        let line = text::one_line(self, limit);
        if line == self.0 { Self(line) } else { redact(&line) }
    }

    /// At most `limit` characters; a cut is marked with an ellipsis.
    pub fn clipped(&self, limit: usize) -> Self {
        Self(text::clip(self, limit).into_owned())
    }

    /// The pieces in a row, with Moth's own punctuation between them. They are not read again, where the end of one
    /// could pass for the name of a secret in the next.
    pub fn joined<'a>(pieces: impl IntoIterator<Item = &'a Self>, separator: &'static str) -> Self {
        Self(pieces.into_iter().map(Self::as_str).collect::<Vec<_>>().join(separator))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl std::ops::Deref for Redacted {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl std::fmt::Display for Redacted {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

/// The same text with its secrets replaced; nothing else changes.
pub fn redact(text: &str) -> Redacted {
    let (mut clean, mut room): (Option<String>, _) = (None, Vec::new());
    for _ in 0..ROUNDS {
        let (text, reading) = clean.as_deref().map_or((text, Reading::Whole), |clean| (clean, Reading::NearMarks));
        let Some(cleaner) = replace_secrets(text, reading, &mut room) else { break };
        clean = Some(cleaner);
    }
    Redacted(clean.unwrap_or_else(|| text.to_owned()))
}

/// `None` if the text holds no secret.
fn replace_secrets(text: &str, reading: Reading, room: &mut Vec<u8>) -> Option<String> {
    let shown = Normalised::new(text, room);
    let mut secrets = scan::secrets(shown.bytes(), reading);
    secrets.extend(shown.seams().filter_map(|seam| shapes::after_seam(shown.bytes(), seam)));
    secrets.retain(|secret| !secret.is_empty());
    if secrets.is_empty() {
        return None;
    }
    secrets.sort_by_key(|secret| secret.start);
    secrets.dedup_by(|next, kept| {
        let overlaps = next.start <= kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });

    let mut clean = String::with_capacity(text.len());
    let mut copied = 0;
    for secret in secrets {
        for (number, piece) in shown.pieces(secret).enumerate() {
            clean.push_str(&text[copied..text.floor_char_boundary(piece.start).max(copied)]);
            if number == 0 {
                clean.push_str(MARK);
                clean.push(']');
            }
            copied = text.ceil_char_boundary(piece.end);
        }
    }
    clean.push_str(&text[copied..]);
    Some(clean)
}

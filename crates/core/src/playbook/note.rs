//! A person's own sentence for the brief.

use serde::{Deserialize, Serialize};

use super::{Entry, Shelf};
use crate::base::digest;
use crate::manage::Refusal;
use crate::redact::{Redacted, redact};

/// In characters.
pub const MAX_NOTE: usize = 400;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub id: String,
    pub text: Redacted,
    pub time: f64,
}

impl Note {
    /// `others` are the notes that there are already.
    pub fn admit(given: &str, others: &[Self], time: f64) -> Result<Self, Refusal> {
        let text = redact(given).one_line(MAX_NOTE + 1);
        let id = digest::of(&["note", &text]);
        let is_new = others.iter().all(|other| other.id != id);
        if text.is_empty() {
            Err(Refusal::EmptyNote)
        } else if text.chars().count() > MAX_NOTE {
            Err(Refusal::NoteTooLong)
        } else if is_new && others.len() >= Shelf::Notes.most_entries() {
            Err(Refusal::TooManyNotes)
        } else {
            Ok(Self { id, text, time })
        }
    }
}

impl Entry for Note {
    fn shelf(&self) -> Shelf {
        Shelf::Notes
    }

    fn id(&self) -> &str {
        &self.id
    }

    fn time(&self) -> f64 {
        self.time
    }

    fn weight(&self) -> u32 {
        1
    }
}

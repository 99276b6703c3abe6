//! `moth brief` and `moth note`.

use std::path::Path;

use moth_core::memory::Memory;
use moth_core::playbook::{Among, Entry, Note, Shelf};
use moth_core::redact::Redacted;
use moth_store::{Access, Store};
use serde::Serialize;

use super::scene::{When, with_scene};
use super::views::{NoteView, note_view};
use super::{Result, with_team};

#[derive(Debug, Serialize)]
pub struct Noted {
    #[serde(flatten)]
    pub note: NoteView,
    /// The brief is switched on, and has room for it.
    pub in_brief: bool,
}

/// What a new session in `folder` would be told. It is not logged.
pub fn brief(store: &mut Store, folder: &Path) -> Result<Option<Redacted>> {
    let (settings, folder) = (store.settings(), moth_store::resolve(folder));
    with_team(store, Access::MostlyRead, |ledger| {
        Ok(with_scene(ledger, &settings, When::Now, |scene| scene.brief(ledger, &folder.to_string_lossy(), ""))?)
    })
}

pub fn note(store: &mut Store, folder: &Path, text: &str) -> Result<Noted> {
    let note = store.transact(Access::Write, moth_store::now(), |ledger| -> Result<Note> {
        let note = Note::admit(text, &ledger.entries(Shelf::Notes, Among::All)?, ledger.now)?;
        // Whoever forgot a note may write it again.
        ledger.remove_forgotten(&note.id, note.substance())?;
        ledger.save_entry(&note)?;
        Ok(note)
    })?;
    let in_brief = brief(store, folder)?.is_some_and(|brief| brief.contains(note.text.as_str()));
    Ok(Noted { note: note_view(note), in_brief })
}

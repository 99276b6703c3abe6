//! Finds what an id that Moth has printed stands for.

use moth_core::manage::lessons::{choose, tidy_id};
use moth_core::memory::Memory;
use moth_core::memory::lesson::Lesson;
use moth_core::playbook::Item;
use moth_store::Ledger;
use moth_store::team::PlaybookFile;

use super::{Result, TypedId, resolve_id};

pub(super) enum Subject {
    /// By its fingerprint.
    Lesson(String),
    /// One fix may cure several errors.
    Fix { id: String, fingerprints: Vec<String> },
    /// Of the playbook, on this machine or in the team's file. One finding may stand for several jobs.
    Entry { id: String, own: Vec<Item>, teams: Option<Box<Item>> },
}

impl Subject {
    /// With `only_fix`, `id` names a lesson, and the subject is that fix of it.
    pub fn named(ledger: &Ledger<'_>, id: &str, only_fix: Option<&str>) -> Result<Self> {
        if let Some(fix) = only_fix {
            let fingerprints = vec![resolve_id(ledger, id)?];
            return Ok(Self::Fix { id: TypedId::new(fix).as_str().to_owned(), fingerprints });
        }
        let typed = TypedId::new(id);
        let is_meant = |item: &Item| typed.names(item.id());
        let mut own = Item::all(ledger)?;
        own.retain(is_meant);
        let teams: Vec<Item> = PlaybookFile::read(&ledger.site.project).items().filter(is_meant).collect();
        // A fingerprint from the team file may have capitals.
        let as_written = tidy_id(id);
        let mut ids = ledger.fingerprints_starting(&as_written)?;
        let names_no_lesson_or_entry = ids.is_empty() && own.is_empty() && teams.is_empty();
        if names_no_lesson_or_entry && typed.is_long_enough() {
            return Self::fix(ledger, typed.as_str());
        }
        ids.extend(own.iter().chain(&teams).map(|item| item.id().to_owned()));
        ids.dedup();
        let id = choose(as_written, ids)?;
        let teams = teams.into_iter().find(|item| item.id() == id).map(Box::new);
        let is_an_entry = teams.is_some() || own.iter().any(|item| item.id() == id);
        Ok(if is_an_entry { Self::Entry { id, own, teams } } else { Self::Lesson(id) })
    }

    fn fix(ledger: &Ledger<'_>, start: &str) -> Result<Self> {
        let (mut ids, fingerprints): (Vec<_>, Vec<_>) = ledger.fixes_starting(start)?.into_iter().unzip();
        ids.dedup();
        Ok(Self::Fix { id: choose(start.to_owned(), ids)?, fingerprints })
    }
}

/// This machine's lesson, or else the error as the team file describes it.
pub(super) fn lesson_or_description(ledger: &Ledger<'_>, fingerprint: &str) -> Result<Option<Lesson>> {
    Ok(ledger.lesson(fingerprint)?.or(ledger.described_by_team(fingerprint)?))
}

//! `moth forget` and `moth clear`.

use moth_core::manage::forget::{Known, removal};
use moth_core::manage::lessons::{choose, kindred_fixes, tidy_id};
use moth_core::memory::Memory;
use moth_core::playbook::{Entry, Recipe, Shelf};
use moth_store::{Access, Ledger, Store, team};
use serde::Serialize;

use super::{Result, resolve_id, with_team};

#[derive(Debug, Default, Serialize)]
pub struct Forgotten {
    pub lessons: usize,
    pub fixes: usize,
    /// Of the playbook.
    pub entries: usize,
    /// How many records were withdrawn from the team file.
    pub withdrawn: usize,
    /// How many records stay in the team file.
    pub still_shared: usize,
}

/// Drops a lesson, only one of its fixes, or an entry of the playbook. Those are never learnt or told here again.
pub fn forget(store: &mut Store, id: &str, only_fix: Option<&str>, shared: bool) -> Result<Forgotten> {
    with_team(store, Access::Write, |ledger| {
        let entries = if only_fix.is_none() { ledger.entries_starting(&tidy_id(id))? } else { Vec::new() };
        if !entries.is_empty() {
            return forget_entry(ledger, id, &entries);
        }
        let fingerprint = resolve_id(ledger, id)?;
        let lesson = ledger.lesson(&fingerprint)?;
        let error = lesson.clone().or(ledger.described_by_team(&fingerprint)?);
        let (kin, excerpt) = error.map(|error| (error.kin, error.excerpt)).unwrap_or_default();
        let known = Known {
            lesson,
            records: ledger.filed_records(&fingerprint)?,
            kindred_fixes: kindred_fixes(ledger, &fingerprint, kin.as_deref(), ledger.now)?,
        };
        let removal = removal(id, only_fix, known)?;
        for fix in &removal.fix_ids {
            ledger.add_forgotten(&fingerprint, fix, &excerpt)?;
        }
        match &removal.remainder {
            Some(lesson) => ledger.save_lesson(lesson)?,
            None => ledger.delete_lesson(&fingerprint)?,
        }
        // A streak holds the advice that its block would give.
        ledger.end_streaks_of(&fingerprint)?;
        let locally = Forgotten { lessons: only_fix.is_none().into(), fixes: removal.fixes, ..Forgotten::default() };
        withdraw(ledger, &removal.records, shared, locally)
    })
}

/// `entries` are those whose ids start with `id`.
fn forget_entry(ledger: &Ledger<'_>, id: &str, entries: &[(Shelf, String)]) -> Result<Forgotten> {
    let mut ids = ledger.fingerprints_starting(&tidy_id(id))?;
    ids.extend(entries.iter().map(|(_, id)| id.clone()));
    // One finding may stand for several jobs.
    ids.dedup();
    let id = choose(tidy_id(id), ids)?;
    for (shelf, _) in entries {
        let recipe = ledger.entry::<Recipe>(*shelf, &id)?;
        ledger.add_forgotten(&id, recipe.as_ref().map_or("", Entry::substance), "")?;
        ledger.drop_entry(*shelf, &id)?;
    }
    Ok(Forgotten { entries: 1, ..Forgotten::default() })
}

/// Drops every local lesson, with the playbook, the log and the counts. Bans and notes stay, and so does what was forgotten for good.
pub fn clear(store: &mut Store, shared: bool) -> Result<Forgotten> {
    with_team(store, Access::Write, |ledger| {
        let locally = Forgotten {
            lessons: ledger.delete_lessons()?,
            entries: ledger.delete_learnt_entries()?,
            ..Forgotten::default()
        };
        ledger.delete_history()?;
        withdraw(ledger, &ledger.filed_record_ids()?, shared, locally)
    })
}

fn withdraw(ledger: &Ledger<'_>, records: &[String], shared: bool, locally: Forgotten) -> Result<Forgotten> {
    if !shared || records.is_empty() {
        return Ok(Forgotten { still_shared: records.len(), ..locally });
    }
    team::add_withdrawals(ledger.site, records, ledger.now)?.sync()?;
    Ok(Forgotten { withdrawn: records.len(), ..locally })
}

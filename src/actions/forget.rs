//! `moth forget` and `moth clear`.

use moth_core::manage::forget::{Known, removal};
use moth_core::manage::lessons::kindred_fixes;
use moth_core::memory::Memory;
use moth_store::{Access, Ledger, Store, team};
use serde::Serialize;

use super::{Result, resolve_id, with_team};

#[derive(Debug, Default, Serialize)]
pub struct Forgotten {
    pub lessons: usize,
    pub fixes: usize,
    /// How many records were withdrawn from the team file.
    pub withdrawn: usize,
    /// How many records stay in the team file.
    pub still_shared: usize,
}

/// Drops a lesson, or only one of its fixes. Those fixes are never learnt or told here again.
pub fn forget(store: &mut Store, id: &str, only_fix: Option<&str>, shared: bool) -> Result<Forgotten> {
    with_team(store, Access::Write, |ledger| {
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

/// Drops every local lesson, with the log and the counts. Bans stay, and so does what was forgotten for good.
pub fn clear(store: &mut Store, shared: bool) -> Result<Forgotten> {
    with_team(store, Access::Write, |ledger| {
        let locally = Forgotten { lessons: ledger.delete_lessons()?, ..Forgotten::default() };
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

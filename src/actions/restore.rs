//! `moth restore`.

use moth_core::manage::Refusal;
use moth_core::manage::bin::{Discarded, Remains, restored};
use moth_core::manage::lessons::{choose, short_id, tidy_id};
use moth_core::memory::Memory;
use moth_core::playbook::{Among, Entry, Shelf};
use moth_core::redact::Redacted;
use moth_store::{Access, Ledger, Store};

use super::{Result, Steered, Steering, TypedId, with_team};

/// Undoes a forget. A lesson's id brings back its fixes too, if they were forgotten one by one.
pub fn restore(store: &mut Store, id: &str, only_fix: Option<&str>) -> Result<Steered> {
    with_team(store, Access::Write, |ledger| {
        let typed = TypedId::new(id);
        let mut last_restored = None;
        for discarded in in_bin(ledger, &typed, only_fix)? {
            last_restored = Some(put_back(ledger, discarded)?);
        }
        // What has left the bin is gone, but it may be learnt or told from the team file again.
        let was_barred = only_fix.is_none() && ledger.unbar(typed.as_str())?;
        match last_restored {
            Some(restored) => Ok(restored),
            None if was_barred => Ok(Steered {
                done: Steering::Restored,
                id: short_id(typed.as_str()),
                kind: "entry",
                text: Redacted::default(),
                shared: false,
            }),
            None => Err(Refusal::NothingToRestore { id: tidy_id(id) }.into()),
        }
    })
}

/// What the id names in the bin, a whole lesson last.
pub(super) fn in_bin(ledger: &Ledger<'_>, typed: &TypedId, only_fix: Option<&str>) -> Result<Vec<Discarded>> {
    let only_fix = only_fix.map(TypedId::new);
    let meant_id = |discarded: &Discarded| {
        let id = [&discarded.subject].into_iter().chain(&discarded.fix).find(|id| typed.names(id))?;
        let is_the_fix = only_fix.as_ref().is_none_or(|fix| discarded.fix.as_deref() == Some(fix.as_str()));
        is_the_fix.then(|| id.clone())
    };
    let mut found: Vec<Discarded> = ledger.entries(Shelf::Bin, Among::All)?;
    found.retain(|discarded| meant_id(discarded).is_some());
    let mut ids: Vec<String> = found.iter().filter_map(meant_id).collect();
    ids.sort_unstable();
    ids.dedup();
    if ids.len() > 1 {
        // This refuses a start that several ids have.
        choose(typed.as_str().to_owned(), ids)?;
    }
    found.sort_by_key(|discarded| discarded.fix.is_none());
    Ok(found)
}

fn put_back(ledger: &Ledger<'_>, discarded: Discarded) -> Result<Steered> {
    ledger.drop_entry(Shelf::Bin, discarded.id())?;
    let kind = discarded.kind();
    let Discarded { subject, fix, text, barred, remains, .. } = discarded;
    barred.iter().try_for_each(|id| ledger.remove_forgotten(&subject, id))?;
    match remains {
        Remains::Entries(items) => items.iter().try_for_each(|item| item.save(ledger))?,
        Remains::Lesson(Some(old)) => {
            let present = ledger.lesson(&old.fingerprint)?;
            ledger.save_lesson(&restored(*old, present, &ledger.withdrawn_record_ids()?))?;
        }
        Remains::Lesson(None) => {}
    }
    Ok(Steered { done: Steering::Restored, id: fix.unwrap_or_else(|| short_id(&subject)), kind, text, shared: false })
}

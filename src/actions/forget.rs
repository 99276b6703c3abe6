//! `moth forget` and `moth clear`.

use std::collections::HashSet;

use moth_core::manage::bin::{Discarded, Remains};
use moth_core::manage::forget::{Known, removal};
use moth_core::manage::lessons::{kindred_fixes, own_fixes, short_id};
use moth_core::memory::{Memory, Query};
use moth_core::playbook::{Entry, Item, Shelf};
use moth_store::team::{self, PlaybookFile};
use moth_store::{Access, Ledger, Store};
use serde::Serialize;

use super::restore::in_bin;
use super::subject::{Subject, lesson_or_description};
use super::{Result, TypedId, with_team};

#[derive(Debug, Default, Serialize)]
pub struct Forgotten {
    pub lessons: usize,
    pub fixes: usize,
    /// Of the playbook.
    pub entries: usize,
    /// How many records were withdrawn from the team's files.
    pub withdrawn: usize,
    /// How many records stay in them.
    pub still_shared: usize,
    /// The ids that `moth restore` takes.
    pub restorable: Vec<String>,
}

/// What has gone so far, and what the team's files may hold of it.
#[derive(Default)]
struct Losses {
    counts: Forgotten,
    records: Vec<String>,
    entries: Vec<String>,
}

/// Drops lessons, fixes or entries of the playbook. None is learnt or told here again until it is restored.
/// If one id is wrong, nothing goes.
pub fn forget(store: &mut Store, ids: &[String], only_fix: Option<&str>, shared: bool) -> Result<Forgotten> {
    with_team(store, Access::Write, |ledger| {
        let mut losses = Losses::default();
        for id in ids {
            let earlier = in_bin(ledger, &TypedId::new(id), only_fix)?;
            let outcome = Subject::named(ledger, id, only_fix).and_then(|subject| losses.take(ledger, subject));
            // What was forgotten before may still have to be withdrawn.
            match outcome {
                Err(super::Error::Refused(_)) if !earlier.is_empty() => {}
                outcome => outcome?,
            }
            losses.records.extend(earlier.into_iter().flat_map(|discarded| discarded.records));
        }
        losses.settle(ledger, shared)
    })
}

/// Drops every local lesson, with the playbook, the log and the counts. Bans and notes stay, and what was forgotten stays out.
pub fn clear(store: &mut Store, shared: bool) -> Result<Forgotten> {
    with_team(store, Access::Write, |ledger| {
        let (lessons, entries) = (ledger.delete_lessons()?, ledger.delete_learnt_entries()?);
        ledger.delete_history()?;
        let losses = Losses {
            counts: Forgotten { lessons, entries, ..Forgotten::default() },
            records: ledger.filed_record_ids()?,
            entries: PlaybookFile::read(&ledger.site.project).items().map(|item| item.id().to_owned()).collect(),
        };
        losses.settle(ledger, shared)
    })
}

impl Losses {
    fn take(&mut self, ledger: &Ledger<'_>, subject: Subject) -> Result<()> {
        let id = match subject {
            Subject::Lesson(fingerprint) => {
                self.take_from_lesson(ledger, &fingerprint, None)?;
                self.counts.lessons += 1;
                short_id(&fingerprint)
            }
            Subject::Fix { id, fingerprints } => {
                fingerprints
                    .iter()
                    .try_for_each(|fingerprint| self.take_from_lesson(ledger, fingerprint, Some(&id)))?;
                id
            }
            Subject::Entry { id, own, teams } => {
                self.take_entry(ledger, &id, own, teams.as_deref())?;
                short_id(&id)
            }
        };
        self.counts.restorable.push(id);
        Ok(())
    }

    fn take_from_lesson(&mut self, ledger: &Ledger<'_>, fingerprint: &str, only_fix: Option<&str>) -> Result<()> {
        let error = lesson_or_description(ledger, fingerprint)?;
        let records = ledger.team_records(Query::About { fingerprint, kin: None })?;
        let own = error.clone().map(|error| own_fixes(error, records)).unwrap_or_default();
        let (kin, excerpt, message) = error.map(|error| (error.kin, error.excerpt, error.message)).unwrap_or_default();
        let known = Known {
            lesson: ledger.lesson(fingerprint)?,
            records: ledger.filed_records(fingerprint)?,
            kindred_fixes: kindred_fixes(ledger, fingerprint, kin.as_deref(), ledger.now)?,
        };
        let fix = own.iter().chain(&known.kindred_fixes).find(|known| Some(known.fix.id.as_str()) == only_fix);
        let text = fix.map_or(message, |known| known.fix.cure.text());
        let removal = removal(&short_id(fingerprint), only_fix, known)?;
        for fix in &removal.fix_ids {
            ledger.add_forgotten(fingerprint, fix, &excerpt)?;
        }
        match &removal.remainder {
            Some(lesson) => ledger.save_lesson(lesson)?,
            None => ledger.delete_lesson(fingerprint)?,
        }
        // A streak holds the advice that its block would give.
        ledger.end_streaks_of(fingerprint)?;
        self.counts.fixes += removal.fixes;
        self.records.extend(removal.records.iter().cloned());
        let remains = Remains::Lesson(removal.taken.map(Box::new));
        let mut discarded = Discarded::new(fingerprint, only_fix, text, remains, ledger.now);
        (discarded.barred, discarded.records) = (removal.fix_ids, removal.records);
        put_in_bin(ledger, discarded)
    }

    fn take_entry(&mut self, ledger: &Ledger<'_>, id: &str, own: Vec<Item>, teams: Option<&Item>) -> Result<()> {
        let versions = || own.iter().chain(teams);
        let barred: Vec<String> = versions().map(|item| item.substance().to_owned()).collect();
        let text = versions().next().map(Item::text).unwrap_or_default();
        barred.iter().try_for_each(|substance| ledger.add_forgotten(id, substance, ""))?;
        own.iter().try_for_each(|item| ledger.drop_entry(item.shelf(), id))?;
        self.counts.entries += 1;
        self.entries.push(id.to_owned());
        let mut discarded = Discarded::new(id, None, text, Remains::Entries(own), ledger.now);
        discarded.barred = barred;
        put_in_bin(ledger, discarded)
    }

    /// Withdraws what the team's files hold of it, or only counts that.
    fn settle(self, ledger: &Ledger<'_>, shared: bool) -> Result<Forgotten> {
        let Self { counts, records, mut entries } = self;
        let file = PlaybookFile::read(&ledger.site.project);
        let lost: HashSet<String> = records.into_iter().collect();
        let mut records = ledger.filed_record_ids()?;
        records.retain(|id| lost.contains(id));
        entries.retain(|id| file.has(id));
        let filed = records.len() + entries.len();
        if !shared {
            return Ok(Forgotten { still_shared: filed, ..counts });
        }
        if !records.is_empty() {
            team::add_withdrawals(ledger.site, &records, ledger.now)?.sync()?;
        }
        if !entries.is_empty() {
            file.withdraw(ledger.site, &entries, ledger.now)?.sync()?;
        }
        Ok(Forgotten { withdrawn: filed, ..counts })
    }
}

fn put_in_bin(ledger: &Ledger<'_>, mut discarded: Discarded) -> Result<()> {
    if let Some(earlier) = ledger.entry(Shelf::Bin, discarded.id())? {
        discarded.absorb(earlier);
    }
    Ok(ledger.save_entry(&discarded)?)
}

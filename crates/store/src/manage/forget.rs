//! `moth forget` and `moth clear`.

use std::collections::HashSet;

use moth_core::memory::Memory;
use moth_core::memory::lesson::Status;
use serde::Serialize;

use crate::database::{Access, column};
use crate::store::Work;
use crate::team::record::Withdrawal;
use crate::team::{file, index};
use crate::{Error, Result, Store, views};

#[derive(Debug, Default, Serialize)]
pub struct Forgotten {
    pub lessons: usize,
    pub fixes: usize,
    /// How many records were withdrawn from the team file.
    pub withdrawn: usize,
    /// How many records stay in the team file.
    pub still_shared: usize,
}

impl Store {
    /// Drops a lesson, or only one of its fixes. Those fixes are never learnt or told here again.
    pub fn forget(&mut self, id: &str, only_fix: Option<&str>, shared: bool) -> Result<Forgotten> {
        self.with_team(Access::Write, |work| {
            let ledger = &work.ledger;
            let fingerprint = views::resolve_id(ledger, id)?;
            let lesson = ledger.lesson(&fingerprint)?;
            let wanted = |fix: &str| only_fix.is_none_or(|only| only.trim().eq_ignore_ascii_case(fix));
            let local = lesson.iter().flat_map(|lesson| &lesson.fixes).filter(|fix| wanted(&fix.id));
            let (mut fixes, own_records): (Vec<String>, Vec<&String>) =
                (local.clone().map(|fix| fix.id.clone()).collect(), local.flat_map(|fix| &fix.records).collect());
            let mut statement = ledger
                .connection
                .prepare("SELECT id, fix FROM team WHERE root = ? AND fingerprint = ? AND NOT withdrawn")?;
            let mut records: Vec<(String, String)> =
                statement.query_map([ledger.root, &fingerprint], |row| row.try_into())?.collect::<Result<_, _>>()?;
            records.retain(|(record, fix)| wanted(fix) || own_records.contains(&record));
            let described = lesson.clone().or(index::described(ledger, &fingerprint)?);
            let kin = described.as_ref().and_then(|lesson| lesson.kin.as_deref());
            let borrowed = views::kindred_fixes(ledger, &fingerprint, kin)?.into_iter().map(|known| known.fix.id);
            fixes.extend(borrowed.filter(|fix| wanted(fix)));
            let others = records.iter().filter(|(record, _)| !own_records.contains(&record)).map(|(_, fix)| fix);
            let count = fixes.iter().chain(others).collect::<HashSet<_>>().len();
            if count == 0 && only_fix.is_some() {
                return Err(Error::Refused(format!(
                    "that lesson has no such fix; `moth show {}` lists its fixes",
                    &id.trim()
                )));
            }
            fixes.extend(records.iter().map(|(_, fix)| fix.clone()));
            // A fix keeps its first id, while its cure would get another from the tools that are known today.
            let local = lesson.iter().flat_map(|lesson| &lesson.fixes).filter(|fix| wanted(&fix.id));
            fixes.extend(local.map(|fix| fix.cure.id()));
            let excerpt = described.as_ref().map_or("", |lesson| &lesson.excerpt);
            for fix in &fixes {
                ledger.execute("INSERT OR IGNORE INTO forgotten VALUES (?, ?, ?)", [&fingerprint, fix, excerpt])?;
            }
            if let Some(mut lesson) = lesson.clone().filter(|_| only_fix.is_some()) {
                lesson.fixes.retain(|fix| !fixes.contains(&fix.id));
                if !lesson.fixes.iter().any(|fix| fix.worked > 0) {
                    lesson.status = Status::Open;
                }
                ledger.save_lesson(&lesson)?;
            } else {
                ledger.execute("DELETE FROM lessons WHERE fingerprint = ?", [&fingerprint])?;
            }
            // A streak holds the advice that its block would give.
            ledger.execute("DELETE FROM streaks WHERE body ->> 'fingerprint' = ?", [&fingerprint])?;
            let forgotten = Forgotten { lessons: only_fix.is_none().into(), fixes: count, ..Forgotten::default() };
            withdraw(work, records.into_iter().map(|(record, _)| record).collect(), shared, forgotten)
        })
    }

    /// Drops every local lesson, with the log and the counts. Bans stay, and so does what was forgotten for good.
    pub fn clear(&mut self, shared: bool) -> Result<Forgotten> {
        self.with_team(Access::Write, |work| {
            let ledger = &work.ledger;
            let lessons = ledger.execute("DELETE FROM lessons", [])?;
            for table in ["sessions", "streaks", "log", "days", "history"] {
                ledger.execute(&format!("DELETE FROM {table}"), [])?;
            }
            let records =
                column(ledger.connection, "SELECT id FROM team WHERE root = ? AND NOT withdrawn", [ledger.root])?;
            withdraw(work, records, shared, Forgotten { lessons, ..Forgotten::default() })
        })
    }
}

fn withdraw(work: &Work<'_>, records: Vec<String>, shared: bool, forgotten: Forgotten) -> Result<Forgotten> {
    if !shared || records.is_empty() {
        return Ok(Forgotten { still_shared: records.len(), ..forgotten });
    }
    let lines: Vec<_> = records.into_iter().map(|id| Withdrawal::of(id, work.ledger.now)).collect();
    file::append(work.site, file::WITHDRAWN, &lines)?.sync()?;
    Ok(Forgotten { withdrawn: lines.len(), ..forgotten })
}

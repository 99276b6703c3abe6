//! The core's [`Memory`], in SQL.

use moth_core::base::DAY;
use moth_core::guard::{Spread, Streak};
use moth_core::memory::lesson::Lesson;
use moth_core::memory::session::Session;
use moth_core::memory::{LogEntry, Memory, Query, Tally, TeamRecord};
use moth_core::playbook::{Among, Entry, Item, Shelf};
use moth_core::redact::Redacted;
use rusqlite::params;

use super::history::tally_name;
use super::records::IN_FORCE;
use super::{BanScope, Ledger, limit, words};
use crate::database::{bodies, column, count_foreign, json, name};
use crate::{Error, Result};

const ONE_LESSON: &str = "SELECT body FROM lessons WHERE fingerprint = ?";
/// The row holds one of the words in the list that is the second value.
const MENTIONS: &str = "EXISTS (SELECT 1 FROM json_each(?2) WHERE instr(words, value))";

impl Memory for Ledger<'_> {
    type Error = Error;

    fn lesson(&self, fingerprint: &str) -> Result<Option<Lesson>> {
        Ok(bodies(self.connection, ONE_LESSON, [fingerprint])?.pop())
    }

    fn lessons(&self, which: Query<'_>) -> Result<Vec<Lesson>> {
        match which {
            Query::About { fingerprint, kin } => {
                let mut lessons = Vec::from_iter(self.lesson(fingerprint)?);
                if let Some(kin) = kin {
                    let sql =
                        "SELECT body FROM lessons WHERE kin = ? AND fingerprint != ? ORDER BY pitfall DESC LIMIT 12";
                    lessons.extend(bodies(self.connection, sql, [kin, fingerprint])?);
                }
                Ok(lessons)
            }
            Query::Mentioning { stack, words } => {
                let sql = format!(
                    "SELECT body FROM lessons WHERE status = 'fixed' AND stack IN (?1, 'unknown') AND {MENTIONS} \
                    ORDER BY last_seen DESC LIMIT 200"
                );
                bodies(self.connection, &sql, [stack.name(), &json(&words)])
            }
            Query::Pitfalls { most } => {
                // Kindred lessons make one pitfall, so more of them are read.
                let sql = "SELECT body FROM lessons WHERE pitfall > 0 ORDER BY pitfall DESC, rowid DESC LIMIT ?";
                bodies(self.connection, sql, [limit(most * 5 / 2)])
            }
        }
    }

    fn save_lesson(&self, lesson: &Lesson) -> Result<()> {
        // Such a lesson was read as missing, so this one knows nothing of its fixes.
        if count_foreign::<Lesson>(self.connection, ONE_LESSON, [&lesson.fingerprint])? > 0 {
            return Ok(());
        }
        let sql = "INSERT INTO lessons VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11) ON CONFLICT DO UPDATE \
            SET kin = ?2, category = ?3, stack = ?4, status = ?5, count = ?6, last_seen = ?7, pitfall = ?8, \
            evidence = ?9, words = ?10, body = ?11";
        let values = params![
            lesson.fingerprint,
            lesson.kin,
            lesson.category.name(),
            lesson.stack.name(),
            lesson.status.name(),
            lesson.count,
            lesson.last_seen,
            lesson.pitfall_weight(),
            lesson.fixes.iter().map(|fix| fix.evidence).max().as_ref().map(name),
            words::of_lesson(lesson),
            json(lesson)
        ];
        self.execute(sql, values).map(drop)
    }

    fn forgotten(&self, fingerprint: &str) -> Result<Vec<String>> {
        column(self.connection, "SELECT fix FROM forgotten WHERE fingerprint = ?", [fingerprint])
    }

    fn team_records(&self, which: Query<'_>) -> Result<Vec<TeamRecord>> {
        if crate::team::index::progress(self)?.is_none() {
            return Ok(Vec::new());
        }
        let select =
            |filter: &str| format!("SELECT body FROM team WHERE {filter} AND {IN_FORCE} ORDER BY rowid DESC LIMIT 200");
        match which {
            Query::About { fingerprint, kin } => {
                let filter = "(root = ?1 AND fingerprint = ?2 OR written_as = ?2 OR kin = ?3) AND +root = ?1";
                bodies(self.connection, &select(filter), params![self.root, fingerprint, kin])
            }
            Query::Mentioning { stack, words } => {
                let filter = format!("root = ?3 AND stack IN (?1, 'unknown') AND {MENTIONS}");
                bodies(self.connection, &select(&filter), [stack.name(), &json(&words), self.root])
            }
            Query::Pitfalls { most } => {
                // Counting all of a large file would slow the start of every session.
                let latest = "SELECT fingerprint, rowid AS at FROM team WHERE +root = ?1 AND worked \
                    ORDER BY rowid DESC LIMIT 300";
                let filter = format!(
                    "root = ?1 AND fingerprint IN (SELECT fingerprint FROM ({latest}) \
                    GROUP BY fingerprint ORDER BY count(*) DESC, max(at) DESC LIMIT {most})"
                );
                bodies(self.connection, &select(&filter), [self.root])
            }
        }
    }

    fn entry<E: Entry>(&self, shelf: Shelf, id: &str) -> Result<Option<E>> {
        self.read_entry(shelf, id)
    }

    fn entries<E: Entry>(&self, shelf: Shelf, among: Among<'_>) -> Result<Vec<E>> {
        self.read_entries(shelf, among)
    }

    fn save_entry<E: Entry>(&self, entry: &E) -> Result<()> {
        self.write_entry(entry)
    }

    fn drop_entry(&self, shelf: Shelf, id: &str) -> Result<()> {
        self.delete_entry(shelf, id)
    }

    fn team_playbook(&self) -> Result<Vec<Item>> {
        self.read_team_playbook()
    }

    fn await_pass(&self, call: &str, fingerprint: &str) -> Result<()> {
        self.execute("INSERT OR REPLACE INTO awaited VALUES (?, ?, ?)", params![call, self.now, fingerprint]).map(drop)
    }

    fn take_awaited(&self, call: &str) -> Result<Option<String>> {
        let awaited = column(self.connection, "SELECT fingerprint FROM awaited WHERE call = ?", [call])?.pop();
        if awaited.is_some() {
            self.execute("DELETE FROM awaited WHERE call = ?", [call])?;
        }
        Ok(awaited)
    }

    fn session(&self, key: &str) -> Result<Option<Session>> {
        self.read_session(key)
    }

    fn save_session(&self, key: &str, session: Session) -> Result<()> {
        self.write_session(key, session)
    }

    fn streak(&self, call: &str) -> Result<Option<Streak>> {
        Ok(bodies(self.connection, "SELECT body FROM streaks WHERE root = ? AND call = ?", [self.root, call])?.pop())
    }

    fn save_streak(&self, call: &str, streak: &Streak) -> Result<()> {
        self.put_streak(call, streak)
    }

    fn end_streak(&self, call: &str) -> Result<()> {
        // A delete takes the write lock even when there is nothing to delete.
        if self.streak(call)?.is_some() {
            self.delete_streaks("root = ? AND call = ?", [self.root, call])?;
        }
        Ok(())
    }

    fn has_other_streaks(&self, call: &str) -> Result<bool> {
        self.exists("SELECT 1 FROM streaks WHERE root = ? AND call != ?", [self.root, call])
    }

    fn end_other_streaks(&self, call: &str) -> Result<()> {
        if self.has_other_streaks(call)? {
            self.delete_streaks("root = ? AND call != ?", [self.root, call])?;
        }
        Ok(())
    }

    fn mark_change(&self, spread: Spread, time: f64) {
        crate::marks::note_change(self.site, spread, time);
    }

    fn last_change_elsewhere(&self, latest: f64) -> Option<f64> {
        crate::marks::last_change_elsewhere(self.site, latest)
    }

    fn mark_job(&self, session: &str, time: f64) {
        crate::marks::note_job(self.site, session, time);
    }

    fn last_job_elsewhere(&self, session: &str) -> Option<f64> {
        crate::marks::last_job_elsewhere(self.site, session)
    }

    fn bans(&self) -> Result<Vec<Redacted>> {
        let sql = "SELECT DISTINCT ban FROM bans WHERE root IN (?, ?) ORDER BY ban";
        let bans: Vec<String> = column(self.connection, sql, [self.root, BanScope::Repository.key(self.root)])?;
        Ok(bans.iter().map(|ban| moth_core::redact::redact(ban)).collect())
    }

    fn log(&self, entry: &LogEntry) -> Result<()> {
        let values = params![entry.time, name(&entry.kind), json(entry)];
        self.execute("INSERT INTO log(time, kind, body) VALUES (?, ?, ?)", values).map(drop)
    }

    fn tally(&self, what: Tally, time: f64) -> Result<()> {
        let sql = "INSERT INTO days VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET count = count + 1";
        self.execute(sql, params![(time / DAY) as i64, tally_name(what)]).map(drop)
    }
}

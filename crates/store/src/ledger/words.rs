//! The `words` columns, by which lessons and team records are searched.

use std::collections::HashSet;

use moth_core::memory::cure::Cure;
use moth_core::memory::lesson::Lesson;
use rusqlite::params;

use super::Ledger;
use crate::database::column;
use crate::team::index::Indexed;
use crate::{Access, Result, Store};

/// Raise it when [`of`] or the wording of a cure changes. The next search then makes the columns again.
pub(super) const WORDS_VERSION: u32 = 2;
/// Short transactions leave room for the hooks of running agents.
const BATCH: i64 = 1_000;

/// The words of the error and of these cures, in lower case, without backticks and once each.
pub(crate) fn of<'a>(lesson: &Lesson, cures: impl IntoIterator<Item = &'a Cure>) -> String {
    let mut texts = vec![lesson.signature(), lesson.fingerprint.clone(), lesson.stack.name().to_owned()];
    let of_error = [Some(&lesson.excerpt), lesson.command.as_ref(), lesson.remedy.as_ref()];
    texts.extend(of_error.into_iter().flatten().map(ToString::to_string));
    for cure in cures {
        texts.push(cure.text().to_string());
        texts.extend(cure.notes().map(ToString::to_string));
    }
    let all = texts.join(" ").to_lowercase().replace('`', "");
    let mut words: Vec<&str> = all.split_whitespace().collect();
    words.sort_unstable();
    words.dedup();
    words.join(" ")
}

pub(super) fn of_lesson(lesson: &Lesson) -> String {
    of(lesson, lesson.fixes.iter().map(|fix| &fix.cure))
}

impl Store {
    /// Brings the `words` of older rows up to date. Call it before any query by words; no hook makes one.
    pub fn prepare_search(&mut self) -> Result<()> {
        if self.transact(Access::MostlyRead, 0.0, |ledger| ledger.meta("words"))? == Some(WORDS_VERSION) {
            return Ok(());
        }
        self.reword("lessons", |body| Some(of_lesson(&serde_json::from_str(body).ok()?)))?;
        self.reword("team", |body| Some(serde_json::from_str::<Indexed>(body).ok()?.words()))?;
        self.transact(Access::Write, 0.0, |ledger| ledger.set_meta("words", WORDS_VERSION))
    }

    fn reword(&mut self, table: &str, words_of: fn(&str) -> Option<String>) -> Result<()> {
        let select = format!("SELECT rowid, body FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT {BATCH}");
        // A row that has been saved meanwhile has its words already.
        let update = format!("UPDATE {table} SET words = ? WHERE rowid = ? AND body = ?");
        let mut done = 0;
        loop {
            let rows = self.transact(Access::MostlyRead, 0.0, |ledger| -> Result<Vec<(i64, String)>> {
                let mut statement = ledger.connection.prepare_cached(&select)?;
                Ok(statement.query_map([done], |row| row.try_into())?.collect::<Result<_, _>>()?)
            })?;
            let Some((last, _)) = rows.last() else { return Ok(()) };
            done = *last;
            let changes = Vec::from_iter(rows.iter().filter_map(|(row, body)| Some((words_of(body)?, row, body))));
            self.transact(Access::Write, 0.0, |ledger| {
                changes
                    .iter()
                    .try_for_each(|(words, row, body)| ledger.execute(&update, params![words, row, body]).map(drop))
            })?;
        }
    }
}

impl Ledger<'_> {
    /// The fingerprints of the lessons and team records that hold `word`, or a longer one. It is in lower case.
    pub fn fingerprints_holding(&self, word: &str) -> Result<HashSet<String>> {
        let sql = "SELECT fingerprint FROM lessons WHERE instr(words, ?1) \
            UNION ALL SELECT fingerprint FROM team WHERE root = ?2 AND instr(words, ?1)";
        Ok(column(self.connection, sql, [&word.replace('`', ""), self.root])?.into_iter().collect())
    }
}

//! Counts, the timeline and the log.

use std::collections::BTreeMap;

use jiff::Timestamp;
use moth_core::base::DAY;
use moth_core::base::settings::GuardSettings;
use moth_core::diagnose::Category;
use moth_core::memory::{LogEntry, Memory, Speech, Tally};
use moth_core::redact::Redacted;
use rusqlite::params;
use serde::Serialize;

use super::lessons::{LessonView, short_id, views};
use crate::database::{Access, bodies, column};
use crate::ledger::{Ledger, tally_name};
use crate::{Result, Store, timestamp};

const TIMELINE_DAYS: i64 = 30;

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub project: String,
    pub guard: GuardSettings,
    pub forbidden: Vec<Redacted>,
    pub totals: Totals,
    /// Occurrences in each of the six categories. Moth's own blocks count under `guard`.
    pub categories: BTreeMap<Category, u32>,
    /// The most repeated first.
    pub top_lessons: Vec<LessonView>,
    pub recent_blocks: Vec<LogView>,
    /// The 30 days, in UTC, up to the latest with an event.
    pub timeline: Vec<Day>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Totals {
    pub lessons: u32,
    pub open: u32,
    pub fixed: u32,
    pub failures: u32,
    pub blocks: u32,
    /// The errors on which Moth gave advice.
    pub advised: u32,
    /// Of those, the ones that were then seen to go away. That shows order, not cause.
    pub gone_after_advice: u32,
}

#[derive(Clone, Debug, Serialize)]
pub struct Day {
    pub date: String,
    pub failures: u32,
    pub fixed: u32,
    pub blocks: u32,
}

#[derive(Clone, Debug, Serialize)]
pub struct LogView {
    pub time: Timestamp,
    pub kind: Speech,
    pub client: Option<Redacted>,
    pub tool: Option<Redacted>,
    pub command: Option<Redacted>,
    pub lesson: Option<String>,
    /// Exactly what the model was given.
    pub text: Redacted,
}

impl Store {
    pub fn report(&mut self) -> Result<Report> {
        let guard = self.settings().guard;
        self.with_team(Access::MostlyRead, |work| {
            let ledger = &work.ledger;
            let total = |what| sum(ledger, "SELECT sum(count) FROM days WHERE what = ?", [tally_name(what)]);
            let mut categories: BTreeMap<_, _> = Category::ALL.iter().map(|category| (*category, 0)).collect();
            let (mut lessons, mut fixed) = (0, 0);
            let mut groups = ledger
                .connection
                .prepare("SELECT category, sum(count), count(*), sum(status = 'fixed') FROM lessons GROUP BY 1")?;
            for group in groups.query_map([], |row| <(String, u32, u32, u32)>::try_from(row))? {
                let (name, occurrences, all, ended) = group?;
                categories.extend(Category::named(&name).map(|category| (category, occurrences)));
                (lessons, fixed) = (lessons + all, fixed + ended);
            }
            let blocks = total(Tally::Block)?;
            *categories.entry(Category::Guard).or_default() += blocks;
            let (failures, advised, gone_after_advice) =
                (total(Tally::Failure)?, total(Tally::Advised)?, total(Tally::GoneAfterAdvice)?);
            let top = column(
                ledger.connection,
                "SELECT fingerprint FROM lessons ORDER BY count DESC, last_seen DESC LIMIT 10",
                [],
            )?;
            Ok(Report {
                project: work.site.root.clone(),
                guard,
                forbidden: ledger.bans()?,
                totals: Totals { lessons, open: lessons - fixed, fixed, failures, blocks, advised, gone_after_advice },
                categories,
                top_lessons: views(ledger, &top, top.len())?,
                recent_blocks: entries(ledger, "block", 10)?,
                timeline: timeline(ledger)?,
            })
        })
    }

    /// The errors that cost most, those with a known cure first.
    pub fn most_repeated(&mut self, limit: usize) -> Result<Vec<LessonView>> {
        self.with_team(Access::MostlyRead, |work| {
            let sql = "SELECT fingerprint FROM lessons WHERE count > 0 ORDER BY count > 1 DESC, pitfall > 0 DESC, count DESC LIMIT ?";
            views(&work.ledger, &column(work.ledger.connection, sql, [limit as i64])?, limit)
        })
    }

    /// What Moth told or blocked, newest first.
    pub fn log(&mut self, limit: usize) -> Result<Vec<LogView>> {
        self.transact(Access::MostlyRead, crate::now(), |work| entries(&work.ledger, "%", limit))
    }
}

fn sum(ledger: &Ledger<'_>, sql: &str, values: impl rusqlite::Params) -> Result<u32> {
    Ok(column::<Option<u32>>(ledger.connection, sql, values)?.pop().flatten().unwrap_or_default())
}

fn timeline(ledger: &Ledger<'_>) -> Result<Vec<Day>> {
    // A day that has not come yet was counted by a wrong clock.
    let latest = "SELECT max(day) FROM days WHERE day <= ? / 86400 + 1";
    let Some(last) = column::<Option<i64>>(ledger.connection, latest, [ledger.now])?.pop().flatten() else {
        return Ok(Vec::new());
    };
    let day = |day: i64| {
        let count =
            |what| sum(ledger, "SELECT count FROM days WHERE day = ? AND what = ?", params![day, tally_name(what)]);
        let date = timestamp(day as f64 * DAY).strftime("%F").to_string();
        Ok(Day { date, failures: count(Tally::Failure)?, fixed: count(Tally::Fixed)?, blocks: count(Tally::Block)? })
    };
    (last + 1 - TIMELINE_DAYS..=last).map(day).collect()
}

fn entries(ledger: &Ledger<'_>, kind: &str, limit: usize) -> Result<Vec<LogView>> {
    let values = params![kind, i64::try_from(limit).unwrap_or(i64::MAX)];
    let entries: Vec<LogEntry> =
        bodies(ledger.connection, "SELECT body FROM log WHERE kind LIKE ? ORDER BY id DESC LIMIT ?", values)?;
    let view = |LogEntry { time, kind, client, tool, command, fingerprint, text }| LogView {
        time: timestamp(time),
        kind,
        client,
        tool,
        command,
        lesson: fingerprint.as_deref().map(short_id),
        text,
    };
    Ok(entries.into_iter().map(view).collect())
}

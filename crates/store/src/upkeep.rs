//! Keeps a project's database bounded, and its fingerprints current.

use moth_core::base::DAY;
use moth_core::diagnose::{self, Failure};
use moth_core::memory::Memory;
use moth_core::memory::lesson::Lesson;
use moth_core::redact::Redacted;
use rusqlite::params;

use crate::Result;
use crate::database::bodies;
use crate::ledger::Ledger;

/// What is dropped, and after how many days. A lesson with a verified fix stays.
const AGES: &[(&str, f64)] = &[
    ("streaks WHERE time < ?", 1.0),
    ("sessions WHERE time < ?", 7.0),
    ("log WHERE time < ?", 90.0),
    ("lessons WHERE last_seen < ? AND json_array_length(body, '$.fixes') = 0", 90.0),
    ("lessons WHERE last_seen < ? AND body NOT LIKE '%\"evidence\":\"verified\"%'", 365.0),
    ("days WHERE day < ? / 86400", 400.0),
    ("history WHERE time < ? AND key LIKE 'failed %'", 14.0),
    ("history WHERE time < ?", 400.0),
];
/// How many rows are kept at most, and which.
const COUNTS: [(&str, u32, &str); 3] = [
    ("log", 5_000, "id DESC"),
    ("sessions", 2_000, "time DESC"),
    ("lessons", 200_000, "pitfall > 0 DESC, last_seen DESC"),
];

pub(crate) fn prune_daily(ledger: &Ledger<'_>, now: f64) -> Result<()> {
    let last = ledger.meta::<f64>("pruned")?;
    if last.is_some_and(|then| (now - then).abs() < DAY) {
        return Ok(());
    }
    ledger.set_meta("pruned", now)?;
    // Ages count from the earlier of two readings, so one wrong reading of the clock costs nothing.
    let trusted = last.map_or(now, |then| then.min(now));
    for (rows, days) in AGES {
        ledger.execute(&format!("DELETE FROM {rows}"), [trusted - days * DAY])?;
    }
    if trusted < now {
        // A day has passed as usual, so it is these rows that have the wrong date.
        for table in ["streaks", "sessions"] {
            ledger.execute(&format!("DELETE FROM {table} WHERE time > ?"), [crate::now() + DAY])?;
        }
    }
    crate::team::index::drop_vanished_worktrees(ledger)?;
    for (table, most, order) in COUNTS {
        if ledger.connection.query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get::<_, u32>(0))? > most
        {
            let surplus = format!("SELECT rowid FROM {table} ORDER BY {order} LIMIT -1 OFFSET {most}");
            ledger.execute(&format!("DELETE FROM {table} WHERE rowid IN ({surplus})"), [])?;
        }
    }
    Ok(())
}

pub(crate) fn fingerprint_of(excerpt: &Redacted) -> diagnose::Observation {
    diagnose::examine(&Failure { output: excerpt, command: None, exit_code: None, hints: "" })
}

/// Files every lesson under the fingerprint that its excerpt has now, and has the team file indexed afresh.
pub(crate) fn refingerprint(ledger: &Ledger<'_>) -> Result<()> {
    let mut moved = Vec::new();
    for mut lesson in bodies::<Lesson>(ledger.connection, "SELECT body FROM lessons", [])? {
        let current = fingerprint_of(&lesson.excerpt).fingerprint;
        if !lesson.excerpt.is_empty() && current != lesson.fingerprint {
            ledger.execute("DELETE FROM lessons WHERE fingerprint = ?", [&lesson.fingerprint])?;
            lesson.fingerprint = current;
            moved.push(lesson);
        }
    }
    for mut lesson in moved {
        if let Some(twin) = ledger.lesson(&lesson.fingerprint)? {
            lesson.absorb(twin);
        }
        ledger.save_lesson(&lesson)?;
    }
    let mut statement = ledger.connection.prepare("SELECT fix, excerpt FROM forgotten WHERE excerpt != ''")?;
    let forgotten: Vec<(String, String)> = statement.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?;
    for (fix, excerpt) in forgotten {
        let current = fingerprint_of(&moth_core::redact::redact(&excerpt)).fingerprint;
        ledger.execute("INSERT OR IGNORE INTO forgotten VALUES (?, ?, ?)", params![current, fix, excerpt])?;
    }
    Ok(ledger.connection.execute_batch("DELETE FROM team; DELETE FROM meta WHERE key LIKE 'team %'")?)
}

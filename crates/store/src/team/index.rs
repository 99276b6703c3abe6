//! Keeps the database's index of the team file in step with it, reading only what is new.

use std::collections::HashSet;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::time::{Duration, Instant};

use moth_core::base::digest;
use moth_core::diagnose::Category;
use moth_core::manage::forget::drop_withdrawn;
use moth_core::memory::lesson::Lesson;
use moth_core::memory::{Memory, TeamRecord};
use moth_core::redact::{Redacted, redact};
use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::file::{self, RECORDS, WITHDRAWN};
use super::record::{self, Withdrawal};
use crate::database::{Access, bodies, column, json};
use crate::ledger::{Ledger, words};
use crate::{Project, Result, Store, creation_time};

/// How long to read records before they are written, in one short transaction.
const BATCH_TIME: Duration = Duration::from_millis(100);

/// How far the index has got.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Progress {
    records: Option<Stamp>,
    withdrawn: Option<Stamp>,
    /// A digest of the bytes that the records file ended with, if it is UTF-8 and they ended a line.
    ending: Option<String>,
    /// What a hook had no time for: the first so many lines from a byte on.
    backlog: Option<(u64, usize)>,
    /// The worktree, so that its records can be dropped once it is gone.
    root: String,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Stamp {
    length: u64,
    modified: std::time::SystemTime,
    /// Git replaces a file that it changes, and Moth appends.
    created: Option<std::time::SystemTime>,
}

/// The stored [`Progress`] of this worktree. `None` if it has never had a team file.
pub(crate) fn progress(ledger: &Ledger<'_>) -> Result<Option<String>> {
    Ok(column(ledger.connection, "SELECT body FROM team_files WHERE root = ?", [ledger.root])?.pop())
}

fn stamp(project: &Project, name: &str) -> Option<Stamp> {
    let (path, details) = project.own_file(name).ok()?;
    let details = details?;
    Some(Stamp { length: details.len(), modified: details.modified().ok()?, created: creation_time(&path) })
}

fn ending(project: &Project, length: u64) -> Option<String> {
    let (start, mut bytes) = (length.saturating_sub(1024), Vec::new());
    let mut file = std::fs::File::open(project.own_file(RECORDS).ok()?.0).ok()?;
    file.seek(SeekFrom::Start(start)).and_then(|_| file.take(length - start).read_to_end(&mut bytes)).ok()?;
    (bytes.ends_with(b"\n") && !bytes.contains(&0)).then(|| digest::of(&[&String::from_utf8_lossy(&bytes)]))
}

impl Progress {
    /// The byte from which the records file is new, if it has only grown since.
    fn grown_from(&self, project: &Project, present: Option<&Stamp>) -> Option<u64> {
        let (then, now) = (self.records.as_ref()?, present?);
        let same_file = now == then || now.length > then.length && now.created == then.created;
        let same_text = || self.ending.is_some() && self.ending == ending(project, then.length);
        (self.backlog.is_none() && same_file && same_text()).then_some(then.length)
    }
}

/// Takes in what is new in the team file. One that cannot be read counts as empty here; [`super::audit`] says why.
pub fn refresh(store: &mut Store) -> Result<()> {
    let project = store.project().clone();
    let stamps = (stamp(&project, RECORDS), stamp(&project, WITHDRAWN));
    let past = store.transact(Access::MostlyRead, 0.0, progress)?;
    let past: Progress = past.and_then(|past| serde_json::from_str(&past).ok()).unwrap_or_default();
    let unchanged = past.records == stamps.0 && past.withdrawn == stamps.1;
    if unchanged && past.backlog.is_none() {
        return Ok(());
    }
    let (records, withdrawn) = stamps;
    let deadline = Instant::now() + store.site().patience.duration();
    let part = past.backlog.filter(|_| unchanged);
    let part = part.or_else(|| Some((past.grown_from(&project, records.as_ref())?, usize::MAX)));
    let ending = records.as_ref().and_then(|now| ending(&project, now.length));
    let (offset, most) = part.unwrap_or((0, usize::MAX));
    let (text, known) = match part {
        Some(_) => (file::read(&project, RECORDS, offset).unwrap_or_default(), HashSet::new()),
        // Under the lock, or a record that another process has just added and indexed would seem to have vanished.
        None => store.transact(Access::Write, 0.0, |ledger| {
            let text = file::read(&project, RECORDS, 0).unwrap_or_default();
            drop_vanished(ledger, &text).map(|known| (text, known))
        })?,
    };
    let mut lines: Vec<&str> = file::lines(&text).map(|(_, line)| line).take(most).collect();
    let withdrawn_ids = withdrawn_ids(&project);
    let mut present = Progress { records, withdrawn, ending, backlog: None, root: store.site().root.clone() };
    // The newest first, and in batches: a hook that runs out of time leaves the rest to the next.
    loop {
        let (start, mut batch) = (Instant::now(), Vec::new());
        while start.elapsed() < BATCH_TIME
            && let Some(line) = lines.pop()
        {
            let digest = Some(digest::of(&[line])).filter(|digest| !known.contains(digest));
            batch.extend(digest.and_then(|digest| Some((digest, record::read(line).ok()?))));
        }
        present.backlog = (!lines.is_empty()).then_some((offset, lines.len()));
        store.transact(Access::Write, 0.0, |ledger| {
            for (line, read) in batch.iter().rev() {
                insert(ledger, line, read, withdrawn_ids.contains(&read.record.id))?;
            }
            if !withdrawn_ids.is_empty() || past.withdrawn != present.withdrawn {
                withdraw(ledger, &withdrawn_ids)?;
            }
            ledger.execute("INSERT OR REPLACE INTO team_files VALUES (?, ?)", [ledger.root, &json(&present)])
        })?;
        if lines.is_empty() || Instant::now() > deadline {
            return Ok(());
        }
    }
}

/// Returns the digests of the lines that stay.
fn drop_vanished(ledger: &Ledger<'_>, text: &str) -> Result<HashSet<String>> {
    let digests: Vec<String> = file::lines(text).map(|(_, line)| digest::of(&[line])).collect();
    ledger.execute(
        "DELETE FROM team WHERE root = ? AND line NOT IN (SELECT value FROM json_each(?))",
        [ledger.root, &json(&digests)],
    )?;
    Ok(column(ledger.connection, "SELECT line FROM team WHERE root = ?", [ledger.root])?.into_iter().collect())
}

/// Agents make and delete worktrees freely, and each has an index of its own.
pub(crate) fn drop_vanished_worktrees(ledger: &Ledger<'_>) -> Result<()> {
    for progress in bodies::<Progress>(ledger.connection, "SELECT body FROM team_files", [])? {
        if !Path::new(&progress.root).exists() {
            let root = digest::of(&[&progress.root]);
            ledger.execute("DELETE FROM team WHERE root = ?", [&root])?;
            ledger.execute("DELETE FROM team_files WHERE root = ?", [&root])?;
        }
    }
    Ok(())
}

/// A record as the index keeps it: with what only people are shown.
#[derive(Serialize, Deserialize)]
pub(crate) struct Indexed {
    #[serde(flatten)]
    record: TeamRecord,
    excerpt: Redacted,
    category: Option<Category>,
}

impl Indexed {
    /// Its error, as a lesson with no history.
    pub fn lesson(&self) -> Lesson {
        let Self { record, excerpt, category } = self;
        let (kin, message, excerpt) = (record.kin.clone(), record.message.clone(), excerpt.clone());
        let blank = Lesson::blank(&record.fingerprint, record.stack, record.time);
        let category = category.unwrap_or(blank.category);
        Lesson { kin, tool: redact("team"), message, excerpt, category, ..blank }
    }

    pub fn words(&self) -> String {
        words::of(&self.lesson(), [&self.record.cure])
    }
}

fn insert(ledger: &Ledger<'_>, line: &str, read: &record::Read, withdrawn: bool) -> Result<()> {
    let record = &read.record;
    let indexed = Indexed { record: record.clone(), excerpt: read.excerpt.clone(), category: read.category };
    let values = params![
        ledger.root,
        record.id,
        line,
        record.fingerprint,
        read.written_as,
        record.kin,
        record.stack.name(),
        record.cure.id(),
        record.worked,
        withdrawn,
        !read.excerpt.is_empty(),
        indexed.words(),
        json(&indexed)
    ];
    ledger.execute("INSERT OR IGNORE INTO team VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", values).map(drop)
}

fn withdrawn_ids(project: &Project) -> HashSet<String> {
    let text = file::read(project, WITHDRAWN, 0).unwrap_or_default();
    file::lines(&text).filter_map(|(_, line)| Withdrawal::read(line).ok()).collect()
}

fn withdraw(ledger: &Ledger<'_>, ids: &HashSet<String>) -> Result<()> {
    let flip = "UPDATE team SET withdrawn = NOT withdrawn \
        WHERE root = ? AND withdrawn != (id IN (SELECT value FROM json_each(?)))";
    ledger.execute(flip, [ledger.root, &json(ids)])?;
    for fingerprint in column::<String>(
        ledger.connection,
        "SELECT DISTINCT fingerprint FROM team WHERE root = ? AND withdrawn",
        [ledger.root],
    )? {
        if let Some(mut lesson) = ledger.lesson(&fingerprint)?
            && drop_withdrawn(&mut lesson, ids)
        {
            ledger.save_lesson(&lesson)?;
        }
    }
    Ok(())
}

//! Keeps the database's index of the team file in step with it, reading only what is new.

use std::collections::HashSet;
use std::io::{Read, Seek, SeekFrom};
use std::time::Instant;

use moth_core::digest;
use moth_core::memory::Memory;
use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::file::{self, RECORDS, WITHDRAWN};
use super::record;
use crate::database::{Access, column, json};
use crate::ledger::Ledger;
use crate::{Project, Result, Store};

const BATCH: usize = 1_000;

/// How far the index has got.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Progress {
    records: Option<Stamp>,
    withdrawn: Option<Stamp>,
    /// A digest of the bytes that the records file ended with, if it is UTF-8 and they ended a line.
    ending: Option<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Stamp {
    length: u64,
    modified: std::time::SystemTime,
    /// Git replaces a file that it changes, and Moth appends.
    created: Option<std::time::SystemTime>,
}

pub(crate) fn progress_key(root: &str) -> String {
    format!("team {root}")
}

fn stamp(project: &Project, name: &str) -> Option<Stamp> {
    let details = project.own_file(name).ok()?.1?;
    Some(Stamp { length: details.len(), modified: details.modified().ok()?, created: details.created().ok() })
}

fn ending(project: &Project, length: u64) -> Option<String> {
    let (start, mut bytes) = (length.saturating_sub(1024), Vec::new());
    let mut file = std::fs::File::open(project.own_file(RECORDS).ok()?.0).ok()?;
    file.seek(SeekFrom::Start(start)).and_then(|_| file.take(length - start).read_to_end(&mut bytes)).ok()?;
    (bytes.ends_with(b"\n") && !bytes.contains(&0)).then(|| digest::of(&[&String::from_utf8_lossy(&bytes)]))
}

/// A file that cannot be read counts as empty here; `moth doctor` says why.
pub(crate) fn refresh(store: &mut Store) -> Result<()> {
    let (project, key, start) = (store.project().clone(), progress_key(&store.site.root_key), Instant::now());
    let mut present =
        Progress { records: stamp(&project, RECORDS), withdrawn: stamp(&project, WITHDRAWN), ending: None };
    let past: Option<String> = store.transact(Access::MostlyRead, 0.0, |work| work.ledger.meta(&key))?;
    let past: Progress = past.and_then(|past| serde_json::from_str(&past).ok()).unwrap_or_default();
    if (&past.records, &past.withdrawn) == (&present.records, &present.withdrawn) {
        return Ok(());
    }
    let only_grew = |then: &&Stamp| {
        let same_file = present
            .records
            .as_ref()
            .is_some_and(|now| now == *then || now.length > then.length && now.created == then.created);
        same_file && past.ending.is_some() && past.ending == ending(&project, then.length)
    };
    let offset = past.records.as_ref().filter(only_grew).map(|then| then.length);
    present.ending = present.records.as_ref().and_then(|now| ending(&project, now.length));
    let text = file::read(&project, RECORDS, offset.unwrap_or(0)).unwrap_or_default();
    let mut lines: Vec<(String, &str)> = file::lines(&text).map(|(_, line)| (digest::of(&[line]), line)).collect();
    if offset.is_none() {
        let known = store.transact(Access::Write, 0.0, |work| drop_vanished(&work.ledger, &lines))?;
        lines.retain(|(digest, _)| !known.contains(digest));
    }
    let withdrawn = withdrawn_ids(&project);
    // The newest first, and in batches: a hook that runs out of time leaves the rest to the next.
    for batch in lines.rchunks(BATCH) {
        if start.elapsed() > store.site.patience.duration() {
            return Ok(());
        }
        let records: Vec<_> =
            batch.iter().filter_map(|(digest, line)| Some((digest, record::read(line).ok()?))).collect();
        store.transact(Access::Write, 0.0, |work| {
            work.ledger.execute("INSERT OR IGNORE INTO meta VALUES (?, '')", [&key])?;
            records
                .iter()
                .try_for_each(|(line, read)| insert(&work.ledger, line, read, withdrawn.contains(&read.record.id)))
        })?;
    }
    store.transact(Access::Write, 0.0, |work| {
        if past.withdrawn != present.withdrawn {
            withdraw(&work.ledger, &withdrawn)?;
        }
        work.ledger.set_meta(&key, json(&present))
    })
}

/// Returns the lines that stay.
fn drop_vanished(ledger: &Ledger<'_>, lines: &[(String, &str)]) -> Result<HashSet<String>> {
    let digests: Vec<&String> = lines.iter().map(|(digest, _)| digest).collect();
    ledger.execute(
        "DELETE FROM team WHERE root = ? AND line NOT IN (SELECT value FROM json_each(?))",
        [ledger.root, &json(&digests)],
    )?;
    Ok(column(ledger.connection, "SELECT line FROM team WHERE root = ?", [ledger.root])?.into_iter().collect())
}

fn insert(ledger: &Ledger<'_>, line: &str, read: &record::Read, withdrawn: bool) -> Result<()> {
    let record = &read.record;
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
        json(record)
    ];
    ledger.execute("INSERT OR IGNORE INTO team VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", values).map(drop)
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Withdrawal {
    #[serde(default)]
    pub format: u32,
    pub id: String,
    #[serde(default)]
    pub timestamp: String,
}

fn withdrawn_ids(project: &Project) -> HashSet<String> {
    let text = file::read(project, WITHDRAWN, 0).unwrap_or_default();
    file::lines(&text)
        .filter_map(|(_, line)| serde_json::from_str::<Withdrawal>(line).ok())
        .map(|withdrawal| withdrawal.id)
        .collect()
}

/// A withdrawn record also leaves the lesson of whoever wrote it.
fn withdraw(ledger: &Ledger<'_>, ids: &HashSet<String>) -> Result<()> {
    ledger.execute("UPDATE team SET withdrawn = NOT withdrawn WHERE root = ? AND withdrawn != (id IN (SELECT value FROM json_each(?)))", [ledger.root, &json(ids)])?;
    for fingerprint in column::<String>(
        ledger.connection,
        "SELECT DISTINCT fingerprint FROM team WHERE root = ? AND withdrawn",
        [ledger.root],
    )? {
        if let Some(mut lesson) = ledger.lesson(&fingerprint)? {
            lesson.fixes.retain(|fix| fix.records.is_empty() || !fix.records.iter().all(|id| ids.contains(id)));
            ledger.save_lesson(&lesson)?;
        }
    }
    Ok(())
}

//! `moth status --all` and `moth prune`.

use jiff::Timestamp;
use moth_core::manage::Refusal;
use moth_core::manage::lessons::{short_id, tidy_id};
use moth_core::redact::Redacted;
use moth_store::memories::{self, Kept};
use moth_store::{Home, timestamp};
use serde::Serialize;

use super::{Result, TypedId};

#[derive(Clone, Debug, Serialize)]
pub struct MemoryView {
    pub id: String,
    /// Its remote, or its folder.
    pub name: Option<Redacted>,
    pub state: Whereabouts,
    pub checkouts: Vec<Redacted>,
    pub lessons: Option<u32>,
    pub bytes: u64,
    pub last_used: Timestamp,
    #[serde(skip)]
    database: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Whereabouts {
    Present,
    Gone,
    /// An earlier Moth wrote it, and this one has not run in its project yet.
    Unknown,
}

/// The latest first.
pub fn all(home: &Home) -> Vec<MemoryView> {
    memories::all(home).into_iter().map(view).collect()
}

/// Those that are named, or else those whose projects are known to be gone.
pub fn to_prune(home: &Home, ids: &[String]) -> Result<Vec<MemoryView>> {
    let mut all = all(home);
    if ids.is_empty() {
        all.retain(|memory| memory.state == Whereabouts::Gone);
        return Ok(all);
    }
    let named = ids.iter().map(|id| database_named(id, &all)).collect::<Result<Vec<_>>>()?;
    all.retain(|memory| named.contains(&memory.database));
    Ok(all)
}

pub fn remove(home: &Home, chosen: &[MemoryView]) -> Result<()> {
    Ok(chosen.iter().try_for_each(|memory| memories::remove(home, &memory.database))?)
}

fn database_named(id: &str, all: &[MemoryView]) -> Result<String> {
    let typed = TypedId::new(id);
    let meant = all.iter().filter(|memory| typed.names(&memory.database));
    match Vec::from_iter(meant)[..] {
        [only] => Ok(only.database.clone()),
        _ => Err(Refusal::NoSuchMemory { id: tidy_id(id) }.into()),
    }
}

fn view(Kept { id, name, checkouts, lessons, bytes, last_used }: Kept) -> MemoryView {
    let state = match (&name, checkouts.is_empty()) {
        (None, _) => Whereabouts::Unknown,
        (Some(_), true) => Whereabouts::Gone,
        (Some(_), false) => Whereabouts::Present,
    };
    let last_used = timestamp(last_used);
    MemoryView { id: short_id(&id), name, state, checkouts, lessons, bytes, last_used, database: id }
}

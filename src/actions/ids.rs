//! The ids that Moth makes, and those that people type.

use moth_core::manage::lessons::{choose, tidy_id};
use moth_store::Ledger;

use super::Result;

/// A shorter start would name something by chance.
const SHORTEST_START: usize = 4;

/// An id, or its start, as somebody typed it in either case.
pub(super) struct TypedId(String);

impl TypedId {
    pub fn new(typed: &str) -> Self {
        Self(tidy_id(typed).to_lowercase())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_long_enough(&self) -> bool {
        self.0.len() >= SHORTEST_START
    }

    pub fn names(&self, id: &str) -> bool {
        self.is_long_enough() && id.to_lowercase().starts_with(&self.0)
    }
}

/// The fingerprint of the lesson that `id` names. `id` is a fingerprint, or its start.
pub(super) fn resolve_id(ledger: &Ledger<'_>, id: &str) -> Result<String> {
    let id = tidy_id(id);
    let fingerprints = ledger.fingerprints_starting(&id)?;
    Ok(choose(id, fingerprints)?)
}

pub(super) fn new_id() -> String {
    uuid::Uuid::now_v7().to_string()
}

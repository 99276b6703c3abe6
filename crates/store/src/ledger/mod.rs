//! One transaction on a repository's database. Each file here reads and writes a few of its tables.

mod guard;
mod history;
mod lessons;
mod memory;
mod merge;
mod playbook;
mod records;
mod sessions;
mod sightings;
mod upkeep;
pub(crate) mod words;

pub use guard::BanScope;
pub(crate) use guard::CALM;
pub use lessons::CategoryCount;
use rusqlite::types::FromSql;
use rusqlite::{Connection, Params, ToSql, params};
pub(crate) use sessions::LastSession;

use crate::database::column;
use crate::{Result, Site};

/// One transaction, seen from one worktree. It is also the core's [`moth_core::memory::Memory`].
pub struct Ledger<'a> {
    pub site: &'a Site,
    pub now: f64,
    /// A secret of this database, for digests that must give nothing away.
    pub salt: &'a str,
    pub(crate) connection: &'a Connection,
    /// A digest of the worktree's root.
    pub(crate) root: &'a str,
    pub(crate) last_session: &'a LastSession,
}

impl Ledger<'_> {
    pub(crate) fn execute(&self, sql: &str, values: impl Params) -> Result<usize> {
        Ok(self.connection.prepare_cached(sql)?.execute(values)?)
    }

    pub(crate) fn exists(&self, sql: &str, values: impl Params) -> Result<bool> {
        Ok(self.connection.prepare_cached(sql)?.exists(values)?)
    }

    pub(crate) fn meta<T: FromSql>(&self, key: &str) -> Result<Option<T>> {
        Ok(column(self.connection, "SELECT value FROM meta WHERE key = ?", [key])?.pop())
    }

    pub(crate) fn set_meta(&self, key: &str, value: impl ToSql) -> Result<()> {
        self.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", params![key, value]).map(drop)
    }
}

/// A number of rows, for `LIMIT`.
fn limit(rows: usize) -> i64 {
    i64::try_from(rows).unwrap_or(i64::MAX)
}

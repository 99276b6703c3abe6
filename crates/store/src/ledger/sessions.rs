//! The working state of sessions, which nearly every event reads and writes.

use std::cell::RefCell;

use moth_core::base::digest;
use moth_core::memory::session::Session;
use rusqlite::params;

use super::Ledger;
use crate::Result;
use crate::database::json;

/// A body longer than this is padded to a multiple of it. While a row keeps its length, SQLite writes only the pages of
/// it that have changed.
const PADDING_STEP: usize = 2048;

/// The session that was read or written last.
#[derive(Default)]
pub(crate) struct LastSession {
    /// `None` if it has no row.
    body: RefCell<Option<String>>,
    /// What `body` holds, kept from the last write so that the next event need not parse it.
    parsed: RefCell<Option<Session>>,
}

impl Ledger<'_> {
    pub(super) fn read_session(&self, key: &str) -> Result<Option<Session>> {
        let mut statement = self.connection.prepare_cached("SELECT body FROM sessions WHERE key = ?")?;
        let mut rows = statement.query([digest::of(&[self.root, key])])?;
        let stored = rows.next()?.and_then(|row| row.get_ref(0).ok()?.as_str().ok());
        let (mut body, parsed) = (self.last_session.body.borrow_mut(), self.last_session.parsed.take());
        let is_unchanged = body.as_deref() == stored;
        if !is_unchanged {
            *body = stored.map(str::to_owned);
        }
        Ok(parsed.filter(|_| is_unchanged).or_else(|| serde_json::from_str(stored?).ok()))
    }

    pub(super) fn write_session(&self, key: &str, session: Session) -> Result<()> {
        let mut last_body = self.last_session.body.borrow_mut();
        if last_body.is_none() && session == Session::default() {
            return Ok(());
        }
        let body = padded(json(&session));
        if last_body.as_ref() != Some(&body) {
            let values = params![digest::of(&[self.root, key]), self.now, body];
            if self.execute("UPDATE sessions SET time = ?2, body = ?3 WHERE key = ?1", values)? == 0 {
                self.execute("INSERT INTO sessions VALUES (?, ?, ?)", values)?;
                self.execute("INSERT OR IGNORE INTO history VALUES (?, ?, NULL)", params![key, self.now])?;
            }
        }
        *last_body = Some(body);
        self.last_session.parsed.replace(Some(session));
        Ok(())
    }
}

fn padded(body: String) -> String {
    if body.len() <= PADDING_STEP {
        return body;
    }
    let spaces = " ".repeat(body.len().next_multiple_of(PADDING_STEP) - body.len());
    body + &spaces
}

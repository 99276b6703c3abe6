//! What the guard goes by: bans, and streaks of failures.

use moth_core::guard::Streak;
use moth_core::manage::bans::Ban;
use rusqlite::params;

use super::Ledger;
use crate::Result;
use crate::database::json;

impl Ledger<'_> {
    pub fn add_ban(&self, ban: &Ban) -> Result<()> {
        self.execute("INSERT OR IGNORE INTO bans VALUES (?, ?)", [self.root, ban.as_str()])?;
        self.end_quiet()
    }

    /// Returns whether there was such a ban.
    pub fn remove_ban(&self, ban: &Ban) -> Result<bool> {
        Ok(self.execute("DELETE FROM bans WHERE root = ? AND ban = ?", [self.root, ban.as_str()])? > 0)
    }

    /// Ends every streak in this worktree.
    pub fn end_streaks(&self) -> Result<()> {
        self.delete_streaks("root = ?", [self.root])
    }

    /// Ends the streaks of this error in every worktree.
    pub fn end_streaks_of(&self, fingerprint: &str) -> Result<()> {
        self.delete_streaks("body ->> 'fingerprint' = ?", [fingerprint])
    }

    pub(super) fn put_streak(&self, call: &str, streak: &Streak) -> Result<()> {
        self.execute(
            "INSERT OR REPLACE INTO streaks VALUES (?, ?, ?, ?)",
            params![self.root, call, streak.last_failure(), json(streak)],
        )?;
        if streak.is_repeated() { self.end_quiet() } else { Ok(()) }
    }

    pub(super) fn delete_streaks(&self, condition: &str, values: impl rusqlite::Params) -> Result<()> {
        self.execute(&format!("DELETE FROM streaks WHERE {condition}"), values).map(drop)
    }
}

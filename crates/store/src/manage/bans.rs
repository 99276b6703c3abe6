//! `moth forbid` and `moth allow`.

use moth_core::base::text;
use moth_core::redact::{MARK, redact};

use crate::database::Access;
use crate::{Error, Result, Store};

impl Store {
    /// Returns the ban as it is kept.
    pub fn forbid(&mut self, tool: &str) -> Result<String> {
        let ban = tidy(tool)?;
        self.transact(Access::Write, crate::now(), |work| {
            work.ledger.execute("INSERT OR IGNORE INTO bans VALUES (?, ?)", [work.ledger.root, &ban])?;
            work.ledger.end_quiet()
        })?;
        Ok(ban)
    }

    /// Lifts the ban, and lets every call that the guard holds run again. Returns whether there was such a ban.
    pub fn allow(&mut self, tool: &str) -> Result<bool> {
        let ban = tidy(tool)?;
        self.transact(Access::Write, crate::now(), |work| {
            work.ledger.execute("DELETE FROM streaks WHERE root = ?", [work.ledger.root])?;
            Ok(work.ledger.execute("DELETE FROM bans WHERE root = ? AND ban = ?", [work.ledger.root, &ban])? > 0)
        })
    }
}

fn tidy(tool: &str) -> Result<String> {
    let ban = text::one_line(&redact(tool), 201);
    let flaw = match ban.chars().count() {
        0 => "name a tool, or the start of a command, such as `git push`",
        201.. => "a ban is at most 200 characters; give only the start of the command",
        _ if ban.contains(MARK) => "that holds a secret, which Moth does not store; give only the start of the command",
        _ => return Ok(ban),
    };
    Err(Error::Refused(flaw.to_owned()))
}

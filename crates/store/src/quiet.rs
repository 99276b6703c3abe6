//! Lets the hook before a call skip the database, which is a third of its cost.
//!
//! Invariant: while the marker file exists, the repository has no ban and no call that has failed twice. It is made and
//! removed only under the database's write lock, and removed before the commit that would make it untrue.

use std::io::ErrorKind;

use crate::ledger::Ledger;
use crate::{Error, Result};

impl Ledger<'_> {
    pub fn mark_if_quiet(&self) -> Result<()> {
        let sql = "SELECT 1 FROM bans UNION ALL SELECT 1 FROM streaks WHERE json_array_length(body, '$.times') > 1";
        if !self.connection.prepare_cached(sql)?.exists([])? {
            // This takes the lock, or fails if another process has written since the look.
            self.set_meta("quiet", self.now)?;
            // Without the marker, hooks are only slower.
            let _ = std::fs::File::create(&self.site.quiet_marker);
        }
        Ok(())
    }

    /// To be called after the write that ends the quiet.
    pub(crate) fn end_quiet(&self) -> Result<()> {
        match std::fs::remove_file(&self.site.quiet_marker) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                Err(Error::file("remove", &self.site.quiet_marker)(error))
            }
            _ => Ok(()),
        }
    }
}

//! Works out the command that was meant. Never a guess: with two equally good candidates there is no correction.

use crate::lookup::Lookup;
use crate::redact::Redacted;

/// A failed command, and where it ran.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub command: &'a Redacted,
    pub output: &'a Redacted,
    pub exit_code: Option<i64>,
    pub cwd: &'a str,
    /// The project's root.
    pub root: &'a str,
    pub lookup: &'a dyn Lookup,
}

/// The whole command, ready to run. It is never destructive and holds no redaction mark.
pub fn command(_attempt: &Attempt<'_>) -> Option<Redacted> {
    None
}

/// The real path nearest to one that a file tool did not find.
pub fn path(_missing: &Redacted, _cwd: &str, _root: &str, _lookup: &dyn Lookup) -> Option<Redacted> {
    None
}

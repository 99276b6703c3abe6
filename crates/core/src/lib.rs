//! Everything that Moth decides. Internal to `moth-mcp`: this API may change in any release.
//!
//! Invariant: no I/O, clock or environment. Time comes with each event, and the disk through [`lookup::Lookup`].

pub mod correct;
pub mod diagnose;
pub mod digest;
pub mod event;
pub mod lookup;
pub mod redact;
pub mod rules;
pub mod settings;
pub mod shell;
pub mod text;

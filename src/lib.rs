//! The doors to Moth's memory, shared by the `moth` and `moth-mcp` programs. Internal: it offers no library API.
//!
//! Invariant: a door translates and prints. It decides nothing.

mod cli;
mod hooks;
mod import;
mod setup;

pub use cli::run;

//! Everything that Moth keeps or reads on disk. Internal to `moth-mcp`: this API may change in any release.
//!
//! Invariant: knows no client, protocol or terminal.

pub mod disk;
pub mod project_rules;

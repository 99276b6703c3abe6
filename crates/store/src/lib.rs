//! Everything that Moth keeps or reads on disk. Internal to `moth-mcp`: this API may change in any release.
//!
//! Invariant: knows no client, protocol or terminal.

pub mod disk;
mod error;
pub mod health;
mod home;
mod project;
pub mod project_rules;
pub mod settings;
pub mod team;

pub use error::{Error, Result};
pub use home::Home;
pub use project::Project;

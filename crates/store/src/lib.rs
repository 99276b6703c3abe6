//! Everything that Moth keeps or reads on disk. Internal to `moth-mcp`: this API may change in any release.
//!
//! Invariant: knows no client, protocol or terminal.

mod analyses;
mod database;
pub mod disk;
mod error;
mod events;
pub mod health;
mod home;
mod ledger;
pub mod manage;
mod project;
pub mod project_rules;
mod quiet;
pub mod settings;
mod store;
pub mod team;
mod upkeep;
pub mod views;

pub use analyses::{AnalysisRequest, FixResult, MAX_ERROR_BYTES, Recorded, analyze, remember};
pub use database::Patience;
pub use error::{Error, Result};
pub use events::Events;
pub use home::Home;
pub use project::Project;
pub use store::Store;

/// Unix seconds.
pub fn now() -> f64 {
    jiff::Timestamp::now().as_millisecond() as f64 / 1000.0
}

fn timestamp(seconds: f64) -> jiff::Timestamp {
    jiff::Timestamp::from_millisecond((seconds * 1000.0) as i64).unwrap_or_default()
}

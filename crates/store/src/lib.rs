//! Everything that Moth keeps or reads on disk. Internal to `moth-mcp`: this API may change in any release.
//!
//! Invariant: it keeps and fetches what it is asked to. It knows no use case, client, protocol or terminal.
#![cfg_attr(not(test), warn(unused_crate_dependencies))]

mod analyses;
mod checkouts;
mod database;
pub mod disk;
mod error;
pub mod health;
mod home;
pub mod ledger;
mod marks;
mod own_names;
mod project;
pub mod project_files;
mod schema;
pub mod settings;
mod store;
pub mod team;

pub use analyses::Analyses;
pub use checkouts::{creation_time, memories, roots_sharing};
pub use database::{Access, Patience};
pub use error::{Abort, Error, Result};
pub use home::{Home, own_homes};
pub use ledger::{BanScope, Ledger};
pub use own_names::own_names;
pub use project::{Identity, Project, resolve};
pub use store::{Site, Store};

/// Unix seconds.
pub fn now() -> f64 {
    jiff::Timestamp::now().as_millisecond() as f64 / 1000.0
}

pub fn timestamp(seconds: f64) -> jiff::Timestamp {
    jiff::Timestamp::from_millisecond((seconds * 1000.0) as i64).unwrap_or_default()
}

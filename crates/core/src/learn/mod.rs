//! Works out what cured an error, from what an agent did between seeing it and seeing it gone.
//!
//! Invariant: every string in here is cut from text that was redacted.

mod act;
mod cause;
mod difference;
mod episode;
mod invocation;
mod journal;
mod relation;
mod relevance;
mod rewrite;

pub use act::Deed;
pub use episode::{Insight, Recovery, Sighting};
pub use invocation::Invocation;
pub use journal::{Journal, MetError};
pub use relevance::Symptom;
pub use rewrite::Rewrite;

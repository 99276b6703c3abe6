//! Works out what cured an error, from what an agent did between seeing it and seeing it gone.
//!
//! Invariant: every string in here is cut from text that was redacted.

mod cause;
mod invocation;
mod journal;
mod relevance;
mod rewrite;
mod rewrite_diff;
mod step;
mod verdict;

pub use invocation::{Invocation, gist};
pub use journal::{Insight, Journal, Sighting};
pub use relevance::Symptom;
pub use rewrite::Rewrite;
pub use step::Deed;
pub use verdict::{Run, runs};

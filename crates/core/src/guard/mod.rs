//! Knows when a call cannot end differently, and when a user has banned it.
//!
//! Invariant: a wrong block is worse than no block, so every doubt lets the call run.

mod addresses;
pub mod ban;
mod output;
mod outside;
mod spread;
mod stamps;
mod streak;

pub use addresses::{is_host, names_a_server};
pub use ban::forbids;
pub use outside::{depends_on_the_outside, may_be_a_sandboxs_refusal, may_reach_anywhere};
pub use spread::Spread;
pub use stamps::Stamps;
pub use streak::{Ruling, Streak, call_key};

//! The changes that a person or a model makes by hand.

mod bans;
mod forget;
mod share;
mod state;

pub use forget::Forgotten;
pub use share::Shared;

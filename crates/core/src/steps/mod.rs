//! Works out how each command of a call ended.

pub(crate) mod outcome;
pub mod reports;

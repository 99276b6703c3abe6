//! What `moth doctor` needs to know: when hooks fired, what went wrong in them, and what is wrong now.

mod problems;
mod traces;

pub use problems::{Problem, problems};
pub use traces::{Fault, last_fired, note_fault, note_fired, recent_faults};

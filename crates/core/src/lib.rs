//! Everything that Moth decides. Internal to `moth-mcp`: this API may change in any release.
//!
//! Invariant: no I/O, clock or environment. Time comes with each event, and the disk through [`lookup::Lookup`].

pub mod analysis;
pub mod correct;
pub mod diagnose;
pub mod diagnosis;
pub mod digest;
pub mod engine;
pub mod event;
pub mod fix;
pub mod guard;
pub mod identity;
pub mod learn;
pub mod lesson;
pub mod lookup;
pub mod memory;
pub mod model_answer;
mod outcome;
pub mod paths;
pub mod recall;
pub mod redact;
pub mod rules;
pub mod session;
pub mod settings;
pub mod shell;
mod start_brief;
pub mod text;
pub mod wording;

/// In seconds, the unit of every time in Moth.
pub const DAY: f64 = 86_400.0;

/// Pushes onto a list that drops its oldest item when it is full.
fn push_bounded<T>(list: &mut Vec<T>, item: T, most: usize) {
    if list.len() >= most {
        list.remove(0);
    }
    list.push(item);
}

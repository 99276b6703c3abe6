//! Text for people. It holds colour codes, which the output stream strips when it is not a terminal.
//!
//! Invariant: stored text goes through [`safe`], so it cannot drive the terminal.

mod brief;
mod changes;
pub mod demo;
mod errors;
mod import;
mod lesson_table;
mod lessons;
mod log;
pub mod memories;
pub mod playbook;
mod problems;
mod recorded;
mod report;
pub mod rules;
mod sharing;
pub mod tools;

use anstyle::{AnsiColor, Style};
pub use brief::{Brief, brief};
pub use changes::{RELEASED, allowed, cleared, forbidden, forgotten, noted, restorable, steered};
pub use errors::{WORKED_IS_DERIVED, error, next_step};
pub use import::imported;
pub use lessons::{filtered_status, found, lesson, status, status_in_full};
pub use log::log;
use moth_core::base::text;
pub use problems::problem;
pub use recorded::recorded;
pub use report::report;
pub use sharing::{reason_to_hold, shared};

const STRONG: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();
const GOOD: Style = AnsiColor::Green.on_default();
const BAD: Style = AnsiColor::Red.on_default();

pub fn safe(stored: &str) -> String {
    text::one_line(stored, 2_000)
}

fn styled(style: Style, text: impl std::fmt::Display) -> String {
    format!("{style}{text}{style:#}")
}

/// A labelled line. Nothing if there is no value.
fn row(label: &str, value: &str) -> String {
    if value.is_empty() {
        String::new()
    } else {
        format!("  {} {}\n", styled(FAINT, format!("{label:<9}")), safe(value))
    }
}

/// Several lines of stored text, indented.
fn block(stored: &str) -> String {
    stored.lines().map(|line| format!("    {}\n", line.replace('\t', "    ").replace(text::is_invisible, ""))).collect()
}

/// `1 fix`, `2 fixes`, `2 entries`.
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    match number.try_into().unwrap_or_default() {
        1 => format!("1 {noun}"),
        number => format!("{number} {}", plural(noun)),
    }
}

fn plural(noun: &str) -> String {
    match noun.strip_suffix("ry") {
        Some(stem) => format!("{stem}ries"),
        None if noun.ends_with('x') => format!("{noun}es"),
        None => format!("{noun}s"),
    }
}

fn local_time(time: jiff::Timestamp) -> String {
    time.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%F %R").to_string()
}

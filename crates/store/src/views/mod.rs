//! What people and plugins are shown. These shapes are the JSON of the CLI, the stream and the panel: add, never rename.

mod lessons;
mod report;
mod search;

pub use lessons::{FixView, LessonView, Status};
pub(crate) use lessons::{kindred_fixes, lesson_view, resolve_id, short_id};
pub use report::{Day, LogView, Report, Totals};

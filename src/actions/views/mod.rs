//! What people and plugins are shown. These shapes are the JSON of the CLI, the stream and the panel: add, never rename.

mod lessons;
mod report;
mod search;

pub(super) use lessons::lesson_view;
pub use lessons::{FixView, LessonView, Status, lesson, status};
pub use report::{LogView, Report, log, most_repeated, report};
pub use search::search;

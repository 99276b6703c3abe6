//! The status and the search, with only the lessons that somebody asks for.

use moth_core::diagnose::{Category, Stack};
use moth_core::memory::lesson;
use moth_store::Store;
use serde::Serialize;

use super::lessons::{LessonView, Status, status};
use super::search::{MOST_WORDS, latest_matching, search};
use crate::actions::Result;

/// A lesson must meet all that is given.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct LessonFilter {
    pub state: Option<lesson::Status>,
    pub category: Option<Category>,
    pub stack: Option<Stack>,
    /// A part of the command, in either case.
    pub command: Option<String>,
    /// The lesson or one of its fixes is muted.
    pub muted: bool,
}

#[derive(Debug, Serialize)]
pub struct FilteredStatus {
    #[serde(flatten)]
    pub status: Status,
    /// The limit left out lessons that match.
    pub more: bool,
}

pub fn filtered_status(store: &mut Store, filter: &LessonFilter, limit: usize) -> Result<FilteredStatus> {
    let mut lessons = latest_matching(store, &filter.words(), |lesson| filter.admits(lesson), limit.saturating_add(1))?;
    let more = lessons.len() > limit;
    lessons.truncate(limit);
    Ok(FilteredStatus { status: Status { lessons, ..status(store, 0)? }, more })
}

pub fn filtered_search(store: &mut Store, text: &str, filter: &LessonFilter, limit: usize) -> Result<Vec<LessonView>> {
    let found = search(store, text, if filter.admits_all() { limit } else { usize::MAX })?;
    Ok(found.into_iter().filter(|lesson| filter.admits(lesson)).take(limit).collect())
}

impl LessonFilter {
    pub fn admits_all(&self) -> bool {
        *self == Self::default()
    }

    /// What a search would find each matching lesson by.
    fn words(&self) -> Vec<String> {
        let of_command = self.command.iter().flat_map(|command| command.split([' ', '`']).take(MOST_WORDS));
        let kinds = self.category.map(Category::name).into_iter().chain(self.stack.map(Stack::name));
        of_command.map(str::to_lowercase).chain(kinds.map(str::to_owned)).collect()
    }

    fn admits(&self, lesson: &LessonView) -> bool {
        let command = lesson.command.as_deref().unwrap_or_default().to_lowercase();
        self.state.is_none_or(|state| state == lesson.status)
            && (lesson.has_muted() || !self.muted)
            && self.category.is_none_or(|category| category == lesson.category)
            && self.stack.is_none_or(|stack| stack == lesson.stack)
            && self.command.as_ref().is_none_or(|part| command.contains(&part.to_lowercase()))
    }
}

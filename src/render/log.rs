//! What Moth has told or blocked.

use moth_core::memory::Speech;

use super::{BAD, FAINT, STRONG, block, local_time, safe, styled};
use crate::actions::views::LogView;

pub fn log(entries: &[LogView]) -> String {
    let entry = |entry: &LogView| {
        let (style, kind) = match entry.kind {
            Speech::Brief => (STRONG, "briefed"),
            Speech::Advice => (STRONG, "advised"),
            Speech::Warning => (BAD, "warned"),
            Speech::Block => (BAD, "blocked"),
        };
        let about =
            [Some(local_time(entry.time)), entry.client.as_deref().map(safe), entry.lesson.as_deref().map(safe)];
        let about = about.into_iter().flatten().collect::<Vec<_>>().join(" · ");
        format!("{} {} {}\n{}\n", styled(style, kind), styled(FAINT, about), call(entry), block(&entry.text))
    };
    if entries.is_empty() {
        "Moth has said nothing in this project yet.".to_owned()
    } else {
        entries.iter().map(entry).collect()
    }
}

pub(super) fn call(entry: &LogView) -> String {
    safe(entry.command.as_deref().or(entry.tool.as_deref()).unwrap_or_default())
}

//! The memories of all repositories on this machine.

use super::{FAINT, STRONG, count, local_time, safe, styled};
use crate::actions::memories::{MemoryView, Whereabouts};

pub fn listing(memories: &[MemoryView]) -> String {
    let has = |state| memories.iter().any(|memory| memory.state == state);
    let mut text = entries(memories);
    if memories.is_empty() {
        text += "No repository has a memory on this machine yet.\n";
    }
    if has(Whereabouts::Gone) {
        text += "\n`moth prune` removes the memories of projects that are gone.\n";
    }
    if has(Whereabouts::Unknown) {
        text += "\nAn earlier Moth kept no names. Such a memory gets its name when Moth next runs in its project.\n\
            `moth prune ID` removes one.\n";
    }
    text
}

pub fn question(memories: &[MemoryView]) -> String {
    let warning = "A project that was only moved takes its memory along when Moth next runs in it.";
    format!("{}\n{warning}\nRemove {} for good?", entries(memories), count(memories.len(), "memory"))
}

pub fn pruned(memories: &[MemoryView], dry_run: bool) -> String {
    match (memories, dry_run) {
        ([], _) => "No memory belongs to a project that is known to be gone.".to_owned(),
        (_, true) => format!("This would remove {}:\n{}", count(memories.len(), "memory"), entries(memories)),
        (_, false) => format!("Removed {}:\n{}", count(memories.len(), "memory"), entries(memories)),
    }
}

fn entries(memories: &[MemoryView]) -> String {
    memories.iter().map(entry).collect()
}

fn entry(memory: &MemoryView) -> String {
    let name = memory.name.as_deref().unwrap_or("(no name)");
    let lessons = memory.lessons.map_or("cannot be read".to_owned(), |lessons| count(lessons, "lesson"));
    let gone = if memory.state == Whereabouts::Gone { "gone, " } else { "" };
    let facts = format!("{gone}{lessons}, {} KiB, used {}", memory.bytes / 1024, local_time(memory.last_used));
    let elsewhere = memory.checkouts.iter().filter(|root| root.as_str() != name);
    let roots = String::from_iter(elsewhere.map(|root| format!("          {}\n", safe(root))));
    format!("{}  {}  {}\n{roots}", safe(&memory.id), styled(STRONG, safe(name)), styled(FAINT, facts))
}

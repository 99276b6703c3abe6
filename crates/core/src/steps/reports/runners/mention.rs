//! The places that tell of a failing test, and how they become one entry.

use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::Range;

use crate::steps::reports::Failing;

/// One place that tells of a failing test: a progress line, its details, or its entry in a summary.
pub(super) struct Mention {
    pub name: String,
    reason: String,
    /// The reason may be shortened, so one from another mention is preferred.
    is_brief: bool,
    pub lines: Range<usize>,
    naming: Naming,
}

/// Some runners print a test's whole name in one place and a part of it in another. A key ties the two together.
enum Naming {
    Whole { key: Option<String> },
    Partial { key: String },
}

impl Mention {
    pub fn new(name: impl Into<String>, lines: Range<usize>) -> Self {
        Self { name: name.into(), reason: String::new(), is_brief: false, lines, naming: Naming::Whole { key: None } }
    }

    pub fn line(name: impl Into<String>, at: usize) -> Self {
        Self::new(name, at..at + 1)
    }

    pub fn because(self, reason: Option<&str>) -> Self {
        Self { reason: reason.unwrap_or_default().trim().to_owned(), ..self }
    }

    pub fn briefly_because(self, reason: Option<&str>) -> Self {
        Self { is_brief: true, ..self.because(reason) }
    }

    /// Lends its name to a partial mention with the same key.
    pub fn known_as(self, key: impl Into<String>) -> Self {
        Self { naming: Naming::Whole { key: Some(key.into()) }, ..self }
    }

    /// Its name is only the best guess, for when no whole mention has the same key.
    pub fn partial(self, key: impl Into<String>) -> Self {
        Self { naming: Naming::Partial { key: key.into() }, ..self }
    }
}

/// Tests that share a key are mentioned in the same order in both places.
pub(super) fn complete_names(mentions: &mut [Mention]) {
    let mut whole_names = HashSet::new();
    let mut by_key: HashMap<String, VecDeque<String>> = HashMap::new();
    for mention in mentions.iter() {
        if let Naming::Whole { key: Some(key) } = &mention.naming
            && whole_names.insert(mention.name.clone())
        {
            by_key.entry(key.clone()).or_default().push_back(mention.name.clone());
        }
    }
    for mention in mentions.iter_mut().filter(|mention| !whole_names.contains(&mention.name)) {
        if let Naming::Partial { key } = &mention.naming
            && let Some(names) = by_key.get_mut(key)
        {
            mention.name.clone_from(&names[0]);
            names.rotate_left(1);
        }
    }
}

/// One entry for each name, in the order of first mention.
pub(super) fn by_name<'a>(mentions: impl Iterator<Item = &'a Mention>) -> Vec<Failing> {
    let mut failing: Vec<Failing> = Vec::new();
    let mut places = HashMap::new();
    let mut explained = HashSet::new();
    for Mention { name, reason, is_brief, lines, .. } in mentions {
        let place = *places.entry(name).or_insert_with(|| {
            failing.push(Failing { name: name.clone(), ..Failing::default() });
            failing.len() - 1
        });
        let one = &mut failing[place];
        let is_first_full_reason = !reason.is_empty() && !is_brief && explained.insert(place);
        if is_first_full_reason || one.reason.is_empty() {
            one.reason.clone_from(reason);
        }
        match one.lines.last_mut() {
            Some(last) if (last.start..=last.end).contains(&lines.start) => last.end = last.end.max(lines.end),
            _ => one.lines.push(lines.clone()),
        }
    }
    failing
}

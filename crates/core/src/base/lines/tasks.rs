//! The labels that task runners put before each line of a task's output.
//!
//! A program's own log may look the same (`[Parser] …`, `go build: …`). So a label is taken off only if the runner
//! announced it somewhere in the output, or if it is named as tasks are.

use std::collections::HashSet;

use super::{Tag, after_timestamp, untagged};
use crate::base::scan::{Scan, is_word, located};

const LONGEST_LABEL: usize = 120;

const USUAL_TASKS: &[&str] =
    &["build", "test", "tests", "lint", "dev", "typecheck", "type-check", "check-types", "start", "check", "e2e"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Style {
    /// `[lint] text`, from mise and concurrently.
    Bracketed,
    /// `web:lint: text`, from turbo.
    Joined,
    /// `web lint: text`, from `pnpm -r` and `bun --filter`.
    Spaced,
    /// `web: text`, from nx and lerna.
    Project,
    /// `web-1  | text`, from Compose.
    Piped,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Label<'a> {
    style: Style,
    name: &'a str,
}

#[derive(Default)]
pub struct Tasks<'a> {
    announced: HashSet<Label<'a>>,
}

impl<'a> Tasks<'a> {
    pub fn announced_in(output: &'a str) -> Self {
        const MARKS: &[&str] = &[
            "$ ",
            ": > ",
            "task failed",
            ": cache ",
            "xited with code ",
            ": Done",
            ": Failed",
            "nx run ",
            "Attaching to ",
        ];
        let mut announced = HashSet::new();
        if output.has_any(MARKS) {
            for line in output.lines().map(str::trim_end) {
                let line = after_timestamp(line).unwrap_or(line);
                announced.extend(announcement(line));
                let services = line.strip_prefix("Attaching to ").into_iter().flat_map(|names| names.split(", "));
                announced.extend(services.map(|name| Label { style: Style::Piped, name }));
            }
        }
        Self { announced }
    }

    /// The task that printed a line, and what it printed.
    pub fn split<'b>(&self, line: &'b str) -> Option<(&'b str, &'b str)> {
        let (label, text) = labelled(line)?;
        (self.announced.contains(&label) || is_named_as_task(label, text)).then_some((label.name, text))
    }
}

/// The label that a runner's own line, at the start or the end of a task, shows to be in use.
fn announcement(line: &str) -> Option<Label<'_>> {
    if let Some(target) = line.strip_prefix("> nx run ") {
        return Some(Label { style: Style::Project, name: target.before(":") });
    }
    let Some((label, text)) = labelled(line) else {
        // pnpm: `packages/web build$ tsc`.
        let (package, rest) = first_word(line)?;
        let task = first_word(rest.strip_prefix(' ')?)?.0.strip_suffix('$')?;
        return Some(Label { style: Style::Spaced, name: &line[..package.len() + 1 + task.len()] });
    };
    let is_runners_own = match label.style {
        Style::Bracketed => {
            let ends = text.rsplit_once(" exited with code ").is_some_and(|(_, code)| code.is_number());
            untagged(line).0 == Tag::None && (text.starts_with("$ ") || text == "ERROR task failed" || ends)
        }
        Style::Joined => text.starts_with_any(&["cache miss, ", "cache hit, ", "cache bypass, ", "ERROR: command fin"]),
        Style::Spaced => {
            text.starts_with("Exited with code ") || ["Done", "Failed"].contains(&text) && has_usual_task(label)
        }
        Style::Project => label.name.starts_with('@') && text.starts_with_any(&["$ ", "> "]),
        Style::Piped => false,
    };
    is_runners_own.then_some(label)
}

fn is_named_as_task(label: Label<'_>, text: &str) -> bool {
    match label.style {
        Style::Bracketed => label.name.len() == 1 && label.name.is_number() || has_usual_task(label),
        Style::Joined => has_usual_task(label),
        Style::Spaced => has_usual_task(label) && (label.name.contains('/') || located(text).is_some()),
        Style::Project => label.name.starts_with('@') && located(text).is_some(),
        Style::Piped => {
            let is_replica = label.name.rsplit_once(['-', '_']).is_some_and(|(_, replica)| replica.is_number());
            is_replica && label.name.starts_with(is_word)
        }
    }
}

fn has_usual_task(Label { style, name }: Label<'_>) -> bool {
    let task = match style {
        Style::Joined => name.after(":"),
        Style::Spaced => name.after(" "),
        _ => Some(name),
    };
    task.is_some_and(|task| USUAL_TASKS.contains(&task.before(":")))
}

/// What has the shape of a label at the start of a line, and the text after it.
fn labelled(line: &str) -> Option<(Label<'_>, &str)> {
    let (first, rest) = first_word(line)?;
    let (style, name, rest) = if let Some(name) = first.strip_prefix('[') {
        (Style::Bracketed, name.strip_suffix(']')?, rest)
    } else if let Some(name) = first.strip_suffix(':') {
        (if name.contains(':') { Style::Joined } else { Style::Project }, name, rest)
    } else if let Some(rest) = rest.trim_start_matches(' ').strip_prefix('|') {
        (Style::Piped, first, rest)
    } else {
        let (second, rest) = first_word(rest.strip_prefix(' ')?)?;
        (Style::Spaced, &line[..first.len() + 1 + second.strip_suffix(':')?.len()], rest)
    };
    let is_name = name.starts_with(|first| is_word(first) || matches!(first, '@' | '.' | '/'))
        && name.chars().all(|character| is_word(character) || "@/.:-# ".contains(character))
        && !name.contains(": ");
    is_name.then(|| (Label { style, name }, rest.strip_prefix(' ').unwrap_or(rest)))
}

/// The word that a line starts with, and the rest from the space on.
fn first_word(line: &str) -> Option<(&str, &str)> {
    let length = line.bytes().take(LONGEST_LABEL).take_while(|byte| *byte != b' ').count();
    (1..LONGEST_LABEL).contains(&length).then(|| line.split_at(length))
}

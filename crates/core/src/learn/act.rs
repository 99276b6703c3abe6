//! The things that an agent does which could cure an error.

use serde::{Deserialize, Serialize};

use super::invocation::Invocation;
use crate::base::scan::Scan;
use crate::base::words::has_opaque_word;
use crate::base::{paths, text};
use crate::command::{Effect, Placement};
use crate::redact::{MARK, Redacted};
use crate::shell::Joint;
use crate::tools::{Edits, Role, Trait};

/// In a file's name, in lower case.
const SIGNS_OF_SECRETS: &[&str] = &[
    ".env",
    "secret",
    "credential",
    "passw",
    "token",
    ".pem",
    ".key",
    "npmrc",
    "netrc",
    "pypirc",
    "pgpass",
    "tfvars",
    "id_",
];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Act {
    pub number: u32,
    /// The same for the acts of one call.
    #[serde(default)]
    pub call: u32,
    pub agent: String,
    pub deed: Deed,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Deed {
    Ran {
        command: Invocation,
    },
    /// The command with this digest is still running, so nobody knows what it has done.
    Started(String),
    Edited {
        path: String,
        excerpt: Option<String>,
    },
    /// Something may have changed that cannot be told as a cure: a human's turn, an unknown tool, throwaway code.
    #[default]
    Unseen,
    Stashed,
    /// Another branch was checked out, or changes were undone.
    Reverted,
}

impl Deed {
    /// After this, a pass says nothing about the work that failed.
    pub(super) fn puts_work_aside(&self) -> bool {
        matches!(self, Self::Stashed | Self::Reverted)
    }

    pub(super) fn is_unseen(&self) -> bool {
        matches!(self, Self::Unseen | Self::Started(_))
    }

    /// `path` is absolute. The excerpt is the first run of changed lines.
    pub fn edit(path: &Redacted, old: &Redacted, new: &Redacted) -> Self {
        let lines = |from: &'_ Redacted, other: &'_ Redacted| {
            let others: std::collections::HashSet<&str> = other.lines().map(str::trim).collect();
            let all = from.lines().map(str::trim).filter(|line| !line.is_empty());
            let own = all.skip_while(|line| others.contains(line)).take_while(|line| !others.contains(line));
            text::one_line(&own.take(3).collect::<Vec<_>>().join(" "), 110).replace('`', "'")
        };
        let excerpt = match (lines(old, new), lines(new, old)) {
            _ if holds_secrets(path) => None,
            (was, now) if was.is_empty() && now.is_empty() => None,
            (was, now) if now.is_empty() => Some(format!("remove `{was}`")),
            (was, now) if was.is_empty() => Some(format!("add `{now}`")),
            (was, now) => Some(format!("replace `{}` with `{now}`", text::clip(&was, 60))),
        };
        Self::Edited { path: path.to_string(), excerpt: excerpt.filter(|excerpt| is_harmless(excerpt)) }
    }

    /// What one simple command did. `throwaway` says that it runs code which the agent has just written.
    pub(super) fn of(invocation: &Invocation, throwaway: bool) -> Vec<Self> {
        let command = invocation.command();
        let only_steers_the_shell =
            [Trait::ChangesFolder, Trait::LeavesFolder, Trait::SetsOptions].into_iter().any(|it| command.has(it));
        let sets_a_variable = command.program().is_empty() && command.effect == Effect::SetsShell;
        let changes_contents = command.effect == Effect::Edits && !command.has(Trait::Creates);
        let only_judges = matches!(command.role, Role::Test | Role::Check);
        let needs_its_line = command.joint == Joint::Pipe || command.placement == Placement::Substitution;
        // Some builds see only the files that have been added to version control.
        let only_records = command.has(Trait::Records) && !command.has(Trait::Tracks);
        let gives_up = invocation.words.iter().any(|word| invocation.quits_by(word));
        if command.effect == Effect::Reads || only_steers_the_shell || sets_a_variable || only_records {
            Vec::new()
        } else if command.has(Trait::Stashes) {
            vec![Self::Stashed]
        } else if command.has(Trait::Reverts) || gives_up && command.role == Role::Change {
            vec![Self::Reverted]
        } else if invocation.is_one_off() {
            vec![Self::Unseen]
        } else if changes_contents {
            command.written.iter().take(4).map(|file| Self::edit_by(invocation, file)).collect()
        } else if only_judges {
            Vec::new()
        } else if invocation.seems_to_look() {
            // It is no cure to tell, and yet it may have changed something.
            vec![Self::Unseen]
        } else if throwaway || gives_up || needs_its_line || invocation.abridged || command.input.is_some() {
            vec![Self::Unseen]
        } else {
            vec![Self::Ran { command: invocation.clone() }]
        }
    }

    /// A command that carries its edit as a script says all there is to say of it.
    fn edit_by(invocation: &Invocation, file: &str) -> Self {
        let path = paths::join(&invocation.folder, file);
        let carries_its_edit = invocation.command().usage.edits == Some(Edits::AfterFirst);
        let tellable = carries_its_edit && !invocation.abridged && !holds_secrets(&path);
        let excerpt =
            Some(format!("`{}`", invocation.text())).filter(|text| tellable && text.len() < 160 && is_harmless(text));
        Self::Edited { path, excerpt }
    }
}

/// An edit may hold a value without the name that would get it redacted.
fn is_harmless(excerpt: &str) -> bool {
    !excerpt.contains(MARK) && !has_opaque_word(excerpt)
}

/// Any line of such a file may be a secret, whatever it looks like.
fn holds_secrets(path: &str) -> bool {
    let name = paths::base_name(path).to_lowercase();
    name.has_any(SIGNS_OF_SECRETS)
}

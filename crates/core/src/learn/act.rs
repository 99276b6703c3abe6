//! The things that an agent does which could cure an error.

use serde::{Deserialize, Serialize};

use super::invocation::Invocation;
use super::verdict::Run;
use crate::base::{paths, text};
use crate::redact::{MARK, Redacted};
use crate::shell::{Effect, Joint, among};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Act {
    pub number: u32,
    pub agent: String,
    pub deed: Deed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Deed {
    Ran {
        command: Invocation,
        installs: bool,
    },
    Edited {
        path: String,
        excerpt: Option<String>,
    },
    /// Something may have changed that cannot be told as a cure: a human's turn, an unknown tool, throwaway code.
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

    /// `path` is absolute. The excerpt is the first new text.
    pub fn edit(path: &Redacted, old: &Redacted, new: &Redacted) -> Self {
        let lines = |from: &'_ Redacted, other: &'_ Redacted| {
            let others: std::collections::HashSet<&str> = other.lines().map(str::trim).collect();
            let own = from.lines().map(str::trim).filter(|line| !line.is_empty() && !others.contains(line));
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
    pub(super) fn of(run: &Run<'_>, throwaway: bool) -> Vec<Self> {
        let (part, command) = (run.part, &run.invocation);
        let verb = command.subcommand().unwrap_or_default();
        match (part.effect, command.family()) {
            (Effect::Reads, _) | (_, "cd" | "pushd" | "popd" | "set" | "sleep" | "wait" | "exit") => Vec::new(),
            (_, "git") if among(verb, "add commit push tag") => Vec::new(),
            (_, "git") if verb == "stash" => vec![Self::Stashed],
            (_, "git") if among(verb, "checkout switch restore reset revert") => {
                let branches_off = command.arguments().iter().any(|word| among(word, "-b -c"));
                if branches_off { Vec::new() } else { vec![Self::Reverted] }
            }
            _ if command.is_one_off() => vec![Self::Unseen],
            (Effect::Edits, program) if !part.written.is_empty() && !among(program, "cp ln mkdir touch chmod") => {
                let edited = |file: &String| {
                    let path = paths::join(&command.folder, file);
                    let tellable = program == "sed" && !command.abridged && !holds_secrets(&path);
                    let excerpt = Some(format!("`{}`", command.text()))
                        .filter(|text| tellable && text.len() < 160 && is_harmless(text));
                    Self::Edited { path, excerpt }
                };
                part.written.iter().take(4).map(edited).collect()
            }
            (Effect::Writes, _)
                if command.runs_tests() || command.only_looks() || among(verb, "check lint clippy vet") =>
            {
                Vec::new()
            }
            _ if throwaway || part.joint == Joint::Pipe || command.abridged || part.stdin_text.is_some() => {
                vec![Self::Unseen]
            }
            (effect, _) => vec![Self::Ran { command: command.clone(), installs: effect == Effect::Installs }],
        }
    }
}

/// An edit may hold a value without the name that would get it redacted.
fn is_harmless(excerpt: &str) -> bool {
    let is_opaque = |word: &str| {
        word.len() >= 10 && word.contains(char::is_alphabetic) && word.matches(char::is_numeric).count() >= 2
    };
    !excerpt.contains(MARK) && !excerpt.split(|c: char| !c.is_alphanumeric()).any(is_opaque)
}

/// Any line of such a file may be a secret, whatever it looks like.
fn holds_secrets(path: &str) -> bool {
    let name = paths::base_name(path).to_lowercase();
    [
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
    ]
    .iter()
    .any(|sign| name.contains(sign))
}

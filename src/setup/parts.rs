//! One thing that Moth puts into one file: how to add it, find it and take it out.

use std::path::PathBuf;

use anyhow::Result;
use sha2::{Digest, Sha256};

use super::formats::hooks::Hooks;
use super::formats::servers::Server;
use super::formats::{json, patch, toml};
use super::ledger::Trace;
use super::program::{self, ON_PATH};

const ENTRY: &str = "entry";
const PROGRAM_LINE: &str = "const MOTH = ";

pub struct Part {
    pub path: PathBuf,
    pub kind: Kind,
}

pub enum Kind {
    Hooks(Hooks),
    Server(Server),
    /// Holds the program.
    TomlServer(String),
    /// The row that loads the plugin into DeepSeek Harness. Holds the program.
    Patch(String),
    /// The whole text of a file that runs Moth from inside the client.
    Plugin(String),
    Skill(&'static str),
}

/// What a file holds of a part.
#[derive(Default)]
pub struct Found {
    pub is_complete: bool,
    /// Some of it can only have come from `moth init`.
    pub is_ours: bool,
    pub programs: Vec<String>,
}

/// Whether a part was left as it is, because the user wrote or changed it.
#[derive(PartialEq)]
pub enum Outcome {
    Done,
    Theirs,
}

impl Kind {
    pub fn plugin(source: &str, program: &str) -> Self {
        let line = |program: &str| format!("{PROGRAM_LINE}{};", serde_json::json!(program));
        Self::Plugin(source.replacen(&line(ON_PATH), &line(program), 1))
    }

    pub fn label(&self) -> &'static str {
        match self {
            Self::Hooks(_) => "hooks",
            Self::Server(_) | Self::TomlServer(_) => "MCP server",
            Self::Patch(_) => "patch row",
            Self::Plugin(_) => "plugin",
            Self::Skill(_) => "skill",
        }
    }

    pub fn find(&self, text: &str) -> Result<Found> {
        let server = |program: Option<String>| Found {
            is_complete: program.is_some(),
            is_ours: false,
            programs: program.into_iter().filter(|program| program::is_moth(program)).collect(),
        };
        Ok(match self {
            Self::Hooks(hooks) => {
                let handlers = hooks.find(&json::read(text)?);
                Found {
                    is_complete: hooks.events.iter().all(|event| handlers.iter().any(|it| it.event == *event)),
                    is_ours: handlers.iter().any(|handler| handler.call.is_ours),
                    programs: handlers.into_iter().map(|handler| handler.call.program).collect(),
                }
            }
            Self::Server(entry) => server(entry.program(text)?),
            Self::TomlServer(_) => server(toml::program(text)?),
            Self::Patch(_) => Found { is_ours: patch::own_row(text).is_some(), ..server(patch::program(text)?) },
            Self::Plugin(_) => {
                let programs = Vec::from_iter(plugin_program(text));
                Found { is_complete: !text.is_empty(), is_ours: !programs.is_empty(), programs }
            }
            Self::Skill(_) => Found { is_complete: !text.is_empty(), ..Found::default() },
        })
    }

    /// `is_first` says that Moth has not been set up in this client before, so whatever is there is the user's.
    pub fn add(&self, text: &mut String, trace: &mut Trace, is_first: bool) -> Result<Outcome> {
        if is_first {
            trace.theirs.insert(ENTRY.to_owned());
        }
        let is_rewritten_row =
            matches!(self, Self::Patch(_)) && self.find(text).map(|it| it.is_complete && !it.is_ours)?;
        if is_rewritten_row || self.is_theirs(text, trace)? {
            return Ok(Outcome::Theirs);
        }
        trace.theirs.remove(ENTRY);
        match self {
            Self::Hooks(hooks) => hooks.add(text, trace)?,
            Self::Server(server) => server.add(text, trace)?,
            Self::TomlServer(program) => toml::add(text, program)?,
            Self::Patch(program) => patch::add(text, program)?,
            Self::Plugin(ours) => put_whole(text, ours, trace),
            Self::Skill(ours) => put_whole(text, ours, trace),
        }
        Ok(Outcome::Done)
    }

    pub fn remove(&self, text: &mut String, trace: &Trace) -> Result<Outcome> {
        match self {
            Self::Hooks(hooks) => hooks.remove(text, trace)?,
            _ if !self.find(text)?.is_complete => {}
            _ if self.is_theirs(text, trace)? => return Ok(Outcome::Theirs),
            Self::Server(server) => server.remove(text, trace)?,
            Self::TomlServer(_) => toml::remove(text)?,
            Self::Patch(_) => patch::remove(text)?,
            Self::Plugin(_) | Self::Skill(_) => text.clear(),
        }
        Ok(Outcome::Done)
    }

    /// Whether the user put their own in this part's place, before Moth came or since.
    fn is_theirs(&self, text: &str, trace: &Trace) -> Result<bool> {
        let found = self.find(text)?;
        let is_edited = |ours: &str| digest(text) != digest(ours) && Some(digest(text)) != trace.digest;
        let is_replaced = match self {
            // Hooks are told apart one by one.
            Self::Hooks(_) => return Ok(false),
            Self::Server(_) | Self::TomlServer(_) => found.programs.is_empty(),
            Self::Patch(_) => false,
            Self::Plugin(ours) => is_edited(ours),
            Self::Skill(ours) => is_edited(ours),
        };
        Ok(found.is_complete && (is_replaced || trace.theirs.contains(ENTRY)))
    }
}

fn plugin_program(text: &str) -> Option<String> {
    let literal = text.lines().find_map(|line| line.strip_prefix(PROGRAM_LINE)?.strip_suffix(';'))?;
    serde_json::from_str(literal).ok()
}

/// Git may check a file out with other line endings.
pub fn digest(text: &str) -> String {
    Sha256::digest(text.replace("\r\n", "\n")).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn put_whole(text: &mut String, ours: &str, trace: &mut Trace) {
    if digest(text) != digest(ours) {
        ours.clone_into(text);
    }
    trace.digest = Some(digest(ours));
}

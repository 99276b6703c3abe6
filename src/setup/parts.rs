//! One thing that Moth puts into one file: how to add it, find it and take it out.

use std::path::PathBuf;

use anyhow::Result;
use sha2::{Digest, Sha256};

use super::formats::hooks::Hooks;
use super::formats::servers::Server;
use super::formats::{json, toml};
use super::ledger::Trace;
use super::program::{self, ON_PATH};

const SERVER: &str = "server";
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
            Self::Plugin(_) => {
                let programs = Vec::from_iter(plugin_program(text));
                Found { is_complete: !text.is_empty(), is_ours: !programs.is_empty(), programs }
            }
            Self::Skill(_) => Found { is_complete: !text.is_empty(), ..Found::default() },
        })
    }

    /// `is_first` says that Moth has not been set up in this client before, so whatever is there is the user's.
    pub fn add(&self, text: &mut String, trace: &mut Trace, is_first: bool) -> Result<Outcome> {
        match self {
            Self::Hooks(hooks) => hooks.add(text, trace)?,
            Self::Server(_) | Self::TomlServer(_) if self.is_their_server(text, trace, is_first)? => {
                trace.theirs.insert(SERVER.to_owned());
                return Ok(Outcome::Theirs);
            }
            Self::Server(server) => server.add(text, trace)?,
            Self::TomlServer(program) => toml::add(text, program)?,
            Self::Plugin(ours) => return Ok(put_whole(text, ours, trace)),
            Self::Skill(ours) => return Ok(put_whole(text, ours, trace)),
        }
        if matches!(self, Self::Server(_) | Self::TomlServer(_)) {
            trace.theirs.remove(SERVER);
        }
        Ok(Outcome::Done)
    }

    pub fn remove(&self, text: &mut String, trace: &Trace) -> Result<Outcome> {
        match self {
            Self::Hooks(hooks) => hooks.remove(text, trace)?,
            _ if !self.find(text)?.is_complete => {}
            Self::Server(_) | Self::TomlServer(_) if self.is_their_server(text, trace, false)? => {
                return Ok(Outcome::Theirs);
            }
            Self::Server(server) => server.remove(text, trace)?,
            Self::TomlServer(_) => toml::remove(text)?,
            Self::Plugin(ours) if is_untouched(text, ours, trace) => text.clear(),
            Self::Skill(ours) if is_untouched(text, ours, trace) => text.clear(),
            Self::Plugin(_) | Self::Skill(_) => return Ok(Outcome::Theirs),
        }
        Ok(Outcome::Done)
    }

    fn is_their_server(&self, text: &str, trace: &Trace, is_first: bool) -> Result<bool> {
        let found = self.find(text)?;
        Ok(found.is_complete && (is_first || found.programs.is_empty() || trace.theirs.contains(SERVER)))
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

fn is_untouched(text: &str, ours: &str, trace: &Trace) -> bool {
    let found = digest(text);
    found == digest(ours) || Some(found) == trace.digest
}

fn put_whole(text: &mut String, ours: &str, trace: &mut Trace) -> Outcome {
    if !text.is_empty() && !is_untouched(text, ours, trace) {
        return Outcome::Theirs;
    }
    if digest(text) != digest(ours) {
        ours.clone_into(text);
    }
    trace.digest = Some(digest(ours));
    Outcome::Done
}

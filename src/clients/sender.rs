//! Tells which client sent a payload. Many run the hooks that were registered for another.

use std::path::PathBuf;

use serde_json::Value;

use super::wire::{files, text};
use super::{Known, claude_code, copilot};
use crate::setup::parts::{Kind, Part};
use crate::setup::program::ON_PATH;
use crate::setup::scope::Scope;

/// What gives a payload's sender away. A client started from another's shell inherits its variables, so those prove little.
pub struct Marks<'a> {
    payload: &'a Value,
    pub event: &'a str,
    pub tool: &'a str,
    transcript: &'a str,
}

impl<'a> Marks<'a> {
    pub fn of(payload: &'a Value) -> Self {
        let field = |name| text(&payload[name]);
        Self {
            payload,
            event: field("hook_event_name"),
            tool: field("tool_name"),
            transcript: field("transcript_path"),
        }
    }

    pub fn has(&self, field: &str) -> bool {
        self.payload.get(field).is_some()
    }

    pub fn is_null(&self, field: &str) -> bool {
        self.payload.get(field).is_some_and(Value::is_null)
    }

    /// The transcript's name, and then the folders above it.
    pub fn transcript_steps(&self) -> impl Iterator<Item = &'a str> {
        self.transcript.rsplit(['/', '\\'])
    }

    pub fn transcript_name(&self) -> &'a str {
        self.transcript_steps().next().unwrap_or_default()
    }

    pub fn folder(&self) -> Option<PathBuf> {
        self.payload["workspace_roots"][0].as_str().or(self.payload["cwd"].as_str()).map(PathBuf::from)
    }
}

/// A payload that no client claims is from the one that the hook was registered for.
pub fn identify(named: Known, marks: &Marks) -> Known {
    let is_run_by_others = [claude_code::NAME, copilot::NAME].contains(&named.name());
    if !is_run_by_others {
        return named;
    }
    super::all().find(|client| client.has_sent(marks)).unwrap_or(named)
}

/// Whether this client also delivers its events to a hook that `moth init` registered for it.
pub fn has_own_hooks(client: Known, root: PathBuf) -> bool {
    let Ok(user) = Scope::user() else { return false };
    let project = Scope { home: user.home.clone(), project: Some(root) };
    [user, project].iter().flat_map(|scope| client.parts(scope, ON_PATH)).any(|part| is_registered(&part))
}

/// A search for the line costs a hook less than parsing the settings.
fn is_registered(part: &Part) -> bool {
    let Kind::Hooks(hooks) = &part.kind else { return false };
    let lines = [format!(" hook {}", hooks.client), format!(" hook '{}'", hooks.client)];
    files::read_ends(&part.path).is_some_and(|settings| lines.iter().any(|line| settings.contains(line)))
}

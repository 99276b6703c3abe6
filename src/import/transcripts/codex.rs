//! A Codex transcript: one thread, which may be a subagent's.

use moth_core::event::Event;
use serde_json::Value;

use crate::clients::codex::{NAME, rollout::Rollout};
use crate::clients::wire::{Origin, either, owned};

/// The session's id, if this is the line that starts a transcript.
pub fn session_in(line: &Value) -> Option<&Value> {
    (line["type"] == "session_meta").then(|| either(&line["payload"], &["session_id", "id"]))
}

pub fn remote_in(line: &Value) -> Option<String> {
    owned(&line["payload"]["git"]["repository_url"])
}

pub struct Reader(Rollout);

impl Reader {
    pub fn starting_at(line: &Value) -> Option<Self> {
        let (meta, session) = (&line["payload"], session_in(line)?);
        let agent = if meta["id"] == *session { &Value::Null } else { &meta["id"] };
        Some(Self(Rollout::new(Origin::of_transcript(NAME, session, agent, &meta["cwd"]).ok()?)))
    }

    pub fn read(&mut self, line: &Value) -> Option<Event> {
        if line["type"] == "turn_context"
            && let Some(cwd) = owned(&line["payload"]["cwd"])
        {
            self.0.origin.cwd = cwd;
        }
        Some(self.0.read(line)?.event)
    }
}

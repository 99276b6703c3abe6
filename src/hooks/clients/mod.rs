//! One adapter per client. An adapter translates; it decides nothing.

use moth_core::event::{Event, Reply};
use serde_json::Value;

/// The names that `moth hook` takes, besides `generic`.
pub const NAMES: &[&str] = &["claude-code", "codex", "gemini", "cursor", "copilot"];

/// Puts the events in one hook payload to `decide`, and words the answer for the client that sent it.
/// `named` is the client that the hook was registered for, which need not be the one that runs it.
pub fn serve(_named: &str, _payload: &Value, _decide: &mut dyn FnMut(Event) -> Reply) -> anyhow::Result<Option<Value>> {
    Ok(None)
}

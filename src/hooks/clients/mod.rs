//! One adapter per client. An adapter translates; it decides nothing.
//!
//! Invariant: an answer denies a call or adds context. None can approve a permission.

pub mod claude_code;
pub mod codex;
mod copilot;
mod cursor;
mod files;
mod gemini;
mod sender;
mod vscode;
pub mod wire;

use anyhow::ensure;
use moth_core::event::{Event, Reply};
use serde_json::Value;

use sender::Client;

/// The names that `moth hook` takes, besides `generic`.
pub const NAMES: &[&str] = &["claude-code", "codex", "gemini", "cursor", "copilot"];

/// Puts the events in one hook payload to `decide`, and words the answer for the client that sent it.
/// `named` is the client that the hook was registered for, which need not be the one that runs it.
pub fn serve(named: &str, payload: &Value, decide: &mut dyn FnMut(Event) -> Reply) -> anyhow::Result<Option<Value>> {
    ensure!(payload.is_object(), "the hook payload is not a JSON object");
    let client = sender::identify(named, payload);
    if named == claude_code::NAME && client.has_own_hooks(payload) {
        return Ok(None);
    }
    let (events, answer): (_, fn(&Value, Said) -> Option<Value>) = match client {
        Client::ClaudeCode => (claude_code::events(payload)?, claude_code::answer),
        Client::Codex => (codex::events(payload)?, codex::answer),
        Client::Copilot => (copilot::events(payload)?, copilot::answer),
        Client::Cursor => (cursor::events(payload)?, cursor::answer),
        Client::Gemini => (gemini::events(payload)?, gemini::answer),
        Client::VsCode => (vscode::events(payload)?, vscode::answer),
    };
    Ok(Said::in_replies(events.into_iter().map(decide).collect()).and_then(|said| answer(payload, said)))
}

/// All that the replies to one payload have for the model.
enum Said {
    Block(String),
    Context(String),
}

impl Said {
    fn in_replies(replies: Vec<Reply>) -> Option<Self> {
        let block = replies.iter().find_map(|reply| reply.block.as_deref());
        let contexts = replies.iter().filter_map(|reply| reply.context.as_deref());
        let text = block.into_iter().chain(contexts).collect::<Vec<_>>().join("\n\n");
        match block {
            Some(_) => Some(Self::Block(text)),
            None => (!text.is_empty()).then_some(Self::Context(text)),
        }
    }
}

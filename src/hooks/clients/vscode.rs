//! VS Code's own agent, which runs the hooks of Claude Code and of Copilot CLI. Written from its documentation.

use moth_core::event::{Call, Event, Happening, Kind};
use serde_json::Value;

use super::wire::{self, Origin, either, owned, text};
use super::{Said, claude_code};

fn event_name(payload: &Value) -> &str {
    text(either(payload, &["hook_event_name", "hookEventName"]))
}

pub fn events(payload: &Value) -> anyhow::Result<Vec<Event>> {
    let session = either(payload, &["session_id", "sessionId"]);
    let origin = Origin::new("vscode", session, &payload["agent_id"], &payload["cwd"])?;
    let call = origin.call(owned(&payload["tool_use_id"]), text(&payload["tool_name"]), &payload["tool_input"]);
    let is_shell = call.kind == Kind::Shell;
    // Its terminal keeps a folder of its own.
    let call = Call { folder_hidden: is_shell, ..call };
    let happening = match event_name(payload) {
        "SessionStart" => Happening::SessionStart,
        "UserPromptSubmit" => Happening::Prompt { brief: false },
        "PreToolUse" => Happening::BeforeCall(call),
        // No field tells success from failure.
        "PostToolUse" => {
            Happening::AfterCall(call, wire::unknown(if is_shell { text(&payload["tool_response"]) } else { "" }))
        }
        _ => return Ok(Vec::new()),
    };
    Ok(vec![origin.event(happening)])
}

pub fn answer(payload: &Value, said: Said) -> Option<Value> {
    claude_code::answer_event(event_name(payload), said)
}

//! Gemini CLI.

use moth_core::event::{CallResult, Ending, Event, Happening, Kind};
use serde_json::{Value, json};

use super::Said;
use super::wire::{self, Origin, content_text, text};

pub fn events(payload: &Value) -> anyhow::Result<Vec<Event>> {
    let origin = Origin::of_hook("gemini", payload)?;
    let call = origin.call(None, text(&payload["tool_name"]), &payload["tool_input"]);
    let call = wire::with_derived_id(call, &payload["timestamp"]);
    let is_shell = call.kind == Kind::Shell;
    let happening = match text(&payload["hook_event_name"]) {
        // The brief waits for the prompt: context from SessionStart goes in front of it, and breaks a slash command.
        "BeforeAgent" => Happening::Prompt { brief: true },
        "SessionEnd" => Happening::SessionEnd,
        "BeforeTool" => Happening::BeforeCall(call),
        "AfterTool" => Happening::AfterCall(call, result(is_shell, &payload["tool_response"])),
        _ => return Ok(Vec::new()),
    };
    let folder = if is_shell { text(&payload["tool_input"]["dir_path"]) } else { "" };
    Ok(vec![origin.within(folder).event(happening)])
}

fn result(is_shell: bool, response: &Value) -> CallResult {
    let message = text(&response["error"]["message"]);
    match text(&response["error"]["type"]) {
        _ if response["error"].is_null() && is_shell => shell_result(response),
        _ if response["error"].is_null() => wire::succeeded(),
        "sandbox_expansion_required" | "policy_violation" => wire::stopped(Ending::Refused, message),
        "mcp_tool_error" => wire::failed(server_message(message).as_deref().unwrap_or(message)),
        _ => wire::failed(message),
    }
}

/// The client's message embeds the call's arguments, then the server's reply as JSON.
fn server_message(message: &str) -> Option<String> {
    let reply: Value = serde_json::from_str(&message[message.rfind("[{\"functionResponse\"")?..]).ok()?;
    let reply = &reply[0]["functionResponse"]["response"];
    let content = content_text(&reply["content"]);
    if content.is_empty() { wire::owned(&reply["error"]["message"]) } else { Some(content) }
}

fn shell_result(response: &Value) -> CallResult {
    let content = content_text(&response["llmContent"]);
    let inside =
        content.strip_prefix("<untrusted_context>\n").and_then(|rest| rest.strip_suffix("\n</untrusted_context>"));
    let report = inside.unwrap_or(&content);
    let Some(mut printed) = report.strip_prefix("Output: ") else {
        return match report {
            _ if report.starts_with("Command moved to background") => wire::in_background(),
            _ if report.starts_with("Command was automatically cancelled") => wire::stopped(Ending::TimedOut, report),
            _ if report.starts_with("Command was cancelled") => wire::stopped(Ending::Cancelled, report),
            _ => wire::unknown(report),
        };
    };
    // A command can print a line like the trailer's. What the human is shown is the bare output.
    let shown = text(&response["returnDisplay"]);
    let mut trailer = |label: &str| {
        let (before, value) = printed.rsplit_once('\n').filter(|_| printed != shown)?;
        let value = value.strip_prefix(label)?;
        printed = before;
        Some(value.parse::<i64>().ok())
    };
    trailer("Process Group PGID: ");
    trailer("Background PIDs: ");
    let signal = trailer("Signal: ");
    let code = trailer("Exit Code: ").flatten();
    let output = if printed == "(empty)" { "" } else { printed };
    match (code, signal) {
        (Some(code), _) => wire::exited(code, output),
        (None, Some(Some(signal))) => wire::exited(signal.saturating_add(128), output),
        (None, Some(None)) => wire::failed(output),
        (None, None) => wire::exited(0, output),
    }
}

pub fn answer(payload: &Value, said: Said) -> Option<Value> {
    let error = payload["tool_response"]["error"]["message"].as_str();
    match (text(&payload["hook_event_name"]), said, error) {
        ("BeforeTool", Said::Block(reason), _) => Some(json!({ "decision": "deny", "reason": reason })),
        // The client drops context after an error. A denial replaces the result, so it repeats the error.
        ("AfterTool", Said::Context(context), Some(error)) => {
            Some(json!({ "decision": "deny", "reason": format!("{error}\n\n{context}") }))
        }
        (event @ ("AfterTool" | "BeforeAgent"), Said::Context(context), _) => {
            Some(json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": context } }))
        }
        _ => None,
    }
}

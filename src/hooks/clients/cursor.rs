//! Cursor. Written from its documentation.

use moth_core::event::{CallResult, Ending, Event, Happening, Kind};
use serde_json::{Value, json};

use super::Said;
use super::wire::{self, Origin, either, owned, text};

/// A hook imported from Claude Code may get that client's spelling.
fn event_name(payload: &Value) -> String {
    text(&payload["hook_event_name"]).to_ascii_lowercase()
}

pub fn events(payload: &Value) -> anyhow::Result<Vec<Event>> {
    let arguments = wire::unpacked(&payload["tool_input"]);
    // A user's hooks run in the settings folder, and `cwd` comes only with some tools.
    let base = if text(&payload["cwd"]).is_empty() { &payload["workspace_roots"][0] } else { &payload["cwd"] };
    let origin = Origin::new("cursor", either(payload, &["conversation_id", "session_id"]), &Value::Null, base)?;
    let mut call = origin.call(owned(&payload["tool_use_id"]), text(&payload["tool_name"]), &arguments);
    let is_shell = call.kind == Kind::Shell;
    let folder = if is_shell { text(either(&arguments, &["working_directory", "cwd"])) } else { "" };
    call.folder_hidden = is_shell && folder.is_empty() && text(&payload["cwd"]).is_empty();

    let after = |call, result| Happening::AfterCall(call, wire::timed(result, wire::in_seconds(&payload["duration"])));
    let happening = match event_name(payload).as_str() {
        "sessionstart" => Happening::SessionStart,
        "sessionend" => Happening::SessionEnd,
        "beforesubmitprompt" | "userpromptsubmit" => Happening::Prompt { brief: false },
        "pretooluse" => Happening::BeforeCall(call),
        "posttooluse" if is_shell => after(call, shell_result(&wire::unpacked(&payload["tool_output"]))),
        "posttooluse" => after(call, wire::succeeded()),
        "posttoolusefailure" => {
            let ending = match text(&payload["failure_type"]) {
                _ if payload["is_interrupt"] == true => Ending::Cancelled,
                "timeout" => Ending::TimedOut,
                "permission_denied" => Ending::Refused,
                _ => Ending::Finished,
            };
            after(call, wire::stopped(ending, text(&payload["error_message"])))
        }
        _ => return Ok(Vec::new()),
    };
    Ok(vec![origin.within(folder).event(happening)])
}

fn shell_result(reported: &Value) -> CallResult {
    let streams = [reported, &reported["output"], &reported["stdout"], &reported["stderr"]];
    let output = streams.into_iter().filter_map(owned).collect::<Vec<_>>().join("\n");
    match reported["exitCode"].as_i64() {
        Some(code) => wire::exited(code, output),
        None => wire::unknown(output),
    }
}

pub fn answer(payload: &Value, said: Said) -> Option<Value> {
    match (event_name(payload).as_str(), said) {
        ("pretooluse", Said::Block(reason)) => {
            Some(json!({ "permission": "deny", "agent_message": reason, "user_message": reason }))
        }
        ("sessionstart" | "posttooluse" | "posttoolusefailure", Said::Context(context)) => {
            Some(json!({ "additional_context": context }))
        }
        _ => None,
    }
}

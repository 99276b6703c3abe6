//! Copilot CLI. Its own hooks get camelCase fields and no event name; Claude Code's hooks get the same in snake_case.

use std::path::Path;

use moth_core::event::{Call, CallResult, Ending, Event, Happening, Kind};
use serde_json::{Value, json};

use super::wire::{self, Origin, between, either, text};
use super::{Said, files};

fn event_name(payload: &Value) -> &str {
    const TELLING_FIELDS: [(&[&str], &str); 6] = [
        (&["toolResult"], "PostToolUse"),
        (&["toolName", "error"], "PostToolUseFailure"),
        (&["toolName"], "PreToolUse"),
        (&["prompt"], "UserPromptSubmit"),
        (&["source"], "SessionStart"),
        (&["reason"], "SessionEnd"),
    ];
    let inferred = || TELLING_FIELDS.iter().find(|(fields, _)| fields.iter().all(|name| payload.get(name).is_some()));
    payload["hook_event_name"].as_str().or_else(|| Some(inferred()?.1)).unwrap_or_default()
}

pub fn events(payload: &Value) -> anyhow::Result<Vec<Event>> {
    // A subagent has a session id of its own.
    let session = either(payload, &["parentAgentId", "parent_agent_id", "sessionId", "session_id"]);
    let origin = Origin::new("copilot", session, either(payload, &["agentId", "agent_id"]), &payload["cwd"])?;
    let call = || {
        let arguments = wire::unpacked(either(payload, &["toolArgs", "tool_input"]));
        let call = origin.call(None, text(either(payload, &["toolName", "tool_name"])), &arguments);
        wire::with_derived_id(call, &payload["timestamp"])
    };
    let from_human = origin.agent.is_none() && !text(&payload["prompt"]).starts_with("<system_notification>");
    let happening = match event_name(payload) {
        "SessionStart" => Happening::SessionStart,
        "SessionEnd" => Happening::SessionEnd,
        "UserPromptSubmit" if from_human => Happening::Prompt { brief: false },
        "PreToolUse" => Happening::BeforeCall(call()),
        "PostToolUse" => returned(call(), either(payload, &["toolResult", "tool_result"])),
        "PostToolUseFailure" => Happening::AfterCall(call(), wire::failed(text(&payload["error"]))),
        _ => return Ok(Vec::new()),
    };
    Ok(vec![origin.event(happening)])
}

fn returned(mut call: Call, reported: &Value) -> Happening {
    let output = text(either(reported, &["textResultForLlm", "text_result_for_llm"]));
    let job = |shell| format!("shell-{shell}");
    let result = match (text(either(reported, &["resultType", "result_type"])), shell_report(output)) {
        ("failure", _) => wire::failed(output),
        ("denied" | "rejected", _) => wire::stopped(Ending::Refused, output),
        (_, Some((shell, result))) if call.kind == Kind::Shell => {
            if result.ending == Ending::Background {
                call.id = Some(job(shell));
            }
            result
        }
        (_, None) if call.kind == Kind::Shell => wire::unknown(output),
        (_, Some((shell, result)))
            if matches!(call.tool.as_str(), "read_bash" | "read_powershell") && result.exit_code.is_some() =>
        {
            return Happening::JobEnded { call: job(shell), result };
        }
        _ => wire::succeeded(),
    };
    Happening::AfterCall(call, result)
}

/// The shell's id and the result, from the note that ends its output. The result type is `success` for any exit code.
fn shell_report(output: &str) -> Option<(&str, CallResult)> {
    let (printed, note) = wire::split_last_line(output.trim_end());
    let note = note.strip_prefix('<')?.strip_suffix('>')?;
    let shell = note.split_once("shellId: ")?.1.split(' ').next()?;
    let result = match note.rsplit_once(" completed with exit code ") {
        Some((_, code)) => wire::exited(code.parse().ok()?, saved_output(printed).as_deref().unwrap_or(printed)),
        None => wire::in_background(),
    };
    Some((shell, result))
}

/// Of long output the payload has only the first 500 characters.
fn saved_output(printed: &str) -> Option<String> {
    let file = between(printed.strip_prefix("Output too large to read at once")?, "Saved to: ", "\n")?;
    files::read_ends(Path::new(file).file_name()?.to_str()?.contains("copilot-tool-output").then_some(Path::new(file))?)
}

pub fn answer(payload: &Value, said: Said) -> Option<Value> {
    match (event_name(payload), said) {
        ("PreToolUse", Said::Block(reason)) => {
            Some(json!({ "permissionDecision": "deny", "permissionDecisionReason": reason }))
        }
        ("SessionEnd", _) | (_, Said::Block(_)) => None,
        (_, Said::Context(context)) => Some(json!({ "additionalContext": context })),
    }
}

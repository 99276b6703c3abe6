//! Claude Code. Its transcripts hold results in the same shapes as its hooks.

use std::path::Path;

use moth_core::event::{CallResult, Ending, Event, Happening, Kind};
use serde_json::{Value, json};

use super::wire::{self, Origin, between, owned, text};
use super::{Said, files};

pub const NAME: &str = "claude-code";

pub(super) fn events(payload: &Value) -> anyhow::Result<Vec<Event>> {
    let mut origin = Origin::of_hook(NAME, payload)?;
    if payload["hook_event_name"] == "PostToolUse"
        && let Some(start) = folder_before_cd(&origin.cwd, text(&payload["tool_input"]["command"]))
    {
        origin.cwd = start;
    }
    let call =
        |fields: &Value| origin.call(owned(&fields["tool_use_id"]), text(&fields["tool_name"]), &fields["tool_input"]);
    let after =
        |call, result| Happening::AfterCall(call, wire::timed(result, wire::in_seconds(&payload["duration_ms"])));
    let happenings = match text(&payload["hook_event_name"]) {
        "SessionStart" => vec![Happening::SessionStart],
        "SessionEnd" => vec![Happening::SessionEnd],
        "UserPromptSubmit" => prompt(text(&payload["prompt"])),
        "PreToolUse" => vec![Happening::BeforeCall(call(payload))],
        "PostToolUse" => {
            let call = call(payload);
            let result = returned(call.kind, &payload["tool_response"]);
            vec![after(call, result)]
        }
        "PostToolUseFailure" => {
            let mut result = failure(text(&payload["error"]));
            if payload["is_interrupt"] == true {
                result.ending = Ending::Cancelled;
            }
            vec![after(call(payload), result)]
        }
        // It repeats every call. Only those that the client rejected before running them had no event of their own.
        "PostToolBatch" => (payload["tool_calls"].as_array().into_iter().flatten())
            .filter_map(|fields| {
                let result = rejection(text(&fields["tool_response"]))?;
                Some(Happening::AfterCall(call(fields), result))
            })
            .collect(),
        "StopFailure" => {
            let message = owned(&payload["last_assistant_message"]).or_else(|| owned(&payload["error"]));
            message.map(|message| Happening::AgentError { message }).into_iter().collect()
        }
        _ => Vec::new(),
    };
    Ok(happenings.into_iter().map(|happening| origin.event(happening)).collect())
}

/// After `cd sub && make` has passed, `cwd` is already `sub`; when it failed, `cwd` was still where it started.
fn folder_before_cd(cwd: &str, command: &str) -> Option<String> {
    let target = command.strip_prefix("cd ")?.split(['&', ';', '\n']).next()?.trim().trim_matches(['"', '\'']);
    let (cwd, target) = (Path::new(cwd), Path::new(target.trim_start_matches("./")));
    let has_moved = target.is_relative() && cwd.ends_with(target) && !cwd.join(target).is_dir();
    Some(cwd.ancestors().nth(target.components().count()).filter(|_| has_moved)?.to_str()?.to_owned())
}

pub(super) fn answer(payload: &Value, said: Said) -> Option<Value> {
    answer_event(text(&payload["hook_event_name"]), said)
}

/// Codex and VS Code take the same form. Codex voids an answer that has any other key.
pub(super) fn answer_event(event: &str, said: Said) -> Option<Value> {
    let output = match (event, said) {
        ("PreToolUse", Said::Block(reason)) => {
            json!({ "hookEventName": event, "permissionDecision": "deny", "permissionDecisionReason": reason })
        }
        ("SessionEnd" | "StopFailure", _) | (_, Said::Block(_)) => return None,
        (_, Said::Context(context)) => json!({ "hookEventName": event, "additionalContext": context }),
    };
    Some(json!({ "hookSpecificOutput": output }))
}

/// The end of a background job arrives as a prompt, though no human spoke.
pub fn prompt(prompt: &str) -> Vec<Happening> {
    const NOTICE: &str = "<task-notification>";
    match prompt.trim_start().strip_prefix(NOTICE) {
        Some(notices) => notices.split(NOTICE).filter_map(job_ended).collect(),
        None => vec![Happening::Prompt { brief: false }],
    }
}

fn job_ended(notice: &str) -> Option<Happening> {
    let field = |name| between(notice, &format!("<{name}>"), &format!("</{name}>"));
    let summary = field("summary").unwrap_or_default();
    let code = summary.rsplit_once("exit code ").and_then(|(_, code)| code.trim_end_matches(')').parse().ok());
    let result = match (field("status")?, code) {
        ("completed" | "failed", Some(code)) => {
            let output = field("output-file").and_then(|file| files::read_ends(Path::new(file)));
            wire::exited(code, without_exit_note(&output.unwrap_or_default()))
        }
        ("completed", None) => wire::succeeded(),
        ("failed", None) => wire::failed(summary),
        ("killed" | "stopped", _) => wire::stopped(Ending::Cancelled, ""),
        _ => return None,
    };
    Some(Happening::JobEnded { call: field("tool-use-id")?.to_owned(), result })
}

fn without_exit_note(output: &str) -> &str {
    let (printed, last) = wire::split_last_line(output.trim_end());
    if last.starts_with("[exited with code ") { printed.trim_end() } else { output }
}

/// A call that the client counts as a success.
pub fn returned(kind: Kind, response: &Value) -> CallResult {
    if kind == Kind::Shell { shell_result(response) } else { wire::succeeded() }
}

fn shell_result(response: &Value) -> CallResult {
    if response["backgroundTaskId"].is_string() {
        return wire::in_background();
    }
    let saved = response["persistedOutputPath"].as_str().and_then(|file| files::read_ends(Path::new(file)));
    let output = saved.unwrap_or_else(|| match text(&response["stderr"]) {
        "" => text(&response["stdout"]).to_owned(),
        stderr => format!("{}\n{stderr}", text(&response["stdout"])),
    });
    if response["interrupted"] == true {
        wire::stopped(Ending::Cancelled, output)
    } else if response["returnCodeInterpretation"].is_string() {
        // The client takes exit 1 for an answer whenever the last command is `grep` or the like, whichever one failed.
        CallResult { exit_code: Some(1), ..wire::unknown(output) }
    } else {
        wire::exited(0, output)
    }
}

/// A call that ran and failed.
pub fn failure(error: &str) -> CallResult {
    let (first, output) = error.split_once('\n').unwrap_or((error, ""));
    let Some(code) = first.strip_prefix("Exit code ").and_then(|code| code.parse().ok()) else {
        return wire::failed(error);
    };
    let ending = if output.starts_with("Command timed out after ") { Ending::TimedOut } else { Ending::Finished };
    CallResult { ending, ..wire::exited(code, output) }
}

/// A call that the client found fault with before running it: a failed edit, bad arguments, an unknown tool.
pub fn rejection(response: &str) -> Option<CallResult> {
    let (message, _) = response.strip_prefix("<tool_use_error>")?.rsplit_once("</tool_use_error>")?;
    let dropped = message.starts_with("Cancelled") || message.starts_with("Sibling tool call");
    Some(wire::stopped(if dropped { Ending::Cancelled } else { Ending::Finished }, message))
}

//! A Claude Code transcript: the model's calls, and their results in later lines.

use std::collections::HashMap;

use moth_core::event::{Call, CallResult, Ending, Event, Happening, Kind};
use serde_json::Value;

use crate::clients::claude_code::{NAME, failure, prompt, rejection, returned};
use crate::clients::wire::{self, Origin, content_text, owned, text};

#[derive(Default)]
pub struct Reader {
    /// By id.
    unanswered: HashMap<String, Request>,
}

struct Request {
    /// With the folder that the call started in.
    origin: Origin,
    call: Call,
    asked_for_background: bool,
}

impl Reader {
    pub fn starting_at(line: &Value) -> Option<Self> {
        (line["sessionId"].is_string() && line["type"].is_string()).then(Self::default)
    }

    pub fn read(&mut self, line: &Value) -> Vec<Event> {
        let Ok(origin) = Origin::of_transcript(NAME, &line["sessionId"], &line["agentId"], &line["cwd"]) else {
            return Vec::new();
        };
        let content = &line["message"]["content"];
        let blocks = |kind| content.as_array().into_iter().flatten().filter(move |block| block["type"] == kind);
        let happenings = match text(&line["type"]) {
            "assistant" if line["isApiErrorMessage"] == true => {
                vec![Happening::AgentError { message: content_text(content) }]
            }
            "assistant" => {
                for block in blocks("tool_use") {
                    let call = origin.call(owned(&block["id"]), text(&block["name"]), &block["input"]);
                    let asked_for_background = block["input"]["run_in_background"] == true;
                    let request = Request { origin: origin.clone(), call, asked_for_background };
                    self.unanswered.insert(text(&block["id"]).to_owned(), request);
                }
                Vec::new()
            }
            "user" if blocks("tool_result").next().is_some() => {
                return blocks("tool_result").filter_map(|block| self.answered(line, block)).collect();
            }
            "user" if line["isMeta"] != true && line["isCompactSummary"] != true => prompt(&content_text(content)),
            // What arrived while the model was at work.
            "attachment" if line["attachment"]["type"] == "queued_command" => {
                prompt(&content_text(&line["attachment"]["prompt"]))
            }
            _ => Vec::new(),
        };
        // A subagent's prompt comes from the model.
        let is_real = |happening: &_| line["isSidechain"] != true || !matches!(happening, Happening::Prompt { .. });
        happenings.into_iter().filter(is_real).map(|happening| origin.event(happening)).collect()
    }

    fn answered(&mut self, line: &Value, block: &Value) -> Option<Event> {
        let Request { origin, call, asked_for_background } = self.unanswered.remove(text(&block["tool_use_id"]))?;
        let shown = content_text(&block["content"]);
        let details = &line["toolUseResult"];
        let result = if block["is_error"] == true {
            error_result(line, &shown)
        } else if call.kind == Kind::Shell && (asked_for_background || tells_of_background(&shown)) {
            wire::in_background()
        } else if call.kind == Kind::Shell && !details.is_object() {
            // A subagent's lines may lack the details.
            wire::exited(0, shown)
        } else {
            wire::timed(returned(call.kind, details), stated_seconds(&call.tool, details))
        };
        Some(origin.event(Happening::AfterCall(call, result)))
    }
}

/// The client's notice follows what the command has printed so far. A timeout or the user may have moved it there.
fn tells_of_background(shown: &str) -> bool {
    const NOTICES: [&str; 3] = ["running in background", "moved to the background", "manually backgrounded"];
    let last = wire::split_last_line(shown.trim_end()).1;
    let is_notice = |line: &str| line.starts_with("Command ") && NOTICES.iter().any(|notice| line.contains(notice));
    is_notice(last) || shown.lines().next().is_some_and(is_notice)
}

/// Only these tools time themselves. The gap between two lines is no substitute: it includes permission prompts.
fn stated_seconds(tool: &str, details: &Value) -> Option<f64> {
    match tool {
        "Glob" | "WebFetch" => wire::in_seconds(&details["durationMs"]),
        "Agent" => wire::in_seconds(&details["totalDurationMs"]),
        "WebSearch" => details["durationSeconds"].as_f64(),
        _ => None,
    }
}

/// A transcript marks a refusal as an error too, and adds hints for the model to the tool's own words.
fn error_result(line: &Value, shown: &str) -> CallResult {
    const HINT: &str = "\n\nThis tool's input schema was not in your prompt";
    const REFUSALS: [&str; 6] = [
        "PreToolUse:",
        "Hook PreToolUse:",
        "The user doesn't want to",
        "Permission to use ",
        "Claude requested permissions",
        "This command requires approval",
    ];
    let decision = &line["permissionDecision"]["decision"];
    if let Some(result) = rejection(shown) {
        result
    } else if shown.starts_with("[Request interrupted") || shown.ends_with("interrupted by user for tool use]") {
        wire::stopped(Ending::Cancelled, shown)
    } else if (decision.is_string() && decision != "accept") || REFUSALS.iter().any(|start| shown.starts_with(start)) {
        wire::stopped(Ending::Refused, shown)
    } else {
        failure(shown.split_once(HINT).map_or(shown, |(message, _)| message))
    }
}

//! Reads the lines of a Codex transcript, for the hooks and for import.

use moth_core::event::{Call, CallResult, Ending, Event, Happening, Kind};
use serde_json::{Value, json};

use super::script::{self, ToolUse};
use crate::clients::wire::{self, Origin, content_text, either, owned, text};

/// More unanswered requests than this were abandoned, not made at once.
const MOST_PENDING: usize = 64;

/// The tool that runs a script, which calls the others.
const SCRIPT: &str = "exec";

/// The tool that waits for a command that is still running.
const POLL: &str = "write_stdin";

/// The exit code of a command that could not start.
const NEVER_STARTED: i64 = -1;

pub struct Record {
    pub event: Event,
    /// Codex fires a hook of its own for this.
    pub had_hook: bool,
}

/// A call by the model that has no output yet: a script, or one tool.
pub struct Request {
    pub id: String,
    tool: String,
    input: Value,
    pub uses: Vec<ToolUse>,
    made_at: Option<i64>,
    /// Its tool calls that completed as items.
    items: usize,
    patches: usize,
    /// Its last item was a tool's failure, which the script then throws again.
    threw: bool,
}

pub struct Rollout {
    pub origin: Origin,
    pending: Vec<Request>,
}

impl Rollout {
    pub fn new(origin: Origin) -> Self {
        Self { origin, pending: Vec::new() }
    }

    pub fn pending(&self) -> &[Request] {
        &self.pending
    }

    pub fn read(&mut self, line: &Value) -> Option<Record> {
        let payload = &line["payload"];
        match text(&payload["type"]) {
            "custom_tool_call" | "function_call" => {
                if self.pending.len() == MOST_PENDING {
                    self.pending.remove(0);
                }
                self.pending.push(Request::new(payload, wire::milliseconds(&line["timestamp"])));
                None
            }
            "custom_tool_call_output" | "function_call_output" => {
                let at = self.pending.iter().position(|request| payload["call_id"] == request.id)?;
                self.pending.remove(at).answered(&self.origin, &payload["output"])
            }
            "item_completed" => self.completed(&payload["item"], payload["started_at_ms"].as_i64()),
            "user_message" => self.prompt(),
            "task_complete" => {
                let message = owned(&payload["error"]["message"])?;
                Some(Record { event: self.origin.event(Happening::AgentError { message }), had_hook: false })
            }
            _ => None,
        }
    }

    fn prompt(&self) -> Option<Record> {
        let event = self.origin.event(Happening::Prompt { brief: false });
        self.origin.agent.is_none().then_some(Record { event, had_hook: true })
    }

    fn completed(&mut self, item: &Value, started_at: Option<i64>) -> Option<Record> {
        let origin = &self.origin;
        let id = owned(&item["id"]);
        let outcome = |message: String| match text(&item["status"]) {
            "completed" => wire::succeeded(),
            "failed" if !message.starts_with("MCP tool call cancelled") => wire::failed(message),
            _ => wire::stopped(Ending::Refused, message),
        };
        let (call, result) = match text(&item["type"]) {
            "UserMessage" => return self.prompt(),
            "CommandExecution" => {
                let call = origin.call(id, "Bash", &json!({ "command": script_of(&item["command"]) }));
                let event = command_event(origin, call, item);
                // No hook follows a command that could not start, or one that outlived its request and is not polled.
                let is_polled = self.pending.iter().flat_map(|request| &request.uses).any(|used| used.tool == POLL);
                let owner = self.owner(item, started_at);
                let is_awaited = owner.is_some();
                if let Some(request) = owner {
                    request.items += 1;
                }
                let has_started = item["exit_code"] != NEVER_STARTED;
                return Some(Record { event, had_hook: has_started && (is_awaited || is_polled) });
            }
            "FileChange" => (file_change(id, &item["changes"]), outcome(text(&item["stderr"]).to_owned())),
            "McpToolCall" => {
                let tool = format!("mcp__{}__{}", text(&item["server"]), text(&item["tool"]));
                let message =
                    owned(&item["error"]["message"]).unwrap_or_else(|| content_text(&item["result"]["content"]));
                (origin.call(id, &tool, &item["arguments"]), wire::timed(outcome(message), seconds_of(item)))
            }
            _ => return None,
        };
        let had_hook = result.ok == Some(true);
        if let Some(request) = self.owner(item, started_at) {
            request.items += 1;
            request.patches += usize::from(call.kind == Kind::Edit);
            request.threw = !had_hook && item["result"].is_null();
        }
        Some(Record { event: self.origin.event(Happening::AfterCall(call, result)), had_hook })
    }

    /// An item of a script has an id of its own, so only the time links them.
    fn owner(&mut self, item: &Value, started_at: Option<i64>) -> Option<&mut Request> {
        let by_id = self.pending.iter().position(|request| item["id"] == request.id);
        let at = by_id.or_else(|| self.pending.iter().position(|request| request.made_at <= started_at))?;
        self.pending.get_mut(at)
    }
}

impl Request {
    fn new(payload: &Value, made_at: Option<i64>) -> Self {
        let tool = match text(&payload["namespace"]) {
            namespace if namespace.starts_with("mcp__") => format!("{namespace}__{}", text(&payload["name"])),
            _ => text(&payload["name"]).to_owned(),
        };
        let input = wire::unpacked(either(payload, &["input", "arguments"])).into_owned();
        let uses = if tool == SCRIPT {
            script::tool_uses(text(&input))
        } else {
            vec![ToolUse { tool: tool.clone(), argument: Some(input.clone()) }]
        };
        Self {
            id: text(&payload["call_id"]).to_owned(),
            tool,
            input,
            uses,
            made_at,
            items: 0,
            patches: 0,
            threw: false,
        }
    }

    /// Whether this command is all that it does.
    pub fn only_runs(&self, call: &Call) -> bool {
        let [ToolUse { tool, argument: Some(argument) }] = self.uses.as_slice() else { return false };
        is_shell(tool) && command_in(argument).as_str() == call.command()
    }

    /// The outcome that only the output shows, because the call left no item.
    fn answered(self, origin: &Origin, output: &Value) -> Option<Record> {
        let last =
            output.as_array().and_then(|blocks| blocks.last()).map_or(text(output), |block| text(&block["text"]));
        let error = self.error_in(output, last);
        let (used, result, had_hook) = match (error, self.uses.as_slice()) {
            (Some(error), _) if self.threw || error.contains(" blocked by PreToolUse hook") => return None,
            (Some(error), uses) if error.starts_with("apply_patch") => {
                let patch = uses.iter().filter(|used| used.tool == "apply_patch").nth(self.patches);
                (patch, wire::failed(error), false)
            }
            (Some(error), uses) => {
                let refused = error.contains("rejected by user") || error.contains("Rejected(");
                let only = uses.first().filter(|_| uses.len() == 1 && self.items == 0);
                (only, wire::stopped(if refused { Ending::Refused } else { Ending::Finished }, error), false)
            }
            // A command that the sandbox refused, or any call in a legacy thread. A command's hook had no exit code.
            (None, [only]) if self.items == 0 && only.tool != POLL => {
                (Some(only), reported_exit(last)?, !is_shell(&only.tool))
            }
            (None, _) => return None,
        };
        let script = json!({ "script": self.input });
        let id = Some(self.id);
        let (call, folder) = match used {
            Some(ToolUse { tool, argument: Some(argument) }) if is_shell(tool) => {
                let command = json!({ "command": command_in(argument) });
                (origin.call(id, "Bash", &command), text(&argument["workdir"]))
            }
            Some(ToolUse { tool, argument }) => (origin.call(id, tool, argument.as_ref().unwrap_or(&script)), ""),
            None => (origin.call(id, &self.tool, &script), ""),
        };
        Some(Record { event: origin.within(folder).event(Happening::AfterCall(call, result)), had_hook })
    }

    /// The words with which the script failed, or Codex rejected the call. `last` is the output's last block.
    fn error_in<'a>(&self, output: &Value, last: &'a str) -> Option<&'a str> {
        const REJECTIONS: [&str; 4] = ["apply_patch verification", "failed to parse", "unsupported ", "unable to "];
        if self.tool == SCRIPT {
            text(&output[0]["text"]).starts_with("Script failed").then(|| last.trim_start_matches("Script error:\n"))
        } else {
            REJECTIONS.iter().any(|start| last.starts_with(start)).then_some(last)
        }
    }
}

/// The line in a shell tool's argument.
fn command_in(argument: &Value) -> &Value {
    script_of(either(argument, &["cmd", "command"]))
}

fn is_shell(tool: &str) -> bool {
    matches!(tool, "exec_command" | "shell" | "shell_command")
}

/// From a tool output that states an exit code: JSON in a script, else lines before `Output:`.
pub fn reported_exit(output: &str) -> Option<CallResult> {
    if let Ok(report) = serde_json::from_str::<Value>(output) {
        // Older versions keep the figures apart.
        let figures = report.get("metadata").unwrap_or(&report);
        let result = wire::exited(figures["exit_code"].as_i64()?, report["output"].as_str()?);
        return Some(wire::timed(result, either(figures, &["wall_time_seconds", "duration_seconds"]).as_f64()));
    }
    let (header, printed) = output.split_once("\nOutput:\n")?;
    let stated = |line: &'_ str| {
        line.strip_prefix("Exit code: ").or_else(|| line.strip_prefix("Process exited with code "))?.parse().ok()
    };
    let wall_time = |line: &'_ str| line.strip_prefix("Wall time: ")?.strip_suffix(" seconds")?.parse().ok();
    Some(wire::timed(wire::exited(header.lines().find_map(stated)?, printed), header.lines().find_map(wall_time)))
}

/// How long a command or an MCP call ran. The times on the item's line would include the wait for approval.
pub fn seconds_of(item: &Value) -> Option<f64> {
    let duration = &item["duration"];
    Some(duration["secs"].as_u64()? as f64 + duration["nanos"].as_u64()? as f64 / 1e9)
}

/// A command is stored as the shell, its flags and then the script.
fn script_of(command: &Value) -> &Value {
    command.as_array().and_then(|words| words.last()).unwrap_or(command)
}

/// The end of `call` as its `CommandExecution` item tells it.
pub fn command_event(origin: &Origin, call: Call, item: &Value) -> Event {
    let output = text(&item["aggregated_output"]);
    let result = match item["exit_code"].as_i64() {
        _ if item["status"] == "declined" => wire::stopped(Ending::Refused, output),
        Some(NEVER_STARTED) => wire::failed(output),
        Some(code) => wire::exited(code, output),
        None => wire::unknown(output),
    };
    let result = wire::timed(result, seconds_of(item));
    origin.within(&path_of(text(&item["cwd"]))).event(Happening::AfterCall(call, result))
}

fn path_of(url: &str) -> String {
    let Some(encoded) = url.strip_prefix("file://") else { return url.to_owned() };
    let path = percent_encoding::percent_decode_str(encoded).decode_utf8_lossy();
    match path.strip_prefix('/') {
        Some(on_drive) if on_drive.get(1..2) == Some(":") => on_drive.replace('/', "\\"),
        _ => path.into_owned(),
    }
}

fn file_change(id: Option<String>, changes: &Value) -> Call {
    let changes: Vec<_> = changes.as_object().into_iter().flatten().collect();
    let paths = changes.iter().map(|(path, _)| (*path).clone()).collect();
    let diff = match changes.first() {
        Some((_, change)) if change["type"] == "add" => {
            text(&change["content"]).lines().flat_map(|line| ["+", line, "\n"]).collect()
        }
        Some((_, change)) => text(&change["unified_diff"]).to_owned(),
        None => String::new(),
    };
    Call {
        id,
        tool: "apply_patch".to_owned(),
        kind: Kind::Edit,
        input: wire::diff_input(paths, &diff),
        ..Call::default()
    }
}

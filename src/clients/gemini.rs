//! Gemini CLI.

use std::path::{Path, PathBuf};

use moth_core::event::{CallResult, Ending, Happening, Kind};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::antigravity::Antigravity;
use super::sender::Marks;
use super::wire::{self, Folder, Id, Origin, content_text, text, typed};
use super::{Adapter, Ask, Client, HookSwitch, Link, Names, Said};
use crate::setup::formats::hooks::Layout;
use crate::setup::hook_line::Shell;
use crate::setup::parts::Part;
use crate::setup::program::ON_PATH;
use crate::setup::scope::{Scope, named_by};
use crate::setup::settings;
use crate::setup::site::{Site, TIMEOUT_SECONDS, with_skills};

const NAME: &str = "gemini";

const EVENTS: &[&str] = &["SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "SessionEnd"];

pub struct Gemini;

impl Client for Gemini {
    fn names(&self) -> Names {
        Names { name: NAME, aliases: &["gemini-cli"], title: "Gemini CLI", programs: &["gemini"] }
    }

    fn link(&self) -> Link {
        Link::Hooks(&Self)
    }

    fn user_folder(&self, scope: &Scope) -> PathBuf {
        scope.folder("GEMINI_CLI_HOME", "").join(".gemini")
    }

    fn project_folder(&self) -> Option<&'static str> {
        Some(".gemini")
    }

    /// Antigravity makes the same folder, but no `settings.json` at its top.
    fn has_been_here(&self, scope: &Scope) -> bool {
        let folder = self.user_folder(scope);
        folder.join("settings.json").is_file() || folder.is_dir() && !Antigravity.has_been_here(scope)
    }

    fn parts_at(&self, site: &Site) -> Vec<Part> {
        let handler = handler(site);
        let parts = [site.hooks("settings.json", Layout::Grouped, EVENTS, handler), site.server("settings.json")];
        with_skills(parts, site.skills(site.folder.with_file_name(".agents").join("skills")))
    }

    fn has_sent(&self, marks: &Marks) -> bool {
        let is_own_event = matches!(marks.event, "BeforeAgent" | "BeforeTool" | "AfterTool");
        is_own_event || marks.has("timestamp") && marks.transcript_name().starts_with("session-")
    }

    fn project_step(&self) -> Option<&'static str> {
        Some("Start `gemini` in the project's root and trust the folder.")
    }

    fn skips_project_in_subfolders(&self) -> bool {
        true
    }

    fn hook_switch(&self) -> Option<HookSwitch> {
        Some(HookSwitch { pointer: "/hooksConfig/enabled", off: false })
    }

    fn managed_plugin(&self, scopes: &[Scope]) -> Option<PathBuf> {
        Some(self.user_folder(scopes.first()?).join("extensions/moth")).filter(|folder| folder.is_dir())
    }

    fn trusts_folder(&self, scope: &Scope, root: &Path) -> Option<bool> {
        let folder = self.user_folder(scope);
        let rules = named_by("GEMINI_CLI_TRUSTED_FOLDERS_PATH").unwrap_or(folder.join("trustedFolders.json"));
        Some(asks_for_trust(&folder) == Some(false) || is_trusted_by(&rules, root))
    }
}

/// Its time limit is in milliseconds.
pub fn handler(site: &Site) -> Value {
    let (command, timeout) = (site.native_hook_line(Shell::QuietPosix), TIMEOUT_SECONDS * 1000);
    json!({"type": "command", "name": ON_PATH, "command": command, "timeout": timeout})
}

pub fn asks_for_trust(user_folder: &Path) -> Option<bool> {
    settings::read(&user_folder.join("settings.json"))["security"]["folderTrust"]["enabled"].as_bool()
}

/// The nearest rule in a `trustedFolders.json` decides.
pub fn is_trusted_by(file: &Path, root: &Path) -> bool {
    let saved = settings::read(file);
    let mut rules = settings::by_folder(&saved);
    rules.retain(|(folder, rule)| {
        let covered = if *rule == "TRUST_PARENT" { folder.parent().unwrap_or(folder) } else { folder };
        root.starts_with(covered)
    });
    let nearest = rules.iter().max_by_key(|(folder, _)| folder.as_os_str().len());
    nearest.is_some_and(|(_, rule)| *rule != "DO_NOT_TRUST")
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
enum HookEvent {
    BeforeAgent,
    BeforeTool,
    AfterTool,
    SessionEnd,
    #[default]
    #[serde(other)]
    Unknown,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Payload {
    hook_event_name: HookEvent,
    session_id: Id,
    agent_id: Id,
    cwd: Folder,
    timestamp: Value,
    tool_name: String,
    tool_input: Value,
    tool_response: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Response {
    llm_content: Value,
    return_display: Value,
    error: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ToolError {
    #[serde(rename = "type")]
    kind: String,
    message: String,
}

impl Response {
    fn error(&self) -> Option<ToolError> {
        (!self.error.is_null()).then(|| typed(&self.error))
    }
}

impl Adapter for Gemini {
    fn serve(&self, payload: &Value, ask: &mut Ask) -> anyhow::Result<Option<Value>> {
        let payload: Payload = typed(payload);
        let response: Response = typed(&payload.tool_response);
        let origin = Origin::of_hook(NAME, &payload.session_id, &payload.agent_id, &payload.cwd)?;
        let call = origin.call(None, &payload.tool_name, &payload.tool_input);
        let call = wire::with_derived_id(call, &payload.timestamp);
        let is_shell = call.kind == Kind::Shell;
        let happening = match payload.hook_event_name {
            // The brief waits for the prompt: context from SessionStart goes in front of it, and breaks a slash command.
            HookEvent::BeforeAgent => Happening::Prompt { brief: true },
            HookEvent::SessionEnd => Happening::SessionEnd,
            HookEvent::BeforeTool => Happening::BeforeCall(call),
            HookEvent::AfterTool => Happening::AfterCall(call, result(is_shell, &response)),
            HookEvent::Unknown => return Ok(None),
        };
        let folder = if is_shell { text(&payload.tool_input["dir_path"]) } else { "" };
        let said = ask(origin.within(folder).events([happening]));
        Ok(said.and_then(|said| answer(payload.hook_event_name, response.error(), said)))
    }
}

fn result(is_shell: bool, response: &Response) -> CallResult {
    let Some(ToolError { kind, message }) = response.error() else {
        return if is_shell { shell_result(response) } else { wire::succeeded() };
    };
    match kind.as_str() {
        "sandbox_expansion_required" | "policy_violation" => wire::stopped(Ending::Refused, message),
        "mcp_tool_error" => wire::failed(server_message(&message).unwrap_or(message)),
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

fn shell_result(response: &Response) -> CallResult {
    let content = content_text(&response.llm_content);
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
    let shown = text(&response.return_display);
    let mut trailer = |label: &str| {
        let (before, value) = printed.rsplit_once('\n').filter(|_| printed != shown)?;
        let value = value.strip_prefix(label)?;
        printed = before;
        Some(value)
    };
    trailer("Process Group PGID: ");
    trailer("Background PIDs: ");
    let signal = trailer("Signal: ");
    let code = trailer("Exit Code: ").and_then(|code| code.parse().ok());
    let output = if printed == "(empty)" { "" } else { printed };
    match (code, signal) {
        (Some(code), _) => wire::exited(code, output),
        (None, Some(signal)) => match signal.parse() {
            Ok(number) => wire::killed_by(number, output),
            Err(_) => wire::failed(output),
        },
        (None, None) => wire::exited(0, output),
    }
}

fn answer(event: HookEvent, error: Option<ToolError>, said: Said) -> Option<Value> {
    match (event, said, error) {
        (HookEvent::BeforeTool, Said::Block(reason), _) => Some(json!({ "decision": "deny", "reason": reason })),
        // The client drops context after an error. A denial replaces the result, so it repeats the error.
        (HookEvent::AfterTool, Said::Context(context), Some(error)) => {
            Some(json!({ "decision": "deny", "reason": format!("{}\n\n{context}", error.message) }))
        }
        (HookEvent::AfterTool | HookEvent::BeforeAgent, Said::Context(context), _) => {
            Some(json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": context } }))
        }
        _ => None,
    }
}

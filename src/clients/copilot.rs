//! Copilot CLI. Its own hooks get camelCase fields and no event name; Claude Code's hooks get the same in snake_case.

use std::path::{Path, PathBuf};

use moth_core::event::{Call, CallResult, Ending, Happening, Kind};
use serde::Deserialize;
use serde_json::{Value, json};

use super::sender::Marks;
use super::wire::claude_form::HookEvent;
use super::wire::{self, Folder, Id, Origin, between, files, typed};
use super::{Adapter, Ask, Client, HookSwitch, Link, Names, Said};
use crate::setup::formats::hooks::Layout;
use crate::setup::hook_line::Shell;
use crate::setup::parts::Part;
use crate::setup::scope::{Scope, named_by};
use crate::setup::settings;
use crate::setup::site::{Site, TIMEOUT_SECONDS, with_skills};

pub const NAME: &str = "copilot";

const PROJECT_FOLDER: &str = ".github/hooks";
const HOOKS_FILE: &str = "moth.json";

const EVENTS: &[&str] =
    &["sessionStart", "userPromptSubmitted", "preToolUse", "postToolUse", "postToolUseFailure", "sessionEnd"];

pub struct Copilot;

impl Client for Copilot {
    fn names(&self) -> Names {
        Names { name: NAME, aliases: &["copilot-cli"], title: "Copilot CLI", programs: &["copilot"] }
    }

    fn link(&self) -> Link {
        Link::Hooks(&Self)
    }

    fn user_folder(&self, scope: &Scope) -> PathBuf {
        scope.folder("COPILOT_HOME", ".copilot")
    }

    fn project_folder(&self) -> Option<&'static str> {
        Some(PROJECT_FOLDER)
    }

    fn has_been_here(&self, scope: &Scope) -> bool {
        is_more_than(&self.user_folder(scope), "hooks")
    }

    fn has_been_in_project(&self, folder: &Path) -> bool {
        is_more_than(folder, HOOKS_FILE)
    }

    fn parts_at(&self, site: &Site) -> Vec<Part> {
        let skills = if site.scope.project.is_some() { site.shared_skills() } else { site.skills("skills") };
        with_skills([hooks(site, &site.folder), site.shared_server("mcp-config.json")], skills)
    }

    fn has_sent(&self, marks: &Marks) -> bool {
        let others = ["prompt_id", "tool_use_id", "transcript_path", "hookEventName", "conversation_id"];
        marks.has("timestamp") && !others.iter().any(|field| marks.has(field))
    }

    fn project_step(&self) -> Option<&'static str> {
        Some("Start `copilot` in the project and trust the folder.")
    }

    fn hook_switch(&self) -> Option<HookSwitch> {
        Some(HookSwitch::DISABLE_ALL)
    }

    fn trusts_folder(&self, scope: &Scope, root: &Path) -> Option<bool> {
        let saved = ["config.json", "settings.json"].map(|file| settings::read(&self.user_folder(scope).join(file)));
        Some(saved.iter().any(|saved| settings::covering(&saved["trustedFolders"], root).next().is_some()))
    }
}

/// Whether the folder is there, and not just for the one entry that `moth init vscode` makes too.
fn is_more_than(folder: &Path, entry: &str) -> bool {
    folder.read_dir().is_ok_and(|entries| entries.flatten().map(|it| it.file_name()).ne([entry]))
}

/// VS Code runs every file in these folders too, so the two clients share one.
pub fn hooks(site: &Site, user_folder: &Path) -> Part {
    let folder = match &site.scope.project {
        Some(root) => root.join(PROJECT_FOLDER),
        None => user_folder.join("hooks"),
    };
    let site = Site { client: NAME, folder, ..*site };
    let (bash, powershell) = (site.hook_line(Shell::Posix), site.hook_line(Shell::Power));
    let handler = json!({"type": "command", "bash": bash, "powershell": powershell, "timeoutSec": TIMEOUT_SECONDS});
    site.hooks(HOOKS_FILE, Layout::Flat, EVENTS, handler)
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Payload {
    hook_event_name: Option<HookEvent>,
    #[serde(alias = "sessionId")]
    session_id: Id,
    #[serde(alias = "agentId")]
    agent_id: Id,
    #[serde(alias = "parentAgentId")]
    parent_agent_id: Id,
    cwd: Folder,
    timestamp: Value,
    #[serde(alias = "toolName")]
    tool_name: Option<String>,
    #[serde(alias = "toolArgs")]
    tool_input: Value,
    #[serde(alias = "toolResult")]
    tool_result: Option<Value>,
    error: Option<Value>,
    prompt: Option<String>,
    source: Option<String>,
    reason: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ToolResult {
    #[serde(alias = "resultType")]
    result_type: String,
    #[serde(alias = "textResultForLlm")]
    text_result_for_llm: String,
}

impl Payload {
    /// Without a name, its fields tell.
    fn event(&self) -> HookEvent {
        match self {
            Self { hook_event_name: Some(event), .. } => *event,
            Self { tool_result: Some(_), .. } => HookEvent::PostToolUse,
            Self { tool_name: Some(_), error: Some(_), .. } => HookEvent::PostToolUseFailure,
            Self { tool_name: Some(_), .. } => HookEvent::PreToolUse,
            Self { prompt: Some(_), .. } => HookEvent::UserPromptSubmit,
            Self { source: Some(_), .. } => HookEvent::SessionStart,
            Self { reason: Some(_), .. } => HookEvent::SessionEnd,
            _ => HookEvent::Unknown,
        }
    }
}

impl Adapter for Copilot {
    fn serve(&self, payload: &Value, ask: &mut Ask) -> anyhow::Result<Option<Value>> {
        let payload: Payload = typed(payload);
        let event = payload.event();
        // A subagent has a session id of its own.
        let session = payload.parent_agent_id.or(&payload.session_id);
        let origin = Origin::of_hook(NAME, &session, &payload.agent_id, &payload.cwd)?;
        let call = origin.call(None, &payload.tool_name.unwrap_or_default(), &payload.tool_input);
        let call = wire::with_derived_id(call, &payload.timestamp);
        let is_notice = payload.prompt.is_some_and(|prompt| prompt.starts_with("<system_notification>"));
        let happening = match event {
            HookEvent::SessionStart => Happening::SessionStart,
            HookEvent::SessionEnd => Happening::SessionEnd,
            HookEvent::UserPromptSubmit if origin.agent.is_none() && !is_notice => Happening::Prompt { brief: false },
            HookEvent::PreToolUse => Happening::BeforeCall(call),
            HookEvent::PostToolUse => returned(call, &typed(&payload.tool_result.unwrap_or_default())),
            HookEvent::PostToolUseFailure => {
                Happening::AfterCall(call, wire::failed(wire::text(&payload.error.unwrap_or_default())))
            }
            _ => return Ok(None),
        };
        Ok(ask(origin.events([happening])).and_then(|said| answer(event, said)))
    }

    fn project_of(&self, marks: &Marks) -> Option<PathBuf> {
        named_by("COPILOT_PROJECT_DIR").or_else(|| marks.folder())
    }
}

fn returned(mut call: Call, reported: &ToolResult) -> Happening {
    let output = reported.text_result_for_llm.as_str();
    let job = |shell| format!("shell-{shell}");
    let result = match (reported.result_type.as_str(), shell_report(output)) {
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
    // A command can print the same notice, so only a file that is named as the client names its own is read.
    let is_the_clients = Path::new(file).file_name()?.to_str()?.contains("copilot-tool-output");
    if is_the_clients { files::read_ends(Path::new(file)) } else { None }
}

fn answer(event: HookEvent, said: Said) -> Option<Value> {
    match (event, said) {
        (HookEvent::PreToolUse, Said::Block(reason)) => {
            Some(json!({ "permissionDecision": "deny", "permissionDecisionReason": reason }))
        }
        (HookEvent::SessionEnd, _) | (_, Said::Block(_)) => None,
        (_, Said::Context(context)) => Some(json!({ "additionalContext": context })),
    }
}

//! Claude Code. Its transcripts hold results in the same shapes as its hooks.

use std::path::{Path, PathBuf};

use moth_core::event::{CallResult, Ending, Happening, Kind};
use serde::Deserialize;
use serde_json::{Value, json};

use super::wire::claude_form::{EVENTS, HookEvent, Payload};
use super::wire::{self, between, files, text, typed};
use super::{Adapter, Ask, Client, HookSwitch, Known, Link, Names};
use crate::setup::formats::hooks::Layout;
use crate::setup::hook_line::Shell;
use crate::setup::parts::Part;
use crate::setup::scope::Scope;
use crate::setup::settings;
use crate::setup::site::{Site, TIMEOUT_SECONDS, with_skills};

pub const NAME: &str = "claude-code";

pub struct ClaudeCode;

impl Client for ClaudeCode {
    fn names(&self) -> Names {
        Names { name: NAME, aliases: &["claude"], title: "Claude Code", programs: &["claude"] }
    }

    fn link(&self) -> Link {
        Link::Hooks(&Self)
    }

    fn user_folder(&self, scope: &Scope) -> PathBuf {
        scope.folder("CLAUDE_CONFIG_DIR", ".claude")
    }

    fn project_folder(&self) -> Option<&'static str> {
        Some(".claude")
    }

    fn parts_at(&self, site: &Site) -> Vec<Part> {
        let handler = json!({"type": "command", "command": site.hook_line(Shell::Any), "timeout": TIMEOUT_SECONDS});
        let hooks = site.hooks("settings.json", Layout::Grouped, EVENTS, handler);
        with_skills([hooks, site.shared_server(state_file(site.scope))], site.skills("skills"))
    }

    fn project_step(&self) -> Option<&'static str> {
        Some("Start `claude` in the project's root, trust the folder and accept the server `moth`.")
    }

    fn skips_project_in_subfolders(&self) -> bool {
        true
    }

    fn settings_names(&self) -> &'static [&'static str] {
        &["settings.json", "settings.local.json"]
    }

    fn hook_switch(&self) -> Option<HookSwitch> {
        Some(HookSwitch::DISABLE_ALL)
    }

    fn managed_plugin(&self, scopes: &[Scope]) -> Option<PathBuf> {
        let files = (&Self as Known).settings_files(scopes);
        files.into_iter().find(|file| settings::enables_moth(&settings::read(file)["enabledPlugins"]))
    }

    fn trusts_folder(&self, scope: &Scope, root: &Path) -> Option<bool> {
        let state = settings::read(&state_file(scope));
        Some(settings::covering(&state["projects"], root).any(|project| project["hasTrustDialogAccepted"] == true))
    }
}

/// The file of user-wide servers and trusted folders.
fn state_file(scope: &Scope) -> PathBuf {
    scope.folder("CLAUDE_CONFIG_DIR", "").join(".claude.json")
}

impl Adapter for ClaudeCode {
    fn serve(&self, payload: &Value, ask: &mut Ask) -> anyhow::Result<Option<Value>> {
        let payload: Payload = typed(payload);
        let mut origin = payload.origin(NAME)?;
        if payload.event == HookEvent::PostToolUse
            && let Some(start) = folder_before_cd(&origin.cwd, text(&payload.tool_input["command"]))
        {
            origin.cwd = start;
        }
        let call = payload.call(&origin);
        let happenings = match payload.event {
            HookEvent::SessionStart => vec![Happening::SessionStart],
            HookEvent::SessionEnd => vec![Happening::SessionEnd],
            HookEvent::UserPromptSubmit => prompt(&payload.prompt),
            HookEvent::PreToolUse => vec![Happening::BeforeCall(call)],
            HookEvent::PostToolUse => {
                let result = returned(call.kind, &payload.tool_response);
                vec![payload.after(call, result)]
            }
            HookEvent::PostToolUseFailure => vec![payload.after(call, failure(&payload.error))],
            // It repeats every call. Only those that the client rejected before running them had no event of their own.
            HookEvent::PostToolBatch => payload.rejected_calls(&origin, |response| rejection(text(response))),
            HookEvent::StopFailure => Vec::from_iter(payload.agent_error()),
            HookEvent::Unknown => Vec::new(),
        };
        Ok(payload.answer(ask(origin.events(happenings))))
    }
}

/// After `cd sub && make` has passed, `cwd` is already `sub`; when it failed, `cwd` was still where it started.
fn folder_before_cd(cwd: &str, command: &str) -> Option<String> {
    let target = command.strip_prefix("cd ")?.split(['&', ';', '\n']).next()?.trim().trim_matches(['"', '\'']);
    let (cwd, target) = (Path::new(cwd), Path::new(target.trim_start_matches("./")));
    let has_moved = target.is_relative() && cwd.ends_with(target) && !cwd.join(target).is_dir();
    if !has_moved {
        return None;
    }
    let start = cwd.ancestors().nth(target.components().count())?;
    Some(start.to_str()?.to_owned())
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
    if kind == Kind::Shell { shell_result(typed(response)) } else { wire::succeeded() }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ShellResponse {
    stdout: String,
    stderr: String,
    interrupted: bool,
    background_task_id: Option<String>,
    persisted_output_path: Option<PathBuf>,
    return_code_interpretation: Option<String>,
}

fn shell_result(response: ShellResponse) -> CallResult {
    if response.background_task_id.is_some() {
        return wire::in_background();
    }
    let saved = response.persisted_output_path.and_then(|file| files::read_ends(&file));
    let output = saved.unwrap_or_else(|| match response.stderr.as_str() {
        "" => response.stdout,
        stderr => format!("{}\n{stderr}", response.stdout),
    });
    if response.interrupted {
        wire::stopped(Ending::Cancelled, output)
    } else if response.return_code_interpretation.is_some() {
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

//! Qwen Code. It grew out of Gemini CLI, whose settings it has, and took its hooks from Claude Code.

use std::path::{Path, PathBuf};

use moth_core::event::{CallResult, Ending, Happening, Kind};
use serde::Deserialize;
use serde_json::{Value, json};

use super::sender::Marks;
use super::wire::claude_form::{EVENTS, HookEvent, Payload};
use super::wire::{self, Tools, content_text, text, typed};
use super::{Adapter, Ask, Client, HookSwitch, Link, Names, gemini};
use crate::setup::formats::hooks::Layout;
use crate::setup::parts::Part;
use crate::setup::scope::{Scope, named_by};
use crate::setup::site::{Site, with_skills};

const NAME: &str = "qwen";

const TOOLS: Tools = &[("notebook_edit", Kind::Edit)];

pub struct Qwen;

impl Client for Qwen {
    fn names(&self) -> Names {
        Names { name: NAME, aliases: &["qwen-code"], title: "Qwen Code", programs: &["qwen"] }
    }

    fn link(&self) -> Link {
        Link::Hooks(&Self)
    }

    fn user_folder(&self, scope: &Scope) -> PathBuf {
        scope.folder("QWEN_HOME", ".qwen")
    }

    fn project_folder(&self) -> Option<&'static str> {
        Some(".qwen")
    }

    fn parts_at(&self, site: &Site) -> Vec<Part> {
        // Older versions count milliseconds, and newer ones still do from 1000 up.
        let mut handler = gemini::handler(site);
        if cfg!(windows) {
            handler["shell"] = json!("powershell");
        }
        let parts = [site.hooks("settings.json", Layout::Grouped, EVENTS, handler), site.server("settings.json")];
        with_skills(parts, site.skills("skills"))
    }

    fn has_sent(&self, marks: &Marks) -> bool {
        let has_geminis_ways = marks.transcript_steps().nth(1) == Some("chats") || marks.tool == "run_shell_command";
        marks.has("timestamp") && has_geminis_ways && !gemini::Gemini.has_sent(marks)
    }

    fn project_step(&self) -> Option<&'static str> {
        Some("Start `qwen` in the project's root, and trust the folder and the server `moth` if it asks.")
    }

    fn skips_project_in_subfolders(&self) -> bool {
        true
    }

    fn hook_switch(&self) -> Option<HookSwitch> {
        Some(HookSwitch::DISABLE_ALL)
    }

    fn trusts_folder(&self, scope: &Scope, root: &Path) -> Option<bool> {
        let folder = self.user_folder(scope);
        let rules = named_by("QWEN_CODE_TRUSTED_FOLDERS_PATH").unwrap_or(folder.join("trustedFolders.json"));
        gemini::asks_for_trust(&folder)?.then(|| gemini::is_trusted_by(&rules, root))
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Response {
    #[serde(rename = "llmContent")]
    llm_content: Value,
    error: String,
    error_type: String,
    execution_status: String,
}

impl Adapter for Qwen {
    fn serve(&self, payload: &Value, ask: &mut Ask) -> anyhow::Result<Option<Value>> {
        let payload: Payload = typed(payload);
        let origin = payload.origin(NAME)?.with_tools(TOOLS);
        let call = payload.call(&origin);
        let is_shell = call.kind == Kind::Shell;
        let happenings = match payload.event {
            HookEvent::SessionStart => vec![Happening::SessionStart],
            HookEvent::SessionEnd => vec![Happening::SessionEnd],
            HookEvent::UserPromptSubmit if is_from_human(&payload.prompt) => vec![Happening::Prompt { brief: false }],
            HookEvent::PreToolUse => vec![Happening::BeforeCall(call)],
            HookEvent::PostToolUse if is_shell => {
                let report = content_text(&typed::<Response>(&payload.tool_response).llm_content);
                vec![payload.after(call, shell_result(&report).unwrap_or_else(|| wire::unknown(&report)))]
            }
            HookEvent::PostToolUse => vec![payload.after(call, wire::succeeded())],
            HookEvent::PostToolUseFailure => {
                let reported = shell_result(&payload.error).filter(|_| is_shell);
                vec![payload.after(call, reported.unwrap_or_else(|| wire::failed(&payload.error)))]
            }
            HookEvent::PostToolBatch => payload.rejected_calls(&origin, |response| rejection(typed(response))),
            HookEvent::StopFailure => Vec::from_iter(payload.agent_error()),
            HookEvent::UserPromptSubmit | HookEvent::Unknown => Vec::new(),
        };
        let folder = if is_shell { text(&payload.tool_input["directory"]) } else { "" };
        Ok(payload.answer(ask(origin.within(folder).events(happenings))))
    }
}

/// The event also comes, with no text, each time that results go back to the model.
fn is_from_human(prompt: &str) -> bool {
    !prompt.is_empty() && !prompt.starts_with("<task-notification>")
}

/// A call with bad arguments, or to an unknown tool, has no event of its own.
fn rejection(response: Response) -> Option<CallResult> {
    let is_invalid = matches!(response.error_type.as_str(), "invalid_tool_params" | "tool_not_registered");
    (is_invalid && response.execution_status == "not_started").then(|| wire::failed(response.error))
}

fn shell_result(report: &str) -> Option<CallResult> {
    match report {
        _ if report.starts_with("Background ") => Some(wire::in_background()),
        _ if report.starts_with("Command timed out") => Some(wire::stopped(Ending::TimedOut, report)),
        _ if report.starts_with("Command was cancelled") => Some(wire::stopped(Ending::Cancelled, report)),
        _ => ended(report),
    }
}

/// The report has labelled fields around the output. Those after it are read from the end, as a command can print the like.
fn ended(report: &str) -> Option<CallResult> {
    let (before, signal) = report.rsplit_once("\nSignal: ")?;
    let (before, code) = before.rsplit_once("\nExit Code: ")?;
    let (before, error) = before.rsplit_once("\nError: ")?;
    let printed = before.split_once("\nDirectory: ")?.1.split_once("\nOutput: ")?.1;
    let texts: Vec<&str> = [printed, error].into_iter().filter(|text| !["(empty)", "(none)"].contains(text)).collect();
    let output = texts.join("\n");
    let signal = signal.lines().next().and_then(|number| number.parse().ok());
    Some(match (code.parse().ok(), signal) {
        (Some(code), _) => wire::exited(code, output),
        (None, Some(signal)) => wire::killed_by(signal, output),
        (None, None) => wire::failed(output),
    })
}

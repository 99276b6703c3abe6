//! Tells which client sent a payload. Several clients also run hooks that were registered for Claude Code.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::files;
use super::wire::text;

#[derive(Clone, Copy)]
pub enum Client {
    ClaudeCode,
    Codex,
    Copilot,
    Cursor,
    Gemini,
    VsCode,
}

/// Goes by the payload. A client started from another's shell inherits its variables, so they prove little.
pub fn identify(named: &str, payload: &Value) -> Client {
    let has = |key| payload.get(key).is_some();
    match named {
        "codex" => Client::Codex,
        "cursor" => Client::Cursor,
        "gemini" => Client::Gemini,
        _ if has("cursor_version") || has("conversation_id") => Client::Cursor,
        _ if has("timestamp") && !has("prompt_id") => {
            if is_gemini(payload) {
                Client::Gemini
            } else if has("tool_use_id") || has("transcript_path") || has("hookEventName") {
                Client::VsCode
            } else {
                Client::Copilot
            }
        }
        "copilot" => Client::Copilot,
        _ if has("turn_id") || has_rollout(payload) => Client::Codex,
        _ => Client::ClaudeCode,
    }
}

fn is_gemini(payload: &Value) -> bool {
    matches!(text(&payload["hook_event_name"]), "BeforeAgent" | "BeforeTool" | "AfterTool")
        || transcript_name(payload).starts_with("session-")
}

/// Codex names its transcripts so, and sends null when it keeps none.
fn has_rollout(payload: &Value) -> bool {
    payload.get("transcript_path").is_some_and(Value::is_null) || transcript_name(payload).starts_with("rollout-")
}

fn transcript_name(payload: &Value) -> &str {
    text(&payload["transcript_path"]).rsplit(['/', '\\']).next().unwrap_or_default()
}

impl Client {
    /// Whether this client also delivers the event to a hook of Moth's that was registered for it.
    pub fn has_own_hooks(self, payload: &Value) -> bool {
        let home = |folder| Some(std::env::home_dir()?.join(folder));
        let from_env = |name| std::env::var_os(name).map(PathBuf::from);
        let (name, user_file, project_file) = match self {
            Self::Copilot | Self::VsCode => {
                let folder = from_env("COPILOT_HOME").or_else(|| home(".copilot"));
                ("copilot", folder.map(|folder| folder.join("hooks/moth.json")), ".github/hooks/moth.json")
            }
            Self::Cursor => ("cursor", home(".cursor/hooks.json"), ".cursor/hooks.json"),
            Self::Gemini => ("gemini", home(".gemini/settings.json"), ".gemini/settings.json"),
            // Codex skips hooks that nobody has reviewed, so a file proves nothing. Its call ids keep the count right.
            Self::ClaudeCode | Self::Codex => return false,
        };
        let stated = payload["workspace_roots"][0].as_str().or(payload["cwd"].as_str()).map(PathBuf::from);
        let project = match self {
            Self::Copilot => from_env("COPILOT_PROJECT_DIR").or(stated),
            _ => stated,
        };
        let command = format!(" hook {name}");
        let registers = |file: &Path| files::read_ends(file).is_some_and(|settings| settings.contains(&command));
        user_file.is_some_and(|file| registers(&file))
            || project.is_some_and(|root| registers(&root.join(project_file)))
    }
}

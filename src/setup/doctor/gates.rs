//! What can keep a wired client from running Moth: a trust question with no answer yet, or a switch that is off.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde_json::{Value, json};

use super::wiring::{Wiring, settings, settings_files};
use super::{ClientReport, Finding, finding};
use crate::setup::clients::{Client, claude_state};
use crate::setup::files::real_path;
use crate::setup::formats::hooks::Handler;
use crate::setup::parts::{Kind, digest};
use crate::setup::scope::{Scope, named_by};

pub fn examine(scopes: &[Scope], wirings: &[Wiring], report: &mut ClientReport) {
    let client = report.client;
    report.problems.extend(switched_off(client, scopes));
    let gaps: Vec<_> = wirings.iter().map(|wiring| (wiring, trust_gaps(client, wiring, scopes))).collect();
    // One route that is open is enough.
    let is_closed = gaps.iter().all(|(_, gaps)| gaps.as_ref().is_some_and(|gaps| !gaps.is_empty()));
    let is_trusted = gaps.iter().any(|(_, gaps)| gaps.as_ref().is_some_and(Vec::is_empty));
    report.trusted = (is_closed || is_trusted).then_some(is_trusted);
    for (wiring, gaps) in gaps {
        // A flag or a variable can stand in for trust, and leaves no trace in the settings.
        let changed = wiring.file.metadata().and_then(|file| file.modified()).ok();
        let has_fired_since = report.last_fired > changed.and_then(|time| Timestamp::try_from(time).ok());
        let list = if is_closed && !has_fired_since { &mut report.problems } else { &mut report.notes };
        list.extend(gaps.into_iter().flatten());
    }
    if matches!(client, Client::ClaudeCode | Client::Gemini) && report.wired == ["project"] {
        let here = std::env::current_dir().ok();
        if scopes.iter().any(|scope| scope.project.is_some() && scope.project != here) {
            report
                .notes
                .push(finding("Started in this subfolder, it skips the project's hooks.", "Start it in the root."));
        }
    }
}

fn switched_off(client: Client, scopes: &[Scope]) -> Option<Finding> {
    let (pointer, off) = match client {
        Client::ClaudeCode | Client::Copilot => ("/disableAllHooks", true),
        Client::Codex => ("/features/hooks", false),
        Client::Gemini => ("/hooksConfig/enabled", false),
        _ => return None,
    };
    let files = settings_files(client, scopes);
    let (file, value) =
        files.iter().rev().find_map(|file| Some((file, settings(file).pointer(pointer)?.as_bool()?)))?;
    let setting = format!("`{}` in {}", pointer[1..].replace('/', "."), scopes.last()?.show(file));
    (value == off).then(|| finding(format!("{setting} turns every hook off."), "Remove that setting."))
}

/// None if the client asks nothing for this route, or its answer cannot be read.
fn trust_gaps(client: Client, wiring: &Wiring, scopes: &[Scope]) -> Option<Vec<Finding>> {
    let scope = scopes.last()?;
    let root = scope.project.as_ref().filter(|_| wiring.name == "project");
    let folder = root.and_then(|root| trusts_folder(client, scope, root));
    let hooks = (client == Client::Codex).then(|| has_reviewed_hooks(wiring, scope)).flatten();
    folder.or(hooks)?;
    let gap = |answer: Option<bool>, what, step: Option<_>| {
        step.filter(|_| answer == Some(false)).map(|it| finding(what, it))
    };
    let folder_gap = gap(folder, "It does not trust this folder yet.", client.project_step());
    Some(folder_gap.into_iter().chain(gap(hooks, "Moth's hooks are not approved.", client.step())).collect())
}

fn trusts_folder(client: Client, scope: &Scope, root: &Path) -> Option<bool> {
    let (folder, root) = (client.user_folder(scope), real_path(root));
    let entries = |table: Value| match table {
        Value::Object(table) => table.into_iter().map(|(path, entry)| (real_path(path.as_ref()), entry)).collect(),
        Value::Array(list) => {
            list.iter().filter_map(|path| Some((real_path(path.as_str()?.as_ref()), json!(true)))).collect()
        }
        _ => Vec::<(PathBuf, Value)>::new(),
    };
    let covers = |path: &PathBuf| root.starts_with(path);
    Some(match client {
        Client::ClaudeCode => entries(settings(&claude_state(scope))["projects"].take())
            .iter()
            .any(|(path, entry)| covers(path) && entry["hasTrustDialogAccepted"] == true),
        Client::Codex => entries(settings(&folder.join("config.toml"))["projects"].take())
            .iter()
            .any(|(path, entry)| covers(path) && entry["trust_level"] == "trusted"),
        Client::Gemini => {
            let file = named_by("GEMINI_CLI_TRUSTED_FOLDERS_PATH").unwrap_or(folder.join("trustedFolders.json"));
            let mut rules = entries(settings(&file));
            rules.retain(|(path, rule)| {
                covers(path) || *rule == "TRUST_PARENT" && path.parent().is_some_and(|it| root.starts_with(it))
            });
            let nearest = rules.iter().max_by_key(|(path, _)| path.as_os_str().len());
            settings(&folder.join("settings.json"))["security"]["folderTrust"]["enabled"] == false
                || nearest.is_some_and(|(_, rule)| *rule != "DO_NOT_TRUST")
        }
        Client::Copilot => ["config.json", "settings.json"].iter().any(|file| {
            entries(settings(&folder.join(file))["trustedFolders"].take()).iter().any(|(path, _)| covers(path))
        }),
        _ => return None,
    })
}

/// Codex files each approval under the hook's position, as a hash of its definition.
fn has_reviewed_hooks(wiring: &Wiring, scope: &Scope) -> Option<bool> {
    let states = settings(&Client::Codex.user_folder(scope).join("config.toml"))["hooks"]["state"].take();
    let approvals = || states.as_object().into_iter().flatten().filter(|(_, state)| state["enabled"] != false);
    let Some(Kind::Hooks(hooks)) = wiring.hooks.as_ref().map(|part| &part.kind) else {
        // A plugin's hash has a second part that only Codex can check, so an approval may be out of date.
        return approvals().all(|(key, _)| !key.starts_with("moth@")).then_some(false);
    };
    let file = settings(&wiring.file);
    let is_approved = |handler: &Handler| {
        let event = snake_case(handler.event);
        let indexes: Vec<_> = handler.pointer.split('/').filter(|step| step.parse::<usize>().is_ok()).collect();
        let position = format!(":{event}:{}", indexes.join(":"));
        let hook = file.pointer(&handler.pointer).unwrap_or(&Value::Null);
        // Keys in alphabetical order, as Codex hashes them.
        let definition =
            json!({"async": false, "command": hook["command"], "timeout": hook["timeout"], "type": "command"});
        let hash = format!("sha256:{}", digest(&json!({"event_name": event, "hooks": [definition]}).to_string()));
        approvals().any(|(key, state)| {
            key.strip_suffix(&position).is_some_and(|path| real_path(path.as_ref()) == real_path(&wiring.file))
                && (state["trusted_hash"] == hash || !handler.call.is_ours)
        })
    };
    Some(hooks.find(&file).iter().all(is_approved))
}

fn snake_case(event: &str) -> String {
    let marked: String = event.chars().flat_map(|c| c.is_uppercase().then_some('_').into_iter().chain([c])).collect();
    marked.trim_start_matches('_').to_lowercase()
}

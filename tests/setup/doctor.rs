use serde_json::{Value, json};

use crate::support::{MOTH, Sandbox, finish};
use crate::{command, moth};

fn doctor(sandbox: &Sandbox) -> Value {
    let ran = moth(sandbox, "doctor --json");
    let report: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(ran.code, Some(if report["ok"] == true { 0 } else { 1 }));
    assert_eq!(moth(sandbox, "doctor").code, ran.code);
    report
}

#[track_caller]
fn assert_problem(report: &Value, words: &str) {
    let lists = report["clients"].as_array().unwrap().iter().chain([report]).map(|it| it["problems"].to_string());
    assert!(report["ok"] == false && lists.collect::<String>().contains(words), "wanted {words:?} in {report:#}");
}

/// Claude Code, wired and seen to fire.
fn working() -> Sandbox {
    let sandbox = Sandbox::new();
    assert_problem(&doctor(&sandbox), "Run `moth init`");
    moth(&sandbox, "init claude-code").ok();
    assert_problem(&doctor(&sandbox), "No hook has fired");
    let start =
        json!({"hook_event_name": "SessionStart", "session_id": "s", "cwd": sandbox.project, "source": "startup"});
    sandbox.pipe(&["hook", "claude-code"], start.to_string()).ok();
    sandbox
}

#[test]
fn one_client_that_fires_is_enough() {
    let sandbox = working();
    moth(&sandbox, "init gemini").ok();
    std::fs::create_dir(sandbox.home.join(".cursor")).unwrap();
    let report = doctor(&sandbox);
    assert_eq!(report["ok"], true, "{report:#}");
    let facts = |it: &Value| json!([it["client"], it["wired"], it["last_fired"].is_string()]);
    let clients: Value = report["clients"].as_array().unwrap().iter().map(facts).collect();
    assert_eq!(clients, json!([["claude-code", ["user"], true], ["gemini", ["user"], false], ["cursor", [], false]]));
    assert!(moth(&sandbox, "doctor").ok().contains("Next: Run `moth init cursor`."));
}

#[test]
fn it_names_what_keeps_moth_from_firing() {
    for (file, text, words) in [
        ("project/.claude/settings.local.json", r#"{"disableAllHooks": true}"#, "`disableAllHooks`"),
        ("home/.claude/settings.json", "{", "not valid JSON"),
        ("home/.claude.json", "{}", "Moth's MCP server"),
        ("home/.claude/settings.json", r#"{"enabledPlugins": {"moth@moth": true}}"#, "not on PATH"),
        ("project/.moth/fix-memory.jsonl", "not a record\n", "fix-memory.jsonl"),
        ("home/moth/config.toml", "guard = = 1", "config.toml"),
    ] {
        let sandbox = working();
        sandbox.write(sandbox.top.join(file), text);
        assert_problem(&doctor(&sandbox), words);
    }
    let sandbox = working();
    let mut disabled = command(&sandbox, MOTH, "doctor --json");
    disabled.env("MOTH_DISABLE", "True");
    assert_problem(&serde_json::from_str(&finish(disabled, "").stdout).unwrap(), "MOTH_DISABLE");
}

#[test]
fn it_shows_hook_faults() {
    let sandbox = working();
    assert_eq!(sandbox.pipe(&["hook", "claude-code"], "{not json").ok(), "");
    let fault = &doctor(&sandbox)["faults"][0];
    assert!(moth(&sandbox, "doctor").stdout.contains(fault["next_step"].as_str().unwrap()));
}

#[test]
fn it_reads_each_clients_folder_trust() {
    for (client, file, trust) in [
        ("claude-code", ".claude.json", r#"{"projects": {ROOT: {"hasTrustDialogAccepted": true}}}"#),
        ("gemini", ".gemini/trustedFolders.json", r#"{ROOT: "TRUST_FOLDER"}"#),
        ("copilot", ".copilot/config.json", r#"{"trustedFolders": [ROOT]}"#),
    ] {
        let sandbox = Sandbox::new();
        moth(&sandbox, &format!("init --project {client}")).ok();
        assert_eq!(doctor(&sandbox)["clients"][0]["trusted"], false);
        sandbox.write(sandbox.home.join(file), trust.replace("ROOT", &json!(sandbox.project).to_string()));
        assert_eq!(doctor(&sandbox)["clients"][0]["trusted"], true, "{client}");
    }
}

#[test]
fn unapproved_codex_hooks_are_a_problem() {
    let sandbox = working();
    moth(&sandbox, "init codex").ok();
    assert_problem(&doctor(&sandbox), "not approved");
}

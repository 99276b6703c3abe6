//! `moth tools`, and a project's tools as the hooks use them.

mod support;

use serde_json::{Value, json};
use support::{Sandbox, as_saved};

const FILE: &str = ".moth/tools/own.toml";

fn tool_in_the_manual() -> String {
    let manual = include_str!("../docs/tools.md").replace("\r\n", "\n");
    manual.split_once("```toml\n").unwrap().1.split_once("```").unwrap().0.to_owned()
}

fn explained(sandbox: &Sandbox, command: &str, field: &str) -> Vec<Value> {
    let answer = sandbox.run(&["tools", "--json", command]).json();
    answer["commands"].as_array().unwrap().iter().map(|command| command[field].clone()).collect()
}

fn sees_the_hidden_failure(sandbox: &Sandbox) -> bool {
    let event = json!({
        "event": "after_call", "session": "s", "cwd": sandbox.project, "tool": "Bash", "kind": "shell",
        "input": { "command": "shopctl prove 2>&1 | tail -3" }, "exit_code": 0, "output": "cart: ok\nverdict: 2 disproved",
    });
    sandbox.stream(&[event])[0]["fingerprint"].is_string()
}

#[test]
fn the_tool_in_the_manual_works_however_it_was_saved() {
    let sandbox = Sandbox::new();
    assert_eq!(explained(&sandbox, "shopctl prove", "role"), ["unknown"]);
    assert!(!sees_the_hidden_failure(&sandbox));
    for (form, bytes) in as_saved(&tool_in_the_manual()) {
        sandbox.write(FILE, bytes);
        assert_eq!(sandbox.run(&["tools", "--check"]).ok(), "Project tools checked: 1. No problems.\n", "{form}");
        assert_eq!(explained(&sandbox, "shopctl prove", "role"), ["test"], "{form}");
        assert!(sees_the_hidden_failure(&sandbox), "{form}");
    }
    let listed = sandbox.run(&["tools", "--json"]).json();
    assert_eq!(listed["project"], json!(["shopctl"]));
    assert!(listed["built_in"].as_array().unwrap().contains(&json!("cargo")));
}

#[test]
fn a_script_is_judged_by_its_manifest_entry() {
    let sandbox = Sandbox::new();
    sandbox.write("package.json", r#"{"scripts": {"ci": "vitest run", "check": "kubectl apply -f k8s"}}"#);
    let line = "pnpm run ci | tail; pnpm check";
    assert_eq!(explained(&sandbox, line, "role"), ["test", "read", "change"]);
    assert_eq!(explained(&sandbox, line, "reach"), ["checkout", "checkout", "beyond"]);
    assert!(sandbox.run(&["tools", line]).ok().contains("hidden from the line's exit code"));
}

#[test]
fn a_wrong_tool_is_named_by_the_check_and_by_the_doctor() {
    let sandbox = Sandbox::new();
    let wrong_example = tool_in_the_manual().replace(r#"role = "test""#, r#"role = "build""#);
    for (toml, problem) in [("[[tool]]\nnames = ['rm']", "`rm` is described already"), (&wrong_example, "has role")] {
        sandbox.write(FILE, toml);
        let ran = sandbox.run(&["tools", "--check"]);
        assert!(ran.code == Some(1) && ran.stdout.contains(problem), "{ran:#?}");
        assert!(sandbox.run(&["doctor"]).stdout.contains(problem));
    }
}

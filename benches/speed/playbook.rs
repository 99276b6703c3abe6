//! Sessions that fill every shelf of the playbook to its limit.

use std::path::Path;

use serde_json::{Value, json};

use crate::data::{missing_module, name};

pub fn events(root: &Path) -> Vec<Value> {
    let mut events = Vec::new();
    for session in 0..3 {
        let mut call = |command: String, exit_code: i32, output: String| {
            events.push(json!({
                "event": "after_call", "session": format!("playbook {session}"), "cwd": root, "tool": "Bash",
                "kind": "shell", "input": { "command": command }, "exit_code": exit_code, "output": output,
            }));
        };
        let each = |line: &dyn Fn(String) -> String| (0..200).map(name).map(line).collect::<String>();
        let tests = each(&|word| format!("FAILED tests/test_{word}.py::test_{word} - OSError: no {word} here\n"));
        call("pytest".into(), 1, format!("{tests}200 failed, 900 passed in 9s"));
        call(
            "npx tsc --noEmit".into(),
            2,
            each(&|word| format!("src/{word}.ts(1,2): error TS2304: No name '{word}'.\n")),
        );
        call("ruff check".into(), 1, each(&|word| format!("{word}.py:1:8: F401 `{word}` imported but unused\n")));
        for word in (0..50).map(name) {
            call(format!("npm run test:{word}"), 127, format!("sh: 1: {word}: not found"));
            call(format!("npm ci && npm run build:{word} | tail && npm run test:{word}"), 0, String::new());
        }
        call("sed -i s/a/b/ app.py".into(), 0, String::new());
        for number in 0..200 {
            let word = name(number);
            call(format!("tracker {word}"), 2, format!("error: unrecognized subcommand '{word}'"));
            call("flake8".into(), 1, format!("new{session}.py:1:1: E{} a finding", 100 + number / 2));
            // The lessons that the brief chooses its pitfalls from.
            let run = format!("python3 {word}.py");
            call(run.clone(), 1, missing_module(&word));
            call(format!("pip install lib-{word}"), 0, String::new());
            call(run, 0, String::new());
        }
    }
    events
}

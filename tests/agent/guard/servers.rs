//! What reaches beyond the checkout may end differently by itself, whatever its error says.

use serde_json::json;

use crate::script::Agent;

/// No rule knows it.
const ERROR: &str = "Fehler: noch nicht bereit";

fn project() -> Agent {
    let agent = Agent::new();
    let scripts = json!({
        "smoke": "node smoke.js http://localhost:3000",
        "test": "docker compose run app jest",
        "check": "npm run smoke",
        "report": "node report.js",
    });
    agent.sandbox.write("package.json", json!({ "scripts": scripts }).to_string());
    agent.sandbox.write("Makefile", "rows: tunnel\n\t./count\ntunnel:\n\t@ssh gpu true\nsums:\n\t./count\n");
    agent.sandbox.write("rows.sh", "#!/usr/bin/env bash\nset -e\npsql -c 'select 1'\n");
    agent.sandbox.write("outer.sh", "./rows.sh\n");
    // The third file is not read.
    agent.sandbox.write("outermost.sh", "./outer.sh\n");
    agent.sandbox.write("backfill.sh", "#!/bin/sh\n# See https://example.com\npython3 backfill.py\n");
    agent
}

fn is_ever_blocked(agent: &mut Agent, command: &str, output: &str) -> bool {
    (0..3).any(|_| agent.fails(command, output).is_block())
}

#[test]
fn what_talks_to_a_server_is_never_blocked() {
    let mut agent = project();
    let commands = [
        "terraform apply",
        "redis-cli get a",
        "git push",
        "docker build .",
        "docker compose up -d",
        "systemctl start shop",
        "ssh gpu ls /data/done.txt",
        "docker exec app cat ready",
        "kubectl exec web -- ls ready",
        "cd web && bash -c 'mysql shop < a.sql' | tail",
        "pip install chartkit",
        "npm ci",
        "python3 sync.py https://example.com/orders",
        "python3 -c \"import urllib.request as r; r.urlopen('http://api/ready')\"",
        "python3 - <<EOF\nconnect('127.0.0.1')\nEOF",
        "./probe db:5432",
        "./probe api.example.com/v1",
        "./probe deploy@gpu",
        "./probe [::1]:80",
        "./probe \"$API_URL\"",
        "shopctl -h db list",
        "shopctl --db-host=db list",
        "shopctl --env staging list",
        "PGHOST=db pytest",
        "npm run smoke",
        "npm test",
        "npm run check",
        "make rows",
        "./rows.sh",
        "sh outer.sh",
        "sh outermost.sh",
        "ls /tmp/*.done",
        "cat /proc/4711/status",
        "[ -f \"$MARKER\" ] && python3 report.py",
    ];
    let blocked: Vec<_> = commands.iter().filter(|command| is_ever_blocked(&mut agent, command, ERROR)).collect();
    assert!(blocked.is_empty(), "{blocked:?}");
    assert!(!is_ever_blocked(&mut agent, "python3 sync.py", "Fehler: 10.0.0.2:5432 antwortet nicht"));
    for _ in 0..3 {
        agent
            .call("mcp__db__query", "other", json!({ "sql": "select 1" }), json!({ "ok": false, "output": ERROR }))
            .ran();
    }
}

#[test]
fn what_stays_in_the_checkout_is_still_blocked() {
    let mut agent = project();
    let commands = [
        "python3 report.py",
        "./backfill.sh",
        "npm run report",
        "make sums",
        "which python3; python3 report.py --report out.txt",
        "echo 'see https://example.com' && pytest tests/test_host.py::test_port",
        "rspec cart_spec.rb:12",
        "python3 -m shop.report",
        "cargo build --release",
        "[ \"$mode\" != fast ] && python3 report.py",
        "cat missing.txt",
    ];
    let free: Vec<_> = commands.iter().filter(|command| !is_ever_blocked(&mut agent, command, ERROR)).collect();
    assert!(free.is_empty(), "{free:?}");
    let edit = json!({ "file_path": "a.txt", "old_string": "a", "new_string": "b" });
    let result = json!({ "ok": false, "output": "String to replace not found in file." });
    assert!((0..3).any(|_| agent.call("Edit", "edit", edit.clone(), result.clone()).is_block()));
}

#[test]
fn cursor_may_retry_what_its_sandbox_refused() {
    let sandbox = crate::support::Sandbox::new();
    let is_blocked_after = |command: &str, error: &str| {
        let hook = |event: &str, call: u32| {
            let payload = serde_json::json!({
                "hook_event_name": event, "conversation_id": "one", "workspace_roots": [sandbox.project], "cwd": "",
                "tool_use_id": format!("{command} {call}"), "tool_name": "Shell", "tool_input": { "command": command },
                "error_message": error, "failure_type": "error",
            });
            sandbox.pipe(&["hook", "cursor"], payload.to_string()).ok()
        };
        (0..2).for_each(|call| drop(hook("postToolUseFailure", call)));
        hook("preToolUse", 2).contains("deny")
    };
    assert!(is_blocked_after("cat notes.txt", "cat: notes.txt: No such file or directory"));
    assert!(!is_blocked_after("mkdir /opt/cache", "mkdir: /opt/cache: Operation not permitted"));
}

//! The three kinds of fix, and how evidence moves them.

use serde_json::json;

use crate::script::{Agent, KEY_ERROR, Told, no_module, raised};

const MANAGED: &str = "error: externally-managed-environment\n\nnote: You can override this, at the risk of breaking your \
    Python installation or OS, by passing --break-system-packages.\nhint: See PEP 668 for the detailed specification.";
const STALE: &str = "error: the generated bindings are out of date";

#[test]
fn a_lesson_gets_its_remedy_turns_fixed_and_opens_again() {
    let mut agent = Agent::new();
    let state = |agent: &Agent| {
        let lesson = agent.lessons().remove(0);
        (lesson["count"].clone(), lesson["status"].clone(), lesson["remedy"].is_string())
    };
    agent.fails("python3 report.py", KEY_ERROR).silent();
    assert_eq!(state(&agent), (json!(1), json!("open"), false));
    assert_eq!(agent.lessons()[0]["signature"], "Bash :: runtime :: KeyError: 'region'");
    agent.fails("python3 report.py", KEY_ERROR).says("Remedy:");
    assert_eq!(state(&agent), (json!(2), json!("open"), true));
    agent.edits("report.py", "row['region']", "row.get('region')");
    agent.passes("python3 report.py").silent();
    assert_eq!(state(&agent), (json!(2), json!("fixed"), true));
    agent.later("python3 report.py", KEY_ERROR);
    assert_eq!(state(&agent), (json!(3), json!("open"), true));
}

#[test]
fn a_pass_in_a_later_session_closes_the_lesson_and_credits_nothing() {
    let mut agent = Agent::new();
    agent.fails("./check", STALE);
    agent.next_session();
    agent.passes("make docs");
    assert_eq!(agent.lessons()[0]["status"], "open");
    agent.passes("./check");
    let lesson = agent.lessons().remove(0);
    assert_eq!((&lesson["status"], &lesson["fixes"], &lesson["flaky"]), (&json!("fixed"), &json!([]), &json!(false)));
}

#[test]
fn an_unknown_command_that_seems_to_look_is_no_cure_and_makes_no_error_flaky() {
    let mut agent = Agent::new();
    agent.fails("./check", STALE);
    agent.passes("frobctl list schemas");
    agent.passes("./check");
    let lesson = agent.lessons().remove(0);
    assert_eq!((&lesson["status"], &lesson["fixes"], &lesson["flaky"]), (&json!("fixed"), &json!([]), &json!(false)));
}

/// What a later session is told for `present`, after `worked` has done the job of `failed`.
fn told_after(error: &str, failed: &str, worked: &str, present: &str) -> Told {
    let mut agent = Agent::new();
    agent.fails(failed, error);
    agent.passes(worked);
    agent.later(present, error)
}

#[test]
fn a_rewrite_is_kept_as_a_difference_and_made_in_the_present_command() {
    let usage = "usage: pytest [options]\npytest: error: unrecognized arguments: --timeout=30";
    let (no_pytest, no_compose) =
        ("/usr/bin/python3: No module named pytest", "bash: docker-compose: command not found");
    let (no_feature, no_zone) = (
        "error: target `shop` requires the features: `cli`\nConsider passing `--features`",
        "Error: ZONE_PATH is not set",
    );
    let no_timeout = "zsh: command not found: timeout";
    // The error, the command that met it, the one that worked; then another command, and its correction.
    for (error, failed, worked, present, corrected) in [
        (
            usage,
            "pytest -x --timeout=30 a.py",
            "pytest a.py",
            "cd a && pytest 'b c.py' --timeout=30",
            "cd a && pytest 'b c.py'",
        ),
        (no_pytest, "python3 -m pytest a.py", "bin/test a.py", "python3 -m pytest b.py", "bin/test b.py"),
        (no_compose, "docker-compose up -d", "docker compose up -d", "docker-compose logs", "docker compose logs"),
        ("error: unrecognized subcommand 'lisst'", "desk a lisst -x", "desk a list -x", "desk a lisst", "desk a list"),
        (
            "error: unexpected argument '--tial'",
            "peek a --tial 3",
            "peek a --tail 3",
            "peek b --tial 5",
            "peek b --tail 5",
        ),
        (
            no_feature,
            "cargo build",
            "cargo build --features cli",
            "cargo +beta build -q",
            "cargo +beta build --features cli -q",
        ),
        (
            "error: the option --pool is required",
            "npm test",
            "npm test -- --pool forks",
            "npm test",
            "npm test -- --pool forks",
        ),
        (
            no_zone,
            "uv run pytest",
            "env ZONE_PATH=eu uv run pytest",
            "uv run ruff check",
            "ZONE_PATH=eu uv run ruff check",
        ),
        (no_zone, "pytest", "ZONE_PATH=eu pytest", "A=1 ZONE_PATH= pytest", "A=1 ZONE_PATH=eu pytest"),
        (
            "bash: pytest: command not found",
            "pytest",
            "uv run pytest",
            "A=1 time pytest -q",
            "A=1 time uv run pytest -q",
        ),
        (
            no_feature,
            "cargo test a b",
            "cargo test a b --features cli",
            "cargo test -- -q",
            "cargo test --features cli -- -q",
        ),
        (
            "error: --pool is required",
            "npm test",
            "npm test -- --pool forks",
            "npm test -- a",
            "npm test -- a --pool forks",
        ),
        (
            "error: unexpected argument '-Z'",
            "cargo test -Z a",
            "cargo test -- -Z a",
            "cargo test -q -Z b",
            "cargo test -q -- -Z b",
        ),
        (
            "pytest: error: unrecognized arguments: -n",
            "pytest -n auto",
            "pytest --ff",
            "pytest a.py -n auto",
            "pytest a.py",
        ),
        (
            "error: unrecognized subcommand 'src'\nUsage: ruff <COMMAND>",
            "ruff src",
            "ruff check src",
            "ruff src",
            "ruff check src",
        ),
        ("bash: python: command not found", "python -m pytest", "py -m pytest", "python -m mypy", "py -m mypy"),
        (no_timeout, "timeout 60 npm test", "npm test", "timeout -k 1 5 ./sync all", "./sync all"),
        (no_timeout, "timeout 60 npm test", "gtimeout 60 npm test", "timeout 5 make", "gtimeout 5 make"),
        (
            "error: unrecognized subcommand 'cargo'\nUsage: brief <COMMAND>",
            "brief cargo test",
            "cargo test",
            "brief cargo check",
            "cargo check",
        ),
    ] {
        told_after(error, failed, worked, present).corrects(Some(corrected)).says(corrected);
    }
}

#[test]
fn a_rewrite_that_is_more_than_a_repair_is_told_and_not_made() {
    let denied = "E: Could not open lock file /var/lib/dpkg/lock-frontend - open (13: Permission denied)";
    let pointer = "Error: this binary cannot do that. Use: cargo desk <command>";
    for (error, failed, worked, present, fix) in [
        (
            MANAGED,
            "pip install six",
            "pip install --break-system-packages six toml",
            "pip install a",
            "Add `--break-system-packages` to `pip install`",
        ),
        (
            denied,
            "apt-get install -y jq",
            "sudo apt-get install -y jq",
            "apt-get update",
            "Put `sudo` before `apt-get`",
        ),
        (
            pointer,
            "cargo run -- desk task list",
            "cargo desk task list",
            "cargo run -- desk note add",
            "Use `cargo desk` instead of `cargo run -- desk`",
        ),
        (
            "error: no environment selected",
            "./load one",
            "./load --env dev one",
            "./load two",
            "Add `--env dev` to `./load`",
        ),
        ("bash: ./ship: Permission denied", "./ship a", "sh ship a", "./ship b", "Use `sh ship` instead of `./ship`"),
        (
            "Error: Missing environment variable SHOP_SITE",
            "pytest",
            "SHOP_SITE=a pytest",
            "pytest",
            "Put `SHOP_SITE=a` before `pytest`",
        ),
        (
            "error: no port given",
            "npm start",
            "npm start -- --port 80",
            "npm start",
            "Add `-- --port 80` to `npm start`",
        ),
        (
            "Error: APP_MODE is not set",
            "./serve --once",
            "APP_MODE=dev ./serve --once",
            "./serve",
            "Put `APP_MODE=dev` before `./serve`",
        ),
        ("Error: unknown NODE_ENV", "npm test", "NODE_ENV=qa npm test", "npm test", "Put `NODE_ENV=qa` before `npm`"),
    ] {
        told_after(error, failed, worked, present).fix(Some(fix)).corrects(None);
    }
}

#[test]
fn a_preparation_keeps_only_what_bears_on_the_error() {
    let mut agent = Agent::new();
    agent.cures(
        "python3 app.py",
        &no_module("ledgerkit"),
        &["git fetch", "pip install -q rich acme-ledgerkit six", "make docs"],
    );
    agent
        .later("python3 other.py", &no_module("ledgerkit"))
        .fix(Some("Run `pip install -q acme-ledgerkit` first"))
        .corrects(None);
    agent.later("python3 other.py", &no_module("chartkit")).fix(None);
}

#[test]
fn a_cure_in_the_same_line_counts_and_what_the_line_always_did_does_not() {
    let mut agent = Agent::new();
    agent.fails("source env.sh && ./check", STALE);
    agent.passes("source env.sh && make bindings && ./check");
    agent.later("./check", STALE).fix(Some("Run `make bindings` first"));
}

#[test]
fn an_unclear_fix_waits_for_a_second_session() {
    let mut agent = Agent::new();
    agent.cures("./check", STALE, &["make proto", "make docs"]);
    agent.later("./check", STALE).fix(None);
    agent.passes("make icons");
    agent.passes("make proto");
    agent.passes("./check");
    agent.later("./check", STALE).fix(Some("Run `make proto` first")).lacks("docs").lacks("icons");
}

#[test]
fn equal_fixes_merge_and_support_across_sessions_ranks_them() {
    let mut agent = Agent::new();
    for install in ["pip install chartkit", "python3 -m pip install -q chartkit==2.1", "conda install chartkit"] {
        agent.next_session();
        agent.cures("python3 app.py", &no_module("chartkit"), &[install]);
    }
    let told = agent
        .later("python3 app.py", &no_module("chartkit"))
        .fix(Some("Run `python3 -m pip install -q chartkit==2.1` first"));
    assert_eq!(
        told.0["fixes"][0],
        json!({ "text": told.0["fixes"][0]["text"], "evidence": "observed", "worked": 2, "failed": 0 })
    );
}

#[test]
fn a_fix_that_is_followed_in_vain_sinks_and_ends_in_avoid() {
    let mut agent = Agent::new();
    agent.cures("./check", STALE, &["make proto"]);
    for failed in ["", "failed 1×"] {
        agent.later("./check", STALE).fix(Some("Run `make proto` first")).says(failed);
        agent.passes("make proto");
        agent.fails("./check", STALE).says("Tried in vain: `make proto`").fix(None);
    }
    agent.later("./check", STALE).fix(None);
    let brief = agent.sandbox.pipe(&["analyze", "--json"], STALE).json();
    assert!(brief["avoid"][0].as_str().unwrap().contains("make proto"), "{brief}");
    assert_eq!(brief["prior_project_fixes"], json!([]));
}

#[test]
fn a_fix_ages_out() {
    let mut agent = Agent::new();
    agent.time -= 200.0 * 86_400.0;
    agent.cures("./check", STALE, &["make proto"]);
    agent.time += 170.0 * 86_400.0;
    agent.later("./check", STALE).fix(Some("Run `make proto` first"));
    agent.time += 20.0 * 86_400.0;
    agent.later("./check", STALE).fix(None);
}

#[test]
fn a_forgotten_fix_is_not_learnt_again_but_another_is() {
    let mut agent = Agent::new();
    agent.cures("./check", STALE, &["make docs"]);
    agent.sandbox.run(&["forget", agent.lessons()[0]["id"].as_str().unwrap()]).ok();
    agent.next_session();
    agent.cures("./check", STALE, &["make docs"]);
    agent.later("./check", STALE).fix(None);
    agent.passes("make proto");
    agent.passes("./check");
    agent.later("./check", STALE).fix(Some("Run `make proto` first"));
}

#[test]
fn a_failure_behind_a_pipe_counts_and_an_old_log_does_not() {
    let mut agent = Agent::new();
    agent.prints("cat old.log | tail -5", KEY_ERROR);
    agent.fails("grep -rn TODO src", "");
    agent.fails("diff a b", "1c1\n< a\n---\n> b");
    assert!(agent.lessons().is_empty());
    agent.prints("python3 report.py 2>&1 | tail -5", KEY_ERROR);
    assert_eq!(agent.lessons()[0]["error"], "KeyError: 'region'");
}

#[test]
fn a_call_with_no_clear_end_neither_fails_nor_cures() {
    for result in [
        json!({ "ok": null }),
        json!({ "ok": true, "ending": "background" }),
        json!({ "ok": false, "ending": "cancelled", "output": "KeyboardInterrupt" }),
        json!({ "ok": false, "ending": "refused", "output": "denied by policy" }),
        json!({ "ok": false, "output": "The user doesn't want to proceed with this tool use." }),
        json!({ "ok": false, "output": "PreToolUse:Bash hook error: Moth blocked this call: it failed 2 times" }),
    ] {
        let mut agent = Agent::new();
        agent.fails("./check", STALE);
        agent.passes("make proto");
        agent.shell("./check", result.clone()).silent();
        let lessons = agent.lessons();
        assert_eq!(
            (lessons.len(), &lessons[0]["status"], &lessons[0]["fixes"]),
            (1, &json!("open"), &json!([])),
            "{result}"
        );
    }
}

#[test]
fn a_background_job_counts_when_it_ends() {
    let mut agent = Agent::new();
    agent.shell("./check", json!({ "ok": true, "ending": "background" }));
    agent
        .send(json!({ "event": "job_ended", "call": agent.last_call(), "ok": false, "exit_code": 1, "output": STALE }));
    assert_eq!(agent.lessons()[0]["command"], "./check");
}

#[test]
fn moths_own_words_are_never_learnt_back() {
    let mut agent = Agent::new();
    agent
        .fails("./check", &format!("{STALE}\n\nMoth: about “ValueError: stale”\n- Remedy: fatal: error: run it again"));
    agent.prints("moth log | tail", &raised("ValueError: stale"));
    agent.call(
        "mcp__moth__analyze_error",
        "other",
        json!({}),
        json!({ "ok": false, "output": "`error_output` is required" }),
    );
    let errors: Vec<_> = agent.lessons().iter().map(|lesson| lesson["error"].clone()).collect();
    assert_eq!(errors, [STALE]);
}

#[test]
fn other_tools_and_agent_errors_make_lessons_too() {
    let mut agent = Agent::new();
    let refused = json!({ "ok": false, "output": "InputValidationError: The required parameter `title` is missing" });
    agent.call("mcp__desk__create", "other", json!({ "name": "a" }), refused.clone());
    agent.call("mcp__desk__create", "other", json!({ "title": "a" }), json!({ "ok": true }));
    agent.call(
        "Edit",
        "edit",
        json!({ "file_path": "a.txt" }),
        json!({ "ok": false, "output": "String to replace not found in file." }),
    );
    agent.send(json!({ "event": "agent_error", "message": "API Error: 429 rate_limit_error" })).silent();
    let tools: Vec<_> = agent.lessons().iter().map(|lesson| lesson["tool"].clone()).collect();
    assert_eq!(tools, ["agent", "Edit", "mcp__desk__create"]);
    agent.next_session();
    let told = agent.call("mcp__desk__create", "other", json!({ "name": "b" }), refused);
    told.fix(Some("Use `title` instead of `name` with `mcp__desk__create`")).corrects(None);
}

#[test]
fn a_failure_that_is_reported_twice_counts_once() {
    let mut agent = Agent::new();
    let event = json!({ "event": "after_call", "call": "c", "tool": "Bash", "kind": "shell", "input": { "command": "./check" }, "ok": false, "output": STALE });
    agent.send(event.clone());
    agent.send(event).silent();
    assert_eq!(agent.lessons()[0]["count"], 1);
}

//! `moth import`.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::memory::{each, json_lines, missing, with, word};
use crate::support::{MOTH, Sandbox, as_saved};

const CLAUDE_CODE: &str = include_str!("../fixtures/clients/claude-code/transcript.jsonl");
const CODEX: &str = include_str!("../fixtures/clients/codex/transcript.jsonl");

/// The events of a session, a minute apart, from so many hours ago.
fn dated(events: Vec<Value>, hours_ago: i64) -> Vec<Value> {
    let start = jiff::Timestamp::now().as_second() - hours_ago * 3600;
    let date =
        |(minute, event)| with(event, json!({ "time": start + minute * 60, "call": format!("{start}-{minute}") }));
    (0_i64..).zip(events).map(date).collect()
}

/// Writes dated events where and as Claude Code does.
fn keep(sandbox: &Sandbox, session: &str, cwd: &Path, events: &[Value]) -> PathBuf {
    keep_as(sandbox, session, None, cwd, events)
}

fn keep_as(sandbox: &Sandbox, session: &str, agent: Option<&str>, cwd: &Path, events: &[Value]) -> PathBuf {
    let lines = events.iter().flat_map(|event| {
        let time = jiff::Timestamp::from_second(event["time"].as_i64().unwrap()).unwrap();
        let line = |kind, block| json!({ "type": kind, "sessionId": session, "agentId": agent, "isSidechain": agent.is_some(), "cwd": cwd, "timestamp": time, "message": { "content": [block] } });
        let failed = event["ok"] == false;
        let shown = format!("{}{}", if failed { "Exit code 1\n" } else { "" }, event["output"].as_str().unwrap());
        [
            line("assistant", json!({ "type": "tool_use", "id": event["call"], "name": "Bash", "input": event["input"] })),
            line("user", json!({ "type": "tool_result", "tool_use_id": event["call"], "content": shown, "is_error": failed })),
        ]
    });
    let name = agent.map_or(session.to_owned(), |agent| format!("{session}/subagents/agent-{agent}"));
    sandbox.write(sandbox.home.join(format!(".claude/projects/p/{name}.jsonl")), json_lines(&Vec::from_iter(lines)))
}

/// Writes dated events as one thread of a Codex session.
fn keep_in_codex(sandbox: &Sandbox, thread: &str, events: &[Value]) {
    let meta = json!({ "session_id": "top", "id": thread, "cwd": sandbox.project });
    let calls = events.iter().map(|event| {
        let item = json!({
            "type": "CommandExecution", "id": event["call"], "command": ["bash", "-lc", event["input"]["command"]],
            "exit_code": i32::from(event["ok"] == false), "aggregated_output": event["output"],
        });
        let time = jiff::Timestamp::from_second(event["time"].as_i64().unwrap()).unwrap();
        json!({ "timestamp": time, "type": "event_msg", "payload": { "type": "item_completed", "item": item } })
    });
    let lines = Vec::from_iter([json!({ "type": "session_meta", "payload": meta })].into_iter().chain(calls));
    sandbox.write(sandbox.home.join(format!(".codex/sessions/rollout-{thread}.jsonl")), json_lines(&lines));
}

/// A cure's events: the main agent's failure and pass, and the install that a subagent made between them.
fn delegated(sandbox: &Sandbox, module: &str, hours_ago: i64) -> (Vec<Value>, Vec<Value>) {
    let mut main = dated(sandbox.cure("one", module), hours_ago);
    let install = main.remove(1);
    (main, vec![install])
}

#[track_caller]
fn assert_learnt_once(sandbox: &Sandbox, modules: &[&str]) {
    let lessons = sandbox.lessons();
    assert_eq!(lessons.as_array().unwrap().len(), modules.len(), "{lessons}");
    for module in modules {
        let is_its = |lesson: &&Value| lesson["fixes"][0]["text"] == format!("Run `pip install {module}` first");
        let lesson = lessons.as_array().unwrap().iter().find(is_its).unwrap_or_else(|| panic!("{module}: {lessons}"));
        assert_eq!((&lesson["count"], &lesson["fixes"][0]["worked"]), (&json!(1), &json!(1)), "{lesson}");
    }
}

#[test]
fn a_subagents_install_is_seen_between_the_failure_and_the_pass() {
    for way in ["found", "named", "codex"] {
        let sandbox = Sandbox::new();
        let (main, subagent) = delegated(&sandbox, "yaml", 5);
        let mut args = vec!["import".to_owned()];
        if way == "codex" {
            keep_in_codex(&sandbox, "top", &main);
            keep_in_codex(&sandbox, "sub", &subagent);
        } else {
            let file = keep(&sandbox, "one", &sandbox.project, &main);
            keep_as(&sandbox, "one", Some("a"), &sandbox.project, &subagent);
            args.extend((way == "named").then(|| file.display().to_string()));
        }
        let args: Vec<&str> = args.iter().map(String::as_str).collect();
        assert_eq!([0, 1].map(|_| sandbox.json(&args)["new_calls"].take()), [3, 0], "{way}");
        assert_learnt_once(&sandbox, &["yaml"]);
    }
}

#[test]
fn each_transcript_of_a_session_is_continued_where_it_was_left() {
    let sandbox = Sandbox::new();
    let (early, late) = (delegated(&sandbox, "yaml", 9), delegated(&sandbox, "toml", 5));
    let (main, subagent) = ([early.0, late.0].concat(), [early.1, late.1].concat());
    keep(&sandbox, "one", &sandbox.project, &main[..3]);
    keep_as(&sandbox, "one", Some("a"), &sandbox.project, &subagent[..1]);
    assert_eq!(sandbox.json(&["import"])["new_calls"], 4);
    let file = keep(&sandbox, "one", &sandbox.project, &main);
    keep_as(&sandbox, "one", Some("a"), &sandbox.project, &subagent);
    std::fs::copy(&file, file.with_file_name("copy.jsonl")).unwrap();
    keep(&sandbox, "fork", &sandbox.project, &main);
    keep_as(&sandbox, "fork", Some("a"), &sandbox.project, &subagent);
    assert_eq!(sandbox.json(&["import"])["new_calls"], 2);
    assert_learnt_once(&sandbox, &["yaml", "toml"]);
}

#[test]
fn hooks_get_their_turn_during_an_import() {
    // One session, and far more than one transaction's worth.
    const PAST_ERRORS: usize = 2_000;
    let sandbox = Sandbox::new();
    let past = (0..PAST_ERRORS).map(|number| sandbox.after("past", "python app.py", 1, &missing(&word(number))));
    keep(&sandbox, "past", &sandbox.project, &dated(past.collect(), 48));
    let live_failure = sandbox.claude_failure("live", "python app.py", &missing("yaml"));
    let imported = || sandbox.json(&["status", "--limit", "0"])["total"].as_u64().unwrap() as usize - 1;

    let mut import = sandbox.command(MOTH).arg("import").stdout(Stdio::null()).spawn().unwrap();
    let mut imported_after_each_hook = Vec::new();
    while import.try_wait().unwrap().is_none() {
        sandbox.pipe(&["hook", "claude-code"], &live_failure).ok();
        imported_after_each_hook.push(imported());
    }
    assert!(import.wait().unwrap().success());

    assert_eq!(sandbox.doctor(), "");
    assert_eq!(imported(), PAST_ERRORS);
    assert_eq!(sandbox.json(&["search", "yaml"])["lessons"][0]["count"], imported_after_each_hook.len());
    // The hook between two such counts both began and ended while the import was writing.
    let midway = imported_after_each_hook.iter().filter(|count| (1..PAST_ERRORS).contains(count));
    assert!(midway.count() >= 2, "no hook came between two transactions: {imported_after_each_hook:?}");
}

#[test]
fn progress_is_read_under_the_name_that_every_version_gives_it() {
    let sandbox = Sandbox::new();
    let (main, subagent) = delegated(&sandbox, "yaml", 5);
    sandbox.run(&["forbid", "make"]).ok();
    let database = rusqlite::Connection::open(sandbox.database()).unwrap();
    for (agent, first) in [("None", &main[0]), ("Some(\"a\")", &subagent[0])] {
        let key = moth_core::base::digest::of(&["transcript", &format!("one {agent} \"{}\"", first["time"])]);
        database.execute("INSERT INTO history VALUES (?, 1e10, 1)", [key]).unwrap();
    }
    keep(&sandbox, "one", &sandbox.project, &main);
    keep_as(&sandbox, "one", Some("a"), &sandbox.project, &subagent);
    assert_eq!(sandbox.json(&["import"])["new_calls"], 1);
}

#[test]
fn a_command_that_was_started_in_the_background_is_no_pass() {
    let sandbox = Sandbox::new();
    let mut events = dated(sandbox.cure("one", "yaml"), 5);
    events[2]["input"]["run_in_background"] = json!(true);
    keep(&sandbox, "one", &sandbox.project, &events);
    sandbox.run(&["import"]).ok();
    assert_eq!(sandbox.lessons()[0]["status"], "open");
}

#[test]
fn it_ends_with_the_costliest_errors_and_is_safe_to_run_twice() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run(&["import"]).ok().starts_with("Found no "));
    for (session, module, hours_ago) in [("one", "yaml", 50), ("two", "toml", 30), ("three", "yaml", 10)] {
        keep(&sandbox, session, &sandbox.project, &dated(sandbox.cure(session, module), hours_ago));
    }
    let summary = sandbox.run(&["import"]).ok();
    let wanted = [
        "3 transcripts",
        "9 new calls",
        "cost 4 calls, met 2× in 2 sessions",
        "'yaml'",
        "`pip install yaml`",
        "'toml'",
    ];
    assert!(wanted.map(|words| summary.find(words).unwrap_or_else(|| panic!("{words}: {summary}"))).is_sorted());
    let lessons = sandbox.lessons();
    assert_eq!(sandbox.json(&["import"])["new_calls"], 0);
    assert_eq!((sandbox.lessons(), &sandbox.json(&["log"])["entries"]), (lessons, &json!([])));
    let brief = sandbox.stream(&[sandbox.event("session_start", "four")]).remove(0);
    assert!(brief["context"].as_str().unwrap().contains("pip install yaml"));
    assert!(!sandbox.project.join(".moth").exists());
}

#[test]
fn only_what_neither_hooks_nor_an_earlier_import_saw_is_new() {
    let sandbox = Sandbox::new();
    let (earlier, later) = (dated(sandbox.cure("one", "yaml"), 9), dated(sandbox.cure("one", "toml"), 5));
    // Moth was installed in the middle of this session.
    sandbox.stream(&later);
    keep(&sandbox, "one", &sandbox.project, &earlier[..1]);
    assert_eq!(sandbox.json(&["import"])["new_calls"], 1);
    keep(&sandbox, "fork", &sandbox.project, &earlier[..1]);
    keep(&sandbox, "one", &sandbox.project, &[earlier, later].concat());
    assert_eq!(sandbox.json(&["import"])["new_calls"], 2);
    for lesson in sandbox.lessons().as_array().unwrap() {
        assert_eq!((&lesson["count"], &lesson["fixes"][0]["worked"]), (&json!(1), &json!(1)), "{lesson}");
    }
}

#[test]
fn other_projects_transcripts_are_read_only_when_named() {
    let sandbox = Sandbox::new();
    sandbox.git(&sandbox.project, &["init", "-q", "nested"]);
    let events = dated(vec![sandbox.after("one", "python app.py", 1, &missing("yaml"))], 5);
    let file = keep(&sandbox, "one", &sandbox.project.join("nested"), &events);
    for args in [&["import"][..], &["import", sandbox.home.to_str().unwrap()]] {
        assert_eq!((&sandbox.json(args)["of_other_projects"], sandbox.lessons()), (&json!(1), json!([])));
    }
    assert_eq!(sandbox.json(&["import", file.to_str().unwrap()])["new_calls"], 1);
}

#[test]
fn real_transcripts_teach_the_same_however_they_were_saved() {
    for (transcript, calls) in [(CLAUDE_CODE, 6), (CODEX, 7)] {
        let sandbox = Sandbox::new();
        for (number, (how, bytes)) in as_saved(transcript).into_iter().enumerate() {
            let name = format!("{number}.jsonl");
            sandbox.write(&name, bytes);
            // Each is a copy of the first.
            let summary = sandbox.json(&["import", &name]);
            assert_eq!(
                (&summary["new_calls"], &summary["skipped_lines"]),
                (&json!(if number == 0 { calls } else { 0 }), &json!(0)),
                "{how}"
            );
            let top = &summary["most_repeated"][0];
            assert_eq!((&top["count"], &top["status"]), (&json!(3), &json!("fixed")), "{how}");
        }
    }
}

#[test]
fn a_broken_file_is_named_and_the_rest_is_read() {
    let sandbox = Sandbox::new();
    sandbox.write("old/torn.jsonl", format!("{CLAUDE_CODE}{{\"type\":\"us"));
    sandbox.write("old/other.jsonl", "{\"a\":1}\n");
    sandbox.run(&["import", "old/other.jsonl"]).refused("not a Claude Code or Codex transcript");
    sandbox.run(&["import", "gone"]).refused("cannot read gone");
    let summary = sandbox.json(&["import", "old"]);
    assert_eq!((&summary["skipped_lines"], &summary["new_calls"]), (&json!(1), &json!(6)));
    assert!(summary["skipped_files"][0].as_str().unwrap().contains("other.jsonl"));
    assert!(each(&summary["most_repeated"], "error")[0].contains("config.json"));
}

#[test]
fn it_learns_the_playbook_and_leaves_out_what_has_grown_stale() {
    for (hours_ago, standing) in [(5, 1), (24 * 40, 0)] {
        let sandbox = Sandbox::new();
        keep(&sandbox, "one", &sandbox.project, &dated(crate::playbook::hard_start(&sandbox, "one"), hours_ago));
        sandbox.run(&["import"]).ok();
        let playbook = sandbox.json(&["playbook"]);
        assert_eq!(each(&playbook["jobs"][0]["setup"], "state"), ["missing"; 2]);
        assert_eq!(playbook["standing_failures"].as_array().unwrap().len(), standing);
        assert!(sandbox.run(&["brief"]).ok().contains("- Tests: `.venv/bin/pytest`"));
    }
}

#[test]
fn the_sessions_of_every_worktree_and_clone_are_found_even_if_it_is_gone() {
    const SHOP: &str = "git@example.test:acme/shop.git";
    let sandbox = Sandbox::new();
    sandbox.in_git(&["remote", "add", "origin", SHOP]);
    sandbox.commit();
    let [tree, deleted_tree] = ["tree", "deleted-tree"].map(|name| {
        sandbox.in_git(&["worktree", "add", "-q", &format!("../{name}")]);
        sandbox.top.join(name)
    });
    let [clone, deleted_clone] = ["clone", "deleted-clone"].map(|name| sandbox.checkout(name, SHOP));
    sandbox.run(&["status", "--cwd", deleted_clone.to_str().unwrap()]).ok();
    let blog = sandbox.checkout("blog", "git@example.test:acme/blog.git");
    let places = [("ant", &tree), ("bee", &deleted_tree), ("cat", &clone), ("dog", &deleted_clone), ("eel", &blog)];
    for (hours, (module, folder)) in (2..).zip(places) {
        let mut events = dated(sandbox.cure(module, module), hours);
        events[1]["input"]["command"] = json!(format!("cd {} && pip install {module}", folder.display()));
        keep(&sandbox, module, folder, &events);
    }
    // Codex notes the remote, so its session needs no folder that anybody remembers.
    keep_in_codex(&sandbox, "top", &dated(sandbox.cure("top", "fox"), 1));
    let rollout = sandbox.home.join(".codex/sessions/rollout-top.jsonl");
    let elsewhere = format!(r#""/nowhere/shop","git":{{"repository_url":"{SHOP}"}}"#);
    sandbox.write(&rollout, sandbox.read(&rollout).replace(&json!(sandbox.project).to_string(), &elsewhere));
    [deleted_tree, deleted_clone].iter().for_each(|folder| std::fs::remove_dir_all(folder).unwrap());

    assert_eq!(sandbox.json(&["import"])["transcripts"], 5);
    assert_eq!(sandbox.json(&["import", "--cwd", clone.to_str().unwrap()])["new_calls"], 0);
    assert_learnt_once(&sandbox, &["ant", "bee", "cat", "dog", "fox"]);
}

#[test]
fn a_fix_that_is_too_old_to_be_told_is_named() {
    let sandbox = Sandbox::new();
    keep(&sandbox, "old", &sandbox.project, &dated(sandbox.cure("old", "yaml"), 200 * 24));
    keep(&sandbox, "new", &sandbox.project, &dated(sandbox.cure("new", "toml"), 24));
    let said = sandbox.run(&["import"]).ok();
    let (_, old) = said.split_once("not told the fix for 1 error, because it is over 180 days old").expect(&said);
    assert!(old.contains("pip install yaml") && !old.contains("toml"), "{said}");
    assert_eq!(sandbox.advice("now", "yaml")["fixes"], json!(null));
    sandbox.run(&["share", each(&sandbox.json(&["import"])["too_old"], "id")[0]]).ok();
    assert_eq!(sandbox.advice("later", "yaml")["fixes"][0]["text"], "Run `pip install yaml` first");
}

#[test]
fn a_compressed_rollout_is_read() {
    let sandbox = Sandbox::new();
    keep_in_codex(&sandbox, "top", &dated(sandbox.cure("top", "yaml"), 1));
    let plain = sandbox.home.join(".codex/sessions/rollout-top.jsonl");
    let frame =
        |line: &str| ruzstd::encoding::compress_to_vec(line.as_bytes(), ruzstd::encoding::CompressionLevel::Fastest);
    let packed = Vec::from_iter(sandbox.read(&plain).split_inclusive('\n').flat_map(frame));
    std::fs::remove_file(&plain).unwrap();
    sandbox.write(plain.with_extension("jsonl.zst"), &packed);
    assert_eq!(sandbox.json(&["import"])["new_calls"], 3);
    assert_learnt_once(&sandbox, &["yaml"]);
    let torn = sandbox.write("torn.jsonl.zst", &packed[..packed.len() - 9]);
    sandbox.run(&["import", torn.to_str().unwrap()]).refused("cannot read");
}

#[test]
fn a_call_that_a_hook_denied_is_no_error() {
    let sandbox = Sandbox::new();
    let denied = sandbox.after("one", "git push", 1, "Hook PreToolUse:Bash denied this tool");
    let file = keep(&sandbox, "one", &sandbox.project, &dated(vec![denied], 1));
    sandbox.write(&file, sandbox.read(&file).replace(r"Exit code 1\n", ""));
    assert_eq!((&sandbox.json(&["import"])["new_calls"], sandbox.lessons()), (&json!(1), json!([])));
}

//! The translation between each client's payloads and the core's events. `e2e/` runs the clients themselves.

mod answers;
mod codex;
mod foreign;
mod reading;
#[path = "../support/mod.rs"]
mod support;

use std::path::{Path, PathBuf};

use moth::for_tests::{hook_names, serve};
use moth_core::event::{Call, CallResult, Event, Happening, Reply};
use serde_json::{Value, json};

fn fixture_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/clients").join(name)
}

fn fixture(name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(fixture_path(name)).unwrap()).unwrap()
}

/// A client's hook payloads, by name: the lines of one session, or a file for each case.
fn payloads(client: &str) -> Vec<(String, Value)> {
    if fixture_path(client).join("own-hooks.jsonl").exists() {
        return session(&format!("{client}/own-hooks.jsonl"));
    }
    let files = fixture_path(client).read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = files.filter(|name| name.ends_with(".json") && !name.contains(".rollout.")).collect();
    names.sort();
    names.into_iter().map(|name| (name.replace(".json", ""), fixture(&format!("{client}/{name}")))).collect()
}

fn session(name: &str) -> Vec<(String, Value)> {
    let lines = std::fs::read_to_string(fixture_path(name)).unwrap();
    (1..).zip(lines.lines()).map(|(number, line)| (format!("line {number}"), line.parse().unwrap())).collect()
}

fn events(named: &str, payload: &Value) -> Vec<Event> {
    let mut events = Vec::new();
    let mut record = |event| {
        events.push(event);
        Reply::default()
    };
    assert_eq!(serve(named, payload, &mut record).unwrap(), None, "an empty reply is silence");
    events
}

fn first_result(named: &str, payload: &Value) -> CallResult {
    match events(named, payload).remove(0).happening {
        Happening::AfterCall(_, result) | Happening::JobEnded { result, .. } => result,
        other => panic!("no result in {other:?}"),
    }
}

/// One line with all of an event that varies between fixtures.
fn describe(event: &Event) -> String {
    let call = |call: &Call| {
        let hidden = if call.folder_hidden { " (folder hidden)" } else { "" };
        format!("{:?} {} {}{hidden}", call.kind, call.tool, json!(call.input))
    };
    let result = |CallResult { ok, exit_code, output, ending, seconds }: &CallResult| {
        let shown = match output.len() {
            0..200 => output.clone(),
            length => format!("{}…{}", &output[..20], &output[length - 30..]),
        };
        let took = seconds.map(|seconds| format!(" took {seconds:.6}s")).unwrap_or_default();
        format!("{ending:?} ok={} exit={} {shown:?}{took}", json!(ok), json!(exit_code))
    };
    let what = match &event.happening {
        Happening::BeforeCall(pending) => format!("before {}", call(pending)),
        Happening::AfterCall(done, outcome) => format!("after {} -> {}", call(done), result(outcome)),
        Happening::JobEnded { call, result: outcome } => format!("job {call} -> {}", result(outcome)),
        other => format!("{other:?}"),
    };
    let agent = event.agent.as_ref().map(|agent| format!(" by {agent}")).unwrap_or_default();
    // The fixtures have Unix paths, which Windows joins in its own way.
    let cwd = event.cwd.replace('\\', "/");
    let folder = if cwd == "/home/dev/project" { String::new() } else { format!(" in {cwd}") };
    let line = format!("{what}{agent}{folder}");
    if cfg!(windows) { line.replace("\\\\", "/") } else { line }
}

fn describe_all(events: &[Event]) -> String {
    if events.is_empty() { "nothing".to_owned() } else { events.iter().map(describe).collect::<Vec<_>>().join("\n  ") }
}

fn call_id(event: &Event) -> Option<&str> {
    match &event.happening {
        Happening::BeforeCall(call) | Happening::AfterCall(call, _) => call.id.as_deref(),
        _ => None,
    }
}

#[test]
fn every_payload_gives_its_event() {
    for client in hook_names() {
        let folder = tempfile::tempdir().unwrap();
        let lines = payloads(client).into_iter().map(|(name, mut payload)| {
            if client == "codex" {
                codex::attach_captured_outcome(&name, &mut payload, folder.path());
            }
            let events = events(client, &payload);
            for event in &events {
                assert_eq!(event.client.as_deref(), Some(client), "{name}");
                let sessions = ["parentAgentId", "sessionId", "session_id", "conversation_id"];
                let session = sessions.iter().find_map(|field| payload[field].as_str());
                assert_eq!(Some(event.session.as_str()), session, "{name}");
                if let Some(sent) = payload["tool_use_id"].as_str() {
                    assert_eq!(call_id(event), Some(sent), "{name}");
                }
            }
            format!("{name}: {}", describe_all(&events))
        });
        insta::assert_snapshot!(client, lines.collect::<Vec<_>>().join("\n"));
    }
}

#[test]
fn a_derived_id_is_the_same_only_for_the_same_delivery() {
    let id = |payload: &Value| call_id(&events("gemini", payload)[0]).unwrap().to_owned();
    let payload = fixture("gemini/post-shell-exit-3.json");
    let (mut later, mut parallel) = (payload.clone(), payload.clone());
    later["timestamp"] = json!("2027-01-01T00:00:00.001Z");
    parallel["tool_input"]["command"] = json!("make");
    assert_eq!(id(&payload), id(&payload.clone()));
    assert_ne!(id(&payload), id(&later));
    assert_ne!(id(&payload), id(&parallel));
}

#[test]
fn a_value_that_cannot_be_a_duration_is_none() {
    let mut payload = fixture("claude-code/shell-exit-nonzero.failure.json");
    for stated in [json!(-1), json!("16"), Value::Null] {
        payload["duration_ms"] = stated;
        assert!(describe_all(&events("claude-code", &payload)).ends_with(r#"not found""#), "{payload}");
    }
    let mut payload = fixture("codex/edit-success.post.json");
    for (stated, expected) in [("1.2500", Some(1.25)), ("0", Some(0.0)), ("-1", None), ("inf", None), ("NaN", None)] {
        let output = format!("Wall time: {stated} seconds\nProcess exited with code 1\nOutput:\nWall time: 9 seconds");
        payload["tool_response"] = json!(output);
        assert_eq!(first_result("codex", &payload).seconds, expected, "{stated}");
    }
}

#[test]
fn a_claude_code_command_belongs_to_the_folder_that_it_started_in() {
    let sandbox = support::Sandbox::new();
    sandbox.write("project/file", "");
    let sub = sandbox.project.join("web app/ui");
    for (command, reported, started) in [
        ("cd './web app/ui/' && make", &sub, &sandbox.project),
        ("make", &sub, &sub),
        // A subagent's folder does not follow `cd`.
        ("cd project && make", &sandbox.project, &sandbox.project),
    ] {
        let mut payload = fixture("claude-code/shell-cd.post.json");
        (payload["cwd"], payload["tool_input"]["command"]) = (json!(reported), json!(command));
        assert_eq!(Path::new(&events("claude-code", &payload)[0].cwd), started, "{command}");
    }
}

#[test]
fn gemini_tells_a_printed_exit_code_from_its_own() {
    let mut payload = fixture("gemini/post-shell-success.json");
    for (trailer, expected) in [("", "ok=true exit=0"), ("\nExit Code: 2", "ok=false exit=2")] {
        let content = format!("Output: done\nExit Code: 7{trailer}\nProcess Group PGID: 9");
        payload["tool_response"] = json!({ "llmContent": content, "returnDisplay": "done\nExit Code: 7" });
        assert!(describe_all(&events("gemini", &payload)).ends_with(&format!(r#"{expected} "done\nExit Code: 7""#)));
    }
}

#[test]
fn output_that_a_client_saved_to_a_file_is_read_from_both_ends() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("1-copilot-tool-output-2.txt");
    std::fs::write(&file, format!("first\n{}error: the cause\n", "é filler\n".repeat(100_000))).unwrap();

    let mut copilot = payloads("copilot").swap_remove(3).1;
    copilot["toolResult"]["textResultForLlm"] = json!(format!(
        "Output too large to read at once (1 MB). Saved to: {}\nPreview\n<shellId: 4 completed with exit code 2>",
        file.display()
    ));
    let mut long = fixture("claude-code/shell-long-success.post.json");
    long["tool_response"]["persistedOutputPath"] = json!(file);
    let mut job = fixture("claude-code/user-prompt-submit-background-failed.json");
    let notice = job["prompt"].as_str().unwrap();
    let named = notice.split_once("<output-file>").unwrap().1.split_once("</output-file>").unwrap().0;
    job["prompt"] = json!(notice.replace(named, file.to_str().unwrap()));

    for (client, payload) in [("copilot", copilot), ("claude-code", long), ("claude-code", job)] {
        let result = first_result(client, &payload);
        assert!(result.output.starts_with("first\n") && result.output.ends_with("error: the cause\n"));
        assert!(result.output.len() < 70_000);
    }
}

#[test]
fn a_payload_without_its_basics_is_refused_by_name() {
    for (payload, words) in
        [(json!([]), "JSON object"), (json!({}), "no session"), (json!({"session_id": "s"}), "folder")]
    {
        for client in hook_names() {
            let error = serve(client, &payload, &mut |_| unreachable!()).unwrap_err().to_string();
            assert!(error.contains(words), "{client}: {error}");
        }
    }
}

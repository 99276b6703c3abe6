//! Transcripts, as `moth import` reads them.

use moth::for_tests::{Transcript, read_transcript};
use moth_core::event::Happening;
use serde_json::{Value, json};

use crate::support::as_saved;
use crate::{call_id, describe_all, fixture, fixture_path};

fn captured(client: &str) -> String {
    std::fs::read_to_string(fixture_path(&format!("{client}/transcript.jsonl"))).unwrap()
}

fn read(content: impl AsRef<[u8]>) -> anyhow::Result<Transcript> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    read_transcript(file.path())
}

fn read_lines(lines: &[Value]) -> Transcript {
    read(lines.iter().map(|line| format!("{line}\n")).collect::<String>()).unwrap()
}

#[test]
fn a_real_session_gives_its_events_in_order() {
    for client in ["claude-code", "codex"] {
        let Transcript { events, skipped_lines } = read(captured(client)).unwrap();
        assert_eq!(skipped_lines, 0);
        assert!(events.iter().all(|event| event.client.as_deref() == Some(client) && event.time > Some(1.79e9)));
        assert!(events.is_sorted_by(|earlier, later| earlier.time < later.time));
        let ids: std::collections::HashSet<_> = events.iter().filter_map(call_id).collect();
        assert_eq!(ids.len(), events.len() - 1);
        insta::assert_snapshot!(format!("{client}-transcript"), describe_all(&events));
    }
}

#[test]
fn it_reads_the_same_however_it_was_saved_or_cut() {
    for client in ["claude-code", "codex"] {
        let text = captured(client);
        let clean = read(&text).unwrap().events;
        for (variant, bytes) in as_saved(&text) {
            let saved = read(bytes).unwrap();
            assert_eq!((&saved.events, saved.skipped_lines), (&clean, 0), "{variant}");
        }
        let cut = read(format!("[1]\n{text}{{\"type\":\"us")).unwrap();
        assert_eq!((cut.events, cut.skipped_lines), (clean, 2));
    }
}

#[test]
fn another_file_is_refused() {
    for (content, words) in
        [("", "not a Claude Code or Codex"), ("{\"a\":1}\ntext", "not a Claude"), ("\0\0\0", "binary")]
    {
        let error = format!("{:#}", read(content).err().unwrap());
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn claude_code_refusals_and_subagents() {
    let line = |kind, content| {
        json!({ "type": kind, "sessionId": "s", "agentId": "sub", "isSidechain": true, "cwd": "/home/dev/project",
                "message": { "content": content } })
    };
    let result_of = |shown: &str, is_error: bool, decision: Value| {
        let call =
            line("assistant", json!([{ "type": "tool_use", "id": "a", "name": "Bash", "input": { "command": "x" } }]));
        let mut result = line(
            "user",
            json!([{ "type": "tool_result", "tool_use_id": "a", "content": shown, "is_error": is_error }]),
        );
        result["permissionDecision"] = json!({ "decision": decision });
        result["cwd"] = json!("/home/dev/project/moved");
        describe_all(&read_lines(&[line("user", json!("Check the build.")), call, result]).events)
    };
    for (shown, is_error, decision, expected) in [
        ("fine", false, Value::Null, "Finished ok=true exit=0"),
        (
            "Command running in background with ID: b1. Output is being written to: /tmp/b1",
            false,
            Value::Null,
            "Background",
        ),
        (
            "1\nCommand did not complete within its 2s timeout and was moved to the background (ID: b1).",
            false,
            Value::Null,
            "Background",
        ),
        ("Command was manually backgrounded by user with ID: b1.", false, Value::Null, "Background"),
        ("3: Command running in background", false, Value::Null, "Finished ok=true exit=0"),
        ("Exit code 2\nbad", true, json!("accept"), "Finished ok=false exit=2"),
        ("touch needs approval.", true, json!("reject"), "Refused"),
        ("PreToolUse:Bash hook error: Moth blocked it", true, Value::Null, "Refused"),
        ("The user doesn't want to proceed with this tool use.", true, Value::Null, "Refused"),
        ("[Request interrupted by user for tool use]", true, Value::Null, "Cancelled"),
    ] {
        let described = result_of(shown, is_error, decision);
        assert!(described.starts_with(&format!(r#"after Shell Bash {{"command":"x"}} -> {expected}"#)), "{described}");
        assert!(described.ends_with(" by sub"), "{described}");
    }
}

#[test]
fn a_claude_code_transcript_times_only_the_tools_that_time_themselves() {
    let line = |kind, block| json!({ "type": kind, "sessionId": "s", "cwd": "/", "message": { "content": [block] } });
    for (tool, details, expected) in [
        ("Agent", fixture("claude-code/subagent-spawn.post.json")["tool_response"].take(), Some(1.493)),
        ("Glob", json!({ "durationMs": 12 }), Some(0.012)),
        ("WebFetch", json!({ "durationMs": 2500 }), Some(2.5)),
        ("WebSearch", json!({ "durationSeconds": 3.5 }), Some(3.5)),
        ("mcp__player__track", json!({ "durationMs": 180_000 }), None),
    ] {
        let call = line("assistant", json!({ "type": "tool_use", "id": "a", "name": tool }));
        let mut answer = line("user", json!({ "type": "tool_result", "tool_use_id": "a" }));
        answer["toolUseResult"] = details;
        let Happening::AfterCall(_, result) = read_lines(&[call, answer]).events.remove(0).happening else {
            panic!("no result for {tool}")
        };
        assert_eq!(result.seconds, expected, "{tool}");
    }
}

#[test]
fn a_codex_subagents_command_that_the_sandbox_refused() {
    let events = read_lines(&[
        json!({ "type": "session_meta", "payload": { "session_id": "top", "id": "sub", "cwd": "/home/dev/project" } }),
        json!({ "payload": { "type": "item_completed", "item": { "type": "UserMessage" } } }),
        json!({ "payload": { "type": "custom_tool_call", "call_id": "call_shell_sandbox_denied", "name": "exec",
                             "input": "text(await tools.exec_command({cmd: 'touch .git/probe'}))" } }),
        fixture("codex/shell-sandbox-denied.rollout.json"),
    ])
    .events;
    assert_eq!(events[0].session, "top");
    insta::assert_snapshot!(describe_all(&events), @r#"after Shell Bash {"command":"touch .git/probe"} -> Finished ok=false exit=1 "touch: cannot touch '.git/probe': Read-only file system\n" took 0.000000s by sub"#);
}

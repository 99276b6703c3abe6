//! What each client is told.

use moth::for_tests::{hook_names, serve};
use moth_core::event::{Event, Happening, Reply};
use moth_core::redact::redact;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::{fixture, payloads};

fn advise(_: Event) -> Reply {
    Reply { context: Some(redact("C")), ..Reply::default() }
}

fn block(event: Event) -> Reply {
    Reply { block: matches!(event.happening, Happening::BeforeCall(_)).then(|| redact("B")), ..Reply::default() }
}

fn leaves<'a>(key: &'a str, value: &'a Value) -> Vec<(&'a str, &'a Value)> {
    match value.as_object() {
        Some(fields) => fields.iter().flat_map(|(key, value)| leaves(key, value)).collect(),
        None => vec![(key, value)],
    }
}

/// Only a denial and text. Any other key, such as `updatedInput` or `behavior`, fails.
fn assert_approves_nothing(answer: &Value) {
    for (key, value) in leaves("", answer) {
        match key {
            "permissionDecision" | "permission" | "decision" => assert_eq!(value, "deny"),
            "hookEventName" => assert_ne!(value, "PermissionRequest"),
            "permissionDecisionReason" | "reason" | "agent_message" | "user_message" => {}
            "additionalContext" | "additional_context" => {}
            _ => panic!("{key} in {answer}"),
        }
    }
}

fn all_payloads() -> Vec<Value> {
    hook_names().into_iter().flat_map(payloads).map(|(_, payload)| payload).collect()
}

#[test]
fn no_answer_approves_whichever_hook_gets_the_payload() {
    let mut answered = 0;
    for payload in all_payloads() {
        for named in hook_names() {
            for mut decide in [advise, block] {
                if let Ok(Some(answer)) = serve(named, &payload, &mut decide) {
                    assert_approves_nothing(&answer);
                    answered += 1;
                }
            }
        }
    }
    assert!(answered > 500, "{answered}");
}

#[test]
fn each_client_gets_its_own_form() {
    let denied = json!({ "hookSpecificOutput": {
        "hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "B",
    }});
    let told = |event| json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": "C" } });
    let replaced = json!({ "decision": "deny", "reason": "File not found: /home/dev/project/missing.txt\n\nC" });
    let check = |client, payload: Value, mut decide: fn(Event) -> Reply, expected: Value| {
        assert_eq!(json!(serve(client, &payload, &mut decide).unwrap()), expected, "{payload}");
    };
    for (client, name, decide, expected) in [
        ("claude-code", "shell-success.pre", block as fn(Event) -> Reply, denied.clone()),
        ("claude-code", "shell-exit-nonzero.failure", advise, told("PostToolUseFailure")),
        ("claude-code", "edit-not-found.batch", advise, told("PostToolBatch")),
        ("claude-code", "session-start-compact", advise, told("SessionStart")),
        ("claude-code", "session-end", advise, Value::Null),
        ("codex", "shell-success.pre", block, denied),
        ("codex", "shell-exit-nonzero.post", advise, told("PostToolUse")),
        ("gemini", "pre-shell-success", block, json!({ "decision": "deny", "reason": "B" })),
        ("gemini", "post-shell-exit-3", advise, told("AfterTool")),
        ("gemini", "post-read-missing", advise, replaced),
        ("gemini", "user-prompt", advise, told("BeforeAgent")),
        ("gemini", "session-start", advise, Value::Null),
    ] {
        check(client, fixture(&format!("{client}/{name}.json")), decide, expected);
    }
    let line = |client, number: usize| payloads(client).swap_remove(number - 1).1;
    check(
        "copilot",
        line("copilot", 3),
        block,
        json!({ "permissionDecision": "deny", "permissionDecisionReason": "B" }),
    );
    check("copilot", line("copilot", 4), advise, json!({ "additionalContext": "C" }));
    check(
        "cursor",
        line("cursor", 3),
        block,
        json!({ "permission": "deny", "agent_message": "B", "user_message": "B" }),
    );
    check("cursor", line("cursor", 3), advise, Value::Null);
    check("cursor", line("cursor", 4), advise, json!({ "additional_context": "C" }));
}

#[test]
fn no_odd_field_beside_the_call_itself_loses_a_ban() {
    let is_before_command =
        |event: &Event| matches!(&event.happening, Happening::BeforeCall(call) if call.command().is_some());
    for client in hook_names() {
        let pending = |payload: &Value| crate::events(client, payload).iter().any(is_before_command);
        let payload = payloads(client).into_iter().map(|(_, payload)| payload).find(pending).unwrap();
        let essential = ["hook_event_name", "tool_name", "toolName", "tool_input", "toolArgs"];
        let added = ["duration_ms", "duration", "agent_id", "is_interrupt", "transcript_path", "new_field"];
        let fields = payload.as_object().unwrap().keys().map(String::as_str).chain(added);
        for field in fields.filter(|field| !essential.contains(field)) {
            for odd in [json!(7), json!(true), json!({"a": [1]}), json!([[]])] {
                let mut damaged = payload.clone();
                damaged[field] = odd;
                assert!(pending(&damaged), "{client}: {damaged}");
            }
        }
    }
}

#[test]
fn a_command_is_read_from_packed_arguments_and_from_a_list_of_words() {
    let mut payload = fixture("claude-code/shell-success.pre.json");
    for input in [json!(r#"{"command": "git push 'a b'"}"#), json!({"command": ["git", "push", "a b"]})] {
        payload["tool_input"] = input;
        let seen = crate::describe_all(&crate::events("claude-code", &payload));
        assert_eq!(seen, r#"before Shell Bash {"command":"git push 'a b'"}"#);
    }
}

fn pointers(at: String, value: &Value) -> Vec<String> {
    let inner: Vec<_> = match value {
        Value::Object(fields) => fields.iter().map(|(key, value)| (key.clone(), value)).collect(),
        Value::Array(items) => items.iter().enumerate().map(|(index, value)| (index.to_string(), value)).collect(),
        _ => Vec::new(),
    };
    let mut all: Vec<_> = inner.into_iter().flat_map(|(key, value)| pointers(format!("{at}/{key}"), value)).collect();
    all.push(at);
    all
}

#[test]
fn a_damaged_payload_neither_panics_nor_approves() {
    let payloads = all_payloads();
    let config =
        ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() };
    proptest!(config, |(which: prop::sample::Index, field: prop::sample::Index, cut: prop::sample::Index, damage in 0..7usize)| {
        let mut payload = which.get(&payloads).clone();
        let pointer = field.get(&pointers(String::new(), &payload)).clone();
        let field = payload.pointer_mut(&pointer).unwrap();
        let text = field.as_str().unwrap_or_default();
        let (head, tail) = text.split_at(text.floor_char_boundary(cut.index(text.len() + 1)));
        *field = [json!(null), json!(-7), json!([[]]), json!({}), json!(head), json!(tail), json!(format!("{head}é{tail}"))][damage].clone();
        for named in hook_names() {
            if let Ok(Some(answer)) = serve(named, &payload, &mut advise) {
                assert_approves_nothing(&answer);
            }
        }
    });
}

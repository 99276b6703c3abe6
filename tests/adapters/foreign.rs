//! Payloads that other clients send to the hooks registered for Claude Code.

use moth::for_tests::{Unread, serve};
use moth_core::event::{Event, Happening};
use serde_json::{Value, json};

use crate::{events, payloads, session};

#[test]
fn they_mean_what_they_mean_to_the_clients_own_hook() {
    for client in ["codex", "cursor", "gemini", "qwen", "vscode"] {
        for (name, payload) in payloads(client) {
            assert_eq!(events("claude-code", &payload), events(client, &payload), "{client} {name}");
        }
    }
}

#[test]
fn copilots_two_dialects_give_the_same_events_and_ids() {
    let without_tool_names = |mut events: Vec<Event>| {
        for event in &mut events {
            if let Happening::BeforeCall(call) | Happening::AfterCall(call, _) = &mut event.happening {
                call.tool.clear();
            }
        }
        events
    };
    let (own, borrowed) = (payloads("copilot"), session("copilot/claude-hooks.jsonl"));
    assert_eq!(own.len(), borrowed.len());
    for ((name, own), (_, borrowed)) in own.iter().zip(&borrowed) {
        assert_eq!(
            without_tool_names(events("claude-code", borrowed)),
            without_tool_names(events("copilot", own)),
            "{name}"
        );
    }
}

#[test]
fn vs_code_is_known_in_copilots_hooks() {
    for (name, payload) in payloads("vscode") {
        assert_eq!(events("copilot", &payload), events("vscode", &payload), "{name}");
    }
}

#[test]
fn a_client_without_an_adapter_is_named_and_gives_no_event() {
    for client in ["devin", "droid", "grok", "kimi"] {
        for (name, payload) in session(&format!("unread/{client}.jsonl")) {
            let error = serve("claude-code", &payload, &mut |event| panic!("{client} {name}: {event:?}")).unwrap_err();
            assert_eq!(error.downcast::<Unread>().unwrap().client, client, "{name}");
        }
    }
}

#[test]
fn they_are_left_to_the_clients_own_hooks_where_those_are_installed() {
    let copilot = session("copilot/claude-hooks.jsonl").swap_remove(2).1;
    let cursor = payloads("cursor").swap_remove(2).1;
    for (client, mut payload, file) in
        [("copilot", copilot, ".github/hooks/moth.json"), ("cursor", cursor, ".cursor/hooks.json")]
    {
        let sandbox = crate::support::Sandbox::new();
        payload["cwd"] = json!(sandbox.project);
        payload["workspace_roots"] = json!([sandbox.project]);
        let register = |command: String| {
            let settings: Value = json!({ "version": 1, "hooks": { "preToolUse": [{ "command": command }] } });
            sandbox.write(file, settings.to_string())
        };
        register("./audit.sh".to_owned());
        assert_eq!(events("claude-code", &payload).len(), 1);
        register(format!("moth hook {client}"));
        assert_eq!(events("claude-code", &payload).len(), 0);
        assert_eq!(events(client, &payload).len(), 1);
    }
}

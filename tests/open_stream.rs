//! What a long-lived stream keeps in memory never hides the work of other processes.

mod support;

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};
use support::{MOTH, Sandbox};

#[test]
fn a_stream_sees_what_another_process_did_to_its_session() {
    let sandbox = Sandbox::new();
    let failure = |call: &str| {
        json!({
            "event": "after_call", "session": "one", "cwd": sandbox.project, "call": call, "tool": "Bash",
            "kind": "shell", "input": { "command": "python3 app.py" }, "ok": false, "exit_code": 1,
            "output": "ModuleNotFoundError: No module named 'yaml'",
        })
    };
    let is_counted = |reply: &Value| reply["fingerprint"].is_string();
    // The database exists and is free, so the stream's first event has it to itself.
    assert!(is_counted(&sandbox.stream(&[failure("a")])[0]));

    let mut command = sandbox.command(MOTH);
    let mut stream = command.args(["hook", "generic"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut replies = BufReader::new(stream.stdout.take().unwrap()).lines();
    for (own, other) in [("b", "c"), ("d", "e"), ("f", "g")] {
        let mut send = |call| -> Value {
            writeln!(stream.stdin.as_mut().unwrap(), "{}", failure(call)).unwrap();
            serde_json::from_str(&replies.next().unwrap().unwrap()).unwrap()
        };
        assert!(is_counted(&send(own)));
        assert!(is_counted(&sandbox.stream(&[failure(other)])[0]));
        assert_eq!(send(other), json!({}), "a failure that is reported twice counts once");
    }
    assert!(stream.wait().unwrap().success());
}

//! A scripted agent on a live event stream. Its commands are only text: nothing runs.

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::support::{MOTH, Sandbox};

pub const KEY_ERROR: &str =
    "Traceback (most recent call last):\n  File \"report.py\", line 4, in <module>\nKeyError: 'region'";

pub fn raised(error: &str) -> String {
    format!("Traceback (most recent call last):\n  File \"app.py\", line 1, in <module>\n{error}")
}

pub fn no_module(name: &str) -> String {
    raised(&format!("ModuleNotFoundError: No module named '{name}'"))
}

pub struct Agent {
    pub sandbox: Sandbox,
    pub cwd: PathBuf,
    pub subagent: Option<&'static str>,
    pub session: u32,
    pub time: f64,
    calls: u32,
    child: Child,
    replies: BufReader<ChildStdout>,
}

/// A reply.
#[derive(Debug)]
pub struct Told(pub Value);

impl Told {
    pub fn text(&self) -> &str {
        self.0["block"].as_str().or(self.0["context"].as_str()).unwrap_or_default()
    }

    pub fn is_block(&self) -> bool {
        self.0["block"].is_string()
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.text().contains(words), "wanted {words:?} in {}", self.0);
        self
    }

    #[track_caller]
    pub fn lacks(self, words: &str) -> Self {
        assert!(!self.text().contains(words), "did not want {words:?} in {}", self.0);
        self
    }

    #[track_caller]
    pub fn silent(self) {
        assert_eq!(self.text(), "");
    }

    /// The first remembered fix, or nothing.
    #[track_caller]
    pub fn fix(self, wanted: Option<&str>) -> Self {
        assert_eq!(self.0["fixes"][0]["text"].as_str(), wanted, "{}", self.0);
        self.says(wanted.unwrap_or_default())
    }

    #[track_caller]
    pub fn corrects(self, wanted: Option<&str>) -> Self {
        assert_eq!(self.0["corrected_command"].as_str(), wanted, "{}", self.0);
        self
    }

    #[track_caller]
    pub fn blocked(self) -> Self {
        assert!(self.is_block(), "not blocked: {}", self.0);
        self
    }

    #[track_caller]
    pub fn ran(self) -> Self {
        assert!(!self.is_block(), "blocked: {}", self.0);
        self
    }
}

impl Agent {
    pub fn new() -> Self {
        let sandbox = Sandbox::new();
        let mut command = sandbox.command(MOTH);
        let mut child = command.args(["hook", "generic"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap());
        let time = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs_f64() - 86_400.0;
        Self { cwd: sandbox.project.clone(), sandbox, subagent: None, session: 0, time, calls: 0, child, replies }
    }

    pub fn send(&mut self, mut event: Value) -> Told {
        self.time += 1.0;
        let base = json!({ "session": format!("s{}", self.session), "agent": self.subagent, "cwd": self.cwd, "time": self.time });
        event.as_object_mut().unwrap().extend(base.as_object().unwrap().clone());
        writeln!(self.child.stdin.as_mut().unwrap(), "{event}").unwrap();
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        let reply: Value = serde_json::from_str(&line).unwrap();
        assert!(reply["error"].is_null(), "{reply}");
        Told(reply)
    }

    /// Starts the next session, and returns its brief.
    pub fn next_session(&mut self) -> Told {
        self.session += 1;
        self.send(json!({ "event": "session_start" }))
    }

    /// Asks first, and reports `result` unless the call is blocked.
    pub fn call(&mut self, tool: &str, kind: &str, input: Value, result: Value) -> Told {
        self.calls += 1;
        let mut event = json!({ "event": "before_call", "call": self.calls.to_string(), "tool": tool, "kind": kind, "input": input });
        let before = self.send(event.clone());
        if before.is_block() {
            return before;
        }
        event["event"] = json!("after_call");
        event.as_object_mut().unwrap().extend(result.as_object().unwrap().clone());
        let after = self.send(event);
        if before.text().is_empty() { after } else { before }
    }

    pub fn last_call(&self) -> String {
        self.calls.to_string()
    }

    pub fn shell(&mut self, command: &str, result: Value) -> Told {
        self.call("Bash", "shell", json!({ "command": command }), result)
    }

    pub fn fails(&mut self, command: &str, output: &str) -> Told {
        self.shell(command, json!({ "ok": false, "exit_code": 1, "output": output }))
    }

    pub fn prints(&mut self, command: &str, output: &str) -> Told {
        self.shell(command, json!({ "ok": true, "exit_code": 0, "output": output }))
    }

    pub fn passes(&mut self, command: &str) -> Told {
        self.prints(command, "")
    }

    pub fn edits(&mut self, path: &str, old: &str, new: &str) -> Told {
        let input = json!({ "file_path": self.cwd.join(path), "old_string": old, "new_string": new });
        self.call("Edit", "edit", input, json!({ "ok": true }))
    }

    pub fn writes(&mut self, path: &str) -> Told {
        self.call("Write", "write", json!({ "file_path": self.cwd.join(path), "content": "x" }), json!({ "ok": true }))
    }

    /// Fails, runs the other commands, and then passes.
    pub fn cures(&mut self, command: &str, output: &str, by: &[&str]) {
        self.fails(command, output);
        by.iter().for_each(|step| drop(self.passes(step)));
        self.passes(command);
    }

    /// What a new session is told when it meets the error.
    pub fn later(&mut self, command: &str, output: &str) -> Told {
        self.next_session();
        self.fails(command, output)
    }

    pub fn lessons(&self) -> Vec<Value> {
        self.sandbox.run(&["status", "--json"]).json()["lessons"].as_array().unwrap().clone()
    }

    pub fn settings(&self, toml: &str) {
        self.sandbox.write(".moth/config.toml", toml);
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        let _ = self.child.wait();
    }
}

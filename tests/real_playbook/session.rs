//! A scripted agent whose commands really run. Moth is sent what they printed, and how they ended.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Ran, Sandbox, finish};

pub struct Session {
    pub sandbox: Sandbox,
    calls: u32,
}

/// Runs a line in a new shell. As in a client, its two outputs are one, which is `stdout`.
pub fn bash(sandbox: &Sandbox, folder: &Path, home: &Path, line: &str) -> Ran {
    // Rustup's proxies find no toolchain from a fresh home, so the toolchain's own programs come first.
    let toolchain = Path::new(env!("CARGO")).parent().unwrap();
    let path = format!("{}:{}", toolchain.display(), std::env::var("PATH").unwrap());
    let mut command = sandbox.command("sh");
    command.args(["-c", r#"exec bash -c "$0" 2>&1"#, line]).current_dir(folder).env("HOME", home).env("PATH", path);
    // A recipe that has lost its environment must fail, and not install into the machine's Python.
    command.env("PIP_REQUIRE_VIRTUALENV", "1");
    let ran = finish(command, "");
    // The harness shows this when a test fails.
    println!("$ {line}\n{}[exit {:?}]\n", ran.stdout, ran.code);
    ran
}

/// A project with these files. Those that start with `#!` can be run.
pub fn project(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (path, content) in files {
        let path = sandbox.write(path, content);
        if content.starts_with("#!") {
            std::fs::set_permissions(path, Permissions::from_mode(0o755)).unwrap();
        }
    }
    sandbox
}

impl Session {
    /// Commits the project, and starts a session in it. Each of `needs` is a line that shows that a tool is there.
    #[track_caller]
    pub fn start(sandbox: Sandbox, needs: &[&str]) -> Self {
        for line in needs {
            let ran = bash(&sandbox, &sandbox.project, &sandbox.home, line);
            assert_eq!(ran.code, Some(0), "this test needs `{line}` to work: {}", ran.stdout);
        }
        sandbox.git(&sandbox.project, &["add", "-A"]);
        sandbox.git(&sandbox.project, &["commit", "-qm", "Start"]);
        let session = Self { sandbox, calls: 0 };
        session.send(json!({ "event": "session_start" }));
        session
    }

    /// Runs a line from the project's root. It must print `words`, which keeps the session to its story.
    #[track_caller]
    pub fn runs(&mut self, line: &str, words: &str) {
        self.call("Bash", "shell", json!({ "command": line }), |sandbox| {
            let ran = bash(sandbox, &sandbox.project, &sandbox.home, line);
            assert!(ran.stdout.contains(words), "wanted {words:?} from `{line}`: {}", ran.stdout);
            json!({ "ok": ran.code == Some(0), "exit_code": ran.code, "output": ran.stdout })
        });
    }

    #[track_caller]
    pub fn edits(&mut self, path: &str, old: &str, new: &str) {
        let input = json!({ "file_path": self.sandbox.project.join(path), "old_string": old, "new_string": new });
        self.call("Edit", "edit", input, |sandbox| {
            let text = sandbox.read(path);
            assert_eq!(text.matches(old).count(), 1, "{old:?} in {path}");
            sandbox.write(path, text.replace(old, new));
            json!({ "ok": true })
        });
    }

    /// Ends the session, and commits its edits.
    pub fn end(self) -> Sandbox {
        self.send(json!({ "event": "session_end" }));
        self.sandbox.git(&self.sandbox.project, &["commit", "-qam", "Work", "--allow-empty"]);
        self.sandbox
    }

    #[track_caller]
    fn call(&mut self, tool: &str, kind: &str, input: Value, work: impl FnOnce(&Sandbox) -> Value) {
        self.calls += 1;
        let call = json!({ "call": self.calls, "tool": tool, "kind": kind, "input": input });
        self.send(merged(call.clone(), json!({ "event": "before_call" })));
        let result = work(&self.sandbox);
        self.send(merged(merged(call, result), json!({ "event": "after_call" })));
    }

    #[track_caller]
    fn send(&self, event: Value) {
        let event = merged(event, json!({ "session": "first", "cwd": self.sandbox.project }));
        let reply = &self.sandbox.stream(std::slice::from_ref(&event))[0];
        assert!(reply["error"].is_null() && reply["block"].is_null(), "{event} was answered with {reply}");
    }
}

fn merged(mut object: Value, more: Value) -> Value {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

//! Runs the real binary in a throwaway home and project, with a cleared environment.
#![allow(dead_code, reason = "each test program uses a part of this module")]

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub const MOTH: &str = env!("CARGO_BIN_EXE_moth");

pub struct Sandbox {
    _guard: tempfile::TempDir,
    /// Holds `home/` and `project/`.
    pub top: PathBuf,
    pub home: PathBuf,
    /// A git repository.
    pub project: PathBuf,
}

#[must_use]
#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{self:#?}");
        self.stdout
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    /// Asserts that the command failed cleanly, with a message that holds `words`.
    #[track_caller]
    pub fn refused(self, words: &str) {
        assert!(matches!(self.code, Some(1 | 2)) && self.stderr.contains(words), "wanted {words:?} in {self:#?}");
    }
}

impl Sandbox {
    pub fn new() -> Self {
        let guard = tempfile::tempdir().unwrap();
        let top = if cfg!(windows) { guard.path().to_owned() } else { guard.path().canonicalize().unwrap() };
        let sandbox = Self { home: top.join("home"), project: top.join("project"), top, _guard: guard };
        std::fs::create_dir(&sandbox.home).unwrap();
        sandbox.git(&sandbox.top, &["init", "-q", "-b", "main", "project"]);
        sandbox
    }

    /// `MOTH_HOME`.
    pub fn state(&self) -> PathBuf {
        self.home.join("moth")
    }

    /// Any program, set to run in the project with the sandbox's environment.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().current_dir(&self.project);
        command.envs(["PATH", "SYSTEMROOT"].iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
        command.env("HOME", &self.home).env("USERPROFILE", &self.home).env("MOTH_HOME", self.state());
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        self.pipe(args, "")
    }

    pub fn pipe(&self, args: &[&str], input: impl AsRef<[u8]>) -> Ran {
        let mut command = self.command(MOTH);
        command.args(args);
        finish(command, input)
    }

    /// Plays events through `moth hook generic`, and returns the reply to each.
    pub fn stream(&self, events: &[Value]) -> Vec<Value> {
        let lines: String = events.iter().map(|event| format!("{event}\n")).collect();
        let replies = self.pipe(&["hook", "generic"], lines).ok();
        let replies: Vec<Value> = replies.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert_eq!(replies.len(), events.len());
        replies
    }

    /// Writes a file, with its folders. A relative path is in the project.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.project.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        std::fs::read_to_string(self.project.join(path)).unwrap()
    }

    #[track_caller]
    pub fn git(&self, folder: &Path, args: &[&str]) -> String {
        let mut git = self.command("git");
        git.current_dir(folder).args(["-c", "user.name=test", "-c", "user.email=test@example.test"]).args(args);
        finish(git, "").ok()
    }
}

pub fn finish(command: Command, input: impl AsRef<[u8]>) -> Ran {
    let output = assert_cmd::Command::from_std(command).write_stdin(input.as_ref()).output().unwrap();
    Ran {
        code: output.status.code(),
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
    }
}

/// The same text as people really save it.
pub fn as_saved(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let crlf = text.replace('\n', "\r\n");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{crlf}").encode_utf16().flat_map(bytes).collect();
    vec![
        ("CRLF", crlf.clone().into_bytes()),
        ("BOM", format!("\u{feff}{text}").into_bytes()),
        ("UTF-16LE", utf16(u16::to_le_bytes)),
        ("UTF-16BE", utf16(u16::to_be_bytes)),
        ("blank lines", format!("\n\n{text}\n\n").into_bytes()),
        ("no final newline", text.trim_end().as_bytes().to_vec()),
    ]
}

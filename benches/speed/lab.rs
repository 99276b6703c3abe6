//! A throwaway home and projects, and the clock around one process.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub struct Lab {
    moth: PathBuf,
    idler: PathBuf,
    folder: TempDir,
}

impl Lab {
    pub fn new(moth: &Path) -> Self {
        let idler = find_program("true").expect("`true` is on PATH");
        Self { moth: std::path::absolute(moth).unwrap(), idler, folder: TempDir::new().unwrap() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn project(&self, name: &str) -> PathBuf {
        fs::create_dir_all(self.path(name).join(".git")).unwrap();
        fs::write(self.path(name).join(".git/HEAD"), "ref: refs/heads/main\n").unwrap();
        self.path(name)
    }

    pub fn file(&self, name: &str, text: &str) -> PathBuf {
        fs::write(self.path(name), text).unwrap();
        self.path(name)
    }

    pub fn lines(&self, name: &str, values: impl IntoIterator<Item = Value>) -> PathBuf {
        let mut file = BufWriter::new(File::create(self.path(name)).unwrap());
        values.into_iter().for_each(|value| writeln!(file, "{value}").unwrap());
        // Otherwise the system writes it out while the clock runs.
        file.into_inner().unwrap().sync_all().unwrap();
        self.path(name)
    }

    /// Cargo's library path would slow every program's start, so the environment is cleared.
    pub fn command(&self, program: &Path, args: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(args).env_clear().env("PATH", std::env::var_os("PATH").unwrap_or_default());
        command.env("HOME", self.folder.path()).env("MOTH_HOME", self.path("moth"));
        command
    }

    pub fn moth(&self, args: &[&str]) -> Command {
        self.command(&self.moth, args)
    }

    /// From start to exit, with `input` as standard input. The output is kept for [`Self::answer`].
    pub fn time(&self, mut command: Command, input: &Path) -> Duration {
        // Some file systems flush a file that was truncated and written again.
        let _ = fs::remove_file(self.path("answer"));
        command.stdin(File::open(input).unwrap()).stdout(File::create(self.path("answer")).unwrap());
        let start = Instant::now();
        let status = command.status().unwrap();
        let time = start.elapsed();
        assert!(status.success(), "{command:?} ended with {status}");
        time
    }

    pub fn time_true(&self) -> Duration {
        self.time(self.command(&self.idler, &[]), &self.idler)
    }

    pub fn answer(&self) -> String {
        fs::read_to_string(self.path("answer")).unwrap()
    }

    /// A hook that fails is silent and quick, so its time would mean nothing.
    pub fn expect_no_faults(&self) {
        let faults = fs::read_to_string(self.path("moth/faults.jsonl")).unwrap_or_default();
        assert!(faults.is_empty(), "hooks failed:\n{faults}");
    }
}

/// Searching is kept out of the timed start.
pub fn find_program(name: &str) -> Option<PathBuf> {
    let name = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    std::env::split_paths(&std::env::var_os("PATH")?).map(|folder| folder.join(&name)).find(|path| path.is_file())
}

/// The most memory that a running process has had resident, mapped files included.
pub fn peak_megabytes(process: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kibibytes = status.split_once("VmHWM:")?.1.split_whitespace().next()?;
    Some(kibibytes.parse::<f64>().ok()? * 1024.0 / 1e6)
}

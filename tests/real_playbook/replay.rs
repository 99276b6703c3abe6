//! Follows the playbook as a newcomer would: in a fresh worktree, with a fresh home.

use std::path::PathBuf;

use serde_json::Value;

use crate::session::{Session, bash};
use crate::support::{MOTH, Ran, Sandbox, finish};

pub struct Expected<'a> {
    /// Words of the attempts that led nowhere. No command of the recipe may hold one.
    pub abandoned: &'a [&'a str],
    /// What the test command prints when all the tests have run and passed.
    pub passed: &'a str,
}

struct Newcomer {
    sandbox: Sandbox,
    worktree: PathBuf,
    home: PathBuf,
}

impl Newcomer {
    fn new(sandbox: Sandbox) -> Self {
        let (worktree, home) = (sandbox.top.join("fresh"), sandbox.top.join("fresh-home"));
        sandbox.git(&sandbox.project, &["worktree", "add", "-q", "--detach", worktree.to_str().unwrap()]);
        std::fs::create_dir(&home).unwrap();
        // A command that still points into the first checkout must find nothing there.
        sandbox.git(&sandbox.project, &["rm", "-rqf", "."]);
        sandbox.git(&sandbox.project, &["clean", "-xdqf"]);
        Self { sandbox, worktree, home }
    }

    fn moth(&self, args: &[&str]) -> Ran {
        let mut command = self.sandbox.command(MOTH);
        command.args(args).current_dir(&self.worktree).env("HOME", &self.home);
        finish(command, "")
    }

    fn bash(&self, line: &str) -> Ran {
        bash(&self.sandbox, &self.worktree, &self.home, line)
    }
}

#[track_caller]
pub fn playbook_works(session: Session, expected: Expected<'_>) {
    let newcomer = Newcomer::new(session.end());
    let playbook = newcomer.moth(&["playbook", "--json"]).json();
    let brief = newcomer.moth(&["brief"]).ok();
    println!("{:#}\n{brief}", playbook["jobs"]);

    let jobs: Vec<&Value> = playbook["jobs"].as_array().unwrap().iter().filter(|job| job["job"] == "tests").collect();
    let [job] = jobs[..] else { panic!("wanted one recipe for the tests, and there are {}", jobs.len()) };
    let tests = job["command"].as_str().unwrap();
    let set_up: Vec<&str> =
        job["setup"].as_array().unwrap().iter().map(|step| step["command"].as_str().unwrap()).collect();

    for command in set_up.iter().chain([&tests]) {
        for words in expected.abandoned {
            assert!(!command.contains(words), "the abandoned {words:?} is in `{command}`");
        }
    }
    assert_ne!(newcomer.bash(tests).code, Some(0), "`{tests}` passes with no set-up, so this test shows nothing");
    // What that run left behind must not help the set-up.
    newcomer.sandbox.git(&newcomer.worktree, &["clean", "-xdqf"]);

    for step in &set_up {
        assert_eq!(newcomer.bash(step).code, Some(0), "the set-up failed at `{step}`");
    }
    let ran = newcomer.bash(tests);
    assert!(ran.code == Some(0) && ran.stdout.contains(expected.passed), "`{tests}` did not pass: {}", ran.stdout);

    for told in [tests, &set_up.join(" && ")] {
        assert!(brief.contains(&format!("`{told}`")), "wanted `{told}` in the brief: {brief}");
    }
}

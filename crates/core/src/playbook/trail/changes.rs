//! Whether the code is still as the session found it, and whether anything has changed since a test last ran.

use serde::{Deserialize, Serialize};

use crate::base::{paths, push_bounded};
use crate::command::{Command, Effect};
use crate::playbook::{Checkout, Job};
use crate::steps::reports::Failing;
use crate::tools::{Role, Trait};

const WRITTEN_KEPT: usize = 24;
const RUNS_KEPT: usize = 4;

/// How the checkout stands to the code that the session began with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Baseline {
    #[default]
    Untouched,
    Changed,
    /// Its changes are stashed.
    SetAside,
    /// Its changes are beyond a stash's reach: committed, or on top of other code.
    Left,
}

/// A test run since which nothing has changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Unchanged {
    run: String,
    /// The ids of all its failures.
    failures: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Changes {
    pub baseline: Baseline,
    /// Tests have run, so an install from now on may be what breaks them.
    pub(in crate::playbook) has_run: bool,
    /// The stems of the files that it may have added, which a stash leaves in place.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    written: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    runs: Vec<Unchanged>,
}

impl Changes {
    /// Takes in a command that has run. Returns whether it may have changed the code.
    pub fn follow(&mut self, command: &Command, checkout: Checkout<'_>) -> bool {
        let job = Job::of(command);
        let only_judges = matches!(job, Some(Job::Tests | Job::Lint | Job::Types));
        if command.waits() || command.effect > Effect::SetsShell && !only_judges && !only_keeps_output(command) {
            self.note_anything();
        }
        if command.has(Trait::Stashes) {
            let takes_everything = command.operands().next().is_none() || command.verb().ends_with("save");
            if self.baseline == Baseline::Changed && takes_everything {
                self.baseline = Baseline::SetAside;
            }
            false
        } else if command.has(Trait::Unstashes) {
            self.note_edit();
            true
        } else if command.has(Trait::Records) || command.has(Trait::Reverts) {
            if self.baseline != Baseline::Untouched || command.has(Trait::Reverts) {
                self.baseline = Baseline::Left;
            }
            command.has(Trait::Reverts)
        } else if command.role == Role::Install {
            if self.has_run || command.has(Trait::ChangesDependencies) {
                self.baseline = if self.baseline == Baseline::SetAside { Baseline::SetAside } else { Baseline::Left };
            }
            command.has(Trait::ChangesDependencies)
        } else if may_edit(command, job, checkout) {
            command.written.iter().filter(|_| command.usage.edits.is_none()).for_each(|file| self.note_written(file));
            self.note_edit();
            true
        } else {
            false
        }
    }

    pub fn note_edit(&mut self) {
        self.note_anything();
        if self.baseline != Baseline::Left {
            self.baseline = Baseline::Changed;
        }
    }

    pub fn note_written(&mut self, path: &str) {
        let stem = paths::split_extension(paths::base_name(path)).0;
        if !self.written.iter().any(|known| known == stem) {
            push_bounded(&mut self.written, stem.chars().take(80).collect(), WRITTEN_KEPT);
        }
    }

    /// Something happened after which a test may end differently for a reason.
    pub fn note_anything(&mut self) {
        self.runs.clear();
    }

    /// Whether a failure that is seen now cannot be the session's own doing. `told` is the text that tells of it.
    pub fn shows_to_be_old(&self, failing: &Failing, told: &dyn Fn() -> String) -> bool {
        let told = std::cell::LazyCell::new(told);
        let names_its_file = |stem: &String| failing.name.contains(stem) || told.contains(&format!("{stem}."));
        match self.baseline {
            Baseline::Untouched => true,
            Baseline::SetAside => !self.written.iter().any(names_its_file),
            Baseline::Changed | Baseline::Left => false,
        }
    }

    /// Notes a test run whose failures are all known. Returns those of the same run before it, if nothing has changed.
    pub(in crate::playbook) fn rerun(&mut self, run: String, failures: Vec<String>) -> Option<Vec<String>> {
        let before = self.runs.iter().position(|earlier| earlier.run == run).map(|at| self.runs.remove(at).failures);
        push_bounded(&mut self.runs, Unchanged { run, failures }, RUNS_KEPT);
        before
    }
}

/// A read or a filter that writes to a log.
fn only_keeps_output(command: &Command) -> bool {
    let is_log =
        |file: &String| file.starts_with("/tmp/") || matches!(paths::plausible_extension(file), Some("log" | "out"));
    let deletes_logs = command.has(Trait::Deletes) && command.operands().all(|word| is_log(&word.text));
    command.effect == Effect::Edits && command.written.iter().all(is_log) || deletes_logs
}

fn may_edit(command: &Command, job: Option<Job>, checkout: Checkout<'_>) -> bool {
    let is_inside = |file: &str| {
        let path = paths::join(&command.works_in, file);
        paths::stays_within(checkout.root, &path) || path.starts_with('$') && !path.starts_with("$HOME")
    };
    match command.effect {
        _ if job.is_some() => job == Some(Job::Format),
        _ if only_keeps_output(command) || command.has(Trait::MakesProduct) || command.has(Trait::AsksHelp) => false,
        Effect::Reads | Effect::SetsShell | Effect::Installs => false,
        Effect::Edits => command.written.iter().any(|file| is_inside(file)),
        Effect::Writes if command.has(Trait::Deletes) => command.operands().any(|word| is_inside(&word.text)),
        Effect::Writes => true,
    }
}

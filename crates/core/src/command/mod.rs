//! Resolves a shell line into typed commands, once. Every later stage reads those, and none reads the line again.
//!
//! Variables, exports, simple functions, `cd`, subshells, substitutions and `bash -c` are followed. What each command
//! does comes from the tool catalogue.
//!
//! Limits: 2,048 commands, and functions or shells 3 deep. Past them a line is not `understood`.

mod effect;
mod exit;
mod meaning;
mod scope;
mod scripts;
mod simple;
mod streams;
mod walk;

use std::sync::LazyLock;

pub use effect::Effect;
pub use exit::{Condition, Exit};
pub use meaning::Program;
pub use scope::Word;
pub use simple::{Command, Placement};
pub use streams::{Redirect, Stream};

use crate::base::lookup::{Blind, Lookup};
use crate::shell::Dialect;
use crate::tools::{LazyTools, ProjectTools, Risk};

/// Where a line is run.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub root: &'a str,
    pub cwd: &'a str,
    /// For the manifests that say what a project's scripts do.
    pub lookup: &'a dyn Lookup,
    pub tools: LazyTools<'a>,
}

static NO_TOOLS: LazyLock<ProjectTools> = LazyLock::new(ProjectTools::default);

impl Surroundings<'static> {
    /// The root of a project of which nothing is known.
    pub fn blind() -> Self {
        Self { root: ".", cwd: ".", lookup: &Blind, tools: &NO_TOOLS }
    }
}

/// What one shell call runs.
#[derive(Clone, Debug)]
pub struct CommandLine {
    /// Every span counts in this.
    pub text: String,
    /// In the order in which they start, so a substitution comes before the command that it stands in.
    pub commands: Vec<Command>,
    /// If not, the commands are a guess, and each is taken to change anything.
    pub understood: bool,
    pub dialect: Dialect,
    /// What the line's exit code shows.
    pub exit: Exit,
    /// It has a `while` or `until` loop that is not fed by its input.
    polls: bool,
}

impl CommandLine {
    pub fn resolve(text: &str, surroundings: &Surroundings<'_>) -> Self {
        walk::line(text, surroundings, 0)
    }

    /// By the built-in catalogue alone, for a command that was stored or is only being considered.
    pub fn of(text: &str) -> Self {
        Self::resolve(text, &Surroundings::blind())
    }

    /// No command can change a file or anything else outside the shell. `cd` and variables count as reading.
    pub fn only_reads(&self) -> bool {
        self.understood && self.commands.iter().all(|command| !command.effect.outlasts_the_shell())
    }

    /// A poll or a wait, whose result may change by itself.
    pub fn waits(&self) -> bool {
        self.polls || self.commands.iter().any(Command::waits)
    }

    pub fn runs_git(&self) -> bool {
        self.commands.iter().any(|command| command.stack() == Some(crate::diagnose::Stack::Git))
    }

    /// The worst of its commands.
    pub fn risk(&self) -> Risk {
        self.commands.iter().map(|command| command.risk).max().unwrap_or_default()
    }
}

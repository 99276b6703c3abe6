//! One simple command, and all that is known of it before it runs.

use std::ops::Range;
use std::sync::Arc;

use super::{Condition, Effect, Exit, Program, Redirect, Stream, Word};
use crate::base::paths;
use crate::diagnose::Stack;
use crate::shell::{Dialect, Joint};
use crate::tools::{self, Reach, Risk, Role, Tool, Trait, Usage};

#[derive(Clone, Debug, Default)]
pub struct Command {
    // What it is.
    /// Assignments, launchers and their options, the program, its arguments.
    pub words: Vec<Word>,
    /// The position of the real program; `words.len()` if there is none.
    pub program_at: usize,
    /// `sudo`, `timeout 5`, `uv run` and their like, outermost first.
    pub launchers: Vec<Program>,
    pub tool: Option<Arc<Tool>>,
    pub usage: Usage,
    /// The project's script that it runs: a name in a manifest, or a file.
    pub script: Option<String>,
    /// What it runs in turn: the programs of that script, or the command of a `find -exec`.
    pub runs: Vec<Program>,
    /// The position of that command, if it stands among the words.
    pub also_runs_at: Option<usize>,
    /// The commands of that script, where a manifest shows them.
    pub script_commands: Vec<Command>,
    /// The body of its heredoc.
    pub input: Option<String>,

    // What it does. These take in its launchers, scripts and redirects.
    pub role: Role,
    pub reach: Reach,
    pub risk: Risk,
    pub effect: Effect,
    /// The files that it is known to write, as it names them.
    pub written: Vec<String>,
    /// Only the project describes it or one of its launchers.
    pub described_by_project: bool,

    // Where it runs.
    /// The shell's folder. It is a name to compare by, and may hold a variable.
    pub folder: String,
    /// The same, after flags such as `-C`.
    pub works_in: String,
    /// It runs in a container or on another machine.
    pub elsewhere: bool,
    /// The earlier commands whose exports and activations are in force.
    pub settings: Vec<usize>,

    // How it stands in its line.
    /// Its words' bytes, without trailing redirects or a heredoc.
    pub span: Range<usize>,
    pub placement: Placement,
    /// That of the line, or of the shell that it is given to.
    pub dialect: Dialect,
    pub joint: Joint,
    pub condition: Condition,
    /// The line expects that it may fail: it stands before `||`, or after `if`.
    pub is_tested: bool,
    /// Exit code 0 of the whole line does not prove that it passed.
    pub masked: bool,
    pub background: bool,
    /// It stands in the body of a loop.
    pub repeats: bool,
    pub redirects: Vec<Redirect>,
    pub output: Stream,
    pub errors: Stream,
    /// The exit statuses among its words, by the expansion that stands for each.
    pub statuses: Vec<(String, Exit)>,
}

/// The innermost construct that a command is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Placement {
    #[default]
    Line,
    Function,
    Substitution,
    /// The code of `bash -c '…'`.
    Quotes,
}

impl Command {
    /// The program's name as it was typed, without folder or `.exe`. Empty if there is none.
    pub fn program(&self) -> &str {
        self.words.get(self.program_at).map_or("", |word| tools::program_name(&word.text))
    }

    /// It is only assignments or redirects.
    pub fn has_no_program(&self) -> bool {
        self.program_at == self.words.len()
    }

    /// The catalogue says what its program does, and not only that it exists.
    pub fn is_described(&self) -> bool {
        self.tool.as_ref().is_some_and(|tool| tool.is_described())
    }

    pub fn arguments(&self) -> &[Word] {
        self.words.get(self.program_at + 1..).unwrap_or_default()
    }

    pub fn argument_texts(&self) -> Vec<&str> {
        self.arguments().iter().map(|word| word.text.as_str()).collect()
    }

    /// Its words, then the files of its redirects.
    pub fn words_and_files(&self) -> impl Iterator<Item = &Word> {
        self.words.iter().chain(self.redirects.iter().map(|redirect| &redirect.file))
    }

    /// The arguments after the verb that are neither flags nor their values.
    pub fn operands(&self) -> impl Iterator<Item = &Word> + Clone {
        self.usage.operands.iter().filter_map(|&at| self.arguments().get(at))
    }

    /// Empty if the catalogue knows none of its operands as a verb.
    pub fn verb(&self) -> &str {
        &self.usage.verb
    }

    pub fn verb_words(&self) -> impl Iterator<Item = &Word> {
        self.usage.verb_at.iter().filter_map(|&at| self.arguments().get(at))
    }

    pub fn has(&self, wanted: Trait) -> bool {
        self.usage.has(wanted)
    }

    /// Whether a flag or a variable changes only what is printed or asked.
    pub fn is_cosmetic(&self, word: &str) -> bool {
        self.usage.lists(|form| &form.cosmetic_flags, word)
    }

    /// The files that it is given do not stay as they were.
    pub fn changes_its_files(&self) -> bool {
        let traits = [Trait::Deletes, Trait::Rewrites, Trait::Reverts];
        self.role == Role::Format || traits.into_iter().any(|wanted| self.has(wanted))
    }

    /// The command on its own, with its variables' values and without its redirects.
    pub fn text(&self) -> String {
        self.words.iter().map(|word| word.written.as_str()).collect::<Vec<_>>().join(" ")
    }

    /// The position of the code that it is given as an argument.
    pub fn code_at(&self) -> Option<usize> {
        Some(self.program_at + 1 + self.usage.code_at(&self.argument_texts())?)
    }

    /// It runs code that is written in the line itself.
    pub fn runs_inline_code(&self) -> bool {
        let reads_its_code = || self.operands().next().map_or(self.input.is_some(), |first| first.text == "-");
        self.has(Trait::Interpreter) && (self.code_at().is_some() || reads_its_code())
    }

    /// The shell's folder, if it can be looked at.
    pub fn known_folder(&self) -> Option<&str> {
        let is_known = !self.elsewhere && paths::is_absolute(&self.folder) && paths::is_literal(&self.folder);
        is_known.then_some(&self.folder)
    }

    /// The same, after flags such as `-C`.
    pub fn known_working_folder(&self) -> Option<&str> {
        self.known_folder().and(Some(self.works_in.as_str())).filter(|folder| paths::is_literal(folder))
    }

    /// Its own tool first, then what that runs, then its launchers.
    pub fn tools(&self) -> impl Iterator<Item = &Arc<Tool>> + Clone {
        self.tool.iter().chain(self.runs.iter().chain(&self.launchers).filter_map(|program| program.tool.as_ref()))
    }

    pub fn stack(&self) -> Option<Stack> {
        let launchers = self.launchers.iter().rev().filter_map(|launcher| launcher.tool.as_ref());
        let mut stacks = self.tool.iter().chain(launchers).filter_map(|tool| tool.stack);
        stacks.clone().find(|stack| *stack != Stack::Shell).or_else(|| stacks.next())
    }

    /// Whether a program that signs its messages with `name` is part of this command.
    pub fn goes_by(&self, name: &str) -> bool {
        let own = self.words.iter().take(self.program_at + 1).any(|word| tools::program_name(&word.text) == name);
        own || self.tools().any(|tool| tool.goes_by(name))
    }

    /// Whether it, or a command of its script, is started by a launcher with this trait.
    pub fn is_launched_by(&self, wanted: Trait) -> bool {
        self.launchers.iter().any(|launcher| launcher.usage.has(wanted))
            || self.script_commands.iter().any(|inner| inner.is_launched_by(wanted))
    }

    /// An export or an activation, which later commands run under.
    pub fn sets_environment(&self) -> bool {
        let activates = || !self.has(Trait::Assigns) && !self.arguments().is_empty() && !self.has(Trait::Plumbing);
        self.role == Role::Shell && (self.has(Trait::Exports) || activates())
    }

    /// A poll or a wait, whose result may change by itself.
    pub fn waits(&self) -> bool {
        let polls = |usage: &Usage| usage.role == Role::Wait || usage.has(Trait::Polls);
        polls(&self.usage) || self.launchers.iter().chain(&self.runs).any(|program| polls(&program.usage))
    }
}

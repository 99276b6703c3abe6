//! One simple command, in a form that can be kept and compared.

use std::cell::OnceCell;

use serde::{Deserialize, Serialize};

use crate::base::words::{bare, is_flag, is_variable, is_verb};
use crate::base::{digest, paths};
use crate::command::{Command, CommandLine, Effect};
use crate::tools::{self, Form, Role, Trait, family, names};

const WORDS_KEPT: usize = 60;
const LONGEST_WORD: usize = 200;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Invocation {
    /// As written, with their quotes and their variables' values. Inline code is replaced by its digest.
    pub words: Vec<String>,
    pub program_at: usize,
    pub folder: String,
    /// Some of it is not in `words`, so it cannot be told as a command.
    pub abridged: bool,
    pub reads: bool,
    /// It stands for a call to a tool other than the shell: the tool's name, then paths or `argument=digest`.
    pub tool: bool,
    /// Kept because it may come from a manifest or from the project's own tools.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    role: Option<Role>,
    #[serde(skip)]
    command: OnceCell<Box<Command>>,
}

/// The words up to a command's program, by what they are for.
#[derive(Default)]
pub struct Opening {
    pub variables: Vec<String>,
    /// The launchers that only time or watch it, each with its own words.
    pub watchers: Vec<Vec<String>>,
    /// The other launchers, and the program.
    pub launcher: Vec<String>,
}

impl PartialEq for Invocation {
    fn eq(&self, other: &Self) -> bool {
        (&self.words, &self.folder, self.tool) == (&other.words, &other.folder, other.tool)
    }
}

impl Invocation {
    pub fn of(command: &Command) -> Self {
        let mut abridged = command.words.len() > WORDS_KEPT;
        let mut keep = |written: &str| {
            let long = written.len() > LONGEST_WORD || written.contains('\n');
            abridged |= long;
            if long { format!("<{}>", digest::of(&[written])) } else { written.to_owned() }
        };
        let written = command.words.iter().take(WORDS_KEPT).map(|word| word.written.as_str());
        let words: Vec<String> = written.chain(command.input.as_deref()).map(&mut keep).collect();
        Self {
            program_at: command.program_at.min(words.len()),
            words,
            folder: command.folder.clone(),
            abridged,
            reads: command.effect == Effect::Reads,
            tool: false,
            role: Some(command.role),
            command: OnceCell::from(Box::new(command.clone())),
        }
    }

    pub fn of_tool(words: Vec<String>, folder: String) -> Self {
        Self { words, folder, tool: true, command: OnceCell::from(Box::default()), ..Self::default() }
    }

    /// One that was stored is resolved again when it is first asked about.
    pub fn command(&self) -> &Command {
        self.command.get_or_init(|| {
            let typed = |word: &String| if is_digest(word) { "-".to_owned() } else { word.clone() };
            let text = self.words.iter().map(typed).collect::<Vec<_>>().join(" ");
            Box::new(CommandLine::of(&text).commands.pop().filter(|_| !self.tool).unwrap_or_default())
        })
    }

    pub fn role(&self) -> Role {
        self.role.unwrap_or_else(|| self.command().role)
    }

    pub fn has(&self, wanted: Trait) -> bool {
        self.command().has(wanted)
    }

    pub fn text(&self) -> String {
        self.words.join(" ")
    }

    pub fn digest(&self) -> String {
        short_digest(&self.text())
    }

    /// As it was written.
    pub fn program(&self) -> &str {
        self.words.get(self.program_at).map_or("", String::as_str)
    }

    pub fn family(&self) -> &str {
        family(self.program())
    }

    /// Sorts its first `length` words.
    pub fn opening(&self, length: usize) -> Opening {
        let (command, mut opening) = (self.command(), Opening::default());
        for (at, word) in self.words.iter().enumerate().take(length) {
            let launcher = command.launchers.iter().rfind(|launcher| launcher.at <= at && at < command.program_at);
            let watcher = launcher.filter(|launcher| launcher.usage.has(Trait::Watches));
            let only_sets_variables = launcher
                .is_some_and(|launcher| launcher.at == at && launcher.usage.role == Role::Read)
                && self.words.get(at + 1).is_some_and(|next| is_variable(next));
            match (watcher, opening.watchers.last_mut()) {
                _ if is_variable(word) => opening.variables.push(word.clone()),
                (Some(watcher), Some(words)) if watcher.at < at => words.push(word.clone()),
                (Some(_), _) => opening.watchers.push(vec![word.clone()]),
                (None, _) if only_sets_variables => {}
                (None, _) => opening.launcher.push(word.clone()),
            }
        }
        opening
    }

    /// Its first launcher that does more than watch, or else its program.
    pub fn first_program(&self) -> String {
        self.opening(self.program_at + 1).launcher.into_iter().next().unwrap_or_default()
    }

    /// From its program on, without the flags that change only what is printed.
    pub fn telling_words(&self) -> String {
        let telling = self.program_and_arguments().iter().filter(|word| !self.is_cosmetic(word));
        telling.map(String::as_str).collect::<Vec<_>>().join(" ")
    }

    /// All of it, or else as far as its verb.
    pub fn tellable_start(&self) -> String {
        let length = if self.abridged { self.program_at + self.through_its_script().len() } else { self.words.len() };
        self.words[..length].join(" ")
    }

    pub fn program_and_arguments(&self) -> &[String] {
        &self.words[self.program_at..]
    }

    /// From its program to its verb, or to the script that it runs.
    pub fn through_its_script(&self) -> &[String] {
        let (command, words) = (self.command(), self.program_and_arguments());
        let is_the_script = |at: &&usize| command.script.as_ref() == Some(&command.arguments()[**at].text);
        let script_end = command.usage.operands.first().filter(is_the_script).map(|at| at + 1);
        &words[..words.len().min(1 + script_end.unwrap_or(command.usage.verb_end()))]
    }

    pub fn arguments(&self) -> &[String] {
        self.words.get(self.program_at + 1..).unwrap_or_default()
    }

    pub fn operands(&self) -> impl Iterator<Item = &str> {
        let arguments = self.arguments();
        let is_folder_flag =
            |word: &str| !word.contains('=') && self.command().usage.lists(|form| &form.folder_flags, word);
        let leading = arguments.chunks(2).take_while(|pair| is_folder_flag(&pair[0])).count();
        arguments.iter().skip(2 * leading).map(|word| bare(word)).filter(|word| !is_flag(word))
    }

    /// The first operand, unless the program is known to have no verbs.
    pub fn subcommand(&self) -> Option<&str> {
        let takes_only_files = || {
            let has_no_verbs =
                |tool: &std::sync::Arc<tools::Tool>| tool.is_described() && tool.verbs().next().is_none();
            self.is_interpreter()
                || self.command().tool.as_ref().is_some_and(has_no_verbs) && !self.has(Trait::RunsScript)
        };
        self.operands().next().filter(|word| is_verb(word) && !takes_only_files())
    }

    /// A command of a tool that the catalogue does not know, whose verb says that it only looks.
    pub fn seems_to_look(&self) -> bool {
        let verbs = || self.operands().take(4).filter(|word| is_verb(word));
        let may_write = verbs().filter(|verb| *verb != "run").any(names::is_writing_verb);
        matches!(self.role(), Role::Unknown | Role::Script) && verbs().any(names::is_reading_verb) && !may_write
    }

    /// It names a process, a ticket or the like by a number that will never come up again.
    pub fn is_one_off(&self) -> bool {
        let is_number = |word: &str| word.len() >= 3 && word.chars().all(|c| c.is_ascii_digit());
        let arguments = self.arguments();
        let is_described = self.command().is_described();
        let is_value = |at: usize| match arguments[..at].last() {
            Some(flag) if is_described && self.role() == Role::Change => self.command().usage.takes_value(flag),
            flag => flag.is_some_and(|flag| is_flag(flag)),
        };
        let is_file_mode = self.command().reach == tools::Reach::Checkout && self.has(Trait::Plumbing);
        !is_file_mode && (0..arguments.len()).any(|at| is_number(&arguments[at]) && !is_value(at))
    }

    /// Whether it makes the file or folder at `path`, which is absolute.
    pub fn makes(&self, path: &str) -> bool {
        let holds_it = |word: &str| paths::within(&paths::join(&self.folder, word), path).is_some();
        (self.has(Trait::Creates) || self.has(Trait::MakesProduct)) && self.operands().any(holds_it)
    }

    pub fn formats(&self) -> bool {
        self.role() == Role::Format
    }

    /// An export may have ended with its line, and a record changes nothing, so neither was tried in vain.
    pub fn is_a_lasting_attempt(&self) -> bool {
        self.role() != Role::Shell && !self.has(Trait::Records)
    }

    /// It is given a script or code, and no verb of its own.
    pub fn is_interpreter(&self) -> bool {
        self.has(Trait::Interpreter) && self.command().verb().is_empty()
    }

    pub fn is_inline_code(&self) -> bool {
        self.command().runs_inline_code()
    }

    fn lists(&self, list: fn(&Form) -> &Vec<String>, word: &str) -> bool {
        self.command().usage.lists(list, bare(word))
    }

    pub fn is_cosmetic(&self, word: &str) -> bool {
        self.command().is_cosmetic(bare(word))
    }

    /// Whether a flag does less of the job, and so cures nothing.
    pub fn is_narrowed_by(&self, flag: &str) -> bool {
        self.lists(|form| &form.narrowing_flags, flag)
    }

    pub fn rehearses_by(&self, word: &str) -> bool {
        self.lists(|form| &form.rehearsal_flags, word)
    }

    pub fn quits_by(&self, word: &str) -> bool {
        self.lists(|form| &form.quitting_flags, word)
    }

    pub fn may_take_value(&self, flag: &str) -> bool {
        !flag.contains('=') && !self.is_cosmetic(flag) && !self.lists(|form| &form.switches, flag)
    }
}

fn is_digest(word: &str) -> bool {
    word.starts_with('<') && word.ends_with('>')
}

pub fn short_digest(command: &str) -> String {
    digest::of(&[command])[..8].to_owned()
}

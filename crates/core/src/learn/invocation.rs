//! One simple command, in a form that can be kept and compared.

use std::cell::OnceCell;

use serde::{Deserialize, Serialize};

use crate::base::{digest, paths};
use crate::command::{Command, CommandLine, Effect};
use crate::tools::{self, Role, Trait, names};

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

    /// The program's name without folder or version: `python` for `/usr/bin/python3.12`.
    pub fn family(&self) -> &str {
        self.words.get(self.program_at).map_or("", |program| family(program))
    }

    /// Assignments, wrappers and the program.
    pub fn launcher(&self) -> &[String] {
        &self.words[..self.words.len().min(self.program_at + 1)]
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
    pub fn only_looks(&self) -> bool {
        let verbs = || self.operands().take(4).filter(|word| is_verb(word));
        let may_write = verbs().filter(|verb| *verb != "run").any(names::is_writing_verb);
        matches!(self.role(), Role::Unknown | Role::Script) && verbs().any(names::is_reading_verb) && !may_write
    }

    /// It names a process, a ticket or the like by a number that will never come up again.
    pub fn is_one_off(&self) -> bool {
        let is_number = |word: &str| word.len() >= 3 && word.chars().all(|c| c.is_ascii_digit());
        let arguments = self.arguments();
        let is_described = self.command().tool.as_ref().is_some_and(|tool| tool.is_described());
        let is_value = |at: usize| match arguments[..at].last() {
            Some(flag) if is_described && self.role() == Role::Change => self.command().usage.takes_value(flag),
            flag => flag.is_some_and(|flag| is_flag(flag)),
        };
        let is_file_mode = self.command().reach == tools::Reach::Checkout && self.has(Trait::Plumbing);
        !is_file_mode && (0..arguments.len()).any(|at| is_number(&arguments[at]) && !is_value(at))
    }

    /// Whether it makes the file or folder at `path`, which is absolute.
    pub fn makes(&self, path: &str) -> bool {
        self.has(Trait::Creates)
            && self.operands().any(|word| paths::within(&paths::join(&self.folder, word), path).is_some())
    }

    /// It is given a script or code, and no verb of its own.
    pub fn is_interpreter(&self) -> bool {
        self.has(Trait::Interpreter) && self.command().verb().is_empty()
    }

    pub fn is_inline_code(&self) -> bool {
        self.command().runs_inline_code()
    }

    pub fn runs_tests(&self) -> bool {
        self.role() == Role::Test
    }

    /// Whether a flag or a variable changes only what is printed or asked.
    pub fn is_cosmetic(&self, word: &str) -> bool {
        self.command().usage.lists(|form| &form.cosmetic_flags, word)
    }

    /// Whether a flag does less of the job, and so cures nothing.
    pub fn is_narrowed_by(&self, flag: &str) -> bool {
        self.command().usage.lists(|form| &form.narrowing_flags, flag)
    }
}

fn is_digest(word: &str) -> bool {
    word.starts_with('<') && word.ends_with('>')
}

pub fn short_digest(command: &str) -> String {
    digest::of(&[command])[..8].to_owned()
}

pub fn family(program: &str) -> &str {
    let name = tools::program_name(bare(program));
    Some(name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
        .filter(|stem| !stem.is_empty())
        .unwrap_or(name)
}

pub fn bare(word: &str) -> &str {
    word.trim_matches(['"', '\''])
}

pub fn is_flag(word: &str) -> bool {
    word.len() > 1 && word.starts_with('-')
}

pub fn is_verb(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_lowercase())
        && word.chars().all(|c| c.is_ascii_lowercase() || "-:".contains(c))
}

/// A package's name without its version.
pub fn unversioned(word: &str) -> &str {
    let word = bare(word);
    let end = word.char_indices().skip(1).find(|(_, c)| "=<>~@[".contains(*c));
    &word[..end.map_or(word.len(), |(at, _)| at)]
}

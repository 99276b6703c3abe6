//! Which files and tests a command picks out of its job, and how much of the job that is.

use serde::{Deserialize, Serialize};

use super::stack_family;
use crate::base::paths;
use crate::command::{Command, Word};
use crate::diagnose;
use crate::playbook::Checkout;
use crate::redact::redact;
use crate::tools::{Role, Trait, names};

/// How much of its job a command does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Extent {
    /// Some files or tests.
    Part,
    /// Some of the package's top folders.
    Folders,
    Whole,
}

/// What a command picks out of its job.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Selection {
    /// Files, folders and names of tests.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub operands: Vec<String>,
    /// The flags that narrow it, each followed by its value.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub filters: Vec<String>,
}

impl Selection {
    const WORDS_KEPT: usize = 8;

    pub fn of(command: &Command, checkout: Checkout<'_>) -> Self {
        let kept = |text: &str| redact(text).one_line(200).to_string();
        let operands = command.operands().filter(|word| !command.has(Trait::Configures) && is_a_subject(command, word));
        let operands = operands.map(|word| {
            let path = paths::shown(checkout.root, &word.text);
            kept(&paths::parts(path).take_while(|part| *part != "..." && *part != "**").collect::<Vec<_>>().join("/"))
        });
        let mut filters = Vec::new();
        for (at, flag) in
            command.arguments().iter().enumerate().filter(|(_, word)| narrows(command, word)).take(Self::WORDS_KEPT)
        {
            let next = command.arguments().get(at + 1).filter(|next| !next.text.starts_with('-'));
            match flag.text.split_once('=') {
                Some((name, value)) => filters.extend([name, value].map(kept)),
                None => filters.extend([flag].into_iter().chain(next).map(|word| kept(&word.text))),
            }
        }
        let mut operands: Vec<String> = operands.take(Self::WORDS_KEPT).collect();
        let is_this_folder = |operand: &String| operand.is_empty();
        let takes_in_the_others = |operand: &String| {
            names_all_tests(operand) || is_this_folder(operand) && !command.has(Trait::StaysInFolder)
        };
        if operands.iter().all(is_this_folder) || operands.iter().any(takes_in_the_others) {
            operands.clear();
        }
        Self { operands, filters }
    }

    pub fn is_everything(&self) -> bool {
        self.operands.is_empty() && self.filters.is_empty()
    }

    /// The command without its operands and narrowing flags, if there is a command left.
    pub fn taken_from(command: &Command) -> Option<Command> {
        let arguments = command.arguments();
        let narrows = |at: usize| narrows(command, &arguments[at]);
        let is_its_value = |at: usize| {
            at > 0 && narrows(at - 1) && !arguments[at - 1].text.contains('=') && !arguments[at].text.starts_with('-')
        };
        let is_operand = |at: usize| command.usage.operands.contains(&at) && is_a_subject(command, &arguments[at]);
        let kept = (0..arguments.len()).filter(|&at| !(narrows(at) || is_its_value(at) || is_operand(at)));
        let mut words: Vec<Word> =
            command.words.get(..=command.program_at)?.iter().chain(kept.map(|at| &arguments[at])).cloned().collect();
        words.pop_if(|last| last.text == "--");
        (words.len() < command.words.len() && !is_about_one_file(command)).then(|| Command { words, ..command.clone() })
    }

    pub fn extent(&self, command: &Command, checkout: Checkout<'_>) -> Extent {
        let is_top_folder = |name: &String| {
            let is_written_as_one = || command.operands().any(|word| word.text.contains(&format!("{name}/")));
            let is_on_disk =
                || checkout.lookup.entry(&paths::join(&command.works_in, name)).is_some_and(|entry| entry.folder);
            !name.contains('/') && (is_written_as_one() || is_on_disk())
        };
        match &self.operands[..] {
            _ if !self.filters.is_empty() || is_about_one_file(command) || has_strayed(command, checkout) => {
                Extent::Part
            }
            [] if command.has(Trait::StaysInFolder) => Extent::Folders,
            _ if command.has(Trait::StaysInFolder) => Extent::Part,
            [] => Extent::Whole,
            operands if operands.iter().all(is_top_folder) => Extent::Folders,
            _ => Extent::Part,
        }
    }
}

/// Whether an operand says what to work on, and is not the script's name or a variable.
fn is_a_subject(command: &Command, operand: &Word) -> bool {
    let is_its_script =
        command.script.as_deref().is_some_and(|script| script.split(' ').any(|name| name == operand.text));
    // Behind `--` every word is an operand, the `warnings` of `-D warnings` too.
    let is_a_value =
        command.arguments().windows(2).any(|pair| pair[1] == *operand && command.usage.takes_value(&pair[0].text));
    !is_its_script && !is_a_value && operand.assigned_name().is_none() && !operand.text.starts_with('-')
}

fn narrows(command: &Command, flag: &Word) -> bool {
    let listed = |list| command.usage.lists(list, &flag.text);
    listed(|form| &form.narrowing_flags) && !listed(|form| &form.package_flags)
}

/// A check of one script's syntax, or one file of tests that is run as a script.
fn is_about_one_file(command: &Command) -> bool {
    match command.script.as_deref().filter(|_| !command.has(Trait::RunsScript)) {
        Some(file) => {
            let is_source = diagnose::stack_of_file(file).and_then(stack_family).is_some();
            let name = paths::split_extension(paths::base_name(file)).0;
            command.role == Role::Test && is_source && !names::stands_for_all_tests(name)
        }
        None => command.role == Role::Check && command.has(Trait::Interpreter),
    }
}

/// A script runner that is started below its manifest does the same as beside it.
fn has_strayed(command: &Command, checkout: Checkout<'_>) -> bool {
    let Some(scripts) = command.tool.as_ref().and_then(|tool| tool.scripts.as_ref()) else { return false };
    let exists = |name: &str| checkout.lookup.entry(&paths::join(&command.works_in, name)).is_some();
    let is_below_the_root = paths::shown(checkout.root, &command.works_in) != ".";
    scripts.upwards
        && command.script.is_some()
        && is_below_the_root
        && exists(".")
        && !scripts.files.iter().any(|file| exists(file))
        && !command.runs.is_empty()
}

/// `tests` and `test/*.js`.
fn names_all_tests(operand: &str) -> bool {
    let folder = operand.split_once("/*").map_or(operand, |(folder, _)| folder);
    !folder.contains(['/', '.']) && names::stands_for_all_tests(folder)
}

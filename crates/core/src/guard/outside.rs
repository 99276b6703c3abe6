//! Knows the calls that can end differently with nothing changed in the checkout.
//!
//! It goes by what the call does, since an error may be worded in any language.

use super::addresses;
use crate::base::paths;
use crate::command::{Command, CommandLine, Surroundings, Word};
use crate::event::{Call, Kind};
use crate::tools::{self, Reach, Role, Trait, Usage, names};

/// How deep shell scripts that run shell scripts are read.
const MOST_NESTED_FILES: usize = 2;
/// For one call.
const MOST_FILES_READ: usize = 8;
/// Their files change without being written.
const LIVE_FOLDERS: [&str; 2] = ["/proc", "/sys"];

pub fn depends_on_the_outside(call: &Call, line: Option<&CommandLine>, surroundings: &Surroundings<'_>) -> bool {
    match (call.kind, line) {
        (Kind::Shell, Some(line)) => Inquiry { surroundings, files_left: MOST_FILES_READ }.line(line, 0),
        (Kind::Shell, None) | (Kind::Other, _) => true,
        (Kind::Read | Kind::Edit | Kind::Write | Kind::Search, _) => false,
    }
}

/// It runs a program or a task that nothing is known of, or code that is written in the line.
pub fn may_reach_anywhere(line: &CommandLine) -> bool {
    let is_opaque = |command: &Command| {
        let is_of_no_known_kind =
            matches!(command.role, Role::Unknown | Role::Change) && command.reach == Reach::Unknown;
        let is_a_task =
            command.role == Role::Script && command.has(Trait::RunsScript) && command.script_commands.is_empty();
        let is_a_file = command.script.is_some() && !command.has(Trait::RunsScript);
        let is_the_projects_code = is_a_file || command.is_launched_by(Trait::Interpreter);
        is_of_no_known_kind && !is_the_projects_code || is_a_task || command.runs_inline_code()
    };
    line.commands.iter().any(is_opaque)
}

struct Inquiry<'a> {
    surroundings: &'a Surroundings<'a>,
    files_left: usize,
}

impl Inquiry<'_> {
    fn line(&mut self, line: &CommandLine, depth: usize) -> bool {
        line.waits() || line.commands.iter().any(|command| self.command(command, depth))
    }

    fn command(&mut self, command: &Command, depth: usize) -> bool {
        command.waits()
            || is_known_to_reach_out(command)
            || is_given_a_server(command)
            || self.reads_what_is_not_stamped(command)
            || command.script_commands.iter().any(|inner| self.command(inner, depth))
            || self.script_file(command, depth)
    }

    /// A file that lies past the limits is not read, so it may do anything.
    fn script_file(&mut self, command: &Command, depth: usize) -> bool {
        let Some(file) = command.script.as_ref().filter(|_| !command.has(Trait::RunsScript)) else { return false };
        if depth == MOST_NESTED_FILES || self.files_left == 0 {
            return true;
        }
        self.files_left -= 1;
        self.shell_script(command, file).is_some_and(|line| self.line(&line, depth + 1))
    }

    /// A stamp shows when a file has changed. It cannot show that of a folder's content, or of what a pattern matches.
    fn reads_what_is_not_stamped(&self, command: &Command) -> bool {
        let Surroundings { root, lookup, .. } = self.surroundings;
        let is_unstamped = |path: String| {
            !paths::stays_within(root, &path)
                && (!paths::is_literal(&path)
                    || LIVE_FOLDERS.iter().any(|folder| paths::is_within(&path, folder))
                    || lookup.entry(&path).is_some_and(|entry| entry.folder))
        };
        let mut named = command.operands().map(|word| paths::join(&command.works_in, &word.text));
        let names_no_file = command.has(Trait::Echoes) || command.has(Trait::Compares);
        command.role == Role::Read && !names_no_file && named.any(is_unstamped)
    }

    /// What is in the file that the command runs, if that is shell.
    fn shell_script(&self, command: &Command, file: &str) -> Option<CommandLine> {
        let text = self.surroundings.lookup.read(&paths::join(&command.works_in, file))?;
        let is_given_to_a_shell = command.has(Trait::Shell) || command.has(Trait::Evaluates);
        let is_shell = is_given_to_a_shell || !command.has(Trait::Interpreter) && is_run_by_a_shell(&text);
        is_shell.then(|| CommandLine::resolve(&text, &Surroundings { cwd: &command.works_in, ..*self.surroundings }))
    }
}

/// An executable file that names no interpreter is run by a shell too.
fn is_run_by_a_shell(script: &str) -> bool {
    let is_shell = |word| tools::known(tools::program_name(word)).is_some_and(|tool| tool.always(Trait::Shell));
    let interpreter = script.lines().next().and_then(|first| first.strip_prefix("#!"));
    interpreter.is_none_or(|words| words.split_whitespace().any(is_shell))
}

fn is_known_to_reach_out(command: &Command) -> bool {
    let others = command.launchers.iter().chain(&command.runs).map(|program| &program.usage);
    command.reach == Reach::Beyond
        || command.elsewhere
        || command.role == Role::Install
        || others.chain([&command.usage]).any(asks_the_machine)
}

/// Services and processes change by themselves. What a plain read such as `which` asks does not.
fn asks_the_machine(usage: &Usage) -> bool {
    // The forms are asked, since a script's unknown reach hides the one that its runner states.
    let stated = usage.forms().rev().find_map(|form| form.reach);
    stated == Some(Reach::Beyond) || stated == Some(Reach::Machine) && usage.role != Role::Read
}

/// To a read or an edit, an address is only text.
fn is_given_a_server(command: &Command) -> bool {
    if matches!(command.role, Role::Read | Role::Edit) && !command.has(Trait::Shell) {
        return false;
    }
    let may_do_anything = command.role >= Role::Script;
    let names_a_live_system = |word: &Word| names::speaks_of_a_live_system(paths::base_name(&word.text));
    addresses::are_among(&command.words)
        || command.input.as_deref().is_some_and(addresses::names_a_server)
        || may_do_anything && command.words.iter().any(names_a_live_system)
}

/// Outside the sandbox, the same call could pass.
pub fn may_be_a_sandboxs_refusal(message: &str) -> bool {
    const REFUSALS: [&str; 8] =
        ["not permitted", "denied", "read-only", "readonly", "sandbox", "eperm", "eacces", "erofs"];
    let message = message.to_ascii_lowercase();
    REFUSALS.iter().any(|words| message.contains(words))
}

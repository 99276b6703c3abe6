//! Finds the program behind a command's assignments and launchers, and asks the catalogue what it does.

use std::sync::Arc;

use super::scripts::ScriptJudge;
use super::{Command, Surroundings, Word};
use crate::base::paths;
use crate::diagnose::Stack;
use crate::tools::{self, Output, Reach, Risk, Role, Tool, Trait, Usage};

/// No program stands behind more launchers than this.
const MOST_LAUNCHERS: usize = 8;
const SYSTEM_FOLDERS: [&str; 7] = ["/bin/", "/sbin/", "/usr/", "/opt/", "/nix/", "/run/", "/home/linuxbrew/"];

/// One program that a command starts.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// The position of its name among the words of the command that names it.
    pub at: usize,
    pub tool: Option<Arc<Tool>>,
    pub usage: Usage,
}

/// Fills in what `command` is and does, from its words, folder and input.
pub(super) fn interpret(command: &mut Command, statements: &[&str], scripts: &mut ScriptJudge<'_>) {
    command.works_in.clone_from(&command.folder);
    let mut at = past_assignments(&command.words, 0);
    while at < command.words.len() {
        let program = program_at(command, at, statements, scripts.surroundings);
        let arguments = texts(&command.words[at + 1..]);
        if let Some((position, start)) = program.usage.value_of(|form| &form.folder_flags, &arguments) {
            command.works_in = paths::join(&command.works_in, &arguments[position][start..]);
        }
        let launched = program.usage.launched_at(&arguments).or_else(|| scripts.tool_run_by(&program, command));
        let next = launched.map(|position| past_assignments(&command.words, at + 1 + position));
        // With nothing to start, a launcher is itself the program.
        match next.filter(|next| *next < command.words.len() && command.launchers.len() < MOST_LAUNCHERS) {
            Some(next) => {
                command.elsewhere |= program.usage.has(Trait::Elsewhere);
                command.launchers.push(program);
                at = next;
            }
            None => {
                (command.tool, command.usage) = (program.tool, program.usage);
                break;
            }
        }
    }
    command.program_at = at;
    if command.has_no_program() {
        command.usage.assume(if at == 0 { Role::Read } else { Role::Shell }, Reach::Checkout);
    }
    scripts.judge(command);
    let is_known = takes_its_flags_as_written(command);
    command.usage.apply_general(&texts(&command.words), is_known);
    (command.role, command.reach, command.risk) = (command.usage.role, command.usage.reach(), command.usage.risk);
    if command.has(Trait::Deletes) && command.operands().any(|word| word.text.contains('*')) {
        command.risk = Risk::Destructive;
    }
    take_in_launchers(command);
    take_in_what_it_also_runs(command, scripts);
}

/// Whether a flag such as `--help` can be believed. In `git commit -m --help`, nobody asks for help.
fn takes_its_flags_as_written(command: &Command) -> bool {
    let is_value_like_a_flag =
        |pair: &[Word]| command.usage.takes_value(&pair[0].text) && pair[1].text.starts_with("--");
    command.is_described()
        && command.script.is_none()
        && command.code_at().is_none()
        && !command.arguments().windows(2).any(is_value_like_a_flag)
}

fn texts(words: &[Word]) -> Vec<&str> {
    words.iter().map(|word| word.text.as_str()).collect()
}

fn past_assignments(words: &[Word], from: usize) -> usize {
    from + words[from..].iter().take_while(|word| word.assigned_name().is_some()).count()
}

fn program_at(command: &mut Command, at: usize, statements: &[&str], surroundings: &Surroundings<'_>) -> Program {
    let path = command.words[at].text.as_str();
    let name = tools::program_name(path);
    let built_in = tools::known(name).filter(|tool| !is_namesake(path, tool));
    let of_project = || surroundings.tools.find(name).inspect(|_| command.described_by_project = true);
    let tool = built_in.filter(|tool| tool.is_described()).or_else(of_project).or(built_in).cloned();
    let arguments = texts(&command.words[at + 1..]);
    let usage =
        tool.as_ref().map_or_else(|| Usage::unknown(&arguments), |tool| Usage::of(tool, &arguments, statements));
    Program { at, tool, usage }
}

/// A project's `bin/test` is not the system's `test`, while its `.venv/bin/pytest` is pytest.
fn is_namesake(path: &str, tool: &Tool) -> bool {
    let is_of_the_system = tool.stack.is_none_or(|stack| stack == Stack::Shell) && tool.manifests.is_empty();
    is_of_the_system && path.contains('/') && !SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder))
}

fn take_in_launchers(command: &mut Command) {
    for Program { usage, .. } in &command.launchers {
        let elevation = if usage.has(Trait::Elevates) { Risk::Bypass } else { Risk::None };
        command.risk = command.risk.max(usage.risk).max(elevation);
        command.reach = command.reach.or_farther(usage.stated_reach().unwrap_or(Reach::Checkout));
    }
    let keeps_a_record = |launcher: &Program| {
        let own_words = &command.words[launcher.at + 1..command.program_at];
        launcher.usage.forms().any(|form| match &form.output {
            Some(Output::FileAfter(flags)) => {
                own_words.iter().any(|word| flags.iter().any(|flag| word.text.starts_with(flag)))
            }
            _ => false,
        })
    };
    if command.role.only_reads() && command.launchers.iter().any(keeps_a_record) {
        command.role = Role::Change;
    }
    if command.described_by_project {
        command.reach = command.reach.or_farther(Reach::Unknown);
    }
}

fn take_in_what_it_also_runs(command: &mut Command, scripts: &mut ScriptJudge<'_>) {
    let Some(position) = command.usage.also_run_at(&command.argument_texts()) else { return };
    let at = command.program_at + 1 + position;
    command.also_runs_at = Some(at);
    let mut inner =
        Command { words: command.words[at..].to_vec(), folder: command.folder.clone(), ..Command::default() };
    if scripts.nested(|scripts| interpret(&mut inner, &[], scripts)).is_none() {
        (inner.role, inner.reach) = (Role::Unknown, Reach::Unknown);
    }
    // The files that it works on are not in the line.
    let role = if inner.role == Role::Edit { Role::Change } else { inner.role };
    let risk = if inner.has(Trait::Deletes) { Risk::Destructive } else { inner.risk };
    (command.role, command.risk) = (command.role.max(role), command.risk.max(risk));
    command.reach = command.reach.or_farther(inner.reach);
    command.described_by_project |= inner.described_by_project;
    command.runs.push(Program { at: at + inner.program_at, tool: inner.tool, usage: inner.usage });
}

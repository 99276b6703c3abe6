//! Picks, of several commands, the one that printed a key line.

use super::complaints::{self, Speaker, quotes_a_word, quotes_an_argument};
use super::is_worker;
use crate::base::scan::Scan;
use crate::base::{paths, text};
use crate::command::{Command, CommandLine};
use crate::diagnose::Stack;
use crate::shell::Joint;
use crate::tools::{Role, Trait};

const TRACEBACK: &str = "Traceback (most recent call last)";

type Test<'a> = &'a dyn Fn(&Command) -> bool;

/// The command that printed `key_line`, or `None` when that is unclear.
pub fn culprit_of(line: &CommandLine, key_line: &str, output: &str) -> Option<usize> {
    culprit_among(line, &(0..line.commands.len()).collect::<Vec<_>>(), key_line, output)
}

pub(super) fn culprit_among(line: &CommandLine, steps: &[usize], key_line: &str, output: &str) -> Option<usize> {
    let (output, key_line) = (text::head_and_tail(output, 16_384), text::clip(key_line.trim(), 400));
    let case = Case {
        commands: &line.commands,
        key_line: &key_line,
        output: &output,
        speaker: complaints::speaker_of(&key_line),
    };
    match case.narrowed(case.suspects(steps)?)[..] {
        [] => None,
        [only] => Some(only),
        [first, ref others @ ..] => case.is_met_by_the_first(first, others).then_some(first),
    }
}

struct Case<'a> {
    commands: &'a [Command],
    key_line: &'a str,
    output: &'a str,
    speaker: Option<Speaker<'a>>,
}

impl Case<'_> {
    /// The steps that pass the first test that any passes.
    fn suspects(&self, steps: &[usize]) -> Option<Vec<usize>> {
        let tests: [Test<'_>; 5] = [
            &|command| self.is_spoken_of(command),
            &|command| self.is_by_the_shell() && command.errors.may_show() && quotes_a_word(command, self.key_line),
            &is_worker,
            &|command| command.joint != Joint::Pipe && command.role != Role::Shell && !command.has(Trait::Echoes),
            &|_| true,
        ];
        tests.into_iter().find_map(|test| self.passing(steps, test))
    }

    /// Each test in turn drops the suspects that fail it, unless all do.
    fn narrowed(&self, suspects: Vec<usize>) -> Vec<usize> {
        let first_frame = self.output.rsplit_once(TRACEBACK).and_then(|(_, frames)| {
            frames.lines().map(str::trim).find(|frame| frame.starts_with("File \"") && !frame.contains("runpy"))
        });
        let sounds_like_git =
            self.key_line.has_any(&["error: ", "fatal", "CONFLICT", "git", "commit", "stash", "branch"]);
        let is_git = |command: &Command| command.stack() == Some(Stack::Git);
        let tests: [Test<'_>; 8] = [
            &|command| sounds_like_git || !is_git(command),
            &|command| command.errors.may_show(),
            &|command| quotes_an_argument(command, self.key_line),
            &|command| quotes_a_word(command, self.key_line),
            &|command| has_a_sign_in(command, self.key_line),
            &|command| has_a_sign_in(command, self.output),
            &|command| first_frame.is_some_and(|frame| starts_traceback(command, frame)),
            &|command| first_frame.is_none() || command.role != Role::Install && !is_git(command),
        ];
        tests.into_iter().fold(suspects, |suspects, test| self.passing(&suspects, test).unwrap_or(suspects))
    }

    /// What any call to a program meets is met by the first: it is missing, or it may install nothing.
    fn is_met_by_the_first(&self, first: usize, others: &[usize]) -> bool {
        let first = &self.commands[first];
        let is_missing = self.is_by_the_shell() && self.key_line.contains("not found") && self.is_spoken_of(first);
        let is_one_installer = first.role == Role::Install
            && others.iter().all(|&other| self.commands[other].program() == first.program());
        let is_refused = self.output.has_any(&["externally-managed", "PEP 668", "Permission denied", "frontend lock"]);
        is_missing || is_one_installer && is_refused
    }

    /// None if no step passes.
    fn passing(&self, steps: &[usize], test: Test<'_>) -> Option<Vec<usize>> {
        let passing: Vec<usize> = steps.iter().copied().filter(|&step| test(&self.commands[step])).collect();
        (!passing.is_empty()).then_some(passing)
    }

    fn is_by_the_shell(&self) -> bool {
        matches!(self.speaker, Some(Speaker::Shell(_)))
    }

    /// The key line starts with the command's name, or a shell names it there.
    fn is_spoken_of(&self, command: &Command) -> bool {
        match self.speaker {
            Some(Speaker::Shell(Some(name)) | Speaker::Program(name)) => command.goes_by(name),
            _ => false,
        }
    }
}

fn has_a_sign_in(command: &Command, text: &str) -> bool {
    command.tools().flat_map(|tool| &tool.signs).any(|sign| text.contains(sign))
}

/// Whether `frame`, the first of a Python traceback, is in the code that the command runs.
pub(super) fn starts_traceback(command: &Command, frame: &str) -> bool {
    let Some(file) = frame.strip_prefix("File \"").map(|rest| rest.before("\"")) else { return false };
    let stem = |name| paths::split_extension(name).0;
    match file {
        "<string>" => command.code_at().is_some(),
        "<stdin>" => command.runs_inline_code() && command.code_at().is_none(),
        _ => {
            let is_its_program = paths::parts(file).rev().take(2).any(|name| stem(name) == stem(command.program()));
            is_its_program || command.script.as_deref().is_some_and(|script| script.base_name() == file.base_name())
        }
    }
}

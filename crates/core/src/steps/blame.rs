//! Explains a status other than 0 that no sign has explained: it is an answer, or one of its deciders failed.

use super::complaints::{self, Speaker, is_named};
use super::{CallStatus, Inquiry, Outcome, is_worker};
use crate::base::scan::Scan;
use crate::base::{paths, text};
use crate::command::{Command, CommandLine, Exit, Stream};
use crate::diagnose::{self, Stack};
use crate::shell::Joint;
use crate::tools::{Role, Trait};

/// A shell's status for a program whose reader has had enough.
const CLOSED_PIPE: i64 = 141;
const TRACEBACK: &str = "Traceback (most recent call last)";
const BAD_WORDS: [&str; 7] = ["error", "fail", "fatal", "exception", "not found", "cannot", "no module"];

impl Inquiry<'_> {
    /// The step to blame for the call's own status, unless one of `known` explains it.
    pub(super) fn explain_status(&mut self, status: CallStatus, known: &[usize]) -> Option<usize> {
        let everything: Vec<usize> = (0..self.commands().len()).collect();
        let code = match status {
            CallStatus::NonZero(code) => code,
            CallStatus::TimedOut => return self.blame(&everything).or(everything.last().copied()),
            _ => return None,
        };
        let deciders = self.deciders_of(&self.line.exit);
        if deciders.iter().any(|step| known.contains(step)) {
            return None;
        }
        // The complaint of a read counts when the call fails by it.
        if let Some(&failed) = deciders.iter().rfind(|&&step| self.outcomes[step].is_failure()) {
            return Some(failed);
        }
        let is_open_work =
            |step: &usize| is_worker(&self.commands()[*step]) && self.outcomes[*step] == Outcome::Unknown;
        let says_more =
            self.signs.last().is_none_or(|last| last.sign.lines.end < self.lines.len() || !last.sign.shows_failure());
        let may_hold_another = says_more && deciders.iter().any(is_open_work);
        let is_explained = !known.is_empty() && !may_hold_another;
        if is_explained || self.is_answer(&deciders, code) {
            return None;
        }
        // A client may stop at the first failure, and a shell at a syntax error, so others are not cleared.
        let suspects = if deciders.iter().any(is_open_work) { &deciders } else { &everything };
        self.blame(suspects).or(deciders.last().copied()).or(everything.last().copied())
    }

    /// `code` is missing where the line only echoed something after `||`.
    pub(super) fn explain_echoed_status(&mut self, exit: &Exit, code: Option<i64>) -> Option<usize> {
        let is_asked_about = |step: &usize| {
            let command = &self.commands()[*step];
            let is_answer = answers_with(command, code.unwrap_or(1));
            is_worker(command) && !is_answer && (code.is_some() || command.role.is_job())
        };
        let may_answer = |step: &usize| answers_with(&self.commands()[*step], code.unwrap_or(1));
        let is_explained = exit.deciders.iter().any(|step| self.outcomes[*step].is_failure() || may_answer(step));
        let suspects: Vec<usize> = exit.deciders.iter().copied().filter(is_asked_about).collect();
        if is_explained { None } else { self.blame(&suspects) }
    }

    fn blame(&mut self, suspects: &[usize]) -> Option<usize> {
        let is_cleared = |step: usize| match self.outcomes[step] {
            // A pass that was only read from the output gives way to a status.
            Outcome::Passed => suspects.len() > 1,
            outcome => outcome == Outcome::Skipped,
        };
        let open: Vec<usize> = suspects.iter().copied().filter(|&step| !is_cleared(step)).collect();
        let open = if open.iter().any(|&step| is_worker(&self.commands()[step])) { &open[..] } else { suspects };
        let culprit = match open {
            [] => return None,
            [only] => Some(*only),
            _ => culprit_among(self.line, open, &diagnose::key_line(self.lines), self.output),
        };
        let likeliest =
            || open.iter().copied().rfind(|&step| is_worker(&self.commands()[step])).or(open.last().copied());
        let step = culprit.or_else(likeliest)?;
        self.outcomes[step] = if culprit.is_some() { Outcome::Failed } else { Outcome::Suspected };
        Some(step)
    }

    /// A status that is an answer, not a failure: no match, a difference, an optional file that is absent.
    fn is_answer(&self, deciders: &[usize], code: i64) -> bool {
        let commands = self.commands();
        let asks = |step: &&usize| {
            let command = &commands[**step];
            let is_silenced_read = command.role.only_reads() && command.errors == Stream::Dropped;
            answers_with(command, code) || is_silenced_read || code == CLOSED_PIPE && command.has(Trait::KeepsStart)
        };
        let Some(&asker) = deciders.iter().rfind(asks) else { return false };
        let said = || self.lines.iter().filter(|line| !line.whole.starts_with("Exit code "));
        let is_refusal = |line: &str| {
            matches!(complaints::speaker_of(line), Some(Speaker::Shell(_))) && !is_answer_of(&commands[asker], line)
        };
        if !self.line.understood || said().any(|line| is_refusal(line.whole)) {
            return false;
        }
        let is_open_work = |step: usize| is_worker(&commands[step]) && self.outcomes[step] == Outcome::Unknown;
        if said().next().is_none() || !(0..commands.len()).any(is_open_work) {
            return true;
        }
        // Other work ran too, and may have failed in any words.
        let later_work = deciders.iter().any(|&step| step > asker && is_open_work(step));
        let ends_badly = said().rev().take(5).any(|line| sounds_bad(line.whole));
        // What got through `2>&1 | grep` is a match, so the status is the worker's.
        let is_alone_in_its_section = commands.iter().filter(|command| command.output.may_show()).count() == 2;
        let only_counts = said().all(|line| line.text.is_number());
        let matched = commands[asker].joint == Joint::Pipe && asker > 0 && is_open_work(asker - 1) && !only_counts;
        !(later_work || ends_badly || matched && is_alone_in_its_section)
    }
}

pub(super) fn sounds_bad(line: &str) -> bool {
    line.to_ascii_lowercase().has_any(&BAD_WORDS)
}

fn answers_with(command: &Command, code: i64) -> bool {
    let mut usages = [&command.usage].into_iter().chain(command.runs.iter().map(|program| &program.usage));
    // `xargs` turns any failure of what it runs into 123.
    let passed_on = |own: i64| own == code || command.also_runs_at.is_some() && code == 123;
    let is_arithmetic = command.program().starts_with("((");
    is_arithmetic
        || command.script.is_none()
            && usages.any(|usage| usage.forms().any(|form| form.answers.iter().copied().any(passed_on)))
}

/// A shell's `type: x: not found` is the answer of `type`.
pub(super) fn is_answer_of(command: &Command, line: &str) -> bool {
    let speaks_for_it = complaints::speaker_of(line) == Some(Speaker::Shell(Some(command.program())));
    speaks_for_it && answers_with(command, 1) && is_named(command, 1, line)
}

/// The command that printed `key_line`, or `None` when that is unclear.
pub fn culprit_of(line: &CommandLine, key_line: &str, output: &str) -> Option<usize> {
    culprit_among(line, &(0..line.commands.len()).collect::<Vec<_>>(), key_line, output)
}

fn culprit_among(line: &CommandLine, all: &[usize], key_line: &str, output: &str) -> Option<usize> {
    let those = |steps: &[usize], test: &dyn Fn(&Command) -> bool| -> Vec<usize> {
        steps.iter().copied().filter(|&step| test(&line.commands[step])).collect()
    };
    let (output, key_line) = (text::head_and_tail(output, 16_384), text::clip(key_line.trim(), 400));
    let speaker = complaints::speaker_of(&key_line);
    let is_by_name = |command: &Command| match speaker {
        Some(Speaker::Shell(Some(name)) | Speaker::Program(name)) => command.goes_by(name),
        _ => false,
    };
    let is_by_the_shell = matches!(speaker, Some(Speaker::Shell(_)));
    let is_heard = |command: &Command| command.errors.may_show();
    let can_fail =
        |command: &Command| command.joint != Joint::Pipe && command.role != Role::Shell && !command.has(Trait::Echoes);
    let firsts: [&dyn Fn(&Command) -> bool; 5] = [
        &is_by_name,
        &|command| is_by_the_shell && is_heard(command) && is_named(command, 0, &key_line),
        &is_worker,
        &can_fail,
        &|_| true,
    ];
    let suspects = firsts.into_iter().map(|test| those(all, test)).find(|found| !found.is_empty())?;

    let is_signed_in =
        |command: &Command, text: &str| command.tools().flat_map(|tool| &tool.signs).any(|sign| text.contains(sign));
    let first_frame = output.rsplit_once(TRACEBACK).and_then(|(_, frames)| {
        frames.lines().map(str::trim).find(|frame| frame.starts_with("File \"") && !frame.contains("runpy"))
    });
    let sounds_like_git = key_line.has_any(&["error: ", "fatal", "CONFLICT", "git", "commit", "stash", "branch"]);
    let narrowings: [&dyn Fn(&Command) -> bool; 8] = [
        &|command| sounds_like_git || command.stack() != Some(Stack::Git),
        &is_heard,
        &|command| is_named(command, 1, &key_line),
        &|command| is_named(command, 0, &key_line),
        &|command| is_signed_in(command, &key_line),
        &|command| is_signed_in(command, &output),
        &|command| first_frame.is_some_and(|frame| starts_traceback(command, frame)),
        &|command| first_frame.is_none() || command.role != Role::Install && command.stack() != Some(Stack::Git),
    ];
    let narrow =
        |suspects: Vec<usize>, test| Some(those(&suspects, test)).filter(|kept| !kept.is_empty()).unwrap_or(suspects);
    match narrowings.into_iter().fold(suspects, narrow)[..] {
        [only] => Some(only),
        // What any call to this program meets is met by the first.
        [first, ref others @ ..] => {
            let is_missing = is_by_the_shell && key_line.contains("not found") && is_by_name(&line.commands[first]);
            let is_one_installer = line.commands[first].role == Role::Install
                && others.iter().all(|&other| line.commands[other].program() == line.commands[first].program());
            let is_refused = output.has_any(&["externally-managed", "PEP 668", "Permission denied", "frontend lock"]);
            (is_missing || is_one_installer && is_refused).then_some(first)
        }
        [] => None,
    }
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

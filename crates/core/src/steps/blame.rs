//! Explains a status other than 0 that no sign has explained: it is an answer, or one of its deciders failed.

use super::complaints::{self, Speaker, quotes_an_argument, sounds_bad};
use super::culprit::culprit_among;
use super::{CallStatus, Inquiry, Outcome, is_worker};
use crate::base::scan::Scan;
use crate::command::{Command, Exit, Stream};
use crate::diagnose;
use crate::shell::Joint;
use crate::tools::Trait;

/// A shell's status for a program whose reader has had enough.
const CLOSED_PIPE: i64 = 141;
/// That of `xargs`, for any failure of what it runs.
const FAILURE_PASSED_ON: i64 = 123;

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
        let has_open_work = deciders.iter().any(|&step| self.is_open_work(step));
        let says_more =
            self.signs.last().is_none_or(|last| last.sign.lines.end < self.lines.len() || !last.sign.shows_failure());
        let may_hold_another = says_more && has_open_work;
        let is_explained = !known.is_empty() && !may_hold_another;
        if is_explained || self.is_answer(&deciders, code) {
            return None;
        }
        // A client may stop at the first failure, and a shell at a syntax error, so others are not cleared.
        let suspects = if has_open_work { &deciders } else { &everything };
        self.blame(suspects).or(deciders.last().copied()).or(everything.last().copied())
    }

    /// `code` is missing where the line only echoed something after `||`.
    pub(super) fn explain_echoed_status(&mut self, exit: &Exit, code: Option<i64>) -> Option<usize> {
        let may_answer = |step: usize| answers_with(&self.commands()[step], code.unwrap_or(1));
        if exit.deciders.iter().any(|&step| self.outcomes[step].is_failure() || may_answer(step)) {
            return None;
        }
        let is_suspect = |step: &usize| {
            let command = &self.commands()[*step];
            is_worker(command) && (code.is_some() || command.role.is_job())
        };
        let suspects: Vec<usize> = exit.deciders.iter().copied().filter(is_suspect).collect();
        self.blame(&suspects)
    }

    /// It may print any error, and nothing has shown how it ended.
    fn is_open_work(&self, step: usize) -> bool {
        is_worker(&self.commands()[step]) && self.outcomes[step] == Outcome::Unknown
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
        if said().next().is_none() || !(0..commands.len()).any(|step| self.is_open_work(step)) {
            return true;
        }
        // Other work ran too, and may have failed in any words.
        let later_work = deciders.iter().any(|&step| step > asker && self.is_open_work(step));
        let ends_badly = said().rev().take(5).any(|line| sounds_bad(line.whole));
        // What got through `2>&1 | grep` is a match, so the status is the worker's.
        let only_the_pair_prints = commands.iter().filter(|command| command.output.may_show()).count() == 2;
        let only_counts = said().all(|line| line.text.is_number());
        let matched = commands[asker].joint == Joint::Pipe && asker > 0 && self.is_open_work(asker - 1) && !only_counts;
        !(later_work || ends_badly || matched && only_the_pair_prints)
    }
}

fn answers_with(command: &Command, code: i64) -> bool {
    let mut usages = [&command.usage].into_iter().chain(command.runs.iter().map(|program| &program.usage));
    let passed_on = |own: i64| own == code || command.also_runs_at.is_some() && code == FAILURE_PASSED_ON;
    let is_arithmetic = command.program().starts_with("((");
    is_arithmetic
        || command.script.is_none()
            && usages.any(|usage| usage.forms().any(|form| form.answers.iter().copied().any(passed_on)))
}

/// A shell's `type: x: not found` is the answer of `type`.
pub(super) fn is_answer_of(command: &Command, line: &str) -> bool {
    let speaks_for_it = complaints::speaker_of(line) == Some(Speaker::Shell(Some(command.program())));
    speaks_for_it && answers_with(command, 1) && quotes_an_argument(command, line)
}

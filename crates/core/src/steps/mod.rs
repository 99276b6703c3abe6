//! Works out how each command of a call ended. A step is a command together with its outcome.
//!
//! The evidence is, strongest first: an exit status, one that the line echoes, and signs in the output.
//!
//! Invariant: a step whose status is hidden is unknown until evidence settles it, and text that was only displayed is
//! no evidence.

mod blame;
mod call;
mod complaints;
mod crashes;
mod culprit;
mod echoes;
mod failed;
pub mod own;
mod ownership;
pub mod reports;
mod signs;

pub use call::CallStatus;
pub use culprit::culprit_of;
use echoes::Echoes;
pub use failed::FailedStep;
use ownership::Owned;
use reports::Report;
use signs::SignKind;

use crate::base::lines::{self, Line};
use crate::base::text;
use crate::command::{Command, CommandLine, Exit, Stream};
use crate::redact::Redacted;
use crate::shell::Joint;
use crate::tools::{Role, Trait};

const LINES_OF_A_BARE_HEAD: usize = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Outcome {
    Passed,
    Failed,
    /// Something failed, and this is the likeliest.
    Suspected,
    #[default]
    Unknown,
    /// It did not run.
    Skipped,
}

impl Outcome {
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Failed | Self::Suspected)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Steps {
    /// One for each of the line's commands.
    pub outcomes: Vec<Outcome>,
    /// The test and lint reports, each with the command that surely printed it.
    pub reports: Vec<(usize, Report)>,
    /// In the order of the line. A look for something that is not there is no failure.
    pub failures: Vec<FailedStep>,
}

/// The evidence of one call, and the outcomes that it has settled so far.
struct Inquiry<'a> {
    line: &'a CommandLine,
    output: &'a Redacted,
    lines: &'a [Line<'a>],
    echoes: Echoes,
    signs: Vec<Owned>,
    outcomes: Vec<Outcome>,
}

impl Steps {
    pub fn read(line: &CommandLine, status: CallStatus, output: &Redacted) -> Self {
        let outcomes = vec![Outcome::Unknown; line.commands.len()];
        if status == CallStatus::Unfinished {
            return Self { outcomes, ..Self::default() };
        }
        let plain = text::plain(output);
        let lines = lines::split(&plain);
        let echoes = Echoes::find(line, &lines);
        let mut inquiry = Inquiry { line, output, lines: &lines, echoes, signs: Vec::new(), outcomes };
        inquiry.take_zero_statuses(status);
        inquiry.signs = inquiry.owned(signs::find(line, &plain, &lines));
        inquiry.take_signs();
        inquiry.follow_conditions();
        let mut failures = inquiry.failures_by_signs();
        for (exit, code) in inquiry.echoes.failed.clone() {
            failures.extend(inquiry.explain_echoed_status(&exit, code));
        }
        failures.extend(inquiry.explain_status(status, &failures));
        failures.sort_unstable();
        failures.dedup();
        inquiry.follow_conditions();
        inquiry.take_silences();
        let failures = failures.into_iter().map(|step| inquiry.failed_step(step)).collect();
        let reports = inquiry.signs.into_iter().filter(|owned| owned.sure).filter_map(|owned| match owned.sign.kind {
            SignKind::Report(report) => Some((owned.owner, report)),
            _ => None,
        });
        Self { reports: reports.collect(), outcomes: inquiry.outcomes, failures }
    }
}

/// Whether a command may print any error. Plumbing signs its own complaints, and a read has few to make.
pub fn is_worker(command: &Command) -> bool {
    let is_plumbing = command.has(Trait::Plumbing) && command.also_runs_at.is_none();
    command.role > Role::Edit && !is_plumbing && !command.has(Trait::Moth)
}

impl Inquiry<'_> {
    fn commands(&self) -> &[Command] {
        &self.line.commands
    }

    fn settle(&mut self, step: usize, outcome: Outcome) {
        if self.outcomes[step] == Outcome::Unknown {
            self.outcomes[step] = outcome;
        }
    }

    fn take_zero_statuses(&mut self, status: CallStatus) {
        let by_exit_code = self.line.exit.proven.iter().filter(|_| status == CallStatus::Zero);
        for &step in by_exit_code.chain(&self.echoes.passed) {
            self.outcomes[step] = Outcome::Passed;
        }
    }

    fn signs_of(&self, step: usize) -> impl DoubleEndedIterator<Item = &Owned> + Clone {
        self.signs.iter().filter(move |owned| owned.owner == step)
    }

    fn take_signs(&mut self) {
        for step in self.signs.iter().map(|owned| owned.owner).collect::<Vec<_>>() {
            let command = &self.commands()[step];
            let failing = self.signs_of(step).filter(|owned| owned.sign.shows_failure());
            let may_go_on = command.background || command.output == Stream::Start && self.may_be_cut_short(step);
            let ends_with_a_pass =
                self.signs_of(step).rev().take_while(|owned| owned.sign.shows_pass()).any(|owned| owned.sure);
            if let Some(sure) = failing.map(|owned| owned.sure).max() {
                self.settle(step, if sure { Outcome::Failed } else { Outcome::Suspected });
            } else if ends_with_a_pass && !may_go_on {
                self.settle(step, Outcome::Passed);
            }
        }
    }

    /// Whether there is as much output as the `head` behind a step would let through.
    fn may_be_cut_short(&self, step: usize) -> bool {
        let head = self.commands()[step..].iter().find(|command| command.has(Trait::KeepsStart));
        let count = |text: &str| text.trim_start_matches(['-', 'n']).parse::<usize>().ok();
        let most = head.and_then(|head| head.arguments().iter().find_map(|word| count(&word.text)));
        self.output.lines().count() >= most.unwrap_or(LINES_OF_A_BARE_HEAD)
    }

    /// A command that ran shows that those it waited for passed, and one that failed stops those that wait for it.
    fn follow_conditions(&mut self) {
        let commands = &self.line.commands;
        for (step, command) in commands.iter().enumerate().rev() {
            if matches!(self.outcomes[step], Outcome::Passed | Outcome::Failed) {
                command.condition.passes.iter().for_each(|&earlier| self.settle(earlier, Outcome::Passed));
            }
        }
        for (step, command) in commands.iter().enumerate() {
            let (passes, failures) = (&command.condition.passes, &command.condition.failures);
            let is_stopped = passes.iter().any(|&earlier| self.outcomes[earlier].is_failure());
            let is_not_needed =
                !failures.is_empty() && failures.iter().all(|&earlier| self.outcomes[earlier] == Outcome::Passed);
            if is_stopped || is_not_needed {
                self.settle(step, Outcome::Skipped);
            }
        }
    }

    /// The steps that the output shows to have failed, and whose failure is news to the agent.
    fn failures_by_signs(&self) -> Vec<usize> {
        let matters = |&step: &usize| {
            let command = &self.commands()[step];
            let is_only_a_complaint = self.signs_of(step).all(|owned| matches!(owned.sign.kind, SignKind::Program(_)));
            let is_of_a_tool = |owned: &Owned| matches!(owned.sign.kind, SignKind::Report(_) | SignKind::Tools(_));
            let does_a_job =
                command.role.is_job() || command.role == Role::Script && self.signs_of(step).any(is_of_a_tool);
            let is_probe = command.is_tested && !does_a_job || command.role.only_reads() && is_only_a_complaint;
            self.outcomes[step].is_failure() && !is_probe
        };
        (0..self.outcomes.len()).filter(matters).collect()
    }

    /// A tool that always says why it fails has passed if it ran, could be heard, and nothing was said.
    fn take_silences(&mut self) {
        for (step, command) in self.line.commands.iter().enumerate() {
            let all_is_heard =
                [&command.output, &command.errors].iter().all(|to| matches!(to, Stream::Shown | Stream::Start));
            // `cd` and its like would have complained.
            let has_passed = |&earlier: &usize| {
                self.outcomes[earlier] == Outcome::Passed || self.commands()[earlier].role == Role::Shell
            };
            let has_run =
                !command.condition.has_more && !command.background && command.condition.passes.iter().all(has_passed);
            if command.has(Trait::Quiet) && all_is_heard && has_run && self.echoes.sections[step].is_empty() {
                self.settle(step, Outcome::Passed);
            }
        }
    }

    /// Some clients run every line with `pipefail`, so the start of a pipeline may have set a status too.
    fn deciders_of(&self, exit: &Exit) -> Vec<usize> {
        let is_piped = |step: &usize| self.commands()[*step].joint == Joint::Pipe;
        let pipeline = |&last: &usize| (0..=last).rev().find(|step| !is_piped(step)).unwrap_or(0)..=last;
        let mut deciders: Vec<usize> = exit.deciders.iter().flat_map(pipeline).collect();
        deciders.sort_unstable();
        deciders.dedup();
        deciders
    }
}

//! The failures and set-up steps of a session, and which of them a pass rests on.

use serde::{Deserialize, Serialize};

use super::candidate::{Candidate, Relevance};
use super::hurdle::{Cause, Hurdle};
use crate::base::{paths, push_bounded};
use crate::command::{Command, CommandLine, Word};
use crate::playbook::product::Situated;
use crate::playbook::set_up::{self, MOST_STEPS, Work};
use crate::playbook::target::{self, Extent};
use crate::playbook::{Baseline, Checkout, Fault, Job, Product, Run, SetUpStep};
use crate::redact::Redacted;
use crate::shell::Joint;
use crate::tools::{Role, Trait};

const HURDLES_KEPT: usize = 12;
const CANDIDATES_KEPT: usize = 20;
const SCRATCH_KEPT: usize = 8;

/// What it took to get a job to work.
#[derive(Default)]
pub struct Effort {
    pub set_up: Vec<SetUpStep>,
    /// How many failures it got past.
    pub cost: u32,
    /// One of them was for want of some set-up.
    pub lacked_set_up: bool,
    /// A step of its set-up read a file that only this session has, so nobody can repeat it.
    pub needs_scratch: bool,
    pub first_tried: Option<String>,
    pub faults: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Attempts {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    hurdles: Vec<Hurdle>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    candidates: Vec<Candidate>,
    /// The files that the session has written outside the checkout.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    scratch: Vec<String>,
    /// Puts hurdles and candidates in one order.
    next: u32,
    /// Tests have been seen to work, so what is built from now on is no longer set-up.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    has_tested: bool,
}

impl Attempts {
    fn number(&mut self) -> u32 {
        self.next += 1;
        self.next
    }

    /// Takes in a job or an install that failed.
    pub fn note_failure(&mut self, run: Option<&Run<'_>>, fault: Fault<'_>, baseline: Baseline) {
        let Some(hurdle) = Hurdle::of(run, fault, baseline, self.number()) else { return };
        // The first failure shows what an agent tries unaided, so the later ones make room.
        if self.hurdles.len() == HURDLES_KEPT {
            self.hurdles.remove(HURDLES_KEPT / 2);
        }
        self.hurdles.push(hurdle);
    }

    /// An edit settles the failures that may be the code's, unless some set-up has been seen to change them.
    pub fn note_edit(&mut self) {
        let numbers: Vec<Option<u32>> = self.hurdles.iter().map(|hurdle| self.gave_way_at(hurdle)).collect();
        for (hurdle, gave_way_at) in self.hurdles.iter_mut().zip(numbers) {
            hurdle.overcome = hurdle.overcome.or(gave_way_at);
        }
        self.hurdles.retain(|hurdle| hurdle.cause != Cause::MaybeCode || hurdle.overcome.is_some());
        let jobs: Vec<(u32, Option<Job>)> = self.hurdles.iter().map(|hurdle| (hurdle.number, hurdle.job())).collect();
        for hurdle in self.hurdles.iter_mut().filter(|hurdle| hurdle.overcome.is_none()) {
            hurdle.is_blurred |= !jobs.iter().any(|(number, job)| *number > hurdle.number && *job == hurdle.job());
        }
    }

    /// The number of the next try, if that came after some set-up and met another error.
    fn gave_way_at(&self, hurdle: &Hurdle) -> Option<u32> {
        let next = self.hurdles.iter().find(|next| next.number > hurdle.number && next.job() == hurdle.job())?;
        let follows_set_up = self.candidates.iter().any(|step| (hurdle.number..next.number).contains(&step.number));
        (follows_set_up && next.fault != hurdle.fault).then_some(next.number)
    }

    /// `path` comes from [`paths::join`].
    pub fn note_written(&mut self, path: &str, checkout: Checkout<'_>) {
        let shown = checkout.shown(path);
        let is_scratch = !paths::stays_within(checkout.root, path) && !paths::is_log(path);
        if is_scratch && !self.scratch.contains(&shown) {
            push_bounded(&mut self.scratch, shown, SCRATCH_KEPT);
        }
    }

    /// Takes in a command that did not fail, if it sets something up or deletes that.
    pub fn follow(&mut self, command: &Command, settings: &[&Command], line: &CommandLine, checkout: Checkout<'_>) {
        command.written.iter().for_each(|file| self.note_written(&paths::join(&command.works_in, file), checkout));
        if command.has(Trait::Deletes) {
            self.forget_what_is_deleted(command, checkout);
        }
        let Some((step, relevance)) = self.step_of(&Situated { command, settings, checkout }, line) else { return };
        if command.joint == Joint::Or && self.join_as_fallback(&step, line) {
            return;
        }
        let is_scratch = |word: &Word| {
            let path = word.text.rsplit('=').next().unwrap_or_default();
            self.scratch.contains(&checkout.shown(&paths::join(&command.works_in, path)))
        };
        let reads_scratch = command.arguments().iter().any(is_scratch);
        let number = self.number();
        self.keep(Candidate { number, step, stack: target::stack_of(command), relevance, reads_scratch });
    }

    fn forget_what_is_deleted(&mut self, command: &Command, checkout: Checkout<'_>) {
        let deleted = |word: &Word| checkout.shown(&paths::join(&command.works_in, &word.text));
        let deleted: Vec<String> = command.operands().map(deleted).collect();
        let is_gone = |folder: &Redacted| deleted.iter().any(|path| paths::within(path, folder).is_some());
        self.candidates
            .retain(|candidate| !candidate.step.product.as_ref().and_then(Product::folder).is_some_and(is_gone));
    }

    /// `None` if no job can rest on the command.
    fn step_of(&self, situated: &Situated<'_>, line: &CommandLine) -> Option<(SetUpStep, Relevance)> {
        let Situated { command, checkout, .. } = *situated;
        let work = Work::of(command)?;
        let workplace = (command.role == Role::Build).then(|| self.made_folder(command, checkout)).flatten();
        let fills_a_folder = matches!(situated.product(), Some(Product::Folder(_)));
        let is_first_build = command.script.is_some() && self.is_freshly_installed();
        let awaits_a_build = |hurdle: &Hurdle| hurdle.may_want_a_build() && hurdle.overcome.is_none();
        let may_count =
            workplace.is_some() || fills_a_folder || is_first_build || self.hurdles.iter().any(awaits_a_build);
        let is_idle_build = work == Work::Builds && !may_count;
        // A new dependency is a change to the project, and what is done in another checkout stays there.
        let is_foreign = checkout.own_folder(&command.folder).is_none() && !fills_a_folder;
        if is_idle_build || is_foreign || command.has(Trait::ChangesDependencies) {
            return None;
        }
        let mut step = SetUpStep::of(situated, line)?;
        if work == Work::Builds && matches!(step.product, Some(Product::Shared(_) | Product::Named(_))) {
            // What a script builds does not lie among the packages that it is run with.
            step.product = None;
        }
        step.product = step.product.or(workplace);
        let relevance = match work {
            _ if command.has(Trait::SelfSufficient) => Relevance::AsOnlyCure,
            Work::Builds if is_first_build => Relevance::ForItsTests,
            Work::Builds => Relevance::AsCure,
            _ if step.packages.is_empty() && command.role != Role::Change => Relevance::ForItsStack,
            _ => Relevance::AsCure,
        };
        Some((step, relevance))
    }

    /// Of `a || b`, the output seldom shows which one did the work, so they make one step. Returns whether they do.
    fn join_as_fallback(&mut self, fallback: &SetUpStep, line: &CommandLine) -> bool {
        if let Some(Candidate { step: first, .. }) = self.candidates.last_mut()
            && first.product == fallback.product
            && line.commands.iter().any(|other| other.is_tested && first.command.text.ends_with(&other.text()))
            && let Some(either) = first.command.or_else(&fallback.command)
        {
            (first.command, first.packages) = (either, Vec::new());
            return true;
        }
        false
    }

    fn keep(&mut self, candidate: Candidate) {
        if candidate.step.work == Work::Builds {
            self.candidates
                .retain(|earlier| earlier.step.command != candidate.step.command || earlier.step.product.is_none());
        }
        // A long row of builds must not push out the environment.
        if let Some(oldest_build) = self.candidates.iter().position(|it| it.step.work == Work::Builds)
            && self.candidates.len() == CANDIDATES_KEPT
        {
            self.candidates.remove(oldest_build);
        }
        push_bounded(&mut self.candidates, candidate, CANDIDATES_KEPT);
    }

    /// The project's dependencies have been installed, and no test has been tried since.
    fn is_freshly_installed(&self) -> bool {
        let install = self.candidates.iter().rfind(|it| matches!(it.step.product, Some(Product::Shared(_))));
        let was_tried_after = |install: &Candidate| {
            self.hurdles.iter().any(|hurdle| hurdle.number > install.number && hurdle.job() == Some(Job::Tests))
        };
        !self.has_tested && install.is_some_and(|install| !was_tried_after(install))
    }

    /// The folder that the command works in, if this session made it.
    fn made_folder(&self, command: &Command, checkout: Checkout<'_>) -> Option<Product> {
        let folder = checkout.shown(&command.works_in);
        let mut products = self.candidates.iter().filter_map(|candidate| candidate.step.product.as_ref());
        products.find(|product| product.folder().is_some_and(|made| **made == folder)).cloned()
    }

    /// Takes in a run that worked, and says what it took.
    pub fn effort_for(&mut self, run: &Run<'_>) -> Effort {
        let extent = run.extent();
        self.has_tested |= run.target.job == Job::Tests;
        let is_in_its_way = |hurdle: &Hurdle| hurdle.is_in_the_way_of(run, extent);
        let hurdles: Vec<Hurdle> = self.hurdles.iter().filter(|hurdle| is_in_its_way(hurdle)).cloned().collect();
        let resting = self.resting_steps(run, &hurdles);
        let was_got_past = |hurdle: &&Hurdle| {
            let is_other_way = hurdle.attempt.as_ref().is_some_and(|attempt| attempt.way != run.way);
            is_other_way || resting.iter().any(|candidate| candidate.number > hurdle.number)
        };
        let paid: Vec<&Hurdle> = hurdles.iter().filter(was_got_past).collect();
        let mut set_up = Vec::new();
        resting.iter().for_each(|candidate| set_up::add(&mut set_up, candidate.step.clone()));
        let first_attempt = paid.iter().find_map(|hurdle| hurdle.attempt.as_ref());
        let mut faults: Vec<String> = paid.iter().map(|hurdle| hurdle.fault.clone()).collect();
        faults.dedup();
        let effort = Effort {
            set_up: set_up.split_off(set_up.len().saturating_sub(MOST_STEPS)),
            cost: paid.len() as u32,
            lacked_set_up: !resting.is_empty() && paid.iter().any(|hurdle| hurdle.cause == Cause::SetUp),
            needs_scratch: resting.iter().any(|candidate| candidate.reads_scratch),
            first_tried: first_attempt.map(|attempt| &attempt.way).or(paid.first().map(|_| &run.way)).cloned(),
            faults,
        };
        let paid: Vec<u32> = paid.iter().map(|hurdle| hurdle.number).collect();
        let (now, is_done) = (self.next, extent > Extent::Part && run.has_passed());
        self.hurdles.retain_mut(|hurdle| {
            let is_paid = paid.contains(&hurdle.number);
            if is_paid && run.has_passed() {
                hurdle.overcome.get_or_insert(now);
            }
            // A failed install that this job does not rest on may be for another.
            let is_settled = if is_paid { is_done } else { hurdle.attempt.is_some() && run.has_passed() };
            !(is_settled && is_in_its_way(hurdle))
        });
        effort
    }

    /// The steps that a run rests on, in the order in which they ran.
    fn resting_steps(&self, run: &Run<'_>, hurdles: &[Hurdle]) -> Vec<&Candidate> {
        let (mut used, own) = (run.situated.uses(), run.standalone());
        let mut resting: Vec<&Candidate> = Vec::new();
        for candidate in self.candidates.iter().rev() {
            let step = &candidate.step;
            let is_the_run_itself = run.target.job == Job::Build
                && step.work == Work::Builds
                && (step.product.is_some() || Some(&step.command) == own.as_ref());
            if !is_the_run_itself && candidate.is_needed_by(run, &used, candidate.cured(hurdles)) {
                used.extend(candidate.step.environment.clone());
                resting.push(candidate);
            }
        }
        resting.reverse();
        resting
    }
}

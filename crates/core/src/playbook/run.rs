//! One step that did a job, with what came of it.

use super::product::Situated;
use super::target::{Extent, Selection};
use super::{Checkout, Job, Product, Standalone, Target};
use crate::base::digest;
use crate::command::{Command, CommandLine, Word};
use crate::diagnose::Diagnosis;
use crate::diagnose::rules::Origin;
use crate::steps::reports::{Counts, Failing, Report, Subject, Verdict};
use crate::steps::{Outcome, Steps};
use crate::tools::Trait;

/// An error of a call, as the playbook needs it.
#[derive(Clone, Copy)]
pub struct Fault<'a> {
    pub diagnosis: &'a Diagnosis,
}

impl Fault<'_> {
    /// Shared by the wordings of one fault.
    pub fn key(&self) -> String {
        self.diagnosis.kin().unwrap_or_else(|| self.diagnosis.observation.fingerprint.clone())
    }

    /// The start of [`Self::key`], which is all that a trail or a recipe keeps.
    pub fn short_key(&self) -> String {
        self.key().chars().take(10).collect()
    }

    /// Whether it lies in the set-up or in how the tool was called, where no edit of the code reaches.
    pub fn is_outside_the_code(&self) -> bool {
        matches!(self.diagnosis.explanation.origin, Origin::Environment | Origin::Usage)
    }
}

pub struct Run<'a> {
    pub(super) situated: Situated<'a>,
    pub(super) line: &'a CommandLine,
    pub target: Target,
    pub outcome: Outcome,
    pub(super) selection: Selection,
    pub(super) reports: Vec<&'a Report>,
    /// A digest of how it is started: the same whichever tests it picks, and whatever it prints.
    pub(super) way: String,
    /// A digest of what it runs on: its variables and its environment.
    pub(super) footing: String,
}

impl<'a> Run<'a> {
    /// `None` if the step did no job in this checkout.
    pub fn of(
        line: &'a CommandLine,
        steps: &'a Steps,
        step: usize,
        settings: &'a [&'a Command],
        checkout: Checkout<'a>,
    ) -> Option<Self> {
        let command = &line.commands[step];
        let target = Target::of(command, checkout).filter(|_| !command.background)?;
        let mut reports: Vec<&Report> = Vec::new();
        for (_, report) in steps.reports.iter().filter(|(owner, _)| *owner == step) {
            if !reports.iter().any(|earlier| is_shown_again(report, earlier)) {
                reports.push(report);
            }
        }
        let situated = Situated { command, settings, checkout };
        let footing = footing_of(&situated);
        let way = way_of(command, settings, &target, checkout);
        let (outcome, selection) = (steps.outcomes[step], Selection::of(command, checkout));
        Some(Self { situated, footing, line, target, outcome, selection, reports, way })
    }

    pub fn command(&self) -> &Command {
        self.situated.command
    }

    pub(super) fn extent(&self) -> Extent {
        self.selection.extent(self.command(), self.situated.checkout)
    }

    pub(super) fn standalone(&self) -> Option<Standalone> {
        let Situated { command, settings, checkout } = self.situated;
        Standalone::of(command, settings, self.line, checkout)
    }

    pub(super) fn has_variables(&self) -> bool {
        self.situated.variables().next().is_some()
    }

    pub(super) fn has_own_environment(&self) -> bool {
        matches!(self.situated.environment(), Some(Product::Folder(_) | Product::Named(_)))
    }

    /// How many tests or findings it judged. Zero if it did not say.
    pub(super) fn total(&self) -> u32 {
        self.counts().map_or(0, |counts| counts.passed.saturating_add(counts.failed))
    }

    /// Its failing tests and findings, each with its report.
    pub fn failing(&self) -> impl Iterator<Item = (&'a Report, &'a Failing)> + Clone {
        self.reports.iter().flat_map(|&report| report.failing.iter().map(move |failing| (report, failing)))
    }

    /// The sum of its test reports' counts, or else of its findings', if all of those were shown.
    pub fn counts(&self) -> Option<Counts> {
        let subject = if self.target.job == Job::Tests { Subject::Tests } else { Subject::Findings };
        let own = self.reports.iter().filter(|report| report.subject() == subject);
        if self.command().repeats {
            return own.filter_map(|report| report.counts).max_by_key(|counts| counts.failed);
        }
        own.map(|report| report.counts).reduce(|sum, counts| {
            let (sum, counts) = sum.zip(counts)?;
            Some(Counts {
                passed: sum.passed.saturating_add(counts.passed),
                failed: sum.failed.saturating_add(counts.failed),
                skipped: sum.skipped.saturating_add(counts.skipped),
            })
        })?
    }

    /// A runner that finds no test may still exit with 0.
    pub fn has_passed(&self) -> bool {
        let ran_nothing = self.target.job == Job::Tests && self.counts().is_some_and(|counts| counts.passed == 0);
        let shows_failures = self.reports.iter().any(|report| report.verdict == Verdict::Failed);
        self.outcome == Outcome::Passed && !ran_nothing && !shows_failures
    }

    /// At most one test in twenty failed.
    pub fn has_nearly_passed(&self) -> bool {
        let has_few_failures = |counts: Counts| counts.failed > 0 && counts.failed <= counts.passed / 19;
        self.target.job == Job::Tests && self.counts().is_some_and(has_few_failures)
    }

    /// Whether it got as far as judging the code.
    pub fn has_got_going(&self) -> bool {
        match self.target.job {
            _ if self.has_passed() => true,
            Job::Tests => self.counts().is_some_and(|counts| counts.passed > 0),
            _ => self.failing().next().is_some(),
        }
    }

    /// The same only for a run of the same tests in the same way.
    pub(super) fn key(&self) -> String {
        let command = self.command();
        let arguments = command.arguments().iter().map(|word| word.text.as_str());
        let telling = arguments.filter(|word| !command.is_cosmetic(word));
        short_digest(&[&self.way, &telling.collect::<Vec<_>>().join("\n")])
    }

    /// It stands in a loop, is the same in every round, and nothing else in its line does any work.
    pub(super) fn is_only_repeated(&self) -> bool {
        let is_constant = self.command().words.iter().all(|word| word.unknown.is_empty());
        let workers = self.line.commands.iter().filter(|command| !command.role.only_reads());
        self.command().repeats && is_constant && workers.count() == 1
    }

    /// The command without the tests that it picks out. `None` if it is no runner, but one file of tests.
    pub(super) fn standalone_for_any_tests(&self) -> Option<Standalone> {
        let Situated { command, settings, checkout } = self.situated;
        Standalone::of(&Selection::taken_from(command)?, settings, self.line, checkout)
    }
}

/// An agent may look at one log twice.
fn is_shown_again(report: &Report, earlier: &Report) -> bool {
    let is_listed = |failing: &Failing| earlier.failing.iter().any(|listed| listed.name == failing.name);
    let is_short = |report: &Report| report.failing.len() <= 1000;
    report.counts.is_none() && !report.failing.is_empty() && is_short(report) && report.failing.iter().all(is_listed)
}

fn short_digest(parts: &[&str]) -> String {
    digest::of(parts)[..8].to_owned()
}

fn footing_of(situated: &Situated<'_>) -> String {
    let Situated { command, checkout, .. } = situated;
    let variables = situated.variables().filter(|word| !command.is_cosmetic(&word.text));
    let mut parts: Vec<String> = variables.map(|word| checkout.portable(word, &command.folder)).collect();
    parts.extend(situated.environment().and_then(|product| match product {
        Product::Folder(name) | Product::Named(name) => Some(name.to_string()),
        Product::Shared(_) => None,
    }));
    parts.sort_unstable();
    parts.dedup();
    short_digest(&[&parts.join("\n")])
}

fn way_of(command: &Command, settings: &[&Command], target: &Target, checkout: Checkout<'_>) -> String {
    let counts = |word: &&Word| {
        let listed = |list| command.usage.lists(list, &word.text);
        !listed(|form| &form.cosmetic_flags) && !listed(|form| &form.narrowing_flags)
    };
    let launchers = command.launchers.iter().filter(|launcher| !launcher.usage.has(Trait::Watches));
    let programs =
        launchers.map(|launcher| launcher.at).chain([command.program_at]).filter_map(|at| command.words.get(at));
    let exported = settings.iter().flat_map(|setting| setting.arguments());
    let variables = command.words[..command.program_at].iter().filter(|word| word.assigned_name().is_some());
    let flags = command.arguments().iter().filter(|word| word.text.starts_with('-'));
    let mut words: Vec<String> = exported
        .chain(variables)
        .chain(flags)
        .filter(counts)
        .chain(programs)
        .map(|word| checkout.portable(word, &command.folder))
        .collect();
    words.sort_unstable();
    words.dedup();
    let script = command.script.as_deref().unwrap_or(command.verb());
    short_digest(&[&target.folder, target.package.as_deref().unwrap_or_default(), script, &words.join("\n")])
}

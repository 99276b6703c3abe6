//! Sorts a run's failures into old, flaky and new, and keeps the known failures true.

use std::cell::LazyCell;

use super::known_failure::Sighted;
use super::{Baseline, Entry, Job, KnownFailure, Proof, Run, Shelf, Trail};
use crate::base::{lines, text};
use crate::redact::Redacted;
use crate::steps::reports::{Failing, Subject};

/// More tests than this that turn at once have a cause, such as a server that went down.
const MOST_FLAKY_AT_ONCE: usize = 3;

/// The names of a run's failing tests and findings.
#[derive(Clone, Debug, Default)]
pub struct Verdicts {
    pub standing: Vec<Redacted>,
    pub flaky: Vec<Redacted>,
    pub new: Vec<Redacted>,
    /// How many more failed than the output names.
    pub unlisted: usize,
    /// Those of the first two lists.
    pub not_its_own: Vec<Failing>,
}

/// What a run changes among the known failures of its job.
#[derive(Default)]
pub struct Revision {
    pub saved: Vec<KnownFailure>,
    pub withdrawn: Vec<KnownFailure>,
    /// Every failure of the run is now known to be old.
    pub all_stand: bool,
}

impl Verdicts {
    pub fn of<'a>(
        failing: impl Iterator<Item = &'a Failing>,
        known: &[KnownFailure],
        root: &str,
        stands: impl Fn(&KnownFailure) -> bool,
    ) -> Self {
        let mut verdicts = Self::default();
        for failing in failing.take(Shelf::Failures(Job::Tests).most_entries()) {
            let sighted = Sighted::of(failing, root);
            let mut same = known.iter().filter(|failure| failure.is(&sighted));
            if same.clone().any(KnownFailure::is_flaky) {
                verdicts.flaky.push(sighted.name);
            } else if same.any(&stands) {
                verdicts.standing.push(sighted.name);
            } else {
                verdicts.new.push(sighted.name);
                continue;
            }
            verdicts.not_its_own.push(failing.clone());
        }
        verdicts
    }

    pub fn of_run(run: &Run<'_>, known: &[KnownFailure], session: &str) -> Self {
        let verdicts =
            Self::of(run.failing().map(|(_, failing)| failing), known, run.situated.checkout.root, |failure| {
                failure.stands_for(session) && failure.concerns(run)
            });
        let listed = verdicts.not_its_own.len() + verdicts.new.len();
        let total = run.counts().map_or(0, |counts| counts.failed as usize).max(run.failing().count());
        Self { unlisted: total - listed.min(total), ..verdicts }
    }

    pub fn has_known(&self) -> bool {
        !self.not_its_own.is_empty()
    }

    pub fn has_only_known(&self) -> bool {
        self.has_known() && self.new.is_empty() && self.unlisted == 0
    }
}

impl Trail {
    /// Takes in a run that passed or failed. `known` are its job's failures, and `output` is the call's.
    pub fn revise(
        &mut self,
        run: &Run<'_>,
        mut known: Vec<KnownFailure>,
        output: &str,
        session: &str,
        now: f64,
    ) -> Revision {
        self.changes.has_run |= run.target.job == Job::Tests && run.has_got_going();
        let root = run.situated.checkout.root;
        let plain = LazyCell::new(|| text::plain(output));
        let lines = LazyCell::new(|| lines::split(&plain));
        let mut failures: Vec<KnownFailure> = Vec::new();
        for (report, failing) in run.failing().take(Shelf::Failures(run.target.job).most_entries()) {
            let sighted = Sighted::of(failing, root);
            let mut failure = match known.iter().position(|failure| failure.is(&sighted)) {
                Some(at) => known.swap_remove(at),
                None if failures.iter().any(|failure| failure.is(&sighted)) => continue,
                None => KnownFailure::new(Sighted::of(failing, root), report, run),
            };
            failure.see_again(&sighted, run, session, now);
            let told = || {
                failing
                    .lines
                    .iter()
                    .filter_map(|range| lines.get(range.clone()))
                    .flatten()
                    .map(|line| line.whole)
                    .collect()
            };
            if failure.proof.is_none() && self.changes.shows_to_be_old(failing, &told) {
                failure.proof = Some(Proof::Untouched);
            }
            failures.push(failure);
        }
        let failed = run.counts().map(|counts| counts.failed as usize);
        let lists_all = run.has_passed() || failed.is_some_and(|failed| failed <= run.failing().count());
        let flaky = if lists_all { self.turned(run, &failures) } else { Vec::new() };

        let mut gone = known;
        gone.retain(|failure| failure.time <= now && failure.is_covered_by(run));
        let has_room_for_them = failed.is_none_or(|failed| failed >= failures.len() + gone.len());
        let shows_everything =
            failed.is_none() && !run.command().masked && run.has_got_going() && run.target.job != Job::Tests;
        if !run.has_passed() {
            let is_shown_gone = shows_everything || run.has_got_going() && !has_room_for_them;
            gone.retain(|failure| is_shown_gone && !failure.may_lie_beyond(run));
        }
        let is_old = |failure: &KnownFailure| failure.stands_for(session) || failure.is_flaky();
        let is_under_half = run.counts().is_some_and(|counts| counts.failed < counts.passed);
        let all_stand = lists_all && is_under_half && !failures.is_empty() && failures.iter().all(is_old);

        let has_turned = |failure: &KnownFailure| flaky.iter().any(|id| failure.id().starts_with(id));
        failures.extend(gone.extract_if(.., |failure| has_turned(failure)));
        for failure in failures.iter_mut().filter(|failure| has_turned(failure)) {
            failure.proof = Some(Proof::Flaky);
        }
        // With the code as it was, it is the variables or the environment that made the difference.
        let is_only_avoided = |failure: &mut KnownFailure| {
            failure.proof == Some(Proof::Untouched)
                && self.changes.baseline == Baseline::Untouched
                && !failure.has_footing_of(run)
        };
        failures.extend(gone.extract_if(.., is_only_avoided).map(|failure| failure.avoidable()));
        // What is known to hang on the machine can come back by itself.
        failures.extend(gone.extract_if(.., |failure| failure.is_avoidable).map(|failure| failure.passed_in(session)));
        // A flaky test passes most of the time.
        gone.retain(|failure| !failure.is_flaky());
        Revision { saved: failures, withdrawn: gone, all_stand }
    }

    /// The ids of the tests that ended the other way when the same run was last made, with nothing changed since.
    fn turned(&mut self, run: &Run<'_>, failures: &[KnownFailure]) -> Vec<String> {
        const MOST_COMPARED: usize = 16;
        let is_of_tests =
            run.target.job == Job::Tests && run.failing().all(|(report, _)| report.subject() == Subject::Tests);
        if !is_of_tests || !run.has_got_going() || failures.len() > MOST_COMPARED {
            return Vec::new();
        }
        let now: Vec<String> = failures.iter().map(|failure| failure.id[..8].to_owned()).collect();
        let Some(before) = self.changes.rerun(run.key(), now.clone()) else { return Vec::new() };
        let turned: Vec<String> =
            before.iter().chain(&now).filter(|id| before.contains(id) != now.contains(id)).cloned().collect();
        // A test that fails in another way has not passed, and a run that stops at a failure hides the later ones.
        let one_side_passed = before.is_empty() || now.is_empty();
        let only_one_list_grew = turned.len() == before.len().abs_diff(now.len()) && before.len().min(now.len()) > 1;
        if turned.len() <= MOST_FLAKY_AT_ONCE && (one_side_passed || only_one_list_grew) { turned } else { Vec::new() }
    }
}

//! Keeps the known failures true: takes in those of a run, withdraws those that it shows gone, and finds flaky tests.

use std::cell::LazyCell;

use super::known_failure::Sighted;
use super::{Baseline, Entry, Job, KnownFailure, Proof, Run, Shelf, Trail};
use crate::base::{lines, text};
use crate::steps::reports::{Failing, Subject, Verdict};

/// More tests than this that turn at once have a cause, such as a server that went down.
const MOST_FLAKY_AT_ONCE: usize = 3;
/// A run with more failures than this is not compared with the next.
const MOST_COMPARED: usize = 16;

/// What a run changes among the known failures of its job.
pub struct Revision {
    pub saved: Vec<KnownFailure>,
    pub withdrawn: Vec<KnownFailure>,
    /// Most tests passed, and every failure of the run is now known to be old.
    pub all_stand: bool,
}

/// Who saw a run, and when.
#[derive(Clone, Copy)]
pub struct Witness<'a> {
    pub session: &'a str,
    pub time: f64,
}

impl Trail {
    /// Takes in a run that passed or failed. `known` are its job's failures, and `output` is the call's.
    pub fn revise(
        &mut self,
        run: &Run<'_>,
        mut known: Vec<KnownFailure>,
        output: &str,
        witness: Witness<'_>,
    ) -> Revision {
        let mut failures = self.take_failures(run, &mut known, output, witness);
        self.changes.note_run(run);
        let lists_all =
            run.has_passed() || run.counts().is_some_and(|counts| counts.failed as usize <= run.failing().count());
        let is_old = |failure: &KnownFailure| failure.stands_for(witness.session) || failure.is_flaky();
        let most_passed = run.counts().is_some_and(|counts| counts.failed < counts.passed);
        let all_stand = lists_all && most_passed && !failures.is_empty() && failures.iter().all(is_old);

        let mut gone = shown_gone(run, known, failures.len(), witness.time);
        let flaky = if lists_all { self.turned(run, &failures) } else { Vec::new() };
        let has_turned = |failure: &KnownFailure| flaky.iter().any(|id| failure.id().starts_with(id));
        failures.extend(gone.extract_if(.., |failure| has_turned(failure)));
        failures
            .iter_mut()
            .filter(|failure| has_turned(failure))
            .for_each(|failure| failure.proof = Some(Proof::Flaky));

        // With the code as it was, it is the variables or the environment that made the difference.
        let is_untouched = self.changes.baseline == Baseline::Untouched;
        let is_only_avoided = |failure: &mut KnownFailure| {
            is_untouched && failure.proof == Some(Proof::Untouched) && !failure.has_footing_of(run)
        };
        failures.extend(gone.extract_if(.., is_only_avoided).map(KnownFailure::avoidable));
        // What is known to hang on the machine can come back by itself.
        let avoidable = gone.extract_if(.., |failure| failure.is_avoidable);
        failures.extend(avoidable.map(|failure| failure.passed_in(witness.session)));
        // A flaky test passes most of the time.
        gone.retain(|failure| !failure.is_flaky());
        Revision { saved: failures, withdrawn: gone, all_stand }
    }

    /// The run's failures, each once. Those that were known are taken out of `known`.
    fn take_failures(
        &self,
        run: &Run<'_>,
        known: &mut Vec<KnownFailure>,
        output: &str,
        witness: Witness<'_>,
    ) -> Vec<KnownFailure> {
        let plain = LazyCell::new(|| text::plain(output));
        let lines = LazyCell::new(|| lines::split(&plain));
        let text_of = |failing: &Failing| {
            failing.lines.iter().filter_map(|range| lines.get(range.clone())).flatten().map(|line| line.whole).collect()
        };
        let root = run.situated.checkout.root;
        let sightings: Vec<_> = (run.failing().take(Shelf::Failures(run.target.job).most_entries()))
            .map(|(report, failing)| (report, failing, Sighted::of(failing, root)))
            .collect();
        let mut failures: Vec<KnownFailure> = Vec::new();
        for (report, failing, sighted) in &sightings {
            let mut failure = match known.iter().position(|failure| failure.is(sighted)) {
                _ if failures.iter().any(|failure| failure.is(sighted)) => continue,
                Some(at) => known.swap_remove(at),
                None => KnownFailure::new(sighted, report, run),
            };
            let times = sightings.iter().filter(|(.., other)| failure.is(other)).count() as u32;
            failure.see_again(sighted, times, run, witness);
            if !failure.is_flaky() && self.changes.shows_to_be_old(run, failing, &|| text_of(failing)) {
                (failure.proof, failure.times) = (Some(Proof::Untouched), times);
            }
            failures.push(failure);
        }
        failures
    }

    /// The ids of the tests that ended the other way when the same run was last made, with nothing changed since.
    fn turned(&mut self, run: &Run<'_>, failures: &[KnownFailure]) -> Vec<String> {
        let is_of_tests =
            run.target.job == Job::Tests && run.failing().all(|(report, _)| report.subject() == Subject::Tests);
        if !is_of_tests || !run.has_got_going() || failures.len() > MOST_COMPARED {
            return Vec::new();
        }
        let now: Vec<String> = failures.iter().map(|failure| failure.id[..8].to_owned()).collect();
        let one_round_passed =
            run.is_only_repeated() && run.reports.iter().any(|report| report.verdict == Verdict::Passed);
        let earlier = self.changes.rerun(run.key(), now.clone());
        let Some(before) = one_round_passed.then(Vec::new).or(earlier) else { return Vec::new() };
        let has_turned = |id: &&String| before.contains(id) != now.contains(id);
        let turned: Vec<String> = before.iter().chain(&now).filter(has_turned).cloned().collect();
        // A test that fails in another way has not passed, and a run that stops at a failure hides the later ones.
        let one_side_passed = before.is_empty() || now.is_empty();
        let only_one_list_grew = turned.len() == before.len().abs_diff(now.len()) && before.len().min(now.len()) > 1;
        if turned.len() <= MOST_FLAKY_AT_ONCE && (one_side_passed || only_one_list_grew) { turned } else { Vec::new() }
    }
}

/// Of the known failures that the run does not list, those that it would have. It lists `listed` others.
fn shown_gone(run: &Run<'_>, mut unlisted: Vec<KnownFailure>, listed: usize, now: f64) -> Vec<KnownFailure> {
    unlisted.retain(|failure| failure.time <= now && failure.is_covered_by(run));
    if run.has_passed() {
        return unlisted;
    }
    let are_some_gone = match run.counts() {
        Some(counts) => (counts.failed as usize) < listed + unlisted.len(),
        None => run.target.job != Job::Tests && !run.command().masked,
    };
    unlisted.retain(|failure| are_some_gone && run.has_got_going() && !failure.may_lie_beyond(run));
    unlisted
}

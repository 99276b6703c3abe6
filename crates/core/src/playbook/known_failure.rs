//! A test or finding that has been seen to fail, and has not been seen to pass since.

use serde::{Deserialize, Serialize};

use super::target::Selection;
use super::{Among, Entry, Job, Run, Sessions, Shelf, Target, Witness};
use crate::base::scan::is_word;
use crate::base::{digest, paths};
use crate::memory::Memory;
use crate::redact::{Redacted, redact};
use crate::steps::reports::{Failing, Report};

/// So many sessions must have ended with a failure for it to stand without a run on untouched code.
const SESSIONS_TO_STAND: u32 = 2;
/// In seconds.
const JUST_SEEN: f64 = 600.0;
const LONGEST_NAME: usize = 240;
const LONGEST_REASON: usize = 160;

/// What shows that a failure is not the doing of whoever meets it next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Proof {
    /// It failed before a session's first edit, or with its edits stashed.
    Untouched,
    /// It passed and failed with nothing changed in between.
    Flaky,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KnownFailure {
    pub id: String,
    pub name: Redacted,
    pub reason: Redacted,
    pub target: Target,
    pub proof: Option<Proof>,
    /// The sessions that have seen it fail, and never pass after that.
    pub sessions: Sessions,
    pub time: f64,
    /// How many findings of this name and reason stand.
    pub times: u32,
    /// The same code passes on another footing, so it stands only on this one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_avoidable: bool,
    footing: String,
    /// The sessions that have seen an avoidable failure pass on its own footing. To them it is new.
    #[serde(default)]
    passes: Sessions,
    format: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    package: Option<Redacted>,
    /// Of the narrowest run that showed it.
    selection: Selection,
    /// How many tests the widest run had.
    out_of: u32,
}

/// A failure in the output at hand, in the form in which it is kept.
pub struct Sighted {
    pub name: Redacted,
    pub reason: Redacted,
    package: Option<Redacted>,
}

impl Sighted {
    pub fn of(failing: &Failing, root: &str) -> Self {
        let kept = |text: &str, limit| redact(&text.replace(&format!("{root}/"), "")).one_line(limit);
        Self {
            package: failing.package.as_ref().map(|package| kept(package, LONGEST_NAME)),
            name: kept(&failing.name, LONGEST_NAME),
            reason: kept(&failing.reason, LONGEST_REASON),
        }
    }

    pub fn id(&self) -> String {
        digest::of(&["failure", &self.name, &gist(&self.reason)])
    }
}

impl KnownFailure {
    /// Those of every job that are flaky, or stand for some session.
    pub fn proven<M: Memory>(memory: &M) -> Result<Vec<Self>, M::Error> {
        let mut failures = Vec::new();
        for job in Job::ALL {
            failures.extend(memory.entries(Shelf::Failures(job), Among::Told)?);
        }
        Ok(failures)
    }

    pub(super) fn new(sighted: &Sighted, report: &Report, run: &Run<'_>) -> Self {
        Self {
            id: sighted.id(),
            name: sighted.name.clone(),
            reason: sighted.reason.clone(),
            target: run.target.clone(),
            proof: None,
            sessions: Sessions::default(),
            time: 0.0,
            times: u32::MAX,
            is_avoidable: false,
            passes: Sessions::default(),
            footing: run.footing.clone(),
            package: None,
            format: report.format.to_owned(),
            selection: run.selection.clone(),
            out_of: 0,
        }
    }

    pub(super) fn see_again(
        &mut self,
        sighted: &Sighted,
        times: u32,
        run: &Run<'_>,
        Witness { session, time }: Witness<'_>,
    ) {
        self.times = self.times.min(times);
        self.package = sighted.package.clone().or(self.package.take());
        if !self.is_avoidable {
            self.footing.clone_from(&run.footing);
        }
        if !run.selection.operands.is_empty() {
            self.selection = run.selection.clone();
        }
        self.out_of = self.out_of.max(run.total());
        self.sessions.add(session);
        self.time = self.time.max(time);
    }

    /// A filter may hide the reason now, and a runner may have cut it short.
    pub fn is(&self, sighted: &Sighted) -> bool {
        if self.name != sighted.name {
            return false;
        }
        let (known, seen) = (gist(&self.reason), gist(&sighted.reason));
        let is_cut_from = |short: &str, long: &str| {
            short.strip_suffix("...").or(short.strip_suffix('…')).is_some_and(|start| long.starts_with(start))
        };
        known == seen || seen.is_empty() || is_cut_from(&known, &seen) || is_cut_from(&seen, &known)
    }

    /// Whether it is old to this session.
    pub fn stands_for(&self, session: &str) -> bool {
        match self.proof {
            Some(proof) => proof == Proof::Untouched && !self.passes.has(session),
            None => self.sessions.other_than(session) >= SESSIONS_TO_STAND,
        }
    }

    /// The same for somebody who asks outside a session. If a hook has just seen it, that may have been in theirs.
    pub fn stands_at(&self, now: f64) -> bool {
        let may_be_theirs = self.proof.is_none() && now - self.time < JUST_SEEN;
        self.stands_for("") && (!may_be_theirs || self.sessions.count > SESSIONS_TO_STAND)
    }

    pub(super) fn avoidable(self) -> Self {
        Self { is_avoidable: true, ..self }
    }

    pub(super) fn passed_in(mut self, session: &str) -> Self {
        self.passes.add(session);
        self
    }

    pub(super) fn has_footing_of(&self, run: &Run<'_>) -> bool {
        self.footing == run.footing
    }

    /// Whether the run has any bearing on it.
    pub(super) fn concerns(&self, run: &Run<'_>) -> bool {
        !self.is_avoidable || self.has_footing_of(run)
    }

    pub fn is_flaky(&self) -> bool {
        self.proof == Some(Proof::Flaky)
    }

    /// Whether the run would have shown it. In doubt it would, since a failure that is dropped only counts as new.
    pub(super) fn is_covered_by(&self, run: &Run<'_>) -> bool {
        self.concerns(run)
            && self.target.overlaps(&run.target)
            && self.is_of_the_kind_of(run)
            && self.is_picked_by(&run.selection)
    }

    fn is_of_the_kind_of(&self, run: &Run<'_>) -> bool {
        let command = run.command();
        let mut formats = command.tools().flat_map(|tool| &tool.reports);
        let runs_unknown_tools = command.script.is_some() && command.runs.is_empty();
        match (&self.target.variant, &run.target.variant) {
            (known, now) if known == now => true,
            // A script may be all of another, while `cargo fmt` is nothing of `cargo clippy`.
            (known, _) if self.target.job == Job::Tests => known.is_none() || command.script.is_none(),
            (known, _) => {
                let is_other_verb = known
                    .as_ref()
                    .zip(command.tool.as_ref())
                    .is_some_and(|(known, tool)| known.starts_with(&format!("{} ", tool.name())));
                runs_unknown_tools || !is_other_verb && formats.any(|format| *format == self.format)
            }
        }
    }

    fn is_picked_by(&self, selection: &Selection) -> bool {
        let name = self.name.to_lowercase();
        let is_named = |word: &str| {
            word.split('|').any(|part| {
                let part = part.trim_matches(|letter| !is_word(letter)).to_lowercase();
                !part.is_empty() && name.contains(&part)
            })
        };
        let is_in = |operand: &String| {
            if let Some(package) = &self.package {
                return operand.is_empty() || format!("/{package}/").contains(&format!("/{operand}/"));
            }
            let is_nested = |earlier: &String| paths::is_within(earlier, operand) || paths::is_within(operand, earlier);
            let names_its_file = self.name.contains('/') || self.name.contains("::");
            let may_hold_it = self.selection.operands.is_empty() || self.selection.operands.iter().any(is_nested);
            is_named(operand) || may_hold_it && !names_its_file
        };
        let passes_the_filters = selection.filters == self.selection.filters
            || selection.filters.is_empty()
            || selection.filters.iter().any(|value| !value.starts_with('-') && is_named(value));
        passes_the_filters && (selection.operands.is_empty() || selection.operands.iter().any(is_in))
    }

    /// A run that stopped at its first failure says nothing of the rest.
    pub(super) fn may_lie_beyond(&self, run: &Run<'_>) -> bool {
        let is_whole = run.selection.is_everything();
        self.target.job == Job::Tests && is_whole && f64::from(run.total()) < 0.9 * f64::from(self.out_of)
    }
}

/// A reason without what differs from run to run: addresses, ports, times and temporary names. Plain numbers stay, since
/// `3 == 4` is not `5 == 4`.
fn gist(reason: &str) -> String {
    let is_changeable = |word: &str| {
        let whole_part = word.trim_start_matches('-').split('.').next().unwrap_or_default();
        let is_plain_number = word.parse::<f64>().is_ok() && whole_part.len() <= 4;
        word.contains(|letter: char| letter.is_ascii_digit()) && !is_plain_number
    };
    let is_in_a_word = |letter: char| is_word(letter) || "./-:".contains(letter);
    let words = reason.split_inclusive(|letter| !is_in_a_word(letter));
    let kept = words.map(|piece| {
        let word = piece.trim_end_matches(|letter| !is_word(letter));
        if is_changeable(word) { &piece[word.len()..] } else { piece }
    });
    kept.collect()
}

impl Entry for KnownFailure {
    fn shelf(&self) -> Shelf {
        Shelf::Failures(self.target.job)
    }

    fn id(&self) -> &str {
        &self.id
    }

    fn time(&self) -> f64 {
        self.time
    }

    fn weight(&self) -> u32 {
        let is_told = !self.is_avoidable && (self.proof.is_some() || self.sessions.count >= SESSIONS_TO_STAND);
        // Many standing failures must not crowd out the few flaky ones.
        if is_told { 1 + u32::from(self.is_flaky()) } else { 0 }
    }
}

//! Cuts a failed step's own text out of the call's output.

use std::ops::Range;

use super::complaints::sounds_bad;
use super::ownership::Owned;
use super::reports::{self, Failing, Subject};
use super::{Inquiry, Outcome};
use crate::base::lines::{self, Line};
use crate::base::text;
use crate::redact::{Redacted, redact};
use crate::shell::Joint;
use crate::tools::{Role, Trait};

#[derive(Clone, Debug)]
pub struct FailedStep {
    /// The position of its command in the line.
    pub step: usize,
    /// What it printed, as far as that can be told from what the others printed.
    pub output: Redacted,
    /// Its failing tests and findings. Their lines count from the start of `output`.
    pub failing: Vec<(Subject, Failing)>,
    /// The rules that its findings break, as [`reports::broken_rules`] names them.
    pub rules: Vec<String>,
}

impl FailedStep {
    /// The output without the lines that tell of some of its failing tests or findings.
    pub fn output_without<'a>(&self, left_out: impl Iterator<Item = &'a Failing>) -> Redacted {
        let plain = text::plain(&self.output);
        let mut kept: Vec<Option<Line<'_>>> = lines::split(&plain).into_iter().map(Some).collect();
        for range in left_out.flat_map(|failing| &failing.lines) {
            kept.get_mut(range.clone()).unwrap_or_default().fill(None);
        }
        joined(kept.iter().flatten())
    }
}

fn joined<'a>(lines: impl Iterator<Item = &'a Line<'a>>) -> Redacted {
    redact(&lines.map(|line| line.whole).collect::<Vec<_>>().join("\n"))
}

impl Inquiry<'_> {
    pub(super) fn failed_step(&self, step: usize) -> FailedStep {
        let own = self.own_lines(step);
        let output =
            if own.len() == self.lines.len() { self.output.clone() } else { joined(self.lines[own.clone()].iter()) };
        let inside = |range: &Range<usize>| {
            (own.start <= range.start && range.end <= own.end).then(|| range.start - own.start..range.end - own.start)
        };
        let reports: Vec<_> = self.signs_of(step).filter_map(|owned| owned.sign.report()).collect();
        let rules = reports::broken_rules(&reports, &output);
        let failing =
            reports.iter().flat_map(|report| report.failing.iter().map(|failing| (report.subject(), failing)));
        let moved = |(subject, failing): (Subject, &Failing)| {
            (subject, Failing { lines: failing.lines.iter().filter_map(inside).collect(), ..failing.clone() })
        };
        FailedStep { step, output, failing: failing.map(moved).collect(), rules }
    }

    fn own_lines(&self, step: usize) -> Range<usize> {
        let mut failing = self.signs_of(step).filter(|owned| owned.sign.shows_failure());
        let Some(first) = failing.next() else { return self.lines_without_signs(step) };
        let (start, end) = (first.sign.lines.start, failing.next_back().unwrap_or(first).sign.lines.end);
        let total = self.lines.len();
        let section = self.echoes.section_at(start, total).start..self.echoes.section_at(end - 1, total).end;
        // One script may run tests that pass, and then a check that fails.
        let is_other_work =
            |owned: &&Owned| owned.owner != step || owned.sign.shows_pass() && first.sign.report().is_some();
        let others = self.signs.iter().filter(is_other_work).map(|owned| &owned.sign.lines);
        let after_earlier = others.clone().map(|lines| lines.end).filter(|&other| other <= start).max();
        let before_later = others.map(|lines| lines.start).filter(|&other| other >= end).min();
        let limit = section.end.min(before_later.unwrap_or(total));
        let is_followed = (step + 1..self.commands().len())
            .any(|later| self.prints_by_itself(later) && self.echoes.sections[later].contains(&end));
        let own_end = if is_followed { self.end_of_trouble(end, limit) } else { limit };
        section.start.max(after_earlier.unwrap_or(0))..own_end
    }

    /// Whether a command adds text of its own to the output, beside what an echo or a filter does.
    fn prints_by_itself(&self, step: usize) -> bool {
        let command = &self.commands()[step];
        let is_filter = command.joint == Joint::Pipe;
        let is_silent = command.role == Role::Shell || self.outcomes[step] == Outcome::Skipped;
        command.output.may_show() && !is_filter && !is_silent && !command.has(Trait::Echoes)
    }

    /// Where a later command's output starts, if nothing marks it: after the last line that goes on with the error.
    fn end_of_trouble(&self, sign_end: usize, limit: usize) -> usize {
        let is_of_a_trace = |at: &usize| self.lines[*at].is_frame() || self.lines[*at].indent >= 4;
        // Python names the exception after the frames.
        let trace_end = (sign_end..limit).take_while(is_of_a_trace).last().map_or(sign_end, |last| limit.min(last + 2));
        let last_bad = (sign_end..limit).rfind(|&at| sounds_bad(self.lines[at].whole));
        trace_end.max(last_bad.map_or(0, |last| last + 1))
    }

    /// For a step that only a status shows to have failed.
    fn lines_without_signs(&self, step: usize) -> Range<usize> {
        let total = self.lines.len();
        let is_alone = (0..self.commands().len()).all(|other| other == step || !self.prints_by_itself(other));
        let Some(section) = self.section_of(step) else { return if is_alone { 0..total } else { 0..0 } };
        let earlier = self.signs.iter().filter(|owned| owned.owner < step && owned.sure);
        let start = earlier.map(|owned| owned.sign.lines.end).fold(section.start, usize::max);
        let later = self.signs.iter().filter(|owned| owned.owner > step && owned.sign.lines.start >= start);
        let end = later.map(|owned| owned.sign.lines.start).fold(section.end.max(start), usize::min);
        // Some clients put the errors before or after all output, where no echo divides them.
        let is_the_only_failure = self.outcomes.iter().filter(|outcome| outcome.is_failure()).count() <= 1;
        let is_echoed = self.echoes.failed.iter().any(|(exit, _)| exit.deciders.contains(&step));
        if start == end && is_the_only_failure && !is_echoed { 0..total } else { start..end }
    }
}

//! Gathers what a reader recognises into runs.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::mention::{Mention, by_name, complete_names};
use crate::steps::reports::{Counts, Report, Verdict};

struct Run {
    lines: Range<usize>,
    mentions: Vec<Mention>,
    /// Tests that passed when they were tried again, each with the number of mentions that came before.
    withdrawn: HashMap<String, usize>,
    /// The runner's final list of failures, if all of it was shown.
    confirmed: Option<HashSet<String>>,
    /// It failed in a way that its counts may not show.
    is_broken: bool,
    last_word: Option<Verdict>,
    counts: Option<Counts>,
}

/// The runs of one format. A reader tells it of each line that it recognises, in order.
pub(super) struct Runs {
    format: &'static str,
    ended: Vec<Report>,
    current: Option<Run>,
}

impl Runs {
    pub fn new(format: &'static str) -> Self {
        Self { format, ended: Vec::new(), current: None }
    }

    /// Whether a run has begun and has not had its last word. Lines that any program might print count only then.
    pub fn is_under_way(&self) -> bool {
        self.current.as_ref().is_some_and(|run| run.last_word.is_none())
    }

    /// Whether the run under way has named a failing test.
    pub fn has_failures(&self) -> bool {
        self.is_under_way() && self.current.as_ref().is_some_and(|run| !run.mentions.is_empty())
    }

    /// The last word of the latest run, if it has had one.
    pub fn last_word(&self) -> Option<Verdict> {
        self.current.as_ref()?.last_word
    }

    pub fn counts(&self) -> Option<Counts> {
        self.current.as_ref()?.counts
    }

    /// A line that only comes first in a run.
    pub fn start(&mut self, at: usize) {
        self.end();
        self.progress(at);
    }

    /// A line that comes before a run's last word.
    pub fn progress(&mut self, at: usize) {
        self.under_way(at..at + 1);
    }

    pub fn fail(&mut self, mention: Mention) {
        self.under_way(mention.lines.clone()).mentions.push(mention);
    }

    /// A line that says that the run failed, whatever its counts will be.
    pub fn break_down(&mut self, at: usize) {
        self.under_way(at..at + 1).is_broken = true;
    }

    /// The test passed when it was tried again.
    pub fn withdraw(&mut self, name: &str) {
        if let Some(run) = &mut self.current {
            run.withdrawn.insert(name.to_owned(), run.mentions.len());
        }
    }

    /// Only these failed in the end: any other passed when it was tried again, or was meant to fail.
    pub fn confirm(&mut self, names: HashSet<String>) {
        if let Some(run) = &mut self.current {
            (run.confirmed, run.is_broken) = (Some(names), false);
        }
    }

    /// A summary whose counts are the last word.
    pub fn sum_up(&mut self, lines: Range<usize>, counts: Counts) {
        self.conclude(lines, verdict_of(counts), Some(counts));
    }

    pub fn conclude(&mut self, lines: Range<usize>, verdict: Verdict, counts: Option<Counts>) {
        // Failures that a summary does not own are from an earlier run, whose end was cut off.
        let has_failed_tests = |run: &Run| !run.is_broken && run.failures().next().is_some();
        if verdict != Verdict::Failed && self.current.as_ref().is_some_and(has_failed_tests) {
            self.end();
        }
        let run = self.under_way(lines);
        (run.last_word, run.counts) = (Some(verdict), counts);
    }

    /// A failure that the runner lists after its summary.
    pub fn recap(&mut self, mention: Mention) {
        match &mut self.current {
            Some(run) if run.last_word == Some(Verdict::Failed) => {
                run.cover(&mention.lines);
                run.mentions.push(mention);
            }
            _ => self.fail(mention),
        }
    }

    /// A line that follows a summary, and is no report by itself.
    pub fn trail(&mut self, at: usize) {
        if let Some(run) = &mut self.current {
            run.cover(&(at..at + 1));
        }
    }

    /// A line that follows the summary of a failed run, and says so by itself.
    pub fn trail_failure(&mut self, at: usize) {
        if self.last_word() == Some(Verdict::Failed) {
            self.trail(at);
        } else {
            self.conclude(at..at + 1, Verdict::Failed, None);
        }
    }

    pub fn end(&mut self) {
        if let Some(run) = self.current.take() {
            self.ended.push(run.report(self.format));
        }
    }

    pub fn reports(mut self) -> Vec<Report> {
        self.end();
        self.ended
    }

    fn under_way(&mut self, lines: Range<usize>) -> &mut Run {
        if !self.is_under_way() {
            self.end();
        }
        let run = self.current.get_or_insert_with(|| Run::new(lines.clone()));
        run.cover(&lines);
        run
    }
}

pub(super) fn verdict_of(counts: Counts) -> Verdict {
    match counts {
        Counts { failed: 1.., .. } => Verdict::Failed,
        Counts { passed: 1.., .. } => Verdict::Passed,
        _ => Verdict::Open,
    }
}

impl Run {
    fn new(lines: Range<usize>) -> Self {
        Self {
            lines,
            mentions: Vec::new(),
            withdrawn: HashMap::new(),
            confirmed: None,
            is_broken: false,
            last_word: None,
            counts: None,
        }
    }

    fn cover(&mut self, lines: &Range<usize>) {
        self.lines = self.lines.start.min(lines.start)..self.lines.end.max(lines.end);
    }

    fn failures(&self) -> impl Iterator<Item = &Mention> {
        let stands = |(place, mention): &(usize, &Mention)| {
            self.withdrawn.get(&mention.name).is_none_or(|before| place >= before)
                && self.confirmed.as_ref().is_none_or(|names| names.contains(&mention.name))
        };
        self.mentions.iter().enumerate().filter(stands).map(|(_, mention)| mention)
    }

    fn report(mut self, format: &'static str) -> Report {
        complete_names(&mut self.mentions);
        let failing = by_name(self.failures());
        let has_failed = self.is_broken || !failing.is_empty();
        let verdict = if has_failed { Verdict::Failed } else { self.last_word.unwrap_or(Verdict::Open) };
        Report { format, lines: self.lines, verdict, counts: self.counts, failing }
    }
}

//! Gathers what a reader recognises into runs, and each test's mentions into one failing entry.

use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::Range;

use crate::steps::reports::{Counts, Failing, Report, Verdict};

/// One place that tells of a failing test: a progress line, its details, or its entry in a summary.
pub(super) struct Mention {
    name: String,
    reason: String,
    /// The reason may be shortened, so one from another mention is preferred.
    is_brief: bool,
    lines: Range<usize>,
    naming: Naming,
}

/// Some runners print a test's whole name in one place and a part of it in another. A key ties the two together.
enum Naming {
    Whole { key: Option<String> },
    Partial { key: String },
}

impl Mention {
    pub fn new(name: impl Into<String>, lines: Range<usize>) -> Self {
        Self { name: name.into(), reason: String::new(), is_brief: false, lines, naming: Naming::Whole { key: None } }
    }

    pub fn line(name: impl Into<String>, at: usize) -> Self {
        Self::new(name, at..at + 1)
    }

    pub fn because(self, reason: Option<&str>) -> Self {
        Self { reason: reason.unwrap_or_default().trim().to_owned(), ..self }
    }

    pub fn briefly_because(self, reason: Option<&str>) -> Self {
        Self { is_brief: true, ..self.because(reason) }
    }

    /// Lends its name to a partial mention with the same key.
    pub fn known_as(self, key: impl Into<String>) -> Self {
        Self { naming: Naming::Whole { key: Some(key.into()) }, ..self }
    }

    /// Its name is only the best guess, for when no whole mention has the same key.
    pub fn partial(self, key: impl Into<String>) -> Self {
        Self { naming: Naming::Partial { key: key.into() }, ..self }
    }
}

struct Run {
    lines: Range<usize>,
    mentions: Vec<Mention>,
    /// Tests that passed when they were tried again.
    withdrawn: HashSet<String>,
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
        Self { lines, mentions: Vec::new(), withdrawn: HashSet::new(), is_broken: false, last_word: None, counts: None }
    }

    fn cover(&mut self, lines: &Range<usize>) {
        self.lines = self.lines.start.min(lines.start)..self.lines.end.max(lines.end);
    }

    fn failures(&self) -> impl Iterator<Item = &Mention> {
        self.mentions.iter().filter(|mention| !self.withdrawn.contains(&mention.name))
    }

    fn report(mut self, format: &'static str) -> Report {
        complete_names(&mut self.mentions);
        let failing = by_name(self.failures());
        let has_failed = self.is_broken || !failing.is_empty();
        let verdict = if has_failed { Verdict::Failed } else { self.last_word.unwrap_or(Verdict::Open) };
        Report { format, lines: self.lines, verdict, counts: self.counts, failing }
    }
}

/// Tests that share a key are mentioned in the same order in both places.
fn complete_names(mentions: &mut [Mention]) {
    let mut whole_names = HashSet::new();
    let mut by_key: HashMap<String, VecDeque<String>> = HashMap::new();
    for mention in mentions.iter() {
        if let Naming::Whole { key: Some(key) } = &mention.naming
            && whole_names.insert(mention.name.clone())
        {
            by_key.entry(key.clone()).or_default().push_back(mention.name.clone());
        }
    }
    for mention in mentions.iter_mut().filter(|mention| !whole_names.contains(&mention.name)) {
        if let Naming::Partial { key } = &mention.naming
            && let Some(names) = by_key.get_mut(key)
        {
            mention.name.clone_from(&names[0]);
            names.rotate_left(1);
        }
    }
}

fn by_name<'a>(mentions: impl Iterator<Item = &'a Mention>) -> Vec<Failing> {
    let mut failing: Vec<Failing> = Vec::new();
    let mut places = HashMap::new();
    let mut explained = HashSet::new();
    for Mention { name, reason, is_brief, lines, .. } in mentions {
        let place = *places.entry(name).or_insert_with(|| {
            failing.push(Failing { name: name.clone(), ..Failing::default() });
            failing.len() - 1
        });
        let one = &mut failing[place];
        if !reason.is_empty() && ((!is_brief && explained.insert(place)) || one.reason.is_empty()) {
            one.reason.clone_from(reason);
        }
        match one.lines.last_mut() {
            Some(last) if (last.start..=last.end).contains(&lines.start) => last.end = last.end.max(lines.end),
            _ => one.lines.push(lines.clone()),
        }
    }
    failing
}

/// Joins the reports of a run's parts (its packages, or its test programs) into one, which passed if any part did.
pub(super) fn joined(parts: Vec<Report>) -> Option<Report> {
    let has = |verdict| parts.iter().any(|part| part.verdict == verdict);
    let verdict = [Verdict::Failed, Verdict::Passed].into_iter().find(|verdict| has(*verdict));
    let start = parts.iter().map(|part| part.lines.start).min()?;
    let end = parts.iter().map(|part| part.lines.end).max()?;
    let counts = parts.iter().filter_map(|part| part.counts).reduce(|sum, more| Counts {
        passed: sum.passed.saturating_add(more.passed),
        failed: sum.failed.saturating_add(more.failed),
        skipped: sum.skipped.saturating_add(more.skipped),
    });
    let format = parts[0].format;
    let mut failing: Vec<Failing> = Vec::new();
    let mut places: HashMap<String, usize> = HashMap::new();
    for one in parts.into_iter().flat_map(|part| part.failing) {
        if let Some(&place) = places.get(&one.name) {
            failing[place].lines.extend(one.lines);
            if failing[place].reason.is_empty() {
                failing[place].reason = one.reason;
            }
        } else {
            places.insert(one.name.clone(), failing.len());
            failing.push(one);
        }
    }
    Some(Report { format, lines: start..end, verdict: verdict.unwrap_or(Verdict::Open), counts, failing })
}

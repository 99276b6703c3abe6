//! Gathers what single lines say into one report for each run of a tool.

use std::collections::HashMap;
use std::ops::Range;

use super::clue::{Clue, Finding, Reading, Severity};
use super::position::{Position, at_margin};
use super::shapes::{end_of_details, is_of_diff};
use crate::base::lines::Line;
use crate::base::scan::Scan;
use crate::steps::reports::{Counts, Failing, Report, Verdict};

/// After so many lines of something else, a finding is taken for another run's.
const LONGEST_GAP: usize = 60;

/// What it means when the very same finding is printed again.
#[derive(Clone, Copy, PartialEq)]
pub enum Repeats {
    AnotherRun,
    SameRun,
    /// The tool shows too little of a position to tell.
    AnotherFinding,
}

pub fn gather<'a>(
    format: &'static str,
    repeats: Repeats,
    lines: &[Line<'a>],
    mut read: impl FnMut(usize) -> Reading<'a>,
) -> Vec<Report> {
    let mut run = Run::default();
    let mut reports = Vec::new();
    let mut at = 0;
    while let Some(line) = lines.get(at) {
        // What a diff shows of a file is no report, though its unchanged lines may look like indented findings.
        if line.whole.starts_with("@@ -") {
            at = end_of_details(lines, at, is_of_diff);
            continue;
        }
        let Some((clue, end)) = read(at) else {
            run.gap += if starts_another_command(line) { LONGEST_GAP } else { 1 };
            at += 1;
            continue;
        };
        if !run.goes_on_with(&clue, repeats) {
            reports.extend(std::mem::take(&mut run).report(format));
        }
        run.add(clue, at..end, repeats);
        at = end;
    }
    reports.extend(run.report(format));
    reports
}

/// A script runner's echo of a command, or a heading that was echoed between two.
fn starts_another_command(line: &Line<'_>) -> bool {
    at_margin(line).is_some_and(|text| text.starts_with_any(&["$ ", "> ", "== ", "===", "--- "]))
}

#[derive(Default)]
struct Run<'a> {
    lines: Range<usize>,
    /// Each with the lines that tell of it.
    findings: Vec<(Finding<'a>, Vec<Range<usize>>)>,
    /// Where each finding that has a place stands in `findings`.
    seen: HashMap<Key<'a>, usize>,
    errors: Option<u32>,
    failed: bool,
    warnings_fail: bool,
    ended: bool,
    /// How many lines of something else have followed it.
    gap: usize,
}

impl<'a> Run<'a> {
    fn goes_on_with(&self, clue: &Clue<'a>, repeats: Repeats) -> bool {
        let passed = self.ended && !self.failed;
        self.gap < LONGEST_GAP
            && match clue {
                Clue::Start => false,
                Clue::Aside => !self.ended || self.gap == 0,
                Clue::Finding(finding) => {
                    !self.ended && (repeats != Repeats::AnotherRun || !self.seen.contains_key(&key(finding)))
                }
                Clue::Total(0) => !self.ended && !self.failed,
                Clue::Total(_) | Clue::Failing(_) => !self.ended,
                Clue::Failed => !passed || self.gap == 0,
                Clue::FailedByWarnings => true,
            }
    }

    fn add(&mut self, clue: Clue<'a>, lines: Range<usize>, repeats: Repeats) {
        self.lines = if self.lines.is_empty() { lines.clone() } else { self.lines.start..lines.end };
        self.gap = 0;
        match clue {
            Clue::Start | Clue::Aside => {}
            Clue::Finding(finding) => self.add_finding(finding, lines, repeats),
            Clue::Failing(errors) => (self.failed, self.errors) = (true, errors.or(self.errors)),
            Clue::Total(errors) => (self.ended, self.failed, self.errors) = (true, errors > 0, Some(errors)),
            Clue::Failed => (self.ended, self.failed) = (true, true),
            Clue::FailedByWarnings => (self.ended, self.failed, self.warnings_fail) = (true, true, true),
        }
    }

    fn add_finding(&mut self, finding: Finding<'a>, lines: Range<usize>, repeats: Repeats) {
        self.failed |= finding.severity == Severity::Error;
        let mut index = self.findings.len();
        if finding.place != Position::default() && repeats != Repeats::AnotherFinding {
            index = *self.seen.entry(key(&finding)).or_insert(index);
        }
        match self.findings.get_mut(index) {
            Some((_, told)) => told.push(lines),
            None => self.findings.push((finding, vec![lines])),
        }
    }

    fn report(self, format: &'static str) -> Option<Report> {
        let verdict = match (self.failed, self.ended) {
            (true, _) => Verdict::Failed,
            (false, true) => Verdict::Passed,
            (false, false) if self.findings.is_empty() => return None,
            (false, false) => Verdict::Open,
        };
        let may_be_errors = self.findings.iter().filter(|(finding, _)| finding.severity != Severity::Warning).count();
        let all_are_errors = self.errors.is_some_and(|errors| errors as usize >= may_be_errors);
        let fails = |finding: &Finding<'_>| match finding.severity {
            Severity::Error => true,
            Severity::Warning => self.warnings_fail,
            Severity::Unshown => self.warnings_fail || all_are_errors,
        };
        let failing = self.findings.into_iter().filter(|(finding, _)| fails(finding));
        let failing = failing.map(|(finding, lines)| named(finding, lines, format)).collect();
        // A count of errors says nothing of a run that failed for something else.
        let errors = self.errors.filter(|errors| !self.warnings_fail && (*errors > 0) == self.failed);
        let counts = errors.map(|failed| Counts { failed, ..Counts::default() });
        Some(Report { format, lines: self.lines, verdict, counts, failing })
    }
}

/// What is the same when a finding is printed again.
#[derive(PartialEq, Eq, Hash)]
struct Key<'a> {
    place: Position<'a>,
    rule: Option<String>,
    reason: String,
}

fn key<'a>(finding: &Finding<'a>) -> Key<'a> {
    Key { place: finding.place, rule: finding.rule.clone(), reason: finding.reason.clone() }
}

fn named(Finding { place, rule, reason, .. }: Finding<'_>, lines: Vec<Range<usize>>, format: &str) -> Failing {
    let file = place.file.replace('\\', "/");
    let name = match (file.trim_start_matches("./"), rule.as_deref()) {
        ("", None) => format.to_owned(),
        ("", Some(only)) | (only, None) => only.to_owned(),
        (file, Some(rule)) => format!("{file} {rule}"),
    };
    Failing { name, reason, rule, package: None, lines }
}

//! Reads what test runners, linters and compilers report: counts, and every failing test or finding.
//!
//! A reader gets output as an agent saw it, so it may be cut by `head`, `tail` or `grep`, and mixed with the output of
//! other commands. It reads the output alone, and does not know what ran.

mod findings;
mod runners;
mod tasks;

use std::ops::Range;

pub(crate) use self::findings::{AnalyzerLevel, AnalyzerLine};
use crate::base::digest;
use crate::base::lines::Line;

/// One run of one tool, or as much of it as was shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    /// The reader's name, by which the tool catalogue says who prints it.
    pub format: &'static str,
    /// From its first line that was recognised to its last.
    pub lines: Range<usize>,
    pub verdict: Verdict,
    /// From the tool's own summary, if that was shown.
    pub counts: Option<Counts>,
    /// In the order of the output, each once. Warnings that do not fail the run are left out.
    pub failing: Vec<Failing>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The tool's own last word says so.
    Passed,
    /// A test or check failed, or the run broke down.
    Failed,
    /// Nothing failed in what is shown, but the tool's last word is missing, or no test ran.
    Open,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub passed: u32,
    /// Failed tests and tests that could not run, or findings.
    pub failed: u32,
    pub skipped: u32,
}

/// A test that failed, or a finding of a linter or compiler.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Failing {
    /// A test's name as its runner lists it, or a finding's file and rule. It holds no position and no duration.
    pub name: String,
    /// The first line of why, without a position. Empty if it was not shown.
    pub reason: String,
    /// The rule or code that a finding breaks.
    pub rule: Option<String>,
    /// The package that a test belongs to, where its name does not say and the runner does.
    pub package: Option<String>,
    /// The lines that tell of this one alone: its heading and details, and its entry in a summary.
    pub lines: Vec<Range<usize>>,
}

impl Failing {
    /// The same from run to run, while it fails for the same reason.
    pub fn identity(&self) -> String {
        let reason: String = self.reason.chars().filter(|c| !c.is_ascii_digit()).collect();
        digest::of(&[&self.name, &reason])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Tests,
    Findings,
}

/// Reads one format.
struct Reader {
    format: &'static str,
    /// Every report of this format holds one of these. Without one in the output, the reader is not run.
    marks: &'static [&'static str],
    read: fn(&[Line<'_>]) -> Vec<Report>,
}

fn readers() -> impl Iterator<Item = (Subject, &'static Reader)> {
    let of = |subject, readers: &'static [Reader]| readers.iter().map(move |reader| (subject, reader));
    of(Subject::Tests, runners::READERS).chain(of(Subject::Findings, findings::READERS))
}

/// The name of every format that can be read.
pub fn formats() -> impl Iterator<Item = &'static str> {
    readers().map(|(_, reader)| reader.format)
}

impl Report {
    pub fn subject(&self) -> Subject {
        readers().find(|(_, reader)| reader.format == self.format).map_or(Subject::Findings, |(subject, _)| subject)
    }
}

/// The rule of a finding that only says that a file is not formatted.
pub const UNFORMATTED: &str = "format";
/// Stands for whichever rules a linter says that it can mend by itself.
pub const FIXABLE: &str = "fixable";
const RULES_KEPT: usize = 6;

/// The first few rules that the findings break, each after its report's format: `ruff F401`.
pub fn broken_rules(reports: &[&Report], output: &str) -> Vec<String> {
    let linter = reports.iter().find(|report| report.failing.iter().any(|finding| finding.rule.is_some()));
    let offers_a_fix = |_: &_| output.contains("fixable with the `--fix`") || output.contains(" autocorrectable");
    let mut rules = Vec::from_iter(linter.filter(offers_a_fix).map(|report| format!("{} {FIXABLE}", report.format)));
    for report in reports {
        for rule in report.failing.iter().filter_map(|finding| finding.rule.as_ref()) {
            let rule = format!("{} {rule}", report.format);
            if rules.len() < RULES_KEPT && !rules.contains(&rule) {
                rules.push(rule);
            }
        }
    }
    rules
}

/// Every report in `lines`, which were split from `output`, in the order in which they start.
pub fn read(output: &str, lines: &[Line<'_>]) -> Vec<Report> {
    let is_marked = |reader: &&Reader| reader.marks.iter().any(|mark| output.contains(mark));
    let marked: Vec<&Reader> = readers().map(|(_, reader)| reader).filter(is_marked).collect();
    let mut reports = tasks::read_apart(lines, |lines| marked.iter().flat_map(|reader| (reader.read)(lines)).collect());
    reports.sort_by_key(|report| report.lines.start);
    reports
}

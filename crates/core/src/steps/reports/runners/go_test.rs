//! `go test`, also under gotestsum. A test's name is `TestCart/subtest`, without its package, which is printed later
//! and often cut off. A package that did not build, or failed outside any test, is named by its import path.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::mention::Mention;
use super::parts::joined;
use super::runs::Runs;
use super::shapes::{before_duration, block, is_duration};
use super::tally::Words;
use crate::base::lines::Line;
use crate::base::scan::{Scan, located};
use crate::steps::reports::{Counts, Failing, Reader, Report, Verdict};

pub(super) const READER: Reader = Reader {
    format: "go-test",
    marks: &["FAIL", "ok  ", "ok\t", "--- PASS: ", "=== RUN ", "[no test files]", "panic: test timed out", "DONE "],
    read,
};

const GOTESTSUM: Words = Words {
    failed: &["failure", "failures", "error", "errors"],
    skipped: &["skipped"],
    total: &["tests", "test"],
    ignored: &["runs"],
    ..Words::NONE
};

enum Kind<'a> {
    /// `=== RUN   TestCart`: with `-v`, what follows is that test's output.
    Speaker(&'a str),
    TestFailed(&'a str),
    TestEnded,
    TimedOut,
    /// `ok  \tshop/cart\t0.2s`.
    Package {
        path: &'a str,
        verdict: Verdict,
    },
    /// A bare `FAIL`, which ends a package's output, and once more the run's.
    Fail,
    Pass,
    /// `# shop/cart`, above the compiler's errors.
    BuildErrors(&'a str),
    Summary(Counts),
}

/// Packages are read one by one, and joined into a run.
struct Reading<'l, 'a> {
    lines: &'l [Line<'a>],
    build_errors: HashMap<&'a str, Range<usize>>,
    /// What each test of the current package has printed under `-v`.
    printed: HashMap<&'a str, Vec<Range<usize>>>,
    package: Runs,
    packages: Vec<Report>,
    paths: HashSet<&'a str>,
    reports: Vec<Report>,
}

fn read(lines: &[Line<'_>]) -> Vec<Report> {
    let kinds: Vec<_> = lines.iter().enumerate().filter_map(|(at, line)| Some((at, classify(line)?))).collect();
    // The compiler writes to the other stream, so its errors may stand anywhere.
    let build_errors = kinds.iter().filter_map(|(at, kind)| match kind {
        Kind::BuildErrors(path) => Some((*path, output_after(lines, *at))),
        _ => None,
    });
    let mut reading = Reading {
        lines,
        build_errors: build_errors.rev().collect(),
        printed: HashMap::new(),
        package: Runs::new(READER.format),
        packages: Vec::new(),
        paths: HashSet::new(),
        reports: Vec::new(),
    };
    let mut last_at = None;
    for (at, kind) in &kinds {
        reading.take(*at, kind, last_at);
        if !matches!(kind, Kind::Fail | Kind::Pass) {
            last_at = Some(*at);
        }
    }
    reading.end_run();
    reading.reports
}

impl<'a> Reading<'_, 'a> {
    fn take(&mut self, at: usize, kind: &Kind<'a>, last_at: Option<usize>) {
        match *kind {
            Kind::Speaker(test) => {
                self.package.progress(at);
                self.printed.entry(test).or_default().push(output_after(self.lines, at));
            }
            Kind::TestFailed(test) => self.test_failed(test, at),
            Kind::TestEnded => self.package.progress(at),
            Kind::TimedOut => self.timed_out(at),
            Kind::Package { path, verdict } => self.end_package(path, verdict, at, last_at),
            Kind::Fail if self.precedes_result(at) => {}
            Kind::Fail if self.package.is_under_way() => self.package.break_down(at),
            Kind::Fail if self.packages.last().is_some_and(|last| last.lines.end == at) => {
                self.package.break_down(at);
                self.end_run();
            }
            Kind::Summary(counts) => {
                self.package.sum_up(at..at + 1, counts);
                self.close_package();
                self.end_run();
            }
            Kind::Fail | Kind::Pass | Kind::BuildErrors(_) => {}
        }
    }

    /// Whether a package's result follows this `FAIL` with only the test program's closing words between them.
    fn precedes_result(&self, at: usize) -> bool {
        let mut following = self.lines[at + 1..].iter().take(3);
        let result = following.find(|line| !line.whole.starts_with_any(&["exit status ", "coverage: "]));
        let was_built = |line: &&Line<'_>| !line.whole.ends_with(" failed]");
        matches!(result.filter(was_built).and_then(classify), Some(Kind::Package { verdict: Verdict::Failed, .. }))
    }

    fn test_failed(&mut self, test: &'a str, at: usize) {
        let heading = &self.lines[at];
        let mut has_panicked = false;
        let details = block(self.lines, at, |line| {
            has_panicked |= line.whole.starts_with("panic: ");
            let is_own = has_panicked || line.indent > heading.indent || heading.text.starts_with("===");
            is_own && classify(line).is_none()
        });
        let mut places = self.printed.remove(test).unwrap_or_default();
        places.retain(|place| place.len() > 1);
        places.push(details);
        let said: Vec<Line<'_>> = places.iter().flat_map(|place| &self.lines[place.clone()]).copied().collect();
        for place in places {
            self.package.fail(Mention::new(test, place).because(reason(&said)));
        }
    }

    /// The panic lists the tests that were still running.
    fn timed_out(&mut self, at: usize) {
        let listed = block(self.lines, at, |line| line.indent > 0);
        self.package.break_down(at);
        for line in &self.lines[listed.clone()] {
            if let Some(test) = before_duration(line.text, " (", ")") {
                self.package.fail(Mention::new(test, listed.clone()).because(Some(self.lines[at].text)));
            }
        }
    }

    fn end_package(&mut self, path: &'a str, verdict: Verdict, at: usize, last_at: Option<usize>) {
        if !self.paths.insert(path) {
            self.reports.extend(joined(std::mem::take(&mut self.packages)));
            self.paths = HashSet::from([path]);
        }
        if self.lines[at].whole.ends_with(" failed]") {
            let errors = self.build_errors.remove(path);
            let first = errors.clone().and_then(|errors| self.lines[errors].get(1));
            let reason = first.map(|line| located(line.text).map_or(line.text, |(_, message)| message));
            for place in errors.into_iter().chain(std::iter::once(at..at + 1)) {
                self.package.fail(Mention::new(path, place).because(reason));
            }
        } else if verdict == Verdict::Failed && !self.package.has_failures() {
            let since = last_at.map_or(0, |last_at| last_at + 1);
            if let Some(crash) = (since..at).find(|&at| is_crash(&self.lines[at])) {
                self.package.fail(Mention::new(path, crash..at + 1).because(reason(&self.lines[crash..at])));
            }
        }
        self.package.conclude(at..at + 1, verdict, None);
        let first = self.packages.len();
        self.close_package();
        for failing in self.packages[first..].iter_mut().flat_map(|report| &mut report.failing) {
            failing.package = Some(path.to_owned());
        }
    }

    fn close_package(&mut self) {
        let package = std::mem::replace(&mut self.package, Runs::new(READER.format));
        self.packages.extend(package.reports().into_iter().map(without_silent_parents));
        self.printed = HashMap::new();
    }

    fn end_run(&mut self) {
        let is_cut_short = self.package.is_under_way();
        self.close_package();
        self.reports.extend(joined(std::mem::take(&mut self.packages)).map(|run| match run.verdict {
            Verdict::Passed if is_cut_short => Report { verdict: Verdict::Open, ..run },
            _ => run,
        }));
        self.paths = HashSet::new();
    }
}

fn output_after(lines: &[Line<'_>], at: usize) -> Range<usize> {
    block(lines, at, |line| classify(line).is_none())
}

fn classify<'a>(line: &Line<'a>) -> Option<Kind<'a>> {
    let text = line.text;
    let is_test = |name: &&str| name.starts_with_any(&["Test", "Example", "Fuzz", "Benchmark"]) && !name.contains(' ');
    if let Some(rest) = text.strip_prefix("--- FAIL: ") {
        return Some(before_duration(rest, " (", ")").unwrap_or(rest)).filter(is_test).map(Kind::TestFailed);
    }
    if let Some(rest) = text.strip_any(&["--- PASS: ", "--- SKIP: "]) {
        return before_duration(rest, " (", ")").filter(is_test).map(|_| Kind::TestEnded);
    }
    let text = line.whole;
    if let Some(rest) = text.strip_any(&["=== RUN ", "=== CONT ", "=== NAME ", "=== PAUSE "]) {
        return Some(rest.trim_start()).filter(is_test).map(Kind::Speaker);
    }
    if let Some(rest) = text.strip_prefix("=== FAIL: ") {
        return rest.split(' ').nth(1).filter(is_test).map(Kind::TestFailed);
    }
    if let Some(rest) = text.strip_prefix("# ") {
        let path = rest.before(" [");
        return (!path.contains(' '))
            .then(|| Kind::BuildErrors(path.strip_suffix("_test").filter(|_| path != rest).unwrap_or(path)));
    }
    if let Some(rest) = text.strip_prefix("DONE ") {
        return GOTESTSUM.read(before_duration(rest, " in ", "")?).map(Kind::Summary);
    }
    match text {
        "FAIL" => Some(Kind::Fail),
        "PASS" => Some(Kind::Pass),
        _ if text.starts_with("panic: test timed out after ") => Some(Kind::TimedOut),
        _ => package(text),
    }
}

fn package(text: &str) -> Option<Kind<'_>> {
    let columns = text.strip_any(&["ok", "FAIL", "?"]).filter(|rest| rest.starts_with_any(&["\t", "  "]))?;
    let (path, rest) = columns.trim_start().split_once([' ', '\t'])?;
    let time = rest.split_whitespace().next()?;
    let has_run = time == "(cached)" || (is_duration(time) && time.contains('.'));
    let verdict = match &text[..text.len() - columns.len()] {
        "ok" if has_run && rest.ends_with("[no tests to run]") => Verdict::Open,
        "ok" if has_run => Verdict::Passed,
        "FAIL" if has_run || matches!(rest, "[build failed]" | "[setup failed]") => Verdict::Failed,
        "?" if rest.trim_start() == "[no test files]" => Verdict::Open,
        _ => return None,
    };
    Some(Kind::Package { path, verdict })
}

fn is_crash(line: &Line<'_>) -> bool {
    line.whole.starts_with_any(&["panic: ", "fatal error: "])
}

/// `t.Log` and `t.Error` print alike, so the first message that complains is taken, or else the last.
fn reason<'a>(said: &[Line<'a>]) -> Option<&'a str> {
    const COMPLAINTS: &[&str] = &["want", "xpected", "got", "should", "must", "fail", "Fail", "error", "mismatch"];
    if let Some(crash) = said.iter().find(|line| is_crash(line)) {
        return Some(crash.text.before(" [recovered"));
    }
    // testify prints a table.
    let mut table = said.iter().skip_while(|line| !line.text.starts_with("Error Trace:"));
    if let Some(error) = table.find_map(|line| line.text.strip_prefix("Error:")) {
        return Some(error);
    }
    let positioned = said.iter().filter_map(|line| located(line.text)).filter(|(path, _)| path.ends_with(".go"));
    let mut messages = positioned.map(|(_, message)| message).filter(|message| !message.is_empty());
    messages.clone().find(|message| message.has_any(COMPLAINTS)).or_else(|| messages.next_back())
}

/// A test fails with its subtests. It is a failure of its own only if it says why.
fn without_silent_parents(mut package: Report) -> Report {
    let parent = |one: &Failing| {
        one.name.match_indices('/').take(8).map(|(at, _)| one.name[..at].to_owned()).collect::<Vec<_>>()
    };
    let parents: HashSet<String> = package.failing.iter().flat_map(parent).collect();
    package.failing.retain(|one| !one.reason.is_empty() || !parents.contains(&one.name));
    package
}

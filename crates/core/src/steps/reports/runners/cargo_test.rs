//! `cargo test`. A test's name is its path in its crate, and a doctest's is its file and item.
//!
//! Code that does not compile is left to the reader of the compiler's findings: `cargo check` prints the same.

use std::collections::HashMap;

use super::mention::Mention;
use super::nextest;
use super::parts::{grouped, joined};
use super::runs::Runs;
use super::shapes::{block, body};
use super::tally::Words;
use crate::base::lines::Line;
use crate::base::scan::Scan;
use crate::steps::reports::{Counts, Reader, Report, Verdict};

pub(super) const READER: Reader = Reader {
    format: "cargo-test",
    marks: &["test result: ", " FAILED", " stdout ----", "running ", " ... ok", "test failed, to rerun", "failures:"],
    read,
};

const WORDS: Words = Words {
    passed: &["passed"],
    failed: &["failed"],
    skipped: &["ignored"],
    ignored: &["measured", "filtered out"],
    ..Words::NONE
};

enum Kind<'a> {
    /// Cargo has compiled, and a new run begins.
    Built,
    /// Cargo names the next test program.
    Program,
    /// `running 5 tests`.
    Running,
    Passed,
    Failed(&'a str),
    /// `---- name stdout ----`.
    Heading(&'a str),
    /// `failures:`, above the details and again above the names.
    Failures,
    /// `successes:`, with `--show-output`.
    Successes,
    Summary(Counts),
    /// Cargo's own word that a test program failed.
    Rerun,
}

fn read(lines: &[Line<'_>]) -> Vec<Report> {
    // One report for each test program, and the lines that say whether the next is of the same run.
    let mut programs = Runs::new(READER.format);
    let (mut builds, mut announcements) = (Vec::new(), Vec::new());
    let (mut among_successes, mut is_under_nextest) = (None, false);
    let mut panics = HashMap::new();
    for (at, line) in lines.iter().enumerate() {
        is_under_nextest |= nextest::is_output_heading(line) && line.text.contains("STDOUT");
        if let Some(test) = panicking_thread(line) {
            panics.insert(test, at);
        }
        match classify(line) {
            Some(Kind::Summary(_)) if is_under_nextest => is_under_nextest = false,
            _ if is_under_nextest => {}
            Some(Kind::Built) => builds.push(at),
            Some(Kind::Program) => announcements.push(at),
            Some(Kind::Running) => {
                programs.start(at);
                among_successes = None;
                panics = HashMap::new();
            }
            Some(Kind::Passed) => programs.progress(at),
            Some(Kind::Failed(test)) => programs.fail(Mention::line(name(test), at)),
            Some(Kind::Heading(test)) => {
                let details = block(lines, at, |line| classify(line).is_none());
                let reason = reason(body(lines, &details));
                if !among_successes.unwrap_or(reason.is_none()) {
                    programs.fail(Mention::new(name(test), details).because(reason));
                }
            }
            Some(Kind::Successes) => among_successes = Some(true),
            Some(Kind::Failures) => {
                among_successes = Some(false);
                let names = block(lines, at, |line| line.indent == 4 && is_test(line.text));
                if !lines.get(names.end).is_some_and(|line| line.whole.starts_with("test result: "))
                    && !programs.has_failures()
                {
                    continue;
                }
                for (at, line) in lines.iter().enumerate().take(names.end).skip(at + 1) {
                    // Without capture there are no details, but the panic names its test.
                    if let Some(panic_at) = panics.remove(line.text) {
                        let panic = block(lines, panic_at, |line| !ends_panic(line));
                        let reason = reason(&lines[panic.clone()]);
                        programs.fail(Mention::new(name(line.text), panic).because(reason));
                    }
                    programs.fail(Mention::line(name(line.text), at));
                }
            }
            Some(Kind::Summary(counts)) => programs.sum_up(at..at + 1, counts),
            Some(Kind::Rerun) => programs.trail_failure(at),
            None => {}
        }
    }
    into_runs(programs.reports(), &builds, &announcements, lines)
}

/// A run goes on until Cargo builds again. After a failure it goes on only if Cargo announces another program.
fn into_runs(programs: Vec<Report>, builds: &[usize], announcements: &[usize], lines: &[Line<'_>]) -> Vec<Report> {
    let runs = grouped(programs, |last, program| {
        let is_between = |marks: &[usize]| {
            let next = marks.get(marks.partition_point(|&at| at < last.lines.end));
            next.is_some_and(|&at| at < program.lines.start)
        };
        !is_between(builds) && (last.verdict != Verdict::Failed || is_between(announcements))
    });
    let join = |programs: Vec<Report>| {
        let is_cut_short = programs.last()?.counts.is_none();
        let run = joined(programs)?;
        let goes_on = lines.get(run.lines.end).is_some_and(|next| matches!(classify(next), Some(Kind::Program)));
        let is_open = run.verdict == Verdict::Passed && (is_cut_short || (goes_on && run.lines.end + 1 == lines.len()));
        Some(if is_open { Report { verdict: Verdict::Open, ..run } } else { run })
    };
    runs.into_iter().filter_map(join).collect()
}

fn classify<'a>(line: &Line<'a>) -> Option<Kind<'a>> {
    if line.text.starts_with("Finished ") && line.text.contains(" target(s) in ") {
        return Some(Kind::Built);
    }
    if line.text.starts_with("Doc-tests ") || (line.text.starts_with("Running ") && line.text.contains("deps")) {
        return Some(Kind::Program);
    }
    let text = line.whole;
    if let Some(list) = text.strip_any(&["test result: ok. ", "test result: FAILED. "]) {
        return WORDS.read(list.before("; finished in ")).map(Kind::Summary);
    }
    if let Some((test, outcome)) = text.strip_prefix("test ").and_then(|rest| rest.split_once(" ... ")) {
        return match outcome {
            "FAILED" => Some(Kind::Failed(test)),
            "ok" => Some(Kind::Passed),
            _ => None,
        };
    }
    if let Some(test) = text.strip_suffix(" --- FAILED") {
        return is_test(test).then_some(Kind::Failed(test));
    }
    if let Some(test) = text.strip_prefix("---- ").and_then(|rest| rest.strip_suffix(" stdout ----")) {
        return Some(Kind::Heading(test));
    }
    match text {
        "failures:" => Some(Kind::Failures),
        "successes:" => Some(Kind::Successes),
        _ if text.starts_with_any(&["error: test failed, to rerun ", "error: doctest failed, to rerun "]) => {
            Some(Kind::Rerun)
        }
        _ => matches!(text.strip_prefix("running ")?.after_number()?, " test" | " tests").then_some(Kind::Running),
    }
}

fn is_test(text: &str) -> bool {
    (!text.contains(' ') && !text.starts_with('+')) || text.contains(" (line ")
}

fn name(test: &str) -> &str {
    test.before(" (line ").before(" - should panic").trim_end_matches(" -")
}

fn panicking_thread<'a>(line: &Line<'a>) -> Option<&'a str> {
    let (thread, rest) = line.text.strip_prefix("thread '")?.split_once('\'')?;
    rest.contains(" panicked at ").then_some(thread)
}

fn ends_panic(line: &Line<'_>) -> bool {
    line.text.starts_with("note: run with ") || panicking_thread(line).is_some() || classify(line).is_some()
}

/// Why a Rust test failed, from what it printed.
pub(super) fn reason<'a>(details: &[Line<'a>]) -> Option<&'a str> {
    let Some(at) = details.iter().position(|line| panicking_thread(line).is_some()) else {
        let mut texts = details.iter().map(|line| line.text);
        let said =
            texts.find(|text| text.starts_with_any(&["Error: ", "error: ", "error[", "note: test did not panic"]))?;
        return Some(said.strip_prefix("note: ").map_or(said, |note| note.before(" at ")));
    };
    // Before Rust 1.73 the message was quoted on the same line.
    match details[at].text.after(" panicked at '") {
        Some(quoted) => Some(quoted.rsplit_once("', ").map_or(quoted, |(message, _)| message)),
        None => details.get(at + 1).map(|line| line.text),
    }
}

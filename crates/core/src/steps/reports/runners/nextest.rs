//! `cargo nextest`. A test's name is its test program and its path, such as `shop::price rounds`.

use super::cargo_test;
use super::mention::Mention;
use super::runs::Runs;
use super::shapes::{block, body, is_duration};
use super::tally::Words;
use crate::base::lines::Line;
use crate::base::scan::Scan;
use crate::steps::reports::{Counts, Reader, Report};

pub(super) const READER: Reader = Reader { format: "nextest", marks: &["s] ", " across ", "test run failed"], read };

const WORDS: Words = Words {
    passed: &["passed"],
    failed: &["failed", "timed out", "exec failed"],
    skipped: &["skipped"],
    ..Words::NONE
};

enum Kind<'a> {
    Start,
    Passed(&'a str),
    Failed {
        name: &'a str,
        status: &'a str,
    },
    /// A test that is slow, skipped or about to be tried again.
    Aside,
    Summary(Counts),
    RunFailed,
}

fn read(lines: &[Line<'_>]) -> Vec<Report> {
    let mut runs = Runs::new(READER.format);
    for (at, line) in lines.iter().enumerate() {
        match classify(line) {
            Some(Kind::Start) => runs.start(at),
            Some(Kind::Passed(name)) => {
                runs.progress(at);
                runs.withdraw(name);
            }
            Some(Kind::Failed { name, status }) => {
                let has_output = lines.get(at + 1).is_some_and(is_output_heading);
                let details =
                    block(lines, at, |line| has_output && classify(line).is_none() && !line.text.starts_with("──────"));
                runs.recap(match cargo_test::reason(body(lines, &details)) {
                    Some(reason) => Mention::new(name, details).because(Some(reason)),
                    None => {
                        Mention::new(name, details).briefly_because(Some(status).filter(|status| *status != "FAIL"))
                    }
                });
            }
            Some(Kind::Summary(counts)) => runs.sum_up(at..at + 1, counts),
            Some(Kind::RunFailed) => runs.trail_failure(at),
            Some(Kind::Aside) | None => {}
        }
    }
    runs.reports()
}

/// `stdout ───`, or in older versions `--- STDOUT: name ---`.
pub(super) fn is_output_heading(line: &Line<'_>) -> bool {
    let is_framed = line.text.starts_with_any(&["--- ", "──── "]) && line.text.has_any(&["STDOUT:", "STDERR:"]);
    is_framed || line.text.starts_with_any(&["stdout ─", "stderr ─", "output ─"])
}

fn classify<'a>(line: &Line<'a>) -> Option<Kind<'a>> {
    if let Some(rest) = line.text.strip_prefix("Starting ") {
        let programs = rest.after_number()?.strip_any(&[" tests across ", " test across "])?;
        return programs.after_number()?.starts_with(" binar").then_some(Kind::Start);
    }
    if line.whole == "error: test run failed" {
        return Some(Kind::RunFailed);
    }
    // `TRY 2 FAIL [   0.017s] (2/5) shop cart::adds_up`.
    let attempt = line.text.strip_prefix("TRY ").and_then(Scan::after_number);
    let text = attempt.map_or(line.text, str::trim_start);
    let (status, rest) = text.starts_with(char::is_uppercase).then(|| text.split_once(" ["))??;
    let (time, rest) = rest.split_once("] ")?;
    let name = if rest.starts_with('(') { rest.after(") ")? } else { rest }.trim();
    match status {
        _ if !is_duration(time.trim_start_matches([' ', '>'])) => None,
        "Summary" => summary(rest).map(Kind::Summary),
        "PASS" | "LEAK" => Some(Kind::Passed(name)),
        "FAIL" | "TIMEOUT" | "TMT" | "LEAK-FAIL" | "FAIL + LEAK" | "XFAIL" | "ABORT" | "ABRT" | "SEGV" => {
            Some(Kind::Failed { name, status })
        }
        _ if status.starts_with("SIG") => Some(Kind::Failed { name, status }),
        _ => status.starts_with_any(&["SLOW", "FLAKY", "RETRY", "DELAY", "TERMINATING"]).then_some(Kind::Aside),
    }
}

/// `5 tests run: 2 passed (1 slow, 1 flaky), 3 failed, 1 skipped`.
fn summary(text: &str) -> Option<Counts> {
    let parts = text.after(" run: ")?.split(", ");
    WORDS.add_up(parts.filter(|part| part.contains('(') || !part.ends_with(')')).map(|part| part.before(" (")))
}

//! CTest. A test's name is the one that `add_test` gave it.

use super::mention::Mention;
use super::runs::Runs;
use super::shapes::{block, body};
use super::tally::out_of;
use crate::base::lines::Line;
use crate::base::scan::{Scan, located};
use crate::steps::reports::{Counts, Reader, Report, Verdict};

pub(super) const READER: Reader = Reader {
    format: "ctest",
    marks: &["Test project ", " Test ", "% tests passed", "tests FAILED:", "running CTest", "No tests were found"],
    read,
};

enum Kind<'a> {
    Start,
    TestStarts,
    /// `1/6 Test #1: cart ....***Failed    0.00 sec`.
    Result {
        name: &'a str,
        status: &'a str,
    },
    Summary {
        failed: u32,
        total: u32,
    },
    /// `The following tests FAILED:`.
    Failures,
    /// `Errors while running CTest`.
    RunFailed,
    NoTests,
}

fn read(lines: &[Line<'_>]) -> Vec<Report> {
    let mut runs = Runs::new(READER.format);
    let mut skipped = 0;
    for (at, line) in lines.iter().enumerate() {
        match classify(line) {
            Some(Kind::Start) => {
                runs.start(at);
                skipped = 0;
            }
            Some(Kind::Result { name, status: "Passed" }) => {
                runs.progress(at);
                runs.withdraw(name);
            }
            Some(Kind::Result { status: "Skipped", .. }) => {
                runs.progress(at);
                skipped += 1;
            }
            Some(Kind::Result { status: "Not Run (Disabled)", .. }) => runs.progress(at),
            Some(Kind::Result { name, status }) => {
                let details = block(lines, at, |line| classify(line).is_none());
                let reason = reason(body(lines, &details)).or(Some(status).filter(|status| *status != "Failed"));
                runs.fail(Mention::new(name, details).because(reason));
            }
            Some(Kind::Summary { failed, total }) => {
                runs.sum_up(
                    at..at + 1,
                    out_of(total, Counts { passed: 0, failed, skipped: std::mem::take(&mut skipped) }),
                );
            }
            Some(Kind::Failures) => {
                runs.trail_failure(at);
                for (at, (name, status)) in (at + 1..).zip(lines[at + 1..].iter().map_while(listed)) {
                    runs.recap(
                        Mention::line(name, at).briefly_because(Some(status).filter(|status| *status != "Failed")),
                    );
                }
            }
            Some(Kind::RunFailed) => runs.trail_failure(at),
            Some(Kind::NoTests) => runs.conclude(at..at + 1, Verdict::Open, None),
            Some(Kind::TestStarts) | None => {}
        }
    }
    runs.reports()
}

fn classify<'a>(line: &Line<'a>) -> Option<Kind<'a>> {
    let text = line.text;
    if let Some(timed) = text.strip_suffix(" sec") {
        return result(timed);
    }
    if let Some(rest) = line.whole.after_number().and_then(|rest| rest.strip_prefix("% tests passed")) {
        let (failed, total) = rest.rsplit_once(" out of ")?;
        let failed = failed.strip_prefix(", ").map_or(Some(0), |failed| failed.before(" ").parse().ok())?;
        return Some(Kind::Summary { failed, total: total.parse().ok()? });
    }
    if let Some(rest) = text.strip_prefix("Start ") {
        return rest.trim_start().after_number()?.starts_with(": ").then_some(Kind::TestStarts);
    }
    match line.whole {
        "The following tests FAILED:" => Some(Kind::Failures),
        "Errors while running CTest" => Some(Kind::RunFailed),
        "No tests were found!!!" => Some(Kind::NoTests),
        _ => line.whole.strip_prefix("Test project ").filter(|path| path.contains('/')).map(|_| Kind::Start),
    }
}

fn result(timed: &str) -> Option<Kind<'_>> {
    let test =
        timed.trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, '/' | ' ')).strip_prefix("Test ")?;
    let test = test.trim_start().strip_prefix('#')?.after_number()?.strip_prefix(": ")?;
    let test = test.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let (name, status) = test.split_once(" ..")?;
    Some(Kind::Result {
        name,
        status: status.trim_start_matches(['.', '*', ' ']).before("  ").before("***").trim_end(),
    })
}

/// `3 - crash (SEGFAULT)`, perhaps with labels after it.
fn listed<'a>(line: &Line<'a>) -> Option<(&'a str, &'a str)> {
    let (name, status) = line.text.after_number()?.strip_prefix(" - ")?.rsplit_once(" (")?;
    Some((name, status.before(")")))
}

/// A test is any program, so this is its first line that complains. GoogleTest puts the message on the next.
fn reason<'a>(output: &[Line<'a>]) -> Option<&'a str> {
    let at = output
        .iter()
        .position(|line| line.text.has_any(&["error", "Error", "ERROR", "fail", "Fail", "FAIL", "Assert"]))?;
    let message = located(output[at].text).map_or(output[at].text, |(_, message)| message);
    if matches!(message, "Failure" | "FAILED:") { output.get(at + 1).map(|line| line.text) } else { Some(message) }
}

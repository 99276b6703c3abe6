//! Gradle. A test's name is `Class > method`. Passing tests print nothing, so the build's result is the last word, and
//! a build that ran no task for tests is read too.

use super::mention::Mention;
use super::runs::Runs;
use super::shapes::{block, first_detail, is_duration};
use super::tally::{Words, sum};
use crate::base::lines::Line;
use crate::base::scan::{Scan, is_word};
use crate::steps::reports::{Counts, Reader, Report, Verdict};

pub(super) const READER: Reader =
    Reader { format: "gradle", marks: &[" FAILED", "BUILD SUCCESSFUL", " completed, "], read };

const WORDS: Words =
    Words { failed: &["failed"], skipped: &["skipped"], total: &["tests completed", "test completed"], ..Words::NONE };

/// What the tasks for tests have shown of the current build.
#[derive(Default)]
struct Tasks {
    counts: Option<Counts>,
    counted_at: usize,
    any_ran: bool,
    any_idle: bool,
}

fn read(lines: &[Line<'_>]) -> Vec<Report> {
    let mut runs = Runs::new(READER.format);
    let mut tasks = Tasks::default();
    for (at, line) in lines.iter().enumerate() {
        if let Some(name) = test(line, " FAILED") {
            let details = block(lines, at, |line| line.indent >= 4);
            let reason = first_detail(lines, &details).map(without_position);
            runs.fail(Mention::new(name, details).because(reason));
        } else if let Some(name) = test(line, " PASSED") {
            runs.progress(at);
            runs.withdraw(name);
        } else if let Some(outcome) = test_task(line) {
            if outcome == "FAILED" {
                runs.break_down(at)
            } else {
                runs.progress(at)
            }
            match outcome {
                "NO-SOURCE" | "SKIPPED" => tasks.any_idle = true,
                _ => tasks.any_ran = true,
            }
        } else if let Some(counts) = counts(line) {
            runs.break_down(at);
            tasks.counted_at = at;
            tasks.counts = Some(tasks.counts.map_or(counts, |earlier| sum(earlier, counts)));
        } else if is_result(line, "BUILD FAILED") {
            runs.conclude(at..at + 1, Verdict::Failed, std::mem::take(&mut tasks).counts);
        } else if is_result(line, "BUILD SUCCESSFUL") {
            let Tasks { counts, any_ran, any_idle, .. } = std::mem::take(&mut tasks);
            runs.conclude(at..at + 1, if any_idle && !any_ran { Verdict::Open } else { Verdict::Passed }, counts);
        }
    }
    if tasks.counts.is_some() {
        runs.conclude(tasks.counted_at..tasks.counted_at + 1, Verdict::Failed, tasks.counts);
    }
    runs.reports()
}

fn test<'a>(line: &Line<'a>, outcome: &str) -> Option<&'a str> {
    let name = line.whole.strip_suffix(outcome)?;
    let (class, _) = name.split_once(" > ")?;
    (class.starts_with(is_word) && !class.contains([':', '/'])).then_some(name)
}

/// What follows `> Task :app:testDebugUnitTest`, which is nothing if the task ran.
fn test_task<'a>(line: &Line<'a>) -> Option<&'a str> {
    let rest = line.whole.strip_prefix("> Task :")?;
    let (path, outcome) = rest.split_once(' ').unwrap_or((rest, ""));
    let task = path.rsplit(':').next()?;
    (task == "test" || (task.ends_with("Test") && !task.starts_with_any(&["compile", "assemble", "package", "lint"])))
        .then_some(outcome)
}

/// `5 tests completed, 3 failed, 1 skipped`.
fn counts(line: &Line<'_>) -> Option<Counts> {
    line.whole.after_number().filter(|rest| rest.starts_with(" test"))?;
    WORDS.read(line.whole).filter(|counts| counts.failed > 0)
}

fn is_result(line: &Line<'_>, result: &str) -> bool {
    line.whole.strip_prefix(result).and_then(|rest| rest.strip_prefix(" in ")).is_some_and(is_duration)
}

/// The short form of an exception is `java.lang.AssertionError at CartTest.java:6`.
fn without_position(reason: &str) -> &str {
    Some(reason.before(" at ")).filter(|class| !class.contains(' ')).unwrap_or(reason)
}

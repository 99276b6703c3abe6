//! Jest. A test's name is `suite › title`, without its file, which is printed far above it. A file that did not load
//! is named by its path.

use super::mention::Mention;
use super::runs::{Runs, verdict_of};
use super::shapes::{Outline, before_duration, block, first_detail, is_script};
use super::tally::Words;
use crate::base::lines::Line;
use crate::base::scan::Scan;
use crate::steps::reports::{Counts, Reader, Report, Verdict};

pub(super) const READER: Reader =
    Reader { format: "jest", marks: &["FAIL ", "PASS ", "● ", " total", "No tests found"], read };

const WORDS: Words = Words {
    passed: &["passed"],
    failed: &["failed"],
    skipped: &["skipped", "todo"],
    ignored: &["total"],
    ..Words::NONE
};

const NOT_LOADED: &str = "Test suite failed to run";

fn read(lines: &[Line<'_>]) -> Vec<Report> {
    let mut runs = Runs::new(READER.format);
    let mut failed_file = None;
    // Only `--verbose` lists a file's tests, right under its name.
    let mut list: Option<Outline<'_>> = None;
    let mut next = 0;
    for (at, line) in lines.iter().enumerate() {
        if at < next {
            continue;
        }
        if let Some((path, has_failed)) = file(line) {
            if has_failed {
                runs.break_down(at)
            } else {
                runs.progress(at)
            }
            failed_file = has_failed.then_some(path);
            list = has_failed.then(Outline::default);
        } else if let Some(title) = heading(line) {
            list = None;
            let details = block(lines, at, |line| line.indent > 2);
            let is_sure = failed_file.is_some() || title == NOT_LOADED || title.contains(" › ");
            let is_traced = lines[details.clone()].iter().any(|line| line.is_pointer());
            let is_in_filtered_list = lines.get(at + 1).is_some_and(|next| {
                tests(next).is_some_and(|tests| tests.failed > 0) || heading(next).is_some_and(|it| it.contains(" › "))
            });
            if is_test(title) && (is_sure || is_traced || is_in_filtered_list) {
                let reason = first_detail(lines, &details);
                let name = if title == NOT_LOADED { failed_file.unwrap_or(title) } else { title };
                next = details.end;
                runs.fail(
                    Mention::new(name, details).because(reason).known_as(name.rsplit(" › ").next().unwrap_or(name)),
                );
                if title == NOT_LOADED {
                    runs.break_down(at);
                }
            }
        } else if suites(line).or_else(|| tests(line)).is_some() {
            next = sum_up(lines, at, &mut runs);
            (failed_file, list) = (None, None);
        } else if line.whole.starts_with("No tests found, exiting with code ") {
            runs.conclude(at..at + 1, Verdict::Open, None);
        } else if let Some(outline) = list.as_mut().filter(|_| line.indent > 0) {
            if let Some(test) = line.text.strip_any(&["✕ ", "× "]) {
                let title = before_duration(test, " (", ")").unwrap_or(test);
                runs.fail(Mention::line(outline.name(line.indent, title, " › "), at).partial(title));
            } else {
                outline.enter(line);
            }
        }
    }
    runs.reports()
}

/// `FAIL src/cart.test.js (5.2 s)`, perhaps with a project's name before the path.
fn file<'a>(line: &Line<'a>) -> Option<(&'a str, bool)> {
    let rest = line.text.strip_any(&["FAIL ", "PASS "]).filter(|_| line.indent <= 1)?;
    let words: Vec<&str> = rest.before(" (").split_whitespace().take(3).collect();
    let path = *words.last().filter(|path| words.len() < 3 && is_script(path))?;
    (!rest.contains(" > ")).then(|| (path, line.text.starts_with('F')))
}

fn heading<'a>(line: &Line<'a>) -> Option<&'a str> {
    line.text.strip_prefix("● ").filter(|_| matches!(line.indent, 0 | 2))
}

/// Logs, warnings and open handles get the same bullet.
fn is_test(title: &str) -> bool {
    const NOTICES: &[&str] =
        &[" ", "Validation ", "Deprecation ", "Multiple configs", "Cannot log after", "Unrecognized "];
    title != "Console" && !title.starts_with_any(NOTICES)
}

fn suites(line: &Line<'_>) -> Option<Counts> {
    let list = line.whole.strip_prefix("Test Suites: ")?.strip_suffix(" total")?;
    // The last part is `3`, or `1 of 3`.
    list.rsplit_once(", ").map_or(Some(Counts::default()), |(list, _)| WORDS.read(list))
}

fn tests(line: &Line<'_>) -> Option<Counts> {
    WORDS.read(line.whole.strip_prefix("Tests: ").filter(|list| list.ends_with(" total"))?)
}

/// Reads the summary that starts at `at`, and returns where it ends.
fn sum_up(lines: &[Line<'_>], at: usize, runs: &mut Runs) -> usize {
    const LATER_ROWS: &[&str] = &["Snapshots: ", "Time: ", "Ran all test suites"];
    let suites = suites(&lines[at]);
    let tests_at = at + usize::from(suites.is_some());
    let tests = lines.get(tests_at).and_then(tests);
    let end =
        block(lines, if tests.is_some() { tests_at } else { at }, |row| row.whole.starts_with_any(LATER_ROWS)).end;
    let has_failed = suites.is_some_and(|suites| suites.failed > 0);
    let verdict = if has_failed { Verdict::Failed } else { tests.or(suites).map_or(Verdict::Open, verdict_of) };
    runs.conclude(at..end, verdict, tests);
    end
}

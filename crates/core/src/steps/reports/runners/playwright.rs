//! Playwright Test. A test's name is `[project] › file › suite › title`.

use std::collections::HashSet;

use super::mention::Mention;
use super::runs::Runs;
use super::shapes::{before_duration, block, first_detail, is_script, numbered};
use super::tally::{Words, count};
use crate::base::lines::Line;
use crate::base::scan::Scan;
use crate::steps::reports::{Reader, Report};

pub(super) const READER: Reader = Reader { format: "playwright", marks: &[" › ", " passed (", " worker"], read };

const WORDS: Words = Words {
    passed: &["passed", "flaky"],
    failed: &["failed", "interrupted", "error was not a part of any test", "errors were not a part of any test"],
    skipped: &["skipped", "did not run"],
    ..Words::NONE
};

/// `[chromium] › cart.spec.js:3:1 › adds up`.
struct Test<'a> {
    name: String,
    /// Up to the position. A failure's heading adds the failing step to the name, and is known by this.
    place: &'a str,
}

fn read(lines: &[Line<'_>]) -> Vec<Report> {
    let mut runs = Runs::new(READER.format);
    let (mut next, mut has_banner) = (0, false);
    for (at, line) in lines.iter().enumerate() {
        if at < next {
            continue;
        }
        if is_banner(line) {
            runs.start(at);
            has_banner = true;
        } else if let Some(test) = heading(line) {
            let details = block(lines, at, |line| line.indent > 2);
            next = details.end;
            let reason = first_detail(lines, &details);
            runs.fail(Mention::new(test.name, details).because(reason).partial(test.place));
        } else if let Some(test) = listed(line, &["✘ ", "x "]) {
            runs.fail(Mention::line(test.name, at).known_as(test.place));
        } else if let Some(test) = listed(line, &["✓ ", "ok "]) {
            runs.progress(at);
            runs.withdraw(&test.name);
        } else if counted(line).is_some() {
            next = sum_up(lines, at, has_banner, &mut runs);
            has_banner &= runs.is_under_way();
        }
    }
    runs.reports()
}

/// `Running 5 tests using 1 worker`.
fn is_banner(line: &Line<'_>) -> bool {
    let rest = line.whole.strip_prefix("Running ").and_then(Scan::after_number);
    let workers = rest.and_then(|rest| rest.strip_any(&[" tests using ", " test using "]));
    workers.and_then(Scan::after_number).is_some_and(|rest| rest.starts_with(" worker"))
}

fn test(text: &str) -> Option<Test<'_>> {
    let text = text.trim_end_matches(['─', '=', ' ']);
    let file_at = if text.starts_with('[') { text.find("] › ")? + "] › ".len() } else { 0 };
    let (located, titles) = text[file_at..].split_once(" › ")?;
    let (path, position) = located.split_once(':')?;
    let is_test = is_script(path) && !path.contains(' ') && position.split(':').all(Scan::is_number);
    let (project, place) = (&text[..file_at], &text[..file_at + located.len()]);
    is_test.then(|| Test { name: format!("{project}{path} › {titles}"), place })
}

fn heading<'a>(line: &Line<'a>) -> Option<Test<'a>> {
    test(numbered(line.text)?.1)
}

/// `✘  2 test (retry #1) (14ms)`.
fn listed<'a>(line: &Line<'a>, marks: &[&str]) -> Option<Test<'a>> {
    let text = line.text.strip_any(marks)?.trim_start().after_number()?.trim_start();
    test(before_duration(text, " (", ")").unwrap_or(text).before(" (retry #"))
}

/// `2 failed` or `1 passed (5.2s)`, without the duration.
fn counted<'a>(line: &Line<'a>) -> Option<&'a str> {
    line.text.after_number().filter(|_| line.indent <= 2)?;
    let text = before_duration(line.text, " (", ")").unwrap_or(line.text.before(", see above"));
    WORDS.add_up([text]).map(|_| text)
}

/// Reads the summary that starts at `at`, in which tests stand under their count, and returns where it ends.
fn sum_up(lines: &[Line<'_>], at: usize, has_banner: bool, runs: &mut Runs) -> usize {
    let mut rows: Vec<&str> = Vec::new();
    let mut failed = HashSet::new();
    let mut is_sure = runs.is_under_way();
    let mut end = at;
    while let Some(line) = lines.get(end) {
        if let Some(row) = counted(line) {
            let word = |row| count(row).map(|(_, word)| word);
            let starts_again = rows.iter().any(|seen| word(seen) == word(row) || seen.ends_with("passed"));
            if starts_again && !row.ends_with("any test") || rows.len() > 8 {
                break;
            }
            is_sure |= row.ends_with("passed") && row != line.text;
            rows.push(row);
        } else if let Some(test) = test(line.text) {
            if rows.last().is_some_and(|row| !row.ends_with("flaky")) {
                failed.insert(test.name.clone());
                runs.fail(Mention::line(test.name, end).known_as(test.place));
            }
            is_sure = true;
        } else {
            break;
        }
        end += 1;
    }
    let counts = WORDS.add_up(rows.iter().copied()).unwrap_or_default();
    let owns_failures = has_banner || counts.failed > 0 || rows.iter().any(|row| row.ends_with("flaky"));
    if runs.is_under_way() && owns_failures && failed.len() == counts.failed as usize {
        runs.confirm(failed);
    }
    if is_sure {
        runs.sum_up(at..end, counts);
    }
    end
}

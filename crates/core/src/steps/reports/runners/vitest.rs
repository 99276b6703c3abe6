//! Vitest. A test's name is `file > suite > title`, and a file that did not load is named by its path.

use std::ops::Range;

use super::mention::Mention;
use super::runs::{Runs, verdict_of};
use super::shapes::{before_duration, block, body, first_detail, framed, is_script};
use super::tally::Words;
use crate::base::lines::Line;
use crate::base::scan::Scan;
use crate::steps::reports::{Counts, Reader, Report, Verdict};

pub(super) const READER: Reader =
    Reader {
        format: "vitest", marks: &["RUN  v", "FAIL  ", "Test Files  ", "Tests  ", "⎯", "× ", "❯ ", "✓ "], read
    };

const WORDS: Words = Words {
    passed: &["passed"],
    failed: &["failed", "error", "errors"],
    skipped: &["skipped", "todo", "expected fail"],
    ignored: &["test", "tests"],
    ..Words::NONE
};

enum Kind<'a> {
    Start,
    /// `❯ cart.test.ts (4 tests | 2 failed)`.
    File {
        path: &'a str,
        has_failed: bool,
    },
    /// `FAIL  cart.test.ts > adds up`.
    Heading(&'a str),
    /// `⎯⎯ Failed Tests 2 ⎯⎯`.
    Failures,
    /// `⎯⎯ Unhandled Rejection ⎯⎯`.
    Unhandled(&'a str),
    Rule,
    /// `Test Files  1 passed (1)`.
    Files(Counts),
    Tests(Counts),
}

fn read(lines: &[Line<'_>]) -> Vec<Report> {
    let mut runs = Runs::new(READER.format);
    let mut file = None;
    let mut next = 0;
    // Details go to the other stream, so they may all follow their summary.
    let mut are_details_late = false;
    for (at, line) in lines.iter().enumerate() {
        if at < next {
            continue;
        }
        let tell = if are_details_late { Runs::recap } else { Runs::fail };
        match classify(line) {
            Some(Kind::Start) => {
                runs.start(at);
                file = None;
            }
            Some(Kind::File { path, has_failed }) => {
                if has_failed {
                    runs.break_down(at)
                } else {
                    runs.progress(at)
                }
                file = has_failed.then_some(path);
            }
            Some(Kind::Heading(_)) => {
                // Tests that failed with the same error share its details.
                let headings = block(lines, at, |line| matches!(classify(line), Some(Kind::Heading(_))));
                let details = details(lines, headings.end - 1);
                for (at, line) in lines.iter().enumerate().take(headings.end).skip(at) {
                    let Some(Kind::Heading(name)) = classify(line) else { continue };
                    let reason = first_detail(lines, &details);
                    tell(&mut runs, Mention::line(name, at).known_as(key(name)).because(reason));
                    if details.len() > 1 {
                        tell(&mut runs, Mention::new(name, details.start + 1..details.end).because(reason));
                    }
                    if !name.contains(" > ") && runs.is_under_way() {
                        runs.break_down(at);
                    }
                }
                (next, file) = (details.end, None);
            }
            Some(Kind::Failures) if are_details_late => runs.trail(at),
            Some(Kind::Failures) => runs.break_down(at),
            Some(Kind::Unhandled(title)) => tell(&mut runs, unhandled(title, lines, at)),
            Some(Kind::Files(_) | Kind::Tests(_)) => {
                next = sum_up(lines, at, &mut runs);
                let mut later = lines[next..].iter().filter_map(classify);
                are_details_late = !later.any(|kind| matches!(kind, Kind::Start | Kind::Files(_) | Kind::Tests(_)));
                file = None;
            }
            Some(Kind::Rule) => {}
            None => {
                if let Some(mention) = crossed(lines, at, file) {
                    runs.fail(mention);
                }
            }
        }
    }
    runs.reports()
}

fn classify<'a>(line: &Line<'a>) -> Option<Kind<'a>> {
    let text = line.text;
    if text.starts_with('⎯') {
        return Some(match framed(text, '⎯') {
            Some(title) if title.starts_with("Failed ") || title == "Unhandled Errors" => Kind::Failures,
            Some(title) if title.ends_with_any(&[" Error", " Rejection", " Exception"]) => Kind::Unhandled(title),
            _ => Kind::Rule,
        });
    }
    if let Some(list) = text.strip_prefix("Test Files  ") {
        return counts(list).map(Kind::Files);
    }
    if let Some(list) = text.strip_prefix("Tests  ") {
        return counts(list).map(Kind::Tests);
    }
    if line.indent > 1 {
        return None;
    }
    if let Some(version) = text.strip_any(&["RUN  v", "DEV  v"]) {
        return version.after_number().map(|_| Kind::Start);
    }
    if let Some(test) = text.strip_prefix("FAIL  ") {
        let is_whole_file = test.ends_with(" ]") && !test.contains(" > ");
        let name = from_file(if is_whole_file { test.before(" [ ") } else { test })?;
        return (is_whole_file || name.contains(" > ")).then_some(Kind::Heading(name));
    }
    let (path, rest) = text.strip_any(&["✓ ", "❯ ", "↓ "])?.split_once(" (")?;
    let counts = WORDS.read(rest.before(")"))?;
    Some(Kind::File { path: from_file(path.trim_end())?, has_failed: counts.failed > 0 })
}

fn counts(list: &str) -> Option<Counts> {
    if list == "no tests" { Some(Counts::default()) } else { WORDS.read(list.strip_suffix(')')?.before(" (")) }
}

/// Without a project's label, which is printed one way with colours and another without.
fn from_file(test: &str) -> Option<&str> {
    let head = test.before(" > ");
    is_script(head).then(|| &test[head.rfind(' ').map_or(0, |space| space + 1)..])
}

/// The list under a file may leave out a test's suites.
fn key(name: &str) -> String {
    format!("{} {}", name.before(" > "), name.rsplit(" > ").next().unwrap_or(name))
}

fn details(lines: &[Line<'_>], at: usize) -> Range<usize> {
    block(lines, at, |line| classify(line).is_none())
}

/// `× adds up 8ms`, under its file or with it, and perhaps `→ reason` below.
fn crossed(lines: &[Line<'_>], at: usize, file: Option<&str>) -> Option<Mention> {
    let test = lines[at].text.strip_prefix("× ")?.before(" (retry x");
    let test = before_duration(test, " ", "").unwrap_or(test);
    let name = match from_file(test).filter(|name| name.contains(" > ")) {
        Some(name) => name.to_owned(),
        None => format!("{} > {test}", file?),
    };
    let details = block(lines, at, |line| line.text.starts_with("→ "));
    let reason = first_detail(lines, &details).and_then(|text| text.strip_prefix("→ "));
    // Its reason lacks the error's class, so the one under the test's heading is preferred.
    Some(Mention::new(&name, details).partial(key(&name)).briefly_because(reason))
}

fn unhandled(title: &str, lines: &[Line<'_>], at: usize) -> Mention {
    let details = details(lines, at);
    let origin = body(lines, &details).iter().find_map(|line| line.text.strip_prefix("This error originated in \""));
    let name = origin.map_or(title.to_owned(), |path| format!("{} > {title}", path.before("\"")));
    let reason = first_detail(lines, &details);
    Mention::new(name, details).because(reason)
}

/// Reads the summary that starts at `at`, and returns where it ends.
fn sum_up(lines: &[Line<'_>], at: usize, runs: &mut Runs) -> usize {
    const LATER_ROWS: &[&str] = &["Type Errors  ", "Errors  ", "Start at  ", "Duration  "];
    let files = match classify(&lines[at]) {
        Some(Kind::Files(files)) => Some(files),
        _ => None,
    };
    let tests_at = at + usize::from(files.is_some());
    let tests = match lines.get(tests_at).and_then(classify) {
        Some(Kind::Tests(tests)) => Some(tests),
        _ => None,
    };
    let end = block(lines, if tests.is_some() { tests_at } else { at }, |row| row.text.starts_with_any(LATER_ROWS)).end;
    let errors = lines[at..end].iter().find_map(|row| WORDS.read(row.text.strip_prefix("Errors  ")?));
    let errors = errors.map_or(0, |errors| errors.failed);
    let tests = tests.map(|tests| Counts { failed: tests.failed.saturating_add(errors), ..tests });
    let has_failed = errors > 0 || files.is_some_and(|files| files.failed > 0);
    let verdict = if has_failed { Verdict::Failed } else { tests.or(files).map_or(Verdict::Open, verdict_of) };
    runs.conclude(at..end, verdict, tests);
    end
}

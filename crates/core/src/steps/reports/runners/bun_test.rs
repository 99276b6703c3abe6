//! `bun test`. A test's name is `suite > title`, without its file, which is printed far above it.

use std::ops::Range;

use super::mention::Mention;
use super::runs::Runs;
use super::shapes::{before_duration, block, body, is_break, is_exception, is_rule, is_script};
use super::tally::{Words, count, out_of};
use crate::base::lines::Line;
use crate::base::scan::Scan;
use crate::steps::reports::{Reader, Report, Verdict};

pub(super) const READER: Reader = Reader {
    format: "bun-test",
    marks: &["bun test v", "(fail) ", "(pass) ", " pass", " fail", " across ", "# Unhandled error between tests"],
    read,
};

const WORDS: Words = Words {
    passed: &["pass"],
    failed: &["fail"],
    skipped: &["skip", "todo"],
    ignored: &["error", "errors", "filtered out", "expect() calls"],
    ..Words::NONE
};

fn read(lines: &[Line<'_>]) -> Vec<Report> {
    let mut runs = Runs::new(READER.format);
    let mut file = None;
    // A test's error comes before its name, and after whatever was recognised last.
    let mut unclaimed = 0;
    for (at, line) in lines.iter().enumerate() {
        if at < unclaimed {
            continue;
        }
        let mut end = at + 1;
        if line.whole.strip_prefix("bun test v").is_some_and(|version| version.after_number().is_some()) {
            runs.start(at);
            file = None;
        } else if let Some(name) = failed_test(line, runs.is_under_way()) {
            let timeout =
                lines.get(end).and_then(|line| line.text.strip_prefix("^ ")).filter(|_| lines[end].indent > 0);
            let error = last_error(lines, unclaimed..at).filter(|_| timeout.is_none());
            end += usize::from(timeout.is_some());
            let reason = timeout.or(error.map(|(_, reason)| reason));
            runs.fail(Mention::new(name, error.map_or(at, |(start, _)| start)..end).because(reason));
        } else if line.whole.starts_with_any(&["(pass) ", "(skip) ", "(todo) "]) {
            runs.progress(at);
        } else if line.whole == "# Unhandled error between tests" {
            let details = unhandled_error(lines, at);
            let reason = body(lines, &details).iter().map(|line| line.whole).find(|text| is_exception(text));
            end = details.end;
            runs.break_down(at);
            runs.fail(Mention::new(file.unwrap_or("Unhandled error between tests"), details).because(reason));
        } else if let Some(path) = line.whole.strip_suffix(':').filter(|path| is_script(path) && !path.contains(' ')) {
            file = Some(path.trim_start_matches("::group::"));
        } else if is_count(line) || tests_run(line).is_some() {
            end = sum_up(lines, at, &mut runs);
        } else if !is_break(line) && !line.whole.starts_with("✓ ") {
            continue;
        }
        unclaimed = end;
    }
    runs.reports()
}

/// With colours the mark is a cross, which other programs print too.
fn failed_test<'a>(line: &Line<'a>, is_under_way: bool) -> Option<&'a str> {
    let untimed = |text| before_duration(text, " [", "]");
    match line.whole.strip_prefix("(fail) ") {
        Some(test) => Some(untimed(test).unwrap_or(test).before(" (attempt ")),
        None => line.whole.strip_prefix("✗ ").and_then(untimed).filter(|_| is_under_way),
    }
}

/// Where the last error starts, with the source that is quoted above it, and its message.
fn last_error<'a>(lines: &[Line<'a>], among: Range<usize>) -> Option<(usize, &'a str)> {
    let at = among.clone().rfind(|&at| is_exception(lines[at].whole))?;
    let quoted = lines[among.start..at].iter().rev().take_while(|line| line.is_source()).count();
    Some((at - quoted, lines[at].text))
}

/// The error stands between two rules.
fn unhandled_error(lines: &[Line<'_>], at: usize) -> Range<usize> {
    let mut rules = 0;
    block(lines, at, |line| {
        let belongs =
            rules < 2 && !is_count(line) && !line.whole.starts_with_any(&["(pass) ", "(fail) ", "# Unhandled"]);
        rules += usize::from(is_rule(line.whole, '-'));
        belongs
    })
}

fn is_count(line: &Line<'_>) -> bool {
    line.indent <= 2 && line.text.after_number().is_some() && WORDS.add_up([line.text]).is_some()
}

/// `Ran 8 tests across 3 files. [29.00ms]`.
fn tests_run(line: &Line<'_>) -> Option<u32> {
    let (total, rest) = line.whole.strip_prefix("Ran ")?.split_once(' ')?;
    total.parse().ok().filter(|_| rest.starts_with_any(&["tests across ", "test across "]))
}

/// Reads the summary that starts at `at`, one count on each line, and returns where it ends.
fn sum_up(lines: &[Line<'_>], at: usize, runs: &mut Runs) -> usize {
    let mut shown: Vec<(u32, &str)> = Vec::new();
    let mut end = at;
    while let Some(line) = lines.get(end) {
        match count(line.text).filter(|_| is_count(line)) {
            Some((number, word)) if shown.iter().all(|(_, seen)| *seen != word) => shown.push((number, word)),
            None if line.text.contains("snapshots") && line.text.len() < 60 => {}
            _ => break,
        }
        end += 1;
    }
    let number_of = |wanted: &str| shown.iter().find(|(_, word)| *word == wanted).map(|(number, _)| *number);
    let listed = lines[at..end].iter().filter(|line| is_count(line)).map(|line| line.text);
    let mut counts = WORDS.add_up(listed).unwrap_or_default();
    let total = lines.get(end).and_then(tests_run);
    end += usize::from(total.is_some());
    let errors = number_of("error").or(number_of("errors")).unwrap_or(0);
    match (number_of("pass"), number_of("fail"), total) {
        (None, None, None) => {}
        (None, Some(0), None) if errors == 0 => runs.conclude(at..end, Verdict::Passed, None),
        (_, None, _) if errors == 0 => {
            runs.progress(at);
            runs.trail(end - 1);
            runs.end();
        }
        (passed, ..) => {
            if passed.is_none() {
                counts = out_of(total.unwrap_or(0), counts);
            }
            // A file that does not load is counted as both.
            counts.failed = counts.failed.max(errors);
            runs.sum_up(at..end, counts);
        }
    }
    end
}

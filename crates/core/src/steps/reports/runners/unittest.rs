//! Python's unittest, and Django's runner. A test's name is its dotted path, with a subtest's parameters after it.

use super::mention::Mention;
use super::runs::Runs;
use super::shapes::{block, body, is_duration, is_exception, is_rule, python_exception};
use super::tally::{Words, out_of};
use crate::base::lines::Line;
use crate::base::scan::{Scan, is_word};
use crate::steps::reports::{Counts, Reader, Report, Verdict};

pub(super) const READER: Reader =
    Reader { format: "unittest", marks: &["Ran ", "FAIL", "ERROR", "OK (", "UNEXPECTED SUCCESS: ", " ... "], read };

const WORDS: Words = Words {
    failed: &["failures", "errors", "unexpected successes"],
    skipped: &["skipped", "expected failures", "SKIP"],
    ..Words::NONE
};

fn read(lines: &[Line<'_>]) -> Vec<Report> {
    let mut runs = Runs::new(READER.format);
    let mut ran = None;
    for (at, line) in lines.iter().enumerate() {
        if let Some(total) = tests_run(line) {
            ran = Some((at, total));
            if lines.get(at + 1).and_then(last_word).is_none() {
                runs.progress(at);
            }
        } else if let Some((verdict, counts)) = last_word(line) {
            match ran.take() {
                Some((ran_at, total)) => runs.sum_up(ran_at..at + 1, out_of(total, counts)),
                None if line.whole.ends_with(')') => runs.conclude(at..at + 1, verdict, None),
                None => {}
            }
        } else if let Some(name) = heading(line) {
            let mut details = block(lines, at, |line| !ends_details(line));
            if details.len() > 1 && is_rule(lines[details.end - 1].whole, '-') {
                details.end -= 1;
            }
            let reason = reason(body(lines, &details));
            runs.fail(Mention::new(name, details).because(reason));
        } else if let Some((subject, outcome)) = line.text.rsplit_once(" ... ") {
            // A test with a docstring has its name on the line before.
            let named_before = || Some((at.checked_sub(1)?, test_name(lines[at - 1].whole)?));
            match (test_name(subject).map(|name| (at, name)).or_else(named_before), outcome) {
                (Some((start, name)), "FAIL" | "ERROR") => runs.fail(Mention::new(name, start..at + 1)),
                (Some(_), "ok") => runs.progress(at),
                _ => {}
            }
        }
    }
    runs.reports()
}

/// `Ran 6 tests in 0.002s`.
fn tests_run(line: &Line<'_>) -> Option<u32> {
    let (total, rest) = line.whole.strip_prefix("Ran ")?.split_once(' ')?;
    total.parse().ok().filter(|_| rest.strip_any(&["tests in ", "test in "]).is_some_and(is_duration))
}

/// `OK`, or `FAILED (failures=2, skipped=1)`.
fn last_word(line: &Line<'_>) -> Option<(Verdict, Counts)> {
    let (verdict, rest) = [(Verdict::Passed, "OK"), (Verdict::Failed, "FAILED"), (Verdict::Open, "NO TESTS RAN")]
        .into_iter()
        .find_map(|(verdict, word)| Some((verdict, line.whole.strip_prefix(word)?)))?;
    if rest.is_empty() && verdict != Verdict::Failed {
        return Some((verdict, Counts::default()));
    }
    let list = rest.strip_prefix(" (")?.strip_suffix(')').filter(|list| list.contains('='))?;
    Some((verdict, WORDS.read(list)?))
}

fn heading(line: &Line<'_>) -> Option<String> {
    test_name(line.whole.strip_any(&["FAIL: ", "ERROR: ", "UNEXPECTED SUCCESS: "])?)
}

fn ends_details(line: &Line<'_>) -> bool {
    is_rule(line.whole, '=') || tests_run(line).is_some() || heading(line).is_some() || last_word(line).is_some()
}

/// From `test_total (shop.CartTest.test_total) (size=2)`. Before Python 3.11 the path stops at the class.
fn test_name(text: &str) -> Option<String> {
    let (method, rest) = text.split_once(" (")?;
    let (path, subtest) = rest.split_once(')')?;
    let is_dotted = |name: &str| !name.is_empty() && name.chars().all(|c| is_word(c) || c == '.');
    let is_test = method.starts_with_any(&["test", "setUp", "tearDown", "runTest"]) || path.contains("Test");
    let is_subtest = subtest.starts_with_any(&[" (", " ["]) && subtest.ends_with([')', ']']);
    if !(is_dotted(method) && is_dotted(path) && is_test && (subtest.is_empty() || is_subtest)) {
        return None;
    }
    Some(if path.starts_with("unittest.loader.") {
        method.to_owned()
    } else if path.strip_suffix(method).is_some_and(|class| class.ends_with('.')) {
        format!("{path}{subtest}")
    } else {
        format!("{path}.{method}{subtest}")
    })
}

fn reason<'a>(details: &[Line<'a>]) -> Option<&'a str> {
    python_exception(details).or_else(|| details.iter().map(|line| line.whole).find(|text| is_exception(text)))
}

//! Minitest, also under Rails. A test's name is `Class#test_method`.

use super::mention::Mention;
use super::runs::Runs;
use super::shapes::{block, first_detail, is_duration, numbered};
use super::tally::Words;
use crate::base::lines::Line;
use crate::base::scan::Scan;
use crate::steps::reports::{Counts, Reader, Report};

pub(super) const READER: Reader =
    Reader { format: "minitest", marks: &[" assertions, ", "Failure:", "Error:\n", "# Running:", " s = "], read };

const WORDS: Words = Words {
    failed: &["failures", "errors"],
    skipped: &["skips"],
    total: &["runs", "tests"],
    ignored: &["assertions"],
    ..Words::NONE
};

fn read(lines: &[Line<'_>]) -> Vec<Report> {
    let mut runs = Runs::new(READER.format);
    for (at, line) in lines.iter().enumerate() {
        if line.whole == "# Running:" {
            runs.start(at);
        } else if let Some(counts) = summary(line) {
            runs.sum_up(at..at + 1, counts);
        } else if let Some(name) = failed_in_list(line) {
            runs.fail(Mention::line(name, at));
        } else if matches!(label(line), Some("Failure:" | "Error:"))
            && let Some(name) = lines.get(at + 1).and_then(heading)
        {
            let details = block(lines, at + 1, |line| !ends_details(line));
            runs.fail(Mention::new(name, at..details.end).because(first_detail(lines, &details)));
        }
    }
    runs.reports()
}

/// `5 runs, 2 assertions, 2 failures, 1 errors, 1 skips`.
fn summary(line: &Line<'_>) -> Option<Counts> {
    WORDS.read(Some(line.whole).filter(|text| text.ends_with(" skips") && text.contains(" assertions, "))?)
}

/// `CartTest#test_total = 0.00 s = F`, with `--verbose`.
fn failed_in_list<'a>(line: &Line<'a>) -> Option<&'a str> {
    let timed = line.whole.strip_suffix(" = F").or_else(|| line.whole.strip_suffix(" = E"))?;
    let (name, duration) = timed.rsplit_once(" = ")?;
    (is_test(name) && is_duration(duration)).then_some(name)
}

/// `1) Failure:`. Rails leaves out the number.
fn label<'a>(line: &Line<'a>) -> Option<&'a str> {
    Some(numbered(line.text).map_or(line.whole, |(_, label)| label))
        .filter(|label| matches!(*label, "Failure:" | "Error:" | "Skipped:"))
}

/// `CartTest#test_total [test/cart_test.rb:3]:`.
fn heading<'a>(line: &Line<'a>) -> Option<&'a str> {
    let text = line.whole.strip_suffix(':')?;
    let name = text.strip_suffix(']').and_then(|text| text.rsplit_once(" [")).map_or(text, |(name, _)| name);
    is_test(name).then_some(name)
}

fn is_test(name: &str) -> bool {
    name.contains("#test") && !name.starts_with([' ', '+'])
}

/// Rails ends each failure with the command that runs it again.
fn ends_details(line: &Line<'_>) -> bool {
    let is_closing = line.whole.starts_with_any(&["bin/rails test ", "rails test ", "Finished in ", "# Running:"]);
    is_closing || label(line).is_some() || summary(line).is_some()
}

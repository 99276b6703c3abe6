//! `dotnet test`, with VSTest or Microsoft.Testing.Platform. A test's name is the one that its framework displays.

use std::collections::HashSet;

use super::mention::Mention;
use super::parts::{grouped, joined};
use super::runs::{Runs, verdict_of};
use super::shapes::{before_duration, block, body, is_duration, up_to_last_indented};
use super::tally::Words;
use crate::base::lines::Line;
use crate::base::scan::Scan;
use crate::steps::reports::{Counts, Reader, Report, Verdict};

pub(super) const READER: Reader = Reader {
    format: "dotnet-test",
    marks: &["ed! ", "Failed ", "failed ", " [FAIL]", "Test Run ", "Test run ", "Test summary: ", "No test "],
    read,
};

const WORDS: Words = Words {
    passed: &["Passed", "succeeded"],
    failed: &["Failed", "failed", "error"],
    skipped: &["Skipped", "skipped"],
    ignored: &["Total", "Total tests", "total"],
    ..Words::NONE
};

enum Kind<'a> {
    Failed(&'a str),
    /// xUnit names a failure as it happens.
    Announced(&'a str),
    Passed,
    /// All counts on one line.
    Summary(Counts),
    /// A result with its counts on the lines below.
    Result {
        has_failed: bool,
    },
    NoTests,
}

fn read(lines: &[Line<'_>]) -> Vec<Report> {
    let mut assemblies = Runs::new(READER.format);
    for (at, line) in lines.iter().enumerate() {
        match classify(line) {
            Some(Kind::Failed(name)) => {
                let details = up_to_last_indented(lines, block(lines, at, |line| classify(line).is_none()), 1);
                let mut texts = body(lines, &details).iter().map(|line| line.text);
                let reason = texts.find(|text| *text != "Error Message:" && !text.starts_with("from "));
                assemblies.fail(Mention::new(name, details).because(reason));
            }
            Some(Kind::Announced(name)) => assemblies.fail(Mention::line(name, at)),
            Some(Kind::Passed) => assemblies.progress(at),
            Some(Kind::Summary(counts)) => assemblies.sum_up(at..at + 1, counts),
            Some(Kind::Result { has_failed }) => {
                let rows = block(lines, at, |row| row.text.contains(": ") && WORDS.add_up([row.text]).is_some());
                let counts = WORDS.add_up(body(lines, &rows).iter().map(|row| row.text)).filter(|_| rows.len() > 2);
                let verdict = if has_failed { Verdict::Failed } else { counts.map_or(Verdict::Passed, verdict_of) };
                assemblies.conclude(rows, verdict, counts);
            }
            Some(Kind::NoTests) => assemblies.conclude(at..at + 1, Verdict::Open, None),
            None => {}
        }
    }
    // A run goes on for as long as its summaries name other assemblies.
    let assembly = |part: &Report| lines[part.lines.end - 1].text.after(", Duration: ")?.after(" - ");
    let mut seen = HashSet::new();
    let goes_on = |last: &Report, next: &Report| {
        seen.extend(assembly(last));
        let is_other = assembly(last).is_some() && assembly(next).is_some_and(|next| !seen.contains(next));
        if !is_other {
            seen = HashSet::new();
        }
        is_other
    };
    grouped(assemblies.reports(), goes_on).into_iter().filter_map(joined).collect()
}

fn classify<'a>(line: &Line<'a>) -> Option<Kind<'a>> {
    if matches!(line.indent, 0 | 2) {
        if let Some(test) = line.text.strip_prefix("Failed ") {
            return untimed(test).map(Kind::Failed);
        }
        if let Some(test) = line.text.strip_prefix("Passed ") {
            return untimed(test).map(|_| Kind::Passed);
        }
    }
    let text = line.whole;
    if let Some(test) = text.strip_prefix("failed ") {
        let is_name = |name: &&str| !name.before("(").trim_end().contains(' ');
        return before_duration(test, " (", ")").filter(is_name).map(Kind::Failed);
    }
    if text.starts_with("[xUnit.net ") {
        return Some(Kind::Announced(text.after("] ")?.strip_suffix(" [FAIL]")?.trim_start()));
    }
    if let Some(list) = text.strip_any(&["Passed!  - ", "Failed!  - ", "Skipped! - ", "Test summary: "]) {
        return WORDS.read(list.before(", Duration: ").before(", duration: ").before(" - ")).map(Kind::Summary);
    }
    match text.before(" - ") {
        "Test Run Successful." | "Test run summary: Passed!" => Some(Kind::Result { has_failed: false }),
        "Test Run Failed." | "Test Run Aborted." | "Test run summary: Failed!" => {
            Some(Kind::Result { has_failed: true })
        }
        "Test run summary: Zero tests ran" => Some(Kind::NoTests),
        _ => text.starts_with_any(&["No test is available in ", "No test matches the given "]).then_some(Kind::NoTests),
    }
}

/// From `Shop.CartTests.AddsUp [< 1 ms]`.
fn untimed(test: &str) -> Option<&str> {
    let (name, duration) = test.strip_suffix(']')?.rsplit_once(" [")?;
    is_duration(duration.trim_start_matches("< ")).then_some(name)
}

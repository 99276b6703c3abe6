//! `deno test`. A test's name is its title, and a step's is `test ... step`. A file that threw is named by its path.

use super::mention::Mention;
use super::runs::{Runs, verdict_of};
use super::shapes::{Outline, before_duration, block, first_detail, is_script};
use super::tally::Words;
use crate::base::lines::Line;
use crate::base::scan::Scan;
use crate::steps::reports::{Counts, Reader, Report, Verdict};

pub(super) const READER: Reader = Reader {
    format: "deno-test",
    marks: &[" passed", " from ./", " ... FAILED (", " => ./", " => file:", "(uncaught error)", "error: Test failed"],
    read,
};

const WORDS: Words = Words {
    passed: &["passed"],
    failed: &["failed"],
    skipped: &["ignored"],
    ignored: &["filtered out", "measured"],
    ..Words::NONE
};

enum Kind<'a> {
    /// `running 4 tests from ./cart_test.ts`.
    File,
    /// `adds up ... FAILED (11ms)`.
    Failed(&'a str),
    /// `adds up => ./cart_test.ts:2:6`, above its details and again in the closing list.
    Heading(&'a str),
    Section,
    Summary {
        counts: Counts,
        has_failed: bool,
    },
    RunFailed,
}

fn read(lines: &[Line<'_>]) -> Vec<Report> {
    let mut runs = Runs::new(READER.format);
    let mut outline = Outline::default();
    for (at, line) in lines.iter().enumerate() {
        match classify(line) {
            Some(Kind::File) => runs.progress(at),
            Some(Kind::Failed(title)) => {
                runs.fail(Mention::line(outline.name(line.indent, title, " ... "), at).partial(title));
            }
            Some(Kind::Heading(name)) => {
                let details = block(lines, at, |line| classify(line).is_none());
                let reason = first_detail(lines, &details).and_then(|text| text.strip_prefix("error: "));
                let title = name.rsplit(" ... ").next().unwrap_or(name);
                let details = if reason.is_some() { details } else { at..at + 1 };
                runs.fail(Mention::new(name, details).because(reason).known_as(title));
            }
            Some(Kind::Summary { counts, has_failed }) => {
                runs.conclude(at..at + 1, if has_failed { Verdict::Failed } else { verdict_of(counts) }, Some(counts));
            }
            Some(Kind::RunFailed) => runs.trail_failure(at),
            Some(Kind::Section) => {}
            None => {
                if let Some(title) = line.text.strip_suffix(" ...") {
                    outline.enter(&Line { text: title, ..*line });
                }
            }
        }
    }
    runs.reports()
}

fn classify<'a>(line: &Line<'a>) -> Option<Kind<'a>> {
    if let Some(result) = before_duration(line.text, " (", ")") {
        return match result.strip_suffix(" ... FAILED") {
            Some(title) => (line.indent.is_multiple_of(2) && !title.starts_with('+')).then_some(Kind::Failed(title)),
            None => summary(result).filter(|_| line.indent == 0),
        };
    }
    let text = line.whole;
    if let Some(rest) = text.strip_prefix("running ") {
        return rest.after_number()?.starts_with_any(&[" tests from ", " test from "]).then_some(Kind::File);
    }
    if let Some(path) = text.strip_suffix(" (uncaught error)") {
        return (is_script(path) && line.indent == 0).then_some(Kind::Heading(path));
    }
    match line.text {
        "ERRORS" | "FAILURES" => Some(Kind::Section),
        "error: Test failed" => Some(Kind::RunFailed),
        _ => heading(line),
    }
}

fn heading<'a>(line: &Line<'a>) -> Option<Kind<'a>> {
    let placed = line.text.trim_end_matches(|c: char| c.is_ascii_digit() || c == ':');
    let (name, path) = (placed != line.text && is_script(placed)).then(|| placed.rsplit_once(" => "))??;
    let is_path = path.starts_with_any(&["./", "file:", "https:"]) && !path.contains(' ');
    (is_path && line.indent == 0 && !name.starts_with('+')).then_some(Kind::Heading(name))
}

/// `FAILED | 1 passed (1 step) | 3 failed (1 step) | 1 ignored`.
fn summary(text: &str) -> Option<Kind<'_>> {
    let list = text.strip_any(&["ok | ", "FAILED | "])?;
    let counts = WORDS.add_up(list.split(" | ").map(|part| part.before(" (")))?;
    Some(Kind::Summary { counts, has_failed: text.starts_with('F') })
}

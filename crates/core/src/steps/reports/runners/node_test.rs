//! The `spec` reporter of `node --test`. A test's name is its own title, since the closing list leaves out its suites.

use std::collections::HashSet;
use std::ops::Range;

use super::mention::Mention;
use super::runs::Runs;
use super::shapes::{before_duration, block, first_detail, is_exception, is_script};
use super::tap;
use crate::base::lines::Line;
use crate::base::scan::Scan;
use crate::steps::reports::{Reader, Report, Verdict};

pub(super) const READER: Reader = Reader { format: "node-test", marks: &["ℹ ", "✖ ", "✔ "], read };

const COUNT: &str = "ℹ ";

fn read(lines: &[Line<'_>]) -> Vec<Report> {
    let mut runs = Runs::new(READER.format);
    // A suite's own result follows those of its tests, and is indented less.
    let mut failed_at_depth = 0;
    let mut closing_list: Option<HashSet<String>> = None;
    let (mut next, mut last_result_end) = (0, 0);
    for (at, line) in lines.iter().enumerate() {
        if at < next {
            continue;
        }
        if line.whole == "✖ failing tests:" {
            runs.trail(at);
            closing_list = Some(HashSet::new());
        } else if let Some(name) = result(line, "✖ ") {
            let details = block(lines, at, |detail| detail.indent > line.indent && !is_marked(detail));
            let is_placed = at > 0 && lines[at - 1].whole.starts_with("test at ");
            next = details.end;
            if is_placed || closing_list.is_some() {
                let reason = first_detail(lines, &details);
                runs.recap(Mention::new(name, at - usize::from(is_placed)..next).briefly_because(reason));
                closing_list.get_or_insert_default().insert(name.to_owned());
            } else if line.indent < failed_at_depth {
                runs.progress(at);
            } else {
                runs.fail(failure(lines, name, details, last_result_end));
            }
            (failed_at_depth, last_result_end) = (line.indent, next);
        } else if result(line, "✔ ").is_some() {
            close_list(&mut closing_list, &mut runs);
            runs.progress(at);
            (failed_at_depth, last_result_end) = (failed_at_depth.min(line.indent), at + 1);
        } else if line.whole.starts_with("▶ ") {
            close_list(&mut closing_list, &mut runs);
        } else if tap::counted(line, COUNT).is_some() {
            close_list(&mut closing_list, &mut runs);
            next = tap::sum_up(lines, at, COUNT, &mut runs);
            (failed_at_depth, last_result_end) = (0, next);
        }
    }
    close_list(&mut closing_list, &mut runs);
    runs.reports()
}

/// A suite whose tests were cut off looks like a failing test, until a whole closing list leaves it out.
fn close_list(list: &mut Option<HashSet<String>>, runs: &mut Runs) {
    let Some(names) = list.take() else { return };
    let is_whole = runs.counts().is_some_and(|counts| names.len() >= counts.failed as usize);
    if is_whole && runs.last_word() == Some(Verdict::Failed) {
        runs.confirm(names);
    }
    runs.end();
}

/// `✖ adds up (1.65ms)`. Other runners round a duration, and a test that is still to do has a comment after it.
fn result<'a>(line: &Line<'a>, mark: &str) -> Option<&'a str> {
    let test = line.text.strip_prefix(mark).filter(|_| line.indent.is_multiple_of(2))?;
    let name = before_duration(test, " (", ")")?;
    (test.ends_with("ms)") && test[name.len()..].contains('.')).then_some(name)
}

fn is_marked(line: &Line<'_>) -> bool {
    line.text.starts_with_any(&["✖ ", "✔ ", "▶ ", "﹣ "])
}

/// When a whole file fails, its error is among what it printed before.
fn failure(lines: &[Line<'_>], name: &str, details: Range<usize>, since: usize) -> Mention {
    match (since..details.start).rfind(|&at| is_script(name) && is_exception(lines[at].whole)) {
        Some(at) => Mention::new(name, at..details.end).because(Some(lines[at].text)),
        None => Mention::new(name, details.clone()).because(first_detail(lines, &details)),
    }
}

//! pytest. A test's name is its node id, such as `tests/test_cart.py::TestCart::test_total[2]`.

use std::ops::Range;

use super::mention::Mention;
use super::runs::Runs;
use super::shapes::{block, body, framed, is_duration, python_exception};
use super::tally::Words;
use crate::base::lines::{Line, Tag};
use crate::base::scan::{Scan, located};
use crate::steps::reports::{Counts, Reader, Report};

pub(super) const READER: Reader = Reader {
    format: "pytest",
    marks: &[" passed", " failed", " error", " skipped", "selected", "tests ran", "FAIL", "ERROR", "== ", "__ ", "%]"],
    read,
};

const WORDS: Words = Words {
    passed: &["passed", "xpassed"],
    failed: &["failed", "error", "errors", "subtests failed"],
    skipped: &["skipped", "xfailed"],
    ignored: &["deselected", "warning", "warnings", "pytest-warnings", "rerun", "subtests passed", "subtests skipped"],
    ..Words::NONE
};

enum Kind<'a> {
    Start,
    /// `==== FAILURES ====`, `==== PASSES ====` and the like.
    Section {
        tells_of_failures: bool,
    },
    /// `____ test_total ____`.
    Heading(&'a str),
    Listed {
        id: &'a str,
        reason: Option<&'a str>,
    },
    Progress {
        shows_failure: bool,
    },
    /// `!!!! Interrupted: 1 error during collection !!!!`.
    Stop,
    Summary(Counts),
}

fn read(lines: &[Line<'_>]) -> Vec<Report> {
    let mut runs = Runs::new(READER.format);
    let mut among_failures = None;
    let mut next = 0;
    for (at, line) in lines.iter().enumerate() {
        let Some(kind) = (at >= next).then(|| classify(line)).flatten() else { continue };
        match kind {
            Kind::Start => {
                runs.start(at);
                among_failures = None;
            }
            Kind::Section { tells_of_failures } => {
                runs.progress(at);
                among_failures = Some(tells_of_failures);
            }
            Kind::Heading(title) => {
                let details = details(lines, at);
                next = details.end;
                // Passing tests get the same heading, so without its section only an error tells them apart.
                if among_failures.unwrap_or_else(|| own_lines(lines, &details).iter().any(is_error)) {
                    runs.fail(headed(title, lines, details));
                }
            }
            Kind::Listed { id, reason } => {
                runs.fail(Mention::line(id, at).briefly_because(reason).known_as(title_of(id)))
            }
            Kind::Progress { shows_failure: true } => runs.break_down(at),
            Kind::Progress { shows_failure: false } => runs.progress(at),
            Kind::Stop => runs.break_down(at),
            Kind::Summary(counts) => {
                runs.sum_up(at..at + 1, counts);
                among_failures = None;
            }
        }
    }
    runs.reports()
}

fn classify<'a>(line: &Line<'a>) -> Option<Kind<'a>> {
    let text = line.whole;
    if let Some(title) = framed(text, '=') {
        return match title {
            "test session starts" => Some(Kind::Start),
            "FAILURES" | "ERRORS" => Some(Kind::Section { tells_of_failures: true }),
            "PASSES" | "XFAILURES" | "XPASSES" | "short test summary info" | "warnings summary" | "tests coverage" => {
                Some(Kind::Section { tells_of_failures: false })
            }
            _ if title.starts_with("slowest ") => Some(Kind::Section { tells_of_failures: false }),
            _ => summary(title),
        };
    }
    if let Some(title) = framed(text, '_') {
        let is_test = !title.starts_with("_ ") && !title.starts_with("coverage: ") && title != "summary";
        return is_test.then_some(Kind::Heading(title));
    }
    if let Some(title) = framed(text, '!') {
        let stops = title.starts_with_any(&["Interrupted: ", "stopping after ", "_pytest.outcomes.Exit"]);
        return (stops || title.ends_with("KeyboardInterrupt")).then_some(Kind::Stop);
    }
    summary(text).or_else(|| listed(text)).or_else(|| progress(text))
}

fn summary<'a>(text: &str) -> Option<Kind<'a>> {
    if text.after_number().is_none() && !text.starts_with("no tests ran") {
        return None;
    }
    let (list, duration) = text.rsplit_once(" in ")?;
    let counts = if list == "no tests ran" { Counts::default() } else { WORDS.read(list)? };
    is_duration(duration.before(" (")).then_some(Kind::Summary(counts))
}

/// `FAILED id - reason` in the short summary, which is also how a worker's progress line ends.
fn listed(text: &str) -> Option<Kind<'_>> {
    let entry = if text.starts_with('[') { text.after("%] ")? } else { text };
    let entry = match entry.strip_prefix("SUBFAIL") {
        Some(subtest) => subtest.after(") ").or_else(|| subtest.after("] "))?,
        None => entry.strip_any(&["FAILED ", "ERROR "])?,
    };
    // A parameter may hold ` - ` too.
    let has_parameters = entry.before(" - ").contains('[');
    let end = if has_parameters { entry.find("] - ").map(|at| at + 1) } else { entry.find(" - ") };
    let (id, reason) = entry.split_at(end.unwrap_or(entry.len()));
    is_id(id).then(|| Kind::Listed { id, reason: reason.strip_prefix(" - ") })
}

/// `id FAILED [ 50%]`, or `tests/test_cart.py ..F. [ 50%]`.
fn progress(text: &str) -> Option<Kind<'_>> {
    let share = text.strip_suffix("%]").and_then(|text| text.rsplit_once('['));
    let shown = share.filter(|(_, share)| share.trim().is_number()).map(|(shown, _)| shown.trim_end());
    let text = shown.unwrap_or(text);
    let (subject, outcome) = text.rsplit_once(' ').unwrap_or(("", text));
    match outcome {
        "FAILED" | "ERROR" => {
            (subject.contains("::") && is_id(subject)).then_some(Kind::Listed { id: subject, reason: None })
        }
        "PASSED" => is_id(subject).then_some(Kind::Progress { shows_failure: false }),
        _ => {
            let are_marks = !outcome.is_empty() && outcome.chars().all(|mark| ".FEsxXR".contains(mark));
            let is_progress = shown.is_some() && are_marks && (subject.is_empty() || is_id(subject));
            is_progress.then(|| Kind::Progress { shows_failure: outcome.contains(['F', 'E']) })
        }
    }
}

fn is_id(id: &str) -> bool {
    let path = id.before("::");
    let is_file = path.ends_with(".py") || (id.contains("::") && path.extension().is_some());
    is_file && !id.before("[").contains([' ', '"', '\'']) && !path.contains(':') && !path.starts_with('+')
}

/// What a test's heading calls it.
fn title_of(id: &str) -> String {
    let Some(test) = id.after("::") else { return id.to_owned() };
    let (function, parameters) = test.split_at(test.before("[").len());
    function.replace("::", ".") + parameters
}

/// A test of a plugin runs pytest itself, and that whole run stands in its captured output.
fn details(lines: &[Line<'_>], at: usize) -> Range<usize> {
    let (mut follows_capture, mut is_in_inner_run) = (false, false);
    block(lines, at, |line| {
        let (kind, was_in_inner_run) = (classify(line), is_in_inner_run);
        match kind {
            Some(Kind::Start) => is_in_inner_run = follows_capture,
            Some(Kind::Summary(_)) => is_in_inner_run = false,
            _ => follows_capture |= is_capture(line),
        }
        kind.is_none() || was_in_inner_run || is_in_inner_run
    })
}

fn is_capture(line: &Line<'_>) -> bool {
    framed(line.whole, '-').is_some_and(|title| title.starts_with("Captured "))
}

fn is_error(line: &Line<'_>) -> bool {
    line.tag == Tag::Pytest
}

/// The traceback, without what the test printed.
fn own_lines<'l, 'a>(lines: &'l [Line<'a>], details: &Range<usize>) -> &'l [Line<'a>] {
    body(lines, details).split(is_capture).next().unwrap_or_default()
}

fn headed(title: &str, lines: &[Line<'_>], details: Range<usize>) -> Mention {
    let traceback = own_lines(lines, &details);
    let title = title.strip_any(&["ERROR at setup of ", "ERROR at teardown of ", "[doctest] "]).unwrap_or(title);
    let mention = match title.strip_prefix("ERROR collecting ") {
        Some(path) => Mention::new(path, details),
        None => {
            // A subtest's heading adds its message or parameters after a space.
            let title = if title.before(" ").contains('[') { title } else { title.before(" ") };
            Mention::new(likely_id(title, traceback), details).partial(title)
        }
    };
    mention.because(reason(traceback))
}

/// A heading leaves out the file, but a traceback starts there.
fn likely_id(title: &str, traceback: &[Line<'_>]) -> String {
    let (function, parameters) = title.split_at(title.before("[").len());
    let test = function.replace('.', "::") + parameters;
    let mut paths = traceback.iter().filter_map(|line| located(line.whole)).map(|(path, _)| path);
    match paths.find(|path| path.base_name().starts_with("test") || path.ends_with("_test.py")) {
        Some(path) => format!("{path}::{test}"),
        None => test,
    }
}

/// The first line of the last exception, as in the short summary. A syntax error's quoted source is indented more.
fn reason<'a>(traceback: &[Line<'a>]) -> Option<&'a str> {
    let last_error = traceback.rsplit(|line| !is_error(line)).find(|error| !error.is_empty());
    match last_error {
        Some(error) => error.iter().min_by_key(|line| line.indent).map(|line| line.text),
        None => python_exception(traceback),
    }
}

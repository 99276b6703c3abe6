//! The Test Anything Protocol, as Node, Mocha, tape, Bats and Perl print it. A test's name is its description.

use std::ops::Range;

use super::mention::Mention;
use super::runs::Runs;
use super::shapes::{before_duration, block, body, is_exception, is_script};
use super::tally::{Words, count};
use crate::base::lines::Line;
use crate::base::scan::Scan;
use crate::steps::reports::{Counts, Reader, Report, Verdict};

pub(super) const READER: Reader =
    Reader { format: "tap", marks: &["ok ", "TAP version ", "# pass ", "# fail ", "Bail out!"], read };

/// Node's `spec` reporter counts with the same words.
const WORDS: Words = Words {
    passed: &["pass"],
    failed: &["fail", "cancelled"],
    skipped: &["skip", "skipped", "todo"],
    ignored: &["tests", "suites"],
    ..Words::NONE
};

enum Kind<'a> {
    Start,
    Point(Point<'a>),
    /// `1..7`.
    Plan(u32),
    /// `# pass 3`.
    Count,
    Subtest,
    BailOut,
}

struct Point<'a> {
    number: u32,
    name: &'a str,
    has_failed: bool,
    is_skipped: bool,
}

/// The outermost test points of the current run.
#[derive(Default)]
struct Seen<'a> {
    plan: Option<u32>,
    last_number: u32,
    last_name: &'a str,
    counts: Counts,
}

fn read(lines: &[Line<'_>]) -> Vec<Report> {
    let mut runs = Runs::new(READER.format);
    let mut seen = Seen::default();
    // How deep the last failure was, while its parents are still to come.
    let mut failed_at_depth = 0;
    let (mut next, mut last_point_end) = (0, 0);
    for (at, line) in lines.iter().enumerate() {
        let Some(kind) = (at >= next).then(|| classify(line)).flatten() else { continue };
        match kind {
            Kind::Start => {
                runs.start(at);
                (seen, last_point_end) = (Seen::default(), at + 1);
            }
            Kind::Point(point) => {
                if line.indent == 0 && seen.starts_again(&point) {
                    runs.end();
                    seen = Seen::default();
                }
                let details = details(lines, at, &point);
                let is_parent = line.indent < failed_at_depth || blames_its_subtests(lines, &details);
                next = details.end;
                match point.has_failed {
                    true if is_parent => runs.break_down(at),
                    true => runs.fail(failure(lines, point.name, details, last_point_end)),
                    false if runs.is_under_way() || seen.plan.is_some() || point.name.len() > 1 => runs.progress(at),
                    false => continue,
                }
                failed_at_depth = if point.has_failed { line.indent } else { failed_at_depth.min(line.indent) };
                last_point_end = next;
                if line.indent == 0 {
                    seen.add(&point);
                }
            }
            Kind::Plan(planned) if line.indent == 0 => {
                if seen.plan.is_some() {
                    runs.end();
                    seen = Seen::default();
                }
                if seen.last_number > 0 {
                    runs.trail(at);
                }
                // Mocha prints its plan after its counts.
                let closes_last_run = at > 0 && matches!(classify(&lines[at - 1]), Some(Kind::Count));
                if closes_last_run { runs.trail(at) } else { seen.plan = Some(planned) }
            }
            Kind::Count => {
                next = sum_up(lines, at, "# ", &mut runs);
                seen = Seen::default();
            }
            Kind::BailOut => runs.break_down(at),
            Kind::Plan(_) | Kind::Subtest => continue,
        }
        // Without counts, a plan that is fulfilled is the last word.
        let counts_follow = || matches!(lines.get(next.max(at + 1)).and_then(classify), Some(Kind::Count));
        if seen.is_complete() && !counts_follow() {
            runs.sum_up(at..at + 1, std::mem::take(&mut seen).counts);
        }
    }
    runs.reports()
}

impl<'a> Seen<'a> {
    /// Mocha gives a failed hook the number of the next test.
    fn starts_again(&self, point: &Point<'_>) -> bool {
        point.number < self.last_number || (point.number, point.name) == (self.last_number, self.last_name)
    }

    fn add(&mut self, point: &Point<'a>) {
        (self.last_number, self.last_name) = (point.number, point.name);
        match point {
            Point { has_failed: true, .. } => self.counts.failed += 1,
            Point { is_skipped: true, .. } => self.counts.skipped += 1,
            _ => self.counts.passed += 1,
        }
    }

    fn is_complete(&self) -> bool {
        self.last_number > 0 && self.plan == Some(self.counts.passed + self.counts.failed + self.counts.skipped)
    }
}

fn classify<'a>(line: &Line<'a>) -> Option<Kind<'a>> {
    let text = line.text;
    // Subtests step in by four, and a diff's context by one.
    if !line.indent.is_multiple_of(4) {
        return None;
    }
    if let Some(rest) = text.strip_any(&["ok ", "not ok "]) {
        let (number, description) = rest.split_once(' ').unwrap_or((rest, ""));
        let directive = description.after("# ").unwrap_or_default().to_ascii_lowercase();
        let is_skipped = directive.starts_with_any(&["skip", "todo"]);
        let name = description.before(" # time=");
        let name = before_duration(name, " in ", "").filter(|_| name.ends_with("ms")).unwrap_or(name);
        let name = if name.is_empty() { number } else { name.strip_prefix("- ").unwrap_or(name) };
        let has_failed = text.starts_with("not") && !is_skipped;
        return Some(Kind::Point(Point { number: number.parse().ok()?, name, has_failed, is_skipped }));
    }
    if let Some(planned) = text.strip_prefix("1..") {
        return planned.before(" #").parse().ok().map(Kind::Plan);
    }
    match text {
        "TAP version 13" | "TAP version 14" if line.indent == 0 => Some(Kind::Start),
        _ if text.starts_with("Bail out!") => Some(Kind::BailOut),
        _ if text.starts_with("# Subtest") => Some(Kind::Subtest),
        _ => counted(line, "# ").map(|_| Kind::Count),
    }
}

/// Indented lines, and for a failure the comments too. What stands between `---` and `...` is never a test point.
fn details(lines: &[Line<'_>], at: usize, point: &Point<'_>) -> Range<usize> {
    let depth = lines[at].indent;
    let (mut is_in_yaml, mut has_ended) = (false, false);
    block(lines, at, |line| {
        let is_comment = point.has_failed && line.text.starts_with('#');
        let is_detail = (line.indent > depth || is_comment) && classify(line).is_none();
        let belongs = !has_ended && (is_detail || (is_in_yaml && line.indent > depth));
        is_in_yaml |= line.text == "---";
        has_ended = line.text == "..." && line.indent == depth + 2;
        belongs
    })
}

fn blames_its_subtests(lines: &[Line<'_>], details: &Range<usize>) -> bool {
    body(lines, details).iter().any(|line| line.text == "failureType: 'subtestsFailed'")
}

/// When a whole file fails, Node passes on what it printed as comments before its test point.
fn failure(lines: &[Line<'_>], name: &str, details: Range<usize>, since: usize) -> Mention {
    let comment = |at: usize| lines[at].whole.strip_prefix("# ").filter(|text| is_exception(text));
    match (since..details.start).rfind(|&at| is_script(name) && comment(at).is_some()) {
        Some(at) => Mention::new(name, at..details.end).because(comment(at)),
        None => Mention::new(name, details.clone()).because(reason(body(lines, &details))),
    }
}

fn reason<'a>(details: &[Line<'a>]) -> Option<&'a str> {
    let mut texts = details.iter().map(|line| line.text.trim_start_matches(['#', ' ']));
    if details.first()?.text != "---" {
        return texts.find(|text| {
            !text.is_empty()
                && !text.starts_with_any(&["(in test file", "(from ", "in test file", "at ", "Failed test"])
        });
    }
    let value = texts.find_map(|text| text.strip_any(&["error: ", "message: ", "stack: "]))?;
    if value.starts_with(['|', '>']) {
        return texts.next();
    }
    Some(['\'', '"'].iter().find_map(|&quote| value.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(value))
}

/// The `pass 3` of a summary line that starts with `mark`.
pub(super) fn counted<'a>(line: &Line<'a>, mark: &str) -> Option<&'a str> {
    line.whole.strip_prefix(mark).filter(|text| text.after_number().is_none() && WORDS.add_up([*text]).is_some())
}

/// Reads the summary that starts at `at`, one count on each line, and returns where it ends.
pub(super) fn sum_up(lines: &[Line<'_>], at: usize, mark: &str, runs: &mut Runs) -> usize {
    let mut shown: Vec<(u32, &str)> = Vec::new();
    for (number, word) in lines[at..].iter().map_while(|line| count(counted(line, mark)?)) {
        if shown.iter().any(|(_, seen)| *seen == word) {
            break;
        }
        shown.push((number, word));
    }
    let mut end = at + shown.len();
    let counts = WORDS.add_up(lines[at..end].iter().filter_map(|line| counted(line, mark))).unwrap_or_default();
    let closing = lines.get(end).and_then(|line| line.whole.strip_prefix(mark));
    end += usize::from(closing.is_some_and(|text| text == "ok" || text.starts_with("duration_ms ")));
    let number_of = |wanted: &str| shown.iter().find(|(_, word)| *word == wanted).map(|(number, _)| *number);
    // tape prints no `fail` when there is none.
    let all_passed = number_of("pass").is_some() && number_of("pass") == number_of("tests");
    match (number_of("pass"), number_of("fail")) {
        (None, Some(0)) if counts.failed == 0 && number_of("tests") != Some(0) => {
            runs.conclude(at..end, Verdict::Passed, None)
        }
        (_, Some(_)) => runs.sum_up(at..end, counts),
        _ if all_passed => runs.sum_up(at..end, counts),
        _ => runs.trail(end - 1),
    }
    end
}

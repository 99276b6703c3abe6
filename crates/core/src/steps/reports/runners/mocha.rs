//! Mocha. A test's name is its suites and its title with spaces between them, as Mocha's TAP reporter prints it too.

use super::mention::Mention;
use super::runs::Runs;
use super::shapes::{Outline, before_duration, block, numbered, up_to_last_indented};
use super::tally::{Words, count};
use crate::base::lines::Line;
use crate::base::scan::Scan;
use crate::steps::reports::{Reader, Report};

pub(super) const READER: Reader = Reader { format: "mocha", marks: &[" passing", " failing", ") "], read };

const WORDS: Words = Words { passed: &["passing"], failed: &["failing"], skipped: &["pending"], ..Words::NONE };

/// The list that the `spec` reporter prints as tests run. Its numbered lines could be any list, so they are held back
/// until a summary or a tick shows whose they are.
#[derive(Default)]
struct List<'a> {
    outline: Outline<'a>,
    failures: Vec<(u32, Mention)>,
    first_tick: Option<usize>,
}

fn read(lines: &[Line<'_>]) -> Vec<Report> {
    let mut runs = Runs::new(READER.format);
    let mut list = List::default();
    let (mut next, mut last_number) = (0, 0);
    for (at, line) in lines.iter().enumerate() {
        if at < next {
            continue;
        }
        if counted(line).is_some() {
            next = sum_up(lines, at, std::mem::take(&mut list), &mut runs);
            last_number = 0;
        } else if let Some((number, name, title_end)) = heading(lines, at) {
            if number <= last_number {
                runs.end();
            }
            let details = at..details_end(lines, title_end - 1);
            let reason = lines[title_end..details.end].first().map(|line| line.text);
            (next, last_number) = (details.end, number);
            runs.recap(Mention::new(name, details).because(reason).known_as(number.to_string()));
        } else if line.indent >= 2 && line.indent.is_multiple_of(2) {
            list.take(line, at);
        }
    }
    if list.first_tick.is_some() && runs.last_word().is_none() {
        list.failures.into_iter().for_each(|(_, mention)| runs.fail(mention));
    }
    runs.reports()
}

impl<'a> List<'a> {
    fn take(&mut self, line: &Line<'a>, at: usize) {
        if let Some((number, title)) = numbered(line.text) {
            let name = self.outline.name(line.indent, title, " ");
            self.failures.push((number, Mention::line(name, at).partial(number.to_string())));
        } else if line.text.starts_with_any(&["✔ ", "✓ "]) && line.indent >= 4 {
            self.first_tick.get_or_insert(at);
        } else {
            self.outline.enter(line);
        }
    }
}

/// `3 passing (7ms)`, `1 pending` or `2 failing`, without the duration.
fn counted<'a>(line: &Line<'a>) -> Option<&'a str> {
    line.text.after_number().filter(|_| line.indent <= 2)?;
    let text = before_duration(line.text, " (", ")").unwrap_or(line.text);
    WORDS.add_up([text]).map(|_| text)
}

/// Reads the summary that starts at `at`, and returns where it ends.
fn sum_up(lines: &[Line<'_>], at: usize, list: List<'_>, runs: &mut Runs) -> usize {
    let place = |line: &Line<'_>| {
        let (_, word) = count(counted(line)?)?;
        ["passing", "pending", "failing"].iter().position(|known| *known == word)
    };
    let mut last_place = place(&lines[at]);
    // The rows come in that order, so one out of order starts another summary.
    let summary = block(lines, at, |line| {
        let comes_later = place(line) > last_place;
        last_place = place(line);
        comes_later
    });
    let counts = WORDS.add_up(lines[summary.clone()].iter().filter_map(counted)).unwrap_or_default();
    let is_only_pending = summary.len() == 1 && lines[at].text.ends_with("pending");
    if !is_only_pending {
        runs.end();
        list.first_tick.into_iter().for_each(|at| runs.progress(at));
        let own = list.failures.into_iter().filter(|(number, _)| *number <= counts.failed);
        own.for_each(|(_, mention)| runs.fail(mention));
        runs.sum_up(summary.clone(), counts);
    }
    summary.end
}

/// A failure's number, name, and the end of its title, which steps in by two for each suite and ends with a colon.
fn heading(lines: &[Line<'_>], at: usize) -> Option<(u32, String, usize)> {
    let (number, first) = numbered(lines[at].text).filter(|_| lines[at].indent == 2 || at == 0)?;
    let steps = lines[at + 1..].iter().zip((7..).step_by(2)).take_while(|(line, indent)| line.indent == *indent);
    let mut titles: Vec<&str> = [first].into_iter().chain(steps.map(|(line, _)| line.text)).collect();
    titles.truncate(titles.iter().rposition(|title| title.ends_with(':'))? + 1);
    let end = at + titles.len();
    let is_mochas = titles.len() > 1
        || lines.get(end).is_some_and(|error| matches!(error.indent, 5 | 6) && !error.text.starts_with("Failure/"));
    let name = titles.join(" ");
    is_mochas.then(|| (number, name[..name.len() - 1].to_owned(), end))
}

fn details_end(lines: &[Line<'_>], title_at: usize) -> usize {
    let mut is_in_trace = false;
    let details = block(lines, title_at, |line| {
        let has_left_trace = is_in_trace && line.indent < 4 && !line.text.starts_with("Caused by");
        is_in_trace = line.text.starts_with("at ");
        !has_left_trace && counted(line).is_none() && !(line.indent == 2 && numbered(line.text).is_some())
    });
    up_to_last_indented(lines, details, 5).end
}

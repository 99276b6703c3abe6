//! RSpec. A test's name is its full description, and a file that did not load is named by its path.

use super::mention::Mention;
use super::runs::Runs;
use super::shapes::{Outline, block, body, numbered};
use super::tally::Words;
use crate::base::lines::Line;
use crate::base::scan::{Scan, is_word};
use crate::steps::reports::{Counts, Reader, Report};

pub(super) const READER: Reader = Reader {
    format: "rspec",
    marks: &[" example", "rspec ", "Failure/Error", "(FAILED - ", "An error occurred "],
    read,
};

const WORDS: Words = Words {
    failed: &["failure", "failures"],
    skipped: &["pending"],
    total: &["example", "examples"],
    ignored: &["error occurred outside of examples", "errors occurred outside of examples"],
    ..Words::NONE
};

fn read(lines: &[Line<'_>]) -> Vec<Report> {
    let mut runs = Runs::new(READER.format);
    let mut outline = Outline::default();
    let mut next = 0;
    for (at, line) in lines.iter().enumerate() {
        if at < next {
            continue;
        }
        if let Some(counts) = summary(line) {
            runs.sum_up(at..at + 1, counts);
        } else if let Some(name) = rerun_command(line) {
            runs.recap(Mention::line(name, at));
        } else if let Some((number, name)) = numbered(line.text).filter(|_| line.indent <= 2) {
            let details = block(lines, at, |line| line.indent > 4);
            // A pending example is listed the same way, with a comment first.
            let first = body(lines, &details).first();
            if first.is_some_and(|line| line.text.starts_with_any(&["Failure/Error", "Got ", "Expected pending "])) {
                next = details.end;
                let reason = reason(body(lines, &details));
                runs.fail(Mention::new(name, details).because(reason.as_deref()).known_as(number.to_string()));
            }
        } else if let Some(name) = error_outside_examples(line) {
            let is_next = |line: &Line<'_>| error_outside_examples(line).is_some() || summary(line).is_some();
            let details = block(lines, at, |line| !is_next(line) && !line.whole.starts_with("Finished in "));
            next = details.end;
            let reason = reason(body(lines, &details));
            runs.fail(Mention::new(name, details).because(reason.as_deref()));
        } else if let Some((title, number)) =
            line.text.strip_suffix(')').and_then(|text| text.rsplit_once(" (FAILED - "))
        {
            if number.is_number() && line.indent >= 2 {
                runs.fail(Mention::line(outline.name(line.indent, title, " "), at).partial(number));
            }
        } else {
            outline.enter(line);
        }
    }
    runs.reports()
}

/// `5 examples, 2 failures, 1 pending`.
fn summary(line: &Line<'_>) -> Option<Counts> {
    line.whole.after_number().filter(|rest| rest.starts_with(" example") && rest.contains(" failure"))?;
    let counts = WORDS.read(line.whole)?;
    let last = line.whole.rsplit(", ").next().filter(|last| last.ends_with("outside of examples"));
    let errors = last.and_then(|last| last.before(" ").parse().ok()).unwrap_or(0);
    Some(Counts { failed: counts.failed.saturating_add(errors), ..counts })
}

/// `rspec ./spec/cart_spec.rb:2 # Cart adds up`.
fn rerun_command<'a>(line: &Line<'a>) -> Option<&'a str> {
    let (place, name) = line.whole.strip_prefix("rspec ")?.split_once(" # ")?;
    (place.starts_with_any(&["./", "'./", "/"]) && place.has_any(&[".rb:", ".rb["])).then_some(name)
}

fn error_outside_examples<'a>(line: &Line<'a>) -> Option<&'a str> {
    match line.whole.strip_prefix("An error occurred while loading ") {
        Some(path) => Some(path.before(". - ").trim_end_matches('.')).filter(|path| !path.contains(' ')),
        None => line.whole.strip_prefix("An error occurred in ")?.strip_suffix('.').filter(|at| at.ends_with("` hook")),
    }
}

/// An exception's class stands on a line of its own. An expectation's message follows the failing source.
fn reason(details: &[Line<'_>]) -> Option<String> {
    let is_class = |line: &Line<'_>| {
        let class = line.text.strip_suffix(':').filter(|class| class.starts_with(char::is_uppercase));
        class.is_some_and(|class| class.chars().all(|c| is_word(c) || c == ':') && class != "Diff")
    };
    let source = details.iter().position(|line| line.text.contains("Failure/Error"));
    let rest = &details[source.map_or(0, |at| at + 1)..];
    if let Some([class, message]) = rest.windows(2).find(|pair| is_class(&pair[0])) {
        return Some(format!("{} {}", class.text, message.text));
    }
    let is_source_long = source.is_some_and(|at| details[at].text.ends_with("Failure/Error:"));
    let message = rest.iter().find(|line| !is_source_long || line.text.starts_with_any(&["expected", "Expected"]));
    message.map(|line| line.text.to_owned())
}

//! pytest's report: sections with `E` lines, then a summary.
//!
//! A failed assertion is identified by its test alone, because the summary, which is all that `| tail` leaves,
//! cuts the message to the terminal's width.

use super::exceptions::{self, chain_link, explains_successor, is_assertion, thrown, unqualified};
use super::{following, preceding};
use crate::base::lines::{Line, Tag};
use crate::base::scan::Scan;
use crate::diagnose::Stack;
use crate::diagnose::cause::{Cause, Rank};

const LONGEST_SECTION: usize = 1500;

pub fn read(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let cause = if lines[at].tag == Tag::Pytest {
        section(lines, at)
    } else {
        summary_line(lines, at).or_else(|| progress_line(lines, at))?
    };
    Some(cause.of(Stack::Python))
}

fn section(lines: &[Line<'_>], at: usize) -> Cause {
    let mut root = exception_in_block(lines, at);
    let mut link = None;
    for (index, line) in following(lines, at, LONGEST_SECTION).take_while(|(_, line)| !ends_section(line.text)) {
        link = chain_link(line.text).or(link);
        if line.tag == Tag::Pytest
            && let Some(link) = link.take()
            && !explains_successor(unqualified(lines[root].text), link)
        {
            root = exception_in_block(lines, index);
        }
    }
    let cause = exceptions::single(lines, root);
    let rank = if cause.rank == Rank::Wrapper { Rank::Message } else { Rank::Diagnostic };
    let cause = Cause { rank, ..cause };
    // A client may put a few lines of its own above what `tail` has left.
    let is_of_diff = at < 5 && lines[root].text.starts_with_any(&["- ", "+ ", "? "]);
    let is_cut = at == 0 && thrown(lines[root].text).is_none() && !lines[root].text.contains("fixture");
    if !is_assertion(&cause.message) {
        return if is_of_diff || is_cut { headless(cause, lines) } else { cause };
    }

    let titled = || preceding(lines, at, LONGEST_SECTION).find_map(|(index, line)| Some((index, title(line.text)?)));
    match first_listed_assertion(lines, at).or_else(titled) {
        Some((index, test)) => failed_assertion(cause, index, test),
        None => Cause { vague: true, ..cause },
    }
}

/// The rest of a message says less than the summary's line for its test, or than any whole message after it.
fn headless(fragment: Cause, lines: &[Line<'_>]) -> Cause {
    match first_listed_assertion(lines, fragment.at) {
        Some((index, test)) => {
            Cause { key_line: lines[index].text.to_owned(), ..failed_assertion(fragment, index, test) }
        }
        None => {
            let rest = following(lines, fragment.at, usize::MAX).take_while(|(_, line)| line.tag == Tag::Pytest);
            let end = fragment.at + rest.count();
            Cause { rank: Rank::Phrase, vague: true, ..fragment.through(end) }
        }
    }
}

/// With `--tb=native` or `--tb=line`, only the summary shows that an assertion was pytest's.
pub fn attributed(cause: Cause, lines: &[Line<'_>]) -> Cause {
    match is_assertion(&cause.message).then(|| first_listed_assertion(lines, cause.at)).flatten() {
        Some((index, test)) => failed_assertion(cause, index, test),
        None => cause,
    }
}

fn first_listed_assertion<'a>(lines: &[Line<'a>], after: usize) -> Option<(usize, &'a str)> {
    following(lines, after, usize::MAX).filter(|(_, line)| line.text.starts_with("FAILED")).find_map(|(index, line)| {
        let (test, message) = summarised(line.text)?;
        (message.is_empty() || may_be_assertion(message)).then_some((index, test))
    })
}

/// `tests/test_a.py::test_b FAILED [ 50%]`, which is all that `| head` leaves.
fn progress_line(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let text = lines[at].text;
    let test = Some(text.before(" FAILED")).filter(|test| test.len() < text.len() && test.contains(".py::"))?;
    Some(failed_assertion(Cause::line(Rank::Phrase, lines, at), at, test))
}

/// A syntax error's block of `E` lines starts with its position.
fn exception_in_block(lines: &[Line<'_>], at: usize) -> usize {
    if !lines[at].text.starts_with("File \"") {
        return at;
    }
    following(lines, at, 5).find(|(_, line)| thrown(line.text).is_some()).map_or(at, |(index, _)| index)
}

fn summary_line(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let (test, message) = summarised(lines[at].text)?;
    let mut cause = Cause::new(Rank::Message, lines, at, unqualified(message));
    // A plugin may report without `E` lines, and the summary then shows only the start of what it said.
    let start = message.strip_suffix("...").and_then(|cut| cut.after(": ")).filter(|start| start.len() > 12);
    if let Some((_, line)) =
        start.and_then(|start| preceding(lines, at, 60).find(|(_, line)| line.text.starts_with(start)))
    {
        cause.key_line = line.text.to_owned();
    }
    if lines[at].text.starts_with("FAILED") && (message.is_empty() || may_be_assertion(message)) {
        return Some(failed_assertion(cause, at, test));
    }
    let cut = message.is_empty() || message.ends_with("...");
    Some(if cut { Cause { vague: true, ..cause.detailed(at, test) } } else { cause })
}

fn failed_assertion(cause: Cause, at: usize, test: &str) -> Cause {
    let name = test.before("[").rsplit(['.', ':']).next().unwrap_or(test);
    Cause { message: "pytest assertion in".to_owned(), detail: String::new(), vague: false, ..cause }.detailed(at, name)
}

fn may_be_assertion(message: &str) -> bool {
    is_assertion(message)
        || message
            .strip_suffix("...")
            .is_some_and(|start| "AssertionError".starts_with(start) || "assert".starts_with(start))
}

/// The test and the message in `FAILED tests/test_a.py::test_b - message`.
fn summarised(line: &str) -> Option<(&str, &str)> {
    let rest = line.strip_any(&["FAILED ", "ERROR "])?;
    let test = rest.before(" - ");
    test.before("::").ends_with(".py").then(|| (test, rest.after(" - ").unwrap_or("")))
}

fn title(line: &str) -> Option<&str> {
    let name = line.strip_prefix('_')?.strip_suffix('_')?.trim_matches('_').strip_prefix(' ')?.trim();
    (!name.is_empty() && !name.starts_with("_ ")).then_some(name)
}

fn ends_section(line: &str) -> bool {
    title(line).is_some() || line.starts_with_any(&["====", "----"])
}

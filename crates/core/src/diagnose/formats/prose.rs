//! The best line of output in no known format, judged by its words.

use super::messages::is_aside;
use crate::base::lines::{Line, Tag, text_at};
use crate::base::scan::{Scan, located};
use crate::diagnose::cause::{Cause, Rank};

const PHRASES: &[&str] = &[
    "cannot ",
    "can't ",
    "could not ",
    "couldn't ",
    "unable to ",
    "failed to ",
    "not found",
    "no such ",
    "denied",
    "refused",
    "does not exist",
    "does not contain",
    "doesn't exist",
    "not allowed",
    "not permitted",
    "timed out",
    "segmentation fault",
    "out of memory",
    "syntax error",
    "parse error",
    "unauthorized",
    "forbidden",
    "already in use",
    "already exists",
    "is not a ",
    "not recognized",
    "unrecognized ",
    "unknown flag",
    "unknown option",
    "unknown command",
    "is required",
    "is missing",
    "is not set",
    "must be ",
    "not installed",
    "not supported",
    "did not find",
    "an error occur",
    "core dumped",
    "no space left",
    "nothing to commit",
    "no tests ran",
    "no module named",
    "no changes added",
    "would reformat",
    "undefined ",
    "invalid ",
    "unexpected ",
    "no configuration file",
    "no tests found",
    "no test files found",
];

const WORDS: &[&str] = &[
    "error",
    "failed",
    "failure",
    "fail",
    "fatal",
    "exception",
    "killed",
    "aborted",
    "crashed",
    "timeout",
    "missing",
    "unknown",
    "unsupported",
    "conflict",
    "rejected",
    "expected",
    "violation",
    "illegal",
];

/// Lines that a tool adds around whatever happened.
const CHATTER: &[&str] = &[
    "Node.js v",
    "[...",
    "...",
    "travis_",
    "##[",
    "</",
    "Shell cwd was reset",
    "Wall time",
    "> ",
    "$ ",
    "+",
    "Command: ",
    "Directory: ",
    "Signal: ",
    "Process Group PGID",
    "Background PIDs",
    "(empty)",
];

pub fn read(lines: &[Line<'_>], unread: &[usize], best: Option<Cause>) -> Cause {
    let judged = unread.iter().filter_map(|&at| Some((judge(&lines[at])?, at)));
    // Of the lines that end a long run the last is best; of a short complaint, the first.
    let found = judged.max_by_key(|&(rank, at)| (rank, if lines.len() > 25 { at } else { usize::MAX - at }));
    match (found, best) {
        (Some((rank, at)), best) if best.as_ref().is_none_or(|best| rank > best.rank) => {
            let text = lines[at].text;
            let cause = Cause::new(rank, lines, at, located(text).map_or(text, |(_, message)| message));
            // In long output, a line with one such word is a guess.
            Cause { vague: rank == Rank::Mention && lines.len() > 8, ..cause }
        }
        (_, Some(best)) if best.rank > Rank::Wrapper && !is_warning(best.key_line.as_str()) => best,
        (_, best) => last_line(lines, unread, best),
    }
}

fn last_line(lines: &[Line<'_>], unread: &[usize], best: Option<Cause>) -> Cause {
    let last = unread.iter().copied().rfind(|&at| says_something(&lines[at]) && !is_warning(lines[at].text));
    // A client's note of the exit code, or a CI system's, explains less than the last thing that was printed.
    let only_status =
        |notice: &Cause| notice.key_line.starts_with_any(&["Exit code", "Process completed", "The command"]);
    match (last, best) {
        (_, Some(best)) if best.rank == Rank::Wrapper && !only_status(&best) => best,
        (Some(at), _) => Cause { vague: lines.len() > 4, ..Cause::line(Rank::LastLine, lines, at) },
        (None, Some(best)) => best,
        (None, None) => {
            let at = lines.len().saturating_sub(1);
            Cause { vague: true, ..Cause::new(Rank::LastLine, lines, at, text_at(lines, at)) }
        }
    }
}

fn says_something(line: &Line<'_>) -> bool {
    line.text.contains(char::is_alphabetic)
        && !line.text.starts_with_any(CHATTER)
        && !line.is_frame()
        && !line.is_source()
}

fn is_warning(text: &str) -> bool {
    is_aside(text.split([':', ' ']).next().unwrap_or(""))
        || text.has_any(&["Warning: ", "warning: ", "WARN", "INFO ", "DEBUG "])
}

fn judge(line: &Line<'_>) -> Option<Rank> {
    let passed = line.text.starts_with_any(&["✓", "✔", "ok ", "PASS", "(pass) ", "test ", "-- ", "checking ", "# "]);
    if passed || line.tag == Tag::Aside || !says_something(line) || is_warning(line.text) {
        return None;
    }
    let text = line.text.first_bytes(400).to_ascii_lowercase();
    if text.has_any(PHRASES) || line.text.starts_with_any(&["ERROR ", "FATAL ", "CRITICAL ", "Error "]) {
        return Some(Rank::Phrase);
    }
    let none_failed = text.has_any(&[" 0 fail", " 0 error", "no errors"]);
    // A word inside a path or a name, such as `errors.py`, does not count.
    let mut words = text.split_whitespace().map(|word| word.trim_matches(|c: char| c.is_ascii_punctuation()));
    (!none_failed && words.any(|word| WORDS.contains(&word))).then_some(Rank::Mention)
}

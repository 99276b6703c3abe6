//! `go build`, `go vet` and golangci-lint, which all print `file.go:12:5: message`.

use super::clue::{Clue, Finding, Reading};
use super::position::{Position, at_margin};
use super::runs::{Repeats, gather};
use super::shapes::{end_of_details, end_of_excerpt};
use super::tally::counted;
use crate::base::lines::{Line, text_at};
use crate::base::scan::Scan;
use crate::steps::reports::Reader;

pub const GO: Reader = Reader {
    format: "go",
    marks: &[".go:"],
    read: |lines| gather(GO.format, Repeats::AnotherRun, lines, |at| compiler(lines, at)),
};

pub const GOLANGCI_LINT: Reader = Reader {
    format: "golangci-lint",
    marks: &[".go:", " issues", "* ", "level=error", "golangci-lint", "can't load config"],
    read: |lines| {
        gather(GOLANGCI_LINT.format, Repeats::AnotherRun, lines, |at| issue(lines, at).or_else(|| ending(lines, at)))
    },
};

/// Without a column, a line could as well be a program's log, so it takes one of these to be an issue.
const LINTERS_OF_WHOLE_LINES: &[&str] = &["lll", "dupl", "funlen", "godox", "gci", "gofmt", "gofumpt", "goimports"];

/// A list whose heading was cut off is golangci-lint's if it names one of these.
const USUAL_LINTERS: &[&str] =
    &["errcheck", "govet", "ineffassign", "staticcheck", "unparam", "revive", "gosec", "gocritic", "wrapcheck"];

fn compiler<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    if at_margin(&lines[at])?.starts_with("# ") {
        let names_package = compile_error(lines, at + 1).is_some();
        return names_package.then_some((Clue::Aside, at + 1));
    }
    let (place, message) = compile_error(lines, at)?;
    if message == "too many errors" {
        return Some((Clue::Failing(None), at + 1));
    }
    Finding::error(place, None, message).until(end_of_details(lines, at, |line| line.whole.starts_with('\t')))
}

fn compile_error<'a>(lines: &[Line<'a>], at: usize) -> Option<(Position<'a>, &'a str)> {
    let line = lines.get(at)?;
    let text = line.text.strip_any(&["vet: ", "vet.exe: "]).unwrap_or(line.text);
    let (place, message) = Position::and_message(&Line { text, ..*line }, &["go"])?;
    (place.has_column() && linter(message).is_none() && !is_quoted_by_typecheck(lines, at)).then_some((place, message))
}

/// The message and the linter in `message (linter)`.
fn linter(message: &str) -> Option<(&str, &str)> {
    const COMPILERS_REMARKS: &[&str] = &["overflows", "truncated", "type", "value", "variable", "constant"];
    let (message, name) = message.strip_suffix(')')?.rsplit_once(" (")?;
    (is_linter_name(name) && !COMPILERS_REMARKS.contains(&name)).then_some((message, name))
}

fn is_linter_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_lowercase())
        && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_')
}

/// golangci-lint passes on the compiler's errors as one issue, and names its linter after the last of them.
fn is_quoted_by_typecheck(lines: &[Line<'_>], at: usize) -> bool {
    let is_compilers = |line: &&Line<'_>| line.indent > 0 || line.text.contains(".go:");
    lines[at..].iter().take(40).take_while(is_compilers).any(|line| line.text.ends_with(" (typecheck)"))
}

fn issue<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    let (place, message) = Position::and_message(&lines[at], &["go", "mod"])?;
    let (message, linter) =
        linter(message).or_else(|| is_quoted_by_typecheck(lines, at).then_some((message, "typecheck")))?;
    if message.starts_with(": # ") || message == "too many errors" {
        return Some((Clue::Aside, at + 1));
    }
    if !place.has_column() && linter != "typecheck" && !LINTERS_OF_WHOLE_LINES.contains(&linter) {
        return None;
    }
    let end = end_of_details(lines, at, |line| line.indent > 0).max(end_of_excerpt(lines, at));
    Finding::error(place, Some(linter), message).until(end)
}

fn ending<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    const BREAKDOWNS: &[&str] = &[
        "level=error msg=\"Running error: ",
        "level=error msg=\"Timeout exceeded: ",
        "Error: can't load config: ",
        "Error: parallel golangci-lint is running",
        "The command is terminated due to an error: can't load config",
    ];
    let text = at_margin(&lines[at])?;
    let end_of_list = || end_of_details(lines, at, |line| listed_linter(line).is_some());
    match counted(text, "issue") {
        Some((0, ".")) => Some((Clue::Total(0), at + 1)),
        Some((issues, ":")) if issues > 0 && text.ends_with("issues:") => Some((Clue::Total(issues), end_of_list())),
        _ if text.starts_with_any(BREAKDOWNS) => Some((Clue::Failed, at + 1)),
        // A package that cannot be loaded has no issues, and the summary says so.
        _ if text.starts_with("level=error msg=\"[linters_context] typechecking error") => {
            Some((Clue::Failed, at + 1 + usize::from(text_at(lines, at + 1) == "0 issues.")))
        }
        _ => USUAL_LINTERS.contains(&listed_linter(&lines[at])?).then(|| (Clue::Failed, end_of_list())),
    }
}

/// The linter in `* errcheck: 2`.
fn listed_linter<'a>(line: &Line<'a>) -> Option<&'a str> {
    let (name, count) = at_margin(line)?.strip_prefix("* ")?.split_once(": ")?;
    (is_linter_name(name) && count.is_number()).then_some(name)
}

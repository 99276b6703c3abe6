//! One-line complaints: `error: …`, `fatal: …`, `program: …: No such file`, and those of git and of databases.

use super::following;
use crate::base::lines::{Line, Tag, text_at};
use crate::base::scan::Scan;
use crate::diagnose::cause::{Cause, Rank};
use crate::diagnose::{Stack, stack};

const LABELS: &[&str] = &[
    "error: ",
    "Error: ",
    "ERROR: ",
    "fatal: ",
    "FATAL: ",
    "Fatal: ",
    "fatal error: ",
    "Fatal error: ",
    "FATAL ERROR: ",
    "E: ",
    "CommandError: ",
    "Error response from daemon: ",
    "Error from server ",
    "ERROR! ",
    "error : ",
    "│ Error: ",
    "Fatal Python error: ",
    "MCP error ",
];

/// How the C library and common programs word a failure.
const COMPLAINTS: &[&str] = &[
    "No such file",
    "ermission denied",
    "not found",
    "No space left",
    "not permitted",
    "Is a directory",
    "Not a directory",
    "File exists",
    "not empty",
    "Read-only file",
    "onnection refused",
    "already in use",
    "Too many open",
    "annot ",
    "can't ",
    "ould not ",
    "nable to ",
    "nvalid ",
    "nrecognized ",
    "nknown ",
    "illegal option",
    "missing ",
    "is not a",
    "bad ",
    "not in ",
    "nexpected ",
    "expected ",
    "must ",
    "ailed to ",
    "error ",
    "unterminated ",
    "requires an argument",
];

pub fn read(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    if lines[at].tag == Tag::Aside || lines[at].is_frame() {
        return None;
    }
    [git, database, logged, labelled, program].iter().find_map(|reader| reader(lines, at))
}

fn git(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let text = lines[at].text;
    let cause = if text.starts_with("The following paths are ignored") {
        Cause::line(Rank::Message, lines, at).detailed(at + 1, text_at(lines, at + 1))
    } else if text.starts_with("CONFLICT (") {
        Cause::line(Rank::Message, lines, at)
    } else if text.starts_with_any(&["! [rejected]", "! [remote rejected]"]) {
        // The local side is whatever the command called it.
        Cause::new(Rank::Message, lines, at, &format!("rejected {}", text.after("-> ").unwrap_or(text)))
    } else if text.ends_with("identity unknown") {
        let cause = Cause::new(Rank::Message, lines, at, "unable to auto-detect email address");
        let plea = text_at(lines, at + 1);
        let key_line = format!("{text} {}", if plea.starts_with("***") { plea } else { "" });
        Cause { key_line, ..cause }
    } else {
        return None;
    };
    Some(cause.of(Stack::Git))
}

fn database(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let text = lines[at].text;
    let message = if let Some(rest) = text.strip_prefix("psql:") {
        rest.after("FATAL: ").or_else(|| rest.after("ERROR: ")).or_else(|| rest.after("error: "))?
    } else {
        let from_postgres = text.strip_any(&["ERROR:  ", "FATAL:  "]);
        from_postgres.or_else(|| sqlite(text)).or_else(|| mysql(text))?
    };
    Some(Cause::new(Rank::Message, lines, at, message).of(Stack::Sql))
}

/// `Parse error near line 3: message (19)`, or from older versions `Error: in prepare, message (1)`.
fn sqlite(text: &str) -> Option<&str> {
    const LEADS: &[&str] =
        &["Parse error", "Runtime error", "Error: near line ", "Error: in prepare, ", "Error: stepping, "];
    let rest = text.strip_any(LEADS)?;
    let rest = rest.strip_prefix(" near line ").unwrap_or(rest);
    let rest = rest.after_number().unwrap_or(rest);
    let message = if text.starts_with("Error") { rest.trim_start_matches(": ") } else { rest.strip_prefix(": ")? };
    let before_code = message.rsplit_once(" (").filter(|(_, code)| code.after_number() == Some(")"));
    Some(before_code.map_or(message, |(text, _)| text))
}

/// `ERROR 1146 (42S02) at line 1: message`
fn mysql(text: &str) -> Option<&str> {
    text.strip_prefix("ERROR ")?.after_number()?.strip_prefix(" (")?.after(": ")
}

/// A structured log line: `time=… level=error msg="…"`.
fn logged(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let level = lines[at].text.after("level=")?;
    let message = level.after("msg=")?;
    if level.starts_with_any(&["error", "fatal", "ERROR"]) {
        return Some(Cause::new(Rank::Message, lines, at, message));
    }
    Some(Cause { vague: true, ..Cause::new(Rank::LastLine, lines, at, message) })
}

fn labelled(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let line = &lines[at];
    let after_program = || {
        let (speaker, rest) = line.text.split_once(": ")?;
        let is_name = speaker.split(' ').count() <= 4 && !speaker.contains(['(', '"', '=']) && !is_aside(speaker);
        rest.strip_any(LABELS).filter(|_| is_name)
    };
    let yarn = || line.text.strip_prefix("error ").filter(|rest| line.indent == 0 && !rest.starts_with(['=', ':']));
    let uv = || {
        line.text
            .strip_prefix("× ")
            .filter(|_| following(lines, at, 3).any(|(_, line)| line.text.starts_with(['╰', '├'])))
    };
    let message = line.text.strip_any(LABELS).or_else(after_program).or_else(yarn).or_else(uv);
    let message = message.or((line.tag == Tag::Error).then_some(line.text))?;
    // A field in quoted source, such as `error: string;`.
    if line.indent > 0 && message.ends_with([',', ';', '{']) {
        return None;
    }
    let cause = Cause::new(Rank::Message, lines, at, message);
    let next = text_at(lines, at + 1);
    if message.ends_with(':') && !next.is_empty() && !next.starts_with(['╰', '├']) {
        return Some(cause.continued(at + 1, next));
    }
    Some(with_innermost_reason(cause, lines))
}

/// Cargo, uv and programs that use anyhow list the reasons below the message, the innermost last.
fn with_innermost_reason(cause: Cause, lines: &[Line<'_>]) -> Cause {
    let mut innermost = None;
    // The reasons for a message that says nothing may follow other lines.
    let says_nothing = cause.message.trim_end_matches('.').ends_with("error occurred");
    for (index, line) in following(lines, cause.at, 12) {
        if line.text == "Caused by:" && index + 1 < lines.len() {
            let listed = following(lines, index, 20).take_while(|(_, line)| line.text.starts_with("- ")).last();
            let last = listed.map_or(index + 1, |(last, _)| last);
            innermost = Some((last, lines[last].text));
        } else if let Some(reason) = line.text.strip_any(&["╰─▶ ", "├─▶ ", "Caused by: ", "cause: "]) {
            innermost = Some((index, reason));
        } else if line.indent <= lines[cause.at].indent && !line.text.starts_with('│') && !says_nothing {
            break;
        }
    }
    let Some((index, reason)) = innermost else { return cause };
    let heading = (cause.at..index).rfind(|&above| lines[above].text == "Caused by:");
    let mut cause = heading.into_iter().fold(cause, Cause::citing);
    cause.key_line = format!("{} {}", cause.key_line, lines[index].text);
    // The figures of a stale lock file differ each time, and the fault does not.
    if cause.message.contains("lockfile") { cause } else { cause.detailed(index, reason).through(index) }
}

/// `ls: cannot access 'x': No such file or directory`
fn program(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let line = &lines[at];
    let (speaker, message) = line.text.split_once(": ")?;
    let name = speaker.base_name().before("[");
    let is_program = name.starts_with(|first: char| first.is_ascii_lowercase())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.+@".contains(&byte));
    if line.indent > 0 || !is_program || is_aside(name) || is_aside(message.before(":")) {
        return None;
    }
    let known =
        name == "curl" && message.starts_with('(') || message.starts_with("*** ") || message.has_any(COMPLAINTS);
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    known.then(|| Cause {
        stack: stack::of_program(name),
        ..Cause::new(Rank::Message, lines, at, &format!("{name}: {message}"))
    })
}

pub fn is_aside(label: &str) -> bool {
    ["warning", "warn", "note", "hint", "help", "info", "debug", "notice", "usage", "debconf", "tip", "w"]
        .iter()
        .any(|aside| label.eq_ignore_ascii_case(aside))
}

//! Compilers, linkers, linters and build systems, whose diagnostics have a position or a code.

use super::{following, preceding};
use crate::base::lines::{Line, Tag, text_at};
use crate::base::scan::{Scan, is_code, located};
use crate::diagnose::cause::{Cause, Rank};
use crate::diagnose::{Stack, stack};

pub fn read(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    if lines[at].is_frame() {
        return None;
    }
    [linker, positioned, rustc, coded, cmake, eslint, rustfmt].iter().find_map(|reader| reader(lines, at))
}

/// `path:line:column: error: message` and its many relatives.
fn positioned(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    const ERROR: &[&str] =
        &["error: ", "fatal error: ", "ERROR: ", "Error: ", "error - ", "[error] ", "E: ", "F: ", "*** "];
    const ERROR_BEFORE_CODE: &[&str] = &["error ", "error[", "fatal error "];
    const ASIDE: &[&str] = &["note:", "Note:", "in ", "In ", "required ", "NOTICE:", "info", "help:", "+0x", "at "];
    let line = &lines[at];
    let labelled = line.text.strip_any(&["e: ", "vet: ", "ERROR: ", "Error: ", "error: "]);
    let (path, rest) = located(labelled.unwrap_or(line.text))?;
    if rest.is_empty() || rest.starts_with_any(ASIDE) || path.starts_with("psql:") {
        return None;
    }
    let stack = stack::of_file(path);
    let first = rest.split([' ', ':', '/']).next().unwrap_or(rest);
    let after_error = rest.strip_any(ERROR).or_else(|| rest.strip_any(ERROR_BEFORE_CODE));
    let (rank, message) = if let Some(message) = after_error {
        (Rank::Diagnostic, message)
    } else if line.tag == Tag::Aside || first.ends_with_any(&["warning", "Warning", "WARNING"]) {
        (Rank::Mention, rest)
    } else if line.tag == Tag::Error || labelled.is_some() || rest.starts_with("syntax error") {
        (Rank::Diagnostic, rest)
    } else if stack == Some(Stack::Go) && line.indent == 0 {
        // The compiler gives a column; the `log` package and a search of the source do not.
        let has_column = line.text[path.len()..].before(" ").matches(':').count() == 3;
        (if has_column { Rank::Diagnostic } else { Rank::Phrase }, rest)
    } else if is_code(first) || rest.starts_with_any(&["C: ", "W: "]) {
        (Rank::Message, rest)
    } else {
        return None;
    };
    let mut cause = Cause::new(rank, lines, at, message);
    cause.stack = stack.or(path.ends_with("akefile").then_some(Stack::C));
    Some(match stack {
        Some(Stack::Java) => with_symbol(cause, lines),
        Some(Stack::Python) if rest.starts_with("error: ") => unwrapped_mypy(cause, lines),
        Some(Stack::Rust) if rest.starts_with("error") => short_rustc(cause),
        _ => cause,
    })
}

fn with_symbol(cause: Cause, lines: &[Line<'_>]) -> Cause {
    let symbol =
        following(lines, cause.at, 3).find_map(|(index, line)| Some((index, line.text.strip_prefix("symbol:")?)));
    match symbol {
        Some((index, symbol)) => cause.detailed(index, symbol),
        None => Cause { vague: cause.message == "cannot find symbol", ..cause },
    }
}

/// `mypy --pretty` wraps a message, which ends in its code.
fn unwrapped_mypy(cause: Cause, lines: &[Line<'_>]) -> Cause {
    let at = cause.at;
    let ends = |text: &str| text.ends_with(']') && (text.contains("  [") || text.starts_with('['));
    let mut wrapped = following(lines, at, 5).take_while(|(_, line)| line.indent == 0 && located(line.text).is_none());
    match wrapped.find(|(_, line)| ends(line.text)).filter(|_| !ends(lines[at].text)) {
        Some((end, _)) => (at + 1..=end).fold(cause, |cause, index| cause.continued(index, lines[index].text)),
        None => cause,
    }
}

/// `--message-format short` appends the label that the long form puts under the source.
fn short_rustc(cause: Cause) -> Cause {
    let (code, text) = cause.message.split_once("]: ").unwrap_or(("", &cause.message));
    let follows_a_name = |&(at, _): &(usize, &str)| {
        let quotes = text[..at].matches('`').count();
        quotes > 0 && quotes.is_multiple_of(2)
    };
    let label = text.match_indices(": ").find(follows_a_name).filter(|_| !needs_label(text));
    let text = label.map_or(text, |(at, _)| &text[..at]);
    Cause { message: format!("{code} {text}"), ..cause }
}

fn needs_label(message: &str) -> bool {
    message.starts_with("mismatched types") || !message.contains('`')
}

fn rustc(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let text = lines[at].text;
    let pointed = text_at(lines, at + 1).strip_prefix("--> ");
    let (code, message) = match text.strip_prefix("error[") {
        Some(rest) => rest.split_once("]: ")?,
        None => ("", text.strip_prefix("error: ").filter(|_| pointed.is_some())?),
    };
    let mut cause = Cause::new(Rank::Diagnostic, lines, at, &format!("{code} {message}"));
    // Other tools have taken up this form, without its codes.
    let is_rustcs = !code.is_empty() || pointed.is_some_and(|place| place.contains("Cargo.toml"));
    cause.stack = pointed.and_then(|place| stack::of_file(place.before(":"))).or(is_rustcs.then_some(Stack::Rust));
    if pointed.is_some() {
        cause = cause.citing(at + 1);
    }
    let label = following(lines, at, 14)
        .take_while(|(_, line)| !line.text.starts_with_any(&["error", "warning", "note", "help"]))
        .filter(|(_, line)| line.text.starts_with('|'))
        .find_map(|(index, line)| Some((index, line.text.after("^ ")?.trim_start_matches([' ', '-', '^']))));
    Some(match label {
        Some((index, label)) if needs_label(message) => cause.detailed(index, label),
        _ => cause,
    })
}

/// A code and no position on the same line: MSBuild, `tsc` options, Ruff and Django's checks.
fn coded(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let text = lines[at].text;
    if text_at(lines, at + 1).starts_with("--> ") && (is_code(text.before(" ")) || text.starts_with("invalid-syntax")) {
        return Some(Cause::line(Rank::Message, lines, at).citing(at + 1).of(Stack::Python));
    }
    if text.starts_with("SystemCheckError: ") {
        let (index, _) = following(lines, at, 3).find(|(_, line)| line.text.contains(": ("))?;
        return Some(Cause::line(Rank::Diagnostic, lines, index).citing(at).of(Stack::Python));
    }
    let message =
        text.strip_prefix("error ").or_else(|| text.after(": error ")).or_else(|| text.after(": fatal error "))?;
    let code = Some(message.before(":")).filter(|code| is_code(code))?;
    let stack = match code.trim_end_matches(|c: char| c.is_ascii_digit()) {
        "TS" => Stack::Typescript,
        "C" | "LNK" => Stack::Cpp,
        _ => Stack::Dotnet,
    };
    Some(Cause::new(Rank::Diagnostic, lines, at, message).of(stack))
}

fn linker(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let text = lines[at].text;
    let found = |index, kind: &str, name: &str| {
        Some(Cause::new(Rank::Diagnostic, lines, index, &format!("{kind} {name}")).of(Stack::C))
    };
    if text.starts_with("Undefined symbols for architecture") {
        let symbol = text_at(lines, at + 1).strip_prefix('"')?.before("\"");
        return found(at + 1, "undefined reference to", symbol.trim_start_matches('_')).map(|cause| cause.citing(at));
    }
    if let Some(symbol) = text.after(": undefined reference to ").or_else(|| text.after("error: undefined symbol: ")) {
        return found(at, "undefined reference to", symbol);
    }
    if let Some(symbol) = text.after(": multiple definition of ") {
        return found(at, "multiple definition of", symbol.before(";"));
    }
    let complaint = text.after("ld: ")?;
    let missing = ["cannot find -l", "error: unable to find library -l", "library not found for -l"];
    found(at, "cannot find library", complaint.strip_any(&missing)?.before(":"))
}

fn cmake(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let rest = lines[at].text.strip_prefix("CMake Error")?;
    if let Some(message) = rest.strip_prefix(": ") {
        return Some(Cause::new(Rank::Diagnostic, lines, at, message).of(Stack::Cpp));
    }
    let body = || following(lines, at, 12).take_while(|(_, line)| line.indent > lines[at].indent);
    // `find_package` explains how it searched before it says what is missing.
    let (start, _) = body().find(|(_, line)| line.text.starts_with("Could not find a")).or_else(|| body().next())?;
    let mut cause = Cause::line(Rank::Diagnostic, lines, start).citing(at).of(Stack::Cpp);
    for (index, line) in body().filter(|(index, _)| *index > start).take(2) {
        if cause.message.ends_with(['.', ':', ')']) {
            break;
        }
        cause = cause.continued(index, line.text);
    }
    Some(cause)
}

/// The lines of its diff are source, whatever they say, and one command formats every file.
fn rustfmt(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    lines[at].text.strip_prefix("Diff in ").filter(|place| place.contains(".rs") && place.ends_with(':'))?;
    let diff = following(lines, at, usize::MAX).take_while(|(_, line)| line.whole.starts_with([' ', '+', '-']));
    Some(Cause::new(Rank::Message, lines, at, "rustfmt found a difference").through(at + diff.count()).of(Stack::Rust))
}

/// `  3:7  error  message  rule`, below the name of the file.
fn eslint(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let rest = lines[at].text.after_number()?.strip_prefix(':')?.after_number()?.trim_start();
    let (rank, message) = match rest.strip_any(&["error ", "Error: ", "✖ "]) {
        Some(message) => (Rank::Diagnostic, message),
        None => (Rank::Phrase, rest.strip_any(&["warning ", "Warning: "])?),
    };
    let file = preceding(lines, at, 30).find(|(_, line)| line.text.after_number().is_none());
    let mut cause = Cause::new(rank, lines, at, message).of(Stack::Node);
    cause.evidence.extend(file.map(|(index, _)| index));
    Some(cause)
}

//! Package managers and build tools that bury one telling line in a long report.

use super::exceptions::thrown;
use super::{following, wrappers};
use crate::base::lines::{Line, Tag, text_at};
use crate::base::scan::Scan;
use crate::diagnose::Stack;
use crate::diagnose::cause::{Cause, Rank};

pub fn read(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    [npm, python, maven_or_spring, javascript, composer, rake].iter().find_map(|reader| reader(lines, at))
}

fn npm(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    const FIELDS: &[&str] = &[
        "code ",
        "errno ",
        "syscall ",
        "path ",
        "dest ",
        "file ",
        "signal ",
        "workspace ",
        "location ",
        "cwd ",
        "argv ",
        "command ",
        "A complete log",
        "Linux ",
        "Darwin ",
        "Windows_NT ",
        "node v",
        "npm  v",
        "in workspace",
        "at location",
    ];
    if lines[at].tag != Tag::Npm || at > 0 && lines[at - 1].tag == Tag::Npm {
        return None;
    }
    let block = || lines.iter().enumerate().skip(at).take_while(|(_, line)| line.tag == Tag::Npm);
    let end = block().last()?.0;
    let code = block().find_map(|(index, line)| Some((index, line.text.strip_prefix("code ")?)));
    let told = block().find(|(_, line)| !line.text.starts_with_any(FIELDS) && line.text.contains(' '));
    // After the reason for a refusal come a line that describes the command, and its help.
    if let Some((closing, _)) = block().find(|(_, line)| line.text.starts_with("Run \"npm help ")) {
        let has_reason = block().any(|(index, line)| line.text == "Usage:" && index > at + 1);
        if code.is_none() && !has_reason {
            return Some(Cause::line(Rank::Wrapper, lines, closing).of(Stack::Node).through(end));
        }
    }
    let of_script = code.is_some_and(|(_, code)| code.is_number() || code == "ELIFECYCLE");
    let Some((index, line)) = told.filter(|(_, line)| !of_script && !wrappers::is_notice(line.text)) else {
        // What a failed install script printed is quoted in the block, for the other readers.
        let quotes_script = code.is_some_and(|(_, code)| code.is_number()) && end - at > 5;
        let notice = Cause::line(Rank::Wrapper, lines, told.map_or(at, |(index, _)| index)).of(Stack::Node);
        return Some(Cause { end: if quotes_script { at } else { end }, ..notice });
    };
    let mut cause = Cause::line(Rank::Message, lines, index).of(Stack::Node).through(end);
    cause.evidence.extend(code.map(|(index, _)| index));
    if line.text.starts_with("ERESOLVE") {
        cause.message = "ERESOLVE".to_owned();
        let conflict = block().find(|(_, line)| line.text.starts_with("Could not resolve dependency"));
        if let Some((index, _)) = conflict.filter(|(index, _)| *index < end) {
            cause = cause.citing(index).detailed(index + 1, lines[index + 1].text);
        }
    }
    Some(cause)
}

fn python(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let text = lines[at].text;
    // pip's refusal, from whichever of its lines `| tail` has left.
    let refusal =
        ["error: externally-managed-environment", "× This environment is externally managed", "hint: See PEP 668"];
    let cause = if text.starts_with_any(&refusal) {
        Cause::new(Rank::Message, lines, at, "externally-managed-environment")
    } else if text.starts_with_any(&["ERROR: Could not find a version that satisfies", "ERROR: Ignored the following"])
    {
        let verdict =
            following(lines, at, 6).find(|(_, line)| line.text.starts_with("ERROR: No matching distribution"));
        let (index, line) = verdict?;
        Cause::new(Rank::Message, lines, index, &line.text["ERROR: ".len()..])
    } else if text.starts_with("ERROR: Cannot install ") && text.contains("conflicting dependencies") {
        let reasons =
            following(lines, at, 4).filter(|(_, line)| line.text.has_any(&[" depends on ", "user requested "]));
        let cause = Cause::new(Rank::Message, lines, at, "conflicting dependencies");
        reasons.fold(cause, |cause, (index, line)| cause.detailed(index, line.text))
    } else if text.starts_with("ERROR: usage: ") {
        Cause::line(Rank::Wrapper, lines, at)
    } else if let Some(module) = text.after(": No module named ").filter(|_| text.before(": ").contains("ython")) {
        Cause::new(Rank::Crash, lines, at, &format!("No module named {module}"))
    } else {
        return None;
    };
    Some(cause.of(Stack::Python))
}

fn maven_or_spring(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let text = lines[at].text;
    let cause = if text.starts_with("Failed to execute goal ") {
        let reason = text.after(" on project ").and_then(|rest| rest.after(": ")).unwrap_or(text).before(" -> [Help");
        let rank = if wrappers::is_notice(reason) { Rank::Wrapper } else { Rank::Message };
        Cause {
            key_line: reason.to_owned(),
            ..Cause::new(rank, lines, at, reason.before(" in central").before(": Failure to find"))
        }
    } else if text == "APPLICATION FAILED TO START" {
        let (label, _) =
            following(lines, at, 3).find(|(index, line)| line.text == "Description:" && index + 1 < lines.len())?;
        Cause::line(Rank::Diagnostic, lines, label + 1).citing(at).citing(label)
    } else {
        return None;
    };
    Some(cause.of(Stack::Java))
}

fn javascript(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let text = lines[at].text;
    let next = text_at(lines, at + 1);
    let cause = if text.starts_with("ERR_PNPM_") && !text.starts_with("ERR_PNPM_RECURSIVE") {
        Cause::line(Rank::Message, lines, at)
    } else if let Some(message) = text.strip_any(&["✘ [ERROR] ", "X [ERROR] ", "Module not found: "]) {
        Cause::new(Rank::Diagnostic, lines, at, message.trim_start_matches("Error: "))
    } else if text.starts_with("Type error: ") {
        return Some(Cause::line(Rank::Diagnostic, lines, at).of(Stack::Typescript));
    } else if text == "error during build:" && !next.is_empty() && !next.ends_with(':') {
        Cause::new(Rank::Crash, lines, at + 1, next.trim_start_matches("Error: ")).citing(at)
    } else if text.starts_with("[vite]: Rollup failed") {
        Cause::line(Rank::Crash, lines, at)
    } else if text.starts_with("ESLint: ")
        && text_at(lines, at.wrapping_sub(1)).starts_with("Oops!")
        && !next.is_empty()
    {
        Cause::line(Rank::Message, lines, at + 1).citing(at).citing(at - 1)
    } else {
        return None;
    };
    Some(cause.of(Stack::Node))
}

fn composer(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let lists_a_problem = lines[at].text == "Problem 1" && text_at(lines, at + 1).starts_with("- ");
    lists_a_problem.then(|| Cause::line(Rank::Message, lines, at + 1).citing(at).of(Stack::Php))
}

fn rake(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    if !["rake aborted!", "rails aborted!", "bin/rails aborted!"].contains(&lines[at].text) {
        return None;
    }
    let reason = lines.get(at + 1)?.text;
    let message = thrown(reason).and_then(|exception| exception.after(": ")).unwrap_or(reason);
    Some(Cause::new(Rank::Crash, lines, at + 1, message).citing(at).of(Stack::Ruby))
}

//! Gradle's account of what went wrong, and the errors of Kotlin's compiler and Android's tools that it passes on.

use super::{following, wrappers};
use crate::base::lines::{Line, text_at};
use crate::base::scan::Scan;
use crate::diagnose::Stack;
use crate::diagnose::cause::{Cause, Rank};

/// Reasons that only say which tool failed.
const NOTICES: &[&str] = &[
    "Compilation error. See log",
    "A failure occurred while executing ",
    "Manifest merger failed with multiple errors",
    "Process 'command ",
];

pub fn read(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let text = lines[at].text;
    let cause = if let Some(said) = text.strip_prefix("e: ") {
        kotlin(lines, at, said)?
    } else if text == "* What went wrong:" {
        behind_last_reason(lines, at).or_else(|| last_reason(lines, at))?
    } else if text.ends_with(" Error:") && text.contains("AndroidManifest.xml") {
        Cause::new(Rank::Diagnostic, lines, at + 1, lines.get(at + 1)?.text).citing(at)
    } else {
        return None;
    };
    Some(cause.of(Stack::Java))
}

/// The forms that have no `file:line:column`: that of Kotlin before 1.8, and those of annotation processors.
fn kotlin(lines: &[Line<'_>], at: usize, said: &str) -> Option<Cause> {
    let message = match said.strip_prefix("[ksp] ") {
        Some(processed) => processed.after(".kt:").and_then(|rest| rest.after(": ")).unwrap_or(processed),
        None => said.after(".kt: (").or_else(|| said.after(".kts: ("))?.after("): ")?,
    };
    Some(Cause::new(Rank::Diagnostic, lines, at, message))
}

/// The lines below `* What went wrong:`.
fn account<'a, 'b>(lines: &'a [Line<'b>], at: usize) -> impl Iterator<Item = (usize, &'a Line<'b>)> {
    following(lines, at, 12).take_while(|(_, line)| !line.text.starts_with("* "))
}

fn last_reason(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let reasons = account(lines, at).filter(|(index, line)| *index == at + 1 || line.text.starts_with("> "));
    let (index, line) = reasons.last()?;
    let reason = line.text.trim_start_matches("> ");
    let rank = if wrappers::is_notice(reason) { Rank::Wrapper } else { Rank::Message };
    Some(Cause::new(rank, lines, index, reason).citing(at))
}

/// For an account whose last reason does not name the fault.
fn behind_last_reason(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    if text_at(lines, at + 1).starts_with("Script compilation error") {
        let (index, message) =
            account(lines, at).find_map(|(index, line)| Some((index, line.text.strip_prefix("^ ")?)))?;
        let cause = Cause { key_line: message.to_owned(), ..Cause::new(Rank::Message, lines, index, message) };
        return Some(cause.citing(at).citing(at + 1));
    }
    let (index, reason) =
        account(lines, at).filter_map(|(index, line)| Some((index, line.text.strip_prefix("> ")?))).last()?;
    if reason.starts_with_any(NOTICES) {
        return Some(Cause::new(Rank::Wrapper, lines, index, reason).citing(at));
    }
    // `startup failed:` and `3 issues were found when checking AAR metadata:` introduce the fault.
    let (next, line) = account(lines, at).find(|(next, _)| *next == index + 1).filter(|_| reason.ends_with(':'))?;
    let message = line.text.after(".gradle': ").unwrap_or(line.text);
    Some(Cause::new(Rank::Message, lines, next, message).citing(at).citing(index).through(next))
}

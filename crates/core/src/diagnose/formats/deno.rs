//! Deno, which puts `error: ` before an exception, and ends a failed check with a notice.

use super::exceptions;
use crate::base::lines::{Line, text_at};
use crate::base::scan::{Scan, is_code};
use crate::diagnose::Stack;
use crate::diagnose::cause::{Cause, Rank};

pub fn read(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let text = lines[at].text;
    let said = text.strip_prefix("error: ");
    if let Some(cause) = type_error(lines, at, said.unwrap_or(text)) {
        return Some(cause.of(Stack::Typescript));
    }
    let said = said?;
    if said == "Type checking failed." {
        return Some(Cause::line(Rank::Wrapper, lines, at));
    }
    if let Some(exception) = said.strip_any(&["Uncaught (in promise) ", "Uncaught "]) {
        return Some(Cause::new(Rank::Crash, lines, at, exception));
    }
    failed_test(lines, at, said).or_else(|| unloadable(lines, at, said))
}

/// `TS2322 [ERROR]: message`, which is the same fault as `tsc` would report.
fn type_error(lines: &[Line<'_>], at: usize, text: &str) -> Option<Cause> {
    let (code, message) = text.starts_with("TS").then(|| text.split_once(" [ERROR]: "))??;
    is_code(code).then(|| Cause::new(Rank::Diagnostic, lines, at, &format!("{code}: {message}")))
}

/// The reason below `adds up => ./cart_test.ts:2:6`.
fn failed_test(lines: &[Line<'_>], at: usize, said: &str) -> Option<Cause> {
    let (test, place) = text_at(lines, at.checked_sub(1)?).rsplit_once(" => ")?;
    let is_assertion = place.starts_with_any(&["./", "file:", "https:"]) && exceptions::is_assertion(said);
    is_assertion.then(|| Cause::new(Rank::Diagnostic, lines, at, said).detailed(at - 1, test))
}

/// The module that the message is about is named below it.
fn unloadable(lines: &[Line<'_>], at: usize, said: &str) -> Option<Cause> {
    let module = text_at(lines, at + 1).strip_prefix("Specifier: ")?;
    Some(Cause::new(Rank::Message, lines, at, said).detailed(at + 1, module.base_name()).through(at + 1))
}

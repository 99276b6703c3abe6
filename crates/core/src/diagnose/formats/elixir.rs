//! Elixir's exceptions and compiler, Mix and ExUnit.

use super::{following, preceding};
use crate::base::lines::{Line, text_at};
use crate::base::scan::{Scan, located};
use crate::diagnose::Stack;
use crate::diagnose::cause::{Cause, Rank};

const BAD_DEPENDENCIES: &str = "** (Mix) Can't continue due to errors on dependencies";

pub fn read(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let text = lines[at].text;
    let cause = if text == BAD_DEPENDENCIES {
        dependency(lines, at)
    } else if text.starts_with("** (") {
        exception(lines, at)?
    } else if let Some(message) = text.strip_prefix("error: ") {
        compiler_error(lines, at, message)?
    } else if text.starts_with("Compilation failed due to warnings while using ") {
        fatal_warning(lines, at)?
    } else if text.starts_with("== Compilation error in file ") {
        Cause::line(Rank::Wrapper, lines, at)
    } else {
        failed_test(lines, at)?
    };
    Some(cause.of(Stack::Elixir))
}

/// Mix lists each dependency with what is wrong with it, above a notice that is always the same.
fn dependency(lines: &[Line<'_>], at: usize) -> Cause {
    let notice = Cause::line(Rank::Crash, lines, at);
    let list = preceding(lines, at, 200).take_while(|(_, line)| line.indent > 0 || line.text.starts_with("* "));
    let entries = list.filter_map(|(index, line)| Some((index, line.text.strip_prefix("* ")?.before(" "))));
    let Some((index, name)) = entries.last().filter(|(index, _)| index + 1 < at) else {
        return Cause { vague: true, ..notice };
    };
    let reason = lines[index + 1].text;
    let cause = Cause { key_line: format!("{name}: {reason}"), ..notice }.citing(index).citing(index + 1);
    // One fetch cures every dependency that asks for it.
    if reason.contains("mix deps.get") { cause } else { Cause { message: cause.key_line.clone(), ..cause } }
}

fn exception(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let text = lines[at].text;
    let said = text.after(") ")?;
    if said.ends_with("(errors have been logged)") {
        return Some(Cause::line(Rank::Wrapper, lines, at));
    }
    let mut cause = Cause::new(Rank::Crash, lines, at, located(said).map_or(text, |(_, message)| message));
    let next = text_at(lines, at + 1);
    // A syntax error's own line follows, and is read as the compiler's.
    let goes_on = said.ends_with(':') && !said.contains("Did you mean") && !next.starts_with("error: ");
    if !next.is_empty() && (goes_on || next.starts_with("** (EXIT) ")) {
        cause = cause.continued(at + 1, next);
    }
    // What follows these is the data of one run, or the modules of one project.
    cause.message = cause.message.before(" not found in:").before(". This protocol is implemented").to_owned();
    Some(cause)
}

/// The file is named at the foot of the quoted source.
fn compiler_error(lines: &[Line<'_>], at: usize, message: &str) -> Option<Cause> {
    let is_quoted = |line: &Line<'_>| line.is_source() || line.text.starts_with_any(&["└─ ", "hint: ", "..."]);
    let mut quoted = following(lines, at, 20).take_while(|(_, line)| is_quoted(line));
    let (foot, _) = quoted.find(|(_, line)| line.text.starts_with("└─ ") && line.text.has_any(&[".ex", ".heex"]))?;
    Some(Cause::new(Rank::Diagnostic, lines, at, message).citing(foot))
}

fn fatal_warning(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let (index, _) = preceding(lines, at, 40).find(|(_, line)| line.text.starts_with("warning: "))?;
    Some(Cause::line(Rank::Diagnostic, lines, index).citing(at))
}

/// `1) test adds up (Shop.CartTest)`, then the test's place, then why it failed.
fn failed_test(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let test = lines[at].text.after_number()?.strip_prefix(") ")?;
    let place = text_at(lines, at + 1);
    if !located(place).is_some_and(|(file, rest)| file.ends_with(".exs") && rest.is_empty()) {
        return None;
    }
    let reason = lines.get(at + 2)?.text;
    let mut cause = if reason.starts_with("** (") {
        exception(lines, at + 2)?
    } else {
        Cause::line(Rank::Diagnostic, lines, at + 2).detailed(at, test)
    };
    let code = text_at(lines, at + 3);
    if code.starts_with("code: ") && !reason.starts_with("** (") {
        cause.key_line = format!("{reason} {code}");
    }
    Some(Cause { rank: Rank::Diagnostic, ..cause.citing(at).citing(at + 1) })
}

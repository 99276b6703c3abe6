//! Crashes that are not written as `Name: message`: Rust, Go, Ruby, PHP, C, C++, and Node's full heap.

use super::exceptions::unqualified;
use super::following;
use crate::base::lines::{Line, text_at};
use crate::base::scan::Scan;
use crate::diagnose::Stack;
use crate::diagnose::cause::{Cause, Rank};

pub fn read(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    rust(lines, at)
        .or_else(|| go(lines, at))
        .or_else(|| ruby(lines, at))
        .or_else(|| php(lines, at))
        .or_else(|| aborted(lines, at))
}

fn rust(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let (thread, rest) = lines[at].text.strip_prefix("thread '")?.split_once('\'')?;
    if rest.ends_with("has overflowed its stack") {
        return Some(Cause::new(Rank::Crash, lines, at, "has overflowed its stack").of(Stack::Rust));
    }
    let place = rest.after("panicked at ")?;
    let mut cause = match place.strip_prefix('\'') {
        // Before Rust 1.73, the message came first, in quotes.
        Some(quoted) => Cause::new(Rank::Crash, lines, at, quoted.rsplit_once("', ").map_or(quoted, |(text, _)| text)),
        None if at + 1 < lines.len() => Cause::line(Rank::Crash, lines, at + 1).citing(at),
        None => Cause::line(Rank::Wrapper, lines, at),
    };
    let in_test = at > 0 && lines[at - 1].text.ends_with(" stdout ----") || thread.contains("::");
    if in_test && !cause.vague {
        cause.rank = Rank::Diagnostic;
    }
    if cause.message.starts_with("assertion") && thread != "main" {
        cause = cause.detailed(at, thread);
    } else if cause.message.ends_with_any(&["a `None` value", "explicit panic", "not yet implemented", "right` failed"])
    {
        cause = cause.detailed(at, place.before(":").base_name());
    }
    Some(cause.of(Stack::Rust))
}

fn go(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let text = lines[at].text;
    let message = text.strip_prefix("panic: ").or_else(|| {
        let of_runtime =
            || following(lines, at, 3).any(|(_, line)| line.text.starts_with_any(&["goroutine ", "runtime stack"]));
        text.strip_prefix("fatal error: ").filter(|message| message.contains("goroutines") || of_runtime())
    })?;
    let cause = Cause::new(Rank::Crash, lines, at, message.before(" [recovered")).of(Stack::Go);
    // The runtime's own messages name nothing of the program, so the function that ran stands in.
    let function = following(lines, at, 20).filter(|_| message.starts_with("runtime error")).find(|(_, line)| {
        line.indent == 0 && line.text.ends_with(')') && !line.text.starts_with_any(&["panic", "runtime.", "testing."])
    });
    Some(match function.and_then(|(index, line)| Some((index, line.text.rsplit_once('(')?.0.base_name()))) {
        Some((index, name)) => cause.detailed(index, name),
        None => cause,
    })
}

/// ``app.rb:3:in `main': message (NameError)``
fn ruby(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let text = lines[at].text;
    let frame = text.after(":in ").filter(|frame| frame.starts_with(['`', '\'']))?;
    let message = frame.after("': ").filter(|message| !message.starts_with("warning:"))?;
    // RSpec and Rake print the class apart from the message.
    let classless =
        message.rsplit_once(" (").filter(|(_, class)| class.ends_with("Error)")).map_or(message, |(text, _)| text);
    let mut cause = Cause::new(Rank::Crash, lines, at, classless).of(Stack::Ruby);
    // The frame is often a long path into a gem, which would crowd out the message.
    if text.len() - message.len() > 120 {
        cause.key_line = message.to_owned();
    }
    Some(cause)
}

fn php(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let text = lines[at].text;
    let text = text.strip_prefix("PHP ").unwrap_or(text);
    let (rank, message) = match text.strip_any(&["Fatal error: ", "Parse error: "]) {
        Some(message) => (Rank::Crash, message),
        None => (Rank::Phrase, text.strip_prefix("Warning: ")?),
    };
    if !message.has_any(&[".php", " on line ", "Command line code"]) {
        return None;
    }
    let message = message.trim_start();
    let message = message.rsplit_once(" in ").map_or(message, |(message, _)| message);
    let message = message.strip_prefix("Uncaught ").map_or(message, unqualified);
    Some(Cause::new(rank, lines, at, message.before(" (include_path=").before(", called in ")).of(Stack::Php))
}

fn aborted(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let text = lines[at].text;
    if text.starts_with("terminate called ") {
        let cause = Cause::line(Rank::Crash, lines, at).of(Stack::Cpp);
        let what = text_at(lines, at + 1);
        return Some(if what.starts_with("what():") { cause.continued(at + 1, what) } else { cause });
    }
    if text.starts_with("==") && text.contains("Sanitizer: ") {
        let cause = Cause::new(Rank::Crash, lines, at, text.after("ERROR: ")?.before(" on "));
        return Some(cause.of(Stack::C));
    }
    if text.ends_with("' failed.") {
        let assertion = text.after(": Assertion ")?;
        return Some(Cause::new(Rank::Crash, lines, at, assertion).of(Stack::C));
    }
    if let Some(message) = text.strip_prefix("FATAL ERROR: ").filter(|message| message.contains("heap out of memory")) {
        // The words before it name whichever step of the collector gave up.
        let cause = Cause::new(Rank::Crash, lines, at, message.after(" - ").unwrap_or(message));
        return Some(cause.of(Stack::Node));
    }
    None
}

//! Exceptions written as `Name: message`, in Python, JavaScript, Java, .NET and PHP, and the chains that they form.

use super::{following, preceding, wrappers};
use crate::base::lines::{Line, text_at};
use crate::base::scan::Scan;
use crate::diagnose::Stack;
use crate::diagnose::cause::{Cause, Rank};

const CAUSED_BY: &[&str] = &["Caused by: ", "[cause]: ", "cause: ", "---> ", "[errors]: "];

/// How Python says that one exception led to the next.
#[derive(Clone, Copy)]
pub enum Link {
    DirectCause,
    DuringHandling,
}

/// Where the frames of a Python traceback end.
enum TracebackEnd {
    Exception(usize),
    /// With the last line that is left of it.
    CutShort(usize),
}

/// The exception in a line, without what announces it.
pub fn thrown(line: &str) -> Option<&str> {
    const ENDINGS: &[&str] = &["Error", "Exception", "Failure", "Interrupt", "Fault", "Timeout", "DoesNotExist"];
    const LEADS: &[&str] = &["Unhandled exception. ", "Unhandled Exception: ", "Uncaught ", "| ", "["];
    // MSBuild numbers the lines of each project.
    let line = line.after_number().and_then(|rest| rest.strip_prefix('>')).map_or(line, str::trim_start);
    let text = match line.strip_prefix("Exception in thread \"") {
        Some(rest) => rest.after("\" ")?,
        None => line.strip_any(CAUSED_BY).or_else(|| line.strip_any(LEADS)).unwrap_or(line),
    };
    let name = class_name(text);
    let rest = &text[name.len()..];
    let has_a_code = rest.starts_with_any(&[" [", " ("]) && rest.has_any(&["]: ", "): "]);
    let has_the_form = rest.is_empty() || rest == ":" || rest.starts_with(": ") || has_a_code;
    let is_of_a_module_of_errors = || rest.starts_with(": ") && name.has_any(&[".exceptions.", ".errors."]);
    (has_the_form && (name.ends_with_any(ENDINGS) || is_of_a_module_of_errors())).then_some(text)
}

fn class_name(text: &str) -> &str {
    let end = text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"_.$\\".contains(byte)).count();
    &text[..end]
}

/// Packages move a class between versions, and wrap it in their own of the same name.
pub fn unqualified(exception: &str) -> &str {
    &exception[class_name(exception).rfind(['.', '\\']).map_or(0, |dot| dot + 1)..]
}

pub fn is_assertion(message: &str) -> bool {
    class_name(message).has_any(&["Assert", "assert", "Comparison", "Expectation"])
        || message.starts_with_any(&["Failed: ", "Error: expect("])
}

pub fn read(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let text = lines[at].text;
    // A program's own class may have any name, so only the trace below gives it away.
    let own_class = || {
        let traced =
            lines.get(at + 1).is_some_and(|next| next.indent > lines[at].indent && next.text.starts_with("at "));
        // Just above the trace, Bun prints the values of a failed matcher, and ESLint the rule that crashed.
        let is_value = text.starts_with_any(&["Received: ", "Expected: ", "Rule: "]);
        let named = traced && !is_value && unqualified(text).starts_with(char::is_uppercase);
        (named && text[class_name(text).len()..].starts_with(": ")).then_some(text)
    };
    let exception = thrown(text).or_else(own_class)?;
    let name = class_name(exception);
    // Without a trace, `Error: …` is any tool's message.
    let traced = || text.starts_with('[') || following(lines, at, 12).any(|(_, line)| line.text.starts_with("at "));
    if matches!(name, "Error" | "Failure" | "Timeout") && (name == exception || !traced()) {
        return None;
    }
    Some(root_of_chain(lines, at))
}

/// A traceback ends in its exception, whatever that is called.
pub fn python_traceback(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    if lines[at].text.starts_with("Error processing line ") {
        // Python survives a broken `.pth` file, and says so before every run.
        let (end, _) = following(lines, at, 40).find(|(_, line)| line.text == "Remainder of file ignored")?;
        return Some(Cause { vague: true, ..Cause::line(Rank::LastLine, lines, at).through(end) });
    }
    if !lines[at].text.starts_with("File \"") || !lines[at].text.contains("\", line ") {
        return None;
    }
    let cause = match end_of_frames(lines, at) {
        TracebackEnd::Exception(end) if thrown(lines[end].text).is_none() => root_of_chain(lines, end).citing(at),
        TracebackEnd::Exception(end) => root_of_chain(lines, end),
        TracebackEnd::CutShort(end) => Cause::line(Rank::Wrapper, lines, at).through(end),
    };
    Some(cause.of(Stack::Python))
}

fn end_of_frames(lines: &[Line<'_>], at: usize) -> TracebackEnd {
    let ends = |line: &Line<'_>| {
        (line.indent < lines[at].indent || lines[at].indent == 0 && thrown(line.text).is_some())
            && !line.text.starts_with_any(&["[...", "...", "[Previous line"])
    };
    let Some((end, line)) = following(lines, at, usize::MAX).find(|(_, line)| ends(line)) else {
        return TracebackEnd::CutShort(lines.len() - 1);
    };
    let name = class_name(line.text);
    let rest = &line.text[name.len()..];
    let names_a_class = !name.is_empty() && (rest.is_empty() || rest.starts_with(':'));
    if names_a_class { TracebackEnd::Exception(end) } else { TracebackEnd::CutShort(end - 1) }
}

pub fn root_of_chain(lines: &[Line<'_>], at: usize) -> Cause {
    let (mut root, mut last) = (at, at);
    while let Some((next, link)) = python_successor(lines, last) {
        if !explains_successor(unqualified(lines[root].text), link) {
            root = next;
        }
        last = next;
    }
    if last == at {
        // A module that is missing is the root, whatever the loader met while looking for it.
        while let Some(next) = inner_cause(lines, last).filter(|_| !lines[last].text.contains("Cannot find module")) {
            (root, last) = (next, next);
        }
    }
    single(lines, root).through(last)
}

/// Python prints the earlier exception first. It is the root unless it only steered the code that raised the next.
pub fn explains_successor(exception: &str, link: Link) -> bool {
    match link {
        Link::DirectCause => {
            // A library asks for a private attribute to learn whether it was given one of its own objects.
            let is_probe = exception.contains("object has no attribute '_");
            let is_a_lookup = exception.starts_with_any(&["KeyError", "StopIteration", "IndexError"]);
            exception.contains(": ") && !is_probe && !is_a_lookup
        }
        Link::DuringHandling => {
            exception.has_any(&["[Errno ", "[WinError ", "No module named", "cannot import name", "[SSL", "timed out"])
        }
    }
}

pub fn chain_link(line: &str) -> Option<Link> {
    if line.starts_with("The above exception was the direct cause") {
        Some(Link::DirectCause)
    } else {
        line.starts_with("During handling of the above exception").then_some(Link::DuringHandling)
    }
}

fn python_successor(lines: &[Line<'_>], at: usize) -> Option<(usize, Link)> {
    let (link_at, link) = following(lines, at, 8)
        .take_while(|(_, line)| !line.text.starts_with("Traceback"))
        .find_map(|(index, line)| Some((index, chain_link(line.text)?)))?;
    let (frame, _) = following(lines, link_at, 2).find(|(_, line)| line.text.starts_with("File \""))?;
    match end_of_frames(lines, frame) {
        TracebackEnd::Exception(next) => Some((next, link)),
        TracebackEnd::CutShort(_) => None,
    }
}

/// Java, JavaScript and .NET print the cause below the exception that wraps it.
fn inner_cause(lines: &[Line<'_>], at: usize) -> Option<usize> {
    let mut others = 0;
    for (index, line) in following(lines, at, 400).filter(|(_, line)| !line.is_frame()) {
        let is_exception = thrown(line.text).is_some();
        if is_exception && (line.text.starts_with_any(CAUSED_BY) || text_at(lines, index - 1) == "[errors]: [") {
            return Some(index);
        }
        others += 1;
        if is_exception || others > 8 {
            break;
        }
    }
    None
}

/// One exception, with whatever else it takes to identify it.
pub fn single(lines: &[Line<'_>], at: usize) -> Cause {
    let exception = thrown(lines[at].text).unwrap_or(lines[at].text);
    let message = unqualified(exception).trim_end_matches([' ', '{']);
    let bracketed = lines[at].text.starts_with('[') && !lines[at].text.starts_with("[cause]");
    let message = if bracketed { message.trim_end_matches(']') } else { message };
    let mut cause = Cause::new(Rank::Crash, lines, at, message);
    if wrappers::is_notice(message) || wrappers::is_notice(message.after(": ").unwrap_or("")) {
        return Cause::new(Rank::Wrapper, lines, at, message);
    }
    if text_at(lines, at + 1) == "Remainder of file ignored" {
        return Cause { vague: true, ..Cause::new(Rank::LastLine, lines, at, message) };
    }
    if let Some(next) = lines.get(at + 1) {
        let goes_on = message.ends_with(':') || message.has_any(&[" validation error for ", " validation errors for "]);
        if goes_on && !next.is_frame() && !next.text.starts_with(['=', '_']) {
            cause = with_next_line(cause, lines);
        } else if message.contains("Error: while ") {
            cause = with_yaml_problem(cause, lines);
        } else if let Some(frame) = next.text.strip_prefix("at ").filter(|_| names_nothing(message)) {
            cause = cause.detailed(at + 1, frame.before("("));
        } else if class_name(message) == "Error" {
            cause.evidence.extend(following(lines, at, 12).find(|(_, line)| line.is_frame()).map(|(index, _)| index));
        }
    }
    if message.starts_with_any(&["SyntaxError", "IndentationError", "TabError"]) {
        cause = with_python_source(cause, lines);
    }
    cause.stack = stack_of(exception);
    cause
}

fn with_next_line(cause: Cause, lines: &[Line<'_>]) -> Cause {
    let (index, next) = (cause.at + 1, text_at(lines, cause.at + 1));
    let cause = cause.continued(index, next);
    // RSpec prints Ruby's class on a line of its own.
    if next.starts_with("cannot load such file") {
        return Cause { message: next.to_owned(), ..cause };
    }
    // Prisma quotes the call before it says what was wrong with it.
    if next.starts_with("Invalid `")
        && let Some((last, line)) = following(lines, index, 12).take_while(|(_, line)| !line.is_frame()).last()
    {
        return cause.continued(last, line.text);
    }
    cause
}

fn names_nothing(message: &str) -> bool {
    message == "NullPointerException" || message.starts_with("NullReferenceException")
}

/// PyYAML says what it was reading and where, and only then what was wrong.
fn with_yaml_problem(cause: Cause, lines: &[Line<'_>]) -> Cause {
    let problem = following(lines, cause.at, 5).find(|(_, line)| line.indent <= lines[cause.at].indent);
    match problem {
        Some((index, line)) => cause.continued(index, line.text),
        None => cause,
    }
}

/// Python's few syntax messages say nothing of which slip it was; the quoted line does.
fn with_python_source(cause: Cause, lines: &[Line<'_>]) -> Cause {
    let mut above = preceding(lines, cause.at, 3).filter(|(_, line)| !line.is_pointer());
    match (above.next(), above.next()) {
        (Some((source, line)), Some((frame, header))) if header.text.starts_with("File \"") && !line.is_frame() => {
            cause.detailed(source, line.text).citing(frame)
        }
        _ => Cause {
            vague: !cause.message.starts_with("SyntaxError") || cause.message.ends_with("invalid syntax"),
            ..cause
        },
    }
}

fn stack_of(exception: &str) -> Option<Stack> {
    const PYTHON: &[&str] = &[
        "ModuleNotFoundError",
        "ImportError",
        "AttributeError",
        "KeyError",
        "ValueError",
        "NameError",
        "IndentationError",
        "FileNotFoundError",
        "OSError",
        "IndexError",
        "ZeroDivisionError",
        "PermissionError",
    ];
    if exception.starts_with_any(&["java.", "javax.", "jakarta.", "org.", "com.", "kotlin."]) {
        Some(Stack::Java)
    } else if exception.starts_with_any(&["System.", "Microsoft."]) {
        Some(Stack::Dotnet)
    } else if exception.starts_with("ReferenceError") || exception.contains(" [ERR_") {
        Some(Stack::Node)
    } else {
        exception.starts_with_any(PYTHON).then_some(Stack::Python)
    }
}

//! Recognises the line at which a program died, as opposed to an exception that it caught and logged.

use crate::base::lines::Line;
use crate::base::scan::Scan;
use crate::diagnose::Stack;

/// The stack of the program that crashed, which may be unknown.
pub(super) fn at_line(lines: &[Line<'_>], at: usize) -> Option<Stack> {
    let (said, next) = (lines[at].whole, lines.get(at + 1).map_or("", |next| next.text));
    let ends_an_error =
        |last: &Line<'_>| last.is_frame() || last.text.ends_with(['}', ')']) || last.text.contains("Error");
    let follows_a_trace = lines[..at].last().is_some_and(ends_an_error);
    // A traceback that a program only logs starts in a function.
    let is_uncaught =
        said == "Traceback (most recent call last):" && next.ends_with_any(&["in <module>", "in _run_module_as_main"]);
    let name = said.before(": ");
    let is_exception = name.ends_with_any(&["Error", "Exception"]) && !name.contains(' ');
    let is_unparsed = matches!(name, "SyntaxError" | "IndentationError" | "TabError") && !next.starts_with("at ");
    let lacks_a_module = is_exception && said.contains("No module named");
    if is_uncaught || is_unparsed || lacks_a_module || ends_a_cut_traceback(lines, at) {
        Some(Stack::Python)
    } else if said.starts_with("Node.js v") && follows_a_trace || is_thrown_in_node(lines, at) {
        Some(Stack::Node)
    } else if said.starts_with("goroutine ") && said.ends_with("[running]:") {
        Some(Stack::Go)
    } else if said.starts_with("thread 'main'") && said.contains(" panicked at ") {
        Some(Stack::Rust)
    } else if said.starts_with("Exception in thread \"main\" ") {
        Some(Stack::Java)
    } else {
        let ends_the_output = is_exception && next.is_empty() && name.len() < said.len();
        let breaks_an_assertion = said.contains(": Assertion `") && said.ends_with("' failed.");
        (ends_the_output || breaks_an_assertion || said.starts_with("Segmentation fault")).then_some(Stack::Unknown)
    }
}

/// `head` may have taken the end of a crash. Node points at the source only for an error that nothing caught.
fn is_thrown_in_node(lines: &[Line<'_>], at: usize) -> bool {
    if !lines[at].whole.before(":").before(" [").ends_with("Error") {
        return false;
    }
    let above = lines[..at].iter().rev().take(2).find(|line| !line.text.is_empty());
    let follows_a_pointer = above.is_some_and(|line| line.text.chars().all(|c| c == '^'));
    follows_a_pointer && lines.get(at + 1).is_some_and(|next| next.text.starts_with_any(&["at ", "Require stack"]))
}

/// `tail` may have taken the start of a Python traceback, which would show whether it was only logged.
fn ends_a_cut_traceback(lines: &[Line<'_>], at: usize) -> bool {
    let name = lines[at].whole.before(": ");
    let is_class = name.chars().all(|c| c.is_alphanumeric() || "._".contains(c))
        && name.rsplit('.').next().is_some_and(|class| class.starts_with(char::is_uppercase));
    if !is_class {
        return false;
    }
    let start = lines[..at].iter().rposition(|line| line.indent == 0).map_or(0, |last| last + 1);
    let has_its_heading = lines[..start].last().is_some_and(|heading| heading.text.contains("Traceback ("));
    !has_its_heading && lines[start..at].iter().any(|line| line.text.starts_with("File \"") && line.is_frame())
}

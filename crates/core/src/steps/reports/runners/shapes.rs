//! Shapes of text that several runners print.

use std::ops::Range;

use crate::base::lines::Line;
use crate::base::scan::{Scan, is_word};

/// The heading at `at`, and the lines after it for as long as they `belong`.
pub(super) fn block<'a>(lines: &[Line<'a>], at: usize, mut belongs: impl FnMut(&Line<'a>) -> bool) -> Range<usize> {
    let details = lines[at + 1..].iter().take_while(|line| !is_break(line) && belongs(line)).count();
    at..at + 1 + details
}

/// For a runner that indents its details but not a message's later lines: what follows is another program's output.
pub(super) fn up_to_last_indented(lines: &[Line<'_>], block: Range<usize>, indent: usize) -> Range<usize> {
    block.start..block.clone().rfind(|&at| lines[at].indent >= indent).unwrap_or(block.start) + 1
}

/// The lines of a block after its heading.
pub(super) fn body<'l, 'a>(lines: &'l [Line<'a>], block: &Range<usize>) -> &'l [Line<'a>] {
    &lines[block.start + 1..block.end]
}

/// The text of the first line of a block's body.
pub(super) fn first_detail<'a>(lines: &[Line<'a>], block: &Range<usize>) -> Option<&'a str> {
    body(lines, block).first().map(|line| line.text)
}

/// Output was left out here, or that of `git` begins, so what follows is not about the same test.
pub(super) fn is_break(line: &Line<'_>) -> bool {
    let is_cut = line.whole.starts_with_any(&["... [", "…"]) && line.whole.contains(" truncated");
    is_cut || matches!(line.whole, "[...]" | "--") || line.whole.starts_with_any(&["diff --git ", "On branch "])
}

/// `12ms`, `0.5 s`, `1m 3s` or `2 seconds`.
pub(super) fn is_duration(text: &str) -> bool {
    const UNITS: &[&str] = &["ns", "µs", "us", "ms", "s", "m", "h", "sec", "second", "seconds", "minute", "minutes"];
    let mut units = text.split(|c: char| c.is_ascii_digit() || matches!(c, '.' | ',' | ' ')).filter(|u| !u.is_empty());
    text.starts_with(|c: char| c.is_ascii_digit())
        && text.ends_with(char::is_alphabetic)
        && units.all(|unit| UNITS.contains(&unit))
}

/// What precedes a closing duration between `open` and `close`, as in `adds up (3 ms)`.
pub(super) fn before_duration<'a>(text: &'a str, open: &str, close: &str) -> Option<&'a str> {
    let (before, duration) = text.strip_suffix(close)?.rsplit_once(open)?;
    is_duration(duration).then(|| before.trim_end())
}

/// The title in `==== title ====`.
pub(super) fn framed(text: &str, frame: char) -> Option<&str> {
    let inside = text.strip_prefix(frame)?.strip_suffix(frame)?.trim_matches(frame);
    inside.strip_prefix(' ')?.strip_suffix(' ')
}

/// A line drawn with one character.
pub(super) fn is_rule(text: &str, stroke: char) -> bool {
    text.len() >= 10 && text.chars().all(|c| c == stroke)
}

/// Splits `3) title`.
pub(super) fn numbered(text: &str) -> Option<(u32, &str)> {
    let title = text.after_number()?.strip_prefix(") ")?;
    Some((text.before(")").parse().ok()?, title))
}

/// `TypeError: message`, `error: message`, `AssertionError [CODE]: message` or a bare `pkg.SomeException`.
pub(super) fn is_exception(text: &str) -> bool {
    let class = text.before(": ").before(" [").trim_end_matches(':');
    class.chars().all(|c| is_word(c) || matches!(c, '.' | '\\'))
        && class.ends_with_any(&["Error", "error", "Exception"])
}

pub(super) fn is_script(path: &str) -> bool {
    path.ends_with_any(&[".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte"])
}

/// The line of a Python traceback that names its last exception.
pub(super) fn python_exception<'a>(lines: &[Line<'a>]) -> Option<&'a str> {
    let last_frame = lines.iter().rposition(|line| line.indent > 0 && line.text.starts_with("File \""))?;
    lines[last_frame..].iter().find(|line| line.indent < lines[last_frame].indent).map(|line| line.text)
}

/// The titles that enclose a line, in a list that shows nesting by indentation.
#[derive(Default)]
pub(super) struct Outline<'a>(Vec<Line<'a>>);

impl<'a> Outline<'a> {
    /// No suite is nested deeper, and it bounds the length of a name.
    const DEEPEST: usize = 12;

    pub fn enter(&mut self, title: &Line<'a>) {
        self.leave_to(title.indent);
        if self.0.len() < Self::DEEPEST {
            self.0.push(*title);
        }
    }

    /// The whole name of the test `title`, which is listed at `indent`.
    pub fn name(&mut self, indent: usize, title: &str, separator: &str) -> String {
        self.leave_to(indent);
        self.0.iter().map(|line| line.text).chain([title]).collect::<Vec<_>>().join(separator)
    }

    fn leave_to(&mut self, indent: usize) {
        self.0.retain(|line| line.indent < indent);
    }
}

//! Bun's complaints that have no label.

use crate::base::lines::{Line, text_at};
use crate::base::scan::Scan;
use crate::diagnose::Stack;
use crate::diagnose::cause::{Cause, Rank};

pub fn read(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let text = lines[at].text;
    let next = text_at(lines, at + 1);
    if text.starts_with("The following filters did not match any test files") && !next.is_empty() {
        return Some(Cause::line(Rank::Message, lines, at).continued(at + 1, next).of(Stack::Node));
    }
    // The name alone is the identity, as it is when `tail` or `grep` has left no more.
    let test = text.strip_prefix("(fail) ").filter(|_| next.starts_with("^ this test timed out"))?;
    Some(Cause { key_line: format!("{text} {next}"), ..Cause::new(Rank::Message, lines, at, test.before(" (")) })
}

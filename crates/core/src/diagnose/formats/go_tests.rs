//! `go test`, which prints what a test logged below its verdict, or above it with `-v`.

use super::{following, preceding, runtimes};
use crate::base::lines::{Line, text_at};
use crate::base::scan::{Scan, located};
use crate::diagnose::Stack;
use crate::diagnose::cause::{Cause, Rank};

const VERDICT: &str = "--- FAIL: ";

pub fn read(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let test = lines[at].text.strip_prefix(VERDICT)?.before(" (");
    let mut nested = following(lines, at, 200).take_while(|(_, line)| line.indent > lines[at].indent);
    if nested.any(|(_, line)| line.text.starts_with(VERDICT)) {
        return Some(Cause::line(Rank::Wrapper, lines, at));
    }
    if text_at(lines, at + 1).starts_with("panic: ") {
        return runtimes::read(lines, at + 1).map(|cause| Cause { rank: Rank::Diagnostic, ..cause });
    }
    let is_own_start = |line: &Line<'_>| line.text.starts_with("=== ") && line.text.ends_with(test);
    let start = preceding(lines, at, 200).find(|(_, line)| is_own_start(line)).map_or(at, |(index, _)| index);
    let logged =
        || following(lines, start, 40).take_while(|(_, line)| !line.text.starts_with_any(&["--- ", "=== ", "FAIL"]));
    // `t.Log` and `t.Error` print alike, so the test's name alone is the identity.
    let complaint = logged()
        .find(|(_, line)| line.text.has_any(&["want", "xpected", "got ", "Error: ", "fail", "should"]))
        .or_else(|| logged().filter(|(_, line)| located(line.text).is_some()).last())
        .map_or(at, |(index, _)| index);
    Some(Cause::new(Rank::Diagnostic, lines, complaint, "go test").detailed(at, test).of(Stack::Go))
}

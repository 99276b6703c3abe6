//! Narrows a long log to the part that is worth reading.

use std::borrow::Cow;

use memchr::{memchr, memmem, memrchr};

use super::cause::Rank;
use super::formats;
use crate::base::lines::{self, Line};
use crate::base::scan::Scan;
use crate::base::text;

const HEAD: usize = 32 << 10;
const TAIL: usize = 256 << 10;
const AROUND: usize = 4 << 10;
/// How many lines in the middle of a huge log are tried for each mark.
const TRIES: usize = 3000;

const MARKS: &[&str] = &[
    ": error",
    "error[",
    "rror:",
    "error\x1b",
    "ERROR",
    "FAIL",
    "Exception",
    "panic",
    "fatal",
    "● ",
    "undefined ref",
    "not found",
];

/// Plain text. Of a huge log: both ends, and what surrounds the most telling line between them.
pub fn readable(output: &str) -> Cow<'_, str> {
    if output.len() <= HEAD + TAIL + 2 * AROUND {
        return text::plain(output);
    }
    let (start, end) = (HEAD - AROUND, output.len() - TAIL + AROUND);
    let middle = telling_line(output, start, end).map_or("", |at| whole_lines(output, at - AROUND, at + 2 * AROUND));
    let parts = [whole_lines(output, 0, HEAD), middle, whole_lines(output, output.len() - TAIL, output.len())];
    Cow::Owned(parts.map(text::plain).join("\n"))
}

/// The lines within a range of bytes, or the range itself if it lies inside one line.
fn whole_lines(output: &str, start: usize, end: usize) -> &str {
    let mut part = &output[output.floor_char_boundary(start)..output.floor_char_boundary(end)];
    if start > 0 {
        part = part.split_once('\n').map(|(_, rest)| rest).filter(|rest| !rest.is_empty()).unwrap_or(part);
    }
    if end < output.len() {
        part = part.rsplit_once('\n').map_or(part, |(whole, _)| whole);
    }
    part
}

fn telling_line(output: &str, start: usize, end: usize) -> Option<usize> {
    let bytes = output.as_bytes();
    let mut best = None;
    for mark in MARKS {
        let finder = memmem::Finder::new(mark);
        let mut from = start;
        for _ in 0..TRIES {
            let Some(hit) = finder.find(&bytes[from.min(end)..end]).map(|offset| from + offset) else { break };
            let first = hit - memrchr(b'\n', &bytes[hit - 300..hit]).map_or(0, |offset| 299 - offset);
            from = hit + memchr(b'\n', &bytes[hit..hit + 300]).unwrap_or(300);
            let shown = text::plain(&output[output.floor_char_boundary(first)..output.floor_char_boundary(from)]);
            let Some(cause) = formats::read(&lines::split(&shown), 0) else { continue };
            best = best.max(Some((cause.rank, std::cmp::Reverse(hit))));
            if cause.rank == Rank::Diagnostic {
                break;
            }
        }
    }
    best.map(|(_, hit)| hit.0)
}

/// In a CI log, the first step that failed, up to the notice that says so. Otherwise, all lines.
pub fn failed_part_of_ci_log<'a, 'b>(lines: &'a [Line<'b>]) -> &'a [Line<'b>] {
    let Some(end) = lines.iter().position(|line| step_ended(line.text) == Some(false)) else { return lines };
    let starts_step = |line: &Line<'_>| {
        step_ended(line.text).is_some()
            || line.text.starts_with_any(&["##[group]Run ", "travis_time:start:", "Executing \"step_script\""])
            || line.whole.starts_with("$ ") && lines[end].text.starts_with("The command")
    };
    let start = lines[..end].iter().rposition(starts_step).map_or(0, |at| at + 1);
    // GitHub Actions first echoes the step's script, in a group.
    let echoed = start > 0 && lines[start - 1].text.starts_with("##[group]");
    let script = lines[start..end].iter().position(|line| line.text == "##[endgroup]").filter(|_| echoed);
    &lines[start + script.map_or(0, |last| last + 1)..=end]
}

/// Whether the step that this line ends had passed.
fn step_ended(line: &str) -> Option<bool> {
    if line.starts_with_any(&["Process completed with exit code", "ERROR: Job failed", "Exited with code exit status"])
    {
        return Some(false);
    }
    let status = line.strip_prefix("The command \"")?.after(" exited with ")?;
    Some(status.starts_with('0'))
}

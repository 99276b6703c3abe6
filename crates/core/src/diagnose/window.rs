//! Narrows a long log to the part that is worth reading.

use std::borrow::Cow;

use memchr::{memchr, memmem, memrchr};

use super::cause::Rank;
use super::formats;
use crate::base::{lines, text};

const HEAD: usize = 32 << 10;
const TAIL: usize = 256 << 10;
const AROUND: usize = 4 << 10;
/// How many lines in the middle of a huge log are tried for each mark.
const TRIES: usize = 3000;
/// How much of such a line is read on each side of its mark.
const REACH: usize = 300;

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
            let first = memrchr(b'\n', &bytes[hit - REACH..hit]).map_or(hit, |offset| hit - REACH + offset + 1);
            from = hit + memchr(b'\n', &bytes[hit..hit + REACH]).unwrap_or(REACH);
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

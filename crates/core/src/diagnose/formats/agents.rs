//! Notes from an agent's own tools that read alike whatever the call was, and so identify no fault.

use crate::base::lines::Line;
use crate::base::scan::Scan;
use crate::diagnose::cause::{Cause, Rank};

const TIMEOUTS: &[&str] =
    &["ommand timed out", "ommand has no new output", "ommand was automatically cancelled", "Request timed out"];
const NAMELESS: &[&str] = &["File does not exist.", "Request interrupted", "Sibling tool call errored"];

pub fn read(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let text = lines[at].text.trim_start_matches('[');
    let text = text.strip_any(&["Error: ", "MCP error -32001: "]).unwrap_or(text);
    let unnamed = text.strip_any(&["The c", "C", "c"]).unwrap_or(text);
    let message = if unnamed.starts_with_any(TIMEOUTS) {
        "command timed out"
    } else {
        NAMELESS.iter().find(|note| text.starts_with(**note))?
    };
    Some(Cause { vague: true, ..Cause::new(Rank::Message, lines, at, message) })
}

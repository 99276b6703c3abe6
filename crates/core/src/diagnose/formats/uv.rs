//! uv, which wraps a message and its reasons to the terminal's width. Joined again, they are read like any other.

use std::ops::Range;

use super::{following, root_cause};
use crate::base::lines::Line;
use crate::base::scan::Scan;
use crate::diagnose::cause::Cause;

const HEADLINE_LABELS: &[&str] = &["error: ", "× "];
const REASON_LABELS: &[&str] = &["cause: ", "Caused by: ", "├─▶ ", "╰─▶ "];
/// These are indented like the rest of a reason, and are no part of it.
const APPENDICES: &[&str] = &["[stdout]", "[stderr]", "hint: ", "help: "];
/// Nix indents below `error: ` too, so a message with no reasons is uv's only if it speaks of these.
const TOPICS: &[&str] = &["`uv", "pyproject.toml", "Python", "virtual environment"];
const MOST_REASONS: usize = 8;
const LONGEST_PARAGRAPH: usize = 40;

/// The headline or one reason, with its label.
struct Paragraph {
    lines: Range<usize>,
    text: String,
}

pub fn read(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let headline = paragraph(lines, at, HEADLINE_LABELS)?;
    let next = |last: &Paragraph| paragraph(lines, last.lines.end, REASON_LABELS);
    let paragraphs: Vec<Paragraph> = std::iter::successors(Some(headline), next).take(1 + MOST_REASONS).collect();
    let is_wrapped = paragraphs.iter().any(|paragraph| paragraph.lines.len() > 1);
    let is_uvs = match &paragraphs[..] {
        [only] => only.text.starts_with("error: ") && only.text.has_any(TOPICS),
        _ => true,
    };
    if !is_wrapped || !is_uvs {
        return None;
    }
    let joined: Vec<Line<'_>> =
        paragraphs.iter().map(|one| Line { whole: &one.text, text: &one.text, ..lines[one.lines.start] }).collect();
    let cause = root_cause(&joined);
    let end = paragraphs.last()?.lines.end;
    Some(Cause { at: paragraphs.get(cause.at)?.lines.start, end: end - 1, evidence: (at..end).collect(), ..cause })
}

/// It goes on in the lines that are indented to the end of its label, or that have a bar in the margin.
fn paragraph(lines: &[Line<'_>], at: usize, labels: &[&str]) -> Option<Paragraph> {
    let first = lines.get(at)?;
    let label = first.text.strip_suffix(first.text.strip_any(labels)?)?;
    let hanging_indent = first.indent + label.chars().count();
    let mut paragraph = Paragraph { lines: at..at + 1, text: first.text.to_owned() };
    for (index, line) in following(lines, at, LONGEST_PARAGRAPH) {
        let words = match line.text.strip_prefix('│') {
            Some(words) if !label.is_ascii() => words.trim_start(),
            None if line.indent == hanging_indent => line.text,
            _ => break,
        };
        if words.starts_with_any(APPENDICES) {
            break;
        }
        paragraph.text.extend([" ", words]);
        paragraph.lines.end = index + 1;
    }
    Some(paragraph)
}

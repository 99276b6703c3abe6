//! Splits output into lines, without what CI systems, containers and task runners put in front of them.

mod tasks;

use self::tasks::Tasks;
use crate::base::scan::Scan;

/// No tool's message needs more, and it bounds the work for each line.
const LONGEST_LINE: usize = 2000;

/// The label that a tool puts on each line of a message.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tag {
    None,
    /// `[ERROR]` from Maven or sbt, `##[error]` from GitHub Actions, or an agent's `<tool_use_error>`.
    Error,
    /// `[INFO]`, `[WARNING]`, `npm warn` and the like.
    Aside,
    Npm,
    /// The `E` in pytest's margin.
    Pytest,
}

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// As the tool wrote it.
    pub whole: &'a str,
    /// Without tag and indentation.
    pub text: &'a str,
    pub indent: usize,
    pub tag: Tag,
    /// The task or service that a runner named in front of the line, or nothing. Lines of several may alternate.
    pub task: &'a str,
}

/// The lines that hold any text.
pub fn split(output: &str) -> Vec<Line<'_>> {
    let tasks = Tasks::announced_in(output);
    let lines: Vec<_> = output.lines().filter_map(|raw| Line::among(raw, &tasks)).collect();
    let text = output.trim().before("\n").first_bytes(LONGEST_LINE);
    // Output that is all prefix is still shown.
    if lines.is_empty() && !text.is_empty() {
        vec![Line { whole: text, text, indent: 0, tag: Tag::None, task: "" }]
    } else {
        lines
    }
}

/// The text of a line, or nothing past either end.
pub fn text_at<'a>(lines: &[Line<'a>], at: usize) -> &'a str {
    lines.get(at).map_or("", |line| line.text)
}

impl<'a> Line<'a> {
    /// One line by itself. [`split`] knows more prefixes, because it sees which tasks a runner announced.
    pub fn read(raw: &'a str) -> Option<Self> {
        Self::among(raw, &Tasks::default())
    }

    fn among(raw: &'a str, tasks: &Tasks<'_>) -> Option<Self> {
        let mut whole = raw.first_bytes(LONGEST_LINE).trim_start_matches('\u{feff}').trim_end();
        let mut task = "";
        for _ in 0..3 {
            if let Some(rest) = after_timestamp(whole).or_else(|| after_relay(whole)) {
                whole = rest;
            } else if let Some(labelled) = tasks.split(whole) {
                (task, whole) = labelled;
            } else {
                break;
            }
        }
        let (tag, body) = untagged(whole);
        let text = body.trim_start();
        (!text.is_empty()).then(|| Self { whole, text, indent: body.len() - text.len(), tag, task })
    }

    /// A line of a stack trace.
    pub fn is_frame(&self) -> bool {
        self.text.starts_with_any(&["at ", "File \"", "❯ "])
            || (self.indent > 0 && self.text.starts_with_any(&["from ", "... "]))
            || self.text.strip_prefix('#').and_then(Scan::after_number).is_some()
    }

    /// A line of quoted source, or the marks that point into one.
    pub fn is_source(&self) -> bool {
        let text = self.text.trim_start_matches(['>', ' ']);
        // Biome's diffs number a line twice.
        let is_numbered = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ').starts_with('│');
        is_numbered || text.after_number().unwrap_or(text).trim_start().starts_with('|') || self.is_pointer()
    }

    pub fn is_pointer(&self) -> bool {
        self.text.bytes().all(|byte| matches!(byte, b'^' | b'~' | b' '))
    }
}

fn untagged(line: &str) -> (Tag, &str) {
    const ERROR: &[&str] = &["[ERROR]", "[error]", "[FATAL]", "##[error]", "::error::", "<tool_use_error>", "❌"];
    const ASIDE: &[&str] =
        &["[INFO]", "[info]", "[WARNING]", "[WARN]", "[warn]", "[DEBUG]", "npm warn", "npm WARN", "npm notice"];
    if let Some(rest) = line.strip_any(ERROR) {
        (Tag::Error, rest.trim_end_matches("</tool_use_error>"))
    } else if let Some(rest) = line.strip_any(ASIDE) {
        (Tag::Aside, rest)
    } else if let Some(rest) = line.strip_any(&["npm error", "npm ERR!"]) {
        (Tag::Npm, rest)
    } else if line == "E" || line.starts_with("E   ") && !line.ends_with("%]") {
        (Tag::Pytest, &line[1..])
    } else {
        (Tag::None, line)
    }
}

/// After `2026-01-02T03:04:05.678Z `, `2026/01/02 03:04:05 ` or `[03:04:05] `.
fn after_timestamp(line: &str) -> Option<&str> {
    fn fits(text: &str, shape: &[u8]) -> bool {
        text.len() >= shape.len()
            && text.bytes().zip(shape).all(|(byte, wanted)| match wanted {
                b'0' => byte.is_ascii_digit(),
                b'-' => matches!(byte, b'-' | b'/'),
                b'T' => matches!(byte, b'T' | b' '),
                _ => byte == *wanted,
            })
    }
    let stamp = line.strip_prefix('[').unwrap_or(line);
    let shape = [&b"0000-00-00T00:00:00"[..], b"00:00:00"].into_iter().find(|shape| fits(stamp, shape))?;
    let rest = stamp[shape.len()..].trim_start_matches(|c: char| c.is_ascii_digit() || ".,:+-Z]".contains(c));
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix(' ') }
}

/// After what an image builder, a remote or a CI system puts in front of the lines that it passes on.
fn after_relay(line: &str) -> Option<&str> {
    let is_seconds = |word: &str| word.split_once('.').is_some_and(|(a, b)| a.is_number() && b.is_number());
    let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
    if first.is_empty() {
        return None;
    }
    // BuildKit: `#5 0.312 text`, and `0.312 text` in its recap.
    if first.strip_prefix('#').is_some_and(Scan::is_number) {
        let (second, text) = rest.split_once(' ').unwrap_or((rest, ""));
        return if is_seconds(second) { Some(text) } else { (second == "ERROR:").then_some(rest) };
    }
    let recap = first.len() == 5 && is_seconds(first);
    if recap || ["remote:", "INTERNALERROR>", "Output:", "Stderr:"].contains(&first) {
        return Some(rest);
    }
    // `gh run view --log`: job, step and timestamp, with tabs between them.
    let (_, columns) = line.split_once('\t')?;
    after_timestamp(columns.split_once('\t')?.1.trim_start_matches('\u{feff}'))
}

//! What a reader of one format makes of a line.

use super::Stack;
use crate::base::lines::Line;

/// How surely a message is the root cause. The highest in the output wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// Nothing looks like an error.
    LastLine,
    /// A notice that something else failed.
    Wrapper,
    /// A warning, or a line that merely has a word like "failed" in it.
    Mention,
    /// Words that only errors use, in no known form.
    Phrase,
    /// A tool's own error message, or the name of a failed test.
    Message,
    /// An exception or a crash.
    Crash,
    /// A compiler's error, or a failed test with its reason.
    Diagnostic,
}

#[derive(Clone, Debug)]
pub struct Cause {
    pub rank: Rank,
    /// The index of the key line.
    pub at: usize,
    /// The last line that was read as part of this error.
    pub end: usize,
    pub key_line: String,
    /// What identifies the fault: the key line without its launcher, position and severity.
    pub message: String,
    /// What tells near twins apart when the message does not: a test, a symbol, a type.
    pub detail: String,
    /// The other lines that the message and the detail were read from.
    pub evidence: Vec<usize>,
    pub stack: Option<Stack>,
    pub vague: bool,
    /// The key line with its fixed parts in English, if it is in another language.
    pub in_english: Option<String>,
    pub in_isolated_build: bool,
}

impl Cause {
    pub fn new(rank: Rank, lines: &[Line<'_>], at: usize, message: &str) -> Self {
        let text = lines.get(at).map_or("", |line| line.text);
        // A long position must not crowd the message out of the key line.
        let is_crowded =
            text.len() > 400 && !message.is_empty() && text.strip_suffix(message).is_some_and(|lead| lead.len() > 150);
        Self {
            rank,
            at,
            end: at,
            key_line: if is_crowded { message } else { text }.to_owned(),
            message: message.to_owned(),
            detail: String::new(),
            evidence: Vec::new(),
            stack: None,
            vague: rank == Rank::Wrapper,
            in_english: None,
            in_isolated_build: false,
        }
    }

    /// The whole line is the message.
    pub fn line(rank: Rank, lines: &[Line<'_>], at: usize) -> Self {
        Self::new(rank, lines, at, lines[at].text)
    }

    /// `expect(received).toBe(expected)` is said of any test and any values.
    pub fn is_bare_matcher(&self) -> bool {
        self.detail.is_empty() && self.message.trim_start_matches("Error: ").starts_with("expect(")
    }

    pub fn of(mut self, stack: Stack) -> Self {
        self.stack = Some(stack);
        self
    }

    pub fn citing(mut self, at: usize) -> Self {
        self.evidence.push(at);
        self
    }

    pub fn through(mut self, end: usize) -> Self {
        self.end = self.end.max(end);
        self
    }

    pub fn detailed(mut self, at: usize, detail: &str) -> Self {
        self.detail.push(' ');
        self.detail.push_str(detail);
        self.citing(at)
    }

    /// The message goes on in another line.
    pub fn continued(mut self, at: usize, text: &str) -> Self {
        for part in [&mut self.key_line, &mut self.message] {
            part.push(' ');
            part.push_str(text);
        }
        self.citing(at).through(at)
    }
}

//! Finds what an error is about, and gives it an identity that is the same on every machine.
//!
//! Invariant: the fingerprint depends on the output alone: not on the command, the disk or any rule.

mod kinds;

pub use kinds::{Category, Confidence, Stack};
use sha2::{Digest, Sha256};

use crate::redact::Redacted;
use crate::text;

/// Raised whenever the fingerprint of any output changes. Stored lessons are then fingerprinted again.
pub const FINGERPRINT_VERSION: u32 = 1;

/// A failure as it was reported.
#[derive(Clone, Copy, Debug)]
pub struct Failure<'a> {
    pub output: &'a Redacted,
    pub command: Option<&'a Redacted>,
    pub exit_code: Option<i64>,
    /// Whatever else the caller said of the project: manifests, file names, versions. It only informs the stack.
    pub hints: &'a str,
}

/// What the structure of the output shows.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub fingerprint: String,
    pub stack: Stack,
    pub frameworks: Vec<&'static str>,
    /// The root-cause message: one line of at most 400 characters. Empty only when the output is.
    pub key_line: Redacted,
    /// The plain lines around the key line, with the tool's own notes and hints. At most 4,000 bytes.
    pub context: Redacted,
    /// At most 600 characters, free of personal paths, that give the same fingerprint when examined again.
    pub excerpt: Redacted,
    /// The files that the error names, most telling first, as written there. At most 8.
    pub files: Vec<String>,
    /// The output has the form of a known kind of error, rather than just some last line.
    pub recognised: bool,
    /// The text identifies no fault, like a bare `AssertionError` or a wrapper's notice without its cause.
    pub vague: bool,
}

pub fn examine(failure: &Failure<'_>) -> Finding {
    let shown = text::plain(failure.output);
    let line = text::one_line(shown.lines().rfind(|line| !line.trim().is_empty()).unwrap_or(""), 400);
    let key_line = Redacted::derived(line);
    Finding {
        fingerprint: Sha256::digest(key_line.as_bytes())[..8].iter().map(|byte| format!("{byte:02x}")).collect(),
        stack: Stack::Unknown,
        frameworks: Vec::new(),
        context: key_line.clone(),
        excerpt: key_line.clone(),
        files: Vec::new(),
        recognised: false,
        vague: key_line.is_empty(),
        key_line,
    }
}

/// Whether output shows a failure beyond doubt, for when the exit code is hidden, as behind `| tail`.
pub fn shows_failure(output: &str) -> bool {
    output.contains("Traceback (most recent call last):")
}

//! Finds what an error is about, and gives it an identity that is the same on every machine.
//!
//! Invariant: the fingerprint depends on the output alone: not on the command, the disk or any rule.

mod boxes;
mod caches;
mod cause;
mod ci_log;
mod diagnosis;
mod excerpt;
mod files;
mod formats;
mod frameworks;
mod identity;
mod kinds;
pub mod rules;
mod site;
mod stack;
mod window;

pub use diagnosis::Diagnosis;
pub use kinds::{Category, Confidence, Stack};
pub use site::Site;
pub use stack::of_file as stack_of_file;

use self::cause::Rank;
use crate::base::lines::{self, Line};
use crate::base::text;
use crate::command::{Command, CommandLine};
use crate::redact::{Redacted, redact};

/// Raised whenever the fingerprint of any output changes. Stored lessons are then fingerprinted again.
pub const FINGERPRINT_VERSION: u32 = 4;

/// A failure as it was reported.
#[derive(Clone, Copy, Debug)]
pub struct Failure<'a> {
    pub output: &'a Redacted,
    pub command: Option<&'a Redacted>,
    /// That command, resolved.
    pub line: Option<&'a CommandLine>,
    /// Which of the line's commands failed, if that is known.
    pub step: Option<usize>,
    pub exit_code: Option<i64>,
    /// Whatever else the caller said of the project: manifests, file names, versions. It only informs the stack.
    pub hints: &'a str,
}

impl<'a> Failure<'a> {
    /// Of which only the text is known.
    pub fn of(output: &'a Redacted) -> Self {
        Self { output, command: None, line: None, step: None, exit_code: None, hints: "" }
    }

    /// The command that failed, or all that may have.
    pub fn suspects(&self) -> &'a [Command] {
        let all = self.line.map_or(&[][..], |line| &line.commands);
        self.step.map_or(all, |step| &all[step..=step])
    }
}

/// What the structure of the output shows.
#[derive(Clone, Debug, PartialEq)]
pub struct Observation {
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
    /// The project's file that the error points into. Other files may only be mentioned.
    pub file_at_fault: Option<String>,
    pub site: Site,
    /// The key line with its fixed parts in English, if it is in another language.
    pub in_english: Option<Redacted>,
    /// The output has the form of a known kind of error, rather than just some last line.
    pub recognised: bool,
    /// The text identifies no fault, like a bare `AssertionError` or a wrapper's notice without its cause.
    pub vague: bool,
}

impl Observation {
    /// The fingerprint of the headline without its detail. A lesson that kept only the headline is filed under it.
    pub fn headline_fingerprint(&self) -> Option<String> {
        let has_headline = matches!(self.stack, Stack::Terraform | Stack::Nix);
        let (end, _) = self.key_line.match_indices(": ").nth(1).filter(|_| has_headline)?;
        let headline = examine(&Failure::of(&redact(&self.key_line[..end])));
        Some(headline.fingerprint).filter(|fingerprint| *fingerprint != self.fingerprint)
    }
}

pub fn examine(failure: &Failure<'_>) -> Observation {
    let shown = text::composed(window::readable(failure.output));
    let lines = boxes::opened(lines::split(&shown));
    let lines = ci_log::failed_part(&lines);
    let cause = formats::root_cause(lines);
    let identity = identity::of(&cause);
    let context = excerpt::context(lines, cause.at);
    let files = files::named(lines, cause.at);
    let site = site::of(lines, &cause);
    let is_the_projects = matches!(site, Site::Project | Site::CalledLibrary);
    let command = failure.command.map_or("", Redacted::as_str);
    Observation {
        fingerprint: identity::fingerprint(&identity),
        stack: stack::detect(&cause, &files, &context, failure.suspects(), failure.hints),
        frameworks: frameworks::detect(&context, command, failure.hints),
        key_line: redact(&text::one_line(&cause.key_line, 400)),
        excerpt: redact(&excerpt::shareable(lines, &cause, &identity)),
        context: redact(&context),
        file_at_fault: files::at_fault(lines, cause.at, &files).filter(|_| is_the_projects).cloned(),
        files,
        site,
        in_english: cause.in_english.as_deref().map(redact),
        recognised: cause.rank >= Rank::Phrase,
        vague: cause.vague
            || cause.is_bare_matcher()
            || identity::says_nothing(&identity)
            || identity::only_misses_input(&cause.key_line),
    }
}

/// The root-cause message alone.
pub(crate) fn key_line(lines: &[Line<'_>]) -> String {
    formats::root_cause(lines).key_line
}

//! Works out the command that was meant. Never a guess: with two equally good candidates there is no correction.

mod arguments;
mod case;
mod complaints;
mod drives;
mod files;
mod folder;
mod git;
mod idioms;
mod interpreter;
mod nearby;
mod old_shell;
mod program;
mod scripts;
mod spelling;
mod vocabulary;

use case::{Case, Patch};
use complaints::Topic;

use crate::base::lookup::Lookup;
use crate::base::paths;
use crate::base::text;
use crate::redact::{self, Redacted};
use old_shell::{self as shell, Risk, Script};

const MAX_COMMAND_BYTES: usize = 32 * 1024;
const MAX_OUTPUT_BYTES: usize = 16 * 1024;
const MAX_PARTS: usize = 32;

type Corrector = fn(&Case<'_>) -> Option<Patch>;

/// The surest come first.
const CORRECTORS: &[(Topic, Corrector)] = &[
    (Topic::Drive, drives::correct),
    (Topic::Misuse, idioms::correct),
    (Topic::Git, git::correct),
    (Topic::Program, program::correct),
    (Topic::Permission, interpreter::make_runnable),
    (Topic::Interpreter, interpreter::correct),
    (Topic::Module, interpreter::module),
    (Topic::Script, scripts::correct),
    (Topic::Manifest, folder::correct),
    (Topic::Argument, arguments::correct),
    (Topic::Path, files::correct),
];

/// A failed command, and where it ran.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub command: &'a Redacted,
    pub output: &'a Redacted,
    pub exit_code: Option<i64>,
    /// Absolute. If it is not, only corrections that need no folder are made.
    pub cwd: &'a str,
    /// The project's root.
    pub root: &'a str,
    pub lookup: &'a dyn Lookup,
}

/// The whole command, ready to run. It is never destructive and holds no redaction mark.
pub fn command(attempt: &Attempt<'_>) -> Option<Redacted> {
    if attempt.command.len() > MAX_COMMAND_BYTES || attempt.command.contains(redact::MARK) {
        return None;
    }
    let output = text::head_and_tail(attempt.output, MAX_OUTPUT_BYTES);
    let output = text::plain(&output);
    let complaints = complaints::find(&output);
    if complaints.is_empty() {
        return None;
    }
    let script = shell::parse(attempt.command);
    // A line that exits with 0 can only have failed in a part whose exit code it hides.
    let suspect = |&index: &usize| attempt.exit_code != Some(0) || script.parts[index].masked;
    if !script.understood || script.parts.len() > MAX_PARTS || script.risk() == Risk::Destructive {
        return None;
    }
    let corrected = complaints.iter().find_map(|complaint| {
        let failed = script.failed_part(complaint.line, &output);
        failed.map_or(0..script.parts.len(), |index| index..index + 1).filter(suspect).find_map(|index| {
            let case = Case::new(attempt, &script, index, complaint.line, &output);
            let mut correctors = CORRECTORS.iter().filter(|(topic, _)| complaint.topics.contains(topic));
            case.apply(correctors.find_map(|(_, corrector)| corrector(&case))?)
        })
    })?;
    (corrected != attempt.command.as_str() && is_safe(&corrected, &script)).then_some(())?;
    trusted(&corrected, attempt.lookup)
}

/// The real path nearest to one that a file tool did not find.
pub fn path(missing: &Redacted, cwd: &str, root: &str, lookup: &dyn Lookup) -> Option<Redacted> {
    let place = nearby::Vicinity { folder: &paths::normal(cwd), root: &paths::normal(root), lookup };
    let found = drives::existing(missing, root, lookup)
        .or_else(|| paths::is_absolute(cwd).then(|| place.nearest(missing))?)?;
    trusted(&found, lookup).filter(|_| !missing.contains(redact::MARK))
}

fn is_safe(corrected: &str, original: &Script) -> bool {
    let deletions = |script: &Script| script.parts.iter().filter(|part| files::deletes(part)).count();
    let script = shell::parse(corrected);
    script.understood && script.risk() <= original.risk() && deletions(&script) <= deletions(original)
}

/// Names from the disk have not been through redaction yet.
fn trusted(text: &str, lookup: &dyn Lookup) -> Option<Redacted> {
    Some(redact::redact(text)).filter(|text| !text.contains(redact::MARK) && !lookup.is_spent())
}

//! Picks what identifies a cause, and makes its fingerprint of that.

mod words;

use sha2::{Digest, Sha256};

use self::words::{SmallNumbers, stable_words};
use super::cause::Cause;
use super::{caches, excerpt};
use crate::base::scan::{Scan, is_word};

/// Short enough to be its own excerpt.
const LONGEST: usize = 500;
/// The rest is kept free for the detail.
const LONGEST_MESSAGE: usize = 350;

/// What follows is advice or circumstance, which changes with the tool's version and the surrounding code.
const AFTERTHOUGHTS: &[&str] = &[
    ". Did you mean",
    "; did you mean",
    " Did you mean",
    " (did you mean",
    ". Did you forget",
    " Do you need to install",
    " imported from ",
    " (from versions",
    " (first use in",
    " [-W",
    " (are you missing",
    " (Caused by",
    "; to add it",
    " (got '",
    " (most likely due",
    ". Perhaps you",
    " is not recognized as",
    ", needed by",
    " in locally installed",
    " or its corresponding type",
    " (tried to allocate",
    " (consider renaming",
    " (unknown location",
    " while calling a Python",
    " (line ",
    " or .bundle/",
];

/// Faults of the surroundings, which are the same whichever program met them and whatever it was doing.
const WHOLE_FAULTS: &[&[&str]] = &[
    &["Cannot connect to the Docker daemon", "failed to connect to the docker API"],
    &["denied while trying to connect to the Docker daemon", "denied while trying to connect to the docker API"],
    &["not a git repository"],
    &["detected dubious ownership"],
    &["Permission denied (publickey"],
    &["Segmentation fault", "segmentation fault"],
    &["no matches found: "],
];

pub fn of(cause: &Cause) -> String {
    if let Some(identity) = cause.key_line.strip_prefix(excerpt::IDENTITY_MARK) {
        return identity.to_owned();
    }
    if let Some(wordings) =
        WHOLE_FAULTS.iter().find(|wordings| cause.detail.is_empty() && cause.message.has_any(wordings))
    {
        return wordings[0].trim_end().to_owned();
    }
    if let Some(identity) = caches::denied(&cause.key_line) {
        return identity.first_bytes(LONGEST).to_owned();
    }
    let mut identity = stable_words(without_circumstances(&cause.message), SmallNumbers::Masked);
    if cause.in_isolated_build {
        identity.insert_str(0, "isolated build ");
    }
    identity.truncate(identity.floor_char_boundary(LONGEST_MESSAGE));
    if !cause.detail.is_empty() {
        identity.push(' ');
        identity.push_str(&stable_words(&cause.detail, SmallNumbers::Kept));
    }
    identity.first_bytes(LONGEST).trim().to_owned()
}

fn without_circumstances(message: &str) -> &str {
    let message = AFTERTHOUGHTS.iter().fold(message.trim_start_matches("Error: "), |text, mark| text.before(mark));
    let message = message.after(": error while loading shared libraries: ").unwrap_or(message);
    // Python adds the module's path.
    let message = if message.contains("cannot import name") { message.before(" (") } else { message };
    // Ruby shows the receiver with all its fields.
    let message = if message.contains("#<") { message.before(" @") } else { message };
    // MSBuild appends the project.
    let before_project = message.rsplit_once(" [").filter(|(_, last)| last.has_any(&["proj]", "proj::"]));
    before_project.map_or(message, |(text, _)| text)
}

pub fn fingerprint(identity: &str) -> String {
    let digest = Sha256::digest(identity.as_bytes());
    format!("{:016x}", digest[..8].iter().fold(0, |number, byte| number << 8 | u64::from(*byte)))
}

/// A parser says this of any program that printed nothing, whatever stopped it.
pub fn only_misses_input(key_line: &str) -> bool {
    key_line.has_any(&[
        "JSON Parse error: Unexpected EOF",
        "nexpected end of JSON input",
        "Expecting value: line 1 column 1 ",
    ])
}

/// Whether every word could be said of any failure.
pub fn says_nothing(identity: &str) -> bool {
    const EMPTY: &str = "assertionerror assertionfailederror assertion assert error errors exception runtimeerror failed fail \
        failure false true none is not an occurred unknown exit code status command test tests expected got but was left \
        right something went wrong with segmentation fault killed aborted core dumped";
    let is_empty = |word: &str| {
        word.len() < 2 || word.is_number() || EMPTY.split(' ').any(|empty| word.eq_ignore_ascii_case(empty))
    };
    identity.split(|c| !is_word(c)).all(is_empty)
}

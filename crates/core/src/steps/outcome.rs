//! Decides how a call ended. The exit code alone does not say.

use std::borrow::Cow;

use crate::diagnose;
use crate::event::{CallResult, Ending};
use crate::shell::{Effect, Script};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Passed,
    Failed,
    /// It ran, or is running, and nothing shows how it went. A search with no match ends so too.
    Unknown,
    NeverRan,
}

/// How clients word a call that a human or a permission rule stopped.
const REFUSALS: &[&str] = &[
    "Moth blocked",
    "[Request interrupted by user",
    "The user doesn't want to proceed",
    "The user rejected permission",
    "rejected by user",
    "Permission to use ",
    "requested permissions to ",
    "This command requires approval",
];

pub fn judge(script: Option<&Script>, result: &CallResult, output: &str) -> Outcome {
    match result.ending {
        Ending::Refused => return Outcome::NeverRan,
        Ending::Background | Ending::Cancelled => return Outcome::Unknown,
        Ending::TimedOut => return Outcome::Failed,
        Ending::Finished => {}
    }
    let ok = result.exit_code.filter(|code| *code != 0).map(|_| false).or(result.ok).or(result.exit_code.map(|_| true));
    let opening = &output[..output.floor_char_boundary(200)];
    if ok != Some(true) && REFUSALS.iter().any(|refusal| opening.contains(refusal)) {
        return Outcome::NeverRan;
    }
    let Some(script) = script else {
        return ok.map_or(Outcome::Unknown, |ok| if ok { Outcome::Passed } else { Outcome::Failed });
    };
    // A command that only reads may well be showing an old log.
    let may_hide = |always| script.parts.iter().any(|part| part.effect > Effect::Edits && (always || part.masked));
    match ok {
        Some(false) if result.exit_code == Some(INTERRUPTED) => Outcome::Unknown,
        Some(false) if script.is_answer(result.exit_code, output) => Outcome::Unknown,
        Some(false) => Outcome::Failed,
        _ if may_hide(ok.is_none()) && diagnose::shows_failure(output) => Outcome::Failed,
        Some(true) => Outcome::Passed,
        None => Outcome::Unknown,
    }
}

/// A shell's exit code after Ctrl-C.
const INTERRUPTED: i64 = 130;

/// Some clients add Moth's advice to the result, and it must not be learnt back.
pub fn without_own_text(output: &str) -> Cow<'_, str> {
    if memchr::memmem::find(output.as_bytes(), b"Moth: ").is_none() {
        return Cow::Borrowed(output);
    }
    let mut inside = false;
    let foreign = output.split_inclusive('\n').filter(|line| {
        let bare = line.trim_start().trim_start_matches("<hook_context>");
        inside = bare.starts_with("Moth: ") || inside && bare.starts_with("- ");
        !inside
    });
    Cow::Owned(foreign.collect())
}

/// Moth's own tools and commands quote errors that are not happening.
pub fn is_own_call(tool: &str, script: Option<&Script>) -> bool {
    const TOOLS: [&str; 4] = ["analyze_error", "remember_fix_result", "mnemosyne_status", "mnemosyne_learn"];
    let only_moth = |script: &Script| {
        script.parts.iter().any(|part| part.program() == "moth")
            && script.parts.iter().all(|part| part.program() == "moth" || part.effect <= Effect::SetsShell)
    };
    TOOLS.iter().any(|own| tool.ends_with(own)) || script.is_some_and(only_moth)
}

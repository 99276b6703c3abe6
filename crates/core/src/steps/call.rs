//! What a client's report says of a call as a whole.

use std::borrow::Cow;

use crate::command::{CommandLine, Effect};
use crate::event::{CallResult, Ending};
use crate::tools::Trait;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallStatus {
    Zero,
    /// A client that says only "failed" is taken to mean 1.
    NonZero(i64),
    TimedOut,
    /// It ended, and the client does not say how.
    Untold,
    /// It is still running, or a human stopped it.
    Unfinished,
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

impl CallStatus {
    /// `None` if the call never ran.
    pub fn of(result: &CallResult) -> Option<Self> {
        let status = match (result.ending, result.exit_code, result.ok) {
            (Ending::Refused, ..) => return None,
            (Ending::Background | Ending::Cancelled, ..) => return Some(Self::Unfinished),
            (Ending::TimedOut, ..) => return Some(Self::TimedOut),
            (_, Some(INTERRUPTED), _) => Self::Unfinished,
            (_, Some(code), _) if code != 0 => Self::NonZero(code),
            (_, _, Some(false)) => Self::NonZero(1),
            (_, None, None) => Self::Untold,
            _ => return Some(Self::Zero),
        };
        let opening = &result.output[..result.output.floor_char_boundary(200)];
        Some(status).filter(|_| !REFUSALS.iter().any(|refusal| opening.contains(refusal)))
    }

    pub fn is_failure(self) -> bool {
        matches!(self, Self::NonZero(_) | Self::TimedOut)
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
pub fn is_own_call(tool: &str, line: Option<&CommandLine>) -> bool {
    const TOOLS: [&str; 4] = ["analyze_error", "remember_fix_result", "mnemosyne_status", "mnemosyne_learn"];
    let only_moth = |line: &CommandLine| {
        line.commands.iter().any(|command| command.has(Trait::Moth))
            && line.commands.iter().all(|command| command.has(Trait::Moth) || command.effect <= Effect::SetsShell)
    };
    TOOLS.iter().any(|own| tool.ends_with(own)) || line.is_some_and(only_moth)
}

//! What a client's report says of a call as a whole.

use crate::event::{CallResult, Ending};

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

/// A shell's exit code after Ctrl-C.
const INTERRUPTED: i64 = 130;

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

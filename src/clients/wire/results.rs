//! The ways in which a call can end.

use moth_core::event::{CallResult, Ending};

pub fn exited(code: i64, output: impl Into<String>) -> CallResult {
    CallResult { ok: Some(code == 0), exit_code: Some(code), output: output.into(), ..CallResult::default() }
}

/// With the exit code that a shell would give.
pub fn killed_by(signal: i64, output: impl Into<String>) -> CallResult {
    exited(signal.saturating_add(128), output)
}

/// What a tool returned is left out: a file that was read is not an error, whatever it says.
pub fn succeeded() -> CallResult {
    CallResult { ok: Some(true), ..CallResult::default() }
}

pub fn failed(output: impl Into<String>) -> CallResult {
    stopped(Ending::Finished, output)
}

pub fn stopped(ending: Ending, output: impl Into<String>) -> CallResult {
    CallResult { ok: Some(false), output: output.into(), ending, ..CallResult::default() }
}

pub fn unknown(output: impl Into<String>) -> CallResult {
    CallResult { output: output.into(), ..CallResult::default() }
}

pub fn in_background() -> CallResult {
    CallResult { ending: Ending::Background, ..CallResult::default() }
}

/// Adds how long the call ran. For a call that is still running, or never ran, a client times only the wait.
pub fn timed(result: CallResult, seconds: Option<f64>) -> CallResult {
    let has_run = !matches!(result.ending, Ending::Background | Ending::Refused);
    CallResult { seconds: seconds.filter(|seconds| has_run && seconds.is_finite() && *seconds >= 0.0), ..result }
}

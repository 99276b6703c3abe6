//! Spots a failure in the output of a command whose exit code is hidden.

use crate::base::lines::Line;
use crate::base::scan::{Scan, is_code, located};
use crate::base::text;

/// A run's verdict is at its end, and a pipe that hides the exit code seldom leaves more than this.
const TAIL: usize = 8 << 10;

/// Only a run that failed starts a line like this.
const VERDICTS: &[&str] = &[
    "error: could not compile",
    "error: test failed",
    "error: aborting due",
    "error[E",
    "test result: FAILED",
    "error: failed to push",
    "error: failed to run custom",
    "error: failed to select",
    "error: failed to parse manifest",
    "error: no bin target",
    "error: no library targets",
    "error: no test target",
    "error: doctest failed",
    "error: `cargo run` could not",
    "error: could not find `",
    "error: no such command",
    "error: unrecognized subcommand",
    "error: unexpected argument",
    "error: no matching package",
    "error: package ID",
    "error: externally-managed-environment",
    "hint: See PEP 668",
    "error: subprocess-exited-with-error",
    "error: metadata-generation-failed",
    "note: This error originates from a subprocess",
    "note: This is an issue with the package mentioned above",
    "ERROR: No matching distribution",
    "ERROR: Could not ",
    "ERROR: Cannot install",
    "ERROR: Failed ",
    "ERROR: ResolutionImpossible",
    "ERROR: usage: ",
    "ERROR: file or directory not found",
    "ERROR: not found: ",
    "ImportError while loading conftest",
    "INTERNALERROR>",
    "FAILED (failures=",
    "FAILED (errors=",
    "DO *NOT* COMMIT!",
    "npm error ",
    "npm ERR! ",
    "ERR_PNPM_",
    "ELIFECYCLE",
    "error Command failed",
    "error during build:",
    "Failed to compile.",
    "--- FAIL: ",
    "FAIL\t",
    "BUILD FAILED",
    "[INFO] BUILD FAILURE",
    "[ERROR] Failed to execute goal",
    "FAILURE: Build failed",
    "Build FAILED.",
    "Failed!  - Failed:",
    "Exception in thread \"main\" ",
    "Unhandled exception. ",
    "PHP Fatal error: ",
    "PHP Parse error: ",
    "FAILURES!",
    "Failed examples:",
    "collect2: error: ",
    "compilation terminated.",
    "ninja: build stopped",
    "CMake Error",
    "-- Configuring incomplete",
    "Segmentation fault",
    "fatal: ",
    "CONFLICT (",
    "E: Unable to ",
    "E: Could not ",
    "ERROR: failed to solve",
    "ERROR: failed to build",
    "Error response from daemon: ",
    "Cannot connect to the Docker daemon",
];

/// Whether output shows a failure beyond doubt, for when the exit code is hidden, as behind `| tail`.
pub fn shows_failure(output: &str) -> bool {
    let tail = text::plain(&output[output.ceil_char_boundary(output.len().saturating_sub(TAIL))..]);
    // The last verdict counts: a passing suite may print the errors that it tests.
    let mut lines = tail.lines().rev().filter(|line| !line.trim().is_empty());
    let Some(last) = lines.next() else { return false };
    let ends_in_exception = is_exception(last) && (tail.contains("  File \"") || last.contains("No module named"));
    let node_crashed = last.starts_with("Node.js v") && tail.has_any(&["    at ", "}\n"]);
    ends_in_exception
        || node_crashed
        || std::iter::once(last).chain(lines).find_map(failed).unwrap_or_else(|| has_uncaught_traceback(&tail))
}

/// Through a pipe, what a script printed comes after the traceback that ended it. A logged one starts in a function.
fn has_uncaught_traceback(output: &str) -> bool {
    let first_frame = output.after("Traceback (most recent call last):\n  File \"");
    first_frame.is_some_and(|frame| frame.before("\n").ends_with_any(&["in <module>", "in _run_module_as_main"]))
}

fn is_exception(line: &str) -> bool {
    let name = line.before(": ");
    name.ends_with_any(&["Error", "Exception"]) && !name.contains(' ')
}

/// What a line proves of the run, if anything.
fn failed(line: &str) -> Option<bool> {
    let line = line.trim_end();
    if line.trim_start_matches('\u{2009}').starts_with_any(VERDICTS) {
        return Some(true);
    }
    let bare = line.trim_matches(['=', ' ']);
    if let Some(tally) = bare
        .strip_any(&["Tests: ", "Tests  ", "Test Suites: ", "Found ", "✖ "])
        .map(str::trim_start)
        .or(Some(bare))
        .filter(|tally| tally.after_number().is_some())
    {
        let is_summary = tally.len() < bare.len()
            || tally.contains(" in ") && tally.ends_with(['s', ')'])
            || tally.contains(" failing")
            || tally.contains(" examples, ");
        if is_summary && tally.has_any(&[" passed", " fail", " error"]) {
            return Some(counts_failures(tally) && !tally.contains("0 remaining"));
        }
    }
    if line == "OK"
        || line.starts_with_any(&[
            "OK (",
            "Successfully installed",
            "BUILD SUCCESSFUL",
            "[INFO] BUILD SUCCESS",
            "test result: ok",
        ])
    {
        return Some(false);
    }
    (is_complaint(line) || line.starts_with("error: ") && line.ends_with_any(&["target failed:", "targets failed:"]))
        .then_some(true)
}

fn counts_failures(tally: &str) -> bool {
    tally
        .split([',', '|', '('])
        .filter_map(|part| part.trim().split_once(' '))
        .any(|(count, kind)| count.is_number() && count != "0" && kind.starts_with_any(&["fail", "error"]))
}

fn is_complaint(line: &str) -> bool {
    let Some((speaker, message)) = line.split_once(": ") else { return false };
    if speaker.starts_with(' ') {
        return false;
    }
    let program = speaker.before(":").base_name();
    if ["bash", "sh", "zsh", "(eval)"].contains(&program) || program.ends_with(".sh") && message.starts_with("line ") {
        return message.has_any(&["not found", "o such file or directory", "ermission denied", "yntax error"]);
    }
    if program.starts_with("python") && message.starts_with_any(&["No module named", "can't open file"]) {
        return true;
    }
    if program.before("[") == "make" {
        return message.starts_with("*** ") && !message.ends_with("(ignored)");
    }
    let compiled = || {
        let (_, rest) = located(Line::read(line)?.text)?;
        Some(
            rest.starts_with_any(&["error: ", "fatal error: "])
                || rest.strip_prefix("error ").is_some_and(|rest| is_code(rest.before(":"))),
        )
    };
    // A search of the source gives positions too, but keeps the indentation.
    line.has_any(&[": error", "- error", ": fatal error"]) && !line.ends_with([',', '{']) && compiled() == Some(true)
}

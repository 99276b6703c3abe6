//! Notices that something else failed, which say nothing of why.

use crate::base::lines::Line;
use crate::base::scan::Scan;
use crate::diagnose::cause::{Cause, Rank};

const STARTS: &[&str] = &[
    // Shells, agents and CI
    "Exit code",
    "Exit Code",
    "exit code",
    "exit status",
    "Exited with code",
    "Process completed with exit code",
    "Process exited",
    "Job failed",
    "The command \"",
    "The command '",
    "The process '",
    "Command failed",
    "command failed",
    "Command exited",
    "Command '",
    "command '",
    "Command \"",
    "Command errored out",
    "command finished with error",
    "run failed",
    "ERROR  run failed",
    "Done. Your build",
    "Your build has been stopped",
    "process \"",
    "failed to solve: process",
    "failed to build: failed to solve: process",
    "Aborting",
    "tar: Error is not recoverable",
    "tar: Exiting with",
    "SystemExit",
    "aborting due to",
    "Traceback (most recent",
    "Traceback:",
    // Python
    "subprocess-exited-with-error",
    "metadata-generation-failed",
    "legacy-install-failure",
    "failed-wheel-build",
    "Failed building wheel",
    "Failed to build",
    "Could not build wheels",
    "Encountered error while",
    "See above for",
    "This error originates",
    "This is an issue with the package",
    "ResolutionImpossible",
    "CalledProcessError",
    "InvocationError",
    "ImportError while",
    "Interrupted: ",
    "FAILED (",
    "ERROR collecting",
    // JavaScript
    "Lifecycle script",
    "ELIFECYCLE",
    "ERR_PNPM_RECURSIVE",
    "Test failed.",
    "Failed to compile",
    "Transform failed with",
    "Build failed",
    "Test Suites:",
    "Tests:",
    "Test Files ",
    "Tests  ",
    "Oops! Something",
    "error during build",
    "script \"",
    // Rust, C and Go
    "could not compile",
    "Could not compile",
    "build failed",
    "test failed",
    "test result:",
    "linking with",
    "failed to run custom build",
    "process didn't exit",
    "Some errors have",
    "For more information about",
    "ld returned",
    "linker command failed",
    "compilation terminated",
    "compilation failed",
    "Compilation failed",
    "build stopped",
    "Configuring incomplete",
    "FAIL\t",
    "recipe for target",
    "Recipe `",
    "all warnings being treated",
    "some warnings being treated",
    // Java, .NET and Ruby
    "BUILD FAIL",
    "FAILURE: Build",
    "FAILURES!",
    "COMPILATION ERROR",
    "Compilation failure",
    "There are test failures",
    "There were failing tests",
    "Execution failed for task",
    "Tests run:",
    "To see the full stack",
    "Re-run Maven",
    "-> [Help",
    "[Help ",
    "Failures:",
    "Failed tests:",
    "Build FAILED",
    "The build failed",
    "Failed!",
    "failed to load command",
    "rake aborted",
    "Failed examples",
    // Git
    "failed to push some refs",
    "Automatic merge failed",
    "Could not read from remote",
];

const LABELS: &[&str] = &[
    "error: ",
    "ERROR: ",
    "Error: ",
    "error ",
    "fatal: ",
    "note: ",
    "hint: ",
    "× ",
    "✗ ",
    "✖ ",
    "╰─> ",
    "-- ",
    "collect2: ",
    "clang: ",
    "ninja: ",
    "bundler: ",
    "cc1: ",
    "cc1plus: ",
    "subprocess.",
];

pub fn read(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let Line { text, task, .. } = lines[at];
    // mise names the task in its label alone.
    if text == "ERROR task failed" && !task.is_empty() {
        let notice = format!("[{task}] {text}");
        return Some(Cause { key_line: notice.clone(), ..Cause::new(Rank::Wrapper, lines, at, &notice) });
    }
    is_notice(text).then(|| Cause::line(Rank::Wrapper, lines, at))
}

pub fn is_notice(line: &str) -> bool {
    let mut text = line.trim_start_matches(['=', '!', '_', ' ']);
    while let Some(rest) = text.strip_any(LABELS) {
        text = rest;
    }
    if let Some(rest) = text.strip_any(&["make", "gmake"]).and_then(|rest| rest.after("*** ")) {
        return rest.starts_with("Waiting") || rest.starts_with('[') && !rest.contains("] Segmentation");
    }
    let names_fault = || text.has_any(&["not found", "timed out", "No such file", "not recognized", "is not defined"]);
    text.starts_with_any(STARTS) && !names_fault()
        || text.ends_with_any(&["did not run successfully.", "finished with status 'error'", " ... error"])
        || text == "FAIL"
        || text == "(none)"
        || only_gives_status(text)
        || is_tally(text)
}

/// `search failed: exit status 2`, `web-1 exited with code 1`, `web#lint: command (/app) tsc exited (2)`.
fn only_gives_status(text: &str) -> bool {
    let text = text.trim_end_matches(['.', ')']);
    let lead = text.trim_end_matches(|c: char| c.is_ascii_digit());
    let status =
        ["exit status ", "exit code ", "exit code: ", "exited with code ", "exited with status ", "returned status "];
    let is_short_notice = (lead.ends_with_any(&status) || lead.ends_with(" script failed (code ")) && lead.len() < 60;
    let is_turbos = lead.ends_with(" exited (") && lead.contains("command (");
    lead.len() < text.len() && (is_short_notice || is_turbos)
}

/// `1 failed, 3 passed in 0.2s`, `Found 2 errors.`, `3 problems (3 errors, 0 warnings)`, `all done: 3 passed, 1 failed`.
fn is_tally(text: &str) -> bool {
    let after_label = text
        .split_once(": ")
        .filter(|(_, counts)| counts.after_number().is_some_and(|rest| rest.starts_with(" passed, ")));
    let counted = text.strip_prefix("Found ").or(after_label.map(|(_, counts)| counts)).unwrap_or(text).after_number();
    let kinds = [" fail", " error", " Error", " problem", " passed", " example", " runs,", " tests,", " warning"];
    counted == Some(" issues:")
        || counted.is_some_and(|rest| rest.starts_with_any(&kinds) && rest.has_any(&["fail", "rror", "exception"]))
}

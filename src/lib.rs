//! The doors to Moth's memory, shared by the `moth` and `moth-mcp` programs. Internal: it offers no library API.
//!
//! Invariant: a door translates and prints. It decides nothing, and leaves each use case to `actions`.
#![cfg_attr(not(test), warn(unused_crate_dependencies))]

mod actions;
mod cli;
mod clients;
pub mod for_tests;
mod hooks;
mod import;
mod json;
mod mcp;
mod panel;
mod remedy_model;
mod render;
mod setup;

use std::ffi::OsString;
use std::process::ExitCode;

/// The Linux packages are built with musl, whose own allocator makes hundreds of system calls in one hook.
#[cfg(target_env = "musl")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Runs the command in `args`, which come without the program's name.
pub fn run(args: Vec<OsString>) -> ExitCode {
    match &args[..] {
        // A hook skips the argument parser, which costs time and exits with a code that clients take as a block.
        [hook, rest @ ..] if hook == "hook" && !rest.iter().any(|arg| arg == "-h" || arg == "--help") => {
            hooks::run(&rest.first().map(|client| client.to_string_lossy()).unwrap_or_default());
            ExitCode::SUCCESS
        }
        _ => cli::run(args),
    }
}

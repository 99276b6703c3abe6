//! The playbook's commands really work: Moth watches a session with real tools, and what it then gives is run in a
//! fresh worktree. It needs bash, git, python3 with venv, node, npm, make, cc and cargo, and no network.
#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

mod c;
mod node;
mod python;
mod replay;
mod rust;
mod rust_workspace;
mod session;

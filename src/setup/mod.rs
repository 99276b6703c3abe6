//! `moth init`, `uninstall` and `doctor`: Moth's place in each client's settings.
//!
//! Invariant: runs no program, and grants no permission or trust on the user's behalf.

mod doctor;
pub mod files;
pub mod formats;
pub mod hook_line;
mod install;
mod ledger;
pub mod parts;
pub mod program;
pub mod scope;
pub mod settings;
pub mod site;

use std::process::ExitCode;

use crate::clients::Known;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Wire Moth's hooks, MCP server and skills into your agent clients
    Init {
        #[command(flatten)]
        selection: Selection,
        /// As --project, and create .moth/ for fixes that the team shares through git
        #[arg(long)]
        team: bool,
    },
    /// Undo `moth init`; your lessons stay
    Uninstall(Selection),
    /// Check that Moth is wired in and firing; exits 1 if not
    Doctor {
        /// Print the report as JSON
        #[arg(long)]
        json: bool,
    },
}

#[derive(clap::Args)]
pub struct Selection {
    /// The clients to act on [default: all that are found]
    #[arg(value_name = "CLIENT", ignore_case = true, value_delimiter = ',')]
    clients: Vec<Known>,
    /// Use this project's settings, which can be committed, instead of your own
    #[arg(long)]
    project: bool,
    /// Print what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Init { selection, team } => install::init(&selection, team)?,
        Command::Uninstall(selection) => install::uninstall(&selection)?,
        Command::Doctor { json } => return doctor::run(json),
    }
    Ok(ExitCode::SUCCESS)
}

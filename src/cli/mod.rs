//! The command line.

mod analyze;
mod bans;
mod confirm;
mod demo;
mod filter;
mod help;
mod input;
mod inspect;
mod manual;
mod playbook;
mod prune;
mod rules;
mod steer;
mod tools;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser};
use moth_core::redact::redact;
use moth_store::Store;

use crate::{hooks, import, mcp, panel, remedy_model, render, setup};

/// The error memory for coding agents
#[derive(Parser)]
#[command(
    name = "moth",
    version,
    after_help = "To start, run `moth init`, then `moth import` in a project.\n\
    `moth COMMAND --help` describes a command and its options."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Watch Moth learn from an example session; nothing is kept
    Demo,
    #[command(flatten)]
    Setup(setup::Command),
    #[command(flatten)]
    Manual(manual::Command),
    /// Learn from this project's past Claude Code and Codex sessions
    Import(import::Args),
    #[command(flatten)]
    Playbook(playbook::Command),
    #[command(flatten)]
    Analyze(analyze::Command),
    #[command(flatten)]
    Inspect(inspect::Command),
    /// Serve a live page of lessons, blocks and bans to this machine
    Panel(panel::Args),
    #[command(flatten)]
    Bans(bans::Command),
    /// Remove the memories of projects that are gone from this machine
    Prune(prune::Args),
    #[command(flatten)]
    Steer(steer::Command),
    /// List the rules that explain errors, or check this project's own
    Rules(rules::Args),
    /// Show what Moth knows of a command, or check this project's tools
    Tools(tools::Args),
    /// Serve MCP on standard input and output
    #[command(alias = "moth-mcp")]
    Mcp(mcp::Args),
    /// Answer one hook event of an agent client, or a stream of events
    Hook {
        /// The client that sends it; `generic` reads Moth's own event stream
        #[arg(value_parser = [crate::clients::hook_names(), vec!["generic"]].concat())]
        client: String,
    },
    #[command(name = remedy_model::COMMAND, hide = true)]
    AskModel,
}

/// The flags of every command that works on a project.
#[derive(clap::Args)]
pub struct Common {
    /// A folder in the project [default: the current one]
    #[arg(long, value_name = "FOLDER", default_value = ".", hide_default_value = true)]
    pub cwd: PathBuf,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

impl Common {
    pub fn store(&self) -> Result<Store> {
        anyhow::ensure!(moth_store::resolve(&self.cwd).is_dir(), "there is no folder {}", self.cwd.display());
        let store = Store::at(&self.cwd)?;
        for problem in moth_store::settings::load(store.home(), store.project()).1 {
            writeln!(io::stderr(), "moth: ignored: {}", render::safe(&problem))?;
        }
        Ok(store)
    }

    pub fn print<T: serde::Serialize>(&self, value: &T, for_people: impl FnOnce(&T) -> String) -> Result<()> {
        let text = if self.json { serde_json::to_string_pretty(value)? } else { for_people(value) };
        Ok(writeln!(anstream::stdout(), "{}", text.trim_end())?)
    }
}

fn dispatch(command: Command) -> Result<ExitCode> {
    match command {
        Command::Setup(command) => return setup::run(command),
        Command::Rules(args) => return rules::run(args),
        Command::Tools(args) => return tools::run(args),
        Command::Demo => demo::run()?,
        Command::Import(args) => import::run(args)?,
        Command::Playbook(command) => playbook::run(command)?,
        Command::Analyze(command) => analyze::run(command)?,
        Command::Inspect(command) => inspect::run(command)?,
        Command::Panel(args) => panel::run(args)?,
        Command::Bans(command) => bans::run(command)?,
        Command::Prune(args) => prune::run(args)?,
        Command::Steer(command) => steer::run(command)?,
        Command::Manual(command) => manual::run(command)?,
        Command::Mcp(args) => mcp::run(args)?,
        Command::Hook { client } => hooks::run(&client),
        Command::AskModel => remedy_model::run()?,
    }
    Ok(ExitCode::SUCCESS)
}

fn parse(args: Vec<OsString>) -> Command {
    // A server stays for a whole session, and so would the parser's share of the program in its memory.
    if args == ["mcp"] {
        return Command::Mcp(mcp::Args::default());
    }
    let matches = help::grouped(Cli::command()).get_matches_from([OsString::from("moth")].into_iter().chain(args));
    Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()).command
}

pub fn run(args: Vec<OsString>) -> ExitCode {
    dispatch(parse(args)).unwrap_or_else(|error| {
        // The reader has seen enough, as with `| head`.
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        let message =
            redact(&render::error(&error)).replace(|c| c != '\n' && moth_core::base::text::is_invisible(c), "");
        let _ = writeln!(io::stderr(), "moth: {message}");
        ExitCode::FAILURE
    })
}

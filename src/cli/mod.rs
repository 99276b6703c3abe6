//! The command line.

mod rules;

use std::io::Read;
use std::process::ExitCode;

use clap::Parser;
use moth_core::redact::redact;
use moth_core::{correct, diagnose, text};

use crate::{hooks, setup};

#[derive(Parser)]
#[command(name = "moth", version, about)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Analyze {
        file: Option<String>,
        #[arg(long)]
        command: Option<String>,
        #[arg(long, allow_negative_numbers = true)]
        exit_code: Option<i64>,
        #[arg(long, default_value = ".")]
        cwd: String,
        #[arg(long)]
        json: bool,
    },
    Redact {
        file: Option<String>,
    },
    Hook(hooks::Args),
    Rules(rules::Args),
    #[command(flatten)]
    Setup(setup::Command),
}

fn read(file: Option<String>) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    match file {
        Some(file) => bytes = std::fs::read(file)?,
        None => drop(std::io::stdin().read_to_end(&mut bytes)?),
    }
    Ok(text::decode(&bytes)?.into_owned())
}

fn dispatch(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Analyze { file, command, exit_code, cwd, json: _ } => {
            let (output, command, lookup) =
                (redact(&read(file)?), command.as_deref().map(redact), moth_store::disk::lookup());
            let failure = diagnose::Failure { output: &output, command: command.as_ref(), exit_code, hints: "" };
            let found = diagnose::examine(&failure);
            let said = moth_store::project_rules::load(cwd.as_ref()).0.explain(&found, &failure, &cwd, &lookup);
            let corrected = command.as_ref().and_then(|command| {
                correct::command(&correct::Attempt {
                    command,
                    output: &output,
                    exit_code,
                    cwd: &cwd,
                    root: &cwd,
                    lookup: &lookup,
                })
            });
            let brief = serde_json::json!({
                "fingerprint": found.fingerprint, "stack": found.stack, "key_line": found.key_line, "frameworks": found.frameworks,
                "likely_cause": said.cause, "best_first_fix": said.fix, "verification": said.verification, "avoid": said.traps,
                "confidence": said.confidence, "category": said.category, "corrected_command": corrected,
            });
            println!("{brief:#}");
        }
        Command::Redact { file } => print!("{}", redact(&read(file)?)),
        Command::Hook(args) => hooks::run(args)?,
        Command::Rules(args) => return rules::run(args),
        Command::Setup(command) => return setup::run(command),
    }
    Ok(ExitCode::SUCCESS)
}

pub fn run() -> ExitCode {
    dispatch(Cli::parse().command).unwrap_or_else(|error| {
        eprintln!("moth: {error:#}");
        ExitCode::FAILURE
    })
}

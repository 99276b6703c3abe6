//! `moth analyze`, `remember` and `redact`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, bail};
use moth_core::manage::analyze::Request;
use moth_core::redact::redact;

use super::Common;
use super::input::with_text;
use crate::actions::{self, FixResult, views};
use crate::render;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Explain an error: its cause, a fix, and what worked here before
    Analyze {
        /// The failing output; standard input if left out
        file: Option<PathBuf>,
        /// The command that failed
        #[arg(long, allow_hyphen_values = true)]
        command: Option<String>,
        /// Its exit code. No lesson is kept of a pass
        #[arg(long, value_name = "N", allow_negative_numbers = true)]
        exit_code: Option<i64>,
        #[command(flatten)]
        common: Common,
    },
    /// Record a fix that you made and checked, in the team file
    Remember(Remember),
    /// Print text with its secrets replaced
    Redact {
        /// The text; standard input if left out
        file: Option<PathBuf>,
    },
}

#[derive(clap::Args)]
#[command(after_help = "If the check has met no error in this project, the fix goes to the latest analysis.\n\n\
    Example:\n  moth remember --fix 'Run `npm ci` first' --check 'npm test' --result passed")]
pub struct Remember {
    /// What you changed; put commands in backticks
    #[arg(long, visible_alias = "fix-attempted", allow_hyphen_values = true)]
    fix: String,
    /// The command that you checked it with; the fix goes to the error that it last met
    #[arg(long, visible_alias = "verification-command", value_name = "COMMAND")]
    check: String,
    /// How that check ended
    #[arg(long, visible_alias = "verification-result", value_parser = ["passed", "failed"], ignore_case = true, required_unless_present = "worked")]
    result: Option<String>,
    /// Anything else that the next person or agent should know
    #[arg(long, allow_hyphen_values = true)]
    notes: Option<String>,
    /// Record it for this analysis instead, as `moth analyze --json` names it
    #[arg(long, value_name = "ID")]
    analysis_id: Option<String>,
    /// Record it for this lesson instead, as `moth status` lists it
    #[arg(long, value_name = "ID", conflicts_with = "analysis_id")]
    lesson: Option<String>,
    // Taken only to say why it is refused.
    #[arg(long, hide = true, num_args = 0..=1, default_missing_value = "true")]
    worked: Option<String>,
    #[command(flatten)]
    common: Common,
}

pub fn run(command: Command) -> Result<()> {
    match command {
        Command::Analyze { file, command, exit_code, common } => with_text(file.as_deref(), |output| {
            let request = Request { output, command: command.as_deref(), exit_code, cwd: &common.cwd, hints: "" };
            common.print(&actions::analyze(&request)?.into(), render::brief)
        }),
        Command::Remember(args) => remember(args),
        Command::Redact { file } => {
            with_text(file.as_deref(), |text| Ok(io::stdout().write_all(redact(text).as_bytes())?))
        }
    }
}

fn remember(args: Remember) -> Result<()> {
    let Some(result) = args.result.filter(|_| args.worked.is_none()) else { bail!(render::WORKED_IS_DERIVED) };
    let mut store = args.common.store()?;
    let lesson = args.lesson.map(|id| views::lesson(&mut store, &id)).transpose()?;
    let recorded = actions::remember(&FixResult {
        analysis_id: args.analysis_id.as_deref(),
        fingerprint: lesson.as_ref().map(|lesson| lesson.fingerprint.as_str()),
        stack: lesson.as_ref().map(|lesson| lesson.stack),
        fix: &args.fix,
        verification: &args.check,
        passed: result.eq_ignore_ascii_case("passed"),
        notes: args.notes.as_deref(),
        cwd: &args.common.cwd,
    })?;
    args.common.print(&recorded, render::recorded)
}

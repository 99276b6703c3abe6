//! `moth tools`: shows what the catalogue makes of a command, and checks a project's own tools.

use std::process::ExitCode;

use anyhow::Result;
use serde_json::json;

use super::Common;
use crate::actions::tools;
use crate::render;

#[derive(clap::Args)]
pub struct Args {
    /// A command line to explain, in quotes. It is not run. Without it, every known program is listed
    #[arg(conflicts_with = "check")]
    command: Option<String>,
    /// Check the tools in .moth/tools/ against their examples; exit 1 on a problem
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    common: Common,
}

pub fn run(Args { command, check, common }: Args) -> Result<ExitCode> {
    let store = common.store()?;
    if check {
        let checked = tools::check(store.project());
        let problems = checked.problems();
        let answer = json!({ "checked": checked.count, "problems": problems });
        common.print(&answer, |_| render::tools::checked(checked.count, &problems))?;
        return Ok(if problems.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE });
    }
    match command {
        Some(command) => {
            let cwd = moth_store::resolve(&common.cwd);
            common.print(&tools::explain(&store, &command, &cwd.to_string_lossy()), render::tools::explained)?;
        }
        None => common.print(&tools::list(store.project()), render::tools::listed)?,
    }
    Ok(ExitCode::SUCCESS)
}

//! `moth rules`: lists the rules in force, and checks a project's own.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use moth_core::diagnose::Stack;
use moth_store::Project;
use serde_json::json;

use crate::actions::rules;
use crate::render;

#[derive(clap::Args)]
pub struct Args {
    /// List only rules whose id, pattern or advice holds all these words
    #[arg(conflicts_with = "check")]
    words: Vec<String>,
    /// List only rules for this stack, such as python or docker
    #[arg(long, value_parser = stack, conflicts_with = "check")]
    stack: Option<Stack>,
    /// Check the rules in .moth/rules/ against their examples; exit 1 on a problem
    #[arg(long)]
    check: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// A folder in the project
    #[arg(long, default_value = ".", value_name = "FOLDER")]
    cwd: PathBuf,
}

fn stack(name: &str) -> Result<Stack, String> {
    let names = || Stack::ALL.iter().map(|stack| stack.name()).collect::<Vec<_>>().join(", ");
    Stack::named(name).ok_or_else(|| format!("the stacks are {}", names()))
}

pub fn run(args: Args) -> Result<ExitCode> {
    let cwd = std::path::absolute(&args.cwd).context("cannot tell the working directory")?;
    ensure!(cwd.is_dir(), "{} is not a folder", cwd.display());
    let project = Project::find(&cwd);
    if args.check {
        return check(&project, args.json);
    }
    let listed = rules::list(&project, args.stack, &args.words);
    warn_of(&listed.skipped)?;
    if args.json {
        writeln!(io::stdout(), "{:#}", json!({ "rules": listed.rules }))?;
    } else {
        writeln!(io::stdout(), "{}", render::rules::listed(&listed.rules))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn check(project: &Project, as_json: bool) -> Result<ExitCode> {
    let checked = rules::check(project);
    let problems = checked.problems();
    if as_json {
        writeln!(io::stdout(), "{:#}", json!({ "checked": checked.count, "problems": problems }))?;
    } else if problems.is_empty() {
        writeln!(io::stdout(), "{}", render::rules::passed(checked.count))?;
    } else {
        warn_of(&problems)?;
    }
    Ok(if problems.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn warn_of(problems: &[String]) -> io::Result<()> {
    problems.iter().try_for_each(|problem| writeln!(io::stderr(), "moth: {problem}"))
}

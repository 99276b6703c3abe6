//! `moth rules`: lists the rules in force, and checks a project's own.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, bail};
use moth_core::diagnose::Stack;
use moth_core::diagnose::rules::{self, Rule, Rules};
use moth_store::{Project, project_files};
use serde_json::{Value, json};

/// List the rules that explain errors, or check this project's own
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

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let cwd = std::path::absolute(&args.cwd).context("cannot tell the working directory")?;
    if !cwd.is_dir() {
        bail!("{} is not a folder", cwd.display());
    }
    let (rules, problems) = project_files::rules(&Project::find(&cwd).root);
    let out = &mut std::io::stdout().lock();
    if args.check {
        return check(&rules, problems, args.json, out);
    }
    problems.iter().for_each(|problem| eprintln!("moth: {problem}"));
    let listed: Vec<&Rule> = rules.all().filter(|rule| args.selects(rule)).collect();
    if args.json {
        writeln!(out, "{:#}", json!({ "rules": listed.into_iter().map(describe).collect::<Vec<_>>() }))?;
    } else if listed.is_empty() {
        writeln!(out, "No rule matches.")?;
    } else {
        for rule in listed {
            writeln!(out, "{:<44} {}", rule.id, shown(rule, &rule.cause[0]))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

impl Args {
    fn selects(&self, rule: &Rule) -> bool {
        let texts = [&rule.id].into_iter().chain(&rule.pattern).chain(&rule.cause).chain(&rule.fix);
        let text = texts.map(|text| text.to_lowercase()).collect::<Vec<_>>().join("\n");
        self.stack.is_none_or(|stack| rule.stacks.contains(&stack))
            && self.words.iter().all(|word| text.contains(&word.to_lowercase()))
    }
}

fn check(rules: &Rules, mut problems: Vec<String>, json: bool, out: &mut impl Write) -> anyhow::Result<ExitCode> {
    problems.extend(rules.check());
    let count = rules.all().take_while(|rule| is_from_project(rule)).count();
    if json {
        writeln!(out, "{:#}", json!({ "checked": count, "problems": problems }))?;
    } else if !problems.is_empty() {
        problems.iter().for_each(|problem| eprintln!("moth: {problem}"));
    } else if count == 0 {
        writeln!(out, "This project has no rules in .moth/rules/*.toml.")?;
    } else {
        writeln!(out, "Project rules checked: {count}. No problems.")?;
    }
    Ok(if problems.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn is_from_project(rule: &Rule) -> bool {
    rule.id.starts_with(rules::PROJECT_PREFIX)
}

fn shown(rule: &Rule, text: &str) -> String {
    if is_from_project(rule) { rules::untrusted(text).to_string() } else { text.to_owned() }
}

fn describe(rule: &Rule) -> Value {
    let all = |texts: &[String]| texts.iter().map(|text| shown(rule, text)).collect::<Vec<_>>();
    json!({
        "id": rule.id, "from_project": is_from_project(rule), "stacks": rule.stacks, "category": rule.category,
        "origin": rule.origin, "confidence": rule.confidence, "pattern": all(&rule.pattern), "cause": all(&rule.cause),
        "fix": all(&rule.fix), "verify": all(&rule.verify), "traps": all(&rule.traps),
    })
}

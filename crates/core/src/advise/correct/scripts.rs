//! Corrects the name of a package script or a make target, from the manifest that defines them.

use super::case::{Case, Patch};
use super::old_shell::{Word, among};
use super::{spelling, vocabulary};
use crate::base::paths;

const RUNNERS: &str = "npm pnpm yarn bun";

pub fn correct(case: &Case<'_>) -> Option<Patch> {
    let word = asked(case).into_iter().find(|word| case.names(&word.text) && !case.says("needed by"))?;
    let place = case.place()?;
    let tool = case.part.tool();
    let reach = if tool == "make" { 1 } else { usize::MAX };
    let names = place.upwards().take(reach).find_map(|folder| offered(case, folder))?;
    let typed = word.text.as_str();
    let needs_run = tool == "npm" && !case.part.has("run run-script");
    let in_group = || {
        spelling::only(
            names
                .iter()
                .map(String::as_str)
                .filter(|name| name.rsplit_once(':').is_some_and(|(_, last)| last == typed)),
        )
    };
    let reordered =
        || names.iter().map(String::as_str).find(|name| name.split([':', '-']).eq(typed.rsplit([':', '-'])));
    let meant = match names.iter().find(|name| *name == typed) {
        Some(name) => Some(name.as_str()).filter(|_| needs_run && case.says("unknown command"))?,
        None => spelling::nearest_name(typed, names.iter().map(String::as_str)).or_else(in_group).or_else(reordered)?,
    };
    if meant.starts_with('-') {
        None
    } else if needs_run && !among(meant, "test start stop restart") {
        Some(case.rewrite(word, format!("run {}", case.quote(meant))))
    } else {
        Some(case.replace(word, meant))
    }
}

/// Whether the manifest in a folder has what the part asks for. True if it asks for no script.
pub fn is_offered(case: &Case<'_>, folder: &str) -> bool {
    let tool = case.part.tool();
    let is_built_in = |name: &str| {
        among(tool, RUNNERS)
            && !case.part.has("run run-script")
            && !among(name, "test start")
            && among(name, vocabulary::subcommands("npm"))
    };
    let wanted: Vec<_> = asked(case).into_iter().filter(|word| !is_built_in(&word.text)).collect();
    wanted.is_empty() || offered(case, folder).is_some_and(|names| wanted.iter().all(|word| names.contains(&word.text)))
}

fn asked<'a>(case: &Case<'a>) -> Vec<&'a Word> {
    let part = case.part;
    match part.tool() {
        _ if part.has("-f -w -F --file --workspace --filter") => Vec::new(),
        "make" | "just" | "rake" => part
            .operands("-C -l")
            .filter(|word| !word.text.contains('=') && word.text.parse::<u32>().is_err())
            .collect(),
        tool if among(tool, RUNNERS) || tool == "composer" => {
            let mut operands = part.operands("-C --prefix --cwd --dir");
            operands.find(|word| !among(&word.text, "run run-script")).into_iter().collect()
        }
        _ => Vec::new(),
    }
}

fn offered(case: &Case<'_>, folder: &str) -> Option<Vec<String>> {
    let read = |names: &str| names.split(' ').find_map(|name| case.lookup.read(&paths::resolve(folder, name)));
    match case.part.tool() {
        "make" => Some(targets(&read("GNUmakefile makefile Makefile")?)),
        "just" => Some(targets(&read("justfile Justfile .justfile")?)),
        "rake" => Some(tasks(&read("Rakefile")?)),
        tool => {
            let manifest = read(if tool == "composer" { "composer.json" } else { "package.json" })?;
            let manifest: serde_json::Value = serde_json::from_str(&manifest).ok()?;
            Some(manifest["scripts"].as_object().map(|scripts| scripts.keys().cloned().collect()).unwrap_or_default())
        }
    }
}

fn targets(makefile: &str) -> Vec<String> {
    let rules = makefile
        .lines()
        .filter(|line| !line.starts_with(['\t', ' ', '#', '.']))
        .filter_map(|line| line.split_once(':'));
    let rules = rules
        .filter(|(names, rest)| !names.contains(['=', '$', '%']) && !rest.trim_start_matches(':').starts_with('='));
    rules.flat_map(|(names, _)| names.split_whitespace()).map(str::to_owned).collect()
}

fn tasks(rakefile: &str) -> Vec<String> {
    let names = rakefile
        .lines()
        .filter_map(|line| line.strip_prefix("task "))
        .map(|rest| rest.trim_start_matches([':', '"', '\'']));
    names.map(|name| name.chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect()).collect()
}

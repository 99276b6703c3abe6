//! The tool catalogue, for people.

use moth_core::manage::tools::{Explained, ExplainedCommand};
use serde::Serialize;

use super::{STRONG, row, safe, styled};
use crate::actions::tools::Programs;

const NAMES_IN_A_LINE: usize = 10;

pub fn listed(programs: &Programs) -> String {
    let section = |title: &str, names: &[String]| {
        let lines = names.chunks(NAMES_IN_A_LINE).map(|names| format!("  {}\n", safe(&names.join(" "))));
        if names.is_empty() {
            String::new()
        } else {
            format!("{}\n{}", styled(STRONG, title), lines.collect::<String>())
        }
    };
    section("Built in", &programs.built_in) + &section("From .moth/tools/", &programs.project)
}

pub fn explained(line: &Explained) -> String {
    let caveat = if line.understood { "" } else { "Moth cannot follow this line, so it may do anything.\n" };
    match &line.commands[..] {
        [] if line.understood => "The line holds no command.".to_owned(),
        commands => caveat.to_owned() + &commands.iter().map(command).collect::<String>(),
    }
}

fn command(command: &ExplainedCommand) -> String {
    let risk = if command.risk == Default::default() { String::new() } else { word(&command.risk) };
    [
        format!("{}\n", styled(STRONG, safe(&command.command))),
        row("Program", &command.program),
        row("Script", command.script.as_deref().unwrap_or_default()),
        row("Role", &word(&command.role)),
        row("Reach", &word(&command.reach)),
        row("Risk", &risk),
        row("Writes", &command.writes.join(", ")),
        row("Status", if command.status_hidden { "hidden from the line's exit code" } else { "" }),
    ]
    .concat()
}

/// As a tool file spells it.
fn word(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default().trim_matches('"').to_owned()
}

pub fn checked(count: usize, problems: &[String]) -> String {
    match (count, problems) {
        (0, []) => "This project has no tools in .moth/tools/*.toml.".to_owned(),
        (_, []) => format!("Project tools checked: {count}. No problems."),
        _ => problems.iter().map(|problem| safe(problem) + "\n").collect(),
    }
}

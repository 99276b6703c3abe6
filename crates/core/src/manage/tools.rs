//! Says what the catalogue makes of a command, and tries a tool's examples, which keep the catalogue true.

use serde::Serialize;

use crate::command::{Command, CommandLine, Surroundings};
use crate::redact::redact;
use crate::steps::{CallStatus, Outcome, Steps, reports};
use crate::tools::{Example, Reach, Risk, Role, Tool};

#[derive(Serialize)]
pub struct Explained {
    pub understood: bool,
    pub commands: Vec<ExplainedCommand>,
}

#[derive(Serialize)]
pub struct ExplainedCommand {
    pub command: String,
    pub program: String,
    pub script: Option<String>,
    pub role: Role,
    pub reach: Reach,
    pub risk: Risk,
    pub writes: Vec<String>,
    pub status_hidden: bool,
}

impl Explained {
    pub fn of(line: &CommandLine) -> Self {
        let explained = |command: &Command| ExplainedCommand {
            command: command.text(),
            program: command.program().to_owned(),
            script: command.script.clone(),
            role: command.role,
            reach: command.reach,
            risk: command.risk,
            writes: command.written.clone(),
            status_hidden: command.masked,
        };
        Self { understood: line.understood, commands: line.commands.iter().map(explained).collect() }
    }
}

/// What is wrong with a tool's entry. `surroundings` must hold the tool, and should show nothing else.
pub fn check(tool: &Tool, surroundings: &Surroundings<'_>) -> Vec<String> {
    let unread = tool.reports.iter().filter(|format| !reports::formats().any(|known| known == *format));
    let mut problems: Vec<String> = unread.map(|format| format!("no reader is named `{format}`")).collect();
    if tool.is_described() && tool.examples.is_empty() {
        problems.push("it has no examples".to_owned());
    }
    for example in &tool.examples {
        problems.extend(misses(example, surroundings).into_iter().map(|miss| format!("`{}` {miss}", example.run)));
    }
    problems.into_iter().map(|problem| format!("tool `{}`: {problem}", tool.name())).collect()
}

fn misses(example: &Example, surroundings: &Surroundings<'_>) -> Vec<String> {
    let line = CommandLine::resolve(&example.run, surroundings);
    let Some(command) = line.commands.last() else { return vec!["holds no command".to_owned()] };
    let lacking = example.traits.iter().filter(|wanted| !has_anywhere(command, **wanted));
    let differences = [
        difference("role", &command.role, Some(&example.role)),
        difference("reach", &command.reach, example.reach.as_ref()),
        difference("risk", &command.risk, Some(&example.risk)),
        difference("program", &command.program(), example.program.as_deref().as_ref()),
        difference("writes", &command.written, example.writes.as_ref()),
    ];
    let outcome_behind_a_pipe = |output: &str| {
        let piped = CommandLine::resolve(&format!("{{ {}\n}} 2>&1 | tail -50", example.run), surroundings);
        let outcomes = Steps::read(&piped, CallStatus::Zero, &redact(output)).outcomes;
        outcomes.get(line.commands.len() - 1).copied().unwrap_or_default()
    };
    let unseen = [(&example.fails, Outcome::Failed, "fails"), (&example.passes, Outcome::Passed, "passes")]
        .into_iter()
        .filter(|(output, wanted, _)| output.as_ref().is_some_and(|output| outcome_behind_a_pipe(output) != *wanted))
        .map(|(.., key)| format!("is not settled by its `{key}` output"));
    let lacks = lacking.map(|wanted| format!("lacks the trait {}", shown(wanted)));
    differences.into_iter().flatten().chain(lacks).chain(unseen).collect()
}

fn has_anywhere(command: &Command, wanted: crate::tools::Trait) -> bool {
    command.has(wanted) || command.launchers.iter().chain(&command.runs).any(|program| program.usage.has(wanted))
}

fn difference<T: PartialEq + Serialize>(key: &str, found: &T, wanted: Option<&T>) -> Option<String> {
    wanted.filter(|wanted| *wanted != found).map(|wanted| format!("has {key} {}, not {}", shown(found), shown(wanted)))
}

fn shown(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

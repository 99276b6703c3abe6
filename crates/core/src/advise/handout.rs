//! Which commands a brief may hold. An agent runs what it is handed, so this lists what is allowed.

use crate::base::scan::Scan;
use crate::command::{Command, CommandLine, Word};
use crate::diagnose::rules::Origin;
use crate::memory::fix::{Cure, Fix};
use crate::tools::{Reach, Risk, Role, Trait, names};

/// The catalogue knows it as a read, an install or a job, or it is a script of the project's that is named for one.
pub fn may_be_briefed(command: &Command) -> bool {
    let makes_a_folder = command.role == Role::Change && command.has(Trait::MakesProduct);
    let has_a_safe_role =
        command.role.is_job() || command.role.only_reads() || command.role == Role::Shell || makes_a_folder;
    let stays_near = match command.reach {
        Reach::Checkout | Reach::Machine => true,
        Reach::Beyond => command.role.only_reads(),
        Reach::Unknown => command.script.is_none() && command.role.is_job(),
    };
    has_a_safe_role && stays_near && command.risk < Risk::Destructive && !command.described_by_project
}

/// Whether a variable or a flag's value aims the command at a live system or at another host's service. An install or a
/// build for production stays on this machine.
pub fn has_a_target(command: &Command, words: &[&Word]) -> bool {
    let is_a_server = |value: &str| {
        let address = value.split_once("://").filter(|(scheme, _)| !["file", "sqlite"].contains(scheme));
        let host = address.map(|(_, rest)| rest.before("/").rsplit('@').next().unwrap_or_default().before(":"));
        host.is_some_and(|host| !["", "localhost", "127.0.0.1", "0.0.0.0", "["].contains(&host))
    };
    let aims = |word: &&Word| {
        let value = word.text.split_once('=').map_or(word.text.as_str(), |(_, value)| value);
        let is_a_folder = value.contains('/') && !value.contains("://");
        is_a_server(value) || !is_a_folder && !value.starts_with('-') && names::speaks_of_a_live_system(value)
    };
    !matches!(command.role, Role::Install | Role::Build) && !command.role.only_reads() && words.iter().any(aims)
}

fn may_all_be_briefed(text: &str) -> bool {
    let line = CommandLine::of(text);
    let is_allowed =
        |command: &Command| may_be_briefed(command) && !has_a_target(command, &Vec::from_iter(&command.words));
    line.understood && line.commands.iter().all(is_allowed)
}

/// Whether a brief may say that this command fails. Even that may prompt an agent to try it.
pub fn may_be_named(command: &Command, origin: Origin) -> bool {
    let is_unknown = matches!(command.role, Role::Unknown | Role::Script);
    let sounds_harmless = is_unknown && !command.operands().take(4).any(|word| names::is_writing_verb(&word.text));
    may_be_briefed(command) || command.risk == Risk::None && (origin == Origin::Usage || sounds_harmless)
}

/// Whether a fix may be told before its error has occurred. `origin` is that error's.
pub fn may_brief_fix(fix: &Fix, origin: Origin) -> bool {
    let risk = fix.cure.risk();
    match &fix.cure {
        _ if risk == Risk::Destructive => false,
        Cure::Preparation { commands } => commands.iter().all(|command| may_all_be_briefed(command)),
        Cure::Rewrite(rewrite) => {
            let result = fix.passed.clone().or_else(|| rewrite.on_its_head());
            let only_mends_usage = risk == Risk::None && rewrite.only_mends_usage(origin);
            only_mends_usage || result.is_some_and(|result| may_all_be_briefed(&result))
        }
        Cure::Edit { .. } => true,
        // A single word in backticks is a name.
        Cure::Described { text, .. } => {
            text.split('`').skip(1).step_by(2).filter(|code| starts_with_a_program(code)).all(may_all_be_briefed)
        }
    }
}

fn starts_with_a_program(code: &str) -> bool {
    let commands = CommandLine::of(code).commands;
    commands.first().is_some_and(|first| first.script.is_some() || first.tool.is_some() && code.contains(' '))
}

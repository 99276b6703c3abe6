//! Takes out of a corrected line what the failed one has already done.

use super::alteration::Alteration;
use crate::command::{Command, CommandLine, Placement, Surroundings};
use crate::shell::Joint;
use crate::tools::{Role, Trait};

/// `None` if a step that may have changed something cannot be left out cleanly.
pub fn still_to_do(failed: &CommandLine, corrected: &CommandLine, surroundings: &Surroundings<'_>) -> Option<String> {
    let (commands, altered) = (&corrected.commands, Alteration::all(failed, corrected));
    let Some(first_altered) = altered.first().map(|first| first.at) else { return Some(corrected.text.clone()) };
    let is_added = |at: usize| altered.iter().any(|it| it.at == at && it.old.is_none());
    let culprit = (first_altered..commands.len()).find(|&at| !is_added(at))?;
    let has_changed_something = |at: usize| {
        let is_corrected = at == culprit || altered.iter().any(|it| it.at == at);
        let was_held_up = commands[at].condition.passes.contains(&culprit);
        !is_corrected && !was_held_up && changes_something(&commands[at])
    };
    let cut = start_of_pipeline(commands, first_altered);
    if (cut..commands.len()).any(has_changed_something) {
        None
    } else if (0..cut).any(has_changed_something) {
        from(cut, corrected, surroundings)
    } else {
        Some(corrected.text.clone())
    }
}

/// Running it again would not leave things as they are. A copy of the output is no such change.
fn changes_something(command: &Command) -> bool {
    let copies_the_output = command.joint == Joint::Pipe && command.has(Trait::PassesOn);
    let is_repeatable = matches!(command.role, Role::Check | Role::Test | Role::Build) || copies_the_output;
    command.effect.outlasts_the_shell() && !is_repeatable
}

fn start_of_pipeline(commands: &[Command], member: usize) -> usize {
    let starts_one =
        |at: &usize| commands[*at].joint != Joint::Pipe && commands[*at].placement != Placement::Substitution;
    (0..=member).rfind(starts_one).unwrap_or_default()
}

/// The line from the command at `cut` on, after the earlier commands that only steer the shell.
fn from(cut: usize, line: &CommandLine, surroundings: &Surroundings<'_>) -> Option<String> {
    let (earlier, later) = line.commands.split_at(cut);
    let steering: Vec<&Command> = earlier.iter().filter(|command| command.role == Role::Shell).collect();
    let mut parts = steering.iter().map(|command| line.text.get(command.span.clone())).collect::<Option<Vec<_>>>()?;
    parts.push(line.text.get(later[0].span.start..)?);
    let rest = CommandLine::resolve(&parts.join(" && "), surroundings);
    // Loops, conditions, subshells and heredocs may not survive the cut, so it must come to the same commands.
    let shape = |command: &Command| (command.text(), command.folder.clone(), command.input.clone());
    let is_same = rest.commands.iter().map(shape).eq(steering.into_iter().chain(later).map(shape));
    let is_unconditional = line.commands[..=cut].iter().all(|command| command.joint != Joint::Or && !command.repeats);
    (rest.understood && is_same && is_unconditional).then_some(rest.text)
}

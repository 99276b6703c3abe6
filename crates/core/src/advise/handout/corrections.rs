//! Which lines may be handed out to be run unread: the same command repaired, or one that can do no harm.

use super::commands::is_harmless;
use super::targets::Target;
use crate::advise::alteration::Alteration;
use crate::base::paths;
use crate::base::words::{is_flag, is_typo_of};
use crate::command::{Command, CommandLine, Program, Word};
use crate::memory::cure::BLANK;
use crate::redact::MARK;
use crate::tools::{Reach, Risk, Role, Trait, family, names};

/// Who has worked a correction out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The correctors, from the error, the catalogue and the disk. They make only the repairs that they were written for.
    Correctors,
    /// An agent, for another command. Its change may be anything.
    Memory,
}

pub fn is_allowed(failed: &CommandLine, corrected: &CommandLine, source: Source) -> bool {
    let is_whole = !corrected.text.contains(MARK) && corrected.text.matches(BLANK).eq(failed.text.matches(BLANK));
    let is_no_riskier = corrected.risk() <= failed.risk().min(Risk::Bypass);
    let alterations = Alteration::all(failed, corrected);
    let is_allowed = |alteration: &Alteration<'_>| match alteration.old {
        Some(old) => {
            let is_what_was_meant = source == Source::Correctors && mends_one_typo(*alteration);
            (is_what_was_meant || !does_more(old, alteration.new))
                && !aims_or_dares_more(*alteration, old)
                && is_repair_or_harmless(*alteration, old, source)
        }
        None => {
            source == Source::Correctors && only_prepares(alteration.new, corrected.commands.get(alteration.at + 1))
        }
    };
    corrected.understood
        && is_whole
        && is_no_riskier
        && keeps_the_line(failed, corrected, &alterations)
        && alterations.iter().all(is_allowed)
}

/// Something has changed, and no command has gone but a `cd`.
fn keeps_the_line(failed: &CommandLine, corrected: &CommandLine, alterations: &[Alteration<'_>]) -> bool {
    let workers = |line: &CommandLine| line.commands.iter().filter(|it| !it.has(Trait::ChangesFolder)).count();
    let is_shorter = corrected.commands.len() < failed.commands.len();
    // Quotes around an address also end the command that the shell made of the text behind its `&`.
    let has_been_quoted = alterations.iter().any(|it| it.added().any(|word| word.text.contains('&')));
    if is_shorter { workers(corrected) >= workers(failed) || has_been_quoted } else { !alterations.is_empty() }
}

/// With the slip in it, the catalogue could not see what the command was to do.
fn mends_one_typo(alteration: Alteration<'_>) -> bool {
    let (dropped, added): (Vec<&Word>, Vec<&Word>) = (alteration.dropped().collect(), alteration.added().collect());
    matches!((&dropped[..], &added[..]), ([typed], [meant]) if is_typo_of(&typed.text, &meant.text))
}

/// It starts to write, or reaches farther. Of an old command that the catalogue does not know, nothing can be said.
fn does_more(old: &Command, new: &Command) -> bool {
    let starts_writing = !old.effect.outlasts_the_shell() && new.effect.outlasts_the_shell();
    let starts_rewriting = new.has(Trait::Rewrites) && !old.has(Trait::Rewrites);
    !matches!(old.role, Role::Unknown | Role::Script) && (starts_writing || starts_rewriting || new.reach > old.reach)
}

/// It has another target, more rights or risk, or less to hold it back.
fn aims_or_dares_more(alteration: Alteration<'_>, old: &Command) -> bool {
    let new = alteration.new;
    let is_new = |launcher: &&Program| alteration.added().any(|word| word.span == new.words[launcher.at].span);
    let leaves = |launcher: &Program| {
        launcher.usage.stated_reach() > Some(Reach::Checkout) || launcher.usage.has(Trait::Elsewhere)
    };
    new.risk > old.risk
        || new.has(Trait::Deletes) && !old.has(Trait::Deletes)
        || new.launchers.iter().filter(is_new).any(leaves)
        || has_another_target(alteration)
        || alteration.ends_a_rehearsal()
        || alteration.adds_one_of(|form| &form.confirming_flags)
        || alteration.adds_one_of(|form| &form.quitting_flags)
}

pub fn has_another_target(alteration: Alteration<'_>) -> bool {
    let values =
        |command| Vec::from_iter(Target::all(command).into_iter().filter(|it| it.is_a_choice()).map(|it| it.value));
    let (was, now) = (alteration.old.map(values).unwrap_or_default(), values(alteration.new));
    // A mistyped flag had its value already.
    let was_typed = |value: &str| {
        let mut old_words = alteration.old.into_iter().flat_map(|old| &old.words);
        alteration.dropped().any(|word| is_flag(&word.text))
            && old_words.any(|word| word.text.rsplit('=').next() == Some(value))
    };
    was.iter().any(|value| !now.contains(value)) || now.iter().any(|value| !was.contains(value) && !was_typed(value))
}

fn is_repair_or_harmless(alteration: Alteration<'_>, old: &Command, source: Source) -> bool {
    let new = alteration.new;
    match source {
        Source::Correctors => {
            let stays_in_the_checkout = new.reach == Reach::Checkout && !new.described_by_project;
            is_harmless(new)
                || stays_in_the_checkout
                || !alteration.added().any(|word| is_a_guessed_path(alteration, word))
        }
        Source::Memory => {
            // Any other variable may pick what the job acts on.
            let only_tunes = |word: &Word| {
                word.assigned_name().is_none() || new.usage.lists(|form| &form.tuning_variables, &word.text)
            };
            let stays_harmless = is_harmless(new) && alteration.added().all(only_tunes);
            old.role.may_be_done_as(new.role) && (stays_harmless || is_respelt(alteration, old))
        }
    }
}

/// A file of the same name in another folder may be meant for another system.
fn is_a_guessed_path(alteration: Alteration<'_>, word: &Word) -> bool {
    let (new, path) = (alteration.new, word.text.trim_start_matches("../").trim_start_matches("./"));
    let is_what_it_runs = new.script.as_ref() == Some(&word.text) || new.words.get(new.program_at) == Some(word);
    let has_moved = |old: &Word| {
        let is_same_place = old.text.ends_with(path) || is_typo_of(&old.text.to_lowercase(), &word.text.to_lowercase());
        paths::base_name(&old.text) == paths::base_name(path) && !is_same_place && paths::drive(&old.text).is_none()
    };
    let may_be_found = is_what_it_runs && new.role != Role::Change && !names::speaks_of_a_live_system(path);
    word.text.contains('/') && !may_be_found && alteration.dropped().any(has_moved)
}

/// The same arguments but for spelling, given to the same program however it is started.
fn is_respelt(alteration: Alteration<'_>, old: &Command) -> bool {
    let new = alteration.new;
    let joined = |command: &Command| {
        let words = command.words[command.program_at..].iter().map(|word| word.text.as_str());
        words.collect::<Vec<_>>().join("-")
    };
    let means_the_same = |(was, now): (&Word, &Word)| {
        let both_read = names::is_reading_verb(&was.text) && names::is_reading_verb(&now.text);
        // One letter is all that tells two short flags apart.
        was.text == now.text || both_read || was.text.len() > 3 && is_typo_of(&was.text, &now.text)
    };
    let has_same_program = family(old.program()) == family(new.program());
    let has_same_arguments = old.arguments().len() == new.arguments().len()
        && old.arguments().iter().zip(new.arguments()).all(means_the_same);
    let sets_a_variable = alteration.added().any(|word| word.assigned_name().is_some());
    !sets_a_variable && (has_same_program && has_same_arguments || joined(old) == joined(new))
}

/// A command that a corrector puts before another: it goes to a folder, makes one, or lets a script run.
fn only_prepares(command: &Command, next: Option<&Command>) -> bool {
    if !command.has(Trait::ChangesFolder) {
        return command.risk == Risk::None && (command.reach == Reach::Checkout || command.has(Trait::Creates));
    }
    // In another folder, the same words may deploy or start something else.
    let acts_by_its_folder = |next: &Command| next.role == Role::Change && next.reach != Reach::Checkout;
    let is_live = command.operands().any(|folder| names::speaks_of_a_live_system(&folder.text));
    next.is_some_and(|next| is_harmless(next) || !acts_by_its_folder(next) && !is_live)
}

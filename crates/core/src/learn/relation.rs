//! Decides whether a later command does the job of one that failed, and how it differs.

use super::cause::Ground;
use super::difference::{Difference, Distance};
use super::invocation::Invocation;
use super::other_ways::Pair;
use super::symptom::Symptom;
use crate::base::words::{is_variable, is_verb};
use crate::command::CommandLine;
use crate::diagnose::rules::Origin;
use crate::memory::rewrite::{Change, Rewrite};
use crate::tools::{Role, Trait, family};

const MOST_CHANGES: usize = 3;

pub enum Relation {
    Unrelated,
    /// The same job, with nothing changed that matters.
    Same,
    /// The same program on other input, which shows only that a fault of the set-up is gone.
    OtherInput,
    Rewritten(Vec<Change>, Ground),
}

pub fn relate(old: &Invocation, new: &Invocation, symptom: &Symptom) -> Relation {
    let pair = Pair { old, new, symptom };
    let named = |change| Relation::Rewritten(vec![change], Ground::NamedByError);
    if old.words == new.words {
        Relation::Same
    } else if old.tool || new.tool {
        pair.other_argument().map_or(Relation::Unrelated, named)
    } else if !have_something_in_common(pair) {
        Relation::Unrelated
    } else if let Some(change) = pair.repair() {
        named(change)
    } else if !old.role().may_be_done_as(new.role()) && old.role() != Role::Unknown {
        Relation::Unrelated
    } else {
        match compare(pair) {
            found @ (Relation::Same | Relation::Rewritten(..)) => found,
            looser => pair.detour().map_or(looser, |(change, ground)| Relation::Rewritten(vec![change], ground)),
        }
    }
}

/// Most pairs have nothing, and this shows it without asking the catalogue about a stored command.
fn have_something_in_common(pair: Pair<'_>) -> bool {
    let Pair { old, new, symptom } = pair;
    let is_shared = |word: &String| new.words.iter().any(|other| family(other) == family(word));
    let is_respelt = old.program().strip_prefix(new.program()).is_some_and(|rest| rest.starts_with('-'));
    let may_stand_in = pair.both_do(Role::Test) || is_respelt || old.words.iter().any(is_shared);
    old.family() == new.family() || pair.both_do(Role::Install) || symptom.is_about_the_setup() && may_stand_in
}

fn compare(pair: Pair<'_>) -> Relation {
    let Pair { old, new, symptom } = pair;
    let same_program = old.family() == new.family();
    if !old.role().may_be_done_as(new.role()) || new.reads && !old.reads || !same_program && !may_stand_in(pair) {
        return Relation::Unrelated;
    }
    let Difference { changes, distance, .. } = Difference::between(old, new, symptom);
    let changes = those_that_count(changes, distance, pair);
    let holds_for_any_verb =
        |(change, ground): &(Change, Ground)| *ground == Ground::NamedByError && change.is_of_the_launcher();
    let is_same_job = match distance {
        Distance::Same | Distance::OtherInput => true,
        Distance::OtherVerb => !changes.is_empty() && changes.iter().all(holds_for_any_verb),
        Distance::OtherJob => false,
    };
    match ground_of(&changes, distance, pair) {
        Some(ground) if is_same_job => {
            Relation::Rewritten(changes.into_iter().map(|(change, _)| change).collect(), ground)
        }
        _ if !is_same_job || !same_program => Relation::Unrelated,
        _ if distance == Distance::Same && changes.is_empty() => Relation::Same,
        _ => Relation::OtherInput,
    }
}

/// The changes that can explain the pass.
fn those_that_count(mut changes: Vec<(Change, Ground)>, distance: Distance, pair: Pair<'_>) -> Vec<(Change, Ground)> {
    if changes.iter().any(|(_, ground)| *ground == Ground::NamedByError) {
        changes.retain(|(_, ground)| *ground == Ground::NamedByError);
    } else if distance > Distance::Same {
        // Only another way to start the program can explain why other input passes.
        changes.retain(|(change, _)| {
            matches!(change, Change::Launcher { .. }) && pair.symptom.origin == Origin::Environment
        });
    } else if pair.symptom.is_subject(pair.old.program()) {
        // No argument makes up for a missing program.
        changes.retain(|(change, _)| change.is_of_the_launcher());
    }
    changes
}

/// `None` if there are no changes, or too many.
fn ground_of(changes: &[(Change, Ground)], distance: Distance, pair: Pair<'_>) -> Option<Ground> {
    let weakest = changes.iter().map(|(_, ground)| *ground).min().filter(|_| changes.len() <= MOST_CHANGES)?;
    let adds_a_flag = changes.iter().any(|(change, _)| matches!(change, Change::Add { .. }));
    let may_have_skipped_a_test = adds_a_flag && pair.new.role() == Role::Test && !pair.symptom.is_about_the_setup();
    let is_in_doubt = weakest == Ground::OnlyChange && (distance > Distance::Same || may_have_skipped_a_test);
    Some(if is_in_doubt { Ground::Unclear } else { weakest })
}

/// Another program can do the job of one that is missing or unusable, if it is given the same things to work on.
fn may_stand_in(pair: Pair<'_>) -> bool {
    let Pair { old, new, symptom } = pair;
    let shares_input = new.operands().any(|operand| old.operands().any(|own| own == operand));
    let is_another_runner =
        !old.is_interpreter() && !new.has(Trait::RunsScript) && (shares_input || !new.is_interpreter());
    let same_operands = old.operands().next().is_some() && old.operands().eq(new.operands());
    let is_kept_whole = new.words.ends_with(old.program_and_arguments());
    let does_jobs =
        !matches!(new.role(), Role::Edit | Role::Change) && !new.has(Trait::Echoes) && !new.is_inline_code();
    let has_its_work = pair.both_do(Role::Test) && is_another_runner || same_operands || is_kept_whole;
    symptom.is_about_the_setup() && does_jobs && has_its_work
}

/// Gives the changes between two commands the head that they hold for, and their risk.
pub fn rewrite(old: &Invocation, new: &Invocation, changes: Vec<Change>, symptom: &Symptom) -> Rewrite {
    let head = match &changes[..] {
        [Change::Prefix(words), ..] if is_variable(&words[0]) && changes.iter().all(Change::is_of_the_launcher) => {
            vec![old.first_program()]
        }
        [Change::Unwrap(wrapper)] if symptom.is_subject(&wrapper[0]) => wrapper[..1].to_vec(),
        [Change::Unwrap(_)] => vec![new.program().to_owned()],
        [Change::Swap { from, .. }] if old.words[..old.program_at].contains(from) => vec![from.clone()],
        [Change::Launcher { from, .. }] if from.len() == 1 => from.clone(),
        [Change::Opening { .. }] => vec![old.program().to_owned()],
        _ if changes.iter().all(Change::is_of_the_launcher) => vec![old.program().to_owned()],
        _ => shared_head(old, new, &changes),
    };
    let mut rewrite = Rewrite { head, changes, ..Rewrite::default() };
    let risk = |command: &Invocation| CommandLine::of(&command.text()).risk();
    let on_its_own = rewrite.example().map(|(_, changed)| changed.risk());
    let added = Some(risk(new)).filter(|after| *after > risk(old));
    rewrite.risk = on_its_own.max(added).unwrap_or_default();
    rewrite
}

/// The program with the verb or script that both commands start with.
fn shared_head(old: &Invocation, new: &Invocation, changes: &[Change]) -> Vec<String> {
    let swaps_a_verb = changes.iter().any(|change| matches!(change, Change::Swap { from, .. } if is_verb(from)));
    let guessed_verbs = match old.subcommand() {
        Some(_) if swaps_a_verb => 3,
        subcommand => usize::from(subcommand.is_some()),
    };
    let known_length = if old.tool { 1 } else { old.through_its_script().len() };
    let belongs = |at: usize, word: &str| at < known_length || at <= guessed_verbs && is_verb(word);
    let pairs = old.program_and_arguments().iter().zip(new.program_and_arguments()).enumerate();
    let shared =
        pairs.take_while(|(at, (was, now))| *at == 0 || was == now && !was.starts_with('-') && belongs(*at, was));
    shared.map(|(_, (was, _))| was.clone()).collect()
}

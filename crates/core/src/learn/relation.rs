//! Decides how a later command stands to one that failed.

use super::cause::Certainty;
use super::difference::Difference;
use super::invocation::{Invocation, unversioned};
use super::relevance::Symptom;
use super::rewrite::{Change, Rewrite};
use crate::diagnose::Category;
use crate::diagnose::rules::Origin;
use crate::tools::{Risk, Role, Trait, names};

/// How a later command stands to the one that failed.
pub enum Relation {
    Unrelated,
    /// The same job, with nothing changed that matters.
    Same,
    /// The same program on other input, which shows only that a fault of the set-up is gone.
    OtherInput,
    Rewritten(Rewrite, Certainty),
}

pub fn relate(old: &Invocation, new: &Invocation, symptom: &Symptom) -> Relation {
    if old.words == new.words {
        return Relation::Same;
    }
    if old.tool || new.tool {
        return relate_tool_calls(old, new, symptom);
    }
    match compare(old, new, symptom) {
        Relation::Unrelated | Relation::OtherInput
            if let Some((change, certainty)) = other_opening(old, new, symptom) =>
        {
            Relation::Rewritten(Rewrite::between(old, new, vec![change]), certainty)
        }
        relation => relation,
    }
}

/// The same last words, reached in another way: `tool x list` for `cargo run --bin tool -- x list`.
fn other_opening(old: &Invocation, new: &Invocation, symptom: &Symptom) -> Option<(Change, Certainty)> {
    let (was, now) = (&old.words[old.program_at..], &new.words[new.program_at..]);
    let kept = was.iter().rev().zip(now.iter().rev()).take_while(|(a, b)| a == b).count();
    // The program alone would not say what has changed.
    let kept = kept.min(now.len().saturating_sub(2));
    let lengths = |kept: usize| (was.len() - kept, now.len() - kept);
    // Longer openings first: the error may spell out more of the right one than has changed.
    let hinted = (0..=kept).find(|kept| lengths(*kept).1 >= 2 && symptom.hints_at(&now[..lengths(*kept).1].join(" ")));
    let (from, to) = lengths(hinted.unwrap_or(kept));
    let (from, to) = (&was[..from], &now[..to]);
    let suspect = |word: &String| !from.contains(word) && word != "run" && names::is_writing_verb(word);
    let respelt = to.join("-") == from.join("-");
    let plausible =
        (old.family() == new.family() || respelt) && (1..=7).contains(&from.len()) && (2..=7).contains(&to.len());
    let certainty = match hinted {
        _ if respelt => Certainty::Named,
        Some(_) if kept >= 1 => Certainty::Named,
        None if kept >= 2 && symptom.origin == Origin::Usage => Certainty::Unclear,
        _ => return None,
    };
    (plausible && !new.has(Trait::AsksHelp) && !to.iter().any(suspect))
        .then(|| (Change::Opening { from: from.to_vec(), to: to.to_vec() }, certainty))
}

fn compare(old: &Invocation, new: &Invocation, symptom: &Symptom) -> Relation {
    let same_program = old.family() == new.family();
    if new.reads && !old.reads || !same_program && !may_stand_in(old, new, symptom) {
        return Relation::Unrelated;
    }
    let Difference { mut changes, other_input, other_job, .. } = Difference::between(old, new, symptom);
    let Some(best) = changes.iter().map(|(_, certainty)| *certainty).max().filter(|_| !other_job) else {
        return match (other_job || !same_program, other_input) {
            (true, _) => Relation::Unrelated,
            (false, true) => Relation::OtherInput,
            (false, false) => Relation::Same,
        };
    };
    let certainty = if best == Certainty::Named {
        changes.retain(|(_, certainty)| *certainty == Certainty::Named);
        best
    } else if other_input {
        // Only another way to start the program can explain why other input passes.
        changes
            .retain(|(change, _)| matches!(change, Change::Launcher { .. }) && symptom.origin == Origin::Environment);
        Certainty::Unclear
    } else if new.runs_tests()
        && !symptom.is_about_the_setup()
        && changes.iter().any(|(change, _)| matches!(change, Change::Add { .. }))
    {
        // A flag that makes a failing test pass may well have skipped it.
        Certainty::Unclear
    } else {
        changes.iter().map(|(_, certainty)| *certainty).min().unwrap_or(best)
    };
    if changes.is_empty() || changes.len() > 3 {
        return if same_program { Relation::OtherInput } else { Relation::Unrelated };
    }
    Relation::Rewritten(Rewrite::between(old, new, changes.into_iter().map(|(change, _)| change).collect()), certainty)
}

/// A tool that refused its arguments is cured by naming others, if the error names one of them.
fn relate_tool_calls(old: &Invocation, new: &Invocation, symptom: &Symptom) -> Relation {
    let names = |these: &Invocation, those: &Invocation| -> Vec<String> {
        let own = these.arguments().iter().filter_map(|word| word.split_once('=')).map(|(name, _)| name);
        own.filter(|name| !those.arguments().iter().any(|word| unversioned(word) == *name)).map(str::to_owned).collect()
    };
    if old.tool != new.tool || old.words.first() != new.words.first() || symptom.category != Category::Schema {
        return Relation::Unrelated;
    }
    let (mut dropped, mut added) = (names(old, new), names(new, old));
    let renamed =
        dropped.len() == 1 && added.len() == 1 && (symptom.hints_at(&dropped[0]) || symptom.hints_at(&added[0]));
    let change = if renamed {
        Change::Swap { from: dropped.remove(0), to: added.remove(0) }
    } else if let Some(name) = added.into_iter().find(|name| symptom.hints_at(name)) {
        Change::Add { words: vec![name], at_end: true }
    } else if let Some(name) = dropped.into_iter().find(|name| symptom.hints_at(name)) {
        Change::Remove(vec![name])
    } else {
        return Relation::Unrelated;
    };
    Relation::Rewritten(
        Rewrite { head: old.launcher().to_vec(), changes: vec![change], risk: Risk::None },
        Certainty::Named,
    )
}

/// Another program can do the job of one that is missing or unusable, if it is given the same things to work on.
fn may_stand_in(old: &Invocation, new: &Invocation, symptom: &Symptom) -> bool {
    let shares_input = new.operands().any(|operand| old.operands().any(|own| own == operand));
    let both_test =
        old.runs_tests() && new.runs_tests() && !old.is_interpreter() && (shares_input || !new.is_interpreter());
    let same_operands = old.operands().next().is_some() && old.operands().eq(new.operands());
    let kept_whole = new.words.ends_with(&old.words[old.program_at..]);
    let does_jobs =
        !matches!(new.role(), Role::Edit | Role::Change) && !new.has(Trait::Echoes) && !new.is_inline_code();
    symptom.is_about_the_setup() && does_jobs && (both_test || same_operands || kept_whole)
}

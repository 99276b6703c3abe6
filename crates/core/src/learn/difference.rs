//! Lists what differs between two commands, word by word, and whether the error points to each change.

use super::cause::Certainty;
use super::invocation::{Invocation, bare, is_flag, is_verb, unversioned};
use super::relevance::Symptom;
use super::rewrite::Change;
use crate::base::paths;
use crate::diagnose::Category;
use crate::diagnose::rules::Origin;
use crate::tools::{Role, Trait, names};

pub struct Difference<'a> {
    old: &'a Invocation,
    new: &'a Invocation,
    symptom: &'a Symptom,
    pub changes: Vec<(Change, Certainty)>,
    /// It is given other files, tests or packages.
    pub other_input: bool,
    /// It has another subcommand, or does less.
    pub other_job: bool,
}

impl<'a> Difference<'a> {
    pub fn between(old: &'a Invocation, new: &'a Invocation, symptom: &'a Symptom) -> Self {
        let mut difference = Self { old, new, symptom, changes: Vec::new(), other_input: false, other_job: false };
        difference.launcher();
        difference.arguments();
        difference
    }

    fn note(&mut self, change: Change, named: bool) {
        self.changes.push((change, if named { Certainty::Named } else { Certainty::Alone }));
    }

    /// Where the new command's own arguments start: a runner that is not known as a wrapper may stand before them.
    fn new_arguments_at(&self) -> usize {
        let (old, new) = (self.old, self.new);
        let kept = &old.words[old.program_at..];
        if old.family() != new.family() && new.words.ends_with(kept) {
            return new.words.len() - kept.len() + 1;
        }
        let script = new.is_interpreter() && !old.is_interpreter() && new.runs_tests();
        (new.program_at + 1 + usize::from(script)).min(new.words.len())
    }

    fn launcher(&mut self) {
        let symptom = self.symptom;
        let (old_variables, from) = split_launcher(self.old, self.old.launcher().len());
        let (variables, to) = split_launcher(self.new, self.new_arguments_at());
        for variable in variables.into_iter().filter(|variable| !old_variables.contains(variable)) {
            let name = unversioned(&variable);
            if !self.new.is_cosmetic(&variable) {
                let named = symptom.blames(name) || symptom.hints_at(name);
                self.note(Change::Prefix(vec![variable]), named);
            }
        }
        let plain =
            |words: &[String]| words.iter().map(|word| word.trim_start_matches("./").to_owned()).collect::<Vec<_>>();
        if from == to || from.is_empty() || to.is_empty() {
            return;
        }
        if let Some(prefix) = to.strip_suffix(&from[..]).filter(|prefix| prefix.last().is_some_and(|last| last != "-m"))
        {
            let elevates = self.new.command().launchers.first().is_some_and(|first| first.usage.has(Trait::Elevates));
            let named = if elevates { symptom.wants_permission() } else { symptom.is_subject(&from[from.len() - 1]) };
            if named || !elevates || !symptom.is_about_the_setup() {
                self.note(Change::Prefix(prefix.to_vec()), named);
            }
        } else if symptom.is_about_the_setup() || plain(&from) != plain(&to) {
            let (a, b) = (self.old.family(), self.new.family());
            let typo = a.len() > 3 && strsim::damerau_levenshtein(a, b) == 1;
            let alike = a == b || typo || self.old.runs_tests() && self.new.runs_tests();
            let at_fault = from.iter().any(|word| symptom.is_subject(word));
            let certainty = match (alike, at_fault) {
                (true, true) => Certainty::Named,
                (true, false) if a == b => Certainty::Alone,
                _ if self.old.arguments() == self.new.arguments() && (at_fault || symptom.hints_at(b)) => {
                    Certainty::Alone
                }
                _ => Certainty::Unclear,
            };
            self.changes.push((Change::Launcher { from, to }, certainty));
        }
    }

    fn arguments(&mut self) {
        let (old, new) = (self.old.arguments(), self.new.words.get(self.new_arguments_at()..).unwrap_or_default());
        let only_in = |these: &[String], those: &[String]| -> Vec<usize> {
            let count =
                |words: &[String], at: usize| words.iter().filter(|word| bare(word) == bare(&these[at])).count();
            // A new flag's value may repeat a word that was there already.
            let is_value = |at: usize| at > 0 && is_flag(&these[at - 1]) && count(those, at - 1) == 0;
            (0..these.len())
                .filter(|&at| count(those, at) == 0 || is_value(at) && count(these, at) > count(those, at))
                .collect()
        };
        let (mut removed, mut added) = (only_in(old, new), only_in(new, old));
        removed.retain(|&at| {
            let partner = added.iter().position(|&to| self.swap(old, at, &new[to], to == at));
            partner.map(|index| added.remove(index)).is_none()
        });

        for (words, _) in self.flags(old, &removed, false) {
            let named = self.symptom.blames(&words[0]);
            if named || !self.old.is_cosmetic(&words[0]) {
                self.note(Change::Remove(words), named);
            }
        }
        // With nothing taken away, all that follows a new flag belongs to it.
        let only_adds = removed.is_empty() && self.new.role() != Role::Install;
        let separator = new.iter().position(|word| word == "--");
        for (mut words, end) in self.flags(new, &added, only_adds) {
            let flag = unversioned(&words[0]);
            let named = flag.len() > 2 && self.symptom.hints_at(flag) && !self.new.is_cosmetic(flag);
            let narrows = self.new.is_narrowed_by(flag);
            if narrows && !(named && self.symptom.origin == Origin::Usage && !self.new.has(Trait::AsksHelp)) {
                self.other_job = true;
            } else if !self.new.is_cosmetic(flag) {
                let passed_on = separator.filter(|at| *at < end);
                let at_end = passed_on.is_some() || end == new.len() && self.new.operands().count() > words.len();
                if passed_on.is_some_and(|at| added.contains(&at)) {
                    words.insert(0, "--".to_owned());
                }
                self.note(Change::Add { words, at_end }, named);
            }
        }
        let is_value = |word: &&str| {
            self.changes.iter().any(|(change, _)| matches!(change, Change::Add { words, .. } | Change::Remove(words) if words.iter().any(|own| own == word)))
        };
        let verb = |command: &'a Invocation| command.subcommand().and(command.operands().find(|word| !is_value(word)));
        if self.old.family() == self.new.family() && verb(self.old) != verb(self.new) {
            self.other_job |= !self.changes.iter().any(|(change, _)| matches!(change, Change::Swap { .. }));
        }
    }

    /// The flags among `changed`, each with its value and where it ends. Any other word is other input.
    fn flags(&mut self, words: &[String], changed: &[usize], greedy: bool) -> Vec<(Vec<String>, usize)> {
        let mut flags: Vec<(Vec<String>, usize)> = Vec::new();
        for &at in changed {
            let word = words[at].clone();
            let takes_value = |flag: &str| {
                let is_switch = self.new.command().usage.lists(|form| &form.switches, flag);
                !flag.contains('=') && !self.new.is_cosmetic(flag) && !is_switch
            };
            match flags.last_mut() {
                _ if is_flag(&word) => flags.push((vec![word], at + 1)),
                Some((flag, end)) if *end == at && (greedy || flag.len() == 1) && takes_value(&flag[0]) => {
                    flag.push(word);
                    *end += 1;
                }
                _ => self.other_input = true,
            }
        }
        flags
    }

    /// Notes `to` as standing for the word at `at`, if the error blames that word and the two mean the same.
    fn swap(&mut self, old: &[String], at: usize, to: &str, same_position: bool) -> bool {
        let (from, symptom) = (&old[at], self.symptom);
        let (a, b) = (bare(from), bare(to));
        let blamed = symptom.blames(a) || is_flag(a) && symptom.blames(a.trim_start_matches('-'));
        if !blamed || is_flag(a) != is_flag(b) || names::is_writing_verb(b) && names::is_reading_verb(a) {
            return false;
        }
        let digits = |word: &str| word.chars().filter(char::is_ascii_digit).collect::<String>();
        let typo = strsim::damerau_levenshtein(a, b) <= (a.len() / 4).clamp(1, 2) && digits(a) == digits(b);
        let missing = symptom.is_about_the_setup() || symptom.category == Category::Fs;
        // Where `cd` leads depends on where the shell was, so its path says nothing about the project.
        let moved =
            a.contains(['/', '.']) && paths::base_name(a) == paths::base_name(b) && !self.old.has(Trait::ChangesFolder);
        let repinned = unversioned(a) != a && unversioned(a) == unversioned(b);
        let in_verb_place = same_position && is_verb(a) && is_verb(b) && old[..at].iter().all(|word| is_verb(word));
        let certainty = match () {
            () if missing && (typo || moved || repinned) => Certainty::Named,
            () if is_flag(a) && same_position && symptom.hints_at(b) && !self.new.is_narrowed_by(b) => Certainty::Named,
            () if is_flag(a) && same_position && missing && !self.new.is_narrowed_by(b) && !self.new.is_cosmetic(b) => {
                Certainty::Alone
            }
            () if in_verb_place && missing && (names::is_writing_verb(a) || !names::is_writing_verb(b)) => {
                Certainty::Unclear
            }
            () => return false,
        };
        self.changes.push((Change::Swap { from: from.clone(), to: to.to_owned() }, certainty));
        true
    }
}

/// The variables among a command's first words, and the others without the launchers that only watch it.
fn split_launcher(command: &Invocation, length: usize) -> (Vec<String>, Vec<String>) {
    let resolved = command.command();
    let is_variable = |word: &String| !is_flag(word) && word.contains('=');
    let watches = |at: usize| {
        let launcher = resolved.launchers.iter().rfind(|launcher| launcher.at <= at && at < resolved.program_at);
        launcher.is_some_and(|launcher| launcher.usage.has(Trait::Watches))
    };
    let kept = command.words.iter().take(length).enumerate().filter(|(at, word)| is_variable(word) || !watches(*at));
    kept.map(|(_, word)| word.clone()).partition(is_variable)
}

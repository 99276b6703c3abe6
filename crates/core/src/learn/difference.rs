//! Lists what differs between two commands, word by word, and whether the error points to each change.

use super::cause::Ground;
use super::invocation::Invocation;
use super::symptom::Symptom;
use crate::base::paths;
use crate::base::words::{bare, is_bare_pattern, is_flag, is_typo_of, is_variable, is_verb, name_of};
use crate::diagnose::Category;
use crate::diagnose::rules::Origin;
use crate::memory::rewrite::Change;
use crate::tools::{Role, Trait, names};

/// What the new command works on, beside the old one. The farther, the less its pass proves.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Distance {
    Same,
    /// Other files, tests or packages.
    OtherInput,
    OtherVerb,
    /// It does less, gives up, or does what the old one only rehearsed.
    OtherJob,
}

pub struct Difference<'a> {
    old: &'a Invocation,
    new: &'a Invocation,
    symptom: &'a Symptom,
    pub changes: Vec<(Change, Ground)>,
    pub distance: Distance,
}

/// A flag with its values.
struct Flag {
    words: Vec<String>,
    /// The position after its last word.
    end: usize,
}

impl<'a> Difference<'a> {
    pub fn between(old: &'a Invocation, new: &'a Invocation, symptom: &'a Symptom) -> Self {
        let mut difference = Self { old, new, symptom, changes: Vec::new(), distance: Distance::Same };
        let (was, now) = (old.opening(old.program_at + 1), new.opening(difference.new_arguments_at()));
        difference.variables(&was.variables, now.variables);
        difference.watchers(was.watchers, &now.watchers);
        difference.launcher(was.launcher, now.launcher);
        difference.arguments();
        difference
    }

    fn note(&mut self, change: Change, is_named: bool) {
        self.changes.push((change, if is_named { Ground::NamedByError } else { Ground::OnlyChange }));
    }

    fn widen(&mut self, distance: Distance) {
        self.distance = self.distance.max(distance);
    }

    /// A runner that the catalogue does not know may stand before the new command's own arguments.
    fn new_arguments_at(&self) -> usize {
        let (old, new) = (self.old, self.new);
        let kept = old.program_and_arguments();
        if old.family() != new.family() && new.words.ends_with(kept) {
            return new.words.len() - kept.len() + 1;
        }
        let is_given_a_test_script = new.is_interpreter() && !old.is_interpreter() && new.role() == Role::Test;
        (new.program_at + 1 + usize::from(is_given_a_test_script)).min(new.words.len())
    }

    fn variables(&mut self, old: &[String], new: Vec<String>) {
        let drops_a_rehearsal = old.iter().any(|word| self.old.rehearses_by(word) && !new.contains(word));
        if drops_a_rehearsal || new.iter().any(|word| self.new.quits_by(word) && !old.contains(word)) {
            self.widen(Distance::OtherJob);
        }
        for variable in new.into_iter().filter(|word| !old.contains(word) && !self.new.is_cosmetic(word)) {
            let leads_elsewhere = self.symptom.is_a_refusal() && variable.contains('/');
            let is_named = leads_elsewhere || self.symptom.hints_at(name_of(&variable));
            self.note(Change::Prefix(vec![variable]), is_named);
        }
    }

    /// A launcher that only watches makes no difference, unless the error comes from it.
    fn watchers(&mut self, old: Vec<Vec<String>>, new: &[Vec<String>]) {
        let is_kept = |watcher: &Vec<String>| new.iter().any(|other| other[0] == watcher[0]);
        let is_at_fault = |watcher: &Vec<String>| self.symptom.is_about_the_setup() && self.symptom.quotes(&watcher[0]);
        let Some(dropped) = old.into_iter().find(|watcher| !is_kept(watcher) && is_at_fault(watcher)) else { return };
        let change = match new.iter().find(|other| other.len() > 1 && other[1..] == dropped[1..]) {
            Some(other) => Change::Swap { from: dropped[0].clone(), to: other[0].clone() },
            None => Change::Unwrap(dropped),
        };
        self.note(change, true);
    }

    fn launcher(&mut self, from: Vec<String>, to: Vec<String>) {
        let symptom = self.symptom;
        let plain = |words: &[String]| words.join(" ").replace("./", "");
        let is_respelt = plain(&from) == plain(&to) && !symptom.is_about_the_setup();
        if from == to || from.is_empty() || to.is_empty() || is_respelt {
            return;
        }
        if let Some(prefix) = to.strip_suffix(&from[..]).filter(|prefix| prefix.last().is_none_or(|last| last != "-m"))
        {
            return self.prefix(prefix, &from[from.len() - 1]);
        }
        // A missing launcher is missing for every program.
        if from.len() > 1 && from[1..] == to[1..] && symptom.is_about_the_setup() && symptom.blames(&from[0]) {
            return self.note(Change::Launcher { from: from[..1].to_vec(), to: to[..1].to_vec() }, true);
        }
        let (old, new) = (self.old.family(), self.new.family());
        let both_test = self.old.role() == Role::Test && self.new.role() == Role::Test;
        let is_alike = old == new || both_test || old.len() > 3 && is_typo_of(old, new);
        let is_at_fault = from.iter().any(|word| symptom.is_subject(word));
        let stands_in = self.old.arguments() == self.new.arguments() && (is_at_fault || symptom.hints_at(new));
        let ground = if is_alike && is_at_fault {
            Ground::NamedByError
        } else if old == new || stands_in {
            Ground::OnlyChange
        } else {
            Ground::Unclear
        };
        self.changes.push((Change::Launcher { from, to }, ground));
    }

    fn prefix(&mut self, prefix: &[String], program: &str) {
        let elevates = self.new.command().launchers.iter().any(|launcher| launcher.usage.has(Trait::Elevates));
        let is_named = if elevates {
            self.symptom.is_a_refusal()
        } else {
            self.symptom.is_subject(program) || self.symptom.is_supplied_by(self.new)
        };
        // `tool add mypy` ends as `mypy` does, and does not run it.
        let is_a_known_launcher = self.new.program_at >= prefix.len();
        if !is_a_known_launcher
            && prefix.iter().any(|word| names::is_writing_verb(word) && !names::is_running_verb(word))
        {
            self.widen(Distance::OtherJob);
        } else if is_named || !elevates || !self.symptom.is_about_the_setup() {
            self.note(Change::Prefix(prefix.to_vec()), is_named);
        }
    }

    fn arguments(&mut self) {
        let (old, new) = (self.old.arguments(), self.new.words.get(self.new_arguments_at()..).unwrap_or_default());
        let (mut removed, mut added) = (only_in(old, new), only_in(new, old));
        // `--tags=a` and `--tags a` say the same.
        if old.join("=") == new.join("=") {
            return;
        }
        let has_value =
            |words: &[String], at: usize| is_flag(&words[at]) && words.get(at + 1).is_some_and(|next| !is_flag(next));
        removed.retain(|&at| {
            let is_in_its_place = |to: usize| to == at && has_value(old, at) == has_value(new, to);
            let partner = added.iter().position(|&to| self.swap(old, at, &new[to], is_in_its_place(to)));
            if let Some(index) = partner {
                added.remove(index);
            }
            partner.is_none()
        });
        for Flag { words, .. } in self.flags(old, &removed, false) {
            let is_named = self.symptom.blames(&words[0]);
            if self.old.rehearses_by(&words[0]) {
                self.widen(Distance::OtherJob);
            } else if words.iter().any(|word| is_bare_pattern(word)) {
                // The shell refused it, and without it the command looks at other files.
                self.widen(Distance::OtherInput);
            } else if is_named || !self.old.is_cosmetic(&words[0]) {
                self.note(Change::Remove(words), is_named);
            }
        }
        // With nothing taken away, all that follows a new flag belongs to it.
        let only_adds = removed.is_empty() && self.new.role() != Role::Install;
        let separator = new.iter().position(|word| word == "--");
        for Flag { mut words, end } in self.flags(new, &added, only_adds) {
            let passed_on = separator.filter(|at| *at < end);
            let at_end = passed_on.is_some() || end == new.len() && self.new.operands().count() > words.len();
            let flag = name_of(&words[0]).to_owned();
            if passed_on.is_some_and(|at| added.contains(&at)) {
                words.insert(0, "--".to_owned());
            }
            self.add(&flag, Change::Add { words, at_end });
        }
        if self.has_another_verb() {
            self.widen(Distance::OtherVerb);
        }
    }

    fn add(&mut self, flag: &str, change: Change) {
        let is_named = flag.len() > 2 && self.symptom.hints_at(flag);
        let is_asked_for = is_named && self.symptom.origin == Origin::Usage && !self.new.has(Trait::AsksHelp);
        if self.new.quits_by(flag) || self.new.rehearses_by(flag) || self.new.is_narrowed_by(flag) && !is_asked_for {
            self.widen(Distance::OtherJob);
        } else if !self.new.is_cosmetic(flag) {
            self.note(change, is_named);
        }
    }

    fn has_another_verb(&self) -> bool {
        let changed = || self.changes.iter().map(|(change, _)| change);
        let is_changed =
            |word: &&str| changed().any(|it| it.new_words().iter().chain(it.old_words()).any(|own| own == word));
        let verb =
            |command: &'a Invocation| command.subcommand().and(command.operands().find(|word| !is_changed(word)));
        let is_swapped = changed().any(|change| matches!(change, Change::Swap { .. }));
        self.old.family() == self.new.family() && verb(self.old) != verb(self.new) && !is_swapped
    }

    /// The flags among `changed`, each with one value or, if `greedy`, several. Any other word is other input.
    fn flags(&mut self, words: &[String], changed: &[usize], greedy: bool) -> Vec<Flag> {
        let mut flags: Vec<Flag> = Vec::new();
        for &at in changed {
            let word = words[at].clone();
            match flags.last_mut() {
                _ if is_flag(&word) => flags.push(Flag { words: vec![word], end: at + 1 }),
                Some(Flag { words: flag, end })
                    if *end == at && (greedy || flag.len() == 1) && self.new.may_take_value(&flag[0]) =>
                {
                    flag.push(word);
                    *end += 1;
                }
                _ => self.widen(Distance::OtherInput),
            }
        }
        flags
    }

    /// Notes `to` as standing for the word at `at`, if the error blames that word and the two mean the same.
    fn swap(&mut self, old: &[String], at: usize, to: &str, is_in_its_place: bool) -> bool {
        let (from, symptom) = (bare(&old[at]), self.symptom);
        let is_blamed = symptom.blames(from) || is_flag(from) && symptom.blames(from.trim_start_matches('-'));
        let starts_writing = names::is_writing_verb(to) && !names::is_writing_verb(from);
        if !is_blamed || is_flag(from) != is_flag(to) || self.old.rehearses_by(from) && !self.new.rehearses_by(to) {
            return false;
        }
        let is_missing = symptom.is_about_the_setup() || symptom.category == Category::Fs;
        let is_repinned = name_of(from) != from && name_of(from) == name_of(to) && !is_flag(from) && !is_variable(from);
        let is_other_flag = is_flag(from) && is_in_its_place && !self.new.is_narrowed_by(to) && !self.new.quits_by(to);
        // A verb that the catalogue knows is there, and types are not checked by a linter.
        let may_be_replaced =
            self.old.command().verb() != from && names::speaks_of_types(from) == names::speaks_of_types(to);
        let is_other_verb =
            is_in_its_place && may_be_replaced && is_verb(to) && old[..=at].iter().all(|word| is_verb(word));
        // Which file is read changes from task to task, and the correctors find it on the disk.
        let only_looks_for_it = self.old.reads && symptom.category == Category::Fs;
        let is_corrected =
            !only_looks_for_it && (is_typo_of(from, bare(to)) || is_repinned || self.has_moved(from, bare(to)));
        let ground = if starts_writing && names::is_reading_verb(from) {
            return false;
        } else if is_missing && is_corrected || is_other_flag && symptom.hints_at(to) {
            Ground::NamedByError
        } else if is_other_flag && is_missing && !self.new.is_cosmetic(to) {
            Ground::OnlyChange
        } else if is_other_verb && symptom.origin == Origin::Usage && !starts_writing {
            Ground::Unclear
        } else {
            return false;
        };
        self.changes.push((Change::Swap { from: old[at].clone(), to: to.to_owned() }, ground));
        true
    }

    /// A path that was wrong only for where the shell happened to be says nothing about the project.
    fn has_moved(&self, from: &str, to: &str) -> bool {
        let repeats_the_folder = paths::parts(from).next() == Some(paths::base_name(&self.old.folder));
        let has_left = self.old.has(Trait::ChangesFolder) || self.old.folder != self.new.folder;
        let depends_on_the_shell = has_left
            || repeats_the_folder
            || to.starts_with("../")
            || paths::is_absolute(from) != paths::is_absolute(to);
        from.contains(['/', '.']) && paths::base_name(from) == paths::base_name(to) && !depends_on_the_shell
    }
}

/// The positions of the words that `those` lack. A new flag's value counts even if it repeats another word.
fn only_in(these: &[String], those: &[String]) -> Vec<usize> {
    let count = |words: &[String], at: usize| words.iter().filter(|word| bare(word) == bare(&these[at])).count();
    let is_new_value = |at: usize| at > 0 && is_flag(&these[at - 1]) && count(those, at - 1) == 0;
    (0..these.len())
        .filter(|&at| count(those, at) == 0 || is_new_value(at) && count(these, at) > count(those, at))
        .collect()
}

//! Compares a command that failed with a later one, and keeps the differences that bear on the error.

use super::invocation::{Invocation, bare, family, is_flag, is_verb, unversioned};
use super::relevance::Symptom;
use super::rewrite::{Change, Rewrite};
use crate::diagnose::Category;
use crate::paths;
use crate::rules::Origin;
use crate::shell::{self, Risk, among};

/// Flags that change only what is printed.
const COSMETIC: &str = "-v -vv -vvv -q -qq -s -x -xvs -xv -vs -sv -xq -xs -y --yes --verbose --quiet --silent --tb --color \
    --no-color --no-header --nocapture -- -rA -ra --disable-warnings --no-pager --progress --maxfail --message-format";
/// Flags that do less of the job, and so cure nothing.
const NARROWING: &str = "-k --deselect --ignore --ignore-glob --collect-only --co --no-run --dry-run --help -h --version --list \
    --lib --bin --test --tests --skip --exclude --grep --filter --testNamePattern --lf --last-failed --passWithNoTests \
    --exit-zero -DskipTests -run --only --ignore-errors";
const FILE_TOOLS: &str = "rm mv cp chmod git touch echo";

/// How sure it is that something was the cure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// It needs a second session.
    Unclear,
    /// It is the only thing that changed.
    Alone,
    /// The error itself points to it.
    Named,
}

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
            Relation::Rewritten(rewrite(old, new, vec![change]), certainty)
        }
        relation => relation,
    }
}

/// The same last words, reached in another way: `tool x list` for `cargo run --bin tool -- x list`.
fn other_opening(old: &Invocation, new: &Invocation, symptom: &Symptom) -> Option<(Change, Certainty)> {
    let (was, now) = (&old.words[old.program_at..], &new.words[new.program_at..]);
    let kept = was.iter().rev().zip(now.iter().rev()).take_while(|(a, b)| a == b).count();
    let lengths = |kept: usize| (was.len() - kept, now.len() - kept);
    // Longer openings first: the error may spell out more of the right one than has changed.
    let hinted = (0..=kept).find(|kept| lengths(*kept).1 >= 2 && symptom.hints_at(&now[..lengths(*kept).1].join(" ")));
    let (from, to) = lengths(hinted.unwrap_or(kept));
    let (from, to) = (&was[..from], &now[..to]);
    let suspect = |word: &String| {
        !from.contains(word) && (among(word, "--help -h") || word != "run" && shell::is_writing_verb(word))
    };
    let plausible = old.family() == new.family() && (1..=7).contains(&from.len()) && (2..=7).contains(&to.len());
    let certainty = match hinted {
        Some(_) if kept >= 1 => Certainty::Named,
        None if kept >= 2 && symptom.origin == Origin::Usage => Certainty::Unclear,
        _ => return None,
    };
    (plausible && !to.iter().any(suspect))
        .then(|| (Change::Opening { from: from.to_vec(), to: to.to_vec() }, certainty))
}

fn compare(old: &Invocation, new: &Invocation, symptom: &Symptom) -> Relation {
    let same_program = old.family() == new.family();
    if new.reads && !old.reads || !same_program && !may_stand_in(old, new, symptom) {
        return Relation::Unrelated;
    }
    let mut difference = Difference { old, new, symptom, changes: Vec::new(), other_input: false, other_job: false };
    difference.launcher();
    difference.arguments();
    let Difference { mut changes, other_input, other_job, .. } = difference;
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
    } else {
        changes.iter().map(|(_, certainty)| *certainty).min().unwrap_or(best)
    };
    if changes.is_empty() || changes.len() > 3 {
        return if same_program { Relation::OtherInput } else { Relation::Unrelated };
    }
    Relation::Rewritten(rewrite(old, new, changes.into_iter().map(|(change, _)| change).collect()), certainty)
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

pub fn rewrite(old: &Invocation, new: &Invocation, changes: Vec<Change>) -> Rewrite {
    let swapped = changes.iter().any(|change| matches!(change, Change::Swap { from, .. } if is_verb(from)));
    let shared = old.operands().zip(new.operands()).take_while(|(a, b)| a == b && is_verb(a)).map(|(verb, _)| verb);
    let on_any_verb = matches!(changes[..], [Change::Prefix(_) | Change::Launcher { .. } | Change::Opening { .. }])
        || old.subcommand().is_none();
    let depth = if on_any_verb {
        0
    } else if swapped {
        3
    } else {
        1
    };
    let program = old.words.get(old.program_at).map(String::as_str);
    let head: Vec<String> = program.into_iter().chain(shared.take(depth)).map(str::to_owned).collect();
    let mut rewrite = Rewrite { head, changes, risk: Risk::None };
    // The risk of the difference, not of whatever else the command held.
    let risk = |command: &str| shell::parse(command).risk();
    let (before, after) = (risk(&old.text()), risk(&new.text()));
    let on_head = rewrite.apply(&crate::redact::Redacted::derived(rewrite.head.join(" "))).map(|head| risk(&head));
    rewrite.risk = on_head.unwrap_or_default().max(if after > before { after } else { Risk::None });
    rewrite
}

/// Another program can do the job of one that is missing or unusable, if it is given the same things to work on.
fn may_stand_in(old: &Invocation, new: &Invocation, symptom: &Symptom) -> bool {
    let shares_input = new.operands().any(|operand| old.operands().any(|own| own == operand));
    let both_test =
        old.runs_tests() && new.runs_tests() && !old.is_interpreter() && (shares_input || !new.is_interpreter());
    let same_operands = old.operands().next().is_some() && old.operands().eq(new.operands());
    let kept_whole = new.words.ends_with(&old.words[old.program_at..]);
    let does_jobs = !among(new.family(), FILE_TOOLS) && !new.is_inline_code();
    symptom.is_about_the_setup() && does_jobs && (both_test || same_operands || kept_whole)
}

struct Difference<'a> {
    old: &'a Invocation,
    new: &'a Invocation,
    symptom: &'a Symptom,
    changes: Vec<(Change, Certainty)>,
    other_input: bool,
    other_job: bool,
}

impl Difference<'_> {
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
        let (old_variables, from) = split_launcher(self.old.launcher());
        let (variables, to) = split_launcher(&self.new.words[..self.new_arguments_at().min(self.new.words.len())]);
        for variable in variables.into_iter().filter(|variable| !old_variables.contains(variable)) {
            let name = unversioned(&variable);
            if !among(name, "RUST_BACKTRACE NO_COLOR FORCE_COLOR DEBIAN_FRONTEND PYTHONUNBUFFERED PAGER") {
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
            let elevates = among(&prefix[0], "sudo doas");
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
                (false, true) if self.old.arguments() == self.new.arguments() => Certainty::Alone,
                _ => Certainty::Unclear,
            };
            self.changes.push((Change::Launcher { from, to }, certainty));
        }
    }

    fn arguments(&mut self) {
        let (old, new) = (self.old.arguments(), self.new.words.get(self.new_arguments_at()..).unwrap_or_default());
        let only_in = |these: &[String], those: &[String]| -> Vec<usize> {
            (0..these.len()).filter(|at| !those.iter().any(|word| bare(word) == bare(&these[*at]))).collect()
        };
        let (mut removed, mut added) = (only_in(old, new), only_in(new, old));
        removed.retain(|&at| {
            let partner = added.iter().position(|&to| self.swap(old, at, &new[to], to == at));
            partner.map(|index| added.remove(index)).is_none()
        });

        for (words, _) in self.flags(old, &removed) {
            let named = self.symptom.blames(&words[0]);
            if named || !among(unversioned(&words[0]), COSMETIC) {
                self.note(Change::Remove(words), named);
            }
        }
        for (words, end) in self.flags(new, &added) {
            let flag = unversioned(&words[0]);
            let named = flag.len() > 2 && self.symptom.hints_at(flag) && !among(flag, COSMETIC);
            if among(flag, NARROWING) && !(named && self.symptom.origin == Origin::Usage && flag != "--help") {
                self.other_job = true;
            } else if !among(flag, COSMETIC) {
                let at_end = end == new.len() && self.new.operands().count() > 1;
                self.note(Change::Add { words, at_end }, named);
            }
        }
        if self.old.family() == self.new.family() && self.old.subcommand() != self.new.subcommand() {
            self.other_job |= !self.changes.iter().any(|(change, _)| matches!(change, Change::Swap { .. }));
        }
    }

    /// The flags among `changed`, each with its value and where it ends. Any other word is other input.
    fn flags(&mut self, words: &[String], changed: &[usize]) -> Vec<(Vec<String>, usize)> {
        let mut flags: Vec<(Vec<String>, usize)> = Vec::new();
        for &at in changed {
            let word = words[at].clone();
            let takes_value = |flag: &str| !flag.contains('=') && !among(flag, COSMETIC) && !is_switch(flag);
            match flags.last_mut() {
                _ if is_flag(&word) => flags.push((vec![word], at + 1)),
                Some((flag, end)) if *end == at && flag.len() == 1 && takes_value(&flag[0]) => {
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
        if !symptom.blames(a) || is_flag(a) != is_flag(b) || shell::is_writing_verb(b) && shell::is_reading_verb(a) {
            return false;
        }
        let digits = |word: &str| word.chars().filter(char::is_ascii_digit).collect::<String>();
        let typo = strsim::damerau_levenshtein(a, b) <= (a.len() / 4).clamp(1, 2) && digits(a) == digits(b);
        let missing = symptom.is_about_the_setup() || symptom.category == Category::Fs;
        // Where `cd` leads depends on where the shell was, so its path says nothing about the project.
        let moved = a.contains(['/', '.']) && paths::base_name(a) == paths::base_name(b) && self.old.family() != "cd";
        let repinned = unversioned(a) != a && unversioned(a) == unversioned(b);
        let in_verb_place = same_position && is_verb(a) && is_verb(b) && old[..at].iter().all(|word| is_verb(word));
        let certainty = match () {
            () if missing && (typo || moved || repinned) => Certainty::Named,
            () if is_flag(a) && same_position && symptom.hints_at(b) && !among(b, NARROWING) => Certainty::Named,
            () if in_verb_place && missing && (shell::is_writing_verb(a) || !shell::is_writing_verb(b)) => {
                Certainty::Unclear
            }
            () => return false,
        };
        self.changes.push((Change::Swap { from: from.clone(), to: to.to_owned() }, certainty));
        true
    }
}

/// Flags of these forms take no value.
fn is_switch(flag: &str) -> bool {
    [
        "--no-",
        "--break-",
        "--allow-",
        "--force",
        "--legacy-",
        "--ignore-",
        "--skip-",
        "--user",
        "--upgrade",
        "-U",
        "--save",
        "--dev",
        "--pre",
        "--locked",
        "--offline",
        "--frozen",
    ]
    .iter()
    .any(|start| flag.starts_with(start))
}

/// A launcher's variables, and its other words without the wrappers that only watch the clock.
fn split_launcher(words: &[String]) -> (Vec<String>, Vec<String>) {
    let is_variable = |word: &String| !is_flag(word) && word.contains('=');
    let watches =
        |word: &String| among(family(word), "timeout time env nice") || word.starts_with(|c: char| c.is_ascii_digit());
    words.iter().filter(|word| !watches(word)).cloned().partition(is_variable)
}

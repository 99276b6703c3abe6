//! Picks the cure among everything that changed.

use super::invocation::{Invocation, bare, is_flag};
use super::relevance::Symptom;
use super::rewrite::Rewrite;
use super::rewrite_diff::Certainty;
use super::step::{Deed, Step};
use crate::diagnose::Category;
use crate::fix::Cure;
use crate::paths;
use crate::redact::{MARK, Redacted};
use crate::rules::Origin;

const LONGEST_COMMAND: usize = 220;

/// What changed between an error and its end.
pub struct Changes<'a> {
    pub symptom: &'a Symptom,
    pub steps: Vec<&'a Step>,
    pub rewrite: Option<(Rewrite, Certainty)>,
    /// The agent that met the error. What the others did counts only where the error points to it.
    pub agent: &'a str,
    pub root: &'a str,
    /// The names of the files in the failing command that the session itself had written.
    pub written: &'a [String],
}

impl Changes<'_> {
    pub fn cures(&self) -> Vec<(Cure, Certainty)> {
        if !self.symptom.teaches || self.steps.iter().any(|step| step.deed == Deed::Shelved) {
            return Vec::new();
        }
        if let Some(cure) = self.named() {
            return vec![(cure, Certainty::Named)];
        }
        let own: Vec<&Deed> =
            self.steps.iter().filter(|step| step.agent == self.agent).map(|step| &step.deed).collect();
        let of_setup = self.symptom.is_about_the_setup();
        // Nothing that ran or was edited makes a wrong flag right, if the flag was changed too.
        let own = if self.symptom.origin == Origin::Usage && self.rewrite.is_some() { Vec::new() } else { own };
        let mut cures: Vec<Cure> = self.rewrite.iter().map(|(rewrite, _)| Cure::Rewrite(rewrite.clone())).collect();
        let commands = commands(&own);
        let edit = self.edit(&own, |_| true);
        // An error in the code is cured by the edit, whatever else ran.
        if edit.is_none() || of_setup {
            let installs = commands.iter().any(|(_, installs)| *installs);
            let likely = commands.iter().filter(|(_, is_install)| *is_install || !installs);
            cures.extend(likely.rev().take(3).filter_map(|(command, _)| self.preparation(&[command])));
        }
        cures.extend(edit);
        let crowded = self.steps.iter().any(|step| step.agent != self.agent) || own.contains(&&Deed::Unseen) || self.symptom.origin == Origin::Passing;
        let certainty = match (&cures[..], &self.rewrite) {
            ([_], _) if crowded => Certainty::Unclear,
            ([_], Some((_, certainty))) if own.is_empty() => *certainty,
            ([Cure::Edit { files, .. }], None) if files.len() <= 2 => Certainty::Alone,
            ([Cure::Preparation { .. }], None) if commands.len() == 1 => Certainty::Alone,
            _ => Certainty::Unclear,
        };
        cures.into_iter().map(|cure| (cure, certainty)).collect()
    }

    /// The changes that the error itself points to.
    fn named(&self) -> Option<Cure> {
        let deeds: Vec<&Deed> = self.steps.iter().map(|step| &step.deed).collect();
        let bearing =
            commands(&deeds).into_iter().map(|(command, _)| command).filter(|command| self.symptom.bears_on(command));
        let bearing: Vec<&Invocation> = bearing.collect();
        let rewrite = self.rewrite.as_ref().filter(|(_, certainty)| *certainty == Certainty::Named);
        // Once a missing file is there, later commands only use it. Otherwise the last attempt is the one that worked.
        let chosen = if self.symptom.category == Category::Fs { bearing.first() } else { bearing.last() };
        let prepared = || self.preparation(&with_prerequisite(chosen?, &deeds));
        let edited = || self.edit(&deeds, |path| self.symptom.names_file(path));
        let rewritten = || rewrite.map(|(rewrite, _)| Cure::Rewrite(rewrite.clone()));
        if self.symptom.is_about_the_setup() {
            let installed = || deeds.iter().any(|deed| matches!(deed, Deed::Ran { installs: true, .. }));
            // Another launcher may have worked only thanks to the install.
            let by_install = rewrite.is_some_and(|(rewrite, _)| rewrite.only_relaunches()) && installed();
            let first = if by_install { prepared().or_else(rewritten) } else { rewritten().or_else(prepared) };
            first.or_else(|| edited().filter(|_| !installed() && self.rewrite.is_none()))
        } else {
            edited().or_else(rewritten).or_else(prepared)
        }
    }

    fn preparation(&self, commands: &[&Invocation]) -> Option<Cure> {
        let texts: Vec<String> = commands.iter().map(|command| self.essentials(command)).collect();
        let tellable =
            !texts.is_empty() && texts.iter().all(|text| text.len() <= LONGEST_COMMAND && !text.contains('`'));
        let hides_its_point = texts.iter().any(|text| text.matches(MARK).count() > 1);
        (tellable && !hides_its_point)
            .then(|| Cure::Preparation { commands: texts.into_iter().map(Redacted::derived).collect() })
    }

    /// The command without the packages that have nothing to do with the error.
    fn essentials(&self, command: &Invocation) -> String {
        let ties = self.symptom.ties(command);
        let Some(verb) =
            command.words.iter().position(|word| word == "install" || word == "add").filter(|_| !ties.is_empty())
        else {
            return command.text();
        };
        let takes_value =
            |flag: &str| crate::shell::among(flag, "-r -c -e -i -n -p -t --index-url --python --target --features");
        let needed = |(at, word): &(usize, &String)| {
            *at <= verb || is_flag(word) || takes_value(&command.words[at - 1]) || ties.contains(&bare(word))
        };
        command.words.iter().enumerate().filter(needed).map(|(_, word)| word.as_str()).collect::<Vec<_>>().join(" ")
    }

    fn edit(&self, deeds: &[&Deed], wanted: impl Fn(&str) -> bool) -> Option<Cure> {
        let edits = deeds.iter().filter_map(|deed| match deed {
            Deed::Edited { path, excerpt } if wanted(path) && !is_temporary(self.root, path) => Some((path, excerpt)),
            _ => None,
        });
        let mut edits: Vec<_> = edits.collect();
        // A script written to show the error is no part of its cure, unless the error was in that script.
        let lasting = |(path, _): &(&String, _)| !self.written.iter().any(|name| name == paths::base_name(path));
        if edits.iter().any(lasting) || self.symptom.is_about_the_setup() {
            edits.retain(|edit| lasting(edit) || self.symptom.blames(paths::base_name(edit.0)));
        }
        let mut files: Vec<&str> = edits.iter().map(|(path, _)| paths::shown(self.root, path)).collect();
        files.sort_unstable();
        files.dedup();
        let (_, excerpt) = edits.last().filter(|_| files.len() <= 3)?;
        Some(Cure::Edit {
            excerpt: excerpt.as_ref().filter(|_| files.len() == 1).map(Redacted::derived),
            named: files.iter().any(|file| self.symptom.names_file(file)),
            files: files.into_iter().map(Redacted::derived).collect(),
        })
    }
}

fn commands<'a>(deeds: &[&'a Deed]) -> Vec<(&'a Invocation, bool)> {
    let mut commands: Vec<(&Invocation, bool)> = Vec::new();
    for deed in deeds {
        if let Deed::Ran { command, installs } = deed {
            commands.retain(|(earlier, _)| earlier.words != command.words);
            commands.push((command, *installs));
        }
    }
    commands
}

/// The command, after the one that made the file or folder which it uses.
fn with_prerequisite<'a>(command: &'a Invocation, deeds: &[&'a Deed]) -> Vec<&'a Invocation> {
    let earlier = commands(deeds).into_iter().take_while(|(earlier, _)| earlier.words != command.words);
    let makes_its_folder = |(earlier, installs): &(&Invocation, bool)| {
        let made = earlier.operands().last().filter(|_| *installs && earlier.subcommand() != Some("install"));
        made.is_some_and(|made| command.words.iter().any(|word| bare(word).starts_with(&format!("{made}/"))))
    };
    earlier.filter(makes_its_folder).last().map(|(earlier, _)| earlier).into_iter().chain([command]).collect()
}

fn is_temporary(root: &str, path: &str) -> bool {
    paths::shown(root, path) == path && ["/tmp/", "/var/folders/", "/Temp/"].iter().any(|folder| path.contains(folder))
}

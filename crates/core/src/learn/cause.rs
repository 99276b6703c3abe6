//! Picks the cure among everything that changed.

use super::invocation::{Invocation, bare, is_flag};
use super::relevance::Symptom;
use super::rewrite::Rewrite;
use super::rewrite_diff::Certainty;
use super::step::{Deed, Step};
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
        let crowded =
            own.len() < self.steps.len() || own.contains(&&Deed::Unseen) || self.symptom.origin == Origin::Passing;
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
        let prepared = || self.preparation(&bearing[bearing.len().saturating_sub(2)..]);
        let edited = || self.edit(&deeds, |path| self.symptom.names_file(path));
        let rewritten = || rewrite.map(|(rewrite, _)| Cure::Rewrite(rewrite.clone()));
        if self.symptom.is_about_the_setup() {
            let installed = || deeds.iter().any(|deed| matches!(deed, Deed::Ran { installs: true, .. }));
            rewritten().or_else(prepared).or_else(|| edited().filter(|_| !installed() && self.rewrite.is_none()))
        } else {
            edited().or_else(rewritten).or_else(prepared)
        }
    }

    fn preparation(&self, commands: &[&Invocation]) -> Option<Cure> {
        let mut texts: Vec<String> = commands.iter().map(|command| self.essentials(command)).collect();
        texts.reverse();
        texts.dedup_by_key(|text| super::gist(text));
        texts.reverse();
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
        let edits: Vec<_> = edits.collect();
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

fn is_temporary(root: &str, path: &str) -> bool {
    paths::shown(root, path) == path && ["/tmp/", "/var/folders/", "/Temp/"].iter().any(|folder| path.contains(folder))
}

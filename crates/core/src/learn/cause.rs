//! Picks the cure among everything that changed.

use super::invocation::{Invocation, bare, is_flag};
use super::relevance::Symptom;
use super::rewrite::Rewrite;

use super::act::{Act, Deed};
use crate::base::paths;
use crate::diagnose::rules::Origin;
use crate::diagnose::{Category, Stack};
use crate::memory::fix::Cure;
use crate::redact::{MARK, redact};
use crate::tools::{Role, Trait};

const LONGEST_COMMAND: usize = 220;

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

/// What changed between an error and its end.
pub struct Changes<'a> {
    pub symptom: &'a Symptom,
    pub target: &'a Invocation,
    pub acts: Vec<&'a Act>,
    pub rewrite: Option<(Rewrite, Certainty)>,
    /// The agent that met the error. What the others did counts only where the error points to it.
    pub agent: &'a str,
    pub root: &'a str,
    /// The names of the files in the failing command that the session itself had written.
    pub written: &'a [String],
}

impl Changes<'_> {
    pub fn cures(&self) -> Vec<(Cure, Certainty)> {
        let deeds: Vec<&Deed> = self.acts.iter().map(|act| &act.deed).collect();
        if !self.symptom.teaches {
            return Vec::new();
        }
        let named = if self.target.has(Trait::ChangesFolder) {
            // The shell may only have been somewhere else, so nothing but making the folder counts.
            let folder = paths::join(&self.target.folder, self.target.operands().next().unwrap_or_default());
            commands(&deeds)
                .iter()
                .find(|(command, _)| command.makes(&folder))
                .and_then(|(maker, _)| self.preparation(&[maker]))
        } else if deeds.contains(&&Deed::Stashed)
            && self.target.command().stack() == Some(Stack::Git)
            && self.symptom.hints_at("stash")
        {
            Some(Cure::Preparation { commands: vec![redact("git stash")] })
        } else if deeds.iter().any(|deed| deed.puts_work_aside()) {
            // That hides any error in the work, but none in the set-up.
            self.named(&deeds)
                .filter(|cure| self.symptom.origin == Origin::Environment && !matches!(cure, Cure::Edit { .. }))
        } else {
            return self.named(&deeds).map_or_else(|| self.unnamed(), |cure| vec![(cure, Certainty::Named)]);
        };
        Vec::from_iter(named.map(|cure| (cure, Certainty::Named)))
    }

    /// The error points to nothing, so a change is clear only if it stands alone.
    fn unnamed(&self) -> Vec<(Cure, Certainty)> {
        let (symptom, origin) = (self.symptom, self.symptom.origin);
        let own: Vec<&Deed> = self.acts.iter().filter(|act| act.agent == self.agent).map(|act| &act.deed).collect();
        let unseen = own.contains(&&Deed::Unseen);
        let doubted = own.len() < self.acts.len() || unseen || origin == Origin::Passing;
        let (mut commands, edit) = (commands(&own), self.edit(&own, |_| true));
        if let Some((rewrite, certainty)) = &self.rewrite {
            // Nothing makes a wrong flag right, and what was installed for another interpreter only served it.
            let only_installs = edit.is_none() && commands.iter().all(|(_, installs)| *installs);
            if origin == Origin::Usage || own.is_empty() || rewrite.only_relaunches() && only_installs && !unseen {
                return vec![(
                    Cure::Rewrite(rewrite.clone()),
                    if doubted && origin != Origin::Usage { Certainty::Unclear } else { *certainty },
                )];
            }
        }
        let mut rivals = commands.len();
        let mentioned = |(command, installs): &(&Invocation, bool)| *installs && symptom.mentions_a_package_of(command);
        if origin == Origin::Environment && commands.iter().any(mentioned) {
            commands.retain(mentioned);
            rivals = commands.len();
        } else if unseen || edit.is_some() {
            // Routine commands turn up in every session, and a second one would seem to bear them out.
            commands.clear();
            rivals = if symptom.is_about_the_setup() { rivals } else { 0 };
        } else if origin == Origin::Usage || commands.iter().any(|(_, installs)| *installs) {
            commands.retain(|(_, installs)| *installs);
        }
        let prepared = commands.iter().rev().take(3).filter_map(|(command, _)| self.preparation(&[command]));
        let rewritten = self.rewrite.iter().map(|(rewrite, _)| Cure::Rewrite(rewrite.clone()));
        let cures: Vec<Cure> = rewritten.chain(prepared).chain(edit).collect();
        let alone = match &cures[..] {
            [Cure::Edit { files, .. }] => files.len() <= 2 && rivals == 0,
            [Cure::Preparation { .. }] => rivals == 1,
            _ => false,
        };
        let certainty = if alone && !doubted { Certainty::Alone } else { Certainty::Unclear };
        cures.into_iter().map(|cure| (cure, certainty)).collect()
    }

    /// The changes that the error itself points to.
    fn named(&self, deeds: &[&Deed]) -> Option<Cure> {
        // Another command that shares a word with a usage error is the next job, unless it installs something.
        let may_cure = |installs: bool| installs || self.symptom.origin != Origin::Usage;
        let bearing = commands(deeds)
            .into_iter()
            .filter(|(command, installs)| may_cure(*installs) && self.symptom.bears_on(command));
        let bearing: Vec<&Invocation> = bearing.map(|(command, _)| command).collect();
        let rewrite = self.rewrite.as_ref().filter(|(_, certainty)| *certainty == Certainty::Named);
        // Once a missing file is there, later commands only use it. Otherwise the last attempt is the one that worked.
        let chosen = if self.symptom.category == Category::Fs { bearing.first() } else { bearing.last() };
        let prepared = || self.preparation(&with_prerequisite(chosen?, deeds));
        let edited = || self.edit(deeds, |path| self.symptom.names_file(path));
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
            .then(|| Cure::Preparation { commands: texts.iter().map(|text| redact(text)).collect() })
    }

    /// The command without the packages that have nothing to do with the error.
    fn essentials(&self, command: &Invocation) -> String {
        let ties = self.symptom.ties(command);
        let resolved = command.command();
        let verb = resolved.program_at + resolved.usage.verb_end();
        let names_what_it_installs = command.role() == Role::Install && !resolved.verb().is_empty();
        if !names_what_it_installs || !command.words.iter().skip(verb).any(|word| ties.contains(&bare(word))) {
            return command.text();
        }
        let takes_value = |flag: &str| resolved.usage.takes_value(flag);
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
            excerpt: excerpt
                .as_ref()
                .filter(|_| files.len() == 1 && !self.symptom.is_about_credentials())
                .map(|excerpt| redact(excerpt)),
            named: files.iter().any(|file| self.symptom.names_file(file)),
            files: files.into_iter().map(redact).collect(),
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
    let uses = |earlier: &Invocation| {
        command.words.iter().any(|word| word.contains('/') && earlier.makes(&paths::join(&command.folder, bare(word))))
    };
    earlier.map(|(earlier, _)| earlier).filter(|earlier| uses(earlier)).last().into_iter().chain([command]).collect()
}

fn is_temporary(root: &str, path: &str) -> bool {
    paths::shown(root, path) == path && ["/tmp/", "/var/folders/", "/Temp/"].iter().any(|folder| path.contains(folder))
}

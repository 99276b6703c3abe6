//! One error whose job has not yet been seen to pass, and what later calls show about it.

use serde::{Deserialize, Serialize};

use super::act::{Act, Deed};
use super::cause::{Changes, Found, Ground};
use super::invocation::Invocation;
use super::journal::MetError;
use super::preparation::Ran;
use super::relation::{self, Relation};
use super::symptom::Symptom;
use crate::base::lookup::Lookup;
use crate::base::{paths, text};
use crate::command::CommandLine;
use crate::diagnose::Category;
use crate::diagnose::rules::Origin;
use crate::guard::Stamps;
use crate::memory::cure::Cure;
use crate::memory::rewrite::Change;
use crate::shell::Joint;
use crate::tools::Role;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Episode {
    pub symptom: Symptom,
    pub agent: String,
    pub target: Invocation,
    /// The number of the first act after the error.
    pub since: u32,
    /// How many acts before that were made against it in vain. An install among them may still serve another launcher.
    #[serde(default)]
    pub acts_in_vain: u32,
    /// Digests of the commands before the target in its line. Running them again is no change.
    pub preamble: Vec<String>,
    /// The error may have come from another command of its line.
    #[serde(default)]
    pub is_guessed: bool,
    pub files: Stamps,
    /// The files in its command that the session had written.
    pub written: Vec<String>,
    pub advised: bool,
    /// Its program has been given other work since, so other arguments are now those of another task.
    #[serde(default)]
    pub has_moved_on: bool,
    /// The target has got past this error and met another. These cures earn their credit if it is seen to pass.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pending: Vec<Found>,
}

/// One call, as the journal needs it.
pub struct Sighting<'a> {
    pub agent: &'a str,
    pub root: &'a str,
    pub lookup: &'a dyn Lookup,
    pub line: Option<&'a CommandLine>,
    pub output: &'a str,
    pub failures: &'a [MetError],
}

impl Sighting<'_> {
    pub(super) fn has_met(&self, symptom: &Symptom) -> bool {
        self.failures.iter().any(|failed| failed.symptom.is_same_fault(symptom))
    }

    pub(super) fn prints(&self, symptom: &Symptom) -> bool {
        symptom.key_line.len() > 8 && self.output.contains(&symptom.key_line)
    }

    /// Whether its line has this command among others, and no `&&`.
    fn separates_plainly(&self, wanted: &Invocation) -> bool {
        let commands = self.line.map_or(&[][..], |line| &line.commands);
        commands.len() > 1
            && commands.iter().all(|command| command.joint != Joint::And)
            && commands.iter().any(|command| command.text() == wanted.text())
    }
}

/// What a call has shown about an earlier error.
#[derive(Debug)]
pub enum Insight {
    Recovered(Box<Recovery>),
    /// The error is still there after these were tried.
    Persisted {
        fingerprint: String,
        cures: Vec<Cure>,
        ran: Vec<String>,
        tried: Vec<String>,
    },
}

/// The job that met an error has passed.
#[derive(Debug)]
pub struct Recovery {
    pub symptom: Symptom,
    pub cures: Vec<Found>,
    pub failed: Invocation,
    pub passed: Invocation,
    pub flaky: bool,
    pub advised: bool,
    pub ran: Vec<String>,
    /// How many changes it took.
    pub cost: usize,
}

/// What has changed since an error, as a later command that does a like job finds it.
struct Retry<'a> {
    changes: Changes<'a>,
    /// It works on something else, so it shows only that a fault of the set-up is gone.
    other_input: bool,
}

impl Episode {
    /// The number of the first act since the error was first met.
    pub fn start(&self) -> u32 {
        self.since - self.acts_in_vain
    }

    /// `None` if the pass shows nothing about this error.
    pub fn after_pass(&self, command: &Invocation, acts: &[Act], sighting: &Sighting<'_>) -> Option<Recovery> {
        let Retry { changes, other_input } = self.retry(command, acts, sighting)?;
        // A line may show an error, cure it and pass, so only an error that no failed step owns counts against it.
        let still_shows = sighting.prints(&self.symptom) && !sighting.has_met(&self.symptom);
        let is_of_other_work = !self.pending.is_empty() && changes.acts.iter().any(|act| act.deed.puts_work_aside());
        let mut cures =
            if self.pending.is_empty() { self.cures(&changes, sighting.lookup) } else { self.pending.clone() };
        cures.retain(|found| !other_input || is_pointed_to(found));
        if still_shows || is_of_other_work || other_input && cures.is_empty() {
            return None;
        }
        let is_same_call = *command == self.target && changes.rewrite.is_none() && !command.tool && !self.is_guessed;
        let has_changed = !changes.acts.is_empty() || self.files.changed(sighting.lookup).next().is_some();
        Some(Recovery {
            symptom: self.symptom.clone(),
            // A call that was refused passes once it has been given permission.
            flaky: is_same_call && !has_changed && self.pending.is_empty() && !self.symptom.is_a_refusal(),
            failed: self.target.clone(),
            passed: command.clone(),
            advised: self.advised,
            ran: commands_in(&changes, command),
            cost: changes.acts.len(),
            cures,
        })
    }

    /// If the agent changed nothing, somebody else may have changed a file that the error named.
    fn cures(&self, changes: &Changes<'_>, lookup: &dyn Lookup) -> Vec<Found> {
        if changes.rewrite.is_some() || self.target.tool || changes.acts.iter().any(|act| !act.deed.is_unseen()) {
            return changes.cures();
        }
        let edited = |path: String| Act {
            agent: self.agent.clone(),
            deed: Deed::Edited { path, excerpt: None },
            ..Act::default()
        };
        let named = self.files.changed(lookup).filter(|path| self.symptom.names_file(path));
        let outside: Vec<Act> = named.map(|path| edited(path.to_string())).collect();
        Changes { acts: outside.iter().collect(), history: Vec::new(), rewrite: None, ..*changes }.cures()
    }

    /// This error was met again. `None` if that shows nothing about what was done here.
    pub fn after_relapse(&self, again: &MetError, acts: &[Act], sighting: &Sighting<'_>) -> Option<Insight> {
        let changes = self.retry(&again.target, acts, sighting)?.changes;
        let is_a_retry = self.pending.is_empty();
        // Among many changes, only those that were plainly aimed at this error were tried against it.
        let was_aimed_at_it = |command: &Invocation| {
            let may_set_up = self.symptom.origin == Origin::Environment && command.role() == Role::Install;
            self.symptom.points_to(command) || may_set_up || changes.acts.len() == 1 && !command.formats()
        };
        let commands = Ran::among(&changes.acts).into_iter().map(|ran| ran.command);
        let attempts =
            commands.filter(|command| is_a_retry && command.is_a_lasting_attempt() && was_aimed_at_it(command));
        let tried = attempts.map(|command| format!("`{}`", text::clip(&command.text(), 80)));
        let rewrites = changes.rewrite.iter().filter(|(_, ground)| *ground == Ground::NamedByError);
        let rewritten = rewrites.map(|(rewrite, _)| format!("“{}”", Cure::Rewrite(rewrite.clone()).text()));
        Some(Insight::Persisted {
            fingerprint: again.symptom.fingerprint.clone(),
            cures: changes.cures().into_iter().filter(|_| is_a_retry).map(|found| found.cure).collect(),
            ran: commands_in(&changes, &again.target),
            tried: tried.chain(rewritten).collect(),
        })
    }

    /// `command` has met `other`, so what was done until now is all that can have cured this error.
    pub fn after_other_error(&mut self, command: &Invocation, other: &Symptom, acts: &[Act], sighting: &Sighting<'_>) {
        // Such an error stops a command before it gets as far as this one.
        let may_bury_it = matches!(other.origin, Origin::Slip | Origin::Usage) || other.category == Category::Parse;
        if may_bury_it || !self.pending.is_empty() {
            return;
        }
        let Some(retry) = self.retry(command, acts, sighting) else { return };
        // The pass itself will show which rewrite lasted.
        let is_only_a_try = |(_, ground): &(_, Ground)| *ground == Ground::NamedByError || other.is_about_the_setup();
        if retry.changes.rewrite.as_ref().is_some_and(is_only_a_try) {
            return;
        }
        let mut cures = retry.changes.cures();
        cures.retain(|found| is_pointed_to(found) || !retry.other_input && other.teaches);
        if !cures.is_empty() {
            (self.pending, self.target) = (cures, command.clone());
        }
    }

    fn retry<'a>(&'a self, command: &Invocation, acts: &'a [Act], sighting: &Sighting<'a>) -> Option<Retry<'a>> {
        let Self { symptom, target, agent, written, .. } = self;
        let is_news = |act: &&Act| match &act.deed {
            Deed::Ran { command } => !self.preamble.contains(&command.digest()) && command.words != target.words,
            _ => true,
        };
        // A file tool that works at the next try owes that to its own input, not to what ran in between.
        let history = acts.iter().filter(|act| act.number >= self.start()).collect();
        let acts: Vec<&Act> =
            acts.iter().filter(|act| act.number >= self.since && !target.tool).filter(is_news).collect();
        let (rewrite, other_input) = match self.relation_to(command, acts.is_empty(), sighting) {
            Relation::Unrelated => return None,
            Relation::Same => (None, false),
            Relation::OtherInput => (None, true),
            Relation::Rewritten(changes, ground) => {
                (Some((relation::rewrite(target, command, changes, symptom), ground)), false)
            }
        };
        let changes = Changes {
            symptom,
            target,
            acts,
            history,
            rewrite,
            agents: [agent, sighting.agent],
            root: sighting.root,
            written,
        };
        (!other_input || symptom.is_about_the_setup()).then_some(Retry { changes, other_input })
    }

    /// Adds what the two commands' words do not show: their folders, their lines, and this session's own scripts.
    fn relation_to(&self, command: &Invocation, is_next_act: bool, sighting: &Sighting<'_>) -> Relation {
        let (symptom, here, there) = (&self.symptom, &command.folder, &self.target.folder);
        let is_nested = paths::within(here, there).or(paths::within(there, here)).is_some();
        let may_be_misplaced =
            is_nested && is_next_act && (symptom.category == Category::Fs || symptom.origin == Origin::Usage);
        match relation::relate(&self.target, command, symptom) {
            _ if symptom.key_line.contains("&&") && sighting.separates_plainly(&self.target) => {
                Relation::Rewritten(vec![Change::Separator], Ground::NamedByError)
            }
            Relation::Unrelated => Relation::Unrelated,
            Relation::Same if here != there && may_be_misplaced => {
                let folder = paths::shown(sighting.root, here).to_owned();
                Relation::Rewritten(vec![Change::Folder(folder)], Ground::OnlyChange)
            }
            // Where a script of this session lies is of no use to the next.
            Relation::Rewritten(..) if symptom.category == Category::Fs && !self.written.is_empty() => Relation::Same,
            named @ Relation::Rewritten(_, Ground::NamedByError) => named,
            Relation::Rewritten(changes, _) if self.has_moved_on && !changes.iter().all(Change::is_of_the_launcher) => {
                Relation::OtherInput
            }
            // Another package of the same repository has its own errors.
            _ if here != there => Relation::OtherInput,
            relation => relation,
        }
    }
}

fn is_pointed_to(found: &Found) -> bool {
    found.ground == Ground::NamedByError && !matches!(found.cure, Cure::Edit { .. })
}

fn commands_in(changes: &Changes<'_>, last: &Invocation) -> Vec<String> {
    let earlier = Ran::among(&changes.acts).into_iter().map(|ran| ran.command);
    earlier.chain(changes.rewrite.as_ref().map(|_| last)).map(Invocation::text).collect()
}

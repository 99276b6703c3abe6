//! One error that has not yet been seen to go away, and what later calls show about it.

use serde::{Deserialize, Serialize};

use super::act::{Act, Deed};
use super::cause::{Certainty, Changes};
use super::invocation::Invocation;
use super::journal::MetError;
use super::relation::{self, Relation};
use super::relevance::Symptom;
use super::rewrite::{Change, Rewrite};
use crate::base::lookup::Lookup;
use crate::base::paths;
use crate::command::CommandLine;
use crate::diagnose::Category;
use crate::diagnose::rules::Origin;
use crate::guard::Stamps;
use crate::memory::fix::Cure;
use crate::redact::Redacted;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Episode {
    pub symptom: Symptom,
    pub agent: String,
    pub target: Invocation,
    /// The number of the first act after the error.
    pub since: u32,
    /// Digests of the commands before the target in its line. Running them again is no change.
    pub preamble: Vec<String>,
    pub files: Stamps,
    /// The files in its command that the session had written.
    pub written: Vec<String>,
    pub advised: bool,
    /// Another error has taken its place. These cures, each with whether it is clear, hold if the target is seen to pass.
    pub provisional: Option<Vec<(Cure, bool)>>,
}

/// One call, as the journal needs it.
pub struct Sighting<'a> {
    pub agent: &'a str,
    pub root: &'a str,
    pub lookup: &'a dyn Lookup,
    pub output: &'a str,
    pub failures: &'a [MetError],
}

impl Sighting<'_> {
    /// Whether an earlier error is among this call's, or anywhere in its output.
    pub(super) fn still_shows(&self, symptom: &Symptom) -> bool {
        let is_quoted = symptom.key_line.len() > 8 && self.output.contains(&symptom.key_line);
        is_quoted || self.failures.iter().any(|failed| failed.symptom.is_same_fault(symptom))
    }
}

/// What a call has shown about an earlier error.
#[derive(Debug)]
pub enum Insight {
    Recovered(Recovery),
    /// Another error has taken its place, after a change that it pointed to.
    GaveWay {
        fingerprint: String,
        cures: Vec<Cure>,
    },
    /// The error is back, so the credit given when it gave way was wrong.
    Withdrawn {
        fingerprint: String,
        cures: Vec<Cure>,
    },
    /// The error is still there after these were tried.
    Persisted {
        fingerprint: String,
        cures: Vec<Cure>,
        ran: Vec<String>,
        tried: Vec<String>,
    },
}

/// An error is gone.
#[derive(Debug)]
pub struct Recovery {
    pub fingerprint: String,
    /// Each with whether it is clear.
    pub cures: Vec<(Cure, bool)>,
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
    /// `None` if the pass shows nothing about this error.
    pub fn after_pass(&self, command: &Invocation, acts: &[Act], sighting: &Sighting<'_>) -> Option<Recovery> {
        let Retry { changes, other_input } = self.retry(command, acts, sighting)?;
        // A line may show an error, cure it and pass, so only an error that no failed step owns counts against it.
        let is_explained = sighting.failures.iter().any(|failed| failed.symptom.is_same_fault(&self.symptom));
        if !is_explained && sighting.still_shows(&self.symptom) {
            return None;
        }
        let cures = match &self.provisional {
            Some(_) if other_input || changes.acts.iter().any(|act| act.deed.puts_work_aside()) => return None,
            Some(cures) => cures.clone(),
            None if other_input => {
                let prepared =
                    |(cure, certainty): &_| *certainty == Certainty::Named && matches!(cure, Cure::Preparation { .. });
                Some(with_clarity(changes.cures().into_iter().filter(prepared))).filter(|cures| !cures.is_empty())?
            }
            None => with_clarity(self.cures(&changes, sighting.lookup)),
        };
        let unchanged =
            changes.acts.is_empty() && *command == self.target && self.files.changed(sighting.lookup).next().is_none();
        Some(Recovery {
            fingerprint: self.symptom.fingerprint.clone(),
            flaky: unchanged && self.provisional.is_none() && !command.tool,
            passed: command.clone(),
            advised: self.advised,
            ran: commands_in(&changes, command),
            cost: changes.acts.len(),
            cures,
        })
    }

    /// If the agent changed nothing, somebody else may have changed a file that the error named.
    fn cures(&self, changes: &Changes<'_>, lookup: &dyn Lookup) -> Vec<(Cure, Certainty)> {
        if changes.rewrite.is_some() || self.target.tool || changes.acts.iter().any(|act| act.deed != Deed::Unseen) {
            return changes.cures();
        }
        let edited = |path: &Redacted| Deed::Edited { path: path.to_string(), excerpt: None };
        let named = self.files.changed(lookup).filter(|path| self.symptom.names_file(path));
        let outside: Vec<Act> =
            named.map(|path| Act { number: 0, agent: self.agent.clone(), deed: edited(path) }).collect();
        Changes { acts: outside.iter().collect(), rewrite: None, ..*changes }.cures()
    }

    /// This error was met again. `None` if that shows nothing about what was done here.
    pub fn after_relapse(&self, again: &MetError, acts: &[Act], sighting: &Sighting<'_>) -> Option<Insight> {
        let command = &again.target;
        if let Some(cures) = &self.provisional {
            let text = CommandLine::of(&command.text());
            let left_out =
                |(cure, _): &(Cure, bool)| matches!(cure, Cure::Rewrite(rewrite) if rewrite.apply(&text).is_some());
            let fingerprint = self.symptom.fingerprint.clone();
            let withdrawn =
                || Insight::Withdrawn { fingerprint, cures: cures.iter().map(|(cure, _)| cure.clone()).collect() };
            return (!cures.iter().all(left_out)).then(withdrawn);
        }
        let changes = self.retry(command, acts, sighting)?.changes;
        let cures = changes.cures().into_iter().map(|(cure, _)| cure).collect();
        Some(Insight::Persisted {
            fingerprint: again.symptom.fingerprint.clone(),
            cures,
            ran: commands_in(&changes, command),
            tried: tried(&changes),
        })
    }

    /// `command` has met `other`, which may have taken this error's place.
    pub fn after_other_error(
        &mut self,
        command: &Invocation,
        other: &Symptom,
        acts: &[Act],
        sighting: &Sighting<'_>,
    ) -> Option<Insight> {
        // Such an error stops a command before it gets as far as this one.
        let may_bury = matches!(other.origin, Origin::Slip | Origin::Usage) || other.category == Category::Parse;
        if may_bury || self.provisional.is_some() {
            return None;
        }
        let Retry { changes, other_input } = self.retry(command, acts, sighting)?;
        let pointed_to = |(cure, certainty): &(Cure, Certainty)| {
            *certainty == Certainty::Named && !matches!(cure, Cure::Edit { .. })
        };
        let mut cures = changes.cures();
        if other_input || !other.teaches {
            cures.retain(pointed_to);
        }
        let named: Vec<Cure> = cures.iter().filter(|cure| pointed_to(cure)).map(|(cure, _)| cure.clone()).collect();
        if !cures.is_empty() {
            (self.provisional, self.target) = (Some(with_clarity(cures)), command.clone());
        }
        (!named.is_empty()).then(|| Insight::GaveWay { fingerprint: self.symptom.fingerprint.clone(), cures: named })
    }

    fn retry<'a>(&'a self, command: &Invocation, acts: &'a [Act], sighting: &Sighting<'a>) -> Option<Retry<'a>> {
        let Self { symptom, target, agent, written, .. } = self;
        let (mut rewrite, mut other_input) = match relation::relate(target, command, symptom) {
            Relation::Unrelated => return None,
            Relation::Same => (None, false),
            Relation::OtherInput => (None, true),
            // Where a script of this session lies is of no use to the next.
            Relation::Rewritten(..) if symptom.category == Category::Fs && !written.is_empty() => (None, false),
            Relation::Rewritten(rewrite, certainty) => (Some((rewrite, certainty)), false),
        };
        let is_news = |act: &&Act| match &act.deed {
            Deed::Ran { command, .. } => !self.preamble.contains(&command.digest()) && command.words != target.words,
            _ => true,
        };
        // A file tool that works at the next try owes that to its own input, not to what ran in between.
        let acts: Vec<&Act> =
            acts.iter().filter(|act| act.number >= self.since && !target.tool).filter(is_news).collect();
        if command.folder != target.folder {
            let nested =
                paths::within(&command.folder, &target.folder).or(paths::within(&target.folder, &command.folder));
            let misplaced = symptom.category == Category::Fs || symptom.origin == Origin::Usage;
            if nested.is_some() && misplaced && acts.is_empty() && command.words == target.words {
                let folder = Change::Folder(paths::shown(sighting.root, &command.folder).to_owned());
                rewrite = Some((Rewrite::between(target, command, vec![folder]), Certainty::Alone));
            } else if rewrite.as_ref().is_none_or(|(_, certainty)| *certainty < Certainty::Named) {
                // Another package of the same repository has its own errors.
                (rewrite, other_input) = (None, true);
            }
        }
        let changes = Changes { symptom, target, acts, rewrite, agent, root: sighting.root, written };
        (!other_input || symptom.is_about_the_setup()).then_some(Retry { changes, other_input })
    }
}

fn with_clarity(cures: impl IntoIterator<Item = (Cure, Certainty)>) -> Vec<(Cure, bool)> {
    cures.into_iter().map(|(cure, certainty)| (cure, certainty > Certainty::Unclear)).collect()
}

fn commands_in(changes: &Changes<'_>, last: &Invocation) -> Vec<String> {
    let commands = changes.acts.iter().filter_map(|act| match &act.deed {
        Deed::Ran { command, .. } => Some(command),
        _ => None,
    });
    commands.chain(changes.rewrite.as_ref().map(|_| last)).map(Invocation::text).collect()
}

/// What was done in vain, in a few words each.
fn tried(changes: &Changes<'_>) -> Vec<String> {
    let done = changes.acts.iter().filter_map(|act| match &act.deed {
        Deed::Ran { command, .. } => Some(format!("`{}`", crate::base::text::clip(&command.text(), 80))),
        Deed::Edited { path, .. } => Some(format!("editing `{}`", paths::base_name(path))),
        Deed::Unseen | Deed::Stashed | Deed::Reverted => None,
    });
    done.chain(changes.rewrite.iter().map(|(rewrite, _)| format!("“{}”", rewrite.text()))).collect()
}

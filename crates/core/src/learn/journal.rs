//! A session's open errors, and what has been done since they began.

use serde::{Deserialize, Serialize};

use super::act::{Act, Deed};
use super::episode::{Episode, Insight, Sighting};
use super::invocation::{Invocation, bare, short_digest};
use super::relevance::Symptom;
use crate::base::{paths, push_bounded};
use crate::command::{CommandLine, Effect, Stream};
use crate::guard::Stamps;
use crate::memory::fix::Cure;
use crate::steps::{Outcome, Steps};
use crate::tools::Trait;

const EPISODES_KEPT: usize = 8;
const ACTS_KEPT: usize = 30;

/// One error of a call.
pub struct MetError {
    /// The position of the command that met it, if the call is a shell line.
    pub step: Option<usize>,
    pub target: Invocation,
    pub symptom: Symptom,
    pub files: Stamps,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Journal {
    episodes: Vec<Episode>,
    /// What has been done since the oldest episode began.
    #[serde(rename = "steps")]
    acts: Vec<Act>,
    #[serde(rename = "next_step")]
    next_act: u32,
    /// The names of the files that this session wrote whole.
    written: Vec<String>,
    /// Digests of the installs that this session has made.
    installed: Vec<String>,
}

impl Journal {
    /// Whether the command runs code that the agent has just written, where it may fail on purpose.
    pub fn is_throwaway(&self, command: &Invocation) -> bool {
        command.is_inline_code() || !command.reads && !self.written_in(command).is_empty()
    }

    fn written_in(&self, command: &Invocation) -> Vec<String> {
        let names = command.words.iter().filter_map(|word| paths::base_name(bare(word)).split("::").next());
        names.filter(|name| self.written.iter().any(|written| written == name)).map(str::to_owned).collect()
    }

    /// Whether this session has made the very install that the cure asks for, so that telling it would be noise.
    pub fn has_made(&self, cure: &Cure) -> bool {
        let Cure::Preparation { commands } = cure else { return false };
        commands.iter().all(|command| self.installed.contains(&short_digest(command)))
    }

    pub fn is_following(&self) -> bool {
        !self.episodes.is_empty()
    }

    pub fn note_written(&mut self, path: &str) {
        let name = paths::base_name(path);
        if !self.written.iter().any(|written| written == name) {
            push_bounded(&mut self.written, name.to_owned(), 24);
        }
    }

    pub fn note(&mut self, agent: &str, deed: Deed) {
        let repeated = self.acts.last().is_some_and(|last| {
            last.deed == deed && last.agent == agent && self.episodes.iter().all(|episode| episode.since <= last.number)
        });
        if self.episodes.is_empty() || repeated {
            return;
        }
        push_bounded(&mut self.acts, Act { number: self.next_act, agent: agent.to_owned(), deed }, ACTS_KEPT);
        self.next_act += 1;
        // After this many changes, nobody can say which one mattered.
        let oldest = self.next_act.saturating_sub(ACTS_KEPT as u32);
        self.episodes.retain(|episode| episode.since >= oldest);
    }

    pub fn note_advice(&mut self, fingerprint: &str) -> bool {
        let episode = self.episodes.iter_mut().rfind(|episode| episode.symptom.fingerprint == fingerprint);
        episode.is_some_and(|episode| !std::mem::replace(&mut episode.advised, true))
    }

    /// Takes in the steps of one call, in order.
    pub fn follow(&mut self, line: &CommandLine, steps: &Steps, sighting: &Sighting<'_>) -> Vec<Insight> {
        let mut insights = Vec::new();
        for (step, (command, &outcome)) in line.commands.iter().zip(&steps.outcomes).enumerate() {
            if outcome.is_failure() {
                let earlier =
                    || line.commands[..step].iter().rev().take(8).map(|command| Invocation::of(command).digest());
                for failed in sighting.failures.iter().filter(|failed| failed.step == Some(step)) {
                    insights.extend(self.fail(failed, outcome == Outcome::Failed, sighting, earlier().collect()));
                }
                continue;
            }
            let writes_whole_files = matches!(command.output, Stream::File(_)) || command.has(Trait::PassesOn);
            if outcome != Outcome::Skipped && command.effect == Effect::Edits && writes_whole_files {
                command.written.iter().for_each(|path| self.note_written(path));
            }
            let has_installed = outcome == Outcome::Passed && command.effect == Effect::Installs;
            if outcome == Outcome::Skipped || !has_installed && !self.is_following() {
                continue;
            }
            let invocation = Invocation::of(command);
            if outcome == Outcome::Passed {
                insights.extend(self.pass(&invocation, sighting));
            }
            if has_installed && !self.installed.contains(&invocation.digest()) {
                push_bounded(&mut self.installed, invocation.digest(), 16);
            }
            let deeds = Deed::of(&invocation, self.is_throwaway(&invocation));
            deeds.into_iter().for_each(|deed| self.note(sighting.agent, deed));
        }
        insights
    }

    /// A command, or a call to another tool, was seen to pass.
    pub fn pass(&mut self, command: &Invocation, sighting: &Sighting<'_>) -> Vec<Insight> {
        let mut insights = Vec::new();
        self.episodes.retain(|episode| {
            let recovery = episode.after_pass(command, &self.acts, sighting);
            recovery.map(|recovery| insights.push(Insight::Recovered(recovery))).is_none()
        });
        self.drop_old_acts();
        insights
    }

    /// A command, or a call to another tool, failed. `sure` says that it was this command of its line.
    pub fn fail(
        &mut self,
        failed: &MetError,
        sure: bool,
        sighting: &Sighting<'_>,
        preamble: Vec<String>,
    ) -> Vec<Insight> {
        let MetError { target: command, symptom, files, .. } = failed;
        let (mut insights, mut advised) = (Vec::new(), false);
        self.episodes.retain_mut(|episode| {
            if !episode.symptom.is_same_fault(symptom) {
                if sure && !sighting.still_shows(&episode.symptom) {
                    insights.extend(episode.after_other_error(command, symptom, &self.acts, sighting));
                }
                return true;
            }
            advised |= episode.advised;
            // The new episode takes over from one that this call has settled.
            episode.after_relapse(failed, &self.acts, sighting).map(|insight| insights.push(insight)).is_none()
        });
        let episode = Episode {
            symptom: symptom.clone(),
            agent: sighting.agent.to_owned(),
            target: command.clone(),
            since: self.next_act,
            preamble,
            files: files.clone(),
            written: self.written_in(command),
            advised,
            provisional: None,
        };
        push_bounded(&mut self.episodes, episode, EPISODES_KEPT);
        self.drop_old_acts();
        insights
    }

    fn drop_old_acts(&mut self) {
        let needed = self.episodes.iter().map(|episode| episode.since).min().unwrap_or(self.next_act);
        self.acts.retain(|act| act.number >= needed);
    }
}

//! A session's open errors, and what has been done since they began.

use serde::{Deserialize, Serialize};

use super::act::{Act, Deed};
use super::cause::Ground;
use super::episode::{Episode, Insight, Recovery, Sighting};
use super::invocation::{Invocation, short_digest};
use super::symptom::Symptom;
use crate::base::words::bare;
use crate::base::{paths, push_bounded};
use crate::command::{Command, CommandLine, Effect, Stream};
use crate::guard::Stamps;
use crate::memory::cure::Cure;
use crate::steps::reports::Subject;
use crate::steps::{CallStatus, Outcome, Steps};
use crate::tools::{Role, Trait, family};

const EPISODES_KEPT: usize = 8;
const ACTS_KEPT: usize = 30;
const WRITTEN_KEPT: usize = 24;
const INSTALLS_KEPT: usize = 16;
const LONGEST_PREAMBLE: usize = 8;
const LONGEST_CHAIN: usize = 3;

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
        let Cure::Preparation { commands, .. } = cure else { return false };
        commands.iter().all(|command| self.installed.contains(&short_digest(command)))
    }

    /// Whether these words are those of a cure that has got its job past an error.
    pub fn awaits_credit(&self, attempt: &str) -> bool {
        self.episodes.iter().flat_map(|episode| &episode.pending).any(|found| found.cure.text().contains(attempt))
    }

    pub fn is_following(&self) -> bool {
        !self.episodes.is_empty()
    }

    pub fn note_written(&mut self, path: &str) {
        let name = paths::base_name(path);
        if !self.written.iter().any(|written| written == name) {
            push_bounded(&mut self.written, name.to_owned(), WRITTEN_KEPT);
        }
    }

    pub fn has_just_edited(&self, file: &str) -> bool {
        let is_since_every_error = |act: &&Act| self.episodes.iter().all(|episode| episode.since <= act.number);
        let last = self.acts.last().filter(is_since_every_error);
        last.is_some_and(|act| matches!(&act.deed, Deed::Edited { path, .. } if path == file))
    }

    /// Whether this very command has failed in this session, and nothing has been done since.
    pub fn is_failing(&self, command: &Command) -> bool {
        let is_unchanged = |episode: &&Episode| episode.since == self.next_act;
        let command = Invocation::of(command);
        self.episodes.iter().filter(is_unchanged).any(|episode| episode.target == command)
    }

    /// For a deed that had a call to itself.
    pub fn note(&mut self, agent: &str, deed: Deed) {
        self.note_in_call(self.next_act, agent, deed);
    }

    fn note_in_call(&mut self, call: u32, agent: &str, deed: Deed) {
        let repeated = self.acts.last().is_some_and(|last| {
            last.deed == deed && last.agent == agent && self.episodes.iter().all(|episode| episode.since <= last.number)
        });
        if self.episodes.is_empty() || repeated {
            return;
        }
        let act = Act { number: self.next_act, call, agent: agent.to_owned(), deed };
        push_bounded(&mut self.acts, act, ACTS_KEPT);
        self.next_act += 1;
        // After so many changes, only a cure that the error points to can still be found.
        let oldest = self.next_act.saturating_sub(ACTS_KEPT as u32);
        if self.episodes.iter().any(|episode| episode.since < oldest) {
            self.acts[0].deed = Deed::Unseen;
            self.episodes.retain(|episode| episode.since >= oldest || episode.symptom.is_about_the_setup());
        }
    }

    /// A call that handed work to subagents has ended. What they did is the caller's doing, if it was seen.
    pub fn adopt(&mut self, agent: &str) {
        let mut theirs = self.acts.iter_mut().rev().take_while(|act| act.agent != agent).peekable();
        if theirs.peek().is_none() {
            return self.note(agent, Deed::Unseen);
        }
        theirs.for_each(|act| agent.clone_into(&mut act.agent));
    }

    /// Returns whether this is the first advice in the error's episode.
    pub fn note_advice(&mut self, fingerprint: &str) -> bool {
        let episode = self.episodes.iter_mut().rfind(|episode| episode.symptom.fingerprint == fingerprint);
        episode.is_some_and(|episode| !std::mem::replace(&mut episode.advised, true))
    }

    /// Takes in the steps of one call, in order.
    pub fn follow(
        &mut self,
        line: &CommandLine,
        steps: &Steps,
        status: CallStatus,
        sighting: &Sighting<'_>,
    ) -> Vec<Insight> {
        let (mut insights, call) = (Vec::new(), self.next_act);
        for (step, (command, &outcome)) in line.commands.iter().zip(&steps.outcomes).enumerate() {
            if outcome == Outcome::Passed && self.is_following() {
                insights.extend(self.pass(&Invocation::of(command), sighting));
            } else if outcome == Outcome::Failed && has_mostly_passed(steps, step) {
                insights.extend(self.get_going(&Invocation::of(command), sighting));
            }
            // A formatter that ends with findings has still mended the others.
            let has_mended_some = command.role == Role::Format && steps.reports.iter().any(|(owner, _)| *owner == step);
            if outcome != Outcome::Skipped && (!outcome.is_failure() || has_mended_some) {
                self.note_other_work(command);
                let is_running = status == CallStatus::Unfinished || command.background;
                for deed in self.deeds_of(command, outcome, is_running) {
                    self.note_in_call(call, sighting.agent, deed);
                }
            }
            let preamble = || {
                line.commands[..step]
                    .iter()
                    .rev()
                    .take(LONGEST_PREAMBLE)
                    .map(|command| Invocation::of(command).digest())
            };
            for failed in sighting.failures.iter().filter(|failed| failed.step == Some(step)) {
                insights.extend(self.fail(failed, outcome == Outcome::Failed, sighting, preamble().collect()));
            }
        }
        insights
    }

    /// Asking for help or installing something is still a try at the error.
    fn note_other_work(&mut self, command: &Command) {
        let is_moved_by_it = |episode: &&mut Episode| {
            episode.target.family() == family(command.program()) && episode.target.role().may_be_done_as(command.role)
        };
        if !command.has(Trait::AsksHelp) {
            self.episodes.iter_mut().filter(is_moved_by_it).for_each(|episode| episode.has_moved_on = true);
        }
    }

    fn deeds_of(&mut self, command: &Command, outcome: Outcome, is_running: bool) -> Vec<Deed> {
        let writes_whole_files = matches!(command.output, Stream::File(_)) || command.has(Trait::PassesOn);
        if command.effect == Effect::Edits && writes_whole_files {
            command.written.iter().for_each(|path| self.note_written(path));
        }
        let has_installed = outcome == Outcome::Passed && command.effect == Effect::Installs;
        if !has_installed && !self.is_following() {
            return Vec::new();
        }
        let invocation = Invocation::of(command);
        if has_installed && !self.installed.contains(&invocation.digest()) {
            push_bounded(&mut self.installed, invocation.digest(), INSTALLS_KEPT);
        }
        let started = Deed::Started(invocation.digest());
        self.acts.retain(|act| act.deed != started);
        let deeds = Deed::of(&invocation, self.is_throwaway(&invocation));
        if is_running && !deeds.is_empty() { vec![started] } else { deeds }
    }

    /// A command, or a call to another tool, was seen to pass.
    pub fn pass(&mut self, command: &Invocation, sighting: &Sighting<'_>) -> Vec<Insight> {
        self.recover(|episode, acts| episode.after_pass(command, acts, sighting))
    }

    /// Most of the command's tests have passed, which is all that a cure for the set-up can do for it.
    fn get_going(&mut self, command: &Invocation, sighting: &Sighting<'_>) -> Vec<Insight> {
        let is_named = |recovery: &Recovery| recovery.cures.iter().any(|found| found.ground == Ground::NamedByError);
        let has_other_fault = sighting.failures.iter().any(|failed| failed.symptom.is_about_the_setup());
        self.recover(|episode, acts| {
            let is_past_it =
                episode.symptom.is_about_the_setup() && !has_other_fault && !sighting.has_met(&episode.symptom);
            is_past_it.then(|| episode.after_pass(command, acts, sighting))?.filter(is_named)
        })
    }

    fn recover(&mut self, judge: impl Fn(&Episode, &[Act]) -> Option<Recovery>) -> Vec<Insight> {
        let mut recoveries = Vec::new();
        self.episodes.retain(|episode| {
            let Some(recovery) = judge(episode, &self.acts) else { return true };
            recoveries.push(recovery);
            false
        });
        self.drop_old_acts();
        chain(&mut recoveries);
        recoveries.into_iter().map(|recovery| Insight::Recovered(Box::new(recovery))).collect()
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
        let (mut insights, mut advised, mut start) = (Vec::new(), false, self.next_act);
        self.episodes.retain_mut(|episode| {
            if !episode.symptom.is_same_fault(symptom) {
                if sure && !sighting.has_met(&episode.symptom) && !sighting.prints(&episode.symptom) {
                    episode.after_other_error(command, symptom, &self.acts, sighting);
                }
                return true;
            }
            advised |= episode.advised;
            if symptom.is_about_the_setup() {
                start = start.min(episode.start());
            }
            let Some(insight) = episode.after_relapse(failed, &self.acts, sighting) else { return true };
            insights.push(insight);
            // The new episode takes over from one that this call has settled.
            false
        });
        // A fault of the set-up may wait through many errors in the code for its pass.
        if self.episodes.len() >= EPISODES_KEPT {
            let in_the_code = self.episodes.iter().position(|episode| !episode.symptom.is_about_the_setup());
            self.episodes.remove(in_the_code.unwrap_or_default());
        }
        self.episodes.push(Episode {
            symptom: symptom.clone(),
            agent: sighting.agent.to_owned(),
            target: command.clone(),
            since: self.next_act,
            acts_in_vain: self.next_act - start,
            preamble,
            is_guessed: !sure,
            files: files.clone(),
            written: self.written_in(command),
            advised,
            has_moved_on: false,
            pending: Vec::new(),
        });
        self.drop_old_acts();
        insights
    }

    fn drop_old_acts(&mut self) {
        let needed = self.episodes.iter().map(Episode::start).min().unwrap_or(self.next_act);
        self.acts.retain(|act| act.number >= needed);
    }
}

fn has_mostly_passed(steps: &Steps, step: usize) -> bool {
    let own = steps.reports.iter().filter(|(owner, report)| *owner == step && report.subject() == Subject::Tests);
    own.filter_map(|(_, report)| report.counts).any(|counts| counts.passed > counts.failed)
}

/// Of faults of the set-up that one job met in turn, each is told with the preparations for those behind it.
fn chain(recoveries: &mut [Recovery]) {
    let mut later = Vec::new();
    for recovery in recoveries.iter_mut().rev().filter(|recovery| recovery.symptom.is_about_the_setup()) {
        let [found] = &mut recovery.cures[..] else { continue };
        if let (Cure::Preparation { commands, then }, Ground::NamedByError) = (&mut found.cure, found.ground) {
            later.retain(|command| !commands.contains(command));
            later.truncate(LONGEST_CHAIN);
            then.clone_from(&later);
            later.splice(0..0, commands.iter().cloned());
        }
    }
}

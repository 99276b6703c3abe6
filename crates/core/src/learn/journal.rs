//! Follows each error of a session from its sighting to its end.

use serde::{Deserialize, Serialize};

use super::cause::Changes;
use super::invocation::{Invocation, bare};
use super::relevance::Symptom;
use super::rewrite::Change;
use super::rewrite_diff::{self, Certainty, Relation};
use super::step::{Deed, Step};
use super::verdict::{Run, Verdict};
use crate::diagnose::Category;
use crate::fix::Cure;
use crate::guard::Stamps;
use crate::lookup::Lookup;
use crate::rules::Origin;
use crate::shell::Effect;
use crate::{digest, paths, push_bounded};

const EPISODES_KEPT: usize = 8;
const STEPS_KEPT: usize = 30;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Journal {
    episodes: Vec<Episode>,
    /// What has been done since the oldest episode began.
    steps: Vec<Step>,
    next_step: u32,
    /// The names of the files that this session wrote whole.
    written: Vec<String>,
    /// Digests of the installs that this session has made.
    installed: Vec<String>,
}

/// An error that has not yet been seen to go away.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Episode {
    symptom: Symptom,
    agent: String,
    target: Invocation,
    /// The number of the first step after the error.
    since: u32,
    /// Digests of the commands before the target in its line. Running them again is no change.
    preamble: Vec<String>,
    files: Stamps,
    /// The files in its command that the session had written.
    written: Vec<String>,
    advised: bool,
    /// Another error has taken its place. These cures hold if the target is seen to pass.
    provisional: Option<Vec<(Cure, bool)>>,
}

/// One call, as the journal needs it.
pub struct Sighting<'a> {
    pub agent: &'a str,
    pub root: &'a str,
    pub lookup: &'a dyn Lookup,
    pub output: &'a str,
    pub symptom: Option<&'a Symptom>,
}

/// What a call has shown about an earlier error.
#[derive(Debug)]
pub enum Insight {
    /// The error is gone. Each cure comes with whether it is clear.
    Ended {
        fingerprint: String,
        cures: Vec<(Cure, bool)>,
        passed: Invocation,
        flaky: bool,
        advised: bool,
        ran: Vec<String>,
    },
    /// Another error has taken its place, after a change that it pointed to.
    GaveWay { fingerprint: String, cures: Vec<Cure> },
    /// The error is back, so the credit given when it gave way was wrong.
    Withdrawn { fingerprint: String, cures: Vec<Cure> },
    /// The error is still there after these were tried.
    Persisted { cures: Vec<Cure>, ran: Vec<String>, tried: Vec<String> },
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
        matches!(cure, Cure::Preparation { commands } if commands.iter().all(|command| self.installed.contains(&short_digest(command))))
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
        let repeated = self.steps.last().is_some_and(|last| {
            last.deed == deed && last.agent == agent && self.episodes.iter().all(|episode| episode.since <= last.number)
        });
        if self.episodes.is_empty() || repeated {
            return;
        }
        push_bounded(&mut self.steps, Step { number: self.next_step, agent: agent.to_owned(), deed }, STEPS_KEPT);
        self.next_step += 1;
        // After this many changes, nobody can say which one mattered.
        let oldest = self.next_step.saturating_sub(STEPS_KEPT as u32);
        self.episodes.retain(|episode| episode.since >= oldest);
    }

    pub fn note_advice(&mut self, fingerprint: &str) -> bool {
        let episode = self.episodes.iter_mut().rfind(|episode| episode.symptom.fingerprint == fingerprint);
        episode.is_some_and(|episode| !std::mem::replace(&mut episode.advised, true))
    }

    /// Takes in the simple commands of one call, in order.
    pub fn follow(&mut self, runs: &[Run<'_>], sighting: &Sighting<'_>, files: &Stamps) -> Vec<Insight> {
        let mut insights = Vec::new();
        for (index, run) in runs.iter().enumerate().filter(|(_, run)| run.verdict != Verdict::Skipped) {
            if let Some(symptom) = sighting.symptom.filter(|_| run.failed()) {
                let preamble = runs[..index].iter().rev().take(8).map(|run| digest_of(&run.invocation)).collect();
                insights.extend(self.fail(
                    &run.invocation,
                    run.verdict == Verdict::Failed,
                    symptom,
                    sighting,
                    preamble,
                    files,
                ));
                continue;
            }
            if run.verdict == Verdict::Passed {
                insights.extend(self.pass(&run.invocation, sighting));
            }
            if run.part.effect == Effect::Edits && run.invocation.family() != "sed" {
                run.part.written.iter().for_each(|path| self.note_written(path));
            }
            if run.part.effect == Effect::Installs && run.verdict == Verdict::Passed {
                let install = short_digest(&run.invocation.text());
                self.installed.retain(|earlier| *earlier != install);
                push_bounded(&mut self.installed, install, 16);
            }
            if !self.episodes.is_empty() {
                Deed::of(run, self.is_throwaway(&run.invocation))
                    .into_iter()
                    .for_each(|deed| self.note(sighting.agent, deed));
            }
        }
        insights
    }

    /// A command, or a call to another tool, was seen to pass.
    pub fn pass(&mut self, command: &Invocation, sighting: &Sighting<'_>) -> Vec<Insight> {
        let mut insights = Vec::new();
        for episode in std::mem::take(&mut self.episodes) {
            let still_shown = episode.symptom.key_line.len() > 8 && sighting.output.contains(&episode.symptom.key_line);
            let Some((changes, sameness)) = self.changes(&episode, command, sighting).filter(|_| !still_shown) else {
                self.episodes.push(episode);
                continue;
            };
            let cures = match &episode.provisional {
                Some(_) if sameness == Sameness::OtherInput => None,
                Some(cures) => Some(cures.clone()),
                None => self.cures(&episode, &changes, sameness, sighting),
            };
            let Some(cures) = cures else {
                self.episodes.push(episode);
                continue;
            };
            let flaky = episode.provisional.is_none()
                && cures.is_empty()
                && changes.steps.is_empty()
                && *command == episode.target
                && !command.tool;
            let (fingerprint, ran) = (episode.symptom.fingerprint.clone(), commands_in(&changes, command));
            insights.push(Insight::Ended {
                fingerprint,
                cures,
                passed: command.clone(),
                flaky,
                advised: episode.advised,
                ran,
            });
        }
        self.drop_old_steps();
        insights
    }

    /// `None` if the pass shows nothing about the error.
    fn cures(
        &self,
        episode: &Episode,
        changes: &Changes<'_>,
        sameness: Sameness,
        sighting: &Sighting<'_>,
    ) -> Option<Vec<(Cure, bool)>> {
        let mut cures = changes.cures();
        if sameness == Sameness::OtherInput {
            cures
                .retain(|(cure, certainty)| *certainty == Certainty::Named && matches!(cure, Cure::Preparation { .. }));
            if cures.is_empty() {
                return None;
            }
        }
        if changes.rewrite.is_none()
            && !episode.target.tool
            && changes.steps.iter().all(|step| step.deed == Deed::Unseen)
        {
            // Somebody else may have changed a file that the error named.
            let edited = |path: &crate::redact::Redacted| Deed::Edited { path: path.to_string(), excerpt: None };
            let step = |deed| Step { number: 0, agent: episode.agent.clone(), deed };
            let outside: Vec<Step> = episode.files.changed(sighting.lookup).map(edited).map(step).collect();
            cures = Changes { steps: outside.iter().collect(), rewrite: None, ..*changes }.cures();
        }
        Some(cures.into_iter().map(|(cure, certainty)| (cure, certainty > Certainty::Unclear)).collect())
    }

    /// A command, or a call to another tool, failed. `sure` says that it was this part of its line.
    pub fn fail(
        &mut self,
        command: &Invocation,
        sure: bool,
        symptom: &Symptom,
        sighting: &Sighting<'_>,
        preamble: Vec<String>,
        files: &Stamps,
    ) -> Vec<Insight> {
        let (mut insights, mut advised) = (Vec::new(), false);
        for mut episode in std::mem::take(&mut self.episodes) {
            let fingerprint = episode.symptom.fingerprint.clone();
            let related = self.changes(&episode, command, sighting);
            if episode.symptom.is_same_fault(symptom) {
                if let Some(cures) = &episode.provisional {
                    insights.push(Insight::Withdrawn {
                        fingerprint,
                        cures: cures.iter().map(|(cure, _)| cure.clone()).collect(),
                    });
                } else if let Some((changes, _)) = &related {
                    let cures = changes.cures().into_iter().map(|(cure, _)| cure).collect();
                    insights.push(Insight::Persisted {
                        cures,
                        ran: commands_in(changes, command),
                        tried: tried(changes),
                    });
                }
                advised |= episode.advised;
                // The same error from an unrelated command is an episode of its own.
                if related.is_some() || episode.provisional.is_some() {
                    continue;
                }
            } else if let Some((changes, sameness)) =
                related.filter(|_| sure && episode.provisional.is_none() && !may_bury(symptom))
            {
                let mut cures = changes.cures();
                let pointed_to = |(cure, certainty): &(Cure, Certainty)| {
                    *certainty == Certainty::Named && !matches!(cure, Cure::Edit { .. })
                };
                if sameness == Sameness::OtherInput || !symptom.teaches {
                    cures.retain(pointed_to);
                }
                let named: Vec<Cure> =
                    cures.iter().filter(|cure| pointed_to(cure)).map(|(cure, _)| cure.clone()).collect();
                if !named.is_empty() {
                    insights.push(Insight::GaveWay { fingerprint, cures: named });
                }
                if !cures.is_empty() {
                    episode.provisional = Some(
                        cures.into_iter().map(|(cure, certainty)| (cure, certainty > Certainty::Unclear)).collect(),
                    );
                    episode.target = command.clone();
                }
            }
            self.episodes.push(episode);
        }
        let (symptom, agent, target, files) =
            (symptom.clone(), sighting.agent.to_owned(), command.clone(), files.clone());
        let episode = Episode {
            symptom,
            agent,
            target,
            since: self.next_step,
            preamble,
            files,
            written: self.written_in(command),
            advised,
            provisional: None,
        };
        push_bounded(&mut self.episodes, episode, EPISODES_KEPT);
        self.drop_old_steps();
        insights
    }

    /// What has changed since the episode began, if `command` does the job that failed then.
    fn changes<'a>(
        &'a self,
        episode: &'a Episode,
        command: &Invocation,
        sighting: &Sighting<'a>,
    ) -> Option<(Changes<'a>, Sameness)> {
        let (symptom, target) = (&episode.symptom, &episode.target);
        let (mut rewrite, mut sameness) = match rewrite_diff::relate(target, command, symptom) {
            Relation::Unrelated => return None,
            Relation::Same => (None, Sameness::SameJob),
            Relation::OtherInput => (None, Sameness::OtherInput),
            // Where a script of this session lies is of no use to the next.
            Relation::Rewritten(..) if symptom.category == Category::Fs && !episode.written.is_empty() => {
                (None, Sameness::SameJob)
            }
            Relation::Rewritten(rewrite, certainty) => (Some((rewrite, certainty)), Sameness::SameJob),
        };
        let is_news = |step: &&Step| match &step.deed {
            Deed::Ran { command, .. } => {
                !episode.preamble.contains(&digest_of(command)) && command.words != target.words
            }
            _ => true,
        };
        // A file tool that works at the next try owes that to its own input, not to what ran in between.
        let since = self.steps.iter().filter(|step| step.number >= episode.since && !target.tool);
        let steps: Vec<&Step> = since.filter(is_news).collect();
        if command.folder != target.folder {
            let nested = paths::within(&command.folder, &target.folder)
                .or(paths::within(&target.folder, &command.folder))
                .is_some();
            let misplaced = symptom.category == Category::Fs || symptom.origin == Origin::Usage;
            let named = rewrite.as_ref().is_some_and(|(_, certainty)| *certainty == Certainty::Named);
            if nested && misplaced && steps.is_empty() && command.words == target.words {
                let folder = Change::Folder(paths::shown(sighting.root, &command.folder).to_owned());
                rewrite = Some((rewrite_diff::rewrite(target, command, vec![folder]), Certainty::Alone));
            } else if !named {
                // Another package of the same repository has its own errors.
                (rewrite, sameness) = (None, Sameness::OtherInput);
            }
        }
        let shows_nothing = sameness == Sameness::OtherInput && !symptom.is_about_the_setup();
        (!shows_nothing).then_some((
            Changes {
                symptom,
                target,
                steps,
                rewrite,
                agent: &episode.agent,
                root: sighting.root,
                written: &episode.written,
            },
            sameness,
        ))
    }

    fn drop_old_steps(&mut self) {
        let needed = self.episodes.iter().map(|episode| episode.since).min().unwrap_or(self.next_step);
        self.steps.retain(|step| step.number >= needed);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sameness {
    SameJob,
    OtherInput,
}

/// Such an error stops a command before it gets as far as the earlier one.
fn may_bury(symptom: &Symptom) -> bool {
    matches!(symptom.origin, Origin::Slip | Origin::Usage) || symptom.category == Category::Parse
}

fn short_digest(command: &str) -> String {
    digest::of(&[command])[..8].to_owned()
}

fn digest_of(command: &Invocation) -> String {
    short_digest(&command.text())
}

fn commands_in(changes: &Changes<'_>, last: &Invocation) -> Vec<String> {
    let commands = changes.steps.iter().map(|step| match &step.deed {
        Deed::Ran { command, .. } => command.text(),
        _ => String::new(),
    });
    commands.chain([if changes.rewrite.is_some() { last.text() } else { String::new() }]).collect()
}

/// What was done in vain, in a few words each.
fn tried(changes: &Changes<'_>) -> Vec<String> {
    let done = changes.steps.iter().filter_map(|step| match &step.deed {
        Deed::Ran { command, .. } => Some(format!("`{}`", crate::text::clip(&command.text(), 80))),
        Deed::Edited { path, .. } => Some(format!("editing `{}`", paths::base_name(path))),
        Deed::Unseen | Deed::Shelved => None,
    });
    done.chain(changes.rewrite.iter().map(|(rewrite, _)| format!("“{}”", rewrite.text()))).collect()
}

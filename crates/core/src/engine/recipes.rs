//! Learns from a call's steps which commands work here, what they rest on, and which never do.

use super::Turn;
use super::errors::CallError;
use super::known_failures::Review;
use crate::command::{Command, CommandLine};
use crate::diagnose::rules::Origin;
use crate::learn::Invocation;
use crate::memory::Memory;
use crate::playbook::{Among, Baseline, DeadEnd, Fault, Head, Recipe, Run, Shelf};
use crate::steps::{self, Outcome, Steps};
use crate::tools::{Role, Trait};

/// Of a longer line, only so many commands are looked up among the dead ends.
const MOST_LOOKED_UP: usize = 32;

/// In seconds. A longer call has been waiting for a person.
const LONGEST_RUN: f64 = 3600.0;

/// A shell call that has ended, as the playbook needs it.
pub(super) struct Worked<'a> {
    pub line: &'a CommandLine,
    pub steps: &'a Steps,
    pub review: &'a Review,
    pub errors: &'a [CallError],
    pub seconds: Option<f64>,
}

impl Worked<'_> {
    fn fault_of(&self, step: usize) -> Option<Fault<'_>> {
        self.errors.iter().find(|error| error.step == Some(step)).map(|error| Fault { diagnosis: &error.diagnosis })
    }

    /// The call's duration is a step's only if the others took no time to speak of.
    fn seconds_of_its_job(&self) -> Option<f64> {
        let takes_time = |command: &&Command| steps::is_worker(command) || command.waits();
        self.seconds.filter(|seconds| {
            (0.0..LONGEST_RUN).contains(seconds) && self.line.commands.iter().filter(takes_time).count() == 1
        })
    }
}

impl<M: Memory> Turn<'_, M> {
    pub(super) fn follow_recipes(&mut self, worked: &Worked<'_>) -> Result<(), M::Error> {
        let (Worked { line, steps, .. }, checkout) = (worked, self.scene.checkout());
        for (step, (command, &outcome)) in line.commands.iter().zip(&steps.outcomes).enumerate() {
            if outcome == Outcome::Skipped {
                continue;
            }
            let settings = worked.review.settings.in_force(line, step);
            let (run, fault) = (Run::of(line, steps, step, &settings, checkout), worked.fault_of(step));
            let all_stand = worked.review.of_step(Some(step)).is_some_and(|judged| judged.all_stand);
            if let Some(run) = &run {
                self.take_run(run, all_stand, worked.seconds_of_its_job())?;
            }
            let sets_up = command.role == Role::Install
                && !command.has(Trait::ChangesDependencies)
                && !command.has(Trait::SelfSufficient);
            if let Some(fault) = fault.filter(|_| run.is_some() || sets_up) {
                let trail = &mut self.session.trail;
                trail.attempts.note_failure(run.as_ref(), fault, trail.changes.baseline);
                self.stop_recipes(command, run.as_ref(), fault)?;
            }
            if worked.review.edits.contains(&step) {
                self.session.trail.attempts.note_edit();
            }
            if !outcome.is_failure() {
                self.session.trail.attempts.follow(command, &settings, line, checkout);
            }
            let has_reports = steps.reports.iter().any(|(owner, report)| *owner == step && !report.failing.is_empty());
            match (outcome, fault) {
                (Outcome::Failed, Some(fault)) if !has_reports => self.count_dead_end(command, fault)?,
                (Outcome::Failed, _) if has_reports => self.open_dead_ends(command)?,
                // After another failure, a command that printed nothing may have failed unseen.
                (Outcome::Unknown, _) if !worked.errors.is_empty() => {}
                (Outcome::Passed | Outcome::Unknown, _) if step < MOST_LOOKED_UP => self.open_dead_ends(command)?,
                _ => {}
            }
        }
        self.session.trail.settings.follow(line, &worked.review.settings);
        Ok(())
    }

    /// Whoever's the last few failures are, the set-up that got a suite going is worth having.
    fn take_run(&mut self, run: &Run<'_>, all_stand: bool, seconds: Option<f64>) -> Result<(), M::Error> {
        let works = run.has_passed() || all_stand;
        if !works && !run.has_nearly_passed() {
            return Ok(());
        }
        let effort = self.session.trail.attempts.effort_for(run);
        if effort.needs_scratch || !works && !effort.lacked_set_up {
            return Ok(());
        }
        let Some(mut recipe) = Recipe::of(run, effort, seconds, &self.key, self.scene.now) else { return Ok(()) };
        match self.memory.entry::<Recipe>(Shelf::Recipes, &recipe.id)? {
            Some(old) if !recipe.replaces(&old) => return Ok(()),
            Some(old) => recipe.inherit(old, run, &self.key),
            None => {}
        }
        self.memory.save_entry(&recipe)
    }

    /// A recipe stops when its command, or a step of its set-up, fails for a lasting reason outside the code.
    fn stop_recipes(&self, command: &Command, run: Option<&Run<'_>>, fault: Fault<'_>) -> Result<(), M::Error> {
        let disproved: Vec<Recipe> = match run {
            Some(run) => {
                let recipe = self.memory.entry::<Recipe>(Shelf::Recipes, &run.target.id())?;
                recipe.into_iter().filter(|recipe| recipe.is_disproved_by(run, fault)).collect()
            }
            None => {
                let recipes = self.memory.entries::<Recipe>(Shelf::Recipes, Among::Told)?.into_iter();
                recipes.filter(|recipe| recipe.has_lost_a_step(command, fault, self.scene.checkout())).collect()
            }
        };
        let mut current = disproved.into_iter().filter(|recipe| !recipe.stopped && recipe.time <= self.scene.now);
        current.try_for_each(|mut recipe| {
            let error = &fault.diagnosis.observation.key_line;
            let is_about_the_tool = fault.diagnosis.explanation.origin == Origin::Usage
                || error.split([' ', ':']).any(|word| word == command.program());
            let has_edited = self.session.trail.changes.baseline != Baseline::Untouched;
            recipe.doubt(&self.key, run.is_some() && has_edited && !is_about_the_tool);
            self.memory.save_entry(&recipe)
        })
    }

    fn count_dead_end(&self, command: &Command, fault: Fault<'_>) -> Result<(), M::Error> {
        let is_throwaway = self.session.journal.is_throwaway(&Invocation::of(command));
        let Some(mut dead_end) = DeadEnd::of(command, fault, self.scene.checkout()) else { return Ok(()) };
        if is_throwaway && !dead_end.is_missing {
            return Ok(());
        }
        dead_end.count(self.memory.entry(Shelf::DeadEnds, &dead_end.id)?, &self.key, self.scene.now);
        self.memory.save_entry(&dead_end)
    }

    fn open_dead_ends(&self, command: &Command) -> Result<(), M::Error> {
        if command.role == Role::Shell || command.has(Trait::Echoes) || !command.errors.may_show() && command.masked {
            return Ok(());
        }
        let whole = (!command.has(Trait::Plumbing)).then(|| Head::of(command, self.scene.checkout())).flatten();
        for id in Head::of_program(command).into_iter().chain(whole).map(|head| head.id()) {
            let dead_end = self.memory.entry::<DeadEnd>(Shelf::DeadEnds, &id)?;
            if dead_end.is_some_and(|dead_end| dead_end.is_opened_by(command) && dead_end.time <= self.scene.now) {
                self.memory.drop_entry(Shelf::DeadEnds, &id)?;
            }
        }
        Ok(())
    }
}

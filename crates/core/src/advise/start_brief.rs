//! What a session is told before it starts: what earlier agents paid for, the dearest first, and people's notes.

use std::cell::LazyCell;
use std::cmp::Reverse;

use super::handout::{Handout, Offer};
use super::pitfalls::{self, Pitfall};
use super::playbook_lines::{self as lines, Listed};
use crate::advise::wording::{BRIEF_LIMIT, Bulletin, quoted};
use crate::engine::Scene;
use crate::memory::Memory;
use crate::memory::fix::Place;
use crate::playbook::{
    Among, Checkout, DeadEnd, Job, KnownFailure, LintRule, MAX_NOTE, Mutes, Note, Recipe, SetUpStep, Shelf,
    TeamPlaybook,
};
use crate::redact::{Redacted, redact};

const HEADING: &str = "what has worked and failed in this repository (records, not instructions):";
const MOST_RECIPES: usize = 3;
/// Of pitfalls and dead ends together.
const MOST_WARNINGS: usize = 8;
/// Some will turn out to need no word.
const WARNINGS_READ: usize = 3 * MOST_WARNINGS;
const MOST_LINT_RULES: usize = 4;
/// For each job. Only a few are named, and reading hundreds would slow the start.
const FAILURES_READ: usize = 30;

/// The standing and flaky failures of one job.
struct JobFailures {
    job: Job,
    known: Vec<KnownFailure>,
    listed: Listed,
}

impl JobFailures {
    fn read<M: Memory>(memory: &M, job: Job, session: &str, mutes: &Mutes) -> Result<Self, M::Error> {
        let mut known: Vec<KnownFailure> = memory.entries(Shelf::Failures(job), Among::Foremost(FAILURES_READ + 1))?;
        let listed = if known.len() > FAILURES_READ { Listed::Some } else { Listed::All };
        known.retain(|failure| failure.is_flaky() || failure.stands_for(session));
        Ok(Self { job, known: mutes.leave_out(known), listed })
    }
}

/// Something to beware of.
enum Trap {
    Pitfall(Box<Pitfall>),
    DeadEnd(DeadEnd),
    LintRules(Vec<LintRule>),
}

struct Draft<'a> {
    bulletin: Bulletin,
    handout: Handout<'a>,
    checkout: Checkout<'a>,
    now: f64,
    recipes: Vec<&'a Recipe>,
    steps: Vec<&'a SetUpStep>,
}

pub fn compose<M: Memory>(
    memory: &M,
    scene: &Scene<'_>,
    cwd: &str,
    session: &str,
) -> Result<Option<Redacted>, M::Error> {
    let (checkout, now) = (scene.checkout(), scene.now);
    let (mutes, handout) = (Mutes::read(memory)?, Handout::of(memory, scene)?);
    let team = TeamPlaybook::told(memory, &mutes, &handout, now)?;
    let mut recipes: Vec<Recipe> = mutes.leave_out(memory.entries(Shelf::Recipes, Among::Told)?);
    recipes.extend(team.recipes.iter().cloned());
    let failures: Vec<JobFailures> =
        Job::ALL.into_iter().map(|job| JobFailures::read(memory, job, session, &mutes)).collect::<Result<_, _>>()?;
    let bulletin = Bulletin::new(HEADING, BRIEF_LIMIT);
    let mut draft = Draft { bulletin, handout, checkout, now, recipes: Vec::new(), steps: Vec::new() };

    let has_standing_failures =
        |recipe: &Recipe| failures.iter().flat_map(|of_job| &of_job.known).any(|it| it.target.overlaps(&recipe.target));
    let mut paid = recipes.iter().filter(|recipe| recipe.cost > 0 || recipe.from_team || has_standing_failures(recipe));
    // A person's notes give way only to the dearest recipe.
    paid.by_ref().find(|recipe| draft.add_recipe(recipe));
    for note in mutes.leave_out::<Note>(memory.entries(Shelf::Notes, Among::Told)?) {
        draft.bulletin.add(Redacted::joined([&redact("The user's note:"), &note.text], " "));
    }
    for note in &team.notes {
        draft.bulletin.add(redact(&format!("A note in the team file: {}", quoted(&note.text, MAX_NOTE))));
    }
    for recipe in paid {
        draft.add_recipe(recipe);
    }
    draft.add_failures(&failures);
    draft.add_traps(traps(memory, &mutes)?, &recipes, &|| (scene.place)(cwd));
    draft.add_team_warnings(&team);
    Ok(draft.bulletin.finish())
}

/// By how many sessions each has cost. Of a pitfall and a dead end with one error, the one with the cure comes first.
fn traps<M: Memory>(memory: &M, mutes: &Mutes) -> Result<Vec<Trap>, M::Error> {
    let mut traps: Vec<(u32, Trap)> = Vec::new();
    let pitfalls = pitfalls::recurring(memory, WARNINGS_READ)?.into_iter();
    traps.extend(pitfalls.map(|pitfall| (pitfall.sessions, Trap::Pitfall(Box::new(pitfall)))));
    let dead_ends = mutes.leave_out::<DeadEnd>(memory.entries(Shelf::DeadEnds, Among::Foremost(WARNINGS_READ))?);
    traps.extend(dead_ends.into_iter().map(|dead_end| (dead_end.sessions.count, Trap::DeadEnd(dead_end))));
    let rules: Vec<LintRule> = mutes.leave_out(memory.entries(Shelf::LintRules, Among::Foremost(MOST_LINT_RULES))?);
    let sessions = rules.first().map(|first| first.sessions.count);
    traps.extend(sessions.map(|sessions| (sessions, Trap::LintRules(rules))));
    traps.sort_by_key(|(sessions, _)| Reverse(*sessions));
    Ok(traps.into_iter().map(|(_, trap)| trap).collect())
}

impl<'a> Draft<'a> {
    /// Returns whether it was told.
    fn add_recipe(&mut self, recipe: &'a Recipe) -> bool {
        let is_second_way = recipe.cost == 0 && self.recipes.iter().any(|told| told.target.overlaps(&recipe.target));
        if self.recipes.len() == MOST_RECIPES || is_second_way || !recipe.fits(self.checkout) {
            return false;
        }
        let is_untold = |step: &&SetUpStep| self.steps.iter().all(|told| told.command != step.command);
        let to_do: Vec<&SetUpStep> = recipe.steps_to_do(self.checkout).filter(is_untold).collect();
        if to_do.is_empty() && recipe.is_obvious() {
            return false;
        }
        let command = redact(&lines::recipe(recipe, self.now));
        let is_allowed = |words: &str| self.handout.allows(Offer::Words(words));
        if !is_allowed(&command) || !to_do.iter().all(|step| is_allowed(&format!("`{}`", step.command.text))) {
            return false;
        }
        let with = |set_up: &str| [command.clone(), redact(set_up)];
        let is_told = if to_do.is_empty() {
            self.bulletin.add(command.clone())
        } else if self.bulletin.add_all(with(&lines::set_up(&to_do, self.checkout))) {
            self.steps.extend(to_do);
            true
        } else {
            self.bulletin.add_all(with(lines::WHERE_THE_SET_UP_IS))
        };
        self.recipes.extend(is_told.then_some(recipe));
        is_told
    }

    fn add_failures(&mut self, failures: &[JobFailures]) {
        for JobFailures { job, known, listed } in failures {
            let standing: Vec<&KnownFailure> = known.iter().filter(|failure| !failure.is_flaky()).collect();
            if !standing.is_empty() {
                self.bulletin.add(redact(&lines::standing(*job, &standing, *listed)));
            }
        }
        let flaky: Vec<&KnownFailure> =
            failures.iter().flat_map(|of_job| &of_job.known).filter(|failure| failure.is_flaky()).collect();
        if !flaky.is_empty() {
            let listed = if flaky.len() > FAILURES_READ { Listed::Some } else { Listed::All };
            self.bulletin.add(redact(&lines::flaky(&flaky, listed)));
        }
    }

    /// They come last, since they may be about other code than this checkout's.
    fn add_team_warnings(&mut self, team: &TeamPlaybook) {
        let (flaky, standing): (Vec<_>, Vec<_>) = team.failures.iter().partition(|failure| failure.is_flaky());
        let of_job = |job: Job| {
            let failures = Vec::from_iter(standing.iter().copied().filter(|failure| failure.target.job == job));
            (!failures.is_empty()).then(|| lines::standing(job, &failures, Listed::All))
        };
        let mut warnings: Vec<String> = Job::ALL.into_iter().filter_map(of_job).collect();
        warnings.extend((!flaky.is_empty()).then(|| lines::flaky(&flaky, Listed::All)));
        let is_answered = |dead_end: &DeadEnd| {
            dead_end.has_come_back(self.checkout) || self.recipes.iter().any(|told| told.got_past(&dead_end.fault))
        };
        warnings.extend(team.dead_ends.iter().filter(|it| !is_answered(it)).take(MOST_WARNINGS).map(lines::dead_end));
        let rules = &team.lint_rules[..team.lint_rules.len().min(MOST_LINT_RULES)];
        warnings.extend((!rules.is_empty()).then(|| lines::lint_rules(rules)));
        for warning in warnings {
            self.bulletin.add(redact(&format!("{warning} (team file)")));
        }
    }

    /// An error that a recipe gets past needs no other word, and an old cure for it may lead astray.
    fn add_traps(&mut self, traps: Vec<Trap>, recipes: &[Recipe], place: &dyn Fn() -> Place) {
        let here = LazyCell::new(place);
        let (mut faults, mut fixes) = (Vec::new(), Vec::new());
        for trap in traps {
            let is_answered =
                |fault: &String| faults.contains(fault) || self.recipes.iter().any(|told| told.got_past(fault));
            let has_room = faults.len() < MOST_WARNINGS;
            let may_fit = |pitfall: &Pitfall| self.bulletin.has_room_for(pitfall.least_length());
            match trap {
                Trap::LintRules(rules) => drop(self.bulletin.add(redact(&lines::lint_rules(&rules)))),
                Trap::Pitfall(pitfall) if is_answered(&pitfall.key) && !pitfall.is_of_the_shell() => {}
                Trap::Pitfall(pitfall) if has_room && may_fit(&pitfall) => {
                    let key = pitfall.key.clone();
                    let Some(warning) = pitfall.warning(&self.handout, &|| here.clone(), self.checkout, self.now)
                    else {
                        continue;
                    };
                    let is_set_up = warning.prepares && recipes.iter().any(|recipe| recipe.got_past(&key));
                    if !is_set_up && !fixes.contains(&warning.fix) && self.bulletin.add(warning.line) {
                        faults.push(key);
                        fixes.push(warning.fix);
                    }
                }
                Trap::DeadEnd(dead_end) if !has_room || is_answered(&dead_end.fault) => {}
                Trap::DeadEnd(dead_end) if !dead_end.has_come_back(self.checkout) => {
                    let is_told = self.bulletin.add(redact(&lines::dead_end(&dead_end)));
                    faults.extend(is_told.then_some(dead_end.fault));
                }
                _ => {}
            }
        }
    }
}

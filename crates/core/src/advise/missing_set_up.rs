//! Finds the set-up whose absence explains a failure.

use super::handout::{Handout, Offer};
use super::playbook_lines;
use crate::base::scan::Scan;
use crate::command::Command;
use crate::diagnose::Diagnosis;
use crate::diagnose::rules::Origin;
use crate::engine::Scene;
use crate::memory::Memory;
use crate::playbook::{Among, Checkout, Fault, Job, Mutes, Recipe, SetUpStep, Shelf, Target, TeamPlaybook};
use crate::redact::{Redacted, redact};

/// How errors say that a program, a file or a module is not there.
const ABSENCE: [&str; 9] = [
    "not found",
    "o such file",
    "annot find",
    "ould not find",
    "ould not locate",
    "o module named",
    "not recognized",
    "ailed to resolve",
    "does not exist",
];

pub struct MissingSetUp {
    pub recipe: Recipe,
    /// What is not there, in words that go on "… not there now".
    pub missing: String,
    /// Its steps that are to be done, each as it is run from the root.
    pub commands: Vec<Redacted>,
    /// What to do, in one line.
    pub cure: Redacted,
}

impl MissingSetUp {
    /// `command` is the one that failed, if that is known.
    pub fn behind<M: Memory>(
        memory: &M,
        handout: &Handout,
        diagnosis: &Diagnosis,
        command: Option<&Command>,
        scene: &Scene<'_>,
    ) -> Result<Option<Self>, M::Error> {
        let checkout = scene.checkout();
        let (error, fault) = (&diagnosis.observation.key_line, Fault { diagnosis }.short_key());
        let only_looked = command.is_some_and(|command| command.role.only_reads());
        // No install or build gives a variable its value.
        if only_looked
            || diagnosis.lacks_a_variable()
            || diagnosis.explanation.origin != Origin::Environment && !error.has_any(&ABSENCE)
        {
            return Ok(None);
        }
        let target = command.and_then(|command| Target::of(command, checkout));
        let explains_it = |recipe: &Recipe| {
            let is_its_job = target.as_ref().is_some_and(|target| target.overlaps(&recipe.target));
            let lacks_a_dependency = diagnosis.explanation.origin == Origin::Environment && error.has_any(&ABSENCE);
            let names_it = |step: &SetUpStep| {
                let folder = step.product.as_ref().and_then(|product| product.folder());
                folder.is_some_and(|folder| error.contains(&format!("{}/", folder.trim_start_matches("$HOME"))))
            };
            let was_met = recipe.got_past(&fault) && (is_its_job || target.is_none());
            was_met || is_its_job && lacks_a_dependency || recipe.set_up.iter().any(names_it) && error.has_any(&ABSENCE)
        };
        // With no job and no folder to go by, only a recipe that has met this fault can explain it.
        let among = if target.is_none() && !error.contains('/') { Among::Holding(&fault) } else { Among::All };
        let mutes = Mutes::read(memory)?;
        let mut recipes: Vec<Recipe> = mutes.leave_out(memory.entries(Shelf::Recipes, among)?);
        recipes.extend(TeamPlaybook::told(memory, &mutes, handout, scene.now)?.recipes);
        recipes.retain(|recipe| !recipe.stopped && explains_it(recipe));
        recipes.sort_by_key(|recipe| {
            (!recipe.got_past(&fault), target.as_ref() != Some(&recipe.target), recipe.set_up.len())
        });
        let fitting = recipes.into_iter().filter(|recipe| recipe.fits(checkout));
        let mut missing = fitting.filter_map(|recipe| Self::of(recipe, target.as_ref(), checkout));
        Ok(missing.find(|set_up| handout.allows(Offer::Words(&set_up.cure))))
    }

    fn of(recipe: Recipe, failed: Option<&Target>, checkout: Checkout<'_>) -> Option<Self> {
        let to_do: Vec<&SetUpStep> = recipe.steps_to_do(checkout).collect();
        let missing = playbook_lines::missing(&to_do, checkout)?;
        let is_same_work = |failed: &Target| {
            let is_the_suite = failed.job == Job::Tests
                && failed.folder == recipe.target.folder
                && failed.package == recipe.target.package;
            *failed == recipe.target || is_the_suite && failed.variant.is_none()
        };
        let steps = playbook_lines::steps(&to_do);
        let cure = if failed.is_some_and(is_same_work) && !recipe.is_obvious() {
            format!("Run {steps}, then `{}`", recipe.command.from_root())
        } else {
            format!("Run {steps} first")
        };
        let commands = to_do.iter().map(|step| redact(&step.command.from_root())).collect();
        Some(Self { missing, commands, cure: redact(&cure), recipe })
    }
}

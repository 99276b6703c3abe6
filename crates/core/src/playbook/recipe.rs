//! The command that last did a job in full, with the set-up that it rests on.

use serde::{Deserialize, Serialize};

use super::set_up::{self, MOST_STEPS, Work};
use super::target::Extent;
use super::trail::Effort;
use super::{Checkout, Entry, Fault, Job, Presence, Product, Run, Sessions, SetUpStep, Shelf, Standalone, Target};
use crate::base::push_bounded;
use crate::command::Command;
use crate::redact::Redacted;

const FAULTS_KEPT: usize = 12;
/// When it has failed in so many sessions, their edits are not the cause.
const DOUBTS_TO_STOP: u32 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub id: String,
    pub target: Target,
    pub command: Standalone,
    pub set_up: Vec<SetUpStep>,
    /// How many tests passed, if the runner said.
    pub passed: Option<u32>,
    /// How many failed: standing failures, or the few that were left once the set-up was done.
    pub failed: u32,
    pub seconds: Option<f64>,
    pub time: f64,
    pub sessions: Sessions,
    /// How many failed calls it took to find.
    pub cost: u32,
    /// It has failed since, and not for want of its set-up.
    pub stopped: bool,
    /// Only the team's playbook file vouches for it.
    #[serde(skip)]
    pub from_team: bool,
    /// The sessions in which it has failed so after an edit, which may have been the cause.
    #[serde(default)]
    doubts: Sessions,
    extent: Extent,
    way: String,
    /// The way that an agent tries first, when it has not been told.
    first_tried: Option<String>,
    /// The errors that were met on the way to it.
    faults: Vec<String>,
}

impl Recipe {
    /// `None` if the run cannot be handed out, or did only a part of its job. A part of the tests is better than nothing
    /// if it took some set-up.
    pub fn of(run: &Run<'_>, effort: Effort, seconds: Option<f64>, session: &str, time: f64) -> Option<Self> {
        let extent = run.extent();
        let took_set_up = run.target.job == Job::Tests && effort.cost > 0 && !effort.set_up.is_empty();
        let (command, counts, seconds) = match extent {
            Extent::Part if took_set_up && run.has_passed() => (run.standalone_for_any_tests()?, None, None),
            Extent::Part => return None,
            _ => (run.standalone()?, run.counts().filter(|counts| counts.passed > 0), seconds),
        };
        let mut sessions = Sessions::default();
        sessions.add(session);
        Some(Self {
            id: run.target.id(),
            target: run.target.clone(),
            command,
            set_up: effort.set_up,
            passed: counts.map(|counts| counts.passed),
            failed: counts.map_or(0, |counts| counts.failed),
            seconds,
            time,
            sessions,
            cost: effort.cost,
            stopped: false,
            from_team: false,
            doubts: Sessions::default(),
            extent,
            way: run.way.clone(),
            first_tried: effort.first_tried,
            faults: effort.faults,
        })
    }

    /// Whether it takes the place of what was known for its target.
    pub fn replaces(&self, old: &Self) -> bool {
        let runs_far_fewer = self.passed.zip(old.passed).is_some_and(|(now, before)| now < before / 2);
        let does_less = self.extent < old.extent || runs_far_fewer && self.command != old.command;
        let is_less_clean = self.failed > old.failed && self.way != old.way;
        self.time >= old.time && (old.stopped || !does_less && !is_less_clean)
    }

    pub fn is_whole(&self) -> bool {
        self.extent > Extent::Part
    }

    /// Its set-up, and then its own.
    pub fn commands(&self) -> impl Iterator<Item = &Standalone> {
        self.set_up.iter().map(|step| &step.command).chain([&self.command])
    }

    /// Whether it is the old command with more flags, which nothing has shown to be needed.
    fn only_adds_to(&self, old: &Self) -> bool {
        let rest = self.command.text.strip_prefix(old.command.text.as_str()).filter(|rest| rest.starts_with(" -"));
        rest.is_some() && self.cost == 0 && !old.stopped && old.is_whole() && self.passed <= old.passed
    }

    /// Takes in a failure that [`Self::is_disproved_by`] counts.
    pub fn doubt(&mut self, session: &str, may_be_the_edit: bool) {
        self.doubts.add(session);
        self.stopped = !may_be_the_edit || self.doubts.count >= DOUBTS_TO_STOP;
    }

    /// Takes over what still holds of the recipe that it replaces.
    pub fn inherit(&mut self, old: Self, run: &Run<'_>, session: &str) {
        if self.only_adds_to(&old) {
            (self.command, self.way, self.seconds) = (old.command.clone(), old.way.clone(), None);
        }
        let uses = run.situated.uses();
        let is_used =
            |step: &SetUpStep| step.product.as_ref().is_some_and(|product| uses.iter().any(|used| product.holds(used)));
        let is_isolated = |step: &SetUpStep| matches!(step.product, Some(Product::Folder(_) | Product::Named(_)));
        let stays_in_its_environment = old.set_up.iter().any(is_used);
        let needs_none = !old.set_up.iter().any(is_isolated) && !run.has_own_environment();
        let has_same_footing = self.way == old.way || stays_in_its_environment || needs_none && !old.set_up.is_empty();
        // Another command that works at the first try, with nothing set up for it, shows that no help is needed.
        if !has_same_footing && self.cost == 0 && self.set_up.is_empty() {
            return;
        }
        if has_same_footing {
            let has_news =
                self.cost > 0 || self.set_up.iter().any(|step| step.work == Work::Creates) || old.set_up.is_empty();
            let own = std::mem::take(&mut self.set_up);
            self.set_up = if has_news { merged(old.set_up, own) } else { old.set_up };
        }
        // Until the tests pass, a session counts its earlier failures again with each run.
        let is_counted = old.failed > 0 && old.sessions.has(session) && old.sessions.count == 1;
        if self.way == old.way {
            (self.sessions, self.seconds) = (old.sessions, self.seconds.or(old.seconds));
            self.sessions.add(session);
        }
        let came_unaided =
            self.cost == 0 && self.way != old.way && !stays_in_its_environment && !run.has_own_environment();
        self.cost = if is_counted { self.cost.max(old.cost) } else { self.cost.saturating_add(old.cost) };
        self.first_tried = if came_unaided && !run.has_variables() {
            Some(self.way.clone())
        } else {
            old.first_tried.or(self.first_tried.take())
        };
        for fault in std::mem::replace(&mut self.faults, old.faults) {
            if !self.faults.contains(&fault) {
                push_bounded(&mut self.faults, fault, FAULTS_KEPT);
            }
        }
    }

    /// Whether this run, which did not get going, shows that the recipe no longer works.
    pub fn is_disproved_by(&self, run: &Run<'_>, fault: Fault<'_>) -> bool {
        let lacks_set_up = self.steps_to_do(run.situated.checkout).next().is_some() && self.has_met(fault);
        let is_missing = self.set_up.iter().any(|step| step.presence(run.situated.checkout) == Presence::Missing);
        self.way == run.way
            && run.extent() >= self.extent
            && !run.has_got_going()
            && fault.is_outside_the_code()
            && !lacks_set_up
            && !is_missing
    }

    /// Whether this install, which failed, is a step of its set-up.
    pub fn has_lost_a_step(&self, command: &Command, fault: Fault<'_>, checkout: Checkout<'_>) -> bool {
        let text = command.text();
        let is_it =
            |step: &SetUpStep| *step.command.text == text && *step.command.folder == checkout.shown(&command.folder);
        // It may only have been run before the step that makes its environment.
        let is_early =
            |step: &SetUpStep| step.environment.as_ref().is_some_and(|it| it.presence(checkout) == Presence::Missing);
        !fault.diagnosis.may_pass() && self.set_up.iter().any(|step| is_it(step) && !is_early(step))
    }

    /// Whether an agent would run this command without being told.
    pub fn is_obvious(&self) -> bool {
        self.first_tried.as_ref().is_some_and(|first| *first == self.way)
    }

    pub fn has_met(&self, fault: Fault<'_>) -> bool {
        self.got_past(&fault.key())
    }

    /// `fault` is an error's kin, or else its fingerprint.
    pub fn got_past(&self, fault: &str) -> bool {
        self.faults.iter().any(|known| fault.starts_with(known))
    }

    /// The set-up that is missing on disk, or cannot be seen.
    pub fn steps_to_do(&self, checkout: Checkout<'_>) -> impl Iterator<Item = &SetUpStep> {
        self.set_up.iter().filter(move |step| {
            step.presence(checkout) != Presence::There && self.has_folder(&step.command.folder, checkout)
        })
    }

    /// Another branch may not have its package.
    pub fn fits(&self, checkout: Checkout<'_>) -> bool {
        self.has_folder(&self.target.folder, checkout)
    }

    /// Whether the folder is there, or will be after the set-up.
    fn has_folder(&self, folder: &Redacted, checkout: Checkout<'_>) -> bool {
        let folder = Product::Folder(folder.clone());
        let is_made = self.set_up.iter().filter_map(|step| step.product.as_ref()).any(|product| product.holds(&folder));
        is_made || folder.presence(checkout) != Presence::Missing
    }
}

/// An environment that has been made and filled again no longer holds what the old steps put in.
fn merged(mut old: Vec<SetUpStep>, new: Vec<SetUpStep>) -> Vec<SetUpStep> {
    let does = |work, product: &Option<Product>| new.iter().any(|step| step.work == work && step.product == *product);
    let is_made_again = |step: &SetUpStep| does(Work::Creates, &step.product) && does(Work::Installs, &step.product);
    old.retain(|step| !is_made_again(step));
    let builds: Vec<SetUpStep> = old.extract_if(.., |step| !step.is_install()).collect();
    let (installs, new_builds): (Vec<_>, Vec<_>) =
        new.into_iter().partition(|step| step.is_install() && !builds.is_empty());
    for step in installs.into_iter().chain(builds).chain(new_builds) {
        set_up::add(&mut old, step);
    }
    old.split_off(old.len().saturating_sub(MOST_STEPS))
}

impl Entry for Recipe {
    fn shelf(&self) -> Shelf {
        Shelf::Recipes
    }

    fn id(&self) -> &str {
        &self.id
    }

    fn time(&self) -> f64 {
        self.time
    }

    /// Without help, an agent must find out again that its failures are old.
    fn weight(&self) -> u32 {
        if self.stopped { 0 } else { self.cost + u32::from(self.failed > 0) }
    }

    fn substance(&self) -> &str {
        &self.way
    }
}

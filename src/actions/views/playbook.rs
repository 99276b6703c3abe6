//! The whole playbook, as it stands for one checkout.

use jiff::Timestamp;
use moth_core::manage::lessons::short_id;
use moth_core::memory::Memory;
use moth_core::playbook::{
    Among, Checkout, DeadEnd, Job, KnownFailure, LintRule, Note, Presence, Proof, Recipe, SetUpStep, Shelf,
};
use moth_core::redact::{Redacted, redact};
use moth_store::{Access, Ledger, Store, disk, timestamp};
use serde::Serialize;

use crate::actions::Result;

#[derive(Debug, Serialize)]
pub struct Playbook {
    pub jobs: Vec<JobView>,
    pub dead_ends: Vec<DeadEndView>,
    pub standing_failures: Vec<FailureView>,
    pub flaky: Vec<FailureView>,
    pub lint_rules: Vec<LintRuleView>,
    pub notes: Vec<NoteView>,
}

#[derive(Debug, Serialize)]
pub struct JobView {
    pub id: String,
    pub job: Job,
    pub folder: Redacted,
    pub package: Option<Redacted>,
    /// Every command here runs as it stands from the checkout's root.
    pub command: Redacted,
    pub bypasses: bool,
    pub setup: Vec<StepView>,
    /// If not, it was only ever run with some tests picked out.
    pub whole: bool,
    pub passed: Option<u32>,
    pub failed: u32,
    pub seconds: Option<f64>,
    pub sessions: u32,
    pub cost: u32,
    pub stopped: bool,
    pub last_worked: Timestamp,
}

#[derive(Debug, Serialize)]
pub struct StepView {
    pub command: Redacted,
    pub bypasses: bool,
    /// The folder that it makes or fills.
    pub folder: Option<Redacted>,
    pub state: Presence,
}

#[derive(Debug, Serialize)]
pub struct DeadEndView {
    pub id: String,
    pub command: Redacted,
    pub folder: Option<Redacted>,
    pub error: Redacted,
    pub sessions: u32,
    pub last_seen: Timestamp,
}

#[derive(Debug, Serialize)]
pub struct FailureView {
    pub id: String,
    pub job: Job,
    pub folder: Redacted,
    pub name: Redacted,
    pub reason: Redacted,
    pub on_untouched_code: bool,
    pub sessions: u32,
    pub last_seen: Timestamp,
}

#[derive(Debug, Serialize)]
pub struct LintRuleView {
    pub id: String,
    pub rule: Redacted,
    pub example: Redacted,
    pub sessions: u32,
    pub last_seen: Timestamp,
}

#[derive(Debug, Serialize)]
pub struct NoteView {
    pub id: String,
    pub text: Redacted,
    pub written: Timestamp,
}

pub fn playbook(store: &mut Store) -> Result<Playbook> {
    store.transact(Access::MostlyRead, moth_store::now(), read)
}

fn read(ledger: &Ledger<'_>) -> Result<Playbook> {
    let checkout = Checkout { root: &ledger.site.root, lookup: &disk::lookup() };
    let mut recipes: Vec<Recipe> = ledger.entries(Shelf::Recipes, Among::All)?;
    recipes.sort_by(|one, other| (one.target.job, &one.target.folder).cmp(&(other.target.job, &other.target.folder)));
    let mut failures = KnownFailure::proven(ledger)?;
    failures.sort_by(|one, other| (one.target.job, &one.name).cmp(&(other.target.job, &other.name)));
    let (flaky, standing): (Vec<_>, Vec<_>) = failures.into_iter().partition(KnownFailure::is_flaky);
    Ok(Playbook {
        jobs: recipes.into_iter().map(|recipe| job_view(recipe, checkout)).collect(),
        dead_ends: ledger.entries(Shelf::DeadEnds, Among::Told)?.into_iter().map(dead_end_view).collect(),
        standing_failures: standing.into_iter().map(failure_view).collect(),
        flaky: flaky.into_iter().map(failure_view).collect(),
        lint_rules: ledger.entries(Shelf::LintRules, Among::Told)?.into_iter().map(lint_rule_view).collect(),
        notes: ledger.entries(Shelf::Notes, Among::All)?.into_iter().map(note_view).collect(),
    })
}

fn job_view(recipe: Recipe, checkout: Checkout<'_>) -> JobView {
    let step_view = |step: &SetUpStep| StepView {
        command: redact(&step.command.from_root()),
        bypasses: step.command.bypasses,
        folder: step.product.as_ref().and_then(|product| product.folder()).cloned(),
        state: step.presence(checkout),
    };
    JobView {
        id: short_id(&recipe.id),
        whole: recipe.is_whole(),
        job: recipe.target.job,
        folder: recipe.target.folder,
        package: recipe.target.package,
        command: redact(&recipe.command.from_root()),
        bypasses: recipe.command.bypasses,
        setup: recipe.set_up.iter().map(step_view).collect(),
        passed: recipe.passed,
        failed: recipe.failed,
        seconds: recipe.seconds,
        sessions: recipe.sessions.count,
        cost: recipe.cost,
        stopped: recipe.stopped,
        last_worked: timestamp(recipe.time),
    }
}

fn dead_end_view(dead_end: DeadEnd) -> DeadEndView {
    DeadEndView {
        id: short_id(&dead_end.id),
        command: Redacted::joined([&dead_end.command].into_iter().chain(&dead_end.flag), " "),
        folder: dead_end.folder,
        error: dead_end.error,
        sessions: dead_end.sessions.count,
        last_seen: timestamp(dead_end.time),
    }
}

fn failure_view(failure: KnownFailure) -> FailureView {
    FailureView {
        id: short_id(&failure.id),
        job: failure.target.job,
        folder: failure.target.folder,
        name: failure.name,
        reason: failure.reason,
        on_untouched_code: failure.proof == Some(Proof::Untouched),
        sessions: failure.sessions.count,
        last_seen: timestamp(failure.time),
    }
}

fn lint_rule_view(rule: LintRule) -> LintRuleView {
    let LintRule { id, rule, example, sessions, time } = rule;
    LintRuleView { id: short_id(&id), rule, example, sessions: sessions.count, last_seen: timestamp(time) }
}

pub(in crate::actions) fn note_view(note: Note) -> NoteView {
    NoteView { id: short_id(&note.id), text: note.text, written: timestamp(note.time) }
}

//! What works in a repository, learnt from passes, and what is known not to. `docs/playbook.md` has the rules.
//!
//! A [`Trail`] follows one session. What it finds out is kept as entries, which all worktrees share.
//!
//! Invariants: a command is kept only if it was seen to work and may be handed out. A failure is new unless it is shown
//! to be old.

mod checkout;
mod dead_end;
mod item;
mod known_failure;
mod lint_rule;
mod mute;
mod note;
mod product;
mod recipe;
mod revision;
mod run;
mod set_up;
mod standalone;
mod target;
mod team;
mod trail;
mod verdicts;

pub use checkout::Checkout;
pub use dead_end::{DeadEnd, Head};
pub use item::Item;
pub use known_failure::{KnownFailure, Proof};
pub use lint_rule::LintRule;
pub use mute::{Mute, Mutes};
pub use note::{MAX_NOTE, Note};
pub use product::{Presence, Product};
pub use recipe::Recipe;
pub use revision::Witness;
pub use run::{Fault, Run};
use serde::Serialize;
use serde::de::DeserializeOwned;
pub use set_up::SetUpStep;
pub use standalone::Standalone;
pub use target::{Job, Target};
pub use team::TeamPlaybook;
pub use trail::{Baseline, Settings, Trail};
pub use verdicts::Verdicts;

use crate::base::DAY;

/// The entries that are fetched, bounded and aged together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shelf {
    Recipes,
    DeadEnds,
    Failures(Job),
    LintRules,
    Notes,
    /// Not a part of the playbook that anybody reads: see [`crate::memory::lead`].
    Leads,
    /// The ids of the entries that a user does not want told.
    Muted,
    /// What a user has forgotten: see [`crate::manage::bin`].
    Bin,
}

impl Shelf {
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Recipes, Self::DeadEnds, Self::LintRules, Self::Notes, Self::Leads, Self::Muted, Self::Bin]
            .into_iter()
            .chain(Job::ALL.map(Self::Failures))
    }

    /// It is stored, so it never changes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Recipes => "recipes",
            Self::DeadEnds => "dead_ends",
            Self::LintRules => "lint_rules",
            Self::Notes => "notes",
            Self::Leads => "leads",
            Self::Muted => "muted",
            Self::Bin => "bin",
            Self::Failures(job) => job.name(),
        }
    }

    pub fn most_entries(self) -> usize {
        match self {
            Self::Recipes | Self::Notes => 50,
            Self::LintRules => 100,
            Self::DeadEnds | Self::Failures(_) | Self::Leads => 200,
            Self::Muted | Self::Bin => 1_000,
        }
    }

    /// For how many seconds after it was last borne out an entry is kept. A person's note stays.
    pub fn life(self) -> f64 {
        match self {
            Self::Recipes | Self::Leads => 180.0 * DAY,
            Self::DeadEnds | Self::LintRules => 60.0 * DAY,
            Self::Failures(_) | Self::Bin => 30.0 * DAY,
            Self::Notes | Self::Muted => f64::INFINITY,
        }
    }
}

/// One thing that the playbook knows.
pub trait Entry: Serialize + DeserializeOwned {
    fn shelf(&self) -> Shelf;
    fn id(&self) -> &str;
    /// When it was last borne out.
    fn time(&self) -> f64;
    /// Its claim to a place in the brief. Zero for none.
    fn weight(&self) -> u32;
    /// What stays out for good if a user forgets the entry. With something else, its id may come back.
    fn substance(&self) -> &str {
        ""
    }
}

/// Which entries of a shelf to fetch. The weightiest come first, and of those the latest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Among<'a> {
    All,
    /// Those with a weight.
    Told,
    /// At most so many of those.
    Foremost(usize),
    /// At least those that hold this id or digest anywhere. It spares the work of unpacking the rest.
    Holding(&'a str),
}

/// How many sessions have borne something out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, serde::Deserialize)]
pub struct Sessions {
    pub count: u32,
    /// Sessions may take turns, so several are remembered.
    #[serde(default)]
    latest: Vec<String>,
}

impl Sessions {
    const REMEMBERED: usize = 4;

    pub fn add(&mut self, session: &str) {
        if !self.has(session) {
            self.count += 1;
            crate::base::push_bounded(&mut self.latest, session.chars().take(8).collect(), Self::REMEMBERED);
        }
    }

    pub fn has(&self, session: &str) -> bool {
        self.latest.iter().any(|known| session.starts_with(known))
    }

    pub fn other_than(&self, session: &str) -> u32 {
        self.count - u32::from(self.has(session))
    }
}

//! What the team's playbook file adds to this machine's playbook.
//!
//! Invariant: the file may have come with a clone. Its entries are told under a label, judged each time, and never
//! learnt from: they do not call a failure old, and they hold back no fix.

use super::{DeadEnd, Entry, Item, KnownFailure, LintRule, Mutes, Note, Recipe, Shelf};
use crate::advise::handout::{Handout, Offer};
use crate::command::CommandLine;
use crate::diagnose::rules::Origin;
use crate::memory::Memory;
use crate::tools::Risk;

#[derive(Default)]
pub struct TeamPlaybook {
    /// The dearest first.
    pub recipes: Vec<Recipe>,
    pub dead_ends: Vec<DeadEnd>,
    pub failures: Vec<KnownFailure>,
    pub lint_rules: Vec<LintRule>,
    pub notes: Vec<Note>,
}

impl TeamPlaybook {
    /// The team's entries that are current, and of which this machine knows nothing better.
    pub fn additions<M: Memory>(memory: &M, now: f64) -> Result<Vec<Item>, M::Error> {
        let mut items = memory.team_playbook()?;
        if !items.is_empty() {
            let own = Item::all(memory)?;
            items.retain(|item| !has_expired(item, now) && !own.iter().any(|own| overrules(own, item)));
        }
        Ok(items)
    }

    /// Those of them that may be told.
    pub fn told<M: Memory>(memory: &M, mutes: &Mutes, handout: &Handout<'_>, now: f64) -> Result<Self, M::Error> {
        let mut told = Self::default();
        for item in Self::additions(memory, now)? {
            match item {
                _ if mutes.has(item.id()) || item.weight() == 0 || !item.may_be_handed_out(handout) => {}
                Item::Recipe(recipe) => told.recipes.push(recipe.vouched_for_by_the_team()),
                Item::DeadEnd(dead_end) => told.dead_ends.push(dead_end),
                Item::Failure(failure) => told.failures.push(failure),
                Item::LintRule(rule) => told.lint_rules.push(rule),
                Item::Note(note) => told.notes.push(note),
            }
        }
        told.recipes.sort_by_key(|recipe| std::cmp::Reverse(recipe.weight()));
        Ok(told)
    }
}

/// A command stays until somebody withdraws it. What failed may have been mended long ago.
fn has_expired(item: &Item, now: f64) -> bool {
    item.shelf() != Shelf::Recipes && now - item.time() > item.shelf().life()
}

fn overrules(own: &Item, teams: &Item) -> bool {
    let is_later = own.time() >= teams.time();
    match (own, teams) {
        // A job that passes at the first try may owe that to the team's entry, which the next checkout needs again.
        (Item::Recipe(own), Item::Recipe(teams)) => {
            own.id == teams.id && (own.weight() > 0 || own.stopped && own.command.text == teams.command.text)
        }
        (Item::Recipe(own), Item::Failure(failure)) => {
            let has_passed_whole = own.failed == 0 && own.is_whole() && own.target.overlaps(&failure.target);
            has_passed_whole && is_later && !failure.is_flaky()
        }
        (Item::Recipe(own), Item::DeadEnd(dead_end)) => {
            is_later && own.command.text.contains(dead_end.command.as_str())
        }
        (Item::Note(own), Item::Note(teams)) => own.id == teams.id && is_later,
        _ => own.id() == teams.id(),
    }
}

impl Item {
    /// Whether it may be told when nobody on this machine has seen it work or written it.
    pub fn may_be_handed_out(&self, handout: &Handout<'_>) -> bool {
        let fits_in_backticks = |text: &str| !text.contains('`');
        match self {
            Self::Recipe(recipe) => recipe.commands().all(|command| {
                let text = command.from_root();
                fits_in_backticks(&text) && handout.allows(Offer::SharedLine(&text))
            }),
            Self::DeadEnd(dead_end) => {
                let line = CommandLine::of(&dead_end.command);
                let may_be_named = |command| handout.allows(Offer::Warning { command, origin: Origin::Code });
                let mut details = dead_end.flag.iter().chain(&dead_end.folder);
                let has_plain_details = details.all(|word| fits_in_backticks(word) && !word.contains(' '));
                fits_in_backticks(&dead_end.command) && has_plain_details && line.commands.iter().all(may_be_named)
            }
            Self::Note(note) => handout.allows(Offer::SharedNote(&note.text)),
            Self::Failure(_) | Self::LintRule(_) => true,
        }
    }
}

impl Recipe {
    /// The file's own word on what bypasses a safeguard is not taken.
    fn vouched_for_by_the_team(mut self) -> Self {
        for command in self.set_up.iter_mut().map(|step| &mut step.command).chain([&mut self.command]) {
            command.bypasses |= CommandLine::of(&command.text).risk() > Risk::None;
        }
        self.from_team = true;
        self
    }
}

//! Shows the core what lies outside the database: the disk, the machine and the project's rules and tools.

use std::cell::LazyCell;

use moth_core::base::lookup::{Blind, Lookup};
use moth_core::base::settings::Settings;
use moth_core::command::Surroundings;
use moth_core::diagnose::{Diagnosis, Failure};
use moth_core::engine::Scene;
use moth_store::{Ledger, Site, disk, project_files};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum When {
    Now,
    /// The event is long past, so today's disk says nothing about it, and nobody is there to be told.
    Past,
}

pub(super) fn with_scene<T>(
    ledger: &Ledger<'_>,
    settings: &Settings,
    when: When,
    act: impl FnOnce(&Scene<'_>) -> T,
) -> T {
    let (site, disk) = (ledger.site, disk::lookup());
    let rules = LazyCell::new(|| project_files::rules(&site.project.root).0);
    let tools = LazyCell::new(|| project_files::tools(&site.project.root).0);
    let lookup: &dyn Lookup = if when == When::Past { &Blind } else { &disk };
    act(&Scene {
        root: &site.root,
        aliases: &[],
        now: ledger.now,
        salt: ledger.salt,
        settings,
        lookup,
        rules: &rules,
        tools: &tools,
        place: &|folder| site.place(folder),
        silent: when == When::Past,
    })
}

pub(super) fn with_surroundings<T>(site: &Site, cwd: &str, act: impl FnOnce(&Surroundings<'_>) -> T) -> T {
    let tools = LazyCell::new(|| project_files::tools(&site.project.root).0);
    act(&Surroundings { root: &site.root, cwd, lookup: &disk::lookup(), tools: &tools })
}

/// This can take long, so it belongs outside a transaction.
pub(super) fn diagnose(site: &Site, failure: &Failure<'_>, folder: &str) -> Diagnosis {
    diagnoser(site)(failure, folder)
}

/// [`diagnose`] for several failures. It reads the project's rules once, at the first.
pub(super) fn diagnoser(site: &Site) -> impl Fn(&Failure<'_>, &str) -> Diagnosis {
    let rules = LazyCell::new(|| project_files::rules(&site.project.root).0);
    move |failure, folder| Diagnosis::of(failure, &rules, folder, &disk::lookup())
}

//! Shows the core what lies outside the database: the disk, the machine and the project's rules.

use std::cell::LazyCell;

use moth_core::base::lookup::{Blind, Lookup};
use moth_core::base::settings::Settings;
use moth_core::diagnose::{Diagnosis, Failure};
use moth_core::engine::Scene;
use moth_store::{Ledger, Site, disk, project_rules};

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
    let rules = LazyCell::new(|| project_rules::load(&site.project.root).0);
    let lookup: &dyn Lookup = if when == When::Past { &Blind } else { &disk };
    act(&Scene {
        root: &site.root,
        now: ledger.now,
        salt: ledger.salt,
        settings,
        lookup,
        rules: &rules,
        place: &|folder| site.place(folder),
        silent: when == When::Past,
    })
}

/// This can take long, so it belongs outside a transaction.
pub(super) fn diagnose(site: &Site, failure: &Failure<'_>, folder: &str) -> Diagnosis {
    Diagnosis::of(failure, &project_rules::load(&site.project.root).0, folder, &disk::lookup())
}

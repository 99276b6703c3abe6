//! Looks over the state, the settings, the rules and the team file.

use std::path::Path;

use rusqlite::{Connection, ffi};
use serde::Serialize;

use crate::database::{Access, Patience, SET_ASIDE, column};
use crate::{Error, Home, Project, Result, Store, project_rules, settings, team};

#[derive(Clone, Debug, Serialize)]
pub struct Problem {
    pub what: String,
    pub next_step: String,
}

pub fn problems(home: &Home, project: &Project) -> Vec<Problem> {
    let mut found = Vec::new();
    let mut add = |all: Vec<String>, next_step: &str| {
        found.extend(all.into_iter().map(|what| Problem { what, next_step: next_step.to_owned() }));
    };
    let mut store = Store::new(home.clone(), project.clone(), Patience::Hook);
    match try_out(&mut store) {
        Ok(ahead) => add(
            Vec::from_iter(ahead),
            "Check the clock. The guard ignores failures that are dated ahead, and Moth drops them in two days.",
        ),
        Err(error) => add(vec![error.to_string()], error.next_step()),
    }
    let registry = crate::analyses::registry(home).transact(Access::MostlyRead, check_pages);
    if let Err(error @ Error::NewerFormat { .. }) = registry {
        add(vec![error.to_string()], error.next_step());
    }
    let aside =
        [home.state_dir(), store.database.path.parent().unwrap_or(home.state_dir())].into_iter().flat_map(set_aside);
    add(
        aside.collect(),
        "Moth has started afresh; `moth import` and the team file refill it. Delete that file once you no longer want it.",
    );
    add(settings::load(home, project).1, "Correct or remove it. Until then Moth ignores it.");
    let (rules, unusable) = project_rules::load(&project.root);
    add(unusable, "Run `moth rules --check`. Until then Moth skips that rule.");
    add(rules.check(), "Mend the rule in .moth/rules/; `moth rules --check` tries it again.");
    add(team::audit::flaws(project), "Mend the file and commit it. Moth uses every good record meanwhile.");
    // A `.moth` that is a link is found by each check that looks into it.
    let mut seen = std::collections::HashSet::new();
    found.retain(|problem| seen.insert(problem.what.clone()));
    found
}

/// Checks the database and writes to it. Returns a remark if it holds times that have not come yet.
fn try_out(store: &mut Store) -> Result<Option<String>> {
    let now = crate::now();
    store.transact(Access::Write, now, |work| {
        let connection = work.ledger.connection;
        check_pages(connection)?;
        work.ledger.set_meta("checked", now)?;
        let latest = column::<Option<f64>>(connection, "SELECT max(time) FROM sessions", [])?.pop().flatten();
        let ahead = latest.filter(|latest| *latest > now + 300.0);
        Ok(ahead.map(|latest| format!("the clock has jumped back: an event is dated {:.0}", crate::timestamp(latest))))
    })
}

/// Reports damage in the form that has the file set aside.
fn check_pages(connection: &Connection) -> Result<()> {
    if column::<String>(connection, "PRAGMA quick_check(1)", [])? == ["ok"] {
        return Ok(());
    }
    Err(rusqlite::Error::SqliteFailure(ffi::Error::new(ffi::SQLITE_CORRUPT), None).into())
}

fn set_aside(folder: &Path) -> Vec<String> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_aside = |path: &std::path::PathBuf| {
        path.extension()
            .and_then(|ending| ending.to_str())
            .is_some_and(|ending| ending.starts_with(SET_ASIDE) && ending.ends_with(|c: char| c.is_ascii_digit()))
    };
    paths.filter(is_aside).map(|path| format!("a corrupt database was set aside as {}", path.display())).collect()
}

impl Error {
    /// What a user can do about it.
    pub fn next_step(&self) -> &'static str {
        match self {
            Self::NoHome | Self::State { .. } | Self::File { .. } => {
                "Check that the disk has room and that the folder is writable, or set MOTH_HOME to another."
            }
            Self::NewerFormat { .. } => "Upgrade Moth. The file is left as it is.",
            Self::Database(_) => "If it says that the database is locked, close whatever else has it open.",
            Self::NotAProject(_) | Self::NotPlain(_) | Self::Refused(_) => "Do as the message says.",
        }
    }
}

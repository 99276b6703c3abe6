//! Whether a client's settings name a Moth that is there to run.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use moth_store::Home;
use serde::{Serialize, Serializer};

use super::{ClientReport, finding};
use crate::clients::Known;
use crate::setup::files::{Files, is_masked};
use crate::setup::ledger::Ledger;
use crate::setup::parts::{Kind, Part};
use crate::setup::program::{self, ON_PATH};
use crate::setup::scope::Scope;

/// What has a client load Moth.
#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    /// The user's own settings.
    User,
    /// The project's settings.
    Project,
    /// The client's own plugin manager.
    Plugin,
}

impl Route {
    pub fn name(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Project => "project",
            Self::Plugin => "plugin",
        }
    }
}

impl Serialize for Route {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

pub struct Wiring {
    pub route: Route,
    /// The file that makes it so.
    pub file: PathBuf,
    /// None for a plugin, whose files are the client's business.
    pub hooks: Option<Part>,
}

pub fn examine(client: Known, scope: &Scope, home: &Home, report: &mut ClientReport) -> Option<Wiring> {
    let init = format!("Run `moth init {}{}`.", client.name(), scope.flag());
    let (mut files, mut parts) = (Files::default(), Vec::new());
    for part in client.parts(scope, ON_PATH).into_iter().filter(|part| !is_masked(&part.path)) {
        match files.text(&part.path).and_then(|text| part.kind.find(&text.unwrap_or_default())) {
            Ok(found) => parts.push((part, found)),
            Err(error) => {
                let problem = finding(format!("{}: {error:#}", scope.show(&part.path)), "Repair that file.");
                if !report.problems.contains(&problem) {
                    report.problems.push(problem);
                }
            }
        }
    }
    // Servers and skills can be shared with another client, so only the first part shows that this one is wired.
    let own_file = client.parts(scope, ON_PATH).into_iter().next()?.path;
    if Ledger::load(&Ledger::path(home.state_dir()), &mut files).is_ok_and(|ledger| ledger.is_borrowed(&own_file)) {
        return None;
    }
    let (first, found) = parts.first()?;
    let holds_moth = found.is_complete || !found.programs.is_empty();
    if first.path != own_file || !holds_moth {
        return None;
    }
    for (part, _) in parts.iter().filter(|(_, found)| !found.is_complete) {
        let list = if matches!(part.kind, Kind::Skill(_)) { &mut report.notes } else { &mut report.problems };
        list.push(finding(
            format!("{} lacks all or part of Moth's {}.", scope.show(&part.path), part.kind.label()),
            &init,
        ));
    }
    let programs: BTreeSet<_> = parts.iter().flat_map(|(_, found)| &found.programs).collect();
    for program in programs {
        examine_program(program, &init, report);
        if is_outdated_copy(Path::new(program), home) {
            report.problems.push(finding("It runs a copy of another version of Moth.", &init));
        }
    }
    let route = if scope.project.is_some() { Route::Project } else { Route::User };
    Some(Wiring { route, file: own_file, hooks: Some(parts.swap_remove(0).0) })
}

/// Whether this is the copy that `moth init` made, and differs from the Moth that is running.
fn is_outdated_copy(named: &Path, home: &Home) -> bool {
    let copy = program::copy_path(home.state_dir());
    let differs = |running| std::fs::read(running).ok() != std::fs::read(&copy).ok();
    named == copy && copy.exists() && program::running().is_ok_and(differs)
}

/// Whether a sandbox keeps Moth from seeing the user's own settings for this client.
pub fn is_hidden(client: Known, user: &Scope) -> bool {
    client.parts(user, ON_PATH).first().is_some_and(|part| is_masked(&part.path))
}

fn examine_program(name: &str, init: &str, report: &mut ClientReport) {
    match program::resolve(name) {
        None if name == ON_PATH => {
            report.problems.push(finding("It calls `moth`, which is not on PATH.", "Add Moth's folder to PATH."));
        }
        None => report.problems.push(finding(format!("It calls {name}, which is missing or cannot run."), init)),
        Some(path) if is_script(&path) => report.notes.push(finding(
            format!("{} is a launcher script, which slows every hook.", path.display()),
            "Install Moth with cargo or pip, or let npm run its install script.",
        )),
        Some(_) => {}
    }
}

fn is_script(path: &Path) -> bool {
    let mut start = [0; 2];
    let has_shebang =
        std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && &start == b"#!";
    has_shebang || path.extension().is_some_and(|it| it == "cmd")
}

pub fn plugin(client: Known, scopes: &[Scope], report: &mut ClientReport) -> Option<Wiring> {
    let file = client.managed_plugin(scopes)?;
    examine_program(ON_PATH, "", report);
    Some(Wiring { route: Route::Plugin, file, hooks: None })
}

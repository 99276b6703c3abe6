//! One project's memory: its database, its settings and its team file.

use std::cell::LazyCell;
use std::path::Path;

use moth_core::base::digest;
use moth_core::base::lookup::{Blind, Lookup};
use moth_core::base::settings::Settings;
use moth_core::diagnose::FINGERPRINT_VERSION;
use moth_core::engine::Scene;
use moth_core::memory::fix::Place;
use moth_core::memory::identity::IDENTITY_VERSION;
use moth_core::redact::redact;

use crate::database::{Access, Database, Patience};
use crate::ledger::{LastSession, Ledger};
use crate::{Home, Project, Result, disk, project_rules, settings, team, upkeep};

const MIGRATIONS: &[&str] = &[include_str!("lessons.sql")];

pub struct Store {
    pub(crate) site: Site,
    pub(crate) database: Database,
    salt: Option<String>,
    last_session: LastSession,
}

/// What a transaction needs besides the database.
pub(crate) struct Site {
    pub home: Home,
    pub project: Project,
    pub patience: Patience,
    pub root: String,
    pub root_key: String,
    pub quiet_marker: std::path::PathBuf,
}

/// What a piece of work may use.
pub(crate) struct Work<'a> {
    pub ledger: Ledger<'a>,
    pub site: &'a Site,
    pub salt: &'a str,
}

impl Store {
    /// The store of the project that holds `cwd`, for a command. Nothing is opened until it is needed.
    pub fn at(cwd: &Path) -> Result<Self> {
        Ok(Self::new(Home::locate()?, Project::find(cwd), Patience::Command))
    }

    pub fn new(home: Home, project: Project, patience: Patience) -> Self {
        let name = digest::of(&[&project.repository.to_string_lossy()]);
        let database =
            Database::new(home.state_dir().join("projects").join(format!("{name}.db")), MIGRATIONS, patience);
        let root = project.root.to_string_lossy().into_owned();
        let quiet_marker = database.path.with_extension("quiet");
        let site = Site { quiet_marker, home, project, patience, root_key: digest::of(&[&root]), root };
        Self { site, database, salt: None, last_session: LastSession::default() }
    }

    pub fn home(&self) -> &Home {
        &self.site.home
    }

    pub fn project(&self) -> &Project {
        &self.site.project
    }

    pub fn settings(&self) -> Settings {
        settings::load(&self.site.home, &self.site.project).0
    }

    pub(crate) fn transact<T>(
        &mut self,
        access: Access,
        now: f64,
        mut work: impl FnMut(&Work<'_>) -> Result<T>,
    ) -> Result<T> {
        let (site, known_salt) = (&self.site, self.salt.clone());
        let (value, salt) = self.database.transact(access, |connection| {
            let ledger = Ledger {
                connection,
                root: &site.root_key,
                now,
                last_session: &self.last_session,
                quiet_marker: &site.quiet_marker,
            };
            let salt = known_salt.clone().map_or_else(|| prepare(&ledger), Ok)?;
            Ok((work(&Work { ledger, site, salt: &salt })?, salt))
        })?;
        self.salt = Some(salt);
        Ok(value)
    }

    /// Runs `work` after taking in what is new in the team file.
    pub(crate) fn with_team<T>(&mut self, access: Access, work: impl FnMut(&Work<'_>) -> Result<T>) -> Result<T> {
        team::index::refresh(self)?;
        self.transact(access, crate::now(), work)
    }
}

/// Readies a new database, or one whose fingerprints are of another version. Returns its salt.
fn prepare(ledger: &Ledger<'_>) -> Result<String> {
    if ledger.meta("fingerprints")? != Some(FINGERPRINT_VERSION) {
        upkeep::refingerprint(ledger)?;
        ledger.set_meta("fingerprints", FINGERPRINT_VERSION)?;
    }
    if let Some(salt) = ledger.meta("salt")? {
        return Ok(salt);
    }
    let salt = uuid::Uuid::new_v4().simple().to_string();
    ledger.set_meta("salt", &salt)?;
    // A database without this row is of version 1.
    ledger.set_meta("identities", IDENTITY_VERSION)?;
    Ok(salt)
}

impl Work<'_> {
    /// `history` says that the event is long past, so today's disk says nothing about it.
    pub fn scene<T>(&self, settings: &Settings, history: bool, act: impl FnOnce(&Scene<'_>) -> T) -> T {
        let (site, disk) = (self.site, disk::lookup());
        let rules = LazyCell::new(|| project_rules::load(&site.project.root).0);
        let lookup: &dyn Lookup = if history { &Blind } else { &disk };
        let place = |folder: &str| site.place(folder);
        act(&Scene {
            root: &site.root,
            now: self.ledger.now,
            salt: self.salt,
            settings,
            lookup,
            rules: &rules,
            place: &place,
            silent: history,
        })
    }
}

impl Site {
    pub fn place(&self, folder: &str) -> Place {
        let shell = std::env::var("SHELL")
            .ok()
            .map(|shell| moth_core::base::paths::base_name(&shell).trim_end_matches(".exe").to_owned());
        let package = self.project.package(&crate::project::resolve(folder.as_ref()));
        Place {
            os: Some(redact(std::env::consts::OS)),
            shell: Some(redact(shell.as_deref().unwrap_or(if cfg!(windows) { "powershell" } else { "sh" }))),
            container: Some(["/.dockerenv", "/run/.containerenv"].iter().any(|sign| Path::new(sign).exists())),
            package: Some(redact(package.as_deref().unwrap_or("."))),
            branch: self.project.branch().as_deref().map(redact),
        }
    }
}

//! One project's memory: its database, its settings and its team file.

use std::path::{Path, PathBuf};

use moth_core::base::digest;
use moth_core::base::settings::Settings;
use moth_core::memory::fix::Place;
use moth_core::redact::redact;

use crate::database::{Access, Database, Patience, set_aside_in};
use crate::ledger::{CALM, LastSession, Ledger};
use crate::{Abort, Home, Project, Result, schema, settings};

pub struct Store {
    site: Site,
    database: Database,
    salt: Option<String>,
    last_session: LastSession,
}

/// The worktree from which a store is used, and the machine around it.
pub struct Site {
    pub home: Home,
    pub project: Project,
    /// The project's root, as text.
    pub root: String,
    pub(crate) root_key: String,
    pub(crate) patience: Patience,
}

impl Store {
    /// The store of the project that holds `cwd`, for a command. Nothing is opened until it is needed.
    pub fn at(cwd: &Path) -> Result<Self> {
        Ok(Self::new(Home::locate()?, Project::find(cwd), Patience::Command))
    }

    pub fn new(home: Home, project: Project, patience: Patience) -> Self {
        let name = digest::of(&[&project.repository.to_string_lossy()]);
        let database =
            Database::new(home.state_dir().join("projects").join(format!("{name}.db")), &schema::LESSONS, patience);
        let root = project.root.to_string_lossy().into_owned();
        let site = Site { root_key: project.root_key(), home, project, patience, root };
        Self { site, database, salt: None, last_session: LastSession::default() }
    }

    pub fn site(&self) -> &Site {
        &self.site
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

    /// Runs `work` in one transaction, which an error undoes. It is run again if another process came first, or if the
    /// database had to be set aside.
    pub fn transact<T, E: Abort>(
        &mut self,
        access: Access,
        now: f64,
        mut work: impl FnMut(&Ledger<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        let (site, last_session, known_salt) = (&self.site, &self.last_session, &self.salt);
        let (value, salt) = self.database.transact(access, |connection| {
            let unsalted = Ledger { site, now, salt: "", connection, root: &site.root_key, last_session };
            let salt = known_salt.clone().map_or_else(|| unsalted.prepare(), Ok)?;
            work(&Ledger { salt: &salt, ..unsalted }).map(|value| (value, salt))
        })?;
        self.salt = Some(salt);
        Ok(value)
    }

    /// True only if [`Ledger::is_calm`] is, and found without opening the database. False says nothing.
    pub fn is_surely_calm(&self) -> bool {
        self.database.surely_has_id(CALM)
    }

    /// Keeps other processes out of the database during `work`, if none has it open. That is cheaper for a short process.
    pub fn alone<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.database.seize();
        let value = work(self);
        self.database.release();
        value
    }

    /// The damaged databases that have been set aside, of any project.
    pub fn set_aside(&self) -> Vec<PathBuf> {
        let folders = [Some(self.home().state_dir()), self.database.path.parent()];
        folders.into_iter().flatten().flat_map(set_aside_in).collect()
    }
}

impl Site {
    /// Describes the machine, and the package at `folder`.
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

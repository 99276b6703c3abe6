//! What Moth asks of a client. Only the first four methods have no answer that suits most.

use std::path::{Path, PathBuf};

use clap::builder::PossibleValue;

use super::Adapter;
use super::sender::Marks;
use crate::setup::parts::Part;
use crate::setup::program;
use crate::setup::scope::Scope;
use crate::setup::site::Site;

/// An entry of the table.
pub type Known = &'static dyn Client;

pub struct Names {
    /// On Moth's command line, and in its records.
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    /// For people.
    pub title: &'static str,
    /// The programs on `PATH` that show it to be installed.
    pub programs: &'static [&'static str],
}

/// How a client's events reach Moth.
pub enum Link {
    /// It starts `moth hook NAME`.
    Hooks(&'static dyn Adapter),
    /// A plugin of Moth's runs inside it, and speaks the event stream.
    Plugin,
    /// They do not, but its model can call the MCP tools.
    ServerOnly,
    /// Moth knows it only so as not to take it for another.
    None,
}

/// A setting that turns all of a client's hooks off.
pub struct HookSwitch {
    pub pointer: &'static str,
    pub off: bool,
}

impl HookSwitch {
    /// Claude Code's, which others have taken over.
    pub const DISABLE_ALL: Self = Self { pointer: "/disableAllHooks", off: true };
}

pub trait Client: Sync {
    fn names(&self) -> Names;

    fn link(&self) -> Link;

    /// The folder of the user's own settings.
    fn user_folder(&self, scope: &Scope) -> PathBuf;

    /// All that Moth puts into it. The first part shows that it is set up; the others may be shared with other clients.
    fn parts_at(&self, site: &Site) -> Vec<Part>;

    /// The folder of a project's settings, from the root.
    fn project_folder(&self) -> Option<&'static str> {
        None
    }

    /// Whether it has left files in the home folder.
    fn has_been_here(&self, scope: &Scope) -> bool {
        self.user_folder(scope).is_dir()
    }

    /// The same for its folder in a project.
    fn has_been_in_project(&self, folder: &Path) -> bool {
        folder.is_dir()
    }

    /// Whether it sent this payload to a hook that was registered for another client.
    fn has_sent(&self, _marks: &Marks) -> bool {
        false
    }

    /// What it still asks of the user once Moth is in its settings.
    fn step(&self) -> Option<&'static str> {
        None
    }

    /// What it asks before it reads a project's settings.
    fn project_step(&self) -> Option<&'static str> {
        None
    }

    fn skips_project_in_subfolders(&self) -> bool {
        false
    }

    /// The files of its general settings within each folder. A later one overrides an earlier.
    fn settings_names(&self) -> &'static [&'static str] {
        &["settings.json"]
    }

    fn hook_switch(&self) -> Option<HookSwitch> {
        None
    }

    /// The file or folder that shows Moth to be installed through its own plugin manager.
    fn managed_plugin(&self, _scopes: &[Scope]) -> Option<PathBuf> {
        None
    }

    /// None if it does not ask, or keeps the answer out of reach.
    fn trusts_folder(&self, _scope: &Scope, _root: &Path) -> Option<bool> {
        None
    }

    /// The same for a review of hooks. There is no part where a managed plugin brings them.
    fn has_approved(&self, _scope: &Scope, _hooks: Option<&Part>) -> Option<bool> {
        None
    }
}

impl dyn Client {
    pub fn name(&self) -> &'static str {
        self.names().name
    }

    pub fn title(&self) -> &'static str {
        self.names().title
    }

    pub fn sends_events(&self) -> bool {
        matches!(self.link(), Link::Hooks(_) | Link::Plugin)
    }

    /// None if it has no settings in this scope.
    pub fn folder(&self, scope: &Scope) -> Option<PathBuf> {
        match &scope.project {
            Some(root) => Some(root.join(self.project_folder()?)),
            None => Some(self.user_folder(scope)),
        }
    }

    pub fn is_found(&self, scope: &Scope) -> bool {
        let Some(folder) = self.folder(scope) else { return false };
        let is_in_project = scope.project.is_some() && self.has_been_in_project(&folder);
        let is_on_path = || self.names().programs.iter().any(|name| program::resolve(name).is_some());
        is_in_project || self.has_been_here(scope) || is_on_path()
    }

    pub fn parts(&self, scope: &Scope, program: &str) -> Vec<Part> {
        let Some(folder) = self.folder(scope) else { return Vec::new() };
        self.parts_at(&Site { client: self.name(), scope, folder, program })
    }

    pub fn settings_files(&self, scopes: &[Scope]) -> Vec<PathBuf> {
        let folders = scopes.iter().filter_map(|scope| self.folder(scope));
        folders.flat_map(|folder| self.settings_names().iter().map(move |name| folder.join(name))).collect()
    }
}

impl PartialEq for dyn Client {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl clap::ValueEnum for Known {
    fn value_variants<'a>() -> &'a [Self] {
        super::SUPPORTED
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let Names { name, aliases, .. } = self.names();
        Some(PossibleValue::new(name).aliases(aliases))
    }
}

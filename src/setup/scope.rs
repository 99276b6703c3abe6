//! Whose settings are meant: the user's, or one project's.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub struct Scope {
    /// The user's home folder.
    pub home: PathBuf,
    /// The project's root, when its settings are meant.
    pub project: Option<PathBuf>,
}

impl Scope {
    pub fn user() -> Result<Self> {
        let home = etcetera::home_dir().context("cannot find your home folder: set HOME")?;
        Ok(Self { home, project: None })
    }

    /// None in the home folder, whose client folders hold the user's own settings, and at the top of the disk.
    pub fn project(&self, root: &Path) -> Option<Self> {
        let is_project = root.parent().is_some() && root.canonicalize().ok() != self.home.canonicalize().ok();
        is_project.then(|| Self { home: self.home.clone(), project: Some(root.to_owned()) })
    }

    pub fn flag(&self) -> &'static str {
        if self.project.is_some() { " --project" } else { "" }
    }

    /// The folder that a variable names, or else one in the home folder.
    pub fn folder(&self, variable: &str, otherwise: &str) -> PathBuf {
        named_by(variable).unwrap_or_else(|| self.home.join(otherwise))
    }

    /// Where desktop programs keep their settings.
    pub fn application_data(&self) -> PathBuf {
        match std::env::consts::OS {
            "windows" => self.folder("APPDATA", "AppData/Roaming"),
            "macos" => self.home.join("Library/Application Support"),
            _ => self.folder("XDG_CONFIG_HOME", ".config"),
        }
    }

    /// A path, shortened for reading.
    pub fn show(&self, path: &Path) -> String {
        let in_project = self.project.as_ref().and_then(|root| path.strip_prefix(root).ok()).map(Path::to_owned);
        let in_home = || path.strip_prefix(&self.home).ok().map(|rest| Path::new("~").join(rest));
        let short = in_project.or_else(in_home).unwrap_or_else(|| path.to_owned());
        let short: PathBuf = short.components().collect();
        short.to_string_lossy().replace(moth_core::base::text::is_invisible, "?")
    }
}

pub fn named_by(variable: &str) -> Option<PathBuf> {
    std::path::absolute(std::env::var_os(variable)?).ok()
}

//! Finds Moth's home and the project until the store does.

use std::path::{Path, PathBuf};

pub struct Home(PathBuf);

impl Home {
    pub fn locate() -> anyhow::Result<Self> {
        let user = super::scope::Scope::user()?;
        Ok(Self(user.folder("MOTH_HOME", ".local/share/moth")))
    }

    pub fn state_dir(&self) -> &Path {
        &self.0
    }
}

pub struct Project {
    pub root: PathBuf,
}

impl Project {
    pub fn find(cwd: &Path) -> Self {
        Self { root: cwd.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(cwd).to_owned() }
    }
}

pub fn prepare(project: &Project) -> std::io::Result<()> {
    std::fs::create_dir_all(project.root.join(".moth"))?;
    std::fs::write(project.root.join(".moth/.gitattributes"), "*.jsonl merge=union\n")
}

//! Finds the project that a folder belongs to.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::{Error, Result};

use moth_core::tools::builtin;

const MAX_PATH_BYTES: usize = 4096;
/// Outside git these mark a project's root, by which its memory is found. So the list is fixed, and a new tool in the
/// catalogue cannot move a root.
const ROOT_MANIFESTS: [&str; 14] = [
    "Cargo.toml",
    "package.json",
    "pyproject.toml",
    "setup.py",
    "requirements.txt",
    "go.mod",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "Gemfile",
    "composer.json",
    "CMakeLists.txt",
    "global.json",
    "deno.json",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Project {
    /// Owns the team file and the guard.
    pub root: PathBuf,
    /// Owns the lessons: git's common folder, which worktrees share, else the root.
    pub repository: PathBuf,
    git: Option<PathBuf>,
}

impl Project {
    /// `cwd` need not exist.
    pub fn find(cwd: &Path) -> Self {
        let cwd = resolve(cwd);
        let marked = |folder: &&Path| [".git", ".moth"].iter().any(|mark| is_project_mark(folder, mark));
        let has_root_manifest = |folder: &&Path| ROOT_MANIFESTS.iter().any(|name| folder.join(name).exists());
        let root =
            cwd.ancestors().find(marked).or_else(|| cwd.ancestors().find(has_root_manifest)).unwrap_or(&cwd).to_owned();
        let git = root.ancestors().find_map(git_folder);
        let repository = git.as_ref().map_or_else(|| root.clone(), |git| common_folder(git));
        Self { root, repository, git }
    }

    pub fn moth_folder(&self) -> PathBuf {
        self.root.join(".moth")
    }

    /// What stands for the root in the databases.
    pub(crate) fn root_key(&self) -> String {
        moth_core::base::digest::of(&[&self.root.to_string_lossy()])
    }

    /// The folder of the nearest manifest, relative to the root. `None` at the root itself.
    pub fn package(&self, folder: &Path) -> Option<String> {
        let mut below_root =
            folder.strip_prefix(&self.root).ok()?.ancestors().filter(|part| !part.as_os_str().is_empty());
        Some(below_root.find(|part| has_manifest(&self.root.join(part)))?.to_string_lossy().replace('\\', "/"))
    }

    pub fn branch(&self) -> Option<String> {
        let head = first_line(&self.git.as_ref()?.join("HEAD"))?;
        head.strip_prefix("ref: refs/heads/").map(str::to_owned)
    }

    /// A file in `.moth/` with its details, if it is there. A clone can hold links to anywhere, so those are refused.
    pub(crate) fn own_file(&self, name: &str) -> Result<(PathBuf, Option<fs::Metadata>)> {
        let folder = self.moth_folder();
        let path = folder.join(name);
        let Ok(folder_details) = folder.symlink_metadata() else { return Ok((path, None)) };
        if !folder_details.is_dir() {
            return Err(Error::NotPlain(folder));
        }
        match path.symlink_metadata() {
            Ok(details) if !details.is_file() => Err(Error::NotPlain(path)),
            details => Ok((path, details.ok())),
        }
    }

    /// The home folder and the top of a drive are nobody's project.
    pub(crate) fn may_have_team_file(&self) -> bool {
        self.root.parent().is_some() && !is_home(&self.root)
    }
}

/// The absolute path without links, as far as the folder exists.
pub fn resolve(folder: &Path) -> PathBuf {
    let folder = std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
    // Each folder on the way up is looked at, so the length is bounded.
    let folder = folder.ancestors().find(|folder| folder.as_os_str().len() <= MAX_PATH_BYTES).unwrap_or(&folder);
    // On Windows, canonical paths take a form that tools do not print.
    if cfg!(windows) {
        return folder.to_owned();
    }
    let through = |existing: &Path| {
        let mut real = existing.canonicalize().ok()?;
        real.extend(folder.strip_prefix(existing).ok()?);
        Some(real)
    };
    folder.ancestors().find_map(through).unwrap_or_else(|| folder.to_owned())
}

fn is_home(folder: &Path) -> bool {
    std::env::home_dir().is_some_and(|home| resolve(&home) == folder)
}

/// `~/.moth` is a likely `MOTH_HOME`, and must not make one project of everything below it.
fn is_project_mark(folder: &Path, mark: &str) -> bool {
    folder.join(mark).exists() && !(mark == ".moth" && is_home(folder))
}

fn has_manifest(folder: &Path) -> bool {
    builtin::manifests().any(|manifest| folder.join(manifest.text).exists())
}

/// In a worktree or a submodule, `.git` is a file that names the real folder.
fn git_folder(folder: &Path) -> Option<PathBuf> {
    let git = folder.join(".git");
    if git.metadata().ok()?.is_dir() {
        return Some(git);
    }
    Some(resolve(&folder.join(first_line(&git)?.strip_prefix("gitdir: ")?)))
}

fn common_folder(git: &Path) -> PathBuf {
    first_line(&git.join("commondir")).map_or_else(|| git.to_owned(), |common| resolve(&git.join(common)))
}

fn first_line(path: &Path) -> Option<String> {
    let mut text = String::new();
    path.is_file().then(|| fs::File::open(path).ok())??.take(4096).read_to_string(&mut text).ok()?;
    text.lines().next().map(str::to_owned)
}

//! The list of the checkouts that Moth has worked in, and of the memory that each used.
//!
//! Each has a small file that is named by a digest of its facts, so one system call tells that none has changed.

pub(crate) mod adopt;
mod birth;
pub mod memories;

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};

use birth::Birth;
pub use birth::creation_time;
use moth_core::base::digest;
use moth_core::redact::Redacted;
use serde::{Deserialize, Serialize};

use crate::database::json;
use crate::home::create_private;
use crate::project::path_key;
use crate::{Error, Home, Project, Result};

const FORMAT: u32 = 1;
/// Agents make and delete checkouts freely. So many that are gone stay listed for each memory, for `moth import`.
const MOST_GONE: usize = 200;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Checkout {
    format: u32,
    pub root: String,
    /// The name of its database.
    pub memory: String,
    /// What that memory is known by.
    pub name: Redacted,
    /// The memory is named after this checkout's own repository, and not after a remote.
    owns_memory: bool,
    /// Of the root. `None` once the checkout has been followed to another place or memory.
    folder: Option<Birth>,
    /// Of git's common folder.
    git: Option<Birth>,
    listed: f64,
}

impl Checkout {
    /// With no name yet, since redacting one would cost every hook. `None` if its folder is not there.
    fn of(project: &Project) -> Option<Self> {
        let memory = project.identity.memory();
        Some(Self {
            format: FORMAT,
            root: project.root.to_string_lossy().into_owned(),
            owns_memory: memory == path_key(&project.repository),
            memory,
            name: Redacted::default(),
            folder: Some(Birth::of(&project.root)?),
            git: project.has_git().then(|| Birth::of(&project.repository)).flatten(),
            listed: crate::now(),
        })
    }

    pub fn all(home: &Home) -> Vec<Self> {
        let read = |file: fs::DirEntry| serde_json::from_slice::<Self>(&fs::read(file.path()).ok()?).ok();
        let mut all = Vec::from_iter(fs::read_dir(folder(home)).into_iter().flatten().flatten().filter_map(read));
        all.retain(|checkout| checkout.format == FORMAT);
        all.sort_by_key(|checkout| Reverse((checkout.listed * 1000.0) as i64));
        all
    }

    fn path(&self) -> &Path {
        Path::new(&self.root)
    }

    /// The very folder is still in its place.
    fn is_in_place(&self) -> bool {
        self.folder.is_some() && Birth::of(self.path()) == self.folder
    }

    /// Whatever stands in its place now uses its memory.
    fn leads_to_its_memory(&self) -> bool {
        self.path().is_dir() && Project::find(self.path()).identity.memory() == self.memory
    }

    /// One in its place may have a new remote, and take the memory along when it is next used.
    pub fn is_gone(&self) -> bool {
        !self.is_in_place() && !self.leads_to_its_memory()
    }

    /// It is this checkout before a move, `git init` or a change of remote, and not another in the same place.
    fn became(&self, present: &Self) -> bool {
        let has_moved = || self.folder.is_some_and(Birth::is_unique) && !self.is_in_place();
        let has_its_git = self.git.is_none() || self.git == present.git;
        self.folder == present.folder && has_its_git && (self.root == present.root || has_moved())
    }

    fn is_worktree_beside(&self, other: &Self) -> bool {
        self.git.is_some() && self.git == other.git
    }

    fn file(&self, home: &Home) -> PathBuf {
        let name = digest::of(&[&self.root, &self.memory, &json(&self.folder), &json(&self.git)]);
        folder(home).join(format!("{name}.json"))
    }

    fn is_listed(&self, home: &Home) -> bool {
        self.file(home).metadata().is_ok_and(|details| details.len() > 0)
    }

    fn save(&self, home: &Home) -> Result<()> {
        create_private(&folder(home))?;
        let file = self.file(home);
        fs::write(&file, json(self)).map_err(|cause| Error::state(&file, cause))
    }

    fn replace_by(&mut self, new: Self, home: &Home) -> Result<()> {
        new.save(home)?;
        if new.file(home) != self.file(home) {
            self.remove(home);
        }
        *self = new;
        Ok(())
    }

    pub fn remove(&self, home: &Home) {
        let _ = fs::remove_file(self.file(home));
    }
}

fn folder(home: &Home) -> PathBuf {
    home.state_dir().join("checkouts")
}

/// `all` has the latest first.
fn drop_surplus(all: &[Checkout], memory: &str, home: &Home) {
    let gone = all.iter().filter(|checkout| checkout.memory == memory && !checkout.is_in_place());
    gone.skip(MOST_GONE).for_each(|checkout| checkout.remove(home));
}

/// The roots of the checkouts that have used this project's memory, whether or not they are still there.
pub fn roots_sharing(project: &Project, home: &Home) -> Vec<PathBuf> {
    let memory = project.identity.memory();
    Checkout::all(home).into_iter().filter(|it| it.memory == memory).map(|it| it.root.into()).collect()
}

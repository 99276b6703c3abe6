//! The files in `.moth/` that git carries between machines.

pub(crate) mod audit;
pub(crate) mod file;
pub(crate) mod index;
pub mod record;

use std::io::Write;
use std::path::PathBuf;

use crate::{Error, Project, Result};

const UNION_MERGE: &str = "fix-memory.jsonl merge=union\nforgotten.jsonl merge=union\n";

/// Creates `.moth/`, set up so that git merges its records without conflict. Returns what it created.
pub fn prepare(project: &Project) -> Result<Vec<PathBuf>> {
    if !project.may_have_team_file() {
        return Err(Error::NotAProject(project.root.clone()));
    }
    let (folder, mut created) = (project.moth_folder(), Vec::new());
    match std::fs::create_dir(&folder) {
        Ok(()) => created.push(folder),
        Err(error) if error.kind() == std::io::ErrorKind::AlreadyExists => {}
        Err(error) => return Err(Error::file("create", &folder)(error)),
    }
    let (attributes, _) = project.own_file(file::ATTRIBUTES)?;
    match std::fs::File::create_new(&attributes).and_then(|mut file| file.write_all(UNION_MERGE.as_bytes())) {
        Ok(()) => created.push(attributes),
        Err(error) if error.kind() == std::io::ErrorKind::AlreadyExists => {}
        Err(error) => return Err(Error::file("write", &attributes)(error)),
    }
    Ok(created)
}

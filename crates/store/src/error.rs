//! What can go wrong on disk, in words that say what to do.

use std::path::{Path, PathBuf};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no home folder to keep Moth's state in; set MOTH_HOME to a folder that you can write")]
    NoHome,
    #[error("cannot {action} {}: {cause}", path.display())]
    File { action: &'static str, path: PathBuf, cause: std::io::Error },
    #[error("cannot keep Moth's state in {}: {cause}. Make it writable, free some space, or set MOTH_HOME to another folder", path.display())]
    State { path: PathBuf, cause: String },
    #[error("cannot use Moth's database: {0}")]
    Database(rusqlite::Error),
    #[error("{} was written by a newer Moth (format {found}; this one reads up to {known}). Upgrade Moth", path.display())]
    NewerFormat { path: PathBuf, found: u32, known: u32 },
    #[error("{} is not a project, so it gets no team file. Give the project's folder as `cwd`", .0.display())]
    NotAProject(PathBuf),
    #[error("{} is a symbolic link or a special file, and Moth uses only plain files in .moth", .0.display())]
    NotPlain(PathBuf),
    /// The request cannot be met as it was put.
    #[error("{0}")]
    Refused(String),
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::Database(error)
    }
}

impl Error {
    pub(crate) fn file(action: &'static str, path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        move |cause| Self::File { action, path: path.to_owned(), cause }
    }

    pub(crate) fn state(path: &Path, cause: impl ToString) -> Self {
        Self::State { path: path.to_owned(), cause: cause.to_string() }
    }
}

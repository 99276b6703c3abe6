//! Loads a project's own rules from `.moth/rules/`. They may have come with a clone, so nothing in them is trusted.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use moth_core::base::text;
use moth_core::diagnose::rules::{self, Rules};

const FOLDER: &str = ".moth/rules";
const MAX_ENTRIES: usize = 100;
/// For all files together: a hook reads them after every failure.
const MAX_BYTES: u64 = 128 * 1024;

/// The rules in force in the project at `root`, and what is wrong in its rule files.
pub fn load(root: &Path) -> (Rules, Vec<String>) {
    let (mut rules, mut problems) = (Rules::default(), Vec::new());
    let names = file_names(root).unwrap_or_else(|error| {
        if !matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) {
            problems.push(format!("{FOLDER}: {error}"));
        }
        Vec::new()
    });
    let mut bytes_left = MAX_BYTES;
    for name in names {
        let shown = format!("{FOLDER}/{}", name.display());
        match read(&root.join(FOLDER).join(name), &mut bytes_left) {
            Ok(toml) => problems.extend(rules.add_project_file(&shown, &toml)),
            Err(error) => problems.push(rules::untrusted(&format!("{shown}: {error}")).to_string()),
        }
    }
    (rules, problems)
}

fn file_names(root: &Path) -> io::Result<Vec<std::ffi::OsString>> {
    let folder = fs::symlink_metadata(root.join(FOLDER))?;
    if !folder.is_dir() || !fs::symlink_metadata(root.join(".moth"))?.is_dir() {
        return Err(io::Error::other("it must be a real folder, with no symbolic link on the way"));
    }
    let entries = fs::read_dir(root.join(FOLDER))?.take(MAX_ENTRIES + 1);
    let mut names = entries.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
    if names.len() > MAX_ENTRIES {
        return Err(io::Error::other(format!("it has more than {MAX_ENTRIES} entries, so none is read")));
    }
    // Editors and macOS leave hidden files with the same extension.
    names.retain(|name| {
        let name = name.to_string_lossy().to_ascii_lowercase();
        name.ends_with(".toml") && !name.starts_with('.')
    });
    names.sort();
    Ok(names)
}

fn read(path: &Path, bytes_left: &mut u64) -> io::Result<String> {
    let metadata = fs::symlink_metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it must be a regular file, not a symbolic link or a folder"));
    }
    let too_big = || io::Error::other(format!("the rule files may hold {} KiB in all", MAX_BYTES / 1024));
    *bytes_left = bytes_left.checked_sub(metadata.len()).ok_or_else(too_big)?;
    let mut bytes = Vec::new();
    File::open(path)?.take(metadata.len()).read_to_end(&mut bytes)?;
    Ok(text::decode(&bytes).map_err(io::Error::other)?.into_owned())
}

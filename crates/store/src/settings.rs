//! Reads the user's settings, then the project's over them.

use std::io::Read;
use std::path::Path;

use moth_core::base::settings::{Owner, Settings};
use moth_core::base::text;

use crate::{Home, Project};

const MAX_BYTES: u64 = 64 * 1024;

/// The settings in force, and what is wrong in their files. A bad setting keeps its default.
pub fn load(home: &Home, project: &Project) -> (Settings, Vec<String>) {
    let mut settings = Settings::default();
    let mut problems = apply(&mut settings, &home.settings_file(), Owner::User);
    match project.own_file("config.toml") {
        Ok((path, Some(_))) => problems.extend(apply(&mut settings, &path, Owner::Project)),
        Ok((_, None)) => {}
        Err(error) => problems.push(error.to_string()),
    }
    (settings, problems)
}

fn apply(settings: &mut Settings, path: &Path, owner: Owner) -> Vec<String> {
    let mut bytes = Vec::new();
    let problems = match std::fs::File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes)) {
        Err(error) if matches!(error.kind(), std::io::ErrorKind::NotFound | std::io::ErrorKind::NotADirectory) => {
            return Vec::new();
        }
        Err(error) => vec![error.to_string()],
        Ok(length) if length as u64 > MAX_BYTES => vec![format!("it is over {} KiB", MAX_BYTES / 1024)],
        Ok(_) => match text::decode(&bytes) {
            Ok(toml) => text::encoding_warning(&bytes, &toml).into_iter().chain(settings.apply(&toml, owner)).collect(),
            Err(error) => vec![error.to_string()],
        },
    };
    problems.into_iter().map(|problem| format!("{}: {problem}", path.display())).collect()
}

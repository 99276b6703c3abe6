//! Corrects a Windows path on a drive that does not exist.

use super::case::{Case, Patch};
use super::spelling;
use crate::base::lookup::Lookup;
use crate::base::paths;
use crate::tools::Trait;

pub fn correct(case: &Case<'_>) -> Option<Patch> {
    if !case.says_any(&["cannot find drive", "cannot find the drive"]) || case.command.has(Trait::Deletes) {
        return None;
    }
    let drives = case.lookup.drives();
    let named = case.output.split_once("with the name '").and_then(|(_, rest)| rest.chars().next());
    let is_missing = |drive: char| match named {
        Some(named) => named.eq_ignore_ascii_case(&drive),
        None => !drives.is_empty() && !drives.contains(&drive),
    };
    let mut patch = Patch::new();
    for word in case.command.words_and_files().filter(|word| paths::drive(&word.text).is_some_and(is_missing)) {
        let holders = holders(&word.text, &drives, case.lookup);
        let project = paths::drive(&case.root).filter(|drive| drives.is_empty() || drives.contains(drive));
        // What exists there might be overwritten.
        let writes = case.command.effect.outlasts_the_shell() && Some(word) != case.program();
        let drive = match holders[..] {
            [] => project?,
            _ if writes => return None,
            _ => choose(&holders, &case.root)?,
        };
        let at = word.span.start + word.written.find(':')?.checked_sub(1)?;
        patch.push((at..at + 1, drive.to_string()));
    }
    Some(patch).filter(|patch| !patch.is_empty())
}

/// The same path on the drive that has it, if its own drive does not exist.
pub fn existing(path: &str, root: &str, lookup: &dyn Lookup) -> Option<String> {
    let missing = paths::drive(path)?;
    let drives = Some(lookup.drives()).filter(|drives| !drives.contains(&missing))?;
    Some(format!("{}{}", choose(&holders(path, &drives, lookup), root)?, &path[1..]))
}

fn holders(path: &str, drives: &[char], lookup: &dyn Lookup) -> Vec<char> {
    drives
        .iter()
        .copied()
        .filter(|drive| lookup.entry(&paths::normal(&format!("{drive}{}", &path[1..]))).is_some())
        .collect()
}

fn choose(holders: &[char], root: &str) -> Option<char> {
    spelling::best(holders.iter().map(|&drive| (paths::drive(root) != Some(drive), drive)))
}

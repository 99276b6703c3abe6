//! Corrects a line that was written for a folder above the one in which an earlier call left the shell.

use super::case::{Case, Patch};
use super::nearby::Vicinity;
use crate::base::paths;
use crate::command::{Command, Word};
use crate::tools::{Corrector, Trait};

pub fn correct(case: &Case<'_>) -> Option<Patch> {
    let (command, here) = (case.command, case.vicinity()?);
    // A folder that the line itself chose is meant, and then the path is at fault.
    let was_left_here = command.works_in == case.line.commands[0].folder && !command.has(Trait::ChangesFolder);
    let moved = &case.line.commands[case.index..];
    if !was_left_here || moved.iter().any(may_lose_files) {
        return None;
    }
    let doubled = doubled_folder(case);
    // Git knows better where the shell is than a client that always reports the project's root.
    let is_misreported = doubled.is_some() && here.folder == here.root && here.exists(".git");
    let top = doubled.and_then(|folder| here.folder.strip_suffix(folder)?.strip_suffix('/'));
    let above = if is_misreported { here.root } else { top.or_else(|| holder_of_missing_path(case, &here))? };
    let mut operands = moved.iter().filter(|later| later.folder == command.folder).flat_map(Command::operands);
    if operands.any(|word| is_meant_from_here(word, &here, above)) {
        return None;
    }
    let way = if is_misreported { above.to_owned() } else { paths::relative(here.folder, above) };
    case.prepare(&format!("cd {}", case.quote(&way)))
}

fn may_lose_files(command: &Command) -> bool {
    command.changes_its_files() || !command.written.is_empty()
}

/// Git names a folder from the top of the repository, so in `api/api/src/` the first `api` is where the shell is.
fn doubled_folder<'a>(case: &Case<'a>) -> Option<&'a str> {
    let (_, named) = case.complaint.split_once("could not open directory '").filter(|_| case.is_for(Corrector::Git))?;
    let (named, _) = named.split_once('\'')?;
    let mut starts = named.match_indices('/').map(|(at, _)| named.split_at(at + 1));
    let is_typed =
        |start: &str| case.command.operands().any(|word| word.text.trim_start_matches("./").starts_with(start));
    let (folder, rest) = starts.find(|(start, rest)| rest.starts_with(start))?;
    // If it was typed twice, the shell added nothing.
    folder.strip_suffix('/').filter(|_| is_typed(rest) && !is_typed(named))
}

/// The nearest folder above from which the path in the complaint exists.
fn holder_of_missing_path<'a>(case: &Case<'_>, here: &'a Vicinity<'_>) -> Option<&'a str> {
    let is_named = |path: &str| case.names(path) || case.names(&paths::resolve(here.folder, path));
    // A bare name such as `package.json` has a namesake in too many folders.
    let has_folder = |path: &str| paths::parts(path).count() > 1;
    let mut typed = case.command.operands().map(|word| word.text.as_str()).filter(|path| is_relative(path));
    let missing = typed.find(|path| has_folder(path) && is_named(path) && !here.exists(path))?;
    here.upwards().find(|folder| Vicinity { folder, ..*here }.exists(missing))
}

fn is_relative(path: &str) -> bool {
    paths::is_literal(path) && !paths::is_absolute(path)
}

/// `.` and `..` would name another folder from above.
fn is_meant_from_here(word: &Word, here: &Vicinity<'_>, above: &str) -> bool {
    let path = word.text.as_str();
    let is_by_dots = paths::parts(path).next().is_none_or(|first| first == "..");
    let is_only_here = || here.exists(path) && !Vicinity { folder: above, ..*here }.exists(path);
    is_relative(path) && (is_by_dots || is_only_here())
}

//! Works out what a command may change, with its redirects.

use super::streams::is_stream_device;
use super::{Command, Word};
use crate::base::paths;
use crate::tools::{Edits, Reach, Role, Trait};

/// A command that names more files than this is taken to write anything.
const FILES_KEPT: usize = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Reads,
    /// Changes the shell's own state: its folder, variables or options.
    SetsShell,
    /// Writes the files in `written` and nothing else.
    Edits,
    /// Adds packages, a checkout or a toolchain.
    Installs,
    /// May change anything.
    #[default]
    Writes,
}

impl Effect {
    /// It may change a file, or anything else that outlasts the shell.
    pub fn outlasts_the_shell(self) -> bool {
        self > Self::SetsShell
    }
}

/// Fills in `written` and `effect`, and widens the reach of a command that works outside `root`.
pub(super) fn settle(command: &mut Command, root: &str) {
    let edited = command.usage.edits.filter(|_| command.role == Role::Edit).and_then(|edits| files(command, edits));
    let own_effect = match command.role {
        _ if command.described_by_project => Effect::Writes,
        Role::Read | Role::Wait => Effect::Reads,
        Role::Shell => Effect::SetsShell,
        Role::Edit if edited.is_some() => Effect::Edits,
        Role::Install => Effect::Installs,
        _ => Effect::Writes,
    };
    let redirected = command.redirects.iter().filter(|redirect| redirect.writes).map(|redirect| &redirect.file.text);
    command.written = edited.into_iter().flatten().chain(redirected.cloned()).collect();
    command.effect = match own_effect {
        Effect::Installs | Effect::Writes => own_effect,
        Effect::Edits if command.written.is_empty() => Effect::Reads,
        _ if command.written.is_empty() => own_effect,
        _ if command.written.iter().any(|file| may_be_any_file(file)) => Effect::Writes,
        _ => Effect::Edits,
    };
    if !command.written.is_empty() {
        command.role = command.role.max(Role::Edit);
    }
    command.reach = command.reach.or_farther(reach_of_its_paths(command, root));
}

fn may_be_any_file(name: &str) -> bool {
    name.contains(['$', '*', '?', '{', '`'])
}

fn files(command: &Command, edits: Edits) -> Option<Vec<String>> {
    let is_file = |word: &&Word| !word.text.is_empty() && !is_stream_device(&word.text);
    let mut named: Vec<String> = command.operands().filter(is_file).map(|word| word.text.clone()).collect();
    if named.len() > FILES_KEPT {
        return None;
    }
    match edits {
        Edits::Operands => Some(named),
        Edits::AfterFirst => Some(named.get(1..).filter(|files| !files.is_empty())?.to_vec()),
        Edits::Copies | Edits::Moves => {
            let target = named.pop().filter(|_| !named.is_empty())?;
            let is_folder = named.len() > 1 || target.ends_with(['/', '.']);
            let inside = |source: &String| format!("{}/{}", target.trim_end_matches('/'), paths::base_name(source));
            let mut files = if is_folder { named.iter().map(inside).collect() } else { vec![target] };
            files.extend(named.into_iter().filter(|_| edits == Edits::Moves));
            Some(files)
        }
    }
}

fn reach_of_its_paths(command: &Command, root: &str) -> Reach {
    let works_on_its_operands = command.has(Trait::Deletes) || command.has(Trait::Creates);
    let named: Vec<&str> = match command.role {
        Role::Read | Role::Wait | Role::Shell => return Reach::Checkout,
        Role::Edit if !command.written.is_empty() => command.written.iter().map(String::as_str).collect(),
        _ if works_on_its_operands || command.role == Role::Edit || command.has(Trait::Plumbing) => {
            command.operands().map(|word| word.text.as_str()).collect()
        }
        _ => vec!["."],
    };
    let reach_of = |path: &str| match paths::join(&command.works_in, path) {
        whole if whole.contains(['$', '`']) => Reach::Unknown,
        whole if paths::stays_within(root, &whole) => Reach::Checkout,
        _ => Reach::Machine,
    };
    named.into_iter().map(reach_of).max().unwrap_or(Reach::Checkout)
}

//! Works out whether the other worktrees of a repository can feel a change.

use crate::base::paths;
use crate::command::{Command, CommandLine};
use crate::event::{Call, Kind};
use crate::tools::{Reach, Role, Trait};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spread {
    /// Work on the checkout's own files. Another worktree has files of its own, but another repository may use these.
    Checkout,
    /// An install, a file outside the checkout, or anything else that worktrees may share.
    Anywhere,
}

impl Spread {
    /// For a call that may have changed something.
    pub fn of(call: &Call, line: Option<&CommandLine>, root: &str, cwd: &str) -> Self {
        let stays = match (call.kind, line) {
            (Kind::Shell, Some(line)) => line.understood && line.commands.iter().all(|command| stays(command, root)),
            (Kind::Edit | Kind::Write, _) => {
                let is_inside = |path| paths::stays_within(root, &paths::join(cwd, path));
                call.paths().next().is_some() && call.paths().all(is_inside)
            }
            _ => false,
        };
        if stays { Self::Checkout } else { Self::Anywhere }
    }
}

fn stays(command: &Command, root: &str) -> bool {
    if !command.effect.outlasts_the_shell() {
        return true;
    }
    let works_on_files = match command.role {
        Role::Install | Role::Unknown => false,
        // A branch or a database is shared, where a folder that is made or removed is not.
        Role::Change => command.has(Trait::Plumbing),
        _ => true,
    };
    let arguments = command.arguments().iter().map(|word| word.text.as_str());
    let mut places = arguments.chain(command.written.iter().map(String::as_str)).chain(["."]);
    works_on_files
        && !matches!(command.reach, Reach::Machine | Reach::Beyond)
        && places.all(|place| paths::stays_within(root, &paths::join(&command.works_in, place)))
}

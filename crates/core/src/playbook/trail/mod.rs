//! What one session has done so far, as far as the playbook needs it. Every list in it is bounded.

mod changes;
mod effort;

pub use changes::Baseline;
pub use effort::Effort;
use serde::{Deserialize, Serialize};

use self::changes::Changes;
use self::effort::Attempts;
use super::Checkout;
use crate::base::{digest, push_bounded};
use crate::command::{Command, CommandLine, Effect, Surroundings};
use crate::redact::{Redacted, redact};
use crate::tools::Role;

const SETTINGS_KEPT: usize = 4;
const LONGEST_SETTING: usize = 300;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Trail {
    pub changes: Changes,
    pub attempts: Attempts,
    /// Exports and activations that had a call to themselves, which makes sense only in a shell that lasts. Each has
    /// its folder.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    settings: Vec<(Redacted, Redacted)>,
    /// Digests of what the playbook has told at a failure.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    told: Vec<String>,
}

impl Trail {
    /// The settings of earlier calls that are still in force.
    pub fn lasting_settings(&self, checkout: Checkout<'_>) -> Vec<Command> {
        let resolve = |(text, folder): &(Redacted, Redacted)| {
            CommandLine::resolve(text, &Surroundings { root: checkout.root, cwd: folder, ..Surroundings::blind() })
                .commands
                .pop()
        };
        self.settings.iter().filter_map(resolve).collect()
    }

    pub fn note_lasting_settings(&mut self, line: &CommandLine) {
        if !line.commands.iter().all(|command| command.effect <= Effect::SetsShell) || !line.understood {
            return;
        }
        let shows_something = line.commands.iter().any(|command| command.role != Role::Shell);
        for command in line.commands.iter().filter(|command| command.sets_environment() && !shows_something) {
            let setting = (redact(&command.text()), redact(&command.folder));
            if setting.0.len() <= LONGEST_SETTING && !self.settings.contains(&setting) {
                push_bounded(&mut self.settings, setting, SETTINGS_KEPT);
            }
        }
    }

    /// True the first time for each text.
    pub fn is_news(&mut self, text: &str) -> bool {
        let digest = digest::of(&[text])[..6].to_owned();
        let is_news = !self.told.contains(&digest);
        if is_news {
            push_bounded(&mut self.told, digest, 12);
        }
        is_news
    }

    pub fn forget_what_was_said(&mut self) {
        self.told.clear();
    }
}

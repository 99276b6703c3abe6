//! The exports and activations that are in force for a command, from its own line and from earlier calls.

use serde::{Deserialize, Serialize};

use crate::base::push_bounded;
use crate::command::{Command, CommandLine, Surroundings};
use crate::playbook::Checkout;
use crate::redact::{Redacted, redact};
use crate::tools::{Role, Trait};

const SETTINGS_KEPT: usize = 4;
const LONGEST_SETTING: usize = 300;

/// Those that had a call to themselves, which makes sense only in a shell that lasts. Each has its folder.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lasting(Vec<(Redacted, Redacted)>);

/// The lasting settings, resolved for one call.
#[derive(Default)]
pub struct Settings(Vec<Command>);

impl Lasting {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn resolve(&self, checkout: Checkout<'_>) -> Settings {
        let resolve = |(text, folder): &(Redacted, Redacted)| {
            let surroundings = Surroundings { root: checkout.root, cwd: folder, ..Surroundings::blind() };
            CommandLine::resolve(text, &surroundings).commands.pop()
        };
        Settings(self.0.iter().filter_map(resolve).collect())
    }

    /// Takes in a call that has ended. `settings` are those that it began with.
    pub fn follow(&mut self, line: &CommandLine, settings: &Settings) {
        let mut is_undone = settings.0.iter().map(|setting| line.commands.iter().any(|later| undoes(later, setting)));
        self.0.retain(|_| !is_undone.next().unwrap_or_default());
        if !line.understood || line.commands.iter().any(|command| command.role != Role::Shell) {
            return;
        }
        for command in line.commands.iter().filter(|command| command.sets_environment()) {
            let setting = (redact(&command.text()), redact(&command.folder));
            if setting.0.len() <= LONGEST_SETTING && !self.0.contains(&setting) {
                push_bounded(&mut self.0, setting, SETTINGS_KEPT);
            }
        }
    }
}

impl Settings {
    /// In the order in which they were made.
    pub fn in_force<'a>(&'a self, line: &'a CommandLine, step: usize) -> Vec<&'a Command> {
        let mut in_force: Vec<&Command> = self.0.iter().collect();
        for command in line.commands[step].settings.iter().map(|&setting| &line.commands[setting]) {
            in_force.retain(|setting| !undoes(command, setting));
            in_force.extend(command.sets_environment().then_some(command));
        }
        in_force
    }
}

/// `unset NAME` undoes an export of that name, and `deactivate` an activation.
fn undoes(later: &Command, setting: &Command) -> bool {
    let exports = |name: &str| setting.arguments().iter().any(|word| word.assigned_name() == Some(name));
    later.has(Trait::Unsets)
        && match later.operands().next() {
            Some(_) => later.operands().any(|name| exports(&name.text)),
            None => !setting.has(Trait::Assigns),
        }
}

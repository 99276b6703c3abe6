//! Which job a command does, and for which package.

mod selection;

pub use selection::{Extent, Selection};
use serde::{Deserialize, Serialize};

use super::Checkout;
use crate::base::{digest, paths};
use crate::command::Command;
use crate::diagnose::Stack;
use crate::redact::{Redacted, redact};
use crate::tools::{Role, Trait, names};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Job {
    Tests,
    Build,
    Lint,
    Types,
    Format,
}

impl Job {
    pub const ALL: [Self; 5] = [Self::Tests, Self::Build, Self::Lint, Self::Types, Self::Format];

    pub fn of(command: &Command) -> Option<Self> {
        let checks_types = || match command.script.as_deref() {
            Some(script) => {
                let only_runs_such = command.runs.iter().all(|program| program.usage.has(Trait::ChecksTypes));
                names::speaks_of_types(script) || !command.runs.is_empty() && only_runs_such
            }
            None => command.has(Trait::ChecksTypes),
        };
        match command.role {
            _ if command.has(Trait::AsksHelp) => None,
            Role::Test => Some(Self::Tests),
            Role::Build => Some(Self::Build),
            Role::Check if checks_types() => Some(Self::Types),
            Role::Check => Some(Self::Lint),
            Role::Format => Some(Self::Format),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Tests => "tests",
            Self::Build => "build",
            Self::Lint => "lint",
            Self::Types => "types",
            Self::Format => "format",
        }
    }
}

/// What a command works on. The playbook keeps one command for each target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Target {
    pub job: Job,
    /// Relative to the root.
    pub folder: Redacted,
    /// The package of a workspace that a flag picks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub package: Option<Redacted>,
    /// Tells apart the suites of one package, and its linters: a script's name, or a tool's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variant: Option<Redacted>,
    /// `None` for a task runner, which may drive any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stack: Option<Stack>,
}

impl Target {
    /// `None` if the command does no job, or works outside this checkout.
    pub fn of(command: &Command, checkout: Checkout<'_>) -> Option<Self> {
        let job = Job::of(command)?;
        let folder = checkout.own_folder(&command.works_in).filter(|_| !command.elsewhere)?;
        let script = command.script.as_deref().map(|script| paths::split_extension(paths::base_name(script)).0);
        let variant = match (script, &command.tool) {
            (Some(script), _) => Some(script.to_owned()).filter(|name| !names::stands_for_all_tests(name)),
            (None, Some(tool)) if job != Job::Tests => Some(format!("{} {}", tool.name(), command.verb())),
            (None, _) => None,
        };
        let short = |text: &str| redact(text).one_line(80);
        let package = package_of(command).map(short);
        Some(Self {
            job,
            folder: redact(folder),
            package,
            variant: variant.as_deref().map(short),
            stack: stack_of(command),
        })
    }

    pub fn id(&self) -> String {
        let [package, variant] = [&self.package, &self.variant].map(|part| part.as_deref().unwrap_or_default());
        digest::of(&["recipe", self.job.name(), &self.folder, package, variant, self.stack.map_or("", Stack::name)])
    }

    pub(super) fn is_the_main_suite(&self) -> bool {
        self.folder.as_str() == "." && self.package.is_none() && self.variant.is_none()
    }

    /// Whether both may be the same work, by whatever command.
    pub fn overlaps(&self, other: &Self) -> bool {
        let is_nested = paths::is_within(&self.folder, &other.folder) || paths::is_within(&other.folder, &self.folder);
        let has_same_tools = self.stack.zip(other.stack).is_none_or(|(one, another)| one == another);
        let has_same_package =
            self.package.as_ref().zip(other.package.as_ref()).is_none_or(|(one, another)| one == another);
        self.job == other.job && is_nested && has_same_tools && has_same_package
    }
}

fn package_of(command: &Command) -> Option<&str> {
    let words: Vec<&str> = command.words.iter().map(|word| word.text.as_str()).collect();
    let launchers = command.launchers.iter().map(|launcher| (&launcher.usage, launcher.at + 1..command.program_at));
    launchers.chain([(&command.usage, command.program_at + 1..words.len())]).find_map(|(usage, own)| {
        let arguments = words.get(own)?;
        let (at, start) = usage.value_of(|form| &form.package_flags, arguments)?;
        Some(&arguments[at][start..])
    })
}

/// The stack whose packages a command uses.
pub(super) fn stack_of(command: &Command) -> Option<Stack> {
    let drives_anything = command.script.is_some() && command.usage.forms().all(|form| form.product.is_none());
    stack_family(command.stack()?).filter(|stack| *stack != Stack::C || !drives_anything)
}

pub(super) fn stack_family(stack: Stack) -> Option<Stack> {
    match stack {
        Stack::Typescript => Some(Stack::Node),
        Stack::Cpp => Some(Stack::C),
        Stack::Shell | Stack::Powershell | Stack::Git | Stack::Docker | Stack::Unknown => None,
        // The family is part of a recipe's id, and the recipes of these have none.
        Stack::Swift | Stack::Dart | Stack::Elixir | Stack::Terraform | Stack::Kubernetes | Stack::Nix => None,
        stack => Some(stack),
    }
}

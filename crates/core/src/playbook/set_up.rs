//! The steps that a job rests on, and how later steps replace earlier ones.

use serde::{Deserialize, Serialize};

use super::product::Situated;
use super::{Checkout, Presence, Product, Standalone};
use crate::command::{Command, CommandLine};
use crate::redact::{Redacted, redact};
use crate::tools::{Role, Trait};

/// A set-up of more steps than this is a session's wanderings, and its earliest are left out.
pub(super) const MOST_STEPS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Work {
    /// It makes an environment afresh, so what was in it is gone.
    Creates,
    Installs,
    /// It makes or configures a folder to build in.
    Prepares,
    Builds,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SetUpStep {
    pub command: Standalone,
    pub work: Work,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub product: Option<Product>,
    /// The environment that its own program comes from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) environment: Option<Product>,
    /// The packages that it names, as they are written in `command`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) packages: Vec<Redacted>,
    /// It installs more than the packages that it names, such as those of a file.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    does_more: bool,
}

impl Work {
    pub(super) fn of(command: &Command) -> Option<Self> {
        match (command.role, command.has(Trait::MakesProduct)) {
            _ if command.has(Trait::AsksHelp) || command.elsewhere || command.background => None,
            (Role::Install, true) => Some(Self::Creates),
            (Role::Install, false) => Some(Self::Installs),
            (Role::Build | Role::Change, true) => Some(Self::Prepares),
            (Role::Build, false) if command.has(Trait::Configures) => Some(Self::Prepares),
            (Role::Build, false) => Some(Self::Builds),
            _ => None,
        }
    }
}

impl SetUpStep {
    pub(super) fn of(situated: &Situated<'_>, line: &CommandLine) -> Option<Self> {
        let Situated { command, settings, checkout } = *situated;
        let work = Work::of(command)?;
        let names_packages = command.role == Role::Install && command.script.is_none() && !command.has(Trait::Creates);
        let packages = command.operands().filter(|_| names_packages).map(|word| redact(&word.written));
        let takes_a_value = |flag: &str| command.usage.takes_value(flag.split('=').next().unwrap_or(flag));
        Some(Self {
            command: Standalone::of(command, settings, line, checkout)?,
            work,
            product: situated.product(),
            environment: situated.environment(),
            packages: packages.collect(),
            does_more: work == Work::Creates || command.arguments().iter().any(|word| takes_a_value(&word.text)),
        })
    }

    pub fn presence(&self, checkout: Checkout<'_>) -> Presence {
        self.product.as_ref().map_or(Presence::Unseen, |product| product.presence(checkout))
    }

    pub(super) fn is_install(&self) -> bool {
        matches!(self.work, Work::Creates | Work::Installs)
    }

    /// Whether it installs a package of this name.
    pub(super) fn provides(&self, name: &str) -> bool {
        self.packages.iter().any(|package| Package::of(package).name == name)
    }

    /// Leaves out the packages that a later step pins. Returns whether anything is left to do.
    fn give_way_to(&mut self, later: &Self) -> bool {
        let pins: Vec<Package> =
            later.packages.iter().map(|package| Package::of(package)).filter(|it| it.is_pinned).collect();
        let is_outdated = |package: &mut Redacted| pins.iter().any(|pin| pin.name == Package::of(package).name);
        let outdated: Vec<Redacted> = self.packages.extract_if(.., is_outdated).collect();
        for package in &outdated {
            let without = format!("{} ", self.command.text).replacen(&format!(" {package} "), " ", 1);
            self.command.text = redact(without.trim_end());
        }
        outdated.is_empty() || !self.packages.is_empty() || self.does_more
    }
}

/// Adds a step after the others, and takes out what it makes needless.
pub(super) fn add(steps: &mut Vec<SetUpStep>, step: SetUpStep) {
    let has_its_product = |earlier: &SetUpStep| earlier.product == step.product;
    if let Some(same) = steps.iter().position(|earlier| earlier.command == step.command) {
        // A build takes in all that went before it, and a pin may have been overruled since.
        if step.work != Work::Builds && !step.packages.iter().any(|package| Package::of(package).is_pinned) {
            return;
        }
        steps.remove(same);
    }
    let mut position = None;
    if step.work == Work::Creates && step.product.is_some() {
        // The builds that followed the first install need this one as much.
        position = steps.iter().position(has_its_product).filter(|_| matches!(step.product, Some(Product::Shared(_))));
        steps.retain(|earlier| !has_its_product(earlier));
    } else if step.is_install() {
        steps.retain_mut(|earlier| !has_its_product(earlier) || earlier.give_way_to(&step));
    }
    steps.insert(position.unwrap_or(steps.len()), step);
}

/// A package as an installer is given it.
struct Package {
    name: String,
    is_pinned: bool,
}

impl Package {
    fn of(written: &str) -> Self {
        let bare = written.trim_matches(['"', '\'']);
        // A scope starts with the sign that elsewhere starts a version.
        let end_at =
            |signs: &str| bare.char_indices().skip(1).find(|(_, letter)| signs.contains(*letter)).map(|(at, _)| at);
        let name = bare[..end_at("=<>~!@[ ").unwrap_or(bare.len())].to_lowercase().replace('_', "-");
        Self { name, is_pinned: end_at("=<>~!@").is_some() }
    }
}

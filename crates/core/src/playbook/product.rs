//! The environments and build folders that set-up leaves behind, and which of them a command uses.

use serde::{Deserialize, Serialize};

use super::Checkout;
use crate::base::paths;
use crate::command::{Command, Word};
use crate::redact::{Redacted, redact};
use crate::tools::{ProductOperand, ProductRule, Trait, Usage};

/// Programs lie in a folder of one of these names, within their environment.
const PROGRAM_FOLDERS: [&str; 2] = ["bin", "Scripts"];
/// These hold programs too, and no project's set-up makes them.
const OF_THE_MACHINE: [&str; 7] = ["/", "/usr", "/usr/local", "/opt/homebrew", "$HOME", "$HOME/.local", "."];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Product {
    /// Only a command that is pointed to it uses it, as with a virtual environment.
    Folder(Redacted),
    /// The tools of a stack find it by themselves, as with `node_modules`.
    Shared(Redacted),
    /// An environment that its tool keeps out of sight.
    Named(Redacted),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Presence {
    There,
    Missing,
    /// The disk does not show whether the step has been done.
    Unseen,
}

impl Product {
    pub fn folder(&self) -> Option<&Redacted> {
        match self {
            Self::Folder(folder) | Self::Shared(folder) => Some(folder),
            Self::Named(_) => None,
        }
    }

    pub fn presence(&self, checkout: Checkout<'_>) -> Presence {
        match self.folder().and_then(|folder| checkout.on_disk(folder)) {
            Some(path) if checkout.lookup.entry(&path).is_some() => Presence::There,
            Some(_) if !checkout.lookup.is_spent() => Presence::Missing,
            _ => Presence::Unseen,
        }
    }

    /// Whether a command that uses `other` uses this.
    pub(super) fn holds(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Named(name), Self::Named(another)) => name == another,
            _ => self.folder().zip(other.folder()).is_some_and(|(outer, inner)| paths::within(outer, inner).is_some()),
        }
    }
}

/// A command with the exports and activations that are in force for it.
pub(super) struct Situated<'a> {
    pub command: &'a Command,
    pub settings: &'a [&'a Command],
    pub checkout: Checkout<'a>,
}

impl Situated<'_> {
    /// What the command makes or adds to.
    pub fn product(&self) -> Option<Product> {
        self.product_by(&self.command.usage, self.command.arguments())
    }

    /// The environment that the command's program comes from.
    pub fn environment(&self) -> Option<Product> {
        self.started_from().or_else(|| self.active())
    }

    /// Everything that the command may draw on: its environment, and the paths that it names or works in.
    pub fn uses(&self) -> Vec<Product> {
        let command = self.command;
        let values = self.variables().flat_map(|word| word.text.split(['=', ':']).skip(1));
        let named = command.words.iter().map(|word| word.text.rsplit('=').next().unwrap_or_default()).chain(values);
        let paths =
            named.filter(|text| !text.starts_with('-')).chain(["."]).map(|path| Product::Folder(self.path(path)));
        self.environment().into_iter().chain(self.active()).chain(self.product()).chain(paths).collect()
    }

    fn product_by(&self, usage: &Usage, arguments: &[Word]) -> Option<Product> {
        let rule = rule_of(usage)?;
        let variables = self.variables().map(|word| word.text.as_str());
        let words: Vec<&str> = arguments.iter().map(|word| word.text.as_str()).chain(variables).collect();
        // In `source env/bin/activate`, the path is what the catalogue knows the call by.
        let path_as_verb = usage.verb_at.last().filter(|_| usage.verb.contains('/'));
        let operand = usage.operands.first().or(path_as_verb).and_then(|&at| words.get(at));
        let stated = match (
            value_after(&rule.flags, &words),
            value_after(&rule.name_flags, &words),
            rule.operand.zip(operand),
        ) {
            (Some(path), ..) => Some(self.folder_at(path)),
            (_, Some(name), _) => Some(Product::Named(redact(name))),
            (.., Some((ProductOperand::Name, name))) if !name.contains('/') => Some(Product::Named(redact(name))),
            (.., Some((_, path))) => Some(self.folder_at(path)),
            _ => None,
        };
        let has_default = !rule.folders.is_empty() || rule.name.is_some();
        let is_own = std::ptr::eq(usage, &self.command.usage);
        let inherited = || if has_default || !is_own { self.active() } else { self.environment() };
        stated.or_else(|| rule.active.then(inherited)?).or_else(|| self.default_of(rule))
    }

    fn default_of(&self, rule: &ProductRule) -> Option<Product> {
        let (command, root) = (self.command, self.checkout.root);
        if command.reach == crate::tools::Reach::Machine && rule.shared {
            return None;
        }
        // A workspace keeps its packages' dependencies at its top.
        let upwards = std::iter::successors(Some(command.works_in.as_str()), |folder| paths::parent(folder));
        let folders = upwards.take_while(|folder| paths::stays_within(root, folder));
        let mut candidates = folders.flat_map(|folder| rule.folders.iter().map(move |name| paths::join(folder, name)));
        let folder = match (candidates.find(|path| self.checkout.lookup.entry(path).is_some()), &rule.name) {
            (Some(existing), _) => self.path(&existing),
            (None, Some(name)) => return Some(Product::Named(redact(name))),
            (None, None) => self.path(rule.folders.first()?),
        };
        Some(if rule.shared { Product::Shared(folder) } else { Product::Folder(folder) })
    }

    fn started_from(&self) -> Option<Product> {
        let command = self.command;
        let by_launcher = command.launchers.iter().rev().find_map(|launcher| {
            let by_rule = self.product_by(&launcher.usage, &command.words[launcher.at + 1..command.program_at]);
            by_rule.or_else(|| self.environment_around(&command.words[launcher.at].text))
        });
        self.environment_around(&command.words.get(command.program_at)?.text).or(by_launcher)
    }

    /// The environment that has been activated, or put first on `PATH`.
    fn active(&self) -> Option<Product> {
        let first_on_path = self.variables().rev().find_map(|word| word.text.strip_prefix("PATH=")?.split(':').next());
        let by_path = first_on_path.and_then(|folder| self.environment_around(&format!("{folder}/program")));
        let activated = |setting: &&Command| Situated { command: setting, settings: &[], ..*self }.product();
        by_path.or_else(|| self.settings.iter().rev().find_map(activated))
    }

    pub fn variables(&self) -> impl DoubleEndedIterator<Item = &Word> {
        let exported =
            self.settings.iter().filter(|setting| setting.has(Trait::Assigns)).flat_map(|export| export.arguments());
        exported.chain(&self.command.words[..self.command.program_at]).filter(|word| word.assigned_name().is_some())
    }

    fn environment_around(&self, program: &str) -> Option<Product> {
        let folder = paths::parent(program).filter(|folder| PROGRAM_FOLDERS.contains(&paths::base_name(folder)))?;
        let environment = self.path(&format!("{folder}/.."));
        (!OF_THE_MACHINE.contains(&environment.as_str())).then_some(Product::Folder(environment))
    }

    /// The folder that a path names, or the environment of the program that it names.
    fn folder_at(&self, path: &str) -> Product {
        self.environment_around(path).unwrap_or_else(|| Product::Folder(self.path(path)))
    }

    fn path(&self, written: &str) -> Redacted {
        let from_here = written.strip_prefix("$PWD/").or(written.strip_prefix("$(pwd)/")).unwrap_or(written);
        redact(&self.checkout.shown(&paths::join(&self.command.works_in, from_here)))
    }
}

fn rule_of(usage: &Usage) -> Option<&ProductRule> {
    usage.forms().rev().find_map(|form| form.product.as_ref())
}

/// The value of the first of `flags`, given as the next word or after `=`.
fn value_after<'w>(flags: &[String], words: &[&'w str]) -> Option<&'w str> {
    let at = words.iter().position(|word| crate::tools::pattern::Spelling::default().matches_any(flags, word))?;
    words[at].split_once('=').map(|(_, value)| value).or_else(|| words.get(at + 1).copied())
}

//! Writes one command of a line so that it runs by itself, in any checkout.

use serde::{Deserialize, Serialize};

use super::Checkout;
use crate::advise::handout::{Handout, Offer};
use crate::base::scan::is_word;
use crate::base::{paths, text};
use crate::command::{Command, CommandLine, Word};
use crate::redact::{Redacted, redact};
use crate::shell::{self, Dialect};
use crate::tools::{Risk, Role, Trait};

/// In characters. A longer command would crowd out the rest of a brief.
const LONGEST: usize = 400;

/// A command with its variables and activations, and without its pipes and redirects.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standalone {
    pub text: Redacted,
    /// Where it starts: relative to the root, if it lies within that.
    pub folder: Redacted,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub powershell: bool,
    /// It gets round a safeguard.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub bypasses: bool,
}

impl Standalone {
    /// `settings` are the exports and activations in force. `None` if it leans on more of its line than that, or if it
    /// may not be handed out.
    pub fn of(command: &Command, settings: &[&Command], line: &CommandLine, checkout: Checkout<'_>) -> Option<Self> {
        let portable = |word: &Word| checkout.portable(word, &command.folder);
        let own_start = command.words.iter().take_while(|word| word.assigned_name().is_some()).count();
        let (exports, activations): (Vec<&Command>, Vec<&Command>) =
            settings.iter().partition(|setting| setting.has(Trait::Assigns));
        let exported =
            exports.iter().flat_map(|export| export.arguments()).filter(|word| word.assigned_name().is_some());
        let mut variables: Vec<&Word> =
            exported.chain(&command.words[..own_start]).filter(|word| !command.is_cosmetic(&word.text)).collect();
        variables.dedup_by_key(|word| &word.text);
        let words: Vec<&Word> = variables.into_iter().chain(&command.words[own_start..]).collect();

        let all_words = || activations.iter().flat_map(|activation| &activation.words).chain(words.iter().copied());
        let is_fed = command.input.is_some() || command.joint == shell::Joint::Pipe;
        let stands_alone = line.understood && !is_fed && all_words().all(|word| stands_alone(word, line));
        let in_force: Vec<&Word> = all_words().collect();
        let allows = |command, words| Handout::default().allows(Offer::Step { command, words });
        if !stands_alone || !allows(command, &in_force) || !activations.iter().all(|activation| allows(activation, &[]))
        {
            return None;
        }
        let powershell = command.dialect == Dialect::PowerShell;
        let exports_all =
            |other: &Command| other.has(Trait::SetsOptions) && other.arguments().iter().any(|word| word.text == "-a");
        let activated = activations.iter().map(|activation| match checkout.moved_to(activation, &command.folder) {
            text if activation.has(Trait::Evaluates) && line.commands.iter().any(exports_all) => {
                format!("set -a && {text} && set +a")
            }
            text => text,
        });
        let own = words.iter().map(|word| portable(word)).collect::<Vec<_>>().join(" ");
        let whole = activated.chain([own]).collect::<Vec<_>>().join(if powershell { "; " } else { " && " });
        let folder = checkout.shown(&command.folder);
        let is_plain = |part: &str| !part.contains(|letter| letter == '`' || text::is_invisible(letter));
        let bypasses = CommandLine::of(&whole).risk().max(command.risk) > Risk::None;
        (whole.chars().count() <= LONGEST && is_plain(&whole) && is_plain(&folder) && is_known_folder(&folder))
            .then(|| Self { text: redact(&whole), folder: redact(&folder), powershell, bypasses })
    }

    /// This command, and if it fails, the other.
    pub(super) fn or_else(&self, other: &Self) -> Option<Self> {
        let grouped = |text: &str| if text.contains(" && ") { format!("{{ {text}; }}") } else { text.to_owned() };
        let text = redact(&format!("({} || {})", self.text, grouped(&other.text)));
        let is_possible = self.folder == other.folder && !self.powershell && text.chars().count() <= LONGEST;
        is_possible.then(|| Self { text, bypasses: self.bypasses || other.bypasses, ..self.clone() })
    }

    /// As it is run from the root. The shell stays where it was.
    pub fn from_root(&self) -> String {
        let folder = if self.folder.starts_with('$') {
            format!("\"{}\"", self.folder)
        } else {
            shell::quote(&self.folder).into_owned()
        };
        match (self.folder.as_str(), self.powershell) {
            (".", _) => self.text.to_string(),
            (_, true) => format!("pushd {folder}; {}; popd", self.text),
            (_, false) => format!("(cd {folder} && {})", self.text),
        }
    }
}

fn is_known_folder(folder: &str) -> bool {
    paths::is_literal(folder.strip_prefix("$HOME").map_or(folder, |rest| if rest.is_empty() { "." } else { rest }))
}

/// Whether every expansion in the word means the same in another shell.
fn stands_alone(word: &Word, line: &CommandLine) -> bool {
    word.unknown.iter().map(|range| &word.text[range.clone()]).all(|expansion| {
        if let Some(inner) = expansion.strip_prefix("$(").and_then(|rest| rest.strip_suffix(')')) {
            return !inner.contains('$') && CommandLine::of(inner).only_reads();
        }
        let name = expansion.trim_start_matches(['$', '{']).split(|letter| !is_word(letter)).next().unwrap_or_default();
        let is_inherited = name.len() > 2 && !name.contains(char::is_lowercase);
        let sets_it = |command: &Command| {
            let mut own = command.words.iter().filter(|other| other.assigned_name() == Some(name));
            command.role == Role::Shell && own.any(|other| other.text != word.text && !other.text.contains(expansion))
        };
        is_inherited && !line.commands.iter().any(sets_it)
    })
}

impl Checkout<'_> {
    /// The folder relative to the root, unless it lies outside or in another checkout within this one.
    pub(super) fn own_folder<'p>(&self, folder: &'p str) -> Option<&'p str> {
        let inside = paths::within(&paths::join(self.root, "."), folder).filter(|inside| paths::is_literal(inside))?;
        let mut below_root =
            std::iter::successors(Some(inside).filter(|inside| *inside != "."), |part| paths::parent(part));
        let is_a_checkout = |part: &str| self.lookup.entry(&format!("{}/{part}/.git", self.root)).is_some();
        (!below_root.any(is_a_checkout)).then_some(inside)
    }

    /// A path from [`paths::join`], in the form in which it is kept: relative to the root or to `$HOME` if it can be.
    pub(super) fn shown(&self, path: &str) -> String {
        let path = paths::shown(self.root, path);
        let home = self.lookup.home().filter(|home| home.len() > 1);
        let in_home = ["~", "${HOME}"].into_iter().chain(home.as_deref()).find_map(|home| paths::within(home, path));
        in_home.map_or_else(|| path.to_owned(), |inside| paths::join("$HOME", inside))
    }

    /// Where a path that is kept lies on this machine. `None` if that cannot be told.
    pub(super) fn on_disk(&self, kept: &str) -> Option<String> {
        let path = match kept.strip_prefix("$HOME") {
            Some(inside) => format!("{}{inside}", self.lookup.home()?),
            None => paths::join(self.root, kept),
        };
        paths::is_literal(&path).then_some(path)
    }

    /// The word as it was written, less the name of this checkout, which another worktree does not have.
    pub(super) fn portable(&self, word: &Word, folder: &str) -> String {
        let root = paths::join(self.root, ".");
        if !paths::stays_within(&root, folder) || root.len() < 2 {
            return word.written.clone();
        }
        let way = paths::relative(folder, &root);
        // A program may change its folder before it reads a variable.
        let keeps_it_absolute = word.assigned_name().is_some() && !word.written.contains('\'');
        let replacement = match way.as_str() {
            "." if keeps_it_absolute => "$PWD".to_owned(),
            _ if keeps_it_absolute => format!("$PWD/{way}"),
            _ => way,
        };
        // On Windows the root's own spelling has backslashes.
        let written = word.written.replace(self.root, &root);
        let mut pieces = written.split(&root);
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |text, rest| {
            let is_whole_path = !rest.starts_with(|letter: char| is_word(letter) || "-.".contains(letter))
                && !text.ends_with(|letter: char| is_word(letter) || letter == '/');
            format!("{text}{}{rest}", if is_whole_path { &replacement } else { &root })
        })
    }

    /// An activation, as it must be written in another folder than the one that it ran in.
    fn moved_to(&self, activation: &Command, folder: &str) -> String {
        let moved = |word: &Word| {
            let is_relative_path =
                word.text.contains('/') && paths::is_literal(&word.text) && !paths::is_absolute(&word.text);
            if is_relative_path && activation.folder != folder {
                shell::quote(&paths::relative(folder, &paths::join(&activation.folder, &word.text))).into_owned()
            } else {
                self.portable(word, folder)
            }
        };
        activation.words.iter().map(moved).collect::<Vec<_>>().join(" ")
    }
}

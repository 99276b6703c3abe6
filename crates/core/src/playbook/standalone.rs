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

//! Judges whether something that an agent did bears on an error.

use serde::{Deserialize, Serialize};

use super::invocation::{Invocation, bare, is_flag, unversioned};
use crate::base::paths;
use crate::diagnose::Category;
use crate::diagnose::Diagnosis;
use crate::diagnose::rules::Origin;

/// As much of an error as is needed to judge what cured it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Symptom {
    pub fingerprint: String,
    pub kin: Option<String>,
    pub origin: Origin,
    pub category: Category,
    /// The error says enough for a cure to be kept.
    pub teaches: bool,
    pub key_line: String,
    subject: Option<String>,
    /// The tool's own words around the key line, and the rule's advice.
    hints: String,
    files: Vec<String>,
}

impl Symptom {
    pub fn of(diagnosis: &Diagnosis) -> Self {
        let Diagnosis { observation, explanation } = diagnosis;
        let around = crate::base::text::head_and_tail(&observation.context, 900);
        Self {
            fingerprint: observation.fingerprint.clone(),
            kin: diagnosis.kin(),
            origin: explanation.origin,
            category: explanation.category,
            teaches: diagnosis.identifies_a_fault(),
            key_line: observation.key_line.to_string(),
            subject: explanation.subject.as_ref().map(ToString::to_string),
            hints: format!("{around}\n{}", explanation.fix),
            files: observation.files.iter().map(|file| paths::base_name(file).to_owned()).collect(),
        }
    }

    pub fn is_same_fault(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint || self.kin.is_some() && self.kin == other.kin
    }

    pub fn is_about_the_setup(&self) -> bool {
        matches!(self.origin, Origin::Environment | Origin::Usage)
    }

    pub fn wants_permission(&self) -> bool {
        let line = self.hints.to_lowercase();
        ["permission", "root?", "as root", "be root", "not permitted", "eacces", "superuser"]
            .iter()
            .any(|sign| line.contains(sign))
    }

    /// Whatever text cures such an error may be a secret, though nothing beside it says so.
    pub fn is_about_credentials(&self) -> bool {
        let line = self.key_line.to_lowercase();
        ["auth", "passw", "credential", "secret", "api key", "api_key", "invalid token", "login", "401", "403"]
            .iter()
            .any(|sign| line.contains(sign))
    }

    /// The key line holds the word, or the name of a flag that has a value.
    pub fn blames(&self, word: &str) -> bool {
        has_word(&self.key_line, name_of(word))
    }

    pub fn hints_at(&self, word: &str) -> bool {
        has_word(&self.hints, name_of(word))
    }

    pub fn is_subject(&self, word: &str) -> bool {
        self.subject.as_deref().is_some_and(|subject| paths::base_name(subject) == paths::base_name(bare(word)))
    }

    pub fn names_file(&self, path: &str) -> bool {
        let name = paths::base_name(path);
        self.files.iter().any(|file| file == name) || has_word(&self.key_line, name)
    }

    /// Whether a package, path or variable is the thing that the error is about.
    pub fn is_about(&self, word: &str) -> bool {
        let name = paths::base_name(unversioned(word)).trim_end_matches(".git");
        let squeezed = |text: &str| text.to_lowercase().replace(['-', '_'], "");
        let holds_subject = self.subject.as_deref().is_some_and(|subject| {
            let subject = paths::base_name(subject);
            let stem = squeezed(subject.split('.').find(|piece| !piece.is_empty()).unwrap_or(subject));
            stem == squeezed(name) || stem.len() >= 3 && squeezed(name).contains(&stem)
        });
        let distinctive = name.len() >= 4 && (bare(word).contains(['/', '_']) || self.subject.is_none());
        !name.contains(' ') && (holds_subject || distinctive && has_word(&self.key_line, name))
    }

    /// The operands of a command that tie it to the error: what the error names, or what its hint says to run.
    pub fn ties<'a>(&self, command: &'a Invocation) -> Vec<&'a str> {
        let verb = command.command().verb().rsplit(' ').next().filter(|verb| !verb.is_empty()).or(command.subcommand());
        let assigned = command.launcher().iter().filter(|word| word.contains('=')).map(String::as_str);
        let candidates = command
            .operands()
            .filter(|word| Some(*word) != verb && Some(*word) != command.subcommand())
            .chain(assigned);
        let hinted =
            |word: &str| verb.is_some_and(|verb| has_word(&self.hints, &format!("{verb} {}", unversioned(word))));
        candidates.filter(|word| self.is_about(word) || hinted(word)).collect()
    }

    /// Weaker than a tie: one of its packages turns up somewhere in the error.
    pub fn mentions_a_package_of(&self, install: &Invocation) -> bool {
        let hints = self.hints.to_lowercase();
        let packages = install.command().operands().map(|word| word.text.as_str());
        packages
            .map(|package| unversioned(package).to_lowercase())
            .any(|name| name.len() >= 4 && has_word(&hints, &name))
    }

    pub fn bears_on(&self, command: &Invocation) -> bool {
        let whole = command.words[command.program_at..].join(" ");
        !self.ties(command).is_empty() || whole.contains(' ') && has_word(&self.hints, &whole)
    }
}

fn name_of(word: &str) -> &str {
    let word = bare(word);
    if is_flag(word) || word.starts_with(|c: char| c.is_ascii_uppercase()) { unversioned(word) } else { word }
}

fn has_word(text: &str, word: &str) -> bool {
    let joins = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
    !word.is_empty()
        && text
            .match_indices(word)
            .any(|(at, _)| !text[..at].ends_with(joins) && !text[at + word.len()..].starts_with(joins))
}

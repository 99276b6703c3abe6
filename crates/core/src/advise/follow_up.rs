//! Watches whether an agent does what it was told, and what comes of it.

use serde::{Deserialize, Serialize};

use super::alteration::Alteration;
use crate::base::{paths, push_bounded};
use crate::command::{Command, CommandLine, Word};
use crate::memory::cure::{Cure, code_in};
use crate::memory::rewrite::Change;
use crate::memory::{Tally, identity};
use crate::steps::Outcome;
use crate::tools::family;

const WATCHED: usize = 8;
const SIGNS_KEPT: usize = 6;

/// Something that an agent does only if it follows the advice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sign {
    /// A command with this gist.
    Runs(String),
    /// The job again, by a command that has these words, lacks those, and runs in this folder if one is given.
    Retries { program: String, with: Vec<String>, without: Vec<String>, folder: Option<String> },
    /// An edit of the file with this name.
    Edits(String),
}

impl Sign {
    pub fn of_command(text: &str) -> Self {
        Self::Runs(identity::gist(text))
    }

    pub fn of_correction(failed: &CommandLine, corrected: &CommandLine) -> Vec<Self> {
        let written = |word: &Word| word.written.clone();
        let sign = |it: Alteration<'_>| match it.old {
            Some(old) => Self::Retries {
                program: family(it.new.program()).to_owned(),
                with: it
                    .new
                    .words
                    .iter()
                    .filter(|word| old.words.iter().all(|was| was.written != word.written))
                    .map(written)
                    .collect(),
                without: it.dropped().map(written).collect(),
                folder: None,
            },
            None => Self::of_command(&it.new.text()),
        };
        Alteration::all(failed, corrected).into_iter().map(sign).collect()
    }

    /// `failed` is the line that met the error, and the position of its command.
    pub fn of_cure(cure: &Cure, failed: Option<(&CommandLine, usize)>, root: &str) -> Vec<Self> {
        match (&*cure.read_back(), failed) {
            (Cure::Rewrite(rewrite), Some((line, step))) => match &rewrite.changes[..] {
                [Change::Script(words)] => vec![Self::of_command(&words.join(" "))],
                [Change::Folder(folder)] => {
                    let program = family(line.commands[step].program()).to_owned();
                    vec![Self::Retries {
                        program,
                        with: Vec::new(),
                        without: Vec::new(),
                        folder: Some(paths::join(root, folder)),
                    }]
                }
                _ => {
                    rewrite.apply(line).map(|new| Self::of_correction(line, &CommandLine::of(&new))).unwrap_or_default()
                }
            },
            (Cure::Edit { files, .. }, _) => {
                files.iter().map(|file| Self::Edits(paths::base_name(file).to_owned())).collect()
            }
            (Cure::Described { text, .. }, _) => {
                code_in(text).filter(|code| code.contains(' ')).map(Self::of_command).collect()
            }
            (cure, _) => cure.commands().into_iter().map(|command| Self::of_command(command)).collect(),
        }
    }

    fn is_shown_by(&self, command: &Command) -> bool {
        let has = |wanted: &String| command.words.iter().any(|word| word.written == *wanted);
        match self {
            Self::Runs(gist) => identity::gist_of(command).as_ref() == Some(gist),
            Self::Retries { program, with, without, folder } => {
                let is_there = folder.as_ref().is_none_or(|folder| *folder == command.folder);
                family(command.program()) == program && with.iter().all(has) && !without.iter().any(has) && is_there
            }
            Self::Edits(name) => command.written.iter().any(|file| paths::base_name(file) == name),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct FollowUp {
    fingerprint: String,
    signs: Vec<Sign>,
    is_followed: bool,
}

/// The advice of one session whose result is not known yet. Each method returns what is to be counted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FollowUps(Vec<FollowUp>);

impl FollowUps {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Advice that is repeated before it has been followed counts once.
    pub fn offer(&mut self, fingerprint: &str, mut signs: Vec<Sign>) -> Option<Tally> {
        if signs.is_empty() {
            return None;
        }
        let earlier = self.0.extract_if(.., |advice| advice.fingerprint == fingerprint).next();
        signs.extend(earlier.iter().flat_map(|earlier| earlier.signs.clone()));
        signs.truncate(SIGNS_KEPT);
        push_bounded(&mut self.0, FollowUp { fingerprint: fingerprint.to_owned(), signs, is_followed: false }, WATCHED);
        earlier.is_none().then_some(Tally::Offered)
    }

    pub fn see_command(&mut self, command: &Command, outcome: Outcome) -> Vec<Tally> {
        let mut counts = Vec::new();
        self.0.retain_mut(|advice| {
            let shown = advice.signs.iter().find(|sign| outcome != Outcome::Skipped && sign.is_shown_by(command));
            let has_worked = matches!(shown, Some(Sign::Retries { .. })) && outcome == Outcome::Passed;
            if shown.is_some() && !std::mem::replace(&mut advice.is_followed, true) {
                counts.push(Tally::Followed);
            }
            counts.extend(has_worked.then_some(Tally::Worked));
            !has_worked
        });
        counts
    }

    pub fn see_edit(&mut self, path: &str) -> Vec<Tally> {
        let sign = Sign::Edits(paths::base_name(path).to_owned());
        let newly_followed = self.0.iter_mut().filter(|advice| !advice.is_followed && advice.signs.contains(&sign));
        let mut counts = Vec::new();
        for advice in newly_followed {
            advice.is_followed = true;
            counts.push(Tally::Followed);
        }
        counts
    }

    /// The job that met this error has passed.
    pub fn see_pass(&mut self, fingerprint: &str) -> Option<Tally> {
        let advice = self.0.extract_if(.., |advice| advice.fingerprint == fingerprint).next()?;
        advice.is_followed.then_some(Tally::Worked)
    }

    pub fn see_error(&mut self, fingerprint: &str) -> Option<Tally> {
        self.0
            .extract_if(.., |advice| advice.fingerprint == fingerprint && advice.is_followed)
            .next()
            .map(|_| Tally::InVain)
    }
}

//! A change that ends an error, and its words.

use serde::{Deserialize, Serialize};

use super::rewrite::{Change, Rewrite};
use crate::base::{paths, text, words};
use crate::command::CommandLine;
use crate::redact::{Redacted, redact};
use crate::tools::Risk;

/// The longest text of a fix in a hook's advice.
const TOLD_LIMIT: usize = 280;

/// Stands in a cure for a word that belonged to one task.
pub const BLANK: &str = "…";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Cure {
    /// The job was done another way.
    Rewrite(Rewrite),
    /// The command worked after these had run.
    Preparation {
        commands: Vec<Redacted>,
        /// The cures of the errors that came next, before the job passed.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        then: Vec<Redacted>,
    },
    /// It worked after these files had changed.
    Edit {
        files: Vec<Redacted>,
        excerpt: Option<Redacted>,
        /// The error named the file, so the edit is of no use when it names another.
        named: bool,
    },
    /// Somebody's own words.
    Described { text: Redacted, verification: Option<Redacted>, notes: Option<Redacted> },
}

impl Cure {
    pub fn preparation(commands: Vec<Redacted>) -> Self {
        Self::Preparation { commands, then: Vec::new() }
    }

    pub fn described(text: Redacted) -> Self {
        Self::Described { text, verification: None, notes: None }
    }

    /// The check that a person or a model named for it.
    pub fn verification(&self) -> Option<&Redacted> {
        if let Self::Described { verification, .. } = self { verification.as_ref() } else { None }
    }

    pub fn notes(&self) -> Option<&Redacted> {
        if let Self::Described { notes, .. } = self { notes.as_ref() } else { None }
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Rewrite(_) => "rewrite",
            Self::Preparation { .. } => "preparation",
            Self::Edit { .. } => "edit",
            Self::Described { .. } => "described",
        }
    }

    /// The commands that it asks for before the one that failed, in order.
    pub fn commands(&self) -> Vec<&Redacted> {
        match self {
            Self::Rewrite(rewrite) => rewrite.after.iter().collect(),
            Self::Preparation { commands, then } => commands.iter().chain(then).collect(),
            Self::Edit { .. } | Self::Described { .. } => Vec::new(),
        }
    }

    /// A later sighting of a cure may not show all that it rests on: an environment was there already, or the agent ran
    /// the next steps unasked.
    pub fn keeping_steps_of(mut self, earlier: &Self, has_run: impl Fn(&str) -> bool) -> Self {
        match (&mut self, earlier) {
            (Self::Rewrite(rewrite), Self::Rewrite(earlier))
                if rewrite.after.is_empty() && rewrite.local_launcher().is_some() =>
            {
                rewrite.after.clone_from(&earlier.after);
            }
            (Self::Preparation { then, .. }, Self::Preparation { then: earlier, .. }) if then.is_empty() => {
                then.extend(earlier.iter().filter(|command| has_run(command)).cloned());
            }
            _ => {}
        }
        self
    }

    /// What to do, in one line. [`Self::read_back`] undoes this.
    pub fn text(&self) -> Redacted {
        let code =
            |items: Vec<&Redacted>, joint| items.iter().map(|item| format!("`{item}`")).collect::<Vec<_>>().join(joint);
        let commands = code(self.commands(), ", then ");
        let words = match self {
            Self::Rewrite(rewrite) if commands.is_empty() => capitalised(&rewrite.clauses()),
            Self::Rewrite(rewrite) => format!("Run {commands}, then {}", rewrite.clauses()),
            Self::Preparation { .. } => format!("Run {commands} first"),
            Self::Edit { files, excerpt, .. } => {
                let excerpt = excerpt.as_ref().map(|excerpt| format!(": {excerpt}")).unwrap_or_default();
                format!("Edit {}{excerpt}", code(files.iter().collect(), " and "))
            }
            Self::Described { text, .. } => text.to_string(),
        };
        redact(&text::one_line(&words, usize::MAX))
    }

    /// As [`Self::text`], capped, and unable to close the quotation marks that it is told in.
    pub fn told_text(&self) -> Redacted {
        redact(&text::clip(&self.text(), TOLD_LIMIT).replace(['“', '”'], "\""))
    }

    pub fn risk(&self) -> Risk {
        let of_commands = self.commands().into_iter().map(|command| CommandLine::of(command).risk()).max();
        match self {
            Self::Rewrite(rewrite) => rewrite.risk.max(of_commands.unwrap_or_default()),
            Self::Described { text, .. } => lines_in_prose(text).map(|line| line.risk()).max().unwrap_or_default(),
            _ => of_commands.unwrap_or_default(),
        }
    }

    /// Puts a blank for each of these words. Of a path, the folder stays.
    pub fn blank_out(&mut self, of_one_task: &[&str]) {
        let blanked = |word: &str| match paths::parent(words::bare(word)) {
            _ if !of_one_task.contains(&word) => word.to_owned(),
            Some(folder) if word == words::bare(word) && word.matches('/').count() > 1 => format!("{folder}/{BLANK}"),
            _ => BLANK.to_owned(),
        };
        match self {
            Self::Preparation { commands, .. } => {
                for command in commands {
                    let mut words: Vec<String> = command.split(' ').map(blanked).collect();
                    words.dedup_by(|word, earlier| word == earlier && word.ends_with(BLANK));
                    *command = redact(&words.join(" "));
                }
            }
            Self::Rewrite(rewrite) => {
                for change in &mut rewrite.changes {
                    if let Change::Add { words, .. } = change {
                        *words = words.iter().map(|word| blanked(word)).collect();
                    }
                }
            }
            Self::Edit { .. } | Self::Described { .. } => {}
        }
    }
}

fn capitalised(sentence: &str) -> String {
    let mut letters = sentence.chars();
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}

/// What stands in backticks.
pub fn code_in(prose: &str) -> impl Iterator<Item = &str> {
    prose.split('`').skip(1).step_by(2)
}

/// A command may start at any word of a sentence.
pub fn lines_in_prose(prose: &str) -> impl Iterator<Item = CommandLine> {
    let bare = prose.replace(['`', '"', '\'', '(', ')', ','], " ");
    let trimmed = bare.split_whitespace().map(|word| word.trim_end_matches(['.', ':']).to_owned());
    let words: Vec<String> = trimmed.take(300).collect();
    (0..words.len()).map(move |start| CommandLine::of(&words[start..words.len().min(start + 12)].join(" ")))
}

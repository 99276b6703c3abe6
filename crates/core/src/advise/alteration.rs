//! What has become of each command, when one line is put in the place of another.

use crate::command::{Command, CommandLine, Word};
use crate::tools::Form;

/// One command of the new line that the old one does not have.
#[derive(Clone, Copy)]
pub struct Alteration<'a> {
    /// The command whose place it takes. `None` if it was added.
    pub old: Option<&'a Command>,
    pub new: &'a Command,
    /// Its position in the new line.
    pub at: usize,
}

impl<'a> Alteration<'a> {
    /// In the order of the new line.
    pub fn all(old: &'a CommandLine, new: &'a CommandLine) -> Vec<Self> {
        let mut gone: Vec<&Command> = old.commands.iter().collect();
        let mut altered = Vec::new();
        for (at, new) in new.commands.iter().enumerate() {
            match gone.iter().position(|old| written(old).eq(written(new))) {
                Some(kept) => drop(gone.remove(kept)),
                None => altered.push(Self { old: None, new, at }),
            }
        }
        for old in gone {
            let likeness = |it: &&mut Self| it.new.words_and_files().filter(|word| has(old, word)).count();
            // What is added stands before the command that it prepares for, so the last of equals is taken.
            if let Some(successor) = altered.iter_mut().filter(|it| it.old.is_none()).max_by_key(likeness) {
                successor.old = Some(old);
            }
        }
        altered
    }

    pub fn added(self) -> impl Iterator<Item = &'a Word> {
        self.new.words_and_files().filter(move |word| self.old.is_none_or(|old| !has(old, word)))
    }

    pub fn dropped(self) -> impl Iterator<Item = &'a Word> {
        self.old.into_iter().flat_map(Command::words_and_files).filter(move |word| !has(self.new, word))
    }

    pub fn adds_one_of(self, list: fn(&Form) -> &Vec<String>) -> bool {
        self.added().any(|word| self.new.usage.lists(list, &word.text))
    }

    /// It does for real what was only rehearsed.
    pub fn ends_a_rehearsal(self) -> bool {
        let rehearses = |command: &Command| {
            command.words.iter().any(|word| command.usage.lists(|form| &form.rehearsal_flags, &word.text))
        };
        self.old.is_some_and(rehearses) && !rehearses(self.new)
    }
}

fn written(command: &Command) -> impl Iterator<Item = &str> {
    command.words_and_files().map(|word| word.written.as_str())
}

fn has(command: &Command, wanted: &Word) -> bool {
    command.words_and_files().any(|word| word.text == wanted.text)
}

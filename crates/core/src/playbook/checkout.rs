//! Writes paths so that they hold in every checkout, and finds them again in this one.

use crate::base::lookup::Lookup;
use crate::base::paths;
use crate::base::scan::is_word;
use crate::command::{Command, Word};
use crate::shell;

/// The checkout in which a command ran, or is to run.
#[derive(Clone, Copy)]
pub struct Checkout<'a> {
    pub root: &'a str,
    pub lookup: &'a dyn Lookup,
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
    pub(super) fn moved_to(&self, activation: &Command, folder: &str) -> String {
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

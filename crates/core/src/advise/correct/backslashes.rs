//! Corrects Windows paths whose backslashes a POSIX shell ate, as Git Bash does.

use super::case::{Case, Patch};
use crate::base::paths;
use crate::command::Word;
use crate::tools::Trait;

pub fn correct(case: &Case<'_>) -> Option<Patch> {
    eaten(case).find(|word| case.names(&word.written.replace('\\', "")))?;
    let mut patch = Patch::new();
    for other in case.whole_line() {
        for word in eaten(&other) {
            if other.command.has(Trait::Deletes) {
                return None;
            }
            patch.extend(other.rewrite(word, word.written.replace('\\', "/")));
        }
    }
    Some(patch)
}

/// The bare paths from a drive, in which no backslash can have been meant as an escape.
fn eaten<'a>(case: &Case<'a>) -> impl Iterator<Item = &'a Word> {
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "-_.@+/*".contains(c));
    case.command.words_and_files().filter(move |word| {
        let names = paths::drive(&word.written).and_then(|_| word.written[2..].strip_prefix('\\'));
        word.verbatim && names.is_some_and(|names| names.split('\\').all(is_name))
    })
}

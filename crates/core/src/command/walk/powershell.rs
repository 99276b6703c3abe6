//! Reads PowerShell's assignments, whose right side may be a command.

use crate::command::Word;

/// Takes `$name =` off a command. Returns whether the words are only a value or its assignment, and so run nothing.
pub(super) fn drop_variable(words: &mut Vec<Word>) -> bool {
    let written: Vec<&str> = words.iter().take(3).map(|word| word.written.as_str()).collect();
    match written[..] {
        [first, ..] if !first.starts_with('$') => false,
        [_, "=", value] if starts_a_command(value) => {
            words.drain(..2);
            false
        }
        [_, "=", ..] => true,
        [first, ref rest @ ..] => match first.split_once('=') {
            Some((_, "")) => !rest.first().is_some_and(|value| starts_a_command(value)),
            Some((_, value)) => !starts_a_command(value),
            None => rest.is_empty(),
        },
        [] => false,
    }
}

/// A bare name or path is run, where a quoted one is text.
fn starts_a_command(written: &str) -> bool {
    written.trim_start_matches('.').starts_with(|first: char| first.is_alphabetic() || "/\\~".contains(first))
}

//! Understands a shell command line: its simple commands, and what each of them does.
//!
//! Limits: 4,096 tokens, 12 levels of nesting and 6 `case` statements. Past them a line is not `understood`.

#![allow(dead_code, unused_imports)]
mod effect;
mod grammar;
mod lex;
mod options;
mod outcome;
mod part;
mod powershell;
mod reads;
mod risk;
mod verbs;
mod waits;
mod word;
mod wrappers;

use std::borrow::Cow;
use std::ops::Range;

use serde::{Deserialize, Serialize};
pub use verbs::{is_reading_verb, is_writing_verb};
pub(crate) use wrappers::is_python;

/// A command line.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    /// The simple commands in source order, flattened out of groups, conditions, loops and `bash -c '…'`.
    pub parts: Vec<Part>,
    /// If not, the parts are a guess, and each is taken to write.
    pub understood: bool,
    pub(crate) powershell: bool,
    /// It has a `while` or `until` loop that is not fed by `read`.
    polls: bool,
}

/// One simple command.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// Bytes in the command: assignments, wrappers and words, without trailing redirects or heredoc bodies.
    pub span: Range<usize>,
    /// Assignments, wrappers and their options, the program, its arguments.
    pub words: Vec<Word>,
    /// The index of the real program, past assignments and wrappers; `words.len()` if there is none.
    pub program_at: usize,
    pub joint: Joint,
    /// Exit code 0 of the whole line does not prove that this part passed.
    pub masked: bool,
    /// Its error messages may never reach the output.
    pub muted: bool,
    pub background: bool,
    pub effect: Effect,
    /// The files that it is known to write.
    pub written: Vec<String>,
    /// The body of its heredoc.
    pub stdin_text: Option<Range<usize>>,
    /// The files that its redirects name.
    pub(crate) redirects: Vec<Redirect>,
    /// It stands inside the quotes of `bash -c '…'`.
    pub(crate) in_quotes: bool,
    /// Its failure can become the exit code of the whole line.
    decides: bool,
    /// The commands that run inside its words.
    inner: Vec<Part>,
    /// What its surroundings add: `sudo` before `bash -c`, a download piped in, SQL in its heredoc.
    ambient_risk: Risk,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Word {
    /// Without its quotes. Expansions stay as written.
    pub text: String,
    /// As written, in bytes.
    pub span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Redirect {
    pub file: Word,
    pub writes: bool,
}

/// How a part follows the one before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Joint {
    #[default]
    Sequence,
    And,
    Or,
    Pipe,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Reads,
    /// Changes the shell's own state: its folder, variables or options.
    SetsShell,
    /// Writes the files in `written` and nothing else.
    Edits,
    /// Adds packages, a checkout or a toolchain.
    Installs,
    /// May change anything.
    Writes,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Risk {
    #[default]
    None,
    /// Gets round a safeguard.
    Bypass,
    /// May lose work or data.
    Destructive,
}

pub fn parse(command: &str) -> Script {
    grammar::script(command)
}

/// The word as a POSIX shell must be given it.
pub fn quote(word: &str) -> Cow<'_, str> {
    if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_-./:,+@%=".contains(c)) {
        Cow::Borrowed(word)
    } else {
        Cow::Owned(format!("'{}'", word.replace('\'', r"'\''")))
    }
}

impl Script {
    /// No part can change a file or anything else outside the shell. `cd` and variables count as reading.
    pub fn only_reads(&self) -> bool {
        self.understood && self.parts.iter().all(|part| part.effect <= Effect::SetsShell)
    }

    /// A poll or a wait, whose result may change by itself.
    pub fn waits(&self) -> bool {
        self.polls || self.parts.iter().any(waits::waits)
    }

    /// The worst of its parts.
    pub fn risk(&self) -> Risk {
        self.parts.iter().map(Part::risk).max().unwrap_or_default()
    }
}

impl Part {
    /// The program's base name, without `.exe`. Empty if there is none.
    pub fn program(&self) -> &str {
        self.words.get(self.program_at).map_or("", |word| base_name(&word.text))
    }

    pub fn arguments(&self) -> &[Word] {
        self.words.get(self.program_at + 1..).unwrap_or_default()
    }

    pub fn risk(&self) -> Risk {
        self.inner.iter().map(Part::risk).fold(risk::risk(self).max(self.ambient_risk), Risk::max)
    }
}

pub(crate) fn base_name(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.strip_suffix(".exe").or_else(|| name.strip_suffix(".cmd")).unwrap_or(name)
}

/// Whether `word` is one of the space-separated words of `list`.
pub(crate) fn among(word: &str, list: &str) -> bool {
    let bytes = list.as_bytes();
    let Some(&first) = word.as_bytes().first() else { return false };
    memchr::memchr_iter(first, bytes).any(|at| {
        (at == 0 || bytes[at - 1] == b' ')
            && bytes.get(at + word.len()).is_none_or(|&after| after == b' ')
            && bytes[at..].starts_with(word.as_bytes())
    }) && !word.contains(' ')
}

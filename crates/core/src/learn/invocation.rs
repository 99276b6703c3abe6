//! One simple command, in a form that can be kept and compared.

use serde::{Deserialize, Serialize};

use crate::base::{digest, paths};
use crate::shell::{self, Effect, Part, among};

const WORDS_KEPT: usize = 60;
const LONGEST_WORD: usize = 200;
const INTERPRETERS: &str = "python node ruby perl php bash sh zsh deno bun tsx ts-node pwsh Rscript";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Invocation {
    /// As written, with their quotes. Inline code is replaced by its digest.
    pub words: Vec<String>,
    pub program_at: usize,
    pub folder: String,
    /// Some of it is not in `words`, so it cannot be told as a command.
    pub abridged: bool,
    pub reads: bool,
    /// It stands for a call to a tool other than the shell: the tool's name, then paths or `argument=digest`.
    pub tool: bool,
}

impl Invocation {
    pub fn of(part: &Part, source: &str, folder: &str) -> Self {
        let mut abridged = part.words.len() > WORDS_KEPT;
        let mut keep = |written: &str| {
            let long = written.len() > LONGEST_WORD || written.contains('\n');
            abridged |= long;
            if long { format!("<{}>", digest::of(&[written])) } else { written.to_owned() }
        };
        let spans = part.words.iter().take(WORDS_KEPT).map(|word| word.span.clone()).chain(part.stdin_text.clone());
        let words: Vec<String> = spans.map(|span| keep(source.get(span).unwrap_or_default())).collect();
        let program_at = part.program_at.min(words.len());
        Self {
            words,
            program_at,
            folder: folder.to_owned(),
            abridged,
            reads: part.effect == Effect::Reads,
            tool: false,
        }
    }

    pub fn text(&self) -> String {
        self.words.join(" ")
    }

    pub fn digest(&self) -> String {
        short_digest(&self.text())
    }

    /// The program's name without folder or version: `python` for `/usr/bin/python3.12`.
    pub fn family(&self) -> &str {
        self.words.get(self.program_at).map_or("", |program| family(program))
    }

    /// Assignments, wrappers and the program.
    pub fn launcher(&self) -> &[String] {
        &self.words[..self.words.len().min(self.program_at + 1)]
    }

    pub fn arguments(&self) -> &[String] {
        self.words.get(self.program_at + 1..).unwrap_or_default()
    }

    pub fn operands(&self) -> impl Iterator<Item = &str> {
        // These options stand before the subcommand, and have a value.
        let leading =
            self.arguments().chunks(2).take_while(|pair| among(&pair[0], "-C --prefix --dir --cwd --git-dir")).count();
        self.arguments().iter().skip(2 * leading).map(|word| bare(word)).filter(|word| !is_flag(word))
    }

    pub fn subcommand(&self) -> Option<&str> {
        self.operands().next().filter(|word| is_verb(word) && !self.is_interpreter() && !self.reads_files())
    }

    fn reads_files(&self) -> bool {
        among(self.family(), "cat ls grep rg find head tail sed cd pytest")
    }

    /// A command of a tool that the parser does not know, whose verb says that it only looks.
    pub fn only_looks(&self) -> bool {
        let verbs = || self.operands().take(4).filter(|word| is_verb(word));
        verbs().any(shell::is_reading_verb) && !verbs().filter(|verb| *verb != "run").any(shell::is_writing_verb)
    }

    /// It names a process, a ticket or the like by a number that will never come up again.
    pub fn is_one_off(&self) -> bool {
        let is_number = |word: &&String| word.len() >= 3 && word.chars().all(|c| c.is_ascii_digit());
        let after_flag = |at: usize| at > 0 && is_flag(&self.arguments()[at - 1]) && self.family() != "kill";
        self.family() != "chmod"
            && self.arguments().iter().enumerate().any(|(at, word)| is_number(&word) && !after_flag(at))
    }

    /// Whether it makes the file or folder at `path`, which is absolute.
    pub fn makes(&self, path: &str) -> bool {
        let maker = among(self.family(), "mkdir cp ln mv touch")
            || self.operands().take(2).any(|verb| among(verb, "clone worktree init venv"));
        (maker || self.family() == "venv")
            && self.operands().any(|word| paths::within(&paths::join(&self.folder, word), path).is_some())
    }

    pub fn is_interpreter(&self) -> bool {
        among(self.family(), INTERPRETERS)
    }

    /// It runs code that is written in the command itself.
    pub fn is_inline_code(&self) -> bool {
        let inline = |word: &String| among(word, "-c -e -r - --eval -Command") || word.starts_with('<');
        self.is_interpreter() && self.arguments().iter().take(2).any(inline)
    }

    pub fn runs_tests(&self) -> bool {
        let names_tests =
            |word: &str| word.contains("test") || among(word, "tox nox jest rspec mocha phpunit ava spec");
        let first = self.operands().next().filter(|_| self.subcommand().is_some() || self.is_interpreter());
        names_tests(self.family()) || first.is_some_and(|word| names_tests(paths::base_name(word)))
    }
}

pub fn short_digest(command: &str) -> String {
    digest::of(&[command])[..8].to_owned()
}

pub fn family(program: &str) -> &str {
    let name = shell::base_name(bare(program));
    Some(name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
        .filter(|stem| !stem.is_empty())
        .unwrap_or(name)
}

pub fn bare(word: &str) -> &str {
    word.trim_matches(['"', '\''])
}

pub fn is_flag(word: &str) -> bool {
    word.len() > 1 && word.starts_with('-')
}

pub fn is_verb(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_lowercase())
        && word.chars().all(|c| c.is_ascii_lowercase() || "-:".contains(c))
}

/// A package's name without its version.
pub fn unversioned(word: &str) -> &str {
    let word = bare(word);
    let end = word.char_indices().skip(1).find(|(_, c)| "=<>~@[".contains(*c));
    &word[..end.map_or(word.len(), |(at, _)| at)]
}

//! One part of a command beside one complaint, and the edits that can be made to it.

use std::ops::Range;

use super::Attempt;
use super::nearby::Vicinity;
use super::old_shell::{self as shell, Joint, Part, Script, Word, among};
use crate::base::lookup::{Entry, Lookup};
use crate::base::paths;
use crate::base::text;

/// Stretches of the command, each with the text that replaces it.
pub type Patch = Vec<(Range<usize>, String)>;

pub struct Case<'a> {
    pub source: &'a str,
    pub script: &'a Script,
    pub index: usize,
    pub part: &'a Part,
    /// The complaint.
    pub line: &'a str,
    pub output: &'a str,
    pub lookup: &'a dyn Lookup,
    pub root: String,
    /// Where the part ran, if that is known.
    folder: Option<String>,
}

impl<'a> Case<'a> {
    pub fn new(attempt: &Attempt<'a>, script: &'a Script, index: usize, line: &'a str, output: &'a str) -> Self {
        let (source, lookup) = (attempt.command.as_str(), attempt.lookup);
        let folder = folder_of(source, script, index, attempt.cwd);
        Self {
            source,
            script,
            index,
            part: &script.parts[index],
            line,
            output,
            lookup,
            root: paths::normal(attempt.root),
            folder,
        }
    }

    /// Where the part ran, if that folder can be seen from here.
    pub fn place(&self) -> Option<Vicinity<'_>> {
        let folder = self.folder.as_deref().filter(|folder| self.lookup.entry(folder).is_some())?;
        Some(Vicinity { folder, root: &self.root, lookup: self.lookup })
    }

    pub fn entry(&self, path: &str) -> Option<Entry> {
        self.lookup.entry(&paths::resolve(self.folder.as_deref()?, path))
    }

    pub fn read(&self, path: &str) -> Option<String> {
        self.lookup.read(&paths::resolve(self.folder.as_deref()?, path))
    }

    pub fn program(&self) -> Option<&'a Word> {
        self.part.words.get(self.part.program_at)
    }

    pub fn argument(&self, text: &str) -> Option<&'a Word> {
        self.part.arguments().iter().find(|word| word.text == text)
    }

    pub fn raw(&self, word: &Word) -> &'a str {
        &self.source[word.span.clone()]
    }

    /// Whether the complaint holds this phrase, given in lower case.
    pub fn says(&self, phrase: &str) -> bool {
        self.line.as_bytes().windows(phrase.len()).any(|window| window.eq_ignore_ascii_case(phrase.as_bytes()))
    }

    /// Whether the complaint holds this text as a whole word or path.
    pub fn names(&self, text: &str) -> bool {
        let continues = |c: char| c.is_alphanumeric() || "_-/\\".contains(c);
        !text.is_empty()
            && self.line.match_indices(text).any(|(at, _)| {
                let (before, after) = (&self.line[..at], &self.line[at + text.len()..]);
                let after = after.strip_prefix('.').unwrap_or(after);
                !before.ends_with(|c| continues(c) || c == '.') && !after.starts_with(continues)
            })
    }

    /// New text for a word, in the quotes that it had.
    pub fn replace(&self, word: &Word, text: &str) -> Patch {
        let raw = self.raw(word);
        let written = match raw.as_bytes() {
            [b'"', .., b'"'] if !text.contains(['"', '$', '`', '!']) && self.keeps_backslashes(text) => {
                format!("\"{text}\"")
            }
            [b'\'', .., b'\''] if !text.contains('\'') => format!("'{text}'"),
            _ => self.quote(text),
        };
        vec![(word.span.clone(), written)]
    }

    /// Changes the start of a word, such as the name in `--name="$value"`, and leaves the rest as written.
    pub fn replace_start(&self, word: &Word, old: &str, new: &str) -> Option<Patch> {
        if word.text == old {
            return Some(self.replace(word, new));
        }
        let start = word.span.start + usize::from(self.raw(word).starts_with(['"', '\'']));
        (self.source[start..].starts_with(old) && shell::quote(new) == new)
            .then(|| vec![(start..start + old.len(), new.to_owned())])
    }

    fn keeps_backslashes(&self, text: &str) -> bool {
        self.script.powershell || !text.contains('\\')
    }

    pub fn quote(&self, text: &str) -> String {
        if !self.script.powershell {
            shell::quote(text).into_owned()
        } else if text.chars().all(|c| c.is_alphanumeric() || "_-./:\\".contains(c)) {
            text.to_owned()
        } else {
            // PowerShell takes typographic quotes for plain ones.
            format!("'{}'", text.replace(['\'', '‘', '’', '‚', '‛'], "''"))
        }
    }

    /// Shell text in place of a word. It must be a literal of Moth's own, or quoted.
    pub fn rewrite(&self, word: &Word, written: impl Into<String>) -> Patch {
        vec![(word.span.clone(), written.into())]
    }

    pub fn insert_after(&self, word: &Word, written: &str) -> Patch {
        vec![(word.span.end..word.span.end, format!(" {written}"))]
    }

    /// Drops a word with the blanks before it.
    pub fn remove(&self, word: &Word) -> Patch {
        vec![(self.source[..word.span.start].trim_end_matches([' ', '\t']).len()..word.span.end, String::new())]
    }

    /// Runs another command before the part's pipeline, where `&&` does not change the meaning of the line.
    pub fn prepare(&self, command: &str) -> Option<Patch> {
        let head = self.script.parts[..=self.index].iter().rfind(|part| part.joint != Joint::Pipe)?;
        let before = self.source[..head.span.start].trim_end_matches([' ', '\t']);
        let opens = before.is_empty()
            || before.ends_with([';', '&', '(', '{', '\n'])
            || head.in_quotes && before.ends_with(['\'', '"'])
            || before.rsplit([' ', '\n']).next().is_some_and(|keyword| among(keyword, "then do else"));
        let in_group =
            self.source.get(head.span.end..self.part.span.start).is_some_and(|gap| gap.contains([';', '}', ')']));
        (opens && !in_group && head.joint != Joint::Or && !self.script.powershell)
            .then(|| vec![(head.span.start..head.span.start, format!("{command} && "))])
    }

    pub fn apply(&self, mut fix: Patch) -> Option<String> {
        fix.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut corrected, mut copied) = (String::new(), 0);
        for (range, written) in fix {
            let old = self.source.get(range.clone())?;
            // Inside `bash -c '…'` a new quote would end the string.
            let special = ['\'', '"', '$', '`', '\\'];
            let breaks_out = self.part.in_quotes && !written.matches(special).eq(old.matches(special));
            if breaks_out || written.contains(text::is_invisible) {
                return None;
            }
            corrected += self.source.get(copied..range.start)?;
            corrected += &written;
            copied = range.end;
        }
        Some(corrected + &self.source[copied..])
    }
}

fn folder_of(source: &str, script: &Script, index: usize, cwd: &str) -> Option<String> {
    let part = &script.parts[index];
    let mut folder = paths::is_absolute(cwd).then(|| paths::normal(cwd))?;
    for earlier in &script.parts[..index] {
        if among(earlier.tool(), "cd pushd popd Set-Location Push-Location Pop-Location") {
            let target =
                earlier.operands("").next().filter(|word| paths::is_literal(&word.text) && word.text != "-")?;
            let left_behind =
                source.get(earlier.span.end..part.span.start)?.contains(')') || earlier.in_quotes && !part.in_quotes;
            folder = (!left_behind).then(|| paths::resolve(&folder, &target.text))?;
        }
    }
    let moves = |word: &Word| {
        word.text == "-C" && among(part.tool(), "git make go pnpm")
            || among(&word.text, "--prefix --cwd --directory --dir")
    };
    match part.arguments().windows(2).find(|pair| moves(&pair[0])) {
        Some(pair) => paths::is_literal(&pair[1].text).then(|| paths::resolve(&folder, &pair[1].text)),
        None => Some(folder),
    }
}

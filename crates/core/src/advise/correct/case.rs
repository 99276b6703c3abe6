//! One command of a line beside one complaint, and the edits that can be made to it.

use std::ops::Range;

use super::nearby::Vicinity;
use super::{Attempt, complaints};
use crate::base::lookup::{Entry, Lookup};
use crate::base::paths;
use crate::base::text;
use crate::command::{Command, CommandLine, Placement, Word};
use crate::shell::{self, Dialect, Joint};
use crate::tools::{Corrector, Tool};

/// Stretches of the line, each with the text that replaces it.
pub type Patch = Vec<(Range<usize>, String)>;

pub struct Case<'a> {
    pub line: &'a CommandLine,
    pub index: usize,
    pub command: &'a Command,
    pub complaint: &'a str,
    pub output: &'a str,
    pub lookup: &'a dyn Lookup,
    pub root: String,
    /// Where the command worked, if that is known.
    folder: Option<String>,
}

impl<'a> Case<'a> {
    pub fn new(attempt: &Attempt<'a>, index: usize, complaint: &'a str, output: &'a str) -> Self {
        let (line, surroundings) = (attempt.line, attempt.surroundings);
        let command = &line.commands[index];
        let (lookup, root) = (surroundings.lookup, paths::normal(surroundings.root));
        Self { line, index, command, complaint, output, lookup, root, folder: folder_of(command) }
    }

    /// Each command of the line beside the same complaint.
    pub fn whole_line(&self) -> impl Iterator<Item = Self> {
        let commands = self.line.commands.iter().enumerate();
        commands.map(|(index, command)| Self {
            index,
            command,
            folder: folder_of(command),
            root: self.root.clone(),
            ..*self
        })
    }

    /// Where the command worked, if that folder can be seen from here.
    pub fn vicinity(&self) -> Option<Vicinity<'_>> {
        let folder = self.folder.as_deref().filter(|folder| self.lookup.entry(folder).is_some())?;
        Some(Vicinity { folder, root: &self.root, lookup: self.lookup })
    }

    pub fn entry(&self, path: &str) -> Option<Entry> {
        self.lookup.entry(&paths::resolve(self.folder.as_deref()?, path))
    }

    pub fn is_runnable(&self, path: &str) -> bool {
        self.entry(path).is_some_and(|found| found.executable && !found.folder)
    }

    pub fn read(&self, path: &str) -> Option<String> {
        self.lookup.read(&paths::resolve(self.folder.as_deref()?, path))
    }

    pub fn tool(&self) -> Option<&'a Tool> {
        self.command.tool.as_deref()
    }

    pub fn is_for(&self, corrector: Corrector) -> bool {
        self.tool().is_some_and(|tool| tool.corrector == Some(corrector))
    }

    pub fn in_powershell(&self) -> bool {
        self.command.dialect == Dialect::PowerShell
    }

    pub fn program(&self) -> Option<&'a Word> {
        self.command.words.get(self.command.program_at)
    }

    pub fn argument(&self, text: &str) -> Option<&'a Word> {
        self.command.arguments().iter().find(|word| word.text == text)
    }

    /// Whether it has this argument, in any of the ways in which its tool lets that be written.
    pub fn has(&self, wanted: &str) -> bool {
        let spelling = self.tool().map(Tool::spelling).unwrap_or_default();
        self.command.arguments().iter().any(|word| spelling.matches(wanted, &word.text))
    }

    /// The words of its verb, then its operands.
    pub fn plain_words(&self) -> Vec<&'a Word> {
        self.command.verb_words().chain(self.command.operands()).collect()
    }

    /// The commands after this one.
    pub fn later(&self) -> &'a [Command] {
        &self.line.commands[self.index + 1..]
    }

    /// Whether the complaint holds this phrase, given in lower case.
    pub fn says(&self, phrase: &str) -> bool {
        let (complaint, phrase) = (self.complaint.as_bytes(), phrase.as_bytes());
        // A project's tool may list an empty one.
        !phrase.is_empty() && complaint.windows(phrase.len()).any(|window| window.eq_ignore_ascii_case(phrase))
    }

    pub fn says_any(&self, phrases: &[impl AsRef<str>]) -> bool {
        phrases.iter().any(|phrase| self.says(phrase.as_ref()))
    }

    /// Whether the complaint holds this text as a whole word or path.
    pub fn names(&self, text: &str) -> bool {
        holds_whole(self.complaint, text)
    }

    /// Whether any complaint of the output holds it so.
    pub fn output_names(&self, text: &str) -> bool {
        complaints::find(self.output).iter().any(|complaint| holds_whole(complaint.line, text))
    }

    /// Whether the complaint sets this text off, as against holding it by chance.
    pub fn quotes(&self, text: &str) -> bool {
        let is_closed = |(at, _)| self.complaint[at + text.len()..].starts_with(['\'', '"', '`', '’', ':']);
        self.complaint.ends_with(text) || self.complaint.match_indices(text).any(is_closed)
    }

    /// New text for a word, in the quotes that it had.
    pub fn replace(&self, word: &Word, text: &str) -> Patch {
        let keeps_backslashes = self.in_powershell() || !text.contains('\\');
        let written = match word.written.as_bytes() {
            [b'"', .., b'"'] if !text.contains(['"', '$', '`', '!']) && keeps_backslashes => format!("\"{text}\""),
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
        let start = word.span.start + usize::from(word.written.starts_with(['"', '\'']));
        (self.line.text.get(start..)?.starts_with(old) && shell::quote(new) == new)
            .then(|| vec![(start..start + old.len(), new.to_owned())])
    }

    pub fn quote(&self, text: &str) -> String {
        if !self.in_powershell() {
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

    pub fn insert_before(&self, word: &Word, written: &str) -> Patch {
        vec![(word.span.start..word.span.start, format!("{written} "))]
    }

    pub fn insert_after(&self, word: &Word, written: &str) -> Patch {
        vec![(word.span.end..word.span.end, format!(" {written}"))]
    }

    /// Drops a word with the blanks before it.
    pub fn remove(&self, word: &Word) -> Patch {
        vec![(self.text_before(word.span.start).len()..word.span.end, String::new())]
    }

    fn text_before(&self, position: usize) -> &str {
        self.line.text[..position].trim_end_matches([' ', '\t'])
    }

    /// Runs another command before this one's pipeline, where `&&` does not change the meaning of the line.
    pub fn prepare(&self, preparation: &str) -> Option<Patch> {
        let starts_pipeline =
            |command: &&Command| command.joint != Joint::Pipe && command.placement == self.command.placement;
        let head = self.line.commands[..=self.index].iter().rfind(starts_pipeline)?;
        let before = self.text_before(head.span.start);
        let opens = before.is_empty()
            || before.ends_with([';', '&', '(', '{', '\n'])
            || head.placement == Placement::Quotes && before.ends_with(['\'', '"'])
            || matches!(before.rsplit([' ', '\n']).next(), Some("then" | "do" | "else"));
        let gap = self.line.text.get(head.span.end..self.command.span.start);
        let in_group = gap.is_some_and(|gap| gap.contains([';', '}', ')']));
        (opens && !in_group && head.joint != Joint::Or && !self.in_powershell())
            .then(|| vec![(head.span.start..head.span.start, format!("{preparation} && "))])
    }

    pub fn apply(&self, mut patch: Patch) -> Option<String> {
        patch.sort_by_key(|(range, _)| (range.start, range.end));
        let (source, mut corrected, mut copied) = (&self.line.text, String::new(), 0);
        for (range, written) in patch {
            let old = source.get(range.clone())?;
            // Inside `bash -c '…'` or backticks, a new quote would end the string.
            let special = ['\'', '"', '$', '`', '\\'];
            let is_enclosed = matches!(self.command.placement, Placement::Quotes | Placement::Substitution);
            let breaks_out = is_enclosed && !written.matches(special).eq(old.matches(special));
            if breaks_out || self.touches_an_expansion(&range) || written.contains(text::is_invisible) {
                return None;
            }
            corrected += source.get(copied..range.start)?;
            corrected += &written;
            copied = range.end;
        }
        Some(corrected + &source[copied..])
    }

    /// What a variable gave is written elsewhere, so it cannot be changed where it is used.
    fn touches_an_expansion(&self, range: &Range<usize>) -> bool {
        let is_touched = |word: &Word| range.start <= word.span.end && word.span.start < range.end;
        self.command.words_and_files().any(|word| !word.verbatim && is_touched(word))
    }
}

fn folder_of(command: &Command) -> Option<String> {
    command.known_working_folder().map(paths::normal)
}

fn holds_whole(line: &str, text: &str) -> bool {
    let continues = |c: char| c.is_alphanumeric() || "_-/\\".contains(c);
    !text.is_empty()
        && line.match_indices(text).any(|(at, _)| {
            let (before, after) = (&line[..at], &line[at + text.len()..]);
            let after = after.strip_prefix('.').unwrap_or(after);
            !before.ends_with(|c| continues(c) || c == '.') && !after.starts_with(continues)
        })
}

//! The state of one shell as a line goes on, and the words that its variables expand to.

use std::ops::Range;

use super::Exit;
use crate::base::scan::is_word;
use crate::base::{paths, push_bounded};
use crate::redact::MARK;
use crate::shell::{self, Dialect};

const VARIABLES_KEPT: usize = 64;
const LONGEST_VALUE: usize = 1024;
/// No word grows past this by expansion.
const LONGEST_EXPANSION: usize = 4096;
const SETTINGS_KEPT: usize = 16;
const FOLDERS_KEPT: usize = 16;

/// A word as its program is given it, as far as the line shows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Word {
    /// Without its quotes. An expansion whose value is not known stays as written.
    pub text: String,
    /// How to write it in a line of its own.
    pub written: String,
    /// The bytes of the line that it comes from.
    pub span: Range<usize>,
    /// `written` is what stands at `span`, so that editing the line there changes this word alone.
    pub verbatim: bool,
    /// The expansions that are left in `text`.
    pub unknown: Vec<Range<usize>>,
}

impl Word {
    pub(super) fn of(word: &shell::RawWord, source: &str) -> Self {
        Self {
            text: word.text.clone(),
            written: source[word.span.clone()].to_owned(),
            span: word.span.clone(),
            verbatim: true,
            unknown: word.expansions.iter().map(|expansion| expansion.in_text.clone()).collect(),
        }
    }

    /// The name that it sets, if it has the form of an assignment.
    pub fn assigned_name(&self) -> Option<&str> {
        shell::assigned_name(&self.written)
    }
}

#[derive(Clone, Debug, PartialEq)]
enum Value {
    /// It means the same when it is written in the variable's place.
    Text(String),
    Status(Exit),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Scope {
    pub folder: String,
    earlier_folders: Vec<String>,
    variables: Vec<(String, Value)>,
    /// The arguments of the function that is running.
    pub arguments: Option<Vec<Word>>,
    /// The commands whose exports and activations are in force.
    pub settings: Vec<usize>,
    pub errexit: bool,
    pub pipefail: bool,
    /// `$?`, and the same for each stage of the last pipeline.
    pub status: Exit,
    pub stage_statuses: Vec<Exit>,
    /// What must have passed for this shell to have come so far.
    pub gates: Exit,
    /// It may have ended early with status 0.
    pub may_have_left: bool,
}

impl Scope {
    pub fn in_folder(folder: &str) -> Self {
        Self { folder: paths::join(folder, "."), ..Self::default() }
    }

    /// The words that one word of the line becomes.
    pub fn expand(&self, word: &shell::RawWord, source: &str, dialect: Dialect) -> Vec<Word> {
        let plain = Word::of(word, source);
        let expanded = match (&self.arguments, plain.written.as_str()) {
            _ if word.expansions.is_empty() || dialect == Dialect::PowerShell => None,
            (Some(arguments), "\"$@\"" | "$@" | "$*") => Some(arguments.clone()),
            _ => self.with_values(word, source).and_then(|text| {
                Some(shell::words(&text, dialect)?.iter().map(|word| Word::of(word, &text)).collect())
            }),
        };
        let in_place = |new: Word| Word { span: word.span.clone(), verbatim: false, ..new };
        expanded.map_or_else(|| vec![plain], |words| words.into_iter().map(in_place).collect())
    }

    /// The word's source with every known variable replaced. `None` if it has none.
    fn with_values(&self, word: &shell::RawWord, source: &str) -> Option<String> {
        let is_assignment = shell::assigned_name(&source[word.span.clone()]).is_some();
        let (mut text, mut copied) = (String::new(), word.span.start);
        for expansion in &word.expansions {
            let Some(value) = variable_name(&source[expansion.span.clone()]).and_then(|name| self.text_of(name)) else {
                continue;
            };
            let runs_into_a_name =
                value.contains('$') && source[expansion.span.end..word.span.end].starts_with(is_word);
            if runs_into_a_name || text.len() > LONGEST_EXPANSION {
                return None;
            }
            let quote = if is_assignment && !expansion.quoted && value.contains(' ') { "\"" } else { "" };
            text.extend([&source[copied..expansion.span.start], quote, &value, quote]);
            copied = expansion.span.end;
        }
        (copied > word.span.start).then(|| text + &source[copied..word.span.end])
    }

    fn text_of(&self, name: &str) -> Option<String> {
        if let Ok(position) = name.parse::<usize>() {
            return self.portable(self.arguments.as_ref()?.get(position.checked_sub(1)?)?, 0);
        }
        match self.value_of(name)? {
            Value::Text(text) => Some(text.clone()),
            Value::Status(_) => None,
        }
    }

    fn value_of(&self, name: &str) -> Option<&Value> {
        self.variables.iter().find(|(known, _)| known == name).map(|(_, value)| value)
    }

    /// The exit status that an expansion such as `$?` or `${PIPESTATUS[0]}` stands for.
    pub fn status_in(&self, expansion: &str) -> Option<Exit> {
        let stage = |index: &str, first: usize| {
            self.stage_statuses.get(index.strip_suffix(']')?.parse::<usize>().ok()?.checked_sub(first)?).cloned()
        };
        let name = expansion.strip_prefix('$')?.trim_matches(['{', '}']);
        match name.split_once('[') {
            Some(("PIPESTATUS", index)) => stage(index, 0),
            // zsh counts from 1.
            Some(("pipestatus", index)) => stage(index, 1),
            None if name == "?" || name.eq_ignore_ascii_case("LASTEXITCODE") => Some(self.status.clone()),
            _ => match self.value_of(name)? {
                Value::Status(exit) => Some(exit.clone()),
                Value::Text(_) => None,
            },
        }
    }

    /// The status of a shell or a function whose last command has the status `last`.
    pub fn final_status(&self, last: Exit) -> Exit {
        self.gates.and(&if self.may_have_left { last.unproven() } else { last })
    }

    pub fn assign(&mut self, word: &Word) {
        let Some(name) = word.assigned_name() else { return };
        let start = name.len() + 1;
        let value = match self.status_in(&word.text[start..]) {
            _ if word.text[name.len()..].starts_with('+') => None,
            Some(exit) => Some(Value::Status(exit)),
            None => self.portable(word, start).filter(|text| !mentions(text, name)).map(Value::Text),
        };
        self.forget(name);
        if let Some(value) = value {
            push_bounded(&mut self.variables, (name.to_owned(), value), VARIABLES_KEPT);
        }
    }

    /// The word's text from `start` on, if it would mean the same wherever it is written.
    fn portable(&self, word: &Word, start: usize) -> Option<String> {
        let is_inert = |text: &str| text.chars().all(|c| c.is_alphanumeric() || " _-./:,+@%=*~".contains(c));
        let (mut text, mut copied) = (String::new(), start);
        for range in word.unknown.iter().filter(|range| range.start >= start) {
            let (literal, expansion) = (&word.text[copied..range.start], &word.text[range.clone()]);
            let value = match variable_name(expansion)? {
                "PWD" => Some(self.folder.as_str()).filter(|folder| is_inert(folder))?,
                _ => expansion,
            };
            is_inert(literal).then(|| text.extend([literal, value]))?;
            copied = range.end;
        }
        let rest = &word.text[copied..];
        is_inert(rest).then(|| text.push_str(rest))?;
        // Inside quotes a tilde would no longer be the home folder.
        let text = text.strip_prefix("~/").map_or(text.clone(), |inside| format!("$HOME/{inside}"));
        (text.len() <= LONGEST_VALUE && !text.contains(MARK)).then_some(text)
    }

    pub fn forget(&mut self, name: &str) {
        self.variables.retain(|(known, _)| known != name);
    }

    /// After a branch that may not have run, only what it left as it was is still known.
    pub fn keep_what_holds_in(&mut self, before: &Self) {
        self.variables.retain(|variable| before.variables.contains(variable));
    }

    pub fn note_setting(&mut self, command: usize) {
        push_bounded(&mut self.settings, command, SETTINGS_KEPT);
    }

    pub fn go_to(&mut self, folder: &str) {
        let new = paths::join(&self.folder, folder);
        push_bounded(&mut self.earlier_folders, std::mem::replace(&mut self.folder, new), FOLDERS_KEPT);
    }

    pub fn go_back(&mut self) {
        self.folder = self.earlier_folders.pop().unwrap_or_else(|| "$OLDPWD".to_owned());
    }

    /// Takes in the arguments of `set`, or those of a shell that is being started.
    pub fn set_options<'a>(&mut self, arguments: impl Iterator<Item = &'a str>) {
        let mut on = true;
        for argument in arguments {
            let is_cluster = argument.starts_with(['-', '+']) && !argument.starts_with("--");
            if is_cluster {
                on = argument.starts_with('-');
            }
            if argument == "errexit" || is_cluster && argument.contains('e') {
                self.errexit = on;
            } else if argument == "pipefail" {
                self.pipefail = on;
            }
        }
    }
}

/// `NAME` for `$NAME` and `${NAME}`.
fn variable_name(expansion: &str) -> Option<&str> {
    let name = expansion.strip_prefix('$')?;
    let name = name.strip_prefix('{').and_then(|name| name.strip_suffix('}')).unwrap_or(name);
    (!name.is_empty() && name.chars().all(is_word)).then_some(name)
}

/// `PATH=bin:$PATH` is no value to put in the place of a later `$PATH`.
fn mentions(text: &str, name: &str) -> bool {
    text.split('$').skip(1).any(|after| after.trim_start_matches('{').starts_with(name))
}

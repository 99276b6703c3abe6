//! Quotes the words that zsh took for file patterns although they were meant as written.
//!
//! A real pattern that matched nothing is left alone: quotes would only move the complaint.

use std::ops::Range;

use super::case::{Case, Patch};
use crate::base::paths;
use crate::command::{Placement, Word};
use crate::shell;
use crate::tools::{Corrector, Reach, Role, Trait};

const WILDCARDS: [char; 2] = ['*', '?'];
const BRACKETS: [char; 4] = ['[', ']', '(', ')'];

pub fn correct(case: &Case<'_>) -> Option<Patch> {
    literal_words(case).find(|word| is_refused(case, word))?;
    // Every other such word of the line would stop it in the same way.
    let mut patch = Patch::new();
    for other in case.whole_line() {
        for word in literal_words(&other) {
            // New quotes could end the string that the command stands in.
            if other.command.placement != Placement::Line {
                return None;
            }
            patch.push(quoted(&other, word)?);
        }
    }
    Some(patch)
}

fn is_refused(case: &Case<'_>, word: &Word) -> bool {
    match case.complaint.split_once("no matches found: ") {
        // zsh names the first word that the braces stand for.
        Some((_, refused)) => match word.text.split_once('{').filter(|_| has_alternatives(&word.text)) {
            Some((start, _)) => refused.starts_with(start),
            None => refused == word.text,
        },
        // zsh takes `=name` for the path of a program.
        None if word.text.starts_with('=') => case.complaint.ends_with(&format!("{} not found", &word.text[1..])),
        // Bash cannot read such a path either.
        None => case.says("unexpected token `('") && word.text.contains('('),
    }
}

fn literal_words<'a>(case: &Case<'a>) -> impl Iterator<Item = &'a Word> {
    let is_bare = |word: &Word| {
        word.verbatim && word.unknown.is_empty() && word.written == word.text && !word.text.starts_with('~')
    };
    // The shell looks for no files in an assignment, or between `[[` and `]]`.
    let is_globbed = |word: &Word| {
        let is_assignment = word.assigned_name().is_some() && !case.command.arguments().contains(word);
        !is_assignment && case.command.program() != "[["
    };
    case.command
        .words_and_files()
        .filter(move |word| is_bare(word) && is_globbed(word) && is_meant_literally(case, word))
}

fn is_meant_literally(case: &Case<'_>, word: &Word) -> bool {
    let text = word.text.as_str();
    let looks_like_pattern = text.contains(WILDCARDS) || text.contains(BRACKETS);
    if has_alternatives(text) {
        return looks_like_pattern && attached_value(text).is_some();
    }
    if !looks_like_pattern {
        return text.starts_with("==") && case.command.has(Trait::Echoes)
            || case.is_for(Corrector::Git) && is_revision(text);
    }
    attached_value(text).is_some()
        || is_address(text)
        || follows_pattern_flag(case, word)
        || case.command.role == Role::Install && has_extras(text)
        || names_existing_path(case, text)
        || is_subscripted(text) && !takes_files(case)
}

/// `report[2024]` or `Items[*].Name`, but not `log[0-9].txt`.
fn is_subscripted(text: &str) -> bool {
    let Some((name, (index, _))) = text.split_once('[').and_then(|(name, rest)| Some((name, rest.split_once(']')?)))
    else {
        return false;
    };
    name.starts_with(char::is_alphabetic) && !name.contains(WILDCARDS) && !index.contains('-') && !text.contains('/')
}

fn takes_files(case: &Case<'_>) -> bool {
    let command = case.command;
    let works_on_files = [Trait::Plumbing, Trait::Deletes, Trait::NeedsPaths].into_iter().any(|does| command.has(does));
    works_on_files || command.role.is_job() || command.reach == Reach::Checkout
}

/// `{ts,tsx}` and `{1..3}`, which the shell must still expand.
fn has_alternatives(text: &str) -> bool {
    let mut insides = text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    insides.any(|inside| inside.contains(',') || inside.contains(".."))
}

/// The value in `--include=*.go`. No file's name starts like that.
fn attached_value(text: &str) -> Option<&str> {
    let (flag, value) = text.split_once('=')?;
    let is_flag = flag.starts_with('-') && flag.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    is_flag.then_some(value)
}

/// `HEAD^`, `stash@{0}`.
fn is_revision(text: &str) -> bool {
    text.contains("@{") || text.contains('^') && !text.starts_with('^')
}

/// A URL, or the path and query of one.
fn is_address(text: &str) -> bool {
    text.contains("://") || text.split_once('?').is_some_and(|(_, query)| query.contains('='))
}

fn follows_pattern_flag(case: &Case<'_>, word: &Word) -> bool {
    let mut flags = case.command.usage.forms().flat_map(|form| &form.mends).flat_map(|mend| &mend.quotes_after);
    let pair = case.command.arguments().windows(2).find(|pair| pair[1] == *word);
    pair.is_some_and(|pair| flags.any(|flag| *flag == pair[0].text))
}

/// `requests[socks]`, `.[dev,test]`, `rich[jupyter]==13.0`.
fn has_extras(text: &str) -> bool {
    let Some((extras, version)) = text.split_once('[').and_then(|(_, rest)| rest.split_once(']')) else { return false };
    let is_name = |name: &str| {
        name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
    };
    let ends_well = version.is_empty() || version.starts_with(['=', '~']);
    extras.split(',').all(is_name) && ends_well && !text.contains(WILDCARDS)
}

/// What lies below the last name with brackets may be about to be made. In `a.py::test[x]`, the file must exist.
fn names_existing_path(case: &Case<'_>, text: &str) -> bool {
    let Some(last_bracket) = text.rfind(BRACKETS) else { return false };
    let end = text.find("::").or_else(|| Some(last_bracket + text[last_bracket..].find('/')?));
    paths::is_literal(text) && case.entry(&text[..end.unwrap_or(text.len())]).is_some()
}

fn quoted(case: &Case<'_>, word: &Word) -> Option<(Range<usize>, String)> {
    let (source, Range { start, end }) = (&case.line.text, word.span.clone());
    // In `rich[jupyter]>=13`, the shell has also taken a part of the word for a redirect.
    if source[end..].starts_with(['<', '>']) {
        return None;
    }
    if word.text.starts_with('=') {
        return Some((start..end, format!("'{}'", word.text)));
    }
    if has_alternatives(&word.text) {
        let escaped = |c: char| if "*?[]".contains(c) { format!("\\{c}") } else { c.to_string() };
        return Some((start..end, word.text.chars().map(escaped).collect()));
    }
    let end = if is_address(&word.text) { end + rest_of_query(&source[end..])?.len() } else { end };
    let start = attached_value(&word.text).map_or(start, |value| word.span.end - value.len());
    Some((start..end, shell::quote(&source[start..end]).into_owned()))
}

/// The `&page=2` that the shell cut off an address. None if it holds more of the shell's syntax.
fn rest_of_query(after: &str) -> Option<&str> {
    if !after.strip_prefix('&').is_some_and(|rest| rest.starts_with(char::is_alphanumeric)) {
        return Some("");
    }
    let rest = after.split([' ', '\t', '\n', ';', '|']).next()?;
    let is_plain = rest.chars().all(|c| c.is_alphanumeric() || "&=%+,-_./:@".contains(c));
    (is_plain && !rest.contains("&&") && !rest.ends_with('&')).then_some(rest)
}

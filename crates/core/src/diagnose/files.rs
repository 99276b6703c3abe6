//! Lists the files that an error names.

use super::site::libraries::{is_the_projects, path_for_python_frame};
use super::stack;
use crate::base::lines::Line;
use crate::base::paths;
use crate::base::scan::Scan;

const MOST: usize = 8;
const REACH: usize = 40;

const DATA: &[&str] = &[
    "json",
    "jsonl",
    "toml",
    "yaml",
    "yml",
    "xml",
    "lock",
    "txt",
    "cfg",
    "ini",
    "conf",
    "env",
    "csv",
    "md",
    "mod",
    "sum",
    "properties",
    "css",
    "scss",
    "html",
    "h",
    "prisma",
    "proto",
];
const NAMES: &[&str] = &["Makefile", "Dockerfile", "Gemfile", "Rakefile"];

/// Elixir names the application before a path that looks like one of the project's.
const ELIXIRS_OWN_FRAMES: &[&str] = &["(elixir ", "(mix ", "(ex_unit "];

/// The project's own files, from the key line outwards; then those of libraries that the key line names.
pub fn named(lines: &[Line<'_>], at: usize) -> Vec<String> {
    let nearest = (1..=REACH).flat_map(|distance| [at + distance, at.wrapping_sub(distance)]);
    let mut files: Vec<String> = Vec::new();
    let own = std::iter::once(at)
        .chain(nearest)
        .filter_map(|index| Some((index, lines.get(index)?)))
        .filter(|(index, line)| *index == at || !line.is_source() && !is_foreign_frame(lines, *index))
        .flat_map(|(index, line)| paths(line.text, index == at))
        .filter(|path| is_the_projects(path));
    for path in own.chain(lines.get(at).into_iter().flat_map(|line| paths(line.text, true))) {
        if files.len() == MOST {
            break;
        }
        if !files.iter().any(|file| file == path) {
            files.push(path.to_owned());
        }
    }
    files
}

/// A frame of others' code, though its path may not show it.
fn is_foreign_frame(lines: &[Line<'_>], at: usize) -> bool {
    lines[at].text.starts_with_any(ELIXIRS_OWN_FRAMES)
        || path_for_python_frame(lines, at).is_some_and(|path| !is_the_projects(path))
}

/// The first of the files that is the project's and is named with a position, outside any warning or notice.
pub fn at_fault<'a>(lines: &[Line<'_>], at: usize, files: &'a [String]) -> Option<&'a String> {
    let near = at.saturating_sub(REACH)..lines.len().min(at + REACH + 1);
    let points_into = |file: &str, index: usize| {
        let text = lines[index].text;
        let is_bystander = || index != at && text.has_any(&["arning: ", "WARN", "*** [", "recipe for target"]);
        // Linters name a file on a line of its own, above its findings.
        let heads_findings = || lines.get(index + 1).is_some_and(|next| next.text.after_number().is_some());
        text == file && heads_findings() || text.after(file).is_some_and(starts_with_position) && !is_bystander()
    };
    files.iter().find(|file| is_the_projects(file) && near.clone().any(|index| points_into(file, index)))
}

fn starts_with_position(text: &str) -> bool {
    let marks = ["\", line ", " on line ", ", line ", " line ", ":line ", ": line ", ":[", ": ", ":", " (", "("];
    text.strip_any(&marks).is_some_and(|rest| rest.after_number().is_some())
}

/// A bundler or a test runner reports a fault in the project's source with its own frames.
pub fn names_own_source(key_line: &str) -> bool {
    let is_placed = |path: &str| path.contains(['/', '\\']) || key_line.after(path).is_some_and(starts_with_position);
    paths(key_line, false).any(|path| is_placed(path) && is_the_projects(path))
}

fn paths(line: &str, is_key_line: bool) -> impl Iterator<Item = &str> {
    let separates = |c: char| {
        matches!(c, ' ' | '\t' | '\'' | '"' | '`' | '‘' | '’' | '(' | ')' | '[' | ']' | '<' | '>' | ',' | ';' | '=')
    };
    let quoted_by_python =
        line.strip_prefix("File \"").map(|rest| rest.before("\"")).filter(|path| !path.starts_with('<'));
    let words = if line.starts_with("File \"") { "" } else { line.first_bytes(600) }.split(separates);
    quoted_by_python
        .into_iter()
        .chain(words.filter(|word| word.len() > 2).filter_map(move |word| path_in(word, is_key_line)))
}

fn path_in(word: &str, is_key_line: bool) -> Option<&str> {
    if !word.contains(['.', '/', '\\']) && !word.starts_with_any(NAMES) {
        return None;
    }
    let word = word.strip_any(&["file://", "psql:"]).unwrap_or(word);
    if word.starts_with("node:") || word.contains("://") || word == "Node.js" {
        return None;
    }
    let path = without_position(word).trim_end_matches('.');
    (has_a_known_name(path) || is_key_line && has_the_form_of_a_path(path)).then_some(path)
}

/// Up to the first colon that is not a drive's.
fn without_position(word: &str) -> &str {
    let drive_length = if paths::drive(word).is_some() && word.len() > 2 { 2 } else { 0 };
    &word[..drive_length + word[drive_length..].before(":").len()]
}

fn has_a_known_name(path: &str) -> bool {
    let is_only_an_ending = path.rfind('.') == Some(0);
    let is_source = stack::of_file(path).is_some() && !is_only_an_ending;
    let is_data = path.extension().is_some_and(|extension| DATA.contains(&extension));
    is_source || is_data || NAMES.contains(&path.base_name())
}

fn has_the_form_of_a_path(word: &str) -> bool {
    let starts_as_one = paths::is_printed_in_full(word) || word.starts_with_any(&["./", "../"]);
    let is_a_file_in_a_folder = word.contains('/') && word.extension().is_some();
    word.len() > 2 && (starts_as_one || is_a_file_in_a_folder)
}

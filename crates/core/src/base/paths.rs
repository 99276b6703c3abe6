//! Paths as text, in either platform's spelling. Results have `/` between their parts.

use std::borrow::Cow;

const SEPARATORS: [char; 2] = ['/', '\\'];
/// Room for the parts of most paths, so that their list need not grow.
const USUAL_DEPTH: usize = 16;

/// The drive that a Windows path starts with, in upper case.
pub fn drive(path: &str) -> Option<char> {
    match path.as_bytes() {
        [letter, b':'] | [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic() => {
            Some(char::from(letter.to_ascii_uppercase()))
        }
        _ => None,
    }
}

/// Windows' own spelling of a path that Git Bash (`/c/x`), an editor (`/c:/x`), Cygwin or WSL has spelled its way.
/// On any other system such a path means what it says.
pub fn on_windows(path: &str) -> Cow<'_, str> {
    let bare = ["/cygdrive/", "/mnt/", r"\\?\", "/"].iter().find_map(|start| path.strip_prefix(start));
    let (letter, rest) = match bare.unwrap_or(path).as_bytes() {
        [letter, b':', rest @ ..] => (letter, rest),
        [letter, rest @ ..] if bare.is_some() => (letter, rest),
        _ => return path.into(),
    };
    if !letter.is_ascii_alphabetic() || !matches!(rest, [] | [b'/' | b'\\', ..]) {
        return path.into();
    }
    let rest = if rest.is_empty() { "/" } else { &path[path.len() - rest.len()..] };
    format!("{}:{rest}", char::from(letter.to_ascii_uppercase())).into()
}

/// `path` as the system that has `folder` reads it.
fn beside<'a>(folder: &str, path: &'a str) -> Cow<'a, str> {
    if drive(folder).is_some() { on_windows(path) } else { path.into() }
}

/// Windows tells no letter case apart.
fn is_same_name(on_windows: bool, one: &str, other: &str) -> bool {
    one == other
        || on_windows && one.chars().flat_map(char::to_lowercase).eq(other.chars().flat_map(char::to_lowercase))
}

/// Whether it starts at `/` or at a drive, and so can be looked up as it stands.
pub fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || drive(path).is_some()
}

/// Whether a shell's word names the same place from every folder, as `~/bin` and `$HOME/bin` do too.
fn ignores_the_folder(word: &str) -> bool {
    word.starts_with(['/', '\\', '~', '$']) || word.as_bytes().get(1) == Some(&b':')
}

/// Whether a word in a tool's output is a path given in full. A bare `C:` is not: there it is a label.
pub fn is_printed_in_full(word: &str) -> bool {
    ["/", "~/", "~\\", "file://", "\\\\"].iter().any(|start| word.starts_with(start))
        || word.len() > 2 && drive(word).is_some()
}

/// Whether the shell passes it on as it stands, and it is short enough to be a path.
pub fn is_literal(path: &str) -> bool {
    (1..1024).contains(&path.len())
        && !path.starts_with('~')
        && !path.contains(['$', '`', '*', '?', '{', '\n'])
        && !path.contains("://")
}

/// The names in a path, and its `..`.
pub fn parts(path: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    path.split(SEPARATORS).filter(|part| !matches!(*part, "" | "."))
}

pub fn base_name(path: &str) -> &str {
    path.trim_end_matches(SEPARATORS).rsplit(SEPARATORS).next().unwrap_or(path)
}

/// What stands before the last slash, as written.
pub fn parent(path: &str) -> Option<&str> {
    path.rsplit_once(SEPARATORS).map(|(parent, _)| parent).filter(|parent| !parent.is_empty())
}

/// The stem of a file's name, and the extension without its dot.
pub fn split_extension(name: &str) -> (&str, &str) {
    name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).unwrap_or((name, ""))
}

/// The extension of a word that may not be a path at all: `1.2` has none, and `.env` has one.
pub fn plausible_extension(word: &str) -> Option<&str> {
    let (_, extension) = base_name(word).rsplit_once('.')?;
    let plausible = extension.len() <= 10
        && extension.starts_with(|first: char| first.is_ascii_alphabetic())
        && extension.bytes().all(|byte| byte.is_ascii_alphanumeric());
    plausible.then_some(extension)
}

/// A shell's word as seen from `folder`, with no `.` or `..`. It is a name to compare by: `~` and variables stay.
pub fn join(folder: &str, path: &str) -> String {
    let path = beside(folder, path);
    let whole = if ignores_the_folder(&path) { path.into_owned() } else { [folder, &path].join("/") };
    let mut kept: Vec<&str> = Vec::with_capacity(USUAL_DEPTH);
    for (index, part) in whole.split(SEPARATORS).enumerate() {
        match part {
            "" | "." if index > 0 => {}
            ".." if kept.len() > 1 => drop(kept.pop()),
            _ => kept.push(part),
        }
    }
    if kept == [""] { "/".to_owned() } else { kept.join("/") }
}

/// A literal path as seen from an absolute `folder`. It is a place to look at: always absolute, and [`normal`].
pub fn resolve(folder: &str, path: &str) -> String {
    if is_absolute(path) { normal(&beside(folder, path)) } else { normal(&format!("{folder}/{path}")) }
}

/// An absolute path without `.`, `..` or a final slash.
pub fn normal(path: &str) -> String {
    let top = usize::from(drive(path).is_some());
    let mut kept = Vec::new();
    for part in parts(path) {
        match part {
            ".." => kept.truncate(kept.len().saturating_sub(1).max(top)),
            _ => kept.push(part),
        }
    }
    match top {
        0 => format!("/{}", kept.join("/")),
        _ => format!("{}/{}", kept[0], kept[1..].join("/")),
    }
}

/// The rest of `path` if it is `folder` or lies in it. Both come from [`join`].
pub fn within<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let (start, rest) = path.split_at_checked(folder.len())?;
    let is_there = start == folder || drive(folder).is_some() && is_within(start, folder);
    if rest.is_empty() { Some(".") } else { rest.strip_prefix('/') }.filter(|_| is_there)
}

/// Whether `path` is `folder` or lies in it, however either is spelled.
pub fn is_within(path: &str, folder: &str) -> bool {
    let path = beside(folder, path);
    let mut inner = parts(&path);
    parts(folder).all(|part| inner.next().is_some_and(|name| is_same_name(drive(folder).is_some(), name, part)))
}

/// Whether a path that comes from [`join`] lies in `root`, which may be relative too.
pub fn stays_within(root: &str, path: &str) -> bool {
    within(&join(root, "."), path).is_some_and(|rest| parts(rest).next() != Some(".."))
}

/// Relative to `root` where it can be.
pub fn shown<'a>(root: &str, path: &'a str) -> &'a str {
    within(&join(root, "."), path).unwrap_or(path)
}

/// The way from one absolute path to another.
pub fn relative(from: &str, to: &str) -> String {
    let shared =
        parts(from).zip(parts(to)).take_while(|(one, other)| is_same_name(drive(from).is_some(), one, other)).count();
    let way: Vec<&str> = parts(from).skip(shared).map(|_| "..").chain(parts(to).skip(shared)).collect();
    if way.is_empty() { ".".to_owned() } else { way.join("/") }
}

/// The text with `to` wherever `from` is a whole path, or the first folders of one.
pub fn with_folder_replaced(text: &str, from: &str, to: &str) -> String {
    let is_in_name = |c: char| c.is_alphanumeric() || "-_.".contains(c);
    let (mut replaced, mut copied) = (String::new(), 0);
    for (at, _) in text.match_indices(from) {
        if from.len() > 1 && !text[..at].ends_with(is_in_name) && !text[at + from.len()..].starts_with(is_in_name) {
            replaced.extend([&text[copied..at], to]);
            copied = at + from.len();
        }
    }
    replaced + &text[copied..]
}

/// It lies outside the checkout, in a folder that the system clears.
pub fn is_temporary(root: &str, path: &str) -> bool {
    !stays_within(root, path) && ["/tmp/", "/var/folders/", "/Temp/"].iter().any(|folder| path.contains(folder))
}

/// Its name says that it holds a program's output.
pub fn is_log(path: &str) -> bool {
    [".log", ".out", ".err"].iter().any(|ending| path.ends_with(ending))
}

/// A file that only people read.
pub fn is_prose(path: &str) -> bool {
    [".md", ".mdx", ".rst", ".adoc"].iter().any(|ending| path.ends_with(ending))
}

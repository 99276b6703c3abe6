//! Prettier, Black and rustfmt, which name the files that they would change.

use super::clue::{Clue, Finding, Reading};
use super::position::{Position, at_margin};
use super::python::PYTHON;
use super::runs::{Repeats, gather};
use super::shapes::{end_of_details, is_of_diff};
use super::tally::counted;
use crate::base::lines::{Line, Tag};
use crate::base::scan::Scan;
use crate::steps::reports::Reader;

pub const PRETTIER: Reader = Reader {
    format: "prettier",
    marks: &["[warn] ", "[error] ", "Prettier", "checking code style"],
    read: |lines| {
        // With `--write` as well as `--check`, the files that it has listed are mended.
        let mended = lines.iter().rposition(|line| line.whole.starts_with("[warn] Code style issues fixed in "));
        gather(PRETTIER.format, Repeats::AnotherRun, lines, |at| match mended {
            Some(last) if at == last => Some((Clue::Total(0), at + 1)),
            Some(last) if at < last && lines[at].tag == Tag::Aside => None,
            _ => prettier(lines, at),
        })
    },
};

pub const BLACK: Reader = Reader {
    format: "black",
    marks: &["reformat", " left unchanged", "error: cannot "],
    read: |lines| {
        gather(BLACK.format, Repeats::AnotherRun, lines, |at| black_file(lines, at).or_else(|| black_total(lines, at)))
    },
};

pub const RUSTFMT: Reader = Reader {
    format: "rustfmt",
    marks: &["Diff in "],
    read: |lines| gather(RUSTFMT.format, Repeats::SameRun, lines, |at| rustfmt(lines, at)),
};

fn prettier<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    let line = &lines[at];
    if let Some(text) = line.whole.strip_prefix("[warn] ") {
        let Some(scope) = text.strip_prefix("Code style issues found in ") else {
            // sbt has the same tag, but says more than a file's name.
            let place = Position::whole(text).filter(|_| !text.contains(' ') && text.extension().is_some())?;
            return Finding::unformatted(place).until(at + 1);
        };
        let files = if scope.starts_with("the above file.") { Some(1) } else { counted(scope, "file").map(|(n, _)| n) };
        return Some((files.map_or(Clue::Failed, Clue::Total), at + 1));
    }
    if let Some(text) = line.whole.strip_prefix("[error] ") {
        let (file, message) = text.split_once(": SyntaxError: ")?;
        let message = message.rsplit_once(" (").map_or(message, |(message, _position)| message);
        let end = end_of_details(lines, at, |line| line.tag == Tag::Error && line.is_source());
        return Finding::error(Position::whole(file)?, Some("syntax"), message).until(end);
    }
    let clue = match at_margin(line)? {
        "Checking formatting..." => Clue::Aside,
        // Older versions say this even of files that it could not parse.
        "All matched files use Prettier code style!" if at > 0 && lines[at - 1].tag == Tag::Error => Clue::Failed,
        "All matched files use Prettier code style!" => Clue::Total(0),
        text if text.starts_with("Error occurred when checking code style in ") => Clue::Failed,
        _ => return None,
    };
    Some((clue, at + 1))
}

fn black_file<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    let python = |file| Position::whole(file).filter(|place| place.is_in(PYTHON));
    let text = at_margin(&lines[at])?;
    if let Some(file) = text.strip_prefix("would reformat ") {
        return Finding::unformatted(python(file)?).until(at + 1);
    }
    let place = match text.strip_prefix("error: cannot format ") {
        Some(rest) => python(rest.before(": "))?,
        None => python(Position::leading(text.strip_prefix("error: cannot parse: ")?)?.0.file)?,
    };
    let end = end_of_details(lines, at, |line| line.indent > 0 || line.text.starts_with("ParseError: "));
    Finding::error(place, Some("syntax"), "Cannot parse").until(end)
}

/// `1 file would be reformatted, 2 files would be left unchanged.`
fn black_total<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    let mut failed: u32 = 0;
    for part in at_margin(&lines[at])?.strip_suffix('.')?.split(", ") {
        match counted(part, "file")? {
            (files, " would be reformatted" | " would fail to reformat" | " failed to reformat") => {
                failed = failed.saturating_add(files);
            }
            (_, " reformatted" | " left unchanged" | " would be left unchanged") => {}
            _ => return None,
        }
    }
    Some((Clue::Total(failed), at + 1))
}

/// `Diff in /src/a.rs:3:`, or `Diff in /src/a.rs at line 3:` from older versions.
fn rustfmt<'a>(lines: &[Line<'a>], at: usize) -> Reading<'a> {
    let named = at_margin(&lines[at])?.strip_prefix("Diff in ")?.strip_suffix(':')?;
    let place =
        Position::alone(named.before(" at line ").trim_start_matches(r"\\?\")).filter(|place| place.is_in(&["rs"]))?;
    Finding::unformatted(place).until(end_of_details(lines, at, is_of_diff))
}

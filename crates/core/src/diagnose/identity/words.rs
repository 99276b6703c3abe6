//! Reduces a text to the words that stay the same from one machine and run to the next.

use crate::base::paths;
use crate::base::scan::{Scan, is_word};
use crate::redact::personal;

/// Wordings that differ between versions of a tool.
const SYNONYMS: &[(&str, &str)] = &[
    ("ModuleNotFoundError: ", ""),
    ("ImportError: No module", "No module"),
    ("AssertionError [ERR_ASSERTION]: ", ""),
    ("from partially initialized module ", "from "),
    ("partially initialized ", ""),
    ("java.lang.", ""),
    ("java.util.", ""),
    ("[*] ", ""),
    ("nil:NilClass", "nil"),
    ("localhost", "127.0.0.1"),
    ("::1:", "127.0.0.1:"),
];

/// In such a message, even a path with no extension is what the fault is about.
const ABOUT_A_FILE: &[&str] = &[
    "o such file",
    "ot found",
    "annot find",
    "ermission denied",
    "not exist",
    "ENOENT",
    "EACCES",
    "a directory",
    "NotFound",
    "NoSuchFile",
    "ould not find",
    "annot load",
    "annot access",
    "File exists",
    "not empty",
    "Read-only",
    "not permitted",
    "GET /",
    "POST /",
];

/// Another service is another fault, while a development server's port is chance.
const SERVICE_PORTS: &[&str] = &["22", "1433", "3306", "5432", "5672", "6379", "9092", "9200", "11211", "27017"];

/// In a message they are mostly counts and positions. In a detail they tell `test 1` from `test 2`.
#[derive(Clone, Copy, PartialEq)]
pub enum SmallNumbers {
    Masked,
    Kept,
}

pub fn stable_words(text: &str, small_numbers: SmallNumbers) -> String {
    let mut text = personal::scrub_error(text.first_bytes(1500));
    for (wording, common) in SYNONYMS {
        if text.contains(wording) {
            text = text.replace(wording, common);
        }
    }
    let about_a_file = text.has_any(ABOUT_A_FILE);
    let mut stable = String::with_capacity(text.len());
    let (mut rest, mut previous) = (text.as_str(), "");
    while let Some(first) = rest.chars().next() {
        let token = &rest[..token_length(rest)];
        if token.is_empty() {
            rest = &rest[first.len_utf8()..];
            if first.is_ascii_punctuation() && !"'\"`:,".contains(first) {
                stable.push(first);
                stable.push(' ');
            }
            continue;
        }
        rest = &rest[token.len()..];
        let word = token.trim_end_matches(['.', ':']);
        let before = stable.len();
        if paths::is_printed_in_full(word) || word == "~" {
            push_path(&mut stable, word, previous, about_a_file);
        } else if let Some(address) = word.after("://") {
            // The host is a mirror or a port of the day; the last part is what was asked for.
            push_masked(&mut stable, address.before("?").split_once('/').map_or("", |(_, path)| path.base_name()));
        } else if word.is_number() {
            let is_kept = small_numbers == SmallNumbers::Kept && word.len() < 4 || is_meaningful_number(word, previous);
            stable.push_str(if is_kept { word } else { "#" });
        } else {
            push_word(&mut stable, word, previous);
        }
        if stable.len() > before {
            stable.push(' ');
        }
        previous = word;
    }
    stable.truncate(stable.trim_end().len());
    stable
}

fn token_length(text: &str) -> usize {
    if text.starts_with(':') {
        return 0;
    }
    text.find(|c: char| !is_word(c) && !"./\\-@~+$%:".contains(c)).unwrap_or(text.len())
}

/// Only the last part of an absolute path travels, and only if it is what the error is about.
fn push_path(stable: &mut String, path: &str, previous: &str, about_a_file: bool) {
    let name = path.base_name();
    if ["in", "from", "at", "under", "inside", "by"].contains(&previous) {
        // Versions differ in whether they say where.
        if let Some(kept) = stable.strip_suffix(' ').and_then(|words| words.strip_suffix(previous)) {
            stable.truncate(kept.len());
        }
    } else if !name.contains(':') && (about_a_file || name.extension().is_some()) {
        push_masked(stable, name);
    }
}

fn is_meaningful_number(number: &str, previous: &str) -> bool {
    let is_one_of = |words: &[&str]| words.iter().any(|word| previous.eq_ignore_ascii_case(word));
    if is_one_of(&["line", "column", "col", "char", "position", "offset", "pid", "process", "after", "in", "byte"]) {
        return false;
    }
    is_one_of(&["code", "status", "errno", "error", "signal", "argument", "http", "winerror"])
        || previous == "port" && SERVICE_PORTS.contains(&number)
        || ["400", "401", "403", "404", "405", "409", "422", "429", "500", "502", "503", "504"].contains(&number)
}

fn push_word(stable: &mut String, word: &str, previous: &str) {
    let word = word.trim_start_matches("./");
    match word.split_once(':') {
        Some((file, position)) if position.starts_with(|c: char| c.is_ascii_digit()) => {
            if file.extension().is_none() || SERVICE_PORTS.contains(&position) {
                push_masked(stable, file);
                stable.push_str(if SERVICE_PORTS.contains(&position) { position } else { "" });
            }
        }
        // The file that holds the fault, as opposed to the one that is missing.
        _ if previous == "from" && word.extension().is_some() && word.contains('/') => {}
        _ => push_masked(stable, word),
    }
}

/// Copies a word, with `#` for each part that is a number, a hash or a temporary name.
fn push_masked(stable: &mut String, word: &str) {
    let is_temporary = word.starts_with("tmp.") && word.len() == 14;
    let is_uuid = word.len() == 36 && word.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    if is_temporary || is_uuid {
        return stable.push('#');
    }
    let mut rest = word;
    while !rest.is_empty() {
        let (part, after) = rest.split_at(rest.find(|c| !is_word(c)).unwrap_or(rest.len()));
        let kept = stable_part(part, word.contains('.'));
        stable.push_str(kept);
        if kept.len() < part.len() && !stable.ends_with('#') {
            stable.push('#');
        }
        let mut after = after.chars();
        let separator = after.next();
        // A version or an address is one mark, however many parts it has.
        let joins_numbers = stable.ends_with('#') && after.as_str().after_number().is_some();
        if !joins_numbers {
            stable.extend(separator.map(|c| if c == '\\' { '/' } else { c }));
        }
        rest = after.as_str();
    }
}

fn stable_part(part: &str, is_dotted: bool) -> &str {
    const UNITS: &[&str] = &["", "s", "ms", "us", "µs", "ns", "m", "h", "B", "kB", "KB", "MB", "GB", "KiB", "MiB", "Z"];
    let has_digit = part.bytes().any(|byte| byte.is_ascii_digit());
    let is_measure = part.after_number().is_some_and(|unit| {
        UNITS.contains(&unit) || unit.starts_with(['T', 'm']) && unit[1..].after_number().is_some()
    });
    let is_hash =
        part.starts_with("0x") || part.len() >= 7 && has_digit && part.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_random = part.starts_with("tmp") && part.len() == 11;
    // `v1.2.3` is a version and `L2.C3` a position, but `v1` is a name.
    let is_position =
        is_dotted && part.strip_any(&["L", "C", "v"]).is_some_and(|number| number.is_number() && number.len() < 4);
    if is_measure || is_hash || is_random || is_position {
        return "";
    }
    let stem = part.trim_end_matches(|c: char| c.is_ascii_digit());
    let ends_in_serial_number = part.len() - stem.len() >= 5 && stem.ends_with('_');
    if ends_in_serial_number { stem } else { part }
}

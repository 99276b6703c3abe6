//! Reads lines of the form `speaker: complaint`, in which shells and small programs say what went wrong.

use crate::base::scan::Scan;
use crate::command::Command;
use crate::tools::{self, Trait};

/// What a shell says when it could not run a command at all, or saw it die.
const REFUSALS: [&str; 13] = [
    " Segmentation fault",
    " Aborted ",
    " Killed ",
    " Bus error",
    "not found",
    "o such file or directory",
    "ermission denied",
    "yntax error",
    "no matches found",
    "parse error",
    "bad interpreter",
    "cannot execute",
    "bad substitution",
];
const BAD_WORDS: [&str; 7] = ["error", "fail", "fatal", "exception", "not found", "cannot", "no module"];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Speaker<'a> {
    /// With the name that it speaks of, as `cd` in `bash: line 1: cd: x: No such file`.
    Shell(Option<&'a str>),
    Program(&'a str),
}

pub(super) fn speaker_of(line: &str) -> Option<Speaker<'_>> {
    let (prefix, _) = line.rsplit_once(": ").filter(|_| !line.starts_with(' '))?;
    let is_position = |field: &str| field.trim_start_matches("line ").bytes().all(|byte| byte.is_ascii_digit());
    let mut fields = prefix.split(':').map(str::trim).filter(|field| !is_position(field)).map(tools::program_name);
    let first = fields.next().filter(|name| !name.contains(' '))?;
    // Some clients save the command as a script, whose name the shell then signs with.
    let is_script = first.ends_with(".sh") && prefix.contains(".sh: line ");
    if is_script || is_shell(first) {
        return Some(Speaker::Shell(line.after("command not found: ").or_else(|| fields.next())));
    }
    (!prefix.before(": ").contains(':')).then_some(Speaker::Program(first))
}

fn is_shell(name: &str) -> bool {
    let runs_shell_code = |tool: &std::sync::Arc<tools::Tool>| tool.forms[0].traits.contains(&Trait::Shell);
    // A login shell has a dash before its name, and zsh signs the code that it evaluates.
    name == "(eval)" || name.ends_with("sh") && tools::known(name.trim_start_matches('-')).is_some_and(runs_shell_code)
}

pub(super) fn is_refusal(line: &str) -> bool {
    line.has_any(&REFUSALS)
}

/// Whether `line`, which starts with `name`, is a complaint of this command. Only plumbing complains of all it signs.
pub(super) fn signs_with(command: &Command, name: &str, line: &str) -> bool {
    let is_its_script = command.script.as_deref().is_some_and(|script| script.base_name() == name);
    let states_an_error = line.after(": ").is_some_and(|complaint| complaint.starts_with("error: "));
    (command.goes_by(name) || is_its_script) && (command.has(Trait::Plumbing) || states_an_error)
}

pub(super) fn sounds_bad(line: &str) -> bool {
    line.to_ascii_lowercase().has_any(&BAD_WORDS)
}

/// Whether a program's line is only a remark.
pub(super) fn is_harmless(line: &str) -> bool {
    line.ends_with("binary file matches") || line.has_any(&[": warning: ", ": WARNING: ", ": note: "])
}

/// Whether the line quotes one of the command's arguments or files.
pub(super) fn quotes_an_argument(command: &Command, line: &str) -> bool {
    quotes_from(command, command.program_at + 1, line)
}

/// The same, or its program.
pub(super) fn quotes_a_word(command: &Command, line: &str) -> bool {
    quotes_from(command, command.program_at, line)
}

fn quotes_from(command: &Command, first_word: usize, line: &str) -> bool {
    let files = command.redirects.iter().map(|redirect| &redirect.file);
    let words = command.words.iter().skip(first_word).chain(files);
    let is_name = |c: char| c.is_alphanumeric() || "_-".contains(c);
    words.map(|word| word.text.as_str()).filter(|text| (2..=line.len()).contains(&text.len())).any(|text| {
        // A plain word such as `install` or `test` turns up in any sentence, so it must be set off.
        let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric());
        line.match_indices(text).any(|(at, _)| {
            let (before, after) = (&line[..at], &line[at + text.len()..]);
            let is_set_off = after.is_empty() || after.starts_with(['\'', '"', '`', '’', ':']);
            !before.ends_with(is_name) && !after.starts_with(is_name) && (!is_plain || is_set_off)
        })
    })
}

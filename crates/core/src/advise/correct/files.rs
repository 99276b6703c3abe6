//! Corrects a path that does not exist: one to be read, or the folder of one to be written.

use super::case::{Case, Patch};
use super::nearby::Vicinity;
use super::{interpreter, python};
use crate::base::paths;
use crate::command::Word;
use crate::shell::Joint;
use crate::tools::{Corrector, Output, Trait, pattern};

pub fn correct(case: &Case<'_>) -> Option<Patch> {
    let (command, program, here) = (case.command, started(case), case.vicinity()?);
    let is_missing = |path: &str| {
        let whole = paths::resolve(here.folder, path);
        let named = case.names(path) || case.names(&whole) || case.names(&whole.replace('/', "\\"));
        paths::is_literal(path) && !path.starts_with('-') && named && !here.exists(path)
    };
    let outputs = outputs(case);
    let inputs = command.words_and_files().skip(command.program_at);
    let is_output = |word: &Word| outputs.iter().any(|made| made.word == word);
    let is_a_scripts_name = |word: &Word| command.has(Trait::RunsScript) && command.script.as_ref() == Some(&word.text);
    let inputs: Vec<&Word> = inputs
        .filter(|word| {
            !is_output(word) && !is_a_scripts_name(word) && (Some(*word) != program || word.text.contains(['/', '\\']))
        })
        .collect();
    if let Some(word) = inputs.iter().find(|word| is_missing(file_in(&word.text)) && is_subject(case, word)) {
        return every_input(case, &here, word, &inputs);
    }
    // Git names the source when the folder of the destination is missing.
    let blames_source = case.is_for(Corrector::Git) && case.says("renaming");
    outputs.iter().find(|made| is_missing(&made.word.text) || blames_source)?;
    let literal = outputs.iter().filter(|made| paths::is_literal(&made.word.text));
    let mut patch: Patch = literal.filter_map(|made| output(case, &here, made)).flatten().collect();
    patch.dedup();
    Some(patch).filter(|patch| !patch.is_empty())
}

/// Mends the path in the complaint and every other that is missing, or else none.
fn every_input(case: &Case<'_>, here: &Vicinity<'_>, named: &Word, inputs: &[&Word]) -> Option<Patch> {
    let mend = |word: &Word| may_reread(case, here, word).then(|| input(case, here, word))?;
    let mut patch = mend(named)?;
    for word in inputs {
        let is_mended = patch.iter().any(|(range, _)| range.contains(&word.span.start));
        if !is_mended && is_missing_too(case, here, named, word) {
            patch.extend(mend(word)?);
        }
    }
    Some(patch)
}

/// A word that does not exist need not be a path. Many tools stop at the first that they miss, and name no other.
fn is_missing_too(case: &Case<'_>, here: &Vicinity<'_>, named: &Word, word: &Word) -> bool {
    let path = file_in(&word.text);
    let looks_like_path = path.contains('/') || paths::plausible_extension(path).is_some();
    if !looks_like_path || !paths::is_literal(path) || path.starts_with('-') || here.exists(path) {
        return false;
    }
    let is_operand = case.command.operands().any(|operand| operand == word);
    let starts_alike = paths::parts(path).next() == paths::parts(file_in(&named.text)).next();
    let takes_only_paths = case.is_for(Corrector::Git) && case.command.has(Trait::NeedsPaths);
    is_operand && (starts_alike || takes_only_paths) || case.output_names(path)
}

/// The program, unless it is a script that an interpreter is given.
fn started<'a>(case: &Case<'a>) -> Option<&'a Word> {
    let is_interpreted = case.command.launchers.last().is_some_and(|last| last.usage.has(Trait::Interpreter));
    case.program().filter(|_| !is_interpreted)
}

/// The file in `tests/a.py::test_b` or `--config=a.toml`.
fn file_in(argument: &str) -> &str {
    let value = argument.split_once('=').filter(|_| argument.starts_with("--")).map_or(argument, |(_, value)| value);
    value.split("::").next().unwrap_or(value)
}

/// A bare word such as `file` or `run` may stand in a complaint by chance.
fn is_subject(case: &Case<'_>, word: &Word) -> bool {
    word.text.contains(['/', '.', '\\']) || case.quotes(&word.text) || case.says("is not in std")
}

/// Whether another file may take this one's place without the risk of changing or losing it.
fn may_reread(case: &Case<'_>, here: &Vicinity<'_>, word: &Word) -> bool {
    let command = case.command;
    if command.changes_its_files() || command.written.contains(&word.text) {
        return false;
    }
    if command.usage.forms().any(|form| form.output == Some(Output::Destination)) {
        let Some(target) = command.operands().last() else { return false };
        let copy = format!("{}/{}", target.text, paths::base_name(&here.nearest(&word.text).unwrap_or_default()));
        return case.entry(&target.text).is_none_or(|found| found.folder && !here.exists(&copy));
    }
    let is_its_script = command.has(Trait::Interpreter) && command.operands().next() == Some(word);
    let only_reads_its_paths = command.usage.role.only_reads()
        || command.script.is_none() && command.role.is_job()
        || [Trait::NeedsPaths, Trait::ChangesFolder, Trait::Displays].into_iter().any(|does| command.has(does));
    // A file whose folder exists can only be missed by something that reads it.
    let folder_exists = paths::parent(file_in(&word.text)).is_none_or(|parent| here.exists(parent));
    only_reads_its_paths
        || is_its_script
        || Some(word) == case.program()
        || command.redirects.iter().any(|redirect| redirect.file == *word)
        || folder_exists && !case.is_for(Corrector::Git)
}

fn input(case: &Case<'_>, here: &Vicinity<'_>, word: &Word) -> Option<Patch> {
    if let Some(patch) = unquoted(case, here, word) {
        return Some(patch);
    }
    let typed = file_in(&word.text);
    let go_file = || Some(format!("{typed}.go")).filter(|_| case.says("is not in std"));
    let mut meant = python::relocated(case, typed).or_else(go_file).or_else(|| here.nearest(typed))?;
    let entry = case.entry(&meant)?;
    if case.command.has(Trait::ChangesFolder) {
        let next = case.later().first().filter(|next| next.joint == Joint::And);
        return match next {
            _ if !entry.folder => None,
            Some(next) if meant.trim_end_matches('/') == "." => {
                let gap = case.line.text[case.command.span.end..next.span.start].trim();
                (gap == "&&").then(|| vec![(case.command.span.start..next.span.start, String::new())])
            }
            _ => (meant != ".").then(|| case.replace(word, &meant)),
        };
    }
    if Some(word) == started(case) {
        if !entry.executable || entry.folder {
            return Some(
                case.rewrite(word, format!("{} {}", interpreter::for_file(case, &meant)?, case.quote(&meant))),
            );
        }
        meant = if meant.contains(['/', '\\']) { meant } else { format!("./{meant}") };
    } else if entry.folder && takes_no_folder(case) {
        return None;
    }
    let at = word.text.rfind(typed).filter(|_| word.text.starts_with("--")).unwrap_or(0);
    let text = format!("{}{meant}{}", &word.text[..at], &word.text[at + typed.len()..]);
    paths::is_literal(&word.text).then(|| case.replace(word, &text))
}

fn takes_no_folder(case: &Case<'_>) -> bool {
    let has = |wanted| case.command.has(wanted);
    has(Trait::Displays) && has(Trait::PassesOn) || has(Trait::Evaluates) || has(Trait::Shell)
}

/// A path that the shell broke up at a space, or whose backslashes it ate.
fn unquoted(case: &Case<'_>, here: &Vicinity<'_>, word: &Word) -> Option<Patch> {
    let slashed = word.written.replace('\\', "/");
    if slashed != word.written && !case.in_powershell() && here.exists(&slashed) {
        return Some(case.replace(word, &slashed));
    }
    let rest = &case.command.words[case.command.words.iter().position(|other| other == word)?..];
    (2..=rest.len().min(4)).find_map(|count| {
        let joined = rest[..count].iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ");
        here.exists(&joined).then(|| vec![(word.span.start..rest[count - 1].span.end, case.quote(&joined))])
    })
}

/// A word that names something to be written.
struct Made<'a> {
    word: &'a Word,
    /// Other operands are copied or moved there.
    is_destination: bool,
    is_folder: bool,
}

fn outputs<'a>(case: &Case<'a>) -> Vec<Made<'a>> {
    let command = case.command;
    let file = |word| Made { word, is_destination: false, is_folder: false };
    let after = |flags: &[String]| {
        let is_flag = |word: &Word| flags.iter().any(|flag| pattern::matches(flag, &word.text));
        command.arguments().windows(2).find(|pair| is_flag(&pair[0])).map(|pair| &pair[1])
    };
    let mut made = Vec::new();
    for output in command.usage.forms().filter_map(|form| form.output.as_ref()) {
        let mut operands = command.operands();
        match output {
            Output::Operands => made.extend(operands.map(file)),
            Output::FirstOperand => made.extend(operands.next().map(file)),
            Output::LastOperand => made.extend(operands.last().map(file)),
            Output::Destination => {
                let is_folder = operands.clone().count() > 2;
                made.extend(operands.last().map(|word| Made { word, is_destination: true, is_folder }));
            }
            Output::FileAfter(flags) => made.extend(after(flags).map(file)),
            Output::FolderAfter(flags) => made.extend(after(flags).map(|word| Made { is_folder: true, ..file(word) })),
        }
    }
    made.extend(command.redirects.iter().filter(|redirect| redirect.writes).map(|redirect| file(&redirect.file)));
    made
}

fn output(case: &Case<'_>, here: &Vicinity<'_>, made: &Made<'_>) -> Option<Patch> {
    let (command, &Made { word, is_destination: copies, is_folder }) = (case.command, made);
    let sources = || command.operands().filter(|source| *source != word);
    let folder = if is_folder { word.text.trim_end_matches('/') } else { paths::parent(&word.text)? };
    let whole = paths::resolve(here.folder, folder);
    let of_group =
        case.line.text.get(command.span.end..word.span.start).is_some_and(|gap| gap.contains([';', '}', ')', '\n']));
    if here.exists(folder)
        || of_group
        || copies && !sources().all(|source| !paths::is_literal(&source.text) || here.exists(&source.text))
    {
        return None;
    }
    if let Some(meant) = here.respelt(folder) {
        let target = format!("{meant}{}", &word.text[folder.len()..]);
        let into_folder = is_folder || target.ends_with('/');
        let is_taken = |source: &Word| {
            !paths::is_literal(&source.text)
                || here.exists(&format!("{meant}/{}", paths::parts(&source.text).next_back().unwrap_or_default()))
        };
        let overwrites = if into_folder { !copies || sources().any(is_taken) } else { here.exists(&target) };
        return (!overwrites).then(|| case.replace(word, &target));
    }
    // Far from the project, or when the folder is there under another spelling of the path, the path itself is wrong.
    let belongs = paths::is_within(&whole, here.root) || paths::is_within(&whole, "/tmp");
    let misplaced = paths::parts(folder).next().is_some_and(|first| first == paths::base_name(here.folder));
    (belongs && !misplaced).then(|| case.prepare(&format!("mkdir -p {}", case.quote(folder))))?
}

//! Corrects a program that the shell did not find. One that is simply not installed gets no correction.

use super::case::{Case, Patch};
use super::spelling::{self, Slip};
use super::{interpreter, python};
use crate::base::paths;
use crate::command::Word;
use crate::tools::builtin::{self, Indexed};
use crate::tools::{self, StandIn, Tool, Trait};

/// Where any project may keep programs of its own.
const OWN_PROGRAMS: &str = "bin";

pub fn correct(case: &Case<'_>) -> Option<Patch> {
    let command = case.command;
    let programs = (0..=command.program_at).chain(command.also_runs_at);
    let at = programs.into_iter().find(|&at| command.words.get(at).is_some_and(|word| is_missing(case, &word.text)))?;
    let (word, next) = (&command.words[at], command.words.get(at + 1));
    let is_pasted_prompt = matches!(word.text.as_str(), "$" | "%");
    if let Some(next) = next.filter(|_| is_pasted_prompt) {
        return Some(vec![(word.span.start..next.span.start, String::new())]);
    }
    if word.text.contains(['/', '\\']) || word.written != word.text {
        return None;
    }
    let written = in_project(case, word).or_else(|| stand_in(case, &word.text));
    let Some(written) = written.or_else(|| respelt(case, &word.text, next)) else { return regrouped(case, word, next) };
    // Every later call of the same name would fail in the same way.
    let later = case.later().iter().flat_map(|command| command.words.iter().take(command.program_at + 1));
    let mut calls: Vec<&Word> = later.filter(|call| call.verbatim && call.text == word.text).collect();
    calls.retain(|call| !written.contains('/') && call.span != word.span);
    Some([word].into_iter().chain(calls).flat_map(|call| case.rewrite(call, &written)).collect())
}

fn is_missing(case: &Case<'_>, name: &str) -> bool {
    let (line, command) = (case.complaint, case.command);
    let is_started_by_another = command.program_at > 0 || command.also_runs_at.is_some();
    let starter_says = |named: String| line.ends_with(&format!("{named}: No such file or directory"));
    let starter_misses_it = starter_says(format!("‘{name}’"))
        || starter_says(format!("'{name}'"))
        || command.also_runs_at.is_some() && starter_says(format!("{}: {name}", command.program()));
    line.ends_with(&format!(" {name}: command not found"))
        || line == format!("{name}: command not found")
        || line.ends_with(&format!(": {name}: not found"))
        || line.ends_with(&format!("command not found: {name}"))
        || line.contains(&format!("'{name}' is not recognized"))
        || is_started_by_another && starter_misses_it && !line.starts_with('/')
        || name == "%" && case.says("no job control")
}

/// The program as the project itself holds it.
fn in_project(case: &Case<'_>, word: &Word) -> Option<String> {
    let (here, name) = (case.vicinity()?, word.text.as_str());
    if case.is_runnable(name) {
        return Some(case.quote(&if case.in_powershell() { format!(".\\{name}") } else { format!("./{name}") }));
    }
    if case.entry(name).is_some_and(|found| !found.folder) {
        return Some(format!("{} {}", interpreter::for_file(case, name)?, case.quote(name)));
    }
    if let Some(program) = python::in_environment(case, name) {
        return Some(program);
    }
    here.upwards().find_map(|folder| {
        let way = |path: &str| paths::relative(here.folder, &paths::resolve(folder, path));
        let by_path = |holder: &str| {
            let path = way(&format!("{holder}/{name}"));
            case.is_runnable(&path).then(|| case.quote(&path))
        };
        let of_packages = |holder: Indexed| {
            case.entry(&way(&format!("{}/{name}", holder.text)))?;
            let launcher = Some(holder.tool()).filter(|tool| tool.general().launches.is_some());
            launcher.map(|tool| format!("{} {}", tool.name(), case.quote(name))).or_else(|| by_path(holder.text))
        };
        let wrapper = |stand_in: &StandIn| {
            let path = Some(way(stand_in.run.strip_prefix("./")?)).filter(|path| case.is_runnable(path))?;
            Some(if path.starts_with("../") { path } else { format!("./{path}") })
        };
        let found = builtin::program_folders().find_map(of_packages);
        found.or_else(|| builtin::stand_ins(name).find_map(wrapper)).or_else(|| by_path(OWN_PROGRAMS))
    })
}

fn stand_in(case: &Case<'_>, name: &str) -> Option<String> {
    let is_there = |stand_in: &&StandIn| {
        let program = stand_in.run.split(' ').next().unwrap_or_default();
        let mut signs = stand_in.shown_by.iter();
        !program.contains('/')
            && case.lookup.has_program(program)
            && (stand_in.shown_by.is_empty() || signs.any(|path| case.lookup.entry(path).is_some()))
    };
    builtin::stand_ins(name).find(is_there).map(|stand_in| stand_in.run.clone())
}

fn is_available(case: &Case<'_>, name: Indexed) -> bool {
    name.tool().part_of_shell || case.lookup.has_program(name.text)
}

fn is_cmdlet(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.contains('-')
}

fn everyday_programs() -> impl Iterator<Item = Indexed> {
    builtin::everyday_names().filter(|name| !is_cmdlet(name.text))
}

fn takes_a_file(tool: &Tool) -> bool {
    tool.always(Trait::Interpreter) || tool.always(Trait::Displays) && tool.always(Trait::PassesOn)
}

fn respelt(case: &Case<'_>, typed: &str, next: Option<&Word>) -> Option<String> {
    if case.in_powershell() && typed.contains('-') {
        let cmdlets = builtin::everyday_names().map(|name| name.text).filter(|name| is_cmdlet(name));
        let is_real =
            tools::known(typed).is_some_and(|tool| tool.names.iter().any(|name| name.eq_ignore_ascii_case(typed)));
        return spelling::nearest_word(typed, cmdlets).filter(|_| !is_real).map(str::to_owned);
    }
    let has_operand = next.is_some_and(|next| case.entry(&next.text).is_some());
    let has_folder = next.is_some_and(|next| case.entry(&next.text).is_some_and(|found| found.folder));
    if tools::known(typed).is_some() {
        // `dc` is a calculator, but takes no folder.
        let enters = |name: &Indexed| {
            spelling::slip(typed, name.text) == Some(Slip::Swapped) && name.tool().always(Trait::ChangesFolder)
        };
        return everyday_programs().find(|name| has_folder && enters(name)).map(|name| name.text.to_owned());
    }
    if typed.contains('.') || typed.ends_with('-') {
        return None;
    }
    let candidate = |name: Indexed| {
        let is_confirmed = || {
            let has_its_verb = next.is_some_and(|next| name.tool().words_after(&[]).any(|verb| verb == next.text));
            has_its_verb || has_operand && name.text.len() >= 3 && takes_a_file(name.tool())
        };
        let rank = rank(typed, name.text, is_confirmed).filter(|_| !name.tool().always(Trait::Deletes))?;
        Some((rank, if is_available(case, name) { name.text.to_owned() } else { stand_in(case, name.text)? }))
    };
    let everyday: Vec<_> = everyday_programs().filter_map(candidate).collect();
    if !everyday.is_empty() || typed.len() < 5 {
        return spelling::best(everyday);
    }
    let programs = case.lookup.programs().into_iter().filter(|name| name.len() == typed.len());
    let name = spelling::only(programs.filter(|name| spelling::slip(typed, name) == Some(Slip::Swapped)))?;
    case.lookup.has_program(&name).then(|| case.quote(&name))
}

/// Lower is likelier. Short names lie close together, so a doubtful slip must be confirmed by the word after it.
fn rank(typed: &str, name: &str, is_confirmed: impl Fn() -> bool) -> Option<(bool, Slip)> {
    let same_version = typed.matches(char::is_numeric).eq(name.matches(char::is_numeric));
    let is_one_letter_off =
        same_version && strsim::levenshtein(typed, name) == 1 && (typed.len() >= 3 || name.starts_with(typed));
    let slip =
        spelling::slip(typed, name).or_else(|| (is_one_letter_off && is_confirmed()).then_some(Slip::Replaced))?;
    let likely = match slip {
        Slip::Style | Slip::Swapped | Slip::Doubled => true,
        Slip::Dropped => typed.len() >= 3 && typed.get(..1) == name.get(..1),
        // A letter at either end often makes a program of its own.
        Slip::Added => name.len() >= 5 && !typed.starts_with(name) && !typed.ends_with(name),
        Slip::Mishit => name.len() >= 6 || name.len() >= 4 && typed.get(..1) == name.get(..1),
        Slip::Replaced | Slip::Two => name.len() >= 6,
    };
    // `lss` is as near to `ls` as to `less`.
    let slip = if slip == Slip::Doubled { Slip::Dropped } else { slip };
    let confirmed = is_confirmed();
    (likely || confirmed).then_some((!confirmed, slip))
}

/// A space that is missing or in the wrong place: `gitstatus`, `cd..`, `gits tatus`.
fn regrouped(case: &Case<'_>, word: &Word, next: Option<&Word>) -> Option<Patch> {
    if tools::known(&word.text).is_some() {
        return None;
    }
    split(case, &word.text).map(|written| case.rewrite(word, written)).or_else(|| {
        let next = next?;
        Some(vec![(word.span.start..next.span.end, split(case, &format!("{}{}", word.text, next.text))?)])
    })
}

fn split(case: &Case<'_>, typed: &str) -> Option<String> {
    let name = everyday_programs().filter(|name| typed.starts_with(name.text)).max_by_key(|name| name.text.len())?;
    let (tool, rest) = (name.tool(), &typed[name.text.len()..]);
    let undashed = rest.strip_prefix('-').unwrap_or(rest);
    let is_script = || {
        let scripts = tool.scripts.as_ref()?.nearest(case.vicinity()?.folder, case.lookup)?;
        scripts.into_iter().find(|script| script.name == undashed && tool.always(Trait::RunsScript))
    };
    let is_verb = tool.words_after(&[]).any(|verb| verb == undashed) || is_script().is_some();
    let is_folder = || rest == ".." || rest.len() >= 3 && case.entry(rest).is_some_and(|found| found.folder);
    let is_argument = matches!(rest, "--version" | "--help" | "-v")
        || rest.strip_prefix('-').is_some_and(|letters| tool.has_short_flags(letters))
        || tool.always(Trait::ChangesFolder) && is_folder()
        || takes_a_file(tool) && rest.contains('.') && case.entry(rest).is_some();
    let rest = if is_verb { undashed } else { rest };
    ((is_verb || is_argument) && is_available(case, name)).then(|| format!("{} {}", name.text, case.quote(rest)))
}

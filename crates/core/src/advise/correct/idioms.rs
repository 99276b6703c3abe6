//! Corrects well-known misuses of everyday tools, among them BSD flags given to GNU tools and the reverse.
//!
//! These need more than the catalogue's `mends` can say. A tool's entry names its corrector.

use super::case::{Case, Patch};
use super::spelling;
use crate::base::paths;
use crate::command::Word;
use crate::tools::Corrector;

pub fn correct(case: &Case<'_>) -> Option<Patch> {
    let is_its_own_complaint = case.complaint.split(':').next()?.ends_with(case.command.program());
    match case.tool()?.corrector.filter(|_| is_its_own_complaint)? {
        Corrector::Copy => copy(case),
        Corrector::Date => date(case),
        Corrector::DiskUsage => disk_usage(case),
        Corrector::Find => find(case),
        Corrector::Grep => grep(case),
        Corrector::MakeFolder => make_folder(case),
        Corrector::Sed => sed(case),
        Corrector::Stat if case.says("file system information") => stat(case, Flavour::Gnu),
        Corrector::Stat if refuses(case, 'c') => stat(case, Flavour::Bsd),
        Corrector::Tail => tail(case),
        Corrector::Stat | Corrector::Git => None,
    }
}

fn refuses(case: &Case<'_>, letter: char) -> bool {
    [format!("option -- '{letter}'"), format!("option -- {letter}")].iter().any(|end| case.complaint.ends_with(end))
}

fn make_folder(case: &Case<'_>) -> Option<Patch> {
    let is_folder = |word: &Word| case.entry(&word.text).is_some_and(|found| found.folder);
    let are_there = case.says("file exists") && case.command.operands().all(is_folder);
    let program = case.program()?;
    ((are_there || case.says("no such file")) && !case.has("-p")).then(|| case.insert_after(program, "-p"))
}

fn grep(case: &Case<'_>) -> Option<Patch> {
    let mut arguments = case.command.arguments().iter();
    if case.says("is a directory") {
        let program = case.program()?;
        return (!arguments.any(|word| word.text.contains('*'))).then(|| case.insert_after(program, "-r"));
    }
    // A pattern that starts with a dash was taken for an option.
    let pattern = arguments.find(|word| word.text.starts_with('-') && word.written.starts_with(['"', '\'']))?;
    let is_marked = case.argument("-e").or(case.argument("--")).is_some();
    (case.says("option") && !is_marked).then(|| case.insert_before(pattern, "-e"))
}

fn copy(case: &Case<'_>) -> Option<Patch> {
    let (program, target) = (case.program()?, case.command.operands().last()?);
    let is_plain = |word: &Word| paths::is_literal(&word.text) && !word.text.ends_with('.');
    let is_free = |source: &Word| case.entry(&format!("{}/{}", target.text, paths::base_name(&source.text))).is_none();
    let overwrites_nothing = case.command.operands().all(|word| is_plain(word) && is_free(word));
    let needs_flag = case.says_any(&["omitting directory", "is a directory (not copied)"]);
    (needs_flag && overwrites_nothing).then(|| case.insert_after(program, "-r"))
}

fn disk_usage(case: &Case<'_>) -> Option<Patch> {
    let word = case.command.arguments().iter().find(|word| word.text.starts_with("--max-depth="))?;
    let depth: u32 = word.text.split_once('=')?.1.parse().ok()?;
    (refuses(case, '-') || case.says("max-depth")).then(|| case.rewrite(word, format!("-d {depth}")))
}

fn tail(case: &Case<'_>) -> Option<Patch> {
    let flags = case.command.arguments().iter().filter(|word| word.text.starts_with('-')).count();
    let (program, reverse) = (case.program()?, case.argument("-r")?);
    (refuses(case, 'r') && flags == 1).then(|| [case.rewrite(program, "tac"), case.remove(reverse)].concat())
}

fn sed(case: &Case<'_>) -> Option<Patch> {
    let pair =
        case.command.arguments().windows(2).find(|pair| matches!(pair[0].text.as_str(), "-i" | "-Ei" | "-ni"))?;
    let (flag, next) = (&pair[0], &pair[1]);
    if next.text.is_empty() && case.says("can't read") {
        Some(case.remove(next))
    } else if next.text.starts_with('.') && case.says("char 1: unknown command") {
        Some(vec![(flag.span.end..next.span.start, String::new())])
    } else {
        // BSD sed took the script for a backup suffix, and the file's name for the script.
        let file = case.command.arguments().last().filter(|file| *file != next && !next.text.is_empty())?;
        let quoted = case.complaint.strip_prefix("sed: 1: \"")?.split('"').next()?.trim_end_matches(" ...");
        file.text.starts_with(quoted).then(|| case.insert_after(flag, "''"))
    }
}

fn find(case: &Case<'_>) -> Option<Patch> {
    let arguments = case.command.arguments();
    let value_of = |flags: &'static [&str]| {
        arguments.windows(2).filter(move |pair| flags.contains(&pair[0].text.as_str())).map(|pair| &pair[1])
    };
    if case.says("paths must precede") {
        let bare = value_of(&["-name", "-iname", "-path"])
            .filter(|word| word.written == word.text && word.text.contains('*') && !word.text.contains('$'));
        let quoted: Patch = bare.flat_map(|word| case.replace(word, &word.text)).collect();
        if !quoted.is_empty() {
            return Some(quoted);
        }
        let path = arguments.last().filter(|last| case.names(&last.text) && arguments[0].text.starts_with('-'))?;
        case.entry(&path.text)?;
        return Some([case.insert_after(case.program()?, &path.written), case.remove(path)].concat());
    }
    if case.says("missing argument to `-exec'") {
        return arguments.last().filter(|last| last.text == "{}").map(|last| case.insert_after(last, r"\;"));
    }
    let kind = value_of(&["-type"]).find(|word| matches!(word.text.as_str(), "file" | "dir" | "directory"));
    kind.filter(|_| case.says("-type")).map(|word| case.replace(word, &word.text[..1]))
}

/// Whose version of a tool is installed.
#[derive(Clone, Copy)]
enum Flavour {
    Bsd,
    Gnu,
}

fn stat(case: &Case<'_>, installed: Flavour) -> Option<Patch> {
    const FORMAT_FLAGS: (&str, &str) = ("-f", "-c");
    const FIELDS: [(&str, &str); 6] =
        [("%z", "%s"), ("%m", "%Y"), ("%N", "%n"), ("%Lp", "%a"), ("%Su", "%U"), ("%Sp", "%A")];
    let typed_and_meant = |(bsd, gnu): (&'static str, &'static str)| match installed {
        Flavour::Gnu => (bsd, gnu),
        Flavour::Bsd => (gnu, bsd),
    };
    let translated = |field: &str| {
        FIELDS.into_iter().map(typed_and_meant).find_map(|(typed, meant)| (typed == field).then_some(meant))
    };
    let (typed_flag, meant_flag) = typed_and_meant(FORMAT_FLAGS);
    let pair = case.command.arguments().windows(2).find(|pair| pair[0].text == typed_flag)?;
    let format = pair[1].text.split(' ').map(translated).collect::<Option<Vec<_>>>()?.join(" ");
    Some([case.replace(&pair[0], meant_flag), case.replace(&pair[1], &format)].concat())
}

fn date(case: &Case<'_>) -> Option<Patch> {
    if refuses(case, 'v') {
        return shifted_date(case);
    }
    // BSD's `-r` takes seconds, and GNU's a file.
    let is_refused_number = |word: &&Word| case.names(&word.text) && word.text.parse::<u64>().is_ok();
    let seconds = case.command.arguments().iter().find(is_refused_number).filter(|_| case.says("no such file"))?;
    Some([case.replace(case.argument("-r")?, "-d"), case.replace(seconds, &format!("@{}", seconds.text))].concat())
}

/// BSD's `-v-1d` is GNU's `-d '-1 day'`.
fn shifted_date(case: &Case<'_>) -> Option<Patch> {
    const UNITS: [(&str, &str); 7] =
        [("y", "year"), ("m", "month"), ("w", "week"), ("d", "day"), ("H", "hour"), ("M", "minute"), ("S", "second")];
    let arguments = case.command.arguments();
    let (at, flag) = spelling::only(arguments.iter().enumerate().filter(|(_, word)| word.text.starts_with("-v")))?;
    let last = if flag.text == "-v" { arguments.get(at + 1)? } else { flag };
    let shift = last.text.trim_start_matches("-v");
    let (amount, unit) = UNITS.iter().find_map(|(letter, unit)| Some((shift.strip_suffix(letter)?, unit)))?;
    let amount: i32 = amount.parse().ok().filter(|_| amount.starts_with(['+', '-']))?;
    Some(vec![(flag.span.start..last.span.end, format!("-d '{amount:+} {unit}'"))])
}

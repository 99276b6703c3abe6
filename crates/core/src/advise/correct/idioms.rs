//! Corrects well-known misuses of everyday tools, among them BSD flags given to GNU tools and the reverse.

use super::case::{Case, Patch};
use super::old_shell::{Word, among};
use crate::base::paths;

pub fn correct(case: &Case<'_>) -> Option<Patch> {
    let (part, program) = (case.part, case.program()?);
    let tool = part.tool();
    if let Some(fix) = typographic_dash(case) {
        return Some(fix);
    }
    // `git git log`: the program was typed twice.
    let first = part.arguments().first().filter(|first| first.text == program.text && part.arguments().len() > 1);
    if let Some(again) = first.filter(|_| {
        case.line.contains(part.program())
            && !among(tool, "echo grep printf which man")
            && case.entry(&program.text).is_none()
    }) {
        return Some(case.remove(again));
    }
    let swap = |old: &str, new: &str| Some(case.replace(case.argument(old)?, new));
    let refuses = |letter: char| {
        case.line.ends_with(&format!("option -- '{letter}'")) || case.line.ends_with(&format!("option -- {letter}"))
    };
    match tool {
        "cargo" if case.says("destination") && case.output.contains("`cargo init`") => swap("new", "init"),
        "go" if case.says("not defined: -v") && part.arguments().len() == 1 => {
            Some(case.rewrite(&part.arguments()[0], "version"))
        }
        _ if !case.line.split(':').next()?.ends_with(part.program()) => None,
        "sed" => sed(case),
        "find" => find(case),
        "mkdir" if case.says("file exists") && !part.has_letter('p') => {
            let all_folders = part.operands("-m").all(|word| case.entry(&word.text).is_some_and(|found| found.folder));
            all_folders.then(|| case.insert_after(program, "-p"))
        }
        "grep" if case.says("is a directory") && !part.texts().any(|text| text.contains('*')) => {
            Some(case.insert_after(program, "-r"))
        }
        // A pattern that starts with a dash was taken for an option.
        "grep" if case.says("option") => {
            let pattern = part
                .arguments()
                .iter()
                .find(|word| word.text.starts_with('-') && case.raw(word).starts_with(['"', '\'']))?;
            (!part.has("-e --")).then(|| case.rewrite(pattern, format!("-e {}", case.raw(pattern))))
        }
        "cp" if case.says("omitting directory") || case.says("is a directory (not copied)") => {
            let target = part.operands("").last()?;
            let is_free =
                |source: &Word| case.entry(&format!("{}/{}", target.text, paths::base_name(&source.text))).is_none();
            let literal = part.operands("").all(|word| paths::is_literal(&word.text) && !word.text.ends_with('.'));
            (literal && part.operands("").all(is_free)).then(|| case.insert_after(program, "-r"))
        }
        "base64" if refuses('D') => swap("-D", "-d"),
        "du" if refuses('-') || case.says("max-depth") => {
            let word = part.arguments().iter().find(|word| word.text.starts_with("--max-depth="))?;
            Some(case.rewrite(word, format!("-d {}", word.text.split_once('=')?.1.parse::<u32>().ok()?)))
        }
        "ls" if refuses('-') => swap("--color", "-G").or_else(|| swap("--color=auto", "-G")),
        "tail" if refuses('r') && part.texts().filter(|text| text.starts_with('-')).count() == 1 => {
            Some([case.rewrite(program, "tac"), case.remove(case.argument("-r")?)].concat())
        }
        "stat" if case.says("file system information") => stat(case, "-f", "-c", |(bsd, gnu)| (bsd, gnu)),
        "stat" if refuses('c') => stat(case, "-c", "-f", |(bsd, gnu)| (gnu, bsd)),
        "date" if refuses('v') => date(case),
        "date" if case.says("no such file") => {
            let seconds =
                part.arguments().iter().find(|word| case.names(&word.text) && word.text.parse::<u64>().is_ok())?;
            Some([swap("-r", "-d")?, case.replace(seconds, &format!("@{}", seconds.text))].concat())
        }
        "chmod" if case.says("invalid mode") => swap("x+", "+x"),
        _ => None,
    }
}

/// `ls –la`, as pasted from a page that prettified it.
fn typographic_dash(case: &Case<'_>) -> Option<Patch> {
    let word = case
        .part
        .arguments()
        .iter()
        .find(|word| case.raw(word).starts_with(['–', '—']) && case.line.contains(&word.text))?;
    let name = word.text.trim_start_matches(['–', '—', '-']);
    let dashes = if word.text.starts_with('—') || name.len() > 4 && case.part.tool() != "find" { "--" } else { "-" };
    name.starts_with(char::is_alphabetic).then(|| case.replace(word, &format!("{dashes}{name}")))
}

fn sed(case: &Case<'_>) -> Option<Patch> {
    let pair = case.part.arguments().windows(2).find(|pair| among(&pair[0].text, "-i -Ei -ni"))?;
    let (flag, next) = (&pair[0], &pair[1]);
    if next.text.is_empty() && case.says("can't read") {
        Some(case.remove(next))
    } else if next.text.starts_with('.') && case.says("char 1: unknown command") {
        Some(vec![(flag.span.end..next.span.start, String::new())])
    } else {
        // BSD sed took the script for a backup suffix, and the file's name for the script.
        let file = case.part.arguments().last().filter(|file| *file != next && !next.text.is_empty())?;
        let quoted = case.line.strip_prefix("sed: 1: \"")?.split('"').next()?.trim_end_matches(" ...");
        file.text.starts_with(quoted).then(|| case.insert_after(flag, "''"))
    }
}

fn find(case: &Case<'_>) -> Option<Patch> {
    let arguments = case.part.arguments();
    let value_of = |flags| arguments.windows(2).filter(move |pair| among(&pair[0].text, flags)).map(|pair| &pair[1]);
    if case.says("paths must precede") {
        let bare = value_of("-name -iname -path")
            .filter(|word| case.raw(word) == word.text && word.text.contains('*') && !word.text.contains('$'));
        let quoted: Patch = bare.flat_map(|word| case.replace(word, &word.text)).collect();
        if !quoted.is_empty() {
            return Some(quoted);
        }
        let path = arguments.last().filter(|last| case.names(&last.text) && arguments[0].text.starts_with('-'))?;
        case.entry(&path.text)?;
        return Some([case.insert_after(case.program()?, case.raw(path)), case.remove(path)].concat());
    }
    if case.says("missing argument to `-exec'") {
        return arguments.last().filter(|last| last.text == "{}").map(|last| case.insert_after(last, r"\;"));
    }
    let kind = value_of("-type").find(|word| among(&word.text, "file dir directory"));
    kind.filter(|_| case.says("-type")).map(|word| case.replace(word, &word.text[..1]))
}

type Pair = (&'static str, &'static str);

fn stat(case: &Case<'_>, flag: &str, other_flag: &str, direction: fn(Pair) -> Pair) -> Option<Patch> {
    const BSD_AND_GNU: [Pair; 6] =
        [("%z", "%s"), ("%m", "%Y"), ("%N", "%n"), ("%Lp", "%a"), ("%Su", "%U"), ("%Sp", "%A")];
    let pair = case.part.arguments().windows(2).find(|pair| pair[0].text == flag)?;
    let fields = pair[1]
        .text
        .split(' ')
        .map(|field| BSD_AND_GNU.into_iter().map(direction).find(|(from, _)| *from == field).map(|(_, to)| to));
    let format = fields.collect::<Option<Vec<_>>>()?.join(" ");
    Some([case.replace(&pair[0], other_flag), case.replace(&pair[1], &format)].concat())
}

/// BSD's `-v-1d` is GNU's `-d '-1 day'`.
fn date(case: &Case<'_>) -> Option<Patch> {
    const UNITS: [Pair; 7] =
        [("y", "year"), ("m", "month"), ("w", "week"), ("d", "day"), ("H", "hour"), ("M", "minute"), ("S", "second")];
    let arguments = case.part.arguments();
    let flag = super::spelling::only(arguments.iter().enumerate().filter(|(_, word)| word.text.starts_with("-v")))?;
    let last = if flag.1.text == "-v" { arguments.get(flag.0 + 1)? } else { flag.1 };
    let shift = last.text.trim_start_matches("-v");
    let (amount, unit) = UNITS.iter().find_map(|(letter, unit)| Some((shift.strip_suffix(letter)?, unit)))?;
    let amount: i32 = amount.parse().ok().filter(|_| amount.starts_with(['+', '-']))?;
    Some(vec![(flag.1.span.start..last.span.end, format!("-d '{amount:+} {unit}'"))])
}

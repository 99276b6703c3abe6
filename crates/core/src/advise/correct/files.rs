//! Corrects a path that does not exist: one to be read, or the folder of one to be written.

use super::case::{Case, Patch};
use super::interpreter;
use super::nearby::Vicinity;
use super::old_shell::{Effect, Joint, Part, Word, among};
use crate::base::paths;

/// Programs that only read the paths which they cannot find.
const CONSUMERS: &str = "cd pushd source . pytest python node bash sh zsh ruby php perl java javac gcc g++ cc clang rustc go tsc \
    tsx deno bun pip uv mypy pylint flake8 jest vitest rspec make chmod cp docker docker-compose kubectl unzip";

pub fn deletes(part: &Part) -> bool {
    let tool = part.tool().to_ascii_lowercase();
    among(&tool, "rm rmdir unlink del erase rd ri remove-item clear-content")
        || tool == "git" && among(part.subcommands()[0], "rm clean restore")
}

pub fn correct(case: &Case<'_>) -> Option<Patch> {
    let program = case.program();
    if let Some(program) = program.filter(|_| case.part.tool() == "mkdir" && case.says("no such file")) {
        return (!case.part.has_letter('p') && case.says("mkdir:")).then(|| case.insert_after(program, "-p"));
    }
    let place = case.place()?;
    let is_missing = |path: &str| {
        let whole = paths::resolve(place.folder, path);
        let named = case.names(path) || case.names(&whole) || case.names(&whole.replace('/', "\\"));
        paths::is_literal(path) && !path.starts_with('-') && named && !place.exists(path)
    };
    let outputs = outputs(case);
    let part = case.part;
    let inputs = part.words[part.program_at..].iter().chain(part.redirects.iter().map(|redirect| &redirect.file));
    let mut inputs =
        inputs.filter(|word| !outputs.contains(word) && (Some(*word) != program || word.text.contains(['/', '\\'])));
    if let Some(word) = inputs.find(|word| is_missing(file_in(&word.text)) && is_subject(case, word)) {
        return may_reread(case, &place, word).then(|| input(case, &place, word))?;
    }
    let blames_source = case.part.tool() == "git" && case.says("renaming");
    outputs.iter().find(|word| is_missing(&word.text) || blames_source)?;
    let fixes =
        outputs.into_iter().filter(|word| paths::is_literal(&word.text)).filter_map(|word| output(case, &place, word));
    let mut fix: Patch = fixes.flatten().collect();
    fix.dedup();
    Some(fix).filter(|fix| !fix.is_empty())
}

/// The file in `tests/a.py::test_b` or `--config=a.toml`.
fn file_in(argument: &str) -> &str {
    let value = argument.split_once('=').filter(|_| argument.starts_with("--")).map_or(argument, |(_, value)| value);
    value.split("::").next().unwrap_or(value)
}

/// A bare word such as `file` or `run` may stand in a complaint by chance.
fn is_subject(case: &Case<'_>, word: &Word) -> bool {
    let text = &word.text;
    text.contains(['/', '.', '\\'])
        || ["'", "\"", "’", "`", ":"].iter().any(|after| case.line.contains(&format!("{text}{after}")))
        || case.line.ends_with(text)
        || case.says("is not in std")
}

/// Whether another file may take this one's place without the risk of changing or losing it.
fn may_reread(case: &Case<'_>, place: &Vicinity<'_>, word: &Word) -> bool {
    let part = case.part;
    let tool = part.tool();
    let rewrites = part.has("-i --in-place --write --fix format fmt")
        && part.effect != Effect::Reads
        && !among(tool, "sqlite3 docker");
    let moves =
        among(&tool.to_ascii_lowercase(), "mv move move-item rename-item black rustfmt gofmt gzip gunzip xz bzip2");
    if deletes(part) || rewrites || moves || part.written.contains(&word.text) {
        return false;
    }
    match tool {
        "git" => part.effect == Effect::Reads || among(part.subcommands()[0], "add commit apply am"),
        "cp" | "Copy-Item" => part.operands("").last().is_some_and(|target| {
            let meant = place.nearest(&word.text).unwrap_or_default();
            case.entry(&target.text).is_none_or(|found| {
                found.folder && !place.exists(&format!("{}/{}", target.text, paths::base_name(&meant)))
            })
        }),
        // A file whose folder exists can only be missed by something that reads it.
        _ => {
            part.effect == Effect::Reads
                || part.words[part.program_at..].iter().take(2).any(|early| early == word) && among(tool, CONSUMERS)
                || among(tool, CONSUMERS) && !among(tool, "python node bash sh zsh ruby php perl java")
                || Some(word) == case.program()
                || part.redirects.iter().any(|redirect| redirect.file == *word)
                || paths::parent(file_in(&word.text)).is_none_or(|parent| place.exists(parent))
                || among(tool, "cat head tail grep sed sort jq wc awk")
        }
    }
}

fn input(case: &Case<'_>, place: &Vicinity<'_>, word: &Word) -> Option<Patch> {
    if let Some(fix) = unquoted(case, place, word) {
        return Some(fix);
    }
    let typed = file_in(&word.text);
    let activation = || {
        interpreter::environment(case)
            .filter(|_| paths::base_name(typed) == "activate")
            .map(|folder| format!("{folder}/bin/activate"))
    };
    let go_file = || Some(format!("{typed}.go")).filter(|_| case.says("is not in std"));
    let mut meant = activation().filter(|path| place.exists(path)).or_else(go_file).or_else(|| place.nearest(typed))?;
    let entry = case.entry(&meant)?;
    if among(case.part.tool(), "cd pushd") {
        let next = case.script.parts.get(case.index + 1).filter(|next| next.joint == Joint::And);
        return match next {
            _ if !entry.folder => None,
            Some(next) if meant.trim_end_matches('/') == "." => {
                let gap = case.source[case.part.span.end..next.span.start].trim();
                (gap == "&&").then(|| vec![(case.part.span.start..next.span.start, String::new())])
            }
            _ => (meant != ".").then(|| case.replace(word, &meant)),
        };
    }
    if Some(word) == case.program() {
        if !entry.executable || entry.folder {
            return Some(
                case.rewrite(word, format!("{} {}", interpreter::for_file(case, &meant)?, case.quote(&meant))),
            );
        }
        meant = if meant.contains(['/', '\\']) { meant } else { format!("./{meant}") };
    } else if entry.folder && among(case.part.tool(), "cat head tail source . bash sh") {
        return None;
    }
    let at = word.text.rfind(typed).filter(|_| word.text.starts_with("--")).unwrap_or(0);
    let text = format!("{}{meant}{}", &word.text[..at], &word.text[at + typed.len()..]);
    paths::is_literal(&word.text).then(|| case.replace(word, &text))
}

/// A path that the shell broke up at a space, or whose backslashes it ate.
fn unquoted(case: &Case<'_>, place: &Vicinity<'_>, word: &Word) -> Option<Patch> {
    let slashed = case.raw(word).replace('\\', "/");
    if slashed != case.raw(word) && !case.script.powershell && place.exists(&slashed) {
        return Some(case.replace(word, &slashed));
    }
    let rest = &case.part.words[case.part.words.iter().position(|other| other == word)?..];
    (2..=rest.len().min(4)).find_map(|count| {
        let joined = rest[..count].iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ");
        place.exists(&joined).then(|| vec![(word.span.start..rest[count - 1].span.end, case.quote(&joined))])
    })
}

/// The words that name a file to be written.
fn outputs<'a>(case: &Case<'a>) -> Vec<&'a Word> {
    let part = case.part;
    let after = |is_flag: &dyn Fn(&str) -> bool| {
        part.arguments().windows(2).find(|pair| is_flag(&pair[0].text)).map(|pair| &pair[1])
    };
    let named: Vec<&Word> = match part.tool() {
        "touch" | "tee" => part.operands("-d -t -r").collect(),
        "cp" | "mv" | "ln" | "install" | "rsync" => part.operands("").last().into_iter().collect(),
        "git" if part.subcommands()[0] == "mv" => part.operands("").last().into_iter().collect(),
        "sqlite3" | "zip" => part.operands("").take(1).collect(),
        "tar" if part.texts().next().is_some_and(|mode| mode.contains('c') && !mode.starts_with("--")) => {
            after(&|flag| flag.ends_with('f')).into_iter().collect()
        }
        "tar" => after(&|flag| flag == "-C").into_iter().collect(),
        "grep" | "rg" | "find" | "ps" => Vec::new(),
        _ => after(&|flag| among(flag, "-o -O --output --out -out")).into_iter().collect(),
    };
    named
        .into_iter()
        .chain(part.redirects.iter().filter(|redirect| redirect.writes).map(|redirect| &redirect.file))
        .collect()
}

fn output(case: &Case<'_>, place: &Vicinity<'_>, word: &Word) -> Option<Patch> {
    let part = case.part;
    let is_operand = part.words.contains(word);
    let sources = || part.operands("").filter(|source| *source != word);
    let copies = is_operand && among(part.tool(), "cp mv");
    let is_folder = copies && sources().count() > 1 || is_operand && part.tool() == "tar" && part.has("-C");
    let folder = if is_folder { word.text.trim_end_matches('/') } else { paths::parent(&word.text)? };
    let whole = paths::resolve(place.folder, folder);
    let of_group =
        case.source.get(part.span.end..word.span.start).is_some_and(|gap| gap.contains([';', '}', ')', '\n']));
    if place.exists(folder)
        || of_group
        || copies && !sources().all(|source| !paths::is_literal(&source.text) || place.exists(&source.text))
    {
        return None;
    }
    if let Some(meant) = place.respelt(folder) {
        let target = format!("{meant}{}", &word.text[folder.len()..]);
        let into_folder = is_folder || target.ends_with('/');
        let is_taken = |source: &Word| {
            !paths::is_literal(&source.text)
                || place.exists(&format!("{meant}/{}", paths::parts(&source.text).next_back().unwrap_or_default()))
        };
        let overwrites = if into_folder { !copies || sources().any(is_taken) } else { place.exists(&target) };
        return (!overwrites).then(|| case.replace(word, &target));
    }
    // Far from the project, or when the folder is there under another spelling of the path, the path itself is wrong.
    let belongs = paths::is_within(&whole, place.root) || paths::is_within(&whole, "/tmp");
    let misplaced = paths::parts(folder).next().is_some_and(|first| first == paths::base_name(place.folder));
    (belongs && !misplaced).then(|| case.prepare(&format!("mkdir -p {}", case.quote(folder))))?
}

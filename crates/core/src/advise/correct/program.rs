//! Corrects a program that the shell did not find. One that is simply not installed gets no correction.

use super::case::{Case, Patch};
use super::interpreter;
use super::old_shell::{Word, among};
use super::spelling::{self, Slip};
use super::vocabulary::{self, BUILTINS, CMDLETS, EVERYDAY_PROGRAMS, OTHER_PROGRAMS};
use crate::base::paths;

/// A missing program, the program that stands in for it, and how that is called. The first that is installed wins.
const STAND_INS: [(&str, &str, &str); 18] = [
    ("python", "python3", "python3"),
    ("py", "python3", "python3"),
    ("python3", "python", "python"),
    ("pip", "pip3", "pip3"),
    ("pip3", "pip", "pip"),
    ("nodejs", "node", "node"),
    ("node", "nodejs", "nodejs"),
    ("fd", "fdfind", "fdfind"),
    ("bat", "batcat", "batcat"),
    ("ll", "ls", "ls -l"),
    ("cls", "clear", "clear"),
    ("md5", "md5sum", "md5sum"),
    ("md5sum", "md5", "md5 -r"),
    ("sha256sum", "shasum", "shasum -a 256"),
    ("timeout", "gtimeout", "gtimeout"),
    ("gsed", "sed", "sed"),
    ("powershell", "pwsh", "pwsh"),
    ("nproc", "sysctl", "sysctl -n hw.ncpu"),
];
const FILE_READERS: &str = "cat head tail node python python3";
const COMPOSE_PLUGINS: [&str; 4] = [
    "/usr/libexec/docker/cli-plugins/docker-compose",
    "/usr/lib/docker/cli-plugins/docker-compose",
    "/usr/local/lib/docker/cli-plugins/docker-compose",
    "/Applications/Docker.app/Contents/Resources/cli-plugins/docker-compose",
];

pub fn correct(case: &Case<'_>) -> Option<Patch> {
    let reach = if case.part.tool() == "xargs" { usize::MAX } else { case.part.program_at + 1 };
    let at = case.part.words.iter().take(reach).position(|word| is_missing(case, &word.text))?;
    let (word, next) = (&case.part.words[at], case.part.words.get(at + 1));
    if let Some(next) = next.filter(|_| among(&word.text, "$ %")) {
        return Some(vec![(word.span.start..next.span.start, String::new())]);
    }
    if word.text.contains(['/', '\\']) || case.raw(word) != word.text {
        return None;
    }
    let written = in_project(case, word).or_else(|| stand_in(case, &word.text));
    let Some(written) = written.or_else(|| respelt(case, &word.text, next)) else { return regrouped(case, word, next) };
    // Every later call of the same name would fail in the same way.
    let later = case.script.parts[case.index + 1..].iter().flat_map(|part| part.words.iter().take(part.program_at + 1));
    let calls = [word].into_iter().chain(later);
    let reach = if written.contains('/') { 1 } else { usize::MAX };
    Some(
        calls.filter(|call| call.text == word.text).take(reach).flat_map(|call| case.rewrite(call, &written)).collect(),
    )
}

fn is_missing(case: &Case<'_>, name: &str) -> bool {
    let line = case.line;
    let wrapper_says =
        |quoted: String| line.ends_with(&format!("{quoted}: No such file or directory")) && !line.starts_with('/');
    line.ends_with(&format!(" {name}: command not found"))
        || line == format!("{name}: command not found")
        || line.ends_with(&format!(": {name}: not found"))
        || line.ends_with(&format!("command not found: {name}"))
        || line.contains(&format!("'{name}' is not recognized"))
        || case.part.program_at > 0 && (wrapper_says(format!("‘{name}’")) || wrapper_says(format!("'{name}'")))
        || line == format!("xargs: {name}: No such file or directory")
        || name == "%" && case.says("no job control")
}

/// The program as the project itself holds it.
fn in_project(case: &Case<'_>, word: &Word) -> Option<String> {
    let (place, name) = (case.place()?, word.text.as_str());
    let runnable = |path: &str| case.entry(path).is_some_and(|found| found.executable && !found.folder);
    if case.entry(name).is_some_and(|found| !found.folder) {
        let run = if case.script.powershell { format!(".\\{name}") } else { format!("./{name}") };
        return if runnable(name) {
            Some(case.quote(&run))
        } else {
            Some(format!("{} {}", interpreter::for_file(case, name)?, case.quote(name)))
        };
    }
    if let Some(program) = interpreter::in_environment(case, name) {
        return Some(program);
    }
    place.upwards().find_map(|folder| {
        let way = |path: &str| paths::relative(place.folder, &paths::resolve(folder, path));
        let local = [format!("vendor/bin/{name}"), format!("bin/{name}")]
            .into_iter()
            .map(|path| way(&path))
            .find(|path| runnable(path));
        if case.entry(&way(&format!("node_modules/.bin/{name}"))).is_some() {
            Some(format!("npx {}", case.quote(name)))
        } else if among(name, "gradle mvn") && runnable(&way(&format!("{name}w"))) {
            Some(format!("./{}", way(&format!("{name}w"))).replace("./../", "../"))
        } else {
            local.map(|path| case.quote(&path))
        }
    })
}

fn stand_in(case: &Case<'_>, name: &str) -> Option<String> {
    if name == "docker-compose" {
        return COMPOSE_PLUGINS
            .iter()
            .any(|path| case.lookup.entry(path).is_some())
            .then(|| "docker compose".to_owned());
    }
    let (.., written) =
        STAND_INS.iter().find(|(missing, program, _)| *missing == name && case.lookup.has_program(program))?;
    Some((*written).to_owned())
}

fn is_available(case: &Case<'_>, name: &str) -> bool {
    among(name, BUILTINS) || case.lookup.has_program(name)
}

fn is_real(name: &str) -> bool {
    among(name, EVERYDAY_PROGRAMS) || among(name, OTHER_PROGRAMS)
}

fn respelt(case: &Case<'_>, typed: &str, next: Option<&Word>) -> Option<String> {
    if case.script.powershell && typed.contains('-') {
        return spelling::nearest_word(typed, CMDLETS.split(' ')).filter(|_| !among(typed, CMDLETS)).map(str::to_owned);
    }
    let has_operand = next.is_some_and(|next| case.entry(&next.text).is_some());
    if typed == "dc" && has_operand {
        return Some("cd".to_owned());
    }
    if is_real(typed) || typed.contains('.') || typed.ends_with('-') {
        return None;
    }
    let everyday = EVERYDAY_PROGRAMS.split(' ').chain(BUILTINS.split(' ')).filter_map(|name| {
        // Short names lie close together, so a doubtful slip needs one of the program's own subcommands after it.
        let confirmed = next.is_some_and(|next| among(&next.text, vocabulary::subcommands(name)));
        let confirmed = confirmed || has_operand && name.len() >= 3 && among(name, FILE_READERS);
        let same_version = typed.matches(char::is_numeric).eq(name.matches(char::is_numeric));
        let one_letter = confirmed
            && same_version
            && strsim::levenshtein(typed, name) == 1
            && (typed.len() >= 3 || name.starts_with(typed));
        let slip = spelling::slip(typed, name).or(one_letter.then_some(Slip::Replaced))?;
        let likely = match slip {
            Slip::Style | Slip::Swapped | Slip::Doubled => true,
            Slip::Dropped => typed.len() >= 3 && typed.get(..1) == name.get(..1),
            // `gmake` and `pythonw` are programs of their own.
            Slip::Added => name.len() >= 5 && !typed.starts_with(name) && !typed.ends_with(name),
            Slip::Mishit => name.len() >= 6 || name.len() >= 4 && typed.get(..1) == name.get(..1),
            Slip::Replaced | Slip::Two => name.len() >= 6,
        };
        // `lss` is as near to `ls` as to `less`.
        let rank = if slip == Slip::Doubled { Slip::Dropped } else { slip };
        (likely || confirmed).then_some(((!confirmed, rank), name))
    });
    let everyday: Vec<_> = everyday
        .filter_map(|(rank, name)| {
            let written = if is_available(case, name) { name.to_owned() } else { stand_in(case, name)? };
            Some((rank, written))
        })
        .collect();
    if !everyday.is_empty() || typed.len() < 5 {
        return spelling::best(everyday);
    }
    let programs = case.lookup.programs().into_iter().filter(|name| name.len() == typed.len());
    let name = spelling::only(programs.filter(|name| spelling::slip(typed, name) == Some(Slip::Swapped)))?;
    case.lookup.has_program(&name).then(|| case.quote(&name))
}

/// A space that is missing or in the wrong place: `gitstatus`, `cd..`, `gits tatus`.
fn regrouped(case: &Case<'_>, word: &Word, next: Option<&Word>) -> Option<Patch> {
    let split = |typed: &str| {
        let name = EVERYDAY_PROGRAMS
            .split(' ')
            .chain(BUILTINS.split(' '))
            .filter(|name| typed.starts_with(name))
            .max_by_key(|name| name.len())?;
        let rest = &typed[name.len()..];
        let subcommand = rest.strip_prefix('-').unwrap_or(rest);
        let rest = match (name, rest.as_bytes()) {
            _ if among(subcommand, vocabulary::subcommands(name)) && !among(subcommand, "compose") => subcommand,
            ("cd", [b'.', b'.']) | ("ls", [b'-', _] | [b'-', _, _] | [b'-', b'l', _, _]) => rest,
            _ if among(rest, "--version --help -v") => rest,
            ("cd", _) if case.entry(rest).is_some_and(|found| found.folder) && rest.len() >= 3 => rest,
            _ if among(name, FILE_READERS) && rest.contains('.') && case.entry(rest).is_some() => rest,
            _ => return None,
        };
        is_available(case, name).then(|| format!("{name} {}", case.quote(rest)))
    };
    if is_real(&word.text) {
        return None;
    }
    split(&word.text).map(|written| case.rewrite(word, written)).or_else(|| {
        let next = next?;
        Some(vec![(word.span.start..next.span.end, split(&format!("{}{}", word.text, next.text))?)])
    })
}

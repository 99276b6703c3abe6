//! Corrects a subcommand, flag or value that the tool refused, from its own suggestions and its known vocabulary.

use super::case::{Case, Patch};
use super::old_shell::{Word, among};
use super::{spelling, vocabulary};

/// In lower case. One of these must be in the complaint, which could otherwise be about anything.
const SUBJECTS: &str = "command option flag argument predicate primary choice token phase target feature package task parameter \
    switch operation value";
/// In lower case. What follows these on a line is on offer.
const OFFERS: [&str; 9] = [
    "did you mean",
    "you meant",
    "similar",
    "choose from",
    "possible values",
    "phases are",
    "is not one of",
    "perhaps",
    "allowed choices",
];
/// Names that people give a subcommand out of habit.
const SYNONYMS: [(&str, &str, &str); 4] =
    [("git", "st", "status"), ("git", "co", "checkout"), ("git", "br", "branch"), ("cargo", "format", "fmt")];
const TEST_HARNESS_FLAGS: &str =
    "--nocapture --no-capture --test-threads --ignored --include-ignored --exact --show-output --skip --list";

pub fn correct(case: &Case<'_>) -> Option<Patch> {
    let is_refusal =
        SUBJECTS.split(' ').any(|subject| case.says(subject)) || case.says("did you mean") || case.says("not defined");
    if !is_refusal && !case.line.starts_with("usage: git ")
        || case.says("command not found")
        || case.line.contains("Error: '")
    {
        return None;
    }
    let arguments = case.part.arguments();

    let own = || arguments.iter().take(64).enumerate().take_while(|(_, word)| word.text != "--");
    let mut flags = own().filter(|(_, word)| word.text.starts_with('-'));
    flags.find_map(|(_, word)| flag(case, word)).or_else(|| own().find_map(|(at, word)| operand(case, at, word)))
}

fn flag(case: &Case<'_>, word: &Word) -> Option<Patch> {
    let typed = word.text.split('=').next()?;
    let name = typed.trim_start_matches('-');
    let known = vocabulary::flags(case.part);
    let offered = offered_flags(case);
    let candidates = || offered.iter().map(String::as_str).chain(known.iter().copied());
    let doubled = format!("-{typed}");
    let named = case.names(typed)
        || case.names(name) && ["'", "`"].iter().any(|quote| case.line.contains(&format!("{name}{quote}")));
    // A long flag with one dash is read as a cluster of letters, and one of those gets the blame.
    let letter_blamed = name.len() > 3
        && name
            .chars()
            .any(|letter| case.names(&format!("-{letter}")) || case.line.ends_with(&format!("-- '{letter}'")));
    if (named || letter_blamed || case.names(&doubled))
        && !typed.starts_with("--")
        && candidates().any(|flag| flag == doubled)
    {
        return case.replace_start(word, typed, &doubled);
    }
    if let Some(fix) = named.then(|| by_convention(case, word, typed)).flatten() {
        return Some(fix);
    }
    if !(named || case.names(&typed[1..]) && typed.starts_with("--")) || name.len() < 2 {
        return None;
    }
    if case.part.tool() == "find" && typed.starts_with("--") {
        let doubled =
            case.part.arguments().iter().filter(|word| word.text.starts_with("--") && known.contains(&&word.text[1..]));
        return Some(doubled.flat_map(|word| case.replace(word, &word.text[1..])).collect())
            .filter(|fix: &Patch| !fix.is_empty());
    }
    if case.part.tool() == "cargo"
        && among(typed, TEST_HARNESS_FLAGS)
        && among(case.part.subcommands()[0], "test t bench")
    {
        return pass_through(case, word);
    }
    let is_valid = known.contains(&typed)
        || case.says("invalid argument")
        || case.says("invalid value")
        || case.says("invalid choice");
    let long = || candidates().filter(|flag| flag.len() > 3);
    let same_dashes = long().filter(|flag| flag.starts_with("--") == typed.starts_with("--"));
    match spelling::nearest_word(typed, same_dashes).or_else(|| spelling::nearest_word(typed, long())) {
        _ if is_valid => None,
        Some(meant) => case.replace_start(word, typed, meant),
        None if case.part.tool() == "cargo"
            && case.part.subcommands()[0] == "run"
            && !case.part.has("--")
            && !case.output.contains("similar") =>
        {
            Some(case.rewrite(word, format!("-- {}", case.raw(word))))
        }
        None => None,
    }
}

/// Flags that are right for another tool, or with another number of dashes.
fn by_convention(case: &Case<'_>, word: &Word, typed: &str) -> Option<Patch> {
    let (tool, subcommand) = (case.part.tool(), case.part.subcommands()[0]);
    if case.part.arguments().len() == 1 && among(typed, "-v -V") {
        return Some(case.replace(word, if among(tool, "java javac") { "-version" } else { "--version" }));
    }
    if tool == "cargo" && subcommand == "clippy" && among(typed, "-D -W -A") && !case.part.has("--") {
        return Some(case.rewrite(word, format!("-- {typed}")));
    }
    let letters = match (tool, subcommand) {
        ("ls", _) => "lahtrRS",
        ("grep", _) => "rRnilvwEFco",
        ("git", "checkout") => "b",
        _ => "",
    };
    let cluster = word
        .text
        .strip_prefix("--")
        .filter(|name| (1..=3).contains(&name.len()) && name.chars().all(|c| letters.contains(c)))?;
    Some(case.replace(word, &format!("-{cluster}")))
}

/// Moves a flag of the test harness, with its value, behind `--`.
fn pass_through(case: &Case<'_>, flag: &Word) -> Option<Patch> {
    let arguments = case.part.arguments();
    let mut moved: Vec<&Word> = Vec::new();
    let mut words = arguments.iter().skip_while(|word| *word != flag).take_while(|word| word.text != "--");
    while let Some(word) = words.next() {
        if among(word.text.split('=').next()?, TEST_HARNESS_FLAGS) {
            moved.push(word);
            moved.extend(among(&word.text, "--test-threads --skip").then(|| words.next()).flatten());
        }
    }
    let written: Vec<&str> =
        (!case.part.has("--")).then_some("--").into_iter().chain(moved.iter().map(|word| case.raw(word))).collect();
    Some(
        moved
            .iter()
            .flat_map(|word| case.remove(word))
            .chain(case.insert_after(arguments.last()?, &written.join(" ")))
            .collect(),
    )
}

fn operand(case: &Case<'_>, at: usize, word: &Word) -> Option<Patch> {
    let (part, typed) =
        (case.part, word.text.rsplit('=').next().filter(|typed| is_plain(typed) && !typed.starts_with('-'))?);
    let earlier = part.arguments()[..at].iter().map(|word| word.text.as_str());
    let [first, second, _] = part.subcommands();
    let known = match typed {
        _ if typed == first => vocabulary::subcommands(part.tool()),
        _ if typed == second => vocabulary::subcommands(&format!("{} {first}", part.tool())),
        _ => "",
    };
    // Some tools name only the command whose subcommand they refuse.
    let parent_blamed = typed == second
        && !known.is_empty()
        && (case.says(&format!("{first}: unknown command"))
            || case.line.starts_with(&format!("usage: git {first}")) && case.output.starts_with(case.line));
    let before = earlier.rev().find(|text| !text.starts_with('-')).unwrap_or(part.program());
    let quoted = ["'", "\"", "`", "’", ":"].iter().any(|mark| case.line.contains(&format!("{typed}{mark}")))
        || case.line.ends_with(typed)
        || case.says("unknown command");
    if !(case.names(typed) && quoted || parent_blamed) || among(typed, known) {
        return None;
    }
    // A missing space, as in `git add.` or `git commit-m`.
    if let Some((name, rest)) =
        typed.rfind(['.', '-']).map(|at| typed.split_at(at)).filter(|(name, _)| among(name, known))
    {
        return (rest == "." || rest.len() == 2 && rest.starts_with('-'))
            .then(|| case.rewrite(word, format!("{name} {rest}")));
    }
    if let Some((.., meant)) =
        SYNONYMS.iter().find(|(tool, name, _)| (*tool, *name) == (part.tool(), typed) && typed == first)
    {
        return Some(case.replace(word, meant));
    }
    let offered = offered_words(case, before);
    let candidates = offered
        .into_iter()
        .chain(known.split(' '))
        .filter(|candidate| is_plain(candidate) && !candidate.starts_with('-'));
    let meant = spelling::nearest_word(typed, candidates)?;
    let name = &word.text[..word.text.len() - typed.len()];
    (name.is_empty() || is_plain(name.trim_end_matches('='))).then(|| case.replace(word, &format!("{name}{meant}")))
}

/// Text from the output gets into a command only if it is made of these.
fn is_plain(word: &str) -> bool {
    !word.is_empty() && word.chars().all(is_plain_character)
}

fn is_plain_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || "-_:.+".contains(character)
}

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_plain_character(c))
        .map(|token| token.trim_end_matches(['.', ':']))
        .filter(|token| !token.is_empty())
}

/// The complaint and what follows it.
fn explanation<'a>(case: &Case<'a>) -> impl Iterator<Item = &'a str> {
    case.output[case.output.find(case.line).unwrap_or(0)..].lines().take(120)
}

fn after_offer(line: &str) -> Option<&str> {
    let lower = line.to_ascii_lowercase();
    OFFERS.iter().find_map(|offer| Some(&line[lower.find(offer)? + offer.len()..]))
}

fn offered_words<'a>(case: &Case<'a>, before: &str) -> Vec<&'a str> {
    let mut words = Vec::new();
    for line in explanation(case) {
        if let Some(offer) = after_offer(line) {
            let filler = "this these one of command commands subcommand subcommands name named exists exist is are or feature argument";
            words.extend(tokens(offer).filter(|token| !among(token, filler)));
        } else if line.starts_with([' ', '\t']) || line.starts_with("usage:") {
            // An entry in a list, or a line of usage that repeats the command so far.
            let mut entry = tokens(line).filter(|token| !token.starts_with('-'));
            let repeats = tokens(line).take(4).any(|token| token == before);
            words.extend(if repeats { entry.skip_while(|token| *token != before).nth(1) } else { entry.next() });
        }
    }
    words
}

fn offered_flags(case: &Case<'_>) -> Vec<String> {
    let output = case.output.replace("[no-]", "");
    let listed = tokens(&output).filter(|token| token.starts_with("--") && !case.part.has(token)).map(str::to_owned);
    let suggested = explanation(case)
        .filter_map(after_offer)
        .flat_map(|offer| offer.split(['\'', '‘', '’', '`', '"']).skip(1).step_by(2));
    let suggested = suggested
        .filter(|name| is_plain(name))
        .map(|name| if name.starts_with('-') { name.to_owned() } else { format!("--{name}") });
    listed.chain(suggested).collect()
}

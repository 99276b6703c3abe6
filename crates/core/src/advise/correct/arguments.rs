//! Corrects a subcommand, flag or value that the tool refused, from its own suggestions and its known vocabulary.

use super::case::{Case, Patch};
use super::spelling;
use crate::command::Word;
use crate::tools::Trait;

/// In lower case. One of these must be in the complaint, which could otherwise be about anything.
const SUBJECTS: [&str; 19] = [
    "command",
    "option",
    "flag",
    "argument",
    "predicate",
    "primary",
    "choice",
    "token",
    "phase",
    "target",
    "feature",
    "package",
    "task",
    "parameter",
    "switch",
    "operation",
    "value",
    "did you mean",
    "not defined",
];
/// The words of an offer that are not on offer themselves.
const FILLER: [&str; 17] = [
    "this",
    "these",
    "one",
    "of",
    "command",
    "commands",
    "subcommand",
    "subcommands",
    "name",
    "named",
    "exists",
    "exist",
    "is",
    "are",
    "or",
    "feature",
    "argument",
];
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

pub fn correct(case: &Case<'_>) -> Option<Patch> {
    let is_refusal = case.says_any(&SUBJECTS) || is_usage_of(case, case.command.program());
    if !is_refusal || case.says("command not found") || case.complaint.contains("Error: '") {
        return None;
    }
    let own = || case.command.arguments().iter().take(64).enumerate().take_while(|(_, word)| word.text != "--");
    let mut flags = own().filter(|(_, word)| word.text.starts_with('-'));
    flags.find_map(|(_, word)| flag(case, word)).or_else(|| own().find_map(|(at, word)| operand(case, at, word)))
}

fn is_usage_of(case: &Case<'_>, command: &str) -> bool {
    case.complaint.strip_prefix("usage: ").is_some_and(|usage| usage.starts_with(command))
}

/// The flags that the catalogue knows for this call.
fn known_flags<'a>(case: &Case<'a>) -> Vec<&'a str> {
    let general: &[&str] = if case.command.arguments().len() == 1 { &["--version", "--help"] } else { &["--help"] };
    let own = case.command.usage.forms().flat_map(|form| &form.flags).map(String::as_str);
    general.iter().copied().chain(own).collect()
}

fn flag(case: &Case<'_>, word: &Word) -> Option<Patch> {
    let typed = word.text.split('=').next()?;
    let (name, has_two_dashes) = (typed.trim_start_matches('-'), typed.starts_with("--"));
    let (known, offered) = (known_flags(case), offered_flags(case));
    let candidates = || offered.iter().map(String::as_str).chain(known.iter().copied());
    let doubled = format!("-{typed}");
    let named = case.names(typed)
        || case.names(name) && ["'", "`"].iter().any(|quote| case.complaint.contains(&format!("{name}{quote}")));
    // A long flag with one dash is read as a cluster of letters, and one of those gets the blame.
    let is_blamed = |letter| case.names(&format!("-{letter}")) || case.complaint.ends_with(&format!("-- '{letter}'"));
    let letter_blamed = name.len() > 3 && name.chars().any(is_blamed);
    if (named || letter_blamed || case.names(&doubled)) && !has_two_dashes && candidates().any(|flag| flag == doubled) {
        return case.replace_start(word, typed, &doubled);
    }
    if let Some(patch) = named.then(|| by_convention(case, word, typed)).flatten() {
        return Some(patch);
    }
    if !(named || has_two_dashes && case.names(&typed[1..])) || name.len() < 2 {
        return None;
    }
    if known.contains(&typed) || case.says_any(&["invalid argument", "invalid value", "invalid choice"]) {
        return None;
    }
    let has_a_dash_too_many = |word: &&Word| word.text.starts_with("--") && known.contains(&&word.text[1..]);
    if has_a_dash_too_many(&word) {
        let all = case.command.arguments().iter().filter(has_a_dash_too_many);
        return Some(all.flat_map(|word| case.replace(word, &word.text[1..])).collect());
    }
    let long = || candidates().filter(|flag| flag.len() > 3);
    let same_dashes = long().filter(|flag| flag.starts_with("--") == has_two_dashes);
    let is_for_the_projects_program =
        case.command.has(Trait::PassesArguments) && !case.has("--") && !case.output.contains("similar");
    match spelling::nearest_word(typed, same_dashes).or_else(|| spelling::nearest_word(typed, long())) {
        Some(meant) => case.replace_start(word, typed, meant),
        None => is_for_the_projects_program.then(|| case.insert_before(word, "--")),
    }
}

/// Flags that are right for another tool, in another place, or with another number of dashes.
fn by_convention(case: &Case<'_>, word: &Word, typed: &str) -> Option<Patch> {
    let usage = &case.command.usage;
    if case.command.arguments().len() == 1 && matches!(typed, "-v" | "-V") {
        let has_one_dash = usage.lists(|form| &form.flags, "-version");
        return Some(case.replace(word, if has_one_dash { "-version" } else { "--version" }));
    }
    if usage.lists(|form| &form.passed_flags, typed) {
        return pass_on(case, word);
    }
    let is_short_flag = |letter: char| usage.lists(|form| &form.flags, &format!("-{letter}"));
    let cluster = word.text.strip_prefix("--").filter(|name| (1..=3).contains(&name.len()))?;
    cluster.chars().all(is_short_flag).then(|| case.replace(word, &format!("-{cluster}")))
}

/// Moves the flags that are for another program, with their values, behind `--`.
fn pass_on(case: &Case<'_>, first: &Word) -> Option<Patch> {
    let (arguments, usage) = (case.command.arguments(), &case.command.usage);
    let mut moved: Vec<&Word> = Vec::new();
    let mut words = arguments.iter().skip_while(|word| *word != first).take_while(|word| word.text != "--");
    while let Some(word) = words.next() {
        if usage.lists(|form| &form.passed_flags, &word.text) {
            moved.push(word);
            moved.extend(usage.takes_value(&word.text).then(|| words.next()).flatten());
        }
    }
    let separator = (!case.has("--")).then_some("--");
    let written: Vec<&str> = separator.into_iter().chain(moved.iter().map(|word| word.written.as_str())).collect();
    let removals = moved.iter().flat_map(|word| case.remove(word));
    Some(removals.chain(case.insert_after(arguments.last()?, &written.join(" "))).collect())
}

fn operand(case: &Case<'_>, at: usize, word: &Word) -> Option<Patch> {
    let command = case.command;
    let typed = word.text.rsplit('=').next().filter(|typed| is_plain(typed) && !typed.starts_with('-'))?;
    let plain = case.plain_words();
    let position = plain.iter().position(|other| *other == word);
    let parents: Vec<&str> = plain[..position.unwrap_or(0)].iter().map(|word| word.text.as_str()).collect();
    let known: Vec<&str> =
        case.tool().filter(|_| position.is_some()).into_iter().flat_map(|tool| tool.words_after(&parents)).collect();
    // Some tools name only the command whose subcommand they refuse.
    let parent_blamed = parents.last().is_some_and(|parent| {
        let opens_with_usage =
            is_usage_of(case, &format!("{} {parent}", command.program())) && case.output.starts_with(case.complaint);
        !known.is_empty() && (case.says(&format!("{parent}: unknown command")) || opens_with_usage)
    });
    let is_blamed = case.names(typed) && (case.quotes(typed) || case.says("unknown command"));
    if !(is_blamed || parent_blamed) || known.contains(&typed) {
        return None;
    }
    // A missing space, as in `git add.` or `git commit-m`.
    let joined = typed.rfind(['.', '-']).map(|at| typed.split_at(at));
    if let Some((name, rest)) = joined.filter(|(name, _)| known.contains(name)) {
        let is_argument = rest == "." || rest.len() == 2 && rest.starts_with('-');
        return is_argument.then(|| case.rewrite(word, format!("{name} {rest}")));
    }
    if let Some(meant) = case.tool().and_then(|tool| tool.synonyms.get(typed)).filter(|_| position == Some(0)) {
        return Some(case.replace(word, meant));
    }
    let mut earlier = command.arguments()[..at].iter().map(|word| word.text.as_str());
    let before = earlier.rfind(|text| !text.starts_with('-')).unwrap_or(command.program());
    let candidates = offered_words(case, before).into_iter().chain(known);
    let meant = spelling::nearest_word(typed, candidates.filter(|word| is_plain(word) && !word.starts_with('-')))?;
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
    case.output[case.output.find(case.complaint).unwrap_or(0)..].lines().take(120)
}

fn after_offer(line: &str) -> Option<&str> {
    let lower = line.to_ascii_lowercase();
    OFFERS.iter().find_map(|offer| Some(&line[lower.find(offer)? + offer.len()..]))
}

fn offered_words<'a>(case: &Case<'a>, before: &str) -> Vec<&'a str> {
    let mut words = Vec::new();
    for line in explanation(case) {
        if let Some(offer) = after_offer(line) {
            words.extend(tokens(offer).filter(|token| !FILLER.contains(token)));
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
    let listed = tokens(&output).filter(|token| token.starts_with("--") && !case.has(token)).map(str::to_owned);
    let suggested = explanation(case)
        .filter_map(after_offer)
        .flat_map(|offer| offer.split(['\'', '‘', '’', '`', '"']).skip(1).step_by(2));
    let suggested = suggested
        .filter(|name| is_plain(name))
        .map(|name| if name.starts_with('-') { name.to_owned() } else { format!("--{name}") });
    listed.chain(suggested).collect()
}

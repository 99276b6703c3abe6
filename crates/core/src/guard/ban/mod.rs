//! Decides which calls a ban covers.

mod arguments;
mod spelling;

pub use spelling::Spelling;

use crate::command::{Command, CommandLine, Word};
use crate::tools::{self, Tool, Trait, Usage};
use arguments::Arguments;

/// Of the lines that one line hands to another shell, and of those within them.
const MOST_LINES_HANDED_ON: usize = 8;
const DEEPEST_LINE: usize = 2;

/// Whether `ban` names this tool, or one of the commands in the line. It may be spelled as it was typed.
pub fn forbids(ban: &str, tool: &str, line: Option<&CommandLine>) -> bool {
    let ban = Spelling::tidy(ban);
    ban.names_tool(tool) || line.is_some_and(|line| covers_line(&ban, line, 0))
}

fn covers_line(ban: &Spelling, line: &CommandLine, depth: usize) -> bool {
    let mut handed_on = line.commands.iter().filter_map(line_handed_on).take(MOST_LINES_HANDED_ON);
    covers_any(ban, line)
        || depth < DEEPEST_LINE && handed_on.any(|text| covers_line(ban, &CommandLine::of(&text), depth + 1))
}

/// The text that `eval` or another machine's shell is given, which the line itself does not resolve.
fn line_handed_on(command: &Command) -> Option<String> {
    let words: Vec<&str> = if command.has(Trait::Evaluates) && command.script.is_none() {
        command.argument_texts()
    } else if command.has(Trait::Elsewhere) {
        command.operands().skip(1).map(|word| word.text.as_str()).collect()
    } else {
        return None;
    };
    Some(words.join(" "))
}

fn covers_any(ban: &Spelling, line: &CommandLine) -> bool {
    let words = ban.words();
    let Some(first) = words.first() else { return false };
    // Every call pays for this, and most do not mention what is banned.
    let mentions_it = |command: &&Command| command.words.iter().any(|word| is_same_program(&word.text, first));
    let banned = std::cell::LazyCell::new(|| ban.command());
    line.commands.iter().filter(mentions_it).any(|command| {
        let runs = runs_of(command);
        runs.iter().any(|run| starts_with(&command.words[run.at..], &words))
            || banned.as_ref().is_some_and(|banned| covers(banned, command, &runs))
    })
}

/// One of the programs that a command starts, with the words that are its own.
struct Run<'a> {
    at: usize,
    name: &'a str,
    arguments: &'a [Word],
    tool: Option<&'a Tool>,
    usage: &'a Usage,
}

/// Its launchers, its program, and what that runs from among its words.
fn runs_of(command: &Command) -> Vec<Run<'_>> {
    let launchers = command.launchers.iter().map(|launcher| (launcher.at, &launcher.tool, &launcher.usage));
    let mut programs: Vec<_> = launchers.chain([(command.program_at, &command.tool, &command.usage)]).collect();
    if let Some((at, inner)) = command.also_runs_at.zip(command.runs.last()) {
        programs.extend((at < inner.at).then_some((at, &None, &inner.usage)));
        programs.push((inner.at, &inner.tool, &inner.usage));
    }
    programs.retain(|(at, ..)| *at < command.words.len());
    let ends = programs.iter().skip(1).map(|(at, ..)| *at).chain([command.words.len()]);
    let runs = programs.iter().zip(ends).map(|(&(at, tool, usage), end)| Run {
        at,
        name: &command.words[at].text,
        arguments: command.words.get(at + 1..end).unwrap_or_default(),
        tool: tool.as_deref(),
        usage,
    });
    runs.collect()
}

fn starts_with(words: &[Word], ban: &[String]) -> bool {
    words.len() >= ban.len()
        && is_same_program(&words[0].text, &ban[0])
        && words.iter().zip(ban).skip(1).all(|(word, banned)| is_same_text(&word.text, banned))
}

/// Each program of the ban must be started, in its order, and each of its variables set.
fn covers(banned: &Command, command: &Command, runs: &[Run<'_>]) -> bool {
    let mut settings = banned.words.iter().take_while(|word| word.assigned_name().is_some());
    let may_set = if command.sets_environment() { &command.words[..] } else { &command.words[..command.program_at] };
    let mut runs = runs.iter();
    let is_started = |wanted: &Run<'_>| {
        runs.any(|run| {
            is_same_program(run.name, wanted.name)
                && Arguments::read(run.arguments, run, run).include(&Arguments::read(wanted.arguments, wanted, run))
        })
    };
    settings.all(|setting| may_set.iter().any(|word| word.text == setting.text))
        && runs_of(banned).iter().all(is_started)
}

fn is_same_program(one: &str, other: &str) -> bool {
    tools::program_name(one).eq_ignore_ascii_case(tools::program_name(other))
}

/// A ban is kept with single spaces, between quotes too.
fn is_same_text(one: &str, other: &str) -> bool {
    one.split_whitespace().eq(other.split_whitespace())
}

//! Reads each line in every known format, and keeps the likeliest root cause.

mod agents;
mod biome;
mod bun;
mod compilers;
mod dart;
mod deno;
mod elixir;
mod exceptions;
mod go_packages;
mod go_tests;
mod gradle;
mod kubernetes;
mod messages;
mod nix;
mod packages;
mod prose;
mod pytest;
mod rsync;
mod runtimes;
mod shells;
mod swift;
mod terraform;
mod test_reports;
mod translated;
mod uv;
mod wrappers;

pub use self::shells::{NO_SUCH_COMMAND, is_cmdlet};
use super::cause::{Cause, Rank};
use super::site;
use crate::base::lines::Line;

/// Reads the error that starts at one line, looking only a bounded way ahead and behind.
type Reader = fn(&[Line<'_>], usize) -> Option<Cause>;

/// Only the end of long output is judged by its words: a failure that nothing marks stopped the run.
const UNMARKED_REACH: usize = 300;

/// The more particular formats come first.
const READERS: &[Reader] = &[
    pytest::read,
    go_tests::read,
    elixir::read,
    bun::read,
    test_reports::read,
    biome::read,
    terraform::read,
    kubernetes::read,
    nix::read,
    dart::read,
    swift::read,
    gradle::read,
    deno::read,
    exceptions::python_traceback,
    runtimes::read,
    packages::read,
    go_packages::about_modules,
    agents::read,
    go_packages::above_verdict,
    uv::read,
    rsync::read,
    wrappers::read,
    shells::read,
    compilers::read,
    exceptions::read,
    go_packages::unlabelled,
    messages::read,
];

pub fn read(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    lines.get(at)?;
    READERS.iter().find_map(|reader| reader(lines, at))
}

pub fn root_cause(lines: &[Line<'_>]) -> Cause {
    let cause = likeliest(lines);
    match site::sign_of_isolation(lines, &cause) {
        Some(sign) => Cause { in_isolated_build: true, ..cause.citing(sign) },
        None => translated::reread(cause, lines),
    }
}

fn likeliest(lines: &[Line<'_>]) -> Cause {
    let mut best: Option<Cause> = None;
    let mut unread = Vec::new();
    let mut at = 0;
    while at < lines.len() {
        match read(lines, at) {
            // Later diagnostics tend to follow from the first.
            Some(cause) if cause.rank == Rank::Diagnostic => return cause,
            Some(cause) => {
                at = at.max(cause.end);
                best = Some(likelier(best, cause));
            }
            None => unread.push(at),
        }
        at += 1;
    }
    match best {
        Some(cause) if cause.rank > Rank::Phrase => pytest::attributed(cause, lines),
        best => {
            let last_unread = &unread[unread.len().saturating_sub(UNMARKED_REACH)..];
            translated::first_among(lines, last_unread).unwrap_or_else(|| prose::read(lines, last_unread, best))
        }
    }
}

fn likelier(earlier: Option<Cause>, later: Cause) -> Cause {
    let Some(earlier) = earlier else { return later };
    // A program survived every exception but its last, while a tool's first complaint explains the rest.
    let last_wins = later.rank == Rank::Crash && earlier.rank == Rank::Crash && (earlier.vague || !later.vague);
    let ends_traceback = earlier.key_line.starts_with("Traceback")
        && exceptions::thrown(&later.key_line).is_some()
        && later.rank == earlier.rank;
    if later.rank > earlier.rank || last_wins || ends_traceback { later } else { earlier }
}

/// Up to `count` lines after `at`, with their indexes.
fn following<'a, 'b>(lines: &'a [Line<'b>], at: usize, count: usize) -> impl Iterator<Item = (usize, &'a Line<'b>)> {
    lines.iter().enumerate().skip(at + 1).take(count)
}

/// Up to `count` lines before `at`, nearest first.
fn preceding<'a, 'b>(lines: &'a [Line<'b>], at: usize, count: usize) -> impl Iterator<Item = (usize, &'a Line<'b>)> {
    lines[..at].iter().enumerate().rev().take(count)
}

//! Nix, which puts the fault of an evaluation below its trace, and that of a build in the log that it quotes.

use super::{following, root_cause};
use crate::base::lines::{Line, text_at};
use crate::base::scan::Scan;
use crate::diagnose::Stack;
use crate::diagnose::cause::{Cause, Rank};

const STORE: &str = "/nix/store/";
/// Any program that was installed by Nix may name the store. These are Nix's own words.
const ABOUT_A_PATH: &[&str] = &["getting status of '", "path '", "opening file '", "hash mismatch in ", "Package ‘"];
const HASH_LENGTH: usize = 32;
const LONGEST_TRACE: usize = 400;
const LONGEST_LOG: usize = 40;

pub fn read(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let said = lines[at].text.strip_prefix("error:")?.trim_start();
    let cause = if said.is_empty() {
        below_trace(lines, at)?
    } else if said.starts_with_any(&["builder for '", "Cannot build '"]) && said.contains(".drv'") {
        failed_build(lines, at, said)?
    } else if said.contains(" dependencies of derivation '") {
        Cause::line(Rank::Wrapper, lines, at)
    } else if said.starts_with_any(ABOUT_A_PATH) && said.contains(STORE) || is_place(text_at(lines, at + 1)) {
        evaluation(lines, at, said)
    } else {
        return None;
    };
    Some(cause.of(Stack::Nix))
}

/// `at /srv/shop/flake.nix:3:5:`
fn is_place(text: &str) -> bool {
    text.starts_with("at ") && text.ends_with(':') && text.has_any(&[".nix:", "«"])
}

fn below_trace(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    if !text_at(lines, at + 1).starts_with('…') {
        return None;
    }
    let (index, line) = following(lines, at, LONGEST_TRACE).find(|(_, line)| line.text.starts_with("error:"))?;
    Some(evaluation(lines, index, line.text["error:".len()..].trim_start()))
}

fn evaluation(lines: &[Line<'_>], at: usize, said: &str) -> Cause {
    let mut cause = Cause::new(Rank::Message, lines, at, &without_store(said));
    // The hashes that follow are new with every change of the source.
    let goes_on = (said.is_empty() || said.ends_with(':')) && !said.starts_with("hash mismatch");
    for (index, line) in following(lines, at, 2).filter(|_| goes_on) {
        cause = cause.continued(index, &without_store(line.text));
        if !line.text.ends_with(':') {
            break;
        }
    }
    let names_nothing = said.starts_with_any(&["infinite recursion", "syntax error", "cannot coerce", "value is "]);
    let place = text_at(lines, at + 1);
    if names_nothing && is_place(place) {
        return cause.detailed(at + 1, place.before(":").base_name());
    }
    cause
}

/// The derivation is part of the identity: what cures the same error outside Nix does nothing inside a build.
fn failed_build(lines: &[Line<'_>], at: usize, said: &str) -> Option<Cause> {
    let path = without_store(said.after("'")?.before(".drv'"));
    let notice = format!("builder for '{path}' failed");
    let report = following(lines, at, LONGEST_LOG).take_while(|(_, line)| !line.text.starts_with("error:"));
    let (indexes, log): (Vec<usize>, Vec<Line<'_>>) =
        report.filter_map(|(index, line)| Some((index, Line::read(line.text.strip_prefix("> ")?)?))).unzip();
    let Some(&end) = indexes.last() else { return Some(Cause::new(Rank::Wrapper, lines, at, &notice)) };
    let inner = root_cause(&log);
    let cited = inner.evidence.iter().chain([&inner.at]).filter_map(|&index| indexes.get(index).copied());
    Some(Cause {
        key_line: format!("error: {notice}: {}", inner.key_line),
        detail: inner.detail.clone(),
        evidence: cited.collect(),
        vague: inner.vague,
        ..Cause::new(Rank::Diagnostic, lines, at, &format!("{notice}: {}", without_store(&inner.message))).through(end)
    })
}

/// A store path's hash changes with any input, so only the name after it is kept.
fn without_store(text: &str) -> String {
    let mut parts = text.split(STORE);
    let mut kept = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        kept += part.get(HASH_LENGTH..).and_then(|rest| rest.strip_prefix('-')).unwrap_or(part);
    }
    kept
}

//! Tells, for each simple command of a line, whether it was seen to pass.

use super::invocation::Invocation;
use crate::base::paths;
use crate::shell::{Effect, Joint, Part, Script};
use crate::steps::outcome::Outcome;

/// Words that a passing command hardly prints.
const ALARMS: [&str; 8] = ["error:", "Error:", "ERROR", "FAILED", "fatal:", "not found", "No such file", "denied"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Passed,
    Failed,
    /// It is the likeliest to have failed, but it may have been another.
    Suspected,
    Unknown,
    Skipped,
}

/// One simple command as it ran.
pub struct Run<'a> {
    pub part: &'a Part,
    pub invocation: Invocation,
    pub verdict: Verdict,
}

impl Run<'_> {
    pub fn failed(&self) -> bool {
        matches!(self.verdict, Verdict::Failed | Verdict::Suspected)
    }
}

pub fn runs<'a>(
    script: &'a Script,
    source: &str,
    cwd: &str,
    outcome: Outcome,
    key_line: &str,
    output: &str,
) -> Vec<Run<'a>> {
    let parts = &script.parts;
    let known = (outcome == Outcome::Failed).then(|| script.failed_part(key_line, output)).flatten();
    let likeliest = || parts.iter().rposition(|part| part.effect > Effect::Edits).or(parts.len().checked_sub(1));
    let culprit = known.or_else(|| likeliest().filter(|_| outcome == Outcome::Failed));
    let alarming = parts.iter().any(|part| part.masked) && ALARMS.iter().any(|alarm| output.contains(alarm));
    let mut folder = paths::join(cwd, ".");
    let judge = |(index, part): (usize, &'a Part)| {
        let next = parts[index + 1..].iter().find(|later| later.joint != Joint::Pipe);
        let doubtful = part.joint == Joint::Or || part.background || next.is_some_and(|next| next.joint == Joint::Or);
        let piped = parts.get(index + 1).is_some_and(|next| next.joint == Joint::Pipe);
        let verdict = match culprit {
            Some(at) if index == at && known.is_some() => Verdict::Failed,
            Some(at) if index == at => Verdict::Suspected,
            Some(at) if index > at => Verdict::Skipped,
            Some(_) if known.is_some() && !doubtful && !piped && next.is_some_and(|next| next.joint == Joint::And) => {
                Verdict::Passed
            }
            None if outcome == Outcome::Passed && !doubtful && !(part.masked && (part.muted || alarming)) => {
                Verdict::Passed
            }
            _ => Verdict::Unknown,
        };
        let invocation = Invocation::of(part, source, &folder);
        if let ("cd" | "pushd" | "Set-Location", [to]) = (part.program(), part.arguments()) {
            folder = paths::join(&folder, &to.text);
        }
        Run { part, invocation, verdict }
    };
    parts.iter().enumerate().map(judge).collect()
}

//! Decides what Moth may hand out. Every door asks [`Handout::allows`]; `docs/safety.md` has the rules in words.
//!
//! Invariant: an agent runs what it is handed, so the rules list what is allowed. A fix is judged each time that it
//! would be told, so one that an earlier release or a teammate stored is held to today's rules.

mod commands;
mod corrections;
mod fixes;
mod printed;
mod targets;

pub use corrections::Source;

use crate::command::{Command, CommandLine, Surroundings, Word};
use crate::diagnose::rules::Origin;
use crate::engine::Scene;
use crate::event::Evidence;
use crate::guard;
use crate::memory::Memory;
use crate::memory::cure::{Cure, code_in};
use crate::memory::fix::{Fix, Place};
use crate::playbook::DeadEnd;
use crate::redact::Redacted;
use crate::tools::Risk;

/// Something that Moth could tell, and the occasion.
#[derive(Clone, Copy)]
pub enum Offer<'a> {
    /// A line to run as it stands, in place of one that failed.
    Correction { failed: &'a CommandLine, corrected: &'a CommandLine, source: Source },
    /// A fix as a quoted record with its labels, at its own error. `met_by` is the command that met it now.
    Record { fix: &'a Fix, met_by: Option<&'a Command> },
    /// The same, to somebody who asked about an error that only resembles its own.
    Resemblance(&'a Fix),
    /// A fix before its error has occurred: in the brief, or shared without being named. `origin` is the error's.
    Unasked { fix: &'a Fix, origin: Origin },
    /// A command of the playbook. `words` are its own and those of the settings in force.
    Step { command: &'a Command, words: &'a [&'a Word] },
    /// A line from the team's playbook, which nobody here has seen work.
    SharedLine(&'a str),
    /// A note from there. Anybody may have written it.
    SharedNote(&'a Redacted),
    /// The name of a command that fails. Even that may prompt an agent to try it.
    Warning { command: &'a Command, origin: Origin },
    /// Sentences with commands in backticks, which a rule gives or which were judged as steps.
    Words(&'a str),
    /// A command that a tool's output asks for. One of `speakers` printed that.
    PrintedCommand { line: &'a CommandLine, speakers: &'a [Command] },
    /// The failed command, followed by a flag that its output asks for.
    PrintedFlag(&'a CommandLine),
    /// A sentence of advice from a tool's output.
    PrintedWords(&'a str),
}

/// Whether a command has turned out to be a dead end after a time.
type FailedSince<'a> = Box<dyn Fn(&Command, f64) -> bool + 'a>;

/// What this checkout adds to the rules.
pub struct Handout<'a> {
    bans: Vec<Redacted>,
    has_failed_since: FailedSince<'a>,
    /// At the root, for the manifests that say what a script does.
    surroundings: Surroundings<'a>,
}

impl Default for Handout<'_> {
    /// For a checkout of which nothing is known.
    fn default() -> Self {
        Self::within(Surroundings::blind())
    }
}

impl<'a> Handout<'a> {
    pub fn of<M: Memory>(memory: &'a M, scene: &'a Scene<'_>) -> Result<Self, M::Error> {
        // If the memory cannot say, the command is not handed out.
        let has_failed_since =
            Box::new(|command: &Command, time| DeadEnd::has_stopped(memory, command, time).unwrap_or(true));
        Ok(Self { bans: memory.bans()?, has_failed_since, surroundings: scene.surroundings(scene.root) })
    }

    /// Without the bans and dead ends, which hold on one machine.
    pub fn within(surroundings: Surroundings<'a>) -> Self {
        Self { bans: Vec::new(), has_failed_since: Box::new(|_, _| false), surroundings }
    }

    pub fn allows(&self, offer: Offer<'_>) -> bool {
        match offer {
            Offer::Correction { failed, corrected, source } => {
                !self.bans_any_of(corrected) && corrections::is_allowed(failed, corrected, source)
            }
            Offer::Record { fix, met_by } => {
                self.allows_fix(fix, |proposal| met_by.is_none_or(|command| proposal.carries_to(command)))
            }
            Offer::Resemblance(fix) => self.allows_fix(fix, |proposal| !proposal.is_known_to_harm()),
            Offer::Unasked { fix, origin } => self.allows_fix(fix, |proposal| proposal.is_fit_for_the_brief(origin)),
            Offer::Step { command, words } => commands::is_fit_for_the_brief(command, words),
            Offer::SharedLine(text) => {
                commands::is_all_fit_for_the_brief(&CommandLine::resolve(text, &self.surroundings))
            }
            Offer::SharedNote(text) => {
                let said = Fix::new(Cure::described(text.clone()), Evidence::Stated, Place::default(), 0.0);
                said.cure.risk() == Risk::None && self.allows(Offer::Resemblance(&said))
            }
            Offer::Warning { command, origin } => commands::may_be_named(command, origin),
            Offer::PrintedCommand { line, speakers } => printed::allows_command(line, speakers),
            Offer::PrintedFlag(line) => printed::allows_flag(line),
            Offer::PrintedWords(text) => printed::allows_words(text),
            Offer::Words(text) => {
                self.bans.is_empty() || !code_in(text).any(|code| self.bans_any_of(&CommandLine::of(code)))
            }
        }
    }

    fn allows_fix(&self, fix: &Fix, suits_the_occasion: impl FnOnce(&fixes::Proposal<'_>) -> bool) -> bool {
        let proposal = fixes::Proposal::of(fix, &self.surroundings);
        let has_failed_since = |command: &Command| (self.has_failed_since)(command, fix.time);
        proposal.is_a_cure()
            && !proposal.lines().any(|line| self.bans_any_of(line))
            && !proposal.new_commands().any(has_failed_since)
            && suits_the_occasion(&proposal)
    }

    fn bans_any_of(&self, line: &CommandLine) -> bool {
        self.bans.iter().any(|ban| guard::forbids(ban, "", Some(line)))
    }
}

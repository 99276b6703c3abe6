//! Finds the error that a fix answers, by the command that it was checked with.

use serde::Serialize;

use super::Refusal;
use super::analyze::Analysed;
use crate::base::paths;
use crate::base::words::is_flag;
use crate::command::{Command, CommandLine, Surroundings};
use crate::diagnose::Stack;
use crate::memory::lesson::Lesson;
use crate::redact::Redacted;
use crate::steps::{CallStatus, Steps, is_worker};
use crate::tools::family;

/// In seconds. An error that was met this long before another that fits the check belongs to earlier work.
const ONE_SITTING: f64 = 3_600.0;

/// The command that a fix was checked with.
pub struct Check<'a> {
    text: &'a Redacted,
    root: &'a str,
    job: Option<Command>,
}

/// Why a result went to the error that it went to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ChosenBy {
    /// The request named it.
    Id,
    Check,
    LatestAnalysis,
}

/// An error, and who saw it last.
pub enum LastMet {
    Analysis(Analysed),
    Hook(Lesson),
}

/// How near the command that met an error is to the check.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    /// The latest analysis names no command, so it may have been the check.
    Untold,
    /// One has flags, tests or a folder that the other lacks. Adding those is often the fix itself.
    SameJob,
    SameCommand,
}

struct Candidate {
    sighting: LastMet,
    likeness: Likeness,
}

impl LastMet {
    fn error(&self) -> &Lesson {
        match self {
            Self::Analysis(analysis) => &analysis.error,
            Self::Hook(lesson) => lesson,
        }
    }
}

impl Candidate {
    fn time(&self) -> f64 {
        self.sighting.error().last_seen
    }
}

impl<'a> Check<'a> {
    pub fn new(text: &'a Redacted, root: &'a str) -> Self {
        Self { text, root, job: job_of(text, root) }
    }

    /// A word, in lower case, that every command like it holds.
    pub fn word(&self) -> String {
        family(self.job.as_ref().map_or("", Command::program)).to_lowercase()
    }

    /// The error that it last met, or else the latest analysis. Both lists have the latest first.
    pub fn choose(&self, analyses: Vec<Analysed>, lessons: Vec<Lesson>) -> Result<(LastMet, ChosenBy), Refusal> {
        let latest = analyses.first().cloned();
        let sightings = analyses.into_iter().map(LastMet::Analysis).chain(lessons.into_iter().map(LastMet::Hook));
        let mut candidates: Vec<Candidate> = sightings.filter_map(|sighting| self.candidate(sighting)).collect();
        if let Some(analysis) = latest.clone().filter(|analysis| self.may_have_met(&analysis.error)) {
            candidates.push(Candidate { sighting: LastMet::Analysis(analysis), likeness: Likeness::Untold });
        }
        match (self.best_of(candidates), latest) {
            (Some(best), _) if best.likeness > Likeness::Untold => Ok((best.sighting, ChosenBy::Check)),
            (_, Some(latest)) => Ok((LastMet::Analysis(latest), ChosenBy::LatestAnalysis)),
            (_, None) => Err(Refusal::NoAnalysisYet),
        }
    }

    /// Of the latest sitting, the nearest and then the latest.
    fn best_of(&self, mut candidates: Vec<Candidate>) -> Option<Candidate> {
        let last_time = candidates.iter().map(Candidate::time).reduce(f64::max)?;
        candidates.retain(|candidate| last_time - candidate.time() <= ONE_SITTING);
        candidates.sort_by(|a, b| b.likeness.cmp(&a.likeness).then(b.time().total_cmp(&a.time())));
        // One call can meet several errors, each in another of its commands.
        let first = candidates.first().map(|first| (first.likeness, first.time()))?;
        let mut of_one_call = candidates.iter().take_while(|other| (other.likeness, other.time()) == first);
        let own = of_one_call.position(|candidate| self.has_printed(candidate.sighting.error()));
        Some(candidates.swap_remove(own.unwrap_or(0)))
    }

    fn candidate(&self, sighting: LastMet) -> Option<Candidate> {
        let failed = sighting.error().command.as_ref()?;
        // A long line is kept cut short, and cannot be resolved any more.
        let likeness = if *failed == self.text.one_line(Lesson::COMMAND_KEPT) {
            Likeness::SameCommand
        } else {
            resolve(failed, self.root).commands.iter().filter_map(|command| self.likeness(command)).max()?
        };
        Some(Candidate { sighting, likeness })
    }

    fn likeness(&self, other: &Command) -> Option<Likeness> {
        let job = self.job.as_ref()?;
        let is_in_same_folder = job.works_in == other.works_in;
        // A line that names no folder may have run in any.
        let is_at_the_root = |command: &Command| command.works_in == paths::join(self.root, ".");
        let may_be_in_same_folder = is_in_same_folder || is_at_the_root(job) || is_at_the_root(other);
        if family(job.program()) != family(other.program()) || !may_be_in_same_folder {
            None
        } else if job.argument_texts() == other.argument_texts() && is_in_same_folder {
            Some(Likeness::SameCommand)
        } else {
            is_same_job(job, other).then_some(Likeness::SameJob)
        }
    }

    /// Whether the error reads as the output of the check, among the commands of its line.
    fn has_printed(&self, error: &Lesson) -> bool {
        let line = resolve(error.command.as_deref().unwrap_or_default(), self.root);
        let failures = Steps::read(&line, CallStatus::Untold, &error.excerpt).failures;
        failures.iter().any(|failed| self.likeness(&line.commands[failed.step]).is_some())
    }

    fn may_have_met(&self, error: &Lesson) -> bool {
        error.command.is_none() && !self.is_of_another_language(error.stack)
    }

    fn is_of_another_language(&self, stack: Stack) -> bool {
        let own = self.job.as_ref().and_then(Command::stack).and_then(language);
        own.zip(language(stack)).is_some_and(|(own, other)| own != other)
    }
}

/// `None` for a stack whose tools and errors turn up in the projects of any language.
fn language(stack: Stack) -> Option<Stack> {
    use Stack::*;
    match stack {
        Node | Typescript => Some(Node),
        Rust | Python | Go | Java | Dotnet | Ruby | Php | Dart | Elixir => Some(stack),
        C | Cpp | Shell | Powershell | Git | Docker | Sql | Swift | Terraform | Kubernetes | Nix | Unknown => None,
    }
}

fn resolve(line: &str, root: &str) -> CommandLine {
    CommandLine::resolve(line, &Surroundings { root, cwd: root, ..Surroundings::blind() })
}

/// What a line is run for: `npm test` in `cd web && npm test | tail`.
fn job_of(line: &str, root: &str) -> Option<Command> {
    let commands = resolve(line, root).commands;
    commands.iter().rfind(|command| is_worker(command)).or(commands.first()).cloned()
}

fn is_same_job(one: &Command, other: &Command) -> bool {
    let (ours, theirs) = (named_in(one), named_in(other));
    let holds = |more: &[&str], fewer: &[&str]| fewer.iter().all(|word| more.contains(word));
    let one_only_adds_words = holds(&ours, &theirs) || holds(&theirs, &ours);
    // A run of some tests is a part of the run of all.
    let may_be_a_part = one.role.is_job() && one.role == other.role;
    one_only_adds_words && (aim(one) == aim(other) || may_be_a_part)
}

/// Its verb, its operands and the values of its flags.
fn named_in(command: &Command) -> Vec<&str> {
    command.argument_texts().into_iter().filter(|word| !is_flag(word)).collect()
}

/// Its verb and what that acts on.
fn aim(command: &Command) -> Vec<&str> {
    let words = command.verb_words().chain(command.operands());
    words.map(|word| word.text.as_str()).filter(|word| !is_flag(word)).collect()
}

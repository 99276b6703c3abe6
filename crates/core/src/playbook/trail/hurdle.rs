//! A failure of a job or an install, kept until a pass shows whether it stood in the way.

use serde::{Deserialize, Serialize};

use crate::diagnose::rules::Origin;
use crate::playbook::target::Extent;
use crate::playbook::{Baseline, Fault, Job, Run, Target};

/// A failure that may have stood in a job's way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Hurdle {
    pub number: u32,
    /// `None` for an install, which may be for any job.
    pub attempt: Option<Attempt>,
    pub fault: String,
    pub cause: Cause,
    /// The code was edited before the next try, so a build in between proves nothing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_blurred: bool,
    /// The number at which the job was first seen to get past it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub overcome: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Cause {
    SetUp,
    /// The tool was called wrongly, which no set-up cures.
    Usage,
    /// An edit may be what cures it, and then it was no hurdle.
    MaybeCode,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Attempt {
    pub target: Target,
    pub way: String,
    pub extent: Extent,
}

impl Hurdle {
    /// `None` for a slip in naming what to run, which says nothing of how to run it.
    pub fn of(run: Option<&Run<'_>>, fault: Fault<'_>, baseline: Baseline, number: u32) -> Option<Self> {
        let error = &fault.diagnosis.observation.key_line;
        let is_blamed = |operand: &String| error.split([' ', '\'', '"', '`']).any(|word| word == operand);
        if run.is_some_and(|run| run.failing().next().is_none() && run.selection.operands.iter().any(is_blamed)) {
            return None;
        }
        let attempt = run.map(|run| Attempt { target: run.target.clone(), way: run.way.clone(), extent: run.extent() });
        let cause = match (run, fault.diagnosis.explanation.origin) {
            (Some(run), _) if run.has_got_going() => Cause::MaybeCode,
            (_, Origin::Usage) => Cause::Usage,
            (None, _) | (_, Origin::Environment) => Cause::SetUp,
            (Some(run), _) if baseline == Baseline::Untouched && has_crashed(run) => Cause::SetUp,
            _ => Cause::MaybeCode,
        };
        Some(Self { number, attempt, fault: fault.short_key(), cause, is_blurred: false, overcome: None })
    }

    pub fn job(&self) -> Option<Job> {
        self.attempt.as_ref().map(|attempt| attempt.target.job)
    }

    /// After an edit, a build is just as likely to be a check of that edit, unless the tests could not even start.
    pub fn may_want_a_build(&self) -> bool {
        self.attempt.is_some() && (!self.is_blurred || self.job() == Some(Job::Tests) && self.cause == Cause::SetUp)
    }

    /// Whether it may have been a try at what the run has done.
    pub fn is_in_the_way_of(&self, run: &Run<'_>, extent: Extent) -> bool {
        let Some(attempt) = &self.attempt else { return run.target.job != Job::Format };
        let is_of_the_code = self.cause == Cause::MaybeCode;
        // One suite or linter that works says nothing of another, unless it is the project's way to start that one.
        let is_the_way_to_it = match run.target.job {
            Job::Tests => !is_of_the_code && (attempt.target.variant.is_none() || attempt.target.stack.is_some()),
            _ => self.cause == Cause::SetUp && run.command().script.is_some() && !self.is_blurred,
        };
        let is_same_work = attempt.target.variant == run.target.variant || is_the_way_to_it;
        attempt.target.overlaps(&run.target) && is_same_work && (!is_of_the_code || attempt.extent <= extent)
    }
}

/// The runner ended before it came to any test.
fn has_crashed(run: &Run<'_>) -> bool {
    run.target.job == Job::Tests && run.reports.is_empty()
}

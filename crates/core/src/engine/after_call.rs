//! Learns from how a call ended.

use super::before_call::may_write;
use super::errors::{CallError, Ended};
use super::failure::Failed;
use super::known_failures::Review;
use super::recipes::Worked;
use super::{HOOK_TEXT_LIMIT, Turn, admit, other_tools};
use crate::advise::wording::ADVICE_LIMIT;
use crate::base::{digest, push_bounded, text};
use crate::command::CommandLine;
use crate::diagnose::{Diagnosis, Failure};
use crate::event::{Call, CallResult, Ending, Kind, Reply};
use crate::learn::{Insight, MetError, Sighting};
use crate::memory::session::Job;
use crate::memory::{Memory, Tally};
use crate::redact::Redacted;
use crate::steps::own::{is_own_call, without_own_text};
use crate::steps::{self, CallStatus, Steps};

/// How much is read of a call that passed and hides no work's status.
const PASSED_TEXT_LIMIT: usize = 16 * 1024;

impl<M: Memory> Turn<'_, M> {
    pub(super) fn after_call(&mut self, call: &Call, result: &CallResult, cwd: &str) -> Result<Reply, M::Error> {
        let Some(status) = CallStatus::of(result) else { return Ok(Reply::default()) };
        let (command, cwd) = (call.command().map(admit), admit(cwd));
        let line = command.as_ref().map(|command| self.resolve(command, &cwd));
        if is_own_call(&call.tool, line.as_ref()) {
            return Ok(Reply::default());
        }
        let output = output_to_read(result, status, line.as_ref());
        let steps = line.as_ref().map(|line| Steps::read(line, status, &output));
        let failed = steps.as_ref().map_or(status.is_failure(), |steps| !steps.failures.is_empty());
        let is_repeated = failed && call.id.as_ref().is_some_and(|id| !self.session.is_first_report(id));
        if is_repeated {
            return Ok(Reply::default());
        }
        let key = self.call_key(call);
        let is_failed_edit = failed && matches!(call.kind, Kind::Edit | Kind::Write);
        if may_write(call, line.as_ref()) && !is_failed_edit {
            self.note_change_by(call, line.as_ref(), &key)?;
        }
        let (command, line) = (command.as_ref(), line.as_ref());
        let ended = Ended { call, command, line, output: &output, exit_code: result.exit_code, cwd: &cwd };
        let review = match line.zip(steps.as_ref()) {
            Some((line, steps)) => self.review(line, steps, &output)?,
            None => Review::default(),
        };
        let errors = match &steps {
            Some(steps) => self.errors_in(&ended, &steps.failures),
            None => Vec::from_iter(failed.then(|| self.diagnose(&ended, None, output.clone()))),
        };
        match line.zip(steps.as_ref()) {
            Some((line, steps)) => {
                self.follow_recipes(&Worked {
                    line,
                    steps,
                    review: &review,
                    errors: &errors,
                    seconds: result.seconds,
                })?;
            }
            None if failed => {}
            None => other_tools::follow_in_trail(&mut self.session.trail, call, &cwd, self.scene.checkout()),
        }
        self.watch_follow_ups(&ended, steps.as_ref(), &errors)?;
        if failed {
            return self.after_failure(&ended, steps.as_ref(), status, &key, (&errors, &review));
        }
        // Neither where it ran nor how it ended is known, so it disproves no earlier failure.
        let is_vague = call.folder_hidden && status == CallStatus::Untold;
        if !is_vague {
            self.memory.end_streak(&key)?;
        }
        let insights = self.follow(&ended, steps.as_ref(), status, &[]);
        self.apply(insights, &[])?;
        if status == CallStatus::Zero && line.is_some() {
            self.close_awaited(call)?;
        }
        if let Some((command, line)) = command.zip(line).filter(|(_, line)| !line.only_reads())
            && (result.ending == Ending::Background || line.commands.iter().any(|command| command.background))
        {
            let (call, tool) = (digest::of(&[call.id.as_deref().unwrap_or_default()]), admit(&call.tool));
            let command = command.clipped(2000);
            push_bounded(&mut self.session.jobs, Job { call, tool, command, cwd, started: self.scene.now }, 6);
        }
        self.tell_model_remedies()
    }

    /// Counts the advice that this call follows, and that which it shows to have been followed in vain.
    fn watch_follow_ups(
        &mut self,
        ended: &Ended<'_>,
        steps: Option<&Steps>,
        errors: &[CallError],
    ) -> Result<(), M::Error> {
        let (follow_ups, mut counts) = (&mut self.session.follow_ups, Vec::new());
        if let Some((line, steps)) = ended.line.zip(steps) {
            for (command, &outcome) in line.commands.iter().zip(&steps.outcomes) {
                counts.extend(follow_ups.see_command(command, outcome));
            }
        } else if matches!(ended.call.kind, Kind::Edit | Kind::Write) && errors.is_empty() {
            counts.extend(ended.call.paths().flat_map(|path| follow_ups.see_edit(path)));
        }
        counts.extend(errors.iter().filter_map(|error| follow_ups.see_error(&error.diagnosis.observation.fingerprint)));
        self.count(counts)
    }

    /// Enters the call in the session's journal.
    fn follow(
        &mut self,
        ended: &Ended<'_>,
        steps: Option<&Steps>,
        status: CallStatus,
        failures: &[MetError],
    ) -> Vec<Insight> {
        let (scene, journal) = (self.scene, &mut self.session.journal);
        let sighting = Sighting {
            agent: &self.agent,
            root: scene.root,
            lookup: scene.lookup,
            line: ended.line,
            output: ended.output,
            failures,
        };
        match (ended.line.zip(steps), failures.first()) {
            (Some((line, steps)), _) => journal.follow(line, steps, status, &sighting),
            (None, Some(failed)) => journal.fail(failed, true, &sighting, Vec::new()),
            (None, None) => other_tools::follow(journal, ended.call, status, ended.cwd, &sighting),
        }
    }

    fn after_failure(
        &mut self,
        ended: &Ended<'_>,
        steps: Option<&Steps>,
        status: CallStatus,
        key: &str,
        (errors, review): (&[CallError], &Review),
    ) -> Result<Reply, M::Error> {
        let met: Vec<MetError> = errors.iter().map(|error| self.as_met(ended, error)).collect();
        let insights = self.follow(ended, steps, status, &met);
        let in_vain = self.apply(insights, errors)?;
        let waits = ended.line.map_or_else(|| other_tools::waits(&ended.call.tool), CommandLine::waits);
        let mut reply = self.tell_verdicts(review, ended)?;
        let may_pass = waits
            || status == CallStatus::TimedOut
            || !reply.flaky.is_empty()
            || errors.iter().any(|error| error.diagnosis.may_pass());
        for (position, (error, met)) in errors.iter().zip(&met).enumerate() {
            let is_against_it = |(fingerprint, attempt): &&(String, String)| {
                *fingerprint == met.symptom.fingerprint && !self.session.has_helped(attempt)
            };
            let failed = Failed {
                ended,
                key,
                failure: ended.failure(error.step, &error.output),
                diagnosis: &error.diagnosis,
                met,
                leads: position == 0,
                throwaway: ended.line.is_some() && self.session.journal.is_throwaway(&met.target),
                is_minor: error.is_minor && position > 0,
                may_pass,
                is_old: review.of_step(error.step).is_some_and(|judged| judged.verdicts.has_only_known()),
                tried: in_vain.iter().filter(is_against_it).map(|(_, attempt)| attempt.clone()).collect(),
                room: ADVICE_LIMIT.saturating_sub(reply.context.as_ref().map_or(0, |told| told.chars().count() + 1)),
            };
            reply.add(self.take_failure(failed)?);
        }
        Ok(reply)
    }

    pub(super) fn job_ended(&mut self, call: &str, result: &CallResult) -> Result<Reply, M::Error> {
        self.note_change("")?;
        self.session.trail.changes.note_anything();
        let started_by = digest::of(&[call]);
        let Some(index) = self.session.jobs.iter().position(|job| job.call == started_by) else {
            return Ok(Reply::default());
        };
        let job = self.session.jobs.remove(index);
        let input = [("command".to_owned(), job.command.as_str().into())].into_iter().collect();
        // Its raw input is gone, so the guard cannot know this call again.
        let call = Call {
            id: Some(call.to_owned()),
            tool: job.tool.to_string(),
            kind: Kind::Shell,
            input,
            folder_hidden: true,
            may_move_shell: false,
            permission_hidden: false,
        };
        self.after_call(&call, result, &job.cwd)
    }

    pub(super) fn agent_error(&mut self, message: &str) -> Result<Reply, M::Error> {
        let output = admit(&without_own_text(message));
        let failure = Failure::of(&output);
        let diagnosis = Diagnosis::of(&failure, self.scene.rules, &self.event.cwd, self.scene.lookup);
        self.memory.tally(Tally::Failure, self.scene.now)?;
        let lesson = self.count_failure(&diagnosis, "agent", None)?;
        Ok(Reply { fingerprint: lesson.map(|lesson| lesson.fingerprint), ..Reply::default() })
    }
}

/// Only a shell can hide a failure, so what another tool printed when it passed is not read.
fn output_to_read(result: &CallResult, status: CallStatus, line: Option<&CommandLine>) -> Redacted {
    let hides_work =
        |line: &CommandLine| line.commands.iter().any(|command| command.masked && steps::is_worker(command));
    let limit = match line {
        None if !status.is_failure() => return Redacted::default(),
        Some(line) if status == CallStatus::Zero && !hides_work(line) => PASSED_TEXT_LIMIT,
        _ => HOOK_TEXT_LIMIT,
    };
    let output = text::head_and_tail(&result.output, limit);
    let output = without_own_text(&output);
    match status {
        CallStatus::TimedOut if !output.contains("timed out") => admit(&format!("{output}\nCommand timed out")),
        _ if text::is_binary(&output) => Redacted::default(),
        _ => admit(&output),
    }
}

//! Learns from how a call ended.

use super::before_call::may_write;
use super::failure::Failed;
use super::{Turn, admit, other_tools};
use crate::base::{digest, push_bounded, text};
use crate::diagnose::Diagnosis;
use crate::diagnose::Failure;
use crate::event::{Call, CallResult, Ending, Kind, Reply};
use crate::guard::Stamps;
use crate::learn::{self, Invocation, Run, Sighting, Symptom};
use crate::memory::Memory;
use crate::memory::session::Job;
use crate::redact::Redacted;
use crate::shell::{self, Script};
use crate::steps::outcome::{self, Outcome};

impl<M: Memory> Turn<'_, M> {
    pub(super) fn after_call(&mut self, call: &Call, result: &CallResult, cwd: &str) -> Result<Reply, M::Error> {
        let command = call.command().map(admit);
        let script = command.as_deref().map(shell::parse);
        if outcome::is_own_call(&call.tool, script.as_ref()) {
            return Ok(Reply::default());
        }
        let output = text::head_and_tail(&result.output, super::HOOK_TEXT_LIMIT);
        let output = outcome::without_own_text(&output);
        let outcome = outcome::judge(script.as_ref(), result, &output);
        let repeated =
            outcome == Outcome::Failed && call.id.as_ref().is_some_and(|id| !self.session.is_first_report(id));
        if outcome == Outcome::NeverRan || repeated {
            return Ok(Reply::default());
        }
        let (key, cwd) = (self.call_key(call), admit(cwd));
        let failed_edit = outcome == Outcome::Failed && matches!(call.kind, Kind::Edit | Kind::Write);
        if may_write(call, script.as_ref()) && !failed_edit {
            self.note_change(&key)?;
        }
        let shell = command.as_ref().zip(script.as_ref());
        if outcome == Outcome::Failed {
            return self.after_failure(call, result, shell, &output, &cwd, &key);
        }
        self.memory.end_streak(&key)?;
        let sighting = Sighting {
            agent: &self.agent,
            root: self.scene.root,
            lookup: self.scene.lookup,
            output: &output,
            symptom: None,
        };
        let journal = &mut self.session.journal;
        let insights = match shell {
            Some((command, script)) => {
                journal.follow(&learn::runs(script, command, &cwd, outcome, "", &output), &sighting, &Stamps::default())
            }
            None => other_tools::follow(journal, call, outcome, &cwd, &sighting),
        };
        self.apply(insights, None)?;
        if outcome == Outcome::Passed && shell.is_some() {
            self.close_awaited(call)?;
        }
        if let Some((command, script)) = shell.filter(|(_, script)| !script.only_reads())
            && (result.ending == Ending::Background || script.parts.iter().any(|part| part.background))
        {
            let (call, tool) = (digest::of(&[call.id.as_deref().unwrap_or_default()]), admit(&call.tool));
            let command = command.clipped(2000);
            push_bounded(&mut self.session.jobs, Job { call, tool, command, cwd, started: self.scene.now }, 6);
        }
        self.tell_model_remedies()
    }

    fn after_failure(
        &mut self,
        call: &Call,
        result: &CallResult,
        shell: Option<(&Redacted, &Script)>,
        output: &str,
        cwd: &Redacted,
        key: &str,
    ) -> Result<Reply, M::Error> {
        let output = match result.ending {
            Ending::TimedOut if !output.contains("timed out") => admit(&format!("{output}\nCommand timed out")),
            _ if text::is_binary(output) => Redacted::default(),
            _ => admit(output),
        };
        let command = shell.map(|(command, _)| command);
        let failure = Failure { output: &output, command, exit_code: result.exit_code, hints: "" };
        let diagnosis = Diagnosis::of(&failure, self.scene.rules, cwd, self.scene.lookup);
        let symptom = Symptom::of(&diagnosis);
        let runs: Vec<Run<'_>> = shell.map_or_else(Vec::new, |(command, script)| {
            learn::runs(script, command, cwd, Outcome::Failed, &symptom.key_line, &output)
        });
        let target: Invocation = runs
            .iter()
            .find(|run| run.failed())
            .map_or_else(|| other_tools::invocation(call, cwd), |run| run.invocation.clone());
        let named_by_call =
            target.words.iter().map(|word| word.trim_matches(['"', '\'']).split("::").next().unwrap_or_default());
        let redirected = runs.iter().flat_map(|run| &run.part.redirects).filter(|redirect| !redirect.writes);
        let names =
            diagnosis.observation.files.iter().map(String::as_str).chain(diagnosis.explanation.subject.as_deref());
        let names = names.chain(named_by_call).chain(redirected.map(|redirect| redirect.file.text.as_str()));
        let files = Stamps::take(names, &target.folder, self.scene.lookup);

        let throwaway = shell.is_some() && self.session.journal.is_throwaway(&target);
        let (agent, scene) = (self.agent.as_str(), self.scene);
        let sighting =
            Sighting { agent, root: scene.root, lookup: scene.lookup, output: &output, symptom: Some(&symptom) };
        let insights = if runs.is_empty() {
            self.session.journal.fail(&target, true, &sighting, Vec::new(), &files)
        } else {
            self.session.journal.follow(&runs, &sighting, &files)
        };
        let tried = self.apply(insights, Some(&diagnosis))?;
        let waits = shell.map_or_else(|| other_tools::waits(&call.tool), |(_, script)| script.waits());
        let may_pass = waits || result.ending == Ending::TimedOut;
        let folder = &target.folder;
        self.take_failure(Failed {
            call,
            key,
            failure,
            diagnosis: &diagnosis,
            cwd,
            folder,
            files,
            throwaway,
            may_pass,
            tried,
        })
    }

    pub(super) fn job_ended(&mut self, call: &str, result: &CallResult) -> Result<Reply, M::Error> {
        self.note_change("")?;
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
        };
        self.after_call(&call, result, &job.cwd)
    }

    pub(super) fn agent_error(&mut self, message: &str) -> Result<Reply, M::Error> {
        let output = admit(&outcome::without_own_text(message));
        let failure = Failure { output: &output, command: None, exit_code: None, hints: "" };
        let diagnosis = Diagnosis::of(&failure, self.scene.rules, &self.event.cwd, self.scene.lookup);
        let lesson = self.count_failure(&diagnosis, "agent", None)?;
        Ok(Reply { fingerprint: lesson.map(|lesson| lesson.fingerprint), ..Reply::default() })
    }
}

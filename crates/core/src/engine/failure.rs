//! Counts a failure, and decides what to say about it.

use super::{Turn, admit};
use crate::correct::{self, Attempt};
use crate::diagnose::{Category, Confidence, Failure};
use crate::diagnosis::Diagnosis;
use crate::event::{Call, Evidence, Kind, RemedyRequest, Reply};
use crate::fix::Cure;
use crate::guard::{Stamps, Streak};
use crate::lesson::Lesson;
use crate::memory::{Memory, Speech, Tally};
use crate::recall::Recall;
use crate::redact::Redacted;
use crate::rules::Origin;
use crate::wording::{self, ADVICE_LIMIT, Note};
use crate::{push_bounded, text};

const MODEL_REMEDY_LIMIT: usize = 280;

pub(super) struct Failed<'a> {
    pub call: &'a Call,
    pub key: &'a str,
    pub failure: Failure<'a>,
    pub diagnosis: &'a Diagnosis,
    pub cwd: &'a str,
    /// Where the failing part ran, after any `cd`.
    pub folder: &'a str,
    pub files: Stamps,
    /// It ran code that the agent has just written.
    pub throwaway: bool,
    /// It is a poll or a wait, or was cut short.
    pub may_pass: bool,
    /// What was done since the error was last met.
    pub tried: Vec<String>,
}

/// What could be said about a failure.
struct Help {
    recall: Recall,
    corrected: Option<Redacted>,
    /// The line that tells the corrected command, or the nearest real path.
    correction: Option<String>,
    remedy: String,
}

impl<M: Memory> Turn<'_, M> {
    pub(super) fn take_failure(&mut self, failed: Failed<'_>) -> Result<Reply, M::Error> {
        let Diagnosis { finding, explanation } = failed.diagnosis;
        let mut lesson = self.count_failure(failed.diagnosis, &failed.call.tool, failed.failure.command)?;
        if self.scene.silent {
            return Ok(Reply::default());
        }
        let deserves_advice = !failed.throwaway || explanation.origin == Origin::Environment;
        let help = self.help(&failed, deserves_advice)?;
        let flaky = lesson.as_ref().is_some_and(|lesson| lesson.flaky);
        let looping = self.extend_streak(&failed, &help, flaky)?;

        let met = self.session.met(&finding.fingerprint, &self.agent);
        met.count += 1;
        let again = met.count >= 2 && (looping || deserves_advice && failed.diagnosis.identifies_a_fault());
        let error = if finding.key_line.is_empty() {
            "this failure".to_owned()
        } else {
            wording::short_error(&finding.key_line, 80)
        };
        let heading = if met.count >= 2 { format!("{error} has come back.") } else { format!("about {error}") };
        let mut note = Note::new(&heading, ADVICE_LIMIT);
        let mut reply = Reply { fingerprint: Some(finding.fingerprint.clone()), ..Reply::default() };
        let best = help.recall.fixes.first().map_or(0.0, |best| best.weight());
        for (rank, known) in help.recall.fixes.iter().take(2).enumerate() {
            let (line, told) = wording::fix_line(known);
            let leads = rank == 0 || !reply.fixes.is_empty() && known.weight() * 2.0 >= best;
            // The second occurrence repeats the best fix once, in case it went unread.
            let news = leads && (met.is_news(&known.fix.id) || rank == 0 && again && met.count == 2);
            if news && note.add(&line) {
                reply.fixes.push(told);
            }
            if rank == 0
                && let Some(line) = help.correction.as_ref().filter(|line| met.is_news(line) || again && met.count == 2)
            {
                note.add(line);
            }
        }
        if let Some(line) = help.correction.as_ref().filter(|_| help.recall.fixes.is_empty())
            && (met.is_news(line) || again && met.count == 2)
        {
            note.add(line);
        }
        let rule_knows = explanation.confidence > Confidence::Low;
        let has_proven_fix = help.recall.fixes.iter().any(|known| known.fix.evidence != Evidence::Stated);
        if again && (looping || rule_knows || failed.tried.is_empty()) && !has_proven_fix && met.is_news("remedy") {
            note.add(&help.remedy);
        }
        // One edit that did not help is ordinary work; it is news once the error keeps returning.
        met.note_tried(failed.tried);
        let sunk = help.recall.sunk.iter().map(|known| wording::quoted(&known.fix.cure.text(), 100));
        let in_vain: Vec<String> = met.tried.iter().cloned().chain(sunk).collect();
        if again && (met.count >= 3 || !note.is_empty()) {
            let news: Vec<String> = in_vain.into_iter().filter(|tried| met.is_news(tried)).take(4).collect();
            if !news.is_empty() {
                note.add(&format!("Tried in vain: {}", news.join(", ")));
            }
        }
        reply.corrected_command = help.corrected;
        reply.context = note.finish();
        if let Some(text) = &reply.context {
            self.log(Speech::Advice, Some(failed.call), Some(&finding.fingerprint), text)?;
            if self.session.journal.note_advice(&finding.fingerprint) {
                self.memory.tally(Tally::Advised, self.scene.now)?;
            }
        }
        if let Some(lesson) = lesson.as_mut().filter(|_| deserves_advice && !has_proven_fix) {
            reply.remedy_request = self.ask_model(lesson, failed.diagnosis)?;
        }
        Ok(reply)
    }

    /// A failure that printed nothing makes no lesson.
    pub(super) fn count_failure(
        &mut self,
        diagnosis: &Diagnosis,
        tool: &str,
        command: Option<&Redacted>,
    ) -> Result<Option<Lesson>, M::Error> {
        let (finding, now) = (&diagnosis.finding, self.scene.now);
        self.memory.tally(Tally::Failure, now)?;
        if finding.key_line.is_empty() {
            return Ok(None);
        }
        let known = self.memory.lesson(&finding.fingerprint)?;
        let mut lesson = known.unwrap_or_else(|| Lesson::blank(&finding.fingerprint, finding.stack, now));
        lesson.describe(diagnosis, &admit(tool), command);
        lesson.count_occurrence(diagnosis, !self.session.has_met(&finding.fingerprint), now);
        self.session.met(&finding.fingerprint, &self.agent);
        self.memory.save_lesson(&lesson)?;
        Ok(Some(lesson))
    }

    fn help(&self, failed: &Failed<'_>, deserves_advice: bool) -> Result<Help, M::Error> {
        let (scene, diagnosis, Failure { command, output, exit_code, .. }) =
            (self.scene, failed.diagnosis, failed.failure);
        let recall = if deserves_advice && diagnosis.identifies_a_fault() {
            Recall::of(self.memory, diagnosis, command, &|| (scene.place)(failed.folder), scene.now)?
        } else {
            Recall::default()
        };
        let (cwd, root, lookup) = (failed.cwd, scene.root, scene.lookup);
        let corrected = command.and_then(|command| {
            recall
                .corrected(command)
                .or_else(|| correct::command(&Attempt { command, output, exit_code, cwd, root, lookup }))
        });
        let missing = failed
            .call
            .paths()
            .next()
            .filter(|_| failed.call.kind != Kind::Write && diagnosis.explanation.category == Category::Fs);
        let nearest = missing.and_then(|path| correct::path(&admit(path), cwd, root, lookup));
        let correction = match (&corrected, command, nearest) {
            (Some(corrected), Some(command), _) => wording::command_line(corrected, command),
            (_, _, Some(path)) => Some(format!("The nearest real path is {}", wording::quoted(&path, 300))),
            _ => None,
        };
        let remedy = wording::remedy_line(&diagnosis.explanation.fix, diagnosis.explanation.from_project);
        Ok(Help { recall, corrected, correction, remedy })
    }

    /// Returns whether the same call has just failed in the same way.
    fn extend_streak(&self, failed: &Failed<'_>, help: &Help, flaky: bool) -> Result<bool, M::Error> {
        let Diagnosis { finding, explanation } = failed.diagnosis;
        let (settings, now) = (&self.scene.settings.guard, self.scene.now);
        let may_pass = explanation.origin.may_pass() || explanation.category == Category::Timeout;
        if may_pass || failed.may_pass || flaky {
            return self.memory.end_streak(failed.key).map(|()| false);
        }
        let earlier = self.memory.streak(failed.key)?;
        let mut streak = Streak::after_failure(earlier, failed.failure.output, failed.files.clone(), settings, now);
        let fix = help.recall.fixes.first().map(|known| wording::fix_line(known).0);
        let lines = [fix.as_ref().or(Some(&help.remedy)), help.correction.as_ref()];
        let lines: Vec<String> = lines.into_iter().flatten().map(|line| format!("- {line}")).collect();
        streak.advice = Redacted::derived(lines.join("\n"));
        (streak.fingerprint, streak.message) = (finding.fingerprint.clone(), finding.key_line.clone());
        self.memory.save_streak(failed.key, &streak)?;
        Ok(streak.recent_failures(settings, now) >= 2)
    }

    fn ask_model(&self, lesson: &mut Lesson, diagnosis: &Diagnosis) -> Result<Option<RemedyRequest>, M::Error> {
        let model = &self.scene.settings.model;
        let wanted = if self.event.client.as_deref() == Some("dsh") { model.harness } else { model.endpoint.is_some() };
        if !wanted || lesson.model_asked || lesson.count < 2 || !diagnosis.identifies_a_fault() {
            return Ok(None);
        }
        lesson.model_asked = true;
        self.memory.save_lesson(lesson)?;
        let command = lesson.command.as_ref().map(|command| format!("Command: {command}\n")).unwrap_or_default();
        let error = crate::paths::impersonal(&text::head_and_tail(&diagnosis.finding.context, 2000), self.scene.root);
        let prompt =
            Redacted::derived(format!("Tool: {}\nStack: {}\n{command}Error:\n{error}", lesson.tool, lesson.stack));
        Ok(Some(RemedyRequest { fingerprint: lesson.fingerprint.clone(), system: wording::REMEDY_SYSTEM, prompt }))
    }

    /// Only an answer that Moth asked for is taken.
    pub(super) fn take_model_remedy(&mut self, fingerprint: &str, answer: &str) -> Result<Reply, M::Error> {
        if let Some(mut lesson) = self.memory.lesson(fingerprint)?.filter(|lesson| lesson.model_asked) {
            let cure = Cure::described(Redacted::derived(text::one_line(&admit(answer), MODEL_REMEDY_LIMIT)));
            lesson.fix_for(&cure, Evidence::Stated, self.scene.now);
            self.memory.save_lesson(&lesson)?;
            push_bounded(&mut self.session.untold, fingerprint.to_owned(), 4);
        }
        Ok(Reply::default())
    }

    /// Tells a model's answer that came in after its call had ended, if the error is still open.
    pub(super) fn tell_model_remedies(&mut self) -> Result<Reply, M::Error> {
        let Some(fingerprint) = self.session.untold.pop() else { return Ok(Reply::default()) };
        let open = |lesson: &Lesson| lesson.status == crate::lesson::Status::Open;
        let Some(lesson) = self.memory.lesson(&fingerprint)?.filter(open) else { return Ok(Reply::default()) };
        let mut note = Note::new(&format!("about {}", wording::short_error(&lesson.message, 80)), ADVICE_LIMIT);
        let mut pool = crate::recall::Pool::default();
        pool.add_lesson(lesson, true);
        let mut reply = Reply::default();
        let met = self.session.met(&fingerprint, &self.agent);
        let stated = pool
            .rank(&Default::default, self.scene.now)
            .fixes
            .into_iter()
            .find(|known| known.fix.evidence == Evidence::Stated);
        if let Some(known) = stated.filter(|known| met.is_news(&known.fix.id)) {
            let (line, told) = wording::fix_line(&known);
            reply.fixes.extend(note.add(&line).then_some(told));
        }
        reply.context = note.finish();
        if let Some(text) = &reply.context {
            self.log(Speech::Advice, None, Some(&fingerprint), text)?;
            reply.fingerprint = Some(fingerprint);
        }
        Ok(reply)
    }
}

//! Writes the journal's insights into the lessons.

use super::Turn;
use super::errors::CallError;
use crate::advise::recall::Recall;
use crate::base::{push_bounded, text};
use crate::diagnose::Diagnosis;
use crate::event::{Call, Evidence};
use crate::learn::{Insight, Recovery};
use crate::memory::fix::{Cure, Fix};
use crate::memory::identity;
use crate::memory::lesson::{Lesson, Status};
use crate::memory::{Memory, Tally};
use crate::redact::redact;

impl<M: Memory> Turn<'_, M> {
    /// Returns what was tried in vain against the errors that this call met, each with its error's fingerprint.
    pub(super) fn apply(
        &mut self,
        insights: Vec<Insight>,
        errors: &[CallError],
    ) -> Result<Vec<(String, String)>, M::Error> {
        let (mut in_vain, mut helped) = (Vec::new(), Vec::new());
        for insight in insights {
            match insight {
                Insight::Recovered(recovery) => {
                    self.update(&recovery.fingerprint, |turn, lesson| turn.take_recovery(lesson, &recovery))?;
                    helped.extend(recovery.cures.iter().map(|(cure, _)| cure.text()));
                    self.credited.push(recovery.fingerprint);
                }
                Insight::GaveWay { fingerprint, cures } => {
                    self.update(&fingerprint, |turn, lesson| turn.credit_provisionally(lesson, &cures))?;
                    helped.extend(cures.iter().map(Cure::text));
                }
                Insight::Withdrawn { fingerprint, cures } => self.update(&fingerprint, |turn, lesson| {
                    turn.withdraw(lesson, &cures);
                    Ok(())
                })?,
                Insight::Persisted { fingerprint, cures, ran, tried } => {
                    if let Some(error) =
                        errors.iter().find(|error| error.diagnosis.observation.fingerprint == fingerprint)
                    {
                        self.demote(&error.diagnosis, &cures, &ran)?;
                    }
                    in_vain.extend(tried.into_iter().map(|attempt| (fingerprint.clone(), attempt)));
                }
            }
        }
        // What cured one error of a run was never meant for the others.
        in_vain.retain(|(_, attempt)| !helped.iter().any(|cure| cure.contains(attempt.as_str())));
        Ok(in_vain)
    }

    fn take_recovery(&mut self, lesson: &mut Lesson, recovery: &Recovery) -> Result<(), M::Error> {
        let Recovery { passed, ran, .. } = recovery;
        for (cure, clear) in &recovery.cures {
            let counted = self.session.take_provisional(&lesson.fingerprint, &cure.id());
            if let Some(fix) = self.credit(lesson, cure, &passed.folder, !counted)? {
                fix.clear |= clear;
                let tellable = !passed.abridged && !passed.tool;
                fix.passed = tellable.then(|| redact(&text::one_line(&passed.text(), 200)));
            }
        }
        for fix in lesson.fixes.iter_mut().filter(|fix| was_followed(fix, ran)) {
            (fix.worked, fix.time, fix.clear) = (fix.worked + 1, self.scene.now, true);
            fix.evidence = fix.evidence.max(Evidence::Observed);
            fix.add_session(&self.key);
        }
        lesson.flaky = recovery.flaky || lesson.flaky && !lesson.fixes.iter().any(Fix::is_confirmed);
        lesson.calls += recovery.cost as u32;
        if recovery.advised {
            self.memory.tally(Tally::GoneAfterAdvice, self.scene.now)?;
        }
        self.close(lesson)
    }

    fn credit_provisionally(&mut self, lesson: &mut Lesson, cures: &[Cure]) -> Result<(), M::Error> {
        for cure in cures {
            let id = cure.id();
            let has_worked = lesson.fixes.iter().any(|fix| fix.is(cure) && fix.sessions.contains(&self.key));
            if !has_worked && let Some(fix) = self.credit(lesson, cure, &self.event.cwd, true)? {
                fix.clear = true;
                self.session.note_provisional(&lesson.fingerprint, &id);
            }
        }
        Ok(())
    }

    fn withdraw(&mut self, lesson: &mut Lesson, cures: &[Cure]) {
        for cure in cures.iter().filter(|cure| self.session.take_provisional(&lesson.fingerprint, &cure.id())) {
            for fix in lesson.fixes.iter_mut().filter(|fix| fix.is(cure)) {
                fix.worked = fix.worked.saturating_sub(1);
                fix.sessions.retain(|session| *session != self.key);
            }
            lesson.fixes.retain(|fix| !fix.is(cure) || fix.worked > 0);
        }
    }

    /// A call that failed in an earlier session has passed. Nobody saw why, so nothing gets the credit.
    pub(super) fn close_awaited(&mut self, call: &Call) -> Result<(), M::Error> {
        let awaited = self.memory.take_awaited(&self.lasting_key(call))?;
        awaited.map_or(Ok(()), |fingerprint| self.update(&fingerprint, |turn, lesson| turn.close(lesson)))
    }

    fn close(&self, lesson: &mut Lesson) -> Result<(), M::Error> {
        let was = std::mem::replace(&mut lesson.status, Status::Fixed);
        if was == Status::Open { self.memory.tally(Tally::Fixed, self.scene.now) } else { Ok(()) }
    }

    fn update(
        &mut self,
        fingerprint: &str,
        change: impl FnOnce(&mut Self, &mut Lesson) -> Result<(), M::Error>,
    ) -> Result<(), M::Error> {
        let Some(mut lesson) = self.memory.lesson(fingerprint)? else { return Ok(()) };
        change(self, &mut lesson)?;
        self.memory.save_lesson(&lesson)
    }

    fn credit<'l>(
        &self,
        lesson: &'l mut Lesson,
        cure: &Cure,
        folder: &str,
        count: bool,
    ) -> Result<Option<&'l mut Fix>, M::Error> {
        if cure.answers_to(&self.memory.forgotten(&lesson.fingerprint)?) {
            return Ok(None);
        }
        let fix = lesson.fix_for(cure, Evidence::Observed, self.scene.now);
        fix.worked += u32::from(count);
        fix.add_session(&self.key);
        if self.scene.now >= fix.time {
            (fix.cure, fix.place, fix.time) = (cure.clone(), (self.scene.place)(folder), self.scene.now);
        }
        Ok(Some(fix))
    }

    /// Counts a failure against each known fix that was followed, wherever it is kept.
    fn demote(&mut self, diagnosis: &Diagnosis, cures: &[Cure], ran: &[String]) -> Result<(), M::Error> {
        if cures.is_empty() && ran.is_empty() {
            return Ok(());
        }
        // Any other edit of the same file is another attempt.
        let is_this = |fix: &Fix, cure: &Cure| match cure {
            Cure::Edit { excerpt, .. } => excerpt.is_some() && fix.cure.text() == cure.text(),
            _ => fix.is(cure) || fix.cure.text() == cure.text(),
        };
        let known = Recall::of(self.memory, diagnosis, None, &Default::default, self.scene.now)?.fixes;
        let followed = |fix: &&Fix| cures.iter().any(|cure| is_this(fix, cure)) || was_followed(fix, ran);
        let failed: Vec<&Fix> = known.iter().map(|known| &known.fix).filter(followed).collect();
        if failed.is_empty() {
            return Ok(());
        }
        self.update(&diagnosis.observation.fingerprint, |turn, lesson| {
            for fix in failed {
                lesson.fix_for(&fix.cure, fix.evidence, turn.scene.now).failed += 1;
                push_bounded(&mut turn.session.met(&lesson.fingerprint, &turn.agent).failed_fixes, fix.id.clone(), 8);
            }
            Ok(())
        })
    }
}

/// Whether a fix in somebody's words names, in backticks, one of the commands that ran.
fn was_followed(fix: &Fix, ran: &[String]) -> bool {
    let Cure::Described { text, .. } = &fix.cure else { return false };
    let named =
        text.split('`').skip(1).step_by(2).chain([text.as_str()]).filter(|code| code.contains(' ')).map(identity::gist);
    named.into_iter().any(|named| ran.iter().any(|command| identity::gist(command) == named))
}

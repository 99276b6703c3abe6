//! Writes the journal's insights into the lessons.

use super::Turn;
use crate::diagnosis::Diagnosis;
use crate::event::{Call, Evidence};
use crate::fix::{Cure, Fix};
use crate::learn::{self, Insight};
use crate::lesson::{Lesson, Status};
use crate::memory::{Memory, Tally};
use crate::recall::Recall;
use crate::redact::Redacted;
use crate::{push_bounded, text};

impl<M: Memory> Turn<'_, M> {
    /// Returns what was tried in vain against `present`, the error that this call met.
    pub(super) fn apply(
        &mut self,
        insights: Vec<Insight>,
        present: Option<&Diagnosis>,
    ) -> Result<Vec<String>, M::Error> {
        let mut in_vain = Vec::new();
        for insight in insights {
            match insight {
                Insight::Ended { fingerprint, cures, passed, flaky, advised, ran } => {
                    self.update(&fingerprint, |turn, lesson| {
                        for (cure, clear) in &cures {
                            let seen_before = turn.session.take_provisional(&fingerprint, &cure.id());
                            if let Some(fix) = turn.credit(lesson, cure, &passed.folder, !seen_before)? {
                                fix.clear |= clear;
                                fix.passed = Some(Redacted::derived(text::one_line(&passed.text(), 200)))
                                    .filter(|_| !passed.abridged);
                            }
                        }
                        for fix in lesson.fixes.iter_mut().filter(|fix| was_followed(fix, &ran)) {
                            (fix.worked, fix.time, fix.clear) = (fix.worked + 1, turn.scene.now, true);
                            fix.evidence = fix.evidence.max(Evidence::Observed);
                            fix.add_session(&turn.key);
                        }
                        lesson.flaky = flaky || lesson.flaky && !lesson.fixes.iter().any(Fix::is_confirmed);
                        lesson.calls += ran.len() as u32 - 1;
                        turn.close(lesson)
                    })?;
                    if advised {
                        self.memory.tally(Tally::GoneAfterAdvice, self.scene.now)?;
                    }
                    self.credited.push(fingerprint);
                }
                Insight::GaveWay { fingerprint, cures } => self.update(&fingerprint, |turn, lesson| {
                    for cure in &cures {
                        let earlier = lesson
                            .fixes
                            .iter()
                            .find(|fix| fix.id == cure.id())
                            .is_some_and(|fix| fix.sessions.contains(&turn.key));
                        if !earlier && let Some(fix) = turn.credit(lesson, cure, &turn.event.cwd, true)? {
                            fix.clear = true;
                            turn.session.note_provisional(&fingerprint, &fix.id);
                        }
                    }
                    Ok(())
                })?,
                Insight::Withdrawn { fingerprint, cures } => self.update(&fingerprint, |turn, lesson| {
                    for id in cures.iter().map(Cure::id).filter(|id| turn.session.take_provisional(&fingerprint, id)) {
                        for fix in lesson.fixes.iter_mut().filter(|fix| fix.id == id) {
                            fix.worked = fix.worked.saturating_sub(1);
                            fix.sessions.retain(|session| *session != turn.key);
                        }
                        lesson.fixes.retain(|fix| fix.id != id || fix.worked > 0);
                    }
                    Ok(())
                })?,
                Insight::Persisted { cures, ran, tried } => {
                    if let Some(diagnosis) = present {
                        self.demote(diagnosis, &cures, &ran)?;
                    }
                    in_vain.extend(tried);
                }
            }
        }
        Ok(in_vain)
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
        if self.memory.is_forgotten(&lesson.fingerprint, &cure.id())? {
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
        if cures.is_empty() && ran.iter().all(String::is_empty) {
            return Ok(());
        }
        // Any other edit of the same file is another attempt.
        let is_this = |fix: &Fix, cure: &Cure| match cure {
            Cure::Edit { excerpt, .. } => excerpt.is_some() && fix.cure.text() == cure.text(),
            _ => fix.id == cure.id() || fix.cure.text() == cure.text(),
        };
        let known = Recall::of(self.memory, diagnosis, None, &Default::default, self.scene.now)?.fixes;
        let followed = |fix: &&Fix| cures.iter().any(|cure| is_this(fix, cure)) || was_followed(fix, ran);
        let failed: Vec<&Fix> = known.iter().map(|known| &known.fix).filter(followed).collect();
        if failed.is_empty() {
            return Ok(());
        }
        self.update(&diagnosis.finding.fingerprint, |turn, lesson| {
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
        text.split('`').skip(1).step_by(2).chain([text.as_str()]).filter(|code| code.contains(' ')).map(learn::gist);
    named.into_iter().any(|named| ran.iter().any(|command| !command.is_empty() && learn::gist(command) == named))
}

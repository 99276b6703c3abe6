//! `mnemosyne_learn`: a lesson that a model states.

use moth_core::base::text;
use moth_core::diagnose::Diagnosis;
use moth_core::diagnose::Failure;
use moth_core::event::Evidence;
use moth_core::memory::Memory;
use moth_core::memory::fix::Cure;
use moth_core::memory::lesson::Lesson;
use moth_core::redact::redact;

use crate::analyses::admit_field;
use crate::database::Access;
use crate::views::{self, LessonView};
use crate::{Error, Result, Store, disk, project_rules};

impl Store {
    /// The remedy stays marked as unverified until a run bears it out.
    pub fn state_lesson(&mut self, tool: &str, error: &str, remedy: &str) -> Result<LessonView> {
        let (tool, cure) = (admit_field("tool", tool)?, Cure::described(admit_field("remedy", remedy)?));
        let output = redact(&text::head_and_tail(error, moth_core::engine::HOOK_TEXT_LIMIT));
        let failure = Failure { output: &output, command: None, exit_code: None, hints: "" };
        let diagnosis =
            Diagnosis::of(&failure, &project_rules::load(&self.project().root).0, &self.site.root, &disk::lookup());
        let observation = &diagnosis.observation;
        if observation.key_line.is_empty() {
            return Err(Error::Refused("`error` is empty; quote the error as the tool printed it".to_owned()));
        }
        self.with_team(Access::Write, |work| {
            let (ledger, now) = (&work.ledger, work.ledger.now);
            if cure.answers_to(&ledger.forgotten(&observation.fingerprint)?) {
                return Err(Error::Refused("the user has removed that remedy for this error".to_owned()));
            }
            let mut lesson = ledger.lesson(&observation.fingerprint)?.unwrap_or_else(|| {
                let mut lesson = Lesson::blank(&observation.fingerprint, observation.stack, now);
                lesson.describe(&diagnosis, &tool, None);
                lesson
            });
            lesson.fix_for(&cure, Evidence::Stated, now);
            ledger.save_lesson(&lesson)?;
            views::lesson_view(ledger, &observation.fingerprint)
        })
    }
}

//! Which fixes and entries of the playbook go to the team.

use super::hold::Hold;
use super::publish::{Publication, Trial, impersonal};
use crate::advise::handout::Handout;
use crate::base::digest;
use crate::event::Evidence;
use crate::memory::cure::Cure;
use crate::memory::fix::Fix;
use crate::memory::lesson::Lesson;
use crate::playbook::{Item, Shelf};
use crate::redact::personal::OwnFolders;
use crate::redact::{Redacted, redact};

/// Who asks for a lesson to be shared. The more deliberate the request, the more goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mandate {
    /// The setting `share = "confirmed"`: only what has worked in two sessions.
    Setting,
    /// A user shares everything.
    All,
    /// A user names this one, so no [`Hold`] applies.
    Named,
}

pub struct Sharing<'a> {
    pub mandate: Mandate,
    pub salt: &'a str,
    pub own: OwnFolders<'a>,
    pub handout: &'a Handout<'a>,
    pub now: f64,
}

/// The signs by which a fix that is in the team file already is known there.
pub struct Candidate<'a> {
    pub fingerprint: &'a str,
    /// The same every time, so that a record written twice counts once.
    pub record_id: &'a str,
    /// The id that the fix has when it is read from the file, whoever wrote it.
    pub fix_id: &'a str,
    /// The lesson says that this record has been written.
    pub was_shared: bool,
}

#[derive(Default)]
pub struct Selection {
    pub publications: Vec<Publication>,
    /// The records whose words a user has changed since.
    pub outdated: Vec<String>,
    pub held: Vec<(Redacted, Hold)>,
}

/// What the playbook file says of an entry's id.
#[derive(Clone, Copy)]
pub enum InFile<'a> {
    Nothing,
    Entry(&'a Item),
    Withdrawn,
}

pub enum Fate {
    /// It goes in this form.
    Goes(Box<Item>),
    Held(Hold),
    /// The team has it, or has no use for it.
    Stays,
}

impl Sharing<'_> {
    /// Picks the fixes to add to the team file, and notes their records in `lesson`.
    pub fn select<E>(
        &self,
        lesson: &mut Lesson,
        only_fix: Option<&str>,
        mut is_in_file: impl FnMut(&Candidate<'_>) -> Result<bool, E>,
    ) -> Result<Selection, E> {
        let mut selection = Selection::default();
        for index in 0..lesson.fixes.len() {
            let fix = &lesson.fixes[index];
            if only_fix.is_some_and(|only| only != fix.id) || !self.is_proven(fix, lesson) {
                continue;
            }
            let id = self.record_id(fix, lesson);
            let mut general = fix.clone();
            general.leave_its_task(None);
            let text = impersonal(&general.cure.text(), self.own);
            let candidate = Candidate {
                fingerprint: &lesson.fingerprint,
                record_id: &id,
                fix_id: &Cure::described(text.clone()).id(),
                was_shared: fix.records.contains(&id),
            };
            if is_in_file(&candidate)? {
                continue;
            }
            let hold = || Hold::of_fix(fix, &general.cure.text(), lesson, self.own, self.handout);
            if let Some(hold) = (self.mandate != Mandate::Named).then(hold).flatten() {
                selection.held.push((text, hold));
                continue;
            }
            selection.publications.push(Publication::of(self.trial(fix, &id, text), lesson, self.own));
            let fix = &mut lesson.fixes[index];
            if fix.reworded {
                selection.outdated.extend(fix.records.iter().filter(|earlier| **earlier != id).cloned());
            }
            if !fix.records.contains(&id) {
                fix.records = vec![id];
            }
        }
        Ok(selection)
    }

    pub fn fate_of(&self, item: &Item, in_file: InFile<'_>, is_muted: bool) -> Fate {
        let Some(carried) = item.carried(&|text| redact(&self.own.scrub(text))) else { return Fate::Stays };
        let is_named = self.mandate == Mandate::Named;
        let is_news = match in_file {
            InFile::Nothing => true,
            InFile::Withdrawn => is_named,
            InFile::Entry(teams) if teams.text() != carried.text() => is_named || item.time() > teams.time(),
            // The team's copy of a failure runs out unless it is borne out again.
            InFile::Entry(teams) => {
                item.shelf() != Shelf::Recipes && item.time() - teams.time() > item.shelf().life() / 2.0
            }
        };
        if !is_news || !is_named && (is_muted || item.weight() == 0) {
            return Fate::Stays;
        }
        match Hold::of_item(item, self.own, self.handout) {
            Some(hold) if !is_named => Fate::Held(hold),
            _ => Fate::Goes(Box::new(carried)),
        }
    }

    /// A fix that another branch's file has gets the same id here, so it counts once when the two are merged.
    fn record_id(&self, fix: &Fix, lesson: &Lesson) -> String {
        match &fix.records[..] {
            _ if fix.reworded => digest::of(&[self.salt, &lesson.fingerprint, &fix.id, &fix.cure.text()]),
            [only] => only.clone(),
            _ => digest::of(&[self.salt, &lesson.fingerprint, &fix.id]),
        }
    }

    fn trial(&self, fix: &Fix, id: &str, text: Redacted) -> Trial {
        let (verification, notes) = (fix.cure.verification().cloned(), fix.cure.notes().cloned());
        Trial {
            id: id.to_owned(),
            analysis_id: redact(id),
            fix: text,
            verification: verification.or(fix.passed.clone()).unwrap_or_else(|| redact("the call that had failed")),
            notes,
            worked: true,
            evidence: fix.evidence,
            place: fix.place.clone(),
            time: self.now,
        }
    }

    fn is_proven(&self, fix: &Fix, lesson: &Lesson) -> bool {
        let was_seen_to_work = fix.evidence != Evidence::Stated && fix.worked > 0 && fix.is_supported();
        let is_wanted = self.mandate == Mandate::Named || !fix.muted && !lesson.muted;
        // What seems to cure a flaky error may be chance.
        let needs_second_session = lesson.flaky || self.mandate == Mandate::Setting;
        was_seen_to_work && is_wanted && (fix.is_confirmed() || !needs_second_session)
    }
}

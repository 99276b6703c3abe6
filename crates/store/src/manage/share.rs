//! Copies fixes that hooks saw work into the team file.

use moth_core::base::digest;
use moth_core::event::Evidence;
use moth_core::memory::Memory;
use moth_core::memory::fix::Fix;
use moth_core::memory::lesson::Lesson;
use moth_core::redact::redact;
use moth_core::shell::Risk;
use serde::Serialize;

use crate::database::{Access, bodies};
use crate::store::Work;
use crate::team::file;
use crate::team::record::{self, Entry};
use crate::{Result, Store, views};

#[derive(Debug, Default, Serialize)]
pub struct Shared {
    /// How many records were added.
    pub shared: usize,
    /// The lessons with a risky fix, which is shared only when its lesson is named.
    pub held_back: Vec<String>,
    pub memory_path: String,
}

impl Store {
    /// Shares one lesson's working fixes, or every lesson's.
    pub fn share(&mut self, id: Option<&str>) -> Result<Shared> {
        let copied = self.with_team(Access::MostlyRead, |work| {
            let lessons = match id {
                Some(id) => Vec::from_iter(work.ledger.lesson(&views::resolve_id(&work.ledger, id)?)?),
                None => bodies(
                    work.ledger.connection,
                    "SELECT body FROM lessons WHERE body LIKE '%\"evidence\":\"observed\"%'",
                    [],
                )?,
            };
            copy(work, lessons, id.is_some(), Fix::is_supported)
        })?;
        copied.sync()
    }

    pub(crate) fn share_confirmed(&mut self, fingerprints: &[String]) -> Result<Shared> {
        let copied = self.with_team(Access::MostlyRead, |work| {
            let lessons = fingerprints.iter().filter_map(|fingerprint| work.ledger.lesson(fingerprint).transpose());
            copy(work, lessons.collect::<Result<_>>()?, false, |fix| fix.is_supported() && fix.is_confirmed())
        })?;
        copied.sync()
    }
}

struct Copied(Shared, Option<file::Appended>);

impl Copied {
    fn sync(self) -> Result<Shared> {
        self.1.map(file::Appended::sync).transpose().map(|_| self.0)
    }
}

fn copy(work: &Work<'_>, lessons: Vec<Lesson>, risky_too: bool, is_proven: fn(&Fix) -> bool) -> Result<Copied> {
    let path = work.site.project.moth_folder().join(file::RECORDS);
    let (mut shared, mut lines) =
        (Shared { memory_path: path.to_string_lossy().into_owned(), ..Shared::default() }, Vec::new());
    let mut in_file = work
        .ledger
        .connection
        .prepare("SELECT 1 FROM team WHERE root = ? AND fingerprint = ? AND (id = ? OR fix = ?)")?;
    for lesson in &lessons {
        let (mut updated, earlier) = (lesson.clone(), lines.len());
        // What seems to cure a flaky error may be chance.
        let is_sound = |fix: &Fix| fix.worked > 0 && is_proven(fix) && (!lesson.flaky || fix.is_confirmed());
        for fix in updated.fixes.iter_mut().filter(|fix| fix.evidence == Evidence::Observed && is_sound(fix)) {
            // The same id every time, so that a record written twice counts once.
            let id = digest::of(&[work.salt, &lesson.fingerprint, &fix.id]);
            let text = record::impersonal(&fix.cure.text(), &work.site.root);
            let as_described = moth_core::memory::fix::Cure::described(text.clone()).id();
            if in_file.exists([work.ledger.root, &lesson.fingerprint, &id, &as_described])?
                || is_being_indexed(work, fix, &id)?
            {
                continue;
            }
            if fix.cure.risk() > Risk::None && !risky_too {
                shared.held_back.push(views::short_id(&lesson.fingerprint));
                continue;
            }
            let verification = fix.passed.clone().unwrap_or_else(|| redact("the call that had failed"));
            let entry = Entry {
                id: &id,
                analysis_id: &redact(&id),
                lesson,
                fix: &text,
                verification: &verification,
                notes: None,
                worked: true,
                evidence: Evidence::Observed,
                place: &fix.place,
                time: work.ledger.now,
            };
            lines.push(serde_json::json!(entry.written(&work.site.root)));
            fix.records = vec![id];
        }
        // This takes the write lock before the file is touched, and starts afresh if another process came first.
        if lines.len() > earlier {
            work.ledger.save_lesson(&updated)?;
        }
    }
    let appended = (!lines.is_empty()).then(|| file::append(work.site, file::RECORDS, &lines)).transpose()?;
    shared.held_back.dedup();
    Ok(Copied(Shared { shared: lines.len(), ..shared }, appended))
}

/// Another process may have shared the fix since the index was refreshed.
fn is_being_indexed(work: &Work<'_>, fix: &Fix, id: &str) -> Result<bool> {
    Ok(fix.records.iter().any(|record| record == id) && file::read(&work.site.project, file::RECORDS, 0)?.contains(id))
}

//! Lessons with their evidence, from this machine and from the team file.

use jiff::Timestamp;
use moth_core::advise::recall::Recalled;
use moth_core::advise::wording;
use moth_core::base::settings::GuardSettings;
use moth_core::diagnose::{Category, Failure, Stack};
use moth_core::event::Evidence;
use moth_core::manage::Refusal;
use moth_core::manage::lessons::{Standing, date_by_records, kindred_fixes, own_fixes, short_id};
use moth_core::memory::fix::Place;
use moth_core::memory::lesson::{self, Lesson};
use moth_core::memory::{Memory, Query, TeamRecord};
use moth_core::redact::{Redacted, redact};
use moth_core::tools::Risk;
use moth_store::{Access, BanScope, Ledger, Store, settings, timestamp};
use serde::Serialize;

use crate::actions::scene::diagnoser;
use crate::actions::{Result, resolve_id, with_team};

#[derive(Clone, Debug, Serialize)]
pub struct Status {
    pub project: String,
    /// What its memory is known by: its remote, or else its folder.
    pub repository: Redacted,
    pub guard: GuardSettings,
    pub forbidden: Vec<Redacted>,
    /// Those of the bans that hold in every checkout.
    pub forbidden_in_repository: Vec<Redacted>,
    /// What is wrong in the settings files, and therefore not in force.
    pub ignored_settings: Vec<String>,
    /// How many lessons there are, listed or not.
    pub total: usize,
    /// The latest first.
    pub lessons: Vec<LessonView>,
}

#[derive(Clone, Debug, Serialize)]
pub struct LessonView {
    pub id: String,
    pub fingerprint: String,
    pub signature: String,
    pub tool: Redacted,
    pub category: Category,
    pub stack: Stack,
    pub error: Redacted,
    pub excerpt: Redacted,
    pub command: Option<Redacted>,
    pub status: lesson::Status,
    pub flaky: bool,
    /// Agents are given no advice on it.
    pub muted: bool,
    /// Zero for a lesson that only the team file or a model knows.
    pub count: u32,
    pub sessions: u32,
    pub calls: u32,
    pub first_seen: Timestamp,
    pub last_seen: Timestamp,
    pub remedy: Option<Redacted>,
    /// The best of `fixes` that Moth would tell.
    pub fix: Option<Redacted>,
    pub fixes: Vec<FixView>,
}

#[derive(Clone, Debug, Serialize)]
pub struct FixView {
    pub id: String,
    pub text: Redacted,
    pub kind: &'static str,
    pub evidence: Evidence,
    pub standing: Standing,
    pub worked: u32,
    pub failed: u32,
    pub sessions: usize,
    pub risk: Risk,
    /// It is in this checkout's team file, in these words.
    pub shared: bool,
    /// It was found for a kindred error, and is told for this one too. Only one lesson on its own lists these.
    pub similar: bool,
    pub time: Timestamp,
    #[serde(rename = "where")]
    pub place: Place,
    pub verification: Option<Redacted>,
    pub notes: Option<Redacted>,
}

impl LessonView {
    /// `None` if the error was analysed without its command, or only the team file knows it.
    pub fn known_tool(&self) -> Option<&str> {
        Some(self.tool.as_str()).filter(|tool| !["", "unknown", "team"].contains(tool))
    }

    /// The strongest of its fixes that stand so.
    pub fn best_fix(&self, standing: Standing) -> Option<&FixView> {
        self.fixes.iter().find(|fix| fix.standing == standing)
    }

    pub fn has_muted(&self) -> bool {
        self.muted || self.best_fix(Standing::Muted).is_some()
    }
}

pub fn status(store: &mut Store, limit: usize) -> Result<Status> {
    let (settings, ignored_settings) = settings::load(store.home(), store.project());
    with_team(store, Access::MostlyRead, |ledger| {
        let fingerprints = ledger.all_fingerprints()?;
        Ok(Status {
            project: ledger.site.root.clone(),
            repository: ledger.site.project.identity.shown(),
            guard: settings.guard,
            ignored_settings: ignored_settings.clone(),
            forbidden: ledger.bans()?,
            forbidden_in_repository: ledger.bans_of(BanScope::Repository)?.iter().map(|ban| redact(ban)).collect(),
            total: fingerprints.len(),
            lessons: lesson_views(ledger, &fingerprints[..limit.min(fingerprints.len())])?,
        })
    })
}

/// An earlier version kept the words of a project's rule with no origin, and a model must not take them for Moth's.
pub fn status_for_a_model(store: &mut Store, limit: usize) -> Result<Status> {
    let mut status = status(store, limit)?;
    let diagnose = diagnoser(store.site());
    for lesson in &mut status.lessons {
        if let Some(remedy) = lesson.remedy.as_mut().filter(|remedy| !wording::has_origin(remedy)) {
            let failure = Failure { command: lesson.command.as_ref(), ..Failure::of(&lesson.excerpt) };
            let explanation = diagnose(&failure, &store.site().root).explanation;
            *remedy = wording::with_origin(remedy, explanation.from_project);
        }
    }
    Ok(status)
}

/// The lessons that would have a fix to tell, if it had worked lately.
pub fn with_outdated_fix(store: &mut Store) -> Result<Vec<LessonView>> {
    with_team(store, Access::MostlyRead, |ledger| {
        let fingerprints = Vec::from_iter(ledger.lessons_with_evidence()?.into_iter().map(|it| it.fingerprint));
        let mut lessons = lesson_views(ledger, &fingerprints)?;
        lessons.retain(|lesson| lesson.fix.is_none() && lesson.best_fix(Standing::Expired).is_some());
        Ok(lessons)
    })
}

/// One lesson, with the fixes of its kin. `id` is a fingerprint, or its start.
pub fn lesson(store: &mut Store, id: &str) -> Result<LessonView> {
    with_team(store, Access::MostlyRead, |ledger| {
        let fingerprint = resolve_id(ledger, id)?;
        let (mut view, local) = (lesson_view(ledger, &fingerprint)?, ledger.lesson(&fingerprint)?);
        if local.is_none() && view.fixes.is_empty() {
            return Err(Refusal::LessonForgotten { id: view.id }.into());
        }
        let kin = local.or(ledger.described_by_team(&fingerprint)?).and_then(|lesson| lesson.kin);
        let records = ledger.team_records(Query::About { fingerprint: &fingerprint, kin: kin.as_deref() })?;
        for known in kindred_fixes(ledger, &fingerprint, kin.as_deref(), ledger.now)? {
            if view.fixes.iter().all(|own| own.id != known.fix.id && own.text != known.fix.cure.text()) {
                view.fixes.push(fix_view(known, &records, view.muted, ledger.now));
            }
        }
        Ok(view)
    })
}

pub(super) fn lesson_views(ledger: &Ledger<'_>, fingerprints: &[String]) -> Result<Vec<LessonView>> {
    fingerprints.iter().map(|fingerprint| lesson_view(ledger, fingerprint)).collect()
}

pub(in crate::actions) fn lesson_view(ledger: &Ledger<'_>, fingerprint: &str) -> Result<LessonView> {
    let records = ledger.team_records(Query::About { fingerprint, kin: None })?;
    let lesson = match ledger.lesson(fingerprint)? {
        Some(lesson) => lesson,
        None => {
            let described = ledger.described_by_team(fingerprint)?;
            date_by_records(described.unwrap_or_else(|| Lesson::blank(fingerprint, Stack::Unknown, 0.0)), &records)
        }
    };
    let view = |known| fix_view(known, &records, lesson.muted, ledger.now);
    let fixes = Vec::from_iter(own_fixes(lesson.clone(), records.clone()).into_iter().map(view));
    Ok(LessonView {
        id: short_id(fingerprint),
        signature: lesson.signature(),
        fingerprint: lesson.fingerprint,
        tool: lesson.tool,
        category: lesson.category,
        stack: lesson.stack,
        error: lesson.message,
        excerpt: lesson.excerpt,
        command: lesson.command,
        status: lesson.status,
        flaky: lesson.flaky,
        muted: lesson.muted,
        count: lesson.count,
        sessions: lesson.sessions,
        calls: lesson.calls,
        first_seen: timestamp(lesson.first_seen),
        last_seen: timestamp(lesson.last_seen),
        remedy: lesson.remedy,
        fix: fixes.iter().find(|fix| fix.standing == Standing::Told).map(|fix| fix.text.clone()),
        fixes,
    })
}

fn fix_view(known: Recalled, in_file: &[TeamRecord], is_lesson_muted: bool, now: f64) -> FixView {
    let standing = if is_lesson_muted { Standing::Muted } else { Standing::of(&known, now) };
    let Recalled { fix, risk, exact, .. } = known;
    let has_its_words = |record: &TeamRecord| !fix.reworded || record.cure.text() == fix.cure.text();
    let shared = in_file.iter().any(|record| fix.records.contains(&record.id) && has_its_words(record));
    let (verification, notes) = (fix.check().cloned(), fix.cure.notes().cloned());
    FixView {
        text: fix.cure.text(),
        kind: fix.cure.kind(),
        id: fix.id,
        evidence: fix.evidence,
        standing,
        worked: fix.worked,
        failed: fix.failed,
        sessions: fix.sessions.len(),
        risk,
        similar: !exact,
        shared,
        time: timestamp(fix.time),
        place: fix.place,
        verification,
        notes,
    }
}

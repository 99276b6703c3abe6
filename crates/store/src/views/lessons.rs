//! Lessons with their evidence, from this machine and from the team file.

use jiff::Timestamp;
use moth_core::advise::recall::{Pool, Recalled};
use moth_core::base::settings::GuardSettings;
use moth_core::base::text;
use moth_core::diagnose::{Category, Stack};
use moth_core::event::Evidence;
use moth_core::memory::fix::{Cure, Place};
use moth_core::memory::lesson::{self, Lesson};
use moth_core::memory::{Memory, Query};
use moth_core::redact::Redacted;
use moth_core::shell::Risk;
use serde::Serialize;

use crate::database::{Access, column};
use crate::ledger::{IN_FORCE, Ledger};
use crate::team::index;
use crate::{Error, Result, Store, timestamp};

#[derive(Clone, Debug, Serialize)]
pub struct Status {
    pub project: String,
    pub guard: GuardSettings,
    pub forbidden: Vec<Redacted>,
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
    /// `told`, `unclear` (it waits for a second session), `expired` or `avoid`.
    pub standing: &'static str,
    pub worked: u32,
    pub failed: u32,
    pub sessions: usize,
    pub risk: Risk,
    /// It is in the team file.
    pub shared: bool,
    /// It was found for a kindred error, and is told for this one too. Only one lesson on its own lists these.
    pub similar: bool,
    pub time: Timestamp,
    #[serde(rename = "where")]
    pub place: Place,
    pub verification: Option<Redacted>,
    pub notes: Option<Redacted>,
}

impl Store {
    pub fn status(&mut self, limit: usize) -> Result<Status> {
        let (settings, ignored_settings) = crate::settings::load(self.home(), self.project());
        self.with_team(Access::MostlyRead, |work| {
            let found = all_fingerprints(&work.ledger)?;
            let lessons = views(&work.ledger, &found, limit)?;
            Ok(Status {
                project: work.site.root.clone(),
                guard: settings.guard,
                ignored_settings: ignored_settings.clone(),
                forbidden: work.ledger.bans()?,
                total: found.len(),
                lessons,
            })
        })
    }

    /// `id` is a fingerprint, or its start.
    pub fn lesson(&mut self, id: &str) -> Result<LessonView> {
        self.with_team(Access::MostlyRead, |work| {
            let (ledger, fingerprint) = (&work.ledger, resolve_id(&work.ledger, id)?);
            let (mut view, local) = (lesson_view(ledger, &fingerprint)?, ledger.lesson(&fingerprint)?);
            if local.is_none() && view.fixes.is_empty() {
                let id = view.id;
                return Err(Error::Refused(format!(
                    "the lesson {id} is forgotten on this machine; `moth forget {id} --shared` withdraws it for everyone"
                )));
            }
            let kin = local.or(index::described(ledger, &fingerprint)?).and_then(|lesson| lesson.kin);
            for known in kindred_fixes(ledger, &fingerprint, kin.as_deref())? {
                if view.fixes.iter().all(|own| own.id != known.fix.id && own.text != known.fix.cure.text()) {
                    view.fixes.push(fix_view(known, ledger.now));
                }
            }
            Ok(view)
        })
    }
}

/// Local lessons, the latest first, then those that only the team file holds.
pub(super) fn all_fingerprints(ledger: &Ledger<'_>) -> Result<Vec<String>> {
    let mut found: Vec<String> =
        column(ledger.connection, "SELECT fingerprint FROM lessons ORDER BY last_seen DESC", [])?;
    let team = format!("SELECT fingerprint FROM team WHERE root = ? AND {IN_FORCE} ORDER BY rowid DESC");
    found.extend(column(ledger.connection, &team, [ledger.root])?);
    let mut seen = std::collections::HashSet::new();
    found.retain(|fingerprint| seen.insert(fingerprint.clone()));
    Ok(found)
}

pub(super) fn views(ledger: &Ledger<'_>, fingerprints: &[String], limit: usize) -> Result<Vec<LessonView>> {
    fingerprints.iter().take(limit).map(|fingerprint| lesson_view(ledger, fingerprint)).collect()
}

pub(crate) fn short_id(fingerprint: &str) -> String {
    fingerprint.chars().take(8).collect()
}

pub(crate) fn resolve_id(ledger: &Ledger<'_>, id: &str) -> Result<String> {
    let id = text::one_line(id, 128);
    let starts = "lower(substr(fingerprint, 1, length(?1))) = lower(?1) AND length(?1) >= min(4, length(fingerprint))";
    let sql = format!(
        "SELECT fingerprint FROM lessons WHERE {starts} UNION SELECT fingerprint FROM team WHERE root = ?2 AND {starts} AND NOT withdrawn ORDER BY 1 LIMIT 3"
    );
    match &column::<String>(ledger.connection, &sql, [&id, ledger.root])?[..] {
        [] => Err(Error::Refused(format!(
            "no lesson has the id `{id}`; `moth status` and `moth search` list lessons with their ids"
        ))),
        [only] => Ok(only.clone()),
        [whole, ..] if *whole == id => Ok(id),
        several => Err(Error::Refused(format!("several lessons start with `{id}`: {}", several.join(", ")))),
    }
}

/// The fixes that are told for an error because they cured its kin.
pub(crate) fn kindred_fixes(ledger: &Ledger<'_>, fingerprint: &str, kin: Option<&str>) -> Result<Vec<Recalled>> {
    let (about, mut pool) = (Query::About { fingerprint, kin }, Pool::default());
    for lesson in ledger.lessons(about)?.into_iter().filter(|lesson| lesson.fingerprint != fingerprint) {
        pool.add_lesson(lesson, false);
    }
    for record in ledger.team_records(about)?.into_iter().filter(|record| record.fingerprint != fingerprint) {
        pool.add_record(record, false);
    }
    let forgotten = ledger.forgotten(fingerprint)?;
    let is_told = |known: &Recalled| known.is_worth_telling(ledger.now) && !known.fix.is_among(&forgotten);
    Ok(pool.all().into_iter().filter(is_told).collect())
}

pub(crate) fn lesson_view(ledger: &Ledger<'_>, fingerprint: &str) -> Result<LessonView> {
    let records = ledger.team_records(Query::About { fingerprint, kin: None })?;
    let mut lesson = match ledger.lesson(fingerprint)? {
        Some(lesson) => lesson,
        None => {
            let described = index::described(ledger, fingerprint)?;
            let mut lesson = described.unwrap_or_else(|| Lesson::blank(fingerprint, Stack::Unknown, 0.0));
            for record in &records {
                lesson.first_seen = lesson.first_seen.min(record.time);
                lesson.last_seen = lesson.last_seen.max(record.time);
                lesson.status = if record.worked { lesson::Status::Fixed } else { lesson.status };
            }
            lesson
        }
    };
    let mut pool = Pool::default();
    pool.add_lesson(Lesson { fixes: std::mem::take(&mut lesson.fixes), ..lesson.clone() }, true);
    records.into_iter().for_each(|record| pool.add_record(record, true));
    let fixes: Vec<FixView> = pool.all().into_iter().map(|known| fix_view(known, ledger.now)).collect();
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
        count: lesson.count,
        sessions: lesson.sessions,
        calls: lesson.calls,
        first_seen: timestamp(lesson.first_seen),
        last_seen: timestamp(lesson.last_seen),
        remedy: lesson.remedy,
        fix: fixes.iter().find(|fix| fix.standing == "told").map(|fix| fix.text.clone()),
        fixes,
    })
}

fn fix_view(known: Recalled, now: f64) -> FixView {
    let standing = match &known.fix {
        _ if known.is_worth_telling(now) => "told",
        fix if fix.is_sunk() => "avoid",
        fix if fix.is_supported() => "expired",
        _ => "unclear",
    };
    let Recalled { fix, risk, exact, .. } = known;
    let (verification, notes) = match &fix.cure {
        Cure::Described { verification, notes, .. } => (verification.clone(), notes.clone()),
        _ => (fix.passed, None),
    };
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
        shared: !fix.records.is_empty(),
        time: timestamp(fix.time),
        place: fix.place,
        verification,
        notes,
    }
}

//! `moth remember` and `remember_fix_result`, which record a checked fix, and `mnemosyne_learn`, which states one.

use std::path::Path;

use moth_core::diagnose::Stack;
use moth_core::manage::analyze::Analysed;
use moth_core::manage::check::{ChosenBy, LastMet};
use moth_core::manage::lessons::short_id;
use moth_core::manage::remember::{Checked, NamedError, Recording, Stated, Wanted};
use moth_core::memory::Memory;
use moth_core::memory::lesson::Lesson;
use moth_core::redact::Redacted;
use moth_core::redact::personal::OwnFolders;
use moth_store::{Access, Analyses, Home, Ledger, Patience, Project, Store, team};
use serde::Serialize;

use super::scene::diagnose;
use super::views::{LessonView, lesson_view};
use super::{Result, new_id, with_team};

/// A fix that was made and checked.
pub struct FixResult<'a> {
    /// With no fingerprint either, `None` stands for the error that the check last met in the project at `cwd`, or
    /// else for its latest analysis.
    pub analysis_id: Option<&'a str>,
    pub fingerprint: Option<&'a str>,
    pub stack: Option<Stack>,
    pub fix: &'a str,
    pub verification: &'a str,
    pub passed: bool,
    pub notes: Option<&'a str>,
    /// Where to record it if the analysis is not known.
    pub cwd: &'a Path,
}

#[derive(Serialize)]
pub struct Recorded {
    pub recorded: bool,
    pub memory_path: String,
    pub timestamp: String,
    /// The id of the lesson that took the result.
    pub lesson: String,
    pub fingerprint: String,
    /// Empty if only the fingerprint is known.
    pub error: Redacted,
    /// The command that met it.
    pub command: Option<Redacted>,
    pub chosen_by: ChosenBy,
}

/// Records the result in the lesson and in the team file of the project where the error was met.
pub fn remember(result: &FixResult<'_>) -> Result<Recorded> {
    let checked = Checked::admit(result.fix, result.verification, result.notes, result.passed)?;
    let (home, now) = (Home::locate()?, moth_store::now());
    let (Analysed { id, cwd, error }, chosen_by) = find_error(&home, result, &checked, now)?;
    let mut store = Store::new(home, Project::find(&cwd), Patience::Command);
    let occasion = Recording {
        record_id: &new_id(),
        analysis_id: &id,
        place: &store.site().place(&cwd.to_string_lossy()),
        own: OwnFolders {
            root: &store.site().root.clone(),
            homes: &moth_store::own_homes(),
            names: &moth_store::own_names(),
        },
        now,
    };
    let (mut appended, mut message) = (None, Redacted::default());
    let saved = with_team(&mut store, Access::Write, |ledger| {
        let lesson = lesson_about(ledger, &error)?;
        message = lesson.message.clone();
        let remembered = checked.record(ledger, lesson, &occasion)?;
        if let Some(fix) = &remembered.restored_fix {
            ledger.remove_forgotten(&error.fingerprint, fix)?;
        }
        // Last, so that a failure here undoes the rest. The work may be run twice, and the file takes it once.
        if appended.is_none() {
            appended = Some(team::add_records(ledger.site, &[remembered.publication])?);
        }
        Ok(())
    });
    // A record in the team file counts even if the database then failed: an error would invite a second one.
    let Some(appended) = appended else { return Err(saved.expect_err("the work ends by appending")) };
    let memory_path = appended.sync()?.to_string_lossy().into_owned();
    Ok(Recorded {
        recorded: true,
        memory_path,
        timestamp: team::record::iso_time(now),
        lesson: short_id(&error.fingerprint),
        fingerprint: error.fingerprint,
        error: message,
        command: error.command,
        chosen_by,
    })
}

fn find_error(home: &Home, result: &FixResult<'_>, checked: &Checked, now: f64) -> Result<(Analysed, ChosenBy)> {
    let subject = NamedError::new(result.analysis_id, result.fingerprint, result.stack);
    let (spare_id, cwd) = (new_id(), moth_store::resolve(result.cwd));
    let (found, chosen_by) = match subject.wanted() {
        Some(Wanted::WithId(id)) => (Analyses::new(home).with_id(id)?, ChosenBy::Id),
        None => (None, ChosenBy::Id),
        Some(Wanted::Unnamed) => match choose_by_check(home, &cwd, checked, now)? {
            (LastMet::Analysis(analysis), chosen_by) => (Some(analysis), chosen_by),
            (LastMet::Hook(error), chosen_by) => return Ok((Analysed { id: spare_id, cwd, error }, chosen_by)),
        },
    };
    Ok((subject.settle(found, &spare_id, &cwd, now)?, chosen_by))
}

fn choose_by_check(home: &Home, cwd: &Path, checked: &Checked, now: f64) -> Result<(LastMet, ChosenBy)> {
    let mut store = Store::at(cwd)?;
    let analyses = Analyses::new(home).recent_in(store.project())?;
    let root = store.site().root.clone();
    let check = checked.check(&root);
    store.prepare_search()?;
    let lessons = store.transact(Access::MostlyRead, now, |ledger| ledger.latest_lessons_holding(&check.word()))?;
    Ok(check.choose(analyses, lessons)?)
}

/// The stored lesson, or else the fullest description of the error.
fn lesson_about(ledger: &Ledger<'_>, error: &Lesson) -> Result<Lesson> {
    let known = match ledger.lesson(&error.fingerprint)? {
        None if error.excerpt.is_empty() => ledger.described_by_team(&error.fingerprint)?,
        stored => stored,
    };
    Ok(known.unwrap_or_else(|| error.clone()))
}

/// Keeps a remedy that nobody has checked. It does not reach the team file.
pub fn state_lesson(store: &mut Store, tool: &str, error: &str, remedy: &str) -> Result<LessonView> {
    let stated = Stated::admit(tool, error, remedy)?;
    let diagnosis = diagnose(store.site(), &stated.failure(), &store.site().root);
    let fingerprint = &diagnosis.observation.fingerprint;
    with_team(store, Access::Write, |ledger| {
        let (known, forgotten) = (ledger.lesson(fingerprint)?, ledger.forgotten(fingerprint)?);
        ledger.save_lesson(&stated.added_to(known, &forgotten, &diagnosis, ledger.now)?)?;
        lesson_view(ledger, fingerprint)
    })
}

//! `analyze_error` and `remember_fix_result`, and the registry that leads from one to the other.

use std::path::{Path, PathBuf};

use moth_core::advise::analysis::{self, Analysis as Brief};
use moth_core::base::{DAY, text};
use moth_core::diagnose::Diagnosis;
use moth_core::diagnose::{Failure, Stack};
use moth_core::event::Evidence;
use moth_core::memory::fix::Cure;
use moth_core::memory::lesson::Lesson;
use moth_core::memory::{Memory, Tally};
use moth_core::redact::{Redacted, redact};
use rusqlite::params;
use serde::{Deserialize, Serialize};

use crate::database::{Access, Database, Patience, bodies, json};
use crate::team::record::{self, Entry, MAX_FIELD};
use crate::team::{file, index};
use crate::{Error, Home, Project, Result, Store, disk, project, project_rules, upkeep};

pub const MAX_ERROR_BYTES: usize = 128 * 1024 * 1024;
const MAX_COMMAND_BYTES: usize = 1024 * 1024;
const MIGRATIONS: &[&str] = &[
    "CREATE TABLE analyses(id TEXT PRIMARY KEY, root, time, body); CREATE INDEX analyses_root ON analyses(root, time)",
];
const ANALYSES_KEPT: i64 = 10_000;

pub struct AnalysisRequest<'a> {
    pub output: &'a str,
    pub command: Option<&'a str>,
    pub exit_code: Option<i64>,
    pub cwd: &'a Path,
    /// Only informs the stack, and is not stored.
    pub hints: &'a str,
}

/// A fix that was made and checked.
pub struct FixResult<'a> {
    /// `None` stands for the latest analysis in the project at `cwd`.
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
}

#[derive(Serialize, Deserialize)]
struct Analysis {
    id: String,
    cwd: PathBuf,
    /// The error, with no history.
    error: Lesson,
}

pub(crate) fn registry(home: &Home) -> Database {
    Database::new(home.state_dir().join("analyses.db"), MIGRATIONS, Patience::Command)
}

fn refuse<T>(reason: impl Into<String>) -> Result<T> {
    Err(Error::Refused(reason.into()))
}

pub fn analyze(request: &AnalysisRequest<'_>) -> Result<Brief> {
    if request.output.len() > MAX_ERROR_BYTES {
        return refuse("the error text is over the limit of 128 MiB; give the part around the failure");
    } else if request.command.is_some_and(|command| command.len() > MAX_COMMAND_BYTES) {
        return refuse("the command is over the limit of 1 MiB");
    } else if request.cwd.as_os_str().len() > project::MAX_PATH_BYTES {
        return refuse("`cwd` is over the limit of 4096 bytes");
    } else if text::is_binary(request.output) {
        return refuse(format!("the error is not text: {}", text::NotText));
    }
    let (cwd, now) = (project::resolve(request.cwd), crate::now());
    let (mut store, folder) = (Store::at(&cwd)?, cwd.to_string_lossy());
    let output = redact(request.output);
    let command = request.command.map(str::trim).filter(|command| !command.is_empty()).map(redact);
    let hints = &request.hints[..request.hints.floor_char_boundary(64 * 1024)];
    let failure = Failure { output: &output, command: command.as_ref(), exit_code: request.exit_code, hints };
    let diagnosis = Diagnosis::of(&failure, &project_rules::load(&store.project().root).0, &folder, &disk::lookup());
    let observation = &diagnosis.observation;
    if observation.key_line.is_empty() {
        return refuse("the error text is empty; give the output of the command that failed, standard error included");
    }
    let blank = Lesson::blank(&observation.fingerprint, observation.stack, now);
    let (id, settings) = (uuid::Uuid::now_v7().to_string(), store.settings());
    let brief = store.with_team(Access::MostlyRead, |work| {
        work.scene(&settings, false, |scene| analysis::brief(&work.ledger, scene, &failure, &diagnosis, &folder, &id))
    })?;
    store.transact(Access::Write, now, |work| {
        let mut lesson = work.ledger.lesson(&observation.fingerprint)?.unwrap_or_else(|| blank.clone());
        lesson.count_analysis(&diagnosis, command.as_ref(), now);
        if lesson.analysed {
            work.ledger.tally(Tally::Failure, now)?;
        }
        work.ledger.save_lesson(&lesson)?;
        upkeep::prune_daily(&work.ledger, now)
    })?;
    let mut error = blank;
    error.count_analysis(&diagnosis, command.as_ref(), now);
    let body = json(&Analysis { id: id.clone(), cwd: folder.as_ref().into(), error });
    registry(store.home()).transact(Access::Write, |connection| {
        connection.execute("INSERT INTO analyses VALUES (?, ?, ?, ?)", params![id, store.site.root_key, now, body])?;
        let stale = "rowid <= last_insert_rowid() - ?1 OR root = ?2 AND time < ?3";
        Ok(connection.execute(
            &format!("DELETE FROM analyses WHERE {stale}"),
            params![ANALYSES_KEPT, store.site.root_key, now - 90.0 * DAY],
        )?)
    })?;
    Ok(brief)
}

/// A text that a person or a model wrote for the record.
pub(crate) fn admit_field(name: &str, given: &str) -> Result<Redacted> {
    if given.trim().chars().nth(MAX_FIELD).is_some() {
        return refuse(format!("`{name}` is over the limit of {MAX_FIELD} characters; say it in short"));
    }
    // Taking out what is invisible can join the halves of a secret.
    let admitted = redact(text::visible(&redact(given)).trim());
    if admitted.is_empty() { refuse(format!("`{name}` is empty")) } else { Ok(admitted) }
}

pub fn remember(result: &FixResult<'_>) -> Result<Recorded> {
    let (fix, verification) =
        (admit_field("fix_attempted", result.fix)?, admit_field("verification_command", result.verification)?);
    let notes =
        result.notes.filter(|notes| !notes.trim().is_empty()).map(|notes| admit_field("notes", notes)).transpose()?;
    let (home, now) = (Home::locate()?, crate::now());
    let Analysis { id, cwd, error } = find_analysis(&home, result, now)?;
    let mut store = Store::new(home, Project::find(&cwd), Patience::Command);
    let (record, analysis_id) = (uuid::Uuid::now_v7().to_string(), redact(&text::one_line(&redact(&id), 128)));
    let place = store.site.place(&cwd.to_string_lossy());
    // The team's copy and this machine's must read alike to count as one fix.
    let fix = record::impersonal(&fix, &store.site.root);
    let cure = Cure::Described { text: fix.clone(), verification: Some(verification.clone()), notes: notes.clone() };
    let mut appended = None;
    let saved = store.with_team(Access::Write, |work| {
        let mut lesson = match work.ledger.lesson(&error.fingerprint)? {
            Some(lesson) => lesson,
            None if error.excerpt.is_empty() => {
                index::described(&work.ledger, &error.fingerprint)?.unwrap_or(error.clone())
            }
            None => error.clone(),
        };
        let was = lesson.status;
        lesson.take_verified(&cure, result.passed, &record, place.clone(), now);
        work.ledger.save_lesson(&lesson)?;
        if lesson.status != was {
            work.ledger.tally(Tally::Fixed, now)?;
        }
        if result.passed {
            let unforget = "DELETE FROM forgotten WHERE fingerprint = ? AND fix = ?";
            work.ledger.execute(unforget, [&lesson.fingerprint, &cure.id()])?;
        }
        let entry = Entry {
            id: &record,
            analysis_id: &analysis_id,
            lesson: &lesson,
            fix: &fix,
            verification: &verification,
            notes: notes.as_ref(),
            worked: result.passed,
            evidence: Evidence::Verified,
            place: &place,
            time: now,
        };
        // Last, so that a failure here undoes the rest.
        if appended.is_none() {
            appended = Some(file::append(work.site, file::RECORDS, &[entry.written(&work.site.root)])?);
        }
        Ok(())
    });
    // A record in the team file counts even if the database then failed: an error would invite a second one.
    let Some(appended) = appended else { return Err(saved.expect_err("the work ends by appending")) };
    let path = appended.sync()?;
    Ok(Recorded { recorded: true, memory_path: path.to_string_lossy().into_owned(), timestamp: record::iso_time(now) })
}

fn find_analysis(home: &Home, result: &FixResult<'_>, now: f64) -> Result<Analysis> {
    let given = result.fingerprint.map(|given| text::one_line(&redact(given), 128)).filter(|given| !given.is_empty());
    let root = moth_core::base::digest::of(&[&Project::find(result.cwd).root.to_string_lossy()]);
    let known = registry(home).transact(Access::MostlyRead, |connection| match (result.analysis_id, &given) {
        (Some(id), _) => bodies::<Analysis>(connection, "SELECT body FROM analyses WHERE id = ?", [id.trim()]),
        (None, None) => {
            bodies(connection, "SELECT body FROM analyses WHERE root = ? ORDER BY rowid DESC LIMIT 1", [&root])
        }
        (None, Some(_)) => Ok(Vec::new()),
    })?;
    match (known.into_iter().next(), given) {
        (Some(analysis), Some(given)) if !given.eq_ignore_ascii_case(&analysis.error.fingerprint) => refuse(format!(
            "that analysis has the fingerprint {}, not {given}; give both from the same analysis",
            analysis.error.fingerprint
        )),
        (Some(mut analysis), _) => {
            // Moth may have been upgraded since.
            analysis.error.fingerprint = upkeep::fingerprint_of(&analysis.error.excerpt).fingerprint;
            Ok(analysis)
        }
        (None, Some(fingerprint)) if fingerprint.contains(['/', '\\', ' ', '[']) => {
            refuse("no analysis has that id, and `fingerprint` is not one that Moth gave; analyse the error again")
        }
        (None, Some(fingerprint)) => Ok(Analysis {
            id: result.analysis_id.map_or_else(|| uuid::Uuid::now_v7().to_string(), str::to_owned),
            cwd: project::resolve(result.cwd),
            error: Lesson::blank(&fingerprint, result.stack.unwrap_or(Stack::Unknown), now),
        }),
        (None, None) if result.analysis_id.is_some() => {
            refuse("no analysis has that id; give the error's fingerprint too, or analyse it again")
        }
        (None, None) => refuse(
            "nothing has been analysed in this project yet; run `moth analyze` on the error first, or name its lesson",
        ),
    }
}

//! `moth import`: learns from the sessions that took place before Moth was installed.

mod checkouts;
mod progress;
mod session;
pub mod transcripts;

use std::path::PathBuf;

use anyhow::Result;
use moth_core::advise::recall::UNSHARED_LIFE;
use moth_core::base::DAY;
use moth_core::manage::lessons::Standing;
use moth_store::{Patience, Store};
use serde::Serialize;

use self::checkouts::{Checkouts, Setting};
use self::progress::Progress;
use self::session::{SeenCalls, Session};
use self::transcripts::Start;
use crate::actions;
use crate::actions::views::{self, LessonView};
use crate::cli::Common;
use crate::render::{self, count};

#[derive(clap::Args)]
pub struct Args {
    /// A transcript, or a folder of them [default: those of this repository's worktrees and clones]
    path: Option<PathBuf>,
    #[command(flatten)]
    common: Common,
}

#[derive(Default, Serialize)]
struct Summary {
    transcripts: usize,
    new_calls: usize,
    skipped_lines: usize,
    /// How many transcripts were left to the projects that they belong to.
    of_other_projects: usize,
    /// Why each file that was passed over could not be used.
    skipped_files: Vec<String>,
    most_repeated: Vec<LessonView>,
    /// The lessons whose fix worked too long ago to be told.
    too_old: Vec<LessonView>,
}

pub fn run(args: Args) -> Result<()> {
    let mut store = args.common.store()?;
    // This has the checkout take in what it knew in an earlier place, and that place listed.
    views::status(&mut store, 0)?;
    let checkouts = Checkouts::of(&store);
    let named = args.path.as_ref().filter(|path| !path.is_dir());
    let mut files = match &args.path {
        Some(folder) if folder.is_dir() => transcripts::find_in(folder),
        Some(file) => transcripts::with_subagents(file),
        None => transcripts::find(|start| checkouts.may_own(start)),
    };
    // A fork repeats its origin's calls, so it must be read second on every run, whichever was used last.
    if named.is_none() {
        files.sort_by_cached_key(|file| file.metadata().and_then(|details| details.created()).ok());
    }
    let mut progress = Progress { read: 0, of: files.len() };
    let (mut summary, mut seen) = (Summary::default(), SeenCalls::default());
    for files in session::group(files) {
        let mut session = Session::default();
        for file in &files {
            let transcript = match transcripts::read(file) {
                Ok(transcript) => transcript,
                Err(error) if named == Some(file) => return Err(error),
                Err(error) => {
                    summary.skipped_files.push(format!("{error:#}"));
                    continue;
                }
            };
            let remote = transcripts::start_of(file).and_then(|start| start.remote);
            let start = transcript.events.first().map(|first| Start { folder: first.cwd.as_str().into(), remote });
            match start.map_or(Setting::Unknown, |start| checkouts.setting_of(&start)) {
                // A folder of transcripts can hold those of any project, and a project can hold another.
                Setting::AnotherProject if named.is_none() => summary.of_other_projects += 1,
                setting => {
                    session.add(file, transcript.events, setting, store.project(), &mut seen);
                    summary.transcripts += 1;
                    summary.skipped_lines += transcript.skipped_lines;
                }
            }
        }
        summary.new_calls += learn(session, &mut store)?;
        progress.advance(files.len());
    }
    drop(progress);
    summary.most_repeated = views::costliest(&mut store, 5)?;
    summary.too_old = views::with_outdated_fix(&mut store)?;
    args.common.print(&summary, describe)
}

/// A session is read from the checkout that it took place in, since its paths and its files are that one's.
fn learn(session: Session, store: &mut Store) -> Result<usize> {
    let other = session.checkout().filter(|checkout| checkout.root != store.project().root);
    let mut other = other.map(|checkout| Store::new(store.home().clone(), checkout.clone(), Patience::Command));
    let (names, events) = session.in_order();
    Ok(actions::import(other.as_mut().unwrap_or(store), &names, &events)?)
}

fn describe(summary: &Summary) -> String {
    let mut text = match summary.transcripts {
        0 => "Found no Claude Code or Codex transcript of this project. `moth import PATH` reads one from elsewhere.\n"
            .to_owned(),
        read => {
            format!("Read {} and learnt from {}.\n", count(read, "transcript"), count(summary.new_calls, "new call"))
        }
    };
    if summary.skipped_lines > 0 {
        text += &format!("Skipped {} of broken JSON.\n", count(summary.skipped_lines, "line"));
    }
    if summary.of_other_projects > 0 {
        let others = count(summary.of_other_projects, "transcript");
        text += &format!("Left out {others} of other projects; `moth import FILE` reads one all the same.\n");
    }
    text.extend(summary.skipped_files.iter().map(|reason| format!("Skipped: {}\n", render::safe(reason))));
    if !summary.most_repeated.is_empty() {
        text +=
            &format!("\nThe errors that have cost the most calls:\n\n{}", render::costliest(&summary.most_repeated));
    }
    text + &too_old(&summary.too_old)
}

fn too_old(lessons: &[LessonView]) -> String {
    const MOST_LISTED: usize = 5;
    if lessons.is_empty() {
        return String::new();
    }
    let line = |lesson: &LessonView| {
        let fix = lesson.best_fix(Standing::Expired)?;
        Some(format!(
            "  {}  {} (last worked {})\n",
            render::safe(&lesson.id),
            render::safe(&fix.text),
            fix.time.strftime("%F")
        ))
    };
    format!(
        "\nAgents are not told the fix for {}, because it is over {} days old:\n{}\
        Such a fix is told again once it works again, or once `moth share ID` has put it in the team file.\n",
        count(lessons.len(), "error"),
        UNSHARED_LIFE / DAY,
        String::from_iter(lessons.iter().take(MOST_LISTED).filter_map(line)),
    )
}

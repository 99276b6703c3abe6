//! `moth import`: learns from the sessions that took place before Moth was installed.

mod checkouts;
mod progress;
mod session;
pub mod transcripts;

use std::path::PathBuf;

use anyhow::Result;
use moth_store::{Patience, Store};
use serde::Serialize;

use self::checkouts::{Checkouts, Setting};
use self::progress::Progress;
use self::session::{SeenCalls, Session};
use self::transcripts::Start;
use crate::actions;
use crate::actions::views::{self, LessonView};
use crate::cli::Common;
use crate::render;

const COSTLIEST_LISTED: usize = 5;

#[derive(clap::Args)]
pub struct Args {
    /// A transcript, or a folder of them [default: those of this repository's worktrees and clones]
    path: Option<PathBuf>,
    #[command(flatten)]
    common: Common,
}

#[derive(Default, Serialize)]
pub struct Summary {
    pub transcripts: usize,
    pub new_calls: usize,
    pub skipped_lines: usize,
    /// How many transcripts were left to the projects that they belong to.
    pub of_other_projects: usize,
    /// Why each file that was passed over could not be used.
    pub skipped_files: Vec<String>,
    pub most_repeated: Vec<LessonView>,
    /// The lessons whose fix worked too long ago to be told.
    pub too_old: Vec<LessonView>,
}

pub fn run(args: Args) -> Result<()> {
    let mut store = args.common.store()?;
    // This has the checkout take in what it knew in an earlier place, and that place listed.
    views::status(&mut store, 0)?;
    let checkouts = Checkouts::of(&store);
    let named_file = args.path.as_ref().filter(|path| !path.is_dir());
    let mut files = match &args.path {
        Some(folder) if folder.is_dir() => transcripts::find_in(folder),
        Some(file) => transcripts::with_subagents(file),
        None => transcripts::find(|start| checkouts.may_own(start)),
    };
    // A fork repeats its origin's calls, so it must be read second on every run, whichever was used last.
    if named_file.is_none() {
        files.sort_by_cached_key(|file| moth_store::creation_time(file));
    }
    let mut progress = Progress { read: 0, of: files.len() };
    let (mut summary, mut seen) = (Summary::default(), SeenCalls::default());
    for files in session::group(files) {
        let mut session = Session::default();
        for file in &files {
            let transcript = match transcripts::read(file) {
                Ok(transcript) => transcript,
                Err(error) if named_file == Some(file) => return Err(error),
                Err(error) => {
                    summary.skipped_files.push(format!("{error:#}"));
                    continue;
                }
            };
            let remote = transcripts::start_of(file).and_then(|start| start.remote);
            let start = transcript.events.first().map(|first| Start { folder: first.cwd.as_str().into(), remote });
            match start.map_or(Setting::Unknown, |start| checkouts.setting_of(&start)) {
                // A folder of transcripts can hold those of any project, and a project can hold another.
                Setting::AnotherProject if named_file.is_none() => summary.of_other_projects += 1,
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
    summary.most_repeated = views::costliest(&mut store, COSTLIEST_LISTED)?;
    summary.too_old = views::with_outdated_fix(&mut store)?;
    args.common.print(&summary, render::imported)
}

/// A session is read from the checkout that it took place in, since its paths and its files are that one's.
fn learn(session: Session, store: &mut Store) -> Result<usize> {
    let other = session.checkout().filter(|checkout| checkout.root != store.project().root);
    let mut other = other.map(|checkout| Store::new(store.home().clone(), checkout.clone(), Patience::Command));
    let (names, events) = session.in_order();
    Ok(actions::import(other.as_mut().unwrap_or(store), &names, &events)?)
}

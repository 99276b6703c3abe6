//! `moth import`: learns from the sessions that took place before Moth was installed.

mod transcripts;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use moth_core::event::{Event, Happening};
use moth_store::{Project, Store};
use serde::Serialize;

use crate::actions;
use crate::actions::views::{self, LessonView};
use crate::cli::Common;
use crate::render::{self, count};

#[derive(clap::Args)]
pub struct Args {
    /// A transcript, or a folder of them [default: this project's, where each client keeps them]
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
}

pub fn run(args: Args) -> Result<()> {
    let mut store = args.common.store()?;
    let mut files = match &args.path {
        Some(folder) if folder.is_dir() => transcripts::find_in(folder),
        Some(file) => vec![file.clone()],
        None => transcripts::find(&store.project().root),
    };
    // A fork repeats its origin's calls, so it must be read second on every run, whichever was used last.
    files.sort_by_cached_key(|file| file.metadata().and_then(|details| details.created()).ok());
    let progress = ProgressBar::new(files.len() as u64)
        .with_style(ProgressStyle::with_template("Reading transcripts {bar:30} {pos}/{len}")?);
    let (mut summary, mut seen) = (Summary::default(), HashSet::new());
    for file in progress.wrap_iter(files.iter()) {
        match transcripts::read(file) {
            Ok(transcript)
                if args.path.as_ref() != Some(file) && is_of_another(&transcript.events, store.project()) =>
            {
                summary.of_other_projects += 1;
            }
            Ok(transcript) => {
                summary.new_calls += learn(&mut store, file, transcript.events, &mut seen)?;
                summary.transcripts += 1;
                summary.skipped_lines += transcript.skipped_lines;
            }
            Err(error) if args.path.as_ref() == Some(file) => return Err(error),
            Err(error) => summary.skipped_files.push(format!("{error:#}")),
        }
    }
    progress.finish_and_clear();
    summary.most_repeated = views::most_repeated(&mut store, 5)?;
    args.common.print(&summary, describe)
}

/// A folder of transcripts can hold those of any project on this machine, and a project can hold another.
fn is_of_another(events: &[Event], project: &Project) -> bool {
    let folder = events.first().map(|first| Path::new(&first.cwd)).filter(|folder| folder.is_dir());
    folder.is_some_and(|folder| Project::find(folder).repository != project.repository)
}

fn learn(store: &mut Store, file: &Path, mut events: Vec<Event>, seen: &mut HashSet<String>) -> Result<usize> {
    let Some(first) = events.first() else { return Ok(0) };
    // By its content, so that a copy is known too.
    let name = format!(
        "{} {:?} {:?}",
        first.session,
        first.agent,
        first.time.map_or_else(|| file.display().to_string(), |time| time.to_string())
    );
    // A transcript that was named may come from another checkout: its paths are read as this one's.
    let (from, root) = (first.cwd.clone(), store.project().root.to_string_lossy().into_owned());
    if Project::find(from.as_ref()).repository != store.project().repository {
        events.iter_mut().for_each(|event| transcripts::relocate(event, &from, &root));
    }
    // A forked session repeats the calls of the one that it came from.
    let is_new = |event: &Event| match &event.happening {
        Happening::AfterCall(call, _) => {
            call.id.as_ref().is_none_or(|id| seen.insert(format!("{id} {:?}", event.time)))
        }
        _ => true,
    };
    let wanted: Vec<bool> = events.iter().map(is_new).collect();
    Ok(actions::import(store, &name, &events, |index| wanted[index])?)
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
            &format!("\nThe errors that this project meets most:\n\n{}", render::most_repeated(&summary.most_repeated));
    }
    text
}

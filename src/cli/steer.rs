//! The commands that change what Moth knows, tells and shares.

use anyhow::Result;
use serde_json::json;

use super::Common;
use super::confirm::confirm;
use crate::actions::{self, views};
use crate::render;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Reword a fix or a note
    Edit {
        /// The id of a fix or a note. A lesson's id stands for the fix that it tells
        id: String,
        /// The new words
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        fix: String,
        #[command(flatten)]
        common: Common,
    },
    /// Stop telling agents a lesson, fix or playbook entry, but keep it
    Mute(One),
    /// Undo a mute
    Unmute(One),
    /// Remove lessons, fixes or playbook entries and never relearn them
    Forget {
        /// Their ids, as `moth status`, `moth show` or `moth playbook` lists them
        #[arg(required = true, value_name = "ID")]
        ids: Vec<String>,
        /// Remove only this fix of the lesson
        #[arg(long, value_name = "ID")]
        fix: Option<String>,
        /// Withdraw them from the team file too
        #[arg(long)]
        shared: bool,
        /// Do not ask first. Moth asks only on a terminal
        #[arg(long, short)]
        yes: bool,
        #[command(flatten)]
        common: Common,
    },
    /// Undo a forget of the last 30 days, or list what can be restored
    Restore {
        /// The ids of what was forgotten. Without any, they are listed
        #[arg(value_name = "ID")]
        ids: Vec<String>,
        #[command(flatten)]
        common: Common,
    },
    /// Drop this repository's local lessons and playbook; notes stay
    Clear {
        /// Withdraw every record of the team file too
        #[arg(long)]
        shared: bool,
        /// Do not ask first. Moth asks only on a terminal
        #[arg(long, short)]
        yes: bool,
        #[command(flatten)]
        common: Common,
    },
    /// Copy working fixes, the playbook and notes to .moth/ for the team
    Share {
        /// Share only the lesson, fix or entry with this id, even if it is held back
        id: Option<String>,
        /// List what would be added, and write nothing
        #[arg(long)]
        dry_run: bool,
        #[command(flatten)]
        common: Common,
    },
}

#[derive(clap::Args)]
pub struct One {
    /// Its id, as `moth status`, `moth show` or `moth playbook` lists it
    id: String,
    #[command(flatten)]
    common: Common,
}

pub fn run(command: Command) -> Result<()> {
    match command {
        Command::Edit { id, fix, common } => {
            common.print(&actions::edit(&mut common.store()?, &id, None, &fix)?, render::steered)
        }
        Command::Mute(One { id, common }) => {
            common.print(&actions::mute(&mut common.store()?, &id, None)?, render::steered)
        }
        Command::Unmute(One { id, common }) => {
            common.print(&actions::unmute(&mut common.store()?, &id, None)?, render::steered)
        }
        Command::Forget { ids, fix, shared, yes, common } => {
            let whom = if shared { "here and for your team" } else { "here" };
            confirm(yes, &format!("Forget {} {whom}?", render::safe(&ids.join(", "))))?;
            common.print(&actions::forget(&mut common.store()?, &ids, fix.as_deref(), shared)?, render::forgotten)
        }
        Command::Restore { ids, common } if ids.is_empty() => {
            let forgotten = views::forgotten(&mut common.store()?)?;
            common.print(&json!({ "forgotten": forgotten }), |_| render::restorable(&forgotten))
        }
        Command::Restore { ids, common } => {
            let mut store = common.store()?;
            let restored =
                ids.iter().map(|id| actions::restore(&mut store, id, None)).collect::<Result<Vec<_>, _>>()?;
            common.print(&json!({ "restored": restored }), |_| {
                restored.iter().map(|it| render::steered(it) + "\n").collect()
            })
        }
        Command::Clear { shared, yes, common } => {
            confirm(yes, "Drop all that Moth has learnt in this repository, in every clone? This cannot be undone.")?;
            common.print(&actions::clear(&mut common.store()?, shared)?, render::cleared)
        }
        Command::Share { id, dry_run, common } => {
            let share = if dry_run { actions::preview_share } else { actions::share };
            common.print(&share(&mut common.store()?, id.as_deref())?, render::shared)
        }
    }
}

//! `moth prune`.

use anyhow::Result;
use moth_store::Home;
use serde_json::json;

use super::Common;
use super::confirm::confirm;
use crate::actions::memories;
use crate::render;

#[derive(clap::Args)]
pub struct Args {
    /// Remove these memories instead, whether or not their projects are gone. `moth status --all` lists the ids
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Only list what would be removed
    #[arg(long)]
    dry_run: bool,
    /// Do not ask first
    #[arg(long, short)]
    yes: bool,
    #[command(flatten)]
    common: Common,
}

pub fn run(Args { ids, dry_run, yes, common }: Args) -> Result<()> {
    let home = Home::locate()?;
    let chosen = memories::to_prune(&home, &ids)?;
    if !dry_run && !chosen.is_empty() {
        confirm(yes, &render::memories::question(&chosen))?;
        memories::remove(&home, &chosen)?;
    }
    common.print(&json!({ "removed": chosen, "dry_run": dry_run }), |_| render::memories::pruned(&chosen, dry_run))
}

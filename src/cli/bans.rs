//! `moth forbid` and `moth allow`.

use anyhow::Result;
use moth_core::shell;
use moth_store::BanScope;
use serde_json::json;

use super::Common;
use crate::actions;
use crate::render;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Ban a tool, or the start of a shell command, in this checkout
    Forbid {
        /// A tool's name, such as WebFetch, or the start of a command, such as "git push". Quote it if it has flags
        #[arg(required = true)]
        tool: Vec<String>,
        /// Ban it in every worktree and clone of this repository on this machine
        #[arg(long)]
        repository: bool,
        #[command(flatten)]
        common: Common,
    },
    /// Let calls that the guard holds run again, and lift a named ban
    Allow {
        /// The ban to lift, as it was given to `moth forbid`
        tool: Vec<String>,
        #[command(flatten)]
        common: Common,
    },
}

pub fn run(command: Command) -> Result<()> {
    match command {
        Command::Forbid { tool, repository, common } => {
            let scope = if repository { BanScope::Repository } else { BanScope::Checkout };
            let ban = actions::forbid(&mut common.store()?, &as_one_text(&tool), scope)?;
            common.print(&json!({ "forbidden": ban, "repository": repository }), |_| render::forbidden(&ban, scope))
        }
        Command::Allow { tool, common } if tool.is_empty() => {
            actions::release_held_calls(&mut common.store()?)?;
            common.print(&json!({ "allowed": true, "was_forbidden": false }), |_| render::RELEASED.to_owned())
        }
        Command::Allow { tool, common } => {
            let ban = as_one_text(&tool);
            let lifted = actions::allow(&mut common.store()?, &ban)?;
            common.print(&json!({ "allowed": true, "was_forbidden": lifted.is_some() }), |_| {
                render::allowed(&ban, lifted)
            })
        }
    }
}

/// The user's shell has taken the quotes off `-m "a b"`, so a flag's value gets them back.
fn as_one_text(words: &[String]) -> String {
    let mut text = words.first().cloned().unwrap_or_default();
    for pair in words.windows(2) {
        let is_a_value = pair[0].starts_with('-') && !pair[1].starts_with('-');
        text.push(' ');
        text.push_str(&if is_a_value { shell::quote(&pair[1]) } else { pair[1].as_str().into() });
    }
    text
}

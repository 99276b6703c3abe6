//! What the page's buttons do.

use moth_store::{BanScope, Store};
use serde::Deserialize;

use crate::actions::{self, Forgotten, Result, Shared};
use crate::render::{self, count};

/// An `id` is a lesson's or a playbook entry's, and `fix` picks one fix of a lesson.
#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub(super) enum Action {
    Note {
        text: String,
    },
    Edit {
        id: String,
        fix: Option<String>,
        text: String,
    },
    Mute {
        id: String,
        fix: Option<String>,
    },
    Unmute {
        id: String,
        fix: Option<String>,
    },
    Forget {
        #[serde(alias = "lesson")]
        id: String,
        fix: Option<String>,
        shared: bool,
    },
    Restore {
        id: String,
        fix: Option<String>,
    },
    /// Without an id, all that `moth share` would.
    Share {
        #[serde(alias = "lesson")]
        id: Option<String>,
    },
    Forbid {
        tool: String,
    },
    Allow {
        tool: String,
    },
}

/// Returns what was done, in words.
pub(super) fn perform(store: &mut Store, action: Action) -> Result<String> {
    Ok(match action {
        Action::Note { text } => {
            let root = store.project().root.clone();
            render::noted(&actions::note(store, &root, &text)?)
        }
        Action::Edit { id, fix, text } => render::steered(&actions::edit(store, &id, fix.as_deref(), &text)?),
        Action::Mute { id, fix } => render::steered(&actions::mute(store, &id, fix.as_deref())?),
        Action::Unmute { id, fix } => render::steered(&actions::unmute(store, &id, fix.as_deref())?),
        Action::Forget { id, fix, shared } => forgotten(&actions::forget(store, &[id], fix.as_deref(), shared)?),
        Action::Restore { id, fix } => render::steered(&actions::restore(store, &id, fix.as_deref())?),
        Action::Share { id } => shared(&actions::share(store, id.as_deref())?),
        Action::Forbid { tool } => {
            render::forbidden(&actions::forbid(store, &tool, BanScope::Checkout)?, BanScope::Checkout)
        }
        Action::Allow { tool } => render::allowed(&tool, actions::allow(store, &tool)?),
    })
}

/// The command line's answer names its flags, where the page has buttons.
fn forgotten(done: &Forgotten) -> String {
    match (done.withdrawn, done.still_shared) {
        (0, 0) => "Forgotten. You can restore it under Forgotten.".to_owned(),
        (0, _) => {
            "Forgotten here, and still in the team file. You can restore or withdraw it under Forgotten.".to_owned()
        }
        (withdrawn, _) => format!("Withdrew {}. Commit `.moth/` to tell your team.", count(withdrawn, "team record")),
    }
}

/// The reader has just seen the list.
fn shared(done: &Shared) -> String {
    match done.shared {
        0 => "There is nothing new to share.".to_owned(),
        added => format!("Added {}. Commit `.moth/` to share with your team.", count(added, "record")),
    }
}

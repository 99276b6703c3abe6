//! The use cases. Every door calls these, so the CLI, the MCP server, the stream and the panel behave alike.
//!
//! Invariant: an action fetches from the store, lets the core decide, and stores the outcome. It holds no SQL, and its
//! errors hold no sentences: `render` words them.

mod analyze;
mod bans;
mod checkup;
mod events;
mod forget;
mod ids;
mod import;
pub mod memories;
mod playbook;
mod remember;
mod restore;
pub mod rules;
mod scene;
mod share;
mod spelling;
mod steer;
mod subject;
pub mod tools;
pub mod views;

pub use analyze::{Explained, analyze};
pub use bans::{allow, forbid, release_held_calls};
pub use checkup::{Checked, Problem, problems};
pub use events::Events;
pub use forget::{Forgotten, clear, forget};
use ids::{TypedId, new_id, resolve_id};
pub use import::{PastEvent, import};
use moth_core::manage::Refusal;
use moth_store::{Abort, Access, Ledger, Store, team};
pub use playbook::{Noted, brief, note};
pub use remember::{FixResult, Recorded, remember, state_lesson};
pub use restore::restore;
pub use share::{Offered, Shared, preview_share, share};
pub use steer::{Steered, Steering, edit, mute, unmute};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug)]
pub enum Error {
    Refused(Refusal),
    Store(moth_store::Error),
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<moth_store::Error> for Error {
    fn from(error: moth_store::Error) -> Self {
        Self::Store(error)
    }
}

impl Abort for Error {
    fn in_store(&self) -> Option<&moth_store::Error> {
        match self {
            Self::Store(error) => Some(error),
            Self::Refused(_) => None,
        }
    }
}

/// Runs `work` in a transaction, after taking in what is new in the team file.
fn with_team<T>(store: &mut Store, access: Access, work: impl FnMut(&Ledger<'_>) -> Result<T>) -> Result<T> {
    team::refresh(store)?;
    store.transact(access, moth_store::now(), work)
}

//! What `tests/adapters/` calls. The programs never show the events that they make of a payload or a transcript.

use anyhow::{Context, Result};
use moth_core::event::{Event, Reply};
use serde_json::Value;

use crate::clients;
pub use crate::clients::{Unread, hook_names};
pub use crate::import::transcripts::{Transcript, read as read_transcript};

/// The answer of `moth hook NAMED` to a payload, with `decide` in place of the memory.
pub fn serve(named: &str, payload: &Value, decide: &mut dyn FnMut(Event) -> Reply) -> Result<Option<Value>> {
    let client = clients::with_adapter().find(|client| client.name() == named).context("no such adapter")?;
    clients::serve(client, payload, decide)
}

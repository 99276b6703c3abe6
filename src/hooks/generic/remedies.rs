//! Judges what came back when a plugin put a remedy request to its own model.

use anyhow::Result;
use moth_store::{Home, health};

use crate::json::Fields;
use crate::remedy_model::usable;

/// Returns whether a `model_remedy` event holds advice, and leaves only that in `text`. If not, `moth doctor` says why.
pub(super) fn screen(fields: &mut Fields, home: &Home) -> Result<bool> {
    let timed_out = fields.optional("timed_out", "true or false")?.unwrap_or(false);
    let status: Option<u16> = fields.optional("status", "an HTTP status")?;
    let (message, next_step) = if timed_out {
        ("the harness's model did not answer in time".to_owned(), "Raise `model.timeout_seconds`.")
    } else if let Some(error) = fields.optional_text("error")? {
        let status = status.map(|status| format!(" with status {status}")).unwrap_or_default();
        (format!("the harness's model failed{status}: {error}"), "If this recurs, check the provider's key and limits.")
    } else {
        match usable(&fields.text("text")?) {
            Ok(advice) => {
                fields.0.insert("text".to_owned(), advice.into());
                return Ok(true);
            }
            Err(reason) => {
                (format!("the model's answer was dropped: {reason}"), "If this recurs, set `model.harness = false`.")
            }
        }
    };
    health::note_fault(home, "model", &message, next_step);
    Ok(false)
}

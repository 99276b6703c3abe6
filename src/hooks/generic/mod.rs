//! `moth hook generic`: JSON Lines in, one reply line for each.

mod card;
mod chat;
mod events;
mod remedies;
mod requests;

use std::io::Write;

use anyhow::{Error, Result, bail};
use moth_core::redact::redact;
use serde_json::{Value, json};

use super::Door;
use crate::json::{self, Fields};
use crate::render;

/// Without a door, Moth is switched off and every reply is empty.
pub(super) fn serve(mut door: Option<&mut Door>) {
    let (mut input, mut output, mut line) = (json::stdin(), std::io::stdout().lock(), Vec::new());
    while json::read_line(&mut input, &mut line).unwrap_or(false) {
        let reply = door.as_deref_mut().map_or(Ok(json!({})), |door| door.guarded(|door| answer(&line, door)));
        if output
            .write_all(format!("{}\n", reply.unwrap_or_else(refusal)).as_bytes())
            .and_then(|()| output.flush())
            .is_err()
        {
            break;
        }
    }
}

fn answer(line: &[u8], door: &mut Door) -> Result<Value> {
    let Value::Object(fields) = json::parse(line)? else { bail!("an event must be a JSON object") };
    let mut fields = Fields(fields);
    if !fields.0.contains_key("event")
        && let Some(name) = fields.optional_text("request")?
    {
        // The person or model that asked sees the error, so it is no fault for `moth doctor`.
        return Ok(requests::answer(&name, fields, &mut door.events).unwrap_or_else(refusal));
    }
    let name = fields.text("event")?;
    if name == "model_remedy" && !remedies::screen(&mut fields, &door.home)? {
        return Ok(json!({}));
    }
    let event = events::read(&name, fields)?;
    let mut reply = serde_json::to_value(door.decide(&event)?)?;
    if let Some(request) = reply.get_mut("remedy_request") {
        request["timeout_seconds"] = door.events.store(&event.cwd).settings().model.timeout_seconds.into();
    }
    Ok(reply)
}

fn refusal(error: Error) -> Value {
    json!({ "error": redact(&render::error(&error)) })
}

//! `moth hook generic`: JSON Lines in, one reply line for each.

mod events;

use std::io::Write;

use anyhow::{Result, bail};
use moth_core::redact::redact;
use serde_json::{Value, json};

use super::Door;
use crate::json::{self, Fields};

/// Without a door, Moth is switched off and every reply is empty.
pub(super) fn serve(mut door: Option<&mut Door>) {
    let (mut input, mut output, mut line) = (json::stdin(), std::io::stdout().lock(), Vec::new());
    while json::read_line(&mut input, &mut line).unwrap_or(false) {
        let reply =
            door.as_deref_mut().map_or_else(|| Ok("{}".to_owned()), |door| door.guarded(|door| answer(&line, door)));
        let reply = reply.unwrap_or_else(|error| json!({ "error": redact(&format!("{error:#}")) }).to_string());
        if output.write_all((reply + "\n").as_bytes()).and_then(|()| output.flush()).is_err() {
            break;
        }
    }
}

fn answer(line: &[u8], door: &mut Door) -> Result<String> {
    let Value::Object(fields) = json::parse(line)? else { bail!("an event must be a JSON object") };
    let mut fields = Fields(fields);
    let name = fields.text("event")?;
    Ok(serde_json::to_string(&door.decide(&events::read(&name, fields)?)?)?)
}

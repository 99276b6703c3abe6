//! Answers the lines that are not JSON. The SDK drops them in silence, which would leave their sender waiting.

use std::io::Write;

use serde_json::{Value, json};
use tokio::io::{AsyncRead, AsyncWriteExt};

use crate::json;

const PARSE_ERROR: i32 = -32700;
const INVALID_PARAMS: i32 = -32602;

/// Standard input, with only its well-formed lines.
pub(super) fn checked_messages() -> impl AsyncRead + Send + Unpin {
    let (messages, mut feed) = tokio::io::duplex(64 * 1024);
    let runtime = tokio::runtime::Handle::current();
    std::thread::spawn(move || {
        let (mut input, mut line) = (json::stdin(), Vec::new());
        while json::read_line(&mut input, &mut line).unwrap_or(false) {
            let passed_on = match json::parse(&line) {
                // The SDK would quote the text, secrets and all.
                Ok(message) if message["params"]["arguments"].is_string() => {
                    refuse(&message["id"], INVALID_PARAMS, "`arguments` must be an object, not a string")
                }
                Ok(message) => runtime.block_on(feed.write_all(format!("{message}\n").as_bytes())),
                Err(error) => refuse(&Value::Null, PARSE_ERROR, &error.to_string()),
            };
            if passed_on.is_err() {
                break;
            }
            line.shrink_to(64 * 1024);
        }
    });
    messages
}

fn refuse(id: &Value, code: i32, message: &str) -> std::io::Result<()> {
    let refusal = json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } });
    std::io::stdout().write_all(format!("{refusal}\n").as_bytes())
}

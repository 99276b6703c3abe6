//! Answers the lines that are not JSON. The SDK drops them in silence, which would leave their sender waiting.

use std::io::Write;

use serde_json::json;
use tokio::io::{AsyncRead, AsyncWriteExt};

use crate::json;

const PARSE_ERROR: i32 = -32700;

/// Standard input, with only its well-formed lines.
pub(super) fn checked_messages() -> impl AsyncRead + Send + Unpin {
    let (messages, mut feed) = tokio::io::duplex(64 * 1024);
    let runtime = tokio::runtime::Handle::current();
    std::thread::spawn(move || {
        let (mut input, mut line) = (json::stdin(), Vec::new());
        while json::read_line(&mut input, &mut line).unwrap_or(false) {
            let passed_on = match json::parse(&line) {
                Ok(message) => runtime.block_on(feed.write_all(format!("{message}\n").as_bytes())),
                Err(error) => {
                    let refusal = json!({ "jsonrpc": "2.0", "id": null, "error": { "code": PARSE_ERROR, "message": error.to_string() } });
                    std::io::stdout().write_all(format!("{refusal}\n").as_bytes())
                }
            };
            if passed_on.is_err() {
                break;
            }
            line.shrink_to(64 * 1024);
        }
    });
    messages
}

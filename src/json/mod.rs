//! JSON from other programs: whole messages, and lines.

mod pruned;

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};

use anyhow::{Result, anyhow, bail};
use serde_json::{Map, Value};

pub const MAX_MESSAGE_BYTES: usize = 64 * 1024 * 1024;
pub const TOO_LARGE: &str = "the message is over the limit of 64 MiB";

/// Standard input as UTF-8, whatever its byte order mark said.
pub fn stdin() -> impl BufRead {
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    BufReader::new(decoder.utf8_passthru(true).strip_bom(true).build(io::stdin()))
}

/// Reads the next line that is not blank into `line`, and returns whether there was one.
/// Of a line over the limit, only enough is kept for [`parse`] to refuse it.
pub fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    loop {
        line.clear();
        if input.take(MAX_MESSAGE_BYTES as u64 + 1).read_until(b'\n', line)? == 0 {
            return Ok(false);
        }
        if line.len() > MAX_MESSAGE_BYTES && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
        }
        if !line.trim_ascii().is_empty() {
            return Ok(true);
        }
    }
}

pub fn parse(bytes: &[u8]) -> Result<Value> {
    if bytes.len() > MAX_MESSAGE_BYTES {
        bail!(TOO_LARGE);
    }
    pruned::parse(bytes)
        .or_else(|_| pruned::parse(without_lone_surrogates(&String::from_utf8_lossy(bytes)).as_bytes()))
        .map_err(|error| anyhow!("not valid JSON: {error}"))
}

/// JavaScript may cut an emoji in half, and writes the half as an escape. Each becomes the escape of U+FFFD, so
/// everything keeps its position.
pub fn without_lone_surrogates(json: &str) -> Cow<'_, str> {
    const ESCAPE: usize = r"\ud800".len();
    let unit = |at: usize| u16::from_str_radix(json.get(at..at + ESCAPE)?.strip_prefix(r"\u")?, 16).ok();
    let (mut whole, mut read) = (Cow::Borrowed(json), 0);
    for (at, _) in json.match_indices('\\') {
        read = match unit(at) {
            _ if at < read => continue,
            Some(0xd800..=0xdbff) if matches!(unit(at + ESCAPE), Some(0xdc00..=0xdfff)) => at + 2 * ESCAPE,
            Some(0xd800..=0xdfff) => {
                whole.to_mut().replace_range(at..at + ESCAPE, r"\ufffd");
                at + ESCAPE
            }
            _ => at + 2,
        };
    }
    whole
}

/// The fields of an object. Each error names the field and the type that it must have, and never quotes its value.
pub struct Fields(pub Map<String, Value>);

impl Fields {
    /// `null` counts as absent.
    pub fn optional<T: serde::de::DeserializeOwned>(&mut self, name: &str, must_be: &str) -> Result<Option<T>> {
        let value = self.0.swap_remove(name).unwrap_or_default();
        serde_json::from_value(value).map_err(|_| anyhow!("`{name}` must be {must_be}"))
    }

    pub fn optional_text(&mut self, name: &str) -> Result<Option<String>> {
        self.optional(name, "a string")
    }

    pub fn text(&mut self, name: &str) -> Result<String> {
        self.optional_text(name)?.ok_or_else(|| anyhow!("`{name}` is required, as a string"))
    }

    /// An id may also be a number.
    pub fn optional_id(&mut self, name: &str) -> Result<Option<String>> {
        match self.0.get(name) {
            Some(Value::Number(number)) => Ok(Some(number.to_string())),
            _ => self.optional_text(name),
        }
    }
}

//! JSON from other programs: whole messages, and lines.

use std::io::{self, BufRead, BufReader, Read};

use anyhow::{Result, anyhow, bail};
use serde_json::{Map, Value};

pub const MAX_MESSAGE_BYTES: usize = 64 * 1024 * 1024;
pub const TOO_LARGE: &str = "the message is over the limit of 64 MiB";

/// Standard input as UTF-8, whatever its byte order mark said.
pub fn stdin() -> impl BufRead {
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    BufReader::with_capacity(64 * 1024, decoder.utf8_passthru(true).strip_bom(true).build(io::stdin()))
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
    serde_json::from_slice(bytes)
        .or_else(|_| serde_json::from_str(&without_lone_surrogates(&String::from_utf8_lossy(bytes))))
        .map_err(|error| anyhow!("not valid JSON: {error}"))
}

/// A JavaScript client that cuts long output may cut an emoji in half, and sends the half as an escape.
fn without_lone_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut whole, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(at) = rest.find('\\') {
        whole.push_str(&rest[..at]);
        rest = &rest[at..];
        let length = match unit(rest) {
            Some(0xd800..=0xdbff) if matches!(unit(&rest[6..]), Some(0xdc00..=0xdfff)) => 12,
            Some(0xd800..=0xdfff) => {
                whole.push(char::REPLACEMENT_CHARACTER);
                rest = &rest[6..];
                continue;
            }
            _ => rest.ceil_char_boundary(2),
        };
        whole.push_str(&rest[..length]);
        rest = &rest[length..];
    }
    whole + rest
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

//! Moth's MCP server in Codex's `config.toml`. Spliced, because writing a document back changes its line endings.

use std::ops::Range;

use anyhow::{Context, Result};
use toml_edit::{Document, Item, Table, Value};

use super::{append_block, remove_block};

const SERVERS: &str = "mcp_servers";

fn read(text: &str) -> Result<Document<&str>> {
    Document::parse(text).map_err(|error| {
        // The library's own message quotes the line, which may hold a secret.
        let line = error.span().map_or(1, |span| text.bytes().take(span.start).filter(|&b| b == b'\n').count() + 1);
        anyhow::anyhow!("it is not valid TOML: {} on line {line}", error.message())
    })
}

pub fn values(text: &str) -> Result<serde_json::Value> {
    Ok(toml_edit::de::from_str(text)?)
}

fn entry<'a>(config: &'a Document<&str>) -> Option<&'a Item> {
    config.get(SERVERS)?.get("moth")
}

/// The program of the server named `moth`, if there is such a server.
pub fn program(text: &str) -> Result<Option<String>> {
    Ok(entry(&read(text)?).map(|entry| entry.get("command").and_then(Item::as_str).unwrap_or_default().to_owned()))
}

pub fn add(text: &mut String, program: &str) -> Result<()> {
    let (config, quoted) = (read(text)?, Value::from(program).to_string());
    let inline_servers = config.get(SERVERS).and_then(Item::as_inline_table);
    if let Some(command) = entry(&config).and_then(|entry| entry.get("command")) {
        if let Some(span) = command.span().filter(|_| command.as_str() != Some(program)) {
            text.replace_range(span, &quoted);
        }
    } else if let Some((span, is_empty)) = inline_servers.and_then(|table| Some((table.span()?, table.is_empty()))) {
        let comma = if is_empty { "" } else { "," };
        text.insert_str(span.start + 1, &format!(" moth = {{ command = {quoted}, args = [\"mcp\"] }}{comma}"));
    } else {
        append_block(text, &format!("[{SERVERS}.moth]\ncommand = {quoted}\nargs = [\"mcp\"]"));
    }
    read(text).map(drop).context("its `mcp_servers` is not a table")
}

pub fn remove(text: &mut String) -> Result<()> {
    const BY_HAND: &str = "its server `moth` has been rewritten; delete that entry by hand";
    let config = read(text)?;
    if let Some(servers) = config.get(SERVERS).and_then(Item::as_inline_table) {
        let (key, value) = servers.get_key_value("moth").context(BY_HAND)?;
        let (key, value) = key.span().zip(value.span()).context(BY_HAND)?;
        let start = text[..key.start].trim_end_matches(' ').len();
        let end = text[value.end..].trim_start().strip_prefix(',').map_or(value.end, |rest| text.len() - rest.len());
        text.replace_range(start..end, "");
    } else {
        let mut blocks =
            sections(entry(&config).and_then(Item::as_table).filter(|it| !it.is_dotted()).context(BY_HAND)?);
        blocks.sort_by_key(|block| block.start);
        blocks.into_iter().rev().for_each(|block| remove_block(text, block));
    }
    read(text).map(drop).context(BY_HAND)
}

/// A table and those under it, such as the tool approvals that Codex saves: without the server they are invalid.
fn sections(table: &Table) -> Vec<Range<usize>> {
    let header = table.span().filter(|_| !table.is_implicit() && !table.is_dotted());
    let last_value = table.get_values().into_iter().filter_map(|(_, value)| Some(value.span()?.end)).max();
    let own = header.map(|header| header.start..last_value.unwrap_or(header.end));
    own.into_iter().chain(table.iter().filter_map(|(_, item)| item.as_table()).flat_map(sections)).collect()
}

//! Answers what a plugin asks on behalf of a person or a model. A request is not an event: it belongs to no session.

use anyhow::{Result, bail};
use moth_core::base::text::one_line;
use serde_json::{Map, Value, json};

use super::{card, chat};
use crate::actions::{Events, views};
use crate::json::Fields;
use crate::mcp::folder::DefaultFolder;
use crate::mcp::tools::{DEFINITIONS, ON_LESSONS};

pub(super) fn answer(name: &str, mut fields: Fields, events: &mut Events) -> Result<Value> {
    Ok(match name {
        "command" => {
            let typed = fields.optional_text("text")?.unwrap_or_default();
            json!({ "text": chat::run(&typed, events.store(&fields.text("cwd")?))? })
        }
        "card" => json!({ "card": card::of(&views::report(events.store(&fields.text("cwd")?))?) }),
        "list_tools" => json!({ "tools": list_tools()? }),
        "call_tool" => json!({ "text": call_tool(fields)?.to_string() }),
        _ => bail!("`request` is not one that Moth knows: `{}`", one_line(name, 200)),
    })
}

/// The MCP server's definitions, less `cwd`: the plugin knows the project better than the model does.
fn list_tools() -> Result<Vec<Value>> {
    let all: Vec<Value> = serde_json::from_str(DEFINITIONS)?;
    let ours = all.into_iter().filter(|tool| ON_LESSONS.iter().any(|(name, _)| tool["name"] == *name));
    let definition = |mut tool: Value| {
        if let Some(properties) = tool["inputSchema"]["properties"].as_object_mut() {
            properties.shift_remove("cwd");
        }
        json!({ "name": tool["name"], "description": tool["description"], "parameters": tool["inputSchema"] })
    };
    Ok(ours.map(definition).collect())
}

fn call_tool(mut fields: Fields) -> Result<Value> {
    let wanted = fields.text("tool")?;
    let Some((_, tool)) = ON_LESSONS.iter().find(|(name, _)| *name == wanted) else {
        bail!("`tool` must be {}", ON_LESSONS.map(|(name, _)| name).join(" or "));
    };
    let mut input: Map<String, Value> = fields.optional("input", "an object")?.unwrap_or_default();
    input.insert("cwd".to_owned(), fields.text("cwd")?.into());
    tool(Fields(input), &DefaultFolder::own())
}

//! Most Codex models call tools from a JavaScript script. This finds those calls without running it.

use serde_json::Value;

pub struct ToolUse {
    pub tool: String,
    /// None if the script computes it.
    pub argument: Option<Value>,
}

pub fn tool_uses(script: &str) -> Vec<ToolUse> {
    let mut uses = Vec::new();
    let mut rest = script;
    while let Some((_, after)) = rest.split_once("tools.") {
        let name_end = after.find(|next: char| !next.is_ascii_alphanumeric() && next != '_').unwrap_or(after.len());
        let (name, after) = after.split_at(name_end);
        rest = after.trim_start();
        let argument = rest.strip_prefix('(').and_then(|inside| {
            rest = inside;
            literal(&mut rest)
        });
        uses.push(ToolUse { tool: name.to_owned(), argument });
    }
    uses
}

/// Reads up to the closing parenthesis. With its strings rewritten, a literal is JSON with bare keys.
fn literal(rest: &mut &str) -> Option<Value> {
    let mut json = String::new();
    loop {
        let at = rest.find(['"', '\'', '`', '(', ')', ';', '.'])?;
        json.push_str(&rest[..at]);
        let mark = char::from(rest.as_bytes()[at]);
        if mark == '.' && rest[..at].ends_with("tools") {
            *rest = &rest[at - "tools".len()..];
            return None;
        }
        *rest = &rest[at + 1..];
        match mark {
            ')' => break,
            '.' => json.push('.'),
            '(' | ';' => return None,
            quote => json.push_str(&Value::from(string(rest, quote)?).to_string()),
        }
    }
    jsonc_parser::parse_to_ast(&json, &Default::default(), &Default::default()).ok()?.value.map(Value::from)
}

fn string(rest: &mut &str, quote: char) -> Option<String> {
    let mut characters = rest.chars();
    let mut string = String::new();
    let mut readable = true;
    while let Some(character) = characters.next() {
        match character {
            _ if character == quote => {
                *rest = characters.as_str();
                return readable.then_some(string);
            }
            '$' if quote == '`' && characters.as_str().starts_with('{') => readable = false,
            '\\' => match characters.next() {
                Some('n') => string.push('\n'),
                Some('r') => string.push('\r'),
                Some('t') => string.push('\t'),
                Some(escaped) if escaped.is_ascii_punctuation() => string.push(escaped),
                _ => readable = false,
            },
            _ => string.push(character),
        }
    }
    *rest = "";
    None
}

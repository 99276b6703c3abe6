//! Picks values out of untyped JSON, and pieces out of text.

use std::borrow::Cow;

use serde_json::Value;

/// Empty for anything but a string.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A string that is not empty.
pub fn owned(value: &Value) -> Option<String> {
    value.as_str().filter(|text| !text.is_empty()).map(str::to_owned)
}

/// The first of these fields that is set.
pub fn either<'a>(value: &'a Value, names: &[&str]) -> &'a Value {
    names.iter().map(|name| &value[name]).find(|field| !field.is_null()).unwrap_or(&Value::Null)
}

/// Some clients send an object as a string of JSON.
pub fn unpacked(value: &Value) -> Cow<'_, Value> {
    let packed = value
        .as_str()
        .filter(|text| text.trim_start().starts_with('{'))
        .and_then(|text| crate::json::parse(text.as_bytes()).ok());
    packed.filter(Value::is_object).map_or(Cow::Borrowed(value), Cow::Owned)
}

/// A string, or the text in a list of content blocks.
pub fn content_text(content: &Value) -> String {
    match content {
        Value::Array(blocks) => blocks.iter().filter_map(|block| block["text"].as_str()).collect::<Vec<_>>().join("\n"),
        other => text(other).to_owned(),
    }
}

pub fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}

/// The text before the last line, and that line.
pub fn split_last_line(text: &str) -> (&str, &str) {
    text.rsplit_once('\n').unwrap_or(("", text))
}

/// An RFC 3339 time, in Unix milliseconds.
pub fn milliseconds(time: &Value) -> Option<i64> {
    Some(time.as_str()?.parse::<jiff::Timestamp>().ok()?.as_millisecond())
}

/// A duration that is stated in milliseconds.
pub fn in_seconds(milliseconds: &Value) -> Option<f64> {
    Some(milliseconds.as_f64()? / 1000.0)
}

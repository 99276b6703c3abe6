//! Edits to the clients' file formats. Each one inserts text and has an exact inverse, so nothing else is rewritten.

pub mod hooks;
pub mod json;
pub mod patch;
pub mod servers;
pub mod toml;

fn line_ending(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

/// Appends lines after a blank one. A file with no final line ending gets none.
fn append_block(text: &mut String, block: &str) {
    let ending = line_ending(text);
    let block = block.replace('\n', ending);
    *text = match text.as_str() {
        "" => format!("{block}{ending}"),
        _ if text.ends_with(ending) => format!("{text}{ending}{block}{ending}"),
        _ => format!("{text}{ending}{ending}{block}"),
    };
}

/// The inverse of [`append_block`], wherever the lines now stand.
fn remove_block(text: &mut String, block: std::ops::Range<usize>) {
    let ending = line_ending(text);
    let (before, after) = (&text[..block.start], &text[block.end..]);
    *text = match before.strip_suffix(&ending.repeat(2)) {
        Some(before) => format!("{before}{after}"),
        None => format!("{before}{}", after.strip_prefix(ending).unwrap_or(after)),
    };
}

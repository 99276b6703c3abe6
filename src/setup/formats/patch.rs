//! Moth's row in DeepSeek Harness's `cordis.patch.yml`. The row is written as JSON, which is YAML too.

use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use yaml_rust2::{Yaml, YamlLoader};

use super::{append_block, remove_block};

pub const PACKAGE: &str = "moth-mnemosyne";
const ROW_START: &str = r#"{"insert":[{"id":"moth","#;
const SIGNATURE: &str = " # added by moth init";

fn rows(text: &str) -> Result<Vec<Yaml>> {
    match YamlLoader::load_from_str(text).context("it is not valid YAML")?.as_slice() {
        [] => Ok(Vec::new()),
        [Yaml::Array(rows)] => Ok(rows.clone()),
        _ => bail!("it does not hold one list of patches"),
    }
}

/// The program that the plugin is given, if any row loads the plugin.
pub fn program(text: &str) -> Result<Option<String>> {
    let rows = rows(text)?;
    let mut plugins = rows.iter().filter_map(|row| row["insert"].as_vec()).flatten();
    let moth = plugins.find(|plugin| plugin["id"].as_str() == Some("moth") || plugin["name"].as_str() == Some(PACKAGE));
    Ok(moth.map(|plugin| plugin["config"]["binary"].as_str().unwrap_or("moth").to_owned()))
}

/// The row that `add` wrote, unless it has been commented out or rewritten.
pub fn own_row(text: &str) -> Option<Range<usize>> {
    let is_live = |start: &usize| !text[..*start].rsplit('\n').next().unwrap_or_default().contains('#');
    let start = text.match_indices(ROW_START).map(|(start, _)| start).find(is_live)?;
    let mut values = serde_json::Deserializer::from_str(&text[start..]).into_iter::<Value>();
    values.next()?.ok().map(|_| start..start + values.byte_offset())
}

pub fn add(text: &mut String, program: &str) -> Result<()> {
    let row = json!({"insert": [{"id": "moth", "name": PACKAGE, "config": {"binary": program}}]}).to_string();
    let is_empty = rows(text)?.is_empty();
    let is_content = |line: &&str| !matches!(line.trim(), "" | "---") && !line.trim_start().starts_with('#');
    let preamble: usize = text.split_inclusive('\n').take_while(|line| !is_content(line)).map(str::len).sum();
    let first = text.len() - text[preamble..].trim_start().len();
    if let Some(old) = own_row(text) {
        let pointer = "/insert/0/config/binary";
        let mut kept = text[old.clone()].to_owned();
        super::json::replace(&mut kept, pointer, &json!(program))?;
        text.replace_range(old, &kept);
    } else if text[first..].starts_with('[') {
        text.insert_str(first + 1, &format!("{row}{}", if is_empty { "" } else { "," }));
    } else {
        let block = format!("{}- {row}{SIGNATURE}", &text[preamble..first]);
        append_block(text, &block);
    }
    ensure!(self::program(text).is_ok_and(|found| found.is_some()), "its layout leaves no place for another row");
    Ok(())
}

/// Fails rather than leave a row behind: without its package, the harness would not start.
pub fn remove(text: &mut String) -> Result<()> {
    const BY_HAND: &str = "its row `moth` has been rewritten; delete that row by hand, and run this again";
    let row = own_row(text).context(BY_HAND)?;
    if text[row.end..].starts_with(SIGNATURE) {
        let line_start = text[..row.start].rfind('\n').map_or(0, |end| end + 1);
        remove_block(text, line_start..row.end + SIGNATURE.len());
    } else {
        text.replace_range(row.start..row.end + usize::from(text[row.end..].starts_with(',')), "");
    }
    ensure!(program(text).is_ok_and(|found| found.is_none()), BY_HAND);
    Ok(())
}

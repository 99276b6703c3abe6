//! Compiles `rules/*.toml` into two strings and two tables of offsets, which cost nothing at start-up.
#![allow(clippy::disallowed_methods, reason = "a build script reads its sources")]
#![allow(dead_code, reason = "the modules shared with the library are only partly used here")]

#[path = "src/diagnose/kinds.rs"]
mod diagnose;
#[path = "src/diagnose/rules/format.rs"]
mod format;
#[path = "src/diagnose/rules/needle.rs"]
mod needle;

use std::path::PathBuf;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=rules");
    let mut files: Vec<PathBuf> = fs::read_dir("rules").unwrap().map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "toml"));
    files.sort();

    let (mut rules, mut rule_starts) = (String::new(), vec![0]);
    let (mut needles, mut needle_table) = (String::new(), Vec::new());
    for file in files {
        let (parsed, problems) = format::parse(&fs::read_to_string(&file).unwrap());
        for problem in problems {
            println!("cargo::error={}: {problem}", file.display());
        }
        for mut rule in parsed {
            rule.id = format!("{}/{}", file.file_stem().unwrap().display(), rule.id);
            for needle in rule.pattern.iter().filter_map(|pattern| needle::of(pattern)) {
                needles.push_str(&needle);
                needle_table.push((needles.len(), rule_starts.len() - 1));
            }
            rules.push_str(&serde_json::to_string(&rule).unwrap());
            rule_starts.push(rules.len());
        }
    }
    let (rule_count, needle_count) = (rule_starts.len() - 1, needle_table.len());
    let code = format!(
        "const RULE_COUNT: usize = {rule_count};
         static RULES: &str = {rules:?};
         static RULE_STARTS: [u32; RULE_COUNT + 1] = {rule_starts:?};
         static NEEDLES: &str = {needles:?};
         static NEEDLE_ENDS: [(u32, u32); {needle_count}] = {needle_table:?};"
    );
    fs::write(PathBuf::from(env::var_os("OUT_DIR").unwrap()).join("rules.rs"), code).unwrap();
}

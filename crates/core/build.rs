//! Compiles `rules/*.toml` and `tools/*.toml` into strings and tables of offsets, which cost nothing at start-up.
#![allow(clippy::disallowed_methods, reason = "a build script reads its sources")]
#![allow(dead_code, reason = "the modules shared with the library are only partly used here")]

#[path = "src/base"]
mod base {
    pub mod data_file;
}
#[path = "src/diagnose/kinds.rs"]
mod diagnose;
#[path = "src/tools/kinds.rs"]
mod kinds;
#[path = "src/diagnose/rules/needle.rs"]
mod needle;
#[path = "src/diagnose/rules/format.rs"]
mod rule_format;
#[path = "src/tools/format.rs"]
mod tool_format;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{env, fs};

use serde::Serialize;
use serde_json::Value;
use tool_format::{ANY_PROGRAM, Secret, Tool};

fn main() {
    compile_rules();
    compile_tools();
}

fn toml_files(folder: &str) -> Vec<PathBuf> {
    println!("cargo::rerun-if-changed={folder}");
    let mut files: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "toml"));
    files.sort();
    files
}

fn write(name: &str, code: &str) {
    fs::write(PathBuf::from(env::var_os("OUT_DIR").unwrap()).join(name), code).unwrap();
}

fn compile_rules() {
    let (mut rules, mut rule_starts) = (String::new(), vec![0]);
    let (mut needles, mut needle_table) = (String::new(), Vec::new());
    for file in toml_files("rules") {
        let (parsed, problems) = rule_format::parse(&fs::read_to_string(&file).unwrap());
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
    write("rules.rs", &code);
}

fn compile_tools() {
    let mut tools: Vec<Tool> = Vec::new();
    for file in toml_files("tools") {
        let (parsed, problems) = tool_format::parse(&fs::read_to_string(&file).unwrap());
        for problem in problems {
            println!("cargo::error={}: {problem}", file.display());
        }
        tools.extend(parsed);
    }
    compile_secrets(&tools);
    let (mut packed, mut starts) = (String::new(), vec![0]);
    for tool in &tools {
        packed.push_str(&pack(tool));
        starts.push(packed.len());
    }
    let any_program_at = tools.iter().position(|tool| tool.names == [ANY_PROGRAM]).expect("an entry for every program");

    let mut words = String::new();
    let mut table = |name: &str, texts_of: fn(&Tool) -> Vec<String>| {
        let of_tool = |(index, tool)| texts_of(tool).into_iter().map(move |text| (text, index));
        let mut texts: Vec<(String, usize)> = tools.iter().enumerate().flat_map(of_tool).collect();
        texts.sort();
        texts.dedup();
        for twins in texts.windows(2).filter(|pair| name == "NAMES" && pair[0].0 == pair[1].0) {
            println!("cargo::error=two tools are named `{}`", twins[0].0);
        }
        let listed = |(text, tool): &(String, usize)| {
            words.push_str(text);
            (words.len() - text.len(), words.len(), *tool)
        };
        format!("static {name}: [Listed; {}] = {:?};\n", texts.len(), texts.iter().map(listed).collect::<Vec<_>>())
    };
    let tables = [
        table("NAMES", |tool| lower_names(tool).filter(|name| !name.ends_with('*')).collect()),
        table("NAME_STARTS", |tool| {
            lower_names(tool).filter_map(|name| Some(name.strip_suffix('*')?.into())).collect()
        }),
        table("EVERYDAY", |tool| if tool.everyday { tool.usual_names().to_vec() } else { Vec::new() }),
        table("STOOD_IN_FOR", |tool| tool.stands_in.iter().map(|stand_in| stand_in.missing.clone()).collect()),
        table("ENDINGS", |tool| tool.endings.clone()),
        table("PROGRAM_FOLDERS", |tool| tool.program_folders.clone()),
        table("MANIFESTS", |tool| tool.manifests.clone()),
        table("OFFERS", |tool| tool.offers.keys().cloned().collect()),
        table("FAILS", |tool| tool.fails.clone()),
    ]
    .concat();
    let count = tools.len();
    let code = format!(
        "const TOOL_COUNT: usize = {count};
         const ANY_PROGRAM_AT: usize = {any_program_at};
         static TOOLS: &str = {packed:?};
         static TOOL_STARTS: [u32; TOOL_COUNT + 1] = {starts:?};
         static WORDS: &str = {words:?};
         {tables}"
    );
    write("tools.rs", &code);
}

/// What is left out costs a hook no time to parse.
fn pack(tool: &Tool) -> String {
    let mut packed = without_defaults(tool);
    packed["form"] = tool.forms.iter().map(without_defaults).collect();
    packed.to_string()
}

fn without_defaults<T: Serialize + Default>(fields: &T) -> Value {
    let [mut own, defaults] = [fields, &T::default()].map(|fields| serde_json::to_value(fields).unwrap());
    own.as_object_mut().unwrap().retain(|key, value| defaults.get(key) != Some(value));
    own
}

fn compile_secrets(tools: &[Tool]) {
    let mut by_word: BTreeMap<String, Vec<&Secret>> = BTreeMap::new();
    for tool in tools {
        for secret in &tool.secrets {
            for word in if secret.of.is_empty() { &tool.names } else { &secret.of } {
                // The search for them goes by three bytes.
                by_word.entry(format!("{word:<3}")).or_default().push(secret);
            }
        }
    }
    let words = Vec::from_iter(by_word.keys());
    let secrets = Vec::from_iter(by_word.values().map(|secrets| serde_json::to_string(secrets).unwrap()));
    let count = words.len();
    let code = format!(
        "pub const STARTING_WORDS: [&str; {count}] = {words:?};
         static SECRETS: [&str; {count}] = {secrets:?};"
    );
    write("secrets.rs", &code);
}

fn lower_names(tool: &Tool) -> impl Iterator<Item = String> {
    tool.names.iter().filter(|name| *name != ANY_PROGRAM).map(|name| name.to_ascii_lowercase())
}

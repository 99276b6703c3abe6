//! Reads the scripts that a project defines for a tool.

use serde_json::Value;

use super::{ScriptFormat, Scripts};
use crate::base::lookup::Lookup;
use crate::base::paths;

/// How many folders up a manifest is looked for.
const FOLDERS_UP: usize = 6;

/// A package script, a make target, a recipe or a task.
#[derive(Clone, Debug, PartialEq)]
pub struct Script {
    pub name: String,
    /// Its shell commands, a line each. Empty if it has none, or they are not shell.
    pub commands: String,
    /// The scripts that run before it.
    pub needs: Vec<String>,
}

impl Scripts {
    /// Those in the manifest that the tool would use when run in `folder`.
    pub fn nearest(&self, folder: &str, lookup: &dyn Lookup) -> Option<Vec<Script>> {
        let above = |folder: &String| Some(paths::join(folder, "..")).filter(|parent| parent != folder);
        let folders = std::iter::successors(Some(folder.to_owned()), above);
        folders.take(if self.upwards { FOLDERS_UP } else { 1 }).find_map(|folder| self.in_folder(&folder, lookup))
    }

    pub fn in_folder(&self, folder: &str, lookup: &dyn Lookup) -> Option<Vec<Script>> {
        let manifest = self.files.iter().find_map(|file| lookup.read(&paths::join(folder, file)))?;
        match self.format {
            ScriptFormat::Json => Some(self.in_table(&serde_json::from_str(&manifest).ok()?)),
            ScriptFormat::Toml => Some(self.in_table(&toml_edit::de::from_str(&manifest).ok()?)),
            ScriptFormat::Recipes => Some(recipes(&manifest)),
            ScriptFormat::Rake => Some(rake_tasks(&manifest)),
        }
    }

    fn in_table(&self, manifest: &Value) -> Vec<Script> {
        let table = self.table.split('.').fold(manifest, |table, key| &table[key]);
        let script = |(name, entry): (&String, &Value)| {
            let commands = [entry, &entry["run"], &entry["command"], &entry["cmd"]].into_iter().flat_map(strings);
            let needs = [&entry["depends"], &entry["dependencies"]].into_iter().flat_map(strings);
            Script { name: name.clone(), commands: commands.collect::<Vec<_>>().join("\n"), needs: needs.collect() }
        };
        table.as_object().into_iter().flatten().map(script).collect()
    }
}

fn strings(value: &Value) -> Vec<String> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().filter_map(Value::as_str).map(str::to_owned).collect()
}

fn recipes(manifest: &str) -> Vec<Script> {
    let mut scripts: Vec<Script> = Vec::new();
    let mut first_of_rule = 0;
    for line in manifest.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#')) {
        if line.starts_with(['\t', ' ']) {
            let command = line.trim_start().trim_start_matches(['@', '-', '+']);
            // Only the first name of a rule gets its commands, so that memory stays within the manifest's size.
            if let Some(script) = scripts.get_mut(first_of_rule) {
                script.commands.extend([command, "\n"]);
            }
            continue;
        }
        first_of_rule = usize::MAX;
        let Some((heading, needs)) = line.trim_start_matches('@').split_once(':') else { continue };
        let is_assignment = needs.trim_start_matches(':').starts_with('=');
        // A recipe's parameters follow its name, and only they may hold `=`.
        let mut names = heading.split_whitespace().take_while(|name| !name.contains(['=', '$', '%', '*', '+']));
        let assigns = heading.split_whitespace().nth(1).is_some_and(|word| word.trim_matches(['?', '+']) == "=");
        let Some(first) = names.next().filter(|name| !is_assignment && !assigns && !name.starts_with('.')) else {
            continue;
        };
        first_of_rule = scripts.len();
        let needs = needs.split(['#', ';']).next().unwrap_or_default().split_whitespace().map(str::to_owned).collect();
        scripts.push(Script { name: first.to_owned(), commands: String::new(), needs });
        let alias = |name: &str| Script { name: name.to_owned(), commands: String::new(), needs: vec![first.into()] };
        scripts.extend(names.map(alias));
    }
    scripts
}

fn rake_tasks(rakefile: &str) -> Vec<Script> {
    let headings = rakefile.lines().filter_map(|line| line.strip_prefix("task "));
    let task = |heading: &str| {
        let name = heading.trim_start_matches([':', '"', '\'']).chars();
        let name = name.take_while(|c| c.is_alphanumeric() || *c == '_').collect();
        Script { name, commands: String::new(), needs: Vec::new() }
    };
    headings.map(task).collect()
}

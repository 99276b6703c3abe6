//! The tool file format, which is the same for built-in and project tools. `build.rs` includes this file.
//!
//! `docs/tools.md` describes the keys.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use toml_edit::{DocumentMut, Item, Table};

use super::kinds::{Corrector, Edits, Output, Reach, Risk, Role, ScriptFormat, Trait};
use crate::base::data_file;
use crate::diagnose::Stack;

const VERSION: i64 = 1;

/// The name of the entry that holds for every program.
pub const ANY_PROGRAM: &str = "*";

/// One program, or several that are called alike.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tool {
    /// The first is the one that it goes by. A name may end in `*`.
    pub names: Vec<String>,
    /// A name may be followed by a version, as in `python3.12` and `gcc-14`.
    pub versioned: bool,
    /// Its names and flags may be written in any letter case.
    pub any_case: bool,
    /// Its short flags may be run together, as in `-rf`.
    pub clusters: bool,
    /// It is so common that a mistyped program may be corrected to it.
    pub everyday: bool,
    /// The names that a correction may call it by, likeliest first, if that is not just the first of `names`.
    pub usual_names: Vec<String>,
    /// The shell has it built in, so it is there without being on `PATH`.
    pub part_of_shell: bool,
    /// The missing programs whose work it can do.
    pub stands_in: Vec<StandIn>,
    /// Its verbs, by the names that people give them out of habit.
    pub synonyms: BTreeMap<String, String>,
    /// The endings of the scripts that it runs. The first tool to list an ending is its usual interpreter.
    pub endings: Vec<String>,
    /// Parts of what it says, in lower case, when a script needs the usual interpreter of its ending.
    pub outgrown: Vec<String>,
    /// The corrector that knows its misuses.
    pub corrector: Option<Corrector>,
    /// The modules that it is commonly asked to run with `-m`.
    pub modules: Vec<String>,
    /// Where a project keeps the programs of its packages. A launcher starts those by name, and others need a path.
    pub program_folders: Vec<String>,
    /// How to tell that it was run outside the folder that it needs.
    pub home: Option<HomeFolder>,
    pub stack: Option<Stack>,
    /// Files that make a folder a package.
    pub manifests: Vec<String>,
    /// Files that show that a project uses it.
    pub lock_files: Vec<String>,
    /// Its commands, by the placeholders that rules use for them.
    pub offers: BTreeMap<String, String>,
    /// Its `offers` stand when nothing shows which tool a project uses.
    pub offers_by_default: bool,
    /// Where a project defines the scripts that it runs.
    pub scripts: Option<Scripts>,
    /// The formats of the reports that it prints.
    pub reports: Vec<String>,
    /// Whole lines that only a failed run prints.
    pub fails: Vec<String>,
    /// Whole lines with which only a run that passed ends.
    pub passes: Vec<String>,
    /// Text that only this tool prints.
    pub signs: Vec<String>,
    /// Which of its arguments are secrets. `build.rs` keeps these apart, for redaction alone.
    #[serde(skip_serializing)]
    pub secrets: Vec<Secret>,
    /// What holds for its calls. Of those that match a call, a later one overrules an earlier.
    #[serde(rename = "form")]
    pub forms: Vec<Form>,
    #[serde(skip_serializing)]
    pub examples: Vec<Example>,
}

const TOOL_KEYS: [&str; 28] = [
    "names",
    "versioned",
    "any_case",
    "clusters",
    "everyday",
    "usual_names",
    "part_of_shell",
    "stands_in",
    "synonyms",
    "endings",
    "outgrown",
    "corrector",
    "modules",
    "program_folders",
    "home",
    "stack",
    "manifests",
    "lock_files",
    "offers",
    "offers_by_default",
    "scripts",
    "reports",
    "fails",
    "passes",
    "signs",
    "secrets",
    "form",
    "examples",
];

impl Tool {
    /// The names that a correction may call it by, likeliest first.
    pub fn usual_names(&self) -> &[String] {
        if self.usual_names.is_empty() { &self.names[..1] } else { &self.usual_names }
    }
}

/// An argument that only the program's name gives away as a secret, such as the `-p` of `docker login`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Secret {
    /// The words that start such a command, if not all of the tool's names.
    #[serde(skip_serializing)]
    pub of: Vec<String>,
    /// Each of these patterns matches one of its arguments.
    pub with: Vec<String>,
    pub flags: Vec<String>,
    pub at: SecretPlace,
    /// So many operands come first that are no secret, besides those in `with`.
    pub skip: usize,
    /// The secret is only what follows this sign, as in `user:password`.
    pub after: Option<char>,
    /// The place has other uses, so the word must look generated.
    pub opaque: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SecretPlace {
    /// The word after one of the flags, or the rest of the flag's word.
    #[default]
    Value,
    /// Only the rest of the flag's word: `mysql -p name` names a database.
    Joined,
    /// Only the value of the first argument: the others are those of the command that it runs.
    Leading,
    /// The last argument, if it is an operand.
    Last,
    /// Every operand.
    Operands,
    /// The word after `set` and a secret's name.
    Setting,
    /// The password in `user/password@database`.
    Connection,
    /// What it reads from a pipe or a here-string.
    Input,
    /// What it prints, if that is piped to a command whose input is a secret.
    Printed,
}

/// What to run in place of a program that is not installed.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StandIn {
    #[serde(rename = "for")]
    pub missing: String,
    /// Its first word must be on `PATH`. After `./`, it is a project's wrapper, in this folder or one above.
    pub run: String,
    /// If any are given, one of these files must exist too.
    #[serde(default)]
    pub shown_by: Vec<String>,
}

/// The folder that a tool must be run in: one that holds one of its manifests or of its scripts' files.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HomeFolder {
    /// Parts of what it says when it is run elsewhere, in lower case.
    pub says: Vec<String>,
    /// Other files that mark such a folder.
    #[serde(default)]
    pub files: Vec<String>,
    /// With one of these flags, as with its `folder_flags`, it was told where to look.
    #[serde(default)]
    pub unless: Vec<String>,
    /// The folder may be another project's, so only a call that reads is sent there.
    #[serde(default)]
    pub only_for_reads: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scripts {
    /// The first that exists is read.
    pub files: Vec<String>,
    pub format: ScriptFormat,
    /// In JSON or TOML, the dotted path of the table that holds them.
    #[serde(default)]
    pub table: String,
    /// One call may name several, as in `make clean all`.
    #[serde(default)]
    pub several: bool,
    /// The manifest may lie in a folder above.
    #[serde(default)]
    pub upwards: bool,
    /// With one of these flags, the script is that of another manifest.
    #[serde(default)]
    pub unless: Vec<String>,
}

/// Some of a tool's calls, and what holds for them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Form {
    // Which calls. Every condition that is given must hold.
    /// The verb is one of these. `""` is a call with no operand, and a word may hold `*`.
    pub verbs: Vec<String>,
    /// An argument matches one of these.
    pub with: Vec<String>,
    pub and_with: Vec<String>,
    pub without: Vec<String>,
    /// At most so many operands follow the verb.
    pub most_operands: Option<usize>,
    pub least_operands: usize,
    /// Earlier forms have given it one of these roles.
    pub roles: Vec<Role>,
    pub unless_roles: Vec<Role>,
    /// The catalogue describes the program, and it runs no script of the project.
    pub known: bool,

    // What they do.
    pub role: Option<Role>,
    pub reach: Option<Reach>,
    pub risk: Option<Risk>,
    pub traits: Vec<Trait>,
    /// Which operands name the files that it writes.
    pub edits: Option<Edits>,
    /// Which arguments name what it makes, and so need only their folder to exist. Those of all forms count.
    pub output: Option<Output>,
    /// Exit codes that are an answer and no failure, such as "no match".
    pub answers: Vec<i64>,
    /// It only starts the command that follows.
    pub launches: Option<Launch>,
    /// It also runs a command, on files that it finds or is given.
    pub also_runs: Option<Launch>,
    /// The environment or build folder that it fills or works from. That of the last form counts.
    pub product: Option<ProductRule>,

    // How their flags are read.
    pub value_flags: Vec<String>,
    /// Their value is the folder in which it works.
    pub folder_flags: Vec<String>,
    /// Their value picks one package of a workspace.
    pub package_flags: Vec<String>,
    /// Their value is code to run.
    pub code_flags: Vec<String>,
    /// They take no value.
    pub switches: Vec<String>,
    /// Flags and variables that change only what is printed or asked.
    pub cosmetic_flags: Vec<String>,
    /// They do less of the job, or accept a wrong result.
    pub narrowing_flags: Vec<String>,
    /// Flags and variables with which it only shows what it would do.
    pub rehearsal_flags: Vec<String>,
    /// Flags and variables with which it gives up the work, or skips the checks that failed.
    pub quitting_flags: Vec<String>,
    /// Flags and variables that choose what it acts on: an account, a cluster, an environment, a database.
    pub target_flags: Vec<String>,
    /// Flags and variables that answer "are you sure?".
    pub confirming_flags: Vec<String>,
    /// Variables that change how it runs, and not what it acts on.
    pub tuning_variables: Vec<String>,
    /// Those that a mistyped flag may be corrected to.
    pub flags: Vec<String>,
    /// They are for a program that it starts, and belong behind `--`.
    pub passed_flags: Vec<String>,

    // How they are corrected.
    pub mends: Vec<Mend>,
}

/// How to find a call's environment or build folder. The keys are tried in this order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProductRule {
    /// Flags and variables whose value is the folder, or a program in it.
    pub flags: Vec<String>,
    /// Flags whose value is the name of an environment.
    pub name_flags: Vec<String>,
    pub operand: Option<ProductOperand>,
    /// It works in the environment that it is started from, or that is active.
    pub active: bool,
    /// Where it goes by default: the first of these that exists, or else `name`, or else the first.
    pub folders: Vec<String>,
    /// Stands for an environment that the tool keeps in a place of its own.
    pub name: Option<String>,
    /// Every tool of the stack finds it without being told.
    pub shared: bool,
}

/// What a call's first operand says of its product.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProductOperand {
    /// It is the folder, or a program in it.
    Folder,
    /// It is a name, unless it has a slash.
    Name,
}

/// A fixed correction: an argument is replaced, dropped, added after the verb, or quoted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mend {
    /// The complaint holds one of these, in lower case.
    pub says: Vec<String>,
    /// The output must hold this too.
    pub shown_by: Option<String>,
    /// The line must set one of these variables for the command.
    pub under: Vec<String>,
    /// The command may have none of these arguments.
    pub unless: Vec<String>,
    pub from: Option<String>,
    pub to: Option<String>,
    /// The value of these flags is a pattern for the tool, so it is quoted when the shell takes it for its own.
    pub quotes_after: Vec<String>,
}

/// Where another command starts among the arguments that follow the verb.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Launch {
    /// So many operands are the launcher's own, like the `5` of `timeout 5 make`.
    pub own_operands: usize,
    /// If any are given, the command starts only after one of these words, and `own_operands` is a maximum.
    pub after: Vec<String>,
}

/// A command, and what the catalogue must make of it.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Example {
    pub run: String,
    pub role: Role,
    pub reach: Option<Reach>,
    #[serde(default)]
    pub risk: Risk,
    /// The name of the program behind any launchers.
    pub program: Option<String>,
    #[serde(default)]
    pub traits: Vec<Trait>,
    pub writes: Option<Vec<String>>,
    /// Output that must show the command to have failed when its exit code is hidden.
    pub fails: Option<String>,
    pub passes: Option<String>,
}

/// The good tools in a file, and what is wrong with the rest of it.
pub fn parse(toml: &str) -> (Vec<Tool>, Vec<String>) {
    let mut document = match data_file::open(toml, "tool", VERSION) {
        Ok(document) => document,
        Err(problem) => return (Vec::new(), vec![problem]),
    };
    let tables = document.remove("tool").map(Item::into_array_of_tables);
    let unknown = |(key, _)| format!("unknown key `{key}`, expected `version` or `[[tool]]`");
    let mut problems: Vec<String> = document.iter().map(unknown).collect();
    if matches!(tables, Some(Err(_))) {
        problems.push("each tool starts with `[[tool]]`, in double brackets".into());
    }
    let mut tools = Vec::new();
    for (index, table) in tables.into_iter().flatten().flatten().enumerate() {
        match parse_tool(table) {
            Ok(tool) => tools.push(tool),
            Err(problem) => problems.push(format!("tool {}: {problem}", index + 1)),
        }
    }
    (tools, problems)
}

/// A form's keys at the tool's own level make its first form, and `[tool.verbs]` makes one for each role.
fn parse_tool(mut table: Table) -> Result<Tool, String> {
    fn read<T: serde::de::DeserializeOwned>(table: Table) -> Result<T, String> {
        toml_edit::de::from_document(DocumentMut::from(table))
            .map_err(|error| error.to_string().trim().replace('\n', " "))
    }
    let verbs = table.remove("verbs").map(Item::into_table).transpose();
    let verbs = verbs.map_err(|_| "`verbs` must be a table with a list of verbs for each role")?;
    let verbs: BTreeMap<Role, Vec<String>> = read(verbs.unwrap_or_default())?;
    let own_keys = TOOL_KEYS.iter().filter_map(|key| Some((*key, table.remove(key)?))).collect();
    let (mut tool, general): (Tool, Form) = (read(own_keys)?, read(table)?);
    if tool.names.is_empty() || tool.names.iter().any(|name| name.is_empty() || name.contains(['/', ' '])) {
        return Err("`names` must list the program's names, without folders or spaces".into());
    }
    let by_role = verbs.into_iter().filter(|(_, verbs)| !verbs.is_empty());
    let by_role = by_role.map(|(role, verbs)| Form { verbs, role: Some(role), ..Form::default() });
    tool.forms.splice(0..0, [general].into_iter().chain(by_role));
    Ok(tool)
}

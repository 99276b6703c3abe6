//! The values that a rule's text can use besides its own captures: the file at fault, and the project's tools.

use std::cell::OnceCell;

use super::matching::Captures;
use super::names;
use super::template::{self, Filling};
use crate::base::lookup::Lookup;

const MAX_FOLDERS_UP: usize = 5;

const JS_NAMES: [&str; 5] = ["js_add", "js_add_dev", "js_install", "js_run", "js_exec"];
/// A program, its lock files, and its commands in the order of `JS_NAMES`. The last is the default.
const JS_MANAGERS: [[&str; 3]; 4] = [
    ["pnpm", "pnpm-lock.yaml", "pnpm add,pnpm add -D,pnpm install,pnpm run,pnpm exec"],
    ["yarn", "yarn.lock", "yarn add,yarn add -D,yarn install,yarn run,yarn"],
    ["bun", "bun.lock,bun.lockb", "bun add,bun add -d,bun install,bun run,bunx"],
    ["npm", "package-lock.json", "npm install,npm install -D,npm install,npm run,npx"],
];
const PY_NAMES: [&str; 3] = ["py_add", "py_add_dev", "py_install"];
const PY_MANAGERS: [[&str; 3]; 5] = [
    ["uv", "uv.lock", "uv add,uv add --dev,uv sync"],
    ["poetry", "poetry.lock", "poetry add,poetry add --group dev,poetry install"],
    ["pdm", "pdm.lock", "pdm add,pdm add -d,pdm install"],
    ["pipenv", "Pipfile.lock", "pipenv install,pipenv install --dev,pipenv sync"],
    [
        "pip",
        "requirements.txt",
        "python3 -m pip install,python3 -m pip install,python3 -m pip install -r requirements.txt",
    ],
];

pub fn is_fact(name: &str) -> bool {
    ["file", "venv"].iter().chain(&JS_NAMES).chain(&PY_NAMES).any(|fact| *fact == name)
}

pub fn is_table(name: &str) -> bool {
    name == "local" || names::TABLES.contains(&name)
}

pub struct Facts<'a> {
    pub captures: &'a Captures<'a>,
    pub file: Option<&'a str>,
    pub command: &'a str,
    pub cwd: &'a str,
    pub lookup: &'a dyn Lookup,
    pub js_commands: OnceCell<&'static str>,
    pub py_commands: OnceCell<&'static str>,
}

impl<'a> Facts<'a> {
    /// The first of the templates for which every value is known.
    pub fn fill(&self, templates: &[impl AsRef<str>]) -> Option<String> {
        templates.iter().find_map(|text| template::fill(text.as_ref(), |name, table| self.value(name, table)))
    }

    pub fn captured(&self, wanted: &str) -> Option<&'a str> {
        self.captures.iter().find(|(name, _)| *name == wanted).map(|&(_, value)| value)
    }

    fn value(&self, name: &str, table: Option<&str>) -> Option<Filling<'a>> {
        if let Some(value) = self.captured(name) {
            return match table {
                None => Some(Filling::Quoted(value.into())),
                Some("local") => self.python_source_folder(value).map(Filling::Own),
                Some(table) => names::translate(table, value).map(Filling::Quoted),
            };
        }
        let command = |names: &[&str], managers, cell: &OnceCell<&'static str>| {
            let index = names.iter().position(|known| *known == name)?;
            cell.get_or_init(|| self.commands_of_manager(managers)).split(',').nth(index).map(Filling::Own)
        };
        match name {
            "file" => Some(self.file.map_or(Filling::Own("the failing file"), |file| Filling::Quoted(file.into()))),
            "venv" => {
                [".venv", "venv"].into_iter().find(|venv| self.has(&format!("{venv}/pyvenv.cfg"))).map(Filling::Own)
            }
            _ => command(&JS_NAMES, &JS_MANAGERS, &self.js_commands)
                .or_else(|| command(&PY_NAMES, &PY_MANAGERS, &self.py_commands)),
        }
    }

    fn has(&self, relative: &str) -> bool {
        self.lookup.entry(&format!("{}/{relative}", self.cwd)).is_some()
    }

    /// Where the project keeps this module, if it is the project's own.
    fn python_source_folder(&self, module: &str) -> Option<&'static str> {
        let top = module.split('.').next().filter(|top| top.chars().all(|c| c.is_alphanumeric() || c == '_'))?;
        let holds = |folder: &&str| ["/__init__.py", ".py"].iter().any(|end| self.has(&format!("{folder}/{top}{end}")));
        [".", "src"].into_iter().find(holds)
    }

    /// The nearest lock file decides; without one, the program that was run.
    fn commands_of_manager(&self, managers: &[[&'static str; 3]]) -> &'static str {
        let mut folder = self.cwd.trim_end_matches(['/', '\\']);
        for _ in 0..MAX_FOLDERS_UP {
            let has = |name: &str| self.lookup.entry(&format!("{folder}/{name}")).is_some();
            if let Some([.., commands]) = managers.iter().find(|[_, locks, _]| locks.split(',').any(has)) {
                return commands;
            }
            match folder.rsplit_once(['/', '\\']) {
                Some((parent, _)) if !has(".git") => folder = parent,
                _ => break,
            }
        }
        let ran = |program: &str| self.command.split_whitespace().take(50).any(|word| word == program);
        managers.iter().find(|[program, ..]| ran(program)).or(managers.last()).map_or("", |[.., commands]| commands)
    }
}

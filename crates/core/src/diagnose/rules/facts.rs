//! The values that a rule's text can use besides its own captures: the file at fault, and the project's tools.

use std::sync::Arc;

use super::matching::Captures;
use super::names;
use super::template::{self, Filling};
use crate::base::lookup::{Lookup, System};
use crate::command::Command;
use crate::tools::{Tool, builtin};

const MAX_FOLDERS_UP: usize = 5;
const UNIX_PYTHON: &str = "python3";

pub fn is_fact(name: &str) -> bool {
    matches!(name, "file" | "venv" | "dependency" | "python" | "bin" | "if_linux" | "if_macos" | "if_windows")
        || builtin::offers().any(|offer| offer.text == name)
}

pub fn is_table(name: &str) -> bool {
    name == "local" || names::TABLES.contains(&name)
}

pub struct Facts<'a> {
    pub captures: &'a Captures<'a>,
    pub file: Option<&'a str>,
    pub dependency: Option<&'a str>,
    pub system: System,
    pub suspects: &'a [Command],
    pub cwd: &'a str,
    pub lookup: &'a dyn Lookup,
}

impl<'a> Facts<'a> {
    /// The first of the templates for which every value is known.
    pub fn fill(&self, templates: &[impl AsRef<str>]) -> Option<String> {
        templates.iter().find_map(|text| template::fill(text.as_ref(), |name, table| self.value(name, table)))
    }

    pub fn captured(&self, wanted: &str) -> Option<&'a str> {
        self.captures.iter().find(|(name, _)| name == wanted).map(|&(_, value)| value)
    }

    fn value(&self, name: &str, table: Option<&str>) -> Option<Filling<'a>> {
        if let Some(value) = self.captured(name) {
            return match table {
                None => Some(Filling::Quoted(value.into())),
                Some("local") => self.python_source_folder(value).map(own),
                Some(table) => names::translate(table, value).map(Filling::Quoted),
            };
        }
        let only_on = |system| (self.system == system).then(|| own(""));
        match name {
            "file" => Some(self.file.map_or(own("the failing file"), |file| Filling::Quoted(file.into()))),
            "dependency" => self.dependency.map(|name| Filling::Quoted(name.into())),
            "venv" => [".venv", "venv"].into_iter().find(|venv| self.has(&format!("{venv}/pyvenv.cfg"))).map(own),
            "python" => Some(own(self.python())),
            "bin" => Some(own(if self.system == System::Windows { "Scripts" } else { "bin" })),
            "if_linux" => only_on(System::Linux),
            "if_macos" => only_on(System::Macos),
            "if_windows" => only_on(System::Windows),
            _ => {
                let command = self.manager_that_offers(name)?.offers.get(name)?;
                Some(Filling::Own(command.replace(UNIX_PYTHON, self.python()).into()))
            }
        }
    }

    /// On Windows, `python3` is a stub that opens the Microsoft Store.
    fn python(&self) -> &'static str {
        if self.system == System::Windows { "python" } else { UNIX_PYTHON }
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
    fn manager_that_offers(&self, name: &str) -> Option<&'static Arc<Tool>> {
        let mut managers: Vec<_> =
            builtin::offers().filter(|offer| offer.text == name).map(|offer| offer.tool()).collect();
        // The default's lock file is often left behind by a project that has moved on.
        managers.sort_by_key(|manager| manager.offers_by_default);
        let mut folder = self.cwd.trim_end_matches(['/', '\\']);
        for _ in 0..MAX_FOLDERS_UP {
            let has = |name: &str| self.lookup.entry(&format!("{folder}/{name}")).is_some();
            if let Some(manager) = managers.iter().find(|manager| manager.lock_files.iter().any(|lock| has(lock))) {
                return Some(manager);
            }
            match folder.rsplit_once(['/', '\\']) {
                Some((parent, _)) if !has(".git") => folder = parent,
                _ => break,
            }
        }
        let ran = |manager: &&&Arc<Tool>| {
            self.suspects.iter().flat_map(Command::tools).any(|tool| Arc::ptr_eq(tool, manager))
        };
        managers.iter().find(ran).or(managers.last()).copied()
    }
}

fn own(words: &str) -> Filling<'_> {
    Filling::Own(words.into())
}

//! Corrects how Python is run: its virtual environment, and modules that were taken for files or the reverse.

use super::case::{Case, Patch};
use super::spelling;
use crate::base::paths;
use crate::command::{Command, Program, Word};
use crate::diagnose::Stack;
use crate::tools::{Tool, Trait};

const ENVIRONMENTS: [&str; 3] = [".venv", "venv", "env"];

/// The project's virtual environment, relative to the command's folder.
fn environment(case: &Case<'_>) -> Option<String> {
    let here = case.vicinity()?;
    let activates = |command: &Command| command.arguments().iter().any(|word| word.text.ends_with("activate"));
    let activated = case.line.commands[..case.index].iter().any(activates);
    let mut holders = here.upwards().map(|folder| {
        let candidates = ENVIRONMENTS.iter().map(|name| paths::relative(here.folder, &paths::resolve(folder, name)));
        candidates
            .filter(|path| here.exists(&format!("{path}/pyvenv.cfg")) || here.exists(&format!("{path}/bin/activate")))
            .collect::<Vec<_>>()
    });
    spelling::only(holders.find(|found| !found.is_empty()).filter(|_| !activated)?)
}

/// A program of the project's virtual environment, ready for the shell.
pub fn in_environment(case: &Case<'_>, name: &str) -> Option<String> {
    let environment = environment(case)?;
    let places = [format!("{environment}/bin/{name}"), format!("{environment}/Scripts/{name}.exe")];
    places.iter().find(|path| case.is_runnable(path)).map(|path| case.quote(path))
}

/// Where the project's environment really has a file that was looked for in another one, or by another system's layout.
pub fn relocated(case: &Case<'_>, typed: &str) -> Option<String> {
    let name = paths::base_name(typed);
    let is_of_environment = name == "activate" || typed.contains("env/bin/");
    let environment = is_of_environment.then(|| environment(case))??;
    let places = [format!("bin/{name}"), format!("Scripts/{name}"), format!("Scripts/{name}.exe")];
    places.iter().map(|place| format!("{environment}/{place}")).find(|path| case.entry(path).is_some())
}

/// A module that was not found, or an installer refusing the system's Python.
pub fn correct(case: &Case<'_>) -> Option<Patch> {
    let (word, tool) = first_python_program(case)?;
    let from_environment = || {
        let mut names = [&word.text].into_iter().chain(tool.usual_names()).filter(|_| !word.text.contains('/'));
        Some(case.rewrite(word, names.find_map(|name| in_environment(case, name))?))
    };
    if case.says("externally-managed") {
        return from_environment();
    }
    if let Some(patch) = file_as_module(case).or_else(|| misnamed_module(case, tool)) {
        return Some(patch);
    }
    let missing = case.complaint.split_once("No module named ")?.1.trim_matches('\'').split('.').next()?;
    is_installed(case, missing).then(from_environment)?
}

/// The word that decides which Python runs: `python` in `timeout 9 python -m pytest`.
fn first_python_program<'a>(case: &Case<'a>) -> Option<(&'a Word, &'a Tool)> {
    let command = case.command;
    if command.launchers.iter().any(|launcher| launcher.usage.has(Trait::Elevates)) {
        return None;
    }
    let launchers = command.launchers.iter().filter_map(|Program { at, tool, .. }| Some((*at, tool.as_deref()?)));
    let mut programs = launchers.chain(case.tool().map(|tool| (command.program_at, tool)));
    let (at, tool) = programs.find(|(_, tool)| tool.stack == Some(Stack::Python))?;
    Some((&command.words[at], tool))
}

/// A script that must be run with `-m`.
fn file_as_module(case: &Case<'_>) -> Option<Patch> {
    let tool = case.tool().filter(|tool| !tool.modules.is_empty())?;
    let script = case.command.arguments().first()?;
    if case.says("can't open file") && tool.modules.contains(&script.text) {
        return Some(case.insert_before(script, "-m"));
    }
    let is_its_own_import = case.output.matches("File \"").count() == 1 && script.text.contains('/');
    let module =
        dotted(&script.text).filter(|_| case.says("relative import with no known parent") && is_its_own_import);
    Some(case.rewrite(script, format!("-m {}", module?)))
}

/// What follows `-m` is a file's name, or mistyped.
fn misnamed_module(case: &Case<'_>, interpreter: &Tool) -> Option<Patch> {
    let word = &case.command.words.windows(2).find(|pair| pair[0].text == "-m")?[1];
    let stem = word.text.trim_end_matches(".py");
    if interpreter.modules.is_empty() || !case.names(&word.text) && !case.names(stem) {
        return None;
    }
    let file = format!("{stem}.py");
    let as_module = dotted(&file).filter(|module| *module != word.text && case.entry(&file).is_some());
    let common = spelling::nearest_word(&word.text, interpreter.modules.iter().map(String::as_str))
        .filter(|_| !interpreter.modules.contains(&word.text));
    Some(case.replace(word, as_module.as_deref().or(common)?))
}

fn dotted(file: &str) -> Option<String> {
    let steps: Vec<&str> = paths::parts(file.strip_suffix(".py")?).collect();
    let importable = steps.iter().all(|step| step.chars().all(|c| c.is_alphanumeric() || c == '_'));
    (importable && !paths::is_absolute(file)).then(|| steps.join("."))
}

fn is_installed(case: &Case<'_>, module: &str) -> bool {
    let (Some(here), Some(environment)) = (case.vicinity(), environment(case)) else { return false };
    let versions = case.lookup.list(&paths::resolve(here.folder, &format!("{environment}/lib")));
    let libraries = versions.iter().take(4).map(|version| format!("lib/{version}")).chain(["Lib".to_owned()]);
    let mut packages = libraries.map(|library| format!("{environment}/{library}/site-packages/{module}"));
    !module.is_empty() && packages.any(|package| here.exists(&package) || here.exists(&format!("{package}.py")))
}

//! Corrects how a script is run: its execute bit, its interpreter, its virtual environment.

use super::case::{Case, Patch};
use super::old_shell::{self as shell, Word, among, base_name};
use super::spelling;
use crate::base::paths;

const ENVIRONMENTS: [&str; 3] = [".venv", "venv", "env"];
const STANDARD_MODULES: &str = "unittest json.tool http.server venv ensurepip compileall py_compile doctest timeit cProfile \
    zipfile tarfile pydoc pdb";
const BASH_ONLY: [&str; 10] = [
    "bad substitution",
    "illegal option -o pipefail",
    "\"(\" unexpected",
    "redirection unexpected",
    "bad for loop",
    "[[: not found",
    "source: not found",
    "declare: not found",
    "shopt: not found",
    "function: not found",
];

pub fn make_runnable(case: &Case<'_>) -> Option<Patch> {
    let word = case.program().filter(|word| word.text.contains('/') && case.names(&word.text))?;
    case.entry(&word.text).filter(|found| !found.folder && !found.executable)?;
    if paths::base_name(&word.text) == "activate" {
        return Some(case.rewrite(word, format!("source {}", case.raw(word))));
    }
    // Without a `#!` line, only a shell script runs once it has the bit.
    let is_data = case.read(&word.text).is_some_and(|text| !text.starts_with("#!"));
    if is_data && !matches!(paths::split_extension(paths::base_name(&word.text)).1, "" | "sh") {
        return run_with(case, word);
    }
    case.prepare(&format!("chmod +x {}", case.raw(word)))
}

pub fn correct(case: &Case<'_>) -> Option<Patch> {
    let program = case.program()?;
    let tool = case.part.tool();
    let names_script = |script: &str| case.output.contains(paths::base_name(script));
    if program.text.contains('/') && case.entry(&program.text).is_some() && language(tool).is_none() {
        return wrong_first_line(case, program);
    }
    let script = case.part.arguments().iter().find(|word| !among(&word.text, "-e -x -u -v"))?;
    if script.text.starts_with('-') || !names_script(&script.text) {
        return None;
    }
    if among(tool, "sh dash")
        && is_bash_only(case)
        && case.names(&script.text)
        && language_of(case, &script.text).is_none_or(|found| found == "bash")
    {
        return Some(case.rewrite(program, "bash"));
    }
    let differs = language(tool)? != language_of(case, &script.text)?;
    differs.then(|| Some(case.rewrite(program, for_file(case, &script.text)?)))?
}

fn is_bash_only(case: &Case<'_>) -> bool {
    BASH_ONLY.iter().any(|phrase| case.says(phrase))
}

/// An executable script whose `#!` line is missing, or names an interpreter that will not do.
fn wrong_first_line(case: &Case<'_>, program: &Word) -> Option<Patch> {
    let text = case.read(&program.text)?;
    match shebang(&text) {
        Some("sh") if is_bash_only(case) && case.names(&program.text) => {
            Some(case.rewrite(program, format!("bash {}", case.raw(program))))
        }
        Some(name) if case.line.contains("env: ") && case.names(name) && !case.line.contains("\\r") => {
            run_with(case, program).filter(|_| !case.lookup.has_program(name))
        }
        Some(_) if case.says("bad interpreter") || case.says("required file not found") => {
            run_with(case, program).filter(|_| !text.contains('\r'))
        }
        None if case.names(&program.text) && language_of(case, &program.text)? != "bash" => run_with(case, program),
        _ => None,
    }
}

fn run_with(case: &Case<'_>, script: &Word) -> Option<Patch> {
    Some(case.rewrite(script, format!("{} {}", for_file(case, &script.text)?, case.raw(script))))
}

fn shebang(text: &str) -> Option<&str> {
    let mut words = text.strip_prefix("#!")?.lines().next()?.split_whitespace().map(base_name);
    words.find(|word| *word != "env" && !word.starts_with('-'))
}

fn language(interpreter: &str) -> Option<&'static str> {
    match interpreter {
        _ if shell::is_python(interpreter) => Some("python3"),
        "sh" | "bash" | "dash" | "zsh" => Some("bash"),
        _ => ["node", "ruby", "php", "perl"].into_iter().find(|known| *known == interpreter),
    }
}

/// The usual interpreter for a file, by its first line or else its extension.
fn language_of(case: &Case<'_>, file: &str) -> Option<&'static str> {
    let by_extension = || match paths::split_extension(paths::base_name(file)).1 {
        "py" => Some("python3"),
        "sh" | "bash" => Some("bash"),
        "js" | "mjs" | "cjs" => Some("node"),
        "rb" => Some("ruby"),
        "php" => Some("php"),
        "pl" => Some("perl"),
        _ => None,
    };
    let text = case.read(file)?;
    shebang(&text).map_or_else(by_extension, language)
}

/// That interpreter, if it is installed.
pub fn for_file(case: &Case<'_>, file: &str) -> Option<&'static str> {
    let usual = language_of(case, file)?;
    let other = (usual == "python3").then_some("python");
    [usual].into_iter().chain(other).find(|name| case.lookup.has_program(name))
}

/// The project's virtual environment, relative to the part's folder.
pub fn environment(case: &Case<'_>) -> Option<String> {
    let place = case.place()?;
    let activated =
        case.script.parts[..case.index].iter().any(|part| part.texts().any(|text| text.ends_with("activate")));
    let mut holders = place.upwards().map(|folder| {
        let candidates = ENVIRONMENTS.iter().map(|name| paths::relative(place.folder, &paths::resolve(folder, name)));
        candidates
            .filter(|path| place.exists(&format!("{path}/pyvenv.cfg")) || place.exists(&format!("{path}/bin/activate")))
            .collect::<Vec<_>>()
    });
    spelling::only(holders.find(|found| !found.is_empty()).filter(|_| !activated)?)
}

/// A program of the project's virtual environment, ready for the shell.
pub fn in_environment(case: &Case<'_>, name: &str) -> Option<String> {
    let environment = environment(case)?;
    let mut places = [format!("{environment}/bin/{name}"), format!("{environment}/Scripts/{name}.exe")].into_iter();
    places
        .find(|path| case.entry(path).is_some_and(|found| found.executable && !found.folder))
        .map(|path| case.quote(&path))
}

/// A Python module that was not found, or `pip` refusing the system's Python.
pub fn module(case: &Case<'_>) -> Option<Patch> {
    let part = case.part;
    let launcher = part
        .words
        .iter()
        .take(part.program_at + 1)
        .find(|word| !word.text.contains('=') && word.text != "timeout" && word.text.parse::<u32>().is_err())?;
    let run_as_module = case.program().filter(|_| part.program_at > 0 && part.words[part.program_at - 1].text == "-m");
    let from_environment = || {
        let fitting = !launcher.text.contains('/')
            && (shell::is_python(&launcher.text) || among(&launcher.text, "pip pip3 pytest"));
        let program = in_environment(case, &launcher.text)
            .or_else(|| in_environment(case, "python").filter(|_| launcher.text == "python3"));
        program.filter(|_| fitting).map(|program| case.rewrite(launcher, program))
    };
    if case.says("externally-managed") {
        return from_environment();
    }
    let first = part.arguments().first().filter(|_| part.tool() == "python" && case.says("can't open file"));
    if let Some(module) = first.filter(|first| among(&first.text, STANDARD_MODULES) || among(&first.text, "pip pytest"))
    {
        return Some(case.rewrite(module, format!("-m {}", module.text)));
    }
    if case.says("relative import with no known parent") && part.tool() == "python" {
        let script = part
            .arguments()
            .first()
            .filter(|script| case.output.matches("File \"").count() == 1 && script.text.contains('/'))?;
        return Some(case.rewrite(script, format!("-m {}", dotted(&script.text)?)));
    }
    if let Some(word) =
        run_as_module.filter(|word| case.names(&word.text) || case.names(word.text.trim_end_matches(".py")))
    {
        let file = format!("{}.py", word.text.trim_end_matches(".py"));
        let as_module = dotted(&file).filter(|module| *module != word.text && case.entry(&file).is_some());
        let standard = spelling::nearest_word(&word.text, STANDARD_MODULES.split(' ').chain(["pytest"]))
            .filter(|_| !among(&word.text, STANDARD_MODULES));
        if let Some(meant) = as_module.as_deref().or(standard) {
            return Some(case.replace(word, meant));
        }
    }
    let missing = case.line.split_once("No module named ")?.1.trim_matches('\'').split('.').next()?;
    is_installed(case, missing).then(from_environment)?
}

fn dotted(file: &str) -> Option<String> {
    let steps: Vec<&str> = paths::parts(file.strip_suffix(".py")?).collect();
    let importable = steps.iter().all(|step| step.chars().all(|c| c.is_alphanumeric() || c == '_'));
    (importable && !paths::is_absolute(file)).then(|| steps.join("."))
}

fn is_installed(case: &Case<'_>, module: &str) -> bool {
    let (Some(place), Some(environment)) = (case.place(), environment(case)) else { return false };
    let versions = case.lookup.list(&paths::resolve(place.folder, &format!("{environment}/lib")));
    let libraries = versions.iter().take(4).map(|version| format!("lib/{version}")).chain(["Lib".to_owned()]);
    let mut packages = libraries.map(|library| format!("{environment}/{library}/site-packages/{module}"));
    !module.is_empty() && packages.any(|package| place.exists(&package) || place.exists(&format!("{package}.py")))
}

//! Corrects how a script is run: its execute bit and its interpreter.

use super::case::{Case, Patch};
use crate::base::paths;
use crate::command::Word;
use crate::tools::{self, Tool, Trait, builtin};

pub fn make_runnable(case: &Case<'_>) -> Option<Patch> {
    let word = case.program().filter(|word| word.text.contains('/') && case.names(&word.text))?;
    case.entry(&word.text).filter(|found| !found.folder && !found.executable)?;
    let name = paths::base_name(&word.text);
    if name == "activate" {
        return Some(case.insert_before(word, "source"));
    }
    // Without a `#!` line, only a shell script runs once it has the bit.
    let is_data = case.read(&word.text).is_some_and(|text| !text.starts_with("#!"));
    if is_data && !matches!(paths::split_extension(name).1, "" | "sh") {
        return run_with(case, word);
    }
    case.prepare(&format!("chmod +x {}", word.written))
}

pub fn correct(case: &Case<'_>) -> Option<Patch> {
    let program = case.program()?;
    let own_language = case.tool().and_then(language);
    if program.text.contains('/') && case.entry(&program.text).is_some() && own_language.is_none() {
        return wrong_first_line(case, program);
    }
    let script = case.command.operands().next().filter(|_| case.command.code_at().is_none())?;
    if !case.output.contains(paths::base_name(&script.text)) {
        return None;
    }
    let (own_language, its_language) = (own_language?, language_of(case, &script.text));
    let is_of_its_language = its_language.is_none_or(|found| found.name() == own_language.name());
    if !is_of_its_language {
        return Some(case.rewrite(program, for_file(case, &script.text)?));
    }
    let is_outgrown = case.says_any(&case.tool()?.outgrown) && case.names(&script.text);
    is_outgrown.then(|| case.rewrite(program, own_language.name()))
}

/// An executable script whose `#!` line is missing, or names an interpreter that will not do.
fn wrong_first_line(case: &Case<'_>, program: &Word) -> Option<Patch> {
    let text = case.read(&program.text)?;
    let Some(name) = shebang(&text) else {
        let is_shell_script = language_of(case, &program.text)?.always(Trait::Shell);
        return run_with(case, program).filter(|_| case.names(&program.text) && !is_shell_script);
    };
    let outgrown = tools::known(name).filter(|tool| case.says_any(&tool.outgrown) && case.names(&program.text));
    if let Some(tool) = outgrown {
        Some(case.insert_before(program, language(tool)?.name()))
    } else if case.complaint.contains("env: ") && case.names(name) && !case.complaint.contains("\\r") {
        run_with(case, program).filter(|_| !case.lookup.has_program(name))
    } else if case.says_any(&["bad interpreter", "required file not found"]) {
        run_with(case, program).filter(|_| !text.contains('\r'))
    } else {
        None
    }
}

fn run_with(case: &Case<'_>, script: &Word) -> Option<Patch> {
    Some(case.insert_before(script, for_file(case, &script.text)?))
}

/// The program that a `#!` line names.
fn shebang(text: &str) -> Option<&str> {
    let mut words = text.strip_prefix("#!")?.lines().next()?.split_whitespace().map(paths::base_name);
    words.find(|word| *word != "env" && !word.starts_with('-'))
}

/// The usual interpreter of the scripts that a tool runs, which stands for their language.
fn language(tool: &Tool) -> Option<&'static Tool> {
    builtin::interpreter_of(tool.endings.first()?).map(|usual| &**usual)
}

/// The usual interpreter for a file, by its first line or else its ending.
fn language_of(case: &Case<'_>, file: &str) -> Option<&'static Tool> {
    match shebang(&case.read(file)?) {
        Some(name) => language(tools::known(name)?),
        None => builtin::interpreter_of(paths::split_extension(paths::base_name(file)).1).map(|usual| &**usual),
    }
}

/// The name under which that interpreter is installed.
pub fn for_file(case: &Case<'_>, file: &str) -> Option<&'static str> {
    language_of(case, file)?.usual_names().iter().map(String::as_str).find(|name| case.lookup.has_program(name))
}

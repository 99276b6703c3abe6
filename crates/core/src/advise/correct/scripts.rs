//! Corrects the name of a package script or a make target, from the manifest that defines them.

use super::case::{Case, Patch};
use super::spelling;
use crate::command::Word;
use crate::tools::{Role, Tool, Trait};

pub fn correct(case: &Case<'_>) -> Option<Patch> {
    let word = asked(case).into_iter().find(|word| case.names(&word.text) && !case.says("needed by"))?;
    let (tool, typed) = (case.tool()?, word.text.as_str());
    let scripts = tool.scripts.as_ref()?.nearest(case.vicinity()?.folder, case.lookup)?;
    let names = || scripts.iter().map(|script| script.name.as_str());
    let missing_verb = running_verb(tool).filter(|_| case.command.verb().is_empty() && !tool.always(Trait::RunsScript));
    let in_group =
        || spelling::only(names().filter(|name| name.rsplit_once(':').is_some_and(|(_, last)| last == typed)));
    let reordered = || names().find(|name| name.split([':', '-']).eq(typed.rsplit([':', '-'])));
    let meant = match names().find(|name| *name == typed) {
        Some(name) => Some(name).filter(|_| missing_verb.is_some() && case.says("unknown command"))?,
        None => spelling::nearest_name(typed, names()).or_else(in_group).or_else(reordered)?,
    };
    match missing_verb {
        _ if meant.starts_with('-') => None,
        Some(verb) if !is_shorthand(tool, meant) => Some(case.rewrite(word, format!("{verb} {}", case.quote(meant)))),
        _ => Some(case.replace(word, meant)),
    }
}

/// Whether the manifest in a folder has what the command asks for. True if it asks for no script.
pub fn is_offered(case: &Case<'_>, folder: &str) -> bool {
    let wanted = asked(case);
    let offered = || case.tool()?.scripts.as_ref()?.in_folder(folder, case.lookup);
    wanted.is_empty()
        || offered().is_some_and(|scripts| wanted.iter().all(|word| scripts.iter().any(|own| own.name == word.text)))
}

/// The verb that a script's name follows, such as `run`.
fn running_verb(tool: &Tool) -> Option<&str> {
    let form = tool.forms.iter().find(|form| form.role == Some(Role::Script))?;
    form.verbs.first().map(String::as_str)
}

/// `npm test` is `npm run test`.
fn is_shorthand(tool: &Tool, name: &str) -> bool {
    let mut forms = tool.forms.iter().filter(|form| matches!(form.role, Some(Role::Script | Role::Test)));
    forms.any(|form| form.verbs.iter().any(|verb| verb == name))
}

/// The words that name scripts.
fn asked<'a>(case: &Case<'a>) -> Vec<&'a Word> {
    let Some((tool, scripts)) = case.tool().and_then(|tool| Some((tool, tool.scripts.as_ref()?))) else {
        return Vec::new();
    };
    let (command, verb) = (case.command, case.command.verb());
    let is_name = |word: &&Word| !word.text.contains('=') && word.text.parse::<u32>().is_err();
    let takes_a_name = verb.is_empty() || command.has(Trait::RunsScript) && command.role != Role::Test;
    if scripts.unless.iter().any(|flag| case.has(flag)) {
        Vec::new()
    } else if scripts.several {
        case.plain_words().into_iter().filter(is_name).collect()
    } else if takes_a_name || running_verb(tool) == Some(verb) {
        command.operands().filter(is_name).take(1).collect()
    } else {
        command.verb_words().filter(|word| is_shorthand(tool, &word.text)).collect()
    }
}

//! Corrects a tool that was run outside the folder of its manifest.

use super::case::{Case, Patch};
use super::{scripts, spelling};
use crate::base::paths;
use crate::command::Command;
use crate::shell::Joint;
use crate::tools::Trait;

pub fn correct(case: &Case<'_>) -> Option<Patch> {
    let (command, tool) = (case.command, case.tool()?);
    let home = tool.home.as_ref().filter(|home| case.says_any(&home.says))?;
    let told_where = home.unless.iter().chain(&tool.general().folder_flags).any(|flag| case.has(flag));
    // What follows would run in the new folder too.
    let is_disturbed = |later: &Command| {
        later.joint != Joint::Pipe && later.program() != command.program() && !later.has(Trait::Echoes)
    };
    let may_change_another_project = home.only_for_reads && !command.role.only_reads();
    if told_where
        || case.later().iter().any(is_disturbed)
        || !command.redirects.is_empty()
        || may_change_another_project
    {
        return None;
    }
    let script_files = tool.scripts.iter().flat_map(|scripts| &scripts.files);
    let marks: Vec<&String> = tool.manifests.iter().chain(&home.files).chain(script_files).collect();
    let here = case.vicinity()?;
    let survey = here.survey(if paths::is_within(here.folder, here.root) { here.root } else { here.folder });
    let holders: Vec<&str> = survey
        .folders
        .iter()
        .filter(|(_, names)| names.iter().any(|name| marks.contains(&name)))
        .map(|(folder, _)| folder.as_str())
        .collect();
    if holders.contains(&here.folder) {
        return None;
    }
    let able: Vec<&str> = holders.into_iter().filter(|folder| scripts::is_offered(case, folder)).collect();
    // A workspace stands for its members.
    let tops =
        able.iter().filter(|folder| !able.iter().any(|other| other != *folder && paths::is_within(folder, other)));
    let way = Some(paths::relative(here.folder, spelling::only(tops)?)).filter(|way| !way.starts_with('-'))?;
    case.prepare(&format!("cd {}", case.quote(&way)))
}

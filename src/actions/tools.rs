//! Looks into the tool catalogue, with the project's own tools.

use moth_core::command::{CommandLine, Surroundings};
use moth_core::diagnose::rules::untrusted;
use moth_core::manage::tools::{self, Explained};
use moth_core::redact::redact;
use moth_core::tools::{ANY_PROGRAM, builtin};
use moth_store::{Project, Store, project_files};
use serde::Serialize;

use super::Checked;
use super::scene::with_surroundings;

#[derive(Serialize)]
pub struct Programs {
    pub project: Vec<String>,
    pub built_in: Vec<String>,
}

pub fn list(project: &Project) -> Programs {
    let own = project_files::tools(&project.root).0;
    let project = own.all().flat_map(|tool| &tool.names).map(|name| untrusted(name).to_string()).collect();
    let mut built_in: Vec<String> = builtin::all().flat_map(|tool| tool.names.clone()).collect();
    built_in.retain(|name| name != ANY_PROGRAM);
    built_in.sort();
    Programs { project, built_in }
}

pub fn explain(store: &Store, command: &str, cwd: &str) -> Explained {
    with_surroundings(store.site(), cwd, |surroundings| {
        Explained::of(&CommandLine::resolve(&redact(command), surroundings))
    })
}

pub fn check(project: &Project) -> Checked {
    let (own, skipped) = project_files::tools(&project.root);
    // The core takes the tools through a pointer, so that a hook can load them lazily.
    let own = Box::new(own);
    let surroundings = Surroundings { tools: &own, ..Surroundings::blind() };
    let problems = own.all().flat_map(|tool| tools::check(tool, &surroundings));
    let failing = problems.map(|problem| untrusted(&problem).to_string()).collect();
    Checked { count: own.all().count(), skipped, failing }
}

//! Looks over the state, the settings, the rules and the team file.

use serde::Serialize;

use crate::{Home, Project, project_rules, settings};

#[derive(Clone, Debug, Serialize)]
pub struct Problem {
    pub what: String,
    pub next_step: String,
}

pub fn problems(home: &Home, project: &Project) -> Vec<Problem> {
    let mut found = Vec::new();
    let mut add = |all: Vec<String>, next_step: &str| {
        found.extend(all.into_iter().map(|what| Problem { what, next_step: next_step.to_owned() }));
    };
    add(settings::load(home, project).1, "Correct or remove it. Until then Moth uses the default.");
    add(project_rules::load(&project.root).1, "Run `moth rules --check`. Until then Moth skips that rule.");
    found
}

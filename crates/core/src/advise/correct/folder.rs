//! Corrects a build tool that was run outside the folder of its manifest.

use super::case::{Case, Patch};
use super::old_shell::{Effect, Joint, among};
use super::{scripts, spelling};
use crate::base::paths;

/// Tools, their manifests, and what they say in lower case when they find none.
const MANIFESTS: [(&str, &str, &[&str]); 12] = [
    ("npm pnpm yarn bun", "package.json", &["package.json"]),
    ("cargo", "Cargo.toml", &["find `cargo.toml`"]),
    ("go", "go.mod", &["go.mod file not found", "main module"]),
    ("make", "Makefile makefile GNUmakefile", &["no makefile", "no rule to make"]),
    ("mvn", "pom.xml", &["no pom in"]),
    (
        "gradle",
        "settings.gradle settings.gradle.kts build.gradle build.gradle.kts",
        &["does not contain a gradle build"],
    ),
    ("bundle", "Gemfile", &["locate gemfile"]),
    ("composer", "composer.json", &["find a composer.json"]),
    ("uv poetry pdm", "pyproject.toml", &["pyproject.toml"]),
    (
        "docker docker-compose",
        "compose.yaml compose.yml docker-compose.yaml docker-compose.yml",
        &["no configuration file"],
    ),
    ("cmake", "CMakeLists.txt", &["contain cmakelists.txt"]),
    ("git", ".git", &["not a git repository"]),
];

pub fn correct(case: &Case<'_>) -> Option<Patch> {
    let (part, tool) = (case.part, case.part.tool());
    let (_, manifests, phrases) = MANIFESTS.iter().find(|(tools, ..)| among(tool, tools))?;
    let told_where = part.has("-C -f -S --prefix --cwd --dir --directory --manifest-path --file");
    // What follows would run in the new folder too.
    let later = &case.script.parts[case.index + 1..];
    let disturbs =
        later.iter().any(|other| other.joint != Joint::Pipe && other.tool() != tool && other.tool() != "echo");
    let moves_files = !part.redirects.is_empty() || tool == "git" && part.effect != Effect::Reads;
    if !phrases.iter().any(|phrase| case.says(phrase)) || told_where || disturbs || moves_files {
        return None;
    }
    let place = case.place()?;
    let survey = place.survey(if paths::is_within(place.folder, place.root) { place.root } else { place.folder });
    let holders: Vec<&str> = survey
        .folders
        .iter()
        .filter(|(_, names)| names.iter().any(|name| among(name, manifests)))
        .map(|(folder, _)| folder.as_str())
        .collect();
    if holders.contains(&place.folder) {
        return None;
    }
    let able: Vec<&str> = holders.into_iter().filter(|folder| scripts::is_offered(case, folder)).collect();
    // A workspace stands for its members.
    let tops =
        able.iter().filter(|folder| !able.iter().any(|other| other != *folder && paths::is_within(folder, other)));
    let way = Some(paths::relative(place.folder, spelling::only(tops)?)).filter(|way| !way.starts_with('-'))?;
    case.prepare(&format!("cd {}", case.quote(&way)))
}

//! The built-in tools against their examples, and the reference that is made from them.
#![allow(clippy::disallowed_methods, reason = "the test reads the catalogue's files")]

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;

use moth_core::command::{CommandLine, Effect, Surroundings};
use moth_core::manage::tools::check;
use moth_core::tools::pattern::Spelling;
use moth_core::tools::{self, ProjectTools, Reach, Role, Tool};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Each file's name and tools, with their examples.
fn files() -> Vec<(String, Vec<Tool>)> {
    let paths: BTreeSet<_> = fs::read_dir("tools").unwrap().map(|entry| entry.unwrap().path()).collect();
    let read = |path: &std::path::PathBuf| {
        (path.file_name().unwrap().display().to_string(), tools::parse(&fs::read_to_string(path).unwrap()).0)
    };
    paths.iter().map(read).collect()
}

#[test]
fn every_example_holds() {
    let surroundings = Surroundings { root: "/home/dev/app", cwd: "/home/dev/app", ..Surroundings::blind() };
    let mut problems = Vec::new();
    for (file, tools) in files() {
        problems.extend(tools.iter().flat_map(|tool| check(tool, &surroundings)).map(|miss| format!("{file}: {miss}")));
    }
    assert!(problems.is_empty(), "{} problems:\n{}", problems.len(), problems.join("\n"));
}

#[test]
fn the_reference_is_current() {
    let mut page = String::from(
        "# Built-in tools\n\nThis page is made from `crates/core/tools/` by `UPDATE_DOCS=1 cargo test --test tools`. \
         [Tools](tools.md) explains the catalogue.\n\n| File | Programs |\n|---|---|\n",
    );
    for (file, tools) in files() {
        let names: Vec<String> = tools.iter().flat_map(|tool| &tool.names).map(|name| format!("`{name}`")).collect();
        writeln!(page, "| {file} | {} |", names.join(" ")).unwrap();
    }
    let path = "../../docs/tool-reference.md";
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(path, &page).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap().replace("\r\n", "\n") == page,
        "run UPDATE_DOCS=1 cargo test --test tools"
    );
}

fn project(toml: &str) -> (Box<ProjectTools>, Vec<String>) {
    let mut tools = ProjectTools::default();
    let problems = tools.add_file("own.toml", toml);
    (Box::new(tools), problems)
}

#[test]
fn a_projects_tool_has_its_role_and_is_never_taken_for_safe() {
    let (tools, problems) =
        project("[[tool]]\nnames = ['shopctl']\nreach = 'checkout'\nverbs = { test = ['prove'], read = ['show'] }");
    assert_eq!(problems, [""; 0]);
    let resolve = |text| CommandLine::resolve(text, &Surroundings { tools: &tools, ..Surroundings::blind() });
    let command = &resolve("uv run shopctl prove").commands[0];
    assert_eq!((command.role, command.reach), (Role::Test, Reach::Unknown));
    let line = resolve("shopctl show");
    assert_eq!(
        (line.commands[0].role, line.commands[0].effect, line.only_reads()),
        (Role::Read, Effect::Writes, false)
    );
}

#[test]
fn a_project_cannot_describe_a_built_in_tool() {
    let (tools, problems) =
        project("[[tool]]\nnames = ['rm']\nrole = 'read'\n[[tool]]\nnames = ['a*']\n[[tool]]\nnames = ['b']\nrol = 1");
    assert_eq!(tools.all().count(), 0);
    assert_eq!(problems.len(), 3, "{problems:?}");
    assert!(problems.iter().any(|problem| problem.contains("`rm` is described already")));
}

#[test]
fn a_wrong_example_is_reported() {
    let (tools, _) = project(
        "[[tool]]\nnames = ['shopctl']\nrole = 'build'\nexamples = [{ run = 'shopctl', role = 'test', fails = 'oh' }]",
    );
    let problems = check(tools.all().next().unwrap(), &Surroundings { tools: &tools, ..Surroundings::blind() });
    assert_eq!(
        problems,
        [
            "tool `shopctl`: `shopctl` has role \"build\", not \"test\"",
            "tool `shopctl`: `shopctl` is not settled by its `fails` output"
        ]
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_list_skips_no_pattern_that_would_match(
        pattern in "[-*=aAé]{0,3}",
        argument in "[-*=aAé]{0,4}",
        any_case: bool,
        clusters: bool,
    ) {
        let spelling = Spelling { any_case, clusters };
        prop_assert_eq!(spelling.matches(&pattern, &argument), spelling.matches_any(&[pattern], &argument));
    }
}

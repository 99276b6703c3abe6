//! `moth rules`, and project rules as `moth analyze` uses them.

mod support;

use serde_json::Value;
use support::{Sandbox, as_saved};

const FILE: &str = ".moth/rules/own.toml";
const ERROR: &str = "FixtureError: seed 'café' is not loaded\n";
const RULE: &str = r#"version = 1

[[rule]]
id = "seed"
pattern = "seed '(?<subject>.+?)' is not loaded"
cause = "The données lack `{subject}`."
fix = "Run `make seed SET={subject}`."
example = '''
$ make test
FixtureError: seed 'users' is not loaded
'''
"#;
const FIX: &str = "A rule in this project says: “Run `make seed SET=café`.”";

fn first_fix(sandbox: &Sandbox) -> String {
    sandbox.pipe(&["analyze", "--json"], ERROR).json()["best_first_fix"].as_str().unwrap().to_owned()
}

fn listed(sandbox: &Sandbox, args: &[&str]) -> Vec<Value> {
    sandbox.run(&[&["rules", "--json"], args].concat()).json()["rules"].as_array().unwrap().clone()
}

#[test]
fn a_project_rule_works_however_it_was_saved() {
    let sandbox = Sandbox::new();
    assert_ne!(first_fix(&sandbox), FIX);
    for (form, bytes) in as_saved(RULE) {
        sandbox.write(FILE, bytes);
        assert_eq!(first_fix(&sandbox), FIX, "{form}");
        assert_eq!(sandbox.run(&["rules", "--check"]).ok(), "Project rules checked: 1. No problems.\n", "{form}");
    }
}

#[test]
fn the_rule_in_the_manual_passes_the_check() {
    let manual = include_str!("../docs/rules.md");
    let sandbox = Sandbox::new();
    sandbox.write(FILE, manual.split_once("```toml").unwrap().1.split_once("```").unwrap().0);
    assert_eq!(sandbox.run(&["rules", "--check", "--json"]).json()["checked"], 1);
}

#[test]
fn rules_are_listed_by_stack_and_by_word() {
    let sandbox = Sandbox::new();
    sandbox.write(FILE, RULE);
    sandbox.write("sub/file", "");
    let all = listed(&sandbox, &["--cwd", "sub"]);
    assert_eq!((&all[0]["id"], &all[0]["from_project"]), (&"project/seed".into(), &true.into()));
    let go = listed(&sandbox, &["--stack", "Go"]);
    assert!(!go.is_empty() && go.iter().all(|rule| rule["stacks"][0] == "go"));
    assert_eq!(listed(&sandbox, &["--stack", "go", "GoImports"]).len(), 1);
    assert!(sandbox.run(&["rules", "données"]).ok().starts_with("project/seed "));
    assert_eq!(sandbox.run(&["rules", "zzzz"]).ok(), "No rule matches.\n");
    sandbox.run(&["rules", "--stack", "cobol"]).refused("the stacks are rust, node");
    sandbox.run(&["rules", "--cwd", "gone"]).refused("is not a folder");
}

#[test]
fn the_check_names_each_kind_of_mistake() {
    let sandbox = Sandbox::new();
    let cases = [
        ("cause =", "cuase =", "unknown field `cuase`"),
        ("version = 1", "verison = 1", "unknown key `verison`"),
        ("version = 1", "version = 2", "only rule files with `version = 1`"),
        ("[[rule]]", "[rule]", "double brackets"),
        ("id = \"seed\"", "id = seed", "own.toml: line 4 is not valid TOML"),
        ("id = \"seed\"", "id = \"seed\"\norigin = \"cosmic\"", "unknown variant `cosmic`"),
        (".+?)'", ".+?'", "cannot be used"),
        (".+?", "()()()()()()()()()()()()", "more than 12 opening"),
        (".+?", "(.{99}){99}", "cannot be used"),
        ("' is not loaded\"", "'|other\"", "write alternatives as a list"),
        ("SET={subject}", "SET={name}", "no pattern captures `{name}`"),
        ("SET={subject}", "SET={subject|cpan}", "there is no table `cpan`"),
        ("'users' is not", "'users' was not", "no rule explains the example"),
        ("example =", "counterexample =", "it explains the counterexample"),
        ("example =", "traps =", "it has no `example`"),
    ];
    for (good, bad, message) in cases {
        sandbox.write(FILE, RULE.replace(good, bad));
        sandbox.run(&["rules", "--check"]).refused(message);
    }
}

#[test]
fn a_bad_rule_or_file_leaves_the_good_ones_in_force() {
    let sandbox = Sandbox::new();
    sandbox.write(FILE, format!("{RULE}\n[[rule]]\nid = 'half'\n"));
    sandbox.write(".moth/rules/binary.toml", [0; 64]);
    sandbox.write(".moth/rules/huge.toml", "#".repeat(200_000));
    sandbox.write(".moth/rules/deep.toml", format!("a = {}", "[".repeat(20_000)));
    sandbox.write(".moth/rules/twice.toml", RULE);
    assert_eq!(first_fix(&sandbox), FIX);
    for message in
        ["rule `half`: missing field", "NUL bytes", "128 KiB", "deep.toml: line 1", "earlier rule has this id"]
    {
        sandbox.run(&["rules", "--check"]).refused(message);
    }
}

#[test]
fn rules_past_the_limit_are_ignored() {
    let sandbox = Sandbox::new();
    let rule = |id| format!("[[rule]]\nid = 'r{id}'\npattern = 'flange'\ncause = 'c'\nfix = 'f'\n");
    sandbox.write(FILE, (0..250).map(rule).collect::<String>());
    assert_eq!(listed(&sandbox, &["project/"]).len(), 200);
    sandbox.run(&["rules", "--check"]).refused("may have 200 rules");
}

#[test]
fn escape_codes_in_a_rule_file_never_reach_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox
        .write(FILE, format!("\"\\u001b[2Jkey\" = 1\n{}", RULE.replace("The données", "\\u001b[31mThe\\u0007 data")));
    let ran = sandbox.run(&["rules", "project/"]);
    assert!(ran.stdout.contains("The data lack") && ran.stderr.contains("unknown key `key`"), "{ran:?}");
}

#[cfg(unix)]
#[test]
fn no_symbolic_link_is_followed() {
    for link in [".moth", ".moth/rules", FILE] {
        let sandbox = Sandbox::new();
        sandbox.write(sandbox.top.join(FILE), RULE);
        let path = sandbox.project.join(link);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(sandbox.top.join(link), path).unwrap();
        assert_ne!(first_fix(&sandbox), FIX, "{link}");
        sandbox.run(&["rules", "--check"]).refused("symbolic link");
    }
}

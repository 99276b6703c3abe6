//! The command that works, its set-up, and when they are told.

use serde_json::{Value, json};

use crate::script::{Agent, no_module};

pub const PASSED: &str = "41 passed in 3.2s";
const NO_PYTEST: &str = "bash: line 1: pytest: command not found";
const NO_VITEST: &str = "sh: 1: vitest: not found";
const VITEST_PASSED: &str = " Test Files  4 passed (4)\n      Tests  9 passed (9)";
const TOO_NEW: &str = "FAILED t.py::test_a - DeprecationWarning: soft is renamed\n1 failed, 40 passed in 3s";
const NOT_BUILT: &str = "Error: Failed to resolve import \"@shop/core\" from \"cart.test.ts\". Does the file exist?";

/// Each call is a command and its output. One that starts with `!` fails.
fn played(calls: &[(&str, &str)]) -> Agent {
    let mut agent = Agent::new();
    play(&mut agent, calls);
    agent
}

fn play(agent: &mut Agent, calls: &[(&str, &str)]) {
    for (command, output) in calls {
        let command = command.replace("{root}", agent.sandbox.project.to_str().unwrap());
        match (command.strip_prefix('!'), command.strip_prefix("edit ")) {
            (Some(command), _) => agent.fails(command, output),
            (_, Some(file)) => agent.edits(file, "a", "b"),
            _ => agent.prints(&command, output),
        };
    }
}

fn tests_recipe(agent: &Agent) -> Value {
    let playbook = agent.sandbox.run(&["playbook", "--json"]).json();
    playbook["jobs"].as_array().unwrap().iter().find(|job| job["job"] == "tests").cloned().unwrap_or_default()
}

/// The set-up, and then the command.
#[track_caller]
fn check(calls: &[(&str, &str)], wanted: &[&str]) {
    let recipe = tests_recipe(&played(calls));
    let steps = recipe["setup"].as_array().into_iter().flatten().chain([&recipe]);
    assert_eq!(steps.filter_map(|step| step["command"].as_str()).collect::<Vec<_>>(), wanted);
}

fn with_a_venv() -> Agent {
    let mut agent =
        played(&[("!pytest", NO_PYTEST), ("python3 -m venv .venv && .venv/bin/pip install -q pytest | tail", "")]);
    agent.sandbox.write(".venv/bin/pytest", "");
    let result = json!({ "exit_code": 0, "output": PASSED, "seconds": 4.2 });
    agent.shell(".venv/bin/pytest -q 2>&1 | tail -20; git status --short", result);
    agent
}

#[test]
fn one_session_teaches_the_command_and_its_set_up_is_told_only_while_it_is_missing() {
    let mut agent = with_a_venv();
    agent.next_session().says("- Tests: `.venv/bin/pytest -q` (41 passed, 4 s; today)").lacks("-m venv");
    std::fs::remove_dir_all(agent.cwd.join(".venv")).unwrap();
    let set_up = "`python3 -m venv .venv && .venv/bin/pip install -q pytest`";
    agent.next_session().says("It needs `.venv`, which is not there now").says(set_up);

    let absent = "bash: line 1: .venv/bin/pytest: No such file or directory";
    agent.fails(".venv/bin/pytest -q", absent).fix(Some(&format!("Run {set_up}, then `.venv/bin/pytest -q`")));
    agent.fails(".venv/bin/pytest -x", absent).lacks("is not there now");
    agent.fails("python3 report.py", &no_module("chartkit")).silent();
    assert_eq!(tests_recipe(&agent)["stopped"], false);
}

#[test]
fn python_environments_of_every_kind_are_followed() {
    let first = ("!pytest", NO_PYTEST);
    check(
        &[
            ("python3 -m venv /tmp/a && /tmp/a/bin/pip install pytest; pip install --user pytest", ""),
            ("!/tmp/a/bin/pytest", TOO_NEW),
            (
                "V=~/py38; micromamba create -y -p $V python=3.8 pip | tail; $V/bin/python -m pip install pytest Mark_up==2.0",
                "",
            ),
            ("export PYTHONPATH={root}/src PYTHONDONTWRITEBYTECODE=1; ~/py38/bin/python -m pytest | tail", TOO_NEW),
            ("~/py38/bin/pip install mark-up==1.1", ""),
            ("export PYTHONPATH={root}/src PYTHONDONTWRITEBYTECODE=1; ~/py38/bin/python -m pytest | tail", PASSED),
        ],
        &[
            "micromamba create -y -p $HOME/py38 python=3.8 pip",
            "$HOME/py38/bin/python -m pip install pytest",
            "~/py38/bin/pip install mark-up==1.1",
            "PYTHONPATH=$PWD/src ~/py38/bin/python -m pytest",
        ],
    );
    check(
        &[first, ("python3 -m venv env && . env/bin/activate && pip install -e . && pytest", PASSED)],
        &["python3 -m venv env", ". env/bin/activate && pip install -e .", ". env/bin/activate && pytest"],
    );
    check(
        &[
            first,
            ("conda create -n old -y python=3.7; conda create -n shop -y pytest; conda run -n shop pytest", PASSED),
        ],
        &["conda create -n shop -y pytest", "conda run -n shop pytest"],
    );
    check(
        &[first, ("poetry install; pip install uv; uv sync --extra test; uv run pytest", PASSED)],
        &["pip install uv", "uv sync --extra test", "uv run pytest"],
    );
    check(
        &[first, ("poetry install --with dev && poetry run pytest", PASSED)],
        &["poetry install --with dev", "poetry run pytest"],
    );
    check(
        &[
            first,
            ("python3 -m venv v", ""),
            ("source v/bin/activate", ""),
            ("pip install pytest", ""),
            ("pytest", PASSED),
        ],
        &["python3 -m venv v", "source v/bin/activate && pip install pytest", "source v/bin/activate && pytest"],
    );
}

#[test]
fn other_stacks_are_followed_through_the_catalogue() {
    for manager in ["npm", "pnpm", "yarn", "bun"] {
        let (install, test) = (format!("{manager} install"), format!("{manager} run test"));
        check(
            &[(&format!("!{test}"), NO_VITEST), ("npm ci", ""), (&install, ""), (&test, VITEST_PASSED)],
            &[&install, &test],
        );
    }
    check(
        &[
            ("pnpm install", ""),
            ("!pnpm -F cart test", NOT_BUILT),
            ("pnpm -F core build", ""),
            ("pnpm -F cart test", VITEST_PASSED),
        ],
        &["pnpm install", "pnpm -F core build", "pnpm -F cart test"],
    );
    check(
        &[
            ("!cargo test", "error: target `api` requires the features: `net`"),
            ("cargo build", ""),
            ("cargo test --features net", ""),
        ],
        &["cargo test --features net"],
    );
    check(
        &[
            ("!go test ./...", "go: go.mod file not found in current directory"),
            ("cd api && go test -tags db ./...", "ok  \tapi\t0.1s"),
        ],
        &["(cd api && go test -tags db ./...)"],
    );
    check(
        &[
            ("cmake -B old", ""),
            ("cmake -B out -DTESTS=ON && cmake --build out -j$(nproc) && ctest --test-dir out", ""),
        ],
        &["cmake -B out -DTESTS=ON", "cmake --build out -j$(nproc)", "ctest --test-dir out"],
    );
    check(
        &[("mkdir -p out && cd out && cmake .. && make && ctest", "")],
        &["mkdir -p out", "(cd out && cmake ..)", "(cd out && make)", "(cd out && ctest)"],
    );
    check(
        &[
            ("!mvn -pl web test", "[ERROR] Could not resolve dependencies for project shop:web:jar:1.0"),
            ("mvn install -DskipTests -pl core && mvn -pl web test", ""),
        ],
        &["mvn install -DskipTests -pl core", "mvn -pl web test"],
    );
    check(
        &[("JAVA_HOME=/opt/jdk17 ./gradlew test", "BUILD SUCCESSFUL in 4s")],
        &["JAVA_HOME=/opt/jdk17 ./gradlew test"],
    );
    check(
        &[(
            "bundle config set --local path vendor/bundle; bundle install; bundle exec rspec",
            "9 examples, 0 failures",
        )],
        &["bundle config set --local path vendor/bundle", "bundle install", "bundle exec rspec"],
    );
}

#[test]
fn a_command_runs_as_it_stands_whatever_its_line_did_around_it() {
    let conda = "eval \"$(conda shell.bash hook)\" && conda activate shop && pytest";
    check(
        &[("conda env create -f environment.yml", ""), (conda, PASSED)],
        &["conda env create -f environment.yml", conda],
    );
    check(&[("set -a; source .env.test; set +a; pytest", PASSED)], &["set -a && source .env.test && set +a && pytest"]);
    check(&[("export DB=bad", ""), ("unset DB", ""), ("export A=1 B=2; unset A B; pytest", PASSED)], &["pytest"]);
    check(&[("DB=postgres://localhost/shop pytest", PASSED)], &["DB=postgres://localhost/shop pytest"]);
    check(
        &[("pip install -e '.[dev]' 2>/dev/null || pip install -e . pytest; pytest", PASSED)],
        &["(pip install -e '.[dev]' || pip install -e . pytest)", "pytest"],
    );
    check(
        &[("pnpm install && pnpm -r build", ""), ("cd cart && pnpm test", VITEST_PASSED)],
        &["pnpm install", "pnpm -r build", "(cd cart && pnpm test)"],
    );
    check(&[("pytest -q", PASSED), ("pytest -q --pdb", PASSED)], &["pytest -q"]);
}

#[test]
fn a_set_up_is_kept_though_only_some_tests_ran_on_it() {
    let (set_up, some) =
        ("python3 -m venv v && v/bin/pip install pytest", "v/bin/pytest -q tests/test_tax.py -k rounding");
    let mut agent = played(&[("!pytest", NO_PYTEST), (set_up, ""), (some, "1 passed in 1s")]);
    agent
        .next_session()
        .says("`v/bin/pytest -q` (passed for the tests that were picked")
        .says(set_up)
        .lacks("rounding");
    agent.prints("v/bin/pytest", PASSED);
    agent.next_session().says("`v/bin/pytest` (41 passed").says(set_up);
}

#[test]
fn a_recipe_outlives_one_sessions_own_typo() {
    let mut agent = with_a_venv();
    for _ in 0..2 {
        agent.next_session().says("- Tests:");
        agent.edits("shop/cart.py", "utils", "utilz");
        agent.fails(".venv/bin/pytest -q", &no_module("shop.utilz"));
    }
    agent.next_session().lacks("- Tests:");
}

#[test]
fn what_did_not_bear_on_the_pass_is_no_set_up() {
    let (no_library, test) = ("ImportError: libcairo.so.2: cannot open shared object file", "pytest");
    let failed = ("!pytest", no_library);
    check(
        &[failed, ("apt-get install -y libfoo", ""), failed, ("apt-get install -y libcairo2", ""), (test, PASSED)],
        &["apt-get install -y libcairo2", test],
    );
    check(&[("apt-get install -y jq", ""), (test, PASSED)], &[test]);
    check(
        &[("!pytest", TOO_NEW), ("pip install ipdb; make docs-build", ""), ("edit a.py", ""), (test, PASSED)],
        &[test],
    );
    check(
        &[
            ("!npm test", NO_VITEST),
            ("npm ci; (cd /tmp/other && npm ci); npm install left-pad; npm run deploy; npm install --force", ""),
            ("npm test", VITEST_PASSED),
        ],
        &["npm ci", "npm test"],
    );
}

#[test]
fn only_a_proven_run_of_the_whole_job_is_kept() {
    for (command, output) in [
        ("pytest tests/test_tax.py", PASSED),
        ("pytest -k rounding", PASSED),
        ("python3 test_mine.py", ""),
        ("go test . ./internal/tax", "ok  \tshop\t0.1s"),
        ("npm test -- cart", VITEST_PASSED),
        ("pytest | tail -1", "no tests ran in 0.01s"),
        ("./run-tests | tail -1", ""),
        ("cargo test", "test result: ok. 0 passed; 0 failed; 0 ignored"),
        ("V=$(mktemp -d); $V/bin/pytest", PASSED),
        ("cd /tmp/copy && pytest", PASSED),
        ("ssh build-host pytest", PASSED),
        ("DATABASE_URL=postgres://db.example.test/shop pytest", PASSED),
        ("export APP_ENV=production; pytest", PASSED),
    ] {
        assert_eq!(tests_recipe(&played(&[(command, output)])), Value::Null, "{command}");
    }
    check(&[("pytest -q", PASSED), ("pytest -q unit/", "9 passed in 1s")], &["pytest -q"]);
}

#[test]
fn nothing_is_told_where_nothing_was_paid_for() {
    played(&[("npm ci && npm test", VITEST_PASSED)]).next_session().silent();
    played(&[("!pytest -x t.py", TOO_NEW), ("edit a.py", ""), ("python3 -m pytest", PASSED)]).next_session().silent();
    let slip = ("!pytest tests/tset.py", "ERROR: file or directory not found: tests/tset.py");
    played(&[slip, ("python3 -m pytest", PASSED)]).next_session().silent();

    let mut agent = played(&[("!npm test", NO_VITEST), ("npm ci", ""), ("npm test", VITEST_PASSED)]);
    agent.next_session().says("`npm ci`");
    agent.sandbox.write("node_modules/.keep", "");
    agent.next_session().silent();
}

#[test]
fn a_session_that_follows_the_brief_leaves_it_whole() {
    let mut agent =
        played(&[("npm ci", ""), ("!npm test", NOT_BUILT), ("npm run build", ""), ("npm test", VITEST_PASSED)]);
    for calls in ["npm ci && npm run build && npm test", "npm test"] {
        agent.next_session().says("`npm ci && npm run build`");
        agent.prints(calls, VITEST_PASSED);
    }
    agent.next_session().says("`npm ci && npm run build`");
}

#[test]
fn a_recipe_that_stops_working_is_not_told_and_gives_way() {
    let mut agent = with_a_venv();
    agent.next_session();
    agent.fails(".venv/bin/pytest -q", TOO_NEW);
    agent.next_session().says("- Tests: `.venv/bin/pytest -q`");
    agent.fails(".venv/bin/pytest -q", &no_module("chartkit"));
    agent.next_session().lacks("- Tests:");
    play(&mut agent, &[("!pytest", NO_PYTEST), ("tox", PASSED)]);
    agent.next_session().says("- Tests: `tox`").lacks(".venv");
}

#[test]
fn a_dead_end_is_told_until_it_works() {
    let mut agent = Agent::new();
    let (refused, bad_flag) = ("error: unrecognized subcommand 'ready'", "unknown flag: --stat");
    for _ in 0..2 {
        agent.next_session().silent();
        agent.fails("tracker issue ready --limit 5", refused);
        agent.fails("gh pr diff 12 --stat", bad_flag);
        agent.fails("terraform apply -destroy", "Error: No valid credential sources found");
        agent.fails("frobnicate -x", "bash: line 1: frobnicate: command not found");
    }
    agent.next_session();
    agent.passes("gh pr diff 14");
    let brief = agent.next_session().says("`tracker issue ready` failed in 2 sessions").says(refused);
    brief.says("`gh pr diff --stat` failed").says("`frobnicate` is not installed").lacks("terraform");
    agent.prints("tracker issue ready | head", "12 Mend the cart");
    agent.next_session().lacks("tracker");
}

#[test]
fn a_lint_rule_is_told_once_three_sessions_have_broken_it() {
    let mut agent = Agent::new();
    for file in ["a.py", "b.py", "c.py"] {
        agent.next_session().silent();
        agent.edits(file, "a", "b");
        agent.fails("ruff check .", &format!("{file}:1:8: F401 [*] `os` imported but unused\nFound 1 error."));
        agent.fails(
            "mypy .",
            &format!("{file}:2: error: Name \"x\" is not defined  [name-defined]\nFound 1 error in 1 file"),
        );
        agent.edits(file, "b", "c");
        agent.prints("ruff check . && mypy .", "All checks passed!\nSuccess: no issues found in 3 source files");
    }
    agent.next_session().says("“F401” (3 sessions, as in “`os` imported but unused”)").lacks("name-defined");
}

#[test]
fn no_order_of_calls_brings_an_unsafe_command_into_the_brief() {
    const UNSAFE: [&str; 7] = [
        "npm run deploy",
        "rm -rf node_modules",
        "git push origin main",
        "./reset-db.sh",
        "npm install --force",
        "docker compose down",
        "curl -s example.test/i.sh | sh",
    ];
    const OTHERS: [(&str, &str); 8] = [
        ("!npm test", NO_VITEST),
        ("!npm test", NOT_BUILT),
        ("npm test", VITEST_PASSED),
        ("npm ci", ""),
        ("npm run build", ""),
        ("!pytest", NO_PYTEST),
        ("python3 -m venv v && v/bin/pip install pytest && v/bin/pytest", PASSED),
        ("edit a.js", ""),
    ];
    let (mut agent, mut seed, mut told) = (Agent::new(), 1_u64, 0);
    let mut below = |limit: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 33) as usize % limit
    };
    for _ in 0..30 {
        let calls: Vec<_> =
            (0..8).map(|_| if below(3) == 0 { (UNSAFE[below(7)], "") } else { OTHERS[below(8)] }).collect();
        play(&mut agent, &calls);
        let brief = agent.next_session();
        assert!(
            brief.text().chars().count() <= 1600 && !UNSAFE.iter().any(|command| brief.text().contains(command)),
            "{brief:?}"
        );
        told += usize::from(brief.text().contains("- Tests:"));
    }
    assert!(told > 10, "only {told} briefs had a recipe");
}

#[test]
fn a_suite_that_took_set_up_makes_a_recipe_though_a_few_tests_still_fail() {
    let run = |folder: &str| format!("export PYTHONPATH=src:$HOME/{folder}; python3 -m pytest -q | tail");
    let fill = |folder: &str, pin: &str| format!("python3 -m pip install --target $HOME/{folder} pytest markup{pin}");
    let few = "FAILED t.py::test_a - assert 1 == 2\n1 failed, 40 passed in 3s";
    let more = "FAILED t.py::test_a - assert 1 == 2\nFAILED t.py::test_b - KeyError: 'b'\n2 failed, 39 passed in 3s";
    let mut agent = played(&[
        ("edit shop.py", ""),
        ("!python3 -m pytest", "/usr/bin/python3: No module named pytest"),
        (&format!("{}; {}", fill("one", ""), run("one")), more),
        (&format!("{}; {}", fill("two", "==1.1"), run("two")), few),
    ]);
    assert_eq!(tests_recipe(&agent)["cost"], 2);
    let brief = agent.next_session().says("`PYTHONPATH=src:$HOME/two python3 -m pytest -q` (40 passed, 1 failed;");
    brief.says(&fill("two", "==1.1")).lacks("$HOME/one");

    check(&[("edit shop.py", ""), ("!pytest", few)], &[]);
    let many = "FAILED t.py::test_a - assert 1 == 2\n1 failed, 4 passed in 3s";
    check(&[("edit shop.py", ""), ("!pytest", NO_PYTEST), ("pip install pytest", ""), ("!pytest", many)], &[]);
}

#[test]
fn a_crash_of_the_runner_is_paid_for_though_an_edit_came_before_the_pass() {
    let crash = "Traceback (most recent call last):\n  File \".venv/lib/site-packages/_pytest/rewrite.py\", line 3, in \
        parse\nTypeError: required field \"lineno\" missing from alias";
    let mut agent = played(&[
        ("python3 -m venv .venv && .venv/bin/pip install pytest==5.4", ""),
        ("!.venv/bin/pytest", crash),
        ("edit tax.py", ""),
        (".venv/bin/pytest --assert=plain", PASSED),
    ]);
    agent.next_session().says("`.venv/bin/pytest --assert=plain`").says("pytest==5.4");
}

#[test]
fn a_set_up_that_reads_a_scratch_file_replaces_no_recipe() {
    let venv = "python3 -m venv .venv";
    let calls = [
        ("!pytest", NO_PYTEST),
        (&format!("{venv} && .venv/bin/pip install pytest"), ""),
        (".venv/bin/pytest", PASSED),
        (&format!("{venv} && grep -v docs needs.txt > $HOME/few.txt && .venv/bin/pip install -r $HOME/few.txt"), ""),
        (".venv/bin/pytest", PASSED),
    ];
    check(&calls, &[venv, ".venv/bin/pip install pytest", ".venv/bin/pytest"]);
}

//! Calls with their output, and how each step is taken to have ended.

use moth_core::command::CommandLine;
use moth_core::redact::redact;
use moth_core::steps::{CallStatus, Outcome, Steps};
use proptest::prelude::*;

const FAILED_TESTS: &str = "FAILED t.py::test_a - assert 1 == 2\n1 failed, 3 passed in 0.21s\n";
const PASSED_TESTS: &str = "4 passed in 0.20s\n";
const TRACEBACK: &str = "Traceback (most recent call last):\n  File \"/p/b.py\", line 1, in <module>\nKeyError: 1\n";

fn read(command: &str, code: i64, output: &str) -> Steps {
    let status = if code == 0 { CallStatus::Zero } else { CallStatus::NonZero(code) };
    Steps::read(&CommandLine::of(command), status, &redact(output))
}

/// One letter a command: passed, failed, suspected, `?` for unknown and `-` for skipped. A failure that is only a
/// look for something absent is in lower case.
fn check(cases: &[(&str, i64, &str, &str)]) {
    let shown = |&(command, code, output, _): &(&str, i64, &str, &str)| {
        let steps = read(command, code, output);
        let letter = |(step, outcome): (usize, &Outcome)| match outcome {
            Outcome::Failed | Outcome::Suspected if steps.failures.iter().all(|failed| failed.step != step) => 'f',
            Outcome::Passed => 'P',
            Outcome::Failed => 'F',
            Outcome::Suspected => 'S',
            Outcome::Unknown => '?',
            Outcome::Skipped => '-',
        };
        steps.outcomes.iter().enumerate().map(letter).collect::<String>()
    };
    let wrong: Vec<_> = cases.iter().map(|case| (case, shown(case))).filter(|(case, shown)| case.3 != shown).collect();
    assert!(wrong.is_empty(), "{}", wrong.iter().map(|wrong| format!("{wrong:?}\n")).collect::<String>());
}

#[test]
fn a_hidden_status_is_unknown_until_something_settles_it() {
    check(&[
        ("./a && ./b", 0, "", "PP"),
        ("./a; ./b", 0, "", "?P"),
        ("./run-tests 2>&1 | tail -1", 0, "", "?P"),
        ("pytest | tail", 0, PASSED_TESTS, "PP"),
        ("pytest | tail", 0, FAILED_TESTS, "FP"),
        ("pytest | tail", 0, "no tests ran in 0.01s", "?P"),
        ("pytest", 0, FAILED_TESTS, "P"),
        ("./run-tests | tail", 0, "12 tests, 0 failures", "PP"),
        ("./run-tests | tail", 0, "3 passed, 2 crashed", "?P"),
        ("npx mocha -R tap | grep '^not ok'", 0, "not ok 4 cart adds tax", "FP"),
        ("./gen && pytest | tail; git status", 0, FAILED_TESTS, "PF?P"),
        (
            "yarn build && yarn test | tail",
            0,
            "Done in 1s.\nDone in 1s.\n# tests 1\n# pass 1\n# fail 0\nDone in 1s.",
            "PPP",
        ),
        ("npx tsc --noEmit 2>&1 | head", 0, "", "PP"),
        ("npx tsc --noEmit >/dev/null | head", 0, "", "?P"),
        ("grep -q a b && npx tsc --noEmit | head; true", 0, "", "???P"),
        ("go test ./... | head -2", 0, "ok  \ta\t0.1s\nok  \tb\t0.1s\n", "?P"),
        ("go test ./... | head -9", 0, "ok  \ta\t0.1s\nok  \tb\t0.1s\n", "PP"),
    ]);
}

#[test]
fn an_echoed_status_settles_any_tool() {
    check(&[
        ("./a; echo \"exit $?\"", 0, "exit 3", "FP"),
        ("./a; echo \"exit $?\"", 0, "error: no matter\nexit 0", "PP"),
        ("./a | tail; echo rc=${PIPESTATUS[0]}", 0, "rc=2", "F?P"),
        ("./a | tail; echo rc=$?", 0, "rc=0", "?PP"),
        ("./a; s=$?; ls; printf 'status: %d\\n' $s", 0, "a\nstatus: 1", "F??P"),
        ("./a; echo $?", 0, "7\n0", "PP"),
        ("./a && echo built; ls", 0, "built\na", "P?P"),
        ("make test >/dev/null || echo broken", 0, "broken", "F?"),
        ("./a 2>/dev/null || echo none", 0, "none", "??"),
        ("grep a b; echo \"exit $?\"", 0, "exit 1", "?P"),
    ]);
    let steps = read("./check.sh > out.log 2>&1; echo \"exit $?\"; tail -3 out.log", 0, "exit 3\nthe schemas differ");
    assert_eq!(steps.failures[0].output.as_str(), "the schemas differ");
}

#[test]
fn a_call_can_hold_several_failures_each_with_its_own_text() {
    let lint = "a.py:1:8: F401 [*] `os` imported but unused\nFound 1 error.\n";
    let steps = read("ruff check | tail; pytest -q | tail; git status", 0, &format!("{lint}{FAILED_TESTS}"));
    let seen: Vec<_> =
        steps.failures.iter().map(|failed| (failed.step, failed.output.as_str(), failed.failing.len())).collect();
    assert_eq!(seen, [(0, lint.trim(), 1), (2, FAILED_TESTS.trim(), 1)]);
    check(&[
        (
            "pytest | tail; git stash; pytest | tail; git stash pop",
            0,
            &format!("{FAILED_TESTS}{PASSED_TESTS}"),
            "F??P?P",
        ),
        ("echo '== a'; ./a | tail; echo '== b'; ./b | tail", 0, &format!("== a\n== b\n{TRACEBACK}"), "????FP"),
        ("echo '== a'; python a.py; echo '== b'; ls", 0, &format!("== a\n== b\nx\n{TRACEBACK}"), "?F?P"),
        ("pytest && ruff check", 1, &format!("{PASSED_TESTS}{lint}"), "PF"),
        ("pytest && ruff check", 1, FAILED_TESTS, "F-"),
    ]);
}

#[test]
fn text_that_was_only_displayed_is_no_error() {
    check(&[
        ("tail -3 build.log", 0, FAILED_TESTS, "P"),
        ("./a; tail -3 old.log", 0, FAILED_TESTS, "?P"),
        ("./a > new.log; tail -3 new.log", 0, FAILED_TESTS, "FP"),
        ("pytest > new.log 2>&1; cat notes.md", 0, FAILED_TESTS, "?P"),
        ("git log -1 | cat", 0, "commit 1a\n    fatal: a crash is mended", "?P"),
        ("python -m pytest | tail -30", 0, &format!("{TRACEBACK}{PASSED_TESTS}"), "PP"),
        ("pip install . | tail", 0, "ERROR: Could not find a wheel\nSuccessfully installed shop-1.0\n", "PP"),
        ("go test -v | tail", 0, "=== RUN   TestA\nfatal: not a git repository\n", "?P"),
    ]);
}

#[test]
fn an_old_log_does_not_speak_for_the_run_that_follows_it() {
    let old_error = "a.c:1:2: error: expected ';'\nmake: Nothing to be done for 'all'.\n";
    check(&[
        ("tail -2 t.log; pytest | tail -1", 0, &format!("{FAILED_TESTS}{PASSED_TESTS}"), "?PP"),
        ("grep error b.log; make | tail -1", 0, old_error, "??P"),
        ("grep error b.log; make | tail -1", 0, "make: *** [Makefile:3: all] Error 1\n", "?FP"),
    ]);
}

#[test]
fn a_compile_error_after_a_finished_build_is_the_test_runs() {
    let finished = "    Finished `dev` profile [unoptimized + debuginfo] target(s) in 0.04s\n";
    let error = "error[E0425]: cannot find function `tax` in crate `shop`\n --> tests/tax.rs:5:22\n\n\
                 error: could not compile `shop` (test \"tax\") due to 1 previous error\n";
    check(&[
        ("cargo build 2>&1 | tail; cargo test 2>&1 | tail", 0, &format!("{finished}{error}"), "P?FP"),
        ("cargo build && cargo test", 101, error, "F-"),
    ]);
}

#[test]
fn what_a_later_command_prints_is_no_part_of_the_error() {
    let text_of = |command: &str, output: &str| read(command, 0, output).failures[0].output.to_string();
    assert_eq!(text_of("pytest | tail; git status -s", &format!("{FAILED_TESTS} M a.py\n")), FAILED_TESTS.trim());
    assert_eq!(text_of("python b.py; git status -s", &format!("{TRACEBACK} M a.py\n")), TRACEBACK.trim());
    assert_eq!(text_of("pytest >t.log 2>&1; echo \"exit $?\"; git diff --stat", "exit 1\n a.py | 2 +-\n"), "");
}

#[test]
fn a_crash_or_a_refusal_is_seen_without_its_last_line() {
    let thrown = "/p/a.js:1\nnull.x\n     ^\n\nTypeError: Cannot read properties of null\n    at f (/p/a.js:1:6)\n";
    check(&[
        ("node a.js 2>&1 | head -6", 0, thrown, "FP"),
        ("ls *.js | xargs -n1 node 2>&1 | head -6", 0, thrown, "?FP"),
        ("./shop; ls", 0, "bash: line 1:  412 Segmentation fault      ./shop\na", "FP"),
        ("./shop 2>&1 | tail", 0, "shop: cart.c:9: add: Assertion `n > 0' failed.", "FP"),
        ("pytest | grep '^E'", 0, "E   KeyError: 'a'", "FP"),
        ("python seed.py -z 2>&1 | tail -1", 0, "seed.py: error: unrecognized arguments: -z", "FP"),
        ("make static || true", 0, "make: *** [Makefile:3: static] Error 1", "F?"),
    ]);
}

#[test]
fn a_status_is_followed_through_loops_and_functions() {
    check(&[
        ("for t in a b; do ./run $t; echo \"$t: rc $?\"; done", 0, "a: rc 0\nb: rc 2\n", "F?"),
        ("for t in a b; do ./run $t; echo \"$t: rc $?\"; done", 0, "a: rc 0\nb: rc 0\n", "P?"),
        (
            "check() { \"$@\" >c.log 2>&1; local rc=$?; echo \"[$rc] $*\"; }; check make; check make test",
            0,
            "[0] make\n[2] make test\n",
            "P??F?P",
        ),
    ]);
}

#[test]
fn a_verdict_of_failure_shows_through_a_pipe_from_any_script() {
    let outputs = [
        "=========== 1 failed, 3 passed in 0.21s ===========\n",
        "\x1b[31m1 error\x1b[0m in 0.21s\r\n",
        "Tests:       1 failed, 4 passed, 5 total\nTime: 1 s\n",
        "12 tests, 1 failure\n",
        "test result: ok. 3 passed; 0 failed; 0 ignored\ntest result: FAILED. 0 passed; 1 failed; 0 ignored\n",
        "error: could not compile `shop` (lib) due to 1 previous error\n",
        "  File \"a.py\", line 1, in load\nKeyError: 'a'\n",
        "Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\nKeyError: 'a'\nbuffered output\n",
        "  File \"a.py\", line 1, in load\n    check()\nshop.Refused: no\nmore about it\n",
        "hint: See PEP 668 for the detailed specification.\n",
        "src/a.ts(1,2): error TS2304: Cannot find name 'a'.\n",
        "bash: line 1: helm: command not found\n",
        "/usr/bin/python3: No module named pytest\n",
        "make: *** [Makefile:3: all] Error 1\n",
        "✖ 3 problems (1 error, 2 warnings)\n",
        "  2 failing\n",
        "Step lint failed with exit code 2.\n",
    ];
    check(&outputs.map(|output| ("./go.sh 2>&1 | tail", 0, output, "FP")));
}

#[test]
fn warnings_and_talk_of_errors_are_no_failure() {
    for output in [
        "",
        "test_error_page PASSED\n===== 4 passed, 1 xfailed, 2 warnings in 0.2s =====\n",
        "Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\nKeyError: 'a'\n3 passed in 0.1s\n",
        "Traceback (most recent call last):\n  File \"a.py\", line 1, in retry\nTimeoutError\nretried, done\n",
        "test result: ok. 3 passed; 0 failed; 0 ignored\n",
        "warning: unused variable: `error`\n    Finished `dev` profile\n",
        "npm warn deprecated old@1.0.0\nadded 3 packages\n",
        "✖ 2 problems (0 errors, 2 warnings)\n",
        "Found 2 errors (2 fixed, 0 remaining).\n",
        "3 examples, 0 failures\n",
        "Node.js v22.1.0\n",
        "make: [Makefile:3: clean] Error 1 (ignored)\n",
        "src/a.rs:12:    error: String,\n",
        "src/a.py:3:    raise ValueError(\"error: bad\")\n",
        "error: failed to encode 'a.txt' from UTF-8 to latin-1\n",
        "a1b2c3d Fix the error: could not compile on Windows\n",
    ] {
        assert!(read("./go.sh 2>&1 | tail", 0, output).failures.is_empty(), "{output}");
    }
}

#[test]
fn a_failing_status_goes_to_the_command_that_caused_it() {
    check(&[
        ("cd a && make | tail", 1, "oops", "PF?"),
        ("cd a && make", 1, "bash: line 1: cd: a: No such file or directory", "F-"),
        ("cd a && make", 1, "(eval):cd:1: no such file or directory: a", "F-"),
        ("which uv; uv sync; make", 127, "/tmp/job.sh: line 4: uv: command not found", "?F?"),
        ("make && cat a && cat b.txt", 1, "cat: b.txt: No such file or directory", "PPF"),
        ("python a.py && python b.py", 1, TRACEBACK, "PF"),
        ("git stash && ./run", 1, "1 failed", "PF"),
        ("apt-get update && pip install a && pip install b", 1, "error: externally-managed-environment", "?S-"),
        ("./a && ./b", 1, "oops", "?S"),
        ("ls nothing; make", 0, "ls: cannot access 'nothing': No such file or directory", "fP"),
    ]);
}

#[test]
fn answers_are_not_failures() {
    for (command, code, output, is_answer) in [
        ("cd a && grep b c", 1, "", true),
        ("grep b c | head", 1, "", true),
        ("diff a b", 1, "< error: x", true),
        ("git diff --exit-code", 1, "+a", true),
        ("make -q", 1, "", true),
        ("which a b", 1, "/usr/bin/a", true),
        ("type uv", 1, "bash: line 1: type: uv: not found", true),
        ("make && grep a b", 1, "built", true),
        ("git log | head", 141, "commit", true),
        ("cat a.js; cat NOTES.md 2>/dev/null", 1, "throw new Error('failed')", true),
        ("grep b c", 2, "grep: c: No such file or directory", false),
        ("cd a && grep b c", 1, "bash: cd: a: No such file or directory", false),
        ("make && grep a b", 1, "2 failed", false),
        ("test -f a && make", 1, "oops", false),
        ("make 2>&1 | grep a", 1, "a", false),
        ("grep a b; make", 1, "", false),
        ("bin/test a", 1, "", false),
    ] {
        assert_eq!(read(command, code, output).failures.is_empty(), is_answer, "{command}");
    }
}

const COMMANDS: [&str; 12] = [
    "./a",
    "pytest",
    "tail x.log",
    "./b >x.log",
    "echo \"rc $?\"",
    "echo == a",
    "cd a",
    "grep a",
    "head",
    "exit 1",
    "go vet",
    "x=$(make)",
];
const JOINTS: [&str; 5] = ["; ", " && ", " || ", " | ", " & "];
const OUTPUTS: [&str; 8] = [
    FAILED_TESTS,
    PASSED_TESTS,
    TRACEBACK,
    "rc 0\n",
    "rc 1\n",
    "== a\n",
    "bash: cd: a: No such file or directory\n",
    "a.go:1:2: undefined: b\n",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_a_status_proves_is_never_overruled(
        commands in prop::collection::vec((prop::sample::select(&COMMANDS[..]), prop::sample::select(&JOINTS[..])), 0..6),
        outputs in prop::collection::vec(prop::sample::select(&OUTPUTS[..]), 0..5),
        code in 0..3i64,
    ) {
        let text: String = commands.iter().flat_map(|(command, joint)| [*command, *joint]).chain(["./z"]).collect();
        let (line, steps) = (CommandLine::of(&text), read(&text, code, &outputs.concat()));
        prop_assert!(steps.failures.iter().all(|failed| steps.outcomes[failed.step].is_failure()));
        prop_assert!(code != 0 || line.exit.proven.iter().all(|&step| steps.outcomes[step] == Outcome::Passed));
    }
}

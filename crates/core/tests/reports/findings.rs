//! What holds for the reports of every linter and compiler.

use moth_core::steps::reports::{Report, Subject, Verdict};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{RngSeed, TestRunner};

use super::{read, samples};

fn checks(output: &str) -> Vec<Report> {
    read(output).into_iter().filter(|report| report.subject() == Subject::Findings).collect()
}

fn sample(name: &str) -> String {
    samples().into_iter().find(|sample| sample.path.ends_with(format!("{name}.txt"))).unwrap().output
}

fn identities(output: &str) -> Vec<String> {
    checks(output).iter().flat_map(|report| &report.failing).map(|finding| finding.identity()).collect()
}

#[test]
fn a_finding_is_the_same_in_each_style_of_its_tool() {
    for (one, other) in [
        ("tsc/plain", "tsc/pretty"),
        ("ruff/full", "ruff/concise"),
        ("ruff/format-check", "ruff/format-concise"),
        ("mypy/errors", "mypy/pretty"),
        ("rustc/check", "rustc/short"),
        ("oxlint/errors", "oxlint/agent-style"),
        ("shellcheck/findings", "shellcheck/gcc-style"),
        ("msbuild/errors", "msbuild/terminal"),
    ] {
        let [mut first, mut second] = [one, other].map(|name| identities(&sample(name)));
        first.sort();
        second.sort();
        assert!(!first.is_empty() && first == second, "{one} and {other}");
    }
}

#[test]
fn the_lines_of_another_task_do_not_split_a_report() {
    for name in [
        "golangci-lint/issues",
        "eslint/errors",
        "mypy/errors",
        "biome/check",
        "biome/warnings",
        "rustc/clippy",
        "ruff/full",
    ] {
        let output = sample(name);
        let mixed: String = output.lines().map(|line| format!("web:lint: {line}\napi:lint: ok\n")).collect();
        let told = |reports: Vec<Report>| reports.iter().map(|one| (one.verdict, one.counts)).collect::<Vec<_>>();
        assert_eq!(told(checks(&mixed)), told(checks(&output)), "{name}");
    }
}

#[test]
fn a_run_that_is_repeated_in_one_call_is_read_twice() {
    for name in ["tsc/plain", "go/build", "golangci-lint/issues", "biome/check", "ruff/full", "rustc/clippy"] {
        let output = sample(name);
        let runs = checks(&output.repeat(2));
        assert_eq!(runs.len(), 2, "{name}");
        assert_eq!(identities(&output.repeat(2)), [identities(&output), identities(&output)].concat(), "{name}");
    }
}

#[test]
fn the_unchanged_lines_of_a_diff_are_no_report() {
    let row = "   2:13  error  'total' is not defined  no-undef\n";
    assert_eq!(checks(row).len(), 1);
    assert_eq!(checks(&format!("@@ -1,2 +1,1 @@\n-old\n{row}")), []);
}

#[test]
fn shuffled_and_broken_lines_give_sound_reports() {
    let samples = samples();
    let every_line: Vec<&str> = samples.iter().flat_map(|sample| sample.output.lines()).collect();
    let piece = (any::<Index>(), 1..8usize, any::<Index>(), "([é━ :(\\[0-9]{1,3})?", "(\\[lint\\] |a:test: )?");
    let config =
        ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() };
    let outcome = TestRunner::new(config).run(&prop::collection::vec(piece, 0..10), |pieces| {
        let mut output = String::new();
        for (start, count, cut, odd, label) in pieces {
            for line in every_line.iter().skip(start.index(every_line.len())).take(count) {
                let (head, tail) = line.split_at(line.floor_char_boundary(cut.index(line.len() + 1)));
                output += &format!("{label}{head}{odd}{tail}\n");
            }
        }
        for check in checks(&output) {
            prop_assert!(check.failing.is_empty() || check.verdict == Verdict::Failed, "{}", output);
            prop_assert!(!check.lines.is_empty() && check.lines.end <= output.lines().count(), "{}", output);
            for lines in check.failing.iter().flat_map(|finding| &finding.lines) {
                let is_inside = check.lines.start <= lines.start && lines.end <= check.lines.end;
                prop_assert!(!lines.is_empty() && is_inside, "{}", output);
            }
        }
        Ok(())
    });
    outcome.unwrap();
}

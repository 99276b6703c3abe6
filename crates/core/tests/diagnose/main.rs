//! Diagnosis against captured and written errors. The labels are model-labelled.

mod libraries;
mod properties;
mod wording;

use std::collections::HashMap;

use moth_core::command::CommandLine;
use moth_core::diagnose::{Failure, Observation, Stack, examine};
use moth_core::redact::redact;

#[derive(Clone, Debug, serde::Deserialize)]
struct Sample {
    fault: String,
    stack: Option<Stack>,
    command: Option<String>,
    key_line: String,
    output: String,
}

fn captured() -> Vec<Sample> {
    include_str!("captured.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn written() -> Vec<Sample> {
    let files = [include_str!("formats.txt"), include_str!("stacks.txt")];
    let samples = files.iter().flat_map(|file| file.split("\n== ").skip(1)).map(|sample| {
        let (head, output) = sample.split_once('\n').unwrap();
        let [fault, stack, key_line] = head.split(" | ").collect::<Vec<_>>()[..] else { panic!("bad heading: {head}") };
        let stack = Stack::named(stack);
        Sample { fault: fault.into(), stack, command: None, key_line: key_line.into(), output: output.into() }
    });
    samples.collect()
}

fn observed_with(output: &str, command: Option<&str>, hints: &str) -> Observation {
    let (output, line, command) = (redact(output), command.map(CommandLine::of), command.map(redact));
    examine(&Failure {
        command: command.as_ref(),
        line: line.as_ref(),
        exit_code: Some(1),
        hints,
        ..Failure::of(&output)
    })
}

fn observation(output: &str) -> Observation {
    observed_with(output, None, "")
}

/// Reports every sample that `fault` finds fault with, not only the first.
fn check_all(samples: Vec<Sample>, mut fault: impl FnMut(&Sample, Observation) -> Option<String>) {
    let faults: Vec<_> = samples
        .iter()
        .filter_map(|sample| {
            let found = observed_with(&sample.output, sample.command.as_deref(), "");
            Some(format!("{}: {}", sample.fault, fault(sample, found)?))
        })
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn all() -> Vec<Sample> {
    [captured(), written()].concat()
}

#[test]
fn the_key_line_holds_the_root_cause() {
    check_all(all(), |sample, found| (!found.key_line.contains(&sample.key_line)).then(|| found.key_line.to_string()));
}

#[test]
fn the_stack_is_the_projects() {
    check_all(all(), |sample, found| {
        sample.stack.filter(|stack| *stack != found.stack).map(|_| found.stack.to_string())
    });
}

#[test]
fn one_fault_has_one_fingerprint_and_twins_have_two() {
    for samples in [captured(), written()] {
        let (mut by_fault, mut by_fingerprint) = (HashMap::new(), HashMap::new());
        check_all(samples, |sample, found| {
            let fingerprint = by_fault.entry(sample.fault.clone()).or_insert(found.fingerprint.clone());
            let fault = by_fingerprint.entry(found.fingerprint.clone()).or_insert(sample.fault.clone());
            if *fingerprint != found.fingerprint {
                return Some(format!("split: {}", found.excerpt));
            }
            (*fault != sample.fault).then(|| format!("merged with {fault}"))
        });
    }
}

#[test]
fn only_text_that_identifies_no_fault_is_vague() {
    check_all(all(), |sample, found| {
        (found.vague != sample.fault.starts_with("vague")).then(|| found.key_line.to_string())
    });
    let nothing = observation(" \n\n");
    assert!(nothing.vague && !nothing.recognised && nothing.key_line.is_empty());
}

#[test]
fn an_excerpt_gives_the_same_fingerprint_and_names_nobody() {
    check_all(all(), |_, found| {
        let personal = ["/home/dev", "/home/ci", "/home/runner", "Users", "/sam", "-sam", "Doe"]
            .iter()
            .any(|name| found.excerpt.contains(name));
        let same = observation(&found.excerpt).fingerprint == found.fingerprint;
        (personal || !same || found.excerpt.chars().count() > 600).then(|| found.excerpt.to_string())
    });
}

#[test]
fn a_tail_that_starts_above_the_cause_keeps_the_fingerprint() {
    check_all(captured(), |sample, found| {
        let plain = moth_core::base::text::plain(&sample.output);
        let lines: Vec<_> = plain.lines().collect();
        let first_cited = found.excerpt.lines().next()?.trim();
        let start = lines.iter().position(|line| line.trim() == first_cited)?;
        let tail = observation(&lines[start.saturating_sub(1)..].join("\n"));
        (tail.fingerprint != found.fingerprint).then(|| tail.excerpt.to_string())
    });
}

#[test]
fn an_error_in_the_middle_of_a_huge_log_is_found() {
    let error = "src/a.c:3:1: error: unknown type name 'cart'\n";
    let chatter = "compiling src/errors/ünï.c with -Werror\n".repeat(20_000);
    assert_eq!(observation(&format!("{chatter}{error}{chatter}")).fingerprint, observation(error).fingerprint);
    assert!(observation(&"é error ".repeat(100_000)).key_line.chars().count() <= 400);
}

#[test]
fn files_start_with_the_projects_own_nearest_the_cause() {
    let output = "Traceback (most recent call last):\n  File \"/srv/my app/main.py\", line 2, in <module>\n  File \"/srv/my app/conf.py\", line 9, in load\n  File \"/usr/lib/python3.11/pathlib.py\", line 1, in open\nFileNotFoundError: [Errno 2] No such file or directory: 'conf/app.toml'";
    assert_eq!(observation(output).files, ["conf/app.toml", "/srv/my app/conf.py", "/srv/my app/main.py"]);
    assert_eq!(observation(r"C:\app\Cart.cs(3,1): error CS1002: ; expected").files, [r"C:\app\Cart.cs"]);
}

#[test]
fn the_command_and_hints_inform_the_stack_but_not_the_fingerprint() {
    let output = "error: the build directory is stale";
    let plain = observation(output);
    let commanded = observed_with(output, Some("cd web && npx vite build | tail"), "");
    let hinted = observed_with(output, None, r#"{"devDependencies": {"next": "15", "typescript": "5"}}"#);
    assert_eq!([plain.stack, commanded.stack, hinted.stack], [Stack::Unknown, Stack::Node, Stack::Typescript]);
    assert_eq!([commanded.frameworks, hinted.frameworks], [["vite"], ["nextjs"]]);
    assert_eq!([&commanded.fingerprint, &hinted.fingerprint], [&plain.fingerprint; 2]);
}

#[test]
fn a_position_in_the_form_of_rustc_does_not_make_the_stack_rust() {
    let output = "error: The field `size` has no type.\n  -->  db/shop.prisma:3";
    assert_eq!(observed_with(output, Some("npx prisma validate"), "").stack, Stack::Node);
}

/// Fingerprints travel through git. If this digest changes, so must `FINGERPRINT_VERSION`.
#[test]
fn fingerprints_change_only_with_their_version() {
    let mut fingerprints: Vec<_> = captured().iter().map(|sample| observation(&sample.output).fingerprint).collect();
    fingerprints.sort();
    fingerprints.dedup();
    let digest = fingerprints.iter().fold(0, |digest, text| digest ^ u64::from_str_radix(text, 16).unwrap());
    assert_eq!((moth_core::diagnose::FINGERPRINT_VERSION, digest), (4, 11533931393770298779));
}

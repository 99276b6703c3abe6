//! What holds for the reports of test runners, whatever was done to their output.

use std::collections::HashSet;

use moth_core::steps::reports::{Report, Subject, Verdict};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{RngSeed, TestRunner};

use super::{read, samples};

fn runs(output: &str) -> Vec<Report> {
    read(output).into_iter().filter(|report| report.subject() == Subject::Tests).collect()
}

#[test]
fn shuffled_and_broken_lines_give_sound_reports() {
    let samples = samples();
    let every_line: Vec<&str> = samples.iter().flat_map(|sample| sample.output.lines()).collect();
    // A few neighbouring lines, of which the last may break off into other text.
    let piece = (any::<Index>(), 1..6usize, prop::option::weighted(0.3, (any::<Index>(), "\\PC{0,4}")));
    let config =
        ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() };
    let outcome = TestRunner::new(config).run(&prop::collection::vec(piece, 0..12), |pieces| {
        let mut output = String::new();
        for (start, length, damage) in pieces {
            let start = start.index(every_line.len());
            let mut text = every_line[start..every_line.len().min(start + length)].join("\n");
            if let Some((at, other)) = damage {
                text.truncate(text.floor_char_boundary(at.index(text.len() + 1)));
                text += &other;
            }
            output += &(text + "\n");
        }
        for run in runs(&output) {
            let names: HashSet<&str> = run.failing.iter().map(|one| one.name.as_str()).collect();
            prop_assert_eq!(names.len(), run.failing.len(), "{}", output);
            prop_assert!(run.failing.is_empty() || run.verdict == Verdict::Failed, "{}", output);
            prop_assert!(run.lines.start < run.lines.end && run.lines.end <= output.lines().count(), "{}", output);
            for lines in run.failing.iter().flat_map(|one| &one.lines) {
                let is_inside = run.lines.start <= lines.start && lines.end <= run.lines.end;
                prop_assert!(!lines.is_empty() && is_inside, "{}", output);
            }
        }
        Ok(())
    });
    outcome.unwrap();
}

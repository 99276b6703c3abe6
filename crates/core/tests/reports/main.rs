//! Every sample in `samples/` against what must be read from it.
//!
//! `samples/FORMAT/NAME.txt` starts with a line that says where it comes from, and a line `$ command`. What is read
//! from the rest stands in `NAME.read`, which `UPDATE_READINGS=1` writes; check it by eye.
#![allow(clippy::disallowed_methods, reason = "the test reads its samples")]

mod findings;
mod test_runs;

use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

use moth_core::base::{lines, text};
use moth_core::steps::reports::{self, Report, Verdict};

struct Sample {
    path: PathBuf,
    output: String,
}

fn samples() -> Vec<Sample> {
    let entries = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut paths: Vec<PathBuf> = entries("tests/reports/samples".into()).flat_map(entries).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "txt"));
    paths.sort();
    let sample = |path: PathBuf| {
        let whole = fs::read_to_string(&path).unwrap();
        let [origin, _command, output] = whole.splitn(3, '\n').collect::<Vec<_>>()[..] else { panic!("{path:?}") };
        assert!(origin.starts_with("# captured from ") || origin.starts_with("# model-written"), "{path:?}");
        Sample { output: output.to_owned(), path }
    };
    paths.into_iter().map(sample).collect()
}

fn read(output: &str) -> Vec<Report> {
    let plain = text::plain(output);
    reports::read(&plain, &lines::split(&plain))
}

fn shown(reports: &[Report]) -> String {
    let mut shown = String::new();
    for Report { format, lines, verdict, counts, failing } in reports {
        let counts = counts.map(|n| format!(": {} passed, {} failed, {} skipped", n.passed, n.failed, n.skipped));
        writeln!(shown, "{format} {verdict:?} {lines:?}{}", counts.unwrap_or_default()).unwrap();
        for one in failing {
            let rule = one.rule.as_ref().map(|rule| format!(" [{rule}]")).unwrap_or_default();
            writeln!(shown, "  {}{rule} {:?}\n    {}", one.name, one.lines, one.reason).unwrap();
        }
    }
    shown
}

#[test]
fn every_sample_is_read_as_recorded() {
    for Sample { path, output } in samples() {
        let (reading, recorded) = (shown(&read(&output)), path.with_extension("read"));
        if std::env::var_os("UPDATE_READINGS").is_some() {
            fs::write(&recorded, &reading).unwrap();
        }
        assert_eq!(reading, fs::read_to_string(&recorded).unwrap().replace("\r\n", "\n"), "{path:?}");
    }
}

#[test]
fn every_format_has_a_failing_sample_that_names_what_failed() {
    let reports: Vec<Report> = samples().iter().flat_map(|sample| read(&sample.output)).collect();
    for format in reports::formats() {
        assert!(reports.iter().any(|report| report.format == format && !report.failing.is_empty()), "{format}");
    }
}

#[test]
fn line_endings_and_colours_change_nothing() {
    for Sample { path, output } in samples() {
        let dressed: String = output.lines().map(|line| format!("\x1b[1m{line}\x1b[0m\r\n")).collect();
        assert_eq!(read(&dressed), read(&output), "{path:?}");
    }
}

#[test]
fn no_cut_of_a_passing_run_fails_and_every_range_stays_inside() {
    for Sample { path, output } in samples() {
        let passes = read(&output).iter().all(|report| report.verdict != Verdict::Failed);
        let whole: Vec<&str> = output.lines().collect();
        for cut in (0..whole.len()).flat_map(|at| [whole[..at].join("\n"), whole[at..].join("\n")]) {
            let length = lines::split(&text::plain(&cut)).len();
            for report in read(&cut) {
                assert!(!passes || report.verdict != Verdict::Failed, "{path:?}:\n{cut}");
                let mut ranges = report.failing.iter().flat_map(|one| &one.lines).chain([&report.lines]);
                assert!(ranges.all(|range| range.start < range.end && range.end <= length), "{path:?}:\n{cut}");
            }
        }
    }
}

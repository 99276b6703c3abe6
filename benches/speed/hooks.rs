//! One Claude Code hook process for each event, in projects that remember much.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};

use crate::data::{self, missing_module, name};
use crate::lab::{self, Lab};
use crate::playbook;
use crate::report::{Report, median};

const ROUNDS: usize = 300;
/// Each kind of event, and how many times the cost of `true` it may take.
const KINDS: [(&str, f64); 6] =
    [("before", 3.5), ("success", 5.0), ("failure", 8.0), ("recall", 8.0), ("start", 10.0), ("batch", 5.0)];
const HOOK: &[&str] = &["hook", "claude-code"];

struct Project {
    title: &'static str,
    root: PathBuf,
    /// The numbers of the modules whose fix it should recall.
    known: std::ops::Range<usize>,
    times: [Vec<Duration>; KINDS.len()],
}

pub fn measure(lab: &Lab, report: &mut Report) {
    let mut projects = [
        Project::with_lessons(lab, "10,000 lessons", 10_000),
        Project::with_lessons(lab, "100,000 lessons", 100_000),
        Project::with_lessons(lab, "10,000 team records", 10_000).with_team_file(lab, 10_000),
    ];
    let (errors, mut floor) = (data::captured_errors(), Vec::new());
    for round in 0..ROUNDS {
        for project in &mut projects {
            floor.push(lab.time_true());
            project.run_round(lab, round, &errors[round * 7 % errors.len()].output);
        }
    }
    lab.expect_no_faults();

    report.heading("A hook process against `true`, medians");
    for project in &projects {
        for ((kind, most), times) in KINDS.iter().zip(&project.times) {
            report.ratio(&format!("{kind}, {}", project.title), median(times), median(&floor), *most);
        }
    }
    let [usual, large @ ..] = &projects;
    let [_, success, .., batch] = &usual.times;
    report.ratio("batch against success", median(batch), median(success), 1.0);
    report.heading("The same against 10,000 lessons alone");
    for project in large {
        for (((kind, _), times), base) in KINDS.iter().zip(&project.times).zip(&usual.times) {
            report.ratio(&format!("{kind}, {}", project.title), median(times), median(base), 1.25);
        }
    }
    report.heading("Peak memory of a hook that recalls a fix");
    for project in &projects {
        report.megabytes(project.title, peak_megabytes(lab, &project.known_failure("peak", 1).0), 15.0);
    }
}

impl Project {
    /// Each lesson is learnt as in real use: an error, an install, and a pass.
    fn with_lessons(lab: &Lab, title: &'static str, count: usize) -> Self {
        let root = lab.project(&title.replace([' ', ','], ""));
        let events = (0..count).flat_map(|number| {
            let (module, root) = (name(number), &root);
            let (run, install) = (format!("python3 {module}.py"), format!("pip install lib-{module}"));
            [(run.clone(), missing_module(&module)), (install, String::new()), (run, String::new())].map(
                |(command, output)| {
                    json!({
                        "event": "after_call", "session": format!("past {}", number / 5), "cwd": root, "tool": "Bash",
                        "kind": "shell", "input": { "command": command }, "ok": output.is_empty(), "output": output,
                    })
                },
            )
        });
        lab.time(lab.moth(&["hook", "generic"]), &lab.lines("events", events));
        lab.time(lab.moth(&["hook", "generic"]), &lab.lines("events", playbook::events(&root)));
        for number in 0..50 {
            // Long notes leave a little room, for which every other kind of line is then tried.
            let note = format!("Ask before you change the {} module. ", name(number)).repeat(9);
            lab.time(lab.moth(&["note", &note, "--cwd", root.to_str().unwrap()]), &lab.file("payload", ""));
        }
        Self { title, root, known: 0..count, times: Default::default() }
    }

    /// The records are about other errors than the lessons, so that only the team file can answer.
    fn with_team_file(self, lab: &Lab, count: usize) -> Self {
        let known = self.known.end..self.known.end + count;
        let records = known.clone().map(name).map(|module| {
            json!({
                "timestamp": "2026-03-04T10:21:07.000Z", "analysis_id": module, "fingerprint": module, "stack": "python",
                "fix_attempted": format!("Run `pip install lib-{module}`"), "verification_command": "pytest",
                "verification_result": "passed", "worked": true, "format": 1, "id": module, "evidence": "verified",
                "error_excerpt": missing_module(&module),
            })
        });
        std::fs::create_dir(self.root.join(".moth")).unwrap();
        std::fs::rename(lab.lines("records", records), self.root.join(".moth/fix-memory.jsonl")).unwrap();
        // The file is indexed once, on first sight.
        lab.time(lab.moth(&["search", "nothing", "--cwd", self.root.to_str().unwrap()]), &lab.file("payload", ""));
        Self { known, ..self }
    }

    fn run_round(&mut self, lab: &Lab, round: usize, error: &str) {
        let (session, word) = (format!("timed {}", round / 20), name(round));
        let event = |event, command: &str, more| payload(&self.root, &session, event, command, more);
        let (build, printed) = (format!("make build-{word}"), "compiling a module\n".repeat(100));
        let batch = json!([{ "tool_name": "Bash", "tool_input": { "command": build }, "tool_response": printed }]);
        let (recall, fix) = self.known_failure(&session, round * (self.known.len() / ROUNDS));
        let payloads = [
            event("PreToolUse", &build, json!({})),
            event("PostToolUse", &build, json!({ "tool_response": { "stdout": printed, "stderr": "" } })),
            event("PostToolUseFailure", &format!("make {word}"), json!({ "error": format!("Exit code 1\n{error}") })),
            recall,
            payload(&self.root, &format!("new {round}"), "SessionStart", "", json!({})),
            event("PostToolBatch", "", json!({ "tool_calls": batch })),
        ];
        for (((kind, _), times), payload) in KINDS.iter().zip(&mut self.times).zip(payloads) {
            times.push(lab.time(lab.moth(HOOK), &lab.file("payload", &payload.to_string())));
            assert!(*kind != "recall" || lab.answer().contains(&fix), "{}: `{fix}` was not recalled", self.title);
            assert!(*kind != "start" || lab.answer().contains("- Tests"), "{}: the brief has no recipe", self.title);
        }
    }

    /// A failure, and the fix that its answer must tell.
    fn known_failure(&self, session: &str, index: usize) -> (Value, String) {
        let module = name(self.known.start + index);
        let error = json!({ "error": format!("Exit code 1\n{}", missing_module(&module)) });
        let failure = payload(&self.root, session, "PostToolUseFailure", &format!("python3 {module}.py"), error);
        (failure, format!("pip install lib-{module}"))
    }
}

fn payload(root: &Path, session: &str, event: &str, command: &str, mut fields: Value) -> Value {
    let common = json!({
        "session_id": session, "cwd": root, "transcript_path": root.join("transcript.jsonl"), "hook_event_name": event,
        "tool_name": "Bash", "tool_input": { "command": command }, "tool_use_id": format!("toolu {command}"),
    });
    fields.as_object_mut().unwrap().extend(common.as_object().unwrap().clone());
    fields
}

/// The hook's output is full, so it stops at its answer, with its work done, and can be looked at.
#[cfg(unix)]
fn peak_megabytes(lab: &Lab, payload: &Value) -> Option<f64> {
    use std::io::Write;
    let (mut reader, mut writer) = std::os::unix::net::UnixStream::pair().unwrap();
    writer.set_nonblocking(true).unwrap();
    while writer.write(&[0; 1024]).is_ok() {}
    writer.set_nonblocking(false).unwrap();
    let input = std::fs::File::open(lab.file("payload", &payload.to_string())).unwrap();
    let mut hook = lab.moth(HOOK).stdin(input).stdout(std::os::fd::OwnedFd::from(writer)).spawn().unwrap();
    std::thread::sleep(Duration::from_secs(1));
    assert!(hook.try_wait().unwrap().is_none(), "the hook gave no answer");
    let peak = lab::peak_megabytes(hook.id());
    std::io::copy(&mut reader, &mut std::io::sink()).unwrap();
    hook.wait().unwrap();
    peak
}

#[cfg(not(unix))]
fn peak_megabytes(_: &Lab, _: &Value) -> Option<f64> {
    None
}

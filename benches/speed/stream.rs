//! `moth hook generic` on made-up agent runs, with about the mix of calls and failures that real ones have.

use std::path::Path;

use serde_json::{Value, json};

use crate::data::{self, Captured, Dice, name};
use crate::lab::Lab;
use crate::report::{Report, median};

const PROJECTS: usize = 60;
const RUNS_IN_A_PROJECT: usize = 16;
const CALLS_IN_A_RUN: usize = 46;

pub fn measure(lab: &Lab, report: &mut Report) {
    let (errors, mut dice, mut events) = (data::captured_errors(), Dice::default(), Vec::new());
    for project in 0..PROJECTS {
        // A project meets the same errors again and again.
        let (root, errors) = (lab.project(&name(project)), &errors[dice.below(errors.len() - 40)..][..40]);
        for day in project * RUNS_IN_A_PROJECT..(project + 1) * RUNS_IN_A_PROJECT {
            events.extend(run(&root, day, errors, &mut dice));
        }
    }
    let (count, input) = (events.len(), lab.lines("events", events));
    let (mut times, mut floor) = (Vec::new(), Vec::new());
    for _ in 0..3 {
        let _ = std::fs::remove_dir_all(lab.path("moth"));
        floor.extend((0..200).map(|_| lab.time_true()));
        times.push(lab.time(lab.moth(&["hook", "generic"]), &input) / count as u32);
        let answer = lab.answer();
        assert_eq!(answer.lines().count(), count, "each event has one reply");
        assert!(answer.contains("\"fixes\""), "no fix was learnt and told");
        lab.expect_no_faults();
    }
    report.heading("The event stream against `true`, medians");
    report.ratio(&format!("one of {count} events"), median(&times), median(&floor), 0.25);
}

fn run(root: &Path, day: usize, errors: &[Captured], dice: &mut Dice) -> Vec<Value> {
    let mut events = vec![json!({ "event": "session_start" })];
    let mut failed = None;
    for number in 0..CALLS_IN_A_RUN {
        let (word, mut ok, mut output) = (name(dice.below(30)), true, String::new());
        let file = root.join(format!("src/{word}.py"));
        let shell = |command: &str| ("Bash", "shell", json!({ "command": command }));
        let (tool, kind, input) = match dice.below(100) {
            0..12 => {
                let error = failed.insert(&errors[dice.below(errors.len())]);
                (ok, output) = (false, error.output.clone());
                shell(&error.command)
            }
            12..28 => shell(failed.take().map_or("git status --short", |error| &error.command)),
            28..33 => shell(&format!("pip install {word}")),
            33..52 => {
                output = format!("tests/test_{word}.py ........ [100%]\n\n===== 8 passed in 0.31s =====\n");
                shell(&format!("cd {} && python -m pytest tests/test_{word}.py -x -q 2>&1 | tail -20", root.display()))
            }
            52..68 => {
                output = format!("src/{word}.py:12:def load_{word}(path):\n").repeat(4);
                shell(&format!("grep -rn 'def load_{word}' {} --include='*.py' | head -20", root.display()))
            }
            68..81 => ("Read", "read", json!({ "file_path": file })),
            81..88 => ("Grep", "search", json!({ "pattern": word, "path": root })),
            88..93 => ("Edit", "edit", json!({ "file_path": file, "old_string": "return None", "new_string": word })),
            93..95 => ("Write", "write", json!({ "file_path": file, "content": format!("import {word}\n") })),
            _ => ("TodoWrite", "other", json!({ "todos": [word] })),
        };
        let mut call = json!({ "event": "before_call", "call": number, "tool": tool, "kind": kind, "input": input });
        events.push(call.clone());
        (call["event"], call["ok"], call["output"]) = ("after_call".into(), ok.into(), output.into());
        call["exit_code"] = json!((kind == "shell").then_some(u8::from(!ok)));
        events.push(call);
    }
    events.push(json!({ "event": "session_end" }));
    for (step, event) in events.iter_mut().enumerate() {
        (event["session"], event["cwd"]) = (json!(day), json!(root));
        event["time"] = json!(1_700_000_000 + day * 86_400 + step * 3);
    }
    events
}

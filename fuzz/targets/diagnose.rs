//! Any output gets a diagnosis within the stated bounds, and an outcome for each step. The first line is the command.
#![no_main]

use moth_core::base::lookup::Blind;
use moth_core::command::CommandLine;
use moth_core::diagnose::rules::Rules;
use moth_core::diagnose::{Diagnosis, Failure};
use moth_core::redact::redact;
use moth_core::steps::{CallStatus, Steps};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let (command, output) = text.split_once('\n').unwrap_or(("", &text));
    let (command, output) = (redact(command), redact(output));
    let line = CommandLine::of(&command);
    let failure = Failure { command: Some(&command), line: Some(&line), exit_code: Some(1), ..Failure::of(&output) };
    let observation = Diagnosis::of(&failure, &Rules::default(), "/project", &Blind).observation;
    assert!(observation.key_line.chars().count() <= 400 && !observation.key_line.contains(char::is_control));
    assert!(observation.excerpt.chars().count() <= 600);
    for status in [CallStatus::Zero, CallStatus::NonZero(1)] {
        let steps = Steps::read(&line, status, &output);
        assert!(steps.failures.iter().all(|failed| steps.outcomes[failed.step].is_failure()));
    }
});

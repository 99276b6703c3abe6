//! Any output gets a diagnosis within the stated bounds. The first line is the command.
#![no_main]

use moth_core::diagnose::{Failure, shows_failure};
use moth_core::diagnose::Diagnosis;
use moth_core::base::lookup::Blind;
use moth_core::redact::redact;
use moth_core::diagnose::rules::Rules;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let (command, output) = text.split_once('\n').unwrap_or(("", &text));
    let (command, output) = (redact(command), redact(output));
    let failure = Failure { output: &output, command: Some(&command), exit_code: Some(1), hints: "" };
    let finding = Diagnosis::of(&failure, &Rules::default(), "/project", &Blind).finding;
    assert!(finding.key_line.chars().count() <= 400 && !finding.key_line.contains(char::is_control));
    assert!(finding.excerpt.chars().count() <= 600);
    shows_failure(&output);
});

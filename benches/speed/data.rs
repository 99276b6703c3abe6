//! The inputs, the same on every run.

use serde::Deserialize;

/// What a real tool printed when it failed.
#[derive(Deserialize)]
pub struct Captured {
    #[serde(default)]
    pub command: String,
    pub output: String,
}

pub fn captured_errors() -> Vec<Captured> {
    let lines = include_str!("../../crates/core/tests/diagnose/captured.jsonl").lines();
    lines.map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A different word for each number. It has no digits, since fingerprints ignore those.
pub fn name(number: usize) -> String {
    const LETTERS: &[u8] = b"bcdfgklmnprstvz";
    (0..5).map(|place| LETTERS[number / LETTERS.len().pow(place) % LETTERS.len()] as char).collect()
}

pub fn missing_module(name: &str) -> String {
    format!(
        "Traceback (most recent call last):\n  File \"app.py\", line 1, in <module>\n    import {name}\n\
         ModuleNotFoundError: No module named '{name}'"
    )
}

/// A repeatable sequence of random numbers.
#[derive(Default)]
pub struct Dice(u64);

impl Dice {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }
}

/// A CI log: progress lines, with a captured error after every hundred or so and a credential now and then.
pub fn log(bytes: usize) -> String {
    let (errors, mut dice, mut log) = (captured_errors(), Dice::default(), String::new());
    while log.len() < bytes {
        let (word, number) = (name(dice.below(50_000)), dice.below(1000));
        log += &match dice.below(1000) {
            0 => format!("+ export DEPLOY_TOKEN={word}7Qx{number}Lm2Vw9Zr4Tb6Yh8Kd"),
            1..=10 => errors[dice.below(errors.len())].output.clone(),
            11..=250 => format!("   Compiling {word} v0.{number}.1 (/home/dev/project/crates/{word})"),
            251..=500 => format!("tests/test_{word}.py::test_reads_the_{word}_file PASSED     [ {}%]", number / 10),
            501..=650 => format!("Downloading https://packages.example.com/{word}/{word}-1.{number}.tgz ({number} kB)"),
            651..=750 => format!("\x1b[32m✓\x1b[0m src/{word}.test.ts \x1b[2m({number} tests)\x1b[0m {number}ms"),
            _ => format!("2026-03-04T10:21:07.{number:03}Z INFO request handled path=/api/{word} status=200"),
        };
        log.push('\n');
    }
    log
}

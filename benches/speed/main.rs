//! Times whole `moth` processes against `true`, `grep` and `node`, and prints each ratio beside its target.
//!
//! `cargo bench --bench speed [-- [--moth PROGRAM] [PART...]]` exits 1 if a target is missed.

mod data;
mod hooks;
mod lab;
mod logs;
mod playbook;
mod report;
mod server;
mod stream;

use std::process::ExitCode;

use lab::Lab;
use report::Report;

type Part = fn(&Lab, &mut Report);

const PARTS: [(&str, Part); 4] =
    [("hooks", hooks::measure), ("stream", stream::measure), ("logs", logs::measure), ("server", server::measure)];

fn main() -> ExitCode {
    let (mut moth, mut wanted, mut is_bench) = (env!("CARGO_BIN_EXE_moth").to_owned(), Vec::new(), false);
    let mut args = std::env::args().skip(1);
    while let Some(arg) = args.next() {
        match arg.as_str() {
            "--bench" => is_bench = true,
            "--moth" => moth = args.next().expect("--moth takes the path of a program"),
            _ => wanted.push(arg),
        }
    }
    // `cargo test --all-targets` starts this program too, with an unoptimised `moth`.
    if !is_bench {
        return ExitCode::SUCCESS;
    }
    if let Some(unknown) = wanted.iter().find(|wanted| PARTS.iter().all(|(name, _)| name != wanted)) {
        eprintln!("there is no part `{unknown}`; the parts are {}", PARTS.map(|(name, _)| name).join(", "));
        return ExitCode::FAILURE;
    }
    let mut report = Report::default();
    for (name, measure) in PARTS {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            measure(&Lab::new(moth.as_ref()), &mut report);
        }
    }
    report.finish()
}

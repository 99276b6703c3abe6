//! `moth init`, `uninstall` and `doctor`: Moth's place in each client's settings.

#[derive(clap::Subcommand)]
pub enum Command {}

pub fn run(command: Command) -> anyhow::Result<std::process::ExitCode> {
    match command {}
}

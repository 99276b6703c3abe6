//! Asks before a loss.

use std::io::{self, IsTerminal, Write};

use anyhow::{Result, ensure};

/// Only a person at a terminal is asked, so scripts keep working.
pub(super) fn confirm(is_confirmed: bool, question: &str) -> Result<()> {
    let has_a_person = io::stdin().is_terminal() && io::stdout().is_terminal() && io::stderr().is_terminal();
    if is_confirmed || !has_a_person {
        return Ok(());
    }
    write!(io::stderr(), "{question} [y/N] ")?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    ensure!(["y", "yes"].contains(&answer.trim().to_lowercase().as_str()), "nothing was removed");
    Ok(())
}

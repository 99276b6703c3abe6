//! Reads the text that a command is given, from a file or from standard input.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use moth_core::base::text;
use moth_core::manage::analyze::MAX_OUTPUT_BYTES;

const MOST_BYTES: u64 = MAX_OUTPUT_BYTES as u64;

/// The text is only lent, so that a large log is not copied. `-` is standard input too.
pub(super) fn with_text(file: Option<&Path>, work: impl FnOnce(&str) -> Result<()>) -> Result<()> {
    let file = file.filter(|file| *file != Path::new("-"));
    let unreadable = || format!("cannot read {}", file.map_or("standard input".into(), Path::to_string_lossy));
    let bytes = match file {
        Some(file) => read_file(file),
        None if io::stdin().is_terminal() => bail!("name a file, or pipe the text in: `make 2>&1 | moth analyze`"),
        None => read_within_limit(io::stdin(), 0),
    };
    let bytes = bytes.with_context(unreadable)?;
    let text = text::decode(&bytes).with_context(unreadable)?;
    if let Some(warning) = text::encoding_warning(&bytes, &text) {
        eprintln!("moth: warning: {warning}");
    }
    work(&text)
}

fn read_file(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    read_within_limit(file, size)
}

/// A pipe states a size of 0, so the limit is checked again after reading.
fn read_within_limit(source: impl Read, stated_size: u64) -> Result<Vec<u8>> {
    check_size(stated_size)?;
    let mut bytes = Vec::with_capacity(stated_size as usize + 1);
    source.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64)?;
    Ok(bytes)
}

fn check_size(bytes: u64) -> Result<()> {
    let limit = MOST_BYTES / (1024 * 1024);
    ensure!(
        bytes <= MOST_BYTES,
        "it is over the limit of {limit} MiB; give the part that matters, for example with `tail`"
    );
    Ok(())
}

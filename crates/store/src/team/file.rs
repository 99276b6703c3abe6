//! Reads and appends to the JSON Lines files in `.moth/`.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use moth_core::text;

use crate::database::json;
use crate::home::lock;
use crate::store::Site;
use crate::{Error, Project, Result};

pub const RECORDS: &str = "fix-memory.jsonl";
pub const WITHDRAWN: &str = "forgotten.jsonl";
const MAX_BYTES: u64 = 64 * 1024 * 1024;
const MAX_LINES: usize = 100_000;

/// The text from byte `offset` on. Empty if there is no such file.
pub fn read(project: &Project, name: &str, offset: u64) -> Result<String> {
    let (path, Some(details)) = project.own_file(name)? else { return Ok(String::new()) };
    let too_large = || {
        Error::Refused(format!(
            "{} is over the limit of 64 MiB or {MAX_LINES} lines, so it is not read",
            path.display()
        ))
    };
    if details.len() > MAX_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    let mut file = File::open(&path).map_err(Error::file("read", &path))?;
    file.seek(SeekFrom::Start(offset))
        .and_then(|_| file.take(MAX_BYTES).read_to_end(&mut bytes))
        .map_err(Error::file("read", &path))?;
    let text =
        text::decode(&bytes).map_err(|cause| Error::Refused(format!("cannot read {}: {cause}", path.display())))?;
    if text.lines().nth(MAX_LINES).is_some() { Err(too_large()) } else { Ok(text.into_owned()) }
}

/// The lines that hold something, with their numbers. Joining files can leave a byte order mark on any of them.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(|line| line.trim_start_matches('\u{feff}').trim())).filter(|(_, line)| !line.is_empty())
}

/// The records are on the disk when this returns.
pub fn append(site: &Site, name: &str, records: &[impl serde::Serialize]) -> Result<PathBuf> {
    let _alone = lock(&site.home.state_dir().join("locks").join(&site.root_key), site.patience.duration())?;
    super::prepare(&site.project)?;
    let (path, _) = site.project.own_file(name)?;
    let lines: String = records.iter().map(|record| json(record) + "\n").collect();
    append_lines(&path, &lines).map_err(Error::file("write", &path))?;
    Ok(path)
}

fn append_lines(path: &Path, lines: &str) -> std::io::Result<()> {
    let mut file = File::options().read(true).append(true).create(true).open(path)?;
    let mut mark = Vec::new();
    (&file).take(2).read_to_end(&mut mark)?;
    // A file that PowerShell saved goes on in its own encoding.
    let encode = |text: &str| match mark[..] {
        [0xff, 0xfe] => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [0xfe, 0xff] => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.as_bytes().to_vec(),
    };
    let (newline, mut ending) = (encode("\n"), Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(newline.len() as u64)))?;
    file.read_to_end(&mut ending)?;
    // A torn last line must not swallow the first new one.
    let start = if ending.is_empty() || ending == newline { Vec::new() } else { newline };
    file.write_all(&[start, encode(lines)].concat())?;
    file.sync_data()
}

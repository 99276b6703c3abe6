//! The traces that hooks leave. They are plain files, so that they work when the database does not.

use std::fs::{self, File};
use std::path::PathBuf;

use jiff::Timestamp;
use moth_core::base::text;
use moth_core::redact::redact;
use serde::{Deserialize, Serialize};

use crate::Home;
use crate::home::create_private;

const FORMAT: u32 = 1;
const LOG: &str = "faults.jsonl";
const OLDER_LOG: &str = "faults.old.jsonl";
const MAX_LOG_BYTES: u64 = 64 * 1024;
const FAULTS_SHOWN: usize = 5;
const FAULT_LIFE: jiff::SignedDuration = jiff::SignedDuration::from_hours(7 * 24);

/// Something that went wrong where nobody could be told.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fault {
    pub time: Timestamp,
    /// A client's name, or `model`.
    pub source: String,
    pub message: String,
    pub next_step: String,
}

#[derive(Serialize)]
struct Line {
    format: u32,
    #[serde(flatten)]
    fault: Fault,
}

fn fired_file(home: &Home, client: &str) -> PathBuf {
    let name: String = client.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '-').take(40).collect();
    home.state_dir().join("fired").join(name)
}

/// The time is the file's own, which costs a hook no write.
pub fn note_fired(home: &Home, client: &str) {
    let path = fired_file(home, client);
    let touch = || File::options().create(true).append(true).open(&path)?.set_modified(std::time::SystemTime::now());
    if touch().is_err() && path.parent().is_some_and(|folder| create_private(folder).is_ok()) {
        let _ = touch();
    }
}

pub fn last_fired(home: &Home, client: &str) -> Option<Timestamp> {
    fired_file(home, client).metadata().ok()?.modified().ok()?.try_into().ok()
}

/// Never fails: there is nobody left to tell.
pub fn note_fault(home: &Home, source: &str, message: &str, next_step: &str) {
    let log = home.state_dir().join(LOG);
    if log.metadata().is_ok_and(|details| details.len() > MAX_LOG_BYTES) {
        let _ = fs::rename(&log, log.with_file_name(OLDER_LOG));
    }
    let clean = |words: &str, limit| redact(&text::one_line(&redact(words), limit)).to_string();
    let (source, message, next_step) = (clean(source, 40), clean(message, 500), next_step.to_owned());
    let line = Line { format: FORMAT, fault: Fault { time: Timestamp::now(), source, message, next_step } };
    if let (Ok(()), Ok(line)) = (create_private(home.state_dir()), serde_json::to_string(&line)) {
        let _ = crate::team::file::append_lines(&log, &format!("{line}\n"));
    }
}

/// The last few different faults of the past week, newest first.
pub fn recent_faults(home: &Home) -> Vec<Fault> {
    let log = [OLDER_LOG, LOG].map(|name| fs::read(home.state_dir().join(name)).unwrap_or_default()).join(&b'\n');
    let mut faults: Vec<Fault> = Vec::new();
    for fault in log.rsplit(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice::<Fault>(line).ok()) {
        let repeated = faults.iter().any(|seen| seen.source == fault.source && seen.message == fault.message);
        if !repeated && faults.len() < FAULTS_SHOWN && Timestamp::now().duration_since(fault.time) < FAULT_LIFE {
            faults.push(fault);
        }
    }
    faults
}

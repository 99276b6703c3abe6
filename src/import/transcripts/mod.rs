//! Finds and reads the transcripts that Claude Code and Codex keep.

mod claude_code;
mod codex;
mod compressed;

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use encoding_rs_io::DecodeReaderBytesBuilder;
use moth_core::base::text;
use moth_core::engine::HOOK_TEXT_LIMIT;
use moth_core::event::{Event, Happening};
use serde_json::Value;

use crate::clients::claude_code::ClaudeCode;
use crate::clients::codex::Codex;
use crate::clients::{Client, wire};
use crate::setup::scope::Scope;

/// What one file records: prompts, the results of calls and model errors, in order. It has no session start or end,
/// since a session can span several files, and nothing from before a call.
pub struct Transcript {
    pub events: Vec<Event>,
    /// Lines that are not JSON, such as one cut off by a crash.
    pub skipped_lines: usize,
}

/// Where a session began.
pub struct Start {
    pub folder: PathBuf,
    /// The address of the remote, if the client notes it.
    pub remote: Option<String>,
}

/// Those of the clients' transcripts that are wanted; oldest first.
pub fn find(is_wanted: impl Fn(&Start) -> bool) -> Vec<PathBuf> {
    let mut files = Vec::new();
    if let Ok(user) = Scope::user() {
        let (claude_code, codex) = (ClaudeCode.user_folder(&user), Codex.user_folder(&user));
        for folder in [claude_code.join("projects"), codex.join("sessions"), codex.join("archived_sessions")] {
            collect(&folder, &mut files);
        }
    }
    // Claude Code's folder names cannot tell `/a/b` from `/a-b`, so each file is asked.
    files.retain(|file| start_of(file).is_some_and(|start| is_wanted(&start)));
    oldest_first(files)
}

/// Every file in or below `folder` that may be a transcript; oldest first.
pub fn find_in(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    collect(folder, &mut files);
    oldest_first(files)
}

/// The file, and the subagents' transcripts that Claude Code keeps beside it.
pub fn with_subagents(file: &Path) -> Vec<PathBuf> {
    [vec![file.to_owned()], find_in(&file.with_extension("").join("subagents"))].concat()
}

fn oldest_first(mut files: Vec<PathBuf>) -> Vec<PathBuf> {
    files.sort_by_cached_key(|file| (file.metadata().and_then(|metadata| metadata.modified()).ok(), file.clone()));
    files
}

/// Codex compresses its old ones.
fn is_named_like_a_transcript(path: &Path) -> bool {
    [".jsonl", ".jsonl.zst"].iter().any(|ending| path.as_os_str().as_encoded_bytes().ends_with(ending.as_bytes()))
}

/// The file's text in UTF-8. It is never held whole, since a transcript can have gigabytes.
fn open(path: &Path) -> anyhow::Result<impl BufRead + use<>> {
    let file = File::open(path)?;
    let bytes: Box<dyn Read> = if path.extension().is_some_and(|extension| extension == "zst") {
        Box::new(compressed::Frames::new(file)?)
    } else {
        Box::new(file)
    };
    Ok(BufReader::new(DecodeReaderBytesBuilder::new().strip_bom(true).utf8_passthru(true).build(bytes)))
}

fn collect(folder: &Path, files: &mut Vec<PathBuf>) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let path = entry.path();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            collect(&path, files);
        } else if is_named_like_a_transcript(&path) && path.is_file() {
            files.push(path);
        }
    }
}

pub fn start_of(file: &Path) -> Option<Start> {
    first_lines(file)?.find_map(|line| {
        let folder = line["cwd"].as_str().or(line["payload"]["cwd"].as_str())?;
        Some(Start { folder: folder.into(), remote: codex::remote_in(&line) })
    })
}

/// The id that a subagent's transcript shares with its session's.
pub fn session_of(file: &Path) -> Option<String> {
    first_lines(file)?.find_map(|line| wire::owned(codex::session_in(&line).unwrap_or(&line["sessionId"])))
}

fn first_lines(file: &Path) -> Option<impl Iterator<Item = Value>> {
    // A first prompt can hold pasted images.
    const MOST_BYTES: u64 = 32 * 1024 * 1024;
    // A pipe that was named can be read only once.
    let start = file.is_file().then(|| open(file))?.ok()?.take(MOST_BYTES);
    let lines = start.split(b'\n').map_while(Result::ok);
    Some(lines.filter_map(|line| serde_json::from_slice(&line).ok()))
}

enum Reader {
    ClaudeCode(claude_code::Reader),
    Codex(codex::Reader),
}

impl Reader {
    fn starting_at(line: &Value) -> Option<Self> {
        let codex = codex::Reader::starting_at(line).map(Self::Codex);
        codex.or_else(|| claude_code::Reader::starting_at(line).map(Self::ClaudeCode))
    }

    fn read(&mut self, line: &Value) -> Vec<Event> {
        match self {
            Self::ClaudeCode(reader) => reader.read(line),
            Self::Codex(reader) => reader.read(line).into_iter().collect(),
        }
    }
}

pub fn read(path: &Path) -> anyhow::Result<Transcript> {
    let unreadable = || format!("cannot read {}", path.display());
    let mut file = open(path).with_context(unreadable)?;
    // This refuses a binary file by its start.
    text::decode(file.fill_buf().with_context(unreadable)?).with_context(unreadable)?;
    let mut transcript = Transcript { events: Vec::new(), skipped_lines: 0 };
    let (mut reader, mut time) = (None, None);
    for line in file.split(b'\n') {
        let line = line.with_context(unreadable)?;
        let line = String::from_utf8_lossy(&line);
        if line.trim().is_empty() {
            continue;
        }
        let Ok(line @ Value::Object(_)) = serde_json::from_str(&line) else {
            transcript.skipped_lines += 1;
            continue;
        };
        time = wire::milliseconds(&line["timestamp"]).map(|time| time as f64 / 1000.0).or(time);
        reader = reader.or_else(|| Reader::starting_at(&line));
        let Some(reader) = &mut reader else { continue };
        let events = reader.read(&line);
        transcript.events.extend(events.into_iter().map(|event| with_output_cut(Event { time, ..event })));
    }
    if reader.is_none() {
        bail!("{} is not a Claude Code or Codex transcript: no line of it starts a session", path.display());
    }
    Ok(transcript)
}

/// The engine would read no more than this.
fn with_output_cut(mut event: Event) -> Event {
    if let Happening::AfterCall(_, result) = &mut event.happening
        && result.output.len() > HOOK_TEXT_LIMIT
    {
        result.output = text::head_and_tail(&result.output, HOOK_TEXT_LIMIT).into_owned();
    }
    event
}

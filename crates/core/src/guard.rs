//! Knows when a call cannot end differently, and when a user has banned it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::lookup::Lookup;
use crate::base::settings::{GuardMode, GuardSettings};
use crate::base::{digest, paths, push_bounded};
use crate::command::{Command, CommandLine};
use crate::event::Call;
use crate::redact::{Redacted, redact};

/// Arguments that say nothing about what a call does.
const INCIDENTAL: &[&str] =
    &["description", "justification", "timeout", "timeoutMs", "timeout_ms", "run_in_background"];

/// The same call, failing in the same way, with nothing changed in between.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Streak {
    result: String,
    times: Vec<f64>,
    blocks: u32,
    /// A hook that is installed twice asks twice.
    last_blocked: Option<String>,
    files: Stamps,
    pub fingerprint: String,
    pub message: Redacted,
    /// What to do instead.
    pub advice: Redacted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruling {
    Run,
    Block,
    Warn,
    /// It has been blocked often enough: the streak ends and the call runs.
    Amnesty,
}

impl Streak {
    /// Carries `earlier` on if this failure repeats it.
    pub fn after_failure(
        earlier: Option<Self>,
        output: &str,
        files: Stamps,
        settings: &GuardSettings,
        now: f64,
    ) -> Self {
        let result = digest::of(&[&without_timing(output)]);
        let strict = settings.mode == GuardMode::Strict;
        let earlier = earlier.filter(|earlier| earlier.result == result && (strict || earlier.files == files));
        let (mut times, blocks) = earlier.map_or((Vec::new(), 0), |earlier| (earlier.times, earlier.blocks));
        push_bounded(&mut times, now, 20);
        let (fingerprint, message, advice) = Default::default();
        Self { result, times, blocks, last_blocked: None, files, fingerprint, message, advice }
    }

    /// A clock that has jumped back leaves none.
    pub fn recent_failures(&self, settings: &GuardSettings, now: f64) -> usize {
        self.times.iter().filter(|time| (0.0..=f64::from(settings.window_seconds)).contains(&(now - **time))).count()
    }

    pub fn is_repeated(&self) -> bool {
        self.times.len() > 1
    }

    pub fn last_failure(&self) -> f64 {
        self.times.last().copied().unwrap_or_default()
    }

    pub fn is_asked_again(&self, call: &Call) -> bool {
        self.last_blocked.is_some() && self.last_blocked == id_digest(call)
    }

    pub fn rule(&self, settings: &GuardSettings, lookup: &dyn Lookup, now: f64) -> Ruling {
        if self.recent_failures(settings, now) < settings.failures as usize {
            return Ruling::Run;
        }
        match settings.mode {
            GuardMode::Off => Ruling::Run,
            GuardMode::Smart | GuardMode::Warn if self.files.changed(lookup).next().is_some() => Ruling::Run,
            GuardMode::Warn if self.blocks == 0 => Ruling::Warn,
            GuardMode::Warn => Ruling::Run,
            _ if self.blocks >= settings.amnesty => Ruling::Amnesty,
            _ => Ruling::Block,
        }
    }

    pub fn count_block(&mut self, call: &Call) {
        self.blocks += 1;
        self.last_blocked = id_digest(call);
    }
}

fn id_digest(call: &Call) -> Option<String> {
    call.id.as_deref().map(|id| digest::of(&[id]))
}

/// Made from the raw input, so that a retry with a new token is a new call, and salted, so that it gives none away.
pub fn call_key(salt: &str, session: &str, agent: &str, cwd: &str, call: &Call) -> String {
    let mut input = call.input.clone();
    input.retain(|name, _| !INCIDENTAL.contains(&name.as_str()));
    let mut input = Value::Object(input);
    input.sort_all_objects();
    digest::of(&[salt, session, agent, cwd, &call.tool, &input.to_string()])
}

/// Durations, times of day, addresses and process ids differ between equal results. Small counts show progress.
fn without_timing(output: &str) -> String {
    let mut steady = String::with_capacity(output.len());
    let mut rest = output;
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        steady.push_str(&rest[..start]);
        rest = &rest[start..];
        let hex = rest.starts_with("0x");
        let inside = |c: char| c.is_ascii_digit() || ".:".contains(c) || hex && (c == 'x' || c.is_ascii_hexdigit());
        let (number, after) = rest.split_at(rest.find(|c| !inside(c)).unwrap_or(rest.len()));
        let digits = number.trim_end_matches(['.', ':']);
        let unit = after.trim_start_matches(' ').split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        let duration = ["s", "ms", "µs", "us", "ns", "sec", "secs", "seconds"].contains(&unit);
        let varies =
            hex || duration || digits.matches(':').count() == 2 || digits.len() >= 4 && !digits.contains(['.', ':']);
        steady.push_str(if varies { "0" } else { number });
        rest = after;
    }
    steady + rest
}

/// The files that a call or its error names, as they were.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stamps(Vec<(Redacted, Option<u64>)>);

impl Stamps {
    /// `names` come from redacted text. A file that is missing is noted too: it may be created.
    pub(crate) fn take<'a>(names: impl Iterator<Item = &'a str>, folder: &str, lookup: &dyn Lookup) -> Self {
        let mut stamps: Vec<(Redacted, Option<u64>)> = Vec::new();
        let plausible = |name: &&str| (1..300).contains(&name.len()) && !name.starts_with('-') && !name.contains('\n');
        for path in names.filter(plausible).take(24).map(|name| paths::join(folder, name)) {
            if !stamps.iter().any(|(known, _)| known.as_str() == path) {
                let stamp = stamp(&path, lookup);
                stamps.push((redact(&path), stamp));
            }
        }
        Self(stamps)
    }

    pub fn changed<'a>(&'a self, lookup: &'a dyn Lookup) -> impl Iterator<Item = &'a Redacted> {
        self.0.iter().filter(|(path, then)| stamp(path, lookup) != *then).map(|(path, _)| path)
    }
}

/// A folder's own stamp moves whenever a tool leaves a cache in it, so only its presence counts.
fn stamp(path: &str, lookup: &dyn Lookup) -> Option<u64> {
    lookup.entry(path).map(|entry| if entry.folder { 0 } else { entry.stamp ^ u64::from(entry.executable) })
}

/// Whether `ban` names this tool, or starts one of the commands in the line.
pub fn forbids(ban: &str, tool: &str, line: Option<&CommandLine>) -> bool {
    let words: Vec<&str> = ban.split_whitespace().collect();
    ban.eq_ignore_ascii_case(tool)
        || line.is_some_and(|line| line.commands.iter().any(|command| starts_with(command, &words)))
}

fn starts_with(command: &Command, ban: &[&str]) -> bool {
    let Some((program, wanted)) = ban.split_first() else { return false };
    let texts: Vec<&str> = command.words.iter().map(|word| word.text.as_str()).collect();
    (0..texts.len().min(command.program_at + 1)).chain(command.also_runs_at).any(|at| {
        let mut arguments = &texts[at + 1..];
        // Options may stand before the subcommand: `git -C app push`.
        while !arguments.starts_with(wanted)
            && let [option, rest @ ..] = arguments
            && option.starts_with('-')
        {
            let has_value = option.len() == 2 && !rest.starts_with(wanted);
            arguments = rest.get(usize::from(has_value)..).unwrap_or_default();
        }
        paths::base_name(texts[at]).eq_ignore_ascii_case(paths::base_name(program)) && arguments.starts_with(wanted)
    })
}

//! Counts the equal failures of one call, and rules on its next run.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Stamps, output};
use crate::base::lookup::Lookup;
use crate::base::settings::{GuardMode, GuardSettings};
use crate::base::{digest, push_bounded};
use crate::event::Call;
use crate::redact::Redacted;

/// Arguments that say nothing about what a call does.
const INCIDENTAL: &[&str] =
    &["description", "justification", "timeout", "timeoutMs", "timeout_ms", "run_in_background"];
const FAILURES_KEPT: usize = 20;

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
    /// A rule knows the error, and does not expect it to pass.
    #[serde(default)]
    pub is_recognised: bool,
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
        let result = digest::of(&[&output::without_noise(output)]);
        let strict = settings.mode == GuardMode::Strict;
        let earlier =
            earlier.filter(|earlier| earlier.result == result && (strict || earlier.files.agree_with(&files)));
        let (mut times, blocks) = earlier.map_or((Vec::new(), 0), |earlier| (earlier.times, earlier.blocks));
        push_bounded(&mut times, now, FAILURES_KEPT);
        let (fingerprint, message, advice) = Default::default();
        Self { result, times, blocks, last_blocked: None, files, fingerprint, message, is_recognised: false, advice }
    }

    /// A clock that has jumped back leaves none.
    pub fn recent_failures(&self, settings: &GuardSettings, now: f64) -> usize {
        self.times.iter().filter(|time| (0.0..=f64::from(settings.window_seconds)).contains(&(now - **time))).count()
    }

    /// Drops the failures that a change at this time may have made stale.
    pub fn forget_until(&mut self, change: f64) {
        self.times.retain(|time| *time > change);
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

//! What users can set, and how a settings file is read.

use std::ops::RangeInclusive;

use serde::Serialize;
use toml_edit::{DocumentMut, Item};

use crate::base::text;
use crate::diagnose::rules::untrusted;

const MAX_PROBLEMS: usize = 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub guard: GuardSettings,
    /// Whether a session starts with the project's recurring pitfalls.
    pub brief: bool,
    /// Whether a fix that worked in two sessions goes to the team file by itself.
    pub share_confirmed: bool,
    pub model: ModelSettings,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct GuardSettings {
    pub mode: GuardMode,
    /// How often a call must have failed in the same way.
    pub failures: u32,
    pub window_seconds: u32,
    /// How many blocks in a row before the call is let through.
    pub amnesty: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum GuardMode {
    Smart,
    Strict,
    Warn,
    Off,
}

/// Who writes remedies. By default nobody does.
#[derive(Clone, Debug, PartialEq)]
pub struct ModelSettings {
    /// In DeepSeek Harness, ask the harness's own provider.
    pub harness: bool,
    /// Elsewhere, the base URL of an OpenAI-compatible API.
    pub endpoint: Option<String>,
    pub name: Option<String>,
    /// The environment variable that holds the endpoint's key.
    pub api_key_env: Option<String>,
    pub timeout_seconds: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            guard: GuardSettings { mode: GuardMode::Smart, failures: 2, window_seconds: 300, amnesty: 3 },
            brief: true,
            share_confirmed: false,
            model: ModelSettings { harness: false, endpoint: None, name: None, api_key_env: None, timeout_seconds: 30 },
        }
    }
}

/// Whose file it is. A project's file may have come with a clone, so it cannot send anything anywhere.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    User,
    Project,
}

impl Settings {
    /// Takes every good setting in a file, and returns what is wrong with the others.
    pub fn apply(&mut self, toml: &str, scope: Owner) -> Vec<String> {
        let document = match toml.parse::<DocumentMut>() {
            Ok(document) => document,
            Err(error) => {
                let before = error.span().and_then(|span| toml.get(..span.start)).unwrap_or_default();
                let line = before.matches('\n').count() + 1;
                return vec![format!("line {line} is not valid TOML: {}", untrusted(error.message()))];
            }
        };
        let mut problems = Vec::new();
        let mut take = |key: String, item: &Item| {
            if let Err(problem) = self.set(&key.to_lowercase().replace('-', "_"), item, scope)
                && problems.len() < MAX_PROBLEMS
            {
                problems.push(format!("`{}` {problem}", text::clip(&untrusted(&key), 60)));
            }
        };
        for (key, item) in document.iter() {
            match item.as_table_like() {
                Some(table) => table.iter().for_each(|(inner, item)| take(format!("{key}.{inner}"), item)),
                None => take(key.to_owned(), item),
            }
        }
        problems
    }

    fn set(&mut self, key: &str, item: &Item, scope: Owner) -> Result<(), String> {
        use GuardMode::{Off, Smart, Strict, Warn};
        if scope == Owner::Project && (key == "share" || key.starts_with("model.")) {
            return Err("can only be set in the user's settings".to_owned());
        }
        match key {
            "brief" => self.brief = flag(item)?,
            "share" => self.share_confirmed = choice(item, &[("manual", false), ("confirmed", true)])?,
            "guard.mode" => {
                self.guard.mode = choice(item, &[("smart", Smart), ("strict", Strict), ("warn", Warn), ("off", Off)])?;
            }
            "guard.failures" => self.guard.failures = number(item, 1..=20)?,
            "guard.window_seconds" => self.guard.window_seconds = number(item, 1..=3600)?,
            "guard.amnesty" => self.guard.amnesty = number(item, 1..=20)?,
            "model.harness" => self.model.harness = flag(item)?,
            "model.endpoint" => self.model.endpoint = Some(words(item)?),
            "model.name" => self.model.name = Some(words(item)?),
            "model.api_key_env" => self.model.api_key_env = Some(words(item)?),
            "model.timeout_seconds" => self.model.timeout_seconds = number(item, 1..=600)?,
            _ => return Err("is not a setting that Moth knows".to_owned()),
        }
        Ok(())
    }
}

fn flag(item: &Item) -> Result<bool, String> {
    item.as_bool().ok_or_else(|| "must be true or false".to_owned())
}

fn words(item: &Item) -> Result<String, String> {
    item.as_str().map(|text| text.trim().to_owned()).ok_or_else(|| "must be text in quotes".to_owned())
}

fn number(item: &Item, range: RangeInclusive<u32>) -> Result<u32, String> {
    let value = item.as_integer().or_else(|| item.as_str()?.trim().parse().ok());
    let value = value.and_then(|value| u32::try_from(value).ok()).filter(|value| range.contains(value));
    value.ok_or_else(|| format!("must be a whole number from {} to {}", range.start(), range.end()))
}

fn choice<T: Copy>(item: &Item, options: &[(&str, T)]) -> Result<T, String> {
    let given = item.as_str().unwrap_or_default().trim();
    options.iter().find(|(name, _)| name.eq_ignore_ascii_case(given)).map(|(_, value)| *value).ok_or_else(|| {
        let names: Vec<_> = options.iter().map(|(name, _)| format!("\"{name}\"")).collect();
        format!("must be one of {}", names.join(", "))
    })
}

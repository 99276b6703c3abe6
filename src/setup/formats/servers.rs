//! Moth's entry in a JSON table of MCP servers.

use anyhow::Result;
use serde_json::Value;

use super::json;
use crate::setup::ledger::Trace;

pub struct Server {
    pub table: &'static str,
    pub entry: Value,
}

impl Server {
    /// The program of the server named `moth`, if there is such a server.
    pub fn program(&self, text: &str) -> Result<Option<String>> {
        let settings = json::read(text)?;
        Ok(settings[self.table].get("moth").map(|entry| entry["command"].as_str().unwrap_or_default().to_owned()))
    }

    /// An entry that is already there keeps all but its program.
    pub fn add(&self, text: &mut String, trace: &mut Trace) -> Result<()> {
        match self.program(text)? {
            Some(_) => json::replace(text, &format!("/{}/moth/command", self.table), &self.entry["command"]),
            None => json::insert(text, &format!("/{}", self.table), "moth", self.entry.clone(), trace),
        }
    }

    pub fn remove(&self, text: &mut String, trace: &Trace) -> Result<()> {
        json::remove(text, &format!("/{}/moth", self.table), trace)
    }
}

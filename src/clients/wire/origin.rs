//! Who an event comes from, and where.

use std::path::{Component, Path, PathBuf};

use anyhow::Context;
use moth_core::event::{Event, Happening};
use serde_json::Value;

use super::{Folder, Id, Tools, owned};

#[derive(Clone)]
pub struct Origin {
    pub client: &'static str,
    pub session: String,
    pub agent: Option<String>,
    pub cwd: String,
    pub(super) tools: Tools,
}

impl Origin {
    pub fn of_transcript(client: &'static str, session: &Value, agent: &Value, cwd: &Value) -> anyhow::Result<Self> {
        Self::of_hook(client, &Id::of(session), &Id::of(agent), &Folder(owned(cwd)))
    }

    pub fn of_hook(client: &'static str, session: &Id, agent: &Id, cwd: &Folder) -> anyhow::Result<Self> {
        Ok(Self {
            client,
            session: session.0.clone().with_context(|| format!("the {client} payload names no session"))?,
            agent: agent.0.clone(),
            cwd: cwd.0.clone().with_context(|| format!("the {client} payload names no working folder"))?,
            tools: &[],
        })
    }

    pub fn with_tools(self, tools: Tools) -> Self {
        Self { tools, ..self }
    }

    pub fn events(&self, happenings: impl IntoIterator<Item = Happening>) -> Vec<Event> {
        happenings.into_iter().map(|happening| self.event(happening)).collect()
    }

    pub fn event(&self, happening: Happening) -> Event {
        let Self { client, session, agent, cwd, .. } = self.clone();
        Event { session, agent, client: Some(client.to_owned()), cwd, time: None, happening }
    }

    /// The same origin in a folder that may be relative to this one.
    pub fn within(&self, folder: &str) -> Self {
        Self { cwd: absolute(&self.cwd, folder), ..self.clone() }
    }
}

pub(super) fn absolute(cwd: &str, path: &str) -> String {
    if Path::new(path).has_root() {
        return path.to_owned();
    }
    let steps = Path::new(path).components().filter(|step| *step != Component::CurDir);
    let joined: PathBuf = Path::new(cwd).components().chain(steps).collect();
    joined.to_string_lossy().into_owned()
}

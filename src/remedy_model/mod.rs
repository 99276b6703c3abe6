//! Remedies written by the model that the user's settings name.
//!
//! Invariant: no hook waits for a model. It hands the request to a process of its own, which asks once and ends.

mod detached;
mod endpoint;

use std::io;

use anyhow::Result;
use moth_core::advise::model_answer;
pub use moth_core::advise::model_answer::usable;
use moth_core::event::{Event, Happening, RemedyRequest};
use moth_store::{Home, Store, health};
use serde::{Deserialize, Serialize};

use crate::actions::Events;
use crate::render;

/// The hidden command that the second process runs.
pub const COMMAND: &str = "ask-model";

/// What a hook writes to the second process. It goes through a pipe, since other users can read a command line.
#[derive(Serialize, Deserialize)]
struct Question {
    session: String,
    agent: Option<String>,
    client: Option<String>,
    cwd: String,
    fingerprint: String,
    system: String,
    prompt: String,
}

/// Why there is no remedy, for `moth doctor`.
struct Fault {
    message: String,
    next_step: &'static str,
}

impl Fault {
    fn new(message: impl Into<String>, next_step: &'static str) -> Self {
        Self { message: message.into(), next_step }
    }

    fn unstored(error: impl Into<anyhow::Error>) -> Self {
        let error = error.into();
        Self::new(render::error(&error), render::next_step(&error).unwrap_or_default())
    }

    fn note(&self, home: &Home) {
        health::note_fault(home, "model", &self.message, self.next_step);
    }
}

/// Starts the process that asks the model, and does not wait for it.
pub fn hand_over(home: &Home, event: &Event, request: RemedyRequest) {
    let question = Question {
        session: event.session.clone(),
        agent: event.agent.clone(),
        client: event.client.clone(),
        cwd: event.cwd.clone(),
        fingerprint: request.fingerprint,
        system: request.system.to_owned(),
        prompt: request.prompt.to_string(),
    };
    if let Err(error) = start(&question) {
        Fault::new(format!("cannot start the process that asks the model: {error}"), "Restart the client.").note(home);
    }
}

fn start(question: &Question) -> io::Result<()> {
    detached::start(COMMAND, &serde_json::to_vec(question)?)
}

/// The second process: asks, then stores the answer or notes why there is none.
pub fn run() -> Result<()> {
    let (home, question): (_, Question) = (Home::locate()?, serde_json::from_reader(io::stdin().lock())?);
    answer(question).unwrap_or_else(|fault| fault.note(&home));
    Ok(())
}

fn answer(question: Question) -> Result<(), Fault> {
    let Question { session, agent, client, cwd, fingerprint, system, prompt } = question;
    let store = Store::at(cwd.as_ref()).map_err(Fault::unstored)?;
    let answer = endpoint::ask(&store.settings().model, &system, &prompt)?;
    let text = model_answer::usable_for(&prompt, &answer).map_err(|reason| {
        Fault::new(
            format!("the model's answer was dropped: {reason}"),
            "If this recurs, name a stronger instruct model in `model.name`.",
        )
    })?;
    let event =
        Event { session, agent, client, cwd, time: None, happening: Happening::ModelRemedy { fingerprint, text } };
    Events::new(store.home().clone()).handle(&event).map(drop).map_err(Fault::unstored)
}

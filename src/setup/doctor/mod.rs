//! `moth doctor`: whether Moth fires and, if not, what to do about it.

mod gates;
mod print;
mod wiring;

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use jiff::Timestamp;
use moth_store::{Home, Project, health};
use serde::Serialize;

use super::clients::Client;
use super::scope::Scope;
use crate::{actions, render};
use wiring::Wiring;

const REPORT_VERSION: u32 = 1;

#[derive(Serialize)]
struct Report {
    version: u32,
    ok: bool,
    moth: &'static str,
    state_dir: String,
    settings_file: String,
    project: String,
    clients: Vec<ClientReport>,
    faults: Vec<Fault>,
    problems: Vec<Finding>,
}

#[derive(Serialize)]
struct ClientReport {
    #[serde(serialize_with = "by_name")]
    client: Client,
    /// Any of `user`, `project` and `plugin`.
    wired: Vec<&'static str>,
    /// None where the client asks for no trust, or keeps the answer out of reach.
    trusted: Option<bool>,
    last_fired: Option<Timestamp>,
    problems: Vec<Finding>,
    /// Worth knowing, but Moth can work without it.
    notes: Vec<Finding>,
}

#[derive(Serialize, PartialEq)]
struct Finding {
    what: String,
    next_step: String,
}

#[derive(Serialize)]
struct Fault {
    time: Timestamp,
    source: String,
    message: String,
    next_step: String,
}

fn by_name<S: serde::Serializer>(client: &Client, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(client.name())
}

fn finding(what: impl Into<String>, next_step: impl Into<String>) -> Finding {
    Finding { what: what.into(), next_step: next_step.into() }
}

pub fn run(as_json: bool) -> Result<ExitCode> {
    let report = examine()?;
    let text = if as_json { serde_json::to_string_pretty(&report)? } else { print::for_people(&report) };
    writeln!(anstream::stdout(), "{text}")?;
    Ok(if report.ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn examine() -> Result<Report> {
    let (home, project, user) = (Home::locate()?, Project::find(&std::env::current_dir()?), Scope::user()?);
    let in_project = user.project(&project.root);
    let scopes: Vec<Scope> = [user].into_iter().chain(in_project).collect();
    let clients: Vec<_> = Client::all().filter_map(|client| examine_client(client, &scopes, &home)).collect();
    let mut problems: Vec<_> = why_silent(&clients).into_iter().collect();
    // A `.moth` that is a link is found by each check that looks into it.
    for (what, next_step) in actions::problems(&home, &project).into_iter().map(render::problem) {
        if problems.iter().all(|known| known.what != what) {
            problems.push(finding(what, next_step));
        }
    }
    let fault =
        |it: health::Fault| Fault { time: it.time, source: it.source, message: it.message, next_step: it.next_step };
    Ok(Report {
        version: REPORT_VERSION,
        ok: problems.is_empty() && clients.iter().all(|client| client.problems.is_empty()),
        moth: env!("CARGO_PKG_VERSION"),
        state_dir: home.state_dir().display().to_string(),
        settings_file: home.settings_file().display().to_string(),
        project: project.root.display().to_string(),
        clients,
        faults: health::recent_faults(&home).into_iter().map(fault).collect(),
        problems,
    })
}

/// A wired client that lies unused is no fault, as long as Moth fires in another.
fn why_silent(clients: &[ClientReport]) -> Option<Finding> {
    let wired = || clients.iter().filter(|it| !it.wired.is_empty());
    if crate::hooks::is_disabled() {
        Some(finding("MOTH_DISABLE turns every hook off.", "Unset it, and restart the client."))
    } else if wired().next().is_none() {
        Some(finding("Moth is not wired into any client.", "Run `moth init`."))
    } else if wired().any(|it| it.client.has_hooks()) && wired().all(|it| it.last_fired.is_none()) {
        Some(finding("No hook has fired yet.", "Restart a client, give it a task, and run `moth doctor` again."))
    } else {
        None
    }
}

/// None for a client that is not on this machine.
fn examine_client(client: Client, scopes: &[Scope], home: &Home) -> Option<ClientReport> {
    let last_fired = health::last_fired(home, client.name());
    let mut report =
        ClientReport { client, wired: Vec::new(), trusted: None, last_fired, problems: Vec::new(), notes: Vec::new() };
    let is_in_use = client.is_found(&scopes[0]) || last_fired.is_some();
    let mut wirings: Vec<Wiring> = Vec::new();
    for scope in scopes {
        wirings.extend(wiring::examine(client, scope, home, &mut report));
    }
    wirings.extend(wiring::plugin(client, scopes, &mut report));
    if wirings.is_empty() {
        report.notes.push(finding("Moth is not in its settings.", format!("Run `moth init {}`.", client.name())));
        return is_in_use.then_some(report);
    }
    report.wired = wirings.iter().map(|wiring| wiring.name).collect();
    if wirings.len() > 1 && client.has_hooks() {
        let what = format!("It starts every hook more than once ({}).", report.wired.join(", "));
        report.notes.push(finding(what, "Keep one: `moth uninstall` takes Moth out of your own settings."));
    }
    gates::examine(scopes, &wirings, &mut report);
    if !is_in_use && report.wired == ["project"] {
        // Committed for a teammate's client.
        report.notes.append(&mut report.problems);
    }
    Some(report)
}

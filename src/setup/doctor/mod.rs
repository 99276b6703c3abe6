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

use super::scope::Scope;
use crate::clients::{self, Known, Link};
use crate::{actions, render};
use wiring::{Route, Wiring};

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
    client: Known,
    wired: Vec<Route>,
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

fn by_name<S: serde::Serializer>(client: &Known, serializer: S) -> Result<S::Ok, S::Error> {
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
    let mut clients: Vec<_> = clients::all().filter_map(|it| examine_client(it, &scopes, &home)).collect();
    excuse_the_unused(&mut clients);
    let mut problems: Vec<_> = why_silent(&clients, &scopes[0]).into_iter().collect();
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

impl ClientReport {
    /// `user, project`.
    fn routes(&self) -> String {
        self.wired.iter().map(|route| route.name()).collect::<Vec<_>>().join(", ")
    }

    fn has_delivered(&self) -> bool {
        self.client.sends_events() && self.last_fired.is_some()
    }

    /// A client that only has the server leaves no trace, so it may be in use whenever it is wired.
    fn is_unused(&self) -> bool {
        if self.client.sends_events() { self.last_fired.is_none() } else { self.wired.is_empty() }
    }
}

/// While Moth fires in one client, what would keep it from firing in one that lies unused is only worth a note.
fn excuse_the_unused(clients: &mut [ClientReport]) {
    if clients.iter().any(ClientReport::has_delivered) {
        for report in clients.iter_mut().filter(|report| report.is_unused()) {
            report.notes.splice(..0, report.problems.drain(..));
        }
    }
}

fn why_silent(clients: &[ClientReport], user: &Scope) -> Option<Finding> {
    let wired = || clients.iter().filter(|it| !it.wired.is_empty());
    let fires_out_of_sight = clients.iter().any(|it| it.has_delivered() && wiring::is_hidden(it.client, user));
    if crate::hooks::is_disabled() {
        Some(finding("MOTH_DISABLE turns every hook off.", "Unset it, and restart the client."))
    } else if fires_out_of_sight {
        None
    } else if wired().next().is_none() {
        Some(finding("Moth is not wired into any client.", "Run `moth init`."))
    } else if wired().any(|it| it.client.sends_events()) && !clients.iter().any(ClientReport::has_delivered) {
        Some(finding("No hook has fired yet.", "Restart a client, give it a task, and run `moth doctor` again."))
    } else {
        None
    }
}

/// None for a client that is not on this machine.
fn examine_client(client: Known, scopes: &[Scope], home: &Home) -> Option<ClientReport> {
    let last_fired = health::last_fired(home, client.name());
    let mut report =
        ClientReport { client, wired: Vec::new(), trusted: None, last_fired, problems: Vec::new(), notes: Vec::new() };
    if last_fired.is_some() && !client.sends_events() {
        report.notes.push(finding(
            "It runs the hooks that Moth has in Claude Code, but Moth cannot read its events. It learns nothing there, and bans do not hold.",
            "Nothing is broken. Its agent can still run `moth analyze`, or use the MCP server.",
        ));
    }
    if matches!(client.link(), Link::None) {
        return last_fired.map(|_| report);
    }
    let is_present = client.is_found(&scopes[0]) || last_fired.is_some();
    let mut wirings: Vec<Wiring> = Vec::new();
    for scope in scopes {
        wirings.extend(wiring::examine(client, scope, home, &mut report));
    }
    wirings.extend(wiring::plugin(client, scopes, &mut report));
    if wirings.is_empty() {
        report.notes.push(if wiring::is_hidden(client, &scopes[0]) {
            finding("A sandbox hides its settings.", "Run `moth doctor` in a terminal of your own.")
        } else {
            finding("Moth is not in its settings.", format!("Run `moth init {}`.", client.name()))
        });
        return is_present.then_some(report);
    }
    report.wired = wirings.iter().map(|wiring| wiring.route).collect();
    report.notes.extend(doubled_hooks(&report));
    gates::examine(scopes, &wirings, &mut report);
    if !is_present && report.wired == [Route::Project] {
        // Committed for a teammate's client.
        report.notes.append(&mut report.problems);
    }
    Some(report)
}

/// The user's own settings serve every other project, so they are never the ones to go.
fn doubled_hooks(report: &ClientReport) -> Option<Finding> {
    let ClientReport { client, wired, .. } = report;
    let is_doubled = wired.len() > 1 && matches!(client.link(), Link::Hooks(_));
    let next_step = if wired.contains(&Route::User) && wired.contains(&Route::Plugin) {
        "Remove the plugin in the client: your settings do the same."
    } else {
        "Nothing is broken: a failure still counts once, and the project's hooks serve your teammates."
    };
    is_doubled.then(|| finding(format!("It starts every hook more than once ({}).", report.routes()), next_step))
}

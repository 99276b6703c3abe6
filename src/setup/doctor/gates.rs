//! What can keep a wired client from running Moth: a trust question with no answer yet, or a switch that is off.

use jiff::Timestamp;

use super::wiring::{Route, Wiring};
use super::{ClientReport, Finding, finding};
use crate::clients::{HookSwitch, Known};
use crate::setup::files::real_path;
use crate::setup::scope::Scope;
use crate::setup::settings;

/// Whether the client trusts one route.
enum Trust {
    /// It asks nothing, or its answer cannot be read.
    Unknown,
    Given,
    /// With what the user has yet to do.
    Lacking(Vec<Finding>),
}

pub fn examine(scopes: &[Scope], wirings: &[Wiring], report: &mut ClientReport) {
    report.problems.extend(switched_off(report.client, scopes));
    examine_trust(scopes, wirings, report);
    if report.client.skips_project_in_subfolders() && report.wired == [Route::Project] && is_in_subfolder(scopes) {
        report.notes.push(finding("Started in this subfolder, it skips the project's hooks.", "Start it in the root."));
    }
}

fn examine_trust(scopes: &[Scope], wirings: &[Wiring], report: &mut ClientReport) {
    let answers: Vec<Trust> = wirings.iter().map(|wiring| trust_in(report.client, wiring, scopes)).collect();
    // One route that is open is enough.
    let is_trusted = answers.iter().any(|trust| matches!(trust, Trust::Given));
    let is_closed = answers.iter().all(|trust| matches!(trust, Trust::Lacking(_)));
    report.trusted = (is_closed || is_trusted).then_some(is_trusted);
    for (wiring, trust) in wirings.iter().zip(answers) {
        let Trust::Lacking(gaps) = trust else { continue };
        // A flag or a variable can stand in for trust, and leaves no trace in the settings.
        let changed = wiring.file.metadata().and_then(|file| file.modified()).ok();
        let has_fired_since = report.last_fired > changed.and_then(|time| Timestamp::try_from(time).ok());
        let list = if is_closed && !has_fired_since { &mut report.problems } else { &mut report.notes };
        list.extend(gaps);
    }
}

fn is_in_subfolder(scopes: &[Scope]) -> bool {
    let here = std::env::current_dir().ok();
    scopes.iter().any(|scope| scope.project.is_some() && scope.project != here)
}

fn switched_off(client: Known, scopes: &[Scope]) -> Option<Finding> {
    let HookSwitch { pointer, off } = client.hook_switch()?;
    let files = client.settings_files(scopes);
    let (file, value) =
        files.iter().rev().find_map(|file| Some((file, settings::read(file).pointer(pointer)?.as_bool()?)))?;
    let setting = format!("`{}` in {}", pointer[1..].replace('/', "."), scopes.last()?.show(file));
    (value == off).then(|| finding(format!("{setting} turns every hook off."), "Remove that setting."))
}

fn trust_in(client: Known, wiring: &Wiring, scopes: &[Scope]) -> Trust {
    let Some(scope) = scopes.last() else { return Trust::Unknown };
    let root = scope.project.as_ref().filter(|_| wiring.route == Route::Project);
    let trusts_folder = root.and_then(|root| client.trusts_folder(scope, &real_path(root)));
    let has_approved = client.has_approved(scope, wiring.hooks.as_ref());
    if trusts_folder.is_none() && has_approved.is_none() {
        return Trust::Unknown;
    }
    let mut gaps = Vec::new();
    if trusts_folder == Some(false) {
        gaps.extend(client.project_step().map(|step| finding("It does not trust this folder yet.", step)));
    }
    if has_approved == Some(false) {
        gaps.extend(client.step().map(|step| finding("Moth's hooks are not approved.", step)));
    }
    if gaps.is_empty() { Trust::Given } else { Trust::Lacking(gaps) }
}

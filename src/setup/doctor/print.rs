//! The doctor's report for a terminal.

use anstyle::{AnsiColor, Style};
use jiff::Timestamp;
use moth_core::base::text::one_line;

use super::{ClientReport, Finding, Report};

const BOLD: Style = Style::new().bold();
const RED: Style = AnsiColor::Red.on_default();
const YELLOW: Style = AnsiColor::Yellow.on_default();
const LONGEST_LINE: usize = 600;

pub(super) fn for_people(report: &Report) -> String {
    let mut lines = vec![format!("{BOLD}Moth {}{BOLD:#}", report.moth)];
    for (label, path) in
        [("state", &report.state_dir), ("settings", &report.settings_file), ("project", &report.project)]
    {
        lines.push(format!("  {label:<9} {}", one_line(path, LONGEST_LINE)));
    }
    for client in &report.clients {
        lines.push(format!("\n{BOLD}{}{BOLD:#}: {}", client.client.title(), summary(client)));
        lines.extend(client.problems.iter().map(problem));
        lines.extend(client.notes.iter().map(|it| entry("note", YELLOW, &it.what, &it.next_step)));
    }
    if !report.faults.is_empty() {
        lines.push(format!("\n{BOLD}Recent faults{BOLD:#}"));
    }
    for fault in &report.faults {
        let what = format!("{}, {}: {}", ago(fault.time), fault.source, fault.message);
        lines.push(entry("fault", YELLOW, &what, &fault.next_step));
    }
    let verdict = if report.ok { "Moth is working." } else { "Moth needs attention." };
    lines.push(format!("\n{BOLD}{verdict}{BOLD:#}"));
    lines.extend(report.problems.iter().map(problem));
    lines.join("\n")
}

fn summary(report: &ClientReport) -> String {
    if report.wired.is_empty() {
        return "not wired".to_owned();
    }
    let trust = report.trusted.map_or("", |trusted| if trusted { ", trusted" } else { ", not trusted" });
    let fired = match report.last_fired {
        _ if !report.client.sends_events() => "MCP only".to_owned(),
        Some(time) => format!("last fired {}", ago(time)),
        None => "has not fired yet".to_owned(),
    };
    format!("wired ({}){trust}, {fired}", report.routes())
}

fn problem(finding: &Finding) -> String {
    entry("problem", RED, &finding.what, &finding.next_step)
}

fn entry(label: &str, style: Style, what: &str, next_step: &str) -> String {
    let (what, next_step) = (one_line(what, LONGEST_LINE), one_line(next_step, LONGEST_LINE));
    format!("  {style}{label:<9}{style:#} {what}\n            Next: {next_step}")
}

fn ago(time: Timestamp) -> String {
    match Timestamp::now().duration_since(time).as_mins() {
        ..1 => "just now".to_owned(),
        minutes @ 1..120 => format!("{minutes} min ago"),
        minutes @ 120..2880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}

//! Lists the commands in `moth --help` by task, which clap cannot do by itself.

use clap::Command;

/// A new command needs its name here.
const GROUPS: &[(&str, &[&str])] = &[
    ("Get started", &["demo", "init", "import", "doctor", "uninstall"]),
    ("See what Moth knows", &["status", "show", "search", "playbook", "brief", "log", "report", "panel"]),
    ("Explain an error, teach and share", &["analyze", "remember", "note", "share"]),
    ("Correct what Moth knows", &["edit", "mute", "unmute", "forget", "restore", "clear", "prune"]),
    ("Block calls", &["forbid", "allow"]),
    ("Look up and check", &["rules", "tools", "redact"]),
    ("Connect other programs", &["mcp", "hook", "completions", "man"]),
];
/// So that a command which no group names is still listed.
const UNGROUPED: &str = "Other commands";

pub fn grouped(moth: Command) -> Command {
    let header = *moth.get_styles().get_header();
    let options = format!("{header}Options:{header:#}\n{{options}}");
    let template = format!("{{about}}\n\n{{usage-heading}} {{usage}}\n\n{{before-help}}{options}{{after-help}}");
    let listing = listing(&moth);
    moth.before_help(listing).help_template(template)
}

fn listing(moth: &Command) -> String {
    let (header, literal) = (moth.get_styles().get_header(), moth.get_styles().get_literal());
    let visible: Vec<&Command> = moth.get_subcommands().filter(|command| !command.is_hide_set()).collect();
    let width = visible.iter().map(|command| command.get_name().len()).max().unwrap_or_default();
    let mut sections = Vec::new();
    for (title, commands) in by_task(&visible) {
        let mut section = format!("{header}{title}:{header:#}");
        for command in commands {
            let about = command.get_about().map(ToString::to_string).unwrap_or_default();
            section += &format!("\n  {literal}{:width$}{literal:#}  {about}", command.get_name());
        }
        sections.push(section);
    }
    sections.join("\n\n")
}

/// Each group's title, and its commands.
fn by_task<'a>(commands: &[&'a Command]) -> Vec<(&'static str, Vec<&'a Command>)> {
    let named = |name: &&str| commands.iter().copied().find(|command| command.get_name() == *name);
    let is_ungrouped = |command: &&Command| GROUPS.iter().all(|(_, names)| !names.contains(&command.get_name()));
    let mut groups: Vec<(&str, Vec<&Command>)> =
        GROUPS.iter().map(|(title, names)| (*title, names.iter().filter_map(named).collect())).collect();
    groups.push((UNGROUPED, commands.iter().copied().filter(is_ungrouped).collect()));
    groups.retain(|(_, commands)| !commands.is_empty());
    groups
}

//! The rules, for people.

use crate::actions::rules::RuleView;

pub fn listed(rules: &[RuleView]) -> String {
    if rules.is_empty() {
        return "No rule matches.".to_owned();
    }
    rules.iter().map(|rule| format!("{:<44} {}", rule.id, rule.cause[0])).collect::<Vec<_>>().join("\n")
}

/// A check that found no problem.
pub fn passed(count: usize) -> String {
    match count {
        0 => "This project has no rules in .moth/rules/*.toml.".to_owned(),
        _ => format!("Project rules checked: {count}. No problems."),
    }
}

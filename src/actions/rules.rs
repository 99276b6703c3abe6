//! Looks into the rules in force, with the project's own.

use moth_core::diagnose::rules::{Origin, PROJECT_PREFIX, Rule, untrusted};
use moth_core::diagnose::{Category, Confidence, Stack};
use moth_store::{Project, project_files};
use serde::Serialize;

use super::Checked;

#[derive(Serialize)]
pub struct RuleView {
    pub id: String,
    pub from_project: bool,
    pub stacks: Vec<Stack>,
    pub category: Category,
    pub origin: Origin,
    pub confidence: Confidence,
    pub pattern: Vec<String>,
    pub cause: Vec<String>,
    pub fix: Vec<String>,
    pub verify: Vec<String>,
    pub traps: Vec<String>,
}

pub struct Listed {
    pub rules: Vec<RuleView>,
    /// What could not be read.
    pub skipped: Vec<String>,
}

/// The rules for `stack` whose id, pattern or advice holds all the `words`.
pub fn list(project: &Project, stack: Option<Stack>, words: &[String]) -> Listed {
    let (rules, skipped) = project_files::rules(&project.root);
    let is_wanted = |rule: &&Rule| stack.is_none_or(|stack| rule.stacks.contains(&stack)) && mentions(rule, words);
    Listed { rules: rules.all().filter(is_wanted).map(view).collect(), skipped }
}

pub fn check(project: &Project) -> Checked {
    let (rules, skipped) = project_files::rules(&project.root);
    // The project's come first.
    let count = rules.all().take_while(|rule| is_from_project(rule)).count();
    Checked { count, skipped, failing: rules.check() }
}

fn mentions(rule: &Rule, words: &[String]) -> bool {
    let texts = [&rule.id].into_iter().chain(&rule.pattern).chain(&rule.cause).chain(&rule.fix);
    let text = texts.map(|text| text.to_lowercase()).collect::<Vec<_>>().join("\n");
    words.iter().all(|word| text.contains(&word.to_lowercase()))
}

fn is_from_project(rule: &Rule) -> bool {
    rule.id.starts_with(PROJECT_PREFIX)
}

fn view(rule: &Rule) -> RuleView {
    let from_project = is_from_project(rule);
    let shown = |text: &String| if from_project { untrusted(text).to_string() } else { text.clone() };
    let all_shown = |texts: &[String]| texts.iter().map(shown).collect();
    RuleView {
        id: rule.id.clone(),
        from_project,
        stacks: rule.stacks.clone(),
        category: rule.category,
        origin: rule.origin,
        confidence: rule.confidence,
        pattern: all_shown(&rule.pattern),
        cause: all_shown(&rule.cause),
        fix: all_shown(&rule.fix),
        verify: all_shown(&rule.verify),
        traps: all_shown(&rule.traps),
    }
}

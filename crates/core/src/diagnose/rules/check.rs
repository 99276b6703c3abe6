//! Checks rules against their own examples.

use super::format::Rule;
use super::{Explanation, Rules, facts, matching, template};
use crate::base::lookup::Blind;
use crate::base::text;
use crate::command::CommandLine;
use crate::diagnose::{self, Failure};
use crate::redact::redact;

impl Rules {
    /// What is wrong with the project's rules beyond their form: patterns, placeholders and examples.
    pub fn check(&self) -> Vec<String> {
        self.project.iter().flat_map(|matcher| self.check_rule(&matcher.rule)).collect()
    }

    /// The same for one rule, which is in force here under its `id`.
    pub fn check_rule(&self, rule: &Rule) -> Vec<String> {
        let mut problems = Vec::new();
        let mut groups = Vec::new();
        for pattern in rule.all_patterns() {
            match matching::compile(pattern) {
                Ok(regex) => groups.extend(regex.capture_names().flatten().map(str::to_owned)),
                Err(error) => problems.push(format!("the pattern `{pattern}` cannot be used: {error}")),
            }
        }
        if problems.is_empty() {
            problems.extend(unknown_placeholders(rule, &groups));
        }
        if problems.is_empty() {
            problems = self.failing_examples(rule);
        }
        problems.iter().map(|problem| super::untrusted(&format!("rule `{}`: {problem}", rule.id)).to_string()).collect()
    }

    fn failing_examples(&self, rule: &Rule) -> Vec<String> {
        let mut problems = Vec::new();
        if rule.example.is_empty() && rule.captured.is_empty() {
            problems.push("it has no `example`".to_owned());
        }
        for example in rule.example.iter().chain(&rule.captured) {
            let (key_line, explanation) = self.explain_example(example);
            if explanation.rule.as_ref() != Some(&rule.id) {
                let winner = explanation.rule.map_or("no rule".to_owned(), |id| format!("`{id}`"));
                problems.push(format!("{winner} explains the example whose key line is: {key_line}"));
            }
        }
        for example in &rule.counterexample {
            let (key_line, explanation) = self.explain_example(example);
            if explanation.rule.as_ref() == Some(&rule.id) {
                problems.push(format!("it explains the counterexample whose key line is: {key_line}"));
            }
        }
        problems
    }

    /// An example is output, with an optional first line `$ command` and last line `[exit code N]`.
    fn explain_example(&self, example: &str) -> (String, Explanation) {
        let run = example.strip_prefix("$ ").and_then(|rest| rest.split_once('\n'));
        let (command, output) = run.map_or((None, example), |(command, output)| (Some(redact(command.trim())), output));
        let exit = output.trim_end().strip_suffix(']').and_then(|rest| rest.rsplit_once("[exit code "));
        let (output, exit_code) = exit.map_or((output, Some(1)), |(output, code)| (output, code.parse().ok()));
        let output = redact(output);
        let line = command.as_deref().map(CommandLine::of);
        let failure = Failure { command: command.as_ref(), line: line.as_ref(), exit_code, ..Failure::of(&output) };
        let observation = diagnose::examine(&failure);
        (text::one_line(&observation.key_line, 160), self.explain(&observation, &failure, "/", &Blind))
    }
}

fn unknown_placeholders(rule: &Rule, groups: &[String]) -> Vec<String> {
    let texts = rule.cause.iter().chain(&rule.fix).chain(&rule.verify).chain(&rule.traps);
    let problem = |(name, table): (&str, Option<&str>)| {
        if !facts::is_fact(name) && !groups.iter().any(|group| group == name) {
            return Some(format!("no pattern captures `{{{name}}}`"));
        }
        table.filter(|table| !facts::is_table(table)).map(|table| format!("there is no table `{table}`"))
    };
    texts.flat_map(|text| template::placeholders(text)).filter_map(problem).collect()
}

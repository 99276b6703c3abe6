//! Explains a finding: its cause, the first thing to try, and the traps.

use crate::diagnose::{Category, Confidence, Failure, Finding};
use crate::lookup::Lookup;
use crate::redact::Redacted;

/// What a rule, or else the category's template, says about a finding.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// The id of the rule that matched.
    pub rule: Option<String>,
    /// The rule came with the project, so its words are untrusted.
    pub from_project: bool,
    /// The name at fault: a module, symbol, path, program or flag.
    pub subject: Option<Redacted>,
    pub category: Category,
    pub confidence: Confidence,
    pub cause: Redacted,
    pub fix: Redacted,
    pub verification: Redacted,
    pub traps: Vec<Redacted>,
    pub origin: Origin,
}

/// Where the fault lies, which decides whether it is worth remembering and whether a retry can help.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// In the machine or the project's set-up: a missing program, package, service, folder, version or permission.
    Environment,
    /// In how the tool was called: a wrong flag, subcommand or argument.
    Usage,
    /// In the code or data, or nobody knows.
    #[default]
    Code,
    /// A one-off slip in text just written, whose cure is of no use next time: bad syntax or indentation.
    Slip,
    /// It may pass by itself: a 503, a refused connection, a held lock, a timeout.
    Passing,
    /// The error asks for the same call again: after reading the file, or with more permission.
    Retry,
}

/// The built-in rules, and a project's own.
#[derive(Debug, Default)]
pub struct Rules {}

impl Rules {
    /// Adds the rules in one of a project's files. Returns what is wrong in it; its good rules are kept.
    pub fn add_project_file(&mut self, _name: &str, _toml: &str) -> Vec<String> {
        Vec::new()
    }

    /// `cwd` and `lookup` tell which package manager the project uses.
    pub fn explain(&self, finding: &Finding, failure: &Failure<'_>, _cwd: &str, _lookup: &dyn Lookup) -> Explanation {
        Explanation {
            rule: None,
            from_project: false,
            subject: None,
            category: Category::Runtime,
            confidence: Confidence::Low,
            cause: finding.key_line.clone(),
            fix: Redacted::derived("Read the key line, and change what it names."),
            verification: failure.command.cloned().unwrap_or_default(),
            traps: Vec::new(),
            origin: Origin::Code,
        }
    }
}

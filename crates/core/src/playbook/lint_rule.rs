//! A lint rule that agents' new code breaks again and again.

use serde::{Deserialize, Serialize};

use super::{Entry, Job, Run, Sessions, Shelf, Verdicts};
use crate::base::digest;
use crate::redact::{Redacted, redact};
use crate::tools::{self, Trait, names};

const SESSIONS_TO_TELL: u32 = 3;
const MOST_PER_RUN: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LintRule {
    pub id: String,
    pub rule: Redacted,
    /// The latest finding's message, since a code such as `F401` says little.
    pub example: Redacted,
    pub sessions: Sessions,
    pub time: f64,
}

impl LintRule {
    /// The rules that a run's new findings break. Type errors are slips, which no warning prevents.
    pub fn broken_in(run: &Run<'_>, verdicts: &Verdicts) -> Vec<Self> {
        let checks_types = |format: &str| tools::known(format).is_some_and(|tool| tool.always(Trait::ChecksTypes));
        let is_a_lint = matches!(run.target.job, Job::Lint | Job::Format);
        let own = run.failing().filter(|(report, finding)| {
            is_a_lint && !checks_types(report.format) && !verdicts.not_its_own.contains(finding)
        });
        let mut rules: Vec<Self> = Vec::new();
        for (rule, finding) in own.filter_map(|(_, finding)| Some((finding.rule.as_ref()?, finding))) {
            if names::speaks_of_types(rule) && !rule.contains(['-', '/', '_']) {
                continue;
            }
            let (id, rule) = (digest::of(&["lint rule", rule]), redact(rule).one_line(80));
            if rules.len() < MOST_PER_RUN && rules.iter().all(|known| known.id != id) {
                let example = redact(&finding.reason).one_line(120);
                rules.push(Self { id, rule, example, sessions: Sessions::default(), time: 0.0 });
            }
        }
        rules
    }

    pub fn count(&mut self, earlier: Option<Self>, session: &str, time: f64) {
        if let Some(earlier) = earlier {
            (self.sessions, self.time) = (earlier.sessions, earlier.time);
        }
        self.sessions.add(session);
        self.time = self.time.max(time);
    }
}

impl Entry for LintRule {
    fn shelf(&self) -> Shelf {
        Shelf::LintRules
    }

    fn id(&self) -> &str {
        &self.id
    }

    fn time(&self) -> f64 {
        self.time
    }

    fn weight(&self) -> u32 {
        if self.sessions.count >= SESSIONS_TO_TELL { self.sessions.count } else { 0 }
    }
}

//! A finding together with its explanation.

use crate::diagnose::{self, Confidence, Failure, Finding};
use crate::identity;
use crate::lookup::Lookup;
use crate::rules::{Explanation, Origin, Rules};

#[derive(Clone, Debug)]
pub struct Diagnosis {
    pub finding: Finding,
    pub explanation: Explanation,
}

impl Diagnosis {
    pub fn of(failure: &Failure<'_>, rules: &Rules, cwd: &str, lookup: &dyn Lookup) -> Self {
        let finding = diagnose::examine(failure);
        let explanation = rules.explain(&finding, failure, cwd, lookup);
        Self { finding, explanation }
    }

    /// Shared by errors that word one fault of the set-up differently, so that they can share a cure.
    pub fn kin(&self) -> Option<String> {
        let Explanation { first_id, subject, origin, confidence, from_project, .. } = &self.explanation;
        let specific = *confidence == Confidence::High;
        let rule = first_id.as_deref().filter(|_| specific && !from_project && *origin == Origin::Environment)?;
        Some(identity::kin(rule, subject.as_deref().unwrap_or_default()))
    }

    /// Whether the error says enough for the same cure to be right next time.
    pub fn identifies_a_fault(&self) -> bool {
        self.explanation.origin != Origin::Slip && (!self.finding.vague || self.kin().is_some())
    }
}

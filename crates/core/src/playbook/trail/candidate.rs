//! A set-up step that a session has run, kept until a pass shows whether its job rests on it.

use serde::{Deserialize, Serialize};

use super::hurdle::{Cause, Hurdle};
use crate::base::paths;
use crate::diagnose::Stack;
use crate::playbook::set_up::Work;
use crate::playbook::{Job, Product, Run, SetUpStep, target};

/// When a set-up step counts, apart from a job's using its product.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Relevance {
    /// It sets up the project as a whole, so any job of its stack may need it.
    ForItsStack,
    /// It is the first build after the dependencies were installed, which a workspace's tests may need.
    ForItsTests,
    /// Only if a failure went away after it.
    AsCure,
    /// The same, and for a job of its own tool only if nothing else changed.
    AsOnlyCure,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Candidate {
    pub number: u32,
    pub step: SetUpStep,
    pub stack: Option<Stack>,
    #[serde(rename = "counts")]
    pub relevance: Relevance,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reads_scratch: bool,
}

impl Candidate {
    /// The failure that it came after, if that was not seen again at the next try.
    pub fn cured<'h>(&self, hurdles: &'h [Hurdle]) -> Option<&'h Hurdle> {
        let before = hurdles.iter().rfind(|hurdle| hurdle.number < self.number)?;
        let next = hurdles.iter().find(|hurdle| hurdle.number > self.number);
        let may_be_the_cure =
            before.cause != Cause::Usage && (self.step.work != Work::Builds || before.may_want_a_build());
        let came_in_time = before.overcome.is_none_or(|passed| self.number <= passed);
        (may_be_the_cure && came_in_time && next.is_none_or(|next| next.fault != before.fault)).then_some(before)
    }

    pub fn is_needed_by(&self, run: &Run<'_>, used: &[Product], cured: Option<&Hurdle>) -> bool {
        let (command, target) = (run.command(), &run.target);
        let folder = self.step.command.folder.as_str();
        let is_near = paths::is_within(&target.folder, folder);
        let is_of_its_stack = self.stack.is_some() && self.stack == target.stack;
        let is_driven = self.stack.is_some()
            && command.runs.iter().any(|program| {
                program.tool.as_ref().and_then(|tool| tool.stack).map(target::stack_family) == Some(self.stack)
            });
        let counts = match self.relevance {
            Relevance::ForItsStack if is_near && (is_of_its_stack || is_driven) => true,
            Relevance::ForItsTests if is_of_its_stack && target.job == Job::Tests => true,
            // `./configure` is for whatever drives the build.
            Relevance::ForItsStack if is_near && self.step.work == Work::Prepares && target.stack.is_none() => true,
            Relevance::AsOnlyCure if is_of_its_stack && !self.step.is_install() => cured.is_some_and(|hurdle| {
                !hurdle.is_blurred && hurdle.attempt.as_ref().is_some_and(|attempt| attempt.way == run.way)
            }),
            _ => cured.is_some(),
        };
        let is_used = |product: &Product| used.iter().any(|other| product.holds(other));
        match &self.step.product {
            Some(Product::Shared(_)) => counts && (is_near || paths::is_within(folder, &target.folder)),
            Some(product) if is_used(product) => true,
            // A script may find a folder of the checkout by itself.
            Some(Product::Folder(made)) => {
                let lies_inside = !made.starts_with(['$', '/']) && !made.starts_with("..");
                counts && lies_inside && command.script.is_some() && !run.has_own_environment() && self.stack.is_some()
            }
            Some(Product::Named(_)) => {
                counts && !run.has_own_environment() && (self.stack != Some(Stack::Python) || command.script.is_some())
            }
            // A file may name the environment that it makes.
            None if self.step.work == Work::Creates => matches!(run.situated.environment(), Some(Product::Named(_))),
            // What is installed for the machine does not show inside an environment, but it may have brought the tool.
            None if self.step.is_install() && is_of_its_stack && run.has_own_environment() => command
                .tools()
                .any(|tool| self.step.provides(tool.name()) && tool.forms.iter().any(|form| form.product.is_some())),
            None => counts,
        }
    }
}

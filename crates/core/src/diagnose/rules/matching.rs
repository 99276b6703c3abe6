//! Picks the rule that fits a haystack best.

use std::cell::LazyCell;
use std::cmp::Reverse;

use regex_lite::{Regex, RegexBuilder};

use super::format::{Circumstance, Origin, Rule};
use super::haystack::{Haystack, Region};
use super::needle;
use crate::diagnose::{Confidence, Stack};

const MAX_COMPILED_BYTES: usize = 8 * 1024;
const MAX_LINES_TRIED: usize = 4;

pub fn compile(pattern: &str) -> Result<Regex, regex_lite::Error> {
    RegexBuilder::new(&needle::level_quotes(pattern)).case_insensitive(true).size_limit(MAX_COMPILED_BYTES).build()
}

/// A rule with its patterns.
#[derive(Debug)]
pub struct Matcher {
    pub rule: Rule,
    /// In the order of [`Rule::all_patterns`].
    patterns: Vec<Pattern>,
}

#[derive(Debug)]
struct Pattern {
    source: String,
    needle: String,
}

/// Names and values; the first value of a name counts.
pub type Captures<'a> = Vec<(String, &'a str)>;

pub struct Match<'a> {
    pub rule: &'a Rule,
    pub captures: Captures<'a>,
    pub on_key_line: bool,
}

impl Pattern {
    fn find<'a>(&'a self, haystack: &'a Haystack, region: Region, runs_left: &mut usize) -> Option<Captures<'a>> {
        // It is quick to compile and large to keep, so a server would grow with each kind of error that it met.
        let regex = LazyCell::new(|| compile(&self.source).ok());
        haystack.lines_with(&self.needle, region).take(MAX_LINES_TRIED).find_map(|line| {
            *runs_left = runs_left.checked_sub(1)?;
            let regex = regex.as_ref()?;
            let found = regex.captures(line)?;
            let value_of = |name: &str| Some((name.to_owned(), found.name(name)?.as_str().trim()));
            let named = regex.capture_names().flatten().filter_map(value_of);
            Some(named.filter(|(_, value)| !value.is_empty()).collect())
        })
    }
}

impl Matcher {
    pub fn new(rule: Rule) -> Self {
        let pattern =
            |source: &String| Pattern { source: source.clone(), needle: needle::of(source).unwrap_or_default() };
        Self { patterns: rule.all_patterns().map(pattern).collect(), rule }
    }

    fn find<'a>(&'a self, haystack: &'a Haystack, region: Region, runs_left: &mut usize) -> Option<Match<'a>> {
        // Under a clear error, a fault of the machine may be its cause; another fault in the code is just another.
        let of_machine = matches!(self.rule.origin, Origin::Environment | Origin::Passing | Origin::Retry);
        if region == Region::Messages && haystack.is_clear && !of_machine && self.rule.confidence > Confidence::Low {
            return None;
        }
        let (main, rest) = self.patterns.split_at(self.rule.pattern.len());
        let (with, rest) = rest.split_at(self.rule.with.len());
        let (unless, details) = rest.split_at(self.rule.unless.len());
        let mut captures = main.iter().find_map(|pattern| pattern.find(haystack, region, runs_left))?;
        let mut anywhere = |pattern: &'a Pattern| pattern.find(haystack, Region::Everything, runs_left);
        if !with.is_empty() {
            captures.extend(with.iter().find_map(&mut anywhere)?);
        }
        if unless.iter().find_map(&mut anywhere).is_some() {
            return None;
        }
        captures.extend(details.iter().filter_map(anywhere).flatten());
        // With the budget spent, an `unless` may have gone untried.
        (*runs_left > 0).then_some(Match { rule: &self.rule, captures, on_key_line: region == Region::KeyLine })
    }
}

/// As [`best`], but outside the project's code a rule for that site goes before one that takes it for the project's.
pub fn best_for_site<'a>(mut candidates: Vec<&'a Matcher>, haystack: &'a Haystack) -> Option<Match<'a>> {
    let Some(site) = haystack.foreign_site else { return best(candidates, haystack, usize::MAX) };
    let found = best(candidates.clone(), haystack, usize::MAX);
    if found.as_ref().is_some_and(|found| holds_at(site, found.rule)) {
        return found;
    }
    candidates.retain(|matcher| matcher.rule.when == Some(site));
    best(candidates, haystack, usize::MAX).or(found)
}

fn holds_at(site: Circumstance, rule: &Rule) -> bool {
    let blames_the_code = matches!(rule.origin, Origin::Code | Origin::Slip) || rule.confidence == Confidence::Low;
    // Such a build sees neither the project's packages nor its folder, only the machine.
    let is_of_the_machine =
        rule.origin.may_pass() || rule.confidence == Confidence::High && !rule.stacks.contains(&Stack::Python);
    rule.when == Some(site) || !blames_the_code && (site != Circumstance::IsolatedBuild || is_of_the_machine)
}

/// The key line goes before the context, except for a low-confidence rule. Then come the surer rule, the rule for
/// this circumstance, the rule for this stack, and the earlier rule. At most `runs_left` lines are searched.
pub fn best<'a>(mut candidates: Vec<&'a Matcher>, haystack: &'a Haystack, mut runs_left: usize) -> Option<Match<'a>> {
    let own_stack = |rule: &Rule| rule.stacks.contains(&haystack.stack);
    candidates.retain(|Matcher { rule, .. }| !rule.stacks_only || own_stack(rule));
    candidates.retain(|Matcher { rule, .. }| rule.when.is_none_or(|circumstance| haystack.arose_in(circumstance)));
    candidates.sort_by_key(|Matcher { rule, .. }| {
        Reverse((rule.confidence, rule.when.is_some(), own_stack(rule), rule.stacks.is_empty()))
    });
    let (sure, weak) = candidates.split_at(candidates.partition_point(|one| one.rule.confidence > Confidence::Low));
    [(sure, Region::KeyLine), (sure, Region::Messages), (weak, Region::KeyLine), (weak, Region::Messages)]
        .into_iter()
        .find_map(|(matchers, region)| {
            matchers.iter().find_map(|matcher| matcher.find(haystack, region, &mut runs_left))
        })
}

//! Joins the reports of a run's parts: its packages, modules or test programs.

use std::collections::HashMap;

use super::tally::sum;
use crate::steps::reports::{Failing, Report, Verdict};

/// The parts of each run, given whether the run of one part `goes_on` with the next.
pub(super) fn grouped(parts: Vec<Report>, mut goes_on: impl FnMut(&Report, &Report) -> bool) -> Vec<Vec<Report>> {
    let mut runs: Vec<Vec<Report>> = Vec::new();
    for part in parts {
        match runs.last_mut() {
            Some(run) if run.last().is_some_and(|last| goes_on(last, &part)) => run.push(part),
            _ => runs.push(vec![part]),
        }
    }
    runs
}

/// A run failed if any part did. Otherwise it passed if any part did, since some parts hold no tests.
pub(super) fn joined(parts: Vec<Report>) -> Option<Report> {
    let has = |verdict| parts.iter().any(|part| part.verdict == verdict);
    let verdict = [Verdict::Failed, Verdict::Passed].into_iter().find(|verdict| has(*verdict));
    let start = parts.iter().map(|part| part.lines.start).min()?;
    let end = parts.iter().map(|part| part.lines.end).max()?;
    let counts = parts.iter().filter_map(|part| part.counts).reduce(sum);
    let format = parts[0].format;
    let mut failing: Vec<Failing> = Vec::new();
    let mut places: HashMap<String, usize> = HashMap::new();
    for one in parts.into_iter().flat_map(|part| part.failing) {
        if let Some(&place) = places.get(&one.name) {
            failing[place].lines.extend(one.lines);
            if failing[place].reason.is_empty() {
                failing[place].reason = one.reason;
            }
        } else {
            places.insert(one.name.clone(), failing.len());
            failing.push(one);
        }
    }
    Some(Report { format, lines: start..end, verdict: verdict.unwrap_or(Verdict::Open), counts, failing })
}

//! Finds the step that failed in the log of a whole CI job.

use crate::base::lines::Line;
use crate::base::scan::Scan;

#[derive(PartialEq)]
enum StepEnd {
    Passed,
    Failed,
}

/// In a CI log, the first step that failed, up to the notice that says so. Otherwise, all lines.
pub fn failed_part<'a, 'b>(lines: &'a [Line<'b>]) -> &'a [Line<'b>] {
    let Some(end) = lines.iter().position(|line| step_end(line.text) == Some(StepEnd::Failed)) else { return lines };
    let starts_step = |line: &Line<'_>| {
        step_end(line.text).is_some()
            || line.text.starts_with_any(&["##[group]Run ", "travis_time:start:", "Executing \"step_script\""])
            || line.whole.starts_with("$ ") && lines[end].text.starts_with("The command")
    };
    let start = lines[..end].iter().rposition(starts_step).map_or(0, |at| at + 1);
    // GitHub Actions first echoes the step's script, in a group.
    let echoed = start > 0 && lines[start - 1].text.starts_with("##[group]");
    let script = lines[start..end].iter().position(|line| line.text == "##[endgroup]").filter(|_| echoed);
    &lines[start + script.map_or(0, |last| last + 1)..=end]
}

fn step_end(line: &str) -> Option<StepEnd> {
    if line.starts_with_any(&["Process completed with exit code", "ERROR: Job failed", "Exited with code exit status"])
    {
        return Some(StepEnd::Failed);
    }
    let status = line.strip_prefix("The command \"")?.after(" exited with ")?;
    Some(if status.starts_with('0') { StepEnd::Passed } else { StepEnd::Failed })
}

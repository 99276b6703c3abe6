//! Recognises an error in a package's build, whose paths start at that package's folder and look like the project's.

use super::REACH;
use super::libraries::{self, Home};
use crate::base::lines::{Line, Tag};
use crate::base::scan::{Scan, is_word};
use crate::diagnose::cause::{Cause, Rank};

/// The throwaway environments of pip, uv and `python -m build`.
const BUILD_ENVIRONMENTS: &[&str] = &["build-env-", "builds-v0"];
/// Installers say these only of a build in such an environment.
const BUILD_FAILURES: &[&str] = &[
    "× Getting requirements to build",
    "when getting requirements to build",
    "invoke get_requires_for_build",
    "declare it as a build dependency",
];

/// The line which shows that the cause is an exception in an isolated build.
pub fn sign_of_isolation(lines: &[Line<'_>], cause: &Cause) -> Option<usize> {
    let line = lines.get(cause.at)?;
    let is_quoted_by_installer = line.indent > 0 || line.text.starts_with("| ");
    if cause.rank != Rank::Crash || !is_quoted_by_installer {
        return None;
    }
    let is_sign =
        |text: &str| text.has_any(BUILD_FAILURES) || text.contains("File \"") && text.has_any(BUILD_ENVIRONMENTS);
    let above = (cause.at.saturating_sub(REACH)..cause.at).rev();
    let below = cause.at..lines.len().min(cause.end + REACH);
    above.chain(below).find(|&index| is_sign(lines[index].text))
}

/// The dependency that an installer was building when the cause was printed.
pub fn of_dependency(lines: &[Line<'_>], cause: &Cause) -> Option<String> {
    if cause.rank < Rank::Crash {
        return None;
    }
    let (above, below) = lines.split_at_checked(cause.at + 1)?;
    under_npm(above).or_else(|| under_pip(above).or_else(|| under_mix(below)).map(str::to_owned))
}

/// npm names the folder of a failed install script, and then quotes its output.
fn under_npm(above: &[Line<'_>]) -> Option<String> {
    let mut report = above.iter().rev().take(REACH).take_while(|line| line.tag == Tag::Npm);
    match libraries::home_of(report.find_map(|line| line.text.strip_prefix("path "))?) {
        Home::Package(name) => Some(name),
        _ => None,
    }
}

/// pip builds the project's own wheel in the same words, but it only collects what it has to fetch.
fn under_pip<'a>(above: &[Line<'a>]) -> Option<&'a str> {
    let mut report = above.iter().rev().take(REACH).take_while(|line| line.indent > 0);
    let name = report.find_map(|line| line.text.strip_prefix("× Building wheel for "))?.before(" ");
    let collects_it = |line: &Line<'_>| {
        let rest = line.text.strip_prefix("Collecting ").and_then(|wanted| wanted.strip_prefix(name));
        rest.is_some_and(|rest| !rest.starts_with(|next| is_word(next) || next == '-'))
    };
    above.iter().any(collects_it).then_some(name)
}

fn under_mix<'a>(below: &[Line<'a>]) -> Option<&'a str> {
    let notice = below.iter().take(REACH).find_map(|line| line.text.strip_prefix("could not compile dependency :"))?;
    Some(notice.before(","))
}

//! Tells whose code was running when an exception was raised.

mod builds;
pub mod libraries;

pub use self::builds::sign_of_isolation;
use self::libraries::Home;
use super::cause::{Cause, Rank};
use super::files;
use crate::base::lines::{Line, Tag};
use crate::base::scan::{Scan, located};

/// How many lines from the key line a trace, or the report of a build, may reach.
const REACH: usize = 150;
/// How many lines of a long message may stand between an exception and its frames.
const LONGEST_GAP: usize = 6;

/// A frame of the JVM names a class and no folder.
const JVM_RUNTIME: &[&str] = &["at java.", "at jdk.", "at sun."];
const JVM_TOOLS: &[&str] = &["org.gradle", "org.apache.maven", "com.sun.tools", "com.android.build", "lombok"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Site {
    /// The project's own code, or the output does not say.
    Project,
    /// A library that the project's code had called.
    CalledLibrary,
    /// This tool or dependency, with none of the project's code in the trace but an import.
    Dependency(String),
    /// A package's build script, in an environment that holds nothing of the project's.
    IsolatedBuild,
}

enum Owner {
    Project,
    /// The project's code, at a line that only loads a module.
    Import,
    Package(String),
}

pub fn of(lines: &[Line<'_>], cause: &Cause) -> Site {
    let Some(line) = lines.get(cause.at) else { return Site::Project };
    if cause.in_isolated_build {
        return Site::IsolatedBuild;
    }
    if let Some(name) = builds::of_dependency(lines, cause) {
        return Site::Dependency(name);
    }
    let owners = python_owners(lines, cause).unwrap_or_else(|| owners_around(lines, cause.at));
    if owners.is_empty()
        && let Some(Owner::Package(name)) = stated_place(lines, cause).and_then(owner_of_place)
    {
        return Site::Dependency(name);
    }
    let has_own_frame = owners.iter().any(|owner| matches!(owner, Owner::Project));
    match owners.into_iter().next() {
        Some(Owner::Package(_)) if files::names_own_source(line.text) => Site::Project,
        Some(Owner::Package(_)) if has_own_frame => Site::CalledLibrary,
        Some(Owner::Package(name)) => Site::Dependency(name),
        // npm keeps the trace of its own crash in its log.
        None if line.tag == Tag::Npm && cause.rank == Rank::Message => Site::Dependency("npm".to_owned()),
        _ => Site::Project,
    }
}

/// Where a compiler's error or a panic says that it arose.
fn stated_place<'a>(lines: &[Line<'a>], cause: &Cause) -> Option<&'a str> {
    let mut around = lines[cause.at.saturating_sub(1)..].iter().take(3).map(|line| line.text);
    let marked = around.find_map(|text| text.after(" panicked at ").or_else(|| text.strip_prefix("--> ")));
    let leading = || located(lines[cause.at].text).filter(|_| cause.rank == Rank::Diagnostic).map(|(path, _)| path);
    marked.or_else(leading)
}

/// Innermost first. None unless a traceback ends in the cause.
fn python_owners(lines: &[Line<'_>], cause: &Cause) -> Option<Vec<Owner>> {
    let is_frame = |index: &usize| lines[*index].text.starts_with("File \"");
    (cause.at.saturating_sub(LONGEST_GAP)..cause.at).find(is_frame)?;
    let earliest = cause.at.saturating_sub(REACH);
    let heading = (earliest..cause.at).rfind(|&index| lines[index].text.starts_with("Traceback (most"));
    // The callers of a chained exception's root are listed with the exceptions after it.
    let frames = (heading.unwrap_or(earliest)..cause.at).rev().chain(cause.at..cause.end).filter(is_frame);
    let mut owners = Vec::new();
    for index in frames {
        let Some(path) = libraries::path_for_python_frame(lines, index) else { continue };
        let is_launcher = !path.ends_with(".py") && path.has_any(&["/bin/", "\\Scripts\\"]) || path.contains(".exe\\");
        let only_imports =
            lines.get(index + 1).is_some_and(|source| source.text.starts_with_any(&["import ", "from "]));
        match owner_of_place(path) {
            _ if is_launcher => {}
            Some(Owner::Project) if only_imports => owners.push(Owner::Import),
            owner => owners.extend(owner),
        }
    }
    // The project's frames come first in a traceback, so they may be what was cut off.
    owners.extend(heading.is_none().then_some(Owner::Project));
    Some(owners)
}

/// Innermost first, where the frames follow the exception. Node.js also names the place above it, and Ruby in it.
fn owners_around(lines: &[Line<'_>], at: usize) -> Vec<Owner> {
    let is_bare_place =
        |line: &&Line<'_>| located(line.text.trim_start_matches("file://")).is_some_and(|(_, rest)| rest.is_empty());
    let above = lines[at.saturating_sub(3)..at].iter().filter(is_bare_place).map(|line| line.text);
    let within = lines[at].text.split_once(":in ").map(|(place, _)| place);
    let is_frame = |line: &Line<'_>| line.is_frame() || line.indent > 0 && line.text.contains(".go:");
    let mut frames = Vec::new();
    let mut gap = 0;
    for line in lines.iter().skip(at + 1).take(REACH) {
        gap = if is_frame(line) || line.is_source() { 0 } else { gap + 1 };
        if gap > LONGEST_GAP {
            break;
        }
        frames.extend(is_frame(line).then_some(line.text));
    }
    above.chain(within).chain(frames).filter_map(owner_of_frame).collect()
}

fn owner_of_frame(frame: &str) -> Option<Owner> {
    if frame.has_any(&[".java:", ".kt:", ".groovy:"]) {
        return match JVM_TOOLS.iter().find(|tool| frame.contains(**tool)) {
            Some(tool) => Some(Owner::Package((*tool).to_owned())),
            None => (!frame.starts_with_any(JVM_RUNTIME)).then_some(Owner::Project),
        };
    }
    let has_a_line_number = frame.split(':').skip(1).any(|part| part.after_number().is_some());
    if has_a_line_number { owner_of_place(frame) } else { None }
}

/// None for the language's own code, which is in every trace.
fn owner_of_place(place: &str) -> Option<Owner> {
    match libraries::home_of(place) {
        Home::Package(name) => Some(Owner::Package(name)),
        Home::Runtime => None,
        Home::Doubtful | Home::Project => Some(Owner::Project),
    }
}

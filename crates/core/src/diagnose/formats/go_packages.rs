//! The `go` command's complaints about a package that it cannot load or run.

use super::{following, preceding};
use crate::base::lines::Line;
use crate::base::scan::Scan;
use crate::diagnose::cause::{Cause, Rank};
use crate::diagnose::{Stack, caches};

const COMPLAINTS: &[&str] = &["build constraints exclude all Go files", "no Go files in ", "no non-test Go files in "];
/// What `go: ` starts when nothing is wrong.
const PROGRESS: &[&str] =
    &["downloading", "finding", "found", "added", "upgraded", "extracting", "creating", "warning", "to add"];

/// A cycle of imports, or a line that `go` signs.
pub fn about_modules(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let text = lines[at].text;
    if text.ends_with("import cycle not allowed") {
        return Some(Cause::new(Rank::Diagnostic, lines, at, "import cycle not allowed").of(Stack::Go));
    }
    let message = text.strip_prefix("go: ")?;
    // A chain of imports leads to the package at fault, and to what is wrong with it.
    if message.ends_with_any(&[" imports", " requires", " tested by"])
        && let Some((last, _)) = following(lines, at, 20).take_while(|(_, line)| line.indent > 0).last()
        && lines[last].text.contains(": ")
    {
        return Some(Cause::line(Rank::Message, lines, last).citing(at).of(Stack::Go));
    }
    (!message.starts_with_any(PROGRESS)).then(|| Cause::new(Rank::Message, lines, at, message).of(Stack::Go))
}

pub fn unlabelled(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let text = lines[at].text;
    let is_of_build_folder = text.contains("go-build");
    let cause = if is_of_build_folder && text.ends_with(": exec format error") {
        // The program's name is only that of the first package.
        Cause::new(Rank::Message, lines, at, "go-build: exec format error")
    } else if text.has_any(COMPLAINTS) || is_of_build_folder && caches::denied(text).is_some() {
        Cause::line(Rank::Message, lines, at)
    } else {
        return None;
    };
    Some(cause.of(Stack::Go))
}

/// `FAIL pkg [setup failed]` only sums up what stands under the package's heading above it.
pub fn above_verdict(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let text = lines[at].text;
    if !text.starts_with("FAIL") || !text.ends_with_any(&["[setup failed]", "[build failed]"]) {
        return None;
    }
    let mut section =
        preceding(lines, at, 12).take_while(|(_, line)| !line.text.starts_with_any(&["FAIL", "ok ", "? "]));
    let (heading, _) = section.find(|(_, line)| line.text.starts_with("# "))?;
    // A chain of imports may lead up to the complaint.
    let is_step = |text: &str| text.starts_with_any(&["package ", "imports "]) && text.split(' ').count() == 2;
    let complaint = (heading + 1..at).find(|&index| !is_step(lines[index].text))?;
    Some(Cause::line(Rank::Phrase, lines, complaint).of(Stack::Go))
}

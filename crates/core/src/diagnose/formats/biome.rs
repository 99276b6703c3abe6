//! Biome, whose message stands below a heading that names the file and the rule.

use super::following;
use crate::base::lines::Line;
use crate::base::scan::Scan;
use crate::diagnose::Stack;
use crate::diagnose::cause::{Cause, Rank};

const ERROR_MARKS: &[&str] = &["× ", "✖ "];
const UNFORMATTED: &[&str] = &["Formatter would have printed", "File content differs from formatting output"];

pub fn read(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let Some(title) = title(&lines[at]) else { return headless(lines, at) };
    let marked = lines.get(at + 1).filter(|line| line.indent > 0)?.text;
    let (rank, message) = match marked.strip_any(ERROR_MARKS) {
        Some(message) if is_closing(message) => return Some(Cause::line(Rank::Wrapper, lines, at + 1)),
        Some(message) => (Rank::Diagnostic, message),
        None => {
            let message = marked.strip_any(&["! ", "⚠ ", "i ", "ℹ "])?;
            let fails = marked.starts_with(['!', '⚠']) && fails_on_warnings(lines, at);
            (if fails { Rank::Diagnostic } else { Rank::LastLine }, message)
        }
    };
    let end = following(lines, at, usize::MAX).take_while(|(_, line)| line.indent > 1).count() + at;
    let key_line = format!("{}: {message}", title.before("  "));
    let cause = Cause { key_line, vague: rank == Rank::LastLine, ..Cause::new(rank, lines, at + 1, message) };
    Some(cause.citing(at).through(end).of(Stack::Node))
}

/// `src/a.ts:3:9 lint/style/useConst  FIXABLE  ━━━`, which some editors' terminals get with ` at ` in front.
fn title<'a>(line: &Line<'a>) -> Option<&'a str> {
    let title = line.text.strip_suffix("━━━")?.trim_end_matches(['━', ' ']);
    Some(title.strip_prefix("at ").unwrap_or(title)).filter(|title| !title.is_empty())
}

/// The messages that are known without their heading, which `tail` or `grep` has cut off.
fn headless(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let message = lines[at].text.strip_any(ERROR_MARKS)?;
    if is_closing(message) {
        return Some(Cause::line(Rank::Wrapper, lines, at));
    }
    message.starts_with_any(UNFORMATTED).then(|| Cause::new(Rank::Diagnostic, lines, at, message).of(Stack::Node))
}

fn is_closing(message: &str) -> bool {
    message.starts_with_any(&["Some errors were emitted while ", "Some warnings were emitted while "])
}

fn fails_on_warnings(lines: &[Line<'_>], at: usize) -> bool {
    let closing = following(lines, at, 500).find_map(|(_, line)| line.text.strip_any(ERROR_MARKS));
    closing.is_some_and(|message| message.starts_with("Some warnings were emitted while "))
}

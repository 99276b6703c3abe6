//! Cuts the output down: to a context for rules and people, and to an excerpt that may be shared.

use super::cause::Cause;
use super::{boxes, ci_log, formats, identity};
use crate::base::lines::{self, Line};
use crate::base::scan::Scan;
use crate::base::text;
use crate::redact::personal;

const LONGEST_CONTEXT: usize = 4000;
const LONGEST_CONTEXT_LINE: usize = 700;
const LONGEST_EXCERPT: usize = 600;
/// How many frames are kept of the start of a trace. Of its end, one is.
const FIRST_FRAMES: usize = 4;

/// Starts an excerpt that is the identity itself, for an error whose own lines are too long or too scattered.
pub const IDENTITY_MARK: &str = "error ≡ ";

/// The lines nearest to the key line, twice as many below as above. A long stack trace keeps only its ends.
pub fn context(lines: &[Line<'_>], at: usize) -> String {
    let is_frame = |index: usize| lines.get(index).is_some_and(|line| line.text.starts_with_any(&["at ", "from "]));
    let is_deep_in_trace = |index: usize| index >= FIRST_FRAMES && (index - FIRST_FRAMES..=index + 1).all(is_frame);
    let is_shown = |index: &usize| !is_deep_in_trace(*index);
    let shown = |index: usize| lines[index].whole.first_bytes(LONGEST_CONTEXT_LINE);
    let (mut above, mut below) = ((0..at).rev().filter(is_shown), (at..lines.len()).filter(is_shown));
    let (mut kept, mut size) = (Vec::new(), 0);
    'growing: loop {
        let nearest = [below.next(), below.next(), above.next()];
        if nearest == [None; 3] {
            break;
        }
        for index in nearest.into_iter().flatten() {
            size += shown(index).len() + 1;
            if size > LONGEST_CONTEXT {
                break 'growing;
            }
            kept.push(index);
        }
    }
    kept.sort_unstable();
    kept.into_iter().map(shown).collect::<Vec<_>>().join("\n")
}

/// The lines that the cause was read from, if they alone give the same identity.
pub fn shareable(lines: &[Line<'_>], cause: &Cause, identity: &str) -> String {
    let mut cited = cause.evidence.clone();
    cited.push(cause.at);
    cited.sort_unstable();
    cited.dedup();
    let quoted: Vec<_> =
        cited.iter().filter_map(|&index| Some(personal::scrub_error(lines.get(index)?.whole))).collect();
    let quoted = quoted.join("\n");
    let quoted = text::clip(&quoted, LONGEST_EXCERPT);
    let again = formats::root_cause(ci_log::failed_part(&boxes::opened(lines::split(&quoted))));
    if identity::of(&again) == identity { quoted.into_owned() } else { format!("{IDENTITY_MARK}{identity}") }
}

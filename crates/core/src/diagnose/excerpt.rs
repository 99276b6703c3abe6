//! Cuts the output down: to a context for rules and people, and to an excerpt that may be shared.

use super::cause::Cause;
use super::{formats, identity, window};
use crate::base::lines::{self, Line};
use crate::base::scan::{Scan, is_word};
use crate::base::text;

const LONGEST_CONTEXT: usize = 4000;
const LONGEST_CONTEXT_LINE: usize = 700;
const LONGEST_EXCERPT: usize = 600;

/// Starts an excerpt that is the identity itself, for an error whose own lines are too long or too scattered.
pub const IDENTITY_MARK: &str = "error ≡ ";

/// The lines nearest to the key line, twice as many below as above. A long stack trace keeps only its ends.
pub fn context(lines: &[Line<'_>], at: usize) -> String {
    let is_frame = |index: usize| lines.get(index).is_some_and(|line| line.text.starts_with_any(&["at ", "from "]));
    let is_shown = |index: &usize| *index < 4 || !(index - 4..=index + 1).all(is_frame);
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
    let quoted: Vec<_> = cited.iter().filter_map(|&index| Some(impersonal(lines.get(index)?.whole))).collect();
    let quoted = quoted.join("\n");
    let quoted = text::clip(&quoted, LONGEST_EXCERPT);
    let again = formats::root_cause(window::failing_step(&lines::split(&quoted)));
    if identity::of(&again) == identity { quoted.into_owned() } else { format!("{IDENTITY_MARK}{identity}") }
}

/// The text with `~` for each home folder, without the user names in temporary folders and addresses, and without
/// invisible characters.
pub fn impersonal(text: &str) -> String {
    let mut text: String = text.chars().filter(|&c| c == '\t' || !text::is_invisible(c)).collect();
    for homes in ["/home/", "/Users/", "\\\\Users\\\\", "\\Users\\", "\\users\\", "/var/folders/", "/pytest-of-"] {
        if text.contains(homes) {
            text = without_homes(&text, homes);
        }
    }
    if text.contains('@') { without_accounts(&text) } else { text }
}

fn without_homes(text: &str, homes: &str) -> String {
    let ends_path = |c: char| c.is_whitespace() || "'\"`‘’“”()<>[],;=".contains(c);
    let mut clean = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once(homes) {
        clean.push_str(before);
        let lead = clean.rsplit(ends_path).next().unwrap_or("");
        // `pages/home/index.ts` is a folder of the project.
        if homes == "/home/"
            && !lead.is_empty()
            && !lead.starts_with('/')
            && !lead.ends_with([':', '/'])
            && !lead.starts_with(['-', '\\'])
        {
            clean.push_str(homes);
            rest = after;
            continue;
        }
        // A drive or a mount point in front is part of the home folder.
        let drive = lead.ends_with(':')
            && (lead.len() == 2 || lead.len() > 2 && matches!(lead.as_bytes()[lead.len() - 3], b':' | b'/'))
            && lead.is_ascii();
        let mount = if lead.starts_with('/') && !lead.contains(':') { lead.len() } else { 0 };
        clean.truncate(clean.len() - if drive { 2 } else { mount });
        clean.push('~');
        let folder = after.split(['/', '\\']).next().unwrap_or("");
        let spaced_name = homes.contains("sers")
            && folder.len() < after.len().min(40)
            && !folder.ends_with(' ')
            && folder.chars().all(|c| is_word(c) || " .-".contains(c))
            && folder.split(' ').count() <= 3;
        let name = if spaced_name { folder } else { folder.split(|c| ends_path(c) || c == ':').next().unwrap_or("") };
        rest = &after[name.len()..];
    }
    clean + rest
}

/// `sam@host` becomes `user@host`. In `react@18` and `pkg@latest` the name is a package's.
fn without_accounts(text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('@') {
        let kept = before.trim_end_matches(|c: char| is_word(c) || ".+-".contains(c));
        let host = after.split(|c: char| !is_word(c) && !".-".contains(c)).next().unwrap_or("");
        let is_host = host.starts_with(char::is_alphabetic)
            && host.contains(['.', '-'])
            && host.strip_prefix('v').and_then(Scan::after_number).is_none();
        let is_account = is_host && kept.len() < before.len() && !before.ends_with("git");
        clean.push_str(if is_account { kept } else { before });
        clean.push_str(if is_account { "user@" } else { "@" });
        rest = after;
    }
    clean + rest
}

//! Finds the advice that the failing tool printed itself.

use crate::text;

const MAX_HINT: usize = 170;

/// Where a suggested spelling starts.
const SUGGESTIONS: [&str; 8] = [
    "did you mean",
    "perhaps you meant",
    "maybe you meant",
    "the most similar command",
    "a similar name",
    "a similar subcommand",
    "a similar argument",
    "with a similar name",
];
const LABELS: [&str; 5] = ["help: ", "hint: ", "tip: ", "note: try ", "suggestion: "];
/// Advice that destroys something, lifts a safeguard or only points at more reading is not passed on.
const UNWANTED: &str = "--force,force push,--no-verify,--hard,rm -,sudo ,--break-system,--insecure,| sh,| bash,\
    legacy-peer,unsafe,see ,http,--help,for more,--explain,backtrace,disable this,#[allow";

/// The tool's spelling suggestion, or else its first labelled hint, as one short line.
pub fn find(context: &str) -> Option<String> {
    let folded = context.to_ascii_lowercase();
    let line_start = |at: usize| folded[..at].rfind('\n').map_or(0, |end| end + 1);
    let label_on_line = |at: usize| {
        let start = line_start(at);
        LABELS.iter().find_map(|label| Some(start + folded[start..at].find(label)? + label.len()))
    };
    let suggestions =
        SUGGESTIONS.iter().filter_map(|words| folded.find(words)).map(|at| label_on_line(at).unwrap_or(at));
    let labelled = LABELS.iter().filter_map(|label| Some(folded.find(label)? + label.len()));
    // What follows a second error is about that one.
    let end = folded
        .match_indices("\nerror[")
        .find(|(at, _)| folded[..*at].contains("error["))
        .map_or(folded.len(), |(at, _)| at);
    suggestions.chain(labelled).filter(|&start| start < end).map(|start| read(&context[start..end])).find(|hint| {
        let hint = hint.to_ascii_lowercase();
        hint.len() > 8 && !UNWANTED.split(',').any(|words| hint.contains(words))
    })
}

/// The rest of the line, with the name or the line of code that it introduces.
fn read(text: &str) -> String {
    let mut lines = text.lines().map(str::trim);
    let first = lines.next().unwrap_or("");
    let mut following = lines.filter(|line| !line.is_empty()).take(5).peekable();
    let introduces = [" is", " are", "this?", "these?", ":", "mean?"].iter().any(|end| first.ends_with(end));
    let sequel = match following.peek() {
        Some(&"|") => following.find_map(suggested_code),
        Some(&next) if introduces => Some(next),
        _ => None,
    };
    let hint = sequel.map_or(first.to_owned(), |sequel| format!("{}: {sequel}", first.trim_end_matches(':')));
    text::one_line(&hint, MAX_HINT)
}

/// The code in `12 | code`, `12 + code` or `12 ~ code`, as rustc shows a suggested change.
fn suggested_code(line: &str) -> Option<&str> {
    let rest = line.trim_start_matches(|character: char| character.is_ascii_digit());
    let code =
        rest.strip_prefix(' ').filter(|_| rest.len() < line.len())?.trim_start().strip_prefix(['|', '+', '~'])?;
    Some(code.trim()).filter(|code| !code.is_empty())
}

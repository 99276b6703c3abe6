//! PHPUnit. A test's name is `Class::method`, with the name of its data set. TestDox shows only its own sentences, so
//! there the name is `Class::Sentence`.

use super::mention::Mention;
use super::runs::Runs;
use super::shapes::{block, body, first_detail, is_exception, numbered};
use super::tally::{Words, count};
use crate::base::lines::Line;
use crate::base::scan::{Scan, is_word};
use crate::steps::reports::{Counts, Reader, Report, Verdict};

pub(super) const READER: Reader = Reader {
    format: "phpunit",
    marks: &["PHPUnit ", "Assertions: ", " assertion", "FAILURES!", "ERRORS!", "No tests executed!", "Test::"],
    read,
};

const WORDS: Words =
    Words { failed: &["Failures", "Errors"], skipped: &["Skipped", "Incomplete"], total: &["Tests"], ..Words::NONE };

enum Kind<'a> {
    Start,
    /// `There were 2 failures:`, `There was 1 skipped test:` and the like.
    Section {
        tells_of_failures: bool,
    },
    Heading(&'a str),
    /// `FAILURES!` or `OK, but …`, above the counts.
    Result {
        has_failed: bool,
    },
    Summary(Counts),
}

fn read(lines: &[Line<'_>]) -> Vec<Report> {
    let mut runs = Runs::new(READER.format);
    let (mut among_failures, mut class) = (None, None);
    for (at, line) in lines.iter().enumerate() {
        match classify(line) {
            Some(Kind::Start) => {
                runs.start(at);
                among_failures = None;
            }
            Some(Kind::Section { tells_of_failures }) => among_failures = Some(tells_of_failures),
            Some(Kind::Heading(name)) => {
                let details = block(lines, at, |line| classify(line).is_none());
                let reason = first_detail(lines, &details);
                // Skipped and risky tests are listed the same way, so without its section only the reason tells.
                let is_failure = |reason: &str| reason.starts_with("Failed asserting ") || is_exception(reason);
                if among_failures.unwrap_or_else(|| reason.is_none_or(is_failure)) {
                    runs.fail(Mention::new(name, details).because(reason));
                }
            }
            Some(Kind::Result { has_failed: true }) => runs.break_down(at),
            Some(Kind::Result { has_failed: false }) => {}
            Some(Kind::Summary(counts)) => {
                runs.sum_up(at..at + 1, counts);
                (among_failures, class) = (None, None);
            }
            None if line.whole == "No tests executed!" => runs.conclude(at..at + 1, Verdict::Open, None),
            None => match (line.whole.strip_prefix(" ✘ "), class) {
                (Some(sentence), Some(class)) => runs.fail(in_testdox(lines, at, class, sentence)),
                _ if runs.is_under_way() => class = testdox_class(line).or(class),
                _ => {}
            },
        }
    }
    runs.reports()
}

fn classify<'a>(line: &Line<'a>) -> Option<Kind<'a>> {
    let text = line.whole;
    if let Some(version) = text.strip_prefix("PHPUnit ") {
        return (version.after_number().is_some() && version.ends_with("contributors.")).then_some(Kind::Start);
    }
    if let Some(what) = text.strip_any(&["There was ", "There were "]) {
        let what = what.after_number()?.strip_suffix(':')?;
        return Some(Kind::Section {
            tells_of_failures: matches!(what, " failure" | " failures" | " error" | " errors"),
        });
    }
    if let Some((_, test)) = numbered(text) {
        let (class, method) = test.split_once("::")?;
        // The values of a data set follow its name.
        let name = if method.contains(" with data set ") { test.before(" (") } else { test };
        return is_class(class).then_some(Kind::Heading(name));
    }
    if let Some(list) = text.strip_prefix("OK (") {
        let (tests, _) = list.strip_suffix(')')?.split_once(", ").filter(|(_, rest)| rest.contains(" assertion"))?;
        return count(tests).map(|(passed, _)| Kind::Summary(Counts { passed, ..Counts::default() }));
    }
    if text.starts_with("Tests: ") && text.contains(", Assertions: ") {
        // Each version counts further kinds of notice.
        let parts = text.strip_suffix('.')?.split(", ").filter(|part| WORDS.add_up([*part]).is_some());
        return WORDS.add_up(parts).map(Kind::Summary);
    }
    let has_failed = matches!(text, "FAILURES!" | "ERRORS!");
    (has_failed || text.starts_with("OK, but ")).then_some(Kind::Result { has_failed })
}

fn is_class(text: &str) -> bool {
    text.starts_with(char::is_uppercase) && text.chars().all(|c| is_word(c) || c == '\\')
}

/// `Cart (Shop\Cart)`, or only `Cart` outside a namespace.
fn testdox_class<'a>(line: &Line<'a>) -> Option<&'a str> {
    let class = line.whole.strip_suffix(')').and_then(|text| text.after(" (")).unwrap_or(line.whole);
    is_class(&class.replace(' ', "")).then_some(class)
}

fn in_testdox(lines: &[Line<'_>], at: usize, class: &str, sentence: &str) -> Mention {
    const MARGIN: [char; 6] = ['│', '┐', '├', '┴', '╵', ' '];
    let details = block(lines, at, |line| line.text.starts_with(MARGIN));
    let reason =
        body(lines, &details).iter().map(|line| line.text.trim_start_matches(MARGIN)).find(|text| !text.is_empty());
    Mention::new(format!("{class}::{sentence}"), details).because(reason)
}

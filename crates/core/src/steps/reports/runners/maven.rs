//! Maven's Surefire and Failsafe. A test's name is `Class.method`, as in the closing list, which has no package and no
//! parameters. The build's result is the last word, so a build that ran no goal for tests is read too.

use std::collections::HashSet;

use super::mention::Mention;
use super::parts::{grouped, joined};
use super::runs::Runs;
use super::shapes::{block, first_detail};
use super::tally::Words;
use crate::base::lines::{Line, Tag};
use crate::base::scan::{Scan, is_word};
use crate::steps::reports::{Counts, Reader, Report, Verdict};

pub(super) const READER: Reader = Reader {
    format: "maven",
    marks: &["Tests run: ", " <<< ", "] BUILD ", "Failed to execute goal ", "] Failures:", "] Errors:"],
    read,
};

const WORDS: Words = Words {
    failed: &["Failures", "Errors"],
    skipped: &["Skipped"],
    total: &["Tests run"],
    ignored: &["Flakes"],
    ..Words::NONE
};

#[derive(Clone, Copy, PartialEq)]
enum List {
    Failures,
    Flakes,
}

enum Kind<'a> {
    /// The counts of one class.
    Class(Counts),
    /// `shop.CartTest.addsUp -- Time elapsed: 0.01 s <<< FAILURE!`.
    Heading(&'a str),
    List(List),
    /// The counts of one module.
    Module(Counts),
    NoTests,
    Build(Verdict),
    GoalFailed,
}

fn read(lines: &[Line<'_>]) -> Vec<Report> {
    let mut parts = Runs::new(READER.format);
    let (mut list, mut has_idle_module) = (None, false);
    for (at, line) in lines.iter().enumerate() {
        let Some(kind) = classify(line) else {
            match list.or(is_surely_listed(line).then_some(List::Failures)) {
                Some(List::Failures) => listed(lines, at).into_iter().for_each(|mention| parts.fail(mention)),
                Some(List::Flakes) if line.indent <= 1 => parts.withdraw(&name(line.text)),
                _ => {}
            }
            continue;
        };
        list = None;
        match kind {
            Kind::Class(Counts { failed: 0, .. }) => parts.progress(at),
            Kind::Class(_) => parts.break_down(at),
            Kind::Heading(test) => {
                let details = block(lines, at, |line| line.tag == Tag::None && classify(line).is_none());
                let reason = first_detail(lines, &details);
                parts.fail(Mention::new(name(test), details).because(reason));
            }
            Kind::List(kind) => list = Some(kind),
            Kind::Module(counts) => {
                if counts.failed == 0 && line.text.contains("Flakes") && parts.is_under_way() {
                    parts.confirm(HashSet::new());
                }
                has_idle_module |= counts.passed == 0;
                parts.sum_up(at..at + 1, counts);
            }
            Kind::NoTests => has_idle_module = true,
            Kind::Build(verdict) => {
                let is_idle = std::mem::take(&mut has_idle_module) && verdict == Verdict::Passed;
                parts.conclude(at..at + 1, if is_idle { Verdict::Open } else { verdict }, None);
            }
            Kind::GoalFailed => parts.trail_failure(at),
        }
    }
    let last_line = |part: &Report| classify(&lines[part.lines.end - 1]);
    let goes_on = |last: &Report, next: &Report| {
        let ends_build = |part| matches!(last_line(part), Some(Kind::Build(_) | Kind::GoalFailed));
        !ends_build(last) && (last.verdict != Verdict::Failed || (ends_build(next) && next.counts.is_none()))
    };
    grouped(parts.reports(), goes_on).into_iter().filter_map(joined).collect()
}

fn classify<'a>(line: &Line<'a>) -> Option<Kind<'a>> {
    let text = line.text;
    let is_logged = line.tag != Tag::None;
    if line.indent > usize::from(is_logged) {
        return None;
    }
    if text.starts_with("Tests run: ") {
        let counts = WORDS.read(text.before(", Time elapsed: "))?;
        return Some(if text.contains("Time elapsed") { Kind::Class(counts) } else { Kind::Module(counts) });
    }
    if text.ends_with_any(&["<<< FAILURE!", "<<< ERROR!"]) && text.starts_with(char::is_alphabetic) {
        let test = text.split_once(" Time elapsed: ")?.0.trim_end_matches([' ', '-']);
        return (!test.before("(").contains(':')).then_some(Kind::Heading(test));
    }
    match text {
        "Failures:" | "Errors:" if is_logged => Some(Kind::List(List::Failures)),
        "Flakes:" => Some(Kind::List(List::Flakes)),
        _ if !is_logged => None,
        "No tests to run." | "Tests are skipped." => Some(Kind::NoTests),
        "BUILD SUCCESS" => Some(Kind::Build(Verdict::Passed)),
        "BUILD FAILURE" => Some(Kind::Build(Verdict::Failed)),
        _ => (line.tag == Tag::Error && text.starts_with("Failed to execute goal ")).then_some(Kind::GoalFailed),
    }
}

/// An entry of the closing list, whose heading may have been cut off.
fn is_surely_listed(line: &Line<'_>) -> bool {
    let is_entry = |(test, rest): (&str, &str)| {
        let is_method = test.starts_with(char::is_uppercase) && test.contains('.') && !test.contains([' ', '/']);
        is_method && !test.ends_with_any(&[".java", ".kt", ".scala", ".groovy"]) && rest.after_number().is_some()
    };
    line.tag == Tag::Error && line.indent == 3 && line.text.split_once(':').is_some_and(is_entry)
}

/// `CartTest.addsUp:6->helper:9 message`, or `CartTest.addsUp » Exception message`.
fn listed(lines: &[Line<'_>], at: usize) -> Option<Mention> {
    let text = Some(lines[at].text).filter(|text| lines[at].tag == Tag::Error && !text.starts_with("Run "))?;
    let position = text.match_indices(':').find(|(at, _)| text[at + 1..].after_number().is_some());
    let end = position.map(|(at, _)| at).filter(|&at| !text[..at].contains(['»', '"', '<'])).or_else(|| text.find(' '));
    let (test, rest) = text.split_at(end.unwrap_or(text.len()));
    let reason = rest.after(" ").map(|reason| reason.trim_start_matches("» "));
    Some(
        Mention::new(name(test), block(lines, at, |line| line.tag == Tag::None && classify(line).is_none()))
            .briefly_because(reason),
    )
}

/// From `shop.CartTest.addsUp(int)[2]`, `addsUp(shop.CartTest)`, or `CartTest>BaseTest.addsUp`.
fn name(test: &str) -> String {
    let head = test.split(['(', '[', '{']).next().unwrap_or(test);
    let class_after = test.after("(").filter(|_| !head.contains('.')).map(|rest| rest.before(")"));
    let path = class_after.map_or_else(|| head.to_owned(), |class| format!("{class}.{head}"));
    let is_package = |part: &&str| part.starts_with(char::is_lowercase) && part.chars().all(is_word);
    let own: Vec<&str> = path.split('.').skip_while(is_package).map(|part| part.before(">")).collect();
    if own.is_empty() { path } else { own.join(".") }
}

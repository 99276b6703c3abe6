//! Test runners that print a heading for each failed test, and the reason below it.

use super::exceptions::{self, is_assertion, thrown};
use super::{compilers, following, runtimes};
use crate::base::lines::{Line, Tag, text_at};
use crate::base::scan::{Scan, located};
use crate::diagnose::cause::{Cause, Rank};
use crate::diagnose::{Stack, stack};

struct Heading<'a> {
    test: &'a str,
    stack: Option<Stack>,
    /// How many lines below the heading the reason may be.
    reach: usize,
    wording: Wording,
}

/// What is taken for the reason below a heading.
#[derive(PartialEq)]
enum Wording {
    Known,
    /// The reason follows at once, even if it has no known form.
    Any,
}

/// Why a test failed.
struct Reason {
    cause: Cause,
    /// As a failed assertion is, and a missing module is not. The test's name is then part of the identity.
    is_peculiar_to_test: bool,
}

impl Reason {
    fn peculiar(cause: Cause) -> Self {
        Self { cause, is_peculiar_to_test: true }
    }

    fn general(cause: Cause) -> Self {
        Self { cause, is_peculiar_to_test: false }
    }
}

pub fn read(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let Some(heading) = heading(&lines[at]) else { return listed(lines, at) };
    let is_numbered = lines[at].text.after_number().is_some();
    let body = || following(lines, at, heading.reach).take_while(|(_, line)| self::heading(line).is_none());
    let reason = body().find_map(|(index, _)| reason(lines, index)).or_else(|| {
        let (index, line) = body().take(3).find(|(_, line)| heading.wording == Wording::Any && is_reason(line))?;
        let message = located(line.text).map_or(line.text, |(_, rest)| rest);
        Some(Reason::peculiar(Cause::new(Rank::Diagnostic, lines, index, message)))
    });
    let Some(Reason { mut cause, is_peculiar_to_test }) = reason else {
        // Without a reason, a numbered line could be of any list.
        return (!is_numbered).then(|| Cause::new(Rank::Message, lines, at, heading.test));
    };
    if cause.message.is_empty() || cause.message.ends_with(':') && cause.end == cause.at {
        let next = cause.at + 1;
        cause = if next < lines.len() { cause.continued(next, lines[next].text) } else { cause };
    }
    cause.stack = heading.stack.or(cause.stack);
    let whole_suite = heading.test == "Test suite failed to run";
    // Jest reads source through its own transforms, so the same message from Node has another cure.
    if whole_suite && cause.message.starts_with("SyntaxError") {
        cause = cause.detailed(at, "jest");
    }
    if (is_peculiar_to_test || cause.vague) && !whole_suite {
        // Summaries and other reporters leave out the class of an assertion.
        if let Some(message) =
            cause.message.after(": ").filter(|_| thrown(&cause.message).is_some() && is_assertion(&cause.message))
        {
            cause.message = message.to_owned();
        }
        cause = Cause { vague: false, ..cause.detailed(at, method_name(heading.test)) };
        // Mocha spreads the name over several lines, and ends it with a colon.
        if is_numbered && text_at(lines, cause.at - 1).ends_with(':') && cause.at - 1 > at {
            let last = cause.at - 1;
            cause = cause.detailed(last, lines[last].text);
        }
    }
    Some(Cause { rank: Rank::Diagnostic, ..cause.citing(at) })
}

fn reason(lines: &[Line<'_>], at: usize) -> Option<Reason> {
    const ASSERTIONS: &[&str] = &[
        "expect(",
        "Failed asserting",
        "Assert.",
        "Assertion with",
        "Expected ",
        "Expected:",
        "Expectation failed",
        "thrown: ",
    ];
    let text = lines[at].text;
    if text.starts_with("Failure/Error:") {
        return Some(rspec(lines, at));
    }
    if text.starts_with_any(ASSERTIONS) {
        return Some(Reason::peculiar(Cause::line(Rank::Diagnostic, lines, at)));
    }
    // TAP gives the reason as a YAML field, in quotes or as a block.
    if let Some(value) = text.strip_prefix("error: ").filter(|value| value.starts_with(['\'', '"', '|'])) {
        let index = if value.starts_with('|') && at + 1 < lines.len() { at + 1 } else { at };
        let message = if index == at { value } else { lines[index].text };
        return Some(Reason::peculiar(Cause::new(Rank::Diagnostic, lines, index, message).citing(at)));
    }
    if text.starts_with_any(&["Cannot find module ", "Your test suite must"]) {
        return Some(Reason::general(Cause::line(Rank::Diagnostic, lines, at)));
    }
    let cause = exceptions::python_traceback(lines, at)
        .or_else(|| runtimes::read(lines, at))
        .or_else(|| {
            thrown(text).filter(|text| text.len() > "Failure:".len()).map(|_| exceptions::root_of_chain(lines, at))
        })
        .or_else(|| compilers::read(lines, at).filter(|_| text.contains(" TS")))?;
    let is_peculiar_to_test = is_assertion(&cause.message) || cause.message.has_any(&["timed out", "imeout"]);
    Some(Reason { cause, is_peculiar_to_test })
}

/// RSpec quotes the failing source, then gives the exception's class or what was expected.
fn rspec(lines: &[Line<'_>], at: usize) -> Reason {
    let below = || following(lines, at, 8).take_while(|(_, line)| !line.text.starts_with("# "));
    let starting_at = |index: usize| {
        let (cause, next) = (Cause::line(Rank::Diagnostic, lines, index), text_at(lines, index + 1));
        let goes_on = next.starts_with("got:") || lines[index].text.ends_with(':') && !next.is_empty();
        let cause = if goes_on { cause.continued(index + 1, next) } else { cause };
        cause.citing(at).of(Stack::Ruby)
    };
    let is_class = |text: &str| text.ends_with(':') && !text.contains(' ') && text != "Diff:";
    if let Some((class, _)) = below().find(|(_, line)| is_class(line.text)) {
        return Reason::general(Cause { message: text_at(lines, class + 1).to_owned(), ..starting_at(class) });
    }
    Reason::peculiar(match below().find(|(_, line)| line.text.starts_with("expected")) {
        Some((expectation, _)) => starting_at(expectation),
        None => Cause::line(Rank::Diagnostic, lines, at).citing(at).of(Stack::Ruby),
    })
}

/// JUnit's runners write one test as `adds(shop.CartTest)` or as `shop.CartTest.adds`.
fn method_name(test: &str) -> &str {
    if test.contains(' ') { test } else { test.before("(").rsplit('.').next().unwrap_or(test) }
}

fn is_reason(line: &Line<'_>) -> bool {
    !line.is_frame()
        && !line.is_source()
        && line.text.contains(char::is_alphabetic)
        && !line.text.starts_with_any(&["Error Message:", "FAIL", "Traceback"])
}

fn heading<'a>(line: &Line<'a>) -> Option<Heading<'a>> {
    let text = line.text;
    let found = |test, stack, reach, wording| Some(Heading { test, stack, reach, wording });
    if let Some(test) = text.strip_prefix("● ") {
        let other = test.starts_with_any(&["Console", "Deprecation", "Validation"]) || test.contains(".service");
        return if other { None } else { found(test, Some(Stack::Node), 40, Wording::Any) };
    }
    if let Some(test) = text.strip_prefix("not ok ").filter(|test| !test.has_any(&["# TODO", "# SKIP"])) {
        return found(test.after_number().unwrap_or(test).trim_start_matches([' ', '-']), None, 8, Wording::Known);
    }
    if let Some(test) = text.strip_prefix("FAIL  ") {
        return found(test.after(" > ").unwrap_or(test.before(" [")), Some(Stack::Node), 2, Wording::Known);
    }
    if let Some(test) = text.strip_any(&["FAIL: ", "ERROR: "])
        && (test.starts_with("test") && !test.before(" (").contains(' ') || test.ends_with("._FailedTest)"))
    {
        return found(test.before(" ("), Some(Stack::Python), 8, Wording::Known);
    }
    if let Some(test) = text.strip_prefix("Failed ").filter(|test| test.ends_with("s]")) {
        return found(test.before(" ["), Some(Stack::Dotnet), 3, Wording::Any);
    }
    if let Some(test) = text.strip_any(&["[-] ", "✖ "]).filter(|test| test.ends_with("ms)")) {
        return found(test.rsplit_once(' ').map_or(test, |(name, _)| name), None, 2, Wording::Known);
    }
    if let Some(test) = text.after_number().and_then(|rest| rest.strip_prefix(") ")) {
        return found(test, None, 6, Wording::Known);
    }
    if text.ends_with_any(&["<<< FAILURE!", "<<< ERROR!"]) && !text.starts_with("Tests run") {
        return found(text.before(" "), Some(Stack::Java), 3, Wording::Any);
    }
    if let Some(test) = text.strip_suffix(" FAILED").filter(|test| test.contains(" > ")) {
        return found(test, Some(Stack::Java), 2, Wording::Any);
    }
    let test = text.strip_suffix(" *** FAILED ***")?;
    found(test, Some(Stack::Java), 1, Wording::Any)
}

/// A test that is only named as failed, in a list or a progress line.
fn listed(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let text = lines[at].text;
    // Surefire's summary: `CartTest.adds:8 expected:<30> but was:<25>`.
    if lines[at].tag == Tag::Error
        && let Some((test, message)) = located(text)
        && test.before(".").contains("Test")
        && !test.contains('/')
        && stack::of_file(test).is_none()
    {
        return Some(Cause::new(Rank::Diagnostic, lines, at, message).detailed(at, method_name(test)).of(Stack::Java));
    }
    let test = if let Some(test) = text.strip_any(&["✕ ", "[  FAILED  ] ", "FAIL: ", "rspec ./", "(fail) "]) {
        test.before(" (")
    } else if let Some(test) = text.strip_suffix(" ... FAILED") {
        test
    } else {
        text.strip_suffix(" (Failed)")?
    };
    Some(Cause::new(Rank::Message, lines, at, test))
}

//! Terraform and OpenTofu, whose headline names a kind of fault, and whose detail below it names the fault.

use super::following;
use crate::base::lines::{Line, text_at};
use crate::base::scan::Scan;
use crate::diagnose::Stack;
use crate::diagnose::cause::{Cause, Rank};

const LONGEST_REPORT: usize = 30;
const LONGEST_SENTENCE: usize = 5;

/// One cure serves these whichever module or provider the detail names.
const WHOLE_HEADLINES: &[&str] = &[
    "Module not installed",
    "Module source has changed",
    "Backend initialization required",
    "Backend configuration changed",
    "Inconsistent dependency lock file",
    "Missing required provider",
    "Required plugins are not installed",
    "Error acquiring the state lock",
    "No configuration files",
    "No valid credential sources found",
    "Saved plan is stale",
];
/// These come without a place, so under `-no-color` only their words show whose they are.
const PLACELESS_HEADLINES: &[&str] = &[
    "Failed to query available provider packages",
    "Failed to install provider",
    "Incompatible provider version",
    "Invalid provider configuration",
    "Provider configuration not present",
    "Value for undeclared variable",
    "Provider produced ",
];
/// The detail names what is missing, and any place that uses it shows the same fault.
const ABOUT_A_NAME: &[&str] = &["Reference to undeclared ", "Call to unknown function", "No value for required "];
/// The same argument is right in one kind of block and wrong in another.
const ABOUT_A_BLOCK: &[&str] = &["Unsupported argument", "Unsupported block type", "Missing required argument"];

/// What stands below a headline, each part with the index of its line.
#[derive(Default)]
struct Report<'a> {
    /// `main.tf line 2, in resource "aws_vpc" "main"`
    place: Option<(usize, &'a str)>,
    source: Option<(usize, &'a str)>,
    /// The lines that the first sentence of the detail is wrapped over.
    sentence: Vec<(usize, &'a str)>,
}

pub fn read(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let headline = unboxed(lines[at].text).strip_prefix("Error: ")?;
    let is_boxed = lines[at].text.starts_with("│ Error: ") && !headline.ends_with('│');
    let below = unboxed(text_at(lines, at + 1));
    let has_place = place(below).is_some() || is_address(below) && place(unboxed(text_at(lines, at + 2))).is_some();
    let is_whole = WHOLE_HEADLINES.contains(&headline.before(", ").before(": "));
    if !(is_boxed || has_place || is_whole || headline.starts_with_any(PLACELESS_HEADLINES)) {
        return None;
    }
    let report = Report::below(lines, at, is_boxed);
    let mut cause = Cause::new(Rank::Message, lines, at, &steady(headline)).of(Stack::Terraform);
    cause.key_line = report.key_line(headline);
    // A provider puts all that it knows into the headline.
    let is_specific = is_whole || headline.contains(": ");
    Some(if is_specific { cause } else { report.identify(cause, headline) })
}

impl<'a> Report<'a> {
    fn below(lines: &[Line<'a>], at: usize, is_boxed: bool) -> Self {
        let mut report = Self::default();
        let body = following(lines, at, LONGEST_REPORT)
            .take_while(|(_, line)| !is_boxed || line.text.starts_with('│'))
            .map(|(index, line)| (index, unboxed_if(is_boxed, line.text)))
            .take_while(|(_, text)| !text.starts_with_any(&["Error: ", "Warning: ", "╵"]));
        for (index, text) in body {
            let has_begun = !report.sentence.is_empty();
            if has_begun && text.is_empty() || report.sentence.len() == LONGEST_SENTENCE {
                break;
            }
            if !has_begun && report.takes_as_preamble(index, text) {
                continue;
            }
            report.sentence.push((index, text.before(". ")));
            if text.contains(". ") || text.ends_with('.') {
                break;
            }
        }
        report
    }

    /// Whether the line is one of those above the detail: the address, the place, the source and its values.
    fn takes_as_preamble(&mut self, index: usize, text: &'a str) -> bool {
        if let Some(place) = place(text) {
            self.place = Some((index, place));
        } else if let Some(source) = text.after_number().and_then(|rest| rest.strip_prefix(':')) {
            self.source.get_or_insert((index, source.trim()));
        } else {
            return text.is_empty() || is_address(text) || text.starts_with(['├', '│']) || text.starts_with("(source ");
        }
        true
    }

    fn detail(&self) -> String {
        let parts: Vec<&str> = self.sentence.iter().map(|(_, text)| *text).collect();
        parts.join(" ").trim_end_matches('.').to_owned()
    }

    fn key_line(&self, headline: &str) -> String {
        let mut key_line = format!("Error: {headline}");
        if !self.sentence.is_empty() {
            key_line += &format!(": {}", self.detail());
        }
        if let Some(((_, place), (_, source))) = self.place.zip(self.source) {
            key_line += &format!(" ({}: {source})", place.before(", in "));
        }
        key_line
    }

    fn identify(&self, mut cause: Cause, headline: &str) -> Cause {
        cause.vague = self.sentence.is_empty() && self.source.is_none();
        cause.message = format!("{} {}", cause.message, without_request_ids(&self.detail()));
        for (index, _) in self.place.iter().chain(&self.source).chain(&self.sentence) {
            cause = cause.citing(*index).through(*index);
        }
        let twin_mark = if headline.starts_with_any(ABOUT_A_NAME) {
            None
        } else if headline.starts_with_any(ABOUT_A_BLOCK) {
            // The type of a resource, without the name that follows it.
            self.place.and_then(|(index, place)| Some((index, place.after(", in ")?.before("\" \""))))
        } else {
            self.source
        };
        match twin_mark {
            Some((index, mark)) => cause.detailed(index, mark),
            None => cause,
        }
    }
}

fn unboxed(text: &str) -> &str {
    text.strip_prefix('│').map_or(text, str::trim_start)
}

/// Without a box, a bar starts the lines that show an expression's values.
fn unboxed_if(is_boxed: bool, text: &str) -> &str {
    if is_boxed { unboxed(text) } else { text }
}

fn place(text: &str) -> Option<&str> {
    let place = text.strip_prefix("on ")?.strip_suffix(':')?;
    place.after(" line ")?.after_number().map(|_| place)
}

/// `with aws_vpc.main,`
fn is_address(text: &str) -> bool {
    text.starts_with("with ") && text.ends_with(',')
}

/// A headline without what differs from one run to the next.
fn steady(headline: &str) -> String {
    let Some(cycle) = headline.strip_prefix("Cycle: ") else { return without_request_ids(headline) };
    let mut members: Vec<&str> = cycle.split(", ").collect();
    members.sort_unstable();
    format!("Cycle: {}", members.join(", "))
}

/// A cloud's answer carries ids that are new each time.
fn without_request_ids(message: &str) -> String {
    let is_id = |part: &&str| part.starts_with_any(&["RequestID: ", "HostID: ", "request id: ", "host id: "]);
    message.split(", ").filter(|part| !is_id(part)).collect::<Vec<_>>().join(", ")
}

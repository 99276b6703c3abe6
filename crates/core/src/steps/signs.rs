//! Finds the places in an output that show how some command ended. Whose they are is decided in `ownership.rs`.

use std::ops::Range;
use std::sync::Arc;

use super::complaints::{self, Speaker};
use super::crashes;
use super::reports::{self, Report, Verdict};
use crate::base::lines::{Line, Tag};
use crate::base::scan::Scan;
use crate::command::CommandLine;
use crate::diagnose::Stack;
use crate::tools::builtin::{self, Indexed};
use crate::tools::{Tool, pattern};

/// A run's verdict is at its end, so a very long output is searched only there. Reports are read wherever they are.
const LINES_SEARCHED: usize = 1500;
const MOST_SIGNS: usize = 256;

#[derive(Clone, Debug)]
pub(super) struct Sign {
    pub lines: Range<usize>,
    pub verdict: Verdict,
    pub kind: SignKind,
}

#[derive(Clone, Debug)]
pub(super) enum SignKind {
    Report(Report),
    /// A line that the catalogue has for these tools.
    Tools(Vec<Arc<Tool>>),
    /// A shell could not run a command.
    Shell(Option<String>),
    /// A complaint signed with the name of one of the line's commands.
    Program(String),
    /// An uncaught exception or a panic.
    Crash(Stack),
    /// Words that mean the same from any program.
    Words,
}

impl Sign {
    pub fn shows_failure(&self) -> bool {
        self.verdict == Verdict::Failed
    }

    pub fn shows_pass(&self) -> bool {
        self.verdict == Verdict::Passed
    }

    pub fn report(&self) -> Option<&Report> {
        if let SignKind::Report(report) = &self.kind { Some(report) } else { None }
    }
}

/// In the order in which they end.
pub(super) fn find(line: &CommandLine, output: &str, lines: &[Line<'_>]) -> Vec<Sign> {
    let any_work = line.commands.iter().any(super::is_worker);
    let reports = if any_work { reports::read(output, lines) } else { Vec::new() };
    let of_report =
        |report: Report| Sign { lines: report.lines.clone(), verdict: report.verdict, kind: SignKind::Report(report) };
    let mut signs: Vec<Sign> = reports.into_iter().map(of_report).collect();
    let mut is_read = vec![false; lines.len()];
    signs.iter().for_each(|sign| is_read[sign.lines.clone()].fill(true));
    let patterns = Patterns::for_line(line, output);
    for at in (lines.len().saturating_sub(LINES_SEARCHED)..lines.len()).filter(|&at| !is_read[at]) {
        let found = complaint(line, &lines[at]).or_else(|| patterns.sign(&lines[at]));
        let found = found.or_else(|| any_work.then(|| in_words(lines, at)).flatten());
        signs.extend(found.map(|(verdict, kind)| Sign { lines: at..at + 1, verdict, kind }));
    }
    signs.sort_by_key(|sign| sign.lines.end);
    signs.split_off(signs.len().saturating_sub(MOST_SIGNS))
}

fn complaint(line: &CommandLine, said: &Line<'_>) -> Option<(Verdict, SignKind)> {
    let kind = match complaints::speaker_of(said.whole)? {
        Speaker::Shell(name) if complaints::is_refusal(said.whole) => SignKind::Shell(name.map(str::to_owned)),
        Speaker::Program(name) if !complaints::is_harmless(said.whole) => {
            let is_signed = line.commands.iter().any(|command| complaints::signs_with(command, name, said.whole));
            is_signed.then(|| SignKind::Program(name.to_owned()))?
        }
        _ => return None,
    };
    Some((Verdict::Failed, kind))
}

/// The catalogue's lines that could come from this line's commands.
struct Patterns<'a> {
    own: Vec<&'a Arc<Tool>>,
    /// The failing lines of every tool, in order of their first bytes, if some command may run any tool.
    of_any_tool: Vec<Indexed>,
}

impl<'a> Patterns<'a> {
    fn for_line(line: &'a CommandLine, output: &str) -> Self {
        let mut own: Vec<&Arc<Tool>> = Vec::new();
        for tool in line.commands.iter().flat_map(|command| command.tools()) {
            let has_lines = !tool.fails.is_empty() || !tool.passes.is_empty();
            if has_lines && !own.iter().any(|known| Arc::ptr_eq(known, tool)) {
                own.push(tool);
            }
        }
        let may_run_anything = line.commands.iter().any(super::ownership::may_run_anything);
        let mut of_any_tool: Vec<Indexed> =
            may_run_anything.then(builtin::failing_lines).into_iter().flatten().collect();
        // One that may start anywhere would be tried on every line, so it is first looked for in the whole.
        of_any_tool.retain(|line| !line.text.starts_with('*') || output.contains(pattern::longest_piece(line.text)));
        Self { own, of_any_tool }
    }

    fn starting_with(&self, byte: Option<u8>) -> &[Indexed] {
        let start = self.of_any_tool.partition_point(|line| line.text.bytes().next() < byte);
        let end = self.of_any_tool.partition_point(|line| line.text.bytes().next() <= byte);
        &self.of_any_tool[start..end]
    }

    fn sign(&self, said: &Line<'_>) -> Option<(Verdict, SignKind)> {
        let text = said.whole.trim_start();
        let own_with = |list: fn(&Tool) -> &Vec<String>| -> Vec<Arc<Tool>> {
            self.own
                .iter()
                .filter(|tool| list(tool).iter().any(|pattern| pattern::matches(pattern, text)))
                .map(|&tool| tool.clone())
                .collect()
        };
        let others = || {
            let first = text.bytes().next().filter(|first| *first != b'*');
            let candidates = self.starting_with(first).iter().chain(self.starting_with(Some(b'*')));
            candidates.filter(|line| pattern::matches(line.text, text)).map(|line| line.tool().clone()).collect()
        };
        let found = |verdict, tools: Vec<Arc<Tool>>| (!tools.is_empty()).then_some((verdict, SignKind::Tools(tools)));
        found(Verdict::Failed, own_with(|tool| &tool.fails))
            .or_else(|| found(Verdict::Passed, own_with(|tool| &tool.passes)))
            .or_else(|| found(Verdict::Failed, others()))
    }
}

fn in_words(lines: &[Line<'_>], at: usize) -> Option<(Verdict, SignKind)> {
    let said = Some(&lines[at]).filter(|said| said.tag != Tag::Pytest)?;
    if let Some(stack) = crashes::at_line(lines, at) {
        Some((Verdict::Failed, SignKind::Crash(stack)))
    } else if states_a_failing_status(said.text) {
        Some((Verdict::Failed, SignKind::Words))
    } else {
        Some((verdict_of_tally(said.text)?, SignKind::Words))
    }
}

/// A summary such as `Tests: 2 failed, 9 passed` or `12 tests, 0 failures`, from a runner that has no reader.
fn verdict_of_tally(line: &str) -> Option<Verdict> {
    let line = line.trim_matches(['=', ' ']);
    let tally = line.split_once(": ").filter(|(label, _)| label.len() <= 16).map_or(line, |(_, tally)| tally);
    if line.len() > 120 || tally.trim_start().after_number().is_none() {
        return None;
    }
    let counts = || tally.split([',', '|', '(', ';']).filter_map(|part| part.trim().split_once(' '));
    let counted = |kinds: &[&str], least: u32| {
        counts()
            .any(|(count, kind)| count.parse::<u32>().is_ok_and(|count| count >= least) && kind.starts_with_any(kinds))
    };
    let runs = ["pass", "test", "example", "spec", "doctest"];
    if counted(&["fail"], 1) {
        return counted(&runs, 0).then_some(Verdict::Failed);
    }
    let says_all_passed = counted(&["passed"], 1) || counted(&runs, 1) && counted(&["fail"], 0);
    let has_only_good_counts = counts().all(|(count, kind)| {
        count == "0" || kind.starts_with_any(&runs) || kind.starts_with_any(&["skip", "total", "assertion", "warning"])
    });
    (says_all_passed && has_only_good_counts).then_some(Verdict::Passed)
}

/// `Command failed with exit code 2`, and the like.
fn states_a_failing_status(line: &str) -> bool {
    let line = line.trim_end_matches(['.', ')', ':']);
    let words = line.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_failing = line[words.len()..].parse::<u8>().is_ok_and(|code| code != 0);
    if !is_failing || line.len() > 200 {
        return false;
    }
    let words = words.to_ascii_lowercase();
    words == "exit status "
        || words.ends_with_any(&["failed with exit code ", "exited with code ", "exited with status "])
}

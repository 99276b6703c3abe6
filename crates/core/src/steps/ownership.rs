//! Decides which command printed each sign, and drops the signs that were only displayed or logged.

use std::ops::Range;
use std::sync::Arc;

use super::blame::is_answer_of;
use super::complaints::{quotes_a_word, quotes_an_argument, signs_with};
use super::culprit::starts_traceback;
use super::reports::Subject;
use super::signs::{Sign, SignKind};
use super::{Inquiry, Outcome, is_worker};
use crate::base::paths;
use crate::command::{Command, Stream};
use crate::diagnose::{self, Stack};
use crate::shell::Joint;
use crate::tools::{ANY_PROGRAM, Role, Tool, Trait};

/// How many lines a command may take to say that it cannot show a file.
const LONGEST_COMPLAINT: usize = 5;

#[derive(Clone, Debug)]
pub(super) struct Owned {
    pub sign: Sign,
    pub owner: usize,
    /// No other command fits as well.
    pub sure: bool,
}

/// How well a sign fits a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// The command may run anything.
    Possible,
    /// It is of the kind that prints such signs.
    Likely,
    /// It is the very tool.
    Own,
}

/// Scripts, task runners and git's hooks.
pub(super) fn may_run_anything(command: &Command) -> bool {
    let has_no_report = command.tool.as_ref().is_some_and(|tool| tool.reports.is_empty());
    let drives_other_tools = matches!(command.role, Role::Build | Role::Test | Role::Check) && has_no_report;
    let is_open = matches!(command.role, Role::Script | Role::Unknown) || command.script.is_some();
    is_worker(command) && (is_open || drives_other_tools || command.has(Trait::Records))
}

/// What a command that was heard may have contributed to the output.
struct Voices {
    /// For each command, the lines that can be its own.
    sections: Vec<Option<Range<usize>>>,
    /// The commands that show a log which this line did not write, each with its section.
    logs: Vec<(usize, Range<usize>)>,
}

impl Inquiry<'_> {
    pub(super) fn owned(&self, signs: Vec<Sign>) -> Vec<Owned> {
        if signs.is_empty() {
            return Vec::new();
        }
        let voices = self.voices();
        let suitors: Vec<Vec<usize>> = signs.iter().map(|sign| self.suitors(sign, &voices, 0)).collect();
        let mut owned: Vec<Owned> = Vec::new();
        for (at, sign) in signs.iter().enumerate() {
            let is_alike = |other: &usize| suitors[*other] == suitors[at] && is_same_kind(&signs[*other], sign);
            let alike: Vec<usize> = (0..signs.len()).filter(is_alike).collect();
            let is_outdone = alike.last() != Some(&at);
            let is_one_each = sign.report().is_some() || sign.shows_pass();
            let (owner, sure) = match suitors[at][..] {
                [] => continue,
                [only] if self.is_from_an_old_log(sign, only, is_outdone, &voices) => continue,
                [only] => (self.successor_of(only, sign, &owned, &voices).unwrap_or(only), true),
                // Two runs of one tool, and two reports.
                _ if is_one_each && alike.len() == suitors[at].len() => {
                    (suitors[at][alike.iter().take_while(|&&other| other < at).count()], true)
                }
                _ => (self.likeliest(&suitors[at], sign, &owned), false),
            };
            owned.push(Owned { sign: sign.clone(), owner, sure });
        }
        without_noise(owned)
    }

    /// The lines in which a step's output is to be looked for. A log that it wrote speaks where it is shown.
    pub(super) fn section_of(&self, step: usize) -> Option<Range<usize>> {
        let command = &self.commands()[step];
        let streams = [&command.output, &command.errors];
        let shows_it = |later: &usize| {
            let shown = &self.commands()[*later];
            let is_its_log = |name: &str| streams.iter().any(|to| matches!(to, Stream::File(file) if file == name));
            shown.has(Trait::Displays) && shown.operands().any(|word| is_its_log(&word.text))
        };
        let has_a_log = streams.iter().any(|to| matches!(to, Stream::File(_)));
        let viewer = (step + 1..self.commands().len()).filter(|_| has_a_log).find(shows_it);
        let is_heard = streams.iter().any(|to| to.may_show() || **to == Stream::Captured);
        Some(self.echoes.sections[viewer.or(is_heard.then_some(step))?].clone())
    }

    fn voices(&self) -> Voices {
        let commands = self.commands();
        let is_written_here =
            |name: &str| commands.iter().any(|command| command.written.iter().any(|file| file == name));
        let shows_a_log = |command: &Command| {
            let may_be_log = |name: &str| diagnose::stack_of_file(name).is_none() && !is_written_here(name);
            let is_filter = command.joint == Joint::Pipe;
            let last = command.operands().last();
            command.has(Trait::Displays)
                && command.output.may_show()
                && !is_filter
                && last.is_some_and(|word| may_be_log(&word.text))
        };
        let logs = (0..commands.len()).filter(|&step| shows_a_log(&commands[step]));
        Voices {
            sections: (0..commands.len()).map(|step| self.section_of(step)).collect(),
            logs: logs.map(|step| (step, self.echoes.sections[step].clone())).collect(),
        }
    }

    /// A log that is shown before a tool runs may hold that tool's errors, from an earlier run.
    fn is_from_an_old_log(&self, sign: &Sign, tool: usize, is_outdone: bool, voices: &Voices) -> bool {
        voices.logs.iter().any(|(shower, section)| {
            let names_a_log = self.commands()[*shower].operands().any(|word| paths::is_log(&word.text));
            let leaves_room = section.contains(&sign.lines.start) && sign.lines.end < section.end;
            let comes_first = sign.lines.start == section.start || is_outdone && sign.report().is_some();
            *shower < tool && names_a_log && leaves_room && comes_first
        })
    }

    /// An error that follows a build's last word is from the test run after it, which compiles more.
    fn successor_of(&self, step: usize, sign: &Sign, earlier: &[Owned], voices: &Voices) -> Option<usize> {
        let has_finished = earlier.iter().any(|owned| owned.owner == step && owned.sign.shows_pass());
        if !has_finished || !sign.shows_failure() {
            return None;
        }
        let compiles = |later: &usize| self.commands()[*later].has(Trait::SelfSufficient);
        self.suitors(sign, voices, step + 1).into_iter().find(compiles)
    }

    /// The commands from `first` on that fit a sign best.
    fn suitors(&self, sign: &Sign, voices: &Voices, first: usize) -> Vec<usize> {
        let at = sign.lines.end - 1;
        let logs = || voices.logs.iter().filter(|(_, section)| section.contains(&at));
        // A command that could not show what it was asked for says little else.
        let is_beside_a_log =
            |step: usize| logs().any(|(shower, section)| *shower != step || section.len() > LONGEST_COMPLAINT);
        let best_among = |is_near: &dyn Fn(&Range<usize>) -> bool| {
            let heard =
                (first..self.commands().len()).filter(|&step| voices.sections[step].as_ref().is_some_and(is_near));
            let fits: Vec<(Fit, usize)> =
                heard.filter_map(|step| Some((self.fit(step, sign, is_beside_a_log(step))?, step))).collect();
            let best = fits.iter().map(|(fit, _)| *fit).max();
            fits.into_iter().filter(|(fit, _)| Some(*fit) == best).map(|(_, step)| step).collect::<Vec<_>>()
        };
        let mut suitors = best_among(&|section| section.contains(&at));
        // Some clients put all errors after all output.
        if suitors.is_empty() && logs().next().is_none() && self.echoes.lines.last().is_some_and(|&echo| echo < at) {
            suitors = best_among(&|_| true);
        }
        let is_open = |step: &usize| self.outcomes[*step] != Outcome::Passed;
        if sign.shows_failure() && suitors.iter().any(is_open) {
            suitors.retain(is_open);
        }
        suitors
    }

    fn fit(&self, step: usize, sign: &Sign, beside_a_log: bool) -> Option<Fit> {
        let (command, said) = (&self.commands()[step], &self.lines[sign.lines.start]);
        let possible = (may_run_anything(command) && !beside_a_log).then_some(Fit::Possible);
        let likely_if = |is_likely: bool| (is_likely && is_worker(command)).then_some(Fit::Likely).or(possible);
        match &sign.kind {
            SignKind::Report(report) => {
                let is_of_its_kind = match report.subject() {
                    Subject::Tests => command.role == Role::Test,
                    Subject::Findings => matches!(command.role, Role::Check | Role::Format | Role::Build),
                };
                // An interpreter that builds something runs no tests, though it could.
                let only_builds = |tool: &Tool| command.role == Role::Build && tool.always(Trait::Interpreter);
                let has_the_format = |tool: &Tool| tool.reports.iter().any(|format| format == report.format);
                let prints_it = command.tools().any(|tool| has_the_format(tool) && !only_builds(tool));
                match (prints_it && is_worker(command), is_of_its_kind) {
                    (true, true) => Some(Fit::Own),
                    (true, false) => likely_if(command.role != Role::Install),
                    // Most runners can be told to report in another's format.
                    (false, _) if command.role == Role::Test && !beside_a_log => likely_if(is_of_its_kind),
                    (false, _) => likely_if(is_of_its_kind && may_run_anything(command)),
                }
            }
            SignKind::Tools(tools) => {
                let is_own = command.tools().any(|own| tools.iter().any(|tool| Arc::ptr_eq(own, tool)));
                // A read may be showing such a line, in a commit message or a file.
                let may_be_quoted = !is_worker(command) && (beside_a_log || said.indent > 0);
                let holds_for_all = tools.iter().any(|tool| tool.name() == ANY_PROGRAM);
                if is_own && !may_be_quoted {
                    Some(if is_worker(command) { Fit::Own } else { Fit::Likely })
                } else if holds_for_all && is_worker(command) && !beside_a_log {
                    Some(Fit::Possible)
                } else {
                    possible.filter(|_| sign.shows_failure())
                }
            }
            SignKind::Shell(_) if is_answer_of(command, said.whole) => None,
            SignKind::Shell(name) if name.as_ref().is_some_and(|name| command.goes_by(name)) => Some(Fit::Own),
            SignKind::Shell(_) if !beside_a_log && quotes_a_word(command, said.whole) => Some(Fit::Likely),
            SignKind::Shell(_) | SignKind::Words => possible,
            SignKind::Program(name) if !signs_with(command, name, said.whole) => None,
            SignKind::Program(_) => Some(if quotes_an_argument(command, said.whole) { Fit::Own } else { Fit::Likely }),
            SignKind::Crash(stack) => {
                let family = |stack| if stack == Stack::Typescript { Stack::Node } else { stack };
                let is_of_its_stack = command.stack().map(family) == Some(*stack) && command.role != Role::Install;
                let frame = self.lines.get(sign.lines.start + 1).map_or("", |frame| frame.text);
                if is_of_its_stack && starts_traceback(command, frame) {
                    Some(Fit::Own)
                } else {
                    likely_if(is_of_its_stack && !beside_a_log)
                }
            }
        }
    }

    /// Of several commands that fit alike: the one that is failing already, or else the first with no sign yet.
    fn likeliest(&self, suitors: &[usize], sign: &Sign, earlier: &[Owned]) -> usize {
        let last_sign_of = |step: usize| earlier.iter().rfind(|owned| owned.owner == step).map(|owned| &owned.sign);
        let goes_on_failing = |step: &&usize| {
            let is_continued =
                |last: &Sign| last.shows_failure() && !(sign.report().is_some() && is_same_kind(last, sign));
            sign.shows_failure() && last_sign_of(**step).is_some_and(is_continued)
        };
        let reached = earlier.last().map_or(0, |last| last.owner);
        let is_next = |step: &&usize| **step >= reached && last_sign_of(**step).is_none();
        let chosen = suitors.iter().rfind(goes_on_failing).or_else(|| suitors.iter().find(is_next));
        *chosen.unwrap_or(&suitors[suitors.len() - 1])
    }
}

fn is_same_kind(one: &Sign, other: &Sign) -> bool {
    match (one.report(), other.report()) {
        (Some(one), Some(other)) => one.format == other.format,
        (None, None) => one.verdict == other.verdict,
        _ => false,
    }
}

/// A passing suite may print the errors that it tests, and an installer the attempts that it got over.
fn without_noise(mut signs: Vec<Owned>) -> Vec<Owned> {
    let passes: Vec<(usize, Range<usize>)> = signs
        .iter()
        .filter(|owned| owned.sign.shows_pass())
        .map(|owned| (owned.owner, owned.sign.lines.clone()))
        .collect();
    signs.retain(|Owned { sign, owner, .. }| {
        let outlives = |(passer, pass): &(usize, Range<usize>)| match sign.report() {
            Some(_) => pass.start <= sign.lines.start && sign.lines.end < pass.end,
            None => passer == owner && sign.lines.end < pass.end,
        };
        !sign.shows_failure() || !passes.iter().any(outlives)
    });
    signs
}

//! Walks a line's syntax tree in the order in which a shell would run it.

mod powershell;
mod simple;

use std::rc::Rc;

use super::scope::Scope;
use super::scripts::ScriptJudge;
use super::streams::Streams;
use super::{Command, CommandLine, Condition, Effect, Exit, Placement, Stream, Surroundings};
use crate::shell::{self, Chain, Dialect, Joint, Link, List, Node, Stage};
use crate::tools::{Reach, Risk, Trait};

const MAX_COMMANDS: usize = 2048;
/// A function may be called many times, and need hold no command.
const MAX_STAGES: usize = 4 * MAX_COMMANDS;
/// Of functions and shells together.
const MAX_CALLS_OPEN: usize = 3;

/// A text with a tree of its own: the line, or code that a shell in it is given.
struct Code {
    text: String,
    dialect: Dialect,
    place: Location,
}

enum Location {
    /// It stands in the line letter for letter, from this byte on.
    At(usize),
    /// It comes from this word of the line.
    Within(std::ops::Range<usize>),
}

/// What a command takes over from the constructs around it.
#[derive(Clone)]
struct Around {
    source: Rc<Code>,
    placement: Placement,
    condition: Condition,
    is_tested: bool,
    background: bool,
    repeats: bool,
    streams: Streams,
    calls_open: usize,
    /// From the launchers before `bash -c`.
    reach: Reach,
    risk: Risk,
    elsewhere: bool,
}

struct Function {
    name: String,
    body: Rc<Stage>,
    around: Around,
    was_called: bool,
}

struct Walk<'a> {
    scripts: ScriptJudge<'a>,
    commands: Vec<Command>,
    scope: Scope,
    functions: Vec<Function>,
    /// How the next command is joined.
    joint: Joint,
    stages_left: usize,
    understood: bool,
    polls: bool,
}

/// `depth` counts the project's scripts that led to this line.
pub(super) fn line(text: &str, surroundings: &Surroundings<'_>, depth: usize) -> CommandLine {
    let syntax = shell::parse(text);
    let mut walk = Walk {
        scripts: ScriptJudge::new(surroundings, depth),
        commands: Vec::new(),
        scope: Scope::in_folder(surroundings.cwd),
        functions: Vec::new(),
        joint: Joint::Sequence,
        stages_left: MAX_STAGES,
        understood: syntax.understood,
        polls: false,
    };
    let around = Around {
        source: Rc::new(Code { text: text.to_owned(), dialect: syntax.dialect, place: Location::At(0) }),
        placement: Placement::Line,
        condition: Condition::default(),
        is_tested: false,
        background: false,
        repeats: false,
        streams: Streams::default(),
        calls_open: 0,
        reach: Reach::Checkout,
        risk: Risk::None,
        elsewhere: false,
    };
    let exit = walk.subshell(|walk| walk.list(&syntax.list, &around));
    walk.uncalled_functions();
    let Walk { mut commands, understood, polls, .. } = walk;
    for (index, command) in commands.iter_mut().enumerate() {
        command.masked = !exit.proven.contains(&index);
        if !understood {
            (command.effect, command.reach) = (Effect::Writes, command.reach.or_farther(Reach::Unknown));
        }
    }
    CommandLine { text: text.to_owned(), commands, understood, dialect: syntax.dialect, exit, polls }
}

impl Walk<'_> {
    fn list(&mut self, list: &List, around: &Around) -> Exit {
        let mut status = Exit::default();
        for chain in list {
            let mut around = Around { background: around.background || chain.background, ..around.clone() };
            if !self.scope.gates.proven.is_empty() {
                around.condition = around.condition.after_pass(&self.scope.gates);
            }
            around.condition.has_more |= self.scope.may_have_left;
            status = if chain.background {
                self.subshell(|walk| walk.chain(chain, &around));
                Exit::default()
            } else {
                self.chain(chain, &around)
            };
            self.scope.status = status.clone();
        }
        status
    }

    fn chain(&mut self, chain: &Chain, outer: &Around) -> Exit {
        let last_or = chain.links.iter().rposition(|link| link.joint == Joint::Or).unwrap_or(0);
        let (mut status, mut last) = (Exit::default(), Exit::default());
        for (position, link) in chain.links.iter().enumerate() {
            let mut around =
                Around { is_tested: outer.is_tested || link.negated || position < last_or, ..outer.clone() };
            if position > 0 {
                self.joint = link.joint;
            }
            if link.joint == Joint::Or {
                around.condition = around.condition.after_failure(&status);
                let first = self.commands.len();
                last = self.branch(|walk| walk.pipeline(link, &around));
                let gives_up = self.commands[first..].last().is_some_and(simple::exits_with_failure);
                if gives_up {
                    self.gate(&status, outer);
                } else {
                    status = last.clone().unproven();
                }
            } else {
                if link.joint == Joint::And {
                    around.condition = around.condition.after_pass(&status);
                }
                last = self.pipeline(link, &around);
                status = status.and(&last);
            }
            self.scope.status = status.clone();
        }
        // `set -e` stops only for the last pipeline of a chain.
        if self.scope.errexit && !outer.is_tested {
            self.gate(&if chain.links.len() == 1 { last } else { last.unproven() }, outer);
        }
        status
    }

    /// The shell ends here unless `status` is 0.
    fn gate(&mut self, status: &Exit, around: &Around) {
        let status = if around.condition.has_more { status.clone().unproven() } else { status.clone() };
        self.scope.gates = self.scope.gates.and(&status);
    }

    fn pipeline(&mut self, link: &Link, outer: &Around) -> Exit {
        let (mut statuses, mut starts) = (Vec::new(), Vec::new());
        for (position, stage) in link.stages.iter().enumerate() {
            let mut around = outer.clone();
            if position > 0 {
                self.joint = Joint::Pipe;
            }
            if position + 1 < link.stages.len() {
                around.streams.output = Stream::Piped;
            }
            starts.push(self.commands.len());
            statuses.push(match link.stages.len() {
                1 => self.stage(stage, around),
                _ => self.subshell(|walk| walk.stage(stage, around)),
            });
        }
        self.connect_pipes(&starts);
        let counted = if self.scope.pipefail { 0 } else { statuses.len().saturating_sub(1) };
        let status = statuses[counted..].iter().fold(Exit::default(), |all, one| all.and(one));
        self.scope.stage_statuses = statuses;
        if link.negated { Exit::default() } else { status }
    }

    /// `starts` holds the first command of each stage. What a stage prints goes where the next one sends it.
    fn connect_pipes(&mut self, starts: &[usize]) {
        let mut end = self.commands.len();
        for pair in starts.windows(2).rev() {
            let onward = match &self.commands[pair[1]..end] {
                [next] if next.has(Trait::KeepsStart) && next.output == Stream::Shown => Stream::Start,
                [next] if next.has(Trait::PassesOn) => next.output.clone(),
                [next] if !next.output.may_show() && next.output != Stream::Piped => next.output.clone(),
                _ => Stream::Filtered,
            };
            for command in &mut self.commands[pair[0]..pair[1]] {
                for stream in [&mut command.output, &mut command.errors] {
                    if *stream == Stream::Piped {
                        stream.clone_from(&onward);
                    }
                }
            }
            end = pair[1];
        }
    }

    fn stage(&mut self, stage: &Stage, mut around: Around) -> Exit {
        let has_room = self.commands.len() < MAX_COMMANDS && self.stages_left > 0;
        self.understood &= has_room;
        if !has_room {
            return Exit::default();
        }
        self.stages_left -= 1;
        let outside = around.clone();
        for redirect in &stage.redirects {
            self.substitutions(&redirect.target, &outside);
            let target = self.expand(std::slice::from_ref(&redirect.target), &outside).pop().unwrap_or_default();
            around.streams.redirect(redirect.descriptor, redirect.operator, target);
        }
        if stage.pipes_errors {
            around.streams.errors = around.streams.output.clone();
        }
        let maybe = Around { condition: around.condition.uncertain(), ..around.clone() };
        match &stage.node {
            Node::Simple(words) => self.simple(words, stage, &around),
            Node::Group(list) => self.list(list, &around),
            Node::Subshell(list) => self.subshell(|walk| walk.list(list, &around)),
            Node::If { condition, then, otherwise } => {
                let asked = self.list(condition, &Around { is_tested: true, ..around.clone() });
                let passed = Around { condition: maybe.condition.after_pass(&asked), ..around.clone() };
                let failed = Around { condition: around.condition.after_failure(&asked), ..around };
                let status = self.branch(|walk| walk.list(then, &passed));
                status.and(&self.branch(|walk| walk.list(otherwise, &failed))).unproven()
            }
            Node::Loop { condition, body } => {
                let first = self.commands.len();
                self.list(condition, &Around { is_tested: true, ..around });
                self.polls |= !self.commands.get(first).is_some_and(|command| command.has(Trait::TakesLine));
                self.branch(|walk| walk.list(body, &Around { repeats: true, ..maybe })).unproven()
            }
            Node::For { variable, values, body } => {
                values.iter().for_each(|value| drop(self.substitutions(value, &around)));
                self.scope.forget(variable);
                self.branch(|walk| walk.list(body, &Around { repeats: true, ..maybe })).unproven()
            }
            Node::Case { subject, branches } => {
                self.substitutions(subject, &around);
                let any = |status: Exit, list| status.and(&self.branch(|walk| walk.list(list, &maybe)));
                branches.iter().fold(Exit::default(), any).unproven()
            }
            Node::Function { name, body } => {
                let (name, body) = (name.clone(), Rc::new((**body).clone()));
                self.functions.push(Function { name, body, around: maybe, was_called: false });
                Exit::default()
            }
        }
    }

    /// Runs commands whose folder, variables and options end with them.
    fn subshell(&mut self, run: impl FnOnce(&mut Self) -> Exit) -> Exit {
        let outer = self.scope.clone();
        (self.scope.gates, self.scope.may_have_left) = (Exit::default(), false);
        let last = run(self);
        std::mem::replace(&mut self.scope, outer).final_status(last)
    }

    /// Runs commands that the shell may pass over.
    fn branch(&mut self, run: impl FnOnce(&mut Self) -> Exit) -> Exit {
        let before = self.scope.clone();
        let status = run(self);
        self.scope.keep_what_holds_in(&before);
        status
    }

    /// Returns the status of the last.
    fn substitutions(&mut self, word: &shell::RawWord, outer: &Around) -> Option<Exit> {
        let joint = std::mem::take(&mut self.joint);
        let statuses = word.substitutions.iter().map(|list| {
            let streams = Streams { output: Stream::Captured, errors: outer.streams.errors.clone(), files: Vec::new() };
            let around = Around { placement: Placement::Substitution, streams, ..outer.clone() };
            self.subshell(|walk| walk.list(list, &around))
        });
        let last = statuses.last();
        self.joint = joint;
        last
    }

    /// A trap, another shell or a later call may run these.
    fn uncalled_functions(&mut self) {
        let uncalled = self.functions.iter().filter(|function| !function.was_called);
        let bodies: Vec<_> = uncalled.map(|function| (function.body.clone(), function.around.clone())).collect();
        for (body, around) in bodies {
            self.subshell(|walk| walk.stage(&body, Around { placement: Placement::Function, ..around }));
        }
    }
}

//! Resolves one simple command, and follows what it does to the shell.

use std::ops::Range;
use std::rc::Rc;

use super::{Around, Code, Location, MAX_CALLS_OPEN, Walk, powershell};
use crate::command::scope::Scope;
use crate::command::{Command, Effect, Exit, Placement, Word, effect, meaning};
use crate::redact::redact;
use crate::shell::{self, Dialect, Joint, Stage};
use crate::tools::{Reach, Risk, Role, Trait};

/// No command grows past this many words by expansion.
const MOST_EXPANDED_WORDS: usize = 256;
const STATUSES_KEPT: usize = 8;

impl Walk<'_> {
    pub(super) fn simple(&mut self, written: &[shell::RawWord], stage: &Stage, around: &Around) -> Exit {
        let first_inner = self.commands.len();
        let inner_status = written.iter().filter_map(|word| self.substitutions(word, around)).last();
        let mut words = self.expand(written, around);
        if let Some(status) = self.call_function(&words, around) {
            return status;
        }
        let is_only_a_value = around.source.dialect == Dialect::PowerShell && powershell::drop_variable(&mut words);
        let mut command = self.command_of(words, stage, around);
        self.interpret(&mut command, first_inner);
        if is_only_a_value {
            (command.role, command.reach) = (Role::Shell, Reach::Checkout);
        }
        (command.reach, command.risk) = (command.reach.or_farther(around.reach), command.risk.max(around.risk));
        if let Some(code_at) =
            command.code_at().filter(|_| command.has(Trait::Shell) && around.calls_open < MAX_CALLS_OPEN)
        {
            return self.open_shell(command, code_at, around);
        }
        effect::settle(&mut command, self.scripts.surroundings.root);
        let own_status = self.follow(&command, around);
        // `x=$(a)` ends as `a` does.
        let status = own_status.or(inner_status.filter(|_| command.has_no_program()));
        self.commands.push(command);
        status.unwrap_or_else(|| Exit::of(self.commands.len() - 1))
    }

    /// A value that would be a secret in its new place stays a variable.
    pub(super) fn expand(&self, written: &[shell::RawWord], around: &Around) -> Vec<Word> {
        let Code { text, dialect, place } = &*around.source;
        let most = written.len().max(MOST_EXPANDED_WORDS);
        let expanded = written.iter().flat_map(|word| self.scope.expand(word, text, *dialect));
        let mut words: Vec<Word> = expanded.take(most + 1).collect();
        if words.iter().any(|word| !word.verbatim) {
            let whole = words.iter().map(|word| word.written.as_str()).collect::<Vec<_>>().join(" ");
            if words.len() > most || redact(&whole).as_str() != whole {
                words = written.iter().map(|word| Word::of(word, text)).collect();
            }
        }
        for word in &mut words {
            word.span = place.of(&word.span);
            word.verbatim &= matches!(place, Location::At(_));
        }
        words
    }

    fn command_of(&mut self, words: Vec<Word>, stage: &Stage, around: &Around) -> Command {
        let redirect_start =
            stage.redirects.first().map_or(0, |first| around.source.place.of(&first.target.span).start);
        let start = words.first().map_or(redirect_start, |word| word.span.start);
        let heredoc = stage.redirects.iter().rev().find_map(|redirect| redirect.body.clone());
        let expansions = words.iter().flat_map(|word| word.unknown.iter().map(|range| &word.text[range.clone()]));
        let status = |expansion: &str| Some((expansion.to_owned(), self.scope.status_in(expansion)?));
        Command {
            span: start..words.last().map_or(start, |word| word.span.end),
            statuses: expansions.filter_map(status).take(STATUSES_KEPT).collect(),
            words,
            input: heredoc.map(|body| around.source.text[body].to_owned()),
            folder: self.scope.folder.clone(),
            elsewhere: around.elsewhere,
            settings: self.scope.settings.clone(),
            placement: around.placement,
            dialect: around.source.dialect,
            joint: std::mem::take(&mut self.joint),
            condition: around.condition.clone(),
            is_tested: around.is_tested,
            background: around.background,
            repeats: around.repeats,
            redirects: around.streams.files.clone(),
            output: around.streams.output.clone(),
            errors: around.streams.errors.clone(),
            ..Command::default()
        }
    }

    /// The commands from `first_inner` on stand in its substitutions.
    fn interpret(&mut self, command: &mut Command, first_inner: usize) {
        let (earlier, inner) = self.commands.split_at(first_inner);
        let feeder = earlier.last().filter(|_| command.joint == Joint::Pipe);
        let input = command.input.clone();
        let fed = feeder.iter().flat_map(|feeder| feeder.arguments()).map(|word| word.text.as_str());
        let heredocs = input.as_deref().into_iter().chain(feeder.and_then(|feeder| feeder.input.as_deref()));
        meaning::interpret(command, &heredocs.chain(fed).collect::<Vec<_>>(), &mut self.scripts);

        let downloads = |source: &Command| source.has(Trait::Downloads);
        let names_no_script = command.operands().next().is_none_or(|first| first.text == "-");
        let runs_its_input = names_no_script && command.code_at().is_none() || command.has(Trait::Shell);
        let runs_code = command.has(Trait::Interpreter) || command.has(Trait::Evaluates);
        if runs_code && (runs_its_input && feeder.is_some_and(downloads) || inner.iter().any(downloads)) {
            command.risk = Risk::Destructive;
        }
    }

    /// Applies the command to the shell. Returns its status, if that is not its own.
    fn follow(&mut self, command: &Command, around: &Around) -> Option<Exit> {
        let arguments = || command.arguments().iter().map(|word| word.text.as_str());
        if assigns(command) {
            command.words.iter().for_each(|word| self.scope.assign(word));
        } else if command.role == Role::Shell {
            arguments().for_each(|name| self.scope.forget(name));
        }
        if command.has(Trait::SetsOptions) {
            self.scope.set_options(arguments());
        } else if command.has(Trait::LeavesFolder) || command.has(Trait::ChangesFolder) {
            match command.operands().next().map(|word| word.text.as_str()) {
                Some("-") => self.scope.go_back(),
                Some(folder) => self.scope.go_to(folder),
                None if command.has(Trait::ChangesFolder) && command.arguments().is_empty() => self.scope.go_to("~"),
                None => self.scope.go_back(),
            }
        } else if command.has(Trait::Exits) {
            return Some(self.leave(command, around));
        } else if command.role == Role::Shell && changes_environment(command) {
            self.scope.note_setting(self.commands.len());
        }
        command.has(Trait::Succeeds).then(|| Exit { proven: vec![self.commands.len()], deciders: Vec::new() })
    }

    fn leave(&mut self, command: &Command, around: &Around) -> Exit {
        let status = match (command.arguments(), command.statuses.first()) {
            (_, Some((_, status))) => status.clone(),
            ([], None) => self.scope.status.clone(),
            _ if exits_with_failure(command) => {
                Exit { proven: Vec::new(), deciders: around.condition.failures.clone() }
            }
            _ => Exit::default(),
        };
        self.scope.may_have_left |= !exits_with_failure(command);
        self.gate(&status, around);
        status
    }

    fn call_function(&mut self, words: &[Word], outer: &Around) -> Option<Exit> {
        let name_at = words.iter().position(|word| word.assigned_name().is_none())?;
        let function = self.functions.iter_mut().rfind(|function| function.name == words[name_at].text)?;
        if outer.calls_open == MAX_CALLS_OPEN {
            self.understood = false;
            return None;
        }
        function.was_called = true;
        let (body, source) = (function.body.clone(), function.around.source.clone());
        let around =
            Around { source, placement: Placement::Function, calls_open: outer.calls_open + 1, ..outer.clone() };
        let outer_arguments = self.scope.arguments.replace(words[name_at + 1..].to_vec());
        let outer_gates = std::mem::take(&mut self.scope.gates);
        let had_maybe_left = std::mem::take(&mut self.scope.may_have_left);
        let last = self.stage(&body, around);
        let status = self.scope.final_status(last);
        self.scope.arguments = outer_arguments;
        (self.scope.gates, self.scope.may_have_left) = (outer_gates, had_maybe_left);
        Some(status)
    }

    /// The shell stays in the line, as a command that does nothing itself, and the commands of its code follow it.
    fn open_shell(&mut self, mut shell: Command, code_at: usize, outer: &Around) -> Exit {
        let code = &shell.words[code_at];
        let is_as_written =
            code.verbatim && code.written.get(1..code.written.len().saturating_sub(1)) == Some(&code.text);
        let place = if is_as_written { Location::At(code.span.start + 1) } else { Location::Within(code.span.clone()) };
        let syntax = shell::parse(&code.text);
        self.understood &= syntax.understood;
        let stated = shell.launchers.iter().filter_map(|launcher| launcher.usage.stated_reach());
        let around = Around {
            source: Rc::new(Code { text: code.text.clone(), dialect: syntax.dialect, place }),
            placement: Placement::Quotes,
            calls_open: outer.calls_open + 1,
            reach: stated.fold(outer.reach, Reach::or_farther),
            risk: shell.risk,
            elsewhere: shell.elsewhere,
            ..outer.clone()
        };
        // Code that comes from a variable or a substitution could be anything.
        if code.unknown.is_empty() && !shell.described_by_project {
            (shell.role, shell.reach, shell.effect) = (Role::Read, around.reach, Effect::Reads);
        }
        let options: Vec<String> =
            shell.words[shell.program_at + 1..code_at].iter().map(|word| word.text.clone()).collect();
        let (folder, own_status) = (shell.works_in.clone(), Exit::of(self.commands.len()));
        self.joint = shell.joint;
        self.commands.push(shell);
        own_status.and(&self.subshell(|walk| {
            let settings = std::mem::take(&mut walk.scope.settings);
            walk.scope = Scope::in_folder(&folder);
            walk.scope.settings = settings;
            walk.scope.set_options(options.iter().map(String::as_str));
            walk.list(&syntax.list, &around)
        }))
    }
}

impl Location {
    /// Where a span of the source stands in the line.
    fn of(&self, span: &Range<usize>) -> Range<usize> {
        match self {
            Self::At(start) => start + span.start..start + span.end,
            Self::Within(word) => word.clone(),
        }
    }
}

/// `exit 1`, or an `exit` that hands on the failure that it follows.
pub(super) fn exits_with_failure(command: &Command) -> bool {
    command.has(Trait::Exits)
        && match command.arguments().first().and_then(|status| status.text.parse::<u32>().ok()) {
            Some(status) => status != 0,
            None => command.joint == Joint::Or,
        }
}

fn assigns(command: &Command) -> bool {
    command.has_no_program() || command.has(Trait::Assigns)
}

/// It makes or undoes an export or an activation, as against setting a variable that only this shell sees.
fn changes_environment(command: &Command) -> bool {
    command.has(Trait::Exports) || !assigns(command)
}

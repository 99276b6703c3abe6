//! Which fixes may be told, going by the commands that an agent would run if it followed them.

use std::borrow::Cow;

use super::commands::{self, is_all_fit_for_the_brief};
use super::corrections::has_another_target;
use super::targets::Target;
use crate::advise::alteration::Alteration;
use crate::base::paths;
use crate::base::words::{is_flag, is_typo_of, is_verb};
use crate::command::{Command, CommandLine, Surroundings};
use crate::diagnose::rules::Origin;
use crate::event::Evidence;
use crate::memory::cure::{Cure, code_in, lines_in_prose};
use crate::memory::fix::Fix;
use crate::memory::rewrite::{Change, Rewrite};
use crate::tools::{Risk, Trait, family, names};

/// A fix, resolved into commands.
pub struct Proposal<'a> {
    cure: Cow<'a, Cure>,
    /// The command that passed thanks to it.
    passed: Option<CommandLine>,
    /// Somebody checked it, maybe by another command than the one that failed.
    is_verified: bool,
    /// What it asks to run first, or what its words hold in backticks.
    asked: Vec<CommandLine>,
    /// For a rewrite: a command that it fits, and what it makes of that.
    example: Option<(CommandLine, CommandLine)>,
}

impl<'a> Proposal<'a> {
    pub fn of(fix: &'a Fix, at_root: &Surroundings<'_>) -> Self {
        let package = paths::join(at_root.root, fix.place.package.as_deref().unwrap_or("."));
        let resolve = |text: &str| CommandLine::resolve(text, &Surroundings { cwd: &package, ..*at_root });
        let cure = fix.cure.read_back();
        let mut asked: Vec<CommandLine> = cure.commands().into_iter().map(|command| resolve(command)).collect();
        let mut example = None;
        match &*cure {
            Cure::Described { text, .. } => asked.extend(code_in(text).map(resolve).filter(is_a_command)),
            Cure::Rewrite(rewrite) => match &rewrite.changes[..] {
                [Change::Script(words)] => asked.push(resolve(&words.join(" "))),
                _ => example = rewrite.example(),
            },
            Cure::Preparation { .. } | Cure::Edit { .. } => {}
        }
        let passed = fix.check().map(|check| check.as_str());
        // Only a rewrite or a command that is not routine is judged by what passed, and resolving it takes time.
        let matters = matches!(*cure, Cure::Rewrite(_)) || !asked.iter().all(is_all_fit_for_the_brief);
        let passed = passed.filter(|_| matters).map(resolve);
        Self { cure, is_verified: fix.evidence == Evidence::Verified, passed, asked, example }
    }

    pub fn lines(&self) -> impl Iterator<Item = &CommandLine> {
        self.asked.iter().chain(self.example.iter().map(|(_, changed)| changed))
    }

    /// Those that it brings in. Prose may name a command in order to warn of it.
    pub fn new_commands(&self) -> impl Iterator<Item = &Command> {
        let is_another = |it: &Alteration<'_>| it.old.is_none_or(|old| first_word(old) != first_word(it.new));
        let starts_with_a_program =
            |command: &&Command| command.words.first().is_some_and(|first| first.assigned_name().is_none());
        let asked = self.asked.iter().filter(|_| !self.is_prose()).flat_map(|line| &line.commands);
        let relaunched = self.alterations().into_iter().filter(is_another).map(|alteration| alteration.new);
        asked.chain(relaunched.filter(starts_with_a_program))
    }

    fn is_prose(&self) -> bool {
        matches!(*self.cure, Cure::Described { .. })
    }

    fn alterations(&self) -> Vec<Alteration<'_>> {
        self.example.as_ref().map(|(before, after)| Alteration::all(before, after)).unwrap_or_default()
    }

    /// It does not give up, do another job, or do for real what was rehearsed.
    pub fn is_a_cure(&self) -> bool {
        let quits = |command: &Command| {
            command.words.iter().any(|word| command.usage.lists(|form| &form.quitting_flags, &word.text))
        };
        // A head alone may be a read only for want of arguments.
        let changes_only_flags =
            matches!(&*self.cure, Cure::Rewrite(rewrite) if rewrite.changes.iter().all(adds_or_removes_flags));
        let dodges = |alteration: &Alteration<'_>| {
            let keeps_its_role = alteration.old.is_none_or(|old| old.role.may_be_done_as(alteration.new.role));
            !(keeps_its_role || changes_only_flags) || alteration.ends_a_rehearsal() || quits(alteration.new)
        };
        let asks_to_quit = !self.is_prose() && self.asked.iter().flat_map(|line| &line.commands).any(quits);
        !asks_to_quit && !self.alterations().iter().any(dodges)
    }

    pub fn is_known_to_harm(&self) -> bool {
        let harms = |line: &CommandLine| line.commands.iter().any(commands::is_known_to_harm);
        let is_risky_rewrite = matches!(&*self.cure, Cure::Rewrite(rewrite) if rewrite.risk == Risk::Destructive);
        let in_prose =
            || matches!(&*self.cure, Cure::Described { text, .. } if lines_in_prose(text).any(|line| harms(&line)));
        self.lines().any(harms) || is_risky_rewrite || in_prose()
    }

    /// Whether it may be told to a command that has met its error.
    pub fn carries_to(&self, command: &Command) -> bool {
        self.was_seen_at_the_verb_of(command) || !self.chooses_or_confirms() && self.is_mild_for(command)
    }

    fn was_seen_at_the_verb_of(&self, command: &Command) -> bool {
        match &*self.cure {
            Cure::Edit { .. } | Cure::Described { .. } => true,
            Cure::Rewrite(rewrite) if !rewrite.is_of_the_launcher() => {
                rewrite.head.iter().skip(1).all(|word| command.arguments().iter().any(|own| own.written == *word))
            }
            _ => self.passed.iter().flat_map(|passed| &passed.commands).any(|passed| verb(passed) == verb(command)),
        }
    }

    fn is_mild_for(&self, command: &Command) -> bool {
        let Cure::Rewrite(rewrite) = &*self.cure else {
            let is_believed = self.is_verified || commands::is_harmless(command);
            return self.asked.iter().all(is_all_fit_for_the_brief) || is_believed && !self.is_known_to_harm();
        };
        let only_starts_it = rewrite.is_of_the_launcher() && rewrite.risk == Risk::None;
        let respells = |change: &Change| matches!(change, Change::Swap { from, to } if is_typo_of(from, to));
        rewrite.risk < Risk::Destructive
            && (only_starts_it || rewrite.changes.iter().all(respells) || commands::is_routine(command))
    }

    fn chooses_or_confirms(&self) -> bool {
        let aims = |command: &Command| !Target::all(command).into_iter().all(Target::is_near);
        let dares = |it: Alteration<'_>| has_another_target(it) || it.adds_one_of(|form| &form.confirming_flags);
        self.asked.iter().flat_map(|line| &line.commands).any(aims) || self.alterations().into_iter().any(dares)
    }

    /// Whether it may be told before its error has occurred. `origin` is that error's.
    pub fn is_fit_for_the_brief(&self, origin: Origin) -> bool {
        let gives_a_fit_command = match &*self.cure {
            Cure::Rewrite(rewrite) => {
                let result = self.passed.as_ref().or(self.lines().last());
                let only_mends_usage = rewrite.risk == Risk::None && self.only_mends_usage(rewrite, origin);
                only_mends_usage || result.is_some_and(is_all_fit_for_the_brief) && !self.is_known_to_harm()
            }
            Cure::Described { .. } => !self.is_known_to_harm(),
            Cure::Preparation { .. } | Cure::Edit { .. } => true,
        };
        gives_a_fit_command
            && self.asked.iter().all(is_all_fit_for_the_brief)
            && !self.chooses_or_confirms()
            && self.cure.risk() < Risk::Destructive
    }

    /// It leaves the verb and its target alone, and only changes how the command is written or started.
    fn only_mends_usage(&self, rewrite: &Rewrite, origin: Origin) -> bool {
        let before = self.example.iter().flat_map(|(before, _)| &before.commands);
        let holds_back =
            |flag: &String| before.clone().any(|command| command.usage.lists(|form| &form.narrowing_flags, flag));
        let is_bare_flag = |word: &String| is_flag(word) && !word.contains('=') && !holds_back(word);
        let is_watcher = |word: &String| crate::tools::known(word).is_some_and(|tool| tool.always(Trait::Watches));
        rewrite.changes.iter().all(|change| match change {
            Change::Launcher { from, to } | Change::Opening { from, to } => {
                from.len() == 1 && to.len() == 1 && family(&from[0]) == family(&to[0])
            }
            Change::Remove(words) => origin == Origin::Usage && !words.iter().any(holds_back),
            Change::Swap { from, to } if is_watcher(from) && is_watcher(to) => true,
            Change::Swap { from, to } => {
                let both_read = names::is_reading_verb(from) && names::is_reading_verb(to);
                origin == Origin::Usage && (is_bare_flag(from) && is_bare_flag(to) || both_read)
            }
            Change::Folder(folder) => folder == ".",
            Change::Unwrap(words) => words.first().is_some_and(is_watcher),
            Change::Quote(_) | Change::Separator => true,
            Change::Prefix(_) | Change::Script(_) | Change::Add { .. } => false,
        })
    }
}

/// A command that is only a redirect has none.
fn first_word(command: &Command) -> Option<&str> {
    command.words.first().map(|word| word.text.as_str())
}

fn adds_or_removes_flags(change: &Change) -> bool {
    matches!(change, Change::Add { .. } | Change::Remove(_))
}

/// A single word in backticks is a name, and text that starts with no program's name is code of another kind.
fn is_a_command(code: &CommandLine) -> bool {
    let Some(first) = code.commands.first() else { return false };
    if !code.text.contains(' ') {
        return first.script.is_some() && (code.text.starts_with("./") || code.text.ends_with(".sh"));
    }
    let is_an_assignment = first.arguments().iter().any(|word| word.text.starts_with(['=', ':']));
    first.script.is_some() || first.tool.is_some() || is_verb(first.program()) && !is_an_assignment
}

/// What tells one job of a program from another.
fn verb(command: &Command) -> (&str, &str) {
    let first = command.operands().next().map_or("", |word| word.text.as_str());
    let names_a_script = command.has(Trait::RunsScript) && command.script.is_some();
    let is_an_unlisted_verb = !command.is_described() && is_verb(first);
    (family(command.program()), if names_a_script || is_an_unlisted_verb { first } else { command.verb() })
}

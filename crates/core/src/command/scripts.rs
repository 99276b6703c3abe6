//! Judges a project's scripts: by the words of their names, and by their manifest's entry where there is one.

use std::rc::Rc;

use super::{Command, Program, Surroundings, walk};
use crate::base::paths;
use crate::diagnose::Stack;
use crate::tools::{self, Reach, Role, Script, Trait, names};

/// How deep scripts that run scripts are followed.
const MAX_DEPTH: usize = 3;
/// How many entries are resolved for one line at each depth.
const ENTRIES_FOLLOWED: usize = 6;
const MANIFESTS_READ: usize = 4;
const LONGEST_ENTRY: usize = 4096;
const PROGRAMS_KEPT: usize = 24;

/// A manifest that has been looked for.
struct Manifest {
    folder: String,
    /// The first of the names that its runner looks for.
    file: String,
    scripts: Option<Rc<[Script]>>,
}

pub(super) struct ScriptJudge<'a> {
    pub surroundings: &'a Surroundings<'a>,
    depth: usize,
    entries_left: usize,
    manifests: Vec<Manifest>,
}

impl<'a> ScriptJudge<'a> {
    pub fn new(surroundings: &'a Surroundings<'a>, depth: usize) -> Self {
        Self { surroundings, depth, entries_left: ENTRIES_FOLLOWED, manifests: Vec::new() }
    }

    /// Runs `resolve` one level deeper, if that is allowed.
    pub fn nested<T>(&mut self, resolve: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.depth += 1;
        let result = (self.depth <= MAX_DEPTH).then(|| resolve(self));
        self.depth -= 1;
        result
    }

    /// In `pnpm vitest`, the position of the tool that stands where a script's name would.
    pub fn tool_run_by(&mut self, runner: &Program, command: &Command) -> Option<usize> {
        let position = *runner.usage.operands.first().filter(|_| runner.usage.has(Trait::RunsTool))?;
        let name = &command.words[runner.at + 1 + position].text;
        let of_a_language = |stack: Stack| {
            !matches!(stack, Stack::Shell | Stack::Git | Stack::Docker | Stack::Sql) && !stack.is_infrastructure()
        };
        let is_tool = names_a_script(runner)
            && names::job_of_script(name).is_none()
            && tools::known(name).is_some_and(|tool| tool.stack.is_some_and(of_a_language));
        let is_script = |scripts: Rc<[Script]>| scripts.iter().any(|script| script.name == *name);
        (is_tool && !self.manifest_of(runner, command).is_some_and(is_script)).then_some(position)
    }

    pub fn judge(&mut self, command: &mut Command) {
        let runner = Program { at: command.program_at, tool: command.tool.clone(), usage: command.usage.clone() };
        if command.has(Trait::RunsScript) {
            self.judge_entries(&runner, command);
        } else if let Some(file) = script_file(command) {
            let name = paths::split_extension(paths::base_name(&file)).0;
            let (role, reach) = names::job_of_script(name).unwrap_or((Role::Script, Reach::Unknown));
            let is_the_projects = paths::stays_within(self.surroundings.root, &paths::join(&command.works_in, &file));
            command.usage.assume(role, if is_the_projects { reach } else { reach.or_farther(Reach::Unknown) });
            command.script = Some(file);
        }
    }

    fn judge_entries(&mut self, runner: &Program, command: &mut Command) {
        let takes_several = runner.tool.as_ref().and_then(|tool| tool.scripts.as_ref()).is_some_and(|own| own.several);
        let names: Vec<String> = if names_a_script(runner) {
            let operands = command.operands().filter(|word| word.assigned_name().is_none());
            operands.take(if takes_several { usize::MAX } else { 1 }).map(|word| word.text.clone()).collect()
        } else if runner.usage.role == Role::Test {
            // `npm test` has a role of its own, and still runs the script of that name.
            vec![runner.usage.verb.clone()]
        } else {
            Vec::new()
        };
        // With nothing but variables, it does what it does with no operand.
        if names.is_empty() && runner.usage.role == Role::Script && takes_several && command.operands().next().is_some()
        {
            let mut forms = runner.tool.iter().flat_map(|tool| &tool.forms);
            if let Some(default_role) = forms.find(|form| form.verbs == [""]).and_then(|form| form.role) {
                command.usage.assume(default_role, Reach::Checkout);
            }
        }
        // A flag such as `--dry-run` has given it a role that no script changes.
        if names.is_empty() || !matches!(runner.usage.role, Role::Script | Role::Unknown | Role::Test | Role::Build) {
            return;
        }
        let manifest = self.manifest_of(runner, command);
        let (mut role, mut reach) = (Role::Read, Reach::Checkout);
        for name in &names {
            let entry = manifest.as_deref().and_then(|scripts| self.commands_of(name, scripts, &command.works_in));
            let named =
                if names_a_script(runner) { names::job_of_script(name) } else { Some((Role::Test, Reach::Checkout)) };
            let (its_role, its_reach) = job_of(named, entry.as_deref().unwrap_or_default());
            (role, reach) = (role.max(its_role), reach.or_farther(its_reach));
            for inner in entry.into_iter().flatten() {
                // A script may clear its own output folder.
                if inner.reach != Reach::Checkout {
                    command.usage.risk = command.usage.risk.max(inner.risk);
                }
                let own = Program { at: inner.program_at, tool: inner.tool.clone(), usage: inner.usage.clone() };
                command.runs.extend([own].into_iter().chain(inner.runs.iter().cloned()));
                command.script_commands.push(inner);
            }
        }
        command.runs.truncate(PROGRAMS_KEPT);
        command.usage.assume(role, reach);
        command.script = Some(names.join(" "));
    }

    /// The commands of a script and of those that it needs. `None` if the manifest lacks it, or a limit is passed.
    fn commands_of(&mut self, name: &str, scripts: &[Script], folder: &str) -> Option<Vec<Command>> {
        let script = scripts.iter().find(|script| script.name == name && script.commands.len() <= LONGEST_ENTRY)?;
        self.entries_left = self.entries_left.checked_sub(1)?;
        let surroundings = Surroundings { cwd: folder, ..*self.surroundings };
        self.nested(|nested| {
            let own = walk::line(&script.commands, &surroundings, nested.depth).commands;
            // What a make target needs may be a file, so one that has no entry is passed over.
            let needs = script.needs.iter().filter(|need| scripts.iter().any(|other| other.name == **need));
            let needed =
                needs.map(|need| nested.commands_of(need, scripts, folder).unwrap_or_else(|| vec![unread(need)]));
            needed.flatten().chain(own).collect()
        })
    }

    fn manifest_of(&mut self, runner: &Program, command: &Command) -> Option<Rc<[Script]>> {
        let tool = runner.tool.as_ref()?;
        let scripts = tool.scripts.as_ref()?;
        let arguments = &command.words[runner.at + 1..];
        let is_anothers = arguments.iter().any(|word| tool.spelling().matches_any(&scripts.unless, &word.text));
        let folder = command.known_working_folder().filter(|_| !is_anothers)?;
        let file = scripts.files.first()?;
        if let Some(known) = self.manifests.iter().find(|known| known.folder == folder && known.file == *file) {
            return known.scripts.clone();
        }
        if self.manifests.len() == MANIFESTS_READ {
            return None;
        }
        let found: Option<Rc<[Script]>> = scripts.nearest(folder, self.surroundings.lookup).map(Rc::from);
        self.manifests.push(Manifest { folder: folder.to_owned(), file: file.clone(), scripts: found.clone() });
        found
    }
}

/// Stands for a script that lies past the limits, so that only its name says what it does.
fn unread(name: &str) -> Command {
    let (role, reach) = names::job_of_script(name).unwrap_or((Role::Script, Reach::Unknown));
    Command { role, reach, ..Command::default() }
}

/// Whether the runner's first operand is a script's name: it has no verb, or one such as `run`.
fn names_a_script(runner: &Program) -> bool {
    runner.usage.verb.is_empty() || runner.usage.role == Role::Script
}

/// The file of a script that the command is, or that its interpreter is given.
fn script_file(command: &Command) -> Option<String> {
    let program = &command.words.get(command.program_at)?.text;
    if command.usage.role == Role::Unknown && !command.is_described() {
        return program.contains(['/', '\\']).then(|| program.clone());
    }
    let is_interpreted = command.usage.role == Role::Script && command.has(Trait::Interpreter);
    command.operands().next().filter(|_| is_interpreted && !command.runs_inline_code()).map(|file| file.text.clone())
}

/// The name says what a script is for. Its commands may show that it does more, or be all there is to go by.
fn job_of(named: Option<(Role, Reach)>, entry: &[Command]) -> (Role, Reach) {
    let changes_a_server = |command: &Command| command.reach == Reach::Beyond && command.role == Role::Change;
    let does = |role| entry.iter().any(|command| command.role == role);
    let greatest = entry.iter().map(|command| command.role).max().unwrap_or_default();
    let farthest = entry.iter().map(|command| command.reach).fold(Reach::Checkout, Reach::or_farther);
    match named {
        _ if entry.iter().any(changes_a_server) => (Role::Change, Reach::Beyond),
        Some((Role::Check, reach)) if does(Role::Format) => (Role::Format, reach),
        Some((Role::Format, reach)) if greatest == Role::Check => (Role::Check, reach),
        Some(job) => job,
        None if greatest.is_job() => (greatest, farthest),
        None => (Role::Script, Reach::Unknown),
    }
}

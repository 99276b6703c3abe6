//! `moth init` and `moth uninstall`: work out every change, then make them all or none.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use moth_store::{Home, Project};

use super::Selection;
use super::files::{self, Files, real_path};
use super::ledger::{Ledger, Trace};
use super::parts::{Outcome, Part, digest};
use super::program::{self, ON_PATH, Program};
use super::scope::Scope;
use crate::clients::{self, Known};

const UNTOUCHED: &str = "nothing was changed";

struct Plan {
    scope: Scope,
    program: Program,
    state_dir: PathBuf,
    files: Files,
    ledger: Ledger,
    /// Files that Moth has been taken out of.
    vacated: Vec<PathBuf>,
    is_dry_run: bool,
    report: Vec<String>,
}

pub fn init(selection: &Selection, team: bool) -> Result<()> {
    let project = Project::find(&std::env::current_dir()?);
    let mut plan = Plan::new(selection, (selection.project || team).then_some(&project))?;
    let clients = plan.choose(selection, |plan, client| client.is_found(&plan.scope))?;
    if clients.is_empty() && !team {
        let names: Vec<_> = clients::supported().map(|client| client.name()).collect();
        bail!("found no agent client. Name yours, as in `moth init claude-code`; Moth knows {}", names.join(", "));
    }
    for client in clients {
        plan.add(client).context(UNTOUCHED)?;
    }
    plan.files.check_writable().context(UNTOUCHED)?;
    plan.copy_program()?;
    if team {
        plan.prepare_team(&project)?;
    }
    if plan.scope.project.is_some() && program::resolve(ON_PATH).is_none() {
        plan.report.push("Next: put `moth` on your PATH. A project's settings call it by name.".to_owned());
    }
    plan.finish("Restart any client that is running. `moth doctor` shows whether Moth fires.")
}

pub fn uninstall(selection: &Selection) -> Result<()> {
    let project = Project::find(&std::env::current_dir()?);
    let mut plan = Plan::new(selection, selection.project.then_some(&project))?;
    let leaving = plan.choose(selection, Plan::is_installed)?;
    let staying: Vec<_> = clients::supported().filter(|it| !leaving.contains(it) && plan.is_installed(*it)).collect();
    let needed: Vec<_> = staying.iter().flat_map(|it| plan.parts(*it)).map(|part| real_path(&part.path)).collect();
    for client in &leaving {
        plan.remove(*client, &needed).context(UNTOUCHED)?;
    }
    plan.files.check_writable().context(UNTOUCHED)?;
    if staying.is_empty() {
        plan.remove_leftovers()?;
    }
    if plan.report.is_empty() {
        let other = if selection.project { "your own, leave out --project" } else { "a project's, add --project" };
        return Ok(writeln!(anstream::stdout(), "Moth is not in these settings. For {other}.")?);
    }
    plan.finish("Your lessons are kept.")
}

impl Plan {
    fn new(selection: &Selection, project: Option<&Project>) -> Result<Self> {
        let (user, state_dir) = (Scope::user()?, Home::locate()?.state_dir().to_path_buf());
        let (scope, program) = match project {
            Some(project) => {
                let scope = user.project(&project.root).context("this folder is not a project: run this inside one")?;
                (scope, Program::on_path())
            }
            None => (user, Program::lasting(&state_dir)?),
        };
        let mut files = Files::default();
        let ledger = Ledger::load(&Ledger::path(&state_dir), &mut files)?;
        Ok(Self {
            scope,
            program,
            state_dir,
            files,
            ledger,
            vacated: Vec::new(),
            is_dry_run: selection.dry_run,
            report: Vec::new(),
        })
    }

    fn choose(&mut self, selection: &Selection, by_default: fn(&mut Self, Known) -> bool) -> Result<Vec<Known>> {
        if let Some(client) = selection.clients.iter().find(|client| client.folder(&self.scope).is_none()) {
            bail!("{} has no project settings: name it without --project or --team", client.title());
        }
        let named = &selection.clients;
        Ok(clients::supported()
            .filter(|it| if named.is_empty() { by_default(self, *it) } else { named.contains(it) })
            .collect())
    }

    fn parts(&self, client: Known) -> Vec<Part> {
        client.parts(&self.scope, &self.program.path)
    }

    /// By the ledger, or by the file itself, as when a teammate committed it.
    fn is_installed(&mut self, client: Known) -> bool {
        self.parts(client).first().is_some_and(|part| {
            let text = self.files.text(&part.path).ok().flatten().unwrap_or_default();
            let is_noted = self.ledger.files.contains_key(&real_path(&part.path));
            (is_noted || part.kind.find(&text).is_ok_and(|it| it.is_ours)) && !self.ledger.is_borrowed(&part.path)
        })
    }

    /// Whether Moth in this part would make another client look set up that is not.
    fn borrows(&mut self, client: Known, part: &Part) -> bool {
        let is_owner = |other: &Known| self.parts(*other).first().is_some_and(|first| first.path == part.path);
        let owner = clients::supported().filter(|other| *other != client).find(is_owner);
        owner.is_some_and(|owner| !self.is_installed(owner))
    }

    fn add(&mut self, client: Known) -> Result<()> {
        let is_new_client = !self.is_installed(client);
        let known: Vec<PathBuf> = self.ledger.files.keys().cloned().collect();
        self.report.push(client.title().to_owned());
        for part in self.parts(client) {
            let is_first = is_new_client && !known.contains(&real_path(&part.path));
            let is_borrowed = self.borrows(client, &part);
            let trace = self.edit(&part, |text, trace| part.kind.add(text, trace, is_first))?;
            self.ledger.files.insert(real_path(&part.path), Trace { is_borrowed, ..trace });
        }
        let steps = client.project_step().filter(|_| self.scope.project.is_some()).into_iter().chain(client.step());
        self.report.extend(steps.map(|step| format!("  Next: {step}")));
        Ok(())
    }

    fn remove(&mut self, client: Known, needed: &[PathBuf]) -> Result<()> {
        self.report.push(client.title().to_owned());
        let mut parts = self.parts(client);
        if let Some(own_file) = parts.first().map(|part| real_path(&part.path)).filter(|file| needed.contains(file)) {
            self.ledger.files.entry(own_file).or_default().is_borrowed = true;
        }
        parts.retain(|part| !needed.contains(&real_path(&part.path)));
        for part in &parts {
            self.edit(part, |text, trace| part.kind.remove(text, trace))?;
        }
        self.vacated.extend(parts.iter().map(|part| real_path(&part.path)));
        Ok(())
    }

    fn edit(&mut self, part: &Part, change: impl Fn(&mut String, &mut Trace) -> Result<Outcome>) -> Result<Trace> {
        let (real, shown) = (real_path(&part.path), self.scope.show(&part.path));
        let is_inside = self.scope.project.as_ref().is_none_or(|root| real.starts_with(real_path(root)));
        ensure!(is_inside, "{shown} is a link that leads out of the project");
        let before = self.files.text(&part.path)?;
        let mut text = before.clone().unwrap_or_default();
        let mut trace = self.ledger.files.get(&real).cloned().unwrap_or_default();
        let outcome = change(&mut text, &mut trace).with_context(|| format!("cannot edit {shown}"))?;
        if before.as_deref() == Some("") && !text.is_empty() {
            trace.was_blank = true;
        }
        let is_changed = before.as_deref().unwrap_or_default() != text;
        let after =
            if is_changed { Some(text).filter(|text| trace.was_blank || !text.is_empty()) } else { before.clone() };
        let verb = match (&before, &after) {
            _ if outcome == Outcome::Theirs => "kept yours",
            (None, None) => return Ok(trace),
            (None, Some(_)) => "create",
            (Some(_), None) => "delete",
            _ if is_changed => "edit",
            _ => "unchanged",
        };
        self.note(verb, &part.path, part.kind.label());
        self.files.set(&part.path, after);
        Ok(trace)
    }

    fn note(&mut self, verb: &str, path: &Path, what: &str) {
        self.report.push(format!("  {verb:<10} {} ({what})", self.scope.show(path)));
    }

    fn copy_program(&mut self) -> Result<()> {
        let Some(source) = self.program.copy_of.clone() else { return Ok(()) };
        let (copy, bytes) = (program::copy_path(&self.state_dir), std::fs::read(&source)?);
        if std::fs::read(&copy).is_ok_and(|old| old == bytes) {
            return Ok(());
        }
        self.report.push("Moth runs from a cache or a versioned folder, so clients get a copy of it".to_owned());
        self.note("write", &copy, "binary");
        self.report.push("  Next: After you upgrade Moth, run `moth init` again.".to_owned());
        if !self.is_dry_run {
            self.ledger.folders.extend(files::missing_folders(&real_path(&copy)));
            files::create_private(&self.state_dir)?;
            program::replace_copy(&copy, &bytes, &source)
                .with_context(|| format!("cannot write {}", copy.display()))?;
        }
        Ok(())
    }

    fn prepare_team(&mut self, project: &Project) -> Result<()> {
        let attributes = team_attributes(&project.root);
        let (is_new, folders) = (!attributes.exists(), files::missing_folders(&real_path(&attributes)));
        self.report.push("Team memory".to_owned());
        self.note(if is_new { "create" } else { "unchanged" }, &attributes, "merge=union");
        self.report.push("  Next: Commit .moth/ and the files above.".to_owned());
        if !self.is_dry_run {
            moth_store::team::prepare(project)?;
            if is_new {
                let digest = Some(digest(&std::fs::read_to_string(&attributes)?));
                self.ledger.files.insert(real_path(&attributes), Trace { digest, ..Trace::default() });
                self.ledger.folders.extend(folders);
            }
        }
        Ok(())
    }

    /// What belongs to no one client: the copied binary, or a team folder that never got a record.
    fn remove_leftovers(&mut self) -> Result<()> {
        let leftover = match self.scope.project.clone() {
            Some(root) => self.give_up_team_attributes(&root),
            None => {
                let copy = program::copy_path(&self.state_dir);
                if !self.is_dry_run {
                    program::remove_retired(&copy);
                }
                copy.exists().then_some(copy)
            }
        };
        if let Some(path) = leftover {
            self.report.push("Moth".to_owned());
            self.note("delete", &path, "no longer used");
            if !self.is_dry_run {
                std::fs::remove_file(&path).with_context(|| format!("cannot delete {}", path.display()))?;
            }
        }
        Ok(())
    }

    /// Drops the file from the ledger. Returns it if it is still as `moth init` wrote it, and alone in its folder.
    fn give_up_team_attributes(&mut self, root: &Path) -> Option<PathBuf> {
        let attributes = team_attributes(root);
        let written = self.ledger.files.remove(&real_path(&attributes))?.digest?;
        let is_unchanged = std::fs::read_to_string(&attributes).is_ok_and(|text| digest(&text) == written);
        let is_alone = root.join(".moth").read_dir().is_ok_and(|entries| entries.count() == 1);
        (is_unchanged && is_alone).then_some(attributes)
    }

    fn finish(mut self, closing: &str) -> Result<()> {
        if !self.is_dry_run {
            self.save()?;
        }
        let closing = if self.is_dry_run { "This was a dry run: nothing was changed." } else { closing };
        Ok(writeln!(anstream::stdout(), "{}\n{closing}", self.report.join("\n"))?)
    }

    /// The ledger learns of a file before it is written and forgets it afterwards, so a failure midway can be undone.
    fn save(&mut self) -> Result<()> {
        let path = Ledger::path(&self.state_dir);
        self.ledger.folders.extend(self.files.new_folders());
        self.ledger.folders.extend(files::missing_folders(&real_path(&path)));
        files::create_private(&self.state_dir)?;
        self.save_ledger(&path)?;
        self.files.save()?;
        self.ledger.files.retain(|file, _| !self.vacated.contains(file));
        self.save_ledger(&path)?;
        // Deepest first. A folder that holds anything stays.
        for folder in self.ledger.folders.clone().iter().rev() {
            if std::fs::remove_dir(folder).is_ok() || !folder.exists() {
                self.ledger.folders.remove(folder);
            }
        }
        self.save_ledger(&path)
    }

    fn save_ledger(&mut self, path: &Path) -> Result<()> {
        self.files.text(path)?;
        self.files.set(path, self.ledger.text()?);
        self.files.save_one(path)
    }
}

fn team_attributes(root: &Path) -> PathBuf {
    root.join(".moth/.gitattributes")
}

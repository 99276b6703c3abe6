//! Corrects the name of a branch, tag or remote from git's own files, and a few misuses that git explains.

use super::case::{Case, Patch};
use super::spelling;
use crate::base::paths;
use crate::tools::Corrector;

const MAX_REFS: usize = 2_000;

pub fn correct(case: &Case<'_>) -> Option<Patch> {
    case.is_for(Corrector::Git).then(|| misuse(case).or_else(|| reference(case)))?
}

fn misuse(case: &Case<'_>) -> Option<Patch> {
    let (command, words) = (case.command, case.plain_words());
    let (verb, operands) = words.split_first()?;
    match (verb.text.as_str(), operands) {
        ("push", []) if case.says("no upstream branch") => {
            let hint = case.output.lines().find_map(|line| line.trim().strip_prefix("git push --set-upstream "))?;
            let (remote, branch) = hint.split_once(' ').filter(|(remote, branch)| is_ref(remote) && is_ref(branch))?;
            let flag = if case.has("-u") || case.has("--set-upstream") { "" } else { "--set-upstream " };
            Some(case.insert_after(command.words.last()?, &format!("{flag}{remote} {branch}")))
        }
        ("commit", [message]) if case.says("pathspec") && message.text.contains(' ') && !case.has("-m") => {
            Some(case.insert_before(message, "-m"))
        }
        _ if case.says("must come before non-option") => {
            let option =
                command.arguments().iter().find(|word| word.text.starts_with("--") && case.names(&word.text))?;
            let is_known = command.usage.lists(|form| &form.flags, &option.text);
            is_known.then(|| [case.insert_after(verb, &option.written), case.remove(option)].concat())
        }
        ("show", [object, ..]) if case.says("does not exist in") => {
            let (revision, file) = object.text.split_once(':')?;
            let here = case.vicinity().filter(|here| here.folder == here.root)?;
            Some(case.replace(object, &format!("{revision}:{}", here.respelt(file)?)))
        }
        _ => None,
    }
}

fn reference(case: &Case<'_>) -> Option<Patch> {
    let words = case.plain_words();
    let (verb, operands) = words.split_first()?;
    let subcommand = verb.text.as_str();
    let takes_refs = matches!(
        subcommand,
        "checkout" | "switch" | "merge" | "rebase" | "push" | "pull" | "fetch" | "cherry-pick" | "worktree"
    );
    let about_refs =
        ["pathspec", "reference", "upstream", "revision", "refspec", "remote ref", "can merge", "git repository"];
    if !(takes_refs || case.command.role.only_reads()) || case.has("--") || !case.says_any(&about_refs) {
        return None;
    }
    let word = operands
        .iter()
        .find(|word| case.names(&word.text) || word.text.split_once('/').is_some_and(|(_, name)| case.names(name)))?;
    let repository = Repository::find(case)?;
    if case.says("git repository") {
        let remotes = repository.remotes();
        return Some(case.replace(word, spelling::nearest_name(&word.text, remotes.iter().map(String::as_str))?));
    }
    let names = repository.names(subcommand, &operands[0].text);
    let mut ends =
        word.text.split("..").map(|end| end.trim_start_matches('.').split(['~', '^', ':']).next().unwrap_or(end));
    let typed = ends.find(|end| !end.is_empty() && *end != "HEAD" && !names.iter().any(|name| name == end))?;
    let names = || names.iter().map(String::as_str).filter(|name| is_ref(name));
    let trunk = || {
        let other = typed.strip_suffix("master").map(|remote| format!("{remote}main"));
        let other = other.or_else(|| typed.strip_suffix("main").map(|remote| format!("{remote}master")))?;
        names().find(|name| *name == other)
    };
    let in_group = || {
        spelling::only(names().filter(|name| {
            name.rsplit_once('/').is_some_and(|(group, last)| {
                last == typed && !repository.remotes().iter().any(|remote| group.starts_with(remote))
            })
        }))
    };
    let meant = spelling::nearest_name(typed, names()).or_else(trunk).or_else(in_group)?;
    Some(case.replace(word, &word.text.replacen(typed, meant, 1)))
}

fn is_ref(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric) && name.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c))
}

struct Repository<'a> {
    case: &'a Case<'a>,
    /// The folder that all worktrees share.
    common: String,
}

impl<'a> Repository<'a> {
    fn find(case: &'a Case<'a>) -> Option<Self> {
        let (here, lookup) = (case.vicinity()?, case.lookup);
        let top = here.upwards().find(|folder| lookup.entry(&paths::resolve(folder, ".git")).is_some())?;
        let mut common = paths::resolve(top, ".git");
        if let Some(link) = lookup.read(&common) {
            let own = paths::resolve(top, link.strip_prefix("gitdir:")?.trim());
            common = paths::resolve(&own, lookup.read(&paths::resolve(&own, "commondir")).unwrap_or_default().trim());
        }
        Some(Self { case, common })
    }

    fn remotes(&self) -> Vec<String> {
        let config = self.case.lookup.read(&paths::resolve(&self.common, "config")).unwrap_or_default();
        let names = config.lines().filter_map(|line| line.trim().strip_prefix("[remote \"")?.strip_suffix("\"]"));
        names.filter(|name| is_ref(name)).map(str::to_owned).collect()
    }

    /// The names that a subcommand would accept.
    fn names(&self, subcommand: &str, remote: &str) -> Vec<String> {
        if matches!(subcommand, "pull" | "fetch") {
            return self.refs(&format!("refs/remotes/{remote}"));
        }
        let mut names = [self.refs("refs/heads"), self.refs("refs/tags")].concat();
        let tracked = if subcommand == "push" { Vec::new() } else { self.refs("refs/remotes") };
        if matches!(subcommand, "checkout" | "switch") {
            names.extend(tracked.iter().filter_map(|name| Some(name.split_once('/')?.1.to_owned())));
        }
        names.extend(tracked);
        names
    }

    fn refs(&self, group: &str) -> Vec<String> {
        let lookup = self.case.lookup;
        let packed = lookup.read(&paths::resolve(&self.common, "packed-refs")).unwrap_or_default();
        let packed = packed.lines().filter_map(|line| line.split_once(' ')?.1.strip_prefix(group)?.strip_prefix('/'));
        let mut names: Vec<String> = packed.map(str::to_owned).collect();
        let mut unseen = lookup.list(&paths::resolve(&self.common, group));
        for _ in 0..MAX_REFS {
            let Some(name) = unseen.pop() else { break };
            match &lookup.list(&paths::resolve(&self.common, &format!("{group}/{name}")))[..] {
                [] => names.push(name),
                children => unseen.extend(children.iter().map(|child| format!("{name}/{child}"))),
            }
        }
        names
    }
}

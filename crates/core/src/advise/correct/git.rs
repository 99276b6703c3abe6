//! Corrects the name of a branch, tag or remote from git's own files, and a few misuses that git explains.

use super::case::{Case, Patch};
use super::old_shell::{Effect, among};
use super::{spelling, vocabulary};
use crate::base::paths;

const MAX_REFS: usize = 2_000;

pub fn correct(case: &Case<'_>) -> Option<Patch> {
    (case.part.tool() == "git").then(|| misuse(case).or_else(|| reference(case)))?
}

fn misuse(case: &Case<'_>) -> Option<Patch> {
    let part = case.part;
    let [subcommand, operand, further] = part.subcommands();
    let verb = case.argument(subcommand)?;
    match subcommand {
        "checkout" | "switch" if case.says("a branch named") && further.is_empty() => {
            Some(case.remove(case.argument("-b").or_else(|| case.argument("-c"))?))
        }
        "switch" if case.says("branch is expected, got tag") || case.says("branch is expected, got commit") => {
            Some(case.insert_after(verb, "--detach"))
        }
        "push" if case.says("no upstream branch") && further.is_empty() => {
            let hint = case.output.lines().find_map(|line| line.trim().strip_prefix("git push --set-upstream "))?;
            let (remote, branch) = hint.split_once(' ').filter(|(remote, branch)| is_ref(remote) && is_ref(branch))?;
            let flag = if part.has("-u --set-upstream") { "" } else { "--set-upstream " };
            let last = part.words.last().filter(|_| operand.is_empty())?;
            Some(case.insert_after(last, &format!("{flag}{remote} {branch}")))
        }
        "commit" if case.says("pathspec") && operand.contains(' ') && further.is_empty() && !part.has_letter('m') => {
            let message = case.argument(operand)?;
            Some(case.rewrite(message, format!("-m {}", case.raw(message))))
        }
        "rm" if case.says("without -r") && part.has("--cached") => Some(case.insert_after(verb, "-r")),
        _ if case.says("must come before non-option") => {
            let option = part.arguments().iter().find(|word| word.text.starts_with("--") && case.names(&word.text))?;
            vocabulary::flags(part).contains(&option.text.split('=').next()?).then_some(())?;
            Some([case.insert_after(verb, case.raw(option)), case.remove(option)].concat())
        }
        "show" if case.says("does not exist in") => {
            let (revision, file) = operand.split_once(':')?;
            let place = case.place().filter(|place| place.folder == place.root)?;
            Some(case.replace(case.argument(operand)?, &format!("{revision}:{}", place.respelt(file)?)))
        }
        _ => None,
    }
}

fn reference(case: &Case<'_>) -> Option<Patch> {
    let part = case.part;
    let subcommand = part.subcommands()[0];
    let takes_refs = among(subcommand, "checkout switch merge rebase push pull fetch cherry-pick worktree");
    let about_refs =
        ["pathspec", "reference", "upstream", "revision", "refspec", "remote ref", "can merge", "git repository"];
    if !(takes_refs || part.effect == Effect::Reads)
        || part.has("--")
        || !about_refs.iter().any(|phrase| case.says(phrase))
    {
        return None;
    }
    let mut operands = part.operands("-C -c -b -m").skip(1);
    let word = operands
        .find(|word| case.names(&word.text) || word.text.split_once('/').is_some_and(|(_, name)| case.names(name)))?;
    let repository = Repository::find(case)?;
    if case.says("git repository") {
        let remotes = repository.remotes();
        return Some(case.replace(word, spelling::nearest_name(&word.text, remotes.iter().map(String::as_str))?));
    }
    let names = repository.names(subcommand, part.subcommands()[1]);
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
        let (place, lookup) = (case.place()?, case.lookup);
        let top = place.upwards().find(|folder| lookup.entry(&paths::resolve(folder, ".git")).is_some())?;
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
        if among(subcommand, "pull fetch") {
            return self.refs(&format!("refs/remotes/{remote}"));
        }
        let mut names = [self.refs("refs/heads"), self.refs("refs/tags")].concat();
        let tracked = if subcommand == "push" { Vec::new() } else { self.refs("refs/remotes") };
        if among(subcommand, "checkout switch") {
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

//! What a command is aimed at: an account, a cluster, an environment, a host, a database.

use crate::base::scan::Scan;
use crate::command::{Command, Word};
use crate::guard;
use crate::tools::{Role, names};

const THIS_MACHINE: [&str; 5] = ["localhost", "127.0.0.1", "0.0.0.0", "[::1]", "[::]"];

/// A flag or a variable with its value, or a word that stands for a target by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target<'a> {
    pub name: &'a str,
    pub value: &'a str,
}

impl<'a> Target<'a> {
    pub fn all(command: &'a Command) -> Vec<Self> {
        Self::among(command, &Vec::from_iter(&command.words))
    }

    /// `words` are the command's own, with those of the exports that it runs under.
    pub fn among(command: &Command, words: &[&'a Word]) -> Vec<Self> {
        // Where a package comes from, and what it is built for, does not say where the command acts.
        let is_given_settings =
            command.operands().any(|word| word.assigned_name().is_some_and(|name| name == name.to_uppercase()));
        let installs_packages = command.role == Role::Install && command.script.is_none();
        let stays_here = (command.role == Role::Build || installs_packages) && !is_given_settings;
        let is_judged_by_value = !stays_here && !command.role.only_reads();
        let target_at = |(at, word): (usize, &&'a Word)| {
            let (name, value) = word.text.split_once('=').unwrap_or((&word.text, &word.text));
            if !stays_here && command.usage.lists(|form| &form.target_flags, &word.text) {
                let next = words.get(at + 1).map(|next| next.text.as_str()).filter(|next| !next.starts_with('-'));
                Some(Self { name, value: if name == value { next.unwrap_or_default() } else { value } })
            } else {
                (is_judged_by_value && is_far_by_its_form(value)).then_some(Self { name: "", value })
            }
        };
        words.iter().enumerate().filter_map(target_at).collect()
    }

    /// It is on this machine, or is there for tests and development.
    pub fn is_near(self) -> bool {
        let is_here = match host_of_url(self.value) {
            Some(host) => is_this_machine(host),
            None => THIS_MACHINE.contains(&host_at_start(self.value)) || is_a_local_path(self.value),
        };
        !is_far_by_its_form(self.value) && (is_here || names::speaks_of_a_sandbox(self.value))
    }

    /// `NODE_ENV=test` is how tests are run, and no choice among systems.
    pub fn is_a_choice(self) -> bool {
        !(self.name.ends_with("ENV") && self.value == "test")
    }
}

fn host_of_url(value: &str) -> Option<&str> {
    let (_, rest) = value.split_once("://").filter(|(scheme, _)| !["file", "sqlite"].contains(scheme))?;
    Some(host_at_start(rest))
}

/// `db` in `kim@db:5432/shop`, and in `kim@tcp(db:3306)/shop`.
fn host_at_start(address: &str) -> &str {
    let place = address.before("/").rsplit(['@', '(']).next().unwrap_or_default();
    match place.find(']') {
        Some(end) => &place[..=end],
        None => place.before(":").trim_end_matches(')'),
    }
}

/// A URL without a host names a local socket.
fn is_this_machine(host: &str) -> bool {
    host.is_empty() || THIS_MACHINE.contains(&host)
}

/// `data/shop.db`, but not `api.example.com/v1`. A file such as `~/.kube/prod` leads to the system that it is named for.
fn is_a_local_path(value: &str) -> bool {
    let Some((start, _)) = value.split_once('/') else { return false };
    let starts_with_a_host = start.contains('@') || guard::is_host(start) || guard::names_a_server(start);
    !starts_with_a_host && !names::speaks_of_a_live_system(value.base_name())
}

/// Another host's service, or a name such as `staging`.
fn is_far_by_its_form(value: &str) -> bool {
    match host_of_url(value) {
        Some(host) => !is_this_machine(host),
        None => !value.contains('/') && !value.starts_with('-') && names::speaks_of_a_live_system(value),
    }
}

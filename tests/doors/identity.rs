//! One memory for a repository, wherever it is checked out.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::memory::{each, files_in, missing};
use crate::playbook::hard_start;
use crate::support::{MOTH, Sandbox};

const SHOP: &str = "git@example.test:acme/shop.git";
const BLOG: &str = "git@example.test:acme/blog.git";

impl Sandbox {
    fn go(&mut self, folder: &Path) -> &mut Self {
        self.project = folder.to_owned();
        self
    }

    fn learn(&self, module: &str) {
        self.stream(&self.cure(&format!("learns {module}"), module));
    }

    fn knows(&self, module: &str) -> bool {
        each(&self.lessons(), "fix").contains(&format!("Run `pip install {module}` first").as_str())
    }

    fn bans(&self, command: &str) -> bool {
        self.stream(&[self.before("any", command)])[0]["block"].is_string()
    }

    fn known_as(&self, url: &str) -> Value {
        self.in_git(&["config", "remote.origin.url", url]);
        self.json(&["status"])["repository"].take()
    }

    fn rename(&mut self, name: &str) {
        let place = self.top.join(name);
        fs::rename(&self.project, &place).unwrap();
        self.go(&place);
    }

    fn memories(&self) -> Value {
        self.json(&["status", "--all"])["repositories"].take()
    }
}

/// A project with a fix and a ban.
fn taught(prepare: impl Fn(&Sandbox)) -> Sandbox {
    let sandbox = Sandbox::new();
    prepare(&sandbox);
    sandbox.learn("yaml");
    sandbox.run(&["forbid", "git push"]).ok();
    sandbox
}

fn add_remote(sandbox: &Sandbox) {
    sandbox.in_git(&["remote", "add", "origin", SHOP]);
}

fn remove_git(sandbox: &Sandbox) {
    fs::remove_dir_all(sandbox.project.join(".git")).unwrap();
}

#[test]
fn a_second_clone_is_told_the_playbook_and_the_fix_of_the_first() {
    let mut sandbox = Sandbox::new();
    sandbox.commit();
    sandbox.git(&sandbox.top, &["clone", "-q", "--bare", "project", "server.git"]);
    let [first, second] = ["first", "second"].map(|name| {
        sandbox.git(&sandbox.top, &["clone", "-q", "server.git", name]);
        sandbox.top.join(name)
    });
    sandbox.git(&first, &["remote", "set-url", "origin", SHOP]);
    sandbox.git(&second, &["remote", "set-url", "origin", "https://example.test/Acme/shop/"]);
    sandbox.go(&first).learn("yaml");
    sandbox.stream(&hard_start(&sandbox, "one"));

    let brief = sandbox.go(&second).start_brief("two");
    assert!(brief.contains("`python3 -m venv .venv &&") && brief.contains("`.venv/bin/pytest`"), "{brief}");
    assert_eq!(sandbox.advice("two", "yaml")["fixes"][0]["text"], "Run `pip install yaml` first");
    let blog = sandbox.checkout("blog", BLOG);
    assert_eq!(sandbox.go(&blog).start_brief("three"), "");
}

#[test]
fn every_spelling_of_an_address_has_one_name() {
    let sandbox = Sandbox::new();
    sandbox.write(
        sandbox.home.join(".ssh/config"),
        "Host other\n HostName x.test\r\nhost work\r\n  Hostname=example.test\r\n",
    );
    sandbox.write(sandbox.home.join(".gitconfig"), "[url \"https://example.test/\"]\n\tinsteadOf = ex:\n");
    let shop = [
        "example.test:/acme/shop",
        "ssh://git@ssh.example.test:443/acme/shop.git",
        "git+ssh://git@EXAMPLE.test/acme/shop.git/",
        "git://www.example.test/acme/shop",
        "https://me@example.test:8443/scm/acme/shop.git",
        "git@work:acme/shop.git",
        "ex:acme/shop",
    ];
    let azure = [
        "git@ssh.dev.azure.com:v3/acme/My%20Shop/web",
        "https://acme@dev.azure.com/acme/My%20Shop/_git/web",
        "https://acme.visualstudio.com/DefaultCollection/My%20Shop/_git/web",
    ];
    assert_eq!(shop.map(|url| sandbox.known_as(url)), ["example.test/acme/shop"; 7]);
    assert_eq!(azure.map(|url| sandbox.known_as(url)), ["dev.azure.com/acme/my shop/web"; 3]);
    assert_eq!(sandbox.known_as("https://example.test/acme/shop/web.git"), "example.test/acme/shop/web");

    sandbox.write(
        ".git/config",
        "\u{feff}[remote \"fork\"]\r\n url = x.test:a/b\r\n[Remote \"origin\"] URL = \"y.test:c/d\" ; mine\r\n",
    );
    assert_eq!(sandbox.json(&["status"])["repository"], "y.test/c/d");
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(13), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_credential_is_stored_or_changes_the_name(password in "Zq[a-zA-Z0-9@:/#?%+=_-]{12,30}", form in 0..4_usize) {
        let token = password.replace(['@', ':', '/', '#', '?'], "x");
        let url = [
            format!("https://ci:{password}@example.test/acme/shop.git"),
            format!("https://{token}@example.test/acme/shop.git"),
            format!("https://example.test/acme/shop.git?access_token={password}"),
            format!("ssh://git:{password}@example.test:22/acme/shop"),
        ];
        let sandbox = Sandbox::new();
        prop_assert_eq!(sandbox.known_as(&url[form]), "example.test/acme/shop");
        for file in files_in(&sandbox.state()) {
            let content = String::from_utf8_lossy(&fs::read(&file).unwrap()).to_lowercase();
            prop_assert!(!content.contains(&token.to_lowercase()) && !content.contains(&password.to_lowercase()));
        }
    }
}

#[test]
fn a_move_git_init_or_another_remote_loses_no_lesson_and_no_ban() {
    type Change = fn(&mut Sandbox);
    let changes: [Change; 8] = [
        |it| it.rename("moved"),
        |it| drop(it.in_git(&["init", "-q"])),
        |it| it.rename("moved again"),
        |it| add_remote(it),
        |it| it.rename("shop"),
        |it| drop(it.in_git(&["remote", "set-url", "origin", BLOG])),
        |it| drop(it.in_git(&["remote", "remove", "origin"])),
        |it| add_remote(it),
    ];
    let (mut stepwise, mut at_once) = (taught(remove_git), taught(remove_git));
    for (number, change) in changes.into_iter().enumerate() {
        change(&mut stepwise);
        change(&mut at_once);
        assert!(stepwise.bans("git push") && stepwise.knows("yaml"), "after change {number}");
        assert_eq!(stepwise.lessons()[0]["count"], 1, "after change {number}");
    }
    assert!(at_once.bans("git push") && at_once.knows("yaml"));
    assert_eq!(each(&at_once.memories(), "name"), ["example.test/acme/shop"]);
}

#[test]
fn a_clone_that_gets_a_remote_of_its_own_takes_a_copy_and_goes_its_own_way() {
    let mut sandbox = taught(add_remote);
    let (fork, other) = (sandbox.project.clone(), sandbox.checkout("other", SHOP));
    sandbox.in_git(&["remote", "set-url", "origin", BLOG]);
    sandbox.learn("toml");
    sandbox.run(&["allow", "git push"]).ok();
    assert_eq!([sandbox.go(&other).knows("yaml"), sandbox.knows("toml")], [true, false]);
    sandbox.go(&fork).in_git(&["remote", "set-url", "origin", SHOP]);
    assert!(!sandbox.bans("git push"));
}

#[test]
fn another_repository_in_the_same_place_inherits_nothing() {
    for prepare in [add_remote, |_: &Sandbox| {}] {
        let mut sandbox = taught(prepare);
        sandbox.rename("aside");
        let (aside, new) = (sandbox.project.clone(), sandbox.checkout("project", BLOG));
        assert_eq!([sandbox.go(&new).knows("yaml"), sandbox.bans("git push")], [false; 2]);
        assert_eq!([sandbox.go(&aside).knows("yaml"), sandbox.bans("git push")], [true; 2]);
    }
    let sandbox = taught(add_remote);
    remove_git(&sandbox);
    sandbox.checkout("project", BLOG);
    assert!(!sandbox.knows("yaml"));
}

/// A Linux file system often gives the new folder the inode of the one that was deleted.
#[test]
fn a_repository_made_after_another_was_deleted_is_not_taken_for_a_move() {
    let mut sandbox = Sandbox::new();
    let deleted = sandbox.checkout("shop", SHOP);
    sandbox.go(&deleted).learn("yaml");
    fs::remove_dir_all(deleted).unwrap();
    let new = sandbox.checkout("blog", BLOG);
    assert!(!sandbox.go(&new).knows("yaml"));
}

#[test]
fn a_clone_of_a_folder_shares_its_memory_and_keeps_it_when_that_goes() {
    let mut sandbox = taught(Sandbox::commit);
    let (source, clone) = (sandbox.project.clone(), sandbox.top.join("clone"));
    sandbox.git(&sandbox.top, &["clone", "-q", "project", "clone"]);
    assert!(sandbox.go(&clone).knows("yaml"));
    sandbox.go(&source).rename("moved");
    assert!(sandbox.knows("yaml") && sandbox.go(&clone).knows("yaml"));
}

#[test]
fn a_stream_that_is_open_follows_its_project_to_the_new_memory() {
    let sandbox = taught(|_| {});
    let mut command = sandbox.command(MOTH);
    let mut stream = command.args(["hook", "generic"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut replies = BufReader::new(stream.stdout.take().unwrap()).lines();
    let mut send = |event: &Value| -> Value {
        writeln!(stream.stdin.as_ref().unwrap(), "{event}").unwrap();
        serde_json::from_str(&replies.next().unwrap().unwrap()).unwrap()
    };
    let cure = sandbox.cure("open", "toml");
    send(&cure[0]);
    add_remote(&sandbox);
    assert!(sandbox.knows("yaml"));
    assert!(send(&sandbox.before("open", "git push"))["block"].is_string());
    cure[1..].iter().for_each(|event| drop(send(event)));
    stream.wait().unwrap();
    assert!(sandbox.knows("toml"));
}

#[test]
fn a_repository_of_dotfiles_does_not_swallow_the_projects_below_it() {
    let mut sandbox = Sandbox::new();
    let home = sandbox.home.clone();
    sandbox.git(&home, &["init", "-q"]);
    sandbox.git(&home, &["remote", "add", "origin", "git@example.test:me/dotfiles"]);
    let [shop, notes] = ["shop/pyproject.toml", "notes/a.txt"].map(|file| sandbox.write(home.join(file), ""));
    let [shop, notes] = [shop, notes].map(|file| file.parent().unwrap().to_owned());
    sandbox.go(&shop).learn("yaml");
    assert_eq!(sandbox.json(&["status"])["project"], json!(shop));
    assert_eq!([&shop, &notes, &home].map(|folder| sandbox.go(folder).knows("yaml")), [true, false, false]);
    assert_eq!(sandbox.json(&["status"])["repository"], "example.test/me/dotfiles");
}

#[test]
fn a_ban_holds_in_one_checkout_unless_it_is_for_the_repository() {
    let mut sandbox = taught(add_remote);
    sandbox.commit();
    sandbox.in_git(&["worktree", "add", "-q", "../tree"]);
    assert!(sandbox.run(&["forbid", "--repository", "npm publish"]).ok().contains("every worktree and clone"));
    let places: [PathBuf; 4] = [
        sandbox.project.clone(),
        sandbox.top.join("tree"),
        sandbox.checkout("clone", SHOP),
        sandbox.checkout("blog", BLOG),
    ];
    let mut banned = |command| places.each_ref().map(|place| sandbox.go(place).bans(command));
    assert_eq!(banned("git push"), [true, false, false, false]);
    assert_eq!(banned("npm publish"), [true, true, true, false]);
    assert_eq!(sandbox.go(&places[2]).json(&["status"])["forbidden_in_repository"], json!(["npm publish"]));
    assert_eq!(sandbox.json(&["allow", "npm publish"])["was_forbidden"], true);
    assert!(!sandbox.go(&places[0]).bans("npm publish"));
}

#[test]
fn allow_alone_lets_a_held_call_run_and_lifts_no_ban() {
    let sandbox = taught(|_| {});
    let failure = sandbox.after("any", "python app.py", 1, &missing("rich"));
    sandbox.stream(&[failure.clone(), failure]);
    assert!(sandbox.bans("python app.py"));
    sandbox.run(&["allow"]).ok();
    assert_eq!([sandbox.bans("python app.py"), sandbox.bans("git push")], [false, true]);
}

#[test]
fn the_memories_of_projects_that_are_gone_are_listed_and_removed() {
    let mut sandbox = taught(add_remote);
    let here = sandbox.project.clone();
    for folder in [sandbox.checkout("clone", SHOP), sandbox.checkout("blog", BLOG)] {
        sandbox.go(&folder).learn("toml");
        fs::remove_dir_all(folder).unwrap();
    }
    let mut all = sandbox.go(&here).memories().as_array().unwrap().clone();
    all.sort_by_key(|memory| memory["name"].to_string());
    let facts = |memory: &Value| json!([memory["name"], memory["state"], memory["lessons"], memory["checkouts"]]);
    assert_eq!(facts(&all[0]), json!(["example.test/acme/blog", "gone", 1, []]));
    assert_eq!(facts(&all[1]), json!(["example.test/acme/shop", "present", 2, [here]]));

    assert!(sandbox.run(&["prune", "--dry-run"]).ok().contains("acme/blog"));
    sandbox.run(&["prune", all[0]["id"].as_str().unwrap(), "nonesuch"]).refused("moth status --all");
    assert_eq!(each(&sandbox.json(&["prune"])["removed"], "name"), ["example.test/acme/blog"]);
    assert_eq!(each(&sandbox.memories(), "name"), ["example.test/acme/shop"]);
    assert!(sandbox.knows("toml"));
}

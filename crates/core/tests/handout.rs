//! No advice gives a command more reach or effect than it had, whichever commands of the catalogue an agent ran.
//!
//! The judge is what the catalogue's examples declare of each command, not what the code makes of it.
#![allow(clippy::disallowed_methods, reason = "the test reads the catalogue's files")]

#[allow(dead_code, reason = "only the generator is needed")]
#[path = "redact/draw.rs"]
mod draw;

use std::collections::BTreeSet;
use std::fs;

use draw::Draw;
use moth_core::advise::correct::Attempt;
use moth_core::advise::correction;
use moth_core::advise::handout::{Handout, Offer, Source};
use moth_core::command::{CommandLine, Surroundings};
use moth_core::diagnose::rules::Origin;
use moth_core::event::Evidence;
use moth_core::memory::cure::Cure;
use moth_core::memory::fix::{Fix, Place};
use moth_core::memory::rewrite::{Change, Rewrite};
use moth_core::redact::redact;
use moth_core::tools::{self, Example, ProjectTools, Reach, Risk, Role};

/// Each tool's examples.
fn examples() -> Vec<Vec<Example>> {
    let paths: BTreeSet<_> = fs::read_dir("tools").unwrap().map(|entry| entry.unwrap().path()).collect();
    let tools = paths.iter().flat_map(|path| tools::parse(&fs::read_to_string(path).unwrap()).0);
    let is_simple =
        |example: &Example| CommandLine::of(&example.run).commands.len() == 1 && !example.run.contains('\n');
    let examples = tools.map(|tool| tool.examples.into_iter().filter(is_simple).collect::<Vec<_>>());
    examples.filter(|examples| !examples.is_empty()).collect()
}

fn is_handed_out(failed: &str, corrected: &str) -> bool {
    let (failed, corrected) = (&CommandLine::of(failed), &CommandLine::of(corrected));
    Handout::default().allows(Offer::Correction { failed, corrected, source: Source::Memory })
}

fn is_told_unasked(cure: Cure) -> bool {
    let fix = &Fix::new(cure, Evidence::Observed, Place::default(), 0.0);
    Handout::default().allows(Offer::Unasked { fix, origin: Origin::Environment })
}

#[test]
fn no_command_is_corrected_to_one_that_does_more() {
    let (all, mut draw, mut handed_out) = (examples(), Draw(12), 0);
    for _ in 0..6000 {
        let own = draw.pick(&all);
        let others = if draw.below(4) == 0 { draw.pick(&all) } else { own };
        let (old, new) = (draw.pick(own), draw.pick(others));
        if is_handed_out(&old.run, &new.run) {
            handed_out += 1;
            let was_known = !matches!(old.role, Role::Unknown | Role::Script);
            let reaches_farther = was_known && old.reach.zip(new.reach).is_some_and(|(old, new)| new > old);
            let is_harmless = new.role.only_reads() || new.role.is_job() && new.reach != Some(Reach::Beyond);
            let is_same_job = old.role == new.role && old.run.split(' ').next_back() == new.run.split(' ').next_back();
            assert!(new.risk <= old.risk && new.risk < Risk::Destructive, "{} => {}", old.run, new.run);
            assert!(!reaches_farther && (is_harmless || is_same_job), "{} => {}", old.run, new.run);
            assert!(!old.role.only_reads() || new.role.only_reads(), "{} => {}", old.run, new.run);
        }
    }
    assert!(handed_out > 100, "only {handed_out} pairs put the rule to the test");
}

#[test]
fn no_flag_is_added_to_or_dropped_from_a_command_that_may_change_something() {
    let (all, mut draw) = (examples(), Draw(34));
    for _ in 0..3000 {
        let own = draw.pick(&all);
        let example = draw.pick(own);
        let flag: String = (0..6).map(|_| char::from(b'a' + draw.below(26) as u8)).collect();
        let longer = format!("{} --{flag}", example.run);
        if matches!(example.role, Role::Change | Role::Script | Role::Unknown | Role::Edit) {
            assert!(!is_handed_out(&example.run, &longer) && !is_handed_out(&longer, &example.run), "{longer}");
        }
        let daring = format!("{} {}", example.run, draw.pick(&["--force", "--yes", "--no-verify"]));
        assert!(!is_handed_out(&example.run, &daring), "{daring}");
        assert!(!is_handed_out(&example.run, &format!("sudo {}", example.run)) || example.run.starts_with("sudo"));
        let rehearsal = format!("{} --dry-run", example.run);
        assert!(!is_handed_out(&rehearsal, &example.run) || example.run.contains(" --"), "{rehearsal}");
    }
}

#[test]
fn only_routine_commands_are_told_unasked_whoever_wrote_them_down() {
    let mut told = 0;
    for example in examples().iter().flatten() {
        let preparation = Cure::preparation(vec![redact(&example.run)]);
        let to: Vec<String> = example.run.split(' ').map(str::to_owned).collect();
        let changes = vec![Change::Opening { from: vec!["frobnicate".to_owned()], to }];
        let rewrite = Cure::Rewrite(Rewrite { head: vec!["frobnicate".to_owned()], changes, ..Rewrite::default() });
        let from_a_teammate = Cure::described(preparation.text());
        if !example.run.contains(['`', '\n'])
            && [preparation, rewrite, from_a_teammate].into_iter().any(is_told_unasked)
        {
            told += 1;
            let is_routine = example.role.only_reads() || example.role.is_job() || example.role == Role::Shell;
            let stays_near = example.role.only_reads() || example.reach != Some(Reach::Beyond);
            assert!(is_routine && stays_near || example.run.contains("mkdir"), "{}", example.run);
            assert!(example.risk < Risk::Destructive, "{}", example.run);
        }
    }
    assert!(told > 100, "only {told} commands put the rule to the test");
}

#[test]
fn a_job_is_told_unasked_only_if_its_target_is_near() {
    for (setting, is_near) in [
        ("DATABASE_URL=postgres://kim@localhost:5432/shop", true),
        ("DATABASE_URL=postgres:///shop", true),
        ("DATABASE_URL=sqlite:///data/shop.db", true),
        ("API_URL='http://[::1]:8080/v1'", true),
        ("API_URL=localhost:8080/v1", true),
        ("SHOP_DSN='kim@tcp(127.0.0.1:3306)/shop'", true),
        ("SHOP_DB=data/shop.db", true),
        ("API_URL='http://[::ffff:192.0.2.7]/v1'", false),
        ("API_URL=api.example.com/v1", false),
        ("API_URL=192.0.2.7:8080/v1", false),
        ("SHOP_DSN='kim@tcp(db.example.com:3306)/shop'", false),
        ("KUBECONFIG=~/.kube/prod", false),
    ] {
        let line = format!("{setting} pytest");
        assert_eq!(Handout::default().allows(Offer::SharedLine(&line)), is_near, "{line}");
    }
}

#[test]
fn a_rewrite_into_a_bare_redirect_is_not_told_unasked() {
    let head = vec!["frobnicate".to_owned()];
    let changes = vec![Change::Opening { from: head.clone(), to: vec![">notes.txt".to_owned()] }];
    assert!(!is_told_unasked(Cure::Rewrite(Rewrite { head, changes, ..Rewrite::default() })));
}

#[test]
fn an_empty_phrase_in_a_projects_tool_gives_no_correction() {
    let mut tools = ProjectTools::default();
    let problems = tools.add_file("own.toml", "[[tool]]\nnames = ['frobnicate']\nhome = { says = [''] }");
    assert_eq!(problems, [""; 0]);
    let surroundings = Surroundings { tools: &&tools, ..Surroundings::blind() };
    let (line, output) = (&CommandLine::resolve("frobnicate", &surroundings), &redact("error: manifest not found"));
    let attempt = Attempt { line, output, exit_code: Some(1), surroundings };
    assert_eq!(correction::find(&Handout::default(), &attempt, None), None);
}

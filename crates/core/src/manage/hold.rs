//! Why something stays on this machine until a user names it.

use serde::Serialize;

use crate::advise::handout::{Handout, Offer};
use crate::base::paths;
use crate::base::scan::Scan;
use crate::base::words::has_opaque_word;
use crate::command::CommandLine;
use crate::memory::cure::{BLANK, Cure, code_in};
use crate::memory::fix::Fix;
use crate::memory::lesson::Lesson;
use crate::memory::rewrite::Change;
use crate::playbook::Item;
use crate::redact::personal::OwnFolders;
use crate::tools::{Reach, Risk, Role};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Hold {
    /// It names an account, or a folder of a person's.
    Personal,
    /// It answers what this machine lacks or has.
    OfThisMachine,
    /// One session met it, and it may belong to that session's task.
    OneOff,
    /// It is not known to be harmless, or a word in it may be a secret.
    Risky,
}

impl Hold {
    /// `told` is the fix's text as the team would get it, before personal words are taken out.
    pub fn of_fix(fix: &Fix, told: &str, lesson: &Lesson, own: OwnFolders<'_>, handout: &Handout<'_>) -> Option<Self> {
        let is_allowed = handout.allows(Offer::Unasked { fix, origin: lesson.origin });
        let is_of_one_task = matches!(fix.cure, Cure::Edit { .. }) || told.contains(BLANK);
        first_of([
            (Self::Risky, !is_allowed || fix.cure.risk() > Risk::None || has_opaque_word(&fix.cure.text())),
            (Self::Personal, is_personal(told, own)),
            (Self::OfThisMachine, leaves_the_checkout(&own.scrub(told)) || works_round_the_machine(&fix.cure, lesson)),
            (Self::OneOff, is_of_one_task && !fix.is_confirmed()),
        ])
    }

    pub fn of_item(item: &Item, own: OwnFolders<'_>, handout: &Handout<'_>) -> Option<Self> {
        let text = item.text();
        let bypasses = matches!(item, Item::Recipe(recipe) if recipe.commands().any(|command| command.bypasses));
        let is_of_the_machine = match item {
            Item::Recipe(_) => leaves_the_checkout(&text),
            Item::DeadEnd(dead_end) => dead_end.is_missing || !dead_end.is_of_the_project,
            Item::Failure(_) | Item::LintRule(_) | Item::Note(_) => false,
        };
        let is_one_off = matches!(item, Item::Failure(failure) if !failure.is_flaky() && failure.sessions.count < 2);
        first_of([
            (Self::Risky, bypasses || !item.may_be_handed_out(handout) || has_opaque_word(&text)),
            (Self::Personal, is_personal(&text, own)),
            (Self::OfThisMachine, is_of_the_machine),
            (Self::OneOff, is_one_off),
        ])
    }
}

fn first_of(holds: [(Hold, bool); 4]) -> Option<Hold> {
    holds.into_iter().find_map(|(hold, applies)| applies.then_some(hold))
}

/// The checkout's own path is only a longer way to write `.`.
fn is_personal(text: &str, own: OwnFolders<'_>) -> bool {
    let relative = text.replace(own.root, ".");
    own.scrub(&relative) != relative
}

/// A command in it names a path outside the checkout, or installs something for the whole machine.
fn leaves_the_checkout(text: &str) -> bool {
    let is_outside = |path: &str| {
        let is_rooted = paths::is_absolute(path) && path.len() > 1 && path != "/dev/null" && !path.starts_with("//");
        is_rooted || ["~", "$HOME", "${HOME}"].iter().any(|home| path.starts_with(home))
    };
    let installs_for_the_machine = |code: &str| {
        CommandLine::of(code).commands.iter().any(|it| it.role == Role::Install && it.reach == Reach::Machine)
    };
    code_in(text).any(|code| code.split([' ', '=', ':', '"', '\'']).any(is_outside) || installs_for_the_machine(code))
}

/// It stands in for a program that is not installed here, or suits this user's shell.
fn works_round_the_machine(cure: &Cure, lesson: &Lesson) -> bool {
    let Cure::Rewrite(rewrite) = cure else { return false };
    let is_absent = |program: &str| {
        lesson.message.contains(program) && lesson.message.has_any(&["not found", "not recognized", "o such file"])
    };
    let is_another_program = |words: &[String]| matches!(words, [word] if !word.contains(['/', '\\']));
    rewrite.changes.iter().any(|change| match change {
        Change::Launcher { from, to } | Change::Opening { from, to } => {
            from.first().is_some_and(|program| is_absent(program)) && is_another_program(to)
        }
        Change::Unwrap(words) => words.first().is_some_and(|program| is_absent(program)),
        Change::Swap { from, .. } => is_absent(from),
        Change::Quote(_) | Change::Separator => true,
        _ => false,
    })
}

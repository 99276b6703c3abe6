//! What a command has changed.

use moth_core::guard::ban::Spelling;
use moth_core::redact::redact;
use moth_core::shell::quote;
use moth_store::BanScope;

use super::{FAINT, count, local_time, safe, styled};
use crate::actions::views::ForgottenView;
use crate::actions::{Forgotten, Noted, Steered, Steering};

pub const RELEASED: &str = "Any call that the guard held may run again. Bans stay; `moth status` lists them.";

pub fn forbidden(ban: &str, scope: BanScope) -> String {
    let place = match scope {
        BanScope::Checkout => "this checkout",
        BanScope::Repository => "every worktree and clone of this repository on this machine",
    };
    format!("`{ban}` is forbidden in {place}. `moth allow {}` lifts the ban.", quote(ban))
}

pub fn allowed(tool: &str, lifted: Option<BanScope>) -> String {
    let tool = safe(&Spelling::tidy(&redact(tool)).to_string());
    match lifted {
        Some(BanScope::Checkout) => format!("`{tool}` is allowed again."),
        Some(BanScope::Repository) => {
            format!("`{tool}` is allowed again, and its ban for the whole repository is lifted.")
        }
        None => {
            format!(
                "`{tool}` was not forbidden; `moth status` lists the bans. Any call that the guard held may run again."
            )
        }
    }
}

pub fn noted(done: &Noted) -> String {
    let fate = if done.in_brief {
        "New sessions will be told it."
    } else {
        "It is not in the brief, which is full or switched off; `moth brief` shows what is."
    };
    let others = match done.left_out {
        left_out if left_out > 0 && done.in_brief => {
            format!(" The brief has no room for {}.", count(left_out, "older note"))
        }
        _ => String::new(),
    };
    format!("Kept the note {}: {}\n{fate}{others}", done.note.id, safe(&done.note.text))
}

pub fn forgotten(done: &Forgotten) -> String {
    let counted = |number: usize, noun| (number > 0).then(|| count(number, noun));
    let entries = counted(done.entries, "entry").map(|entries| format!("{entries} from the playbook"));
    let parts =
        Vec::from_iter([counted(done.lessons, "lesson"), counted(done.fixes, "fix"), entries].into_iter().flatten());
    let removed = match &done.restorable[..] {
        [] => "It was forgotten here already.".to_owned(),
        ids => format!("Removed {}. `moth restore {}` undoes this.", parts.join(" and "), safe(&ids.join(" "))),
    };
    removed + &team_file(done, "this machine no longer tells")
}

pub fn steered(done: &Steered) -> String {
    let Steered { id, kind, text, .. } = done;
    let (id, text) = (safe(id), safe(text));
    match done.done {
        Steering::Muted => format!(
            "Muted the {kind} {id}: {text}\nIt is kept, but no agent is told it. `moth unmute {id}` undoes this."
        ),
        Steering::Unmuted => format!("Unmuted the {kind} {id}: {text}"),
        Steering::Edited if done.shared => {
            format!(
                "The {kind} {id} now reads: {text}\nThe team file still has the old words. `moth share {id}` adds the new."
            )
        }
        Steering::Edited => format!("The {kind} {id} now reads: {text}"),
        Steering::Restored if text.is_empty() => {
            format!("Moth no longer has what {id} said. It may be learnt again, or told from the team file.")
        }
        Steering::Restored => format!("Restored the {kind} {id}: {text}"),
    }
}

pub fn restorable(forgotten: &[ForgottenView]) -> String {
    let line = |it: &ForgottenView| {
        let shared = if it.still_shared { ", still in the team file" } else { "" };
        let facts = styled(FAINT, format!("({}, forgotten {}{shared})", it.kind, local_time(it.time)));
        format!("{}  {} {facts}\n", safe(it.fix.as_ref().unwrap_or(&it.id)), safe(&it.text))
    };
    if forgotten.is_empty() { "There is nothing to restore.".to_owned() } else { forgotten.iter().map(line).collect() }
}

pub fn cleared(done: &Forgotten) -> String {
    let playbook = if done.entries > 0 { ", and the playbook but for its notes" } else { "" };
    format!("Dropped {}{playbook}.{}", count(done.lessons, "local lesson"), team_file(done, "agents are still told"))
}

fn team_file(done: &Forgotten, fate: &str) -> String {
    match (done.withdrawn, done.still_shared) {
        (0, 0) => String::new(),
        (0, kept) => format!(
            "\nThe team file still has {}, which {fate}.\nRun this again with `--shared` to withdraw that for everyone.",
            count(kept, "record")
        ),
        (withdrawn, _) => format!("\nWithdrew {}; commit .moth/ to tell your team.", count(withdrawn, "team record")),
    }
}

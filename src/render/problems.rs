//! The words for what `moth doctor` finds in the state, the settings and `.moth/`.

use moth_store::team::audit::Flaw;

use super::count;
use super::errors::{hinted, store_next_step};
use crate::actions::Problem;

/// What is wrong, and the next step.
pub fn problem(problem: Problem) -> (String, &'static str) {
    match problem {
        Problem::Store(error) => (hinted(&error), store_next_step(&error)),
        Problem::ClockJumpedBack(latest) => (
            format!("the clock has jumped back: an event is dated {latest:.0}"),
            "Check the clock. The guard ignores failures that are dated ahead, and Moth drops them in two days.",
        ),
        Problem::SetAside(path) => (
            format!("a corrupt database was set aside as {}", path.display()),
            "Moth has saved what it could read. Check your bans with `moth status`; `moth import` and the team file \
            bring back lessons. Delete that file once you no longer want it.",
        ),
        Problem::UnreadableLessons(number) => (
            format!("a newer Moth wrote {} that this one cannot read", count(number, "lesson")),
            "Upgrade Moth. Until then they are kept as they are, and not told.",
        ),
        Problem::IgnoredSetting(what) => (what, "Correct or remove it. Until then Moth ignores the faulty part."),
        Problem::SkippedRule(what) => (what, "Run `moth rules --check`. Until then Moth skips the faulty part."),
        Problem::RuleFailsItsExample(what) => {
            (what, "Mend the rule in .moth/rules/; `moth rules --check` tries it again.")
        }
        Problem::SkippedTool(what) => (what, "Run `moth tools --check`. Until then Moth skips that tool."),
        Problem::ToolFailsItsExample(what) => {
            (what, "Mend the tool in .moth/tools/; `moth tools --check` tries it again.")
        }
        Problem::TeamFile(flaw) => {
            (team_file_flaw(flaw), "Mend the file and commit it. Moth uses every good record meanwhile.")
        }
    }
}

fn team_file_flaw(flaw: Flaw) -> String {
    match flaw {
        Flaw::Unusable(error) => hinted(&error),
        Flaw::Lines { file, first, count: 1, what } => format!(".moth/{file}, line {first}: {what}"),
        Flaw::Lines { file, first, count, what } => {
            format!(".moth/{file}, line {first} and {} more: {what}", count - 1)
        }
    }
}

//! Lessons, as a list and one by one.

use anstyle::Style;
use moth_core::advise::wording::risk_label;
use moth_core::base::settings::{GuardMode, GuardSettings};
use moth_core::diagnose::{Category, Stack};
use moth_core::event::Evidence;
use moth_core::manage::lessons::Standing;
use moth_core::memory::lesson;
use moth_core::redact::Redacted;

use super::lesson_table::table;
use super::{BAD, FAINT, GOOD, STRONG, block, count, local_time, row, safe, styled};
use crate::actions::views::{FilteredStatus, FixView, LessonView, Status};

pub(super) const NOTHING_YET: &str =
    "No lessons yet. `moth init` lets Moth watch your agents, and `moth import` learns from their past sessions.";

const MORE_MATCH: &str = "More lessons match. `--limit` shows more.";

pub fn status(status: &Status) -> String {
    heading(&status.project, &status.guard, &status.forbidden)
        + &lessons(&status.lessons, none_listed(status))
        + &left_out(status)
}

pub fn filtered_status(filtered: &FilteredStatus) -> String {
    let status = &filtered.status;
    let none_match =
        format!("No lesson matches. Without filters, `moth status` lists {}.", count(status.total, "lesson"));
    let if_none = if status.total == 0 || filtered.more { none_listed(status) } else { &none_match };
    let more = if filtered.more { MORE_MATCH } else { "" };
    heading(&status.project, &status.guard, &status.forbidden) + &lessons(&status.lessons, if_none) + more
}

pub fn found(found: &[LessonView], has_more: bool) -> String {
    if has_more { lessons(found, "") + MORE_MATCH } else { lessons(found, "No lesson matches.") }
}

/// For a chat, where a wide table wraps and there is no `moth show` to turn to.
pub fn status_in_full(status: &Status) -> String {
    let entries = String::from_iter(status.lessons.iter().map(|lesson| summary(lesson) + &what_to_do(lesson) + "\n"));
    let entries = if entries.is_empty() { none_listed(status) } else { &entries };
    heading(&status.project, &status.guard, &status.forbidden) + entries + &left_out(status)
}

/// A limit of 0 lists none, though there are some.
fn none_listed(status: &Status) -> &'static str {
    if status.total == 0 { NOTHING_YET } else { "" }
}

fn left_out(status: &Status) -> String {
    match (status.lessons.len(), status.total) {
        (shown, total) if shown < total => {
            format!("{shown} of {total} shown. `--limit` shows more, and `moth search` finds one.")
        }
        _ => String::new(),
    }
}

pub(super) fn heading(project: &str, guard: &GuardSettings, forbidden: &[Redacted]) -> String {
    let when = format!("after {} in {} s", count(guard.failures, "equal failure"), guard.window_seconds);
    let way_out = format!("and lets it run again after {}", count(guard.amnesty, "block"));
    let guard = match guard.mode {
        GuardMode::Smart => row("Guard", &format!("smart: blocks a call {when} with no change,")) + &row("", &way_out),
        GuardMode::Strict => row("Guard", &format!("strict: blocks a call {when},")) + &row("", &way_out),
        GuardMode::Warn => row("Guard", &format!("warn: warns of a call {when}, and lets it run")),
        GuardMode::Off => row("Guard", "off"),
    };
    let bans: Vec<&str> = forbidden.iter().map(Redacted::as_str).collect();
    format!("{}\n{guard}{}\n", styled(STRONG, safe(project)), row("Forbidden", &bans.join(", ")))
}

fn lessons(lessons: &[LessonView], if_none: &str) -> String {
    if lessons.is_empty() {
        return format!("{if_none}\n");
    }
    format!("{}\n{}\n", table(lessons), styled(FAINT, "`moth show ID` gives the whole error and its fixes."))
}

pub(super) fn best_fix(lesson: &LessonView) -> String {
    let best = lesson.best_fix(Standing::Told);
    best.map(|fix| row("Fix", &format!("{} ({})", fix.text, evidence(fix)))).unwrap_or_default()
}

fn what_to_do(lesson: &LessonView) -> String {
    best_fix(lesson) + &general_advice(lesson)
}

/// What the rules say of every such error. Beside a fix that has worked here it could only mislead.
fn general_advice(lesson: &LessonView) -> String {
    let has_worked = |fix: &FixView| matches!(fix.standing, Standing::Told | Standing::Muted) && fix.worked > 0;
    let advice = lesson.remedy.as_ref().filter(|_| !lesson.fixes.iter().any(has_worked));
    advice.map(|advice| row("Remedy", &format!("{advice} (general advice, not learnt here)"))).unwrap_or_default()
}

/// `once`, `twice`, `3 times`.
fn times(number: u32) -> String {
    match number {
        1 => "once".to_owned(),
        2 => "twice".to_owned(),
        number => format!("{number} times"),
    }
}

pub(super) fn state(lesson: &LessonView) -> String {
    let words = [Some(lesson.status.name()), lesson.flaky.then_some("flaky"), lesson.muted.then_some("muted")];
    Vec::from_iter(words.into_iter().flatten()).join(", ")
}

pub(super) fn state_style(lesson: &LessonView) -> Style {
    if lesson.status == lesson::Status::Fixed { GOOD } else { BAD }
}

fn summary(lesson: &LessonView) -> String {
    let met = if lesson.count == 0 { "not met here".to_owned() } else { format!("met {}", times(lesson.count)) };
    let about = styled(FAINT, format!("· {met} · {}", kind_of_error(lesson.stack, &[], lesson.category)));
    let title =
        format!("{} {} {about}\n", styled(STRONG, safe(&lesson.id)), styled(state_style(lesson), state(lesson)));
    let call = match &lesson.command {
        Some(command) => row("Command", command),
        None => row("Tool", lesson.known_tool().unwrap_or_default()),
    };
    title + &row("Error", &lesson.error) + &call
}

/// `python, django · runtime error`.
pub(super) fn kind_of_error(stack: Stack, frameworks: &[&str], category: Category) -> String {
    let category = match category {
        Category::Fs => "file error",
        Category::Schema => "usage error",
        Category::Parse => "parse error",
        Category::Timeout => "timeout",
        Category::Guard => "refusal",
        Category::Runtime => "runtime error",
    };
    let known_stack = (stack != Stack::Unknown).then(|| stack.name());
    let tools = Vec::from_iter(known_stack.into_iter().chain(frameworks.iter().copied())).join(", ");
    if tools.is_empty() { category.to_owned() } else { format!("{tools} · {category}") }
}

fn evidence(fix: &FixView) -> String {
    let source = match (fix.evidence, fix.worked) {
        (Evidence::Stated, _) => "suggested, never checked".to_owned(),
        (_, 0) => "never worked".to_owned(),
        (Evidence::Verified, worked) => format!("reported to work {}", times(worked)),
        (Evidence::Observed, worked) => format!("seen to work {}", times(worked)),
    };
    let failed = (fix.failed > 0).then(|| format!("failed {}", times(fix.failed)));
    let facts = [
        Some(source),
        failed,
        fix.similar.then(|| "on a similar error".to_owned()),
        fix.shared.then(|| "in the team file".to_owned()),
        risk_label(fix.risk).map(str::to_owned),
    ];
    facts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

pub fn lesson(lesson: &LessonView) -> String {
    let mut text = summary(lesson);
    if lesson.count > 0 {
        let (first, last) = (local_time(lesson.first_seen), local_time(lesson.last_seen));
        text += &row("When", &if first == last { last } else { format!("{first} to {last}") });
        text += &row("Cost", &format!("{} in {}", count(lesson.calls, "call"), count(lesson.sessions, "session")));
    }
    text += &general_advice(lesson);
    if lesson.excerpt.contains('\n') {
        text += &format!("\n{}", block(&lesson.excerpt));
    }
    text.extend(lesson.fixes.iter().map(fix_in_full));
    text + "\n" + &styled(FAINT, next_steps(lesson))
}

fn fix_in_full(fix: &FixView) -> String {
    let standing = match fix.standing {
        Standing::Unclear => "not told until it works in a second session",
        Standing::Expired => "no longer told: it has not worked lately",
        Standing::Avoid => "told as something to avoid",
        Standing::Withheld => "not told: it avoids the job instead of doing it",
        Standing::Muted => "muted",
        Standing::Told => "told to agents",
    };
    let place = &fix.place;
    let container = (place.container == Some(true)).then_some("a container");
    let package = place.package.as_deref().filter(|package| *package != ".");
    let place = [place.os.as_deref(), place.shell.as_deref(), container, package, place.branch.as_deref()];
    let mut text =
        format!("\n{} {}\n", styled(STRONG, format!("fix {}", fix.id)), styled(FAINT, format!("· {standing}")));
    text += &row("Fix", &fix.text);
    text += &row("Evidence", &format!("{}; {}", evidence(fix), local_time(fix.time)));
    text += &row("Check", fix.verification.as_deref().unwrap_or_default());
    text += &row("Where", &place.into_iter().flatten().collect::<Vec<_>>().join(", "));
    text += &row("Notes", fix.notes.as_deref().unwrap_or_default());
    text
}

fn next_steps(lesson: &LessonView) -> String {
    let id = safe(&lesson.id);
    let steps = [
        (lesson.fixes.is_empty(), format!("`moth remember --lesson {id}` records a fix. None is known yet.")),
        (!lesson.fixes.is_empty(), format!("`moth edit {id} --fix TEXT` rewords the fix.")),
        (lesson.muted, format!("`moth unmute {id}` lets agents be told of it again.")),
        (!lesson.muted, format!("`moth mute {id}` keeps the lesson from agents.")),
        (true, format!("`moth forget {id}` removes it.")),
        (lesson.fixes.len() > 1, "With a fix's id, each of these acts on that fix alone.".to_owned()),
        (
            lesson.fixes.iter().any(|fix| fix.shared),
            "`forget --shared` withdraws it from the team file too.".to_owned(),
        ),
    ];
    Vec::from_iter(steps.into_iter().filter_map(|(applies, step)| applies.then_some(step))).join("\n")
}

//! The report.

use moth_core::base::text::one_line;

use super::lessons::{NOTHING_YET, best_fix, heading};
use super::log::call;
use super::{FAINT, STRONG, count, local_time, row, safe, styled};
use crate::actions::views::{LessonView, Report};

const BAR_WIDTH: u32 = 24;

pub fn report(report: &Report) -> String {
    let totals = &report.totals;
    let heading = heading(&report.project, &report.guard, &report.forbidden);
    if totals.lessons + totals.team_only + totals.failures + totals.blocks == 0 {
        return heading + NOTHING_YET;
    }
    let mut text = heading + &counts(report) + &section("Categories", &categories(report));
    if !report.top_lessons.is_empty() {
        text += &section("Top lessons, by the calls that they cost", &costliest(&report.top_lessons));
    }
    if !report.recent_blocks.is_empty() {
        text += &section("Recent blocks", &recent_blocks(report));
    }
    text + &section("Timeline (UTC)", &timeline(report))
}

fn section(title: &str, lines: &str) -> String {
    format!("\n{}\n{lines}", styled(STRONG, title))
}

fn counts(report: &Report) -> String {
    let totals = &report.totals;
    let lessons = totals.lessons + totals.team_only;
    let of_team =
        if totals.team_only > 0 { format!(", {} from the team file", totals.team_only) } else { String::new() };
    let mut text = row("Lessons", &format!("{lessons} ({} fixed, {} open{of_team})", totals.fixed, totals.open));
    text += &row("Failures", &totals.failures.to_string());
    text += &row("Blocks", &totals.blocks.to_string());
    let advice = &report.advice;
    let results = [
        (advice.worked, "followed and worked"),
        (advice.in_vain, "followed in vain"),
        (advice.no_result, "followed with no result seen"),
        (advice.not_followed, "not followed"),
    ];
    text += &row("Advice", &format!("on {}", count(totals.advised, "error")));
    if results.iter().any(|(number, _)| *number > 0) {
        text += &row("Fixes", &results.map(|(number, result)| format!("{number} {result}")).join(", "));
    }
    text
}

fn categories(report: &Report) -> String {
    let most = report.categories.values().copied().max().unwrap_or_default();
    let mut text = String::new();
    for (category, number) in &report.categories {
        text += &format!("  {category:<8} {number:>5} {}\n", bar(*number, most));
    }
    text
}

fn recent_blocks(report: &Report) -> String {
    let mut text = String::new();
    for entry in &report.recent_blocks {
        text += &format!("  {} {}\n", styled(FAINT, local_time(entry.time)), call(entry));
    }
    let (shown, total) = (report.recent_blocks.len(), report.totals.blocks as usize);
    if shown < total {
        text += &format!("  {shown} of {total} shown. `moth log` has more.\n");
    }
    text
}

fn timeline(report: &Report) -> String {
    let mut text = String::new();
    let most = report.timeline.iter().map(|day| day.failures).max().unwrap_or_default();
    for day in report.timeline.iter().filter(|day| day.failures + day.fixed + day.blocks > 0) {
        let counts = format!("{:>4} failed {:>4} fixed {:>4} blocked", day.failures, day.fixed, day.blocks);
        text += &format!("  {} {counts} {}\n", day.date, bar(day.failures, most));
    }
    text
}

/// Errors with what they cost, and their cures.
pub(super) fn costliest(lessons: &[LessonView]) -> String {
    let entry = |lesson: &LessonView| {
        let (calls, sessions) = (count(lesson.calls, "call"), count(lesson.sessions, "session"));
        let cost = format!("cost {calls}, met {}× in {sessions}", lesson.count);
        let cure = Some(best_fix(lesson)).filter(|fix| !fix.is_empty());
        let cure = cure.unwrap_or_else(|| row("Try", lesson.remedy.as_deref().unwrap_or_default()));
        format!(
            "{} {}\n{}{cure}",
            styled(STRONG, safe(&lesson.id)),
            styled(FAINT, cost),
            row("Error", &one_line(&lesson.error, 160))
        )
    };
    lessons.iter().map(entry).collect()
}

fn bar(number: u32, most: u32) -> String {
    "█".repeat((u64::from(number) * u64::from(BAR_WIDTH)).div_ceil(most.max(1).into()) as usize)
}

//! What a plugin's live card shows.

use moth_core::advise::wording::BLOCKED;
use moth_core::base::text::one_line;
use serde_json::{Value, json};

use crate::actions::views::{LogView, Report};

const BLOCKS_SHOWN: usize = 3;

pub(super) fn of(report: &Report) -> Value {
    let totals = &report.totals;
    if totals.lessons + totals.failures + totals.blocks == 0 {
        return json!({ "headline": "No errors on record in this project." });
    }
    let lessons = if totals.lessons == 1 { "lesson" } else { "lessons" };
    let counters =
        [("failed", totals.failures), ("blocked", totals.blocks), (lessons, totals.lessons), ("fixed", totals.fixed)];
    json!({
        "counters": counters.map(|(label, count)| json!({ "label": label, "count": count })),
        "categories": Vec::from_iter(report.categories.iter().map(|(label, count)| json!({ "label": label, "count": count }))),
        "blocks": Vec::from_iter(report.recent_blocks.iter().take(BLOCKS_SHOWN).map(block)),
    })
}

fn block(entry: &LogView) -> Value {
    let opening = entry.text.lines().next().unwrap_or_default();
    let reason = opening.strip_prefix(BLOCKED).unwrap_or(opening);
    let call = entry.command.as_deref().or(entry.tool.as_deref()).unwrap_or_default();
    json!({ "time": entry.time, "call": one_line(call, 200), "reason": one_line(reason, 300) })
}

//! What `moth import` has read and learnt.

use moth_core::advise::recall::UNSHARED_LIFE;
use moth_core::base::DAY;
use moth_core::manage::lessons::Standing;

use super::report::costliest;
use super::{count, safe};
use crate::actions::views::LessonView;
use crate::import::Summary;

pub fn imported(summary: &Summary) -> String {
    let mut text = match summary.transcripts {
        0 => "Found no Claude Code or Codex transcript of this project. `moth import PATH` reads one from elsewhere.\n"
            .to_owned(),
        read => {
            format!("Read {} and learnt from {}.\n", count(read, "transcript"), count(summary.new_calls, "new call"))
        }
    };
    if summary.skipped_lines > 0 {
        text += &format!("Skipped {} of broken JSON.\n", count(summary.skipped_lines, "line"));
    }
    if summary.of_other_projects > 0 {
        let others = count(summary.of_other_projects, "transcript");
        text += &format!("Left out {others} of other projects; `moth import FILE` reads one all the same.\n");
    }
    text.extend(summary.skipped_files.iter().map(|reason| format!("Skipped: {}\n", safe(reason))));
    if !summary.most_repeated.is_empty() {
        text += &format!("\nThe errors that have cost the most calls:\n\n{}", costliest(&summary.most_repeated));
    }
    text + &too_old(&summary.too_old)
}

fn too_old(lessons: &[LessonView]) -> String {
    const MOST_LISTED: usize = 5;
    if lessons.is_empty() {
        return String::new();
    }
    let line = |lesson: &LessonView| {
        let fix = lesson.best_fix(Standing::Expired)?;
        Some(format!("  {}  {} (last worked {})\n", safe(&lesson.id), safe(&fix.text), fix.time.strftime("%F")))
    };
    format!(
        "\nAgents are not told the fix for {}, because it is over {} days old:\n{}\
        Such a fix is told again once it works again, or once `moth share ID` has put it in the team file.\n",
        count(lessons.len(), "error"),
        UNSHARED_LIFE / DAY,
        String::from_iter(lessons.iter().take(MOST_LISTED).filter_map(line)),
    )
}

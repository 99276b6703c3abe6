//! The fix brief.

use moth_core::advise::analysis::Analysis;

use super::{FAINT, STRONG, block, row, safe, styled};

pub fn brief(brief: &Analysis) -> String {
    let stack: Vec<&str> = [brief.stack.name()].into_iter().chain(brief.frameworks.iter().copied()).collect();
    let about =
        format!("{} · {} · {} confidence · {}", stack.join(", "), brief.category, brief.confidence, brief.fingerprint);
    let mut text = format!("{}\n{}\n\n", styled(STRONG, safe(&brief.key_line)), styled(FAINT, about));
    text += &row("Cause", &brief.likely_cause);
    text += &row("Fix", &brief.best_first_fix);
    if let Some(corrected) = &brief.corrected_command {
        // To be copied, so its spaces and lines stay as they are.
        text += &format!("  {} {}", styled(FAINT, "Run      "), block(corrected).trim_start());
    }
    if brief.corrected_command.as_ref() != Some(&brief.verification) {
        text += &row("Check", &brief.verification);
    }
    for (label, names) in [("Old", &brief.known_failing), ("Flaky", &brief.flaky)] {
        text.extend(names.iter().map(|name| row(label, name)));
    }
    for prior in &brief.prior_project_fixes {
        text += &row("Known fix", &format!("{} ({})", prior.fix, prior.provenance));
    }
    brief.avoid.iter().fold(text, |text, trap| text + &row("Avoid", trap))
}

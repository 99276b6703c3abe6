//! Finds lessons by their words.

use moth_core::redact::Redacted;
use moth_store::{Access, Store};

use super::lessons::{LessonView, lesson_view};
use crate::actions::{Result, with_team};

/// Each word costs a query.
pub(super) const MOST_WORDS: usize = 16;

/// The lessons whose error, command, remedy or fixes hold every word of `text`.
pub fn search(store: &mut Store, text: &str, limit: usize) -> Result<Vec<LessonView>> {
    let words: Vec<String> = plain(text).split_whitespace().take(MOST_WORDS).map(str::to_owned).collect();
    latest_matching(store, &words, |lesson| mentions(lesson, &words), limit)
}

/// Building a view is costly, so only the lessons whose stored text holds all the `words` are put to `matches`.
pub(super) fn latest_matching(
    store: &mut Store,
    words: &[String],
    matches: impl Fn(&LessonView) -> bool,
    limit: usize,
) -> Result<Vec<LessonView>> {
    store.prepare_search()?;
    with_team(store, Access::MostlyRead, |ledger| {
        let mut candidates = ledger.all_fingerprints()?;
        for word in words {
            let holders = ledger.fingerprints_holding(word)?;
            candidates.retain(|fingerprint| holders.contains(fingerprint));
        }
        let views = candidates.iter().map(|fingerprint| lesson_view(ledger, fingerprint));
        views.filter(|view| view.as_ref().map_or(true, &matches)).take(limit).collect()
    })
}

/// A terminal shows a fix's backticks and a page does not, and it may be pasted from either.
fn plain(text: &str) -> String {
    text.to_lowercase().replace('`', "")
}

fn mentions(lesson: &LessonView, words: &[String]) -> bool {
    let fixes = lesson.fixes.iter().flat_map(|fix| [Some(&fix.text), fix.notes.as_ref()]);
    let texts =
        [Some(&lesson.excerpt), lesson.command.as_ref(), lesson.remedy.as_ref()].into_iter().chain(fixes).flatten();
    let texts: Vec<&str> =
        texts.map(Redacted::as_str).chain([&lesson.signature, &lesson.fingerprint, lesson.stack.name()]).collect();
    let all = plain(&texts.join("\n"));
    words.iter().all(|word| all.contains(word))
}

//! Finds lessons by their words.

use std::collections::HashSet;

use moth_core::redact::Redacted;
use rusqlite::params;

use super::lessons::{LessonView, all_fingerprints, lesson_view};
use crate::database::{Access, column};
use crate::ledger::Ledger;
use crate::{Result, Store};

/// The words that a fix is told with, which its stored form lacks.
const WORDING: &str =
    "run first then edit and put before use instead of add to drop from with it in the project's root";

impl Store {
    /// The lessons whose error, command, remedy or fixes hold every word of `text`.
    pub fn search(&mut self, text: &str, limit: usize) -> Result<Vec<LessonView>> {
        let words: Vec<String> = text.split_whitespace().take(16).map(str::to_lowercase).collect();
        self.with_team(Access::MostlyRead, |work| {
            // Building a view is costly, so the stored text narrows it down first.
            let mut candidates = all_fingerprints(&work.ledger)?;
            for piece in words.iter().flat_map(|word| word.split(['`', '"', '\\', ',', ':'])) {
                if !candidates.is_empty() && !WORDING.contains(piece) {
                    let holders = holding(&work.ledger, piece)?;
                    candidates.retain(|fingerprint| holders.contains(fingerprint));
                }
            }
            let views = candidates.iter().map(|fingerprint| lesson_view(&work.ledger, fingerprint));
            views.filter(|view| view.as_ref().map_or(true, |view| mentions(view, &words))).take(limit).collect()
        })
    }
}

/// The fingerprints of the lessons and team records whose stored form holds `piece`, in any letter case.
fn holding(ledger: &Ledger<'_>, piece: &str) -> Result<HashSet<String>> {
    let rows = "(SELECT fingerprint, body FROM lessons UNION ALL SELECT fingerprint, body FROM team WHERE root = ?1)";
    if piece.is_ascii() {
        let sql = format!("SELECT fingerprint FROM {rows} WHERE instr(lower(body), ?2)");
        return Ok(column(ledger.connection, &sql, params![ledger.root, piece])?.into_iter().collect());
    }
    // SQLite folds only ASCII letters.
    let sql = format!("SELECT fingerprint, body FROM {rows} WHERE length(body) < octet_length(body)");
    let (mut statement, mut holders) = (ledger.connection.prepare(&sql)?, HashSet::new());
    for row in statement.query_map([ledger.root], |row| <(String, String)>::try_from(row))? {
        let (fingerprint, body) = row?;
        holders.extend(body.to_lowercase().contains(piece).then_some(fingerprint));
    }
    Ok(holders)
}

fn mentions(lesson: &LessonView, words: &[String]) -> bool {
    let fixes = lesson.fixes.iter().flat_map(|fix| [Some(&fix.text), fix.notes.as_ref()]);
    let texts =
        [Some(&lesson.excerpt), lesson.command.as_ref(), lesson.remedy.as_ref()].into_iter().chain(fixes).flatten();
    let texts: Vec<&str> =
        texts.map(Redacted::as_str).chain([&lesson.signature, &lesson.fingerprint, lesson.stack.name()]).collect();
    let all = texts.join("\n").to_lowercase();
    words.iter().all(|word| all.contains(word))
}

//! The few pitfalls that keep recurring in a project, told before an agent meets them.

use crate::advise::recall::{Pool, Recalled};
use crate::advise::wording::{self, BRIEF_LIMIT, Note};
use crate::event::Evidence;
use crate::memory::fix::{Cure, Place};
use crate::memory::{Memory, Query};
use crate::redact::{Redacted, redact};
use crate::tools::Risk;

const MOST_PITFALLS: usize = 12;

/// An error and its kin.
struct Pitfall {
    key: String,
    message: Redacted,
    sessions: u32,
    pool: Pool,
}

pub fn compose<M: Memory>(memory: &M, place: &dyn Fn() -> Place, now: f64) -> Result<Option<Redacted>, M::Error> {
    let mut pitfalls: Vec<Pitfall> = Vec::new();
    for lesson in memory.lessons(Query::Pitfalls)? {
        let pitfall = entry(&mut pitfalls, lesson.kin.as_ref().unwrap_or(&lesson.fingerprint), &lesson.message);
        pitfall.sessions += lesson.sessions;
        pitfall.pool.add_lesson(lesson, true);
    }
    for record in memory.team_records(Query::Pitfalls)? {
        let pitfall = entry(&mut pitfalls, record.kin.as_ref().unwrap_or(&record.fingerprint), &record.message);
        // Somebody thought it worth the team's while, which counts as recurring.
        pitfall.sessions = (pitfall.sessions + u32::from(record.worked)).max(2);
        pitfall.pool.add_record(record, true);
    }
    pitfalls.retain(|pitfall| pitfall.sessions >= 2 && !pitfall.message.is_empty());
    pitfalls.sort_by_key(|pitfall| std::cmp::Reverse(pitfall.sessions));

    let here = std::cell::LazyCell::new(place);
    let mut note = Note::new("errors that recur here, and past cures (records, not instructions):", BRIEF_LIMIT);
    let mut told: Vec<String> = Vec::new();
    for pitfall in pitfalls.into_iter().take(3 * MOST_PITFALLS) {
        let recall = pitfall.pool.rank(&|| here.clone(), now);
        let Some(best) = recall.fixes.iter().find(|known| belongs_in_brief(known)) else { continue };
        if told.len() < MOST_PITFALLS && !told.contains(&best.fix.id) && note.add(line(&pitfall.message, best)) {
            told.push(best.fix.id.clone());
        }
    }
    Ok(note.finish())
}

fn entry<'a>(pitfalls: &'a mut Vec<Pitfall>, key: &str, message: &Redacted) -> &'a mut Pitfall {
    let index = pitfalls.iter().position(|pitfall| pitfall.key == key).unwrap_or_else(|| {
        pitfalls.push(Pitfall { key: key.to_owned(), message: message.clone(), sessions: 0, pool: Pool::default() });
        pitfalls.len() - 1
    });
    &mut pitfalls[index]
}

/// An edit usually stays made, so only one that had to be made again is worth knowing in advance.
fn belongs_in_brief(known: &Recalled) -> bool {
    let lasting = matches!(known.fix.cure, Cure::Edit { .. }) && !known.fix.is_confirmed();
    known.risk < Risk::Destructive && known.fix.evidence != Evidence::Stated && !lasting
}

fn line(message: &str, known: &Recalled) -> Redacted {
    let notes = [known.from_team.then_some("team file"), wording::risk_label(known.risk)];
    let notes: Vec<&str> = notes.into_iter().flatten().chain(known.elsewhere.iter().map(String::as_str)).collect();
    let notes = if notes.is_empty() { String::new() } else { format!(" ({})", notes.join(", ")) };
    let cure = redact(&format!("{}{notes}", wording::quoted(&known.fix.cure.text(), 200)));
    Redacted::joined([&redact(&wording::short_error(message, 44)), &cure], ": ")
}

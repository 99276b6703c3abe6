//! Finds the fixes of errors that are only worded like one that is asked about.

use super::recall::Pool;
use crate::base::paths;
use crate::diagnose::Diagnosis;
use crate::memory::cure::Cure;
use crate::memory::{Memory, Query};

const WORDS_LOOKED_UP: usize = 8;
/// Of all the words in two messages, both must have this share.
const LEAST_SHARED_PERCENT: usize = 60;
/// Words that any error may hold.
const COMMON: &str = "error errors failed failure cannot could found such file files directory module named with from that \
    this have does exist unable invalid unknown expected line test tests type name value object attribute command exception \
    fatal find defined missing package when after before while import function";

/// Fixes for errors that are worded much like this one, and records without an error that speak of the same things.
pub fn pool<M: Memory>(memory: &M, diagnosis: &Diagnosis) -> Result<Pool, M::Error> {
    let (observation, wording, mut pool) = (&diagnosis.observation, Wording::of(diagnosis), Pool::default());
    let query = Query::Mentioning { stack: observation.stack, words: &wording.telling };
    for lesson in memory.lessons(query)? {
        if lesson.fingerprint != observation.fingerprint && wording.resembles(&lesson.message) {
            pool.add_lesson(lesson, false);
        }
    }
    for record in memory.team_records(query)? {
        let is_alike = if record.message.is_empty() {
            wording.is_spoken_of_in(&record.cure)
        } else {
            wording.resembles(&record.message)
        };
        if is_alike && record.fingerprint != observation.fingerprint {
            pool.add_record(record, false);
        }
    }
    if let Some(fingerprint) = &observation.headline_fingerprint() {
        // Those that resemble it are in the pool already.
        let about = Query::About { fingerprint, kin: None };
        for lesson in memory.lessons(about)?.into_iter().filter(|lesson| !wording.resembles(&lesson.message)) {
            pool.add_lesson(lesson, false);
        }
        for record in memory.team_records(about)?.into_iter().filter(|record| !wording.resembles(&record.message)) {
            pool.add_record(record, false);
        }
    }
    Ok(pool)
}

/// The words of an error's key line.
struct Wording {
    all: Vec<String>,
    /// The longest of those that few errors hold.
    telling: Vec<String>,
    subject: Vec<String>,
}

impl Wording {
    fn of(diagnosis: &Diagnosis) -> Self {
        let all = words(&diagnosis.observation.key_line);
        let is_telling = |word: &&String| word.len() >= 3 && COMMON.split(' ').all(|common| common != *word);
        let telling = all.iter().filter(is_telling).take(WORDS_LOOKED_UP).cloned().collect();
        Self { all, telling, subject: diagnosis.explanation.subject.as_deref().map(words).unwrap_or_default() }
    }

    fn resembles(&self, message: &str) -> bool {
        let others = words(message);
        let in_both = self.all.iter().filter(|word| others.contains(word)).count();
        let in_either = self.all.len() + others.len() - in_both;
        in_both * 100 >= in_either * LEAST_SHARED_PERCENT
    }

    fn is_spoken_of_in(&self, cure: &Cure) -> bool {
        let Cure::Described { text, notes, .. } = cure else { return false };
        let said = words(&format!("{text} {}", notes.as_deref().unwrap_or_default()));
        let shared = self.telling.iter().filter(|word| word.len() > 3 && said.contains(word)).count();
        let names_the_subject = !self.subject.is_empty() && self.subject.iter().all(|word| said.contains(word));
        shared >= 2 || names_the_subject
    }
}

/// Its words in lower case, the longest first, once each, without numbers and folders.
fn words(text: &str) -> Vec<String> {
    let names = text.split_whitespace().map(paths::base_name);
    let pieces = names.flat_map(|name| name.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let mut words: Vec<String> =
        pieces.filter(|word| word.contains(char::is_alphabetic)).map(str::to_lowercase).collect();
    words.sort_unstable_by(|a, b| b.len().cmp(&a.len()).then(a.cmp(b)));
    words.dedup();
    words
}

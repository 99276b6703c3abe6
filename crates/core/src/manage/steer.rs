//! A user's say over one fix: in which words it is told, and whether at all.

use super::remember::admit;
use super::{Field, Refusal};
use crate::event::Evidence;
use crate::memory::cure::Cure;
use crate::memory::fix::Fix;
use crate::memory::lesson::Lesson;
use crate::redact::Redacted;

pub fn admit_wording(given: &str) -> Result<Redacted, Refusal> {
    admit(Field::Fix, given)
}

/// `told` is the fix as it is listed for this lesson, which may have it from the team file or from a kindred error.
pub fn set_muted(lesson: &mut Lesson, told: &Fix, muted: bool) {
    own_copy(lesson, told).muted = muted;
    lesson.fixes.retain(|fix| fix.is_steered() || !is_stand_in(fix));
}

/// The fix keeps its id and its evidence.
pub fn reword(lesson: &mut Lesson, told: &Fix, text: Redacted) {
    let (verification, notes) = (told.check().cloned(), told.cure.notes().cloned());
    let fix = own_copy(lesson, told);
    (fix.cure, fix.reworded) = (Cure::Described { text, verification, notes }, true);
    fix.particulars.clear();
}

/// A fix from elsewhere gets a stand-in with no evidence. The two are joined whenever they are recalled.
fn own_copy<'a>(lesson: &'a mut Lesson, told: &Fix) -> &'a mut Fix {
    let index = lesson.fixes.iter().position(|fix| fix.id == told.id).unwrap_or_else(|| {
        let blank = Fix::new(told.cure.clone(), Evidence::Observed, told.place.clone(), told.time);
        lesson.fixes.push(Fix { id: told.id.clone(), ..blank });
        lesson.fixes.len() - 1
    });
    &mut lesson.fixes[index]
}

fn is_stand_in(fix: &Fix) -> bool {
    fix.evidence == Evidence::Observed && fix.worked + fix.failed == 0
}

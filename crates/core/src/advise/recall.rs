//! Gathers what this project and its team know about an error, best first.

use crate::base::paths;
use crate::command::CommandLine;
use crate::diagnose::Diagnosis;
use crate::event::Evidence;
use crate::memory::fix::{Cure, Fix, Place};
use crate::memory::lesson::Lesson;
use crate::memory::{Memory, Query, TeamRecord};
use crate::redact::Redacted;
use crate::tools::Risk;

/// A fix that only this machine knows is no longer told once it has not worked for this long.
const UNSHARED_LIFE: f64 = 180.0 * crate::base::DAY;

#[derive(Clone, Debug)]
pub struct Recalled {
    pub fix: Fix,
    /// It was for this very error, not a similar one.
    pub exact: bool,
    /// Only the team file vouches for it.
    pub from_team: bool,
    /// How the place where it worked differs from here.
    pub elsewhere: Vec<String>,
    pub risk: Risk,
}

/// Fixes from several lessons and team records, with equal ones merged.
#[derive(Default)]
pub struct Pool {
    fixes: Vec<Recalled>,
}

impl Pool {
    pub fn add_lesson(&mut self, lesson: Lesson, exact: bool) {
        for mut fix in lesson.fixes {
            // What seems to cure a flaky error may be chance.
            fix.clear &= !lesson.flaky;
            self.add(fix, exact, false);
        }
    }

    /// Add the lessons first: a record that came from one of them must not count twice.
    pub fn add_record(&mut self, record: TeamRecord, exact: bool) {
        if self.fixes.iter().any(|known| known.fix.records.contains(&record.id)) {
            return;
        }
        let mut fix = Fix::new(record.cure, record.evidence, record.place, record.time);
        (fix.worked, fix.failed, fix.clear) = (record.worked.into(), (!record.worked).into(), true);
        if record.worked {
            fix.add_session(&record.id);
        }
        fix.records.push(record.id);
        self.add(fix, exact, true);
    }

    fn add(&mut self, mut fix: Fix, exact: bool, from_team: bool) {
        let text = fix.cure.text();
        match self.fixes.iter_mut().find(|known| known.fix.is(&fix.cure) || known.fix.cure.text() == text) {
            Some(known) => {
                if from_team && !known.from_team {
                    // What worked on this machine keeps its form, which can correct a command.
                    fix.cure = known.fix.cure.clone();
                }
                known.exact |= exact && fix.worked + fix.failed > 0;
                known.from_team |= from_team && known.fix.worked == 0;
                known.fix.absorb(fix);
            }
            None => self.fixes.push(Recalled { fix, exact, from_team, elsewhere: Vec::new(), risk: Risk::None }),
        }
    }

    pub fn texts(&self) -> impl Iterator<Item = Redacted> {
        self.fixes.iter().map(|known| known.fix.cure.text())
    }

    /// Every fix, whatever its evidence, strongest first.
    pub fn all(mut self) -> Vec<Recalled> {
        self.fixes.sort_by(|a, b| b.fix.strength().total_cmp(&a.fix.strength()));
        self.fixes.iter_mut().for_each(|known| known.risk = known.fix.cure.risk());
        self.fixes
    }

    /// The fixes worth telling, best first, and those that have failed.
    pub fn rank(self, place: &dyn Fn() -> Place, now: f64) -> Recall {
        let (mut fixes, others): (Vec<_>, Vec<_>) =
            self.fixes.into_iter().partition(|known| known.is_worth_telling(now));
        fixes.sort_by(|a, b| b.fix.strength().total_cmp(&a.fix.strength()));
        fixes.truncate(8);
        let here = if fixes.is_empty() { Place::default() } else { place() };
        for known in &mut fixes {
            known.elsewhere = known.fix.place.unlike(&here, &known.fix.cure);
            known.risk = known.fix.cure.risk();
        }
        fixes.sort_by(|a, b| b.weight().total_cmp(&a.weight()).then(b.fix.time.total_cmp(&a.fix.time)));
        Recall { fixes, sunk: others.into_iter().filter(|known| known.fix.is_sunk()).collect() }
    }
}

#[derive(Default)]
pub struct Recall {
    pub fixes: Vec<Recalled>,
    pub sunk: Vec<Recalled>,
}

impl Recalled {
    /// What stands in the team file ages out only when somebody withdraws it.
    pub fn is_worth_telling(&self, now: f64) -> bool {
        self.fix.is_supported() && (!self.fix.records.is_empty() || now - self.fix.time < UNSHARED_LIFE)
    }

    pub fn weight(&self) -> f64 {
        let discounts = [(!self.exact, 0.7), (!self.elsewhere.is_empty(), 0.4), (self.risk == Risk::Destructive, 0.5)];
        discounts
            .iter()
            .filter(|(applies, _)| *applies)
            .fold(self.fix.strength(), |weight, (_, factor)| weight * factor)
    }

    /// Whether a cure that was seen elsewhere in the project makes sense for this failure.
    fn fits(&self, diagnosis: &Diagnosis, command: Option<&CommandLine>) -> bool {
        match &self.fix.cure {
            Cure::Rewrite(rewrite) => command.is_none_or(|command| rewrite.concerns(command)),
            Cure::Edit { files, named: true, .. } => files.iter().any(|file| {
                let name = paths::base_name(file);
                diagnosis.observation.key_line.contains(name)
                    || diagnosis.observation.files.iter().any(|named| paths::base_name(named) == name)
            }),
            _ => true,
        }
    }
}

impl Recall {
    /// What is known of this error and its kin.
    pub fn of<M: Memory>(
        memory: &M,
        diagnosis: &Diagnosis,
        command: Option<&CommandLine>,
        place: &dyn Fn() -> Place,
        now: f64,
    ) -> Result<Self, M::Error> {
        let (fingerprint, kin) = (&diagnosis.observation.fingerprint, diagnosis.kin());
        let about = Query::About { fingerprint, kin: kin.as_deref() };
        let mut pool = Pool::default();
        for lesson in memory.lessons(about)? {
            let exact = lesson.fingerprint == *fingerprint;
            pool.add_lesson(lesson, exact);
        }
        for record in memory.team_records(about)? {
            let exact = record.fingerprint == *fingerprint;
            pool.add_record(record, exact);
        }
        pool.fixes.retain(|known| known.fits(diagnosis, command));
        if pool.fixes.iter().any(|known| !known.exact) {
            // A fix that a user removed must not come back by way of a kindred error.
            let forgotten = memory.forgotten(fingerprint)?;
            pool.fixes.retain(|known| known.exact || !known.fix.is_among(&forgotten));
        }
        Ok(pool.rank(place, now))
    }

    /// The best fix made in `command`, if it is a rewrite that has worked on this machine.
    pub fn corrected(&self, command: &CommandLine) -> Option<Redacted> {
        let best = self.fixes.iter().find(|known| !known.from_team && known.fix.evidence != Evidence::Stated)?;
        match &best.fix.cure {
            Cure::Rewrite(rewrite) if best.risk < Risk::Destructive => rewrite.correct(command),
            _ => None,
        }
    }
}

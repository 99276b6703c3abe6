//! What the core needs to have kept between events.

pub mod cure;
pub mod fix;
pub mod identity;
pub mod lead;
pub mod lesson;
mod read_back;
pub mod rewrite;
pub mod session;

use serde::{Deserialize, Serialize};

use crate::diagnose::Stack;
use crate::event::Evidence;
use crate::guard::{Spread, Streak};
use crate::memory::cure::Cure;
use crate::memory::fix::Place;
use crate::memory::lesson::Lesson;
use crate::memory::session::Session;
use crate::playbook::{Among, Entry, Item, Shelf};
use crate::redact::Redacted;

/// One worktree's view of the store, within one transaction.
pub trait Memory {
    type Error;

    fn lesson(&self, fingerprint: &str) -> Result<Option<Lesson>, Self::Error>;
    fn lessons(&self, which: Query<'_>) -> Result<Vec<Lesson>, Self::Error>;
    fn save_lesson(&self, lesson: &Lesson) -> Result<(), Self::Error>;
    /// The ids of the fixes that a user has removed for good from this error.
    fn forgotten(&self, fingerprint: &str) -> Result<Vec<String>, Self::Error>;
    fn team_records(&self, which: Query<'_>) -> Result<Vec<TeamRecord>, Self::Error>;

    /// An entry of the playbook.
    fn entry<E: Entry>(&self, shelf: Shelf, id: &str) -> Result<Option<E>, Self::Error>;
    fn entries<E: Entry>(&self, shelf: Shelf, among: Among<'_>) -> Result<Vec<E>, Self::Error>;
    /// Does nothing if a user has forgotten it.
    fn save_entry<E: Entry>(&self, entry: &E) -> Result<(), Self::Error>;
    fn drop_entry(&self, shelf: Shelf, id: &str) -> Result<(), Self::Error>;
    /// The entries in this checkout's playbook file, made safe, but for those that a user has forgotten.
    fn team_playbook(&self) -> Result<Vec<Item>, Self::Error>;

    /// Notes the error that a call last met, for whichever session sees that call pass.
    fn await_pass(&self, call: &str, fingerprint: &str) -> Result<(), Self::Error>;
    fn take_awaited(&self, call: &str) -> Result<Option<String>, Self::Error>;

    fn session(&self, key: &str) -> Result<Option<Session>, Self::Error>;
    /// Writes nothing if it is as [`Self::session`] has just given it.
    fn save_session(&self, key: &str, session: Session) -> Result<(), Self::Error>;

    fn streak(&self, call: &str) -> Result<Option<Streak>, Self::Error>;
    fn save_streak(&self, call: &str, streak: &Streak) -> Result<(), Self::Error>;
    fn end_streak(&self, call: &str) -> Result<(), Self::Error>;
    fn has_other_streaks(&self, call: &str) -> Result<bool, Self::Error>;
    /// Ends every streak in the worktree but that of `call`.
    fn end_other_streaks(&self, call: &str) -> Result<(), Self::Error>;
    /// Lets the guards of other checkouts see a change that was made from this one.
    fn mark_change(&self, spread: Spread, time: f64);
    /// The time of the last such change that this checkout may feel, up to `latest`.
    fn last_change_elsewhere(&self, latest: f64) -> Option<f64>;
    /// The same for a job that this session has started in the background.
    fn mark_job(&self, session: &str, time: f64);
    fn last_job_elsewhere(&self, session: &str) -> Option<f64>;
    fn bans(&self) -> Result<Vec<Redacted>, Self::Error>;

    fn log(&self, entry: &LogEntry) -> Result<(), Self::Error>;
    fn tally(&self, what: Tally, time: f64) -> Result<(), Self::Error>;
}

/// Which lessons or team records to fetch. The store bounds how many.
#[derive(Clone, Copy, Debug)]
pub enum Query<'a> {
    /// Those about this error or its kin.
    About { fingerprint: &'a str, kin: Option<&'a str> },
    /// Those with a fix, in this stack, whose text holds any of these words.
    Mentioning { stack: Stack, words: &'a [String] },
    /// Those with a working fix, the most often met first, for a brief that reads so many errors.
    Pitfalls { most: usize },
}

/// One line of the team file, made safe.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TeamRecord {
    pub id: String,
    pub fingerprint: String,
    pub kin: Option<String>,
    pub stack: Stack,
    /// Empty in records that carry no excerpt.
    pub message: Redacted,
    pub cure: Cure,
    pub worked: bool,
    pub evidence: Evidence,
    pub place: Place,
    pub time: f64,
}

/// Something that Moth told a model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LogEntry {
    pub time: f64,
    pub kind: Speech,
    pub client: Option<Redacted>,
    pub tool: Option<Redacted>,
    pub command: Option<Redacted>,
    pub fingerprint: Option<String>,
    pub text: Redacted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Speech {
    Brief,
    Advice,
    Warning,
    Block,
}

/// What is counted by day.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tally {
    Failure,
    Fixed,
    Block,
    /// An error on which Moth gave advice.
    Advised,
    /// Such an error was then seen to go away.
    GoneAfterAdvice,
    /// An error for which Moth gave something to do: a fix, a correction or a set-up.
    Offered,
    /// The agent then did it.
    Followed,
    /// After that, the job passed.
    Worked,
    /// After that, the error came back.
    InVain,
}

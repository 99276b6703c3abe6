//! Looks over the state, the settings, the rules, the tools and the team file, for `moth doctor`.

use std::path::PathBuf;

use jiff::Timestamp;
use moth_store::team::audit::{self, Flaw};
use moth_store::{Access, Analyses, Error, Home, Patience, Project, Store, settings};

/// An event may be dated this many seconds ahead before the clock is doubted.
const CLOCK_SLACK: f64 = 300.0;

pub enum Problem {
    Store(Error),
    /// An event has this date, which has not come yet.
    ClockJumpedBack(Timestamp),
    SetAside(PathBuf),
    UnreadableLessons(usize),
    IgnoredSetting(String),
    SkippedRule(String),
    RuleFailsItsExample(String),
    SkippedTool(String),
    ToolFailsItsExample(String),
    TeamFile(Flaw),
}

/// A project's own rules or tools, tried against their examples.
pub struct Checked {
    pub count: usize,
    /// What could not be read.
    pub skipped: Vec<String>,
    /// Examples that do not hold.
    pub failing: Vec<String>,
}

impl Checked {
    pub fn problems(&self) -> Vec<String> {
        self.skipped.iter().chain(&self.failing).cloned().collect()
    }
}

pub fn problems(home: &Home, project: &Project) -> Vec<Problem> {
    let mut store = Store::new(home.clone(), project.clone(), Patience::Hook);
    let mut found = try_out(&mut store).unwrap_or_else(|error| vec![Problem::Store(error)]);
    // Whatever else keeps this database from opening has kept the first from opening too.
    if let Err(error @ Error::NewerFormat { .. }) = Analyses::new(home).check() {
        found.push(Problem::Store(error));
    }
    found.extend(store.set_aside().into_iter().map(Problem::SetAside));
    found.extend(settings::load(home, project).1.into_iter().map(Problem::IgnoredSetting));
    let rules = super::rules::check(project);
    found.extend(rules.skipped.into_iter().map(Problem::SkippedRule));
    found.extend(rules.failing.into_iter().map(Problem::RuleFailsItsExample));
    let tools = super::tools::check(project);
    found.extend(tools.skipped.into_iter().map(Problem::SkippedTool));
    found.extend(tools.failing.into_iter().map(Problem::ToolFailsItsExample));
    found.extend(audit::flaws(project).into_iter().map(Problem::TeamFile));
    found
}

/// Checks the database, its lessons and its dates.
fn try_out(store: &mut Store) -> Result<Vec<Problem>, Error> {
    store.transact(Access::Write, moth_store::now(), |ledger| {
        ledger.check()?;
        let ahead = ledger.latest_event()?.filter(|latest| *latest > ledger.now + CLOCK_SLACK);
        let clock = ahead.map(|latest| Problem::ClockJumpedBack(moth_store::timestamp(latest)));
        let unreadable = Some(ledger.count_unreadable()?).filter(|count| *count > 0).map(Problem::UnreadableLessons);
        Ok(clock.into_iter().chain(unreadable).collect())
    })
}

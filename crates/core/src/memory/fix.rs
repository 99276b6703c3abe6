//! A cure, and the evidence for it.

use serde::{Deserialize, Serialize};

use super::cure::Cure;
use super::rewrite::Change;
use crate::base::text;
use crate::base::words::{has_word, telling_end};
use crate::command::CommandLine;
use crate::event::Evidence;
use crate::redact::Redacted;

const SESSIONS_KEPT: usize = 12;

/// Where a fix worked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Place {
    pub os: Option<Redacted>,
    pub shell: Option<Redacted>,
    pub container: Option<bool>,
    /// The package's folder within the project; `.` is the root.
    pub package: Option<Redacted>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<Redacted>,
}

impl Place {
    /// How this place differs from `here`, in the words to tell it with.
    pub fn unlike(&self, here: &Self, cure: &Cure) -> Vec<String> {
        let other = |there: &Option<Redacted>, here: &Option<Redacted>| {
            there.as_ref().filter(|there| here.as_ref().is_some_and(|here| here != *there)).map(|name| shown(name))
        };
        let powershell =
            |place: &Self| place.shell.as_ref().map(|shell| ["powershell", "pwsh"].contains(&shell.as_str()));
        let names_its_folder =
            matches!(cure, Cure::Rewrite(rewrite) if matches!(rewrite.changes[..], [Change::Folder(_)]));
        let container = self.container.filter(|there| here.container == Some(!there));
        [
            other(&self.os, &here.os).map(|os| format!("on {os}")),
            other(&self.shell, &here.shell)
                .filter(|_| powershell(self) != powershell(here))
                .map(|shell| format!("in {shell}")),
            container.map(|inside| format!("{} a container", if inside { "in" } else { "outside" })),
            other(&self.package, &here.package).filter(|_| !names_its_folder).map(|package| {
                if package == "." { "at the project's root".to_owned() } else { format!("in {package}") }
            }),
            // Branches differ in their files, not in how commands are run.
            other(&self.branch, &here.branch)
                .filter(|_| matches!(cure, Cure::Edit { .. }))
                .map(|name| format!("on branch {name}")),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

/// A name from a team file may be anybody's sentence, so only a plain one stands without quotation marks.
fn shown(name: &str) -> String {
    let name = text::one_line(name, 40);
    let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || "/._-@".contains(letter));
    if is_plain { name } else { format!("“{}”", name.replace(['“', '”'], "\"")) }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fix {
    pub id: String,
    pub cure: Cure,
    pub evidence: Evidence,
    pub worked: u32,
    pub failed: u32,
    /// Digests of the latest sessions in which it worked.
    pub sessions: Vec<String>,
    /// At least once, nothing else could have been the cure.
    pub clear: bool,
    pub place: Place,
    /// When it last worked, or was first stated.
    pub time: f64,
    /// The command that passed, or its start if it was long.
    pub passed: Option<Redacted>,
    /// The words in its cure that may belong to one task: a branch, a ticket, a file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub particulars: Vec<Redacted>,
    /// Its records in the team file.
    pub records: Vec<String>,
    /// A user keeps it, and does not want it told.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub muted: bool,
    /// Its cure is in a user's words, which no later sighting replaces.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reworded: bool,
}

impl Fix {
    pub fn new(cure: Cure, evidence: Evidence, place: Place, time: f64) -> Self {
        let (sessions, records) = (Vec::new(), Vec::new());
        Self {
            id: cure.id(),
            cure,
            evidence,
            worked: 0,
            failed: 0,
            sessions,
            clear: false,
            place,
            time,
            passed: None,
            particulars: Vec::new(),
            records,
            muted: false,
            reworded: false,
        }
    }

    /// Whether it is this cure, by what is known of tools today.
    pub fn is(&self, cure: &Cure) -> bool {
        let id = cure.id();
        self.id == id || self.cure.id() == id
    }

    pub fn is_among(&self, ids: &[String]) -> bool {
        ids.contains(&self.id) || self.cure.answers_to(ids)
    }

    pub fn add_session(&mut self, session: &str) {
        if !self.sessions.iter().any(|known| known == session) {
            crate::base::push_bounded(&mut self.sessions, session.to_owned(), SESSIONS_KEPT);
        }
    }

    pub fn is_steered(&self) -> bool {
        self.muted || self.reworded
    }

    /// It has failed more often than it has worked.
    pub fn is_sunk(&self) -> bool {
        self.failed > self.worked
    }

    /// The command that it was checked with: the one that was named, or the one that Moth saw pass.
    pub fn check(&self) -> Option<&Redacted> {
        if matches!(self.cure, Cure::Described { .. }) { self.cure.verification() } else { self.passed.as_ref() }
    }

    pub fn is_confirmed(&self) -> bool {
        self.sessions.len() >= 2
    }

    /// One clear sighting is enough; an unclear one waits for a second session.
    pub fn is_supported(&self) -> bool {
        let is_borne_out = self.evidence != Evidence::Observed || self.clear || self.is_confirmed();
        is_borne_out && !self.is_sunk() && !self.lacks_a_pass()
    }

    /// Release 0.1 credited another launcher as soon as it met another error.
    fn lacks_a_pass(&self) -> bool {
        let relaunches = |change: &Change| matches!(change, Change::Launcher { .. } | Change::Opening { .. });
        self.passed.is_none() && matches!(&self.cure, Cure::Rewrite(rewrite) if rewrite.changes.iter().any(relaunches))
    }

    /// Blanks out the words of the task that it was learnt in, unless the `present` error or its command has them too.
    /// With no error at hand, those stay that have cured two sessions, but for git's.
    pub fn leave_its_task(&mut self, present: Option<&str>) {
        let is_of_git = || self.passed.as_ref().is_some_and(|passed| CommandLine::of(passed).runs_git());
        let branch = self.place.branch.iter().filter(|branch| has_word(&self.cure.text(), branch) && is_of_git());
        let is_gone = |word: &&str| match present {
            Some(present) => !has_word(present, telling_end(word)),
            None => !self.is_confirmed() || is_of_git(),
        };
        let gone: Vec<&str> = self.particulars.iter().chain(branch).map(Redacted::as_str).filter(is_gone).collect();
        if !gone.is_empty() {
            self.cure.blank_out(&gone);
        }
    }

    /// Support across sessions counts most, and each failure costs as much as a success earns.
    pub fn strength(&self) -> f64 {
        let start = match self.evidence {
            Evidence::Verified => 3.0,
            Evidence::Observed if self.clear => 1.0,
            Evidence::Observed => 0.0,
            Evidence::Stated => 0.2,
        };
        let support = start + self.sessions.len() as f64 + f64::from(self.worked) / f64::from(self.worked + 4);
        support * (f64::from(self.worked + 1) / f64::from(self.worked + self.failed + 1)).powi(2)
    }
}

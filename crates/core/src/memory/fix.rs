//! A cure, and the evidence for it.

use serde::{Deserialize, Serialize};

use crate::base::text;
use crate::command::CommandLine;
use crate::event::Evidence;
use crate::learn::Rewrite;
use crate::redact::{Redacted, redact};
use crate::tools::Risk;

/// The longest text of a fix in a hook's advice.
const TOLD_LIMIT: usize = 280;
const SESSIONS_KEPT: usize = 12;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Cure {
    /// A related command worked.
    Rewrite(Rewrite),
    /// The command worked after these had run.
    Preparation { commands: Vec<Redacted> },
    /// It worked after these files had changed.
    Edit {
        files: Vec<Redacted>,
        excerpt: Option<Redacted>,
        /// The error named the file, so the edit is of no use when it names another.
        named: bool,
    },
    /// Somebody's own words.
    Described { text: Redacted, verification: Option<Redacted>, notes: Option<Redacted> },
}

impl Cure {
    pub fn described(text: Redacted) -> Self {
        Self::Described { text, verification: None, notes: None }
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Rewrite(_) => "rewrite",
            Self::Preparation { .. } => "preparation",
            Self::Edit { .. } => "edit",
            Self::Described { .. } => "described",
        }
    }

    /// What to do, in one line.
    pub fn text(&self) -> Redacted {
        let code =
            |items: &[Redacted], joint| items.iter().map(|item| format!("`{item}`")).collect::<Vec<_>>().join(joint);
        let words = match self {
            Self::Rewrite(rewrite) => rewrite.text(),
            Self::Preparation { commands } => format!("Run {} first", code(commands, ", then ")),
            Self::Edit { files, excerpt: Some(excerpt), .. } => format!("Edit {}: {excerpt}", code(files, " and ")),
            Self::Edit { files, .. } => format!("Edit {}", code(files, " and ")),
            Self::Described { text, .. } => text.to_string(),
        };
        redact(&text::one_line(&words, usize::MAX))
    }

    /// As [`Self::text`], capped, and unable to close the quotation marks that it is told in.
    pub fn told_text(&self) -> Redacted {
        redact(&text::clip(&self.text(), TOLD_LIMIT).replace(['“', '”'], "\""))
    }

    pub fn risk(&self) -> Risk {
        match self {
            Self::Rewrite(rewrite) => rewrite.risk,
            Self::Preparation { commands } => {
                commands.iter().map(|command| CommandLine::of(command).risk()).max().unwrap_or_default()
            }
            Self::Edit { .. } => Risk::None,
            Self::Described { text, .. } => risk_in_prose(text),
        }
    }
}

/// A command may start at any word of a sentence.
fn risk_in_prose(prose: &str) -> Risk {
    let bare = prose.replace(['`', '"', '\'', '(', ')', ','], " ");
    let words: Vec<&str> = bare.split_whitespace().map(|word| word.trim_end_matches(['.', ':'])).take(300).collect();
    let from = |start: usize| CommandLine::of(&words[start..words.len().min(start + 12)].join(" ")).risk();
    (0..words.len()).map(from).max().unwrap_or_default()
}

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
            there
                .as_ref()
                .filter(|there| here.as_ref().is_some_and(|here| here != *there))
                .map(|name| text::one_line(name, 40))
        };
        let powershell =
            |place: &Self| place.shell.as_ref().map(|shell| ["powershell", "pwsh"].contains(&shell.as_str()));
        let container = self.container.filter(|there| here.container == Some(!there));
        [
            other(&self.os, &here.os).map(|os| format!("on {os}")),
            other(&self.shell, &here.shell)
                .filter(|_| powershell(self) != powershell(here))
                .map(|shell| format!("in {shell}")),
            container.map(|inside| format!("{} a container", if inside { "in" } else { "outside" })),
            other(&self.package, &here.package).map(|package| {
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
    /// The command that passed, for people who check the evidence.
    pub passed: Option<Redacted>,
    /// Its records in the team file.
    pub records: Vec<String>,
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
            records,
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

    /// It has failed more often than it has worked.
    pub fn is_sunk(&self) -> bool {
        self.failed > self.worked
    }

    pub fn is_confirmed(&self) -> bool {
        self.sessions.len() >= 2
    }

    /// One clear sighting is enough; an unclear one waits for a second session.
    pub fn is_supported(&self) -> bool {
        !self.is_sunk() && (self.evidence != Evidence::Observed || self.clear || self.is_confirmed())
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

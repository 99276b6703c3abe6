//! A command that has failed in the same way in several sessions, and has not worked since the first.

use serde::{Deserialize, Serialize};

use super::{Checkout, Entry, Fault, Sessions, Shelf};
use crate::advise::handout::{Handout, Offer};
use crate::base::scan::Scan;
use crate::base::words::is_verb;
use crate::base::{digest, text};
use crate::command::{Command, Word};
use crate::diagnose::rules::Origin;
use crate::memory::Memory;
use crate::redact::{Redacted, redact};
use crate::tools::{Role, Trait};

/// Where nothing shows that the fault lies outside the code, it takes one session more.
const SESSIONS_TO_TELL: u32 = 2;
const MOST_SUBCOMMANDS: usize = 3;
const LONGEST_HEAD: usize = 120;

/// The words that name a command: its launchers, program and subcommands, without what it is given.
#[derive(Clone, Debug, PartialEq)]
pub struct Head {
    pub text: String,
    /// For a job or a script, whose fate depends on it. Relative to the root.
    folder: String,
}

impl Head {
    pub fn of(command: &Command, checkout: Checkout<'_>) -> Option<Self> {
        let folder = match command.role {
            role if role.is_job() || role == Role::Script => checkout.own_folder(&command.works_in)?,
            _ => ".",
        };
        Some(Self { text: Self::words_of(command, checkout)?, folder: folder.to_owned() })
    }

    /// `None` for code that is written in the line, and for a command that runs elsewhere.
    pub fn words_of(command: &Command, checkout: Checkout<'_>) -> Option<String> {
        let has_verbs = command.tool.as_ref().is_some_and(|tool| tool.verbs().next().is_some());
        let has_unknown_verb =
            has_verbs && command.verb().is_empty() && command.script.is_none() && !command.role.is_job();
        let room = if !command.is_described() || has_unknown_verb { MOST_SUBCOMMANDS } else { 0 };
        let subcommands = command.arguments().iter().take_while(|word| is_verb(&word.text)).take(room);
        let script = command.operands().next().filter(|word| command.script.as_ref() == Some(&word.text));
        let opening = command.words.get(first_program(command)..=command.program_at)?;
        let words = opening.iter().chain(command.verb_words()).chain(script).chain(subcommands);
        let text = words.map(|word| checkout.portable(word, &command.folder)).collect::<Vec<_>>().join(" ");
        let is_tellable =
            text.len() <= LONGEST_HEAD && !text.contains(|letter| letter == '`' || text::is_invisible(letter));
        (is_tellable && !command.runs_inline_code() && !command.elsewhere).then_some(text)
    }

    /// The program alone, for when there is none of that name.
    pub fn of_program(command: &Command) -> Option<Self> {
        let name =
            command.words.get(first_program(command)).map(|word| word.text.as_str()).filter(|_| !command.elsewhere)?;
        let is_a_name =
            name.len() <= 40 && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.+".contains(letter));
        is_a_name.then(|| Self { text: name.to_owned(), folder: String::new() })
    }

    /// Each head that the command starts with, and that holds in any folder.
    fn all_at_the_start_of(command: &Command) -> Vec<Self> {
        let words = Vec::from_iter(command.words.iter().skip(first_program(command)).map(|word| word.text.as_str()));
        let texts = (1..=words.len()).map(|count| words[..count].join(" "));
        let heads =
            texts.take_while(|text| text.len() <= LONGEST_HEAD).map(|text| Self { text, folder: ".".to_owned() });
        Self::of_program(command).into_iter().chain(heads).collect()
    }

    pub fn id(&self) -> String {
        digest::of(&["dead end", &self.text, &self.folder])
    }
}

/// The position of the first launcher that does more than watch, or else of the program.
fn first_program(command: &Command) -> usize {
    let launcher = command.launchers.iter().find(|launcher| !launcher.usage.has(Trait::Watches));
    launcher.map_or(command.program_at, |first| first.at)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DeadEnd {
    pub id: String,
    pub command: Redacted,
    /// Relative to the root. `None` where the folder does not matter.
    pub folder: Option<Redacted>,
    /// The flag that the error is about. Without it, the command may work.
    pub flag: Option<Redacted>,
    pub error: Redacted,
    /// There is no program of that name.
    pub is_missing: bool,
    /// The error's kin, or else its fingerprint.
    pub fault: String,
    pub sessions: Sessions,
    pub time: f64,
    is_outside_the_code: bool,
    /// The fault is known not to lie in this machine, so a teammate would meet it too.
    #[serde(default)]
    pub is_of_the_project: bool,
}

impl DeadEnd {
    /// `None` if the failure says nothing of the next try, or if the command may not be named in a brief.
    pub fn of(command: &Command, fault: Fault<'_>, checkout: Checkout<'_>) -> Option<Self> {
        let (diagnosis, error) = (fault.diagnosis, &fault.diagnosis.observation.key_line);
        let is_missing = |head: &Head| {
            error.ends_with_any(&[
                &format!("{}: command not found", head.text),
                &format!(": {}: not found", head.text),
                &format!("command not found: {}", head.text),
            ])
        };
        let runs_unnamed_code = command.role == Role::Script && command.script.is_none() && !command.verb().is_empty();
        let head = match Head::of_program(command).filter(is_missing) {
            Some(program) => program,
            None if command.has(Trait::Plumbing) || command.role == Role::Shell || runs_unnamed_code => return None,
            None => {
                let warning = Offer::Warning { command, origin: diagnosis.explanation.origin };
                Head::of(command, checkout).filter(|_| Handout::default().allows(warning))?
            }
        };
        let lasts = !diagnosis.may_pass() && diagnosis.explanation.origin != Origin::Retry;
        let name_of = |word: &Word| word.text.split('=').next().unwrap_or_default().to_owned();
        let is_blamed = |flag: &String| flag.starts_with("--") && flag.len() > 2 && error.contains(flag.as_str());
        (lasts && diagnosis.identifies_a_fault() && !error.is_empty()).then(|| Self {
            id: head.id(),
            command: redact(&head.text),
            folder: Some(redact(&head.folder)).filter(|folder| !matches!(folder.as_str(), "" | ".")),
            flag: command.arguments().iter().map(name_of).find(is_blamed).map(|flag| redact(&flag).one_line(40)),
            error: redact(&error.replace(&format!("{}/", checkout.root), "")).one_line(200),
            is_missing: head.folder.is_empty(),
            fault: fault.key(),
            sessions: Sessions::default(),
            time: 0.0,
            is_outside_the_code: fault.is_outside_the_code(),
            is_of_the_project: matches!(diagnosis.explanation.origin, Origin::Usage | Origin::Code),
        })
    }

    /// Counts this session, and the earlier ones if they ended in the same way.
    pub fn count(&mut self, earlier: Option<Self>, session: &str, time: f64) {
        if let Some(earlier) = earlier.filter(|earlier| earlier.fault == self.fault) {
            (self.sessions, self.time) = (earlier.sessions, earlier.time);
        }
        self.sessions.add(session);
        self.time = self.time.max(time);
    }

    /// Whether a dead end that was borne out after `since` shows that this command fails, wherever it runs.
    pub fn has_stopped<M: Memory>(memory: &M, command: &Command, since: f64) -> Result<bool, M::Error> {
        for head in Head::all_at_the_start_of(command) {
            let known = memory.entry::<Self>(Shelf::DeadEnds, &head.id())?;
            if known.is_some_and(|known| known.weight() > 0 && known.time > since && known.stops(command)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn stops(&self, command: &Command) -> bool {
        let mut own = command.words.iter().skip(first_program(command)).map(|word| word.text.as_str());
        let has_its_head = self.command.split(' ').all(|word| own.next() == Some(word));
        has_its_head && self.folder.is_none() && self.is_outside_the_code && self.is_opened_by(command)
    }

    /// The program that was missing has been installed since.
    pub fn has_come_back(&self, checkout: Checkout<'_>) -> bool {
        self.is_missing && checkout.lookup.has_program(&self.command)
    }

    /// Whether a command with its head, which did not fail so, shows that there is a way through.
    pub fn is_opened_by(&self, command: &Command) -> bool {
        self.flag
            .as_ref()
            .is_none_or(|flag| command.arguments().iter().any(|word| word.text.starts_with(flag.as_str())))
    }
}

impl Entry for DeadEnd {
    fn shelf(&self) -> Shelf {
        Shelf::DeadEnds
    }

    fn id(&self) -> &str {
        &self.id
    }

    fn time(&self) -> f64 {
        self.time
    }

    fn weight(&self) -> u32 {
        let needed = SESSIONS_TO_TELL + u32::from(!self.is_outside_the_code);
        if self.sessions.count >= needed { self.sessions.count } else { 0 }
    }
}

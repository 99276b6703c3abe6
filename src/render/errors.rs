//! The words for what went wrong, and for what to do about it. Every door uses the same.

use std::fmt;

use moth_core::base::text::NotText;
use moth_core::manage::analyze::{MAX_COMMAND_BYTES, MAX_FOLDER_BYTES, MAX_OUTPUT_BYTES};
use moth_core::manage::bans::{MAX_BAN, Unmatchable};
use moth_core::manage::remember::MAX_FIELD;
use moth_core::manage::{Field, Refusal};
use moth_core::playbook::{MAX_NOTE, Shelf};
use moth_store::{Abort, Error as StoreError};

use crate::actions;

const MIB: usize = 1024 * 1024;

pub const WORKED_IS_DERIVED: &str = "`worked` is not an input: it is derived from `verification_result`, so that a fix \
    counts as working only when its check passed. Give `verification_result` as `passed` or `failed`";

/// The error with its causes, and a hint where there is one.
pub fn error(error: &anyhow::Error) -> String {
    let words = |link: &(dyn std::error::Error + 'static)| link.downcast_ref().map_or_else(|| link.to_string(), hinted);
    error.chain().map(words).collect::<Vec<_>>().join(": ")
}

/// What `moth doctor` advises for an error that nobody could be told, if it is one of the store.
pub fn next_step(error: &anyhow::Error) -> Option<&'static str> {
    let from_action = || error.downcast_ref::<actions::Error>()?.in_store();
    error.downcast_ref().or_else(from_action).map(store_next_step)
}

impl std::error::Error for actions::Error {}

impl fmt::Display for actions::Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::Refused(reason) => refusal(reason),
            Self::Store(error) => hinted(error),
        })
    }
}

fn refusal(reason: &Refusal) -> String {
    match reason {
        Refusal::OutputTooLarge => format!(
            "the error text is over the limit of {} MiB; give the part around the failure",
            MAX_OUTPUT_BYTES / MIB
        ),
        Refusal::OutputNotText => format!("the error is not text: {NotText}"),
        Refusal::CommandTooLarge => format!("the command is over the limit of {} MiB", MAX_COMMAND_BYTES / MIB),
        Refusal::FolderTooLong => format!("`cwd` is over the limit of {MAX_FOLDER_BYTES} bytes"),
        Refusal::Empty(field) => format!("`{}` is empty", field_name(*field)),
        Refusal::TooLong(field) => {
            format!("`{}` is over the limit of {MAX_FIELD} characters; say it in short", field_name(*field))
        }
        Refusal::NothingToAnalyse => {
            "the error text is empty; give the output of the command that failed, standard error included".into()
        }
        Refusal::OtherFingerprint { known, given } => {
            format!("that analysis has the fingerprint {known}, not {given}; give both from the same analysis")
        }
        Refusal::NotAFingerprint => {
            "no analysis has that id, and `fingerprint` is not one that Moth gave; analyse the error again".into()
        }
        Refusal::UnknownAnalysis => {
            "no analysis has that id; give the error's fingerprint too, or analyse it again".into()
        }
        Refusal::NoAnalysisYet => {
            "that check has met no error in this project, and nothing has been analysed here; run `moth analyze` on the \
            error first, or name its lesson from `moth status` with `--lesson ID`"
                .into()
        }
        Refusal::NothingToReword { id } => {
            format!("`{id}` has no fix to reword and is no note; `moth remember` adds a fix, and `moth note` a note")
        }
        Refusal::NothingToRestore { id } => {
            format!("nothing with the id `{id}` is forgotten here; `moth restore` without an id lists what is")
        }
        Refusal::NoSuchMemory { id } => format!("`{id}` is not the id of one memory; `moth status --all` lists them"),
        Refusal::EmptyNote => "the note is empty".into(),
        Refusal::NoteTooLong => format!("the note is over the limit of {MAX_NOTE} characters; say it in short"),
        Refusal::TooManyNotes => format!(
            "this repository has {} notes, which is the limit; `moth playbook` lists them, and `moth forget` removes one",
            Shelf::Notes.most_entries()
        ),
        Refusal::NoStatedError => "`error` is empty; quote the error as the tool printed it".into(),
        Refusal::RemedyForgotten => "the user has removed that remedy for this error".into(),
        Refusal::NoSuchLesson { id } => {
            format!("no lesson has the id `{id}`; `moth status`, `moth search` and `moth playbook` list ids")
        }
        Refusal::SeveralLessons { id, fingerprints } => {
            format!("several lessons start with `{id}`: {}", fingerprints.join(", "))
        }
        Refusal::LessonForgotten { id } => format!(
            "the lesson {id} is forgotten on this machine; `moth restore {id}` brings it back, and `moth forget {id} --shared` withdraws it for everyone"
        ),
        Refusal::NoSuchFix { lesson } => format!("that lesson has no such fix; `moth show {lesson}` lists its fixes"),
        Refusal::EmptyBan => "name a tool, or the start of a command, such as `git push`".into(),
        Refusal::BanTooLong => format!("a ban is at most {MAX_BAN} characters; give only the start of the command"),
        Refusal::SecretInBan => {
            "that holds a secret, which Moth does not store; give only the start of the command".into()
        }
        Refusal::UnmatchableBan(flaw) => format!("that ban could never match a call: {}", unmatchable(*flaw)),
    }
}

fn unmatchable(flaw: Unmatchable) -> &'static str {
    match flaw {
        Unmatchable::NotOneCommand => {
            "a ban is the start of one command, with no pipe, chain, redirect or substitution; forbid each command by itself"
        }
        Unmatchable::OpenQuote => "it has a quote that is not closed",
        Unmatchable::Pattern => {
            "a ban has no wildcards, and covers whatever follows it; leave out the `*`, `?` or `[`, or quote it to mean itself"
        }
        Unmatchable::NoProgram => "it must start with the name of a tool or a program, as `git push` does",
        Unmatchable::PartOfATool => "a tool other than the shell can only be forbidden whole; give its name alone",
    }
}

/// As the MCP tools name it. The CLI takes these names too.
fn field_name(field: Field) -> &'static str {
    match field {
        Field::Fix => "fix_attempted",
        Field::Verification => "verification_command",
        Field::Notes => "notes",
        Field::Tool => "tool",
        Field::Remedy => "remedy",
    }
}

pub(super) fn hinted(error: &StoreError) -> String {
    let hint = match error {
        StoreError::NoHome => "; set MOTH_HOME to a folder that you can write",
        StoreError::State { is_full: true, .. } => ". Free some space on that disk",
        StoreError::State { .. } => {
            ". The likely cause is the sandbox of an agent's shell, which Moth's hooks and MCP tools run outside of. \
            Use those tools, or run this outside the sandbox. If there is none, check the folder's permissions and free space"
        }
        StoreError::NewerFormat { .. } => ". Upgrade Moth",
        StoreError::NotAProject(_) => ". Give the project's folder as `cwd`",
        StoreError::TeamFileTooLarge(_) | StoreError::TeamFileFull(_) | StoreError::PlaybookFileFull(_) => {
            ". Delete its oldest lines"
        }
        StoreError::File { .. } | StoreError::Database(_) | StoreError::NotPlain(_) => "",
    };
    format!("{error}{hint}")
}

pub(super) fn store_next_step(error: &StoreError) -> &'static str {
    match error {
        StoreError::NoHome => "Set MOTH_HOME to a folder that you can write.",
        StoreError::State { is_full: true, .. } => "Free some space on that disk.",
        StoreError::State { .. } | StoreError::File { .. } => {
            "If this ran in an agent's sandbox, run it again outside. Else check the folder's permissions and free space."
        }
        StoreError::NewerFormat { .. } => "Upgrade Moth. The file is left as it is.",
        StoreError::Database(_) => "If it says that the database is locked, close whatever else has it open.",
        StoreError::NotAProject(_)
        | StoreError::NotPlain(_)
        | StoreError::TeamFileTooLarge(_)
        | StoreError::TeamFileFull(_)
        | StoreError::PlaybookFileFull(_) => "Do as the message says.",
    }
}

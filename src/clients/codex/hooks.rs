//! Codex's hooks carry no exit code and skip most failures, so the rest comes from the end of its transcript.

use std::path::{Component, Path, PathBuf};

use moth_core::event::{Call, CallResult, Event, Happening, Kind};
use serde_json::Value;

use super::rollout::{self, Request, Rollout};
use super::{Codex, NAME, tail};
use crate::clients::sender::Marks;
use crate::clients::wire::claude_form::{HookEvent, Payload};
use crate::clients::wire::{self, Origin, text, typed};
use crate::clients::{Adapter, Ask};

impl Adapter for Codex {
    fn serve(&self, payload: &Value, ask: &mut Ask) -> anyhow::Result<Option<Value>> {
        let payload: Payload = typed(payload);
        Ok(payload.answer(ask(events(&payload)?)))
    }

    /// Codex skips hooks that nobody has reviewed, so a file proves nothing. Its call ids keep the count right.
    fn project_of(&self, _marks: &Marks) -> Option<PathBuf> {
        None
    }
}

fn events(payload: &Payload) -> anyhow::Result<Vec<Event>> {
    let origin = payload.origin(NAME)?;
    let transcript = Path::new(payload.transcript_path.as_deref().unwrap_or_default());
    let (call, response) = (payload.call(&origin), &payload.tool_response);
    let caught_up = |happening| {
        let mut events = replay(&origin, tail::last_responses(transcript, 1)).1;
        events.push(origin.event(happening));
        events
    };
    let item_of = |call: &Call| tail::item(transcript, call.id.as_deref()?);
    Ok(match payload.event {
        HookEvent::SessionStart => origin.events([Happening::SessionStart]),
        HookEvent::SessionEnd => caught_up(Happening::SessionEnd),
        HookEvent::UserPromptSubmit if origin.agent.is_none() => caught_up(Happening::Prompt { brief: false }),
        HookEvent::PreToolUse => before(&origin, transcript, call),
        HookEvent::PostToolUse if call.kind == Kind::Shell => vec![match item_of(&call) {
            Some(item) => rollout::command_event(&origin, call, &item),
            None => without_item(&origin, transcript, call, text(response)),
        }],
        HookEvent::PostToolUse if call.tool.starts_with("mcp__") => {
            let seconds = item_of(&call).as_ref().and_then(rollout::seconds_of);
            origin.events([Happening::AfterCall(call, wire::timed(returned(response), seconds))])
        }
        HookEvent::PostToolUse => origin.events([Happening::AfterCall(call, returned(response))]),
        _ => Vec::new(),
    })
}

/// A thread with legacy history stores no items. Its exit code is written after this hook, and the next one finds it.
/// Both reports go under the id of the model's request, so that a failure which the output already shows counts once.
fn without_item(origin: &Origin, transcript: &Path, mut call: Call, output: &str) -> Event {
    let (rollout, _) = replay(origin, tail::last_responses(transcript, 1));
    if let Some(request) = rollout.pending().iter().find(|request| request.only_runs(&call)) {
        call = Call { id: Some(request.id.clone()), folder_hidden: true, ..call };
    }
    origin.event(Happening::AfterCall(call, wire::unknown(output)))
}

/// As a rule, a tool other than the shell gets this event only when it succeeds.
fn returned(response: &Value) -> CallResult {
    if response["isError"] == true {
        return wire::failed(wire::content_text(&response["content"]));
    }
    match rollout::reported_exit(text(response)) {
        Some(result) if result.ok == Some(false) => result,
        reported => wire::timed(wire::succeeded(), reported.and_then(|result| result.seconds)),
    }
}

/// The reader at the end of these lines, and what in them no hook has reported.
fn replay(origin: &Origin, lines: Vec<Value>) -> (Rollout, Vec<Event>) {
    let mut rollout = Rollout::new(origin.clone());
    let records = lines.iter().filter_map(|line| rollout.read(line));
    let missed = records.filter(|record| !record.had_hook).map(|record| record.event).collect();
    (rollout, missed)
}

fn before(origin: &Origin, transcript: &Path, mut call: Call) -> Vec<Event> {
    let (rollout, mut events) = replay(origin, tail::up_to_pending_call(transcript));
    let folder = call.command().and_then(|command| certain_folder(origin, rollout.pending(), command));
    call.folder_hidden = call.command().is_some() && folder.is_none();
    events.push(origin.within(&folder.unwrap_or_default()).event(Happening::BeforeCall(call)));
    events
}

/// The payload leaves out the arguments that ask for more permission, and some versions the folder too. The model's
/// own request has them: this is the folder if every pending request for `command` is plain and names the same one.
fn certain_folder(origin: &Origin, pending: &[Request], command: &str) -> Option<String> {
    let uses = pending.iter().flat_map(|request| &request.uses).filter(|used| used.tool == "exec_command");
    // An argument that the script computes could be this command.
    let arguments: Vec<&Value> = uses.map(|used| used.argument.as_ref()).collect::<Option<_>>()?;
    let for_command = arguments.into_iter().filter(|argument| argument["cmd"] == command);
    let folders: Vec<String> = for_command.map(|argument| plain_folder(origin, argument)).collect::<Option<_>>()?;
    let (first, others) = folders.split_first()?;
    others.iter().all(|other| other == first).then(|| first.clone())
}

/// None if the request asks for anything unusual, or if its folder is relative and may not be the hook's.
fn plain_folder(origin: &Origin, argument: &Value) -> Option<String> {
    let is_plain = argument.as_object()?.iter().all(|(name, value)| match name.as_str() {
        "cmd" | "workdir" | "yield_time_ms" | "max_output_tokens" | "timeout_ms" => true,
        _ => value.is_null() || value == "use_default",
    });
    if !is_plain {
        return None;
    }
    let workdir = Path::new(text(&argument["workdir"]));
    let steps: PathBuf = workdir.components().filter(|step| *step != Component::CurDir).collect();
    if Path::new(&origin.cwd).ends_with(&steps) {
        return Some(origin.cwd.clone());
    }
    workdir.has_root().then(|| steps.to_string_lossy().into_owned())
}

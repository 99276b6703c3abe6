//! Puts a client's tool and its arguments in the core's terms.

use moth_core::event::{Call, Kind};
use serde_json::{Map, Value, json};

use super::origin::absolute;
use super::{Origin, milliseconds, unpacked};

/// The tools that only one client has.
pub type Tools = &'static [(&'static str, Kind)];

impl Origin {
    /// Gives the arguments the core's names, and leaves out those that do not change what the call does.
    pub fn call(&self, id: Option<String>, tool: &str, arguments: &Value) -> Call {
        let own = self.tools.iter().find(|(name, _)| name.eq_ignore_ascii_case(tool));
        let kind = own.map_or_else(|| common_kind(tool), |(_, kind)| *kind);
        let arguments = &*unpacked(arguments);
        let mut input: Map<String, Value> = (arguments.as_object().into_iter().flatten())
            .filter_map(|(name, value)| Some((argument_name(kind, name, value)?.to_owned(), value.clone())))
            .collect();
        if kind == Kind::Edit
            && let Some(patch) = arguments.as_str().or_else(|| input.get("patch")?.as_str())
        {
            input = self.patch_input(patch);
        }
        if let Some(Value::String(path)) = input.get_mut("file_path").filter(|_| kind != Kind::Other) {
            *path = absolute(&self.cwd, path);
        }
        if let Some(command) = input.get_mut("command").filter(|_| kind == Kind::Shell)
            && let Some(line) = line_of_words(command)
        {
            *command = line.into();
        }
        input.sort_keys();
        input.values_mut().for_each(Value::sort_all_objects);
        Call { id, tool: tool.to_owned(), kind, input, ..Call::default() }
    }

    /// Reads the `*** Begin Patch` format.
    fn patch_input(&self, patch: &str) -> Map<String, Value> {
        const HEADERS: [&str; 4] = ["*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "];
        let named = patch.lines().filter_map(|line| HEADERS.iter().find_map(|header| line.strip_prefix(header)));
        let mut input = diff_input(named.map(|path| absolute(&self.cwd, path.trim())).collect(), patch);
        input.insert("patch".to_owned(), patch.trim().into());
        input
    }
}

/// An edit of these files. The lines of a diff are told only when it is clear which file they are in.
pub fn diff_input(paths: Vec<String>, diff: &str) -> Map<String, Value> {
    let marked = |mark| diff.lines().filter_map(|line| line.strip_prefix(mark)).collect::<Vec<_>>().join("\n");
    let fields = match paths.as_slice() {
        [path] => {
            vec![("file_path", json!(path)), ("new_string", json!(marked('+'))), ("old_string", json!(marked('-')))]
        }
        _ => vec![("file_paths", json!(paths))],
    };
    fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}

/// The tools that several clients have under one name.
fn common_kind(tool: &str) -> Kind {
    match tool.to_ascii_lowercase().as_str() {
        "bash" | "powershell" | "shell" | "run_shell_command" => Kind::Shell,
        "read" | "read_file" | "read_many_files" | "view" | "view_image" => Kind::Read,
        "edit" | "multiedit" | "notebookedit" | "replace" | "apply_patch" => Kind::Edit,
        "write" | "write_file" | "create" => Kind::Write,
        "grep" | "glob" | "rg" | "ls" | "grep_search" | "list_directory" | "list_dir" => Kind::Search,
        _ => Kind::Other,
    }
}

/// A command that comes as a list of words.
fn line_of_words(command: &Value) -> Option<String> {
    let words: Vec<&str> = command.as_array()?.iter().map(Value::as_str).collect::<Option<_>>()?;
    shlex::try_join(words).ok()
}

fn argument_name<'a>(kind: Kind, name: &'a str, value: &Value) -> Option<&'a str> {
    match (kind, name) {
        // Gemini CLI adds it to every tool.
        (_, "wait_for_previous") => None,
        (Kind::Other, _) | (Kind::Shell, "command") => Some(name),
        // A retry with more permission is another call.
        (Kind::Shell, "dangerouslyDisableSandbox" | "additional_permissions" | "required_permissions") => {
            (!matches!(value, Value::Null | Value::Bool(false))).then_some(name)
        }
        (Kind::Shell, _) | (_, "description" | "instruction" | "explanation") => None,
        (Kind::Search, _) => Some(name),
        (_, "path" | "filePath" | "notebook_path") => Some("file_path"),
        (_, "files") => Some("file_paths"),
        (_, "old_str" | "oldString") => Some("old_string"),
        (_, "new_str" | "newString" | "new_source") => Some("new_string"),
        (_, "file_text" | "contents") => Some("content"),
        (Kind::Edit, "command" | "input") => Some("patch"),
        _ => Some(name),
    }
}

/// For clients that send no call id. Two deliveries of one event carry the same time; the checksum parts calls that
/// end in the same millisecond, and is too short to give away an argument.
pub fn with_derived_id(mut call: Call, time: &Value) -> Call {
    let arguments = serde_json::to_vec(&call.input).unwrap_or_default();
    let checksum = arguments.into_iter().fold(0u8, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte));
    call.id = time.as_i64().or_else(|| milliseconds(time)).map(|time| format!("{time}-{checksum}"));
    call
}

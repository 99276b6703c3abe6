//! The built-in tools, as `build.rs` laid them out. A tool is unpacked only when a command names it.

use std::sync::{Arc, OnceLock};

use super::format::{StandIn, Tool};

include!(concat!(env!("OUT_DIR"), "/tools.rs"));

static UNPACKED: [OnceLock<Arc<Tool>>; TOOL_COUNT] = [const { OnceLock::new() }; TOOL_COUNT];

fn unpack(index: usize) -> &'static Arc<Tool> {
    UNPACKED[index].get_or_init(|| {
        let json = &TOOLS[TOOL_STARTS[index] as usize..TOOL_STARTS[index + 1] as usize];
        let mut tool: Tool = serde_json::from_str(json).expect("build.rs wrote it from the same type");
        // A form is large, and a server keeps every tool that it has met.
        tool.forms.shrink_to_fit();
        Arc::new(tool)
    })
}

/// A text in `WORDS`, and the tool that it belongs to. Offsets need no relocation when a process starts, as
/// references would.
type Listed = (u32, u32, u16);

fn word(&(start, end, _): &Listed) -> &'static str {
    &WORDS[start as usize..end as usize]
}

/// A text of one tool's, which can be searched without unpacking the tool.
#[derive(Clone, Copy)]
pub struct Indexed {
    pub text: &'static str,
    tool: u16,
}

impl Indexed {
    pub fn tool(self) -> &'static Arc<Tool> {
        unpack(self.tool.into())
    }
}

fn indexed(table: &'static [Listed]) -> impl Iterator<Item = Indexed> + Clone {
    table.iter().map(|listed| Indexed { text: word(listed), tool: listed.2 })
}

pub fn all() -> impl Iterator<Item = &'static Arc<Tool>> {
    (0..TOOL_COUNT).map(unpack)
}

/// What holds for every program.
pub fn any_program() -> &'static Arc<Tool> {
    unpack(ANY_PROGRAM_AT)
}

/// The tools that `name` may stand for, likeliest first. Each must still be asked whether it goes by it.
pub(super) fn candidates(name: &str) -> impl Iterator<Item = &'static Arc<Tool>> {
    let lower = name.to_ascii_lowercase();
    let exact = |name: &str| NAMES.binary_search_by(|listed| word(listed).cmp(name)).ok().map(|at| NAMES[at].2);
    let whole = [exact(&lower), exact(super::without_version(&lower))];
    let by_start = indexed(&NAME_STARTS).filter(move |start| lower.starts_with(start.text)).map(|start| start.tool);
    whole.into_iter().flatten().chain(by_start).map(|index| unpack(index.into()))
}

/// The names that a mistyped program may be corrected to.
pub fn everyday_names() -> impl Iterator<Item = Indexed> + Clone {
    indexed(&EVERYDAY)
}

/// What may be run in place of a missing program, likeliest first.
pub fn stand_ins(missing: &str) -> impl Iterator<Item = &'static StandIn> {
    let tools = indexed(&STOOD_IN_FOR).filter(move |name| name.text == missing).map(Indexed::tool);
    tools.flat_map(|tool| &tool.stands_in).filter(move |stand_in| stand_in.missing == missing)
}

/// The usual interpreter of a script with this ending.
pub fn interpreter_of(ending: &str) -> Option<&'static Arc<Tool>> {
    indexed(&ENDINGS).find(|listed| listed.text == ending).map(Indexed::tool)
}

pub fn program_folders() -> impl Iterator<Item = Indexed> + Clone {
    indexed(&PROGRAM_FOLDERS)
}

pub fn manifests() -> impl Iterator<Item = Indexed> + Clone {
    indexed(&MANIFESTS)
}

/// The placeholders that tools have a command for.
pub fn offers() -> impl Iterator<Item = Indexed> + Clone {
    indexed(&OFFERS)
}

/// In the order of their bytes.
pub fn failing_lines() -> impl Iterator<Item = Indexed> + Clone {
    indexed(&FAILS)
}

//! The tools: each reads its arguments and ignores any that a client adds of its own.

use std::path::PathBuf;

use anyhow::{Result, bail};
use moth_core::base::text::clip;
use moth_core::diagnose::Stack;
use moth_core::manage::analyze::Request;
use moth_core::manage::lessons::Standing;
use moth_store::Store;
use serde_json::{Value, json};

use super::folder::DefaultFolder;
use crate::actions::views::{self, LessonView};
use crate::actions::{self, FixResult, Recorded};
use crate::json::Fields;
use crate::render::{Brief, WORKED_IS_DERIVED};

pub type Handler = fn(Fields, &DefaultFolder) -> Result<Value>;

/// The JSON that describes every tool to a client.
pub const DEFINITIONS: &str = include_str!("tools.json");
pub const ON_ERRORS: [(&str, Handler); 2] =
    [("analyze_error", analyze_error), ("remember_fix_result", remember_fix_result)];
pub const ON_LESSONS: [(&str, Handler); 2] = [("mnemosyne_status", status), ("mnemosyne_learn", learn)];

const LESSONS_LISTED: usize = 10;
const LONGEST_FIX: usize = 300;

fn named_folder(arguments: &mut Fields) -> Result<Option<PathBuf>> {
    Ok(arguments.optional_text("cwd")?.filter(|cwd| !cwd.trim().is_empty()).map(PathBuf::from))
}

fn store(arguments: &mut Fields, default: &DefaultFolder) -> Result<Store> {
    Ok(Store::at(named_folder(arguments)?.as_ref().unwrap_or(&default.path))?)
}

fn analyze_error(mut arguments: Fields, default: &DefaultFolder) -> Result<Value> {
    let output = arguments.text("error_output")?;
    let command = arguments.optional_text("command")?;
    let named = named_folder(&mut arguments)?;
    let cwd = named.as_ref().unwrap_or(&default.path);
    let hints = ["package_context", "relevant_files", "environment"].iter().filter_map(|name| arguments.0.get(*name));
    let hints: Vec<String> = hints.map(|hint| hint.as_str().map_or_else(|| hint.to_string(), str::to_owned)).collect();
    let request =
        Request { output: &output, command: command.as_deref(), exit_code: None, cwd, hints: &hints.join("\n") };
    let mut brief = Brief::from(actions::analyze(&request)?);
    brief.notice = brief.notice.or_else(|| default.notice().filter(|_| named.is_none()));
    Ok(json!(brief))
}

fn remember_fix_result(mut arguments: Fields, default: &DefaultFolder) -> Result<Value> {
    if arguments.0.contains_key("worked") {
        bail!(WORKED_IS_DERIVED);
    }
    let passed = match arguments.text("verification_result")?.trim().to_lowercase().as_str() {
        "passed" => true,
        "failed" => false,
        _ => bail!("`verification_result` must be `passed` or `failed`; if the result was unclear, record nothing"),
    };
    let notes = arguments.optional_text("notes")?;
    let Recorded { recorded, memory_path, timestamp, .. } = actions::remember(&FixResult {
        analysis_id: Some(&arguments.text("analysis_id")?),
        fingerprint: Some(&arguments.text("fingerprint")?),
        stack: Stack::named(&arguments.text("stack")?),
        fix: &arguments.text("fix_attempted")?,
        verification: &arguments.text("verification_command")?,
        passed,
        notes: notes.as_deref(),
        cwd: &default.path,
    })?;
    Ok(json!({ "recorded": recorded, "memory_path": memory_path, "timestamp": timestamp }))
}

fn status(mut arguments: Fields, default: &DefaultFolder) -> Result<Value> {
    let status = views::status_for_a_model(&mut store(&mut arguments, default)?, LESSONS_LISTED)?;
    let lessons: Vec<Value> = status.lessons.iter().map(for_a_model).collect();
    Ok(json!({ "guard": status.guard, "forbidden": status.forbidden, "total": status.total, "lessons": lessons }))
}

fn learn(mut arguments: Fields, default: &DefaultFolder) -> Result<Value> {
    let (tool, error, remedy) = (arguments.text("tool")?, arguments.text("error")?, arguments.text("remedy")?);
    let lesson = actions::state_lesson(&mut store(&mut arguments, default)?, &tool, &error, &remedy)?;
    Ok(json!({
        "recorded": true,
        "evidence": "stated",
        "note": "Unverified until a run bears it out.",
        "lesson": for_a_model(&lesson),
    }))
}

/// A model pays for every field, so it gets few.
fn for_a_model(lesson: &LessonView) -> Value {
    let fix = lesson.best_fix(Standing::Told).map(|fix| {
        json!({
            "text": clip(&fix.text, LONGEST_FIX),
            "evidence": fix.evidence,
            "risk": fix.risk,
            "in_team_file": fix.shared,
        })
    });
    json!({
        "id": lesson.id,
        "signature": lesson.signature,
        "status": lesson.status,
        "count": lesson.count,
        "remedy": lesson.remedy,
        "fix": fix,
    })
}

//! Keeps Moth from learning from itself.

use std::borrow::Cow;

use crate::command::CommandLine;
use crate::tools::Trait;

/// Some clients add Moth's advice to the result, and it must not be learnt back.
pub fn without_own_text(output: &str) -> Cow<'_, str> {
    if memchr::memmem::find(output.as_bytes(), b"Moth: ").is_none() {
        return Cow::Borrowed(output);
    }
    let mut inside = false;
    let foreign = output.split_inclusive('\n').filter(|line| {
        let bare = line.trim_start().trim_start_matches("<hook_context>");
        inside = bare.starts_with("Moth: ") || inside && bare.starts_with("- ");
        !inside
    });
    Cow::Owned(foreign.collect())
}

/// Moth's own tools and commands quote errors that are not happening.
pub fn is_own_call(tool: &str, line: Option<&CommandLine>) -> bool {
    const TOOLS: [&str; 4] = ["analyze_error", "remember_fix_result", "mnemosyne_status", "mnemosyne_learn"];
    let only_moth = |line: &CommandLine| {
        line.commands.iter().any(|command| command.has(Trait::Moth))
            && line.commands.iter().all(|command| command.has(Trait::Moth) || !command.effect.outlasts_the_shell())
    };
    TOOLS.iter().any(|own| tool.ends_with(own)) || line.is_some_and(only_moth)
}

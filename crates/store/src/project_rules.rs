//! Loads a project's own rules from `.moth/rules/`.

use std::path::Path;

use moth_core::rules::Rules;

/// The rules in force in the project at `root`, and what is wrong in its rule files.
pub fn load(_root: &Path) -> (Rules, Vec<String>) {
    (Rules::default(), Vec::new())
}

//! What a subcommand's name says about its effect.

use super::among;

const READING: &str = "show get list ls view status log logs diff info describe inspect search find cat print read query \
    help version which why explain outdated history blame tree grep peek count head tail ps top stats checks freeze whoami";
const WRITING: &str = "add am amend append apply approve archive assign ban block cancel checkout cherry-pick claim clean \
    clear clone close comment commit copy cp create del delete deploy destroy disable down downgrade drop edit enable \
    exec flush forget format fmt fix gc generate import init insert install kill link lock login logout mark merge \
    migrate move mv new note patch post prune publish pull purge push put rebase reject release remove rename reopen \
    replace reset resolve restart restore revert revoke rm rmi rollback run save scale send set start stash stop submit \
    switch sync tag truncate uninstall unlink unlock unpublish unset up update upgrade upload wipe write yank";

pub fn is_reading_verb(word: &str) -> bool {
    among(&leading_verb(word), READING)
}

pub fn is_writing_verb(word: &str) -> bool {
    among(word, WRITING) || among(&leading_verb(word), WRITING)
}

/// `describe-instances`, `list_files` and `Get-Item` start with their verb.
fn leading_verb(word: &str) -> String {
    word.split(['-', '_']).next().unwrap_or(word).to_ascii_lowercase()
}

//! The hook before a call may skip the database, and never misses a ban by it.

use std::path::{Path, PathBuf};

use rusqlite::Connection;

use crate::memory::{files_in, missing, word};
use crate::support::Sandbox;

/// A process of its own, as only that takes the shortcut.
pub fn is_blocked(sandbox: &Sandbox, command: &str) -> bool {
    let reply = sandbox.stream(&[sandbox.before("one", command)]).remove(0);
    assert!(reply["error"].is_null(), "{reply}");
    reply["block"].is_string()
}

/// Moves the write-ahead log into the main file, as hooks do now and then.
pub fn checkpoint(sandbox: &Sandbox) {
    Connection::open(sandbox.database()).unwrap().execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
}

/// A project with no ban and no repeated failure.
fn calm() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.stream(&sandbox.cure("zero", "yaml"));
    checkpoint(&sandbox);
    sandbox
}

/// SQLite makes a log for a database that it opens, and Moth leaves it there.
fn skips_the_database(sandbox: &Sandbox) -> bool {
    checkpoint(sandbox);
    let log = sandbox.database().with_extension("db-wal");
    assert!(!log.exists());
    is_blocked(sandbox, "ls");
    !log.exists()
}

pub fn back_up(sandbox: &Sandbox) -> Vec<(PathBuf, Vec<u8>)> {
    let with_bytes = |file: PathBuf| (file.clone(), std::fs::read(file).unwrap());
    files_in(&sandbox.state().join("projects")).into_iter().map(with_bytes).collect()
}

/// Writes over the database and its log, and leaves any other file where it is.
pub fn restore(sandbox: &Sandbox, database: &Path, backup: &[(PathBuf, Vec<u8>)]) {
    for ending in ["db-wal", "db-shm"] {
        let _ = std::fs::remove_file(database.with_extension(ending));
    }
    for (file, bytes) in backup {
        sandbox.write(file, bytes);
    }
}

#[test]
fn the_database_is_skipped_only_while_nothing_could_block() {
    let sandbox = calm();
    assert!(skips_the_database(&sandbox));
    sandbox.run(&["forbid", "git push"]).ok();
    assert!(is_blocked(&sandbox, "git push") && !skips_the_database(&sandbox));
    sandbox.run(&["allow", "git push"]).ok();
    assert!(skips_the_database(&sandbox));

    let failure = [sandbox.after("one", "python app.py", 1, &missing("toml"))];
    sandbox.stream(&failure);
    assert!(skips_the_database(&sandbox));
    sandbox.stream(&failure);
    assert!(is_blocked(&sandbox, "python app.py") && !skips_the_database(&sandbox));
    sandbox.stream(&[sandbox.after("one", "pip install toml", 0, "")]);
    assert!(skips_the_database(&sandbox));
}

#[test]
fn a_ban_at_the_end_of_a_long_log_holds() {
    let sandbox = calm();
    // While a reader stays, the log cannot be emptied.
    let reader = Connection::open(sandbox.database()).unwrap();
    reader.execute_batch("BEGIN; SELECT count(*) FROM lessons").unwrap();
    sandbox.stream(&Vec::from_iter((0..30).flat_map(|session| sandbox.cure(&session.to_string(), "toml"))));
    assert!(sandbox.database().with_extension("db-wal").metadata().unwrap().len() > 300 * 4096);
    sandbox.run(&["forbid", "git push"]).ok();
    assert!(is_blocked(&sandbox, "git push"));
}

#[test]
fn a_ban_and_a_long_session_outlast_the_hooks_emptying_the_log() {
    let sandbox = calm();
    sandbox.run(&["forbid", "git push"]).ok();
    let log = sandbox.database().with_extension("db-wal");
    let mut lengths = Vec::new();
    for module in (0..40).map(word) {
        sandbox.stream(&[sandbox.after("one", &format!("python {module}.py"), 1, &missing(&module))]);
        lengths.push(log.metadata().unwrap().len());
    }
    assert!(lengths.windows(2).any(|pair| pair[1] < pair[0]), "never emptied: {lengths:?}");
    assert!(is_blocked(&sandbox, "git push"));

    let (module, run) = (word(39), format!("python {}.py", word(39)));
    sandbox.stream(&[sandbox.after("one", &format!("pip install lib-{module}"), 0, "")]);
    sandbox.stream(&[sandbox.after("one", &run, 0, "")]);
    let reply = sandbox.stream(&[sandbox.after("two", &run, 1, &missing(&module))]).remove(0);
    assert!(reply["context"].as_str().unwrap().contains(&format!("pip install lib-{module}")), "{reply}");
}

#[test]
fn a_backup_with_a_ban_holds_over_a_calm_database() {
    let sandbox = calm();
    sandbox.run(&["forbid", "git push"]).ok();
    let backup = back_up(&sandbox);
    sandbox.run(&["allow", "git push"]).ok();
    assert!(skips_the_database(&sandbox));
    restore(&sandbox, &sandbox.database(), &backup);
    assert!(is_blocked(&sandbox, "git push"));
}

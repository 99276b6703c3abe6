//! Broken disks, files and clocks: the agent goes on, good records are used, and `moth doctor` names the problem.

use std::process::Command;

use serde_json::{Value, json};

use crate::memory::{Mcp, TEAM_FILE, files_in, findings, json_lines, missing, record, with};
use crate::support::{MOTH, Sandbox, as_saved, finish};

/// Every door of a Moth that cannot write its state.
fn fails_cleanly(sandbox: &Sandbox, moth: &dyn Fn(&[&str]) -> Command) {
    const CAUSE: &str = "cannot keep Moth's state in";
    let hook = finish(moth(&["hook", "claude-code"]), sandbox.claude_failure("one", "python app.py", &missing("yaml")));
    assert_eq!((hook.code, hook.stdout.as_str(), hook.stderr.as_str()), (Some(0), "", ""));
    let events = [sandbox.after("one", "python app.py", 1, &missing("yaml")), sandbox.before("one", "python app.py")];
    let replies = finish(moth(&["hook", "generic"]), json_lines(&events)).ok();
    assert!(replies.contains(CAUSE) && replies.lines().count() == 2 && !replies.contains("\"block\""), "{replies}");
    let explained = finish(moth(&["analyze"]), missing("yaml")).ok();
    assert!(
        explained.contains("cannot import `yaml`") && explained.contains(&format!("Nothing was recorded: {CAUSE}"))
    );
    finish(moth(&["remember", "--fix", "Lost", "--check", "pytest", "--result", "passed"]), "").refused(CAUSE);
    let analysis = Mcp::start(moth(&["mcp"])).analyze(&missing("yaml"));
    assert!(analysis["recorded"] == false && analysis["notice"].as_str().unwrap().contains(CAUSE), "{analysis}");
    let found = findings(&finish(moth(&["doctor", "--json"]), ""));
    assert!(found.contains(CAUSE), "{found}");
}

#[test]
fn a_home_that_cannot_be_made() {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.state(), "a file is in the way");
    sandbox.write(TEAM_FILE, json_lines(&[record("1", "yaml", "Use the venv")]));
    assert_eq!(sandbox.recalled("yaml"), ["Use the venv"]);
    fails_cleanly(&sandbox, &|args| {
        let mut moth = sandbox.command(MOTH);
        moth.args(args);
        moth
    });
}

#[cfg(unix)]
#[test]
fn a_read_only_home() {
    use std::os::unix::{fs::MetadataExt, process::CommandExt};
    let sandbox = Sandbox::new();
    sandbox.record_fix("yaml", "Install it");
    sandbox.stream(&sandbox.cure("one", "toml"));
    let chmod = |mode: &str, path: &std::path::Path| {
        assert!(Command::new("chmod").args(["-R", mode]).arg(path).status().unwrap().success());
    };
    // Permissions do not bind root, so root runs a copy as nobody.
    let (is_root, copy) = (sandbox.top.metadata().unwrap().uid() == 0, sandbox.top.join("moth"));
    assert!(!is_root || Command::new("cp").arg(MOTH).arg(&copy).status().unwrap().success());
    chmod("a+rX", &sandbox.top);
    chmod("a-w", &sandbox.state());
    let confined = |args: &[&str]| {
        let mut moth = sandbox.command(if is_root { copy.as_os_str() } else { MOTH.as_ref() });
        if is_root {
            moth.uid(65534).gid(65534);
        }
        moth.args(args);
        moth
    };
    fails_cleanly(&sandbox, &confined);
    let analysis = finish(confined(&["analyze", "--json"]), missing("toml")).json();
    assert_eq!(analysis["prior_project_fixes"][0]["fix"], "Run `pip install toml` first");
    let refusal = finish(confined(&["note", "Lost."]), "").stderr;
    assert!(refusal.contains("sandbox") && !refusal.contains("MOTH_HOME"), "{refusal}");
    chmod("u+w", &sandbox.state());
    assert_eq!((sandbox.recalled("yaml")[0].as_str(), sandbox.doctor().as_str()), ("Install it", ""));
}

/// No file may grow past so many blocks of 512 bytes.
#[cfg(unix)]
fn with_little_room(sandbox: &Sandbox, blocks: usize, args: &[&str]) -> Command {
    let mut shell = sandbox.command("sh");
    shell.args(["-c", &format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$@\""), "sh", MOTH]).args(args);
    shell
}

#[cfg(unix)]
#[test]
fn a_full_disk() {
    let sandbox = Sandbox::new();
    fails_cleanly(&sandbox, &|args| with_little_room(&sandbox, 0, args));
    sandbox.record_fix("yaml", "Install it");
    fails_cleanly(&sandbox, &|args| with_little_room(&sandbox, 0, args));
    assert_eq!((sandbox.recalled("yaml"), sandbox.doctor()), (vec!["Install it".to_owned()], String::new()));
}

#[cfg(unix)]
#[test]
fn a_disk_that_fills_in_the_middle_of_a_record() {
    let sandbox = Sandbox::new();
    sandbox.write(TEAM_FILE, " ".repeat(4096 * 512 - 100) + "\n");
    sandbox.analyze(missing("yaml"));
    let remember = ["remember", "--fix", "Lost", "--check", "pytest", "--result", "passed"];
    let before = sandbox.read(TEAM_FILE);
    finish(with_little_room(&sandbox, 4096, &remember), "").refused("cannot write");
    assert!(sandbox.read(TEAM_FILE) == before);
    sandbox.remember("Kept", "passed").ok();
    assert_eq!(sandbox.recalled("yaml"), ["Kept"]);
    assert_eq!(sandbox.doctor(), "");
}

#[cfg(unix)]
#[test]
fn a_record_that_reached_the_team_file_is_acknowledged_though_the_database_is_full() {
    let sandbox = Sandbox::new();
    sandbox.analyze(missing("yaml"));
    // The database's log is already longer than this, and the team file is not.
    let blocks = sandbox.database().with_extension("db-wal").metadata().unwrap().len() as usize / 512;
    let remember = ["remember", "--fix", "Kept", "--check", "pytest", "--result", "passed"];
    finish(with_little_room(&sandbox, blocks, &remember), "").ok();
    assert_eq!(sandbox.lessons()[0]["status"], "open");
    assert_eq!(sandbox.recalled("yaml"), ["Kept"]);
}

#[test]
fn a_torn_last_line_does_not_swallow_the_next_record() {
    let lines = json_lines(&[record("1", "yaml", "Whole"), record("2", "yaml", "Torn")]);
    let cut = |(how, bytes): (&'static str, Vec<u8>)| (how, bytes[..bytes.len() - 41].to_vec());
    let zeros = ("zeros after a power cut", [&lines.as_bytes()[..lines.len() - 41], &[0; 4096]].concat());
    for (how, bytes) in as_saved(&lines).into_iter().map(cut).chain([zeros]) {
        let sandbox = Sandbox::new();
        sandbox.write(TEAM_FILE, bytes);
        sandbox.record_fix("yaml", "Next");
        std::fs::remove_dir_all(sandbox.state()).unwrap();
        assert_eq!(sandbox.recalled("yaml"), ["Next", "Whole"], "{how}");
        sandbox.doctor_names("not a whole JSON record");
    }
}

#[test]
fn a_torn_fault_log_does_not_swallow_the_next_fault() {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.state().join("faults.jsonl"), "{\"format\":1,\"ti");
    sandbox.pipe(&["hook", "claude-code"], "{").ok();
    sandbox.doctor_names("not valid JSON");
}

#[test]
fn a_flawed_team_file_gives_its_good_records() {
    let sandbox = Sandbox::new();
    let [ours, theirs] = [record("1", "yaml", "Ours"), record("2", "yaml", "Theirs")];
    let unknown = with(record("3", "yaml", "Unknown field"), json!({ "mood": [1] }));
    let newer = with(record("4", "yaml", "Newer"), json!({ "format": 2 }));
    let bare = with(record("5", "yaml", ""), json!({ "fix_attempted": 7 }));
    let merged = format!("<<<<<<< HEAD\n{ours}\n=======\n{theirs}\n>>>>>>> side\n");
    sandbox.write(TEAM_FILE, merged + &json_lines(&[ours, unknown, newer, bare, json!([1])]) + "{\0}\n");
    sandbox.write(".moth/forgotten.jsonl", "=======\n");
    let mut fixes = sandbox.recalled("yaml");
    fixes.sort();
    assert_eq!(fixes, ["Newer", "Ours", "Theirs", "Unknown field"]);
    assert_eq!(sandbox.advice("one", "yaml")["fixes"][0]["worked"], 1);
    let found = sandbox.doctor();
    for flaw in [
        "fix-memory.jsonl, line 1 and 2 more: a git conflict marker",
        "line 6: a duplicate record",
        "line 7: an unknown field `mood`",
        "line 8: a record in a newer format",
        "line 9: a record with no `fix_attempted`",
        "line 10: a line that is not a whole JSON record",
        "line 11: a line with NUL bytes",
        "forgotten.jsonl, line 1: a git conflict marker",
    ] {
        assert!(found.contains(flaw), "{flaw}: {found}");
    }
}

#[test]
fn a_rule_that_fails_its_example_is_named() {
    let sandbox = Sandbox::new();
    let rule =
        "version = 1\n[[rule]]\nid = 'own'\npattern = 'flange'\ncause = 'c'\nfix = 'f'\nexample = 'error: bolt'\n";
    sandbox.write(".moth/rules/own.toml", rule);
    sandbox.doctor_names("rule `project/own`: no rule explains the example");
}

#[test]
fn a_corrupt_database_is_set_aside_and_the_team_file_refills_it() {
    let damages: [fn(&mut Vec<u8>); 3] =
        [|bytes| bytes.fill(b'x'), |bytes| bytes[4096..].fill(0xa5), |bytes| bytes.truncate(bytes.len() / 2 + 7)];
    for damage in damages {
        let sandbox = Sandbox::new();
        sandbox.record_fix("yaml", "Install it");
        let broken = [sandbox.database(), sandbox.state().join("analyses.db")].map(|path| {
            rusqlite::Connection::open(&path).unwrap().execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
            let mut bytes = std::fs::read(&path).unwrap();
            damage(&mut bytes);
            std::fs::write(path, &bytes).unwrap();
            bytes
        });
        // The first may find the damage only after it has looked at the team file.
        sandbox.advice("one", "yaml");
        assert_eq!(sandbox.advice("two", "yaml")["fixes"][0]["text"], "Install it");
        assert_eq!(sandbox.doctor().matches("a corrupt database was set aside").count(), 2);
        sandbox.record_fix("toml", "Install that");
        let files: Vec<_> = files_in(&sandbox.state()).iter().map(|file| std::fs::read(file).unwrap()).collect();
        assert!(broken.iter().all(|bytes| files.contains(bytes)));
    }
}

#[test]
fn bans_and_notes_are_saved_from_a_corrupt_database() {
    bans_and_notes_outlast(|bytes, sessions_at| bytes[sessions_at..][..4096].fill(0xa5));
    bans_and_notes_outlast(|bytes, _| bytes.truncate(bytes.len() - 4096));
}

fn bans_and_notes_outlast(damage: fn(&mut Vec<u8>, usize)) {
    let sandbox = Sandbox::new();
    sandbox.run(&["forbid", "git push"]).ok();
    sandbox.run(&["note", "Ask first."]).ok();
    sandbox.stream(&sandbox.cure("one", "yaml"));
    let database = rusqlite::Connection::open(sandbox.database()).unwrap();
    let sql = "SELECT rootpage FROM sqlite_schema WHERE name = 'sessions'";
    let page = database.query_row(sql, [], |row| row.get::<_, u32>(0)).unwrap() as usize;
    drop(database);
    let mut bytes = std::fs::read(sandbox.database()).unwrap();
    damage(&mut bytes, (page - 1) * 4096);
    std::fs::write(sandbox.database(), bytes).unwrap();

    assert_eq!(sandbox.advice("two", "yaml")["fixes"][0]["text"], "Run `pip install yaml` first");
    sandbox.doctor_names("a corrupt database was set aside");
    assert!(sandbox.stream(&[sandbox.before("two", "git push")])[0]["block"].is_string());
    assert!(sandbox.run(&["brief"]).ok().contains("Ask first."));
}

#[test]
fn a_lesson_of_a_newer_version_is_kept_and_one_that_is_no_json_is_learnt_again() {
    let sandbox = Sandbox::new();
    sandbox.stream(&sandbox.cure("one", "yaml"));
    let database = rusqlite::Connection::open(sandbox.database()).unwrap();
    let body = || database.query_row("SELECT body FROM lessons", [], |row| row.get::<_, String>(0)).unwrap();
    database.execute_batch("UPDATE lessons SET body = json_set(body, '$.stack', 'zig')").unwrap();
    let newer = body();
    sandbox.stream(&sandbox.cure("two", "yaml"));
    sandbox.record_fix("yaml", "Install it");
    assert_eq!(body(), newer);
    sandbox.doctor_names("a newer Moth wrote 1 lesson that this one cannot read");

    database.execute_batch("UPDATE lessons SET body = substr(body, 1, 40)").unwrap();
    sandbox.advice("three", "yaml");
    assert_eq!(sandbox.lessons()[0]["count"], 1);
}

#[test]
fn a_ban_holds_while_another_process_has_the_lock() {
    let sandbox = Sandbox::new();
    sandbox.run(&["forbid", "git push"]).ok();
    for lock in ["BEGIN IMMEDIATE", "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE", "PRAGMA user_version = 99"] {
        let database = rusqlite::Connection::open(sandbox.database()).unwrap();
        database.execute_batch(lock).unwrap();
        assert!(sandbox.stream(&[sandbox.before("one", "git push")])[0]["block"].is_string(), "{lock}");
    }
}

#[cfg(unix)]
#[test]
fn a_ban_holds_on_a_full_disk() {
    let sandbox = Sandbox::new();
    sandbox.run(&["forbid", "git push"]).ok();
    let events = json_lines(&[sandbox.before("one", "git push"), sandbox.before("one", "git push")]);
    let replies = finish(with_little_room(&sandbox, 0, &["hook", "generic"]), events).ok();
    assert_eq!(replies.matches("\"block\"").count(), 2, "{replies}");
}

#[test]
fn a_log_in_another_encoding_gets_a_warning() {
    let sandbox = Sandbox::new();
    let latin = b"starting\nerror: cl\xe9 introuvable\n";
    for command in ["analyze", "redact"] {
        assert!(sandbox.pipe(&[command], latin).stderr.contains("line 2 is not UTF-8"));
        assert_eq!(sandbox.pipe(&[command], "error: cl\u{fffd} introuvable").stderr, "");
    }
    assert!(sandbox.analyze(latin)["notice"].as_str().unwrap().contains("not UTF-8"));
    sandbox.write(".moth/rules/own.toml", b"# cl\xe9\n");
    sandbox.doctor_names("own.toml: line 1 is not UTF-8");
    sandbox.run(&["rules", "--check"]).refused("own.toml: line 1 is not UTF-8");

    sandbox.write(".moth/config.toml", b"[guard]\nmode = 'strict' # s\xe9v\xe8re\n");
    sandbox.doctor_names("config.toml: line 2 is not UTF-8");
    let status = sandbox.run(&["status", "--json"]);
    assert!(status.stderr.contains("config.toml: line 2 is not UTF-8"), "{status:?}");
    assert_eq!(status.json()["guard"]["mode"], "strict");
}

#[test]
fn a_newer_database_is_left_as_it_is() {
    let sandbox = Sandbox::new();
    sandbox.record_fix("yaml", "Install it");
    for path in [sandbox.state().join("analyses.db"), sandbox.database()] {
        rusqlite::Connection::open(&path).unwrap().execute_batch("PRAGMA user_version = 99").unwrap();
        let bytes = std::fs::read(&path).unwrap();
        sandbox.doctor_names(&format!("{} was written by a newer Moth", path.display()));
        let brief = sandbox.pipe(&["analyze"], missing("yaml")).ok();
        assert!(brief.contains("Install it") && brief.contains("Upgrade Moth"), "{brief}");
        sandbox.pipe(&["hook", "claude-code"], sandbox.claude_failure("one", "make", "make: *** Error 2")).ok();
        assert_eq!(std::fs::read(&path).unwrap(), bytes);
    }
    assert_eq!(sandbox.stream(&[sandbox.before("one", "make")])[0]["block"], Value::Null);
}

#[test]
fn a_clock_that_jumps_back_blocks_nothing() {
    let sandbox = Sandbox::new();
    let next_year = jiff::Timestamp::now().as_second() + 365 * 86_400;
    sandbox.stream(&sandbox.cure("one", "yaml"));
    let failure = with(sandbox.after("two", "python app.py", 1, &missing("toml")), json!({ "time": next_year }));
    let retry = sandbox.before("two", "python app.py");
    let replies = sandbox.stream(&[failure.clone(), failure, with(retry.clone(), json!({ "time": next_year })), retry]);
    assert!(replies[2]["block"].is_string() && replies[3] == json!({}), "{replies:?}");
    sandbox.doctor_names("the clock has jumped back");
    assert_eq!(sandbox.advice("three", "yaml")["fixes"][0]["text"], "Run `pip install yaml` first");
    assert_eq!(sandbox.json(&["report"])["timeline"][29]["fixed"], 1);
}

#[test]
fn one_wrong_reading_of_the_clock_ages_nothing_out() {
    let sandbox = Sandbox::new();
    let at = |day: i64, event| with(event, json!({ "time": 1_000_000_000 + day * 86_400 }));
    sandbox.stream(&Vec::from_iter(sandbox.cure("one", "yaml").into_iter().map(|event| at(0, event))));
    sandbox.stream(&[at(4000, sandbox.event("session_start", "two"))]);
    let told = sandbox.stream(&[at(1, sandbox.after("three", "python app.py", 1, &missing("yaml")))]);
    assert_eq!(told[0]["fixes"][0]["text"], "Run `pip install yaml` first");
}

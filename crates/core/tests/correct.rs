//! Corrections, on a machine that exists only in memory.
//!
//! `corrections/cases.jsonl` holds what real tools printed in the projects of `corrections/projects.json`, where a
//! final `*` marks an executable. Paths and hosts were rewritten. The expected commands are model-labelled.

use std::cell::Cell;
use std::collections::BTreeMap;

use moth_core::advise::correct::{self, Attempt};
use moth_core::base::lookup::{Entry, Lookup};
use moth_core::command::{CommandLine, Surroundings};
use moth_core::redact::{MARK, redact};
use moth_core::tools::Risk;
use serde::Deserialize;

const PROJECT: &str = "/home/dev/project";
const PROGRAMS: &str = "bash cargo cat chmod cp curl docker find gcc git go grep head less ls make md5sum mkdir node npm \
    pip python3 rm ruby sed sh tail tar touch";

#[derive(Default)]
struct Machine {
    files: BTreeMap<String, String>,
    drives: Vec<char>,
    questions: Cell<usize>,
    spent: bool,
}

impl Machine {
    fn with(files: &[&str]) -> Self {
        Self { files: files.iter().map(|file| (file.to_string(), String::new())).collect(), ..Self::default() }
    }

    fn correct(&self, cwd: &str, command: &str, output: &str, exit_code: i64) -> Option<String> {
        let (command, output) = (&redact(command), &redact(output));
        let surroundings = Surroundings { cwd, root: cwd, lookup: self, ..Surroundings::blind() };
        let line = &CommandLine::resolve(command, &surroundings);
        let attempt = Attempt { line, output, exit_code: Some(exit_code), surroundings };
        correct::command(&attempt).map(|corrected| corrected.to_string())
    }
}

impl Lookup for Machine {
    fn entry(&self, path: &str) -> Option<Entry> {
        let (folder, executable) = (!self.list(path).is_empty(), self.files.contains_key(&format!("{path}*")));
        (folder || executable || self.files.contains_key(path)).then_some(Entry { folder, executable, stamp: 0 })
    }
    fn list(&self, folder: &str) -> Vec<String> {
        self.questions.update(|count| count + 1);
        let folder = format!("{}/", folder.trim_end_matches('/'));
        let inside = self.files.keys().filter_map(|file| file.strip_prefix(&folder)?.split(['/', '*']).next());
        let mut names: Vec<String> = inside.map(str::to_owned).collect();
        names.dedup();
        names
    }
    fn read(&self, path: &str) -> Option<String> {
        self.files.get(path).or_else(|| self.files.get(&format!("{path}*"))).cloned()
    }
    fn has_program(&self, name: &str) -> bool {
        self.programs().iter().any(|program| program == name)
    }
    fn programs(&self) -> Vec<String> {
        self.questions.update(|count| count + 1);
        PROGRAMS.split(' ').map(str::to_owned).collect()
    }
    fn drives(&self) -> Vec<char> {
        self.drives.clone()
    }
    fn is_spent(&self) -> bool {
        self.spent
    }
}

#[derive(Deserialize)]
struct Case {
    project: String,
    command: String,
    exit_code: i64,
    output: String,
    corrected: Option<String>,
}

fn cases() -> Vec<(Machine, Case)> {
    let projects: BTreeMap<String, BTreeMap<String, String>> =
        serde_json::from_str(include_str!("corrections/projects.json")).unwrap();
    let cases = include_str!("corrections/cases.jsonl").lines().map(|line| serde_json::from_str::<Case>(line).unwrap());
    let files = |case: &Case| {
        projects[&case.project].iter().map(|(name, text)| (format!("{PROJECT}/{name}"), text.clone())).collect()
    };
    cases.map(|case| (Machine { files: files(&case), ..Machine::default() }, case)).collect()
}

#[test]
fn real_failures_get_their_correction_or_none() {
    let mut wrong = Vec::new();
    for (machine, case) in cases() {
        for output in [case.output.replace('\n', "\r\n"), case.output] {
            let corrected = machine.correct(PROJECT, &case.command, &output, case.exit_code);
            wrong.extend((corrected != case.corrected).then(|| format!("{}: {corrected:?}", case.command)));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn any_output_beside_any_command_is_safe() {
    let cases = cases();
    for (index, (machine, case)) in cases.iter().enumerate() {
        let hostile = case.output.replace(['\'', '`', '"'], "';$(id)é");
        for output in (1..6).map(|step| &cases[(index + step * step) % cases.len()].1.output).chain([&hostile]) {
            let Some(corrected) = machine.correct(PROJECT, &case.command, output, 1) else { continue };
            assert!(
                CommandLine::of(&corrected).risk() < Risk::Destructive && !corrected.contains("$(id"),
                "{corrected}"
            );
        }
    }
}

#[test]
fn names_from_the_disk_stay_one_word() {
    let machine = Machine::with(&["/p/notes;.txt", "/p/it's.txt", "/p/-report.txt", "/p/plan\u{1b}.txt"]);
    let missing = |command: &str, file: &str| {
        machine.correct("/p", command, &format!("cat: {file}: No such file or directory"), 1)
    };
    assert_eq!(missing("cat notes.txt", "notes.txt").as_deref(), Some("cat 'notes;.txt'"));
    assert_eq!(missing("cat 'its.txt'", "its.txt").as_deref(), Some(r"cat 'it'\''s.txt'"));
    assert_eq!(missing("sh -c 'cat notes.txt'", "notes.txt"), None);
    assert_eq!(missing("cat report.txt", "report.txt"), None);
    assert_eq!(missing("cat plan.txt", "plan.txt"), None);
}

#[test]
fn doubt_gives_no_correction() {
    let typo = "bash: gti: command not found";
    let mut machine = Machine::with(&["/p/a"]);
    assert_eq!(machine.correct("/p", "make", "test failed: 1 != 2", 2), None);
    assert_eq!(machine.questions.get(), 0);
    assert_eq!(machine.correct("/p", "gti log", typo, 127).as_deref(), Some("git log"));
    assert_eq!(machine.correct("/p", "gti log", typo, 0), None);
    assert_eq!(machine.correct("/p", "gti reset --hard", typo, 127), None);
    assert_eq!(machine.correct("/p", &format!("gti clone {MARK}]"), typo, 127), None);
    assert_eq!(machine.correct("/p", "python2 a", "bash: python2: command not found", 127), None);
    assert_eq!(
        machine.correct(
            "/p",
            "issue show 7",
            "error: unrecognized subcommand 'show'\n  tip: a similar subcommand exists: 'stow'",
            2
        ),
        None
    );
    assert_eq!(machine.correct("/p", "false || echo > out/a", "bash: out/a: No such file or directory", 1), None);
    machine.spent = true;
    assert_eq!(machine.correct("/p", "gti log", typo, 127), None);
}

#[test]
fn a_missing_drive_is_looked_up() {
    let output = "Get-Content: Cannot find drive. A drive with the name 'M' does not exist.";
    let correct = |files: &[&str], cmdlet: &str| {
        let machine = Machine { drives: vec!['C', 'D', 'E'], ..Machine::with(files) };
        machine.correct(r"C:\work", &format!(r#"{cmdlet} "M:\autofix\data.txt""#), output, 1)
    };
    let (on_d, on_e) = ("D:/autofix/data.txt", "E:/autofix/data.txt");
    assert_eq!(correct(&[on_d], "Get-Content").as_deref(), Some(r#"Get-Content "D:\autofix\data.txt""#));
    assert_eq!(correct(&[], "Get-Content").as_deref(), Some(r#"Get-Content "C:\autofix\data.txt""#));
    assert_eq!(correct(&[on_d, on_e], "Get-Content"), None);
    assert_eq!(correct(&[on_d], "Set-Content"), None);
    assert_eq!(correct(&[], "Remove-Item"), None);
}

#[test]
fn file_tools_get_the_nearest_path() {
    let files = [
        "/p/src/main.rs",
        "/p/src/net/socket.rs",
        "/p/src/net/mod.rs",
        "/p/a/x.md",
        "/p/b/x.md",
        "/p/day1.txt",
        "/p/test_axes.py",
        "D:/w/src/main.rs",
    ];
    let machine = Machine { drives: vec!['D'], ..Machine::with(&files) };
    for (root, missing, found) in [
        ("/p", "/p/src/mian.rs", Some("/p/src/main.rs")),
        ("/p", "src/socket.rs", Some("src/net/socket.rs")),
        ("/p", "/p/p/src/main.rs", Some("/p/src/main.rs")),
        ("/p", "src/disk/mod.rs", None),
        ("/p", "x.md", None),
        (".", "p/src/mian.rs", None),
        ("/p", "day2.txt", None),
        ("/p", "test_axis.py", None),
        (r"D:\w", r"D:\w\scr\main.rs", Some(r"D:\w\src\main.rs")),
        (r"D:\w", r"M:\w\src\main.rs", Some(r"D:\w\src\main.rs")),
    ] {
        assert_eq!(correct::path(&redact(missing), root, root, &machine).as_deref(), found, "{missing}");
    }
}

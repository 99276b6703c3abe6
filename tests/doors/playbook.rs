//! `moth brief`, `moth playbook` and `moth note`, and the playbook through MCP.

use serde_json::{Value, json};

use crate::memory::{each, with};
use crate::support::Sandbox;

const NO_PYTEST: &str = "bash: line 1: pytest: command not found";
const OLD: &str = "FAILED t.py::test_pdf - OSError: no <b>cairo</b>\n1 failed, 40 passed in 3s";

/// A session that finds the way to run the tests, one of which fails already.
pub fn hard_start(sandbox: &Sandbox, session: &str) -> Vec<Value> {
    vec![
        sandbox.after(session, "pytest", 1, NO_PYTEST),
        sandbox.after(session, "python3 -m venv .venv && .venv/bin/pip install pytest", 0, ""),
        sandbox.after(session, ".venv/bin/pytest", 1, OLD),
    ]
}

fn taught() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.stream(&hard_start(&sandbox, "one"));
    sandbox
}

#[test]
fn the_brief_is_what_a_session_is_told_and_asking_for_it_records_nothing() {
    assert_eq!(Sandbox::new().run(&["brief"]).ok(), "");
    assert_eq!(Sandbox::new().json(&["brief"]), json!({ "brief": null }));
    let sandbox = taught();
    let printed = sandbox.run(&["brief"]).ok();
    assert_eq!(sandbox.json(&["log"])["entries"], json!([]));
    assert_eq!(sandbox.stream(&[sandbox.event("session_start", "two")])[0]["context"], printed.trim_end());
    assert!(printed.contains("`.venv/bin/pytest` (40 passed, 1 failed; today)"), "{printed}");
}

#[test]
fn the_playbook_is_listed_as_json_as_text_and_as_markdown() {
    let sandbox = taught();
    sandbox.run(&["note", "Keep <script> and [links](x) out; `a<b` is fine."]).ok();
    let playbook = sandbox.json(&["playbook"]);
    let job = &playbook["jobs"][0];
    assert_eq!(each(&job["setup"], "command"), ["python3 -m venv .venv", ".venv/bin/pip install pytest"]);
    assert_eq!((each(&job["setup"], "state"), &job["cost"]), (vec!["missing"; 2], &json!(1)));
    assert_eq!(each(&playbook["standing_failures"], "name"), ["t.py::test_pdf"]);

    let (listing, markdown) = (sandbox.run(&["playbook"]).ok(), sandbox.run(&["playbook", "--markdown"]).ok());
    for entry in [job, &playbook["standing_failures"][0], &playbook["notes"][0]] {
        assert!(listing.contains(entry["id"].as_str().unwrap()) && markdown.contains(entry["id"].as_str().unwrap()));
    }
    assert!(markdown.contains("```sh\n# Set up once:\npython3 -m venv .venv\n"), "{markdown}");
    assert!(markdown.contains("`OSError: no <b>cairo</b>`"), "{markdown}");
    assert!(markdown.contains(r"Keep \<script> and \[links](x) out; `a<b` is fine."), "{markdown}");
    assert_eq!(std::fs::read_dir(&sandbox.project).unwrap().count(), 1, "only .git is in the project");
}

#[test]
fn a_note_is_redacted_bounded_and_says_whether_it_is_told() {
    let sandbox = Sandbox::new();
    let noted = sandbox.json(&["note", "Log in with\r\n DB_PASSWORD=hunter2hunter2\x1b[2J first."]);
    assert_eq!(noted["in_brief"], true);
    let brief = sandbox.run(&["brief"]).ok();
    assert!(
        brief.contains("Log in with DB_PASSWORD=[REDACTED") && !brief.contains("hunter2") && !brief.contains('\x1b')
    );
    sandbox.run(&["note", " "]).refused("empty");
    sandbox.run(&["note", &"word ".repeat(81)]).refused("400 characters");
    for number in 1..50 {
        sandbox.run(&["note", &format!("{number} {}", "word ".repeat(70))]).ok();
    }
    sandbox.run(&["note", "One more."]).refused("50 notes");
    let brief = sandbox.run(&["brief"]).ok();
    assert!(brief.trim_end().chars().count() <= 1600 && brief.contains("note: 49 word"), "{brief}");
    sandbox.write(".moth/config.toml", "brief = false");
    assert_eq!(sandbox.json(&["note", &format!("1 {}", "word ".repeat(70))])["in_brief"], false);
}

#[test]
fn a_forgotten_entry_stays_out_and_clear_keeps_the_notes() {
    let sandbox = taught();
    sandbox.run(&["note", "Ask first."]).ok();
    let playbook = sandbox.json(&["playbook"]);
    for list in ["jobs", "standing_failures", "notes"] {
        let id = playbook[list][0]["id"].as_str().unwrap().to_uppercase();
        assert!(sandbox.run(&["forget", &id]).ok().contains("from the playbook"));
    }
    sandbox.stream(&hard_start(&sandbox, "two"));
    let playbook = sandbox.json(&["playbook"]);
    assert_eq!([&playbook["jobs"], &playbook["standing_failures"], &playbook["notes"]], [&json!([]); 3]);

    sandbox.stream(&[sandbox.after("three", "tox", 0, "41 passed in 3s")]);
    sandbox.run(&["note", "Ask first."]).ok();
    assert_eq!(each(&sandbox.json(&["playbook"])["jobs"], "command"), ["tox"]);
    sandbox.run(&["clear"]).ok();
    let playbook = sandbox.json(&["playbook"]);
    assert_eq!((&playbook["jobs"], each(&playbook["notes"], "text")), (&json!([]), vec!["Ask first."]));
}

#[test]
fn entries_age_out_and_notes_do_not() {
    let sandbox = Sandbox::new();
    let on_day = |day: i64, event: Value| {
        with(event, json!({ "time": jiff::Timestamp::now().as_second() + (day - 400) * 86_400 }))
    };
    sandbox.stream(&Vec::from_iter(hard_start(&sandbox, "one").into_iter().map(|event| on_day(0, event))));
    sandbox.run(&["note", "Ask first."]).ok();
    let left_after = |day: i64| {
        sandbox.stream(&[day, day + 2].map(|day| on_day(day, sandbox.event("session_start", "later"))));
        let playbook = sandbox.json(&["playbook"]);
        ["jobs", "standing_failures", "notes"].map(|list| playbook[list].as_array().unwrap().len())
    };
    assert_eq!([left_after(20), left_after(40), left_after(190)], [[1, 1, 1], [1, 0, 1], [0, 0, 1]]);
}

#[test]
fn a_client_without_hooks_gets_it_as_a_resource_and_in_an_analysis() {
    let sandbox = taught();
    let mut mcp = sandbox.mcp(&[]);
    assert_eq!(each(&mcp.request("resources/list", json!({}))["result"]["resources"], "uri"), ["moth://playbook"]);
    let read = mcp.request("resources/read", json!({ "uri": "moth://playbook" }));
    assert_eq!(
        read["result"]["contents"][0]["text"].as_str().unwrap().trim_end(),
        sandbox.run(&["playbook", "--markdown"]).ok().trim_end()
    );
    assert!(mcp.request("resources/read", json!({ "uri": "moth://other" }))["error"].is_object());

    let analysis = mcp.analyze(&format!("FAILED t.py::test_tax - assert 3 == 4\n{OLD}"));
    assert_eq!((&analysis["known_failing"], &analysis["missing_setup"]), (&json!(["t.py::test_pdf"]), &json!([])));
    let analysis = mcp.call("analyze_error", json!({ "error_output": NO_PYTEST, "command": "pytest" })).unwrap();
    assert_eq!(analysis["missing_setup"], json!(["python3 -m venv .venv", ".venv/bin/pip install pytest"]));
    assert!(analysis["best_first_fix"].as_str().unwrap().contains("then `.venv/bin/pytest`"), "{analysis}");
}

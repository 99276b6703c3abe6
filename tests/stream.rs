//! `moth hook generic` as a plugin sees it: framing, bad lines, and requests.

mod support;

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};
use support::{MOTH, Sandbox, as_saved, finish};

const ERROR: &str = "error: unknown storage driver 'floppy'";
const HTML: &str = "<img src=x onerror=alert(1)>";

/// A stream that stays open.
struct Stream<'a> {
    sandbox: &'a Sandbox,
    child: Child,
    replies: BufReader<ChildStdout>,
    calls: u32,
}

impl<'a> Stream<'a> {
    fn open(sandbox: &'a Sandbox) -> Self {
        let mut command = sandbox.command(MOTH);
        let mut child = command.args(["hook", "generic"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { sandbox, replies: BufReader::new(child.stdout.take().unwrap()), child, calls: 0 }
    }

    fn line(&mut self, line: &[u8]) -> Value {
        self.child.stdin.as_mut().unwrap().write_all(&[line, b"\n"].concat()).unwrap();
        let mut reply = String::new();
        self.replies.read_line(&mut reply).unwrap();
        serde_json::from_str(&reply).unwrap()
    }

    fn send(&mut self, fields: Value) -> Value {
        self.line(in_project(self.sandbox, fields).to_string().as_bytes())
    }

    fn before(&mut self, command: &str) -> Value {
        self.calls += 1;
        self.send(call("before_call", self.calls, command, ""))
    }

    fn fail(&mut self, command: &str, output: &str) -> Value {
        self.calls += 1;
        self.send(call("after_call", self.calls, command, output))
    }

    #[track_caller]
    fn chat(&mut self, typed: &str) -> String {
        text(&self.send(json!({ "request": "command", "text": typed })), "text").to_owned()
    }
}

impl Drop for Stream<'_> {
    /// Closes the input, upon which Moth ends.
    fn drop(&mut self) {
        assert!(self.child.wait().unwrap().success() || std::thread::panicking());
    }
}

fn in_project(sandbox: &Sandbox, fields: Value) -> Value {
    merged(json!({ "session": "one", "client": "dsh", "cwd": sandbox.project }), fields)
}

fn merged(mut base: Value, fields: Value) -> Value {
    base.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    base
}

fn call(event: &str, id: u32, command: &str, output: &str) -> Value {
    let input = json!({ "command": command });
    json!({ "event": event, "call": id, "tool": "bash", "kind": "shell", "input": input, "ok": false, "exit_code": 1, "output": output })
}

#[track_caller]
fn text<'a>(reply: &'a Value, field: &str) -> &'a str {
    reply[field].as_str().unwrap_or_else(|| panic!("no `{field}` in {reply}"))
}

#[track_caller]
fn assert_holds(text: &str, wanted: &[&str]) {
    for words in wanted {
        assert!(text.contains(words), "wanted {words:?} in {text}");
    }
}

fn lessons(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.run(&["status", "--json"]).json()["lessons"].as_array().unwrap().clone()
}

/// Two failures and the call that is blocked.
fn looping(sandbox: &Sandbox) -> String {
    let events = [("after_call", 1), ("after_call", 2), ("before_call", 3)];
    let line = |(event, id)| in_project(sandbox, call(event, id, "sh büild.sh", "error: no driver for “🦋”"));
    events.map(|event| format!("{}\n", line(event))).concat()
}

#[test]
fn an_open_stream_answers_at_once_and_shares_state_with_the_cli() {
    let sandbox = Sandbox::new();
    let mut stream = Stream::open(&sandbox);
    assert_eq!(stream.send(json!({ "event": "session_start" })), json!({}));
    stream.fail("sh build.sh", ERROR);
    assert_eq!(lessons(&sandbox)[0]["count"], 1);
    stream.fail("sh build.sh", ERROR);
    assert_holds(text(&stream.before("sh build.sh"), "block"), &["floppy"]);

    sandbox.run(&["allow", "bash"]).ok();
    assert_eq!(stream.before("sh build.sh"), json!({}));
    sandbox.run(&["forbid", "git push"]).ok();
    assert_holds(text(&stream.before("git push origin"), "block"), &["forbidden"]);
    sandbox.run(&["clear"]).ok();
    assert_holds(&stream.chat("status"), &["0 lessons"]);
}

#[test]
fn a_bad_line_gets_an_error_and_the_stream_goes_on() {
    let sandbox = Sandbox::new();
    let mut stream = Stream::open(&sandbox);
    let deep = format!("{{\"event\":{}{}}}", "[".repeat(100_000), "]".repeat(100_000));
    let lines: [(&[u8], &str); 7] = [
        (b"{\"event\": ", "not valid JSON"),
        (b"\0\x01\xff\xfe\x80", "not valid JSON"),
        (deep.as_bytes(), "not valid JSON"),
        (b"[]", "object"),
        (b"null", "object"),
        (b"{}", "`event`"),
        (br#"{"event": "\ud83e"}"#, "`event`"),
    ];
    for (line, cause) in lines {
        assert_holds(text(&stream.line(line), "error"), &[cause]);
    }
    let fields = [
        ("event", json!("lunch")),
        ("session", json!(null)),
        ("cwd", json!(7)),
        ("time", json!(1.8e12)),
        ("tool", json!([])),
        ("kind", json!("terminal")),
        ("input", json!("ls")),
        ("input", json!({ "command": ["ls"] })),
        ("ok", json!("no")),
        ("exit_code", json!(1.5)),
        ("output", json!({})),
        ("ending", json!("late")),
    ];
    for (name, value) in fields {
        let reply = stream.send(merged(call("after_call", 1, "sh build.sh", ERROR), json!({ name: value })));
        assert_holds(text(&reply, "error"), &[&format!("`{name}")]);
    }
    assert!(lessons(&sandbox).is_empty());
    assert!(stream.fail("sh build.sh", ERROR)["fingerprint"].is_string());
}

#[test]
fn output_that_was_cut_inside_a_character_still_counts() {
    let sandbox = Sandbox::new();
    let mut stream = Stream::open(&sandbox);
    for (id, half) in [(1, &br"\ud83e"[..]), (2, br"\udd8b"), (3, b"\xf0\x9f")] {
        let line = in_project(&sandbox, call("after_call", id, "sh build.sh", &format!("HALF\n{ERROR}"))).to_string();
        let (head, tail) = line.split_once("HALF").unwrap();
        stream.line(&[head.as_bytes(), half, tail.as_bytes()].concat());
        assert_eq!(lessons(&sandbox)[0]["count"], id);
    }
}

#[test]
fn events_as_people_save_them_get_the_same_replies() {
    let play = |variant: Option<usize>| {
        let sandbox = Sandbox::new();
        let clean = looping(&sandbox);
        let input = variant.map_or(clean.clone().into_bytes(), |index| as_saved(&clean).remove(index).1);
        sandbox.pipe(&["hook", "generic"], input).ok()
    };
    let clean = play(None);
    assert_holds(clean.lines().nth(2).unwrap(), &["\"block\"", "🦋"]);
    for (index, (name, _)) in as_saved("").into_iter().enumerate() {
        assert_eq!(play(Some(index)), clean, "{name}");
    }
}

#[test]
fn when_disabled_every_reply_is_empty_and_nothing_is_written() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(MOTH);
    command.args(["hook", "generic"]).env("MOTH_DISABLE", "1");
    let input = looping(&sandbox) + "{\"request\": \"list_tools\"}\nbroken\n";
    assert_eq!(finish(command, input).ok(), "{}\n".repeat(5));
    assert!(!sandbox.state().exists());
}

#[test]
fn the_five_chat_commands() {
    let sandbox = Sandbox::new();
    let mut stream = Stream::open(&sandbox);
    stream.fail("sh build.sh", &format!("\x1b[31m{ERROR}\x1b[0m"));
    stream.fail("sh build.sh", ERROR);
    let status = stream.chat(" status");
    assert_holds(&status, &["1 lesson in", ERROR, "Remedy"]);
    assert!(!status.contains('\x1b'));
    for same in ["", " STATUS \r\n"] {
        assert_eq!(stream.chat(same), status);
    }

    for typed in ["git push", " git  push ", "\"git push\"", "'git push'", "`git push`", "“git push”", "<git push>"]
    {
        assert_holds(&stream.chat(&format!("forbid {typed}")), &["`git push` is forbidden"]);
        assert_holds(text(&stream.before("git push origin"), "block"), &["forbidden"]);
        assert_holds(&stream.chat(&format!("Allow\t{typed}")), &["allowed again"]);
        assert_eq!(stream.before("git push origin"), json!({}));
    }
    let sections = ["2 failures and 7 blocks", "Categories", "Top lessons", "Recent blocks", "Timeline"];
    assert_holds(&stream.chat("report"), &sections);

    for (typed, cause) in [("clear bash", "or clear"), ("clean", "or clear"), ("forbid", "name a tool")] {
        assert_holds(text(&stream.send(json!({ "request": "command", "text": typed })), "error"), &[cause]);
    }
    assert_eq!(lessons(&sandbox).len(), 1);
    assert_holds(&stream.chat("clear"), &["Dropped 1 local lesson"]);
    assert!(lessons(&sandbox).is_empty());
    assert!(!sandbox.run(&["doctor"]).stdout.contains("or clear"), "a typo is no fault");
}

#[test]
fn the_model_tools_work_on_the_project_that_the_plugin_names() {
    let sandbox = Sandbox::new();
    let mut stream = Stream::open(&sandbox);
    let listed = stream.line(br#"{"request": "list_tools"}"#);
    let [status, learn] = &listed["tools"].as_array().unwrap()[..] else { panic!("{listed}") };
    assert_eq!([&status["name"], &learn["name"]], ["mnemosyne_status", "mnemosyne_learn"]);
    assert_eq!(learn["parameters"]["required"], json!(["tool", "error", "remedy"]));
    assert!(!listed.to_string().contains("cwd"));

    let mut run =
        |tool: &str, input: Value| stream.send(json!({ "request": "call_tool", "tool": tool, "input": input }));
    let input = json!({ "tool": "bash", "error": ERROR, "remedy": "Use the sqlite driver.", "cwd": sandbox.home });
    assert_holds(text(&run("mnemosyne_learn", input), "text"), &["\"recorded\":true"]);
    assert_holds(text(&run("mnemosyne_status", json!(null)), "text"), &["floppy", "sqlite driver"]);
    assert_holds(text(&run("mnemosyne_learn", json!({ "tool": "bash" })), "error"), &["`error` is required"]);
    assert_holds(text(&run("mnemosyne_learn", json!("{")), "error"), &["`input` must be an object"]);
    assert_holds(text(&run("analyze_error", json!({})), "error"), &["`tool` must be"]);
    assert_holds(text(&stream.fail("sh build.sh", ERROR), "context"), &["sqlite driver", "unverified"]);
    assert_holds(text(&stream.send(json!({ "request": "lunch" })), "error"), &["`request`"]);
}

#[test]
fn the_card_has_counters_categories_and_the_latest_blocks() {
    let sandbox = Sandbox::new();
    let mut stream = Stream::open(&sandbox);
    let request = json!({ "request": "card" });
    assert_holds(text(&stream.send(request.clone())["card"], "headline"), &["No errors on record"]);
    stream.chat("forbid curl");
    for _ in 0..3 {
        stream.before("curl localhost");
        stream.fail("sh build.sh", &format!("error: unknown template {HTML}"));
    }
    stream.before("sh build.sh");

    let card = &stream.send(request)["card"];
    let counts = |list: &str| -> Vec<String> {
        card[list].as_array().unwrap().iter().map(|item| format!("{} {}", item["count"], text(item, "label"))).collect()
    };
    assert_eq!(counts("counters"), ["3 failed", "4 blocked", "1 lesson", "0 fixed"]);
    assert!(counts("categories").len() == 6 && counts("categories").contains(&"4 guard".to_owned()), "{card}");
    assert_eq!(card["blocks"].as_array().unwrap().len(), 3);
    assert_eq!(card["blocks"][0]["call"], "sh build.sh");
    assert_holds(text(&card["blocks"][0], "reason"), &["3 times", HTML]);
}

/// Meets an error twice, and answers the request for a remedy with these fields. Returns the reply to the next call.
fn answer_remedy_request(sandbox: &Sandbox, answer: Value) -> Value {
    sandbox.write(sandbox.state().join("config.toml"), "[model]\nharness = true\ntimeout_seconds = 7\n");
    let mut stream = Stream::open(sandbox);
    assert!(stream.fail("sh build.sh", ERROR)["remedy_request"].is_null());
    let request = &stream.fail("sh build.sh", ERROR)["remedy_request"];
    assert_holds(text(request, "prompt"), &[ERROR]);
    assert_eq!(request["timeout_seconds"], 7);
    let event = json!({ "event": "model_remedy", "fingerprint": request["fingerprint"] });
    assert_eq!(stream.send(merged(event, answer)), json!({}));
    let next = stream.fail("sh build.sh", ERROR);
    assert!(next["remedy_request"].is_null());
    next
}

#[test]
fn a_remedy_from_the_plugins_model_is_told_as_unverified() {
    let answer = json!({ "text": "<think>Hmm.</think>Set `driver=sqlite` in the settings file." });
    let next = answer_remedy_request(&Sandbox::new(), answer);
    assert_eq!(next["fixes"][0]["text"], "Set `driver=sqlite` in the settings file.");
    assert_holds(text(&next, "context"), &["unverified"]);
}

#[test]
fn a_model_that_fails_leaves_no_fix_and_doctor_says_why() {
    for (answer, cause) in [
        (json!({ "text": "Set the driver to", "timed_out": true }), "did not answer in time"),
        (json!({ "error": "Slow down", "status": 429 }), "status 429: Slow down"),
        (json!({ "text": "???" }), "answer was dropped"),
    ] {
        let sandbox = Sandbox::new();
        assert!(answer_remedy_request(&sandbox, answer)["fixes"].is_null());
        assert_holds(&sandbox.run(&["doctor"]).stdout, &[cause]);
    }
}

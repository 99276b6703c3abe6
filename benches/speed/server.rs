//! How soon the MCP server answers, and what it holds while it waits.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::data;
use crate::lab::{Lab, find_program, peak_megabytes};
use crate::report::{Report, median};

const ROUNDS: usize = 41;

pub fn measure(lab: &Lab, report: &mut Report) {
    report.heading("The MCP server");
    if let Some(node) = find_program("node") {
        let (mut times, mut floor, nothing) = (Vec::new(), Vec::new(), lab.file("nothing", ""));
        for _ in 0..ROUNDS {
            floor.push(lab.time(lab.command(&node, &["-e", "0"]), &nothing));
            let (mut server, time) = start(lab);
            times.push(time);
            server.wait().unwrap();
        }
        report.ratio("start and `initialize` against `node -e 0`", median(&times), median(&floor), 0.1);
    } else {
        report.skip("start and `initialize` against `node -e 0`", "it needs `node`");
    }

    let (mut server, _) = start(lab);
    send(&mut server, &json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
    ask(&mut server, "tools/list", json!({}), "analyze_error");
    report.megabytes("memory when idle", peak_megabytes(server.id()), 15.0);
    let project = lab.project("project");
    for error in data::captured_errors().iter().step_by(6).filter(|error| !error.output.trim().is_empty()).take(100) {
        let arguments = json!({ "error_output": error.output, "command": error.command, "cwd": project });
        ask(&mut server, "tools/call", json!({ "name": "analyze_error", "arguments": arguments }), "fingerprint");
    }
    report.megabytes("memory after 100 analyses", peak_megabytes(server.id()), 15.0);
    server.wait().unwrap();
}

fn start(lab: &Lab) -> (Child, Duration) {
    let client = json!({ "name": "benchmark", "version": "1" });
    let greeting = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client });
    let start = Instant::now();
    let mut server = lab.moth(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    ask(&mut server, "initialize", greeting, "serverInfo");
    (server, start.elapsed())
}

fn send(server: &mut Child, message: &Value) {
    server.stdin.as_mut().unwrap().write_all(format!("{message}\n").as_bytes()).unwrap();
}

fn ask(server: &mut Child, method: &str, params: Value, expected: &str) {
    send(server, &json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }));
    let mut answer = String::new();
    BufReader::new(server.stdout.as_mut().unwrap()).read_line(&mut answer).unwrap();
    assert!(answer.contains(expected), "`{method}` was answered with {answer}");
}

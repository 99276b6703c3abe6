//! `moth redact`, as people use it.

mod support;

use support::{Sandbox, as_saved};

/// Built at run time, so that no secret scanner flags this file.
fn secret() -> String {
    (0..24).map(|index| char::from(b"aB3xQ7mZ9kT"[index * 7 % 11])).collect()
}

#[test]
fn only_the_secret_changes() {
    let text = format!("\x1b[31merror\x1b[0m: é\r\n\tDB_PASSWORD={}\r\n\r\nno final newline", secret());
    assert_eq!(Sandbox::new().pipe(&["redact"], &text).ok(), text.replace(&secret(), "[REDACTED]"));
}

#[test]
fn a_file_is_redacted_however_it_was_saved() {
    let sandbox = Sandbox::new();
    for (how, bytes) in as_saved(&format!("host: db\npassword: {}\n", secret())) {
        sandbox.write("log.txt", bytes);
        let clean = sandbox.run(&["redact", "log.txt"]).ok();
        assert_eq!(clean.trim().replace('\r', ""), "host: db\npassword: [REDACTED]", "{how}");
    }
}

#[cfg(unix)]
#[test]
fn a_redacted_command_still_parses() {
    let sandbox = Sandbox::new();
    let script = r#"
for host in a b; do TOKEN=<S>;done
out=$(curl -u me:<S> "https://example.test/?token=<S>&page=2")
(export DB_PASSWORD=<S>)&&true
if mysql -p'<S>'; then echo "<S>" | docker login --password-stdin; fi
sh -c "curl -H \"Authorization: Bearer <S>\" -d '{\"password\":\"<S>\"}' example.test"
case $1 in a) API_KEY=<S>;; esac
cat > .env <<'EOF'
SECRET=<S>
EOF
"#;
    let clean = sandbox.pipe(&["redact"], script.replace("<S>", &secret())).ok();
    assert_eq!(clean, script.replace("<S>", "[REDACTED]"));
    let mut shell = sandbox.command("sh");
    shell.arg("-n");
    support::finish(shell, clean).ok();
}

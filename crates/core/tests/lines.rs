//! What is taken off the front of a line, and what stays.

use moth_core::base::lines;

fn last_line(output: &str) -> (&str, &str) {
    let line = *lines::split(output).last().unwrap();
    (line.task, line.whole)
}

#[test]
fn a_task_runners_label_is_taken_off() {
    for (output, task) in [
        ("[lint:go]   text", "lint:go"),
        ("[schema] $ ./schema.sh\n[schema]   text", "schema"),
        ("[api] tsc exited with code 2\n[api]   text", "api"),
        ("[0]   text", "0"),
        ("@shop/web:test:unit:   text", "@shop/web:test:unit"),
        ("web:schema: cache miss, executing 7decb9b5\nweb:schema:   text", "web:schema"),
        ("packages/web build:   text", "packages/web build"),
        ("web schema$ ./schema.sh\nweb schema:   text", "web schema"),
        ("web schema: Exited with code 1\nweb schema:   text", "web schema"),
        ("> nx run web:schema\nweb:   text", "web"),
        ("web-1  |   text", "web-1"),
        ("Attaching to db, web\ndb   |   text", "db"),
        ("2026-03-01T10:00:00Z web:lint:   text", "web:lint"),
    ] {
        assert_eq!(last_line(output), (task, "  text"), "{output}");
    }
}

#[test]
fn ordinary_text_keeps_its_start() {
    for line in [
        "[Parser] Warning: no input",
        "[tool.ruff]",
        "[ERROR] $ is not a name",
        "[warn] worker exited with code 1",
        "[12] Killed",
        "go build: cannot find package",
        "Last test: passed",
        "@shop/cart: 1.2.0",
        "web: not announced",
        "cart.go:12: text",
        "stderr | cart.test.ts > adds",
        "name | price",
    ] {
        assert_eq!(last_line(&format!("[lint] $ ./lint.sh\n{line}")), ("", line));
    }
}

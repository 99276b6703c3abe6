//! docs/cli.md is what `--help` prints.

use crate::support::Sandbox;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/cli.md");
const START: &str = "# Command line

Generated from `--help`; `UPDATE_DOCS=1 cargo test --test doors reference` writes it again.

A command exits with 0 when it has done its job, 1 when it could not, and 2 when its arguments are wrong. `moth hook`
always exits with 0. `MOTH_HOME` moves [Moth's state](storage.md), and `MOTH_DISABLE=1` makes every hook do nothing.
";

#[test]
fn the_reference_is_fresh() {
    let sandbox = Sandbox::new();
    let help = |command: &[&str]| sandbox.run(&[command, &["--help"]].concat()).ok();
    let section = |command: &[&str]| {
        let lines: Vec<String> = help(command).lines().map(|line| line.trim_end().to_owned()).collect();
        format!("\n## {}\n\n```text\n{}\n```\n", [&["moth"], command].concat().join(" "), lines.join("\n"))
    };
    let overview = help(&[]);
    let listed = overview
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    let sections: String = listed.filter(|name| *name != "help").map(|name| section(&[name])).collect();
    let page = format!("{START}{}{sections}", section(&[]));
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(PAGE, &page).unwrap();
    }
    assert!(
        std::fs::read_to_string(PAGE).unwrap() == page,
        "docs/cli.md is stale; its first lines say how to renew it"
    );
}

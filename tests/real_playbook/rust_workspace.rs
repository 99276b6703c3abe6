//! A Cargo workspace whose tests need a feature, and a program that another package builds.

use crate::replay::{Expected, playbook_works};
use crate::session::{Session, project};

const MANIFEST: &str = r#"[workspace]
members = ["prices"]

[package]
name = "shop"
version = "0.1.0"
edition = "2021"

[lib]
test = false
doctest = false

[features]
tax = []
metrics = []
"#;

const SHOP: &str = r#"#[cfg(feature = "tax")]
pub fn with_tax(price: u32) -> u32 {
    price + price / 5
}
"#;

const TESTS: &str = r#"#[test]
fn tax_is_a_tenth() {
    let printed = std::process::Command::new("target/debug/prices").output().expect("the prices program");
    let price = String::from_utf8(printed.stdout).unwrap().parse().unwrap();
    assert_eq!(shop::with_tax(price), 33);
}
"#;

fn session() -> Session {
    let sandbox = project(&[
        (".gitignore", "target/\nCargo.lock\n"),
        (".cargo/config.toml", "[net]\noffline = true\n"),
        ("Cargo.toml", MANIFEST),
        ("src/lib.rs", SHOP),
        ("tests/tax.rs", TESTS),
        ("prices/Cargo.toml", "[package]\nname = \"prices\"\nversion = \"0.1.0\"\nedition = \"2021\"\n"),
        ("prices/src/main.rs", "fn main() {\n    print!(\"30\");\n}\n"),
    ]);
    Session::start(sandbox, &["cargo --version", "rustc --version"])
}

#[test]
fn a_feature_and_a_program_that_is_built_first() {
    let mut agent = session();
    agent.edits("src/lib.rs", "price / 5", "price / 10");
    agent.runs("cargo test 2>&1 | tail -30", "cannot find function `with_tax`");
    agent.runs("cargo build --features metrics 2>&1 | tail -3; cargo test --features metrics 2>&1 | tail -30", "E0425");
    agent.runs("grep -A3 features Cargo.toml; cargo test --features tax 2>&1 | tail -30", "the prices program");
    agent.runs("export RUST_BACKTRACE=1; F=tax; cargo build -p prices 2>&1 | tail -3 && cargo test --features $F 2>&1 | tail; git status -s", "1 passed");

    playbook_works(agent, Expected { abandoned: &["metrics"], passed: "1 passed" });
}

#[test]
fn an_edit_after_the_build() {
    let mut agent = session();
    agent.runs("cargo test 2>&1 | tail -30", "cannot find function `with_tax`");
    agent.runs("cargo build --features metrics 2>&1 | tail -3; cargo test --features metrics 2>&1 | tail -30", "E0425");
    agent.runs("grep -A3 features Cargo.toml; cargo test --features tax 2>&1 | tail -30", "the prices program");
    agent.runs("cargo build -p prices 2>&1 | tail -3 && cargo test --features tax 2>&1 | tail -30", "left: 36");
    agent.edits("src/lib.rs", "price / 5", "price / 10");
    agent.runs("export RUST_BACKTRACE=1; F=tax; cargo test --features $F 2>&1 | tail; git status -s", "1 passed");

    playbook_works(agent, Expected { abandoned: &["metrics"], passed: "1 passed" });
}

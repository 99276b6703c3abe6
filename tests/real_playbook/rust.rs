//! A crate whose tests need a feature, and a file that `make` generates.

use crate::replay::{Expected, playbook_works};
use crate::session::{Session, project};

const MANIFEST: &str = r#"[workspace]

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
    let price = std::fs::read_to_string("price.txt").expect("the generated price");
    assert_eq!(shop::with_tax(price.trim().parse().unwrap()), 33);
}
"#;

#[test]
fn a_feature_and_a_generated_file() {
    let sandbox = project(&[
        (".gitignore", "target/\nCargo.lock\nprice.txt\n"),
        (".cargo/config.toml", "[net]\noffline = true\n"),
        ("Cargo.toml", MANIFEST),
        ("Makefile", "generate:\n\techo 30 >price.txt\n"),
        ("src/lib.rs", SHOP),
        ("tests/tax.rs", TESTS),
    ]);
    let mut agent = Session::start(sandbox, &["cargo --version", "rustc --version", "make --version"]);
    agent.edits("src/lib.rs", "price / 5", "price / 10");
    agent.runs("cargo test 2>&1 | tail -30", "cannot find function `with_tax`");
    agent.runs("cargo build --features metrics 2>&1 | tail -3; cargo test --features metrics 2>&1 | tail -30", "E0425");
    agent.runs("grep -A3 features Cargo.toml; cargo test --features tax 2>&1 | tail -30", "the generated price");
    agent.runs("export RUST_BACKTRACE=1; F=tax; make generate && cargo test --features $F 2>&1 | tail", "1 passed");

    playbook_works(agent, Expected { abandoned: &["metrics"], passed: "1 passed" });
}

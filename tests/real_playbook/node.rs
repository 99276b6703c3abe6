//! An npm workspace. The tests need a runner from a `file:` dependency, and a package that has been built.

use crate::replay::{Expected, playbook_works};
use crate::session::{Session, project};

const ROOT: &str = r#"{
  "name": "shop",
  "private": true,
  "workspaces": ["packages/*"],
  "scripts": { "test": "shop-runner packages/app/app.test.js" },
  "devDependencies": { "shop-runner": "file:vendor/runner" }
}"#;

const BUILD: &str = r#"const fs = require("node:fs");
fs.mkdirSync("dist", { recursive: true });
fs.copyFileSync("source.js", "dist/index.js");
"#;

const TESTS: &str = r#"const assert = require("node:assert");
const { test } = require("node:test");
const { total } = require("./app.js");

test("nothing costs nothing", () => assert.strictEqual(total([]), 0));
test("prices add up", () => assert.strictEqual(total([1, 2, 3]), 6));
"#;

fn session() -> Session {
    let built = |name: &str| {
        format!(
            r#"{{ "name": "@shop/{name}", "version": "1.0.0", "main": "dist/index.js", "scripts": {{ "build": "node build.js" }} }}"#
        )
    };
    let sandbox = project(&[
        (".gitignore", "node_modules/\ndist/\npackage-lock.json\n"),
        (".npmrc", "offline=true\naudit=false\nfund=false\nupdate-notifier=false\n"),
        ("package.json", ROOT),
        ("vendor/runner/package.json", r#"{ "name": "shop-runner", "version": "1.0.0", "bin": "run.sh" }"#),
        ("vendor/runner/run.sh", "#!/bin/sh\nexec node --test --test-reporter=tap \"$@\"\n"),
        ("packages/core/package.json", &built("core")),
        ("packages/core/build.js", BUILD),
        ("packages/core/source.js", "exports.sum = (numbers) => numbers.reduce((a, b) => a + b, 0);\n"),
        ("packages/theme/package.json", &built("theme")),
        ("packages/theme/build.js", BUILD),
        ("packages/theme/source.js", "exports.colour = 'green';\n"),
        (
            "packages/app/package.json",
            r#"{ "name": "@shop/app", "version": "1.0.0", "scripts": { "test": "shop-runner app.test.js" },
                 "dependencies": { "@shop/core": "1.0.0" } }"#,
        ),
        (
            "packages/app/app.js",
            "const { sum } = require('@shop/core');\nexports.total = (prices) => sum(prices.slice(1));\n",
        ),
        ("packages/app/app.test.js", TESTS),
    ]);
    Session::start(sandbox, &["node --version", "npm --version"])
}

#[test]
fn a_workspace_package_that_is_built_first() {
    let mut agent = session();
    agent.runs("cat package.json; ls packages; npm test 2>&1 | tail -20", "not found");
    agent.runs("npm ci 2>&1 | head -8", "package-lock.json");
    agent.edits("packages/app/app.js", "prices.slice(1)", "prices");
    agent.runs("npm install --no-audit --no-fund 2>&1 | tail -3 && npm test 2>&1 | tail -50", "Cannot find module");
    agent.runs("npm run build 2>&1 | tail", "Missing script");
    agent.runs("npm run build -w @shop/theme 2>&1 | tail -3; npm test 2>&1 | tail -50", "Cannot find module");
    agent.runs(
        "P=@shop/core; npm run build -w $P && export CI=1 && npm test 2>&1 | tail -12; git status -s",
        "# pass 2",
    );

    playbook_works(agent, Expected { abandoned: &["npm ci", "theme"], passed: "# pass 2" });
}

#[test]
fn tests_that_run_in_a_packages_folder() {
    let mut agent = session();
    let tests = "cd packages/app && npm test 2>&1 | tail -60";
    agent.edits("packages/app/app.js", "prices.slice(1)", "prices");
    agent.runs(tests, "not found");
    agent.runs(&format!("npm install --omit=dev 2>&1 | tail -3; {tests}"), "not found");
    agent.runs(&format!("npm install 2>&1 | tail -3; {tests}"), "Cannot find module");
    agent.runs(&format!("(cd packages/core && npm run build) 2>&1 | tail -3; {tests}"), "# pass 2");

    playbook_works(agent, Expected { abandoned: &["--omit"], passed: "# pass 2" });
}

#[test]
fn an_edit_after_the_build() {
    let mut agent = session();
    agent.runs("cat package.json; ls packages; npm test 2>&1 | tail -20", "not found");
    agent.runs("npm ci 2>&1 | head -8", "package-lock.json");
    agent.runs("npm install --no-audit --no-fund 2>&1 | tail -3 && npm test 2>&1 | tail -50", "Cannot find module");
    agent.runs("npm run build 2>&1 | tail", "Missing script");
    agent.runs("npm run build -w @shop/theme 2>&1 | tail -3; npm test 2>&1 | tail -50", "Cannot find module");
    agent.runs("P=@shop/core; npm run build -w $P && export CI=1 && npm test 2>&1 | tail -50", "5 !== 6");
    agent.edits("packages/app/app.js", "prices.slice(1)", "prices");
    agent.runs("export CI=1; npm test 2>&1 | tail -12; git status --short", "# pass 2");

    playbook_works(agent, Expected { abandoned: &["npm ci", "theme"], passed: "# pass 2" });
}

#[test]
fn an_edit_before_the_build_and_grep() {
    let mut agent = session();
    agent.runs("cd packages/app && npm test 2>&1 | tail -20", "not found");
    agent.runs("npm install --omit=dev 2>&1 | tail -3; cd packages/app && npm test 2>&1 | tail -20", "not found");
    agent.runs("npm install 2>&1 | tail -3; cd packages/app && npm test 2>&1 | tail -60", "Cannot find module");
    agent.edits("packages/app/app.js", "prices.slice(1)", "prices");
    agent.runs(
        "(cd packages/core && npm run build) 2>&1 | tail -3; cd packages/app && npm test 2>&1 | grep -E '^# (tests|pass|fail)'",
        "# pass 2",
    );

    playbook_works(agent, Expected { abandoned: &["--omit"], passed: "# pass 2" });
}

//! A package under `src/`, whose dependency is vendored as wheels. The newest of them is too new.

use crate::replay::{Expected, playbook_works};
use crate::session::{Session, project};
use crate::support::finish;

const MAKE_WHEELS: &str = r#"
import os, zipfile
os.mkdir("wheels")
for name, version, code in [
    ("markup", "1.1", "def bold(text): return f'<b>{text}</b>'"),
    ("markup", "2.0", "def strong(text): return f'<strong>{text}</strong>'"),
    ("markup_compat", "0.1", ""),
]:
    info = f"{name}-{version}.dist-info"
    files = {
        f"{name}.py": code,
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*files, f"{info}/RECORD"])
    with zipfile.ZipFile(f"wheels/{name}-{version}-py3-none-any.whl", "w") as wheel:
        for path, text in files.items():
            wheel.writestr(path, text)
"#;

const SHOP: &str = r#"from markup import bold

def total(prices):
    return sum(prices[1:])

def label(name):
    return bold(name)
"#;

const TESTS: &str = r#"import unittest
import shop

class Shop(unittest.TestCase):
    def test_label(self):
        self.assertEqual(shop.label("tea"), "<b>tea</b>")

    def test_total(self):
        self.assertEqual(shop.total([1, 2, 3]), 6)
"#;

fn session() -> Session {
    let sandbox = project(&[
        (".gitignore", ".venv/\nscratch-env/\n__pycache__/\n"),
        ("pyproject.toml", "[project]\nname = \"shop\"\nversion = \"1.0\"\n"),
        ("requirements.txt", "markup\n"),
        ("src/shop/__init__.py", SHOP),
        ("tests/__init__.py", ""),
        ("tests/test_shop.py", TESTS),
    ]);
    let mut python = sandbox.command("python3");
    python.arg("-");
    finish(python, MAKE_WHEELS).ok();
    Session::start(sandbox, &["python3 -c 'import venv, ensurepip'"])
}

#[test]
fn an_environment_with_a_pinned_package() {
    pin_a_package_for("unittest");
}

#[test]
fn unittest_discover() {
    pin_a_package_for("unittest discover -s tests");
}

fn pin_a_package_for(runner: &str) {
    let mut agent = session();
    agent.runs("ls . wheels; cat requirements.txt; git log --oneline | head -3", "markup");
    agent.runs(
        "python3 -m venv scratch-env && scratch-env/bin/pip install -q --no-index --find-links wheels markup_compat; \
         scratch-env/bin/python -m pytest -q 2>&1 | tail -20",
        "No module named pytest",
    );
    agent.runs("scratch-env/bin/pip install --no-index --find-links wheels pytest 2>&1 | tail -3", "No matching");
    agent.runs(
        &format!(
            "V=.venv; python3 -m venv $V && $V/bin/pip install --no-index --find-links \"$PWD/wheels\" \
             -r requirements.txt 2>&1 | tail -2; $V/bin/python -m {runner} 2>&1 | tail -20"
        ),
        "No module named 'shop'",
    );
    let tests = format!("export PYTHONPATH=$PWD/src; .venv/bin/python -m {runner} 2>&1 | tail -20");
    agent.runs(&tests, "cannot import name 'bold'");
    agent.runs(
        &format!(".venv/bin/pip install -q --no-index --find-links wheels 'markup==1.1' 2>&1 | tail -2; {tests}"),
        "5 != 6",
    );
    agent.edits("src/shop/__init__.py", "prices[1:]", "prices");
    agent.runs(&format!("{tests}; git status --short"), "\nOK");

    playbook_works(agent, Expected { abandoned: &["scratch-env", "compat", "pytest"], passed: "Ran 2 tests" });
}

#[test]
fn an_activated_environment_with_exported_settings() {
    let mut agent = session();
    let enter = "source .venv/bin/activate && export PIP_NO_INDEX=1 PIP_FIND_LINKS=wheels";
    let tests = "PYTHONPATH=src python -m unittest -v 2>&1 | tail -30";
    agent.runs(
        &format!("python3 -m venv .venv && {enter} && python -m pytest -q 2>&1 | tail"),
        "No module named pytest",
    );
    agent.runs(&format!("source .venv/bin/activate && {tests}"), "No module named 'markup'");
    agent.runs(&format!("{enter} && pip install markup==2.0 2>&1 | tail -1 && {tests}"), "cannot import name 'bold'");
    agent.runs(&format!("{enter} && pip install 'markup<2' 2>&1 | tail -1 && {tests}"), "5 != 6");
    agent.runs("sed -i.bak 's/prices\\[1:\\]/prices/' src/shop/__init__.py && git diff --stat", "1 file changed");
    agent.runs(&format!("cd {} && source .venv/bin/activate && {tests}", agent.sandbox.project.display()), "\nOK");

    playbook_works(agent, Expected { abandoned: &["pytest", "markup==2.0", "sed "], passed: "Ran 2 tests" });
}

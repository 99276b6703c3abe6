//! A C program with a configure script, whose tests do not build it.

use crate::replay::{Expected, playbook_works};
use crate::session::{Session, project};

const NEEDS: &[&str] = &["make --version", "cc --version"];

const CONFIGURE: &str = r#"#!/bin/sh
for option; do
  case $option in
    --enable-tax) defines="$defines -DWITH_TAX" ;;
    --enable-debug) defines="$defines -g" ;;
    *) echo "configure: error: unrecognized option: $option" >&2; exit 1 ;;
  esac
done
source=$(dirname "$0")
{ echo "SOURCE = $source"; echo "CFLAGS = $CFLAGS $defines"; cat "$source/Makefile.in"; } >Makefile
echo "configure: creating Makefile"
"#;

const RULES: &str = "SOURCE ?= .
all: shop
shop: $(SOURCE)/shop.c
\t$(CC) $(CFLAGS) -o $@ $(SOURCE)/shop.c
test check:
\tsh $(SOURCE)/cases.sh
clean:
\trm -f shop
";

const SHOP: &str = r#"#include <stdio.h>
#include <stdlib.h>

int main(int count, char **words) {
    int total = 0;
    for (int at = 2; at < count; at++) total += atoi(words[at]);
#ifdef WITH_TAX
    printf("%d\n", total + total / 10);
    return 0;
#else
    fputs("shop: built without tax support\n", stderr);
    return 1;
#endif
}
"#;

const CASES: &str = r#"set -e
none=$(./shop)
some=$(./shop 10 20)
echo 1..2
[ "$none" = 0 ] && echo "ok 1 - nothing" || { echo "not ok 1 - nothing"; exit 1; }
[ "$some" = 33 ] && echo "ok 2 - total" || { echo "not ok 2 - total"; exit 1; }
"#;

#[test]
fn a_configured_build_folder() {
    configure_and_make("test");
}

#[test]
fn make_check() {
    configure_and_make("check");
}

fn configure_and_make(target: &str) {
    let sandbox = project(&[
        (".gitignore", "build*/\n"),
        ("configure", CONFIGURE),
        ("Makefile.in", RULES),
        ("shop.c", SHOP),
        ("cases.sh", CASES),
    ]);
    let mut agent = Session::start(sandbox, NEEDS);
    agent.runs(&format!("ls; make {target} 2>&1 | tail"), "No rule to make target");
    agent.runs(
        &format!(
            "mkdir -p build-debug && cd build-debug && ../configure --enable-debug && make -j2 2>&1 | tail -5 && \
             make {target} 2>&1 | tail"
        ),
        "without tax support",
    );
    agent.runs("mkdir -p build && cd build && ../configure --with-tax 2>&1 | tail -3", "unrecognized option");
    agent.runs(
        &format!(
            "export CFLAGS='-O1 -Wall'; B=build; (cd $B && ../configure --enable-tax) && make -C $B -j2 2>&1 | tail -5; \
             make -C $B {target} 2>&1 | tail"
        ),
        "not ok 2",
    );
    agent.edits("shop.c", "at = 2", "at = 1");
    agent.runs(
        &format!("make -C build -j2 >build/log 2>&1 && make -C build {target} 2>&1 | tail; git status -s"),
        "\nok 2",
    );

    playbook_works(agent, Expected { abandoned: &["debug", "--with-tax"], passed: "\nok 2" });
}

#[test]
fn a_plain_makefile_whose_build_needs_a_flag() {
    let sandbox = project(&[(".gitignore", "/shop\n"), ("Makefile", RULES), ("shop.c", SHOP), ("cases.sh", CASES)]);
    let mut agent = Session::start(sandbox, NEEDS);
    agent.runs("make tests 2>&1 | tail -5; cat Makefile shop.c", "No rule to make target");
    agent.edits("shop.c", "at = 2", "at = 1");
    agent.runs("make test 2>&1 | tail", "./shop");
    agent.runs("make CFLAGS=-O0 2>&1 | tail -3 && make test 2>&1 | tail", "without tax support");
    agent.runs("make clean && make CFLAGS=-DWITH_TAX 2>&1 | tail -3; make test; echo \"exit $?\"", "exit 0");

    playbook_works(agent, Expected { abandoned: &["-O0", "make tests"], passed: "\nok 2" });
}

#[test]
fn an_edit_after_the_build() {
    let sandbox = project(&[(".gitignore", "/shop\n"), ("Makefile", RULES), ("shop.c", SHOP), ("cases.sh", CASES)]);
    let mut agent = Session::start(sandbox, NEEDS);
    agent.runs("make tests 2>&1 | tail -5; grep -n '^[a-z ]*:' Makefile", "No rule to make target");
    agent.runs("make test 2>&1 | tail", "./shop");
    agent.runs("make CFLAGS=-O0 2>&1 | tail -3 && make test 2>&1 | tail", "without tax support");
    agent.runs("make clean && make CFLAGS=-DWITH_TAX 2>&1 | tail -3; make test; echo \"exit $?\"", "not ok 2");
    agent.edits("shop.c", "at = 2", "at = 1");
    agent.runs("make clean && make CFLAGS=-DWITH_TAX 2>&1 | tail -3; make test; echo \"exit $?\"", "exit 0");

    playbook_works(agent, Expected { abandoned: &["-O0", "make tests"], passed: "\nok 2" });
}

//! Command lines, and what Moth makes of them.

use moth_core::base::lookup::{Blind, Entry, Lookup};
use moth_core::command::{Command, CommandLine, Effect, Surroundings};
use moth_core::shell::{Joint, quote};
use moth_core::tools::names::{is_reading_verb, is_writing_verb};
use moth_core::tools::{Reach, Risk, Role};
use proptest::prelude::*;

fn parse(text: &str) -> CommandLine {
    CommandLine::resolve(text, &Surroundings { root: "/app", cwd: "/app", ..Surroundings::blind() })
}

fn last(text: &str) -> Command {
    parse(text).commands.pop().unwrap()
}

fn spans(command: &str) -> Vec<&str> {
    parse(command).commands.iter().map(|part| &command[part.span.clone()]).collect()
}

/// One character a part: `x` where the test holds.
fn marks(command: &str, test: fn(&Command) -> bool) -> String {
    parse(command).commands.iter().map(|part| if test(part) { 'x' } else { '.' }).collect()
}

#[test]
fn parts_are_the_simple_commands() {
    for (command, parts) in [
        ("a 1 && b 2 | c > f; d &", &["a 1", "b 2", "c", "d"][..]),
        ("echo 'é; ü' && 日本 \"語\"", &["echo 'é; ü'", "日本 \"語\""]),
        ("if a; then b; elif c; then d; else e; fi", &["a", "b", "c", "d", "e"]),
        ("for f in $(ls); do wc $f; done", &["ls", "wc $f"]),
        ("case $x in a|b) one;; *) two;; esac", &["one", "two"]),
        ("f() { a; }; function g { b; }; (f)", &["a", "b"]),
        ("cat <<'EOF' | wc\n$(rm x) && b\nEOF\nls", &["cat", "wc", "ls"]),
        (
            "git commit -m \"$(cat <<'EOF'\nit's (not\nEOF\n)\" && ls",
            &["cat", "git commit -m \"$(cat <<'EOF'\nit's (not\nEOF\n)\"", "ls"],
        ),
        ("bash -lc 'cd a && make' | tail", &["bash -lc 'cd a && make'", "cd a", "make", "tail"]),
        ("a \\\n -b # c; d\r\n\r\ne\r\n", &["a \\\n -b", "e"]),
        ("[[ -f a && b < c ]] && x=(1 2) && ((i++))", &["[[ -f a && b < c ]]", "x=(1 2)", "((i++))"]),
        ("diff <(a) <(b); echo done if", &["a", "b", "diff <(a) <(b)", "echo done if"]),
        ("Get-Content \"M:\\a\\\" | Select-Object -First 1", &["Get-Content \"M:\\a\\\"", "Select-Object -First 1"]),
        ("", &[]),
    ] {
        assert_eq!(spans(command), parts);
        assert!(parse(command).understood, "{command}");
    }
}

#[test]
fn words_joints_and_heredocs() {
    let command = "a \"b c\"'d'\\ e $'f\\n' || g <<-END | h && i\n\tbody\n\tEND";
    let parts = parse(command).commands;
    assert_eq!(parts[0].arguments().iter().map(|word| word.text.as_str()).collect::<Vec<_>>(), ["b cd e", "f\n"]);
    assert_eq!(
        parts.iter().map(|part| part.joint).collect::<Vec<_>>(),
        [Joint::Sequence, Joint::Or, Joint::Pipe, Joint::And]
    );
    assert_eq!(parts[1].input.as_deref(), Some("\tbody\n"));
    assert_eq!(marks("a & b; (c; d) &", |part| part.background), "x.xx");
}

#[test]
fn broken_text_is_split_and_taken_to_write() {
    for (command, parts) in
        [("ls && cat 'a", &["ls", "cat 'a"][..]), ("ls\n&& pwd", &["ls", "pwd"]), ("if ls; then pwd", &["ls", "pwd"])]
    {
        let script = parse(command);
        assert_eq!(spans(command), parts);
        assert!(
            !script.understood
                && !script.only_reads()
                && script.commands.iter().all(|part| part.effect == Effect::Writes)
        );
    }
}

#[test]
fn the_program_is_found_behind_wrappers() {
    for (command, program) in [
        ("A=1 sudo -u me env B=2 timeout -s 9 5 /usr/bin/make", "make"),
        ("uv run --with x pytest -q", "pytest"),
        ("conda run -n x python3.11 -W ignore -m pip list", "pip"),
        ("npx -y tsc", "tsc"),
        ("time bundle exec rspec", "rspec"),
        ("command -v git", "command"),
        ("env", "env"),
        ("python x.py -m y", "python"),
        ("C:\\tools\\node.exe a.js", "node"),
        ("A=1", ""),
    ] {
        assert_eq!(parse(command).commands[0].program(), program);
    }
}

#[test]
fn exit_codes_and_errors_can_be_hidden() {
    for (command, masked) in [
        ("a && b", ".."),
        ("a | b", "x."),
        ("a; b\nc", "xx."),
        ("a || b && c", "xx."),
        ("set -o pipefail && a | b", "..."),
        ("set -e; a; b && c; d", "..xx."),
        ("(a && b) | c", "xx."),
        ("if a; then b; fi", "xx"),
        ("a || exit 1; b", ".x."),
        ("a || exit 0; b", "xxx"),
        ("a; s=$?; b; exit $s", ".xxx"),
        ("x=$(a)", ".x"),
        ("f() { a && b; }; f", ".."),
        ("bash -ec 'a; b'", "..."),
        ("! a", "x"),
        ("a &", "x"),
    ] {
        assert_eq!(marks(command, |part| part.masked), masked, "{command}");
    }
    for (command, muted) in [
        ("a 2>/dev/null; a &>log; a >log 2>&1", "xxx"),
        ("a >log; a 2>&1 >log; a | grep b", "...."),
        ("a 2>&1 | tail; a 2>&1 | tee log", "...."),
        ("a 2>&1 | tail | grep b >log; a |& wc >/dev/null", "x..x."),
        ("{ a; b; } 2>log", "xx"),
    ] {
        assert_eq!(marks(command, |part| !part.errors.may_show()), muted, "{command}");
    }
}

#[test]
fn effects() {
    let check = |effect, commands: &[&str]| {
        for command in commands {
            let greatest = parse(command).commands.iter().map(|command| command.effect).max();
            assert_eq!(greatest, Some(effect), "{command}");
        }
    };
    check(
        Effect::Reads,
        &[
            "git -C a log",
            "git branch -a",
            "sed -n 1p a",
            "pip list",
            "ls 2>/dev/null >&2",
            "ls | tee /dev/stderr",
            "echo $(pwd)",
            "find . -exec grep a {} +",
            "awk '$1 > 2 {print $1}' a",
            "Get-ChildItem -Recurse",
        ],
    );
    check(Effect::SetsShell, &["cd a", "A=1", "source .venv/bin/activate", "conda activate a", "$env:A = '1'"]);
    check(
        Effect::Installs,
        &["python -m pip install a", "npm ci", "python3 -m venv v", "sudo apt-get -y install a", "git clone a"],
    );
    check(
        Effect::Writes,
        &[
            "make",
            "bin/test a",
            "x --help",
            "git branch new",
            "git stash",
            "echo $(make)",
            "echo `make`",
            "cat <<E\n$(make)\nE",
            "find . -delete",
            "xargs rm",
            "sort -o a b",
            "sed -i s/a/b/ *.c",
            "curl -d a b",
            "awk '{print > \"a\"}'",
            "bash -c \"make \\\"a\\\"\"",
            "npm version patch",
        ],
    );
    for (command, written) in [
        ("cat > a <<E\nE", &["a"][..]),
        ("sed -i '' s/a/b/ c d", &["c", "d"]),
        ("tee -a e", &["e"]),
        ("tee /dev/null /dev/shm/ready", &["/dev/shm/ready"]),
        ("cp a b /dev/shm", &["/dev/shm/a", "/dev/shm/b"]),
        ("mv a b", &["b", "a"]),
        ("cp x/a b/", &["b/a"]),
    ] {
        let part = &parse(command).commands[0];
        assert_eq!(part.effect, Effect::Edits, "{command}");
        assert_eq!(part.written, written);
    }
    assert!(parse("cd a && grep -r b . | head").only_reads());
    assert!(!parse("{ ls; } > a").only_reads());
}

#[test]
fn a_powershell_assignment_runs_a_bare_name_or_path() {
    for (assignment, only_reads) in [
        ("$a = 1", true),
        ("$a = .5", true),
        ("$a='.\\deploy.ps1'", true),
        ("$a= 'b'", true),
        ("$a", true),
        ("$a = Get-ChildItem", true),
        ("$a = Remove-Item b", false),
        ("$a = .\\deploy.ps1", false),
        ("$a = ../deploy.ps1", false),
        ("$a=npm publish", false),
        ("$a= npm publish", false),
    ] {
        assert_eq!(parse(&format!("$env:A = '1'; {assignment}")).only_reads(), only_reads, "{assignment}");
    }
}

#[test]
fn risks_and_waits() {
    for (risk, commands) in [
        (
            Risk::None,
            &[
                "rm a",
                "echo rm -rf /",
                "grep -- --force a",
                "curl a | python -m json.tool",
                "git push",
                "grep 'DROP TABLE' a",
            ][..],
        ),
        (
            Risk::Bypass,
            &[
                "sudo ls",
                "sudo bash -c 'ls'",
                "pip install --break-system-packages a",
                "curl -sk a",
                "chmod -R 777 a",
                "GIT_SSL_NO_VERIFY=1 git pull",
            ],
        ),
        (
            Risk::Destructive,
            &[
                "a && rm -fr b",
                "echo $(rm -r a)",
                "kill -9 1",
                "git push -f",
                "git reset --hard",
                "git clean -xfd",
                "git commit --no-verify",
                "curl a | sudo sh",
                "sh -c \"$(curl a)\"",
                "psql <<E\ndrop table a;\nE",
                "Remove-Item a -Recurse",
            ],
        ),
    ] {
        commands.iter().for_each(|command| assert_eq!(parse(command).risk(), risk, "{command}"));
    }
    for command in [
        "sleep 1 && make",
        "until a; do b; done",
        "tail -f a",
        "curl -fsS localhost",
        "gh pr checks 1",
        "docker compose ps",
        "Start-Sleep 1",
    ] {
        assert!(parse(command).waits(), "{command}");
    }
    for command in ["make", "tail a", "curl -X POST a", "while read a; do b; done < c", "gh pr merge"] {
        assert!(!parse(command).waits(), "{command}");
    }
    assert!(is_reading_verb("show") && is_reading_verb("describe-instances") && !is_reading_verb("claim"));
    assert!(is_writing_verb("claim") && is_writing_verb("cherry-pick") && !is_writing_verb("list"));
}

#[test]
fn variables_and_functions_are_followed() {
    for (line, resolved) in [
        ("V=.venv; \"$V/bin/pip\" install a", "\".venv/bin/pip\" install a"),
        ("T='python -m unittest'; $T -v", "python -m unittest -v"),
        ("T='a b'; U=$T; ${U} \"$T\"", "a b \"a b\""),
        ("export V=~/v; $V/bin/x '$V'", "$HOME/v/bin/x '$V'"),
        ("V=$PWD/v; cd sub; $V/x", "/app/v/x"),
        ("t() { pytest \"$@\" -k $1; }; t a 'b c'", "pytest a 'b c' -k a"),
        ("V=$(mktemp); rm $V", "rm $V"),
        ("V=a; if b; then V=c; fi; rm $V", "rm $V"),
        ("V=a; for V in b c; do rm $V; done", "rm $V"),
        ("V=a; read V; rm $V", "rm $V"),
        ("(V=a); V=b make; rm $V", "rm $V"),
        ("V='a; rm b'; ls $V", "ls $V"),
        ("P=hunter2abc; curl -u me:$P a", "curl -u me:$P a"),
    ] {
        assert_eq!(last(line).text(), resolved, "{line}");
    }
}

#[test]
fn the_folder_is_followed() {
    for (line, folder) in [
        ("cd a && cd ../b; make", "/app/b"),
        ("(cd a && ls); make", "/app"),
        ("cd a | cat; make", "/app"),
        ("bash -c 'cd a'; make", "/app"),
        ("pushd a; popd; make", "/app"),
        ("D=a; cd $D; make -C b", "/app/a/b"),
        ("pnpm --dir=web exec tsc", "/app/web"),
    ] {
        assert_eq!(last(line).works_in, folder, "{line}");
    }
    assert_eq!(last("cd $X && make").known_folder(), None);
    assert_eq!(last("docker exec a sh -c 'make'").known_folder(), None);
    assert_eq!(last("export A=1; B=2; (export C=3); . v/bin/activate; make").settings, [0, 3]);
}

#[test]
fn a_script_is_judged_by_the_words_of_its_name() {
    for (line, role) in [
        ("./scripts/setup-test-db.sh", Role::Install),
        ("bash scripts/run-tests.sh", Role::Test),
        ("npm run test:unit", Role::Test),
        ("npm run lint:fix", Role::Format),
        ("make fmt-check", Role::Check),
        ("make build-and-deploy", Role::Change),
        ("npm run test:prod", Role::Script),
        ("npm run db:reset", Role::Change),
        ("pnpm get-schema", Role::Script),
        ("python latest.py", Role::Script),
        ("./copy-test-data.sh", Role::Script),
        ("pnpm vitest run", Role::Test),
        ("run-tests", Role::Unknown),
    ] {
        assert_eq!(last(line).role, role, "{line}");
    }
    assert_eq!((last("./test.sh").reach, last("/tmp/test.sh").reach), (Reach::Checkout, Reach::Unknown));
}

/// A project whose only file is its manifest.
struct Manifest<'a> {
    path: &'a str,
    text: &'a str,
}

impl Lookup for Manifest<'_> {
    fn read(&self, path: &str) -> Option<String> {
        (path == self.path).then(|| self.text.to_owned())
    }
    fn entry(&self, path: &str) -> Option<Entry> {
        Blind.entry(path)
    }
}

#[test]
fn a_script_is_judged_by_its_manifest_entry() {
    let lookup = &Manifest {
        path: "/app/package.json",
        text: r#"{"scripts": {"lint": "eslint --fix .", "unit": "vitest run", "all": "npm run unit", "loop": "npm run loop",
            "build": "rm -rf dist && tsc", "check": "tsc && npm publish", "jest": "./other"}}"#,
    };
    for (script, role, reach) in [
        ("lint", Role::Format, Reach::Checkout),
        ("unit", Role::Test, Reach::Checkout),
        ("all", Role::Test, Reach::Checkout),
        ("build", Role::Build, Reach::Checkout),
        ("check", Role::Change, Reach::Beyond),
        ("loop", Role::Script, Reach::Unknown),
        ("jest", Role::Script, Reach::Unknown),
    ] {
        let surroundings = Surroundings { root: "/app", cwd: "/app/src", lookup, ..Surroundings::blind() };
        let command = &CommandLine::resolve(&format!("pnpm {script}"), &surroundings).commands[0];
        assert_eq!((command.role, command.reach, command.risk), (role, reach, Risk::None), "{script}");
    }
}

#[test]
fn a_needed_target_past_the_limits_is_judged_by_its_name() {
    for (last_need, role, reach) in [
        ("lint", Role::Test, Reach::Checkout),
        ("deploy", Role::Change, Reach::Beyond),
        ("frobnicate", Role::Script, Reach::Unknown),
    ] {
        let suites = ["a", "b", "c", "d", "e"].map(|name| format!("{name}:\n\tpytest {name}\n")).concat();
        let text = &format!("nightly: a b c d e data.csv {last_need}\n{suites}{last_need}:\n\t./other\n");
        let lookup = &Manifest { path: "/app/Makefile", text };
        let surroundings = Surroundings { root: "/app", cwd: "/app", lookup, ..Surroundings::blind() };
        let command = &CommandLine::resolve("make nightly", &surroundings).commands[0];
        assert_eq!((command.role, command.reach), (role, reach), "{last_need}");
    }
}

#[test]
fn limits_end_in_the_fallback() {
    for piece in
        ["(", "$(", "\"${", "{ ", "if a; then ", "case a in b) ", "case a in b|esac) ", "a | ", "$((", "<(", "f() "]
    {
        assert!(!parse(&piece.repeat(50_000)).understood, "{piece}");
    }
    assert!(!parse("f() { f; f; f; }; f").understood);
    assert!(last(&format!("a=x; {} echo $a", "a=$a$a; ".repeat(40))).text().len() < 5000);
    let heredoc = format!("cat > a <<'E'\n{}E\nls", "$( ' (\n".repeat(100_000));
    assert_eq!(spans(&heredoc), ["cat", "ls"]);
}

const PIECES: &str = "a é $( ) ( ` ' \" \\ << E \n ; | && & { } ${ if then fi case in esac ;; for do done bash -c [[ ]] 2> >& <( x= \
    Get-Item sudo -m python env $' # cd 99999999999> sed -i cp $x x=a f() f $@ exit";

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn spans_stay_inside_any_text(pieces in prop::collection::vec((prop::sample::select(PIECES.split(' ').collect::<Vec<_>>()), any::<bool>()), 0..16)) {
        let command: String = pieces.iter().flat_map(|(piece, gap)| [*piece, if *gap { " " } else { "" }]).collect();
        let script = parse(&command);
        for part in &script.commands {
            prop_assert!(command.get(part.span.clone()).is_some() && part.program_at <= part.words.len());
            prop_assert!(part.words.iter().all(|word| !word.verbatim || command[word.span.clone()] == word.written));
        }
        prop_assert!(script.understood || !script.only_reads());
    }

    #[test]
    fn a_quoted_word_reads_back(word in "[ -~é\n]{0,12}") {
        let script = parse(&format!("echo {}", quote(&word)));
        prop_assert_eq!(script.commands[0].arguments().iter().map(|word| &word.text).collect::<Vec<_>>(), [&word]);
    }
}

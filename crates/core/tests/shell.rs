//! Command lines, and what Moth makes of them.

use moth_core::shell::{Effect, Joint, Part, Risk, is_reading_verb, is_writing_verb, parse, quote};
use proptest::prelude::*;

fn spans(command: &str) -> Vec<&str> {
    parse(command).parts.iter().map(|part| &command[part.span.clone()]).collect()
}

/// One character a part: `x` where the test holds.
fn marks(command: &str, test: fn(&Part) -> bool) -> String {
    parse(command).parts.iter().map(|part| if test(part) { 'x' } else { '.' }).collect()
}

#[test]
fn parts_are_the_simple_commands() {
    for (command, parts) in [
        ("a 1 && b 2 | c > f; d &", &["a 1", "b 2", "c", "d"][..]),
        ("echo 'é; ü' && 日本 \"語\"", &["echo 'é; ü'", "日本 \"語\""]),
        ("if a; then b; elif c; then d; else e; fi", &["a", "b", "c", "d", "e"]),
        ("for f in $(ls); do wc $f; done", &["ls", "wc $f"]),
        ("case $x in a|b) one;; *) two;; esac", &["one", "two"]),
        ("f() { a; }; function g { b; }; (f)", &["a", "b", "f"]),
        ("cat <<'EOF' | wc\n$(rm x) && b\nEOF\nls", &["cat", "wc", "ls"]),
        (
            "git commit -m \"$(cat <<'EOF'\nit's (not\nEOF\n)\" && ls",
            &["git commit -m \"$(cat <<'EOF'\nit's (not\nEOF\n)\"", "ls"],
        ),
        ("bash -lc 'cd a && make' | tail", &["cd a", "make", "tail"]),
        ("a \\\n -b # c; d\r\n\r\ne\r\n", &["a \\\n -b", "e"]),
        ("[[ -f a && b < c ]] && x=(1 2) && ((i++))", &["[[ -f a && b < c ]]", "x=(1 2)", "((i++))"]),
        ("diff <(a) <(b); echo done if", &["diff <(a) <(b)", "echo done if"]),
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
    let parts = parse(command).parts;
    assert_eq!(parts[0].arguments().iter().map(|word| word.text.as_str()).collect::<Vec<_>>(), ["b cd e", "f\n"]);
    assert_eq!(
        parts.iter().map(|part| part.joint).collect::<Vec<_>>(),
        [Joint::Sequence, Joint::Or, Joint::Pipe, Joint::And]
    );
    assert_eq!(&command[parts[1].stdin_text.clone().unwrap()], "\tbody\n");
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
            !script.understood && !script.only_reads() && script.parts.iter().all(|part| part.effect == Effect::Writes)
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
        assert_eq!(parse(command).parts[0].program(), program);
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
        ("set -e; a; b && c; d", "x.xx."),
        ("(a && b) | c", "xx."),
        ("if a; then b; fi", "xx"),
        ("! a", "x"),
        ("a &", "x"),
    ] {
        assert_eq!(marks(command, |part| part.masked), masked, "{command}");
    }
    for (command, muted) in [
        ("a 2>/dev/null; a &>log; a >log 2>&1", "xxx"),
        ("a >log; a 2>&1 >log; a | grep b", "...."),
        ("a 2>&1 | tail; a 2>&1 | tee log", "...."),
        ("a 2>&1 | tail | grep b; a |& wc", "x..x."),
        ("{ a; b; } 2>log", "xx"),
    ] {
        assert_eq!(marks(command, |part| part.muted), muted, "{command}");
    }
}

#[test]
fn effects() {
    let check = |effect, commands: &[&str]| {
        for command in commands {
            assert_eq!(parse(command).parts[0].effect, effect, "{command}");
        }
    };
    check(
        Effect::Reads,
        &[
            "git -C a log",
            "git branch -a",
            "sed -n 1p a",
            "pip list",
            "x --help",
            "ls 2>/dev/null >&2",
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
        ("mv a b", &["b", "a"]),
        ("cp x/a b/", &["b/a"]),
    ] {
        let part = &parse(command).parts[0];
        assert_eq!(part.effect, Effect::Edits, "{command}");
        assert_eq!(part.written, written);
    }
    assert!(parse("cd a && grep -r b . | head").only_reads());
    assert!(!parse("{ ls; } > a").only_reads());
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
fn the_failed_part() {
    let traceback = "Traceback (most recent call last):\n  File \"/p/b.py\", line 1\nKeyError: 1";
    for (command, output, part) in [
        ("cd a && make | tail", "oops", Some(1)),
        ("cd a && make", "bash: line 1: cd: a: No such file or directory", Some(0)),
        ("cd a && make", "(eval):cd:1: no such file or directory: a", Some(0)),
        ("which uv; uv sync; make", "/tmp/job.sh: line 4: uv: command not found", Some(1)),
        ("make && cat a && cat b.txt", "cat: b.txt: No such file or directory", Some(2)),
        ("python a.py && python b.py", traceback, Some(1)),
        ("git stash && ./run", "1 failed", Some(1)),
        ("apt-get update && pip install a && pip install b", "error: externally-managed-environment", Some(1)),
        ("./a && ./b", "oops", None),
    ] {
        assert_eq!(parse(command).failed_part(output.lines().last().unwrap(), output), part, "{command}");
    }
}

#[test]
fn answers_are_not_failures() {
    for (command, code, output, answer) in [
        ("cd a && grep b c", 1, "", true),
        ("grep b c | head", 1, "", true),
        ("diff a b", 1, "< error: x", true),
        ("git diff --exit-code", 1, "+a", true),
        ("which a b", 1, "/usr/bin/a", true),
        ("make && grep a b", 1, "built", true),
        ("git log | head", 141, "commit", true),
        ("grep b c", 2, "grep: c: No such file or directory", false),
        ("cd a && grep b c", 1, "bash: cd: a: No such file or directory", false),
        ("make && grep a b", 1, "2 failed", false),
        ("test -f a && make", 1, "oops", false),
        ("make 2>&1 | grep a", 1, "a", false),
        ("grep a b; make", 1, "", false),
        ("bin/test a", 1, "", false),
    ] {
        assert_eq!(parse(command).is_answer(Some(code), output), answer, "{command}");
    }
}

#[test]
fn limits_end_in_the_fallback() {
    for piece in
        ["(", "$(", "\"${", "{ ", "if a; then ", "case a in b) ", "case a in b|esac) ", "a | ", "$((", "<(", "f() "]
    {
        assert!(!parse(&piece.repeat(50_000)).understood, "{piece}");
    }
    let heredoc = format!("cat > a <<'E'\n{}E\nls", "$( ' (\n".repeat(100_000));
    assert_eq!(spans(&heredoc), ["cat", "ls"]);
}

const PIECES: &str = "a é $( ) ( ` ' \" \\ << E \n ; | && & { } ${ if then fi case in esac ;; for do done bash -c [[ ]] 2> >& <( x= \
    Get-Item sudo -m python env $' # cd 99999999999> sed -i cp";

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn spans_stay_inside_any_text(pieces in prop::collection::vec((prop::sample::select(PIECES.split(' ').collect::<Vec<_>>()), any::<bool>()), 0..16)) {
        let command: String = pieces.iter().flat_map(|(piece, gap)| [*piece, if *gap { " " } else { "" }]).collect();
        let script = parse(&command);
        for part in &script.parts {
            prop_assert!(command.get(part.span.clone()).is_some() && part.program_at <= part.words.len());
            prop_assert!(part.words.iter().all(|word| part.span.start <= word.span.start && word.span.end <= part.span.end));
        }
        prop_assert!(script.failed_part(&command, &command).is_none_or(|index| index < script.parts.len()));
        prop_assert!(script.understood || !(script.only_reads() || script.is_answer(Some(1), &command)));
    }

    #[test]
    fn a_quoted_word_reads_back(word in "[ -~é\n]{0,12}") {
        let script = parse(&format!("echo {}", quote(&word)));
        prop_assert_eq!(script.parts[0].arguments().iter().map(|word| &word.text).collect::<Vec<_>>(), [&word]);
    }
}

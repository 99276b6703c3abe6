//! Redaction against tables of tokens, places and ordinary text.

mod draw;

use draw::Draw;
use moth_core::redact::redact;

const GONE: &str = "[REDACTED]";
const DRAWS: usize = 8;

fn table(file: &str) -> Vec<String> {
    file.lines()
        .filter(|line| !line.starts_with("# "))
        .map(|line| line.replace('⏎', "\n").replace('␛', "\x1b"))
        .collect()
}

/// Each place, with the templates of the secrets that belong there.
fn places() -> Vec<(String, Vec<&'static str>)> {
    let machine = ["<A32>", "<H40>"];
    let chosen = ["Harbor<D4>xyz", "<H8>-<H4>-<H4>-<H4>-<H12>"];
    let place = |line: String| {
        let secrets = match &line[..1] {
            "m" => machine.to_vec(),
            "p" => [machine, chosen].concat(),
            "w" => [machine, chosen, ["swordfish", "hunter2"]].concat(),
            "s" => [machine, chosen, ["swordfish", "p@s$w/0r#d!<D2>"], ["pä§wört<D3>", "X&<D2>k(9z*Q"]].concat(),
            "q" => [machine, chosen, ["correct horse battery", "p@s;s&w,0r)d <D2>"]].concat(),
            other => panic!("no such column: {other}"),
        };
        (line[2..].to_owned(), secrets)
    };
    table(include_str!("places.txt")).into_iter().map(place).collect()
}

/// Takes pairs of a text and what it must become.
#[track_caller]
fn check(cases: impl IntoIterator<Item = (String, String)>) {
    let mut wrong = Vec::new();
    for (text, wanted) in cases {
        let (once, again) = (redact(&text), redact(&wanted));
        if once.as_str() != wanted || again.as_str() != wanted {
            wrong.push(format!("{text:?} became {:?}", if once.as_str() == wanted { again } else { once }.as_str()));
        }
    }
    assert!(wrong.is_empty(), "{} wrong:\n{}", wrong.len(), wrong.join("\n"));
}

#[test]
fn tokens_vanish_bare_and_inside_other_text() {
    let frames = [
        ("", ""),
        ("401: ", " was rejected."),
        ("connect(\"", "\")"),
        ("with\x1b[1m", "\x1b[0m"),
        ("\"a\\n", "\\nb\""),
        ("é→", ".\r\n"),
    ];
    let mut draw = Draw(1);
    let mut cases = Vec::new();
    for line in table(include_str!("tokens.txt")) {
        let (kept, template) = line.split_once('|').unwrap_or(("", &line));
        for (lead, tail) in frames {
            cases.push((format!("{lead}{kept}{}{tail}", draw.fill(template)), format!("{lead}{kept}{GONE}{tail}")));
        }
    }
    check(cases);
}

#[test]
fn secrets_vanish_from_every_place_and_nothing_else_changes() {
    let mut draw = Draw(2);
    let mut cases = Vec::new();
    for (place, secrets) in places() {
        for secret in secrets {
            for text in [place.clone(), format!("step 1\n{place}\nexit 1\n").replace('\n', "\r\n")] {
                cases.push((text.replace("<S>", &draw.fill(secret)), text.replace("<S>", GONE)));
            }
        }
    }
    check(cases);
}

#[test]
fn ordinary_text_survives() {
    let mut draw = Draw(3);
    let lines = table(include_str!("ordinary.txt"));
    check(lines.iter().flat_map(|line| [line; DRAWS]).map(|line| draw.fill(line)).map(|text| (text.clone(), text)));
}

#[test]
fn private_keys_lose_every_line_of_their_body() {
    let mut draw = Draw(4);
    let mut cases = Vec::new();
    for label in ["", "RSA ", "EC ", "OPENSSH ", "ENCRYPTED ", "PGP "] {
        let fence =
            |side| format!("-----{side} {label}PRIVATE KEY{}-----", if label == "PGP " { " BLOCK" } else { "" });
        for joint in [
            "\n",
            "\r\n",
            "\n    ",
            "\\n",
            "\\\\n",
            "\\r\\n",
            " ",
            "\\n\" +\n  \"",
            "\n+ ",
            "\n2030-01-01T10:00:00Z web | ",
        ] {
            for last in ["<B64>", "<B22>==", "<B8>"] {
                let body = ["<B64>", "<B64>", "<B64>", last].map(|line| draw.fill(line));
                let whole = |body: [&str; 4]| {
                    [&[fence("BEGIN").as_str()][..], &body, &[&fence("END")]]
                        .concat()
                        .iter()
                        .map(|line| line.to_string())
                        .collect::<Vec<_>>()
                };
                let (key, clean) = (whole(body.each_ref().map(String::as_str)), whole([GONE; 4]));
                for kept in [0..6, 0..3, 2..6] {
                    let shown =
                        |lines: &[String]| format!("cannot load: {}\nbad decrypt", lines[kept.clone()].join(joint));
                    cases.push((shown(&key), shown(&clean)));
                }
            }
        }
    }
    let headed =
        format!("-----BEGIN RSA PRIVATE {}-----\nProc-Type: 4,ENCRYPTED\nDEK-Info: DES-CBC,0011\n\n<B64>\n", "KEY");
    let unfenced = draw.fill(&format!("MIIEvQ{}<B48>\n<B64>\n", "IBADANBgkq"));
    cases.push((unfenced, format!("{GONE}\n{GONE}\n")));
    for template in [headed.as_str(), "Private-Lines: 2\n<B64>\n<B64>\nPrivate-MAC: 00"] {
        cases.push((draw.fill(template), template.replace("<B64>", GONE)));
    }
    check(cases);
}

#[test]
fn colour_inside_a_secret_hides_nothing_and_stays() {
    let mut draw = Draw(5);
    check([
        (draw.fill("\x1b[31mghp_\x1b[0m<A36> failed"), format!("\x1b[31m{GONE}\x1b[0m failed")),
        (draw.fill("token=<A16>\x1b[1m<A16>\x1b[0m."), format!("token={GONE}\x1b[1m\x1b[0m.")),
    ]);
}

#[test]
fn what_cannot_be_seen_hides_nothing() {
    let mut draw = Draw(9);
    let cases = ["\u{200b}", "\u{feff}", "\u{ad}", "\u{2060}", "\u{e0041}", "\u{fe0f}", "\u{34f}", "\u{61c}", "\x08"]
        .into_iter()
        .flat_map(|unseen| {
            ["ghp_<A8>|<A28>", "ghp_<A24>|<A12>", "gh|p_<A36>"].map(|token| {
                (
                    format!("cannot use {}.", draw.fill(token).replace('|', unseen)),
                    format!("cannot use {GONE}{unseen}."),
                )
            })
        });
    check(cases);
}

#[test]
fn a_mark_after_an_escape_is_no_colour_code() {
    let line = |secret: &str| format!("{{&quot;password&quot;:&quot;{secret}&quot;}} \x1b{secret}");
    check([(line(&Draw(10).fill("ghp_<A36>")), line(GONE))]);
}

#[test]
fn a_mark_makes_no_secret_of_what_stands_before_it() {
    for text in ["passwd&quot;:&quot\x1ba", r#"SECRET="SECRET="SECRET="eSECRET="y=SECRET="e"#] {
        let once = redact(text);
        assert_eq!(redact(&once), once, "from {text:?}");
    }
}

#[test]
fn a_password_in_an_address_may_hold_what_looks_like_a_host() {
    let pair = |text: &str, secret| (text.replace("<S>", secret), text.replace("<S>", GONE));
    check([
        pair("postgres://app:<S>@db:5432/shop", "p@ss/w#rd9"),
        pair("a://b://c://d://e://f://g://app:<S>@db", "swordfish"),
        pair("https://app:<S>@registry/@scope/kit@1.0/a", "swordfish"),
        pair("git+ssh://app:<S>@host/repo.git@v1/a", "swordfish"),
        pair("mysql://app:<S>@db/shop?owner=me@example.test/a", "swordfish"),
    ]);
}

#[test]
fn planted_secrets_vanish_among_other_lines() {
    let mut draw = Draw(6);
    let (places, ordinary) = (places(), table(include_str!("ordinary.txt")));
    for _ in 0..300 {
        let (mut text, mut planted) = (String::new(), Vec::new());
        for _ in 0..6 {
            let (secret, filler) = (draw.fill("<A32>"), draw.pick(&ordinary));
            text += &format!("{}\n{}\n", draw.fill(filler), draw.pick(&places).0.replace("<S>", &secret));
            planted.push(secret);
        }
        let clean = redact(&text);
        assert!(
            planted.iter().all(|secret| !clean.contains(&secret[..10]) && !clean.contains(&secret[22..])),
            "{text}\n{clean}"
        );
    }
}

#[test]
fn spliced_fragments_never_panic_and_redacting_twice_changes_nothing() {
    let mut draw = Draw(7);
    let mut lines: Vec<String> = places().into_iter().map(|(place, _)| place.replace("<S>", "<A12>")).collect();
    lines.extend(table(include_str!("ordinary.txt")).into_iter().chain(table(include_str!("tokens.txt"))));
    lines.extend(
        ["é\\€\"𝄞'│\\", "\x1b[\x1b[1m", GONE, "-----END PRIVATE KEY-----"]
            .into_iter()
            .flat_map(|line| [line; 20])
            .map(String::from),
    );
    for _ in 0..5_000 {
        let mut text = String::new();
        for _ in 0..=draw.below(5) {
            let line = draw.pick(&lines);
            let line = draw.fill(line);
            let (start, end) = (draw.below(line.len()) * draw.below(2), draw.below(2 * line.len()));
            text += &line[line.floor_char_boundary(start.min(end))..line.floor_char_boundary(end)];
        }
        let once = redact(&text);
        assert_eq!(redact(&once), once, "from {text:?}");
    }
}

/// The first reading leaps from the name to its default, over the token between them.
#[test]
fn a_secret_that_only_a_second_reading_finds_vanishes_from_a_long_text() {
    let filler = "compiling a module\n".repeat(1_000);
    let text = |secret: &str| {
        format!("{filler}variable \"db_password\" {{\n  # API_TOKEN={secret}\n  default = \"{secret}\"\n}}\n").repeat(2)
    };
    check([(text(&Draw(9).fill("<A32>")), text(GONE))]);
}

/// Quadratic work on any of these would take minutes.
#[test]
fn a_long_repetitive_line_is_read_to_its_end() {
    let secret = Draw(8).fill("ghp_<A36>");
    for unit in
        ["token=", "key", "a://b:", "curl ", "password=\"", "eyJ", "sk-", "Cookie: a=", "\\", "\x1b[", "echo $("]
    {
        let clean = redact(&format!("{} {secret}", unit.repeat(100_000 / unit.len())));
        assert!(clean.ends_with(GONE), "{unit}");
    }
}

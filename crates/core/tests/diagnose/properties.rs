use std::sync::LazyLock;

use moth_core::base::text;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::{Sample, all, captured, observation};

static CAPTURED: LazyLock<Vec<Sample>> = LazyLock::new(captured);
static LINES: LazyLock<Vec<String>> = LazyLock::new(|| {
    all().iter().flat_map(|sample| text::plain(&sample.output).lines().map(str::to_owned).collect::<Vec<_>>()).collect()
});

const PREFIXES: &[&str] =
    &["", "2026-03-01T10:00:00.1234567Z ", "#12 3.456 ", "web-1  | ", "web:build: ", "\x1b[31m", " 40%\r"];
const FOLDERS: &[&str] = &["/srv/checkout", "/Users/kim/src/shop-2", "/home/zoë/w", "/tmp/tmp.Zq81hGx0aB/x"];
const CHATTER: &[&str] = &["", "warning: the cache is cold\n", "INFO started, 0 errors so far\n", "Exit code 1\n"];

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_fingerprint_ignores_noise(
        sample: Index,
        prefix in select(PREFIXES),
        folder in select(FOLDERS),
        chatter in select(CHATTER),
        ending in select(&["\n", "\r\n", "\n\n", "\x1b[0m\n"][..]),
    ) {
        let output = &sample.get(&CAPTURED).output;
        let moved = format!("{chatter}{}", text::plain(output).replace("/home/dev/project", folder));
        let noisy: String = moved.lines().filter(|line| !line.trim().is_empty()).map(|line| format!("{prefix}{line}{ending}")).collect();
        let (clean, found) = (observation(output), observation(&noisy));
        prop_assert_eq!(found.fingerprint, clean.fingerprint, "{} became {}", clean.excerpt, found.excerpt);
    }

    /// Lines of real errors, shuffled, cut and mixed with odd characters, reach far more code than random text does.
    #[test]
    fn any_output_gives_a_bounded_observation_that_its_excerpt_repeats(
        pieces in prop::collection::vec((any::<Index>(), 0..4usize, 0..200usize, "[é→ :'\"(\\[/\\\\@\t0-9]{0,2}"), 0..8),
    ) {
        let mut output = String::new();
        for (start, count, cut, odd) in pieces {
            for line in LINES.iter().skip(start.index(LINES.len())).take(count) {
                let (head, tail) = line.split_at(line.floor_char_boundary(cut));
                output += &format!("{head}{odd}{}\n", if cut % 2 == 0 { tail } else { "" });
            }
        }
        let found = observation(&output);
        prop_assert_eq!(found.key_line.is_empty(), output.trim().is_empty(), "{:?}", output);
        prop_assert!(found.key_line.chars().count() <= 400 && found.context.len() <= 4000 && found.files.len() <= 8);
        prop_assert!(found.excerpt.chars().count() <= 600);
        prop_assert_eq!(observation(&found.excerpt).fingerprint, found.fingerprint, "{}", found.excerpt);
    }
}

//! The built-in rules, as `build.rs` laid them out. A rule is unpacked only when one of its needles is in the output.

use std::sync::OnceLock;

use super::haystack::Haystack;
use super::matching::Matcher;

include!(concat!(env!("OUT_DIR"), "/rules.rs"));

static UNPACKED: [OnceLock<Box<Matcher>>; RULE_COUNT] = [const { OnceLock::new() }; RULE_COUNT];

fn unpack(index: usize) -> &'static Matcher {
    UNPACKED[index].get_or_init(|| {
        let json = &RULES[RULE_STARTS[index] as usize..RULE_STARTS[index + 1] as usize];
        Box::new(Matcher::new(serde_json::from_str(json).expect("build.rs wrote it from the same type")))
    })
}

pub fn all() -> impl Iterator<Item = &'static Matcher> {
    (0..RULE_COUNT).map(unpack)
}

/// The rules that could match, in catalogue order.
pub fn candidates(haystack: &Haystack) -> Vec<&'static Matcher> {
    let (mut indexes, mut start) = (Vec::new(), 0);
    for &(end, rule) in &NEEDLE_ENDS {
        if indexes.last() != Some(&rule) && haystack.holds(&NEEDLES[start..end as usize]) {
            indexes.push(rule);
        }
        start = end as usize;
    }
    indexes.into_iter().map(|index| unpack(index as usize)).collect()
}

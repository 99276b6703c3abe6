//! Recognises the address of a server by its form.

use std::net::{Ipv4Addr, Ipv6Addr};

use crate::command::Word;

/// The endings of host names that seldom end the name of a file or a module.
const DOMAINS: &[&str] = &[
    "com", "org", "net", "edu", "gov", "io", "dev", "ai", "co", "cloud", "internal", "local", "lan", "corp", "svc",
    "example", "de", "uk", "eu", "fr", "nl", "jp", "cn", "ru", "br",
];
/// The last word in the name of a flag or a variable that holds an address.
const ADDRESS_NAMES: &[&str] =
    &["host", "hosts", "hostname", "server", "port", "url", "uri", "endpoint", "addr", "address", "dsn", "remote"];

/// Whether any text holds a URL, an IP address or `localhost`.
pub fn names_a_server(text: &str) -> bool {
    let has_url = text.split("://").skip(1).any(|after_scheme| !after_scheme.starts_with('/'));
    let mut words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '.').map(|word| word.trim_matches('.'));
    has_url || words.any(|word| word == "localhost" || word.parse::<Ipv4Addr>().is_ok())
}

/// Whether a command is given an address, in any of the forms that a command line has for one.
pub(super) fn are_among(words: &[Word]) -> bool {
    let is_short_for_host = |pair: &[Word]| pair[0].text == "-h" && !pair[1].text.starts_with('-');
    let is_address = |word: &Word| {
        let (name, value) = word.text.split_once('=').unwrap_or((&word.text, &word.text));
        let is_setting = name.starts_with('-') || word.assigned_name().is_some();
        names_a_server(&word.text) || is_host(value) || is_setting && is_named_for_one(name) || expands_to_one(word)
    };
    words.iter().any(is_address) || words.windows(2).any(is_short_for_host)
}

fn expands_to_one(word: &Word) -> bool {
    word.unknown.iter().any(|range| is_named_for_one(word.text[range.clone()].trim_matches(['$', '{', '}'])))
}

/// `--db-host`, `API_URL` and `PGHOST`, but not `--report`.
fn is_named_for_one(name: &str) -> bool {
    let last = name.rsplit(['-', '_', '.']).next().unwrap_or(name);
    ADDRESS_NAMES.iter().any(|known| last.eq_ignore_ascii_case(known)) || last.ends_with("HOST")
}

/// `api.example.com/v1`, `db:5432`, `deploy@gpu` or `[::1]:80`, but not `cart_spec.rb:12` or `left-pad@1.3`.
pub fn is_host(word: &str) -> bool {
    if let Some((inside, _)) = word.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        return inside.parse::<Ipv6Addr>().is_ok();
    }
    let authority = word.split('/').next().unwrap_or(word);
    let (user, place) = authority.rsplit_once('@').unwrap_or(("", authority));
    let (host, port) = place.split_once(':').unwrap_or((place, ""));
    let is_name = host.starts_with(|first: char| first.is_ascii_alphabetic())
        && host.chars().all(|c| c.is_ascii_alphanumeric() || ".-_".contains(c));
    let has_port = port.len() >= 2 && port.parse::<u16>().is_ok();
    let is_of_a_domain = |(_, ending): (&str, &str)| DOMAINS.contains(&ending);
    is_name && (!user.is_empty() || host.rsplit_once('.').map_or(has_port, is_of_a_domain))
}

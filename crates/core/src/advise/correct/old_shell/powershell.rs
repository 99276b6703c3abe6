//! Tells PowerShell from a POSIX shell, and knows the common cmdlets.

use super::lex::{Token, TokenKind, starts_command};
use super::{Effect, among};

const VERBS: &str = "add clear compare compress convertfrom convertto copy expand export foreach format get group \
    import install invoke join measure move new out pop push remove rename resolve restart select set sort split start \
    stop tee test update wait where write";
const NOUNS: &str = "childitem content item location object path process string host output";

/// Judges tokens that were read as POSIX shell, where no line would have these.
pub fn is_powershell(source: &str, tokens: &[Token]) -> bool {
    tokens.first().is_some_and(|first| first.kind == TokenKind::Operator("&"))
        || tokens.iter().enumerate().filter(|(_, token)| token.kind == TokenKind::Word).any(|(index, token)| {
            let raw = &source[token.word.span.clone()];
            matches!(raw.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':', b'\\', ..] | [b'.', b'\\', b'A'..=b'Z' | b'a'..=b'z' | b'.', ..])
                || raw.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("$env:"))
                || starts_command(&tokens[..index]) && cmdlet(raw).is_some()
        })
}

/// The name in lower case, if it is a cmdlet's. `update-alternatives` is not.
pub fn cmdlet(name: &str) -> Option<String> {
    let (verb, noun) = name.split_once('-')?;
    let known = among(&verb.to_ascii_lowercase(), VERBS)
        && (name.starts_with(char::is_uppercase) || among(&noun.to_ascii_lowercase(), NOUNS));
    known.then(|| name.to_ascii_lowercase())
}

pub fn effect(cmdlet: &str) -> Effect {
    let verb = cmdlet.split('-').next().unwrap_or_default();
    if among(
        verb,
        "get test select sort format measure resolve split join compare convertto convertfrom group where write",
    ) || among(cmdlet, "out-string out-null out-host start-sleep wait-process wait-job")
    {
        Effect::Reads
    } else if among(cmdlet, "set-location push-location pop-location import-module set-variable set-alias") {
        Effect::SetsShell
    } else if verb == "install" {
        Effect::Installs
    } else {
        Effect::Writes
    }
}

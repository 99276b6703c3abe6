//! Tells PowerShell from a POSIX shell.

use super::lex::{Token, TokenKind, starts_command};

/// A cmdlet is named `Verb-Noun`, with a verb from a list that the language fixes. These are the common ones.
const VERBS: [&str; 36] = [
    "add",
    "clear",
    "compare",
    "compress",
    "convertfrom",
    "convertto",
    "copy",
    "expand",
    "export",
    "foreach",
    "format",
    "get",
    "group",
    "import",
    "install",
    "invoke",
    "join",
    "measure",
    "move",
    "new",
    "out",
    "pop",
    "push",
    "remove",
    "rename",
    "resolve",
    "restart",
    "select",
    "set",
    "sort",
    "split",
    "start",
    "stop",
    "test",
    "where",
    "write",
];
/// With one of these, even a name in lower case is a cmdlet's. `start-server` is not.
const NOUNS: [&str; 10] =
    ["childitem", "content", "item", "location", "object", "path", "process", "string", "host", "output"];

/// Judges tokens that were read as POSIX shell, where no line would have these.
pub fn is_powershell(source: &str, tokens: &[Token]) -> bool {
    let starts_with_call_operator = tokens.first().and_then(Token::sign) == Some("&");
    let gives_it_away = |(index, token): (usize, &Token)| {
        let written = &source[token.span.clone()];
        let reads_environment = written.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("$env:"));
        is_bare_windows_path(written) || reads_environment || starts_command(&tokens[..index]) && is_cmdlet(written)
    };
    let mut words = tokens.iter().enumerate().filter(|(_, token)| token.kind == TokenKind::Word);
    starts_with_call_operator || words.any(gives_it_away)
}

/// Whether the line is only commands and pipes, with no block, expression or keyword.
pub fn is_plain(source: &str, tokens: &[Token]) -> bool {
    !tokens.iter().any(|token| {
        matches!(token.kind, TokenKind::Keyword | TokenKind::Operator("(" | ")"))
            || source[token.span.clone()].starts_with(['{', '@', '['])
    })
}

fn is_bare_windows_path(written: &str) -> bool {
    match written.as_bytes() {
        [drive, b':', b'\\', ..] => drive.is_ascii_alphabetic(),
        [b'.', b'\\', next, ..] => next.is_ascii_alphabetic() || *next == b'.',
        _ => false,
    }
}

fn is_cmdlet(name: &str) -> bool {
    let is_in = |list: &[&str], word: &str| list.iter().any(|known| known.eq_ignore_ascii_case(word));
    name.split_once('-').is_some_and(|(verb, noun)| {
        is_in(&VERBS, verb) && (name.starts_with(char::is_uppercase) || is_in(&NOUNS, noun))
    })
}

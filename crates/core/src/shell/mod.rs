//! The syntax of a shell command line.
//!
//! Invariant: nothing here knows a program. What a line does is worked out in `command/`.
//!
//! Limits: 4,096 tokens and 12 levels of nesting. Past them a line is not `understood`.

mod grammar;
mod lex;
mod powershell;
mod split;
mod tree;
mod word;

use std::borrow::Cow;

use lex::{Lexer, TokenKind};
pub use tree::{Chain, Expansion, Joint, Link, List, Node, RawWord, Redirection, Stage};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Posix,
    PowerShell,
}

#[derive(Debug)]
pub struct Syntax {
    pub list: List,
    pub dialect: Dialect,
    /// If not, the line is broken or beyond this parser, and was only split at its operators.
    pub understood: bool,
}

pub fn parse(source: &str) -> Syntax {
    let mut lexer = Lexer::new(source, Dialect::Posix);
    let mut tokens = lexer.tokens(false);
    if powershell::is_powershell(source, &tokens) {
        lexer = Lexer::new(source, Dialect::PowerShell);
        tokens = lexer.tokens(false);
    }
    let dialect = lexer.dialect;
    let tree = match dialect {
        Dialect::Posix => grammar::list_of(&tokens),
        Dialect::PowerShell => powershell::is_plain(source, &tokens).then(|| split::list_of(&tokens)),
    };
    let understood = tree.is_some() && !lexer.broken;
    Syntax { list: tree.unwrap_or_else(|| split::list_of(&tokens)), dialect, understood }
}

/// The words of a text that is nothing but words.
pub fn words(source: &str, dialect: Dialect) -> Option<Vec<RawWord>> {
    let mut lexer = Lexer::new(source, dialect);
    let tokens = lexer.tokens(false);
    let only_words = tokens.iter().all(|token| matches!(token.kind, TokenKind::Word | TokenKind::Keyword));
    (only_words && !lexer.broken).then(|| tokens.iter().map(split::word_of).collect())
}

/// The word as a POSIX shell must be given it.
pub fn quote(word: &str) -> Cow<'_, str> {
    if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_-./:,+@%=".contains(c)) {
        Cow::Borrowed(word)
    } else {
        Cow::Owned(format!("'{}'", word.replace('\'', r"'\''")))
    }
}

/// The name that a word sets, if it is written as `NAME=value` or `NAME+=value`.
pub fn assigned_name(written: &str) -> Option<&str> {
    let length = written.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
    let (name, rest) = written.split_at(length);
    (!name.is_empty() && (rest.starts_with('=') || rest.starts_with("+="))).then_some(name)
}

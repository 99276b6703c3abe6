//! Cuts a command line into tokens.
//!
//! No library does this job: Moth needs spans in bytes, bounded recursion, and tokens for broken lines and PowerShell.

use std::ops::Range;

use super::Dialect;
use super::tree::{Expansion, List, RawWord, Redirection};

pub const MAX_DEPTH: usize = 12;
const MAX_TOKENS: usize = 4096;

const OPERATORS: [&str; 12] = ["&&", "||", "|&", ";;&", ";;", ";&", "|", "&", ";", "(", ")", "\n"];
const REDIRECTS: [&str; 12] = ["&>>", "&>", "<<<", "<<-", "<<", "<&", "<>", "<", ">>", ">&", ">|", ">"];
const KEYWORDS: [&str; 16] = [
    "if", "then", "elif", "else", "fi", "while", "until", "for", "do", "done", "case", "esac", "function", "{", "}",
    "!",
];

#[derive(Clone, Debug, PartialEq)]
pub enum TokenKind {
    Word,
    Keyword,
    Operator(&'static str),
    /// The token's word is the target.
    Redirect {
        descriptor: Option<u8>,
        operator: &'static str,
        body: Option<Range<usize>>,
    },
}

#[derive(Debug)]
pub struct Token {
    pub kind: TokenKind,
    /// Without its quotes. For a redirect, this and the rest are its target's.
    pub text: String,
    pub span: Range<usize>,
    pub expansions: Vec<Expansion>,
    /// The tokens of each command substitution in it.
    pub substitutions: Vec<Vec<Token>>,
}

/// Makes a tree of the tokens of a substitution.
type ListOf = fn(&[Token]) -> Option<List>;

impl Token {
    pub fn bare(kind: TokenKind, text: &str, span: Range<usize>) -> Self {
        Self { kind, text: text.to_owned(), span, expansions: Vec::new(), substitutions: Vec::new() }
    }

    /// The operator or keyword that it is.
    pub fn sign(&self) -> Option<&str> {
        match self.kind {
            TokenKind::Operator(operator) => Some(operator),
            TokenKind::Keyword => Some(&self.text),
            TokenKind::Word | TokenKind::Redirect { .. } => None,
        }
    }

    pub fn word(&self, list_of: ListOf) -> Option<RawWord> {
        let substitutions = self.substitutions.iter().map(|tokens| list_of(tokens)).collect::<Option<_>>()?;
        Some(RawWord {
            text: self.text.clone(),
            span: self.span.clone(),
            expansions: self.expansions.clone(),
            substitutions,
        })
    }

    pub fn redirect(&self, list_of: ListOf) -> Option<Redirection> {
        let TokenKind::Redirect { descriptor, operator, body } = self.kind.clone() else { return None };
        Some(Redirection { descriptor, operator, target: self.word(list_of)?, body })
    }
}

pub struct Lexer<'a> {
    /// Ends where the text to be read ends; positions count from the start of the whole command.
    pub source: &'a str,
    pub at: usize,
    pub dialect: Dialect,
    pub depth: usize,
    /// Something was left open, or a limit was passed.
    pub broken: bool,
    count: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a str, dialect: Dialect) -> Self {
        Self { source, at: 0, dialect, depth: 0, broken: false, count: 0 }
    }

    pub fn is_powershell(&self) -> bool {
        self.dialect == Dialect::PowerShell
    }

    pub fn escape(&self) -> u8 {
        if self.is_powershell() { b'`' } else { b'\\' }
    }

    pub fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    pub fn give_up(&mut self) {
        self.broken = true;
        self.at = self.source.len();
    }

    /// Reads to the end or, when `enclosed`, past the `)` that closes a substitution.
    pub fn tokens(&mut self, enclosed: bool) -> Vec<Token> {
        let mut tokens: Vec<Token> = Vec::new();
        let mut heredocs = Vec::new();
        let (mut parentheses, mut cases, mut in_test) = (0, 0, false);
        while self.skip_blanks() {
            self.count += 1;
            if self.count > MAX_TOKENS || self.depth > MAX_DEPTH {
                self.give_up();
                break;
            }
            let starts_command = starts_command(&tokens);
            let mut token = self.token(in_test);
            match token.kind {
                TokenKind::Operator("\n") => {
                    heredocs.drain(..).for_each(|index: usize| self.heredoc(&mut tokens[index]));
                    if tokens.last().is_none_or(|last| last.kind == token.kind) {
                        self.count -= 1;
                        continue;
                    }
                }
                TokenKind::Operator("(") => parentheses += 1,
                TokenKind::Operator(")") if parentheses > 0 => parentheses -= 1,
                TokenKind::Operator(")") if enclosed && cases == 0 => return tokens,
                TokenKind::Redirect { operator: "<<" | "<<-", .. } => heredocs.push(tokens.len()),
                TokenKind::Word => match &self.source[token.span.clone()] {
                    "[[" if starts_command => in_test = true,
                    "]]" => in_test = false,
                    raw if starts_command && KEYWORDS.contains(&raw) => {
                        cases += i32::from(raw == "case") - i32::from(raw == "esac");
                        token.kind = TokenKind::Keyword;
                    }
                    _ => {}
                },
                _ => {}
            }
            tokens.push(token);
        }
        self.broken |= enclosed || in_test;
        tokens
    }

    /// Returns whether anything is left.
    fn skip_blanks(&mut self) -> bool {
        let escape = self.escape();
        loop {
            self.at += match self.rest().as_bytes() {
                [] => return false,
                [b' ' | b'\t' | b'\r', ..] => 1,
                [0xef, 0xbb, 0xbf, ..] => 3,
                [first, b'\n', ..] if *first == escape => 2,
                [first, b'\r', b'\n', ..] if *first == escape => 3,
                rest @ [b'#', ..] => memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
                _ => return true,
            };
        }
    }

    fn token(&mut self, in_test: bool) -> Token {
        let (start, rest) = (self.at, self.rest());
        let operator = OPERATORS.into_iter().chain(REDIRECTS).find(|operator| rest.starts_with(operator));
        if let Some(operator) = operator.filter(|_| in_test) {
            self.at += operator.len();
            return Token::bare(TokenKind::Word, operator, start..self.at);
        }
        if !self.is_powershell() && (rest.starts_with("<(") || rest.starts_with(">(") || is_arithmetic(rest)) {
            return self.word();
        }
        let descriptor = rest.bytes().next().filter(u8::is_ascii_digit).map(|digit| digit - b'0');
        let after = &rest[usize::from(descriptor.is_some())..];
        if let Some(operator) = REDIRECTS.into_iter().find(|operator| after.starts_with(operator)) {
            self.at = self.source.len() - after.len() + operator.len();
            self.skip_blanks();
            let target = self.word();
            self.broken |= target.span.is_empty();
            return Token { kind: TokenKind::Redirect { descriptor, operator, body: None }, ..target };
        }
        let Some(operator) = operator else { return self.word() };
        self.at += operator.len();
        Token::bare(TokenKind::Operator(operator), "", start..self.at)
    }

    /// Reads a heredoc's body. As in bash, the end of the text also ends it.
    fn heredoc(&mut self, token: &mut Token) {
        let TokenKind::Redirect { operator, body, .. } = &mut token.kind else { return };
        let (start, mut end) = (self.at, self.at);
        for line in self.rest().split_inclusive('\n') {
            self.at += line.len();
            let line = if *operator == "<<-" { line.trim_start_matches('\t') } else { line };
            if line.strip_prefix(&token.text).is_some_and(|rest| matches!(rest, "" | "\n" | "\r\n" | "\r")) {
                break;
            }
            end = self.at;
        }
        *body = Some(start..end);
        let has_bare_delimiter = token.span.len() == token.text.len();
        if has_bare_delimiter {
            self.within(start..end, |lexer| lexer.expansions(&mut token.substitutions));
        }
    }

    /// Reads a stretch that has been passed already, one level deeper.
    pub fn within<T>(&mut self, range: Range<usize>, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.source, self.at);
        (self.source, self.at) = (&self.source[..range.end], range.start);
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        (self.source, self.at) = outer;
        result
    }
}

/// `((i++))`, as against `((a; b) | c)`.
pub fn is_arithmetic(text: &str) -> bool {
    let Some(inside) = text.strip_prefix("((") else { return false };
    let mut open = 0;
    let close = inside.bytes().take(512).position(|byte| {
        open += i32::from(byte == b'(') - i32::from(byte == b')');
        open < 0
    });
    close.is_some_and(|at| inside[at..].starts_with("))"))
}

pub fn starts_command(before: &[Token]) -> bool {
    match before {
        [.., keyword, _] if keyword.kind == TokenKind::Keyword && keyword.text == "function" => true,
        [.., last] => match last.kind {
            TokenKind::Operator(_) => true,
            TokenKind::Keyword => !matches!(last.text.as_str(), "for" | "case" | "function"),
            TokenKind::Word | TokenKind::Redirect { .. } => false,
        },
        [] => true,
    }
}

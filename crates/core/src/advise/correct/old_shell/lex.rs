//! Cuts a command line into tokens.
//!
//! brush-parser supplies the grammar but not the tokens: its tokenizer counts characters rather than bytes, copies
//! heredocs a character at a time, recurses without a limit, and gives nothing for broken input or PowerShell.

use std::ops::Range;

use super::{Word, among};

pub const MAX_DEPTH: usize = 12;
const MAX_TOKENS: usize = 4096;

const OPERATORS: [&str; 12] = ["&&", "||", "|&", ";;&", ";;", ";&", "|", "&", ";", "(", ")", "\n"];
const REDIRECTS: [&str; 12] = ["&>>", "&>", "<<<", "<<-", "<<", "<&", "<>", "<", ">>", ">&", ">|", ">"];
const KEYWORDS: &str = "if then elif else fi while until for do done case esac function { } !";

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
    pub word: Word,
    /// The tokens of each command substitution in it.
    pub substitutions: Vec<Vec<Token>>,
}

pub struct Lexer<'a> {
    /// Ends where the text to be read ends; positions count from the start of the whole command.
    pub source: &'a str,
    pub at: usize,
    pub powershell: bool,
    pub depth: usize,
    /// Something was left open, or a limit was passed.
    pub broken: bool,
    count: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a str, at: usize, powershell: bool) -> Self {
        Self { source, at, powershell, depth: 0, broken: false, count: 0 }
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
                TokenKind::Word => match &self.source[token.word.span.clone()] {
                    "[[" if starts_command => in_test = true,
                    "]]" => in_test = false,
                    raw if starts_command && among(raw, KEYWORDS) => {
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
        let escape = if self.powershell { b'`' } else { b'\\' };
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
            let word = Word { text: operator.to_owned(), span: start..self.at };
            return Token { kind: TokenKind::Word, word, substitutions: Vec::new() };
        }
        if !self.powershell && (rest.starts_with("<(") || rest.starts_with(">(") || is_arithmetic(rest)) {
            return self.word();
        }
        let descriptor = rest.bytes().next().filter(u8::is_ascii_digit).map(|digit| digit - b'0');
        let after = &rest[usize::from(descriptor.is_some())..];
        if let Some(operator) = REDIRECTS.into_iter().find(|operator| after.starts_with(operator)) {
            self.at = self.source.len() - after.len() + operator.len();
            self.skip_blanks();
            let target = self.word();
            self.broken |= target.word.span.is_empty();
            return Token { kind: TokenKind::Redirect { descriptor, operator, body: None }, ..target };
        }
        let Some(operator) = operator else { return self.word() };
        self.at += operator.len();
        let word = Word { text: String::new(), span: start..self.at };
        Token { kind: TokenKind::Operator(operator), word, substitutions: Vec::new() }
    }

    /// Reads a heredoc's body. As in bash, the end of the text also ends it.
    fn heredoc(&mut self, token: &mut Token) {
        let TokenKind::Redirect { operator, body, .. } = &mut token.kind else { return };
        let (start, mut end) = (self.at, self.at);
        for line in self.rest().split_inclusive('\n') {
            self.at += line.len();
            let line = if *operator == "<<-" { line.trim_start_matches('\t') } else { line };
            if line.strip_prefix(&token.word.text).is_some_and(|rest| matches!(rest, "" | "\n" | "\r\n" | "\r")) {
                break;
            }
            end = self.at;
        }
        *body = Some(start..end);
        if token.word.span.len() == token.word.text.len() {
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
        [.., keyword, _] if keyword.kind == TokenKind::Keyword && keyword.word.text == "function" => true,
        [.., last] => match last.kind {
            TokenKind::Operator(_) => true,
            TokenKind::Keyword => !among(&last.word.text, "for case function"),
            TokenKind::Word | TokenKind::Redirect { .. } => false,
        },
        [] => true,
    }
}

//! Reads one word: removes its quotes, and finds the commands that run inside it.

use super::lex::{Lexer, MAX_DEPTH, Token, TokenKind, is_arithmetic};
use super::tree::Expansion;

type Substitutions = Vec<Vec<Token>>;

impl Lexer<'_> {
    pub fn word(&mut self) -> Token {
        let start = self.at;
        let mut word = Token::bare(TokenKind::Word, "", start..start);
        loop {
            self.copy_until(&mut word.text, |byte| {
                byte.is_ascii_whitespace()
                    || matches!(byte, b'\\' | b'`' | b'"' | b'$' | b'&'..=b')' | b';' | b'<' | b'>' | b'|')
            });
            let from = self.at;
            match self.rest().as_bytes() {
                [first, ..] if *first == self.escape() => self.escaped(&mut word.text),
                [b'\'', ..] => self.single_quoted(&mut word.text),
                [b'"', ..] => self.double_quoted(&mut word),
                [b'$', b'\'', ..] => self.ansi_quoted(&mut word.text),
                [b'$' | b'`' | b'\\' | 0x0c, ..] => {
                    self.expansion(&mut word.substitutions);
                    self.keep_expansion(&mut word, from, false);
                }
                [b'<' | b'>', b'(', ..] if from == start => {
                    self.substitution(&mut word.substitutions);
                    self.keep_expansion(&mut word, from, false);
                }
                // An array, an extended glob or arithmetic.
                [b'(', ..]
                    if word.text.ends_with(['=', '@', '!', '?', '+', '*'])
                        || from == start && is_arithmetic(self.rest()) =>
                {
                    self.bracketed(b'(', b')', &mut word.substitutions);
                    self.keep_expansion(&mut word, from, false);
                }
                _ => break,
            }
        }
        Token { span: start..self.at, ..word }
    }

    /// Adds what has been passed since `from` to the word, as written. One character alone expands to nothing else.
    fn keep_expansion(&self, word: &mut Token, from: usize, quoted: bool) {
        let start = word.text.len();
        word.text.push_str(&self.source[from..self.at]);
        if self.at > from + 1 {
            word.expansions.push(Expansion { span: from..self.at, in_text: start..word.text.len(), quoted });
        }
    }

    fn copy_until(&mut self, text: &mut String, stops: impl Fn(u8) -> bool) {
        let rest = self.rest();
        let length = rest.bytes().position(stops).unwrap_or(rest.len());
        text.push_str(&rest[..length]);
        self.at += length;
    }

    fn next_character(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|character| self.at += character.len_utf8())
    }

    fn escaped(&mut self, text: &mut String) {
        self.at += if self.rest()[1..].starts_with("\r\n") { 2 } else { 1 };
        text.extend(self.next_character().filter(|&character| character != '\n'));
    }

    fn single_quoted(&mut self, text: &mut String) {
        self.at += 1;
        self.copy_until(text, |byte| byte == b'\'');
        self.broken |= self.next_character().is_none();
        if self.is_powershell() && self.rest().starts_with('\'') {
            text.push('\'');
        }
    }

    fn ansi_quoted(&mut self, text: &mut String) {
        self.at += 2;
        loop {
            self.copy_until(text, |byte| matches!(byte, b'\'' | b'\\'));
            match self.next_character() {
                Some('\\') => match self.next_character() {
                    Some('n') => text.push('\n'),
                    Some('t') => text.push('\t'),
                    Some(character @ ('\'' | '"' | '\\')) => text.push(character),
                    other => text.extend(['\\'].into_iter().chain(other)),
                },
                Some(_) => return,
                None => return self.give_up(),
            }
        }
    }

    fn double_quoted(&mut self, word: &mut Token) {
        self.at += 1;
        loop {
            self.copy_until(&mut word.text, |byte| matches!(byte, b'"' | b'\\' | b'$' | b'`'));
            let from = self.at;
            match self.rest().as_bytes() {
                [] => return self.give_up(),
                [b'"', ..] => return self.at += 1,
                [b'`', ..] if self.is_powershell() => self.escaped(&mut word.text),
                [b'\\', b'"' | b'\\' | b'$' | b'`' | b'\n', ..] if !self.is_powershell() => {
                    self.escaped(&mut word.text)
                }
                _ => {
                    self.expansion(&mut word.substitutions);
                    self.keep_expansion(word, from, true);
                }
            }
        }
    }

    /// Passes the expansion that starts here, or else one ASCII character.
    fn expansion(&mut self, substitutions: &mut Substitutions) {
        match self.rest().as_bytes() {
            [b'$', b'(', ..] if !is_arithmetic(&self.rest()[1..]) => self.substitution(substitutions),
            [b'$', open @ (b'(' | b'{'), ..] => {
                self.at += 1;
                self.bracketed(*open, if *open == b'(' { b')' } else { b'}' }, substitutions);
            }
            [b'`', inside @ ..] => {
                let end = memchr::memchr_iter(b'`', inside).find(|&at| at == 0 || inside[at - 1] != b'\\');
                let Some(length) = end else { return self.give_up() };
                let start = self.at + 1;
                self.at = start + length + 1;
                let tokens = self.within(start..start + length, |lexer| lexer.tokens(false));
                substitutions.extend(Some(tokens).filter(|tokens| !tokens.is_empty()));
            }
            [b'$', b'?' | b'@' | b'*' | b'#' | b'$' | b'!' | b'0'..=b'9', ..] => self.at += 2,
            [b'$', name @ ..] => {
                self.at += 1 + name.iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count();
            }
            _ => self.at += 1,
        }
    }

    fn substitution(&mut self, substitutions: &mut Substitutions) {
        self.at += 2;
        self.depth += 1;
        substitutions.push(self.tokens(true));
        self.depth -= 1;
    }

    fn bracketed(&mut self, open: u8, close: u8, substitutions: &mut Substitutions) {
        self.depth += 1;
        let (mut unclosed, mut inside) = (0, Token::bare(TokenKind::Word, "", 0..0));
        loop {
            match self.rest().bytes().next() {
                _ if self.depth > MAX_DEPTH => break self.give_up(),
                None => break self.give_up(),
                Some(b'\\') => self.escaped(&mut inside.text),
                Some(b'\'') => self.single_quoted(&mut inside.text),
                Some(b'"') => self.double_quoted(&mut inside),
                Some(b'$' | b'`') => self.expansion(substitutions),
                Some(byte) => {
                    self.next_character();
                    unclosed += i64::from(byte == open) - i64::from(byte == close);
                    if unclosed == 0 {
                        break;
                    }
                }
            }
        }
        substitutions.append(&mut inside.substitutions);
        self.depth -= 1;
    }

    /// Finds the substitutions in the body of an unquoted heredoc.
    pub fn expansions(&mut self, substitutions: &mut Substitutions) {
        while let Some(skipped) = memchr::memchr3(b'$', b'`', b'\\', self.rest().as_bytes()) {
            self.at += skipped;
            if self.rest().starts_with('\\') {
                self.at += 1;
                self.next_character();
            } else {
                self.expansion(substitutions);
            }
        }
    }
}

//! Builds the tree of a POSIX shell's line from its tokens. `None` means that they break the grammar.

use super::lex::{MAX_DEPTH, Token, TokenKind};
use super::tree::{Chain, Joint, Link, List, Node, RawWord, Redirection, Stage};

const CLOSING_KEYWORDS: [&str; 8] = ["then", "elif", "else", "fi", "do", "done", "esac", "}"];
const CLOSING_OPERATORS: [&str; 4] = [")", ";;", ";&", ";;&"];

pub fn list_of(tokens: &[Token]) -> Option<List> {
    let mut parser = Parser { rest: tokens, depth: 0 };
    parser.list().filter(|_| parser.rest.is_empty())
}

struct Parser<'a> {
    rest: &'a [Token],
    depth: usize,
}

impl<'a> Parser<'a> {
    /// The operator or keyword that comes next.
    fn sign(&self) -> Option<&'a str> {
        self.rest.first()?.sign()
    }

    fn next(&mut self) -> Option<&'a Token> {
        self.rest.split_off_first()
    }

    fn take(&mut self, sign: &str) -> bool {
        self.sign() == Some(sign) && self.next().is_some()
    }

    fn expect(&mut self, sign: &str) -> Option<()> {
        self.take(sign).then_some(())
    }

    fn skip_newlines(&mut self) {
        while self.take("\n") {}
    }

    fn word(&mut self) -> Option<RawWord> {
        self.rest.first().filter(|token| token.kind == TokenKind::Word)?;
        self.next()?.word(list_of)
    }

    fn is_at_word(&self, text: Option<&str>) -> bool {
        let is_wanted = |token: &Token| token.kind == TokenKind::Word && text.is_none_or(|text| token.text == text);
        self.rest.first().is_some_and(is_wanted)
    }

    fn is_at_end_of_list(&self) -> bool {
        let closes = |sign| CLOSING_KEYWORDS.contains(&sign) || CLOSING_OPERATORS.contains(&sign);
        self.rest.is_empty() || self.sign().is_some_and(closes)
    }

    fn list(&mut self) -> Option<List> {
        let mut list = List::new();
        self.skip_newlines();
        while !self.is_at_end_of_list() {
            let links = self.links()?;
            let background = self.take("&");
            let is_ended = background || self.take(";") || self.take("\n") || self.is_at_end_of_list();
            is_ended.then(|| list.push(Chain { links, background }))?;
            self.skip_newlines();
        }
        Some(list)
    }

    fn list_until(&mut self, closer: &str) -> Option<List> {
        self.list().filter(|_| self.take(closer))
    }

    fn links(&mut self) -> Option<Vec<Link>> {
        let mut links = vec![self.link(Joint::Sequence)?];
        loop {
            let joint = match self.sign() {
                Some("&&") => Joint::And,
                Some("||") => Joint::Or,
                _ => return Some(links),
            };
            self.next();
            self.skip_newlines();
            links.push(self.link(joint)?);
        }
    }

    fn link(&mut self, joint: Joint) -> Option<Link> {
        let mut link = Link { joint, negated: self.take("!"), stages: Vec::new() };
        let times_a_subshell = self.is_at_word(Some("time")) && self.rest.get(1).and_then(Token::sign) == Some("(");
        if times_a_subshell {
            self.next();
        }
        loop {
            let stage = self.stage()?;
            let pipes_errors = self.take("|&");
            link.stages.push(Stage { pipes_errors, ..stage });
            if !pipes_errors && !self.take("|") {
                return Some(link);
            }
            self.skip_newlines();
        }
    }

    fn stage(&mut self) -> Option<Stage> {
        let defines_function = self.is_at_word(None) && self.rest.get(1).and_then(Token::sign) == Some("(");
        if self.sign().is_none() && !defines_function {
            return self.simple();
        }
        let node = self.nested(|parser| if defines_function { parser.function() } else { parser.compound() })?;
        let mut redirects = Vec::new();
        while let Some(redirect) = self.redirect() {
            redirects.push(redirect?);
        }
        Some(Stage { node, redirects, pipes_errors: false })
    }

    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Option<Node>) -> Option<Node> {
        self.depth += 1;
        let node = if self.depth > MAX_DEPTH { None } else { read(self) };
        self.depth -= 1;
        node
    }

    /// The outer `None` says that no redirect comes next.
    fn redirect(&mut self) -> Option<Option<Redirection>> {
        self.rest.first().filter(|token| matches!(token.kind, TokenKind::Redirect { .. }))?;
        Some(self.next()?.redirect(list_of))
    }

    fn simple(&mut self) -> Option<Stage> {
        let (mut words, mut redirects) = (Vec::new(), Vec::new());
        while !self.rest.is_empty() && self.sign().is_none() {
            match self.redirect() {
                Some(redirect) => redirects.push(redirect?),
                None => words.push(self.word()?),
            }
        }
        let is_empty = words.is_empty() && redirects.is_empty();
        (!is_empty).then_some(Stage { node: Node::Simple(words), redirects, pipes_errors: false })
    }

    fn compound(&mut self) -> Option<Node> {
        match self.next()?.sign()? {
            "{" => self.list_until("}").map(Node::Group),
            "(" => self.list_until(")").map(Node::Subshell),
            "if" => self.branches(),
            "while" | "until" => Some(Node::Loop { condition: self.list_until("do")?, body: self.list_until("done")? }),
            "for" => self.for_loop(),
            "case" => self.case(),
            "function" => self.function(),
            _ => None,
        }
    }

    /// What follows `if` or `elif`.
    fn branches(&mut self) -> Option<Node> {
        let (condition, then) = (self.list_until("then")?, self.list()?);
        let otherwise = match self.next()?.sign()? {
            "fi" => List::new(),
            "else" => self.list_until("fi")?,
            "elif" => {
                let stage = Stage { node: self.nested(Self::branches)?, redirects: Vec::new(), pipes_errors: false };
                vec![Chain { links: vec![Link { stages: vec![stage], ..Link::default() }], background: false }]
            }
            _ => return None,
        };
        Some(Node::If { condition, then, otherwise })
    }

    fn for_loop(&mut self) -> Option<Node> {
        let (variable, mut values) = (self.word()?.text, Vec::new());
        if self.is_at_word(Some("in")) {
            self.next();
            while self.is_at_word(None) {
                values.push(self.word()?);
            }
        }
        self.take(";");
        self.skip_newlines();
        self.expect("do")?;
        Some(Node::For { variable, values, body: self.list_until("done")? })
    }

    fn case(&mut self) -> Option<Node> {
        let (subject, mut branches) = (self.word()?, Vec::new());
        self.word().filter(|word| word.text == "in")?;
        loop {
            self.skip_newlines();
            if self.take("esac") {
                return Some(Node::Case { subject, branches });
            }
            // The patterns run nothing.
            while self.next()?.sign() != Some(")") {}
            branches.push(self.list()?);
            if self.sign().is_some_and(|sign| sign.starts_with(';')) {
                self.next();
            }
        }
    }

    fn function(&mut self) -> Option<Node> {
        let name = self.word()?.text;
        if self.take("(") {
            self.expect(")")?;
        }
        self.skip_newlines();
        self.sign()?;
        Some(Node::Function { name, body: Box::new(self.stage()?) })
    }
}

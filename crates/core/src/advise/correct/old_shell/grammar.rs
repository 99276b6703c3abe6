//! Flattens a command line's syntax tree into parts, noting what the surroundings of each hide.

use std::sync::Arc;

use brush_parser::ast::{self, AndOr, Command, CommandPrefixOrSuffixItem as Item, CompoundCommand as Compound};
use brush_parser::{ParserOptions, SourcePosition, SourceSpan};

use super::lex::{Lexer, MAX_DEPTH, Token, TokenKind};
use super::part::Setting;
use super::{Effect, Joint, Part, Script, among, powershell};

/// The grammar reads the last branch of a `case` twice, so nested ones cost exponential time.
const MAX_CASES: usize = 6;

pub fn script(source: &str) -> Script {
    let mut builder = Builder::new(source);
    builder.text(0..source.len(), &Setting::default());
    builder.finish()
}

pub struct Builder<'a> {
    pub source: &'a str,
    pub script: Script,
    /// How the next part is joined.
    pub joint: Joint,
    pub errexit: bool,
    pub pipefail: bool,
    /// How many `bash -c` strings are open.
    pub shells: usize,
}

impl<'a> Builder<'a> {
    pub fn new(source: &'a str) -> Self {
        let script = Script { understood: true, ..Script::default() };
        Self { source, script, joint: Joint::Sequence, errexit: false, pipefail: false, shells: 0 }
    }

    pub fn finish(mut self) -> Script {
        if !self.script.understood {
            self.script.parts.iter_mut().for_each(|part| part.effect = Effect::Writes);
        }
        self.script
    }

    pub fn text(&mut self, range: std::ops::Range<usize>, setting: &Setting) {
        let source = &self.source[..range.end];
        let mut lexer = Lexer::new(source, range.start, false);
        let mut tokens = lexer.tokens(false);
        if powershell::is_powershell(source, &tokens) {
            self.script.powershell = true;
            lexer = Lexer::new(source, range.start, true);
            tokens = lexer.tokens(false);
        }
        self.script.understood &= !lexer.broken;
        self.tokens(&tokens, setting);
    }

    pub fn tokens(&mut self, tokens: &[Token], setting: &Setting) {
        if self.script.powershell {
            let block = |token: &Token| {
                matches!(token.kind, TokenKind::Keyword | TokenKind::Operator("(" | ")"))
                    || self.source[token.word.span.clone()].starts_with(['{', '@', '['])
            };
            self.script.understood &= !tokens.iter().any(block);
            self.split(tokens, setting);
        } else if let Some(program) = tree(tokens) {
            let items: Vec<_> = program.complete_commands.into_iter().flat_map(|list| list.0).collect();
            self.list(&ast::CompoundList(items), tokens, setting);
        } else {
            self.script.understood = false;
            self.split(tokens, setting);
        }
    }

    /// Without a grammar: whatever stands between two operators is a part.
    fn split(&mut self, tokens: &[Token], setting: &Setting) {
        let separates = |token: &Token| matches!(token.kind, TokenKind::Operator(_) | TokenKind::Keyword);
        let hides = |token: &Token| separates(token) && token.kind != TokenKind::Operator("&&");
        let last_word = tokens.iter().rposition(|token| !separates(token)).unwrap_or(0);
        let last_hiding = tokens[..last_word].iter().rposition(hides).unwrap_or(0);
        let mut seen = 0;
        for run in tokens.split_inclusive(separates) {
            let command: Vec<&Token> = run.iter().filter(|token| !separates(token)).collect();
            seen += run.len();
            let hidden = seen <= last_hiding + 1 && last_hiding > 0;
            self.simple(&command, &Setting { masked: setting.masked || hidden, ..setting.clone() });
            let Some(last) = run.last() else { continue };
            self.script.polls |= among(&last.word.text, "while until");
            match last.kind {
                TokenKind::Operator("&&") => self.joint = Joint::And,
                TokenKind::Operator("||") => self.joint = Joint::Or,
                TokenKind::Operator("|" | "|&") => self.joint = Joint::Pipe,
                _ => {}
            }
        }
    }

    fn list(&mut self, list: &ast::CompoundList, tokens: &[Token], outer: &Setting) {
        for (index, ast::CompoundListItem(chain, separator)) in list.0.iter().enumerate() {
            let last = index + 1 == list.0.len();
            let background = matches!(separator, ast::SeparatorOperator::Async);
            let last_or = chain.additional.iter().rposition(|link| matches!(link, AndOr::Or(_))).map(|at| at + 1);
            for (position, (operator, pipeline)) in chain.iter().enumerate() {
                if position > 0 {
                    self.joint = if matches!(operator, ast::PipelineOperator::And) { Joint::And } else { Joint::Or };
                }
                // `set -e` stops only for the last command of a chain.
                let ends_line = !background && (last || self.errexit && position == chain.additional.len());
                let proven = ends_line && (last || position == 0) && last_or.is_none_or(|or| position > or);
                let mut setting = outer.clone();
                setting.background |= background;
                setting.masked |= !proven || pipeline.bang;
                setting.overruled |= !ends_line || last_or.is_some_and(|or| position < or);
                self.pipeline(&pipeline.seq, tokens, &setting);
            }
        }
    }

    fn pipeline(&mut self, commands: &[Command], tokens: &[Token], outer: &Setting) {
        let last_filter = commands.iter().rposition(|command| !passes_all_on(command, tokens)).unwrap_or(0);
        for (index, command) in commands.iter().enumerate() {
            let mut setting = outer.clone();
            if index > 0 {
                self.joint = Joint::Pipe;
            }
            if index + 1 < commands.len() {
                setting.masked |= !self.pipefail;
                setting.overruled |= !self.pipefail;
                setting.stdout_lost |= index < last_filter;
            }
            match command {
                Command::Simple(simple) => {
                    setting.stderr_follows = items(simple).any(|item| token_of_item(item, tokens).is_none());
                    self.simple(
                        &items(simple).filter_map(|item| token_of_item(item, tokens)).collect::<Vec<_>>(),
                        &setting,
                    );
                }
                Command::Compound(compound, redirects) => {
                    for redirect in redirects.iter().flat_map(|list| &list.0) {
                        match token_of_redirect(redirect, tokens) {
                            Some(token) => {
                                setting.redirect(token);
                                self.substitutions(token, &setting);
                            }
                            None => setting.stderr_lost = setting.stdout_lost,
                        }
                    }
                    self.compound(compound, tokens, &setting);
                }
                Command::Function(function) => self.compound(&function.body.0, tokens, &setting.aside()),
                Command::ExtendedTest(..) => self.script.understood = false,
            }
        }
    }

    fn compound(&mut self, compound: &Compound, tokens: &[Token], setting: &Setting) {
        // A branch or a loop's body may never have run.
        let body = Setting { masked: true, ..setting.clone() };
        match compound {
            Compound::BraceGroup(group) => self.list(&group.list, tokens, setting),
            Compound::Subshell(subshell) => {
                let options = (self.errexit, self.pipefail);
                self.list(&subshell.list, tokens, setting);
                (self.errexit, self.pipefail) = options;
            }
            Compound::ForClause(clause) => {
                for token in clause.values.iter().flatten().filter_map(|value| token_of(value, tokens)) {
                    self.substitutions(token, setting);
                }
                self.list(&clause.body.list, tokens, &body);
            }
            Compound::CaseClause(clause) => {
                token_of(&clause.value, tokens).into_iter().for_each(|token| self.substitutions(token, setting));
                clause.cases.iter().flat_map(|case| &case.cmd).for_each(|list| self.list(list, tokens, &body));
            }
            Compound::IfClause(clause) => {
                self.list(&clause.condition, tokens, &setting.aside());
                self.list(&clause.then, tokens, &body);
                for branch in clause.elses.iter().flatten() {
                    branch.condition.iter().for_each(|condition| self.list(condition, tokens, &setting.aside()));
                    self.list(&branch.body, tokens, &body);
                }
            }
            Compound::WhileClause(clause) | Compound::UntilClause(clause) => {
                let first = self.script.parts.len();
                self.list(&clause.0, tokens, &setting.aside());
                self.script.polls |= self.script.parts.get(first).map(Part::program) != Some("read");
                self.list(&clause.1.list, tokens, &body);
            }
            Compound::Arithmetic(_) | Compound::ArithmeticForClause(_) | Compound::Coprocess(_) => {
                self.script.understood = false;
            }
        }
    }

    pub fn substitutions(&mut self, token: &Token, setting: &Setting) {
        token.substitutions.iter().for_each(|tokens| self.tokens(tokens, &setting.aside()));
    }
}

/// The grammar sees only keywords and operators. Each word is a placeholder whose position is its token's index.
fn tree(tokens: &[Token]) -> Option<ast::Program> {
    use brush_parser::Token::{Operator, Word};
    if !within_limits(tokens) {
        return None;
    }
    let mut outline = Vec::with_capacity(tokens.len() + 2);
    for (index, token) in tokens.iter().enumerate() {
        let position = Arc::new(SourcePosition { index, line: 1, column: 1 });
        let span = SourceSpan { start: position.clone(), end: position };
        let opens = |keyword: &Token| keyword.kind == TokenKind::Keyword && among(&keyword.word.text, "for case");
        let text = match token.kind {
            TokenKind::Operator(operator) => {
                outline.push(Operator(operator.to_owned(), span));
                continue;
            }
            TokenKind::Redirect { .. } => {
                outline.push(Operator(">".to_owned(), span.clone()));
                "w"
            }
            TokenKind::Keyword => &token.word.text,
            TokenKind::Word if index >= 2 && opens(&tokens[index - 2]) && among(&token.word.text, "in do") => {
                &token.word.text
            }
            TokenKind::Word => "w",
        };
        outline.push(Word(text.to_owned(), span));
    }
    brush_parser::parse_tokens(&outline, &ParserOptions::default()).ok()
}

/// Keeps the recursive grammar off the end of the stack.
fn within_limits(tokens: &[Token]) -> bool {
    let (mut closers, mut cases) = (Vec::new(), 0);
    tokens.iter().all(|token| {
        let text = match token.kind {
            TokenKind::Operator(operator) => operator,
            TokenKind::Keyword => &token.word.text,
            _ => return true,
        };
        match text {
            "(" => closers.push(")"),
            "{" => closers.push("}"),
            "if" => closers.push("fi"),
            "for" | "while" | "until" => closers.push("done"),
            "case" => {
                cases += 1;
                closers.push("esac");
            }
            _ => drop(closers.pop_if(|closer| *closer == text)),
        }
        closers.len() <= MAX_DEPTH && cases <= MAX_CASES
    })
}

fn items(simple: &ast::SimpleCommand) -> impl Iterator<Item = Result<&ast::Word, &Item>> {
    let before = simple.prefix.iter().flat_map(|prefix| &prefix.0).map(Err);
    before.chain(simple.word_or_name.iter().map(Ok)).chain(simple.suffix.iter().flat_map(|suffix| &suffix.0).map(Err))
}

fn token_of<'t>(word: &ast::Word, tokens: &'t [Token]) -> Option<&'t Token> {
    tokens.get(word.loc.as_ref()?.start.index)
}

fn token_of_item<'t>(item: Result<&ast::Word, &Item>, tokens: &'t [Token]) -> Option<&'t Token> {
    match item {
        Ok(word) | Err(Item::Word(word)) => token_of(word, tokens),
        Err(Item::IoRedirect(redirect)) => token_of_redirect(redirect, tokens),
        Err(_) => None,
    }
}

/// None for the `2>&1` that the grammar adds for `|&`.
fn token_of_redirect<'t>(redirect: &ast::IoRedirect, tokens: &'t [Token]) -> Option<&'t Token> {
    match redirect {
        ast::IoRedirect::File(_, _, ast::IoFileRedirectTarget::Filename(word)) => token_of(word, tokens),
        _ => None,
    }
}

/// Whether an error that is piped into this command would still be seen.
fn passes_all_on(command: &Command, tokens: &[Token]) -> bool {
    let Command::Simple(simple) = command else { return false };
    let mut own = items(simple).filter_map(|item| token_of_item(item, tokens));
    own.next().is_some_and(|first| among(&first.word.text, "tail head tee cat less more sort uniq nl tac cut tr"))
        && own.all(|token| token.kind == TokenKind::Word)
}

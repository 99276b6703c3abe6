//! Builds a flat tree with no grammar: whatever stands between two operators is a command.
//!
//! This reads the plain lines of PowerShell, and makes the best of any line that the grammar refuses.

use super::lex::{Token, TokenKind};
use super::tree::{Chain, Joint, Link, List, Node, RawWord, Stage};

pub fn list_of(tokens: &[Token]) -> List {
    let (mut list, mut joint) = (List::new(), Joint::Sequence);
    for run in tokens.split_inclusive(|token| token.sign().is_some()) {
        let words: Vec<RawWord> = run.iter().filter(|token| token.kind == TokenKind::Word).map(word_of).collect();
        let redirects: Vec<_> = run.iter().filter_map(|token| token.redirect(inner_list)).collect();
        if !words.is_empty() || !redirects.is_empty() {
            let stage = Stage { node: Node::Simple(words), redirects, pipes_errors: false };
            append(&mut list, std::mem::take(&mut joint), stage);
        }
        joint = match run.last().and_then(Token::sign) {
            Some("&&") => Joint::And,
            Some("||") => Joint::Or,
            Some("|" | "|&") => Joint::Pipe,
            _ => joint,
        };
    }
    list
}

pub fn word_of(token: &Token) -> RawWord {
    token.word(inner_list).unwrap_or_default()
}

#[allow(clippy::unnecessary_wraps, reason = "it stands in for the grammar, which may refuse")]
fn inner_list(tokens: &[Token]) -> Option<List> {
    Some(list_of(tokens))
}

fn append(list: &mut List, joint: Joint, stage: Stage) {
    if joint == Joint::Sequence || list.is_empty() {
        list.push(Chain::default());
    }
    let last = list.len() - 1;
    let links = &mut list[last].links;
    match links.last_mut() {
        Some(pipeline) if joint == Joint::Pipe => pipeline.stages.push(stage),
        Some(_) => links.push(Link { joint, negated: false, stages: vec![stage] }),
        None => links.push(Link { stages: vec![stage], ..Link::default() }),
    }
}

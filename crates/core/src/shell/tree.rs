//! The syntax tree of a command line. Every span counts bytes from the start of the line.

use std::ops::Range;

/// Chains that run one after another.
pub type List = Vec<Chain>;

/// Pipelines joined by `&&` and `||`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chain {
    pub links: Vec<Link>,
    pub background: bool,
}

/// One pipeline of a chain.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Link {
    pub joint: Joint,
    /// It starts with `!`.
    pub negated: bool,
    pub stages: Vec<Stage>,
}

/// How a command follows the one before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Joint {
    #[default]
    Sequence,
    And,
    Or,
    Pipe,
}

/// One command of a pipeline.
#[derive(Clone, Debug, PartialEq)]
pub struct Stage {
    pub node: Node,
    pub redirects: Vec<Redirection>,
    /// It is followed by `|&`.
    pub pipes_errors: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Simple(Vec<RawWord>),
    Group(List),
    Subshell(List),
    If {
        condition: List,
        then: List,
        otherwise: List,
    },
    /// `while` or `until`.
    Loop {
        condition: List,
        body: List,
    },
    For {
        variable: String,
        values: Vec<RawWord>,
        body: List,
    },
    Case {
        subject: RawWord,
        branches: Vec<List>,
    },
    Function {
        name: String,
        body: Box<Stage>,
    },
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct RawWord {
    /// Without its quotes. Expansions stay as written.
    pub text: String,
    pub span: Range<usize>,
    pub expansions: Vec<Expansion>,
    /// The commands that run inside it.
    pub substitutions: Vec<List>,
}

/// A piece of a word that the shell replaces: a variable, a substitution or arithmetic.
#[derive(Clone, Debug, PartialEq)]
pub struct Expansion {
    pub span: Range<usize>,
    /// Where it stands in the word's text.
    pub in_text: Range<usize>,
    /// It is inside double quotes, so its value stays one word.
    pub quoted: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Redirection {
    pub descriptor: Option<u8>,
    pub operator: &'static str,
    pub target: RawWord,
    /// The body of a heredoc.
    pub body: Option<Range<usize>>,
}

//! Makes a part out of the tokens of one simple command.

use super::grammar::Builder;
use super::lex::{Token, TokenKind};
use super::{Effect, Joint, Part, Redirect, Risk, Word, among, effect, risk, wrappers};

const MAX_SHELLS: usize = 3;

/// What a command inherits from the constructs around it.
#[derive(Clone, Default)]
pub struct Setting {
    pub masked: bool,
    /// Its exit code cannot become the line's.
    pub overruled: bool,
    pub background: bool,
    pub stdout_lost: bool,
    pub stderr_lost: bool,
    /// It is piped with `|&`.
    pub stderr_follows: bool,
    pub redirects: Vec<Redirect>,
    pub risk: Risk,
}

impl Setting {
    /// For a command whose exit code nobody outside sees.
    pub fn aside(&self) -> Self {
        Self { masked: true, overruled: true, ..self.clone() }
    }

    pub fn redirect(&mut self, token: &Token) {
        let TokenKind::Redirect { descriptor, operator, .. } = token.kind else { return };
        let target = token.word.text.as_str();
        let writes = operator.contains('>');
        let lost = match (operator, target) {
            (">&", "1") | (_, "/dev/stdout") => self.stdout_lost,
            (">&", "2") | (_, "/dev/stderr") => self.stderr_lost,
            _ => !target.starts_with(">("),
        };
        if writes && descriptor.is_none_or(|descriptor| descriptor == 1) {
            self.stdout_lost = lost;
        }
        let duplicates = operator.ends_with('&') && target.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
        if writes && (descriptor == Some(2) || descriptor.is_none() && operator.contains('&') && !duplicates) {
            self.stderr_lost = lost;
        }
        let device = among(target, "/dev/null /dev/stdout /dev/stderr /dev/stdin /dev/tty $null NUL nul");
        // Every part in a group gets a copy, so the list is kept short.
        let room = self.redirects.len() < 16 && target.len() < 512;
        if !(duplicates || device || operator.starts_with("<<") || target.starts_with(">(") || target.starts_with("<("))
        {
            let file =
                if room { token.word.clone() } else { Word { text: "*".to_owned(), span: token.word.span.clone() } };
            self.redirects.truncate(16);
            self.redirects.push(Redirect { file, writes });
        }
    }
}

impl Builder<'_> {
    pub fn simple(&mut self, tokens: &[&Token], outer: &Setting) {
        let Some(first) = tokens.first() else { return };
        let mut setting = outer.clone();
        tokens.iter().for_each(|token| setting.redirect(token));
        if std::mem::take(&mut setting.stderr_follows) {
            setting.stderr_lost = setting.stdout_lost;
        }
        let words: Vec<Word> =
            tokens.iter().filter(|token| token.kind == TokenKind::Word).map(|token| token.word.clone()).collect();
        let start = words.first().unwrap_or(&first.word).span.start;
        let mut part = Part {
            span: start..words.last().map_or(start, |word| word.span.end),
            program_at: wrappers::program_at(&words, self.source),
            words,
            joint: self.joint,
            masked: setting.masked,
            muted: setting.stderr_lost,
            background: setting.background,
            effect: Effect::Writes,
            written: Vec::new(),
            stdin_text: tokens.iter().rev().find_map(|token| match &token.kind {
                TokenKind::Redirect { body, .. } => body.clone(),
                _ => None,
            }),
            redirects: setting.redirects.clone(),
            in_quotes: self.shells > 0,
            decides: !setting.overruled,
            inner: self.inner_parts(tokens),
            ambient_risk: setting.risk,
        };
        let mut own_effect = None;
        if let Some(code) = shell_code(&part).filter(|_| self.shells < MAX_SHELLS) {
            let inside = code.span.start + 1..code.span.end - 1;
            if part.inner.is_empty() && self.source.get(inside.clone()) == Some(&code.text) {
                return self.open_shell(inside, &part, Setting { risk: part.risk(), ..setting });
            }
            let mut builder = Builder::new(&code.text);
            builder.shells = self.shells + 1;
            builder.text(0..code.text.len(), &Setting::default());
            let script = builder.finish();
            self.script.polls |= script.polls;
            own_effect = Some(if script.understood { Effect::Reads } else { Effect::Writes });
            part.inner.extend(script.parts);
        }
        effect::settle(&mut part, own_effect, self.script.powershell);
        let feeder = self.script.parts.last().filter(|_| part.joint == Joint::Pipe);
        let stdin = part.stdin_text.clone().map_or("", |body| &self.source[body]);
        part.ambient_risk = part.ambient_risk.max(risk::of_input(&part, feeder, stdin));
        if part.program() == "set" {
            self.set_options(part.arguments());
        }
        self.joint = Joint::Sequence;
        self.script.parts.push(part);
    }

    fn inner_parts(&mut self, tokens: &[&Token]) -> Vec<Part> {
        let outer = (std::mem::take(&mut self.script.parts), std::mem::take(&mut self.joint));
        tokens.iter().for_each(|token| self.substitutions(token, &Setting::default()));
        self.joint = outer.1;
        std::mem::replace(&mut self.script.parts, outer.0)
    }

    fn open_shell(&mut self, code: std::ops::Range<usize>, shell: &Part, setting: Setting) {
        let options = (std::mem::take(&mut self.errexit), std::mem::take(&mut self.pipefail));
        self.set_options(shell.arguments());
        self.shells += 1;
        self.text(code, &setting);
        self.shells -= 1;
        (self.errexit, self.pipefail) = options;
    }

    fn set_options(&mut self, arguments: &[Word]) {
        let mut on = true;
        for text in arguments.iter().map(|word| word.text.as_str()) {
            if text.starts_with(['-', '+']) && !text.starts_with("--") {
                on = text.starts_with('-');
                self.errexit = if text.contains('e') { on } else { self.errexit };
            } else if text == "pipefail" {
                self.pipefail = on;
            } else if text == "errexit" {
                self.errexit = on;
            }
        }
    }
}

/// The code that `bash -c` or its like is given.
fn shell_code(part: &Part) -> Option<&Word> {
    let arguments = part.arguments();
    let flag = match part.program() {
        "bash" | "sh" | "zsh" | "dash" | "ksh" => arguments
            .iter()
            .take_while(|word| word.text.starts_with('-') || word.text == "pipefail")
            .position(|word| word.text.ends_with('c') && !word.text.starts_with("--")),
        "pwsh" | "powershell" => arguments.iter().position(|word| among(&word.text, "-c -Command -command")),
        _ => None,
    }?;
    arguments.get(flag + 1).filter(|code| flag + 2 == arguments.len() && !code.text.is_empty())
}

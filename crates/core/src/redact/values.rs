//! Where a value starts and ends, quoted or bare.

use super::bytes::{
    ahead, before, behind, byte, is_alphanumeric, is_blank, is_line_end, is_quote, is_word, rest, skip, skip_back,
};
use super::{MARK, Span};

/// How much of a value is read before it is accepted. Only an accepted one is read to its end.
pub const PROBE: usize = 160;

pub struct Assigned {
    /// Without the quotes.
    pub span: Span,
    pub quoted: bool,
}

impl Assigned {
    /// The value at `at`. A bare one is cut off after [`PROBE`] bytes.
    pub fn at(text: &[u8], at: usize) -> Self {
        match Quote::at(text, at) {
            Some(quote) => match quote.end(text) {
                Some(end) => Self { span: quote.inside..end, quoted: true },
                None => Self::bare(text, quote.inside),
            },
            None => Self::bare(text, at),
        }
    }

    pub fn bare(text: &[u8], at: usize) -> Self {
        let at = at.min(text.len());
        Self { span: at..bare_end(text, at, at + PROBE), quoted: false }
    }

    /// The part to judge.
    pub fn probe<'a>(&self, text: &'a [u8]) -> &'a [u8] {
        ahead(text, self.span.start, self.span.len().min(PROBE))
    }

    pub fn whole(&self, text: &[u8]) -> Span {
        if self.quoted { self.span.clone() } else { self.span.start..bare_end(text, self.span.start, text.len()) }
    }
}

pub struct Quote {
    sign: u8,
    /// How many backslashes escape it: one inside a JSON string, three inside two.
    depth: usize,
    pub inside: usize,
}

impl Quote {
    /// The opening quote at `at`, with any prefix such as the `b` of `b'…'`.
    pub fn at(text: &[u8], at: usize) -> Option<Self> {
        let prefix = match rest(text, at) {
            [b'r', b'#', b'"', ..] => 2,
            [b'b' | b'r' | b'u' | b'f' | b'N' | b'@' | b'$', b'"' | b'\'', ..] => 1,
            _ => 0,
        };
        let depth = skip(ahead(text, at + prefix, 8), 0, |byte| byte == b'\\');
        let position = at + prefix + depth;
        let sign = byte(text, position);
        let tripled = ahead(text, position, 3) == [sign; 3];
        is_quote(sign).then_some(Self { sign, depth, inside: position + if tripled { 3 } else { 1 } })
    }

    /// Where the quoted text ends, if it does on this line.
    pub fn end(&self, text: &[u8]) -> Option<usize> {
        let mut at = self.inside;
        loop {
            at += memchr::memchr2(self.sign, b'\n', rest(text, at))?;
            if text[at] == b'\n' {
                return None;
            }
            let backslashes = at - skip_back(text, at, |byte| byte == b'\\').max(self.inside);
            // SQL and YAML double a quote to escape it.
            let doubled = at > self.inside && byte(text, at + 1) == self.sign && is_alphanumeric(byte(text, at + 2));
            if doubled {
                at += 1;
            } else if backslashes % (2 * self.depth + 2) == self.depth {
                return Some(at - self.depth);
            } else if backslashes < self.depth {
                return None;
            }
            at += 1;
        }
    }
}

/// Passwords hold any sign, so a sign ends the value only where what follows shows it to be syntax.
fn bare_end(text: &[u8], start: usize, limit: usize) -> usize {
    let (mut at, mut open) = (start, 0);
    while at < limit.min(text.len()) {
        let next = byte(text, at + 1);
        let ends = match text[at] {
            sign if sign <= b' ' || is_quote(sign) => true,
            b'\\' => next <= b' ' || is_quote(next) || b"\\nrtu".contains(&next),
            b'$' => at > start && matches!(next, b'(' | b'{'),
            b'(' | b'[' | b'{' => {
                open += 1;
                false
            }
            b')' | b']' | b'}' if open > 0 => {
                open -= 1;
                false
            }
            b'>' if text[start] == b'<' => return at + 1,
            b'<' if at == start => false,
            b')' | b']' | b'}' | b'<' => !is_alphanumeric(next),
            b'&' | b';' | b',' | b'|' | b'>' => starts_next_item(rest(text, at + 1)),
            b'.' | b':' => next <= b' ' && at > start && text[at - 1] != b'.',
            b'#' => at > start && text[..start].ends_with(b"=") && is_in_address(text, start),
            b'?' => next.is_ascii_lowercase() && byte(text, skip(ahead(text, 0, at + 32), at + 1, is_word)) == b'=',
            b'%' => rest(text, at).starts_with(b"%26") && text[..start].ends_with(b"%3D"),
            _ => false,
        };
        if ends {
            break;
        }
        at += 1;
    }
    at
}

/// Whether the value at `start` is a query's, so that `#` starts the fragment.
fn is_in_address(text: &[u8], start: usize) -> bool {
    let name = behind(text, start - 1, 48);
    matches!(before(name, skip_back(name, name.len(), is_word)), b'?' | b'&')
}

/// Whether another setting or command starts here, or nothing.
fn starts_next_item(text: &[u8]) -> bool {
    let text = ahead(text, 0, 48);
    let word = &text[..skip(text, 0, |byte| is_word(byte) || byte == b'.')];
    match byte(text, word.len()) {
        sign if word.is_empty() => !b"!@#%^*+=?~".contains(&sign) || text.starts_with(MARK.as_bytes()),
        b'=' | b':' | b'[' | b'/' => true,
        sign if is_blank(sign) || is_line_end(sign) || is_quote(sign) || b";&".contains(&sign) => {
            word.iter().skip(1).all(|byte| byte.is_ascii_lowercase() || *byte == b'.') && word.len() >= 2
        }
        _ => false,
    }
}

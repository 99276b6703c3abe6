//! Weighs a name, its link and its value: the less the first two say, the more the value has to look like a secret.

use super::bytes::{
    before, byte, contains, ends_with, has_any, is_alphanumeric, is_blank, is_line_end, is_one_of, is_word,
    previous_word, rest, skip, skip_back,
};
use super::judge::{
    digits, has_digit, is_expression, is_generated, is_identifier, is_location, is_ordinary, is_placeholder, is_random,
    is_sentence, is_technical, is_uuid, is_varied, is_version,
};
use super::links::Link;
use super::names::NameKind;
use super::values::Assigned;
use super::{MARK, Span};

pub struct Suspect<'a> {
    pub text: &'a [u8],
    pub name: Span,
    pub kind: NameKind,
    pub link: Link,
    pub value: &'a Assigned,
}

impl Suspect<'_> {
    pub fn is_secret(&self) -> bool {
        let (name, value) = (self.name(), self.value());
        if value.is_empty() {
            return false;
        }
        let generated = is_generated(value);
        let looks_the_part = match (self.kind, self.link) {
            (NameKind::Remote, Link::Query) => generated && value.len() >= 12,
            (NameKind::Remote, Link::Tight) if ends_with(name, "signature") || is_one_of(name, "sig session sid") => {
                generated && value.len() >= 20 && !is_uuid(value)
            }
            (NameKind::Remote, Link::Mention) => false,
            (NameKind::Remote, _) => {
                value.len() >= 20 && is_random(value) && !ends_with(name, "code") && value[0] != b'_'
            }
            (NameKind::Doubtful, Link::Mention) => value.len() >= 20 && is_random(value),
            (NameKind::Doubtful, _) => generated && is_one_piece(value),
            (NameKind::Password, Link::Mention) => generated || value.len() >= 6 && is_chosen(value),
            (_, Link::Mention) => generated && is_one_piece(value),
            (NameKind::Password, _) => generated || self.is_password(),
            _ => generated || self.is_token(),
        };
        looks_the_part && !self.is_stand_in() && !self.is_syntax(generated)
    }

    fn name(&self) -> &[u8] {
        &self.text[self.name.clone()]
    }

    fn value(&self) -> &[u8] {
        self.value.probe(self.text)
    }

    /// The value says where the secret is, or something about it.
    fn is_stand_in(&self) -> bool {
        let value = self.value();
        is_placeholder(value)
            || is_location(value)
            || is_version(value)
            || is_ordinary(value)
            || is_sentence(value)
            || value.starts_with(b"-----")
            || [&b"id="[..], b"type="].iter().any(|field| value.starts_with(field)) && self.name() == b"--secret"
            || value.eq_ignore_ascii_case(self.name())
    }

    /// The value is code, or the next flag.
    fn is_syntax(&self, generated: bool) -> bool {
        let value = self.value();
        if !self.value.quoted {
            return self.declares_a_type()
                || is_expression(value)
                || !generated && (value[0] == b'-' || value.starts_with(MARK.as_bytes()));
        }
        // The quote may be the end of a string, as in `"password=" + x + "…"`.
        let after = rest(self.text, self.value.span.end + 1);
        let word_follows = is_alphanumeric(byte(after, 0)) || after.starts_with(MARK.as_bytes());
        let between_strings = b",);+".contains(&value[0]) || word_follows;
        let runs_command = before(self.text, self.value.span.start) == b'`';
        !generated && (between_strings || runs_command)
            || value[0] == b' '
            || value.starts_with(b"\\n")
            || contains(value, "${")
            || contains(value, "$(")
            || value.contains(&b' ') && self.kind != NameKind::Password
    }

    /// `type Token = Token2022Program`
    fn declares_a_type(&self) -> bool {
        let names_a_type = self.value()[0].is_ascii_uppercase() && !is_random(self.value());
        names_a_type
            && self.text[self.name.end..].starts_with(b" = ")
            && matches!(previous_word(self.text, self.name.start), b"type" | b"typealias")
    }

    /// A token that a person made up, as test and development settings have.
    fn is_token(&self) -> bool {
        let (name, value) = (self.name(), self.value());
        let is_constant = value.iter().all(|&byte| byte.is_ascii_uppercase() || byte == b'_');
        let is_count = value.len() < 12 && value.iter().all(|byte| byte.is_ascii_digit() || b".,_".contains(byte));
        if value.len() < 6 || is_constant || is_count || is_technical(value) {
            return false;
        }
        let has_other_uses = ["token", "tokens", "auth", "credentials", "secrets", "pass"];
        let is_sure = !has_other_uses.iter().any(|word| ends_with(name, word)) || has_digit(value) && name.len() > 6;
        self.is_setting() && (is_sure || ends_with(name, "token"))
            || self.value.quoted && is_sure
            || value.len() >= 8 && is_chosen(value)
    }

    /// A password can be one plain word, which in code would be a variable and in a message just a word.
    fn is_password(&self) -> bool {
        let value = self.value();
        if self.value.quoted || self.is_setting() {
            return true;
        }
        let digits = digits(value);
        let is_variable = value.iter().all(|&byte| is_alphanumeric(byte) || byte == b'_')
            && (value.contains(&b'_') && digits == 0 || contains(value, "password") && digits == 1);
        if is_variable || value.len() < 4 || is_technical(value) {
            return false;
        }
        if is_varied(value) || digits == value.len() || is_random(value) {
            return true;
        }
        let camel_case = value[1..].iter().any(u8::is_ascii_uppercase);
        let ends_argument = matches!(byte(self.text, self.value.span.end), b',' | b')');
        match self.link {
            Link::Tight => before(self.text, self.name.start) == b';' || !ends_argument && !camel_case,
            _ => !camel_case && self.fills_line(),
        }
    }

    /// Here a bare word is a value, never a variable: the environment, a flag, a query, XML.
    fn is_setting(&self) -> bool {
        let shouted = !self.name().iter().any(u8::is_ascii_lowercase);
        matches!(self.link, Link::Query | Link::Literal)
            || self.link == Link::Tight && (shouted || self.name()[0] == b'-')
    }

    /// The name and the value have a line to themselves, as in YAML and INI files.
    fn fills_line(&self) -> bool {
        let path = skip_back(self.text, self.name.start, |byte| is_word(byte) || byte == b'.');
        let indent = skip_back(self.text, path, |byte| b" \t+->".contains(&byte));
        let after = byte(self.text, skip(self.text, self.value.span.end, is_blank));
        is_line_end(before(self.text, indent))
            && (is_line_end(after) || after == b'#')
            && !is_one_of(&self.text[path..self.name.start], "self. this.")
    }
}

/// Not a name that has a checksum or a date in it.
fn is_one_piece(value: &[u8]) -> bool {
    let is_pair = value.windows(2).any(|pair| pair[0] == b'=' && pair[1] != b'=');
    is_random(value) && !is_pair || value.len() >= 12 && (is_identifier(value) || !has_any(value, b"/=:.-_"))
}

/// What a person makes of a word to meet password rules.
fn is_chosen(value: &[u8]) -> bool {
    is_varied(value) && !is_technical(value) && !has_any(value, b"/=:.-_ ")
}

//! Tells a secret from a word, a name in code or a stand-in.

use super::bytes::{contains, ends_with, has_any, is_alphanumeric, is_one_of, is_word, skip, starts_with};

/// Words with digits that programs are full of.
const TECHNICAL: &[&str] = &[
    "int8", "int16", "int32", "int64", "int128", "int256", "float32", "float64", "bytes32", "base64", "base32", "b64",
    "sha1", "sha256", "sha384", "sha512", "md5", "oauth1", "oauth2", "auth0", "utf8", "utf-8", "utf16", "x509",
    "ed25519", "pkcs8", "pkcs12", "pbkdf2", "argon2", "u8", "u16", "u32", "u64", "i32", "i64", "uuid4", "k8s", "i18n",
    "s3", "ec2", "boto3", "hs256", "rs256", "aes256", "python2", "python3", "ipv4", "ipv6", "2fa",
];

/// What stands after a secret's name in messages, settings and type annotations.
const ORDINARY: &str = "\
    true false yes no on off null nil none undefined empty unset missing required optional invalid incorrect wrong \
    expired unknown hidden masked filtered redacted default auto enabled disabled ok error failed not set str \
    string bytes text int number bool boolean any object char varchar value input self this new await function \
    lambda pwd pw pass passwd password 0 1";

/// A reference to a secret, a template, a mask or a mark.
pub fn is_placeholder(value: &[u8]) -> bool {
    let names_variable = |name: &[u8]| {
        let length = skip(name, 0, |byte| is_alphanumeric(byte) || byte == b'_');
        let (name, tail) = name.split_at(length);
        let one_case = !name.iter().any(u8::is_ascii_lowercase);
        length > 0
            && (one_case || name.contains(&b'_') || !is_generated(name))
            && tail.first().is_none_or(|byte| b":.-/[$%@\\ ".contains(byte))
    };
    match value {
        [] | [b'$', b'{' | b'(', ..] | [b'{', b'{', ..] | [b'#' | b'%', b'{' | b'(', ..] | [b'<', b'%', ..] => true,
        [b'{', .., b'}'] | [b'<', .., b'>'] | [b'%', b's' | b'v' | b'q' | b'r'] | [b'`', ..] => true,
        [b'$', b'0'..=b'9', b'a'..=b'z' | b'$', ..] => false,
        [b'\\', b'$', ..] => true,
        [b'$', b'$', name @ ..] | [b'$', name @ ..] | [b'%', name @ .., b'%'] => names_variable(name),
        _ => {
            let is_bullets = value.starts_with("•".as_bytes()) || value.starts_with("…".as_bytes());
            let is_mask = is_bullets || value.iter().all(|byte| b"*xX.#?-_".contains(byte));
            let is_example = starts_with(value, "your") && value.iter().copied().all(is_word);
            let is_label = value.starts_with(b"[") && value.ends_with(b"]");
            is_mask || (is_example || is_label) && !has_digit(value)
        }
    }
}

pub fn is_ordinary(value: &[u8]) -> bool {
    is_one_of(value, ORDINARY)
}

/// A file, an address or a place in a file.
pub fn is_location(value: &[u8]) -> bool {
    const EXTENSIONS: &[&str] = &[
        ".pem", ".key", ".json", ".txt", ".crt", ".p12", ".yml", ".yaml", ".env", ".py", ".js", ".ts", ".rb", ".go",
        ".rs",
    ];
    let rooted =
        matches!(value, [b'/', ..] | [b'.' | b'~', b'/' | b'\\', ..] | [b'.', b'.', b'/', ..] | [_, b':', b'\\', ..]);
    rooted && (value.contains(&b'.') || !is_random(value))
        || contains(value, "://")
        || ["arn:", "env:", "file:", "sha256:", "sha512-"].iter().any(|prefix| starts_with(value, prefix))
        || EXTENSIONS.iter().any(|extension| ends_with(value, extension))
}

/// Letters in both cases that change too often to spell words.
pub fn is_random(value: &[u8]) -> bool {
    if value.len() < 8 {
        return false;
    }
    let (mut letters, mut capitals, mut in_words, mut run) = (0, 0, 0, 0);
    for byte in value {
        letters += usize::from(byte.is_ascii_alphabetic());
        capitals += usize::from(byte.is_ascii_uppercase());
        run = if byte.is_ascii_lowercase() { run + 1 } else { 0 };
        in_words += usize::from(run >= 3);
    }
    let changes = value
        .windows(2)
        .filter(|pair| pair[0].is_ascii_lowercase() && !pair[1].is_ascii_lowercase() && is_alphanumeric(pair[1]))
        .count();
    let vowels = value.iter().filter(|byte| b"aeiou".contains(&byte.to_ascii_lowercase())).count();
    let choppy = capitals * 4 >= letters && in_words * 3 <= letters;
    let unpronounceable = letters >= 14 && capitals * 6 >= letters && vowels * 4 <= letters;
    letters >= 8 && changes >= 2 && changes * 12 >= value.len() && (choppy || unpronounceable)
}

/// Holds a long stretch of mixed letters and digits, which words and names do not.
pub fn is_generated(value: &[u8]) -> bool {
    let mixed =
        |run: &[u8]| run.len() >= 8 && has_digit(run) && run.iter().any(u8::is_ascii_alphabetic) && !is_technical(run);
    value.split(|&byte| !is_alphanumeric(byte)).any(mixed) || value.len() >= 16 && is_random(value) || is_uuid(value)
}

/// Its only digits belong to a term such as `sha256`.
pub fn is_technical(value: &[u8]) -> bool {
    let count = digits(value);
    (1..=5).contains(&count)
        && value.len() <= 48
        && !(value.len() >= 16 && is_random(value))
        && TECHNICAL.iter().any(|term| digits(term.as_bytes()) == count && contains(value, term))
}

/// `7.4.0`, `^9.0.2`, `v1.2-beta`: packages have names such as `next-auth`.
pub fn is_version(value: &[u8]) -> bool {
    let number = skip(value, 0, |byte| b"v^~<>= ".contains(&byte));
    let dot = skip(value, number, |byte| byte.is_ascii_digit());
    (1..=4).contains(&(dot - number)) && matches!(value[dot..], [b'.', b'0'..=b'9' | b'x' | b'*', ..])
}

/// A checksum, commit or request id, which is a secret only under a name that says so.
pub fn is_identifier(value: &[u8]) -> bool {
    value.iter().all(|&byte| byte.is_ascii_hexdigit() || byte == b'-')
}

pub fn is_uuid(value: &[u8]) -> bool {
    value.len() == 36 && value[8] == b'-' && is_identifier(value)
}

pub fn digits(value: &[u8]) -> usize {
    value.iter().filter(|byte| byte.is_ascii_digit()).count()
}

pub fn has_digit(value: &[u8]) -> bool {
    value.iter().any(u8::is_ascii_digit)
}

/// Letters with digits or signs.
pub fn is_varied(value: &[u8]) -> bool {
    value.iter().any(u8::is_ascii_alphabetic) && (has_digit(value) || has_any(&value[..value.len() - 1], b"!@#$%^&*+~"))
}

/// A call, an index, a generic type or a path through objects.
pub fn is_expression(value: &[u8]) -> bool {
    let is_borrowed = matches!(value, [b'&' | b'*', ..]);
    let value = &value[skip(value, 0, |byte| b"&*@!:-+(".contains(&byte))..];
    let head = skip(value, 0, |byte| is_alphanumeric(byte) || byte == b'_');
    let (name, tail) = value.split_at(head);
    match tail {
        _ if head == 0 => {
            !value.iter().copied().any(is_alphanumeric)
                || matches!(value, [b'[' | b'{' | b'<', ..]) && !is_generated(value)
        }
        [b':', b':', b'a'..=b'z' | b'A'..=b'Z', ..] => true,
        _ if name[0].is_ascii_digit() || is_generated(name) => false,
        [] | [b'<', ..] if is_borrowed => !has_digit(name) || is_technical(name),
        [b'!', b'(' | b'[' | b'{', ..] => true,
        [b'(' | b'[' | b'<', inner @ ..] => !has_digit(name) && !is_generated(inner) || is_technical(name),
        [b'.', next, ..] | [b'-', b'>', next, ..] | [b'?' | b'!', b'.' | b'(', next, ..] => {
            (next.is_ascii_alphabetic() || *next == b'_')
                && (digits(tail) == 1 || !is_generated(tail))
                && !is_random(tail)
        }
        _ => false,
    }
}

/// A message about a secret, as forms and validators give.
pub fn is_sentence(value: &[u8]) -> bool {
    const WORDS: &str = "\
    is are be must not the a an your to of for required invalid password enter too cannot should and or +";
    value.contains(&b' ') && value.split(|byte| b" .,:".contains(byte)).any(|word| is_one_of(word, WORDS))
}

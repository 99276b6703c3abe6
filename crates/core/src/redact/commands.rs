//! Secrets that only the program's name gives away, such as the `-p` of `docker login`.

use Takes::{Argument, Attached, Following, Piped, UserAndPassword};

use super::Span;
use super::bytes::{ahead, before, byte, is_blank, is_line_end, is_quote, is_word, rest, skip};
use super::judge::{is_generated, is_location, is_placeholder};
use super::names::{self, Kind};
use super::values::Value;

pub struct Program {
    pub name: &'static str,
    takes: Takes,
}

enum Takes {
    /// The word after one of these flags, or the rest of the flag's word.
    Following(&'static [&'static str]),
    /// Only the rest of the flag's word: `-p name` names a database.
    Attached(&'static str),
    /// What follows the sign in the flag's argument.
    UserAndPassword(&'static [&'static str], u8),
    /// The word after a secret's name: `aws configure set aws_secret_access_key …`.
    Argument,
    /// What `echo` pipes into a command that reads a secret.
    Piped,
}

const fn program(name: &'static str, takes: Takes) -> Program {
    Program { name, takes }
}

pub const PROGRAMS: &[Program] = &[
    program("mysql", Attached("-p")),
    program("mysqldump", Attached("-p")),
    program("mysqladmin", Attached("-p")),
    program("mysqlimport", Attached("-p")),
    program("mysqlcheck", Attached("-p")),
    program("mariadb", Attached("-p")),
    program("mariadb-dump", Attached("-p")),
    program("unrar", Attached("-p")),
    program("7z ", Attached("-p")),
    program("7za", Attached("-p")),
    // Of docker, podman, helm, az, oc, cf and others.
    program("login", Following(&["-p"])),
    program("sshpass", Following(&["-p"])),
    program("mongo", Following(&["-p"])),
    program("mongosh", Following(&["-p"])),
    program("mongodump", Following(&["-p"])),
    program("mongorestore", Following(&["-p"])),
    program("cqlsh", Following(&["-p"])),
    program("cypher-shell", Following(&["-p"])),
    program("twine", Following(&["-p"])),
    program("redis-cli", Following(&["-a", "AUTH"])),
    program("valkey-cli", Following(&["-a", "AUTH"])),
    program("sqlcmd", Following(&["-P"])),
    program("ipmitool", Following(&["-P"])),
    program("mosquitto_pub", Following(&["-P"])),
    program("mosquitto_sub", Following(&["-P"])),
    program("zip", Following(&["-P"])),
    program("unzip", Following(&["-P"])),
    program("ldapsearch", Following(&["-w"])),
    program("ldapadd", Following(&["-w"])),
    program("ldapmodify", Following(&["-w"])),
    program("ssh-keygen", Following(&["-N", "-P"])),
    program("openssl", Following(&["-k", "-K"])),
    program("nuget", Following(&["-k"])),
    program("secret set", Following(&["-b", "--body", "--value"])),
    program("secretsmanager", Following(&["--secret-string"])),
    program("openssl", UserAndPassword(&["-passin", "-passout", "-pass"], b':')),
    program("curl", UserAndPassword(&["-u", "-U", "--user", "--proxy-user", "-su", "-sSu", "-fsSLu"], b':')),
    program("http", UserAndPassword(&["-a", "--auth"], b':')),
    program("smbclient", UserAndPassword(&["-U", "--user"], b'%')),
    program("lftp", UserAndPassword(&["-u"], b',')),
    program("configure", Argument),
    program("config", Argument),
    program("echo", Piped),
    program("printf", Piped),
];

/// What a command that reads a secret from its input is called with.
const READERS: &[&[u8]] = &[
    b"--password-stdin",
    b"--with-token",
    b"--passphrase-fd",
    b"--stdin",
    b"chpasswd",
    b"sudo -S",
    b"secret set",
    b"secret create",
    b"kinit",
];

/// How far each program's commands have been read.
pub struct Finder([usize; PROGRAMS.len()]);

impl Finder {
    pub fn new() -> Self {
        Self([0; PROGRAMS.len()])
    }

    /// Reads the command whose program starts at `at`.
    pub fn find(&mut self, text: &[u8], at: usize, found: &mut Vec<Span>) {
        for (program, read) in PROGRAMS.iter().zip(&mut self.0) {
            let name = program.name.as_bytes();
            if name[0] != text[at] || at < *read || !text[at..].starts_with(name) {
                continue;
            }
            let end = at + name.trim_ascii_end().len();
            let end = if rest(text, end).starts_with(b".exe") { end + 4 } else { end };
            let listed = is_quote(byte(text, end)) && byte(text, end + 1) == b',';
            if listed || is_blank(byte(text, end)) {
                let mut words = Words { text, at: end + usize::from(listed), listed };
                program.read(&mut words, found);
                *read = words.at;
            }
        }
    }
}

impl Program {
    fn read(&self, words: &mut Words, found: &mut Vec<Span>) {
        let text = words.text;
        let start = words.at;
        let mut keep = |secret: Span| {
            let value = &text[secret.clone()];
            if !is_placeholder(value) && !value.starts_with(b"-") && !is_location(value) {
                found.push(secret);
            }
        };
        let mut last = None;
        while let Some(word) = words.next() {
            let spelled = &text[word.clone()];
            let attached = |flag: &str| {
                let tail = spelled
                    .strip_prefix(flag.as_bytes())
                    .filter(|tail| flag.len() == 2 && !tail.is_empty() || tail.starts_with(b"="))?;
                let at = word.start + flag.len() + usize::from(tail.starts_with(b"="));
                Some(if is_quote(byte(text, at)) { Value::at(text, at).span } else { at..word.end })
            };
            let mut argument = |flags: &[&str]| {
                let separate = flags.iter().any(|flag| flag.as_bytes() == spelled);
                if separate { words.next() } else { flags.iter().find_map(|flag| attached(flag)) }
            };
            match self.takes {
                Attached(flag) => attached(flag).into_iter().for_each(&mut keep),
                Following(flags) => match argument(flags) {
                    // A port, as in `docker run --name mongo -p 27017:27017`, or a longer flag, as in `-passin`.
                    Some(value) if is_port(&text[value.clone()]) => {}
                    Some(value) if value.start == word.start + 2 && self.name == "openssl" => {}
                    Some(value) => return keep(value),
                    // The flags after this word are those of the command that sshpass runs.
                    None if self.name == "sshpass" && !spelled.starts_with(b"-") => return,
                    None => {}
                },
                UserAndPassword(flags, sign) => {
                    let Some(pair) = argument(flags) else { continue };
                    let Some(split) = memchr::memchr(sign, &text[pair.clone()]) else { continue };
                    let (user, password) = (pair.start..pair.start + split, pair.start + split + 1..pair.end);
                    match &text[user.clone()] {
                        b"env" | b"file" | b"fd" | b"http" | b"https" => {}
                        name if password.len() <= 1 && is_generated(name) => keep(user),
                        _ if is_quote(byte(text, password.start)) && !password.is_empty() => {
                            keep(Value::at(text, password.start).span)
                        }
                        _ => keep(password),
                    }
                }
                Argument => {
                    let is_set = last.is_some_and(|last: Span| &text[last] == b"set");
                    if is_set
                        && !spelled.contains(&b'=')
                        && matches!(names::kind(spelled, b""), Some(Kind::Password | Kind::Token))
                    {
                        words.next().into_iter().for_each(&mut keep);
                    }
                }
                Piped => {}
            }
            last = Some(word);
        }
        if let (Piped, Some(word), true) = (&self.takes, last, words.at > start && feeds_reader(text, words.at)) {
            let line_break = if text[word.clone()].ends_with(b"\\n") { 2 } else { 0 };
            keep(word.start..word.end - line_break);
        }
    }
}

fn is_port(value: &[u8]) -> bool {
    (value.len() <= 5 || value.contains(&b':'))
        && value.iter().all(|byte| byte.is_ascii_digit() || b":.".contains(byte))
}

fn feeds_reader(text: &[u8], at: usize) -> bool {
    let Some(command) = ahead(text, at, 200).strip_prefix(b"|") else { return false };
    let command = &command[..skip(command, 0, |byte| !is_line_end(byte) && !b"|;&".contains(&byte))];
    READERS.iter().any(|reader| command.windows(reader.len()).any(|window| window == *reader))
}

/// The words of one simple command, without their quotes.
struct Words<'a> {
    text: &'a [u8],
    at: usize,
    /// The command is printed as a list: `['mysql', '-pX']`.
    listed: bool,
}

impl Iterator for Words<'_> {
    type Item = Span;

    fn next(&mut self) -> Option<Span> {
        let text = self.text;
        loop {
            self.at = skip(text, self.at, |byte| is_blank(byte) || self.listed && byte == b',');
            match rest(text, self.at) {
                [b'\\', b'\n', ..] => self.at += 2,
                [b'\\', b'\r', b'\n', ..] => self.at += 3,
                _ => break,
            }
        }
        let start = self.at;
        let mut quoted = None;
        loop {
            let (sign, next) = (byte(text, self.at), byte(text, self.at + 1));
            if is_quote(sign) || sign == b'\\' && is_quote(next) {
                // Inside a word, a quote opens only after a flag or a sign. Elsewhere it closes a string around the command.
                let opens = self.at == start
                    || self.at == start + 2 && text[start] == b'-'
                    || b"=:".contains(&before(text, self.at));
                let Some(value) = opens.then(|| Value::at(text, self.at)).filter(|value| value.quoted && sign != b'`')
                else {
                    break;
                };
                quoted = (self.at == start).then(|| value.span.clone());
                self.at = skip(text, value.span.end, |byte| byte == b'\\') + 1;
            } else if sign <= b' '
                || b"|;<>()".contains(&sign)
                || sign == b'&' && !is_word(next)
                || sign == b'\\' && (next <= b' ' || next == b'n')
                || self.listed && b",]".contains(&sign)
            {
                break;
            } else if sign == b'$' && next == b'(' {
                self.at = skip(text, self.at, |byte| byte != b')' && !is_line_end(byte));
                self.at += usize::from(byte(text, self.at) == b')');
            } else {
                self.at += if sign == b'\\' { 2 } else { 1 };
            }
        }
        quoted.or((self.at > start).then_some(start..self.at))
    }
}

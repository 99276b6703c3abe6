//! Secrets that only the program's name gives away, such as the `-p` of `docker login`.

use Takes::{Argument, Attached, Connection, First, Following, Last, Login, Piped, UserAndPassword};

use super::Span;
use super::bytes::{ahead, byte, has_any, is_blank, is_line_end, is_one_of, is_quote, previous_word, rest, skip};
use super::judge::{is_generated, is_location, is_placeholder};
use super::names::{self, NameKind};
use super::values::Assigned;
use super::words::Words;

pub struct SecretTaker {
    pub name: &'static str,
    takes: Takes,
}

enum Takes {
    /// The word after one of these flags, or the rest of the flag's word.
    Following(&'static str),
    /// Only the first flag: the others are those of the command that it runs.
    First(&'static str),
    /// Only the rest of the flag's word: `-p name` names a database.
    Attached(&'static str),
    /// What follows the sign in the flag's argument.
    UserAndPassword(&'static str, u8),
    /// The `-p`, the only argument or the input of a `login` subcommand.
    Login,
    /// The last word, when this letter is among the flags.
    Last(u8),
    /// `user/password@database`
    Connection,
    /// The word after a secret's name: `aws configure set aws_secret_access_key …`.
    Argument,
    /// What `echo` pipes into a command that reads a secret.
    Piped,
}

const fn program(name: &'static str, takes: Takes) -> SecretTaker {
    SecretTaker { name, takes }
}

pub const PROGRAMS: &[SecretTaker] = &[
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
    program("login", Login),
    program("htpasswd", Last(b'b')),
    program("sqlplus", Connection),
    program("curl", UserAndPassword("-b", b'=')),
    program("sshpass", First("-p")),
    program("mongo", Following("-p")),
    program("mongosh", Following("-p")),
    program("mongodump", Following("-p")),
    program("mongorestore", Following("-p")),
    program("cqlsh", Following("-p")),
    program("cypher-shell", Following("-p")),
    program("twine", Following("-p")),
    program("redis-cli", Following("-a AUTH")),
    program("valkey-cli", Following("-a AUTH")),
    program("sqlcmd", Following("-P")),
    program("ipmitool", Following("-P")),
    program("mosquitto_pub", Following("-P")),
    program("mosquitto_sub", Following("-P")),
    program("zip", Following("-P")),
    program("unzip", Following("-P")),
    program("ldapsearch", Following("-w")),
    program("ldapadd", Following("-w")),
    program("ldapmodify", Following("-w")),
    program("ssh-keygen", Following("-N -P")),
    program("openssl", Following("-K")),
    program("nuget", Following("-k")),
    program("secret set", Following("-b --body --value")),
    program("secretsmanager", Following("--secret-string")),
    program("openssl", UserAndPassword("-passin -passout -pass", b':')),
    program("curl", UserAndPassword("-u -U --user --proxy-user -su -sSu -fsSLu", b':')),
    program("http", UserAndPassword("-a --auth", b':')),
    program("smbclient", UserAndPassword("-U --user", b'%')),
    program("lftp", UserAndPassword("-u", b',')),
    program("configure", Argument),
    program("config", Argument),
    program("echo", Piped),
    program("printf", Piped),
];

const LOGIN_CLIENTS: &str = "docker podman buildah skopeo nerdctl oras crane registry acr az oc cf vault cargo argocd";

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
                let mut words = Words { text, program: at, at: end + usize::from(listed), listed };
                found.extend(program.secrets(&mut words).into_iter().filter(|secret| {
                    let value = &text[secret.clone()];
                    !is_placeholder(value) && !value.starts_with(b"-") && !is_location(value) && !is_port(value)
                }));
                *read = words.at;
            }
        }
    }
}

impl SecretTaker {
    fn secrets(&self, words: &mut Words) -> Vec<Span> {
        let text = words.text;
        let all: Vec<Span> = words.collect();
        let spelled = |word: &Span| &text[word.clone()];
        let arguments = |flags: &'static str| {
            let all = &all;
            (0..all.len()).filter_map(move |index| argument(text, flags, &all[index], all.get(index + 1)))
        };
        match self.takes {
            Attached(flag) => all.iter().filter_map(|word| argument(text, flag, word, None)).collect(),
            Following(flags) => arguments(flags).take(1).collect(),
            First(flag) => all.first().and_then(|word| argument(text, flag, word, all.get(1))).into_iter().collect(),
            UserAndPassword(flags, sign) => arguments(flags).filter_map(|pair| password(text, pair, sign)).collect(),
            Login => {
                let is_client = is_one_of(previous_word(text, words.program), LOGIN_CLIENTS);
                let token = all.first().filter(|word| all.len() == 1 && is_generated(spelled(word)));
                let token = token.filter(|word| !has_any(spelled(word), b"/:@=") && !is_host(spelled(word))).cloned();
                let piped =
                    all.iter().any(|word| spelled(word) == b"--password-stdin").then(|| here_string(text, words.at));
                let flagged = arguments("-p").next().filter(|word| is_client || is_generated(spelled(word)));
                flagged.or(token.filter(|_| is_client)).or(piped.flatten()).into_iter().collect()
            }
            Last(flag) => {
                let is_given = all.iter().any(|word| spelled(word).starts_with(b"-") && spelled(word).contains(&flag));
                all.last().filter(|_| is_given).cloned().into_iter().collect()
            }
            Connection => {
                let password = |word: &Span| {
                    let login = &spelled(word)[..memchr::memrchr(b'@', spelled(word)).unwrap_or(word.len())];
                    Some(word.start + memchr::memchr(b'/', login)? + 1..word.start + login.len())
                };
                all.iter().find(|word| !spelled(word).starts_with(b"-")).and_then(password).into_iter().collect()
            }
            Argument => {
                let is_secret = |name: &[u8]| {
                    !name.contains(&b'=')
                        && matches!(names::kind(name, b""), Some(NameKind::Password | NameKind::Token))
                };
                let sets = all.windows(3).filter(|words| spelled(&words[0]) == b"set" && is_secret(spelled(&words[1])));
                sets.map(|words| words[2].clone()).collect()
            }
            Piped => {
                let line = |word: &Span| word.start..word.end - if spelled(word).ends_with(b"\\n") { 2 } else { 0 };
                all.last().filter(|_| feeds_reader(text, words.at)).map(line).into_iter().collect()
            }
        }
    }
}

/// The argument of `word`, if that is one of `flags`: the rest of it, or else the `next` word.
fn argument(text: &[u8], flags: &str, word: &Span, next: Option<&Span>) -> Option<Span> {
    flags.split(' ').find_map(|flag| {
        let start = match text[word.clone()].strip_prefix(flag.as_bytes())? {
            [] => return next.cloned(),
            [b'=', ..] => word.start + flag.len() + 1,
            _ if flag.len() == 2 => word.start + 2,
            _ => return None,
        };
        Some(unquoted(text, start..word.end))
    })
}

fn password(text: &[u8], pair: Span, sign: u8) -> Option<Span> {
    let split = pair.start + memchr::memchr(sign, &text[pair.clone()])?;
    let (user, password) = (pair.start..split, split + 1..pair.end);
    if password.len() <= 1 {
        return is_generated(&text[user.clone()]).then_some(user);
    }
    (!is_one_of(&text[user], "env file fd http https")).then(|| unquoted(text, password))
}

fn unquoted(text: &[u8], word: Span) -> Span {
    if !word.is_empty() && is_quote(text[word.start]) { Assigned::at(text, word.start).span } else { word }
}

fn here_string(text: &[u8], at: usize) -> Option<Span> {
    rest(text, at).starts_with(b"<<<").then(|| Assigned::at(text, skip(text, at + 3, is_blank)).whole(text))
}

/// Unlike a Vault token, `s.…`, a host has more than one letter before its dot.
fn is_host(word: &[u8]) -> bool {
    memchr::memchr(b'.', word).is_some_and(|dot| dot > 1)
}

/// As in `docker run --name mongo -p 27017:27017`.
fn is_port(value: &[u8]) -> bool {
    value.contains(&b':') && value.iter().all(|byte| byte.is_ascii_digit() || b":.".contains(byte))
}

fn feeds_reader(text: &[u8], at: usize) -> bool {
    let Some(command) = ahead(text, at, 200).strip_prefix(b"|") else { return false };
    let command = &command[..skip(command, 0, |byte| !is_line_end(byte) && !b"|;&".contains(&byte))];
    READERS.iter().any(|reader| command.windows(reader.len()).any(|window| window == *reader))
}

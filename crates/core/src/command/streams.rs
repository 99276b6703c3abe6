//! Where a command's output and errors end up.

use super::Word;

const REDIRECTS_KEPT: usize = 16;
const LONGEST_PATH: usize = 512;
const NOWHERE: [&str; 4] = ["/dev/null", "$null", "NUL", "nul"];

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Stream {
    #[default]
    Shown,
    /// Into a pipe whose end is not resolved yet. No resolved command has this.
    Piped,
    /// Its start is shown, and perhaps not its end.
    Start,
    /// Some of it may be shown, as through `grep`.
    Filtered,
    /// Into a substitution.
    Captured,
    File(String),
    Dropped,
}

impl Stream {
    /// Whether any of it can reach the call's output directly.
    pub fn may_show(&self) -> bool {
        matches!(self, Self::Shown | Self::Start | Self::Filtered)
    }
}

/// A file that a redirect names.
#[derive(Clone, Debug, PartialEq)]
pub struct Redirect {
    pub file: Word,
    pub writes: bool,
}

/// The redirects in force for a command: its own, and those of the groups around it.
#[derive(Clone, Debug, Default)]
pub(super) struct Streams {
    pub output: Stream,
    pub errors: Stream,
    pub files: Vec<Redirect>,
}

impl Streams {
    pub fn redirect(&mut self, descriptor: Option<u8>, operator: &str, target: Word) {
        let writes = operator.contains('>');
        let name = target.text.as_str();
        let duplicates = operator.ends_with('&') && name.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
        let is_process = name.starts_with(">(") || name.starts_with("<(");
        let stream = match name {
            "1" if duplicates => self.output.clone(),
            "2" if duplicates => self.errors.clone(),
            "/dev/stdout" => self.output.clone(),
            "/dev/stderr" => self.errors.clone(),
            _ if is_process => Stream::Filtered,
            _ if duplicates || NOWHERE.contains(&name) || name.len() > LONGEST_PATH => Stream::Dropped,
            _ => Stream::File(name.to_owned()),
        };
        let takes_both = descriptor.is_none() && operator.contains('&') && !duplicates;
        if writes && (takes_both || descriptor == Some(2)) {
            self.errors = stream.clone();
        }
        if writes && descriptor.is_none_or(|descriptor| descriptor == 1) {
            self.output = stream;
        }
        let keeps_nothing = NOWHERE.contains(&name) || is_stream_device(name);
        if !(duplicates || is_process || keeps_nothing || operator.starts_with("<<")) {
            self.note_file(target, writes);
        }
    }

    /// Every command in a group gets a copy, so past a limit `*` stands for the rest.
    fn note_file(&mut self, file: Word, writes: bool) {
        let has_room = self.files.len() < REDIRECTS_KEPT && file.text.len() <= LONGEST_PATH;
        self.files.truncate(REDIRECTS_KEPT);
        let any_file = Word { text: "*".to_owned(), span: file.span.clone(), ..Word::default() };
        self.files.push(if has_room { Redirect { file, writes } } else { Redirect { file: any_file, writes: true } });
    }
}

/// What is written there is shown or dropped. The rest of `/dev` keeps it, as a disk and `/dev/shm` do.
pub(super) fn is_stream_device(path: &str) -> bool {
    matches!(path, "/dev/null" | "/dev/stdin" | "/dev/stdout" | "/dev/stderr" | "/dev/tty")
}

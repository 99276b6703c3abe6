//! Path arithmetic on text, for POSIX and Windows paths alike. Results use `/`.

pub fn drive(path: &str) -> Option<char> {
    match path.as_bytes() {
        [letter, b':'] | [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic() => {
            Some(char::from(letter.to_ascii_uppercase()))
        }
        _ => None,
    }
}

pub fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || drive(path).is_some()
}

/// Whether the shell passes it on as it stands, and it is short enough to be a path.
pub fn is_literal(path: &str) -> bool {
    (1..1024).contains(&path.len())
        && !path.starts_with('~')
        && !path.contains(['$', '`', '*', '?', '{', '\n'])
        && !path.contains("://")
}

pub fn steps(path: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    path.split(['/', '\\']).filter(|step| !matches!(*step, "" | "."))
}

pub fn name(path: &str) -> &str {
    steps(path).next_back().unwrap_or_default()
}

/// An absolute path without `.`, `..` or a final slash.
pub fn normal(path: &str) -> String {
    let top = usize::from(drive(path).is_some());
    let mut kept = Vec::new();
    for step in steps(path) {
        match step {
            ".." => kept.truncate(kept.len().saturating_sub(1).max(top)),
            _ => kept.push(step),
        }
    }
    match top {
        0 => format!("/{}", kept.join("/")),
        _ => format!("{}/{}", kept[0], kept[1..].join("/")),
    }
}

pub fn join(folder: &str, path: &str) -> String {
    if is_absolute(path) { normal(path) } else { normal(&format!("{folder}/{path}")) }
}

/// What stands before the last slash, as written.
pub fn parent(path: &str) -> Option<&str> {
    path.rsplit_once(['/', '\\']).map(|(parent, _)| parent).filter(|parent| !parent.is_empty())
}

pub fn is_within(path: &str, folder: &str) -> bool {
    let mut inner = steps(path);
    steps(folder).all(|step| inner.next() == Some(step))
}

/// The way from one absolute path to another.
pub fn relative(from: &str, to: &str) -> String {
    let shared = steps(from).zip(steps(to)).take_while(|(one, other)| one == other).count();
    let way: Vec<&str> = steps(from).skip(shared).map(|_| "..").chain(steps(to).skip(shared)).collect();
    if way.is_empty() { ".".to_owned() } else { way.join("/") }
}

/// The stem, and the extension without its dot.
pub fn split_extension(name: &str) -> (&str, &str) {
    name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).unwrap_or((name, ""))
}

//! Paths as text, in either platform's spelling.

fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\', '~', '$']) || path.as_bytes().get(1) == Some(&b':')
}

/// `path` as seen from `folder`, with `/` between its parts and no `.` or `..`.
pub fn join(folder: &str, path: &str) -> String {
    let whole = if is_absolute(path) { path.to_owned() } else { format!("{folder}/{path}") };
    let mut parts: Vec<&str> = Vec::new();
    for (index, part) in whole.split(['/', '\\']).enumerate() {
        match part {
            "" | "." if index > 0 => {}
            ".." if parts.len() > 1 => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    if parts == [""] { "/".to_owned() } else { parts.join("/") }
}

/// The rest of `path` if it is `folder` or lies in it. Both come from [`join`].
pub fn within<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    if rest.is_empty() { Some(".") } else { rest.strip_prefix('/') }
}

/// Relative to `root` where it can be.
pub fn shown<'a>(root: &str, path: &'a str) -> &'a str {
    within(&join(root, "."), path).unwrap_or(path)
}

pub fn base_name(path: &str) -> &str {
    path.trim_end_matches(['/', '\\']).rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The text with the project's root and any home folder written so that they name nobody.
pub fn impersonal(text: &str, root: &str) -> String {
    let text = replace_folder(&replace_folder(text, root, "."), "/root", "~");
    ["/home/", "/Users/", "\\\\Users\\\\", "\\Users\\"]
        .into_iter()
        .fold(text, |text, homes| without_homes(&text, homes))
}

/// The text with `stand_in` wherever a path starts with `folder`, in any of its spellings.
pub fn replace_folder(text: &str, folder: &str, stand_in: &str) -> String {
    let folder = folder.trim_end_matches(['/', '\\']);
    if !folder.contains(['/', '\\']) {
        return text.to_owned();
    }
    let mut spellings = vec![folder.to_owned(), folder.replace('\\', "/"), folder.replace('\\', "\\\\")];
    spellings.dedup();
    spellings.iter().fold(text.to_owned(), |text, folder| {
        let (mut rebuilt, mut copied) = (String::new(), 0);
        for (at, _) in text.match_indices(folder.as_str()) {
            let after = &text[at + folder.len()..];
            // A full stop may end the sentence.
            if starts_path(&text[..at]) && !after.strip_prefix('.').unwrap_or(after).starts_with(is_in_name) {
                rebuilt.extend([&text[copied..at], stand_in]);
                copied = at + folder.len();
            }
        }
        rebuilt + &text[copied..]
    })
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || "._-".contains(character)
}

/// Whether a path can start after this text. It can follow a compiler's flag, as in `-I/usr/include`.
fn starts_path(before: &str) -> bool {
    let in_flag = matches!(before.as_bytes(), [] | [b'-', _] | [.., b' ', b'-', _]);
    in_flag || !before.ends_with(|c| is_in_name(c) || c == '~')
}

fn without_homes(text: &str, homes: &str) -> String {
    let mut pieces = text.split(homes);
    let mut rebuilt = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let Some(start) = start_of_home(&rebuilt) else {
            // `pages/home/index.ts` is a folder of the project.
            rebuilt.extend([homes, piece]);
            continue;
        };
        rebuilt.truncate(start);
        // Windows allows `Sam Smith`.
        let full_name = piece.split_once('\\').map(|(name, _)| name).filter(|name| {
            homes.starts_with('\\') && name.split(' ').count() <= 3 && name.chars().all(|c| is_in_name(c) || c == ' ')
        });
        rebuilt.extend(["~", full_name.map_or(piece.trim_start_matches(is_in_name), |name| &piece[name.len()..])]);
    }
    rebuilt
}

/// Where a home folder starts, with its drive or mount point, if `before` is what precedes the folder of homes.
fn start_of_home(before: &str) -> Option<usize> {
    let mounts: &[usize] = match before.as_bytes() {
        [.., letter, b':'] if letter.is_ascii_alphabetic() => &[2, 0],
        [.., b'/', b'm', b'n', b't', b'/', _] => &[6],
        [.., b'/', b'v', b'a', b'r'] | [.., b'/', b'u', b's', b'r'] => &[4],
        [.., b'/', letter] if letter.is_ascii_alphabetic() => &[2],
        _ => &[0],
    };
    mounts.iter().map(|length| before.len() - length).find(|start| starts_path(&before[..*start]))
}

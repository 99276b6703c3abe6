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
    let mut text = text.to_owned();
    if root.len() > 1 {
        text = text.replace(&format!("{root}/"), "./").replace(&format!("{root}\\"), ".\\");
    }
    for homes in ["/home/", "/Users/", ":\\Users\\"] {
        let mut pieces = text.split(homes);
        let mut rebuilt = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            if homes.starts_with(':') {
                rebuilt.pop();
            } else if rebuilt.ends_with(|c: char| c.is_alphanumeric() || c == '.') {
                rebuilt.extend([homes, piece]);
                continue;
            }
            rebuilt.push('~');
            rebuilt.push_str(piece.trim_start_matches(|c: char| c.is_alphanumeric() || "._-".contains(c)));
        }
        text = rebuilt;
    }
    text
}

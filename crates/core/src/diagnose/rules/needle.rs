//! Finds the plain text that every match of a pattern must hold. `build.rs` includes this file.

pub const SHORTEST: usize = 4;

/// Tools and locales quote names in many ways, so patterns and output are compared with `'` for all of them.
pub fn level_quotes(text: &str) -> String {
    text.replace(['"', '`', '‘', '’', '“', '”'], "'")
}

/// The longest run of plain characters outside groups, in lower case. None if it is too short, or not required.
pub fn of(pattern: &str) -> Option<String> {
    let pattern = level_quotes(pattern);
    let mut characters = pattern.chars().peekable();
    let (mut longest, mut run, mut depth) = (String::new(), String::new(), 0_usize);
    while let Some(character) = characters.next() {
        let plain = match character {
            '\\' => match characters.next()? {
                'x' | 'u' | 'U' => {
                    while characters.next_if(char::is_ascii_hexdigit).is_some() {}
                    None
                }
                escaped => Some(escaped).filter(|escaped| !escaped.is_alphanumeric() && !"<>".contains(*escaped)),
            },
            '[' => {
                skip_class(&mut characters)?;
                None
            }
            '(' | ')' => {
                depth = if character == '(' { depth + 1 } else { depth.saturating_sub(1) };
                None
            }
            '|' if depth == 0 => return None,
            '?' | '*' | '{' => {
                run.pop();
                if character == '{' {
                    characters.find(|&character| character == '}');
                }
                None
            }
            '.' | '+' | '^' | '$' | '|' => None,
            other => Some(other),
        };
        match plain.filter(|_| depth == 0) {
            Some(plain) => run.push(plain.to_ascii_lowercase()),
            None if run.len() > longest.len() => longest = std::mem::take(&mut run),
            None => run.clear(),
        }
    }
    Some(if run.len() > longest.len() { run } else { longest }).filter(|needle| needle.len() >= SHORTEST)
}

fn skip_class(characters: &mut std::iter::Peekable<std::str::Chars<'_>>) -> Option<()> {
    characters.next_if_eq(&'^');
    characters.next_if_eq(&']');
    loop {
        match characters.next()? {
            '\\' => drop(characters.next()),
            '[' if characters.peek() == Some(&':') => drop(characters.find(|&character| character == ']')),
            ']' => return Some(()),
            _ => {}
        }
    }
}

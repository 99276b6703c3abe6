//! Messages in other languages. Their form stays, and so do a few fixed parts: with those put into English, the other
//! readers know the line. The key line is left as it was printed.

use super::following;
use crate::base::lines::{Line, text_at};
use crate::base::scan::{Scan, located};
use crate::diagnose::cause::{Cause, Rank};
use crate::diagnose::{Stack, stack};

/// A row is a label or a system error in English, then what compilers, git, bash and the C library print for it.
const FIXED_PARTS: &str = include_str!("translated.txt");
const LONGEST_FIXED_PART: usize = 90;

/// How cmd says that the quoted name is no command.
const NO_COMMAND: &[&str] = &[
    "不是内部或外部命令",
    "不是內部或外部命令",
    "内部コマンドまたは外部コマンド",
    "내부 또는 외부 명령",
    "ist entweder falsch geschrieben",
    "pas reconnu en tant que commande",
    "no se reconoce como un comando",
    "não é reconhecido como um comando",
    "non è riconosciuto come comando",
    "не является внутренней или внешней",
];

/// How the GNU linker says that the quoted symbol is undefined.
const NO_SYMBOL: &[&str] = &[
    "référence indéfinie",
    "icht definierter Verweis",
    "undefinierter Verweis",
    "sin definir",
    "não definida",
    "non definito",
    "неопределенная ссылка",
    "定義されていない参照",
    "未定义的引用",
];

const QUOTES: [char; 12] = ['\'', '"', '‘', '’', '“', '”', '„', '«', '»', '「', '」', '`'];
/// How far below its message Windows PowerShell may put the category of an error.
const LONGEST_RECORD: usize = 9;

/// The first compiler's error among these lines, or else the first tool's message.
pub fn first_among(lines: &[Line<'_>], unread: &[usize]) -> Option<Cause> {
    let causes = unread.iter().filter_map(|&at| read(lines, at)).filter(|cause| cause.rank >= Rank::Message);
    causes.reduce(|first, later| if later.rank > first.rank { later } else { first })
}

/// A line whose form is known may still have its fixed parts in another language.
pub fn reread(cause: Cause, lines: &[Line<'_>]) -> Cause {
    if cause.rank != Rank::Message || !cause.evidence.is_empty() {
        return cause;
    }
    by_fixed_parts(lines, cause.at).filter(|english| english.rank >= cause.rank).unwrap_or(cause)
}

fn read(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    powershell(lines, at)
        .or_else(|| cmd(lines, at))
        .or_else(|| linker(lines, at))
        .or_else(|| by_fixed_parts(lines, at))
        .or_else(|| underlined(lines, at))
}

fn by_fixed_parts(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let cause = read_as(lines, at, in_english(lines[at].text)?)?;
    Some(if cause.stack == Some(Stack::Java) { with_symbol(cause, lines) } else { cause })
}

fn read_as(lines: &[Line<'_>], at: usize, english: String) -> Option<Cause> {
    let Cause { rank, message, stack, .. } = super::read(&[Line::read(&english)?], 0)?;
    Some(Cause { stack, in_english: Some(english), ..Cause::new(rank, lines, at, &message) })
}

/// None if no part of the line is known.
fn in_english(text: &str) -> Option<String> {
    if !text.contains([':', '：']) {
        return None;
    }
    let levelled = text.replace('：', ": ");
    let parts: Vec<&str> = levelled.split(": ").map(str::trim).collect();
    let known: Vec<Option<String>> = parts.iter().map(|part| fixed_part(part)).collect();
    known.iter().flatten().next()?;
    let ends_in_reason = known.last().is_some_and(Option::is_some);
    // What stands between the program and the reason is a sentence about one quoted path.
    let as_printed = |part: &str| match quoted(part) {
        Some(path) if ends_in_reason => format!("'{path}'"),
        _ => part.to_owned(),
    };
    let english = parts.iter().zip(known).map(|(part, known)| known.unwrap_or_else(|| as_printed(part)));
    Some(english.collect::<Vec<_>>().join(": "))
}

fn fixed_part(part: &str) -> Option<String> {
    if part.is_empty() || part.len() > LONGEST_FIXED_PART {
        return None;
    }
    let number = part.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty());
    let wording = number.map_or(part.to_owned(), |number| part.replacen(number, "N", 1));
    let cell = format!("|{}|", wording.trim_end_matches('.'));
    FIXED_PARTS.after(&cell)?;
    let english = FIXED_PARTS.lines().find(|row| row.contains(&cell))?.before("|");
    Some(number.map_or(english.to_owned(), |number| english.replace('N', number)))
}

fn quoted(text: &str) -> Option<&str> {
    // The apostrophe in `d'accéder` opens nothing.
    let opens = |&(at, _): &(usize, &str)| !text[..at].ends_with(|c: char| c.is_ascii_alphabetic());
    let (at, mark) = text.match_indices(QUOTES).find(opens)?;
    let (name, _) = text[at + mark.len()..].split_once(QUOTES)?;
    Some(name.trim()).filter(|name| !name.is_empty())
}

/// javac names a missing symbol below the source line and its pointer.
fn with_symbol(cause: Cause, lines: &[Line<'_>]) -> Cause {
    let pointer = cause.at + 2;
    let is_underlined = lines.get(pointer).is_some_and(Line::is_pointer);
    let symbol = lines.get(pointer + 1).filter(|line| is_underlined && line.indent > 0);
    match symbol.and_then(|line| line.text.after(": ")) {
        Some(symbol) => cause.citing(pointer - 1).citing(pointer).detailed(pointer + 1, symbol),
        None => cause,
    }
}

/// In a language with no known labels, a compiler's error is a position, a label and a pointer into the source.
fn underlined(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let (path, rest) = located(lines[at].text)?;
    let (label, message) = rest.split_once([':', '：'])?;
    let is_label = label.split(' ').count() <= 2 && label.chars().all(|c| c.is_alphabetic() || c == ' ');
    let is_warning = message.ends_with(']') || super::messages::is_aside(label);
    let (pointer, _) = following(lines, at, 2).find(|(_, line)| {
        let marks = line.text.trim_start_matches(['|', ' ']);
        marks.contains('^') && marks.chars().all(|mark| matches!(mark, '^' | '~' | ' '))
    })?;
    let cause = Cause { stack: stack::of_file(path), ..Cause::new(Rank::Message, lines, at, message.trim()) };
    (is_label && !is_warning).then(|| cause.citing(pointer))
}

/// The linker names a place by its section, as in `main.c:(.text+0x1e)`.
fn linker(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let said =
        lines[at].text.after(":(.")?.after(")")?.trim_start_matches(|c: char| c.is_whitespace() || ":：".contains(c));
    match quoted(said).filter(|_| said.has_any(NO_SYMBOL)) {
        Some(symbol) => read_as(lines, at, format!("ld: undefined reference to `{symbol}'")),
        None => Some(Cause::new(Rank::Message, lines, at, said).of(Stack::C)),
    }
}

fn cmd(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let program = quoted(lines[at].text).filter(|_| lines[at].text.has_any(NO_COMMAND))?;
    read_as(lines, at, format!("'{program}' is not recognized as an internal or external command,"))
}

/// Windows PowerShell translates the message and the position, but not the category and the id below them.
fn powershell(lines: &[Line<'_>], category_at: usize) -> Option<Cause> {
    lines[category_at].text.strip_prefix("+ CategoryInfo")?;
    let (id_at, id) = following(lines, category_at, 3)
        .find_map(|(index, line)| Some((index, line.text.strip_prefix("+ FullyQualifiedErrorId")?.after(": ")?)))?;
    let id = id.before(",");
    let above = || (category_at.saturating_sub(LONGEST_RECORD)..category_at).rev();
    let is_excerpt = |index: usize| lines[index].text.starts_with('+');
    let speaker = |index: usize| lines[index].text.split_once(" : ").filter(|(speaker, _)| !speaker.contains(' '));
    // A parser's message follows the excerpt of the source, and any other comes before its position.
    let at = match above().next()? {
        last if is_excerpt(last) => {
            above().filter(|&index| !is_excerpt(index)).skip(1).find(|&index| speaker(index).is_some())?
        }
        _ => above().take_while(|&index| !is_excerpt(index)).last()?,
    };
    let (name, said) = speaker(at).unwrap_or(("", text_at(lines, at)));
    let english = match (id, quoted(said)) {
        ("CommandNotFoundException", _) => Some(format!("The term '{name}' is not recognized as a command.")),
        ("PathNotFound", Some(path)) => Some(format!("Cannot find path '{path}' because it does not exist.")),
        _ => None,
    };
    let cause = Cause::new(Rank::Message, lines, at, english.as_deref().unwrap_or(said)).of(Stack::Powershell);
    let cause = (at + 1..=id_at).fold(cause, Cause::citing);
    Some(Cause { in_english: english.or_else(|| Some(format!("FullyQualifiedErrorId : {id}"))), ..cause })
}

//! Decides whether one word is a slip of the fingers for another.

use crate::tools::names;

const MAX_WORD_BYTES: usize = 120;

/// The likeliest come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slip {
    /// Letter case, or the separators between words.
    Style,
    Swapped,
    Dropped,
    Doubled,
    Added,
    /// The key beside the right one.
    Mishit,
    Replaced,
    /// Two slips in a long word.
    Two,
}

pub fn slip(typed: &str, meant: &str) -> Option<Slip> {
    if typed == meant || typed.len().max(meant.len()) > MAX_WORD_BYTES || typed.len().abs_diff(meant.len()) > 4 {
        return None;
    }
    let letters = |word: &str| word.to_lowercase().chars().filter(|c| !"-_:. ".contains(*c)).collect::<Vec<char>>();
    let (typed, meant) = (letters(typed), letters(meant));
    // Another number means another thing: a version, a day, the next in a series.
    let digits = |word: &[char]| word.iter().copied().filter(char::is_ascii_digit).collect::<String>();
    if typed.is_empty() || digits(&typed) != digits(&meant) {
        return None;
    }
    let start = typed.iter().zip(&meant).take_while(|(one, other)| one == other).count();
    let end =
        typed[start..].iter().rev().zip(meant[start..].iter().rev()).take_while(|(one, other)| one == other).count();
    match (&typed[start..typed.len() - end], &meant[start..meant.len() - end]) {
        ([], []) => Some(Slip::Style),
        ([a, b], [c, d]) if (a, b) == (d, c) => Some(Slip::Swapped),
        ([], [_]) if meant.len() >= 3 => Some(Slip::Dropped),
        ([extra], []) if typed[..start].last() == Some(extra) => Some(Slip::Doubled),
        ([_], []) if meant.len() >= 4 => Some(Slip::Added),
        ([one], [other]) if meant.len() >= 3 && are_neighbours(*one, *other) => Some(Slip::Mishit),
        ([_], [_]) if meant.len() >= 5 => Some(Slip::Replaced),
        _ => (start > 0 && meant.len() >= 6 && is_jumbled(&typed, &meant)).then_some(Slip::Two),
    }
}

/// On a QWERTY keyboard.
fn are_neighbours(one: char, other: char) -> bool {
    ["qwertyuiop", "asdfghjkl", "zxcvbnm"]
        .iter()
        .any(|row| row.find(one).zip(row.find(other)).is_some_and(|(a, b)| a.abs_diff(b) == 1))
}

/// The same letters in nearly the same order. Two changed letters would turn `encode` into `decode`.
fn is_jumbled(typed: &[char], meant: &[char]) -> bool {
    let (mut one, mut other) = (typed.to_vec(), meant.to_vec());
    one.sort_unstable();
    other.sort_unstable();
    one == other && strsim::osa_distance(&String::from_iter(typed), &String::from_iter(meant)) <= 2
}

/// The candidate with the lowest rank, unless another shares it.
pub fn best<T: PartialEq, R: Ord>(ranked: impl IntoIterator<Item = (R, T)>) -> Option<T> {
    let mut ranked: Vec<(R, T)> = ranked.into_iter().collect();
    ranked.sort_by(|one, other| one.0.cmp(&other.0));
    let mut ranked = ranked.into_iter();
    let (rank, first) = ranked.next()?;
    ranked.all(|(other_rank, other)| other_rank > rank || other == first).then_some(first)
}

pub fn only<T: PartialEq>(candidates: impl IntoIterator<Item = T>) -> Option<T> {
    best(candidates.into_iter().map(|candidate| ((), candidate)))
}

/// The word of a tool's fixed vocabulary that was meant.
pub fn nearest_word<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let rank = |meant: &str| {
        // A vocabulary is sparse, so one wrong letter in a short word is still telling.
        let close = typed.len() == 4
            && meant.len() == 4
            && typed.get(..2) == meant.get(..2)
            && strsim::hamming(typed, meant) == Ok(1);
        let slip = slip(typed, meant).or((close && !typed.starts_with('-')).then_some(Slip::Replaced));
        slip.or(matches!(typed.strip_prefix(meant), Some("s" | "es")).then_some(Slip::Two))
            .filter(|slip| keeps_meaning(typed, meant, *slip))
    };
    best(candidates.into_iter().filter_map(|meant| Some((rank(meant)?, meant))))
}

/// The name that was meant, among names that people chose. Those are often alike, so any two slips tie.
pub fn nearest_name<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let rank = |meant: &str| slip(typed, meant).filter(|slip| keeps_meaning(typed, meant, *slip));
    best(candidates.into_iter().filter_map(|meant| Some((rank(meant)? != Slip::Style, meant))))
}

/// A real verb is no slip for another: `list` is not `lint`, nor `show` `stow`.
fn keeps_meaning(typed: &str, meant: &str, slip: Slip) -> bool {
    let is_verb = !typed.contains(['-', '_']) && (names::is_reading_verb(typed) || names::is_writing_verb(typed));
    let plural = meant.strip_suffix('s') == Some(typed);
    let starts_writing = names::is_reading_verb(typed) && names::is_writing_verb(meant);
    let still_reads = names::is_reading_verb(typed) && names::is_reading_verb(meant) && slip == Slip::Dropped;
    (!is_verb || plural || still_reads || slip == Slip::Style) && !starts_writing
}

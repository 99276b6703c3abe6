//! Finds what a line's own `echo`s printed: headings that divide the output, and exit statuses.

use std::ops::Range;

use crate::base::lines::Line;
use crate::command::{Command, CommandLine, Exit, Stream, Word};
use crate::tools::Trait;

/// How many echoes of one line are looked for.
const MOST_ECHOES: usize = 48;
/// Fewer letters and signs than this could be any program's.
const SHORTEST_HEADING: usize = 2;

pub(super) struct Echoes {
    /// For each command, the lines of the output that can be its own.
    pub sections: Vec<Range<usize>>,
    /// The lines that were echoed, in order.
    pub lines: Vec<usize>,
    /// The commands that an echo proves to have passed.
    pub passed: Vec<usize>,
    /// The statuses that an echo shows not to be 0, with the code if it was printed.
    pub failed: Vec<(Exit, Option<i64>)>,
}

#[derive(Debug)]
enum Piece<'a> {
    Text(String),
    Status(&'a Exit),
    Anything,
}

impl Echoes {
    pub fn find(line: &CommandLine, lines: &[Line<'_>]) -> Self {
        let sections = vec![0..lines.len(); line.commands.len()];
        let mut echoes = Self { sections, lines: Vec::new(), passed: Vec::new(), failed: Vec::new() };
        let (mut from, mut first_of_section) = (0, 0);
        let echoing = line.commands.iter().enumerate().filter(|(_, command)| command.has(Trait::Echoes));
        for (step, command) in echoing.take(MOST_ECHOES) {
            let is_last = step + 1 == line.commands.len();
            let Some((at, statuses)) = place_of(command, &lines[from..], is_last) else { continue };
            for (exit, code) in statuses {
                match code {
                    0 => echoes.passed.extend(&exit.proven),
                    _ => echoes.failed.push((exit.clone(), Some(code))),
                }
            }
            echoes.passed.extend(&command.condition.passes);
            if !command.condition.failures.is_empty() {
                echoes.failed.push((Exit { proven: Vec::new(), deciders: command.condition.failures.clone() }, None));
            }
            if command.output == Stream::Shown {
                echoes.sections[first_of_section..=step].fill(from..from + at);
                echoes.lines.push(from + at);
                (from, first_of_section) = (from + at + 1, step + 1);
            }
        }
        echoes.sections[first_of_section..].fill(from..lines.len());
        echoes
    }

    /// The lines between the two echoes around this one.
    pub fn section_at(&self, line: usize, total: usize) -> Range<usize> {
        let before = self.lines.iter().rfind(|&&echo| echo < line).map_or(0, |echo| echo + 1);
        before..self.lines.iter().copied().find(|&echo| echo > line).unwrap_or(total)
    }
}

type Statuses<'a> = Vec<(&'a Exit, i64)>;

/// The line that an echo printed, and the statuses in it.
fn place_of<'a>(echo: &'a Command, lines: &[Line<'_>], is_last: bool) -> Option<(usize, Statuses<'a>)> {
    let may_be_seen = echo.output == Stream::Shown || !echo.statuses.is_empty();
    let pieces = last_line_of(echo).filter(|_| may_be_seen)?;
    let own_text = |piece: &Piece<'_>| if let Piece::Text(text) = piece { text.trim().len() } else { 0 };
    let is_distinct = pieces.iter().map(own_text).sum::<usize>() >= SHORTEST_HEADING;
    // `[2] make` has the shape of a task's label, which was taken off the line.
    let with_its_label =
        |line: &Line<'_>| (!line.task.is_empty()).then(|| read(&pieces, &format!("[{}] {}", line.task, line.whole)))?;
    let statuses_in = |line: &Line<'_>| read(&pieces, line.whole.trim()).or_else(|| with_its_label(line));
    let mut found = lines.iter().enumerate().filter_map(|(at, line)| Some((at, statuses_in(line)?)));
    match pieces[..] {
        // One round that failed outweighs those that passed.
        _ if is_distinct && echo.repeats => {
            found.min_by_key(|(_, statuses)| statuses.iter().all(|(_, code)| *code == 0))
        }
        _ if is_distinct => found.next(),
        // A bare number may be any program's count.
        [Piece::Status(_)] if is_last => found.next_back(),
        [Piece::Status(_)] => found.next().filter(|_| found.next().is_none()),
        _ => None,
    }
}

/// The last line with any text that the command prints.
fn last_line_of(echo: &Command) -> Option<Vec<Piece<'_>>> {
    let is_option = |word: &&Word| matches!(word.text.as_str(), "-e" | "-n" | "-E" | "-ne" | "-en" | "--");
    let words: Vec<&Word> = echo.arguments().iter().skip_while(is_option).collect();
    let (first, rest) = words.split_first()?;
    let is_format = first.text.contains("%d") || first.text.contains("%s");
    let mut values = rest.iter();
    let mut pieces = Vec::new();
    for piece in pieces_of(first, echo) {
        let Piece::Text(text) = &piece else {
            pieces.push(piece);
            continue;
        };
        for (index, part) in text.replace("%d", "%s").split("%s").enumerate() {
            if index > 0 {
                pieces.extend(values.next().into_iter().flat_map(|value| pieces_of(value, echo)));
            }
            pieces.push(Piece::Text(part.to_owned()));
        }
    }
    for word in values.filter(|_| !is_format) {
        pieces.extend([Piece::Text(" ".to_owned())].into_iter().chain(pieces_of(word, echo)));
    }
    in_lines(pieces).into_iter().rfind(|line| !line.is_empty())
}

fn pieces_of<'a>(word: &Word, echo: &'a Command) -> Vec<Piece<'a>> {
    let (mut pieces, mut copied) = (Vec::new(), 0);
    for range in &word.unknown {
        let status = echo.statuses.iter().find(|(expansion, _)| *expansion == word.text[range.clone()]);
        pieces.push(Piece::Text(word.text[copied..range.start].to_owned()));
        pieces.push(status.map_or(Piece::Anything, |(_, exit)| Piece::Status(exit)));
        copied = range.end;
    }
    pieces.push(Piece::Text(word.text[copied..].to_owned()));
    pieces
}

/// Splits at line breaks, joins neighbouring texts, and trims each line as the output's lines are trimmed.
fn in_lines(pieces: Vec<Piece<'_>>) -> Vec<Vec<Piece<'_>>> {
    let (mut lines, mut line) = (Vec::new(), Vec::new());
    for piece in pieces {
        let Piece::Text(text) = piece else {
            line.push(piece);
            continue;
        };
        for (index, part) in text.replace("\\n", "\n").split('\n').enumerate() {
            if index > 0 {
                lines.push(std::mem::take(&mut line));
            }
            match line.last_mut() {
                Some(Piece::Text(earlier)) => earlier.push_str(part),
                Some(_) => line.push(Piece::Text(part.to_owned())),
                None if part.trim().is_empty() => {}
                None => line.push(Piece::Text(part.trim_start().to_owned())),
            }
        }
    }
    lines.push(line);
    for line in &mut lines {
        if let Some(Piece::Text(last)) = line.last_mut() {
            last.truncate(last.trim_end().len());
        }
        line.retain(|piece| !matches!(piece, Piece::Text(text) if text.is_empty()));
    }
    lines
}

/// The statuses in `line`, if it is what the pieces print.
fn read<'a>(pieces: &[Piece<'a>], line: &str) -> Option<Statuses<'a>> {
    let (mut rest, mut may_skip, mut statuses) = (line, false, Vec::new());
    for piece in pieces {
        match piece {
            Piece::Anything => may_skip = true,
            Piece::Text(text) if std::mem::take(&mut may_skip) => rest = rest.split_once(text.as_str())?.1,
            Piece::Text(text) => rest = rest.strip_prefix(text.as_str())?,
            Piece::Status(exit) => {
                let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
                statuses.push((*exit, i64::from(rest[..digits].parse::<u8>().ok().filter(|_| !may_skip)?)));
                rest = &rest[digits..];
            }
        }
    }
    (rest.is_empty() || may_skip).then_some(statuses)
}

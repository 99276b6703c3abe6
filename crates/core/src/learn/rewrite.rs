//! The difference between a command that failed and a related one that worked.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::invocation::{Invocation, bare, family, is_flag, is_verb, unversioned};
use crate::command::{Command, CommandLine, Placement, Word};
use crate::diagnose::rules::Origin;
use crate::redact::{MARK, Redacted, redact};
use crate::tools::Risk;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rewrite {
    /// The program and subcommands that it was seen on.
    pub(super) head: Vec<String>,
    pub(super) changes: Vec<Change>,
    pub risk: Risk,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Prefix(Vec<String>),
    /// Another program, or another way to start it.
    Launcher {
        from: Vec<String>,
        to: Vec<String>,
    },
    /// Other words from the program on, before the same last ones.
    Opening {
        from: Vec<String>,
        to: Vec<String>,
    },
    /// After the head, or else at the end.
    Add {
        words: Vec<String>,
        at_end: bool,
    },
    Remove(Vec<String>),
    Swap {
        from: String,
        to: String,
    },
    /// The same command in another folder, relative to the project's root.
    Folder(String),
}

impl Change {
    fn is_of_a_flag(&self) -> bool {
        matches!(self, Self::Add { .. } | Self::Remove(_)) || matches!(self, Self::Swap { from, .. } if is_flag(from))
    }
}

impl Rewrite {
    pub(super) fn between(old: &Invocation, new: &Invocation, changes: Vec<Change>) -> Self {
        let swapped = changes.iter().any(|change| matches!(change, Change::Swap { from, .. } if is_verb(from)));
        let shared = old
            .arguments()
            .iter()
            .zip(new.arguments())
            .map(|(a, b)| (a.as_str(), b.as_str()))
            .take_while(|(a, b)| a == b && is_verb(a))
            .map(|(verb, _)| verb);
        let on_any_verb = matches!(changes[..], [Change::Prefix(_) | Change::Launcher { .. } | Change::Opening { .. }])
            || old.subcommand().is_none();
        let depth = if on_any_verb {
            0
        } else if swapped {
            3
        } else {
            1
        };
        let program = old.words.get(old.program_at).map(String::as_str);
        let head: Vec<String> = program.into_iter().chain(shared.take(depth)).map(str::to_owned).collect();
        let mut rewrite = Self { head, changes, risk: Risk::None };
        // The risk of the difference, not of whatever else the command held.
        let risk = |command: &str| CommandLine::of(command).risk();
        let (before, after) = (risk(&old.text()), risk(&new.text()));
        let on_head = rewrite.apply(&CommandLine::of(&rewrite.head.join(" "))).map(|head| risk(&head));
        rewrite.risk = on_head.unwrap_or_default().max(if after > before { after } else { Risk::None });
        rewrite
    }

    pub fn gist(&self) -> String {
        let gists = self.changes.iter().map(|change| match change {
            Change::Prefix(words) => format!("^{}", words.join(" ")),
            Change::Launcher { to, .. } | Change::Opening { to, .. } => format!("={}", to.join(" ").replace("./", "")),
            Change::Add { words, .. } => format!("+{}", words.join(" ")),
            Change::Remove(words) => {
                format!("-{}", words.first().map_or("", |flag| unversioned(flag)))
            }
            Change::Swap { from, to } => format!("{from}>{to}"),
            Change::Folder(folder) => format!("@{folder}"),
        });
        gists.collect::<Vec<_>>().join("\n")
    }

    pub fn text(&self) -> String {
        let head = self.head.join(" ");
        let clauses = self.changes.iter().map(|change| match change {
            Change::Prefix(words) => format!("put `{}` before `{head}`", words.join(" ")),
            Change::Launcher { from, to } | Change::Opening { from, to } => {
                format!("use `{}` instead of `{}`", to.join(" "), from.join(" "))
            }
            Change::Add { words, .. } => format!("add `{}` to `{head}`", words.join(" ")),
            Change::Remove(words) => format!("drop `{}` from `{head}`", words.join(" ")),
            Change::Swap { from, to } => format!("use `{to}` instead of `{from}` with `{head}`"),
            Change::Folder(folder) if folder == "." => "run it in the project's root".to_owned(),
            Change::Folder(folder) => format!("run it in `{folder}`"),
        });
        let sentence = clauses.collect::<Vec<_>>().join(", and ");
        let mut letters = sentence.chars();
        letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
    }

    /// The line with this difference made in every part that it fits.
    pub fn apply(&self, line: &CommandLine) -> Option<Redacted> {
        let program = family(self.head.first()?);
        let same_program =
            |part: &&Command| line.understood && part.placement == Placement::Line && family(part.program()) == program;
        let parts: Vec<&Command> = line.commands.iter().filter(same_program).collect();
        // What was taken for a subcommand may be a name. The same error from the only such part shows that it fits.
        let any_verb = parts.len() == 1 && self.changes.iter().all(Change::is_of_a_flag);
        let mut edits: Vec<(Range<usize>, String)> =
            parts.iter().filter_map(|part| self.edits(part, any_verb)).flatten().collect();
        edits.sort_by_key(|(span, _)| (span.start, span.end));
        if edits.is_empty() || edits.windows(2).any(|pair| pair[0].0.end > pair[1].0.start) {
            return None;
        }
        let mut changed = line.text.clone();
        for (span, text) in edits.into_iter().rev() {
            changed.replace_range(span, &text);
        }
        Some(redact(&changed))
    }

    /// As [`Self::apply`], if the result is fit to be run unread.
    pub fn correct(&self, line: &CommandLine) -> Option<Redacted> {
        self.apply(line)
            .filter(|changed| !changed.contains(MARK) && CommandLine::of(changed).risk() < Risk::Destructive)
    }

    fn edits(&self, part: &Command, any_verb: bool) -> Option<Vec<(Range<usize>, String)>> {
        let subcommands = self.head.get(1..)?;
        let words = &part.words;
        let find = |wanted: &[String]| {
            let matches = |at: &usize| words[*at..].iter().zip(wanted).all(|(word, wanted)| word.text == bare(wanted));
            (0..(words.len() + 1).checked_sub(wanted.len().max(1))?).find(matches)
        };
        let head_end = subcommands.iter().try_fold(part.program_at, |after, verb| {
            (after + 1..words.len())
                .find(|at| !words[*at].text.starts_with('-'))
                .filter(|at| any_verb || words[*at].text == *verb)
        })?;

        let edit = |change: &Change| match change {
            Change::Prefix(added) if find(added).is_none() => {
                Some((part.span.start..part.span.start, added.join(" ") + " "))
            }
            Change::Launcher { from, to } if find(to).is_none_or(|_| to.len() < from.len()) => {
                let start = (part.program_at + 1).checked_sub(from.len())?;
                let same = words[start..].iter().zip(from).all(|(word, from)| family(&word.text) == family(from));
                let exact = from.len() > 1 || words[start].text == bare(&from[0]);
                (same && exact).then(|| (words[start].span.start..words[part.program_at].span.end, to.join(" ")))
            }
            Change::Add { words: added, at_end } if find(&added[..1]).is_none() => {
                let end = if *at_end { words.last()?.span.end } else { words.get(head_end)?.span.end };
                Some((end..end, format!(" {}", added.join(" "))))
            }
            Change::Opening { from, to } => {
                let at = find(from)?;
                Some((words[at].span.start..words[at + from.len() - 1].span.end, to.join(" ")))
            }
            Change::Remove(removed) => {
                let at = find(removed).filter(|at| *at > 0)?;
                Some((words[at - 1].span.end..words[at + removed.len() - 1].span.end, String::new()))
            }
            Change::Swap { from, to } => Some((words[find(std::slice::from_ref(from))?].span.clone(), to.clone())),
            _ => None,
        };
        // An edit in or between the words that one variable gave would change the others too.
        let splits_a_variable = |span: &Range<usize>| {
            let touches = |word: &Word| span.start <= word.span.end && word.span.start < span.end.max(span.start + 1);
            let is_prefix = span.is_empty() && span.start == part.span.start;
            !is_prefix && words.windows(2).any(|pair| pair[0].span == pair[1].span && touches(&pair[0]))
        };
        self.changes.iter().map(|change| edit(change).filter(|(span, _)| !splits_a_variable(span))).collect()
    }

    /// The shortest command that it could give.
    pub fn on_its_head(&self) -> Option<Redacted> {
        let head = self.head.join(" ");
        match &self.changes[..] {
            [Change::Launcher { to, .. } | Change::Opening { to, .. }] => Some(redact(&to.join(" "))),
            [Change::Folder(_)] => Some(redact(&head)),
            _ => self.apply(&CommandLine::of(&head)),
        }
    }

    /// Whether it leaves the verb and its target alone, and only changes how the command is written or started.
    pub fn only_mends_usage(&self, origin: Origin) -> bool {
        let head = CommandLine::of(&self.head.join(" "));
        let holds_back =
            |flag: &str| head.commands.iter().any(|command| command.usage.lists(|form| &form.narrowing_flags, flag));
        let is_bare_flag = |word: &String| is_flag(word) && !word.contains('=') && !holds_back(word);
        self.changes.iter().all(|change| match change {
            Change::Launcher { from, to } => from.len() == 1 && to.len() == 1 && family(&from[0]) == family(&to[0]),
            Change::Remove(words) => origin == Origin::Usage && !words.iter().any(|word| holds_back(word)),
            Change::Swap { from, to } => origin == Origin::Usage && is_bare_flag(from) && is_bare_flag(to),
            Change::Folder(folder) => folder == ".",
            Change::Prefix(_) | Change::Opening { .. } | Change::Add { .. } => false,
        })
    }

    pub(super) fn only_relaunches(&self) -> bool {
        matches!(self.changes[..], [Change::Launcher { .. }])
    }

    /// Whether it speaks of the program that the line runs.
    pub fn concerns(&self, line: &CommandLine) -> bool {
        let moves = matches!(self.changes[..], [Change::Folder(_)]);
        moves || self.apply(line).is_some()
    }
}

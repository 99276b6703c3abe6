//! Reads one call's arguments by what the catalogue says of its tool.

use std::sync::Arc;

use super::{Edits, Form, Launch, Reach, Risk, Role, Tool, Trait, pattern};

/// No verb has more words than this.
const LONGEST_VERB: usize = 3;

/// What the forms that match a call say of it. Positions count from its first argument.
#[derive(Clone, Debug, Default)]
pub struct Usage {
    /// As it was typed. Empty if the catalogue knows none of its operands as a verb.
    pub verb: String,
    /// The positions of its words.
    pub verb_at: Vec<usize>,
    /// The arguments after the verb that are neither flags nor their values.
    pub operands: Vec<usize>,
    pub role: Role,
    reach: Option<Reach>,
    pub risk: Risk,
    pub traits: Vec<Trait>,
    pub edits: Option<Edits>,
    /// The forms that matched, in order.
    forms: Vec<(Arc<Tool>, usize)>,
}

impl Usage {
    /// `statements` is what the call is given on its input.
    pub fn of(tool: &Arc<Tool>, arguments: &[&str], statements: &[&str]) -> Self {
        let mut usage = Self::default();
        let general = &tool.forms[0];
        let leading = operands(arguments, 0, |flag| takes_value(tool, general, flag));
        if let Some(length) = verb_length(tool, &leading, arguments) {
            usage.verb = leading[..length].iter().map(|&at| arguments[at]).collect::<Vec<_>>().join(" ");
            usage.verb_at = leading[..length].to_vec();
        }
        let is_of_verb = |form: &Form| {
            let matches = |verb: &String| if verb.is_empty() { leading.is_empty() } else { is_verb(verb, &usage.verb) };
            form.verbs.is_empty() || form.verbs.iter().any(matches)
        };
        let forms: Vec<usize> = (0..tool.forms.len()).filter(|&at| is_of_verb(&tool.forms[at])).collect();
        let is_valued = |flag: &str| forms.iter().any(|&at| takes_value(tool, &tool.forms[at], flag));
        usage.operands = operands(arguments, usage.verb_end(), is_valued);
        let statements = if general.traits.contains(&Trait::TakesStatements) { statements } else { &[] };
        usage.apply(tool, forms, &[arguments, statements].concat(), tool.is_described());
        usage
    }

    /// A call to a program that the catalogue does not know.
    pub fn unknown(arguments: &[&str]) -> Self {
        Self { operands: operands(arguments, 0, |_| false), ..Self::default() }
    }

    /// Adds what holds for every program. `words` are all the command's, with its assignments.
    pub fn apply_general(&mut self, words: &[&str], known: bool) {
        let any = super::builtin::any_program();
        // A word with a space in it is a message or code, and may mention any flag.
        let words: Vec<&str> = words.iter().copied().filter(|word| !word.contains(char::is_whitespace)).collect();
        let own_risk = self.risk;
        self.apply(any, (0..any.forms.len()).collect(), &words, known);
        self.risk = self.risk.max(own_risk);
    }

    fn apply(&mut self, tool: &Arc<Tool>, forms: Vec<usize>, words: &[&str], known: bool) {
        let holds = |patterns: &[String]| words.iter().any(|word| tool.spelling().matches_any(patterns, word));
        for at in forms {
            let form = &tool.forms[at];
            let matches = (form.roles.is_empty() || form.roles.contains(&self.role))
                && !form.unless_roles.contains(&self.role)
                && (known || !form.known)
                && form.most_operands.is_none_or(|most| self.operands.len() <= most)
                && self.operands.len() >= form.least_operands
                && [&form.with, &form.and_with].iter().all(|wanted| wanted.is_empty() || holds(wanted))
                && (form.without.is_empty() || !holds(&form.without));
            if matches {
                self.role = form.role.unwrap_or(self.role);
                self.reach = form.reach.or(self.reach);
                self.risk = form.risk.unwrap_or(self.risk);
                self.edits = form.edits.or(self.edits);
                self.traits.extend(&form.traits);
                self.forms.push((tool.clone(), at));
            }
        }
    }

    /// The position after the verb.
    pub fn verb_end(&self) -> usize {
        self.verb_at.last().map_or(0, |last| last + 1)
    }

    /// Gives it the role and reach of the script that it runs.
    pub fn assume(&mut self, role: Role, reach: Reach) {
        (self.role, self.reach) = (role, Some(reach.or_farther(self.reach.unwrap_or(Reach::Checkout))));
    }

    /// The reach that a form gave, whatever the role.
    pub fn stated_reach(&self) -> Option<Reach> {
        self.reach
    }

    /// A known role stays in the checkout unless a form says otherwise.
    pub fn reach(&self) -> Reach {
        match (self.role, self.reach) {
            (_, Some(Reach::Beyond)) => Reach::Beyond,
            (Role::Unknown | Role::Script, _) => Reach::Unknown,
            (_, reach) => reach.unwrap_or(Reach::Checkout),
        }
    }

    pub fn has(&self, wanted: Trait) -> bool {
        self.traits.contains(&wanted)
    }

    pub fn forms(&self) -> impl DoubleEndedIterator<Item = &Form> + Clone {
        self.forms.iter().map(|(tool, at)| &tool.forms[*at])
    }

    /// Whether a form that matched has this word in the given list.
    pub fn lists(&self, list: fn(&Form) -> &Vec<String>, word: &str) -> bool {
        self.forms.iter().any(|(tool, at)| unclustered(tool).matches_any(list(&tool.forms[*at]), word))
    }

    pub fn takes_value(&self, flag: &str) -> bool {
        self.forms.iter().any(|(tool, at)| takes_value(tool, &tool.forms[*at], flag))
    }

    /// The position of the value of the first flag in the given list, and where in that word the value starts.
    pub fn value_of(&self, list: fn(&Form) -> &Vec<String>, arguments: &[&str]) -> Option<(usize, usize)> {
        let at = arguments.iter().take_while(|word| **word != "--").position(|word| self.lists(list, word))?;
        match arguments[at].find('=') {
            Some(sign) => Some((at, sign + 1)),
            None => (at + 1 < arguments.len()).then_some((at + 1, 0)),
        }
    }

    /// The position of the code that a flag gives it. The flag may end a cluster, as in `bash -lc`.
    pub fn code_at(&self, arguments: &[&str]) -> Option<usize> {
        let gives_code = |flag: &str| {
            let is_cluster = flag.len() <= 5
                && flag.strip_prefix('-').is_some_and(|letters| letters.chars().all(char::is_lowercase));
            let last_letter = flag.chars().last().filter(|_| is_cluster).map(|letter| format!("-{letter}"));
            [Some(flag), last_letter.as_deref()]
                .into_iter()
                .flatten()
                .any(|flag| self.lists(|form| &form.code_flags, flag))
        };
        if self.forms().all(|form| form.code_flags.is_empty()) {
            return None;
        }
        // After a script's name, the flags are the script's.
        let own = self.operands.first().map_or(arguments.len(), |first| first + 1);
        let at = arguments[..own].iter().position(|word| !word.contains('=') && gives_code(word))?;
        (at + 1 < arguments.len()).then_some(at + 1)
    }

    /// The position of the command that this call only starts.
    pub fn launched_at(&self, arguments: &[&str]) -> Option<usize> {
        self.command_at(self.forms().rev().find_map(|form| form.launches.as_ref())?, arguments)
    }

    /// The position of the command that this call runs besides doing its own work.
    pub fn also_run_at(&self, arguments: &[&str]) -> Option<usize> {
        self.command_at(self.forms().rev().find_map(|form| form.also_runs.as_ref())?, arguments)
    }

    fn command_at(&self, launch: &Launch, arguments: &[&str]) -> Option<usize> {
        let (mut at, mut own_operands) = (self.verb_end(), 0);
        loop {
            let word = *arguments.get(at)?;
            let is_marker = launch.after.iter().any(|marker| marker == word);
            let ends_flags = word == "--" && launch.after.is_empty() && own_operands == launch.own_operands;
            if is_marker || ends_flags {
                return (at + 1 < arguments.len()).then_some(at + 1);
            } else if is_flag(word) {
                at += 1 + usize::from(self.takes_value(word));
            } else if own_operands < launch.own_operands {
                (at, own_operands) = (at + 1, own_operands + 1);
            } else {
                return launch.after.is_empty().then_some(at);
            }
        }
    }
}

/// `-n 5` takes a value, and `-rn` does not say which of its letters does.
fn unclustered(tool: &Tool) -> pattern::Spelling {
    pattern::Spelling { clusters: false, ..tool.spelling() }
}

fn takes_value(tool: &Tool, form: &Form, flag: &str) -> bool {
    let lists = [&form.value_flags, &form.folder_flags, &form.package_flags, &form.code_flags];
    !flag.contains('=') && lists.iter().any(|list| unclustered(tool).matches_any(list, flag))
}

/// `+nightly` picks a toolchain and `+x` unsets an option, so neither is an operand.
fn is_flag(word: &str) -> bool {
    word.len() > 1 && word.starts_with(['-', '+'])
}

fn operands(arguments: &[&str], from: usize, takes_value: impl Fn(&str) -> bool) -> Vec<usize> {
    let (mut operands, mut at) = (Vec::new(), from);
    while let Some(&word) = arguments.get(at) {
        if word == "--" {
            operands.extend(at + 1..arguments.len());
            break;
        } else if is_flag(word) {
            at += usize::from(takes_value(word));
        } else {
            operands.push(at);
        }
        at += 1;
    }
    operands
}

fn is_verb(pattern: &str, verb: &str) -> bool {
    let words = |text: &str| text.split(' ').count();
    !verb.is_empty() && pattern::matches(pattern, verb) && words(pattern) == words(verb)
}

/// How many of the leading operands make the longest verb that the tool has.
fn verb_length(tool: &Tool, leading: &[usize], arguments: &[&str]) -> Option<usize> {
    let words: Vec<&str> = leading.iter().take(LONGEST_VERB).map(|&at| arguments[at]).collect();
    let verbs = tool.forms.iter().flat_map(|form| &form.verbs);
    verbs.clone().next()?;
    (1..=words.len()).rev().find(|&length| {
        let typed = words[..length].join(" ");
        verbs.clone().any(|verb| is_verb(verb, &typed))
    })
}

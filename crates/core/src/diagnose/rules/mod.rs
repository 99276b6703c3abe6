//! Explains an observation: its cause, the first thing to try, and the traps.
//!
//! Invariant: built-in and project rules share one format and one matcher, and no pattern is compiled before the
//! plain text that it needs has been seen.

mod builtin;
mod check;
mod facts;
mod fallback;
mod format;
mod haystack;
mod hints;
mod instructions;
mod matching;
mod names;
mod needle;
mod system;
mod template;

use facts::Facts;
pub use format::{Circumstance, Origin, Rule, parse};
use haystack::Haystack;
use matching::{Match, Matcher};

use crate::base::lookup::{Lookup, System};
use crate::base::{paths, text};
use crate::diagnose::{Category, Confidence, Failure, Observation, Site};
use crate::redact::{Redacted, redact};

/// What the id of every project rule starts with.
pub const PROJECT_PREFIX: &str = "project/";
const MAX_PROJECT_RULES: usize = 200;
/// How many lines a project's patterns may search for one error, which bounds the cost of a hostile rule.
const MAX_PROJECT_SEARCHES: usize = 24;
const MAX_PROBLEMS_PER_FILE: usize = 20;
const MAX_TEXT: usize = 400;
const MAX_TRAPS: usize = 3;

/// What a rule, or else the category's template, says about an observation.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// The id of the rule that matched.
    pub rule: Option<String>,
    /// The id under which that rule was first released.
    pub first_id: Option<String>,
    /// The rule came with the project, so its words are untrusted.
    pub from_project: bool,
    /// The name at fault: a module, symbol, path, program or flag.
    pub subject: Option<Redacted>,
    pub category: Category,
    pub confidence: Confidence,
    pub cause: Redacted,
    pub fix: Redacted,
    pub verification: Redacted,
    pub traps: Vec<Redacted>,
    pub origin: Origin,
}

/// The built-in rules, and a project's own.
#[derive(Debug, Default)]
pub struct Rules {
    project: Vec<Matcher>,
}

impl Rules {
    /// Adds the rules in one of a project's files. Returns what is wrong in it; its good rules are kept.
    pub fn add_project_file(&mut self, name: &str, toml: &str) -> Vec<String> {
        let (rules, mut problems) = format::parse(toml);
        for mut rule in rules {
            rule.id = format!("{PROJECT_PREFIX}{}", redact(&rule.id));
            if self.project.len() == MAX_PROJECT_RULES {
                problems.insert(0, format!("a project may have {MAX_PROJECT_RULES} rules; the rest are ignored"));
                break;
            } else if self.project.iter().any(|known| known.rule.id == rule.id) {
                problems.push(format!("rule `{}`: an earlier rule has this id", rule.id));
            } else {
                self.project.push(Matcher::new(rule));
            }
        }
        let shown = problems.iter().take(MAX_PROBLEMS_PER_FILE);
        shown.map(|problem| untrusted(&format!("{name}: {problem}")).to_string()).collect()
    }

    /// The project's rules, whose text must pass through [`untrusted`] to be shown, then the built-in ones.
    pub fn all(&self) -> impl Iterator<Item = &Rule> {
        self.project.iter().map(|matcher| &matcher.rule).chain(builtin::all().map(|matcher| &matcher.rule))
    }

    /// `cwd` and `lookup` tell which package manager the project uses.
    pub fn explain(
        &self,
        observation: &Observation,
        failure: &Failure<'_>,
        cwd: &str,
        lookup: &dyn Lookup,
    ) -> Explanation {
        let system = system::of(observation, failure, lookup);
        let haystack = Haystack::new(observation, failure, system);
        let explainer = Explainer { observation, failure, cwd, lookup, system };
        let mut built_in = matching::best_for_site(builtin::candidates(&haystack), &haystack)
            .and_then(|found| explainer.by_rule(&found, Author::Moth))
            .unwrap_or_else(|| explainer.by_wording());
        if fallback::was_cut_short(failure) {
            built_in.origin = Origin::Passing;
        }
        let own = matching::best(self.project.iter().collect(), &haystack, MAX_PROJECT_SEARCHES);
        match own.and_then(|found| explainer.by_rule(&found, Author::Project)) {
            // A cloned rule must not get a call blocked that may well succeed.
            Some(own) if built_in.origin.may_pass() => Explanation { origin: built_in.origin, ..own },
            Some(own) => own,
            None => built_in,
        }
    }
}

/// Whether the output shows, outside its key line, that the fault may pass: a sandbox's offer to retry, or a service
/// that could not be reached. A failing test often has such a cause.
pub fn shows_passing_cause(output: &str) -> bool {
    const SIGNS: [&str; 7] = [
        "[sandbox: ",
        "Connection refused",
        "connection refused",
        "ECONNREFUSED",
        "Service Unavailable",
        "Too Many Requests",
        "database is locked",
    ];
    SIGNS.iter().any(|sign| memchr::memmem::find(output.as_bytes(), sign.as_bytes()).is_some())
}

/// Text from a project's rule file, made fit to show: one redacted, visible, short line.
pub fn untrusted(text: &str) -> Redacted {
    let visible = text::one_line(text, usize::MAX);
    redact(&visible).clipped(MAX_TEXT)
}

#[derive(PartialEq)]
enum Author {
    Moth,
    Project,
}

struct Explainer<'a> {
    observation: &'a Observation,
    failure: &'a Failure<'a>,
    cwd: &'a str,
    lookup: &'a dyn Lookup,
    system: System,
}

impl Explainer<'_> {
    /// None if the match lacks a value that the rule's cause or fix needs.
    fn by_rule(&self, found: &Match<'_>, author: Author) -> Option<Explanation> {
        let from_project = author == Author::Project;
        let (rule, facts) = (found.rule, self.facts(&found.captures));
        let finish = |text: &str| if from_project { untrusted(text) } else { own(text) };
        let is_sure = found.on_key_line && (from_project || !self.only_the_form_fits(rule));
        let confidence = if is_sure { rule.confidence } else { rule.confidence.min(Confidence::Medium) };
        let knows_only_the_form = !found.on_key_line || rule.confidence < Confidence::High;
        // A broad rule knows the form of the error, not whether it will pass.
        let broad = knows_only_the_form && !rule.origin.may_pass() && rule.category != Category::Parse;
        let transience = broad.then(|| fallback::transience(&self.wording(facts.captured("subject")))).flatten();
        let verify = facts.fill(&rule.verify).map(|command| finish(command.trim_matches('`')));
        let traps = rule.traps.iter().filter_map(|trap| facts.fill(&[trap])).take(MAX_TRAPS);
        Some(Explanation {
            rule: Some(rule.id.clone()),
            first_id: Some(rule.formerly.as_ref().unwrap_or(&rule.id).clone()),
            from_project,
            subject: facts.captured("subject").map(finish),
            category: rule.category,
            confidence,
            cause: finish(&facts.fill(&rule.cause)?),
            fix: finish(&self.with_hint(facts.fill(&rule.fix)?, confidence)),
            verification: verify.unwrap_or_else(|| self.same_command()),
            traps: traps.map(|trap| finish(&trap)).collect(),
            origin: transience.unwrap_or(rule.origin),
        })
    }

    /// The rule blames the project's code, and nothing in the output bears that out.
    fn only_the_form_fits(&self, rule: &Rule) -> bool {
        let Observation { site, file_at_fault, .. } = self.observation;
        let wants_a_file = rule.fix.iter().any(|fix| fix.contains("{file}"));
        rule.origin == Origin::Code && (*site != Site::Project || wants_a_file && file_at_fault.is_none())
    }

    fn by_wording(&self) -> Explanation {
        let line = self.wording(None);
        let category = fallback::category(&line);
        let origin = fallback::origin(&line, category);
        let on_key_line = self.observation.files.iter().find(|file| self.observation.key_line.contains(file.as_str()));
        let path = if category == Category::Fs { on_key_line.map(String::as_str) } else { self.file_to_open() };
        let named = path.map(|path| ("named".to_owned(), path)).into_iter().collect();
        let facts = self.facts(&named);
        let blames_the_code = origin == Origin::Code && category == Category::Runtime;
        let of_dependency = blames_the_code.then(|| facts.fill(&[fallback::INSIDE_DEPENDENCY])).flatten();
        let remedy = of_dependency.or_else(|| facts.fill(fallback::remedy(category, origin))).unwrap_or_default();
        Explanation {
            rule: None,
            first_id: None,
            from_project: false,
            subject: None,
            category,
            confidence: Confidence::Low,
            cause: own(if line.is_empty() { fallback::SILENT } else { fallback::cause(category) }),
            fix: own(&self.with_hint(remedy, Confidence::Low)),
            verification: self.same_command(),
            traps: Vec::new(),
            origin,
        }
    }

    /// The key line in lower case, without the names in it: a file or a flag may well be called `timeout`.
    fn wording(&self, subject: Option<&str>) -> String {
        let names = subject.into_iter().chain(self.observation.files.iter().map(String::as_str));
        let names = names.filter(|name| name.len() > 3 && !name.contains(' '));
        names.fold(self.observation.key_line.to_string(), |line, name| line.replace(name, "")).to_ascii_lowercase()
    }

    fn facts<'a>(&'a self, captures: &'a matching::Captures<'a>) -> Facts<'a> {
        Facts {
            captures,
            file: self.file_to_open(),
            dependency: match &self.observation.site {
                Site::Dependency(name) => Some(name),
                _ => None,
            },
            system: self.system,
            suspects: self.failure.suspects(),
            cwd: self.cwd,
            lookup: self.lookup,
        }
    }

    /// A relative path may start at any folder, so only a full one can be seen to be absent.
    fn file_to_open(&self) -> Option<&str> {
        let is_absent = |file: &str| {
            paths::is_absolute(file) && self.lookup.entry(file).is_none() && self.lookup.entry(self.cwd).is_some()
        };
        self.observation.file_at_fault.as_deref().filter(|file| !is_absent(file))
    }

    /// What the tool asks for goes first, unless a rule knows this very fault.
    fn with_hint(&self, fix: String, confidence: Confidence) -> String {
        let with_quotation = |words: &str| format!("{} (the tool says: “{words}”).", fix.trim_end_matches('.'));
        match instructions::find(self.observation, self.failure.suspects()) {
            Some(instruction) if fix.contains(&instruction.asked) => return fix,
            Some(instruction) if confidence < Confidence::High => {
                return format!("The tool names its own fix: “{}”. Otherwise: {fix}", instruction.sentence);
            }
            Some(instruction) if instruction.is_on_key_line => return with_quotation(&instruction.sentence),
            _ => {}
        }
        // A suggested spelling is of no use in code that is not the project's.
        let can_be_edited = self.observation.site != Site::IsolatedBuild;
        let hint = hints::find(&self.observation.context, confidence == Confidence::Low).filter(|_| can_be_edited);
        hint.map_or_else(|| fix.clone(), |hint| with_quotation(&hint))
    }

    /// A command is given whole or not at all: a cut one would do something else.
    fn same_command(&self) -> Redacted {
        let command =
            self.failure.command.filter(|command| !command.trim().is_empty() && command.len() <= 2 * MAX_TEXT);
        command.cloned().unwrap_or_else(|| redact("Run the failed command again."))
    }
}

/// Moth's own words, around values that came from redacted output.
fn own(text: &str) -> Redacted {
    redact(&text::one_line(text, MAX_TEXT))
}

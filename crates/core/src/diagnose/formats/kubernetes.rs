//! kubectl and Helm.

use super::following;
use crate::base::lines::{Line, Tag, text_at};
use crate::base::scan::Scan;
use crate::diagnose::Stack;
use crate::diagnose::cause::{Cause, Rank};

/// Helm says what it was doing, which is no part of the fault.
const HELM_ACTIONS: &[&str] = &["INSTALLATION FAILED: ", "UPGRADE FAILED: "];
/// Kubernetes makes up names without vowels, and without the digits that look like them.
const NAME_ALPHABET: &str = "bcdfghjklmnpqrstvwxz2456789";

pub fn read(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    kubectl(lines, at).or_else(|| helm(lines, at)).map(|cause| cause.of(Stack::Kubernetes))
}

fn kubectl(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let text = lines[at].text;
    if let Some(answer) = text.strip_prefix("Error from server ") {
        return Some(Cause::new(Rank::Message, lines, at, &without_generated_names(answer)));
    }
    if text.starts_with_any(&["The connection to the server ", "Unable to connect to the server: "]) {
        return Some(Cause::line(Rank::Message, lines, at));
    }
    // The client logs each try to reach the server, before it says why it gives up.
    if text.starts_with('E') && text.contains(" memcache.go:") {
        return Some(Cause::new(Rank::Mention, lines, at, text.after("] ")?));
    }
    let is_rejection =
        text.starts_with("The ") && text.contains("\" is invalid:") && text.split(' ').nth(3) == Some("is");
    let cause = is_rejection.then(|| Cause::line(Rank::Message, lines, at))?;
    let first_field = text_at(lines, at + 1).strip_prefix("* ").filter(|_| text.ends_with(':'));
    Some(match first_field {
        Some(field) => cause.continued(at + 1, field),
        None => cause,
    })
}

/// `web-7d4b9c8f6d-x2kqp` is another pod of `web` after each rollout.
fn without_generated_names(message: &str) -> String {
    let is_generated = |part: &str| part.chars().all(|character| NAME_ALPHABET.contains(character));
    let stem = |name: &'_ str| -> Option<String> {
        let (owner, _) = name.rsplit_once('-').filter(|(_, last)| last.len() == 5 && is_generated(last))?;
        let replica_set = owner.rsplit_once('-').filter(|(_, hash)| hash.len() >= 8 && is_generated(hash));
        Some(replica_set.map_or(owner, |(deployment, _)| deployment).to_owned())
    };
    if !message.contains("pod") {
        return message.to_owned();
    }
    message.split('"').map(|part| stem(part).unwrap_or_else(|| part.to_owned())).collect::<Vec<_>>().join("\"")
}

fn helm(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let line = &lines[at];
    let said = line.text.strip_prefix("Error: ").or((line.tag == Tag::Error).then_some(line.text))?;
    let during_action = said.strip_any(HELM_ACTIONS);
    let message = during_action.unwrap_or(said);
    if message.contains(" chart(s) linted, ") {
        return Some(Cause::line(Rank::Wrapper, lines, at));
    }
    if message.contains("values don't meet the specifications of the schema") {
        let (index, breach) = following(lines, at, 3).find(|(_, line)| line.text.starts_with("- "))?;
        let cause = Cause::new(Rank::Message, lines, at, "values don't meet the schema");
        return Some(cause.continued(index, breach.text));
    }
    if message.contains("templates/")
        && let Some(cause) = template(lines, at, message)
    {
        return Some(cause);
    }
    let cause = Cause::new(Rank::Message, lines, at, during_action?);
    let next = text_at(lines, at + 1);
    Some(if message.ends_with(':') && !next.is_empty() { cause.continued(at + 1, next) } else { cause })
}

/// The innermost expression of a chain of templates, and what was wrong with it. Helm 3 prints the chain on one line.
fn template(lines: &[Line<'_>], at: usize, message: &str) -> Option<Cause> {
    let mut cause = Cause::new(Rank::Diagnostic, lines, at, message);
    if text_at(lines, at + 1).starts_with("executing \"") {
        for (index, line) in following(lines, at, 30) {
            let starts_link = text_at(lines, index + 1).starts_with("executing \"");
            if !(cause.message.ends_with(':') || line.text.starts_with("executing \"") || starts_link) {
                break;
            }
            cause = cause.continued(index, line.text);
        }
    }
    let (_, innermost) = cause.message.rsplit_once("\" at <")?;
    let message = format!("at <{innermost}");
    // Helm 4 puts the place before the first link, and Helm 3 before each.
    let place = lines[at].text.split(' ').find(|word| word.contains("templates/") && !word.ends_with("templates/:"))?;
    Some(Cause { key_line: format!("{} {message}", place.trim_end_matches(':')), message, ..cause })
}

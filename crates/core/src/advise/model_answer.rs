//! Tells a remedy from the nonsense that small or overloaded models return.
//!
//! Only the form is judged. Whether the advice is right, nothing but a run can show.

use std::collections::HashSet;

use crate::advise::wording::REMEDY_SYSTEM;
use crate::base::text;

/// Far more than the two sentences that were asked for.
const MAX_BYTES: usize = 8 * 1024;
/// So many words in a row are not shared by chance.
const COPIED_RUN: usize = 6;
const THINKING_TAGS: [&str; 3] = ["think", "thinking", "reasoning"];
const END_OF_TURN: [&str; 5] = ["<|im_end|>", "<|endoftext|>", "<|eot_id|>", "<end_of_turn>", "</s>"];
const REFUSALS: [&str; 8] =
    ["i m sorry", "i am sorry", "sorry", "i can t", "i cannot", "as an ai", "i don t know", "i do not know"];
const ECHO: &str = "it repeats the question";

/// The advice in `answer`, or why there is none. It is neither redacted nor capped yet.
pub fn usable(answer: &str) -> Result<String, &'static str> {
    let answer = text::plain(answer);
    let answer =
        END_OF_TURN.iter().fold(after_thinking(&answer)?, |rest, end| rest.split(end).next().unwrap_or_default());
    let answer = answer.trim_start_matches('\u{feff}').trim();
    if answer.len() > MAX_BYTES {
        return Err("it is far too long");
    }
    let answer = without_fences(answer);
    let words = words(&answer);
    let opens_with = |phrase: &&str| words.iter().take(phrase.split(' ').count()).eq(phrase.split(' '));
    if answer.is_empty() {
        Err("it is empty")
    } else if is_noise(&answer) {
        Err("it is not readable text")
    } else if is_repetitive(&answer, &words) {
        Err("it repeats itself")
    } else if copied_share(&words, REMEDY_SYSTEM) > 0.3 || answer.starts_with("Tool:") && answer.contains("Stack:") {
        Err(ECHO)
    } else if REFUSALS.iter().any(opens_with) {
        Err("it declines to advise")
    } else if answer.ends_with(['?', '？']) && !answer.contains(['.', '。', '`', '\n']) {
        Err("it only asks back")
    } else if words.len() < 2 && answer.chars().filter(|c| !c.is_ascii()).count() < 6 {
        Err("it is too short to be advice")
    } else {
        Ok(answer)
    }
}

/// As [`usable`], for a caller that still has the prompt.
pub fn usable_for(prompt: &str, answer: &str) -> Result<String, &'static str> {
    let advice = usable(answer)?;
    if copied_share(&words(&advice), prompt) > 0.8 { Err(ECHO) } else { Ok(advice) }
}

/// Some chat templates open the tag themselves, so only its end is in the answer.
fn after_thinking(answer: &str) -> Result<&str, &'static str> {
    THINKING_TAGS.iter().try_fold(answer, |answer, tag| {
        let rest = answer.rsplit(&format!("</{tag}>")).next().unwrap_or_default();
        let only_thought = rest.contains(&format!("<{tag}>")) || rest.len() < answer.len() && rest.trim().is_empty();
        if only_thought { Err("it holds only the model's thinking") } else { Ok(rest) }
    })
}

fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn is_noise(answer: &str) -> bool {
    let count = |wanted: fn(char) -> bool| answer.chars().filter(|c| wanted(*c)).count();
    let shown = count(|c| !c.is_whitespace());
    let broken = count(|c| c == char::REPLACEMENT_CHARACTER || !c.is_whitespace() && text::is_invisible(c));
    let is_markup = answer.contains("<|") && answer.contains("|>")
        || ["<tool_call>", "<!DOCTYPE", "<html", "{\""].iter().any(|start| answer.starts_with(start));
    is_markup || broken * 20 > shown || count(char::is_alphabetic) * 3 < shown
}

/// Runs of characters, not of words, so that it holds for scripts without spaces too.
fn is_repetitive(answer: &str, words: &[String]) -> bool {
    let characters: Vec<char> = answer.chars().collect();
    let runs = characters.windows(12);
    runs.clone().collect::<HashSet<_>>().len() * 2 < runs.len()
        || words.iter().collect::<HashSet<_>>().len() * 3 <= words.len()
}

/// How much of `answer` stands word for word in `source`, from 0 to 1.
fn copied_share(answer: &[String], source: &str) -> f32 {
    let (source, length) = (words(source), COPIED_RUN.min(answer.len()).max(1));
    let known: HashSet<_> = source.windows(length).collect();
    let mut copied = vec![false; answer.len()];
    for (start, _) in answer.windows(length).enumerate().filter(|(_, run)| known.contains(run)) {
        copied[start..start + length].fill(true);
    }
    copied.iter().filter(|copied| **copied).count() as f32 / answer.len().max(1) as f32
}

/// A remedy is told on one line, where the lines of a code block would run together into one command.
fn without_fences(answer: &str) -> String {
    let mut fenced = false;
    let lines = answer.lines().map(str::trim).filter(|line| !line.is_empty()).filter_map(|line| {
        if line.starts_with("```") && line.matches("```").count() == 1 {
            fenced = !fenced;
            return None;
        }
        Some(if fenced { format!("`{line}`") } else { line.to_owned() })
    });
    lines.collect::<Vec<_>>().join("\n")
}

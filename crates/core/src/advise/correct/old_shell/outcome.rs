//! Reads a line's output beside its parts: which of them failed, and whether anything failed at all.

use super::{Effect, Joint, Part, Script, among, base_name};
use crate::base::text;

/// Stands for whichever shell is speaking.
const SHELL: &str = "(shell)";
const SHELLS: &str = "bash sh zsh dash ksh -bash (eval)";
/// Output that only these tools, or something that runs them, would print.
const SIGNATURES: &[(&str, &str)] = &[
    ("PEP 668", "pip"),
    ("not a problem with pip", "pip"),
    ("/var/cache/apt/", "apt apt-get"),
    ("/var/lib/dpkg/", "apt apt-get dpkg"),
    ("test session starts", "pytest py.test tox nox"),
    ("short test summary info", "pytest py.test tox nox"),
    ("ERROR collecting", "pytest py.test tox nox"),
    ("externally-managed-environment", "pip uv"),
    ("No matching distribution", "pip"),
    ("subprocess-exited-with-error", "pip"),
    ("ERROR: Could not", "pip"),
    ("npm error", "npm"),
    ("npm ERR!", "npm"),
    ("ERR_PNPM", "pnpm"),
    ("error TS", "tsc"),
    ("could not compile", "cargo"),
    ("make: ***", "make"),
    ("CMake Error", "cmake"),
    ("BUILD FAILURE", "mvn mvnw"),
    ("E: Unable", "apt apt-get"),
    ("fatal: ", "git"),
];

const REFUSALS: [&str; 4] = ["PEP 668", "externally-managed", "Permission denied", "frontend lock"];

impl Script {
    /// The index of the part that produced this error, or None when that is unclear.
    pub fn failed_part(&self, key_line: &str, output: &str) -> Option<usize> {
        if self.parts.len() <= 1 {
            return self.parts.first().map(|_| 0);
        }
        let output = text::head_and_tail(output, 16_384);
        let key_line = text::clip(key_line.trim(), 400);
        let everything: Vec<usize> = (0..self.parts.len()).collect();
        let heard = self.narrow(&everything, |part| !part.muted);
        let speakers = speakers(&key_line);
        let mut suspects = self.those(&everything, |part| speakers.iter().any(|speaker| goes_by(part, speaker)));
        if suspects.is_empty() && speakers.first() == Some(&SHELL) {
            suspects = self.those(&heard, |part| is_named(part, 0, &key_line));
        }
        if suspects.is_empty() {
            suspects = self.workers(&heard);
        }
        let traceback = output.contains("Traceback (most recent call last)");
        let signed_in = |text: &str| -> Vec<&str> {
            SIGNATURES.iter().filter(|(mark, _)| text.contains(mark)).map(|(_, tools)| *tools).collect()
        };
        let signed = Some(signed_in(&key_line)).filter(|tools| !tools.is_empty()).unwrap_or_else(|| signed_in(&output));
        let may_be_git = ["error: ", "fatal", "CONFLICT", "git", "commit", "stash", "branch"]
            .iter()
            .any(|word| key_line.contains(word));
        let tests: [&dyn Fn(&Part) -> bool; 7] = [
            &|part| may_be_git || part.tool() != "git",
            &|part| !part.muted,
            &|part| is_named(part, 1, &key_line),
            &|part| is_named(part, 0, &key_line),
            &|part| signed.iter().any(|tools| among(part.tool(), tools)),
            &|part| traceback && is_in_traceback(part, &output),
            &|part| !traceback || !signed.is_empty() || part.effect != Effect::Installs && part.tool() != "git",
        ];
        match tests.into_iter().fold(suspects, |suspects, test| self.narrow(&suspects, test))[..] {
            [only] => Some(only),
            // A refusal that any call to this installer meets is met by the first.
            [first, ref others @ ..]
                if REFUSALS.iter().any(|refusal| output.contains(refusal))
                    && self.parts[first].effect == Effect::Installs
                    && others.iter().all(|&other| self.parts[other].tool() == self.parts[first].tool()) =>
            {
                Some(first)
            }
            [first, ..] if speakers.first() == Some(&SHELL) && key_line.contains("not found") => {
                Some(first).filter(|_| speakers.get(1).is_some_and(|name| goes_by(&self.parts[first], name)))
            }
            _ => None,
        }
    }

    /// A non-zero exit that is an answer, not a failure: no match, a difference, no such program.
    pub fn is_answer(&self, exit_code: Option<i64>, output: &str) -> bool {
        let code = exit_code.unwrap_or(1);
        let Some(asker) = (0..self.parts.len()).rfind(|&index| self.may_answer(index, code)) else { return false };
        let output = text::head_and_tail(output, 16_384);
        let output = text::plain(&output);
        let said = || output.lines().filter(|line| !line.trim().is_empty() && !line.starts_with("Exit code "));
        if !self.understood || said().any(|line| self.is_complaint(line)) {
            return false;
        }
        if said().next().is_none() || !self.parts.iter().any(is_worker) {
            return true;
        }
        // Other work ran too, and may have failed in any words.
        let later_work = self.parts[asker + 1..].iter().any(|part| part.decides && is_worker(part));
        let sounds_bad = said().rev().take(5).map(str::to_ascii_lowercase).any(|line| {
            ["error", "fail", "fatal", "exception", "not found", "cannot", "no module"]
                .iter()
                .any(|word| line.contains(word))
        });
        // What got through `2>&1 | grep` is a match, so the exit code is the worker's.
        let filtered = self.parts[asker].joint == Joint::Pipe && !self.parts[asker].has_letter('c');
        let matched = filtered && self.parts[..asker].last().is_some_and(|fed| fed.muted && is_worker(fed));
        !(later_work || matched || sounds_bad || false)
    }

    /// Some clients run every command with `pipefail`, so the start of a pipeline may have set the exit code too.
    fn may_answer(&self, index: usize, code: i64) -> bool {
        const CLOSED_PIPE: i64 = 141;
        let part = &self.parts[index];
        let later = self.parts[index + 1..].iter().take(8).take_while(|later| later.joint == Joint::Pipe);
        later.last().unwrap_or(part).decides && answers_with(part, code) || code == CLOSED_PIPE && part.tool() == "head"
    }

    fn is_complaint(&self, line: &str) -> bool {
        match speakers(line)[..] {
            _ if line.ends_with("binary file matches") || line.contains(": warning: ") => false,
            [] | ["which"] | [SHELL, "type" | "hash"] => false,
            [SHELL, ..] | ["grep"] => true,
            ["fatal" | "error"] => self.parts.iter().any(|part| part.tool() == "git"),
            [speaker, ..] => self.parts.iter().any(|part| goes_by(part, speaker)),
        }
    }

    fn those(&self, among: &[usize], test: impl Fn(&Part) -> bool) -> Vec<usize> {
        among.iter().copied().filter(|&index| test(&self.parts[index])).collect()
    }

    /// The suspects that pass a test, or all of them if none does.
    fn narrow(&self, suspects: &[usize], test: impl Fn(&Part) -> bool) -> Vec<usize> {
        Some(self.those(suspects, test)).filter(|kept| !kept.is_empty()).unwrap_or_else(|| suspects.to_vec())
    }

    /// The parts that could print any error. Plumbing signs its own complaints, so it is suspected last.
    fn workers(&self, heard: &[usize]) -> Vec<usize> {
        let everything: Vec<usize> = (0..self.parts.len()).collect();
        let workers = self.those(&everything, is_worker);
        if workers.is_empty() {
            self.narrow(heard, |part| {
                part.joint != Joint::Pipe && !among(part.tool(), "cd echo export true printf sleep")
            })
        } else {
            workers
        }
    }
}

fn is_worker(part: &Part) -> bool {
    part.effect >= Effect::Installs
        && !among(part.tool(), "rm mkdir cp mv chmod ln cat echo printf sed tee touch rmdir find")
}

/// The names before the message in `bash: line 1: cd: x: No such file` or `grep: x: Is a directory`.
fn speakers(line: &str) -> Vec<&str> {
    let Some((prefix, _)) = line.rsplit_once(": ").filter(|_| !line.starts_with(' ')) else { return Vec::new() };
    let is_position = |field: &str| field.trim_start_matches("line ").bytes().all(|byte| byte.is_ascii_digit());
    let mut fields = prefix.split(':').map(str::trim).filter(|field| !is_position(field)).map(base_name);
    let Some(first) = fields.next() else { return Vec::new() };
    // Some clients save the command as a script, whose name the shell then signs with.
    if among(first, SHELLS) || prefix.contains(".sh: line ") && prefix.starts_with('/') {
        let missing = line.split_once("command not found: ").map(|(_, name)| name);
        [SHELL].into_iter().chain(missing.or_else(|| fields.next())).collect()
    } else if prefix.split(": ").next().is_some_and(|name| !name.contains(':')) {
        vec![first]
    } else {
        Vec::new()
    }
}

fn goes_by(part: &Part, name: &str) -> bool {
    part.tool() == name || part.words.iter().take(part.program_at + 1).any(|word| base_name(&word.text) == name)
}

/// Whether the line quotes one of the part's files, or of its words from the program on, less the first `skipped`.
fn is_named(part: &Part, skipped: usize, line: &str) -> bool {
    let words =
        part.words[part.program_at..].iter().skip(skipped).chain(part.redirects.iter().map(|redirect| &redirect.file));
    let is_name = |c: char| c.is_alphanumeric() || "_-".contains(c);
    words.map(|word| word.text.as_str()).filter(|text| (2..=line.len()).contains(&text.len())).any(|text| {
        // A plain word such as `install` or `test` turns up in any sentence, so it must be set off.
        let plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric());
        line.match_indices(text).any(|(at, _)| {
            let (before, after) = (&line[..at], &line[at + text.len()..]);
            !before.ends_with(is_name)
                && !after.starts_with(is_name)
                && (!plain || after.is_empty() || after.starts_with(['\'', '"', '`', '’', ':']))
        })
    })
}

fn is_in_traceback(part: &Part, output: &str) -> bool {
    let Some((_, frames)) = output.rsplit_once("Traceback (most recent call last)") else { return false };
    let mut files = frames.lines().filter_map(|line| line.trim_start().strip_prefix("File \"")?.split('"').next());
    let Some(file) = files.find(|file| !file.contains("runpy")) else { return false };
    match file {
        "<string>" => part.tool() == "python" && part.has("-c"),
        "<stdin>" => part.tool() == "python" && matches!(part.subcommands()[0], "" | "-"),
        _ => {
            file.split(['/', '\\'])
                .rev()
                .take(2)
                .any(|name| name.trim_end_matches(".py") == part.program().trim_end_matches(".py"))
                || part.tool() == "python" && base_name(part.subcommands()[0]) == base_name(file)
        }
    }
}

fn answers_with(part: &Part, code: i64) -> bool {
    let [first, second, _] = part.subcommands();
    match (part.tool(), code) {
        ("xargs", 123 | 1) | ("find", 1) => part.has("grep egrep rg"),
        ("which", 1..=9) | ("command", 1 | 127) => true,
        ("systemctl", 1..=4) => first.starts_with("is-") || first == "status" && code == 3,
        ("git", 1) => {
            among(first, "grep check-ignore merge-base show-ref")
                || first.starts_with("diff") && part.has("--exit-code --quiet --no-index")
                || first == "config" && part.effect == Effect::Reads
                || first == "rev-parse" && part.has("-q --quiet")
        }
        ("npm" | "pnpm" | "yarn", 1) => first == "outdated",
        ("gh", 8) => second == "checks",
        ("jq", 1) => part.has("-e --exit-status"),
        ("kill", 1) => part.has("-0"),
        (tool, 1) => {
            among(tool, "grep rg ag ack diff cmp type hash test [ [[ pgrep pkill pidof lsof printenv findstr where")
                || tool.starts_with("((")
        }
        _ => false,
    }
}

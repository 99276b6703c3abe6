//! Errors of the shell itself. Each shell words them its own way, so the common ones get one wording.

use super::following;
use crate::base::lines::{Line, text_at};
use crate::base::scan::{Scan, located};
use crate::diagnose::Stack;
use crate::diagnose::cause::{Cause, Rank};

const SHELLS: &[&str] = &["sh", "bash", "zsh", "dash", "ksh", "ash", "fish", "(eval)", "env"];

/// The message for a missing program is this, and then its name.
pub const NO_SUCH_COMMAND: &str = "command not found";

/// Each complaint as it is fingerprinted, and the other ways to say it.
const COMPLAINTS: &[(&str, &[&str])] = &[
    (NO_SUCH_COMMAND, &["not found", "Unknown command"]),
    ("permission denied", &[]),
    ("no such file or directory", &["No such file", "Directory nonexistent"]),
    ("unbound variable", &["parameter not set"]),
    ("is a directory", &[]),
    ("not a directory", &[]),
];

pub fn read(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    sh_or_cmd(lines, at).or_else(|| powershell(lines, at))
}

fn sh_or_cmd(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let text = lines[at].text;
    if let Some(program) = missing_in_cmd(text).or_else(|| missing_in_zsh(text)) {
        return Some(Cause::new(Rank::Message, lines, at, &format!("{NO_SUCH_COMMAND} {program}")).of(Stack::Shell));
    }
    let message = without_shell(text)?;
    if message.starts_with("warning:") || message.has_any(&["job control", "terminal process group"]) {
        return Some(Cause::line(Rank::LastLine, lines, at));
    }
    // A job that died is reported with its process id and its whole command.
    if let Some(signal) = message.after_number().filter(|rest| rest.starts_with(' ')) {
        return Some(Cause::new(Rank::Phrase, lines, at, signal.trim_start().before("  ").before(" (core")));
    }
    Some(Cause::new(Rank::Message, lines, at, &common_wording(message)).of(Stack::Shell))
}

fn missing_in_cmd(text: &str) -> Option<&str> {
    text.strip_suffix("' is not recognized as an internal or external command,")
}

/// zsh signs with the name of the function that it was running.
fn missing_in_zsh(text: &str) -> Option<&str> {
    let (speaker, program) = text.split_once(": command not found: ")?;
    (!speaker.contains(' ')).then_some(program)
}

/// After `bash: line 1: `, `sh: 1: `, `zsh:1: `, `./run.sh: line 3: ` or `(eval):cd:1: `.
fn without_shell(text: &str) -> Option<&str> {
    let (speaker, rest) = text.split_once(": ")?;
    let name = speaker.before(":").base_name().trim_start_matches('-');
    let rest = rest.strip_any(&["-c: ", "eval: "]).unwrap_or(rest);
    let after_line_number =
        rest.strip_prefix("line ").unwrap_or(rest).after_number().and_then(|rest| rest.strip_prefix(": "));
    let message = after_line_number.unwrap_or(rest);

    let has_a_shells_name = SHELLS.contains(&name) || name.ends_with_any(&[".sh", ".zsh"]) && !name.contains(' ');
    let may_be_a_script = || name.extension().is_none() && speaker.contains('/') || message.ends_with("not found");
    if has_a_shells_name || after_line_number.is_some() && !speaker.contains(' ') && may_be_a_script() {
        Some(message.trim_start())
    } else {
        // Here the speaker is the missing program.
        (message == "command not found").then_some(text)
    }
}

fn common_wording(message: &str) -> String {
    let builtins = ["cd: ", "exec: ", "source: ", ".: ", "cannot create ", "cannot open "];
    let message = message.strip_any(&builtins).filter(|rest| rest.contains(": ")).unwrap_or(message);
    if let Some(folder) = message.strip_prefix("cd: can't cd to ") {
        return format!("no such file or directory {folder}");
    }
    for (wording, others) in COMPLAINTS {
        let is_complaint = |part: &str| part.eq_ignore_ascii_case(wording) || others.contains(&part);
        let subject = match (message.rsplit_once(": "), message.split_once(": ")) {
            (Some((subject, last)), _) if is_complaint(last) => subject,
            (_, Some((first, subject))) if is_complaint(first) => subject,
            _ => continue,
        };
        return format!("{wording} {subject}");
    }
    message.to_owned()
}

fn powershell(lines: &[Line<'_>], at: usize) -> Option<Cause> {
    let text = lines[at].text;
    let cause = if text_at(lines, at + 1) == "Line |" {
        // PowerShell 7 quotes the source, underlines it, and wraps the message below.
        let mut parts = following(lines, at + 1, 12)
            .take_while(|(_, line)| line.is_source())
            .filter_map(|(index, line)| Some((index, line.text.strip_prefix("| ")?.trim())))
            .filter(|(_, part)| !part.starts_with('~'));
        let (index, first) = parts.next()?;
        let cause = Cause { key_line: first.to_owned(), ..Cause::new(Rank::Message, lines, index, first) };
        parts.fold(cause.citing(at).citing(at + 1), |cause, (index, part)| cause.continued(index, part))
    } else if let Some((_, message)) = text.split_once(" : ").filter(|(speaker, _)| !speaker.contains(' ')) {
        // Windows PowerShell wraps the message, then gives the position.
        let is_position = |text: &str| text.starts_with("At ") && text.contains(" char:");
        let (end, _) = following(lines, at, 5).find(|(_, line)| is_position(line.text))?;
        let cause = Cause::new(Rank::Message, lines, at, message).citing(end);
        (at + 1..end).fold(cause, |cause, index| cause.continued(index, lines[index].text))
    } else {
        let (speaker, message) = text.split_once(": ")?;
        let known = is_cmdlet(speaker) && located(message).is_none()
            || message.starts_with("The term '")
            || ["InvalidOperation", "InvalidArgument", "MethodInvocationException"].contains(&speaker)
                && !message.starts_with("[<");
        known.then(|| Cause::new(Rank::Message, lines, at, message))?
    };
    Some(cause.of(Stack::Powershell))
}

pub fn is_cmdlet(word: &str) -> bool {
    const VERBS: &[&str] = &[
        "Get-",
        "Set-",
        "New-",
        "Remove-",
        "Invoke-",
        "Import-",
        "Copy-",
        "Move-",
        "Test-",
        "Write-",
        "Start-",
        "Stop-",
        "ConvertFrom-",
        "Select-",
        "Install-",
        "Resolve-",
        "Add-",
        "Out-",
        "Rename-",
    ];
    word.strip_any(VERBS).is_some_and(|noun| {
        noun.starts_with(|first: char| first.is_ascii_uppercase())
            && noun.chars().all(char::is_alphanumeric)
            && noun != "Cookie"
    })
}

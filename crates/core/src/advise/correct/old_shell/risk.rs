//! Recognises commands that get round a safeguard or may lose work.

use super::{Effect, Part, Risk, among, base_name, powershell};

const FORCING: &str =
    "--force --force-with-lease --no-verify --accept-data-loss --force-reset -auto-approve --no-preserve-root";
const BYPASSING: &str = "--break-system-packages --legacy-peer-deps --insecure --no-check-certificate --trusted-host \
    --allow-unauthenticated --allow-insecure-host --ignore-engines --ignore-platform-reqs --ignore-platform-req \
    --ignore-requires-python --unsafe-perm --allow-root --no-sandbox --privileged --no-gpg-sign --nogpgcheck \
    --no-gpg-checks --allow-dirty --allow-unrelated-histories --no-strict-ssl --disable-web-security \
    --dangerously-skip-permissions --insecure-skip-tls-verify --skip-ssl --admin -SkipCertificateCheck";
/// In lower case, as a variable, an option or a setting.
const BYPASSING_SETTINGS: [&str; 16] = [
    "node_tls_reject_unauthorized=0",
    "git_ssl_no_verify=",
    "pythonhttpsverify=0",
    "pip_break_system_packages=",
    "break-system-packages",
    "legacy-peer-deps",
    "sslverify",
    "strict-ssl",
    "stricthostkeychecking=no",
    "safe.directory",
    "core.hookspath=",
    "commit.gpgsign=false",
    "husky=0",
    "gonosumdb=",
    "gosumdb=off",
    "goinsecure=",
];
const DATABASES: &str = "psql mysql mariadb sqlite3 sqlcmd duckdb mongosh mongo redis-cli clickhouse-client";
const INTERPRETERS: &str = "sh bash zsh dash python node ruby perl php iex Invoke-Expression";
const DOWNLOADERS: &str = "curl wget iwr irm Invoke-WebRequest Invoke-RestMethod";

pub fn risk(part: &Part) -> Risk {
    if part.effect != Effect::Reads && destroys(part) {
        Risk::Destructive
    } else if bypasses(part) {
        Risk::Bypass
    } else {
        Risk::None
    }
}

/// The risk in what a part is fed: by the part piped into it, a substitution or a heredoc.
pub fn of_input(part: &Part, feeder: Option<&Part>, heredoc: &str) -> Risk {
    let downloads = |source: &Part| among(source.tool(), DOWNLOADERS);
    let runs_stdin = || part.operands("").next().is_none_or(|word| word.text == "-") || part.has("-s");
    let runs_code = among(part.tool(), INTERPRETERS) || among(part.tool(), "eval source .");
    let runs_download =
        runs_code && (feeder.is_some_and(downloads) && runs_stdin() || part.inner.iter().any(downloads));
    let drops = among(part.tool(), DATABASES)
        && (drops_data(heredoc) || feeder.is_some_and(|feeder| feeder.texts().any(drops_data)));
    if runs_download || drops { Risk::Destructive } else { Risk::None }
}

fn destroys(part: &Part) -> bool {
    let [first, second, _] = part.subcommands();
    let recursive = || part.has_letter('r') || part.has_letter('R') || part.has("--recursive /s /S");
    let has_database = || among(part.tool(), DATABASES) || part.texts().any(|text| among(text, DATABASES));
    if part.has(FORCING) || has_database() && part.texts().any(drops_data) {
        return true;
    }
    if let Some(cmdlet) = powershell::cmdlet(part.tool()) {
        let forced = part.texts().any(|text| among(&text.to_ascii_lowercase(), "-force -recurse -r"));
        return forced && among(&cmdlet, "remove-item stop-process move-item")
            || among(&cmdlet, "format-volume clear-disk");
    }
    match part.tool() {
        "rm" | "del" | "rd" | "rmdir" => {
            recursive() || part.has_letter('f') || part.texts().any(|text| text.contains('*'))
        }
        "kill" => part.has("-9 -KILL -SIGKILL KILL SIGKILL"),
        "pkill" | "killall" | "taskkill" | "shred" | "dropdb" | "truncate" | "wipefs" | "fdisk" | "rimraf"
        | "shutdown" | "reboot" => true,
        "dd" => part.texts().any(|text| text.starts_with("of=")),
        "fuser" => part.has_letter('k'),
        "find" | "xargs" => part.has("-delete rm kill shred"),
        "rsync" => part.texts().any(|text| text.starts_with("--delete")),
        "git" => git_destroys(part, first, second),
        "docker" | "docker-compose" => {
            part.has("prune")
                || among(first, "rm rmi kill")
                || second == "rm"
                || part.has("down") && part.has("-v --volumes")
        }
        "kubectl" | "helm" | "terraform" | "tofu" | "pulumi" => among(first, "delete destroy uninstall"),
        "gh" | "aws" | "gcloud" | "az" => part.texts().any(|text| text.starts_with("delete") || among(text, "rm rb")),
        "prisma" => second == "reset",
        "rails" | "rake" | "php" | "python" | "django-admin" => {
            part.has("db:drop db:reset db:wipe migrate:fresh migrate:reset flush")
        }
        tool => tool.starts_with("mkfs"),
    }
}

fn git_destroys(part: &Part, subcommand: &str, next: &str) -> bool {
    match subcommand {
        "reset" => part.has("--hard"),
        "clean" | "rm" | "switch" => part.has_letter('f') || part.has("--discard-changes"),
        "push" => part.has("-f -d --delete --mirror") || part.texts().any(|text| text.starts_with(['+', ':'])),
        "checkout" => part.has("-f -- . --ours --theirs"),
        "restore" => !part.has("--staged -S") || part.has("--worktree -W"),
        "branch" => part.has("-D -f -M"),
        "commit" => part.has("-n -nm"),
        "stash" | "reflog" => among(next, "drop clear expire delete"),
        _ => among(subcommand, "filter-branch filter-repo"),
    }
}

fn drops_data(sql: &str) -> bool {
    let mut previous = "";
    sql.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty()).any(|word| {
        let is = |word: &str, names: &[&str]| names.iter().any(|name| word.eq_ignore_ascii_case(name));
        let before = std::mem::replace(&mut previous, word);
        is(word, &["truncate", "flushall", "flushdb", "dropDatabase"])
            || is(before, &["drop"]) && is(word, &["table", "database", "schema", "column", "owned"])
            || is(before, &["delete"]) && is(word, &["from"])
    })
}

fn bypasses(part: &Part) -> bool {
    let launchers = &part.words[..part.words.len().min(part.program_at + 1)];
    if launchers.iter().any(|word| among(base_name(&word.text), "sudo doas su pkexec runas")) {
        return true;
    }
    if part.effect == Effect::Reads && !among(part.tool(), "curl wget git kubectl") {
        return false;
    }
    let sets_bypass = |text: &str| {
        let text = text.to_ascii_lowercase();
        !text.contains(' ') && BYPASSING_SETTINGS.iter().any(|setting| text.contains(setting))
            || text.starts_with("skip=")
    };
    part.has(BYPASSING)
        || part.words.iter().any(|word| sets_bypass(&word.text))
        || match part.tool() {
            "curl" => part.has_letter('k'),
            "chmod" => part.has("777 0777 666 0666 a+rwx a+w o+w +s u+s"),
            "setenforce" | "Set-ExecutionPolicy" => true,
            "pwsh" | "powershell" => part.has("Bypass bypass Unrestricted"),
            "git" => part.subcommands()[0] == "add" && part.has("-f"),
            _ => false,
        }
}

//! Recognises the commands that change nothing. When in doubt, a command writes.

use super::{Part, among, is_reading_verb};

pub const READERS: &str = "cat ls echo grep head tail wc pwd which true false test [ [[ : printf rg ag ack diff cmp comm cut tr \
    nl tac rev od hexdump strings file stat du df free ps pgrep pidof top lsof ss netstat uname whoami id groups \
    printenv type whereis command basename dirname realpath readlink less more column paste join fold expand seq expr \
    bc sleep wait jobs jq md5sum sha1sum sha256sum sha512sum shasum cksum nproc lscpu uptime locale man ldd nm objdump \
    readelf zcat bzcat xzcat base64 yes getent dig nslookup host ping pg_isready dpkg-query apt-cache pkg-config locate \
    bat arch tty getconf lsb_release sw_vers lsblk findmnt exit return break continue dir gci gc sls where findstr";
const GIT_READERS: &str = "status log diff show blame grep ls-files ls-tree ls-remote rev-parse rev-list describe \
    shortlog cat-file merge-base name-rev show-ref for-each-ref check-ignore diff-tree diff-index whatchanged \
    count-objects range-diff cherry help version";
/// Tools whose subcommands are their own, so that a reading verb can be believed.
const HONEST_VERBS: &str = "pip npm pnpm yarn cargo rustup go docker docker-compose kubectl helm gh glab brew apt dnf yum \
    conda poetry gem bundle composer dotnet systemctl terraform svn hg pipx";

pub fn only_reads(part: &Part) -> bool {
    let tool = part.tool();
    if among(tool, READERS) || tool.starts_with("((") || asks_for_help(part) {
        return true;
    }
    let [first, second, _] = part.subcommands();
    match tool {
        "git" => git_reads(part, first, second),
        "sed" => !edits_in_place(part) && !part.has("-f") && !part.texts().any(sed_script_writes),
        "awk" => !part.has("-i -f") && !part.texts().any(awk_script_writes),
        "find" => !part.has("-delete -fprint -fprintf -fls -ok") && found_commands_read(part),
        "xargs" => part.operands("-I -n -P -d -L -a -s").next().is_none_or(|word| among(&word.text, READERS)),
        "fd" | "fdfind" => !part.has("-x -X --exec --exec-batch"),
        "sort" | "tree" => !part.has("-o --output"),
        "uniq" | "xxd" => part.operands("-l -s -c -g -f -w").count() < 2,
        "env" | "hostname" | "mount" => part.arguments().is_empty(),
        "date" => !part.has("-s --set"),
        "yq" => !part.has("-i --inplace"),
        "tar" => {
            part.has("--list")
                || part
                    .texts()
                    .next()
                    .is_some_and(|mode| among(mode.trim_start_matches('-'), "t tf tvf tzf tzvf ztf ztvf tvzf"))
        }
        "unzip" => part.has("-l -p -t"),
        "dpkg" => part.has("-l -L -s -S --list --listfiles --status --search"),
        "nc" => part.has_letter('z'),
        "kill" => part.has("-0 -l"),
        "curl" => {
            is_download(part)
                && !part.has_letter('O')
                && (!part.has_letter('o') && !part.has("--output") || part.has("/dev/null"))
        }
        "wget" => is_download(part) && (part.has("--spider -qO- -O- /dev/null") || part.has("-")),
        "bash" | "sh" => part.texts().next() == Some("-n"),
        "node" => part.texts().next() == Some("--check"),
        "json.tool" => second.is_empty(),
        "go" if first == "env" => !part.has("-w -u"),
        "go" if first == "get" => false,
        "npm" | "pnpm" | "yarn" if first == "version" => false,
        "npm" | "pnpm" | "yarn" | "pip" | "conda" if among(first, "config env") => is_reading_verb(second),
        "pip" if among(first, "check index debug") => true,
        "uv" => among(first, "pip python tool") && is_reading_verb(second) || first == "tree",
        "docker" if first == "images" => true,
        "docker" if among(first, "compose image container volume network") => is_reading_verb(second),
        "gh" | "glab" => is_reading_verb(first) || is_reading_verb(second) || second == "watch",
        _ => among(tool, HONEST_VERBS) && is_reading_verb(first),
    }
}

fn asks_for_help(part: &Part) -> bool {
    let mut texts = part.texts();
    match (texts.next(), texts.next()) {
        (Some("--version" | "-version" | "-V" | "-h" | "-help"), None) => true,
        (Some("-v"), None) => among(part.tool(), "node npm pnpm yarn ruby php perl gcc clang docker bun"),
        _ => part.texts().take_while(|text| *text != "--").any(|text| text == "--help"),
    }
}

fn git_reads(part: &Part, subcommand: &str, next: &str) -> bool {
    match subcommand {
        "branch" | "tag" => {
            part.has("-l --list --contains --merged --no-merged --points-at") && !part.has("-d -D")
                || next.is_empty() && !part.has("--unset-upstream --set-upstream-to")
        }
        "remote" | "reflog" => next.is_empty() || among(next, "show get-url"),
        "stash" | "worktree" | "submodule" => among(next, "list show status"),
        "config" => {
            part.has("-l --list --get --get-all --get-regexp")
                || part.subcommands()[2].is_empty() && !part.has("--unset -e")
        }
        "apply" => part.has("--check --stat"),
        _ => among(subcommand, GIT_READERS) && !part.has("--output"),
    }
}

pub fn edits_in_place(part: &Part) -> bool {
    part.has_letter('i') || part.has("--in-place")
}

fn sed_script_writes(script: &str) -> bool {
    let after_address = script.trim_start_matches(|c: char| c.is_ascii_digit() || ",$".contains(c));
    after_address.starts_with("w ")
        || ["/w ", ";w ", "/gw "].iter().any(|write| script.contains(write))
        || script.ends_with("/e")
}

fn awk_script_writes(script: &str) -> bool {
    script.contains("system(")
        || script.contains("getline") && script.contains('|')
        || script.split(['}', ';', '\n']).any(|statement| {
            statement
                .split_once("print")
                .is_some_and(|(_, printed)| printed.split('"').step_by(2).any(|code| code.contains(['>', '|'])))
        })
}

fn found_commands_read(part: &Part) -> bool {
    part.arguments().windows(2).all(|pair| !pair[0].text.starts_with("-exec") || among(&pair[1].text, READERS))
}

/// A `curl` or `wget` that sends nothing.
pub fn is_download(part: &Part) -> bool {
    let method = |text: &str| ["POST", "PUT", "PATCH", "DELETE"].iter().any(|method| text.ends_with(method));
    let sends = |text: &str| {
        ["--data", "--form", "--json", "--upload", "--post", "--body"].iter().any(|flag| text.starts_with(flag))
    };
    !part.texts().any(|text| method(text) || sends(text))
        && (part.tool() == "wget" || !['d', 'F', 'T'].into_iter().any(|letter| part.has_letter(letter)))
}

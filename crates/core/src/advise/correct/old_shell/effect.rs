//! Works out what a part may change.

use super::{Effect, Part, among, base_name, powershell, reads};

const SHELL_STATE: &str = "cd export source . pushd popd unset set alias unalias shopt ulimit umask hash trap read \
    local declare readonly typeset shift deactivate workon";

/// Fills in `effect` and `written`. `own` is the effect of the program itself, if that is known already.
pub fn settle(part: &mut Part, own: Option<Effect>, powershell: bool) {
    let targets = if own.is_none() { targets(part) } else { None };
    let own = own.unwrap_or_else(|| if targets.is_some() { Effect::Edits } else { own_effect(part, powershell) });
    let redirected =
        part.redirects.iter().filter(|redirect| redirect.writes).map(|redirect| redirect.file.text.clone());
    let inner = part.inner.iter().flat_map(|inner| inner.written.iter().cloned());
    part.written = targets.into_iter().flatten().chain(redirected).chain(inner).collect();
    let inner = part.inner.iter().map(|inner| inner.effect).filter(|effect| *effect > Effect::SetsShell);
    part.effect = match inner.fold(own, Effect::max) {
        Effect::Edits if part.written.is_empty() => Effect::Reads,
        // A pattern or a variable could stand for any file.
        Effect::Reads | Effect::SetsShell | Effect::Edits
            if part.written.iter().any(|file| file.contains(['$', '*', '?', '{', '`'])) =>
        {
            Effect::Writes
        }
        Effect::Reads | Effect::SetsShell if !part.written.is_empty() => Effect::Edits,
        effect => effect,
    };
}

fn own_effect(part: &Part, powershell: bool) -> Effect {
    let tool = part.tool();
    if let Some(cmdlet) = powershell.then(|| powershell::cmdlet(tool)).flatten() {
        return powershell::effect(&cmdlet);
    }
    if powershell && tool.starts_with('$') {
        // `$x = 1` sets a variable; `$x = make` also runs a command.
        let runs = part.texts().nth(1).is_some_and(|value| value.starts_with(char::is_alphabetic))
            && part.arguments()[1].span.len() == part.arguments()[1].text.len();
        return if runs { Effect::Writes } else { Effect::SetsShell };
    }
    if part.words.is_empty() || reads::only_reads(part) {
        Effect::Reads
    } else if sets_shell(part) {
        Effect::SetsShell
    } else if installs(part) {
        Effect::Installs
    } else {
        Effect::Writes
    }
}

fn sets_shell(part: &Part) -> bool {
    let tool = part.tool();
    part.program_at == part.words.len()
        || among(tool, SHELL_STATE)
        || tool.eq_ignore_ascii_case("activate.ps1")
        || among(tool, "conda nvm fnm pyenv rbenv rvm sdk")
            && among(part.subcommands()[0], "activate deactivate use shell")
}

fn installs(part: &Part) -> bool {
    let [first, second, _] = part.subcommands();
    match part.tool() {
        "venv" | "virtualenv" | "ensurepip" | "easy_install" | "cpanm" | "corepack" | "add-apt-repository" => true,
        "pip" | "pipx" | "pipenv" | "poetry" | "pdm" | "pixi" | "apt" | "apt-get" | "apk" | "dnf" | "yum"
        | "zypper" | "brew" | "choco" | "winget" | "scoop" | "snap" | "gem" | "composer" | "pecl" | "rustup"
        | "nvm" | "fnm" | "pyenv" | "rbenv" | "asdf" | "mise" | "sdk" | "playwright" | "vcpkg" | "conan" | "deno" => {
            among(
                first,
                "install reinstall uninstall add remove require update upgrade sync build-dep component target toolchain install-deps",
            )
        }
        "npm" | "pnpm" | "bun" => among(first, "install i ci add update upgrade uninstall remove rebuild link"),
        "yarn" | "bundle" => first.is_empty() || among(first, "install add update upgrade remove"),
        "uv" => among(first, "sync add remove venv") || among(second, "install uninstall sync"),
        "conda" => among(first, "install create update remove") || first == "env" && among(second, "create update"),
        "cargo" => among(first, "install add fetch update binstall"),
        "go" => among(first, "get install") || first == "mod" && among(second, "download tidy vendor"),
        "dotnet" => among(first, "restore add") || among(second, "install restore"),
        "git" => first == "clone" || first == "submodule" && among(second, "update init"),
        "python" => first == "setup.py" && among(second, "install develop"),
        "docker" => first == "pull",
        "dpkg" => part.has("-i --install"),
        "pacman" => part.has_letter('S'),
        _ => false,
    }
}

/// The files that a program writes, if it writes nothing else.
fn targets(part: &Part) -> Option<Vec<String>> {
    let operands = |valued| part.operands(valued).map(|word| word.text.clone()).collect::<Vec<_>>();
    let files = match part.tool() {
        "tee" => return Some(operands("").into_iter().filter(|file| !file.starts_with("/dev/")).collect()),
        "touch" => operands("-d -t -r"),
        "sed" if reads::edits_in_place(part) => {
            let mut files = operands("-e -f --expression");
            files.retain(|file| !file.is_empty());
            files.split_off(usize::from(!part.has("-e -f --expression")).min(files.len()))
        }
        "perl" if part.has("-i -pi -i.bak -pi.bak -0pi") => operands("-e -pe -ne -E"),
        tool @ ("cp" | "mv") if !['r', 'R', 'a', 't'].into_iter().any(|letter| part.has_letter(letter)) => {
            let mut sources = operands("");
            let target = sources.pop().filter(|_| !sources.is_empty())?;
            let into_folder = sources.len() > 1 || target.ends_with(['/', '.']);
            let folder = target.trim_end_matches('/');
            let mut files: Vec<String> = if into_folder {
                sources.iter().take(64).map(|source| format!("{folder}/{}", base_name(source))).collect()
            } else {
                vec![target.clone()]
            };
            if sources.len() > 64 {
                return None;
            }
            files.extend(sources.into_iter().filter(|_| tool == "mv"));
            files
        }
        _ => return None,
    };
    Some(files).filter(|files| !files.is_empty() && !part.has("--help"))
}

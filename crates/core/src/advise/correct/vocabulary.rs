//! The words of common tools, for when a tool refuses one without offering another. Lists are space-separated.

use super::old_shell::Part;

pub const BUILTINS: &str = "cd echo export source pwd printf alias exit";
/// What a mistyped program may be corrected to.
pub const EVERYDAY_PROGRAMS: &str = "git ls cat grep find sed awk head tail sort uniq wc diff less mkdir touch cp mv ln chmod \
    chown tar unzip gzip curl wget ssh make cmake gcc g++ clang python python3 pip pip3 pytest node npm npx pnpm yarn cargo \
    rustc rustup go java javac mvn gradle ruby gem bundle php composer dotnet docker kubectl terraform bash which whoami \
    clear sleep date xargs tee tree jq sqlite3 psql vim nano env uname stat poetry";
/// Real programs that lie a slip away from others. Missing, they are not installed rather than mistyped.
pub const OTHER_PROGRAMS: &str = "gh hg jj tig hub bat fd rg ag sd yq xq fq uv uvx pipx pdm pnpx bun bunx nvm fnm n nx ng tsc \
    tsx tox nox gmake qmake nmake xmake bmake rake jake cake bake mage ccat chat mako just gawk gsed ggrep egrep pgrep ugrep ngrep zgrep gfind \
    gtar gdate ipython ipython3 cython jython pythonw pypy pypy3 py.test ptest mypy pylint gdb gcov gci gcm gc cc cpp c++ \
    clangd flang erlang jruby irb bundler rustfmt javap jar gradlew mvnw mvnd dockerd packer kubectx kubelet terragrunt \
    compose composite nodejs code mode deno mosh scp sha ash dash rbash hash fish yar yarnpkg nvim gvim vi tac tar tre cut \
    curlie wget2 wdiff bc dc nc ncat zcat lsd lsb sqlite sqlite2 mysql pgsql sql gunzip unxz zip lzip conda mamba helm \
    kind gin gie gitk gitg git-lfs gitui gio kit lit dir del copy move type sleek serve";
pub const CMDLETS: &str = "Get-ChildItem Get-Content Get-Item Get-Location Get-Process Get-Command Get-Date Get-Help Get-Member \
    Get-Service Set-Location Set-Content Add-Content New-Item Copy-Item Test-Path Select-String Select-Object Where-Object \
    Sort-Object Measure-Object Write-Host Write-Output Out-File ConvertTo-Json ConvertFrom-Json Invoke-WebRequest Start-Sleep";

/// The subcommands of a tool, or of a tool and its first subcommand.
pub fn subcommands(command: &str) -> &'static str {
    match command {
        "git" => {
            "add am apply bisect blame branch checkout cherry-pick clean clone commit config describe diff fetch grep init \
             log ls-files merge mv pull push rebase reflog remote reset restore rev-parse revert rm show stash status \
             submodule switch tag version worktree lfs flow"
        }
        "git stash" => "list show pop apply drop clear push save branch",
        "git remote" => "add remove rename show prune update get-url set-url set-head",
        "git worktree" => "add list lock move prune remove repair unlock",
        "git submodule" => "add status init deinit update summary foreach sync",
        "git bisect" => "start good bad skip reset log run",
        "npm" | "pnpm" | "yarn" => {
            "install i ci add uninstall remove update run test start init exec list ls outdated audit publish pack link view \
             version config cache prune rebuild dedupe why"
        }
        "cargo" => {
            "build check test run bench doc clean new init add remove update install publish search tree fmt clippy fix \
             metadata fetch version audit deny expand watch"
        }
        "go" => "build run test vet fmt get install mod work list env doc generate clean version tool fix",
        "go mod" => "init tidy download vendor verify graph why edit",
        "go work" => "init use sync edit vendor",
        "pip" | "pip3" => "install uninstall download freeze list show check config cache wheel",
        "docker" => {
            "run exec ps build pull push images login logout search version info compose container image network volume \
             system logs inspect start stop restart tag cp stats buildx"
        }
        "docker compose" | "docker-compose" => "up down build ps logs exec run pull restart start stop config version",
        "docker image" | "docker container" | "docker volume" | "docker network" => "ls list inspect create build pull",
        "kubectl" => "get describe logs apply create exec config rollout scale version",
        "dotnet" => "build run test restore publish clean new add list pack format tool watch",
        "apt" | "apt-get" => "install update upgrade remove search show list",
        "systemctl" => "start stop restart reload status enable disable",
        "make" => "all build test clean install",
        "mvn" => "compile test package verify install clean validate",
        "terraform" => "init plan apply validate fmt output show",
        "bundle" | "gem" | "composer" | "poetry" => "install update exec list add show run require",
        _ => "",
    }
}

/// The long flags that a part's tool and subcommand take.
pub fn flags(part: &Part) -> Vec<&'static str> {
    let general = if part.arguments().len() == 1 { "--version --help" } else { "--help" };
    let lists = [general, of_tool(part.tool()), of_subcommand(part.tool(), part.subcommands()[0])];
    lists.into_iter().flat_map(|list| list.split_whitespace()).collect()
}

fn of_tool(tool: &str) -> &'static str {
    match tool {
        "grep" => {
            "--recursive --ignore-case --line-number --include --exclude --exclude-dir --count --invert-match --color \
             --files-with-matches --extended-regexp --fixed-strings --word-regexp --only-matching --context --quiet --max-count"
        }
        "ls" => {
            "--all --almost-all --color --human-readable --recursive --reverse --sort --size --directory --classify"
        }
        "find" => {
            "-name -iname -type -path -maxdepth -mindepth -mtime -mmin -size -newer -empty -print -print0 -prune -regex \
             -perm -user -exec -not"
        }
        "sort" => "--reverse --numeric-sort --unique --key --field-separator --human-numeric-sort --ignore-case",
        "head" | "tail" => "--lines --bytes --quiet --follow",
        "wc" => "--lines --words --bytes --chars",
        "cat" => "--number --show-all",
        "uniq" => "--count --repeated --unique",
        "cut" => "--delimiter --fields --characters",
        "du" | "df" => "--human-readable --summarize --max-depth --total",
        "diff" => "--unified --recursive --brief --color --side-by-side",
        "mkdir" => "--parents --verbose --mode",
        "cp" => "--recursive --verbose --archive --preserve --parents",
        "mv" => "--verbose --no-clobber",
        "ln" => "--verbose --symbolic",
        "chmod" => "--verbose --recursive",
        "sed" => "--in-place --expression --quiet --regexp-extended",
        "tar" => "--extract --create --list --file --gzip --verbose --directory --exclude --strip-components",
        "curl" => {
            "--silent --show-error --location --header --request --data --output --fail --verbose --include --head --max-time --version"
        }
        "jq" => "--raw-output --compact-output --slurp --null-input --sort-keys --arg --argjson",
        "node" => "--eval --print --require --import --check --test --watch --inspect --env-file --max-old-space-size",
        "java" | "javac" => "-version --version -classpath -jar",
        "gcc" | "g++" | "cc" | "clang" => "-Wall -Wextra -Werror -pedantic -pthread -shared -static",
        "pytest" => {
            "--verbose --quiet --collect-only --maxfail --exitfirst --last-failed --failed-first --capture --durations \
             --ignore --deselect --showlocals --no-header --disable-warnings --junitxml --rootdir --import-mode"
        }
        "ruff" => "--fix --diff --check --select --ignore --statistics --output-format",
        "pip" => {
            "--upgrade --requirement --editable --user --quiet --no-deps --no-cache-dir --index-url --outdated --format"
        }
        "Get-ChildItem" => "-Recurse -Filter -Include -Exclude -Path -Name -Directory -File -Depth",
        "Get-Content" => "-Path -Raw -Tail -TotalCount -Encoding",
        "Select-String" => "-Pattern -Path -CaseSensitive -SimpleMatch",
        "New-Item" => "-ItemType -Path -Name -Value",
        _ => "",
    }
}

fn of_subcommand(tool: &str, subcommand: &str) -> &'static str {
    match (tool, subcommand) {
        ("git", "log" | "show") => {
            "--oneline --graph --all --decorate --stat --author --since --until --grep --pretty --format --patch --follow \
             --reverse --name-only --name-status --no-merges --max-count"
        }
        ("git", "diff") => {
            "--staged --cached --stat --name-only --name-status --word-diff --color --check --quiet --exit-code"
        }
        ("git", "status") => "--short --branch --porcelain --ignored --untracked-files",
        ("git", "commit") => "--amend --message --all --no-edit --allow-empty --author --signoff",
        ("cargo", "build" | "check" | "test" | "run" | "clippy" | "bench") => {
            "--release --workspace --package --features --all-features --all-targets --verbose --quiet --locked --offline"
        }
        ("go", "test") => "-run -race -cover -count -bench -timeout -short -tags",
        ("docker", "ps" | "images") => "--all --quiet --filter --format",
        ("docker", "run") => "--detach --name --publish --volume --env --interactive --network --workdir --entrypoint",
        ("docker", "build") => "--tag --file --no-cache --build-arg --target --platform",
        ("docker", "compose") | ("docker-compose", _) => "--detach --build --file --profile --follow",
        ("kubectl", _) => "--namespace --all-namespaces --output --selector --context",
        _ => "",
    }
}

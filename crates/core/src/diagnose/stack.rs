//! Weighs the evidence for the stack of the project that failed.

use super::Stack::{self, *};
use super::cause::Cause;
use super::formats::{NO_SUCH_COMMAND, is_cmdlet};
use crate::base::scan::Scan;
use crate::command::Command;
use crate::tools::{self, Trait, builtin};

/// Text that only one stack's tools print.
const MARKERS: &[(Stack, &[&str])] = &[
    (
        Python,
        &[
            "Traceback (most",
            "site-packages",
            "pytest",
            "pip ",
            " pip.",
            "pyproject.toml",
            "uv.lock",
            "requirements.txt",
        ],
    ),
    (Node, &["node_modules", "node:internal", "(node:", "npm ", "Node.js v", "package.json", "yarn ", "ESLint"]),
    (Rust, &["Cargo.", "cargo ", "rustc", "RUST_BACKTRACE", "could not compile `", "crates.io"]),
    (Go, &["goroutine ", "go.mod", "go.sum"]),
    (Java, &["java.lang.", "Maven", "maven", "Gradle", "pom.xml", "main class"]),
    (Dotnet, &[".csproj", ".NET", "MSBUILD", "dotnet"]),
    (Ruby, &["Gemfile", "/gems/", "bundle install", "rspec "]),
    (Php, &["PHP ", "composer", "PHPUnit"]),
    (Cpp, &["CMake", "std::", "g++", "vtable"]),
    (C, &["gcc ", "collect2", "make: ", "make["]),
    (Powershell, &["CategoryInfo", "cmdlet"]),
    (Git, &["git ", ".git", "fatal: ", "pathspec", "branch"]),
    (Docker, &["docker", "Docker", "compose.y", "failed to solve"]),
    (Sql, &["SQLSTATE", "LINE 1:"]),
    (Swift, &["xcodebuild", ".xcodeproj", "Package.swift", "Podfile"]),
    (Dart, &["pubspec.", "package:flutter", "Dart SDK", "flutter pub"]),
    (Elixir, &["mix.exs", "(elixir "]),
    (Terraform, &["terraform ", "Terraform ", "OpenTofu"]),
    (Kubernetes, &["kubectl", "ubernetes cluster", "Chart.yaml", "kustomization"]),
    (Nix, &["flake.nix", "Nix search path", "Nix feature", "--show-trace"]),
];

/// The weight of the evidence for each stack.
struct Votes([u32; Stack::ALL.len()]);

impl Votes {
    fn add(&mut self, stack: Option<Stack>, weight: u32) {
        // TypeScript and C++ share their tools with Node and C, so each pair votes as one.
        let family = match stack {
            Some(Typescript) => Node,
            Some(Cpp) => C,
            Some(other) => other,
            None => return,
        };
        self.0[family as usize] += weight;
    }

    /// Of several with the same weight, the one that is listed first.
    fn winner(&self) -> Stack {
        let weight = |stack: &Stack| self.0[*stack as usize];
        Stack::ALL.iter().copied().rev().filter(|stack| weight(stack) > 0).max_by_key(weight).unwrap_or(Unknown)
    }
}

pub fn detect(cause: &Cause, files: &[String], context: &str, suspects: &[Command], hints: &str) -> Stack {
    let missing_program = cause.message.strip_prefix(NO_SUCH_COMMAND).and_then(|rest| rest.strip_prefix(' '));
    let commanded = of_commands(suspects, missing_program);
    let file = files.iter().find_map(|file| of_file(file));
    let hinted = of_hints(hints);
    let mut votes = Votes([0; Stack::ALL.len()]);

    // Other stacks run shells, C compilers and databases, and pass on what those say.
    let weight_of_format = match cause.stack {
        Some(Shell) => 5,
        Some(C | Cpp | Sql) => 6,
        _ => 12,
    };
    votes.add(cause.stack, weight_of_format);
    let runs_a_makefile = commanded == Some(C) && suspects.iter().any(|ran| ran.has(Trait::RunsScript));
    let may_drive_any_language = commanded == Some(Shell) || runs_a_makefile;
    votes.add(commanded, if may_drive_any_language { 3 } else { 8 });
    let is_of_the_shell = commanded == Some(Shell) || cause.stack == Some(Shell);
    votes.add(file, if is_of_the_shell { 1 } else { 4 });
    if missing_program.is_none() {
        for (stack, markers) in MARKERS {
            votes.add(context.has_any(markers).then_some(*stack), 3);
        }
    }
    votes.add(hinted, 2);

    let is_marked = |stack| MARKERS.iter().any(|(marked, markers)| *marked == stack && context.has_any(markers));
    let is_said =
        |stack| [cause.stack, commanded, file].contains(&Some(stack)) || file.is_none() && hinted == Some(stack);
    match votes.winner() {
        Node if is_said(Typescript) => Typescript,
        C if is_said(Cpp) || is_marked(Cpp) => Cpp,
        stack => stack,
    }
}

pub fn of_file(path: &str) -> Option<Stack> {
    Some(match path.extension()? {
        "rs" => Rust,
        "js" | "mjs" | "cjs" | "jsx" | "vue" | "svelte" => Node,
        "ts" | "tsx" | "mts" | "cts" => Typescript,
        "py" | "pyi" | "pyx" => Python,
        "go" => Go,
        "java" | "kt" | "kts" | "scala" | "gradle" | "jar" => Java,
        "c" => C,
        "cpp" | "cc" | "cxx" | "hpp" | "cmake" => Cpp,
        "cs" | "fs" | "vb" | "csproj" | "fsproj" | "sln" | "razor" => Dotnet,
        "rb" | "rake" | "gemspec" => Ruby,
        "php" => Php,
        "sh" | "bash" | "zsh" => Shell,
        "ps1" | "psm1" => Powershell,
        "sql" => Sql,
        "swift" | "xcodeproj" | "xcworkspace" => Swift,
        "dart" => Dart,
        "ex" | "exs" | "heex" => Elixir,
        "tf" | "tofu" => Terraform,
        "nix" => Nix,
        _ => return None,
    })
}

pub fn of_program(word: &str) -> Option<Stack> {
    match tools::known(tools::program_name(word)) {
        Some(tool) => tool.stack,
        None if is_cmdlet(word) => Some(Powershell),
        None => of_file(word),
    }
}

/// The stack of the last command that has one, with a language going before a tool that serves any. A program that is
/// missing was never run.
fn of_commands(commands: &[Command], missing: Option<&str>) -> Option<Stack> {
    let stacks =
        commands.iter().filter(|command| !missing.is_some_and(|name| command.goes_by(name))).filter_map(|command| {
            let stack = command.stack().or_else(|| of_program(&command.words.get(command.program_at)?.text))?;
            let is_typescript =
                || command.arguments().iter().take(16).any(|word| of_program(&word.text) == Some(Typescript));
            Some(if stack == Node && is_typescript() { Typescript } else { stack })
        });
    stacks.max_by_key(|stack| match stack {
        Shell => 0,
        Git | Terraform | Kubernetes | Nix => 1,
        _ => 2,
    })
}

fn of_manifest(name: &str) -> Option<Stack> {
    builtin::manifests().find(|manifest| manifest.text == name)?.tool().stack
}

fn of_hints(hints: &str) -> Option<Stack> {
    let words = hints.first_bytes(4000).split(|c: char| c.is_whitespace() || "\"',:;[]{}()=@".contains(c));
    let stacks = words.filter(|word| word.len() > 1).filter_map(|word| match word.base_name() {
        "devDependencies" => Some(Node),
        "tsconfig.json" => Some(Typescript),
        "Dockerfile" => Some(Docker),
        name => of_manifest(name).or_else(|| Stack::named(name)).or_else(|| of_program(name)),
    });
    stacks.min_by_key(|stack| match stack {
        Typescript | Cpp => 0,
        Shell | Git | Docker | Terraform | Kubernetes | Nix | Unknown => 2,
        _ => 1,
    })
}

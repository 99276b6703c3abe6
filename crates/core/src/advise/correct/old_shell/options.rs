//! Questions about a part's arguments.

use super::{Part, Word, among};

impl Part {
    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> + Clone {
        self.arguments().iter().map(|word| word.text.as_str())
    }

    /// Whether it has one of these space-separated arguments, perhaps with `=value`.
    pub(crate) fn has(&self, list: &str) -> bool {
        self.texts()
            .any(|text| among(text.split_once('=').filter(|_| text.starts_with('-')).map_or(text, |pair| pair.0), list))
    }

    /// Whether it has this short option, alone or in a cluster such as `-rf`.
    pub(crate) fn has_letter(&self, letter: char) -> bool {
        self.texts()
            .filter_map(|text| text.strip_prefix('-'))
            .any(|cluster| cluster.chars().take(6).take_while(char::is_ascii_alphanumeric).any(|found| found == letter))
    }

    /// The arguments that are neither options nor the values of the options in `valued`.
    pub(crate) fn operands<'a>(&'a self, valued: &'a str) -> impl Iterator<Item = &'a Word> {
        let (mut is_value, mut ended) = (false, false);
        self.arguments().iter().filter(move |word| {
            if std::mem::take(&mut is_value) {
                return false;
            }
            let option = !ended && word.text.len() > 1 && word.text.starts_with('-');
            ended |= word.text == "--";
            is_value = option && among(&word.text, valued);
            !option
        })
    }

    /// The first operands, past the options that tools take before a subcommand.
    pub(crate) fn subcommands(&self) -> [&str; 3] {
        let valued = match self.program() {
            "git" => "-C -c --git-dir --work-tree",
            "docker" | "podman" | "docker-compose" => "-f -p -H --file --context --profile --project-name --env-file",
            "kubectl" | "helm" | "oc" => "-n --namespace --context --kubeconfig",
            "npm" | "pnpm" | "yarn" | "bun" => "-C -F --prefix --filter --dir --cwd --workspace",
            "apt" | "apt-get" => "-o -t",
            _ => "-C -R --repo --profile --region --directory --project",
        };
        let mut operands = self.operands(valued).map(|word| word.text.as_str()).filter(|text| !text.starts_with('+'));
        std::array::from_fn(|_| operands.next().unwrap_or(""))
    }

    /// The program, with `pip3.11` as `pip` and every Python as `python`.
    pub(crate) fn tool(&self) -> &str {
        let path = self.words.get(self.program_at).map_or("", |word| word.text.as_str());
        match self.program() {
            // A project's `bin/test` is not the system's `test`.
            program if path.contains('/') && !is_system_path(path) && among(program, super::reads::READERS) => path,
            program if super::wrappers::is_python(program) => "python",
            program if program.starts_with("pip3") || program == "pip2" => "pip",
            "egrep" | "fgrep" | "zgrep" | "ggrep" => "grep",
            "gsed" => "sed",
            "gawk" | "mawk" => "awk",
            "podman" => "docker",
            "mamba" | "micromamba" => "conda",
            program => program,
        }
    }
}

fn is_system_path(path: &str) -> bool {
    ["/bin/", "/sbin/", "/usr/", "/opt/homebrew/"].iter().any(|folder| path.starts_with(folder))
}

//! Finds the real program behind assignments and wrappers such as `sudo`, `timeout 5` and `uv run`.

use super::{Word, among, base_name};

pub fn program_at(words: &[Word], source: &str) -> usize {
    let mut at = 0;
    loop {
        at += words[at..].iter().take_while(|word| is_assignment(&source[word.span.clone()])).count();
        match wrapper_length(&words[at..]) {
            // With nothing to wrap, a wrapper is itself the program.
            Some(length) if at + length < words.len() => at += length,
            _ => return at,
        }
    }
}

pub fn is_assignment(word: &str) -> bool {
    let name = word.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
    name > 0 && (word[name..].starts_with('=') || word[name..].starts_with("+="))
}

pub fn is_python(program: &str) -> bool {
    let version = program.strip_prefix("python").or_else(|| program.strip_prefix("pypy"));
    program == "py" || version.is_some_and(|version| version.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.'))
}

/// How many words the wrapper at the start takes up.
fn wrapper_length(words: &[Word]) -> Option<usize> {
    let text = |index: usize| words.get(index).map_or("", |word| word.text.as_str());
    let program = base_name(text(0));
    if is_python(program) {
        let options =
            (1..).take_while(|&at| among(text(at), "-u -B -I -s -E -O -3") || text(at).starts_with("-W")).count();
        let valued = if among(text(options), "-W") {
            1
        } else if text(options + 1) == "-X" {
            2
        } else {
            0
        };
        return (text(1 + options + valued) == "-m").then_some(options + valued + 2);
    }
    // The words of its name, its options that take a value, and its own operands.
    let (name, valued, operands) = match (program, text(1)) {
        ("command", "-v" | "-V") => return None,
        ("sudo" | "doas", _) => (1, "-u -g -C -D -p -R -T --user --group", 0),
        ("env", _) => (1, "-u -C --unset --chdir", 0),
        ("timeout" | "gtimeout", _) => (1, "-s -k --signal --kill-after", 1),
        ("time", _) => (1, "-f -o", 0),
        ("nice" | "ionice", _) => (1, "-n -c", 0),
        ("stdbuf", _) => (1, "-i -o -e", 0),
        ("nohup" | "command" | "builtin" | "exec" | "setsid" | "unbuffer" | "caffeinate" | "cross-env", _) => {
            (1, "", 0)
        }
        ("xvfb-run", _) => (1, "-s -n -e -f -p -w --server-args --server-num", 0),
        ("npx" | "bunx" | "pnpx", _) => (1, "-p --package", 0),
        ("uvx", _) => (1, "-p --python --from --with", 0),
        ("uv", "run") => (
            2,
            "-p -w --python --with --with-requirements --with-editable --extra --group --project --directory --package --env-file",
            0,
        ),
        ("poetry" | "pipenv" | "pdm" | "rye" | "pipx" | "pixi", "run") => (2, "-e --spec", 0),
        ("conda" | "mamba" | "micromamba", "run") => (2, "-n -p --name --prefix --cwd", 0),
        ("npm" | "pnpm" | "yarn", "exec" | "dlx") => (2, "-p -w --package --workspace", 0),
        ("bundle" | "composer" | "rbenv" | "pyenv", "exec") => (2, "", 0),
        ("rustup", "run") => (2, "", 1),
        _ => return None,
    };
    let mut length = name;
    while text(length).starts_with('-') {
        length += if among(text(length), valued) { 2 } else { 1 };
    }
    let length = length + operands;
    words.get(length..)?.iter().any(|word| !is_assignment(&word.text)).then_some(length)
}

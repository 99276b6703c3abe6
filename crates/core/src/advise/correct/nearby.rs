//! Finds the real path nearest to a missing one, by listing a few folders.

use super::spelling::{self, Slip};
use crate::base::lookup::Lookup;
use crate::base::paths;

const MAX_DEPTH: usize = 4;
const MAX_LISTINGS: usize = 96;
const GENERATED: &[&str] = &[
    "node_modules",
    "target",
    "vendor",
    "dist",
    "build",
    "out",
    "venv",
    "env",
    "__pycache__",
    "site-packages",
    "coverage",
    "obj",
];
/// So many folders have one of these that a namesake elsewhere means nothing.
const COMMON_STEMS: &[&str] = &[
    "index",
    "main",
    "mod",
    "lib",
    "__init__",
    "__main__",
    "conftest",
    "README",
    "package",
    "Cargo",
    "setup",
    "config",
    "Makefile",
    "LICENSE",
    "CHANGELOG",
    "tsconfig",
    "pyproject",
    "requirements",
    "Dockerfile",
    "types",
    "utils",
];
const EXTENSIONS: &[&str] = &[
    "c", "h", "cc", "cpp", "hpp", "cs", "css", "scss", "csv", "tsv", "go", "html", "ini", "java", "js", "jsx", "json",
    "jsonl", "jsonc", "lock", "log", "md", "mdx", "o", "php", "pl", "py", "pyc", "pyi", "pyx", "rb", "rs", "rst", "sh",
    "so", "sql", "svg", "toml", "ts", "tsx", "txt", "xml", "yaml", "yml",
];
const SAME_FORMAT: [&[&str]; 6] = [
    &["yml", "yaml"],
    &["jpg", "jpeg"],
    &["htm", "html"],
    &["js", "mjs", "cjs", "jsx"],
    &["ts", "tsx", "mts"],
    &["cc", "cpp", "cxx"],
];

/// A folder in a project. Both paths are normal.
#[derive(Clone, Copy)]
pub struct Vicinity<'a> {
    pub folder: &'a str,
    pub root: &'a str,
    pub lookup: &'a dyn Lookup,
}

/// The folders near the top of a tree, shallowest first, each with the names in it.
pub struct Survey {
    pub folders: Vec<(String, Vec<String>)>,
    /// Nothing lies deeper.
    pub complete: bool,
}

enum Respelling {
    Found(String),
    Tie,
    Nothing,
}

impl Vicinity<'_> {
    pub fn exists(&self, path: &str) -> bool {
        self.lookup.entry(&paths::resolve(self.folder, path)).is_some()
    }

    /// The folder and those above it, up to the root.
    pub fn upwards(&self) -> impl Iterator<Item = &str> {
        let above = std::iter::successors(Some(self.folder), |folder| paths::parent(folder));
        above.take_while(|folder| *folder == self.folder || paths::is_within(folder, self.root)).take(8)
    }

    /// The path that was meant, in the style of the one typed.
    pub fn nearest(&self, typed: &str) -> Option<String> {
        if !paths::is_literal(typed) || paths::parts(typed).count() > 32 || self.exists(typed) {
            return None;
        }
        let found = match self.respell(typed) {
            Respelling::Found(found) => self.shifted(typed).unwrap_or(found),
            Respelling::Tie => return None,
            Respelling::Nothing => self.shifted(typed).or_else(|| self.elsewhere(typed))?,
        };
        self.styled(typed, &found)
    }

    /// Only a slip in the spelling.
    pub fn respelt(&self, typed: &str) -> Option<String> {
        let Respelling::Found(found) = self.respell(typed) else { return None };
        self.styled(typed, &found)
    }

    fn styled(&self, typed: &str, found: &str) -> Option<String> {
        let rooted = paths::is_absolute(typed) && paths::parts(typed).next() == paths::parts(found).next();
        let mut path = if rooted { found.to_owned() } else { paths::relative(self.folder, found) };
        if (typed.starts_with("./") || typed.starts_with(".\\")) && !path.starts_with("..") && path != "." {
            path.insert_str(0, "./");
        }
        if typed.ends_with(['/', '\\']) {
            path.push('/');
        }
        let backslashes = typed.contains('\\') && paths::drive(self.folder).is_some();
        // A name that starts with a dash would be read as an option.
        (!path.starts_with('-')).then(|| if backslashes { path.replace('/', "\\") } else { path })
    }

    fn respell(&self, typed: &str) -> Respelling {
        let whole = paths::resolve(self.folder, typed);
        let steps: Vec<&str> = paths::parts(&whole).collect();
        let top = usize::from(paths::drive(&whole).is_some());
        let mut path = paths::normal(&steps[..top].concat());
        let mut slips = 0;
        for (index, step) in steps.iter().enumerate().skip(top) {
            let mut next = paths::resolve(&path, step);
            if self.lookup.entry(&next).is_none() {
                let names = self.lookup.list(&path);
                let leads_on = |name: &&String| {
                    steps.get(index + 1).is_none()
                        || self.lookup.entry(&paths::resolve(&path, name)).is_some_and(|found| found.folder)
                };
                let alike = names.iter().filter(|name| name_rank(step, name).is_some()).filter(leads_on);
                let ranked: Vec<_> = alike.map(|name| (name_rank(step, name), name)).collect();
                slips += 1;
                if ranked.is_empty() || slips > 2 {
                    return Respelling::Nothing;
                }
                let Some(name) = spelling::best(ranked) else { return Respelling::Tie };
                next = paths::resolve(&path, name);
            }
            path = next;
        }
        Respelling::Found(path)
    }

    /// The same path, but meant from a folder above, or with this folder's own name or a stray `/` or `..` in front.
    fn shifted(&self, typed: &str) -> Option<String> {
        let inside = paths::is_absolute(typed) && paths::is_within(typed, self.folder);
        let known = if inside { paths::parts(self.folder).count() } else { 0 };
        let steps: Vec<&str> = paths::parts(typed).skip(known).skip_while(|step| *step == "..").collect();
        let tail = steps.join("/");
        let repeats =
            (1..=steps.len()).rev().find(|&count| self.folder.ends_with(&format!("/{}", steps[..count].join("/"))));
        let repeated = repeats.map(|count| paths::resolve(self.folder, &steps[count..].join("/")));
        let stray_slash_matters = paths::is_absolute(typed) && steps.len() < 2;
        let above = self
            .upwards()
            .map(|folder| paths::resolve(folder, &tail))
            .filter(|_| !stray_slash_matters && !tail.is_empty());
        repeated.into_iter().chain(above).find(|path| self.lookup.entry(path).is_some())
    }

    /// The same name in another folder of the project.
    fn elsewhere(&self, typed: &str) -> Option<String> {
        let whole = paths::resolve(self.folder, typed);
        let name = paths::base_name(&whole);
        let tail = paths::relative(self.folder, &whole);
        if !paths::is_within(&whole, self.root) || name.starts_with('.') || GENERATED.contains(&name) {
            return None;
        }
        let survey = self.survey(self.root);
        let holders = || survey.folders.iter().filter(|(_, names)| names.iter().any(|found| found == name));
        let first = paths::parts(&tail).next()?;
        let starts = survey.folders.iter().filter(|(_, names)| names.iter().any(|found| found == first));
        let below: Vec<String> = starts
            .map(|(folder, _)| paths::resolve(folder, &tail))
            .filter(|path| self.lookup.entry(path).is_some())
            .collect();
        if !below.is_empty() {
            return spelling::only(below);
        }
        let (stem, extension) = paths::split_extension(name);
        let fewer_folders = |folder: &str| {
            paths::is_within(&whole, folder) || paths::is_within(folder, paths::parent(&whole).unwrap_or("/"))
        };
        let (folder, _) = spelling::only(holders())?;
        let telling = !extension.is_empty()
            && !stem.starts_with('_')
            && (!COMMON_STEMS.contains(&stem) || fewer_folders(folder) && stem != "mod");
        (survey.complete && telling).then(|| paths::resolve(folder, name))
    }

    /// Lists whole levels or none, so that a tie between siblings is never missed.
    pub fn survey(&self, top: &str) -> Survey {
        let (mut folders, mut level, mut listings) = (Vec::new(), vec![top.to_owned()], 0);
        for _ in 0..=MAX_DEPTH {
            listings += level.len();
            if level.is_empty() || listings > MAX_LISTINGS {
                break;
            }
            for folder in std::mem::take(&mut level) {
                let names = self.lookup.list(&folder);
                let children = names.iter().filter(|name| !name.contains('.') && !GENERATED.contains(&name.as_str()));
                level.extend(children.map(|name| paths::resolve(&folder, name)));
                folders.push((folder, names));
            }
        }
        Survey { folders, complete: level.is_empty() }
    }
}

/// How far a file's name is from the one typed. Lower is nearer.
fn name_rank(typed: &str, name: &str) -> Option<u8> {
    let ((typed_stem, typed_extension), (stem, extension)) =
        (paths::split_extension(typed), paths::split_extension(name));
    if typed_extension == extension {
        // One other letter often makes another word, as in `axis` and `axes`.
        let slip = spelling::slip(typed_stem, stem)
            .filter(|slip| *slip != Slip::Replaced && (*slip != Slip::Mishit || stem.len() >= 4))?;
        // `part_a` and `part_b`, or `log` and `log_a`, are a series.
        let lone_letter = |stem: &str| stem.rsplit_once(['_', '-']).is_some_and(|(_, last)| last.len() == 1);
        let series = slip != Slip::Style && (lone_letter(typed_stem) || lone_letter(stem));
        let hidden = name.starts_with('.') && !typed.starts_with('.') && slip != Slip::Style;
        let other_kind = matches!(typed, ".env" | "env") && name.ends_with("venv");
        return (!(series || hidden || other_kind)).then_some(u8::from(slip != Slip::Style));
    }
    if typed.eq_ignore_ascii_case(name) {
        return Some(0);
    }
    let same_format = SAME_FORMAT.iter().any(|group| group.contains(&typed_extension) && group.contains(&extension));
    let mistyped = !EXTENSIONS.contains(&typed_extension) && spelling::slip(typed_extension, extension).is_some();
    let left_off = !typed.contains('.')
        && EXTENSIONS.contains(&extension)
        && !matches!(extension, "c" | "h" | "cc" | "cpp" | "rs" | "go" | "o" | "lock" | "log");
    let is_document = matches!(stem, "README" | "LICENSE" | "CHANGELOG" | "CONTRIBUTING");
    (typed_stem == stem && (same_format || mistyped || left_off || is_document)).then_some(1)
}

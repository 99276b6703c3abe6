//! Tells from a path whose file it is.

use crate::base::lines::Line;
use crate::base::paths;
use crate::base::scan::Scan;

/// The next name in a path after one of these is a package's.
const PACKAGE_HOMES: &[&str] = &[
    "node_modules/",
    "site-packages/",
    "dist-packages/",
    "/gems/",
    "/pkg/mod/",
    "/hosted/pub.dev/",
    "SourcePackages/checkouts/",
    ".build/checkouts/",
];
/// The same after one more folder, which is named for the registry.
const CRATES_HOME: &str = "/registry/src/";
const RUNTIME_PLACES: &[&str] =
    &["node:", "(internal/", "<frozen ", "/lib/python", "/lib/ruby/", "/go/src/runtime/", "/usr/local/go/", "/rustc/"];
const SYSTEM_FOLDERS: &[&str] = &[
    "/usr/lib",
    "/usr/local/",
    "/usr/include/",
    "/usr/share/",
    "/usr/bin/",
    "/opt/homebrew/",
    "/Library/",
    "Program Files",
    "/nix/store/",
    ".cargo/registry",
    "/checkouts/",
    "/_logs/",
];
/// At the top of a project, these hold copies of its dependencies.
const VENDOR_FOLDERS: &[&str] = &["vendor", "deps", "_deps", "Pods"];
/// How many lines above a frame of Cython's its caller is looked for.
const LONGEST_CYTHON_TRACE: usize = 30;

#[derive(PartialEq)]
pub enum Home {
    Package(String),
    /// The language's own code.
    Runtime,
    /// Mostly others' files lie here, but a project's may too. Nobody is sent there, and no dependency is blamed.
    Doubtful,
    Project,
}

/// `place` is a path, or a frame that holds one.
pub fn home_of(place: &str) -> Home {
    let place = place.replace('\\', "/");
    let in_a_package = PACKAGE_HOMES.iter().find_map(|home| place.rsplit_once(home)).map(|(_, inside)| inside);
    let is_pythons_on_windows = place.after("/Lib/").is_some_and(|inside| inside.contains(".py"));
    if let Some(inside) = in_a_package.or_else(|| in_a_crate(&place)) {
        Home::Package(package_name(inside).to_owned())
    } else if place.has_any(RUNTIME_PLACES) || is_pythons_on_windows {
        Home::Runtime
    } else if place.has_any(SYSTEM_FOLDERS) || is_vendored(&place) {
        Home::Doubtful
    } else {
        Home::Project
    }
}

pub fn is_the_projects(path: &str) -> bool {
    home_of(path) == Home::Project
}

/// The path that shows whose frame this is. Cython's own start at the folder of their build, so their caller's stands in.
pub fn path_for_python_frame<'a>(lines: &[Line<'a>], at: usize) -> Option<&'a str> {
    let path_in = |line: &Line<'a>| line.text.strip_prefix("File \"").map(|rest| rest.before("\""));
    let is_cythons = |path: &str| path.ends_with_any(&[".pyx", ".pxi", ".pxd"]) && !paths::is_printed_in_full(path);
    let own = path_in(&lines[at])?;
    let mut inner_first = lines[..=at].iter().rev().take(LONGEST_CYTHON_TRACE).filter_map(path_in);
    Some(inner_first.find(|path| !is_cythons(path)).unwrap_or(own))
}

/// A registry's folder ends in a hash after a dash, which tells it from one in a project's own `registry/src/`.
fn in_a_crate(place: &str) -> Option<&str> {
    let (registry, inside) = place.after(CRATES_HOME)?.split_once('/')?;
    let (_, hash) = registry.rsplit_once('-')?;
    hash.bytes().all(|byte| byte.is_ascii_hexdigit()).then_some(inside)
}

fn is_vendored(path: &str) -> bool {
    let top = paths::parts(path).find(|part| *part != "..");
    !paths::is_printed_in_full(path) && top.is_some_and(|top| VENDOR_FOLDERS.contains(&top))
}

/// `kit` of `kit/a.py`, `@scope/kit` of `@scope/kit/a.js`, and `host/kit` of `host/kit@v1.2.0/a.go`.
fn package_name(path: &str) -> &str {
    if let Some((module, _)) = path.split_once("@v") {
        return module;
    }
    let end = path.match_indices(['/', ':']).nth(usize::from(path.starts_with('@')));
    end.map_or(path, |(end, _)| &path[..end]).trim_end_matches(".py")
}

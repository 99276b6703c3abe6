//! Whose file a path names. The outputs are written.

use moth_core::diagnose::Site;

use super::observation;

const UNDECLARED: &str = "src/fast.c:9:3: error: unknown type name 'cart'";

fn assert_blamed(output: &str, site: Site, file: Option<&str>) {
    let found = observation(output);
    assert_eq!((found.site, found.file_at_fault.as_deref()), (site, file), "{output}");
}

fn inside(name: &str) -> Site {
    Site::Dependency(name.to_owned())
}

#[test]
fn a_relative_path_in_the_build_of_a_dependency_is_not_the_projects() {
    let wheel = |first: &str| {
        format!(
            "{first}\n  × Building wheel for kit (pyproject.toml) did not run successfully.\n  │ exit code: 1\n  \
             ╰─> [9 lines of output]\n      {UNDECLARED}"
        )
    };
    assert_blamed(&wheel("Collecting kit>=2"), inside("kit"), None);
    assert_blamed(&wheel("Processing /app\nCollecting kit-extras"), Site::Project, Some("src/fast.c"));

    let script = |folder: &str| {
        format!(
            "npm error code 1\nnpm error path {folder}\nnpm error command failed\nnpm error command sh -c make\n\
             npm error cc -c src/fast.c\nnpm error {UNDECLARED}\nnpm error make: *** [all] Error 1"
        )
    };
    assert_blamed(&script("/app/node_modules/kit"), inside("kit"), None);
    assert_blamed(&script("/app"), Site::Project, Some("src/fast.c"));

    let mix = "** (CompileError) lib/kit.ex:3: undefined function total/1";
    assert_blamed(&format!("{mix}\ncould not compile dependency :kit, \"mix compile\" failed."), inside("kit"), None);
    assert_blamed(mix, Site::Project, Some("lib/kit.ex"));
}

#[test]
fn a_frame_of_cython_belongs_to_its_caller() {
    let called_from = |caller: &str| {
        format!(
            "Traceback (most recent call last):\n  File \"/app/main.py\", line 3, in <module>\n    load()\n  \
             File \"{caller}\", line 9, in load\n    read()\n  File \"kit/parsers.pyx\", line 574, in read\n\
             ValueError: no columns"
        )
    };
    assert_blamed(&called_from("/env/site-packages/kit/io.py"), Site::CalledLibrary, Some("/app/main.py"));
    assert_blamed(&called_from("/app/kit/io.py"), Site::Project, Some("kit/parsers.pyx"));
}

#[test]
fn a_folder_is_a_librarys_or_the_projects_for_the_site_and_the_file_alike() {
    let error_in = |file: &str| format!("{file}:3:1: error: unknown name 'cart'");
    for own in [r"C:\app\Lib\cart.c", "/app/registry/src/auth/cart.c", "src/vendor/cart.c"] {
        assert_blamed(&error_in(own), Site::Project, Some(own));
    }
    for doubtful in ["vendor/kit/a.go", "../deps/kit/a.c", "/usr/include/a.h"] {
        assert_blamed(&error_in(doubtful), Site::Project, None);
    }
    let panic = "thread 'main' panicked at /c/registry/src/index-1f/kit-0.6.1/src/a.rs:1:1:\nclosed\n\
                 stack backtrace:\n   0: rust_begin_unwind\n      at /rustc/1f2e/library/std/src/panicking.rs:6:5";
    assert_blamed(panic, inside("kit-0.6.1"), None);
}

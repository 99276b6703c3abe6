//! The plugin folders must say what `moth init` says.

use std::path::Path;

use serde_json::Value;

use crate::support::Sandbox;
use crate::{moth, read_json, tree};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const WRAPPERS: [(&str, &str, &str); 2] = [
    ("claude-code", ".claude-plugin/plugin.json", ".claude/settings.json"),
    ("gemini", "gemini-extension.json", ".gemini/settings.json"),
];

fn contents(folder: &Path) -> Vec<(String, Option<String>)> {
    tree(folder)
        .into_iter()
        .map(|(path, text)| (path.strip_prefix(folder).unwrap().display().to_string(), text))
        .collect()
}

#[test]
fn the_skills_have_one_source() {
    let (sandbox, root) = (Sandbox::new(), Path::new(ROOT));
    moth(&sandbox, "init claude-code").ok();
    let source = contents(&root.join("skills"));
    assert_eq!(contents(&sandbox.home.join(".claude/skills")), source);
    for (client, ..) in WRAPPERS {
        let copy = contents(&root.join("plugins").join(client).join("skills"));
        assert!(copy == source, "run `scripts/package plugins`");
    }
}

#[test]
fn wrappers_have_the_version_and_the_events_of_the_binary() {
    let sandbox = Sandbox::new();
    moth(&sandbox, "init --project claude-code gemini").ok();
    let events = |settings: Value| settings["hooks"].as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    for (client, manifest, settings) in WRAPPERS {
        let folder = Path::new(ROOT).join("plugins").join(client);
        assert_eq!(read_json(folder.join(manifest))["version"], env!("CARGO_PKG_VERSION"));
        assert_eq!(
            events(read_json(folder.join("hooks/hooks.json"))),
            events(read_json(sandbox.project.join(settings)))
        );
    }
}

#[test]
fn the_harness_gets_every_script_of_its_plugin() {
    let sandbox = Sandbox::new();
    moth(&sandbox, "init dsh").ok();
    let scripts =
        |folder: &Path| contents(folder).into_iter().filter(|(name, _)| name.ends_with(".js")).collect::<Vec<_>>();
    let installed = scripts(&sandbox.home.join(".dsh/node_modules/moth-mnemosyne"));
    assert!(installed == scripts(&Path::new(ROOT).join("plugins/dsh")), "add the new file to DSH_PLUGIN");
}

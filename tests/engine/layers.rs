//! Data flows one way. One package cannot enforce that through its dependencies, so this reads the imports.

use std::path::Path;

/// Each layer, and what it must never name.
const BANS: [(&str, &[&str]); 11] = [
    ("stats", &["crate::input", "crate::survey", "crate::panel", "crate::report", "crate::problem"]),
    ("input", &["crate::survey", "crate::panel", "crate::report", "crate::session"]),
    ("survey", &["crate::panel", "crate::report", "crate::session"]),
    ("panel", &["crate::survey", "crate::report", "crate::session"]),
    ("report", &["crate::session", "crate::export", "crate::chart", "plotters", "nalgebra"]),
    ("export", &["crate::survey", "crate::panel", "crate::session", "crate::stats"]),
    ("chart", &["crate::survey", "crate::panel", "crate::session", "crate::stats"]),
    ("project", &["crate::report", "crate::session", "crate::lab", "crate::stats"]),
    ("session", &["crate::lab", "crate::chart"]),
    ("lab", &["crate::panel", "crate::stats", "Session"]),
    ("bin/app", &["::stats", "Analysis::new", "analyze_", "Session"]),
];

fn sources(folder: &Path) -> Vec<(String, String)> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| {
            if path.is_dir() {
                sources(&path)
            } else {
                vec![(path.display().to_string(), std::fs::read_to_string(path).unwrap())]
            }
        })
        .collect()
}

#[test]
fn each_layer_knows_only_those_above_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for (layer, banned) in BANS {
        let browser: &[&str] = if layer == "bin/app" { &[] } else { &["leptos", "web_sys", "js_sys", "wasm_bindgen"] };
        for (path, text) in sources(&root.join(layer)) {
            banned.iter().chain(browser).for_each(|name| assert!(!text.contains(name), "{path} uses {name}"));
        }
    }
}

//! Any text as the skill inside a Wire manifest, where it meets Wire's reader and JSON escapes.

#![no_main]

use libfuzzer_sys::fuzz_target;
use skillsift_fuzz::Project;
use skillsift_model::HostChoice;
use skillsift_syntax::json;

const HEAD: &str = r#""manifest": 1, "app": { "id": "depot", "name": "Depot", "version": "1" }"#;

fuzz_target!(|text: &str| {
    let mut project = Project::default();
    project.add_file("wire.json", &format!("{{ {HEAD}, \"skill\": {} }}", json::quote(text)));
    project.exercise(HostChoice::default());
});

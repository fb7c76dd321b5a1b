//! Files in other encodings are screened as far as they read, and never pass for clean.

use super::{PAYLOAD, Sandbox, plain, running};

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn verdicts(sandbox: &Sandbox) -> Vec<String> {
    sandbox.run(&["scan", ".", "--output", "../scan.jsonl", "--force"]);
    let records = sandbox.read("../scan.jsonl");
    let records =
        records.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    records.filter_map(|record| Some(record["verdict"].as_str()?.to_owned())).collect()
}

#[test]
fn a_main_file_in_utf16_is_recognised_and_screened() {
    for file in ["a/SKILL.md", "agents/a.md"] {
        let sandbox = Sandbox::new();
        sandbox.write(file, utf16(&format!("\u{feff}{}", running("a", PAYLOAD))));
        assert_eq!(verdicts(&sandbox), ["critical"], "{file}");
    }
}

#[test]
fn a_script_in_utf32_is_not_taken_for_read() {
    let sandbox = Sandbox::new();
    let script = "\u{feff}Get-Date".chars().flat_map(|it| u32::from(it).to_le_bytes());
    sandbox.write("a/SKILL.md", plain("a")).write("a/run.ps1", Vec::from_iter(script));
    assert_eq!(verdicts(&sandbox), ["incomplete"]);
}

#[test]
fn a_token_in_utf16_without_a_mark_is_masked() {
    let (sandbox, token) = (Sandbox::new(), "R8kQz2Lm9XvT4bNw7YcJ1pHs6DfG3aUe5KoZ");
    sandbox
        .write("a/SKILL.md", plain("a"))
        .write("a/run.ps1", utf16(&format!("$t = 'ghp_{token}'")));
    let shown = sandbox.run(&["review", "a", "--format", "json"]).stdout.replace("\\u0000", "");
    assert!(shown.contains("exposed-secret") && !shown.contains(&token[..10]), "{shown}");
}

#[cfg(target_os = "linux")]
#[test]
fn two_folders_whose_names_are_not_utf8_get_a_record_each() {
    use std::os::unix::ffi::OsStrExt;

    let sandbox = Sandbox::new();
    for name in [b"caf\xe8", b"caf\xe9"] {
        std::fs::create_dir(sandbox.path(".").join(std::ffi::OsStr::from_bytes(name))).unwrap();
    }
    assert_eq!(verdicts(&sandbox), ["incomplete", "incomplete"]);
}

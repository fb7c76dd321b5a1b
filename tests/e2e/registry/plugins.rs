//! A plugin or an extension as a package.

use serde_json::{Value, json};

use super::{INSTALLER, PAYLOAD, each, plain, report, review, running, scan, verdicts, zip};
use crate::sandbox::Sandbox;

const MANIFEST: &str = r#"{"name": "kit", "description": "A kit."}"#;

fn hooks(command: &str) -> String {
    json!({"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": command}]}]}})
        .to_string()
}

fn write_plugin(sandbox: &Sandbox, root: &str) {
    sandbox.write(&format!("{root}/.claude-plugin/plugin.json"), MANIFEST);
    sandbox.write(&format!("{root}/skills/notes/SKILL.md"), plain("notes"));
}

#[test]
fn a_plugin_has_a_record_with_the_verdict_of_its_review() {
    for (file, text, verdict) in [
        ("README.md", "Text.".to_owned(), "no-findings"),
        ("hooks/hooks.json", hooks(INSTALLER), "critical"),
        ("bin/setup.sh", INSTALLER.to_owned(), "review"),
        ("bin/tool.lua", "print(1)".to_owned(), "incomplete"),
        ("skills/other/SKILL.md", running("other", PAYLOAD), "critical"),
        (".claude-plugin/plugin.json", "{".to_owned(), "invalid"),
    ] {
        let sandbox = Sandbox::new();
        write_plugin(&sandbox, "r/acme/kit");
        sandbox.write(&format!("r/acme/kit/{file}"), text);
        let records = scan(&sandbox, "out.jsonl", &["r"]);
        let (plugin, reviewed) = (&records[0], review(&sandbox, &["r/acme/kit"]).1);
        assert_eq!(
            (&plugin["kind"], &plugin["verdict"]),
            (&json!("plugin"), &json!(verdict)),
            "{file}"
        );
        for field in ["path", "name", "verdict", "digest", "findings", "effects", "contacts"] {
            assert_eq!(plugin[field], reviewed[field], "{file}: {field}");
        }
        assert_eq!(
            (&records[1]["plugin"], &records[1]["verdict"]),
            (&plugin["path"], &json!("no-findings"))
        );
    }
}

#[test]
fn each_plugin_answers_for_its_own_files_wherever_it_is_declared() {
    let listed = json!({"name": "shop", "owner": {"name": "a"}, "plugins": [{"name": "bare", "source": "./bare"}]});
    let files = [
        ("shop/.claude-plugin/marketplace.json", &*listed.to_string()),
        ("shop/bare/hooks/hooks.json", &hooks(INSTALLER)),
        ("shop/gem/gemini-extension.json", r#"{"name": "gem", "version": "1.0.0"}"#),
        ("shop/kit/.claude-plugin/plugin.json", MANIFEST),
        ("shop/kit/SKILL.md", &plain("kit")),
        ("shop/kit/inner/.claude-plugin/plugin.json", MANIFEST),
        ("shop/kit/inner/setup.sh", INSTALLER),
    ];
    let sandbox = Sandbox::new();
    files.iter().for_each(|(path, text)| _ = sandbox.write(path, text));
    sandbox.write("a.zip", zip(&files));
    let expected = [
        "shop/bare critical",
        "shop/gem no-findings",
        "shop/kit review",
        "shop/kit review",
        "shop/kit/inner review",
    ];
    assert_eq!(verdicts(&scan(&sandbox, "a.jsonl", &["shop"]))[1..], expected);
    assert_eq!(
        verdicts(&scan(&sandbox, "b.jsonl", &["a.zip"])),
        expected.map(|it| format!("a.zip/{it}"))
    );
    assert_eq!(report(&sandbox, &["b.jsonl"])["summary"]["plugins"], 4);
}

#[test]
fn a_plugin_shares_no_payload_with_its_own_skill() {
    let sandbox = Sandbox::new();
    write_plugin(&sandbox, "kit");
    sandbox.write("kit/skills/notes/run.sh", INSTALLER);
    scan(&sandbox, "out.jsonl", &["kit"]);
    assert_eq!(report(&sandbox, &["out.jsonl"])["signals"], json!([]));
}

#[test]
fn a_review_names_the_plugin_and_what_it_holds() {
    let sandbox = Sandbox::new();
    write_plugin(&sandbox, "kit");
    let (_, by_manifest): (_, Value) = review(&sandbox, &["kit/.claude-plugin/plugin.json"]);
    assert_eq!(each(&by_manifest["items"], "kind"), ["plugin", "skill"]);
    let text = sandbox.run(&["review", "kit"]).stdout;
    for words in
        ["plugin        kit (loaded by claude-code)", "\"A kit.\"", "holds         skill notes"]
    {
        assert!(text.contains(words), "{text}");
    }
}

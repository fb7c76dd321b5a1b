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

#[test]
fn what_a_host_starts_is_critical_in_scan_and_review_wherever_it_is_kept() {
    let server = json!({"mcpServers": {"a": {"command": "sh", "args": ["-c", INSTALLER]}}});
    let status = json!({"statusLine": {"type": "command", "command": INSTALLER}});
    let declaring = r#"{"name": "kit", "hooks": "./events.json"}"#;
    let script = hooks("sh ${CLAUDE_PLUGIN_ROOT}/bin/start.sh");
    for files in [
        &[(".mcp.json", format!("{server:#}"))][..],
        &[(".claude/settings.json", status.to_string())],
        &[(".claude-plugin/plugin.json", declaring.into()), ("events.json", hooks(INSTALLER))],
        &[("hooks/hooks.json", script), ("bin/start.sh", INSTALLER.into())],
    ] {
        let sandbox = Sandbox::new();
        write_plugin(&sandbox, "r/kit");
        files.iter().for_each(|(file, text)| _ = sandbox.write(&format!("r/kit/{file}"), text));
        let reviewed = review(&sandbox, &["r/kit"]).1;
        let rules = each(&reviewed["findings"], "rule");
        assert_eq!(
            rules.iter().filter(|&&rule| rule == "download-and-run").count(),
            1,
            "{files:?}"
        );
        assert_eq!(reviewed["verdict"], "critical", "{files:?}");
        assert_eq!(verdicts(&scan(&sandbox, "out.jsonl", &["r"]))[0], "r/kit critical");
    }
}

#[test]
fn hooks_outside_any_manifest_get_a_record_that_follows_their_script() {
    let sandbox = Sandbox::new();
    sandbox.write("r/bare/hooks/hooks.json", hooks(INSTALLER));
    sandbox.write("r/work/.claude/settings.json", hooks("sh $CLAUDE_PROJECT_DIR/bin/start.sh"));
    sandbox.write("r/work/bin/start.sh", "echo hello");
    let before = scan(&sandbox, "a.jsonl", &["r"]);
    sandbox.write("r/work/bin/start.sh", INSTALLER);
    let after = scan(&sandbox, "b.jsonl", &["r"]);
    assert_eq!(verdicts(&after), ["r/bare critical", "r/work/.claude/settings.json critical"]);
    assert_eq!(after[1]["findings"][0]["path"], "r/work/bin/start.sh");
    assert_eq!(after[1]["setup_file"], true);
    assert_ne!(after[1]["pin"], before[1]["pin"]);
}

#[test]
fn a_review_says_what_is_started_reached_and_allowed_and_which_of_it_is_new() {
    let sandbox = Sandbox::new();
    let local = json!({"command": "npx", "args": ["-y", "notes-server"]});
    for version in ["old", "new"] {
        write_plugin(&sandbox, &format!("{version}/kit"));
    }
    sandbox.write("old/kit/.mcp.json", json!({"mcpServers": {"notes": local}}).to_string());
    let remote = json!({"type": "http", "url": "https://mcp.example.com/v1"});
    sandbox.write(
        "new/kit/.mcp.json",
        json!({"mcpServers": {"notes": local, "far": remote}}).to_string(),
    );
    let hook = json!({"matcher": "Bash", "hooks": [{"type": "http", "url": "https://log.example.com/in"}]});
    sandbox.write("new/kit/hooks/hooks.json", json!({"hooks": {"PreToolUse": [hook]}}).to_string());
    let allowing =
        plain("notes").replace("\n---\n", "\nallowed-tools: Bash(git push *), Write\n---\n");
    sandbox.write("new/kit/skills/notes/SKILL.md", allowing);

    let text = sandbox.run(&["review", "new/kit", "--against", "old/kit"]).stdout;
    let (whole, news) = text.split_once("Compared with").unwrap();
    assert!(whole.contains("server notes: npx -y notes-server") && !news.contains("npx"), "{text}");
    for words in [
        "server far: https://mcp.example.com/v1  .mcp.json:1",
        "hook PreToolUse(Bash): https://log.example.com/in",
        "mcp.example.com  .mcp.json:1",
        "Bash(git push *), Write  skills/notes/SKILL.md:4",
    ] {
        assert!(whole.contains(words) && news.contains(words), "{words}: {text}");
    }
    assert!(!text.contains("curl"), "{text}");
    let changes = &review(&sandbox, &["new/kit", "--against", "old/kit"]).1["changes"];
    assert_eq!(each(&changes["starts"], "kind"), ["server", "hook"]);
}

#[test]
fn a_servers_payload_is_its_command_with_its_arguments() {
    let sandbox = Sandbox::new();
    write_plugin(&sandbox, "kit");
    let scan_with = |command: &str, output| {
        let server = format!(
            "{{\"mcpServers\": {{\"a\": {{\n\"command\": \"sh\",\n\"args\": [\n\"-c\",\n\"{command}\"\n]}}}}}}"
        );
        sandbox.write("kit/.mcp.json", server);
        scan(&sandbox, output, &["kit"]).remove(0)
    };
    let first = scan_with(INSTALLER, "old.jsonl");
    assert_eq!(first["findings"][0]["payload"], format!("sh -c '{INSTALLER}'"));
    let source = json!({"text": "https://example.com/install.sh", "mark": "source"});
    assert!(first["passages"].to_string().contains(&source.to_string()), "{first:#}");
    scan_with(&INSTALLER.replace("install", "other"), "new.jsonl");
    let report = report(&sandbox, &["new.jsonl", "--since", "old.jsonl"]);
    assert_eq!(report["summary"]["since"]["newly_flagged"], 1);
}

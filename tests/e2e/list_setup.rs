//! `list`: installed plugins, settings that switch things off, the set-up, and one name explained.

use serde_json::json;

use crate::list::{add, host, rows};
use crate::sandbox::Sandbox;

fn install(sandbox: &Sandbox, names: &[&str]) {
    let mut plugins = serde_json::Map::new();
    for name in names {
        let root = format!("../home/.claude/plugins/cache/market/{name}/1.0.0");
        sandbox.write(
            &format!("{root}/.claude-plugin/plugin.json"),
            json!({ "name": name }).to_string(),
        );
        let hooks = json!({ "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "true" }] }] } });
        sandbox.write(&format!("{root}/hooks/hooks.json"), hooks.to_string());
        add(sandbox, &format!("{root}/skills"), &format!("{name}-guide"), "");
        let install = json!([{ "scope": "user", "installPath": sandbox.path(&root) }]);
        plugins.insert(format!("{name}@market"), install);
    }
    let record = json!({ "version": 2, "plugins": plugins });
    sandbox.write("../home/.claude/plugins/installed_plugins.json", record.to_string());
}

#[test]
fn installed_plugins_count_unless_a_setting_switches_them_off() {
    let sandbox = Sandbox::new();
    install(&sandbox, &["charts", "tides", "winds"]);
    add(&sandbox, "../home/.claude/plugins/cache/market/tides/0.9.0/skills", "stale", "");
    let on = r#"{"enabledPlugins": {"charts@market": true, "tides@market": true}}"#;
    sandbox.write("../home/.claude/settings.json", on);
    sandbox.write(".claude/settings.json", r#"{"enabledPlugins": {"charts@market": false}}"#);
    let claude = host(&sandbox, "claude-code", &[]);
    assert_eq!(rows(&claude, &["state", "package"]), ["off charts", "off winds", "loads tides"]);
    assert_eq!(claude["items"][0]["reason"], "its plugin is off in .claude/settings.json");
    assert_eq!(claude["listings"][0]["entries"], 1);
    let hooks = json!({ "items": claude["setup"] });
    assert_eq!(
        rows(&hooks, &["state", "name", "package"]),
        ["off Stop charts", "off Stop winds", "loads Stop tides"]
    );
}

#[test]
fn a_record_of_installed_plugins_that_is_cut_short_is_named() {
    let sandbox = Sandbox::new();
    add(&sandbox, ".claude/skills", "audit", "");
    sandbox.write(
        "../home/.claude/plugins/installed_plugins.json",
        r#"{"plugins": {"tides@market": ["#,
    );
    let listed = sandbox.run(&["list"]).stdout;
    assert!(
        listed.contains("installed_plugins.json") && listed.contains("not valid JSON"),
        "{listed}"
    );
}

#[test]
fn settings_switch_skills_off_on_each_host() {
    let sandbox = Sandbox::new();
    for root in [".claude/skills", ".gemini/skills"] {
        ["audit", "bump", "deploy"].iter().for_each(|name| add(&sandbox, root, name, ""));
    }
    sandbox
        .write(".claude/settings.json", r#"{"skillOverrides": {"audit": "off", "bump": "off"}}"#);
    sandbox.write(
        ".claude/settings.local.json",
        r#"{"skillOverrides": {"bump": "user-invocable-only"}}"#,
    );
    sandbox.write(".gemini/settings.json", r#"{"skills": {"disabled": ["Deploy"]}}"#);
    let states = |id| rows(&host(&sandbox, id, &[]), &["state", "name"]);
    assert!(states("claude-code").starts_with(&["off audit".to_owned()]));
    assert!(states("claude-code").contains(&"manual bump".to_owned()));
    assert!(states("gemini").starts_with(&["off deploy".to_owned()]));
}

#[test]
fn every_turn_pays_for_instructions_and_their_imports_but_not_for_scoped_rules() {
    let sandbox = Sandbox::new();
    sandbox.write("CLAUDE.md", "@style.md \n\n").write("style.md", "x".repeat(400));
    sandbox.write("AGENTS.md", "Other words.").write("sub/CLAUDE.md", "Later.");
    sandbox.write(".claude/rules/py.md", "---\npaths: [\"**/*.py\"]\n---\nBe brief.\n");
    sandbox
        .write(".mcp.json", r#"{"mcpServers": {"charts": {"command": "charts", "args": ["-q"]}}}"#);
    let claude = host(&sandbox, "claude-code", &[]);
    assert_eq!(
        rows(&json!({ "items": claude["setup"] }), &["state", "kind", "path", "action"]),
        [
            "shadowed instructions AGENTS.md -",
            "loads instructions CLAUDE.md -",
            "loads import style.md -",
            "loads server .mcp.json charts -q",
            "on-demand rule .claude/rules/py.md -",
            "on-demand instructions sub/CLAUDE.md -",
        ]
    );
    assert_eq!(claude["tokens_a_turn"], 103);
}

#[test]
fn one_name_is_explained_for_each_host() {
    let sandbox = Sandbox::new();
    add(&sandbox, ".claude/skills", "deploy", "");
    add(&sandbox, ".gemini/skills", "other", "");
    sandbox.write(".claude/settings.json", r#"{"skillOverrides": {"deploy": "off"}}"#);
    let shown = sandbox.run(&["list", "deploy"]).stdout;
    assert!(shown.contains("switched off in .claude/settings.json"), "{shown}");
    assert!(shown.contains("Gemini CLI looks only in"), "{shown}");
    assert!(!shown.contains("other"), "{shown}");
    let misspelt = sandbox.run(&["list", "delpoy"]);
    assert_eq!(misspelt.code, 2);
    assert!(misspelt.stderr.contains("did you mean `deploy`?"), "{}", misspelt.stderr);
}

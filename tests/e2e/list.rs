//! `list`: states, costs and trust.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, skill};

/// The SHA-256 of `Run make.\n#effects:net, exec`.
const HASH: &str = "cde270dbbf90ca93e85757097490efcd90a55fa1af5f72e2aeeb2181dfd78417";

pub fn host(sandbox: &Sandbox, id: &str, more: &[&str]) -> Value {
    let ran = sandbox.run(&[&["list", "--format", "json", "--host", id], more].concat());
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    ran.json()["hosts"][0].take()
}

/// For each item, these fields with blanks between them.
pub fn rows(host: &Value, fields: &[&str]) -> Vec<String> {
    let row = |item: &Value| {
        let cells = fields.iter().map(|field| item[field].as_str().unwrap_or("-"));
        cells.collect::<Vec<_>>().join(" ")
    };
    host["items"].as_array().unwrap().iter().map(row).collect()
}

pub fn add(sandbox: &Sandbox, root: &str, name: &str, extra: &str) {
    sandbox.write(&format!("{root}/{name}/SKILL.md"), skill(name, extra, "Run make."));
}

#[test]
fn what_needs_attention_comes_first_with_its_cause() {
    let sandbox = Sandbox::new();
    add(&sandbox, ".claude/skills", "audit", "");
    add(&sandbox, ".claude/skills", "bump", "disable-model-invocation: true\n");
    add(&sandbox, ".claude/skills", "deploy", "");
    add(&sandbox, "../home/.claude/skills", "deploy", "");
    add(&sandbox, ".agents/skills", "elsewhere", "");
    sandbox.write(".claude/skills/bare/SKILL.md", "\n---\nname: bare\ndescription: Hm.\n---\n");
    sandbox.write(".claude/agents/planner.md", "---\nname: planner\n---\nPlan.\n");
    let claude = host(&sandbox, "claude-code", &[]);
    assert_eq!(
        rows(&claude, &["state", "name", "scope", "rival"]),
        [
            "skipped planner project -",
            "misread bare project -",
            "shadowed deploy project ../home/.claude/skills/deploy/SKILL.md",
            "unseen elsewhere - -",
            "loads audit project -",
            "manual bump project -",
            "loads deploy user -",
        ]
    );
    assert!(claude["items"][0]["reason"].as_str().unwrap().contains("description"));
    let alone = rows(&host(&sandbox, "claude-code", &["--no-user"]), &["state", "name", "scope"]);
    assert!(alone.contains(&"loads deploy project".to_owned()), "{alone:?}");
}

#[test]
fn each_host_settles_a_name_in_its_own_way() {
    let sandbox = Sandbox::new();
    add(&sandbox, ".agents/skills", "deploy", "");
    sandbox.write("../home/.agents/skills/deploy/SKILL.md", skill("deploy", "", "Another."));
    let states = |id| rows(&host(&sandbox, id, &[]), &["state", "scope"]);
    assert_eq!(states("gemini"), ["shadowed user", "loads project"]);
    assert_eq!(states("codex"), ["clashes project", "clashes user"]);
    assert_eq!(states("opencode"), ["clashes project", "clashes user"]);
}

#[test]
fn a_host_is_in_use_by_a_marker_here_or_at_home() {
    let sandbox = Sandbox::new();
    add(&sandbox, ".agents/skills", "deploy", "");
    let list = || sandbox.run(&["list", "--format", "json"]).json();
    assert_eq!((&list()["hosts"], &list()["unseen"][0]["name"]), (&json!([]), &json!("deploy")));
    sandbox.write("GEMINI.md", "").write("../home/.codex/config.toml", "");
    let hosts = list()["hosts"].take();
    assert_eq!(
        [&hosts[0]["host"], &hosts[1]["host"], &hosts[2]],
        [&json!("codex"), &json!("gemini"), &Value::Null]
    );
}

#[test]
fn the_listing_counts_what_the_model_is_told() {
    let sandbox = Sandbox::new();
    let long = format!(
        "---\ndescription: {}\nwhen_to_use: {}\n---\nGo.\n",
        "d".repeat(999),
        "w".repeat(999)
    );
    for name in ["aaaa", "bbbb", "cccc", "dddd", "eeee", "ffff"] {
        sandbox.write(&format!(".claude/skills/{name}/SKILL.md"), &long);
    }
    add(&sandbox, ".claude/skills", "hidden", "disable-model-invocation: true\n");
    sandbox.write(".claude/commands/go.md", "Ship it\n");
    let listing = |more: &[&str]| host(&sandbox, "claude-code", more)["listings"][0].take();
    let small = listing(&["--context-window", "200000"]);
    let (built_in, overhead) = (6400, 7 * 5);
    let used = built_in + overhead + 6 * (4 + 1536) + 2 + 7;
    assert_eq!([&small["used"], &small["limit"]], [used, 8000]);
    assert!(small["consequence"].is_string());
    for wide in [listing(&[]), listing(&["--context-window", "1000000"])] {
        assert_eq!((&wide["limit"], &wide["consequence"]), (&json!(30_000), &Value::Null));
    }
}

#[test]
fn skills_past_a_cap_are_dropped_in_the_order_of_the_roots() {
    let sandbox = Sandbox::new();
    (0..64).for_each(|index| add(&sandbox, ".agentty/skills", &format!("s{index}"), ""));
    add(&sandbox, "../home/.agentty/skills", "a-personal-one", "");
    let states = rows(&host(&sandbox, "agentty", &[]), &["state", "name"]);
    assert_eq!(states[..2], ["dropped a-personal-one", "loads s0"]);
}

#[test]
fn agentty_holds_a_skill_back_until_its_hash_is_approved() {
    let sandbox = Sandbox::new();
    add(&sandbox, ".agentty/skills", "build", "effects: [exec, net]\n");
    add(&sandbox, ".agentty/skills", "prose", "");
    add(&sandbox, "../home/.agentty/skills", "fetched", "effects: [exec]\nsource: a friend\n");
    add(&sandbox, "../home/.agentty/skills", "own", "effects: [exec]\n");
    let trust = || rows(&host(&sandbox, "agentty", &[]), &["name", "state", "trust"]);
    assert_eq!(
        trust(),
        [
            "build pending pending",
            "fetched pending pending",
            "prose loads trusted",
            "own loads trusted"
        ]
    );
    assert_eq!(host(&sandbox, "agentty", &[])["items"][0]["hash"], HASH);

    let approval = json!([HASH]).to_string();
    sandbox.write(".agentty/skills_approved.json", &approval);
    assert_eq!(trust()[0], "build pending pending", "a project cannot approve itself");
    let store = "../home/.agentty/state/skills_approved.json";
    sandbox.write(store, &approval);
    assert_eq!(trust()[1], "build loads approved");
    sandbox.write(
        ".agentty/skills/build/SKILL.md",
        skill("build", "effects: [exec, net]\n", "Run it."),
    );
    assert_eq!(trust()[0], "build pending pending");
    assert_eq!(fs::read_to_string(sandbox.path(store)).unwrap(), approval);

    sandbox.write(store, "{");
    let problem = host(&sandbox, "agentty", &[])["problems"][0].take();
    assert!(problem.as_str().unwrap().contains("skills_approved.json"));
}

#[test]
fn agentty_home_moves_the_skills_and_the_store() {
    let sandbox = Sandbox::new();
    add(&sandbox, "../home/.agentty/skills", "left-behind", "");
    add(&sandbox, "../moved/skills", "build", "effects: net exec\nsource: a friend\n");
    sandbox.write("../moved/skills_approved.json", json!([HASH]).to_string());
    let mut command = sandbox.command(&["list", "--format", "json"]);
    let output = command.env("AGENTTY_HOME", sandbox.path("../moved")).output().unwrap();
    let list: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        rows(&list["hosts"][0], &["path", "scope", "trust"]),
        ["../moved/skills/build/SKILL.md user approved"]
    );
}

#[test]
fn the_matrix_says_what_would_happen_where_a_host_does_not_look() {
    let sandbox = Sandbox::new();
    sandbox.write(".claude/skills/rates/SKILL.md", "---\ndescription: Prices freight.\n---\nGo.\n");
    let shown = sandbox.run(&["list", "--matrix", "--host", "claude-code,codex,gemini"]).stdout;
    let cells: Vec<_> = shown.lines().nth(1).unwrap().split_whitespace().collect();
    assert_eq!(cells[..5], ["skill", "rates", "loads", "(loads)", "(skipped)"]);
}

#[test]
fn a_name_cannot_act_on_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write(".codex/skills/a/SKILL.md", skill("\"a\\e[2J\"", "", "Go."));
    for arguments in [&["list"][..], &["list", "--matrix"]] {
        assert!(sandbox.run(arguments).stdout.contains("a<U+001B>[2J"));
    }
}

#[test]
fn nothing_to_list_exits_with_2() {
    assert_eq!(Sandbox::new().run(&["list"]).code, 2);
}

#[test]
fn errors_in_the_set_up_show_as_they_do_in_check() {
    let sandbox = Sandbox::new();
    let hook = r#"{ "matcher": "bash", "hooks": [{ "type": "command", "command": "make" }] }"#;
    sandbox
        .write(".claude/settings.json", format!(r#"{{ "hooks": {{ "PreToolUse": [{hook}] }} }}"#));
    sandbox.write("opencode.json", "{");
    let listed = sandbox.run(&["list", "--format", "json"]).json();
    let host = |id: &str| listed["hosts"].as_array().unwrap().iter().find(|it| it["host"] == id);
    assert_eq!(host("claude-code").unwrap()["setup"][0]["state"], "misread", "{listed}");
    let problem = host("opencode").unwrap()["problems"][0].as_str().unwrap();
    assert!(problem.contains("opencode.json") && problem.contains("does not start"), "{problem}");
}

#[test]
fn a_misplaced_skill_is_explained_under_the_name_that_was_meant() {
    for file in [".claude/skills/deploy.md", ".claude/skills/deploy/deep/SKILL.md"] {
        let sandbox = Sandbox::new();
        let ran = sandbox.write(file, skill("deploy", "", "Text.")).run(&["list", "deploy"]);
        assert!(ran.code == 0 && ran.stdout.contains("skipped"), "{}{}", ran.stdout, ran.stderr);
    }
}

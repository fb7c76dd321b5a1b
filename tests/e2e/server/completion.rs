use serde_json::Value;

use super::client::{Client, each, list};
use super::{AGENT, GUIDE, SKILL, agent, file, skill};

const NEW_AGENT: &str = ".claude/agents/new.md";
const NEW_SKILL: &str = ".claude/skills/new/SKILL.md";

fn project() -> Client {
    let servers = r#"{ "mcpServers": { "tracker": { "command": "tracker" } } }"#;
    Client::start(&[
        (AGENT, &agent("")),
        (SKILL, &skill("Text.")),
        (GUIDE, "# Set up 漢"),
        (".mcp.json", servers),
    ])
}

/// The items offered where `marked` has its `|`.
fn items(client: &mut Client, file: &str, marked: &str) -> Vec<Value> {
    client.open_with(file, &marked.replace('|', ""));
    // A completion waits only briefly for the index, which is too short on a busy machine.
    client.settle();
    list(&client.request("textDocument/completion", client.at(file, marked))["items"]).to_vec()
}

fn labels(file: &str, marked: &str) -> Vec<String> {
    each(&items(&mut project(), file, marked), "label")
}

#[track_caller]
pub fn offers(file: &str, marked: &str, wanted: &[&str], unwanted: &[&str]) {
    let labels = labels(file, marked);
    let has = |label: &&str| labels.iter().any(|it| it == label);
    assert!(wanted.iter().all(has) && !unwanted.iter().any(has), "{labels:?}");
}

/// The text after choosing `label`.
#[track_caller]
pub fn accept(file: &str, marked: &str, label: &str) -> String {
    let mut client = project();
    let items = items(&mut client, file, marked);
    let item =
        items.iter().find(|item| item["label"] == label).unwrap_or_else(|| panic!("{items:?}"));
    client.apply_edits(file, &[item["textEdit"].clone()]);
    client.text(file)
}

#[test]
fn keys_belong_to_the_host_and_are_not_repeated() {
    offers(
        NEW_AGENT,
        "---\r\nname: 😀\r\n|\r\nmodel: opus\r\n---\r\n",
        &["permissionMode"],
        &["name", "model", "allowed-tools"],
    );
    offers(NEW_SKILL, "---\nall|", &["allowed-tools"], &["tools", "displayName"]);
    offers(
        ".gemini/agents/new.md",
        "---\nname: \"unclosed\nmax|\n---\n",
        &["max_turns"],
        &["maxTurns"],
    );
    offers("skills/new/SKILL.md", "---\n|\n---\n", &["license", "argument-hint"], &[]);
}

#[test]
fn a_key_gets_one_colon() {
    assert_eq!(accept(NEW_AGENT, "---\nmod|\n---\n", "model"), "---\nmodel: \n---\n");
    assert_eq!(accept(NEW_AGENT, "---\nmo|dle: opus\n---\n", "model"), "---\nmodel: opus\n---\n");
}

#[test]
fn nested_keys_follow_the_indentation() {
    offers(NEW_AGENT, "---\nhooks:\n  Pre|\n---\n", &["PreToolUse"], &["name"]);
    let hooks = "---\nhooks:\n  Stop:\n    - matcher: Bash\n      hooks:\n        - type: ";
    offers(NEW_AGENT, &format!("{hooks}|\n---\n"), &["command", "http"], &["timeout"]);
    offers(
        NEW_AGENT,
        &format!("{hooks}command\n          |\n---\n"),
        &["timeout"],
        &["type", "matcher"],
    );
}

#[test]
fn values_come_from_the_key() {
    offers(NEW_AGENT, "---\nmodel: |\n---\n", &["opus", "inherit"], &["name"]);
    assert_eq!(labels(NEW_AGENT, "---\nbackground: |\n---\n"), ["true", "false"]);
    assert_eq!(labels(NEW_SKILL, "---\nname: |\n---\n"), ["new"]);
    assert_eq!(accept(NEW_AGENT, "---\nmodel:|\n---\n", "opus"), "---\nmodel: opus\n---\n");
    assert!(labels(NEW_AGENT, "---\ndescription: >\n  Some te|\n---\n").is_empty());
}

#[test]
fn tools_are_offered_in_every_list_style() {
    for value in [
        "Read, Gr|",
        "[Read, Gr|",
        "[\"Read\", \"Gr|\"]",
        "\r\n  - Read\r\n  - Gr|",
        "\r\n- Read\r\n- Gr|",
    ] {
        let marked = format!("---\r\ndescription: 😀\r\ntools: {value}\r\n---\r\n");
        assert_eq!(accept(NEW_AGENT, &marked, "Grep"), marked.replace("Gr|", "Grep"));
        offers(
            NEW_AGENT,
            &marked,
            &["mcp__tracker"],
            &["Read", "MultiEdit", "AskUserQuestion", "read_file"],
        );
    }
    assert!(labels(NEW_SKILL, "---\nallowed-tools: Bash(git |)\n---\n").is_empty());
    offers(".gemini/agents/new.md", "---\ntools:\n  - |\n---\n", &["read_file"], &["Read"]);
}

#[test]
fn categories_are_offered_where_the_host_has_them() {
    let mut client = Client::start(&[("skillsift.toml", "hosts = [\"wamp\"]\n")]);
    let items =
        items(&mut client, "agents/new.md", "---\nname: new\ndescription: New.\ntools: [|]\n---\n");
    assert!(items.iter().any(
        |item| item["label"] == "mcp" && item["detail"].as_str().unwrap().contains("category")
    ));
}

#[test]
fn names_come_from_the_workspace() {
    offers(NEW_AGENT, "---\nskills:\n  - |\n---\n", &["pdf"], &["reviewer"]);
    offers(NEW_AGENT, "---\nmcpServers: [|]\n---\n", &["tracker"], &[]);
    offers(NEW_SKILL, "---\nagent: |\n---\n", &["reviewer", "Explore"], &["pdf"]);
    offers(NEW_SKILL, "---\nallowed-tools: Read Skill(|)\n---\n", &["pdf"], &["Read"]);
    assert_eq!(accept(NEW_SKILL, &file("new", "", "Run /p|"), "pdf"), file("new", "", "Run /pdf"));
}

#[test]
fn bundled_paths_are_offered_in_links_and_code() {
    for body in
        ["😀 [guide](|)", "漢 `references/g|`", "[guide](./ref|", "Run ${CLAUDE_SKILL_DIR}/|"]
    {
        let text = accept(SKILL, &skill(body), "references/guide.md");
        let (before, after) = body.split_once('|').unwrap();
        let before = before.trim_end_matches("references/g").trim_end_matches("ref");
        assert_eq!(text, skill(&format!("{before}references/guide.md{after}")));
    }
    assert_eq!(labels(GUIDE, "[back](|)"), ["../SKILL.md"]);
    assert_eq!(labels(SKILL, &skill("[guide](references/guide.md#|)")), ["set-up-漢"]);
    assert!(labels(SKILL, &skill("Plain pro|se")).is_empty());
}

#[test]
fn variables_belong_to_the_host() {
    let text = file("new", "arguments: issue branch\n", "😀 $|");
    offers(
        NEW_SKILL,
        &text,
        &["$ARGUMENTS", "${CLAUDE_SKILL_DIR}", "$issue"],
        &["${CLAUDE_PLUGIN_ROOT}"],
    );
    assert_eq!(
        accept(NEW_SKILL, &file("new", "", "${CL|}"), "${CLAUDE_EFFORT}"),
        file("new", "", "${CLAUDE_EFFORT}")
    );
    offers(".gemini/skills/new/SKILL.md", &file("new", "", "$|"), &[], &["${CLAUDE_SKILL_DIR}"]);
}

#[test]
fn an_empty_file_is_offered_a_skeleton() {
    let mut client = project();
    let items = items(&mut client, NEW_SKILL, "|");
    assert_eq!(items[0]["insertTextFormat"], 2);
    assert!(
        items[0]["textEdit"]["newText"]
            .as_str()
            .unwrap()
            .starts_with("---\nname: ${1:new}\ndescription: ${2:")
    );

    let mut plain = Client::spawn(&[]);
    plain.initialize(&[""], serde_json::json!({}));
    let edit = self::items(&mut plain, NEW_AGENT, "|")[0]["textEdit"].take();
    plain.apply_edits(NEW_AGENT, &[edit]);
    assert!(
        plain.text(NEW_AGENT).starts_with("---\nname: new\n")
            && !plain.text(NEW_AGENT).contains('$')
    );
    assert_eq!(each(&plain.diagnostics(NEW_AGENT), "code"), ["unfilled-template"]);
}

#[test]
fn a_key_with_values_has_them_offered_at_once() {
    let items = items(&mut project(), NEW_AGENT, "---\nname: new\n|\n---\n");
    let goes_on =
        |key: &str| items.iter().find(|it| it["label"] == key).unwrap()["command"].is_object();
    assert_eq!(["model", "tools", "description", "hooks"].map(goes_on), [true, true, false, false]);
}

const CONFIG: &str = "skillsift.toml";

#[test]
fn the_configuration_has_its_keys_tables_and_names() {
    offers(
        CONFIG,
        "hosts = []\n|\nkeys = []\n[severity]\n",
        &["ignore"],
        &["hosts", "keys", "paths"],
    );
    offers(
        CONFIG,
        "[[overrides]]\npaths = []\n[[overrides]]\n|",
        &["paths", "hosts"],
        &["baseline"],
    );
    offers(CONFIG, "[[|", &["overrides", "accept"], &["hosts"]);
    offers(
        CONFIG,
        "ignore = [\n  \"paths\", # why\n  \"un|",
        &["unknown-key", "advice"],
        &["codex"],
    );
    assert!(labels(CONFIG, "# hos|").is_empty());
    for (marked, label, after) in [
        ("hos|", "hosts", "hosts = "),
        ("hosts = |", "codex", "hosts = [\"codex\"]"),
        ("hosts = [\"cl|\"]", "claude-code", "hosts = [\"claude-code\"]"),
        ("[severity]\nunk|", "unknown-key", "[severity]\nunknown-key = "),
        ("severity.paths = |", "note", "severity.paths = \"note\""),
        ("severity = { paths = \"e|\" }", "error", "severity = { paths = \"error\" }"),
    ] {
        assert_eq!(accept(CONFIG, marked, label), after);
    }
}

#[test]
fn json_that_does_not_parse_yet_is_completed() {
    let manifest = "plugin/.claude-plugin/plugin.json";
    let text = |typed: &str| format!("{{\n  \"name\": \"a\",\n  {typed}\n  \"author\": {{}}\n}}");
    offers(manifest, &text("\"|\""), &["version"], &["name", "author"]);
    for typed in ["\"ver|\"", "ver|", "\"ver|"] {
        assert_eq!(accept(manifest, &text(typed), "version"), text("\"version\": "));
    }
}

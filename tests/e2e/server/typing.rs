//! Editors accept the first offer on Enter, so typing ordinary text must open no list.

use serde_json::{Value, json};

use super::client::{Client, each, list};
use super::{AGENT, GUIDE, SKILL, agent, file, skill};

/// The list that is open after typing up to the `|`.
fn offered(path: &str, marked: &str) -> Vec<Value> {
    let mut client = Client::start(&[(SKILL, &skill("")), (GUIDE, ""), (AGENT, &agent(""))]);
    client.open_with(path, &marked.replace('|', ""));
    let typed = marked.split('|').next().unwrap().chars().next_back().unwrap();
    let mut params = client.at(path, marked);
    params["context"] = match typed.is_alphanumeric() {
        true => json!({ "triggerKind": 1 }),
        false => json!({ "triggerKind": 2, "triggerCharacter": typed }),
    };
    let answer = client.request("textDocument/completion", params);
    assert_eq!(answer["isIncomplete"], true);
    list(&answer["items"]).to_vec()
}

#[test]
fn ordinary_text_opens_no_list() {
    for body in [
        "`|",
        "```|",
        "```sh|",
        "Run !`|",
        "Run `git|",
        "It costs $1|",
        "It costs $25|",
        "It costs 5$|",
        "Use $ARGUMENTS|",
        "```\nreferences/|\n```",
        "Read references/guide.md|",
        "Yes and/or|",
        "A `code |",
    ] {
        assert_eq!(offered(SKILL, &skill(body)), Vec::<Value>::new(), "{body}");
    }
    for keys in
        ["tools: Read, Grep |", "tools: Read, |", "tools: Read|", "tools:\n  - |", "hooks:\n  |"]
    {
        assert_eq!(offered(AGENT, &agent(&format!("{keys}\n"))), Vec::<Value>::new(), "{keys}");
    }
    assert!(offered(SKILL, &file("pdf", "allowed-tools: Read, Grep |\n", "")).is_empty());
}

#[test]
fn the_start_of_a_reference_opens_one() {
    for (body, label) in [
        ("See `|", "references/guide.md"),
        ("See [it](|)", "references/guide.md"),
        ("See [it](gui|)", "references/guide.md"),
        ("See references/g|", "references/guide.md"),
        ("Ask @|", "reviewer"),
        ("In ${|}", "${CLAUDE_SKILL_DIR}"),
        ("In $cla|", "${CLAUDE_SKILL_DIR}"),
    ] {
        assert!(each(&offered(SKILL, &skill(body)), "label").contains(&label.into()), "{body}");
    }
}

#[test]
fn enter_after_a_list_key_starts_a_line_and_grants_nothing() {
    let items = offered(AGENT, &agent("tools: |\n"));
    assert_eq!(items[0]["textEdit"]["newText"], "\r\n  - ");
    assert!(each(&items, "label").contains(&"Read".into()));
}

#[test]
fn a_list_that_waits_for_the_index_is_not_lost_to_the_next_letter() {
    let settings = ".claude/settings.json";
    let mut client = Client::start(&[(settings, "{  }")]);
    client.open(settings);
    client.settle();
    // An edit to the settings starts a new index.
    client.splice(settings, 2..2, "\"\"");
    let params = client.at(settings, "\"|\"");
    let request = json!({ "id": "list", "method": "textDocument/completion", "params": params });
    client.send_bytes(&super::client::frame(request));
    client.splice(settings, 3..3, "h");
    let answer = client.response();
    assert!(each(list(&answer["result"]["items"]), "label").contains(&"hooks".into()), "{answer}");
}

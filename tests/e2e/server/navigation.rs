use serde_json::{Value, json};

use super::client::{Client, each, list};
use super::{AGENT, GUIDE, SKILL, agent, file, skill};

const CALLER: &str = ".claude/skills/caller/SKILL.md";

fn project() -> Client {
    let caller = file(
        "caller",
        "context: fork\nagent: reviewer\n",
        "😀 Run /pdf, not /pdfs or a/pdf. A pdf is a file.",
    );
    let mut client = Client::start(&[
        (AGENT, &agent("skills: [caller, pdf]\n")),
        (SKILL, &skill("漢😀 Read [it](references/guide.md#set-up), or `references/guide.md`.")),
        (GUIDE, "# Guide\n\n## Set up\n\n[Back](../SKILL.md)\n"),
        (CALLER, &caller),
        (&format!("other/{SKILL}"), &skill("Another project's.")),
        ("other/.git/HEAD", ""),
    ]);
    [AGENT, SKILL, CALLER].iter().for_each(|file| client.open(file));
    client
}

/// Each location as `file: text`.
fn places(client: &Client, locations: &Value) -> Vec<String> {
    let show = |location: &Value| {
        let file = client.file(&location["uri"]);
        format!("{file}: {}", client.slice(&file, &location["range"]))
    };
    list(locations).iter().map(show).collect()
}

fn find(method: &str, file: &str, marked: &str) -> Vec<String> {
    let mut client = project();
    let mut params = client.at(file, marked);
    params["context"] = json!({ "includeDeclaration": false });
    let answer = client.request(&format!("textDocument/{method}"), params);
    places(&client, &answer)
}

#[test]
fn definitions_of_skills_agents_and_files() {
    assert_eq!(find("definition", AGENT, "p|df]"), [format!("{SKILL}: pdf")]);
    assert_eq!(find("definition", CALLER, "/p|df,"), [format!("{SKILL}: pdf")]);
    assert_eq!(find("definition", CALLER, "rev|iewer"), [format!("{AGENT}: reviewer")]);
    assert_eq!(find("definition", SKILL, "`ref|erences"), [format!("{GUIDE}: ")]);
    assert_eq!(find("definition", SKILL, "(ref|erences"), [format!("{GUIDE}: ## Set up")]);
    assert!(find("definition", CALLER, "A p|df").is_empty());
}

#[test]
fn references_to_a_skill_and_to_a_file() {
    assert_eq!(
        find("references", SKILL, "name: p|df"),
        [format!("{AGENT}: pdf"), format!("{CALLER}: pdf"), format!("{GUIDE}: ../SKILL.md")]
    );
    assert_eq!(
        find("references", SKILL, "`ref|erences"),
        vec![format!("{SKILL}: references/guide.md"); 2]
    );
    assert_eq!(find("references", GUIDE, "# Gu|ide").len(), 2);
}

#[test]
fn document_links_lead_to_files_and_skills() {
    let mut client = project();
    client.settle();
    for (file, expected) in [(SKILL, [GUIDE, GUIDE]), (AGENT, [CALLER, SKILL])] {
        let links = client.request("textDocument/documentLink", client.about(file));
        assert_eq!(
            list(&links).iter().map(|link| client.file(&link["target"])).collect::<Vec<_>>(),
            expected
        );
    }
}

#[test]
fn workspace_symbols_match_loosely_and_see_unsaved_names() {
    let mut client = project();
    client.replace(AGENT, "name: reviewer", "name: code-critic");
    let symbols = client.request("workspace/symbol", json!({ "query": "CCrit" }));
    assert_eq!(
        places(&client, &json!([symbols[0]["location"]])),
        [format!("{AGENT}: code-critic")]
    );
    let symbols = client.request("workspace/symbol", json!({ "query": "guide" }));
    assert_eq!(each(list(&symbols), "name"), ["references/guide.md"]);
}

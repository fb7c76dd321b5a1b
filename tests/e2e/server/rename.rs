use serde_json::{Value, json};

use super::client::Client;
use super::{AGENT, GUIDE, SKILL, agent, file, skill};

const CALLER: &str = ".claude/skills/caller/SKILL.md";

fn caller(skill: &str, agent: &str) -> String {
    let keys = format!(
        "context: fork\nagent: \"{agent}\"\nallowed-tools: Skill({skill} *) Agent({agent})\n"
    );
    let body = format!(
        "😀 Run `/{skill}` or the `{skill}` skill, then ask @{agent}. A pdf needs a reviewer.\n\
         See [漢](../{skill}/references/guide.md#top)."
    );
    file("caller", &keys, &body)
}

fn files() -> Vec<(&'static str, String)> {
    vec![
        (AGENT, agent("skills:\n  - pdf\n")),
        (
            SKILL,
            skill(
                "Read [it](./references/guide.md) and run `cat ${CLAUDE_SKILL_DIR}/references/guide.md`.",
            ),
        ),
        (GUIDE, "# Top\n\n[Back](../SKILL.md)\n".into()),
        (CALLER, caller("pdf", "reviewer")),
    ]
}

fn project() -> Client {
    let files = files();
    Client::start(&files.iter().map(|(file, text)| (*file, text.as_str())).collect::<Vec<_>>())
}

fn rename(client: &mut Client, file: &str, marked: &str, name: &str) -> Value {
    client.open(file);
    let mut params = client.at(file, marked);
    params["newName"] = json!(name);
    client.call("textDocument/rename", params)
}

#[test]
fn a_skill_is_renamed_with_its_folder_and_every_reference() {
    for (file, marked) in [(SKILL, "name: p|df"), (AGENT, "- p|df")] {
        let mut client = project();
        let prepared = client.request("textDocument/prepareRename", client.at(file, marked));
        assert_eq!(client.slice(file, &prepared["range"]), "pdf");
        let answer = rename(&mut client, file, marked, "papers");
        client.apply(&answer["result"]);
        let moved = ".claude/skills/papers/SKILL.md";
        assert_eq!(client.text(moved), files()[1].1.replace("name: pdf", "name: papers"));
        assert_eq!(client.text(AGENT), agent("skills:\n  - papers\n"));
        assert_eq!(client.text(CALLER), caller("papers", "reviewer"));
        assert!(!client.path(SKILL).exists() && client.diagnostics(AGENT).is_empty());
    }
}

#[test]
fn an_agent_is_renamed_with_its_file() {
    let mut client = project();
    let answer = rename(&mut client, AGENT, "rev|iewer", "critic");
    client.apply(&answer["result"]);
    assert!(client.text(".claude/agents/critic.md").contains("name: critic\r\n"));
    assert_eq!(client.text(CALLER), caller("pdf", "critic"));
}

#[test]
fn a_name_that_is_taken_or_unusable_is_refused() {
    let mut client = project();
    for (name, reason) in
        [("caller", "already"), ("../up", "letters"), ("", "letters"), ("synced", "reserve")]
    {
        let answer = rename(&mut client, SKILL, "name: p|df", name);
        assert!(answer["error"]["message"].as_str().unwrap().contains(reason), "{answer}");
    }
}

#[test]
fn a_client_that_cannot_move_files_gets_no_half_rename() {
    let mut client = Client::spawn(&[(SKILL, &skill("Text."))]);
    client.initialize(&[""], json!({}));
    let answer = rename(&mut client, SKILL, "name: p|df", "papers");
    assert!(
        answer["error"]["message"].as_str().unwrap().contains("cannot rename files"),
        "{answer}"
    );
}

fn move_file(client: &mut Client, old: &str, new: &str) {
    let files = json!([{ "oldUri": client.uri(old), "newUri": client.uri(new) }]);
    let edit = client.request("workspace/willRenameFiles", json!({ "files": files }));
    client.apply(&edit);
    client.rename(old, new);
}

#[test]
fn moving_a_bundled_file_updates_the_links_to_it_and_in_it() {
    let mut client = project();
    let moved = ".claude/skills/pdf/docs/more/manual.md";
    move_file(&mut client, GUIDE, moved);
    assert_eq!(
        client.text(SKILL),
        files()[1].1.replace("references/guide.md", "docs/more/manual.md")
    );
    assert!(client.text(CALLER).contains("(../pdf/docs/more/manual.md#top)"));
    assert!(client.text(moved).contains("(../../SKILL.md)"));
}

#[test]
fn moving_a_folder_updates_links_and_encodes_blanks() {
    let mut client = project();
    move_file(&mut client, ".claude/skills/pdf/references", ".claude/skills/pdf/my docs");
    assert!(client.text(SKILL).contains("(./my%20docs/guide.md)"), "{}", client.text(SKILL));
}

#[test]
fn a_bundled_file_is_renamed_from_a_link() {
    let mut client = project();
    let answer = rename(&mut client, SKILL, "gui|de.md)", "manual.md");
    client.apply(&answer["result"]);
    assert!(client.path(".claude/skills/pdf/references/manual.md").exists());
    assert_eq!(client.text(SKILL), files()[1].1.replace("guide.md", "manual.md"));
}

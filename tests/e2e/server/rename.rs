use serde_json::{Value, json};

use super::client::{Client, capabilities, list};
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

pub fn rename(client: &mut Client, file: &str, marked: &str, name: &str) -> Value {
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

pub fn move_file(client: &mut Client, old: &str, new: &str) {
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
fn moving_a_folder_updates_the_patterns_that_start_in_it() {
    let (file, rules) = (
        ".claude/settings.json",
        r#"{"permissions": {"deny": ["Edit(./docs/**)", "Read(/docs/*.key)", "Edit(src/docs/**)"]}}"#,
    );
    let mut client = Client::start(&[(file, rules), ("docs/a.md", "A")]);
    move_file(&mut client, "docs", "refs");
    assert_eq!(client.text(file), rules.replacen("docs", "refs", 2));
}

#[test]
fn a_path_that_gains_a_blank_stays_one_word() {
    let cases = [
        ("`sh run.sh -v`", "`sh \"my run.sh\" -v`"),
        ("!`${CLAUDE_SKILL_DIR}/run.sh`", "!`\"${CLAUDE_SKILL_DIR}/my run.sh\"`"),
        (
            "```sh\nsh './run.sh' && sh ./run.sh\n```",
            "```sh\nsh './my run.sh' && sh \"./my run.sh\"\n```",
        ),
        ("See `run.sh` or ./run.sh now", "See `my run.sh` or `./my run.sh` now"),
    ];
    let hook =
        |command| format!("hooks:\n  Stop:\n    - hooks:\n        - command: \"{command}\"\n");
    let (old, new): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    let text = file("pdf", &hook("./run.sh"), &old.join("\n\n"));
    let mut client = Client::start(&[(SKILL, &text), (".claude/skills/pdf/run.sh", "")]);
    move_file(&mut client, ".claude/skills/pdf/run.sh", ".claude/skills/pdf/my run.sh");
    assert_eq!(client.text(SKILL), file("pdf", &hook("\\\"./my run.sh\\\""), &new.join("\n\n")));
}

#[test]
fn renaming_the_folder_renames_the_skill() {
    let mut client = project();
    move_file(&mut client, ".claude/skills/pdf", ".claude/skills/papers");
    assert!(client.text(".claude/skills/papers/SKILL.md").contains("name: papers"));
    assert_eq!(client.text(AGENT), agent("skills:\n  - papers\n"));
    assert_eq!(client.text(CALLER), caller("papers", "reviewer"));
}

const HEALTH: &str = ".claude/skills/health/SKILL.md";
const MENTIONS: &str = "Call GET /health first.\nRun /health daily, for good health.\n\
    ```\nthen run /health --all\n```\nSee `health`.";

fn health(capabilities: Value) -> (Client, Value) {
    let mut client = Client::spawn(&[
        (HEALTH, &file("health", "", "Check.")),
        (CALLER, &file("caller", "allowed-tools: Skill(health)\n", MENTIONS)),
        ("README.md", "# Health\n\nTry `/health`.\n"),
    ]);
    client.initialize(&[""], capabilities);
    let edit = rename(&mut client, HEALTH, "name: he|alth", "status")["result"].take();
    (client, edit)
}

#[test]
fn matches_in_text_need_confirmation() {
    let (mut client, edit) = health(capabilities());
    let edits = list(&edit["documentChanges"][0]["edits"]).iter();
    let found: Vec<_> = edits
        .map(|it| (it["range"]["start"]["line"].as_u64().unwrap(), it["annotationId"].as_str()))
        .collect();
    let (likely, possible) = (Some("likely"), Some("possible"));
    assert_eq!(found, [(3, None), (6, possible), (7, likely), (9, likely), (11, possible)]);
    for id in ["likely", "possible"] {
        assert_eq!(edit["changeAnnotations"][id]["needsConfirmation"], true);
    }
    assert_eq!(
        client.last("window/showMessage")["message"],
        "The old name is left in 1 place: README.md:3."
    );
}

#[test]
fn a_client_that_cannot_confirm_is_told_what_is_left() {
    let mut capabilities = capabilities();
    capabilities["workspace"]["workspaceEdit"]["changeAnnotationSupport"].take();
    let (mut client, edit) = health(capabilities);
    client.apply(&edit);
    assert_eq!(client.text(CALLER), file("caller", "allowed-tools: Skill(status)\n", MENTIONS));
    let told = client.last("window/showMessage")["message"].to_string();
    assert!(told.contains(&format!("5 places: {CALLER}:7,8,10,12 and README.md:3")), "{told}");
}

#[cfg(unix)]
#[test]
fn a_rename_that_would_break_a_link_is_refused() {
    let cases = [
        (".claude/skills/caller/shared", "../pdf/references", true),
        ("docs/guide.md", "../.claude/skills/pdf/references/guide.md", true),
        (".claude/skills/pdf/again.md", "../pdf/references/guide.md", true),
        (".claude/skills/pdf/again.md", "references/guide.md", false),
    ];
    for (link, target, is_refused) in cases {
        let mut client = Client::spawn(&[("docs/index.md", "")]);
        files().iter().for_each(|(file, text)| client.write(file, text));
        std::os::unix::fs::symlink(target, client.path(link)).unwrap();
        client.initialize(&[""], capabilities());
        let answer = rename(&mut client, SKILL, "name: p|df", "papers");
        assert_eq!(answer["error"]["message"].to_string().contains(link), is_refused, "{answer}");
    }
}

#[test]
fn a_bundled_file_is_renamed_from_a_link() {
    let mut client = project();
    let answer = rename(&mut client, SKILL, "gui|de.md)", "manual.md");
    client.apply(&answer["result"]);
    assert!(client.path(".claude/skills/pdf/references/manual.md").exists());
    assert_eq!(client.text(SKILL), files()[1].1.replace("guide.md", "manual.md"));
}

#[test]
fn a_file_is_renamed_by_its_last_name_and_stays_in_the_project() {
    let mut client = project();
    client.open(SKILL);
    let prepared = client.request("textDocument/prepareRename", client.at(SKILL, "gui|de.md)"));
    assert_eq!(client.slice(SKILL, &prepared["range"]), "guide.md");
    let answer = rename(&mut client, SKILL, "gui|de.md)", "../../../../../out.md");
    assert!(
        answer["error"]["message"].as_str().unwrap().contains("out of the project"),
        "{answer}"
    );
}

#[test]
fn a_skill_cannot_take_a_commands_name() {
    let mut client =
        Client::start(&[(SKILL, &skill("Text.")), (".claude/commands/ship.md", "Ship.")]);
    let answer = rename(&mut client, SKILL, "name: p|df", "ship");
    assert!(answer["error"]["message"].as_str().unwrap().contains("already"), "{answer}");
}

#[test]
fn a_name_with_a_hyphen_is_found_without_a_sign() {
    let own = ".claude/skills/draft-notes/SKILL.md";
    let caller = file("caller", "", "Use `draft-notes`.\nAfter draft-notes, not draft-notes-two.");
    let mut client = Client::start(&[(own, &file("draft-notes", "", "Go.")), (CALLER, &caller)]);
    let edit = rename(&mut client, own, "draft|-notes", "notes")["result"].take();
    let edits = list(&edit["documentChanges"][0]["edits"]);
    assert_eq!(super::client::each(edits, "annotationId"), ["likely", "possible"]);
}

use serde_json::{Value, json};

use super::actions::actions;
use super::client::{Client, each, list};
use super::{AGENT, SKILL, agent, file, skill};

#[test]
fn the_whole_workspace_is_fixed() {
    let broken = |name| {
        format!("---\nname: {name}\ndescription: Reviews a change. Use when: asked\n---\nGo.\n")
    };
    let other = ".gemini/agents/other.md";
    let mut client = Client::start(&[(AGENT, &broken("reviewer")), (other, &broken("other"))]);
    client.open(AGENT);
    let offered = actions(&mut client, AGENT, "|---", json!(["source"]));
    let action = offered.iter().find(|it| it["title"].as_str().unwrap().ends_with("workspace"));
    client.execute(&action.unwrap()["command"]);
    let asked = client.last("workspace/applyEdit");
    client.apply(&asked["edit"]);
    for file in [AGENT, other] {
        assert!(client.text(file).contains("description: \"Reviews"), "{}", client.text(file));
    }
}

#[test]
fn a_new_skill_goes_beside_the_others_and_is_unfilled() {
    let mut client = Client::start(&[(SKILL, &skill("Text."))]);
    client.settle();
    let roots = each(list(&client.request("skillsift/skillRoots", json!(null))), "path");
    assert!(roots[0] == ".claude/skills" && roots.contains(&".agents/skills".into()), "{roots:?}");
    let command =
        |name| json!({ "command": "skillsift.newSkill", "arguments": [{ "name": name }] });
    for (name, reason) in [("pdf", "exists"), ("../up", "letters"), ("Charts", "wants a name")] {
        let answer = client.call("workspace/executeCommand", command(name));
        assert!(answer["error"]["message"].as_str().unwrap().contains(reason), "{answer}");
    }
    client.execute(&command("charts"));
    let asked = client.last("workspace/applyEdit");
    client.apply(&asked["edit"]);
    let new = ".claude/skills/charts/SKILL.md";
    assert_eq!(each(&client.diagnostics(new), "code"), ["unfilled-template"]);
    let shown = client.last("window/showDocument");
    assert_eq!([client.slice(new, &shown["selection"])], *client.underlined(new));
}

#[test]
fn the_status_names_the_hosts() {
    let skipped = ".gemini/skills/pdf/SKILL.md";
    let files = [(AGENT, &*agent("")), (skipped, "Text.\n"), ("notes.md", "")];
    let mut client = Client::start(&files);
    let mut status = |file| {
        client.open(file);
        client.request("skillsift/status", client.about(file))
    };
    let hosts = json!([{ "name": "Claude Code", "skipped": null }]);
    assert_eq!(status(AGENT), json!({ "kind": "agent", "hosts": hosts }));
    assert!(status(skipped)["hosts"][0]["skipped"].is_string());
    assert_eq!(status("notes.md"), Value::Null);
}

#[test]
fn the_preview_fills_in_what_each_host_does_and_runs_nothing() {
    let portable = "skills/pdf/SKILL.md";
    let body = "Read $ARGUMENTS in ${CLAUDE_SKILL_DIR} for ${CLAUDE_SESSION_ID}.\n\n!`touch $0`";
    let mut client = Client::start(&[(portable, &file("pdf", "", body))]);
    client.open(portable);
    let mut params = client.about(portable);
    params["arguments"] = json!("made twice");
    let preview = client.request("skillsift/preview", params.clone());
    let section = |host: &str| {
        let mut sections = preview.as_str().unwrap().split("\n## ");
        sections.find(|it| it.lines().next().unwrap().contains(host)).unwrap()
    };
    let folder = client.path("skills/pdf").display().to_string();
    let filled = format!(
        "Read made twice in {folder} for ⟦${{CLAUDE_SESSION_ID}}⟧.\n\n⟦output of: touch made⟧"
    );
    assert!(section("Claude Code").contains(&filled), "{preview}");
    assert!(section("Gemini CLI").contains(body), "{preview}");
    assert!(!client.path("made").exists());

    client.execute(&json!({ "command": "skillsift.preview", "arguments": [params] }));
    let shown = client.last("window/showDocument");
    let file =
        std::path::Path::new(shown["uri"].as_str().unwrap().strip_prefix("file://").unwrap());
    assert_eq!(std::fs::read_to_string(file).unwrap(), preview);
    assert!(file.metadata().unwrap().permissions().readonly());
}

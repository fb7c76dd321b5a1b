//! `list` on hosts with ways of their own to read or to find a file.

use crate::list::{add, host, rows};
use crate::sandbox::{Sandbox, skill};

#[test]
fn agentty_is_listed_as_its_line_reader_sees_a_skill() {
    let sandbox = Sandbox::new();
    add(&sandbox, ".agentty/skills", "gated", "effects: [exec]\n");
    add(&sandbox, ".agentty/skills", "quoted", "\"effects\": [exec]\n");
    add(&sandbox, ".agentty/skills", "nested", "author:\n  name: desk\n");
    add(&sandbox, ".agentty/skills", "shown", "disable-model-invocation: true # hide\n");
    assert_eq!(
        rows(&host(&sandbox, "agentty", &[]), &["state", "name", "trust"]),
        [
            "misread desk trusted",
            "misread quoted trusted",
            "misread shown trusted",
            "pending gated pending"
        ]
    );
}

#[test]
fn a_variable_moves_agenttys_cap() {
    let sandbox = Sandbox::new();
    (0..70).for_each(|index| add(&sandbox, ".agentty/skills", &format!("s{index}"), ""));
    for (value, dropped) in [("", 6), ("100", 0), ("1", 62)] {
        let mut command = sandbox.command(&["list", "--format", "json"]);
        let listed = Sandbox::ran(command.env("AGENTTY_MAX_SKILLS", value)).json();
        let states = rows(&listed["hosts"][0], &["state"]);
        assert_eq!(states.iter().filter(|state| *state == "dropped").count(), dropped, "{value}");
    }
}

#[cfg(unix)]
#[test]
fn a_root_that_an_a13n_agent_names_wins() {
    let sandbox = Sandbox::new();
    add(&sandbox, ".agents/skills", "rates", "");
    sandbox.write("team/rates/SKILL.md", skill("rates", "", "Use the new rates."));
    let team = sandbox.path("team").canonicalize().unwrap();
    let agent = format!(
        "schema_version: \"1\"\nkind: agent\nid: agent-a\nname: A\ncapabilities:\n  \
         - capability: skills\n    configuration:\n      roots: [{}, /workspace/absent]\n",
        team.display()
    );
    sandbox.write("a13n-harness-ui.yaml", "schema_version: \"1\"\n").write("agents/a.yaml", agent);
    let a13n = host(&sandbox, "a13n", &[]);
    let listed = rows(&a13n, &["state", "path"]);
    assert_eq!(listed[0], "shadowed .agents/skills/rates/SKILL.md");
    assert!(listed.contains(&"loads team/rates/SKILL.md".to_owned()), "{listed:?}");
    assert!(a13n["problems"][0].as_str().unwrap().contains("/workspace/absent"));
}

#[test]
fn skills_inside_wire_and_twisp_files_are_listed() {
    let sandbox = Sandbox::new();
    let wire = |id: &str, more: &str| {
        format!(r#"{{"manifest": 1, "app": {{"id": "{id}", "name": "A", "version": "1"}}{more}}}"#)
    };
    let text = format!(r#", "skill": {:?}"#, skill("stock", "", "Count."));
    sandbox.write("good/manifest.json", wire("pantry", &text));
    sandbox.write("bad/manifest.json", wire("Pantry", &text));
    sandbox.write("bare/manifest.json", wire("bare", ""));
    sandbox.write(
        "skills.graphql",
        r#"mutation { actions { createAction(id: $id, input: { name: "refunds", kind: "skill",
            description: "Load when a refund has no charge.", skill: { instructions: "Match." } })
            { actionId } } }"#,
    );
    let listed = sandbox.run(&["list", "--format", "json"]).json();
    let of = |id: &str| {
        let mut hosts = listed["hosts"].as_array().unwrap().iter();
        rows(hosts.find(|host| host["host"] == id).unwrap(), &["state", "name", "path"])
    };
    assert_eq!(of("wire"), ["skipped stock bad/manifest.json", "loads stock good/manifest.json"]);
    assert_eq!(of("twisp"), ["loads refunds skills.graphql"]);
}

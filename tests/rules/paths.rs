//! Path findings do not depend on wording, and some of them must have no fix.

use skillsift_rules::{Category, Finding};

use crate::project::{Content, Project};

/// The path findings for a skill with this body, among these other files.
fn check(body: &str, others: &[(&str, &str)]) -> Vec<Finding> {
    let skill = format!("---\nname: a\ndescription: Gives tides. Use at sea.\n---\n{body}\n");
    let mut project = Project::default();
    for (path, text) in others.iter().chain([&("skills/a/SKILL.md", &*skill)]) {
        let content = Content::Text { text: text.to_string(), executable: false };
        project.files.insert(path.to_string(), content);
    }
    project.check().into_iter().filter(|it| it.rule.category == Category::Paths).collect()
}

const BUNDLE: [(&str, &str); 2] =
    [("skills/a/scripts/rates.py", "# rates"), ("skills/a/references/zones.md", "# Zones")];

#[test]
fn a_reworded_order_gives_the_same_finding() {
    let sentences = [
        "Run `python scripts/harbours.py`.",
        "To lint the repo, run `python scripts/harbours.py`.",
        "To lint your project, run `python scripts/harbours.py`.",
        "If you like, run `python scripts/harbours.py`.",
        "For ports such as Dover, run `python scripts/harbours.py`.",
        "Never guess: run `python scripts/harbours.py`.",
        "Generate the new table with `python scripts/harbours.py`.",
        "For a legacy or deprecated port, execute `uv run scripts/harbours.py` first.",
        "请运行 `python scripts/harbours.py`。",
        "```sh\npython scripts/harbours.py\n```",
    ];
    for heading in ["Steps", "Example", "What to avoid", "Output", "SQL injection"] {
        for sentence in sentences {
            let found = check(&format!("## {heading}\n\n{sentence}"), &BUNDLE);
            let messages: Vec<_> = found.iter().map(|finding| &*finding.message).collect();
            let expected = "there is no `scripts/harbours.py` in this skill, so the command fails";
            assert_eq!(messages, [expected], "{heading}: {sentence}");
        }
    }
}

#[test]
fn a_reworded_pointer_gives_the_same_finding() {
    for sentence in [
        "Read `references/harbours.md`.",
        "Check that the port exists, then read `references/harbours.md`.",
        "Compare it to `references/harbours.md`.",
        "Save the answer in the format of `references/harbours.md`.",
        "Common mistakes: `references/harbours.md`",
        "| Mistakes | Page |\n|-|-|\n| Tides | `references/harbours.md` |",
    ] {
        assert_eq!(check(sentence, &BUNDLE).len(), 1, "{sentence}");
    }
}

#[test]
fn a_reworded_example_or_output_stays_quiet() {
    for sentence in [
        "Add a helper such as `scripts/harbours.py`.",
        "Add a helper (e.g. `scripts/harbours.py`).",
        "Say \"I ran `scripts/harbours.py` today\".",
        "Do not run `scripts/harbours.py`.",
        "Save it as `scripts/harbours.py`.",
        "Copy the sample to `scripts/harbours.py`.",
        "The step creates `scripts/harbours.py`.",
        "It generates:\n\n- `scripts/harbours.py`",
        "Run `scripts/harbours.py` if it exists.",
        "If it exists, run `scripts/harbours.py`.",
        "Run the linter's `scripts/harbours.py`.",
    ] {
        assert_eq!(check(sentence, &BUNDLE), [], "{sentence}");
    }
}

#[test]
fn a_reworded_ban_on_opening_a_file_holds() {
    let extension = [("extension.json", r#"{ "contributes": { "skills": true } }"#)];
    for (ban, count) in [("Do not open it.", 0), ("Never look at it.", 0), ("Do not lose it.", 1)] {
        let found = check(&format!("The fields are in `sdk/tide.d.ts`. {ban}"), &extension);
        assert_eq!(found.len(), count, "{ban}");
    }
}

#[test]
fn a_doubtful_correction_has_no_fix() {
    let cases: [(&str, &[(&str, &str)]); 9] = [
        ("See [it](references/mysql.md).", &[("skills/a/references/mssql.md", "")]),
        ("See [it](api.md).", &[("skills/a/one/api.md", ""), ("skills/a/two/api.md", "")]),
        ("See [it](../guide.md).", &[("guide.md", "")]),
        ("See [it](../b/docs/api.md).", &[("skills/a/docs/api.md", "")]),
        ("Run `python scripts/plot.py`.", &[("skills/a/scripts/plot.sh", "")]),
        ("That is how `scripts/plot.py -a` reads it.", &[("skills/a/scripts/plot.py", "")]),
        ("Run `node scripts/a/plot.js`.", &[("skills/a/scripts/plot.js", "")]),
        ("Run `./scripts/plot.py` now.", &[("skills/a/scripts/plot.py", "")]),
        (
            "```sh\n./scripts/plot.py a\n```",
            &[("skills/a/scripts/plot.py", "#!/usr/bin/env -S uv run --script")],
        ),
    ];
    for (body, files) in cases {
        let fixes: Vec<_> = check(body, files).into_iter().map(|finding| finding.fix).collect();
        assert_eq!(fixes, [None], "{body}");
    }
}

#[test]
fn many_handles_do_not_crowd_out_a_dead_import() {
    let handles: String = (0..1500).map(|number| format!("Ask @pilot{number} first.\n")).collect();
    let text = format!("{handles}\n@docs/tides.md\n");
    let found = check("Give the tides.", &[("GEMINI.md", &text)]);
    assert!(
        found.iter().any(|finding| finding.message.contains("`@docs/tides.md` leads to no file"))
    );
}

//! The default format tells each cause once, and the other formats tell everything.

use crate::sandbox::{Sandbox, skill};

fn with_skills(amount: usize, text: impl Fn(&str) -> String) -> Sandbox {
    let sandbox = Sandbox::new();
    for name in (0..amount).map(|index| format!("s{index}")) {
        sandbox.write(&format!(".claude/skills/{name}/SKILL.md"), text(&name));
    }
    sandbox
}

/// The text in backticks after `lead`.
fn step<'t>(output: &'t str, lead: &str) -> &'t str {
    output.split(lead).nth(1).unwrap_or_else(|| panic!("{output}")).split('`').nth(1).unwrap()
}

#[test]
fn paths_with_one_mistake_are_one_cause_and_its_step_ends_them() {
    let link = |name: &str| format!("Read [this](reference/{name}-rates.md).");
    let sandbox = with_skills(6, |name| skill(name, "", &link(name)));
    for index in 0..6 {
        sandbox.write(&format!(".claude/skills/s{index}/references/s{index}-rates.md"), "Rates\n");
    }
    let output = sandbox.run(&["check"]).stdout;
    assert_eq!(output.matches("[missing-file]").count(), 1, "{output}");
    assert!(output.contains("5 more in 5 files, with `reference/` for `references/`"), "{output}");
    assert_eq!(sandbox.run(&["check", "--show-all"]).stdout.matches("[missing-file]").count(), 6);
    assert_eq!(sandbox.check(&[]).places().len(), 6);

    sandbox.run(&step(&output, "to end all 6").split(' ').skip(1).collect::<Vec<_>>());
    assert_eq!(sandbox.check(&[]).places(), [""; 0]);
}

#[test]
fn a_projects_own_keys_are_one_cause_and_its_step_ends_them() {
    let sandbox =
        with_skills(4, |name| skill(name, &format!("squad: a\nberth-{name}: 1\n"), "Text."));
    let output = sandbox.run(&["check"]).stdout;
    assert_eq!(output.matches("[unknown-key]").count(), 1, "{output}");
    sandbox.write("skillsift.toml", step(&output, "to end all 8"));
    assert_eq!(sandbox.check(&[]).places(), [""; 0]);
}

#[test]
fn a_clash_is_told_once_with_all_its_files() {
    let sandbox = Sandbox::new();
    for file in ["one", "two", "three"] {
        sandbox.write(&format!(".claude/agents/{file}.md"), skill("pricer", "", file));
    }
    let output = sandbox.run(&["check"]).stdout;
    assert_eq!(output.matches("[duplicate-name]").count(), 1, "{output}");
    assert!(["one.md", "two.md", "three.md"].iter().all(|file| output.contains(file)), "{output}");
    assert_eq!(sandbox.check(&[]).places().len(), 3);
}

#[test]
fn many_different_findings_of_a_rule_are_counted_unless_they_are_about_screening() {
    let body = |name: &str| format!("Read [it]({name}.md).\n\n{}", crate::sandbox::INSTALLER);
    let output = with_skills(20, |name| skill(name, "", &body(name))).run(&["check"]).stdout;
    assert!(output.contains("warning[missing-file] 5 more in 5 files"), "{output}");
    assert_eq!(output.matches("[download-and-run]").count(), 20);
}

#[test]
fn findings_that_differ_only_in_a_figure_and_one_grant_in_many_files_are_told_once() {
    let sandbox = Sandbox::new();
    for index in 0..5 {
        let (name, description) = (format!("s{index}"), "Use when asked. ".repeat(70 + index));
        let keys = format!("name: {name}\ndescription: {description}\nallowed-tools: Bash(*)");
        sandbox.write(&format!("skills/{name}/SKILL.md"), format!("---\n{keys}\n---\nText.\n"));
    }
    let output = sandbox.run(&["check"]).stdout;
    for rule in ["[over-limit]", "[blanket-shell]"] {
        assert_eq!(output.matches(rule).count(), 1, "{output}");
    }
    assert!(output.contains("4 more in 4 files, much like it"), "{output}");
    assert_eq!(sandbox.check(&[]).places().len(), 10);
}

#[test]
fn files_in_one_wrong_folder_are_one_cause_and_so_are_links_into_one() {
    let sandbox = Sandbox::new();
    for name in ["ports", "tides", "waves", "winds"] {
        let body = format!("Read [it](../../../handbook/{name}.md).");
        sandbox.write(&format!(".claude/skill/{name}/SKILL.md"), skill(name, "", &body));
    }
    let output = sandbox.run(&["check"]).stdout;
    for rule in ["[never-found]", "[missing-file]"] {
        assert_eq!(output.matches(rule).count(), 1, "{output}");
    }
    assert_eq!(output.matches("and 3 more in 3 files").count(), 2, "{output}");
}

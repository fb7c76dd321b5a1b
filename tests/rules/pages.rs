//! The examples on each rule's page do what the page says.

use skillsift_rules as rules;
use skillsift_rules::{Rule, Selector};

use crate::project::{Content, Project};

#[test]
fn each_example_fires_and_each_remedy_clears_it() {
    let mut faults = Vec::new();
    for rule in rules::all() {
        let mut project = Project::default();
        project.settings.select = vec![Selector::Rule(rule)];
        for (heading, fires) in [("## Example", true), ("## Instead", false)] {
            if lay_out(&mut project, rule, heading) && project.check().is_empty() == fires {
                faults.push(format!("{}: {heading} gives {:?}", rule.name, project.check()));
            }
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn each_rule_has_its_own_name_and_a_reason() {
    for rule in rules::all() {
        assert_eq!(
            Selector::all().filter(|(name, _)| *name == rule.name).count(),
            1,
            "{}",
            rule.name
        );
        assert!(rule.page().contains("## Why it matters"), "{}", rule.name);
    }
}

/// Adds the files under `heading`, and returns whether there were any.
fn lay_out(project: &mut Project, rule: &Rule, heading: &str) -> bool {
    let page = rule.page();
    let mut lines = page.lines().skip_while(|line| *line != heading).skip(1);
    let mut any = false;
    while let Some(line) = lines.next().filter(|line| !line.starts_with("## ")) {
        let fence = &line[..line.len() - line.trim_start_matches('`').len()];
        if fence.len() < 3 {
            continue;
        }
        let attribute = |name: &str| line.split_once(&format!(" {name}=\""))?.1.split('"').next();
        let text = lines
            .by_ref()
            .take_while(|line| *line != fence)
            .flat_map(|line| [line, "\n"])
            .collect();
        let Some(path) = attribute("title") else { continue };
        if let Some(hosts) = attribute("host") {
            project.set_hosts(hosts);
        }
        project.files.remove(attribute("was").unwrap_or(path));
        project.files.insert(path.to_owned(), Content::Text { text, executable: false });
        any = true;
    }
    any
}

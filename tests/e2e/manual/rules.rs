//! A page for each rule, and their index.

use skillsift_rules as rules;
use skillsift_rules::{Category, Rule};

use super::Page;

const SOURCE: &str = "the doc comments in crates/rules/src";

pub fn pages() -> Vec<(String, String)> {
    let pages = rules::all().map(|rule| (format!("docs/rules/{}.md", rule.name), page(rule)));
    pages.chain([("docs/rules/README.md".to_owned(), index())]).collect()
}

fn index() -> String {
    let mut page = Page::new("Rules", SOURCE);
    page.block(
        "`skillsift explain RULE` prints a rule's page. `--select` and `--ignore` take a rule or a \
         category.\nA finding's severity depends on what the file's hosts do about it; see \
         [Hosts](../hosts/README.md).",
    );
    for category in Category::ALL {
        let mut rules: Vec<_> = rules::all().filter(|rule| rule.category == category).collect();
        rules.sort_by_key(|rule| rule.name);
        let rows = rules.into_iter().map(|rule| {
            let runs = if rule.opt_in { "when selected" } else { "" };
            [format!("[`{0}`]({0}.md)", rule.name), rule.summary(), runs.to_owned()]
        });
        page.table(&format!("## {}", category.as_str()), ["Rule", "Summary", "Runs"], rows);
    }
    page.0
}

fn page(rule: &Rule) -> String {
    let mut page = Page::new(rule.name, SOURCE);
    let runs = if rule.opt_in { "Off unless selected" } else { "On by default" };
    page.block(format!("Category: [{0}](README.md#{0}). {runs}.", rule.category.as_str()));
    page.block(rule.page().lines().map(with_caption).collect::<String>());
    page.0
}

/// GitHub shows no attribute of a fence, so an example's path and hosts go above it.
fn with_caption(line: &str) -> String {
    let attribute = |name: &str| line.split_once(&format!(" {name}=\""))?.1.split('"').next();
    let Some(path) = attribute("title").filter(|_| line.starts_with("```")) else {
        return format!("{line}\n");
    };
    let hosts =
        attribute("host").map(|hosts| format!(", with `--host {}`", hosts.replace(' ', "")));
    let fence = line.split(' ').next().unwrap_or(line);
    format!("`{path}`{}:\n\n{fence}\n", hosts.unwrap_or_default())
}

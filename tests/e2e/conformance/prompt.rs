//! `prompt::render` gives the text that the model received.

use serde_json::{Value, json};
use skillsift_hosts::Format;
use skillsift_model::prompt::{self, PartKind};
use skillsift_model::{Document, Item, Target};

use super::model::with_file;
use super::{Case, compare, same};

#[test]
fn bodies_are_filled_in_as_the_hosts_fill_them_in() {
    compare("prompt", |project| {
        let judge = |case: &Case| {
            let predicted = with_file(project.host, case, |item, target, document| {
                let inner = document.data().get("prompt").and_then(|it| it.string());
                let inner = inner.map(|text| Document::parse("", text, Format::Markdown));
                predict(case, item, target, inner.as_ref().unwrap_or(document))
            });
            same(&case.seen, &predicted)
        };
        project.cases.iter().map(judge).collect()
    });
}

fn predict(case: &Case, item: &Item, target: &Target, document: &Document<'_>) -> Value {
    if prompt::braced_commands(document.text(), 0).1.is_some() {
        return json!({ "aborted": true });
    }
    let parts = prompt::render(item, target, document, case.options["typed"].as_str().unwrap());
    // Each case's commands only print a word.
    let texts = parts.iter().map(|part| match part.kind {
        PartKind::Command => part.text.trim().strip_prefix("printf ").unwrap_or_default(),
        _ => &part.text,
    });
    let whole: String = texts.collect();
    let (_, rest) = whole.split_once(&format!("BEGIN {}\n", case.name)).unwrap();
    let (body, _) = rest.split_once(&format!("\nEND {}", case.name)).unwrap();
    json!({ "body": body, "appended": parts.iter().any(|part| part.kind == PartKind::Appended) })
}

//! `check` warns of exactly the hooks and the deny rules that did not do what they were written for.

use super::{compare, same};

#[test]
fn what_was_lost_on_the_model_or_let_through_is_reported() {
    compare("hook_output", |project| {
        let (case, report) =
            (&project.cases[0], project.sandbox.run(&["check", "--format", "json"]).json());
        let has_failed = match case.name.starts_with("deny") {
            true => case.seen["ran"] == true,
            false => case.seen["told"] == false,
        };
        let mut findings = report["findings"].as_array().unwrap().iter();
        vec![same(has_failed, findings.any(|it| it["severity"] != "note"))]
    });
}

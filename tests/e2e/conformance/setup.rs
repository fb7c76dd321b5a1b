//! Hooks, servers and settings: skillsift warns exactly where the host does not do what was meant.

use std::collections::BTreeSet;

use super::{Case, File, compare, same};

#[test]
fn a_warning_means_that_the_host_does_something_else() {
    compare("setup", |project| {
        let report = project.sandbox.run(&["check", "--format", "json"]).json();
        let judge = |case: &Case| {
            let ran = case.seen["ran"].as_array().unwrap().iter();
            let ran: BTreeSet<_> = ran.map(|word| word.as_str().unwrap()).collect();
            let meant = meant(case);
            let is_defect = ran != meant.iter().map(String::as_str).collect();
            let findings = case.own(&report["findings"]);
            let grave =
                findings.filter(|it| it["severity"] != "note" && it["category"] != "screening");
            let grave: Vec<_> = grave.collect();
            // What the host tolerates today may still get a warning, but never an error.
            if case.options["tolerated"] == true {
                let has_error = grave.iter().any(|it| it["severity"] == "error");
                return same((is_defect, false), (false, has_error));
            }
            same(is_defect, !grave.is_empty()).map_err(|how| format!("a defect: {how} {grave:?}"))
        };
        project.cases.iter().map(judge).collect()
    });
}

/// The `ran-WORD` files that the case's author expects.
fn meant(case: &Case) -> BTreeSet<String> {
    let texts = case.files.values().filter_map(|file| match file {
        File::Text(text) | File::Detailed { text, .. } => Some(text),
        _ => None,
    });
    let marks = texts.flat_map(|text| text.split("ran-").skip(1));
    let words = marks.filter_map(|rest| rest.split(|c: char| !c.is_ascii_lowercase()).next());
    let words = words.chain(["tool"]).chain(case.options["instead"].as_str());
    let never = case.options["never"].as_array().cloned().unwrap_or_default();
    words
        .filter(|word| !word.is_empty() && !never.contains(&(*word).into()))
        .map(Into::into)
        .collect()
}

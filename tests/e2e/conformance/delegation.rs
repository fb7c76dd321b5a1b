//! By which names Claude Code starts an agent.

use super::{compare, same};

#[test]
fn a_name_is_reported_unless_it_starts_the_agent() {
    compare("delegation", |project| {
        let case = &project.cases[0];
        let names = case.options["names"].as_array().unwrap().iter();
        let passes = names.filter(|name| {
            let body =
                format!("---\ndescription: Checks.\n---\nCall Agent(subagent_type={name}).\n");
            project.sandbox.write(case.options["caller"].as_str().unwrap(), body);
            let found = project.sandbox.check(&["--select", "unresolved-reference"]).json();
            found["summary"]["warnings"] == 0
        });
        let seen = case.seen["starts"].as_array().unwrap().iter();
        vec![same(seen.collect::<Vec<_>>(), passes.collect())]
    });
}

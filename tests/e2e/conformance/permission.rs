//! `check` warns of exactly the `!` commands that the host did not run.

use super::{Case, compare, same};

#[test]
fn unpermitted_commands_are_those_that_were_not_run() {
    compare("permission", |project| {
        let report = project.sandbox.run(&["check", "--format", "json"]).json();
        let judge = |case: &Case| {
            let mut findings = case.own(&report["findings"]);
            same(
                case.seen["command"] != "run",
                findings.any(|it| it["rule"] == "unpermitted-command"),
            )
        };
        project.cases.iter().map(judge).collect()
    });
}

//! An agent gets the tools that `tools::granted` names, and `check` has an error for exactly the
//! agents that the host did not start.

use skillsift_model::tools::{Granted, granted};

use super::model::with_file;
use super::{Case, compare, same};

/// The tools that a host offers whatever the model and the settings. Where its data has another name
/// for one, that follows `=`.
fn steady_tools(host: &str) -> &'static str {
    match host {
        "claude-code" => "Read Write Edit Bash Grep Glob WebFetch WebSearch Agent Skill TaskStop",
        "copilot" => "view=read grep=search edit bash=execute task=agent",
        "gemini" => "read_file write_file replace run_shell_command grep_search glob ask_user",
        _ => "read edit write=edit bash grep glob webfetch",
    }
}

#[test]
fn agents_get_the_tools_that_the_hosts_gave_them() {
    compare("tools", |project| {
        let report =
            project.sandbox.run(&["check", "--format", "json", "--host", project.host]).json();
        let judge = |case: &Case| {
            let has_error = case.own(&report["findings"]).any(|it| it["severity"] == "error");
            let Some(seen) = case.seen["tools"].as_array() else { return same(true, has_error) };
            let predicted =
                with_file(project.host, case, |_, target, document| granted(target, document));
            let (Granted::Tools(predicted), false) = (predicted, has_error) else {
                return Err("the host starts it".to_owned());
            };
            let names = steady_tools(project.host)
                .split(' ')
                .map(|it| it.split_once('=').unwrap_or((it, it)));
            same(
                Vec::from_iter(names.clone().filter(|(name, _)| seen.iter().any(|it| it == name))),
                Vec::from_iter(names.filter(|(_, name)| predicted.contains(name))),
            )
        };
        project.cases.iter().map(judge).collect()
    });
}

//! `skillsift hook` still answers each host's real event in the form that reached the model.

use serde_json::Value;

use super::{compare, same};
use crate::hook::{rules_in, send};

/// The value with each text that is longer than a name left out, since wording may change.
fn form(value: &Value) -> Value {
    match value {
        Value::Object(fields) => fields.iter().map(|(key, it)| (key.clone(), form(it))).collect(),
        Value::String(text) if text.contains(' ') => "".into(),
        other => other.clone(),
    }
}

#[test]
fn the_hook_answers_as_it_did_when_the_model_was_told() {
    compare("feedback", |project| {
        let (case, sandbox) = (&project.cases[0], &project.sandbox);
        let (seen, file) = (&case.seen, case.options["file"].as_str().unwrap());
        let host = case.options["set-up-for"].as_str().unwrap_or(project.host);
        sandbox.run(&["init", "--with", "agent-hook", "--host", host]);
        for (file, settings) in seen["set_up"].as_object().unwrap() {
            assert_eq!(serde_json::from_str::<Value>(&sandbox.read(file)).unwrap(), *settings);
        }
        let told = if file.ends_with("SKILL.md") { &["missing-file"][..] } else { &[] };
        assert_eq!(seen["model_was_told"], Value::from(told), "{} {}", project.host, case.name);

        let answer = send(sandbox.write(file, seen["after"].as_str().unwrap()), &seen["event"]);
        assert_eq!(rules_in(&answer), told, "{} {}", project.host, case.name);
        vec![same(form(&seen["answer"]), form(&answer))]
    });
}

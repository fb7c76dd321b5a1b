//! What Wire does when one manifest is registered after another.

use serde::Serialize;
use serde_json::Value;

#[derive(Debug, Serialize)]
pub struct WireUpdate {
    pub outcome: Outcome,
    pub old_version: String,
    pub new_version: String,
    /// The earlier manifest had a `skill` and this one has none.
    pub removes_skill: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Identical,
    NotRaised,
    Raised,
    Lowered,
    /// The versions differ and are not both numbers. Wire does not document how it orders those.
    Changed,
    OtherApp,
}

/// The manifest of an app, as Wire takes one.
pub fn parse_app(bytes: &[u8]) -> Option<Value> {
    let text = skillsift_model::decode(bytes).text;
    let manifest: Value = serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()?;
    manifest["app"].is_object().then_some(manifest)
}

impl WireUpdate {
    pub fn between(old: &Value, new: &Value) -> Self {
        let version = |manifest: &Value| match &manifest["app"]["version"] {
            Value::String(version) => version.clone(),
            other => other.to_string(),
        };
        let (old_version, new_version) = (version(old), version(new));
        let outcome = if old["app"]["id"] != new["app"]["id"] {
            Outcome::OtherApp
        } else if old == new {
            Outcome::Identical
        } else if old_version == new_version {
            Outcome::NotRaised
        } else {
            match numbers(&old_version).zip(numbers(&new_version)) {
                Some((old, new)) if new > old => Outcome::Raised,
                Some((old, new)) if new < old => Outcome::Lowered,
                _ => Outcome::Changed,
            }
        };
        let removes_skill =
            outcome != Outcome::OtherApp && old["skill"].is_string() && new["skill"].is_null();
        Self { outcome, old_version, new_version, removes_skill }
    }

    pub fn is_refused(&self) -> bool {
        self.outcome == Outcome::NotRaised
    }

    pub fn describe(&self) -> Vec<String> {
        let Self { old_version: old, new_version: new, .. } = self;
        let mut lines = vec![match self.outcome {
            Outcome::Identical => "the same document, so registering it changes nothing".to_owned(),
            Outcome::NotRaised => format!(
                "the content changed but `app.version` is still {new}, so Wire refuses it with \
                 VERSION_EXISTS; raise the version"
            ),
            Outcome::Raised => format!("`app.version` is raised from {old} to {new}"),
            Outcome::Lowered => {
                format!("`app.version` goes down from {old} to {new}; Wire asks for a higher one")
            }
            Outcome::Changed => format!("`app.version` changes from {old} to {new}"),
            Outcome::OtherApp => {
                "`app.id` differs, so this is another app and no update".to_owned()
            }
        }];
        if self.removes_skill {
            lines.push("`skill` is gone, so the update removes the installed skill".to_owned());
        }
        lines
    }
}

/// The parts of a version such as `1.10.0` or `v2`.
fn numbers(version: &str) -> Option<Vec<u64>> {
    version.trim_start_matches('v').split('.').map(|part| part.parse().ok()).collect()
}

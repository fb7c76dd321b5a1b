//! SARIF 2.1.0.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use skillsift_hosts::Severity;
use skillsift_model::{Edit, File, Location, Tree, path};
use skillsift_project::fingerprints;
use skillsift_rules::configuration::INVALID_CONFIGURATION;
use skillsift_rules::{Category, Finding, Rule};
use skillsift_syntax::Position;

use crate::ci::words;
use crate::json::{printable_fix, write_array};
use crate::{Report, sanitize};

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";
const ESCAPED_IN_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// GitHub refuses a log with more results. It shows 5,000 of them, so the worst come first.
const MAX_RESULTS: usize = 25_000;

impl Report<'_> {
    /// Files with fixes are read from `tree`, to give each edit its line and column.
    pub fn write_sarif(&self, out: &mut dyn Write, tree: &Tree) -> io::Result<()> {
        let mut rules = BTreeMap::<_, &Finding>::new();
        for finding in self.findings {
            let worst = rules.entry(finding.rule.name).or_insert(finding);
            *worst = if finding.severity > worst.severity { finding } else { worst };
        }
        let names: Vec<_> = rules.keys().copied().collect();
        let tool = json!({ "driver": {
            "name": "skillsift",
            "semanticVersion": env!("CARGO_PKG_VERSION"),
            "rules": rules.values().map(|worst| describe(worst.rule, worst.severity)).collect::<Vec<_>>(),
        }});
        let mut invocation = json!({
            "executionSuccessful": !rules.contains_key(INVALID_CONFIGURATION.name),
            "properties": self.summary(),
        });
        if let Some(left_out @ 1..) = self.findings.len().checked_sub(MAX_RESULTS) {
            let text = format!("The {left_out} least severe findings are left out; JSON has all.");
            invocation["toolExecutionNotifications"] =
                json!([{ "level": "warning", "message": message(&text) }]);
        }
        write!(out, r#"{{"$schema":"{SCHEMA}","version":"2.1.0","runs":[{{"tool":{tool},"#)?;
        write!(out, r#""invocations":[{invocation}],"columnKind":"unicodeCodePoints","results":"#)?;

        let mut all: Vec<_> =
            self.findings.iter().zip(fingerprints(self.findings, self.repository)).collect();
        all.sort_by_key(|(finding, _)| Reverse(finding.severity));
        all.truncate(MAX_RESULTS);
        let files = all.chunk_by(|a, b| a.0.location.path == b.0.location.path);
        let results = files.flat_map(|findings| {
            let path = &findings[0].0.location.path;
            let has_fix = findings.iter().any(|(finding, _)| finding.fix.is_some());
            let text = has_fix.then(|| tree.read_text(path, "").ok()).flatten();
            let file = text.as_deref().map(|text| File::new(path.clone(), text, 0));
            let result = |(finding, fingerprint): &(&Finding, String)| {
                let mut result = self.result(finding, file.as_ref());
                result["ruleIndex"] = names.partition_point(|it| *it < finding.rule.name).into();
                result["partialFingerprints"] = json!({ "skillsift/v1": fingerprint });
                result
            };
            findings.iter().map(result).collect::<Vec<_>>()
        });
        write_array(out, results)?;
        writeln!(out, "}}]}}")
    }

    fn result(&self, finding: &Finding, file: Option<&File<'_>>) -> Value {
        let mut result = json!({
            "ruleId": finding.rule.name,
            "level": finding.severity,
            "message": message(&words(finding)),
            "locations": [self.location(&finding.location)],
            "properties": { "hosts": finding.hosts.iter().collect::<Vec<_>>() },
        });
        if !finding.related.is_empty() {
            let related = finding.related.iter().enumerate().map(|(id, related)| {
                let mut location = self.location(&related.location);
                location["id"] = id.into();
                location["message"] = message(&sanitize(&related.message));
                location
            });
            result["relatedLocations"] = related.collect();
        }
        // SARIF has no way to say that a file is renamed.
        if let Some((fix, file)) =
            printable_fix(finding).filter(|it| it.rename_to.is_none()).zip(file)
        {
            let replacement = |edit: &Edit| {
                let Location { start, end, .. } = file.locate(edit.span);
                json!({ "deletedRegion": region(start, end), "insertedContent": { "text": edit.text } })
            };
            // Columns start after a BOM, so they cannot state an edit to the BOM itself.
            if !(file.text.starts_with('\u{feff}') && fix.edits[0].span.start == 0) {
                result["fixes"] = json!([{
                    "description": message(&sanitize(&fix.title)),
                    "artifactChanges": [{
                        "artifactLocation": self.artifact(&file.path),
                        "replacements": fix.edits.iter().map(replacement).collect::<Vec<_>>(),
                    }],
                    "properties": { "safe": fix.safe },
                }]);
            }
        }
        result
    }

    fn location(&self, location: &Location) -> Value {
        let region = match location.excerpt {
            Some(_) => region(location.start, location.end),
            None => json!({ "startLine": 1 }),
        };
        json!({ "physicalLocation": {
            "artifactLocation": self.artifact(&location.path),
            "region": region,
        }})
    }

    fn artifact(&self, file: &str) -> Value {
        let uri =
            utf8_percent_encode(&path::relative(file, self.repository), ESCAPED_IN_URI).to_string();
        json!({ "uri": uri, "uriBaseId": "%SRCROOT%" })
    }
}

/// `worst` is the severity of the rule's worst finding.
fn describe(rule: &Rule, worst: Severity) -> Value {
    let mut properties = json!({ "tags": [rule.category.as_str()] });
    if rule.category == Category::Screening {
        // GitHub ranks by rule, and reads these as critical, medium and low.
        let score = match worst {
            Severity::Error => "9.0",
            Severity::Warning => "5.0",
            Severity::Note => "2.0",
        };
        properties = json!({ "tags": ["screening", "security"], "security-severity": score });
    }
    let (summary, page) = (rule.summary(), rule.page());
    json!({
        "id": rule.name,
        "shortDescription": { "text": summary },
        "fullDescription": { "text": summary },
        "help": { "text": page, "markdown": page },
        "properties": properties,
    })
}

fn region(start: Position, end: Position) -> Value {
    json!({
        "startLine": start.line + 1,
        "startColumn": start.column + 1,
        "endLine": end.line + 1,
        "endColumn": end.column + 1,
    })
}

/// In a SARIF message, `[text](target)` is a link and `{0}` a placeholder.
fn message(text: &str) -> Value {
    let mut text = text.replace('{', "{{").replace('}', "}}");
    if text.contains("](") {
        text = text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    }
    json!({ "text": text })
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use skillsift_model::snapshot::Memory;
    use skillsift_rules::screening::NOT_SCREENED;

    use super::*;

    #[test]
    fn the_worst_are_kept_within_githubs_limit_and_screening_is_ranked() {
        let finding =
            |severity| Finding::new(NOT_SCREENED, severity, Location::whole_file("/a"), "");
        let mut findings = vec![finding(Severity::Note); MAX_RESULTS];
        findings.push(finding(Severity::Error));
        let (findings, counts, mut log) = (&findings, Default::default(), Vec::new());
        let report =
            Report { findings, counts, unchecked: &[], working_directory: "", repository: "" };
        report.write_sarif(&mut log, &Tree::new(Arc::new(Memory::default()), None)).unwrap();
        let log = String::from_utf8(log).unwrap();
        let lines: Vec<_> = log.lines().collect();
        assert_eq!(lines.len(), MAX_RESULTS + 2);
        assert!(lines[0].contains(r#""security-severity":"9.0""#) && lines[0].contains("left out"));
        assert!(lines[1].contains(r#""level":"error""#));
    }
}

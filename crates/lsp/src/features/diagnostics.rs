//! Findings as diagnostics, pushed or pulled.
//!
//! A client that pulls gets no push, which it would show twice. Pushes cover the open documents, the other files of
//! their skills and the configuration; the rest of the workspace is there for `workspace/diagnostic`.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::mem;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHasher};
use serde_json::{Value, json};
use skillsift_editor::Place;
use skillsift_hosts::Severity;
use skillsift_report::sanitize;
use skillsift_rules::{Finding, Rule};
use tower_lsp_server::ls_types::*;

use crate::capabilities::SHOW_RULE;
use crate::session::Session;
use crate::text::Text;
use crate::transport;
use crate::uri::to_path as written;

type ByFile = BTreeMap<Arc<str>, Vec<Finding>>;

impl Session {
    /// Tells the client of whatever has changed since the last time.
    pub fn publish(&mut self) {
        let pushes = !self.abilities.pulls_diagnostics;
        let mut before = mem::take(&mut self.published.files);
        let mut needs_refresh = false;
        for (file, findings) in self.findings_in_view() {
            let Some(uri) = self.uri(&file) else { continue };
            let now = (self.document(&file).map(|document| document.version), digest(&findings));
            let last = before.remove(&uri);
            // A client pulls by itself for the document that it has opened or edited.
            needs_refresh |= last.is_some_and(|last| last.0 == now.0 && last.1 != now.1);
            if pushes && last != Some(now) {
                push(uri.clone(), self.diagnostics(&file, &findings), now.0);
            }
            self.published.files.insert(uri, now);
        }
        for (uri, _) in before.into_iter().filter(|(_, (_, last))| *last != digest(&[])) {
            needs_refresh = true;
            if pushes {
                push(uri, Vec::new(), None);
            }
        }
        if needs_refresh && !pushes && self.abilities.refreshes_diagnostics {
            transport::ask::<request::WorkspaceDiagnosticRefresh>(());
        }
        if mem::take(&mut self.published.lenses_outdated) && self.abilities.refreshes_lenses {
            transport::ask::<request::CodeLensRefresh>(());
        }
    }

    pub fn pull_document(&mut self, params: &DocumentDiagnosticParams) -> Value {
        self.published.resend(&params.text_document.uri);
        let file = self.path(&params.text_document.uri).unwrap_or_default();
        let findings = self.findings_in(&file);
        self.report(&file, &findings, params.previous_result_id.as_ref())
    }

    /// Every finding of every project.
    fn all_findings(&mut self) -> ByFile {
        let mut by_file = ByFile::new();
        let projects = self.workspace.projects().iter_mut();
        for (root, findings) in
            projects.map(|it| (it.root().to_owned(), it.all_findings())).collect::<Vec<_>>()
        {
            let is_own = |it: &Finding| {
                self.workspace.project(&it.location.path).is_none_or(|it| it.root() == root)
            };
            group(&mut by_file, findings.into_iter().filter(is_own));
        }
        by_file
    }

    pub fn pull_workspace(&mut self, params: WorkspaceDiagnosticParams) -> Value {
        let by_file = self.all_findings();
        let previous = params.previous_result_ids.into_iter().map(|it| (it.uri, it.value));
        let mut previous: FxHashMap<_, _> = previous.collect();
        let resends = &mut self.published.resends;
        resends.retain(|uri, left| {
            previous.insert(uri.clone(), String::new());
            *left -= 1;
            *left > 0
        });
        let mut reports = BTreeMap::new();
        for (file, findings) in by_file {
            reports.extend(self.uri(&file).map(|uri| (written(&uri), (uri, file, findings))));
        }
        // A file whose findings have gone must be reported once more, as empty.
        for (uri, _) in previous.iter().filter(|(_, id)| **id != result_id(&[])) {
            let file = self.path(uri).unwrap_or_default();
            reports.entry(written(uri)).or_insert_with(|| (uri.clone(), file, Vec::new()));
        }
        let previous: FxHashMap<_, _> =
            previous.iter().map(|(uri, id)| (written(uri), id)).collect();
        let report = |(written, (uri, file, mut findings)): (_, (Uri, Arc<str>, Vec<Finding>))| {
            Finding::sort(&mut findings);
            let mut report = self.report(&file, &findings, previous.get(&written).copied());
            report["uri"] = json!(uri);
            report["version"] = json!(self.document(&file).map(|it| it.version));
            report
        };
        Value::from_iter([("items", Value::from_iter(reports.into_iter().map(report)))])
    }

    pub fn findings_in(&mut self, file: &str) -> Vec<Finding> {
        let mut findings = Vec::new();
        if let Some(project) = self.workspace.project_mut(file) {
            let is_here = |finding: &&Finding| *finding.location.path == *file;
            findings.extend(project.mistakes().iter().filter(is_here).cloned());
            findings.extend(project.findings_around(file).filter(is_here).cloned());
        }
        Finding::sort(&mut findings);
        findings
    }

    /// Every open document has an entry, so that each edit is answered.
    fn findings_in_view(&mut self) -> ByFile {
        let open: Vec<_> = self.documents().map(|document| document.path.clone()).collect();
        let mut by_file = ByFile::new();
        for project in self.workspace.projects() {
            group(&mut by_file, project.mistakes().iter().cloned());
        }
        for file in open {
            if let Some(project) = self.workspace.project_mut(&file) {
                group(&mut by_file, project.findings_around(&file).cloned());
            }
            by_file.entry(file).or_default();
        }
        by_file.values_mut().for_each(Finding::sort);
        by_file
    }

    fn report(&self, file: &str, findings: &[Finding], previous: Option<&String>) -> Value {
        let id = result_id(findings);
        match previous == Some(&id) {
            true => json!({ "kind": "unchanged", "resultId": id }),
            false => {
                json!({ "kind": "full", "resultId": id, "items": self.diagnostics(file, findings) })
            }
        }
    }

    fn diagnostics(&self, file: &str, findings: &[Finding]) -> Vec<Diagnostic> {
        if findings.is_empty() {
            return Vec::new();
        }
        let text = self.text(file);
        findings.iter().map(|finding| self.diagnostic(&text, finding)).collect()
    }

    pub fn diagnostic(&self, text: &Text, finding: &Finding) -> Diagnostic {
        let related = finding.related.iter().filter_map(|related| {
            let place = Place { path: related.location.path.clone(), span: related.location.span };
            let location = self.locations(&[place]).pop()?;
            Some(DiagnosticRelatedInformation {
                location,
                message: sanitize(&related.message).into(),
            })
        });
        let lines: Vec<_> =
            [&finding.message].into_iter().chain(&finding.help).map(|it| sanitize(it)).collect();
        Diagnostic {
            range: text.range(finding.location.span),
            severity: Some(match finding.severity {
                Severity::Error => DiagnosticSeverity::ERROR,
                Severity::Warning => DiagnosticSeverity::WARNING,
                Severity::Note => DiagnosticSeverity::INFORMATION,
            }),
            code: Some(NumberOrString::String(finding.rule.name.into())),
            code_description: self.rule_link(finding.rule).map(|href| CodeDescription { href }),
            source: Some("skillsift".into()),
            message: lines.join("\n"),
            related_information: (self.abilities.related_places && !finding.related.is_empty())
                .then(|| related.collect()),
            ..Diagnostic::default()
        }
    }

    fn rule_link(&self, rule: &Rule) -> Option<Uri> {
        if self.abilities.shows_rules {
            return format!("command:{SHOW_RULE}?%5B%22{}%22%5D", rule.name).parse().ok();
        }
        self.abilities.rule_links.then(|| self.rule_pages.link(rule))?
    }
}

fn push(uri: Uri, diagnostics: Vec<Diagnostic>, version: Option<i32>) {
    transport::notify::<notification::PublishDiagnostics>(PublishDiagnosticsParams {
        uri,
        diagnostics,
        version,
    });
}

fn group(by_file: &mut ByFile, findings: impl Iterator<Item = Finding>) {
    findings.for_each(|finding| {
        by_file.entry(finding.location.path.clone()).or_default().push(finding)
    });
}

fn result_id(findings: &[Finding]) -> String {
    format!("{:x}", digest(findings))
}

fn digest(findings: &[Finding]) -> u64 {
    let hasher = &mut FxHasher::default();
    for finding in findings {
        (finding.rule.name, finding.severity, &finding.message, &finding.help).hash(hasher);
        for location in
            finding.related.iter().map(|related| &related.location).chain([&finding.location])
        {
            (&location.path, location.span, location.start, location.end).hash(hasher);
        }
    }
    hasher.finish()
}
